"""The inputs that every kind of job is timed on: each an expression table, network and operons."""
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from harness import Bench

Files = dict[str, Any]

SMALL, USUAL, DENSE = "100 x 23", "4,279 x 466", "500,000 links"
TEN_TIMES = ("ten times the genes", "ten times the samples")


def sparse_counts(bench: Bench) -> Files:
    files, path = bench.organism(), bench.folder / "sparse-counts.tsv"
    if not path.exists():
        expression = pd.read_csv(files["expression"], sep="\t", index_col=0, keep_default_na=False)
        means = 2 ** expression.sub(expression.mean(axis=1), axis=0) / 3
        counts = np.random.default_rng(1).poisson(means)
        pd.DataFrame(counts, means.index, means.columns).to_csv(path, sep="\t")
    return {**files, "expression": path}


def dense_network(bench: Bench) -> Files:
    """500,000 random links from 1,500 of the genes."""
    files, path = bench.organism(), bench.folder / "dense-network.tsv"
    if not path.exists():
        table = pd.read_csv(files["expression"], sep="\t", usecols=[0], keep_default_na=False)
        genes = table.iloc[:, 0].values
        pairs = np.random.default_rng(1).choice(1500 * len(genes), 500_000, replace=False)
        links = {"regulator": genes[pairs // len(genes)], "target": genes[pairs % len(genes)]}
        pd.DataFrame(links).to_csv(path, sep="\t", index=False)
    return {**files, "network": path}


def sequence_of(files: Files) -> dict[str, Path]:
    folder = files["operons"].parent
    return {"genome": folder / "genome.fna", "genes": folder / "genes.tsv"}


def all_shapes(bench: Bench) -> dict[str, Files]:
    return {
        SMALL: bench.organism(100, 23, 16, density=4),
        USUAL: bench.organism(),
        TEN_TIMES[0]: bench.organism(genes=42790),
        TEN_TIMES[1]: bench.organism(samples=4660),
        "sparse counts": sparse_counts(bench),
        "1,500 regulators": bench.organism(4500, 466, 1500),
        DENSE: dense_network(bench),
    }
