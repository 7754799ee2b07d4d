import filecmp

import numpy as np
import pandas as pd
import pytest

from program import options, trnd


def table(folder, name, **how):
    return pd.read_csv(folder / f"{name}.tsv", sep="\t", **how)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    out = tmp_path_factory.mktemp("planted")
    trnd("simulate", *options(out=out, genes=2000, samples=200, regulators=80, changed=2))
    return out


def test_the_known_network_is_about_half_of_the_truth_in_whole_operons(planted):
    operons = table(planted, "operons").rename(columns={"gene": "target"})
    known, truth = (table(planted, name).merge(operons) for name in ("network", "truth"))
    pairs = known[["regulator", "operon"]].drop_duplicates()
    assert len(known.merge(truth)) == len(known) == len(truth.merge(pairs))
    assert 0.45 < len(pairs) / len(truth[["regulator", "operon"]].drop_duplicates()) < 0.6
    assert known.regulator.nunique() == 80


def test_regulons_are_heavy_tailed_and_signed(planted):
    truth = table(planted, "truth")
    sizes = truth.groupby("regulator").size()
    assert sizes.max() > 10 * sizes.median()
    assert set(truth.sign) == {"+", "-"}
    assert (truth.regulator == truth.target).any()


def test_targets_follow_the_activity_and_the_regulators_mrna_does_not(planted):
    expression = table(planted, "expression", index_col=0)
    activities = table(planted, "activities", index_col=0)
    agreement = [
        int(sign + "1") * np.corrcoef(activities.loc[regulator], expression.loc[target])[0, 1]
        for regulator, target, sign in table(planted, "truth").values
    ]
    own = activities.corrwith(expression.loc[activities.index], axis=1)
    assert np.median(agreement) > 0.4
    assert abs(own.median()) < 0.3


def test_only_the_changed_regulators_differ_between_conditions(planted):
    conditions = table(planted, "samples", index_col=0).condition
    means = table(planted, "activities", index_col=0).T.groupby(conditions).mean()
    moved = means.columns[(means.loc["treated"] - means.loc["control"]).abs() > 1]
    assert set(moved) == set(table(planted, "regulators").dropna().regulator)
    assert len(moved) == 2


@pytest.mark.parametrize("genes, samples, regulators", [(10, 2, 3), (100, 23, 16), (13000, 3, 1)])
def test_any_size_comes_out_exactly(tmp_path, genes, samples, regulators):
    trnd("simulate", *options(out=tmp_path, genes=genes, samples=samples, regulators=regulators))
    expression = table(tmp_path, "expression", index_col=0)
    assert expression.shape == (genes, samples) and expression.index.is_unique
    assert table(tmp_path, "truth").regulator.nunique() == regulators


def test_the_seed_decides(tmp_path):
    for name, seed in ("a", 5), ("b", 5), ("c", 6):
        trnd("simulate", *options(out=tmp_path / name, genes=100, samples=5, seed=seed))
    assert not filecmp.dircmp(tmp_path / "a", tmp_path / "b").diff_files
    assert "expression.tsv" in filecmp.dircmp(tmp_path / "a", tmp_path / "c").diff_files
