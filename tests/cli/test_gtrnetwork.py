"""`reconstruct` with GTRNetwork's variants, as a user meets it."""
import itertools

import numpy as np
import pandas as pd
import pytest

VARIANTS = ["-".join(letters) for letters in itertools.product("EPSN", "AC", "CN")]


@pytest.fixture
def reconstruct(run, tiny):
    """Runs on `tiny` as it then is."""
    return lambda method="E-A-C", **params: run(
        "reconstruct", method=method, **{**tiny.write(), **params}
    )


def pairs(links):
    return list(zip(links.regulator, links.target))


def new(result):
    return result["links"].query("not known")


def write(folder, name, text):
    (folder / name).write_text(text)
    return folder / name


def shuffle(expression, seed=0):
    expression[:] = np.random.default_rng(seed).permuted(expression.values, axis=1)


@pytest.mark.parametrize("method", VARIANTS)
def test_every_variant_finds_hidden_links_with_their_signs(reconstruct, tiny, method):
    tiny.expression.loc[tiny.activities.index] += tiny.activities * (method[0] == "N")
    tiny.links = [link for link in tiny.links if link[1] not in ("g06", "g12")]
    links = new(reconstruct(method))
    assert sorted(zip(links.regulator, links.target, links.sign)) == [
        ("tfA", "g06", "+"),
        ("tfB", "g12", "-"),
    ]


def test_pairs_are_counted_and_all_are_on_offer(reconstruct, tiny):
    tiny.links.remove(("tfA", "g06", "+"))
    result = reconstruct(size=30, all_pairs=True)
    assert result.summary["pairs"] == {"tested": 129, "shown": 30, "omitted": 99}
    assert pairs(new(result))[0] == ("tfA", "g06")
    assert list(result["links"].score) == sorted(result["scores"].score, reverse=True)[:30]
    assert len(reconstruct(size=1000)["links"]) == 129


@pytest.mark.parametrize("method", ["E-A-C", "E-C-N", "S-C-C", "P-C-C", "N-C-C"])
def test_nothing_passes_on_shuffled_data(run, organism, tmp_path, method):
    expression = pd.read_csv(organism / "expression.tsv", sep="\t", index_col=0)
    shuffle(expression)
    expression.to_csv(tmp_path / "shuffled.tsv", sep="\t")
    files = {name: organism / f"{name}.tsv" for name in ("network", "operons", "regulators")}
    result = run("reconstruct", method=method, expression=tmp_path / "shuffled.tsv", **files)
    assert result["links"].empty
    assert "no signal" in " ".join(result.summary["warnings"])


def test_q_holds_for_few_samples_full_of_ties(reconstruct, tiny):
    tiny.expression = (tiny.expression.iloc[:, :10] > 8.2) + 8.0
    runs_that_find = 0
    for seed in range(20):
        shuffle(tiny.expression, seed)
        runs_that_find += (reconstruct("E-C-N", size=200, seed=seed)["links"].q <= 0.05).any()
    assert runs_that_find <= 3


def test_a_link_that_rests_on_a_few_samples_is_fragile(reconstruct, tiny):
    tiny.links.remove(("tfA", "g06", "+"))
    tiny.expression.loc["g19"] += 0.15 * tiny.activities.loc["tfA"]
    for samples in (24, 23):
        tiny.expression = tiny.expression.iloc[:, :samples]
        links = new(reconstruct(size=129, of_regulators="tfA")).set_index("target")
        assert links.index[0] == "g06"
        assert links.stability["g06"] > 0.95 and not links.fragile["g06"]
        assert links.fragile["g19"]


def test_a_regulator_of_noise_is_unsupported(reconstruct, tiny):
    tiny.links += [("tfD", f"g{i}", "+") for i in range(19, 25)]
    result = reconstruct()
    assert list(result["regulators"].supported) == [True, True, True, False]
    assert "tfD" not in set(result["links"].regulator)


def test_an_unmeasured_link_is_listed_apart_with_no_score(reconstruct, tiny):
    tiny.links.append(("tfA", "g99", "+"))
    result = reconstruct(all_pairs=True)
    assert pairs(result["unmeasured"]) == [("tfA", "g99")]
    assert "g99" not in set(result["scores"].target)


@pytest.mark.parametrize("method", ["E-C-N", "P-C-N", "S-C-N"])
def test_activity_is_in_log2_units_and_rises_as_a_repressor_acts(reconstruct, tiny, method):
    before = reconstruct(method)["activities"].set_index("regulator").s01
    tiny.expression.loc["g07":"g12", "s01"] -= 3
    after = reconstruct(method)["activities"].set_index("regulator").s01
    assert list(after - before) == pytest.approx([0, 3 * 23 / 24, 0], abs=0.3)


def test_known_sign_and_observed_direction_stand_apart(reconstruct, tiny):
    tiny.expression.loc[["g05", "g06"]] = 16 - tiny.expression.loc[["g05", "g06"]]
    tiny.links[5] = ("tfA", "g06", "-")
    result = reconstruct()
    strengths = result["strengths"].set_index("target").loc[["g04", "g05", "g06"]]
    assert list(strengths.known_sign) == ["+", "+", "-"]
    assert list(np.sign(strengths.strength)) == [1, -1, -1]
    assert list(strengths.agreement) == ["agrees", "disagrees", "agrees"]
    link = result["links"].set_index("target").loc["g05"]
    assert link.sign == "+" and link.correlation < -0.8


def test_without_known_signs_no_sign_is_claimed(reconstruct, tiny):
    tiny.expression.loc["g01":"g03"] = 16 - tiny.expression.loc["g01":"g03"]
    tiny.links = [(r, t, "?" if r == "tfA" else s) for r, t, s in tiny.links if t != "g06"]
    result = reconstruct()
    assert pairs(new(result)) == [("tfA", "g06")]
    assert set(result["links"].query("regulator == 'tfA'").sign) == {"?"}


def test_each_regulator_is_used_or_has_a_reason(reconstruct, tiny):
    tiny.links += [("tfD", "g01", "+"), ("tfD", "g02", "+"), ("tfE", "g98", "+")]
    tiny.links += [("tfF", f"g{i}", "+") for i in range(19, 25)]
    tiny.expression.loc["g19":"g22"] = 0
    result = reconstruct(of_regulators="tfD")
    regulators = result["regulators"].set_index("regulator")
    assert list(regulators.used) == [True, True, True, False, False, True]
    assert "also targets of tfA" in regulators.reason["tfD"]
    assert "measured" in regulators.reason["tfE"]
    assert list(regulators.loc["tfF", ["listed_targets", "known_links"]]) == [6, 2]
    assert any("tfD was left out" in warning for warning in result.summary["warnings"])
    assert reconstruct("P-A-C")["regulators"].used[3]


def test_a_regulator_needs_no_row_of_its_own(reconstruct, tiny):
    tiny.expression = tiny.expression.drop("tfA")
    tiny.links = [(r.replace("tfB", "IHF"), t, s) for r, t, s in tiny.links]
    regulators = reconstruct()["regulators"].set_index("regulator")
    assert regulators.used.all()
    assert dict(regulators.own_genes) == {"IHF": "", "tfA": "", "tfC": "tfC"}
    assert list(reconstruct("N-A-C")["regulators"].used) == [False, False, True]


def test_self_regulation_is_found_but_a_gene_is_not_compared_with_itself(reconstruct, tiny):
    tiny.expression.loc["tfA"] -= tiny.activities.loc["tfA"]
    links = new(reconstruct())
    assert pairs(links) == [("tfA", "tfA")] and list(links.sign) == ["-"]
    scores = reconstruct("N-C-N", all_pairs=True)["scores"]
    assert len(scores) == 126 and (scores.regulator != scores.target).all()


def test_a_list_of_regulators_is_enough_for_the_n_variants(reconstruct, refused, tiny, tmp_path):
    tiny.expression.loc["tfA"] += tiny.activities.loc["tfA"]
    listed = write(tmp_path, "list.txt", "tfA\ntfB\n")
    links = reconstruct("N-C-C", network=None, regulators=listed)["links"]
    assert sorted(pairs(links)) == [("tfA", f"g0{i}") for i in range(1, 7)]
    expression = tiny.write()["expression"]
    assert "`network`" in refused("reconstruct", method="E-A-C", expression=expression)
    assert "`regulators`" in refused("reconstruct", method="N-A-C", expression=expression)


def test_the_operon_step_comes_after_the_threshold(reconstruct, tmp_path):
    operons = write(tmp_path, "operons.tsv", "operon\tgene\nab\tg01\nab\tg30\nc\tg31\nc\tg32\n")
    links = reconstruct("E-C-N", size=18, operons=operons)["links"]
    assert list(links.origin) == ["scored"] * 18 + ["operon"]
    assert pairs(links)[-1] == ("tfA", "g30")


def test_a_question_narrows_the_list_before_size_applies(reconstruct, refused, tiny, tmp_path):
    operons = write(tmp_path, "operons.tsv", "operon\tgene\nab\tg07\nab\tg08\n")
    links = reconstruct(of_regulators=["tfb"], size=10)["links"]
    assert list(links.regulator) == ["tfB"] * 10
    links = reconstruct(of_targets=["ab", "g01"], operons=operons)["links"]
    assert sorted(pairs(links)) == [("tfA", "g01"), ("tfB", "g07"), ("tfB", "g08")]
    assert "tfZ" in refused("reconstruct", of_regulators="tfZ", **tiny.write())
    assert "g77" in refused("reconstruct", of_targets="g77", **tiny.write())


def test_few_samples_are_refused_or_warned_of(reconstruct, refused, tiny):
    assert "warnings" not in reconstruct().summary
    tiny.expression = tiny.expression.iloc[:, :13]
    assert "power is low" in " ".join(reconstruct().summary["warnings"])
    for samples in (4, 2):
        tiny.expression = tiny.expression.iloc[:, :samples]
        assert "at least 8 samples" in refused("reconstruct", method="E-A-C", **tiny.write())


@pytest.mark.parametrize("method", ["E-A-C", "P-C-C", "S-A-N"])
def test_neither_threads_nor_vectors_nor_row_order_change_a_result(run, organism, tmp_path, method):
    files = {name: organism / f"{name}.tsv" for name in ("expression", "network", "operons")}
    first = run("reconstruct", method=method, threads=1, **files)
    for name, path in files.items():
        header, *rows = path.read_text().splitlines(keepends=True)
        files[name] = write(tmp_path, path.name, header + "".join(reversed(rows)))
    second = run("reconstruct", env={"TRND_CPU": "portable"}, method=method, threads=3, **files)
    for table in ("links", "activities", "regulators", "strengths"):
        assert first.path(table).read_bytes() == second.path(table).read_bytes()


@pytest.mark.parametrize("method", ["E-A-C", "P-C-C", "S-C-C", "N-A-C"])
@pytest.mark.parametrize("odd", ["one link", "copied genes", "one regulon of all", "two patterns"])
def test_degenerate_inputs_give_finite_scores(reconstruct, tiny, method, odd):
    if odd == "one link":
        tiny.links = tiny.links[:1]
    elif odd == "copied genes":
        tiny.expression.iloc[:] = tiny.expression.iloc[0].values
    elif odd == "one regulon of all":
        tiny.links += [("tfA", gene, "+") for gene in tiny.expression.index]
    else:
        tiny.expression.iloc[:] = np.tile(tiny.expression.values[:, :2], 12)
    result = reconstruct(method, size=20, all_pairs=True)
    assert len(result["links"]) == 20
    assert np.isfinite(result["scores"].score).all()
    assert np.isfinite(result["activities"].iloc[:, 1:].values).all()
