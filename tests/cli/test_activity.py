"""The `activity` job. Its error rates over many runs are in tests/unit/test_contrast.c."""
import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel

TEST = [f"s{i:02}" for i in range(1, 13)]
CONTROL = [f"s{i:02}" for i in range(13, 25)]
SIDES = {"test": TEST, "control": CONTROL}
STRESSED = [f"IB{i}" for i in range(1, 11)]


def by_regulator(result, table):
    return result[table].set_index("regulator")


def shift(tiny, regulator, amount):
    """Makes a regulator more active in the test samples."""
    for source, target, sign in tiny.links:
        if source == regulator:
            tiny.expression.loc[target, TEST] += int(sign + "1") * amount


def write_samples(tiny, **columns):
    path = tiny.folder / "samples.tsv"
    pd.DataFrame(columns, TEST + CONTROL).to_csv(path, sep="\t", index_label="sample")
    return path


def test_activities_match_the_planted_ones(run, tiny):
    result = run("activity", **tiny.write())
    planted = tiny.activities.sub(tiny.activities.mean(axis=1), axis=0)
    assert np.abs(by_regulator(result, "activities") - planted).to_numpy().mean() < 0.15
    assert "operons were given, so they were guessed" in " ".join(result.summary["notes"])
    assert "contrast" not in [table["name"] for table in result.summary["tables"]]
    assert "Nothing was compared" in " ".join(result.summary["notes"])


def mixed_model(signs, values, operon):
    """The same model from its covariance over operons, where trnd inverts one over regulators."""
    design = signs.groupby(operon).mean().to_numpy()
    means = values.groupby(operon).mean().to_numpy()
    sizes = operon.value_counts().sort_index().to_numpy()
    operons, samples = means.shape
    within = ((values - values.groupby(operon).transform("mean")) ** 2).to_numpy().sum()
    within /= (len(values) - operons) * samples
    correlation, variances = 0.5, np.ones(design.shape[1])
    for _ in range(5):
        noises = correlation + (1 - correlation) / sizes
        inverse = np.linalg.inv(np.diag(noises) + design * variances @ design.T)
        inverse -= np.outer(inverse.sum(0), inverse.sum(0)) / inverse.sum()
        weights = (design * (inverse @ design)).sum(0)
        readings = design.T @ inverse @ means
        noise = (noises @ (inverse @ means) ** 2).sum() / samples / (noises @ np.diag(inverse))
        correlation = max(1 - within / noise, 0)
        squares = ((variances[:, None] * readings) ** 2).sum(1) / noise
        variances = (4 * 0.04 + squares) / (4 + samples * variances * weights)
    return readings / weights[:, None]


def test_activities_equal_a_plain_mixed_model(run, organism):
    files = {name: organism / f"{name}.tsv" for name in ("expression", "network", "operons")}
    result = run("activity", **files)
    activities = by_regulator(result, "activities")
    values = pd.read_csv(files["expression"], sep="\t", index_col=0)
    network = pd.read_csv(files["network"], sep="\t")
    others = network[network.regulator.str.lower() != network.target.str.lower()]
    is_own = values.index.str.lower().isin(network.regulator.str.lower())
    values = values[~is_own | values.index.isin(others.target)]
    links = others.assign(sign=others.sign.map({"+": 1, "-": -1}))
    signs = links.pivot(index="target", columns="regulator", values="sign")
    signs = signs.reindex(values.index, columns=activities.index).fillna(0)
    operon = pd.read_csv(files["operons"], sep="\t", index_col="gene").operon[values.index]
    expected = mixed_model(signs, values.sub(values.mean(axis=1), axis=0), operon)
    assert activities.to_numpy() == pytest.approx(expected, abs=1e-4)


def test_a_repressor_is_more_active_where_its_targets_fall(run, tiny):
    before = by_regulator(run("activity", **tiny.write()), "activities")
    tiny.expression.loc["g07":"g12", "s01"] -= 3
    after = by_regulator(run("activity", **tiny.write()), "activities")
    assert (after - before)["s01"].tolist() == pytest.approx([0, 3 * 23 / 24, 0], abs=0.1)


def test_a_regulator_of_noise_is_unsupported(run, tiny):
    tiny.links += [("tfD", f"g{i}", "+") for i in range(19, 25)]
    regulators = by_regulator(run("activity", **tiny.write()), "regulators")
    assert regulators.supported.to_dict() == {"tfA": True, "tfB": True, "tfC": True, "tfD": False}
    assert 0.3 / np.sqrt(6) < regulators.error["tfD"] < 0.3  # between six genes' noise and one's


def test_a_contrast_finds_the_change_and_its_size(run, tiny):
    shift(tiny, "tfB", -3)
    result = run("activity", **tiny.write(), **SIDES)
    contrast = result["contrast"]
    assert list(contrast.columns[:3]) == ["regulator", "score", "q"]
    assert contrast.score.abs().is_monotonic_decreasing
    top = contrast.iloc[0]
    assert (top.regulator, top.verdict, top.agreement) == ("tfB", "less active", 1)
    assert top.score < -4 and top.q < 0.05 and (contrast.q[1:] > 0.05).all()
    planted = tiny.activities.loc["tfB"]
    assert top.change == pytest.approx(planted[TEST].mean() - planted[CONTROL].mean() - 3, abs=0.2)
    activities = by_regulator(result, "activities").loc["tfB"]
    assert activities[TEST].mean() == pytest.approx(top.change, abs=1e-4)
    assert activities[CONTROL].mean() == pytest.approx(0, abs=1e-4)


def test_changes_in_all_regulators_do_not_pass_for_noise(run, tiny):
    tiny.expression.loc["g01":"g18", TEST] += 3
    contrast = by_regulator(run("activity", **tiny.write(), **SIDES), "contrast").sort_index()
    assert contrast.verdict.tolist() == ["more active", "less active", "more active"]
    assert (contrast.q < 1e-4).all()


@pytest.mark.parametrize("sides", [SIDES, {}])
def test_sign_direction_and_agreement_are_apart(run, tiny, sides):
    shift(tiny, "tfA", 3)
    tiny.expression.loc[["g05", "g06"]] = 16 - tiny.expression.loc[["g05", "g06"]]
    tiny.links[5] = ("tfA", "g06", "-")
    tiny.links.append(("tfA", "g30", "?"))
    targets = run("activity", **tiny.write(), **sides)["targets"].set_index("target")
    shown = targets[["sign", "direction", "agrees"]].apply(tuple, axis=1)
    assert shown["g01"] == ("+", "up", "yes")
    assert shown["g05"] == ("+", "down", "no")
    assert shown["g06"] == ("-", "down", "yes")
    assert targets.agrees["g30"] == "?"


@pytest.mark.parametrize("own_change, activity, verdict", [(-8, -3, "less"), (8, 3, "more")])
def test_a_deleted_or_induced_regulator_is_not_read_from_its_own_gene(
    run, tiny, own_change, activity, verdict
):
    tiny.links.append(("tfB", "tfB", "-"))
    tiny.expression.loc["tfB", TEST] += own_change
    tiny.expression.loc["g07":"g12", TEST] -= activity
    result = run("activity", **tiny.write(), **SIDES)
    top = result["contrast"].iloc[0]
    assert (top.regulator, top.verdict, top.targets) == ("tfB", f"{verdict} active", 6)
    own = result["targets"].set_index("target").loc["tfB"]
    assert own.agrees == "?" and own.change == pytest.approx(own_change, abs=0.5)


def test_twins_are_named_and_both_found(run, tiny):
    shift(tiny, "tfA", 3)
    tiny.links += [("tfD", f"g0{i}", "-") for i in range(1, 7)]
    contrast = by_regulator(run("activity", **tiny.write(), **SIDES), "contrast")
    assert contrast.alike.to_dict() == {"tfA": "tfD", "tfD": "tfA", "tfB": "", "tfC": ""}
    assert contrast.score["tfD"] == pytest.approx(-contrast.score["tfA"], rel=1e-4)
    assert contrast.q["tfA"] < 0.01


def test_every_regulator_is_scored_or_skipped_with_a_reason(run, tiny):
    tiny.links += [("tfD", "g19", "+"), ("tfD", "g20", "+"), ("tfF", "g99", "+")]
    tiny.links += [("tfE", f"g{i}", "+") for i in range(21, 27)]
    tiny.expression.loc["g23":"g26"] = 0
    regulators = by_regulator(run("activity", **tiny.write(), **SIDES), "regulators")
    assert regulators.status.tolist() == ["scored"] * 3 + ["skipped"] * 3
    assert regulators.loc["tfE", ["listed_targets", "targets"]].tolist() == [6, 2]
    assert "min_targets" in regulators.reason["tfD"] and regulators.reason["tfF"]
    lenient = run("activity", **tiny.write(), **SIDES, min_targets=2)["contrast"]
    assert {"tfD", "tfE"} < set(lenient.regulator)


def test_a_regulator_needs_no_expression_of_its_own(run, tiny):
    tiny.expression.drop("tfA", inplace=True)
    tiny.links = [(source.replace("tfB", "IHF"), *rest) for source, *rest in tiny.links]
    regulators = by_regulator(run("activity", **tiny.write()), "regulators")
    assert regulators.supported.all()
    assert regulators.reason.str.contains("own expression").tolist() == [True, True, False]


def test_an_unsigned_network_is_scored_with_a_warning(run, tiny):
    shift(tiny, "tfA", 3)
    tiny.links = [(source, target, "?") for source, target, _ in tiny.links]
    result = run("activity", **tiny.write(), **SIDES)
    assert result["contrast"].regulator[0] == "tfA"
    assert any("direction is assumed" in warning for warning in result.summary["warnings"])


def test_missing_values_do_not_dilute_an_activity(run, tiny):
    tiny.expression.loc["g01":"g06", "s01"] += 4
    whole = by_regulator(run("activity", **tiny.write()), "activities")
    tiny.expression.loc["g01":"g03", "s01"] = np.nan
    tiny.expression.loc["g07":"g12", "s02"] = np.nan
    holed = by_regulator(run("activity", **tiny.write()), "activities")
    assert holed.s01["tfA"] == pytest.approx(whole.s01["tfA"], abs=0.3)
    assert np.isnan(holed.s02["tfB"]) and holed.isna().to_numpy().sum() == 1


def test_a_sample_table_names_the_same_contrast(run, tiny):
    files = tiny.write()
    samples = write_samples(tiny, strain=["mutant"] * 12 + ["wild"] * 12, air=["yes", "no"] * 12)
    named = run("activity", **files, test=TEST[::2], control=CONTROL[::2], threads=2)
    sides = {"column": ["strain", "air"], "test": "mutant:yes", "control": "wild:yes"}
    looked_up = run("activity", **files, samples=samples, **sides, threads=1)
    assert named.path("contrast").read_text() == looked_up.path("contrast").read_text()


@pytest.mark.parametrize("columns", [1, 12])
def test_log_ratios(run, tiny, columns):
    shift(tiny, "tfC", 8)
    ratios = tiny.expression[TEST] - tiny.expression[CONTROL].to_numpy()
    tiny.expression = ratios.iloc[:, :columns]
    result = run("activity", **tiny.write(), ratios=True)
    top = result["contrast"].iloc[0]
    assert (top.regulator, top.verdict) == ("tfC", "more active")
    assert top.change == pytest.approx(tiny.expression.loc["g13":"g18"].mean().mean(), abs=0.4)
    assert ("no replicates" in str(result.summary.get("warnings"))) == (columns == 1)


def test_two_replicates_a_side_work_with_a_warning(run, tiny):
    shift(tiny, "tfA", 12)
    result = run("activity", **tiny.write(), test=TEST[:2], control=CONTROL[:2])
    assert result["contrast"].verdict[0] == "more active"
    assert any("power is low" in warning for warning in result.summary["warnings"])


def test_centred_batches_cost_degrees_of_freedom(run, tiny):
    """With one regulator no variance is borrowed, so this is exactly the paired t-test."""
    tiny.links = tiny.links[:6]
    samples = write_samples(tiny, day=list(range(12)) * 2)
    result = run("activity", **tiny.write(), **SIDES, samples=samples, centre_batches="day")
    activities = by_regulator(result, "activities").loc["tfA"]
    expected = ttest_rel(activities[TEST], activities[CONTROL]).pvalue
    assert result["contrast"].p_replicates[0] == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    "params, words",
    [
        ({"test": "s01", "control": CONTROL}, "at least 2 samples a side"),
        ({"test": ["s01", "s99"], "control": CONTROL}, '"s99"'),
        ({"test": TEST, "control": TEST[-1:] + CONTROL}, "both a test and a control"),
        ({"test": TEST}, "`control`"),
        ({"ratios": True}, "not log ratios"),
        ({"min_targets": 7}, "min_targets"),
        ({"column": "strain", "test": "mutant", "control": "wt"}, '"mutant", "wild"'),
        ({**SIDES, "centre_batches": "strain"}, "no batch holds both"),
    ],
)
def test_refusals(refused, tiny, params, words):
    samples = write_samples(tiny, strain=["mutant"] * 12 + ["wild"] * 12)
    assert words in refused("activity", **tiny.write(), samples=samples, **params)


def test_targets_that_do_not_vary_are_refused(refused, tiny):
    tiny.expression.iloc[:18, :4] = 5
    sides = {"test": ["s01", "s02"], "control": ["s03", "s04"]}
    assert "vary in these samples" in refused("activity", **tiny.write(), **sides)


def test_a_table_of_targets_alone_works(run, tiny):
    shift(tiny, "tfA", 5)
    tiny.expression = tiny.expression.iloc[:18]
    top = run("activity", **tiny.write(), **SIDES)["contrast"].iloc[0]
    assert top.regulator == "tfA" and top.score > 0


def test_copies_are_not_replicates(refused, tiny):
    tiny.expression[["s02", "s04"]] = tiny.expression[["s01", "s03"]]
    sides = {"test": ["s01", "s02"], "control": ["s03", "s04"]}
    assert "copies" in refused("activity", **tiny.write(), **sides)


@pytest.fixture
def oxygen(data):
    return {
        "expression": data / "ecoli_oxygen/expression.tsv",
        "network": data / "ecoli/network_13.5.tsv",
        "operons": data / "ecoli/operons.tsv",
    }


@pytest.mark.parametrize("gene, regulator", [("arcA", "ArcA"), ("fnr", "FNR"), ("appY", "AppY")])
def test_a_deleted_regulator_falls_most(run, data, oxygen, gene, regulator):
    sides = {"column": ["oxygen", "knockout"], "test": f"anaerobic:{gene}", "control": "anaerobic:"}
    result = run("activity", **oxygen, samples=data / "ecoli_oxygen/samples.tsv", **sides)
    assert regulator in result["contrast"].nsmallest(3, "score").regulator.tolist()


@pytest.fixture
def isobutanol(data):
    return {
        "expression": data / "ecoli_isobutanol/expression.tsv",
        "network": data / "ecoli/network_6.7.tsv",
    }


def test_arca_responds_to_isobutanol(run, isobutanol):
    control = [f"control{i}" for i in range(1, 5)]
    result = run("activity", **isobutanol, test=STRESSED, control=control)
    assert "ArcA" in result["contrast"].regulator[:3].tolist()


def test_real_replicates_split_in_two_rarely_show_anything(run, isobutanol):
    random = np.random.default_rng(1)
    findings = 0
    for size in [2, 3, 4, 5] * 5:
        test, control = random.choice(STRESSED, (2, size), replace=False).tolist()
        result = run("activity", **isobutanol, test=test, control=control)
        findings += result["contrast"].q.min() < 0.05
    assert findings <= 1
