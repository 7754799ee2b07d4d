"""The motif classifier with the feature set `all`, as one would write it in NumPy."""
import itertools
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

Array = Any
EDGES = [(0, 1), (0, 2), (1, 2), (0, 3), (1, 3), (2, 3)]


def correlations(rows: Array) -> list[Array]:
    """Pearson, Spearman and Kendall between all rows; the last as a product of signs."""
    first, second = np.triu_indices(rows.shape[1], 1)
    rows = rows.astype(np.float32)
    tau = np.zeros((len(rows), len(rows)), np.float32)
    for start in range(0, len(first), 8192):
        part = slice(start, start + 8192)
        signs = np.sign(rows[:, first[part]] - rows[:, second[part]])
        tau += signs @ signs.T
    tau /= np.sqrt(np.outer(np.diag(tau), np.diag(tau)))
    ranks = pd.DataFrame(rows).rank(axis=1).values
    return [np.corrcoef(rows, dtype=np.float32), np.corrcoef(ranks, dtype=np.float32), tau]


def partial(xy: Array, xz: Array, yz: Array) -> Array:
    return (xy - xz * yz) / np.sqrt((abs(1 - xz * xz) + 1e-6) * (abs(1 - yz * yz) + 1e-6))


def bi_fan_features(matrices: list[Array], nodes: list[Array]) -> Array:
    """Features by candidates. Each of the four nodes is an array of rows, or one row."""
    plain = [[matrix[nodes[x], nodes[y]] for x, y in EDGES] for matrix in matrices]
    known = {(x, y, ()): value for (x, y), value in zip(EDGES, plain[0])}

    def given(x: int, y: int, held: Any) -> Array:
        key = (min(x, y), max(x, y), held)
        if key not in known:
            z, rest = held[0], held[1:]
            known[key] = partial(given(x, y, rest), given(x, z, rest), given(y, z, rest))
        return known[key]

    others = {edge: tuple(z for z in range(4) if z not in edge) for edge in EDGES}
    first = [given(*edge, (z,)) for edge in EDGES for z in others[edge]]
    second = [given(*edge, others[edge]) for edge in EDGES]
    return np.array(np.broadcast_arrays(*sum(plain, []), *first, *second), np.float32)


class Model:
    """A model.tsv, with its components and scales folded into the hidden units' weights."""

    def __init__(self, path: Path) -> None:
        fields = pd.read_csv(path, sep="\t", index_col=0, dtype=str).value

        def numbers(stem: str) -> Array:
            return fields[fields.index.str.startswith(stem + ".")].astype(float).values

        means, low, high = numbers("mean"), numbers("low"), numbers("high")
        hidden = numbers("hidden").reshape(3, -1)
        scaled = hidden[:, :-1] * 2 / (high - low)
        weights = scaled @ numbers("component").reshape(len(low), -1)
        biases = hidden[:, -1] - scaled @ (low + high) / 2 - weights @ means
        self.weights, self.biases = weights.astype(np.float32), biases.astype(np.float32)[:, None]
        self.output = numbers("output").astype(np.float32)

    def __call__(self, features: Array) -> Array:
        hidden = np.tanh(self.weights @ features + self.biases)
        return np.tanh(self.output[:-1] @ hidden + self.output[-1])


def scan(model: Model, rows: Array, regulators: int, size: int = 10000) -> tuple[int, Array]:
    """Every bi-fan of the first rows, the regulators, with two of the others, each classified
    once: how many are accepted, and the nodes of the best."""
    matrices = correlations(rows)
    a, b = np.triu_indices(regulators, 1)
    links, best = np.zeros((len(rows), regulators), int), np.ones((len(rows), regulators))
    nodes, accepted = [], []
    for y, z in itertools.combinations(range(regulators, len(rows)), 2):
        outputs = model(bi_fan_features(matrices, [a, b, y, z]))
        passed = np.flatnonzero(outputs <= -0.9)
        both, lowest = np.r_[a[passed], b[passed]], np.ones(regulators)
        np.minimum.at(lowest, both, np.tile(outputs[passed], 2))
        links[[y, z]] += np.bincount(both, minlength=regulators)
        best[[y, z]] = np.minimum(best[[y, z]], lowest)
        nodes.append(np.column_stack(np.broadcast_arrays(a[passed], b[passed], y, z)))
        accepted.append(outputs[passed])
    return links.sum() // 4, np.concatenate(nodes)[np.argsort(np.concatenate(accepted))[:size]]


def forward(weights: Array, inputs: Array) -> tuple[Array, Array]:
    """The hidden units and the output. The last of the inputs is 1."""
    hidden = np.tanh(inputs @ weights[:-4].reshape(-1, 3))
    return hidden, np.tanh(hidden @ weights[-4:-1] + weights[-1])


def fit(train: tuple[Array, Array], stop: tuple[Array, Array], random: Any) -> Array:
    """Levenberg-Marquardt with trnd's penalty, damping and rule for stopping."""
    inputs, wanted = train
    weights = random.uniform(-0.5, 0.5, 3 * inputs.shape[1] + 4)
    decay, damping = 1e-3 * len(inputs), 1.0
    best, least, idle = weights, np.inf, 0

    def loss(tried: Array, batch: tuple[Array, Array], penalty: float) -> float:
        return ((forward(tried, batch[0])[1] - batch[1]) ** 2).sum() + penalty * tried @ tried

    for _ in range(100):
        hidden, outputs = forward(weights, inputs)
        slope = (1 - outputs**2)[:, None]
        by_unit = slope * weights[-4:-1] * (1 - hidden**2)
        by_weight = (inputs[:, :, None] * by_unit[:, None]).reshape(len(inputs), -1)
        slopes = np.hstack([by_weight, slope * hidden, slope])
        curvature, gradient = slopes.T @ slopes, slopes.T @ (outputs - wanted) + decay * weights
        before = ((outputs - wanted) ** 2).sum() + decay * weights @ weights
        while damping < 1e9:
            damped = curvature + (decay + damping) * np.eye(len(weights))
            tried = weights - np.linalg.solve(damped, gradient)
            if loss(tried, train, decay) < before:
                weights, damping = tried, max(damping, decay) / 10
                break
            damping *= 10
        now = loss(weights, stop, 0)
        best, least, idle = (weights, now, 0) if now < least * 0.9999 else (best, least, idle + 1)
        if idle == 6:
            break
    return best


def cross_validate(features: Array, wanted: Array, folds: Array) -> Array:
    """One repeat's held-out outputs. Features are by examples, and folds run from 0 to 9."""
    random = np.random.default_rng(1)
    outputs = np.zeros(len(wanted))
    for fold in range(10):
        test, stop = folds == fold, folds == (fold + 1) % 10
        train = ~test & ~stop
        centred = features.T - features.T[train].mean(0, dtype=float)
        variances, vectors = np.linalg.eigh(centred[train].T @ centred[train])
        kept = np.searchsorted(np.cumsum(variances[::-1]), 0.999 * variances.sum()) + 1
        scores = centred @ vectors[:, -kept:]
        scores = 2 * (scores - scores[train].min(0)) / np.ptp(scores[train], axis=0) - 1
        inputs = np.c_[scores, np.ones(len(scores))]
        weights = fit((inputs[train], wanted[train]), (inputs[stop], wanted[stop]), random)
        outputs[test] = forward(weights, inputs[test])[1]
    return outputs
