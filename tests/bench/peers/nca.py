"""gNCA-r and FastNCA as a careful NumPy user would write them, in the precision of the input.

`expression` is genes by samples. `signs` is genes by regulators: the known sign, 1 where a link
has none, and 0 where there is no link. Each returns the activities, regulators by samples.
"""
import numpy as np
import scipy.linalg
import scipy.sparse


def linked_genes(expression: np.ndarray, signs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    linked = signs.any(axis=1)
    kept = expression[linked]
    return kept - kept.mean(axis=1, keepdims=True), signs[linked].astype(expression.dtype)


def fit_activities(
    expression: np.ndarray, strengths: np.ndarray, sizes: np.ndarray, ridge: float
) -> np.ndarray:
    scaled = strengths * np.sqrt(sizes / (strengths**2).sum(axis=0)).astype(strengths.dtype)
    sparse = scipy.sparse.csr_matrix(scaled.T)
    normal = (sparse @ sparse.T).toarray() + ridge * np.eye(len(sizes), dtype=strengths.dtype)
    return np.linalg.inv(normal) @ (sparse @ expression)


def gnca(expression: np.ndarray, signs: np.ndarray, rounds: int) -> np.ndarray:
    expression, strengths = linked_genes(expression, signs)
    support = strengths != 0
    degrees = support.sum(axis=1)
    # Genes with equally many regulators are solved as one batch.
    batches = []
    for degree in np.unique(degrees):
        genes = np.flatnonzero(degrees == degree)
        batches.append((genes[:, None], np.nonzero(support[genes])[1].reshape(-1, degree)))
    for _ in range(rounds):
        activities = fit_activities(expression, strengths, support.sum(axis=0), 0.1)
        gram, products = activities @ activities.T, expression @ activities.T
        gram[np.diag_indices_from(gram)] *= 1.01
        for genes, regulators in batches:
            systems = gram[regulators[:, :, None], regulators[:, None, :]]
            solved = np.linalg.solve(systems, products[genes, regulators][..., None])
            strengths[genes, regulators] = solved[..., 0]
    return activities


def fastnca(expression: np.ndarray, signs: np.ndarray) -> np.ndarray:
    expression, strengths = linked_genes(expression, signs)
    support = strengths != 0
    rank = min(signs.shape[1], expression.shape[1] - 1)
    basis = scipy.linalg.svd(expression, full_matrices=False, check_finite=False)[0][:, :rank]
    for regulator, targets in enumerate(support.T):
        strengths[targets, regulator] = np.linalg.svd(basis[targets], full_matrices=False)[0][:, 0]
    return fit_activities(expression, strengths, support.sum(axis=0), 0.001)
