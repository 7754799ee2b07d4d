"""GTRNetwork's stages against NumPy, and its results on real data."""
import numpy as np
import pandas as pd
import pytest
from bench.peers import nca


def read(path, **how):
    return pd.read_csv(path, sep="\t", keep_default_na=False, **how)


class Case:
    """Inputs as files and as arrays, with the genes in trnd's order."""

    def __init__(self, folder):
        self.files = {name: folder / f"{name}.tsv" for name in ("expression", "network")}
        self.expression = read(self.files["expression"], index_col=0).sort_index()
        network = read(self.files["network"])
        network["sign"] = np.where(network.sign == "-", -1.0, 1.0)
        signs = network.pivot(index="target", columns="regulator", values="sign")
        self.signs = signs.reindex(self.expression.index).fillna(0)

    def arrays(self, result):
        return self.expression.values, self.signs[result["activities"].regulator].values


@pytest.fixture(params=["simulated", "kao2004"])
def case(request, organism):
    if request.param == "simulated":
        return Case(organism)
    return Case(request.getfixturevalue("data") / "kao2004")


def activities(result):
    return result["activities"].set_index("regulator").values


def correlations(left, right):
    return np.corrcoef(left, right)[: len(left), len(left) :]


def assert_same_activities(result, expected, least=0.999):
    assert np.abs(np.diag(correlations(activities(result), expected))).min() > least


def test_gnca_agrees_with_numpy(run, case):
    result = run("reconstruct", method="E-C-N", **case.files)
    rounds = result.summary["activities"]["rounds"]
    assert_same_activities(result, nca.gnca(*case.arrays(result), rounds))


def test_strengths_and_activities_multiply_to_the_variance_explained(run, case):
    result = run("reconstruct", method="E-C-N", **case.files)
    links = result["strengths"]
    assert np.allclose(links.strength.abs().groupby(links.regulator).mean(), 1, atol=1e-4)
    strengths = links.pivot(index="target", columns="regulator", values="strength").fillna(0)
    fitted = strengths[result["activities"].regulator].values @ activities(result)
    linked = case.expression.loc[strengths.index].values
    linked = linked - linked.mean(axis=1, keepdims=True)
    explained = 1 - ((linked - fitted) ** 2).sum() / (linked**2).sum()
    assert explained == pytest.approx(result.summary["activities"]["variance_explained"], abs=0.03)


def test_fastnca_agrees_with_the_projection_as_published(run, case):
    result = run("reconstruct", method="S-C-N", **case.files)
    expression, strengths = nca.linked_genes(*case.arrays(result))
    basis = np.linalg.svd(expression, full_matrices=False)[0][:, : strengths.shape[1]]
    for regulator, targets in enumerate(strengths.T != 0):
        nearest_to_null = np.linalg.svd(basis[~targets], full_matrices=False)[2][-1]
        strengths[targets, regulator] = basis[targets] @ nearest_to_null
    assert_same_activities(result, np.linalg.pinv(strengths) @ expression)


def simpls(x, y):
    """de Jong's algorithm: the coefficients after each component."""
    x, y = x - x.mean(axis=0), y - y.mean(axis=0)
    cross, basis, coefficients = x.T @ y, np.zeros((x.shape[1], 0)), 0
    for _ in range(np.linalg.matrix_rank(cross)):
        weights = np.linalg.svd(cross)[0][:, 0]
        weights /= np.linalg.norm(x @ weights)
        coefficients = coefficients + np.outer(weights, y.T @ x @ weights)
        loading = x.T @ x @ weights
        loading -= basis @ (basis.T @ loading)
        basis = np.column_stack([basis, loading / np.linalg.norm(loading)])
        cross -= np.outer(basis[:, -1], basis[:, -1] @ cross)
        yield coefficients


def assert_simpls_agrees_with_numpy(result, case):
    y, x = case.arrays(result)
    y = y - y.mean(axis=1, keepdims=True)
    components = result.summary["activities"]["components"]
    assert_same_activities(result, list(simpls(x, y))[components - 1])

    errors = np.zeros(x.shape[1])
    for fold in range(5):
        held = np.arange(len(x)) % 5 == fold
        held_x, held_y = x[held] - x[~held].mean(axis=0), y[held] - y[~held].mean(axis=0)
        path = [((held_y - held_x @ fit) ** 2).sum() for fit in simpls(x[~held], y[~held])]
        errors += np.pad(path, (0, len(errors) - len(path)), mode="edge")
    assert errors[components - 1] < 1.002 * errors.min()


def test_simpls_and_its_cross_validation_agree_with_numpy(run, case):
    assert_simpls_agrees_with_numpy(run("reconstruct", method="P-C-N", **case.files), case)


def write_case(folder, expression, signs):
    genes = np.array([f"g{i:04}" for i in range(len(expression))])
    table = pd.DataFrame(expression, genes).add_prefix("s").rename_axis("gene")
    table.to_csv(folder / "expression.tsv", sep="\t")
    targets, regulators = np.nonzero(signs)
    links = pd.DataFrame({"regulator": [f"tf{i:03}" for i in regulators], "target": genes[targets]})
    links["sign"] = np.where(signs[targets, regulators] < 0, "-", "+")
    links.to_csv(folder / "network.tsv", sep="\t", index=False)
    return Case(folder)


def test_gnca_on_a_dense_network_with_hubs_is_right_on_any_threads(run, tmp_path):
    random = np.random.default_rng(1)
    signs = random.choice([-1, 0, 1], (700, 280), p=[0.03, 0.94, 0.03])
    signs[:3] = 1
    expression = (signs * random.uniform(0.5, 1.5, signs.shape)) @ random.normal(size=(280, 300))
    case = write_case(tmp_path, expression / 4 + random.normal(8, 0.3, expression.shape), signs)
    one, three = (run("reconstruct", method="E-C-N", threads=n, **case.files) for n in (1, 3))
    assert one["strengths"].target.value_counts().max() == 280
    expected = nca.gnca(*case.arrays(one), one.summary["activities"]["rounds"])
    assert_same_activities(one, expected, 0.99999)
    assert one["strengths"].equals(three["strengths"])


def test_simpls_keeps_weak_components_apart_after_strong_ones(run, tmp_path):
    random = np.random.default_rng(1)
    signs = random.choice([-1, 0, 1], (1500, 60), p=[0.01, 0.98, 0.01])
    sizes = np.where(np.arange(60) < 3, 1, 0.01)
    expression = (signs * sizes) @ random.normal(size=(60, 80))
    case = write_case(tmp_path, expression + random.normal(8, 0.02, expression.shape), signs)
    result = run("reconstruct", method="P-C-N", **case.files)
    y, x = case.arrays(result)
    path = list(simpls(x, y - y.mean(axis=1, keepdims=True)))
    assert_same_activities(result, path[result.summary["activities"]["components"] - 1], 0.99)


@pytest.mark.parametrize("factors", [4, 70])
def test_simpls_looks_far_enough_for_its_number_of_components(run, tmp_path, factors):
    random = np.random.default_rng(1)
    signs = random.choice([-1, 0, 1], (1500, 110), p=[0.02, 0.96, 0.02])
    mixing = random.normal(size=(110, factors)) * 0.98 ** np.arange(factors)
    expression = signs @ mixing @ random.normal(size=(factors, 120)) / factors**0.5
    case = write_case(tmp_path, expression + random.normal(8, 1, expression.shape), signs)
    one, three = (run("reconstruct", method="P-C-N", threads=n, **case.files) for n in (1, 3))
    assert (one.summary["activities"]["components"] > 32) == (factors > 32)
    assert_simpls_agrees_with_numpy(one, case)
    assert one["activities"].equals(three["activities"])


def apmi(x, y, sides, total):
    middles = [(first + end + 1) // 2 for first, end in sides]
    quarters = 2 * (x >= middles[0]) + (y >= middles[1])
    if len(x) == 0:
        return 0
    if 4 * (np.bincount(quarters) ** 2).sum() / len(x) - len(x) <= 7.815:
        return len(x) / total * np.log2(len(x) * total / np.diff(sides).prod())
    halves = [[(first, middle), (middle, end)] for (first, end), middle in zip(sides, middles)]
    return sum(
        apmi(x[quarters == q], y[quarters == q], [halves[0][q // 2], halves[1][q % 2]], total)
        for q in range(4)
    )


@pytest.mark.parametrize("method", ["E-A-C", "E-A-N", "E-C-C", "E-C-N"])
def test_scores_follow_from_the_activities(run, tiny, method):
    result = run("reconstruct", method=method, all_pairs=True, **tiny.write())
    genes = tiny.expression.values
    if method[2] == "C":
        expected = correlations(activities(result), genes) ** 2
    else:
        left, right = (rows.argsort().argsort() for rows in (activities(result), genes))
        expected = np.array([[apmi(x, y, [(0, 24), (0, 24)], 24) for y in right] for x in left])
    if method[4] == "C":
        row, column = (
            (expected - expected.mean(axis, keepdims=True))
            / (expected.std(axis, keepdims=True) + 1e-12)
            for axis in (1, 0)
        )
        expected = np.hypot(row.clip(0), column.clip(0))
    scores = result["scores"].pivot(index="regulator", columns="target", values="score")
    assert np.allclose(scores[tiny.expression.index], expected, atol=1e-3)


@pytest.mark.parametrize("method, least", [("E-A-C", 6), ("E-C-C", 8)])
def test_the_papers_fur_targets_are_found_in_data_that_it_never_saw(run, data, method, least):
    links = run(
        "reconstruct",
        method=method,
        of_regulators="Fur",
        expression=data / "precise1k_ddb/expression.tsv",
        network=data / "ecoli/raw/regulondb_6.7/network_tf_gene.txt",
        genes=data / "ecoli/raw/genome.gff3",
    )["links"]
    predicted = "efeU entH bfd bfr efeB efeO ybaN ydiE yncE nfeF".split()
    best = links[~links.known].head(25)
    found = best[best.target_name.isin(predicted)]
    assert len(found) >= least
    assert (found.sign == "-").sum() >= least


def test_rounding_does_not_choose_the_number_of_components(run, data, tmp_path):
    expression = read(data / "precise1k_ddb/expression.tsv", index_col=0)
    files = {"expression": tmp_path / "shifted.tsv", "network": data / "ecoli/network_13.5.tsv"}
    components = set()
    for shift in 0, 0.37, 1.1:
        (expression + shift).to_csv(files["expression"], sep="\t")
        result = run("reconstruct", method="P-C-N", scale="log", size=1, **files)
        components.add(result.summary["activities"]["components"])
    assert len(components) == 1
