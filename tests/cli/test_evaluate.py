"""The `evaluate` job."""
import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel
from sklearn.metrics import average_precision_score, precision_recall_curve

import program

PAIR = ["regulator", "target"]


def read(path):
    return pd.read_csv(path, sep="\t", dtype=str)


def pairs(table):
    return pd.MultiIndex.from_frame(table[PAIR])


@pytest.fixture(scope="module")
def files(organism):
    names = "expression", "network", "operons", "regulators"
    return {name: organism / f"{name}.tsv" for name in names}


@pytest.fixture(scope="module")
def study(files, tmp_path_factory):
    out = tmp_path_factory.mktemp("study") / "out"
    params = {"methods": "all", "hide": [0.3, 0.5], "repeats": 2, "list_hidden": True}
    return program.run("evaluate", out, **files, **params, threads=2)


@pytest.fixture(scope="module")
def prior(study, files, tmp_path_factory):
    """The file of the links that the study's last trial kept."""
    network = read(files["network"])
    hidden = study["hidden"].query("hide == 0.5 and repeat == 2")
    path = tmp_path_factory.mktemp("prior") / "prior.tsv"
    network[~pairs(network).isin(pairs(hidden))].to_csv(path, sep="\t", index=False)
    return path


def counted_pairs(files, known):
    """Each regulator of `known` with each gene outside its known operons, and which are links."""
    genes = read(files["expression"]).iloc[:, 0]
    operon = read(files["operons"]).set_index("gene").operon.reindex(genes)
    operon = operon.fillna(operon.index.to_series())
    taken = set(zip(known.regulator, operon[known.target]))
    every = pd.MultiIndex.from_product([known.regulator.unique(), genes], names=PAIR)
    counted = every[[(regulator, operon[gene]) not in taken for regulator, gene in every]]
    return counted, counted.isin(pairs(read(files["network"])))


@pytest.mark.parametrize("method", ["E-A-N", "S-C-C", "P-A-C", "N-A-C", "learned"])
def test_a_trial_scores_what_reconstruct_makes_of_the_known_links(run, study, files, prior, method):
    """So no hidden link reached the method, and ties count as they do for scikit-learn."""
    result = run("reconstruct", **{**files, "network": prior}, method=method, all_pairs=True)
    counted, hidden = counted_pairs(files, read(prior))
    scores = result["scores"].set_index(PAIR).score.reindex(counted).fillna(-1e9)
    trial = study["trials"].set_index(["method", "hide", "repeat"]).loc[method, 0.5, 2]
    assert trial.hidden == hidden.sum()
    assert trial.aupr == pytest.approx(average_precision_score(hidden, scores), rel=1e-5)


def test_a_second_network_and_the_baselines(run, files, prior):
    result = run("evaluate", **{**files, "network": prior}, truth=files["network"], methods="E-C-C")
    known = read(prior)
    counted, hidden = counted_pairs(files, known)
    sizes = known.regulator.value_counts()[counted.get_level_values(0)].to_numpy()
    performance = result["performance"].set_index("method")
    assert performance.baseline.to_dict() == {"E-C-C": False, "regulon-size": True, "chance": True}
    assert (performance.hide == 0).all()
    assert performance.aupr["chance"] == pytest.approx(hidden.mean())
    assert performance.aupr["regulon-size"] == pytest.approx(average_precision_score(hidden, sizes))

    tied_share = pd.Series(hidden).groupby(sizes).transform("mean")
    expected = tied_share[np.argsort(-sizes)[:500]].mean()
    assert performance.precision_at_500["regulon-size"] == pytest.approx(expected)

    precision, recall, _ = precision_recall_curve(hidden, sizes)
    curve = result["curves"].query("method == 'regulon-size'")
    shortest = [precision[recall >= wanted - 1e-9][-1] for wanted in curve.recall]
    assert curve.precision.tolist() == pytest.approx(shortest)


def test_whole_operons_are_hidden_in_the_asked_share(study, files):
    network = read(files["network"])
    operon = read(files["operons"]).set_index("gene").operon
    unit = network.regulator + " " + network.target.map(operon).fillna(network.target)
    draws = set()
    for (share, _), hidden in study["hidden"].groupby(["hide", "repeat"]):
        by_unit = pd.Series(pairs(network).isin(pairs(hidden))).groupby(unit).mean()
        assert set(by_unit) == {0, 1}
        assert by_unit.sum() == pytest.approx(share * len(by_unit), abs=0.5)
        draws.add(tuple(by_unit))
    assert len(draws) == 4


def test_operon_mates_give_single_links_away(run, files):
    result = run("evaluate", **files, methods="chance", hide=0.3, unit="links")
    aupr = result["performance"].set_index("method").aupr
    assert aupr["operon-mates"] > 5 * aupr["regulon-size"]


def test_means_and_paired_tests(study):
    trials = study["trials"].pivot(index=["hide", "repeat"], columns="method", values="aupr")
    row = study["performance"].set_index(["method", "hide"]).loc["E-A-C", 0.3]
    assert row.aupr == pytest.approx(trials["E-A-C"][0.3].mean())
    assert row.aupr_sd == pytest.approx(trials["E-A-C"][0.3].std(), rel=1e-3)

    comparisons = study["comparisons"].set_index(["factor", "first", "second"])
    for key, patterns in {
        ("activity", "gNCA-r", "none"): ("^E-", "^N-"),
        ("activity", "SIMPLS", "FastNCA"): ("^P-", "^S-"),
        ("relevance", "APMI", "Pearson"): ("-A-", "-C-"),
        ("correction", "CLR", "none"): ("-C$", "-N$"),
        ("method", "learned", "regulon-size"): ("learned", "regulon-size"),
    }.items():
        first, second = (trials.filter(regex=pattern).mean(axis=1) for pattern in patterns)
        assert comparisons.difference[key] == pytest.approx((first - second).mean(), abs=1e-6)
        assert comparisons.p[key] == pytest.approx(ttest_rel(first, second).pvalue, rel=1e-3)
    assert comparisons.pairs["hide", "0.3", "0.5"] == 2


def test_a_trial_depends_on_neither_threads_nor_the_other_trials(run, study, files):
    alone = run("evaluate", **files, methods=["learned", "E-A-C"], hide=0.5, repeats=1, threads=1)
    assert len(alone["trials"].merge(study["trials"])) == 4


def test_the_seed_changes_what_is_hidden(run, files):
    first, second = (run("evaluate", **files, methods="chance", seed=seed) for seed in (1, 2))
    assert not first["trials"].equals(second["trials"])


def test_weak_inputs_are_warned_of(run, tiny):
    tiny.expression = tiny.expression.iloc[:40, :13]
    warnings = " ".join(run("evaluate", **tiny.write()).summary["warnings"])
    for words in "13 samples", "No operons", "links to find", "N-A-C could rank no regulator":
        assert words in warnings


def test_percentages_are_the_same_shares(run, tiny):
    shares = run("evaluate", **tiny.write(), methods="E-C-C", hide=[0.3, 0.7])
    percentages = run("evaluate", **tiny.write(), methods="E-C-C", hide=[30, 70])
    assert percentages.path("trials").read_text() == shares.path("trials").read_text()


def test_refusals(refused, tiny):
    files = tiny.write()
    assert "adds nothing" in refused("evaluate", **files, truth=files["network"])
    assert "twice" in refused("evaluate", **files, hide=[0.5, 50])
    for unclear in 1, 1.5, 100:
        assert "`hide`" in refused("evaluate", **files, hide=unclear)
    tiny.links = tiny.links[::6]
    assert "too small" in refused("evaluate", **tiny.write())
    tiny.expression = tiny.expression.iloc[:, :4]
    assert "at least 8 samples" in refused("evaluate", **tiny.write())
