"""`reconstruct` by the learned ranker."""
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

PAIR = ["regulator", "target"]


def read(path):
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)


def write(table, path):
    table.to_csv(path, sep="\t", index=False)
    return path


def inputs(organism, **changes):
    return {n: organism / f"{n}.tsv" for n in ("expression", "network", "operons")} | changes


def with_genome(organism):
    annotations = {name: organism / f"{name}.tsv" for name in ("genes", "regulators")}
    return inputs(organism, genome=organism / "genome.fna", **annotations)


def pairs(table):
    return list(zip(table.regulator, table.target))


def is_in(table, links):
    return pd.MultiIndex.from_frame(table[PAIR]).isin(pairs(links))


def in_operons_of(table, links, operons):
    operon_of = dict(zip(operons.gene, operons.operon))
    grouped = [t.assign(target=t.target.map(lambda g: operon_of.get(g, g))) for t in (table, links)]
    return is_in(*grouped)


def accuracy(result, files, truth):
    """Average precision on pairs outside the known operons: ours, and by regulon size alone."""
    known, scores = read(files["network"]), result["scores"]
    scores = scores[~in_operons_of(scores, known, read(files["operons"]))]
    true, sizes = is_in(scores, truth), scores.regulator.map(known.regulator.value_counts())
    return average_precision_score(true, scores.score), average_precision_score(true, sizes)


def hide_half(network, operons, seed):
    operon_of = dict(zip(operons.gene, operons.operon))
    pair = pd.factorize(network.regulator + network.target.map(lambda g: operon_of.get(g, g)))[0]
    return network[np.random.default_rng(seed).random(pair.max() + 1)[pair] < 0.5]


def shuffled(values):
    return np.random.default_rng(2).permuted(values, axis=1)


# A tiny network


@pytest.mark.parametrize("samples", [24, 23])
def test_a_removed_link_is_the_only_discovery_and_is_stable(run, tiny, samples):
    tiny.links.remove(("tfA", "g06", "+"))
    tiny.expression = tiny.expression.iloc[:, :samples]
    result = run("reconstruct", **tiny.write())
    found = result["links"].query("not known")
    assert pairs(found) == [("tfA", "g06")]
    link = found.iloc[0]
    assert link.sign == "+" and link.stability > 0.9 and not link.fragile
    assert len(link.like.split("|")) == 3 and all("g01" <= g <= "g05" for g in link.like.split("|"))
    assert result.summary["params"]["method"] == "learned"
    assert result.summary["ranker"]["weights"] == "fixed"
    assert any("fixed weights" in note for note in result.summary["notes"])
    assert result.summary["pairs"]["tested"] == 3 * 43


def test_a_gene_that_opposes_a_repressors_targets_is_activated(run, tiny):
    tiny.expression.loc["g30"] += tiny.activities.loc["tfB"]
    tiny.links.remove(("tfB", "g12", "-"))
    links = run("reconstruct", **tiny.write(), size=129)["links"].query("not known").head(2)
    assert dict(zip(pairs(links), links.sign)) == {("tfB", "g12"): "-", ("tfB", "g30"): "+"}


def test_where_expression_is_silent_habit_and_place_give_the_sign(run, tiny, tmp_path):
    """Four genes are made unlike any known target. Of them, g40 shares tfB's promoter."""
    centred = tiny.expression.sub(tiny.expression.mean(axis=1), axis=0)
    fitted = centred.iloc[:18].values.T
    for gene in "g38", "g39", "g40", "tfC":
        own = centred.loc[gene].values
        tiny.expression.loc[gene] -= fitted @ np.linalg.lstsq(fitted, own, rcond=None)[0]
    places = [("tfB", "c", 1000, 1900, "-"), ("g40", "c", 2100, 3000, "+")]
    genes = pd.DataFrame(places, columns=["id", "contig", "start", "end", "strand"])
    result = run("reconstruct", **tiny.write(), genes=write(genes, tmp_path / "g.tsv"), size=129)
    signs = result["links"].set_index(PAIR).sign
    assert (signs["tfB", "g38"], signs["tfC", "g39"]) == ("-", "+")
    assert (signs["tfB", "g40"], signs["tfC", "tfC"]) == ("+", "-")


def test_without_known_signs_no_sign_is_claimed(run, tiny):
    tiny.links = [(regulator, target, "?") for regulator, target, _ in tiny.links[1:]]
    links = run("reconstruct", **tiny.write())["links"]
    assert ("tfA", "g01") in pairs(links) and set(links.sign) == {"?"}


def test_every_regulator_with_a_measured_target_is_ranked(run, tiny):
    tiny.links += [("tfD", "g01", "+"), ("tfE", "g99", "+")]
    result = run("reconstruct", **tiny.write(), all_pairs=True)
    assert set(result["scores"].regulator) == {"tfA", "tfB", "tfC", "tfD"}
    assert (result["scores"].score > 0).all()
    best = result["scores"].query("regulator == 'tfD'").nlargest(5, "score")
    assert set(best.target) == {"g02", "g03", "g04", "g05", "g06"}
    assert result["regulators"].set_index("regulator").reason["tfE"] != ""


@pytest.mark.parametrize("signs, factor", [("+-", 1), ("-+", -1)])
def test_regulators_that_cannot_be_told_apart_get_one_activity(run, tiny, signs, factor):
    """Their targets follow two activities, which rounding could deal out between the two."""
    targets = [f"g{number}" for number in range(20, 32)]
    hidden = np.random.default_rng(1).normal(size=(2, tiny.expression.shape[1])) * [[3], [2]]
    tiny.expression.loc[targets] += np.repeat(hidden, 6, axis=0)
    for name, pair in ("tfD", "+-"), ("tfE", signs):
        tiny.links += [(name, target, pair[i % 4 == 0]) for i, target in enumerate(targets)]
    tiny.links += [("tfF", target, "+") for target in targets[:3]]
    activities = run("reconstruct", **tiny.write())["activities"].set_index("regulator")
    assert activities.loc["tfD"].std() > 0.3
    assert np.allclose(activities.loc["tfE"], factor * activities.loc["tfD"], atol=1e-3)
    assert not np.allclose(activities.loc["tfF"], activities.loc["tfD"], atol=0.1)


def test_one_link_lists_the_genes_most_like_its_target(run, tiny):
    tiny.links = tiny.links[:1]
    result = run("reconstruct", **tiny.write())
    links = result["links"]
    assert pairs(links[links.known]) == [("tfA", "g01")] and links.discovery.sum() == 20
    assert {"g02", "g03", "g04", "g05", "g06"} <= set(links.target.head(6))
    assert links.recall.isna().all()
    assert any("Too few operons" in warning for warning in result.summary["warnings"])
    assert len(run("reconstruct", **tiny.write(), size=5)["links"]) == 5


def test_a_list_with_no_discovery_says_so(run, tiny):
    result = run("reconstruct", **tiny.write())
    assert result["links"].known.all()
    assert any("No discovery" in note for note in result.summary["notes"])


def test_shuffled_expression_lists_nothing_and_says_why(run, tiny):
    tiny.expression[:] = shuffled(tiny.expression.values)
    result = run("reconstruct", **tiny.write())
    assert result["links"].empty and result.summary["ranker"]["signal"] is False
    assert any("no signal" in warning for warning in result.summary["warnings"])
    assert not run("reconstruct", **tiny.write(), size=10)["links"].passes.any()


# A simulated organism


def test_planted_links_are_found_with_their_signs_and_sites(run, organism):
    truth = read(organism / "truth.tsv")
    plain = run("reconstruct", **inputs(organism), all_pairs=True)
    full = run("reconstruct", **with_genome(organism), all_pairs=True)
    ours, baseline = accuracy(plain, inputs(organism), truth)
    assert ours > 5 * baseline
    assert accuracy(full, inputs(organism), truth)[0] > ours
    assert plain.summary["ranker"]["weights"] == "learned"

    found = full["links"].query("discovery").head(30).merge(truth, on=PAIR)
    assert len(found) >= 24 and (found.sign_x == found.sign_y).mean() > 0.9
    assert (plain["links"].from_promoter == 0).all() and found.from_promoter.mean() > 0
    widths = full["matrices"].regulator.value_counts()
    sited = found[found.site != ""]
    assert len(sited) > 20 and (sited.site.str.len() == sited.regulator.map(widths)).all()


def test_the_evidence_adds_up_and_the_measures_are_as_defined(run, organism):
    result = run("reconstruct", **with_genome(organism), all_pairs=True)
    links, scores = result["links"], result["scores"]
    assert links.score.is_monotonic_decreasing and links.passes.all()
    np.testing.assert_allclose(links.filter(like="from_").sum(axis=1), links.score, atol=0.01)

    known, operons = read(organism / "network.tsv"), read(organism / "operons.tsv")
    counts = known.merge(operons, left_on="target", right_on="gene").groupby("regulator").operon
    hideable = known[known.regulator.map(counts.nunique()) > 1]
    hidden = scores.score[is_in(scores, hideable)].values
    unknown = scores.score[~in_operons_of(scores, known, operons)].values
    for link in links.query("discovery and recall > 0.3").iloc[::20].itertuples():
        recall = (hidden >= link.score).mean()
        assert link.recall == pytest.approx(recall, abs=0.01)
        assert link.enrichment == pytest.approx(recall / (unknown >= link.score).mean(), rel=0.15)


def test_a_known_link_scores_as_it_does_when_hidden(run, organism, tmp_path):
    files = with_genome(organism)
    known, operons = read(files["network"]), read(files["operons"])
    alone = operons.gene[~operons.operon.duplicated(keep=False)]
    hidden = known[known.target.isin(alone)].drop_duplicates("regulator").head(3)
    fewer = files | {"network": write(known.drop(hidden.index), tmp_path / "fewer.tsv")}
    before, after = (run("reconstruct", **f, all_pairs=True)["scores"] for f in (files, fewer))
    both = hidden.merge(before, on=PAIR).merge(after, on=PAIR)
    np.testing.assert_allclose(both.score_x, both.score_y, atol=0.3)


def test_operon_mates_are_told_from_discoveries(run, organism, tmp_path):
    known, operons = read(organism / "network.tsv"), read(organism / "operons.tsv")
    later_genes = operons.gene[operons.operon.duplicated()]
    hidden = known[known.target.isin(later_genes)].head(1)
    network = write(known.drop(hidden.index), tmp_path / "fewer.tsv")
    links = run("reconstruct", **inputs(organism, network=network))["links"]
    mates = links.query("origin == 'operon'")
    assert pairs(hidden)[0] in pairs(mates) and not mates.known.any()
    assert (links.discovery == ~in_operons_of(links, known, operons)).all()


def test_without_operons_they_are_guessed_from_the_genes_places(run, organism, tmp_path):
    """The simulated genes lie close within operons, and far apart where a promoter is between."""
    known, operons = read(organism / "network.tsv"), read(organism / "operons.tsv")
    hidden = known[known.target.isin(operons.gene[operons.operon.duplicated()])].head(1)
    files = with_genome(organism) | {"network": write(known.drop(hidden.index), tmp_path / "n.tsv")}
    given = run("reconstruct", **files)
    del files["operons"]
    guessed = run("reconstruct", **files)
    assert pairs(guessed["links"]) == pairs(given["links"])
    assert pairs(hidden)[0] in pairs(guessed["links"].query("origin == 'operon'"))
    count = given.summary["matched"]["operons"]
    assert any(f"made {count} operons" in note for note in guessed.summary["notes"])


def test_a_question_gets_the_best_of_the_same_scores(run, organism):
    scores = run("reconstruct", **inputs(organism), all_pairs=True)["scores"]
    for name, column in ("of_regulators", "regulator"), ("of_targets", "target"):
        asked = scores[column].iloc[-1]
        links = run("reconstruct", **inputs(organism), **{name: asked})["links"]
        expected = scores[scores[column] == asked].nlargest(15, "score")
        assert pairs(links.head(15)) == pairs(expected) and set(links[column]) == {asked}


def test_each_name_in_a_question_gets_its_answer(run, organism):
    known = read(organism / "network.tsv")
    genes = known.target.drop_duplicates().head(12).tolist()
    links = run("reconstruct", **inputs(organism), of_targets=genes)["links"]
    assert is_in(known[known.target.isin(genes)], links).all()
    assert links.groupby("target").discovery.sum()[genes].min() >= 5
    regulators = known.regulator.drop_duplicates().head(4).tolist()
    links = run("reconstruct", **inputs(organism), of_regulators=regulators)["links"]
    assert links.groupby("regulator").discovery.sum()[regulators].min() >= 20


def test_threads_and_row_order_change_nothing(run, organism, tmp_path):
    files = with_genome(organism)
    turned = {
        name: write(read(files[name])[::-1], tmp_path / f"{name}.tsv")
        for name in ("expression", "network", "operons", "genes")
    }
    one = run("reconstruct", **files, threads=1, all_pairs=True)
    other = run("reconstruct", **files | turned, threads=3, all_pairs=True)
    for table in "links", "scores":
        assert one.path(table).read_bytes() == other.path(table).read_bytes()


# Real data


def ecoli(data, tmp_path, network, expression=None):
    return {
        "expression": expression or data / "m3d_1146x524/expression.tsv",
        "network": write(network, tmp_path / "known.tsv"),
        "operons": data / "ecoli/operons.tsv",
        "genes": data / "ecoli/raw/genome.gff3",
        "regulators": data / "ecoli/regulators.tsv",
        "genome": data / "ecoli/raw/genome.fna.gz",
    }


def test_half_of_regulondb_recovers_the_other_half(run, data, tmp_path):
    truth = read(data / "ecoli/network_6.7.tsv")
    files = ecoli(data, tmp_path, hide_half(truth, read(data / "ecoli/operons.tsv"), 5))
    assert accuracy(run("reconstruct", **files, all_pairs=True), files, truth)[0] > 0.3


def test_recovered_links_mostly_have_the_right_sign(run, data, tmp_path):
    """One long operon can move a single hold-out by five points, so several are pooled."""
    truth, operons = read(data / "ecoli/network_6.7.tsv"), read(data / "ecoli/operons.tsv")
    tops = []
    for seed in range(5, 9):
        files = ecoli(data, tmp_path, hide_half(truth, operons, seed))
        tops.append(run("reconstruct", **files, size=3000)["links"].query("discovery").head(500))
    signed = pd.concat(tops).merge(truth, on=PAIR).query("sign_y != '?'")
    assert len(signed) > 800 and (signed.sign_x == signed.sign_y).mean() > 0.85


def test_a_random_network_does_no_better_than_its_regulon_sizes(run, data, tmp_path):
    """Each regulator gets random operons: only a leak could tell which of them were hidden."""
    random = np.random.default_rng(3)
    operons = read(data / "ecoli/operons.tsv")
    operons = operons[operons.gene.isin(read(data / "m3d_1146x524/expression.tsv").iloc[:, 0])]
    real = read(data / "ecoli/network_6.7.tsv").merge(operons, left_on="target", right_on="gene")
    drawn = [
        (regulator, operon)
        for regulator, size in real.groupby("regulator").operon.nunique().items()
        for operon in random.choice(operons.operon.unique(), size, replace=False)
    ]
    truth = pd.DataFrame(drawn, columns=["regulator", "operon"]).merge(operons)
    truth = truth.rename(columns={"gene": "target"})[PAIR]
    files = ecoli(data, tmp_path, hide_half(truth, operons, 4))
    result = run("reconstruct", **files, all_pairs=True)
    ours, baseline = accuracy(result, files, truth)
    assert 0.7 * baseline < ours < 1.15 * baseline
    assert result["links"].empty


def test_shuffled_real_expression_has_no_signal(run, data, tmp_path):
    table = read(data / "m3d_1146x524/expression.tsv")
    table.iloc[:, 1:] = shuffled(table.values[:, 1:])
    expression = write(table, tmp_path / "shuffled.tsv")
    files = ecoli(data, tmp_path, read(data / "ecoli/network_6.7.tsv"), expression)
    result = run("reconstruct", **files)
    assert result["links"].empty and result.summary["ranker"]["signal"] is False
