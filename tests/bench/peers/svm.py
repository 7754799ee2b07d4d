"""A support vector machine for each regulator, after SIRENE (Mordelet and Vert 2008).

usage: svm.py EXPRESSION NETWORK OPERONS OUT

A gene is scored by a machine that was trained without its operon's unknown genes, in three folds.
The kernel is computed once and shared by all regulators, which is the fastest way in scikit-learn.
"""
import sys

import numpy as np
import pandas as pd
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import normalize, scale
from sklearn.svm import SVC

FOLDS = 3


def main(expression_path: str, network_path: str, operons_path: str, out: str) -> None:
    expression = pd.read_csv(expression_path, sep="\t", index_col=0)
    genes = expression.index.to_series()
    operon_of = pd.read_csv(operons_path, sep="\t", index_col="gene").operon
    operon, names = pd.factorize(genes.map(operon_of).fillna(genes))
    fold = np.random.default_rng(0).integers(FOLDS, size=len(names))[operon]
    kernel = rbf_kernel(normalize(scale(expression.values, axis=1, with_std=False)), gamma=1)

    scores = {}
    for regulator, links in pd.read_csv(network_path, sep="\t").groupby("regulator"):
        known = genes.isin(links.target).values
        if not known.any():
            continue
        scores[regulator] = np.full(len(genes), np.nan)
        for held_out in range(FOLDS):
            tested = np.flatnonzero((fold == held_out) & ~known)
            trained = np.flatnonzero((fold != held_out) | known)
            machine = SVC(kernel="precomputed", class_weight="balanced")
            machine.fit(kernel[np.ix_(trained, trained)], known[trained])
            scores[regulator][tested] = machine.decision_function(kernel[np.ix_(tested, trained)])
    pd.DataFrame(scores, genes).stack().nlargest(5000).to_csv(out, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
