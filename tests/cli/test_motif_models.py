"""The kinds `motif-train` and `motif-scan`, against SciPy, scikit-learn and a planted network."""
import functools
import itertools
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

import program
from bench.peers.motifs_numpy import Model

MOTIFS = ["feed_forward", "bi_fan"]
NODES = ["regulator_1", "regulator_2", "target_1", "target_2"]


def read(path, **how):
    return pd.read_csv(path, sep="\t", keep_default_na=False, **how)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """An organism with hundreds of motifs, and its models, each trained when first asked for."""
    out = tmp_path_factory.mktemp("motifs")
    sizes = {"genes": 500, "samples": 60, "regulators": 16, "density": 2, "known": 0.7}
    program.trnd("simulate", *program.options(out=out, **sizes))
    files = {name: out / f"{name}.tsv" for name in ("expression", "network", "operons")}
    operon = read(files["operons"]).set_index("gene").operon

    def links(name):
        table = read(out / f"{name}.tsv")
        return set(zip(table.regulator, operon[table.target]))

    @functools.cache
    def train(motif, features="regulon"):
        params = {"motif": motif, "features": features, "repeats": 3, **files}
        return program.run("motif-train", out / f"{motif}-{features}", **params)

    known = links("network")
    regulators = sorted({regulator for regulator, _ in known})
    return SimpleNamespace(
        files=files,
        train=train,
        operon=operon,
        known=known,
        truth=links("truth"),
        regulators=regulators,
        targets=sorted(set(operon) - set(operon[regulators])),
    )


@pytest.fixture
def scan(run, lab):
    def scan(motif, features="regulon", **params):
        model = lab.train(motif, features).path("model")
        return run("motif-scan", **{"model": model, **lab.files, **params})

    return scan


def nodes_of(table):
    return [[node for node in row if node] for row in table[NODES].values]


@pytest.mark.parametrize("motif", MOTIFS)
def test_performance_and_histograms_are_those_of_the_held_out_outputs(lab, motif):
    result = lab.train(motif)
    (row,) = result["performance"].itertuples()
    examples = result["examples"]
    real, called = examples["class"] == "motif", examples.output < 0
    expected = {
        "precision": metrics.precision_score(real, called),
        "recall": metrics.recall_score(real, called),
        "auroc": metrics.roc_auc_score(real, -examples.output),
        "f": metrics.f1_score(real, called),
        "error": (real != called).mean(),
        "false_per_motif": (called & ~real).sum() / real.sum(),
    }
    for name, value in expected.items():
        assert getattr(row, name) == pytest.approx(value, abs=1e-6)
        assert getattr(row, f"{name}_low") < value < getattr(row, f"{name}_high")
    assert (row.motif, row.features, row.folds) == (motif, "regulon", "target")
    assert row.auroc > 0.85
    bins = result["outputs"].query("`class` == 'motif'")
    assert list(bins["count"]) == list(np.histogram(examples.output[real], 20, (-1, 1))[0])


@pytest.mark.parametrize("motif", MOTIFS)
def test_folds_are_balanced_and_share_no_target(lab, motif):
    examples = lab.train(motif)["examples"]
    for nodes, kind in zip(nodes_of(examples), examples["class"]):
        linked = [
            any((name, target) in lab.known for name in regulator.split("/"))
            for regulator, target in itertools.product(nodes[:2], nodes[2:])
        ]
        assert all(linked) if kind == "motif" else sum(linked) <= len(linked) - 2
    assert (
        (examples["class"] == "motif").groupby([examples.repeat, examples.fold]).mean() == 0.5
    ).all()
    targets = examples.melt(["repeat", "fold"], ["target_1", "target_2"]).query("value != ''")
    assert targets.groupby(["repeat", "value"]).fold.nunique().max() == 1


@pytest.mark.parametrize("motif, folds", [("feed_forward", "target"), ("bi_fan", "random")])
def test_shuffled_labels_give_chance_and_no_model(run, lab, motif, folds):
    params = {"motif": motif, "folds": folds, "features": "regulon,skp", "repeats": 4}
    result = run("motif-train", shuffle_labels=True, examples=200, **params, **lab.files)
    assert result["performance"].auroc.between(0.43, 0.57).all()
    assert not result.path("model").exists()


@pytest.mark.parametrize("motif", MOTIFS)
def test_expression_that_is_noise_gives_chance(run, lab, tmp_path, motif):
    """Had the labels any way into the features, the network alone would do better."""
    expression = read(lab.files["expression"], index_col=0)
    expression[:] = np.random.default_rng(1).normal(8, 1, expression.shape)
    expression.to_csv(tmp_path / "noise.tsv", sep="\t")
    files = {"expression": tmp_path / "noise.tsv", "network": lab.files["network"]}
    result = run("motif-train", motif=motif, repeats=3, examples=500, **files)
    assert result["performance"].auroc[0] < 0.6
    assert "not clearly better than chance" in " ".join(result.summary["warnings"])


def test_one_job_compares_all_sets_and_keeps_the_best(run, lab):
    result = run("motif-train", compare=True, repeats=1, **lab.files)
    auroc = result["performance"].set_index("features").auroc
    assert sorted(auroc.index) == sorted("regulon p s k pc skp all mi".split())
    assert dict(result["model"].values)["features"] == auroc.idxmax()


def reference_features(rows):
    """The set `all`, with partial correlations from inverse matrices."""
    edges = [(x, y) for y in range(len(rows)) for x in range(y)]
    measures = stats.pearsonr, stats.spearmanr, stats.kendalltau
    values = [measure(rows[x], rows[y])[0] for measure in measures for x, y in edges]
    for order, edge in itertools.product([1, 2], edges):
        for held in itertools.combinations(sorted(set(range(len(rows))) - set(edge)), order):
            inverse = np.linalg.inv(np.corrcoef(rows[[*edge, *held]]))
            values.append(-inverse[0, 1] / np.sqrt(inverse[0, 0] * inverse[1, 1]))
    return np.array(values)[:, None]


@pytest.mark.parametrize("motif", MOTIFS)
def test_outputs_are_the_model_applied_to_scipys_correlations(lab, scan, motif):
    """Of single genes: rounding decides which of an operon's means are tied."""
    alone = set(lab.operon.drop_duplicates(keep=False))
    targets = sorted(alone & set(lab.targets))[:4]
    candidates = scan(motif, "all", targets=targets, cutoff=1)["candidates"]
    candidates = candidates[candidates[NODES[:2]].isin(alone).all(axis=1)]
    assert len(candidates) > 30
    model = Model(lab.train(motif, "all").path("model"))
    means = read(lab.files["expression"], index_col=0).groupby(lab.operon).mean()
    sizes = pd.Series([regulator for regulator, _ in lab.known]).value_counts()
    for nodes, output in list(zip(nodes_of(candidates), candidates.output))[::5]:
        regulators = sorted(nodes[:2], key=lambda name: (-sizes[name], name))
        rows = means.loc[[*lab.operon[regulators], *nodes[2:]]].values
        assert model(reference_features(rows))[0] == pytest.approx(output, abs=2e-4)


@pytest.mark.parametrize("motif", MOTIFS)
def test_every_table_follows_from_the_full_list_of_candidates(lab, scan, motif):
    targets = [*lab.targets[:30:5], lab.operon[lab.regulators[0]]]
    every = scan(motif, targets=targets, cutoff=1, size=100_000)["candidates"]
    expected = {
        (frozenset(pair), frozenset(chosen))
        for pair in itertools.combinations(lab.regulators, 2)
        for chosen in itertools.combinations(targets, 1 + MOTIFS.index(motif))
        if len({*lab.operon[list(pair)], *chosen}) == 2 + len(chosen)
    }
    assert len(every) == len(expected)
    assert {(frozenset(n[:2]), frozenset(n[2:])) for n in nodes_of(every)} == expected
    assert list(every["rank"]) == list(every.output.rank(method="min"))

    result = scan(motif, targets=targets, cutoff=-0.5, size=20)
    pd.testing.assert_frame_equal(result["candidates"], every[:20])
    shares = pd.DataFrame(
        (regulator, target, output <= -0.5)
        for nodes, output in zip(nodes_of(every), every.output)
        for regulator, target in itertools.product(nodes[:2], nodes[2:])
    )
    by_target = result["targets"].set_index("target").share
    assert by_target.to_dict() == pytest.approx(shares.groupby(1)[2].mean().to_dict())
    by_link = shares.groupby([0, 1])[2].mean()
    links = result["links"].drop_duplicates(["regulator", "operon"])
    assert list(links.score) == pytest.approx(list(by_link.nlargest(20)))
    for link in links.itertuples():
        assert link.score == pytest.approx(by_link[link.regulator, link.operon])
        assert link.known == ((link.regulator, link.operon) in lab.known)


@pytest.mark.parametrize(
    "motif, features", [("feed_forward", "mi"), ("bi_fan", "regulon"), ("bi_fan", "all")]
)
def test_a_named_motif_gets_the_scans_output_and_rank_in_any_order(lab, scan, motif, features):
    params = {"targets": lab.targets[:4], "random_operons": 0}
    every = scan(motif, features, cutoff=1, **params)["candidates"]
    chosen = every[::40]
    names = [":".join([b, a, *targets[::-1]]) for a, b, *targets in nodes_of(chosen)]
    named = scan(motif, features, motifs=names, **params)["named"]
    assert named[["output", "rank"]].values.tolist() == chosen[["output", "rank"]].values.tolist()
    for row in named.itertuples():
        rivals = every.output[(every.target_1 == row.target_1) | (every.target_2 == row.target_1)]
        assert row.rank_for_target == 1 + (rivals < row.output).sum()


def test_a_scan_finds_links_that_the_network_lacks(lab, scan):
    links = scan("feed_forward", targets=lab.targets)["links"]
    new = links[~links.known].drop_duplicates(["regulator", "operon"])[:20]
    assert sum(pair in lab.truth for pair in zip(new.regulator, new.operon)) >= 15


def test_random_operons_give_the_share_of_all_the_others(lab, scan):
    operons = sorted(set(lab.operon))
    few = scan("feed_forward", targets=operons[:1], random_operons=1000)["targets"]
    rest = scan("feed_forward", targets=operons[1:])["targets"]
    assert rest.accepted.sum() > 0
    assert few.random_share[0] == pytest.approx(rest.accepted.sum() / rest.candidates.sum())


def test_categories_are_weighted_by_their_rarity(lab, scan, tmp_path):
    regulators = pd.DataFrame({"regulator": lab.regulators, "genes": lab.regulators})
    regulators["category"] = ["pump"] * 3 + [""] * (len(regulators) - 3)
    regulators["conditions"] = ["acid,heat"] * 2 + ["acid"] * (len(regulators) - 2)
    regulators.to_csv(tmp_path / "regulators.tsv", sep="\t", index=False)
    params = {"targets": lab.targets[:20], "cutoff": 0}
    assert scan("feed_forward", **params)["categories"].empty
    result = scan("feed_forward", regulators=tmp_path / "regulators.tsv", **params)
    named = result["candidates"][NODES[:2]].stack()
    rows = result["categories"].query("target == 'all targets'").set_index("category")
    pumps, rarity = named.isin(lab.regulators[:3]).mean(), 3 / len(regulators)
    weighted = pumps / rarity / (pumps / rarity + (1 - pumps) / (1 - rarity))
    assert (rows.share["pump"], rows.weighted_share["pump"]) == pytest.approx((pumps, weighted))
    assert rows.links["acid"] == len(named)
    assert rows.links["heat"] == named.isin(lab.regulators[:2]).sum()


def test_row_order_threads_and_vectors_change_nothing(run, lab, tmp_path):
    turned = {name: tmp_path / path.name for name, path in lab.files.items()}
    for name, path in turned.items():
        header, *rows = lab.files[name].read_text().splitlines(keepends=True)
        path.write_text("".join([header, *rows[::-1]]))
    results = []
    for files, threads, cpu in (lab.files, 1, ""), (turned, 3, "avx2"), (turned, 2, "portable"):
        how = {"env": {"TRND_CPU": cpu}, "threads": threads, **files}
        params = {"motif": "bi_fan", "features": "all,regulon", "repeats": 1, "examples": 100}
        trained = run("motif-train", **params, **how)
        params = {
            "model": trained.path("model"),
            "targets": lab.targets[:9],
            "cutoff": 0,
            "size": 50,
        }
        scanned = run("motif-scan", **params, **how)
        paths = [
            trained.path("performance"),
            *map(scanned.path, ["candidates", "targets", "links"]),
        ]
        results.append([path.read_bytes() for path in paths])
    assert results[0] == results[1] == results[2]


@pytest.mark.parametrize(
    "field, value, words",
    [
        ("version", "2", "format version 2"),
        ("features", "q", "must be regulon or p"),
        ("components", "37", "whole number from 1 to"),
        ("hidden.1.1", "nan", 'hidden.1.1 is "nan"'),
        ("low.1", "", 'low.1 is ""'),
        ("output.4", None, 'no field "output.4"'),
    ],
)
def test_a_damaged_model_is_refused(refused, lab, tmp_path, field, value, words):
    fields = {**dict(lab.train("bi_fan")["model"].values), field: value}
    rows = "".join(f"{name}\t{text}\n" for name, text in fields.items() if text is not None)
    (tmp_path / "model.tsv").write_text("field\tvalue\n" + rows)
    assert words in refused("motif-scan", model=tmp_path / "model.tsv", targets="x", **lab.files)


def test_a_model_that_does_not_suit_the_data_is_refused(refused, lab, tiny, tmp_path):
    params = {"model": lab.train("feed_forward").path("model"), "targets": lab.targets[0]}
    assert "another organism" in refused("motif-scan", **params, **tiny.write())
    read(lab.files["expression"]).iloc[:, :14].to_csv(tmp_path / "few.tsv", sep="\t", index=False)
    files = {**lab.files, "expression": tmp_path / "few.tsv"}
    assert "trained on 60 samples" in refused("motif-scan", **params, **files)


def test_bad_targets_and_names_are_refused(refused, lab):
    a, b, y = *lab.regulators[:2], lab.targets[0]
    for params, words in [
        ({}, "give `targets`"),
        ({"targets": ["nope", y, "nor"]}, 'cannot scan "nope", "nor": '),
        ({"targets": [f"x{i}" for i in range(13)]}, '"x9" and 3 more'),
        ({"motifs": f"{a}:{b}:{y}:nope"}, 'cannot scan "nope"'),
        ({"targets": [y, y]}, "two targets"),
        ({"motifs": f"{a}:{b}:{y}"}, "REGULATOR:REGULATOR:TARGET:TARGET"),
        ({"motifs": f"{a}:nope:{y}:{y}"}, "no regulator of that name"),
        ({"motifs": f"{a}:{b}:{y}:{a}"}, "one operon"),
    ]:
        model = lab.train("bi_fan").path("model")
        assert words in refused("motif-scan", model=model, **params, **lab.files)


def test_too_few_samples_or_motifs_are_refused(refused, tiny):
    assert "at least 10 motifs" in refused("motif-train", **tiny.write())
    tiny.expression = tiny.expression.iloc[:, :4]
    assert "at least 12 samples" in refused("motif-train", **tiny.write())


def test_regulators_that_leave_no_false_example_are_named_as_the_cause(refused, tiny):
    targets = [f"g{i:02}" for i in range(1, 41)]
    tiny.links = [(regulator, target, "+") for regulator in ("tfA", "tfB") for target in targets]
    assert "no false example" in refused("motif-train", motif="bi_fan", **tiny.write())


def test_a_scan_without_the_models_operons_gets_a_warning(lab, scan):
    for operons in lab.files["operons"], None:
        summary = scan("feed_forward", targets=lab.regulators[0], operons=operons).summary
        assert ("trained on operons" in str(summary.get("warnings"))) == (operons is None)


def test_only_correlations_need_the_regulators_own_genes(run, refused, lab, tmp_path):
    expression = read(lab.files["expression"], index_col=0).drop(lab.regulators).iloc[:, :20]
    expression.to_csv(tmp_path / "without.tsv", sep="\t")
    params = {**lab.files, "expression": tmp_path / "without.tsv", "motif": "bi_fan", "repeats": 1}
    assert "regulators have no measured gene" in refused("motif-train", features="p", **params)
    assert "only 20 samples" in " ".join(run("motif-train", **params).summary["warnings"])


@pytest.mark.parametrize("motif", MOTIFS)
def test_regulon_features_reach_an_auroc_of_0_8_on_e_coli(run, data, motif):
    files = {name: data / f"ecoli/{name}.tsv" for name in ("operons", "regulators")}
    files |= {"network": data / "ecoli/network_6.7.tsv"}
    result = run(
        "motif-train", motif=motif, expression=data / "precise1k_ddb/expression.tsv", **files
    )
    assert result["performance"].auroc[0] >= 0.8


def test_scrambled_gene_names_get_a_warning_on_e_coli(run, data, tmp_path):
    expression = read(data / "ecoli_oxygen/expression.tsv", index_col=0)
    files = {name: data / f"ecoli/{name}.tsv" for name in ("operons", "regulators")}
    files |= {"network": data / "ecoli/network_6.7.tsv", "expression": tmp_path / "scrambled.tsv"}
    for seed in range(4):
        names = np.random.default_rng(seed).permutation(expression.index)
        expression.set_axis(names).to_csv(files["expression"], sep="\t", index_label="gene")
        warnings = run("motif-train", **files).summary["warnings"]
        assert "not clearly better than chance" in " ".join(warnings)
