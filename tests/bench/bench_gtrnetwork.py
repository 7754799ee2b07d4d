"""GTRNetwork: APMI and the whole run beside ARACNe3, the activity methods beside NumPy, the
variants beside each other, and larger and odder shapes beside the usual one.

ARACNe3 is timed if the environment variable ARACNE3 holds the path of its program.
"""
import itertools
import os
import subprocess
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from harness import Bench, Cost, command_cost, function_seconds
from peers import nca
from sklearn.cross_decomposition import PLSRegression

VARIANTS = ["-".join(letters) for letters in itertools.product("EPSN", "AC", "CN")]


def table(path: Path, **how: Any) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", keep_default_na=False, **how)


def reconstruct(bench: Bench, files: dict[str, Path], method: str = "E-A-C", **more: Any) -> Cost:
    more.update(files)
    return bench.run("reconstruct", method=method, **more)


def apmi_seconds(cost: Cost) -> float:
    return cost.stage("ranking", "relevance")


def aracne_seconds(bench: Bench, expression: Path, regulators: list[str]) -> float:
    listed = bench.folder / "aracne-regulators.txt"
    listed.write_text("".join(f"{name}\n" for name in regulators))
    # It keeps its null model in the working folder; only the first run pays for that.
    words = ["env", "-C", bench.folder, os.environ["ARACNE3"], "-e", expression, "-r", listed]
    words += ["-o", bench.folder / "aracne", "--subsample", 1, "--threads", 1, "-x", 1]
    return command_cost([*words, "--noConsolidate", "--seed", 1], repeats=1).cpu_seconds


def beside_aracne(bench: Bench, files: dict[str, Path], usual: Cost) -> None:
    """Both sides score the same pairs: each regulator's own gene with every gene."""
    own = reconstruct(bench, files, "N-A-C")
    own_avx2 = reconstruct(bench, files, "N-A-C", cpu="avx2")
    words = [
        Path(os.environ["PLAIN_APMI"]),
        bench.folder / "out/activities.tsv",
        files["expression"],
    ]
    plain = float(subprocess.run(words, check=True, capture_output=True).stdout)
    bench.compare("APMI with ranking", apmi_seconds(own), "its plain twin, checked equal", plain)
    if "ARACNE3" not in os.environ:
        bench.skip("APMI and E-A-C beside ARACNe3", "set ARACNE3")
        return
    genes = list(table(files["regulators"]).genes)
    aracne_seconds(bench, files["expression"], genes[:1])
    overhead = aracne_seconds(bench, files["expression"], genes[:1])
    whole = aracne_seconds(bench, files["expression"], genes)
    step = "ARACNe3, less a run of one regulator"
    bench.compare("APMI with ranking", apmi_seconds(own), step, whole - overhead, floor=30)
    bench.compare("APMI with ranking, AVX2", apmi_seconds(own_avx2), step, whole - overhead, 15)
    bench.compare("E-A-C, file to tables", usual.cpu_seconds, "ARACNe3's whole run", whole, floor=8)


def beside_numpy(bench: Bench, files: dict[str, Path]) -> None:
    expression = table(files["expression"], index_col=0).astype(np.float32)
    network = table(files["network"])
    network["sign"] = np.where(network.sign == "-", -1, 1)
    signs = network.pivot(index="target", columns="regulator", values="sign")
    signs = signs.reindex(expression.index).fillna(0).astype(np.float32)

    def partial_least_squares(known: np.ndarray, components: int) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            PLSRegression(components, scale=False, max_iter=10).fit(known, expression.values)

    peers = {
        "E": (
            "gNCA-r",
            "NumPy",
            lambda known, fit: nca.gnca(expression.values, known, fit["rounds"]),
        ),
        "S": ("FastNCA", "NumPy", lambda known, fit: nca.fastnca(expression.values, known)),
        "P": (
            "SIMPLS, cross-validated",
            "scikit-learn, one fit of 10 iterations",
            lambda known, fit: partial_least_squares(known, fit["components"]),
        ),
    }
    for letter, (work, name, peer) in peers.items():
        cost = reconstruct(bench, files, f"{letter}-C-N")
        known = signs[table(bench.folder / "out/activities.tsv").regulator].values
        theirs = function_seconds(lambda: peer(known, cost.summary["activities"]))
        bench.compare(work, cost.stage("activities"), name, theirs, floor=2)


def sparse_counts(bench: Bench, files: dict[str, Path]) -> dict[str, Path]:
    expression = table(files["expression"], index_col=0)
    means = 2 ** expression.sub(expression.mean(axis=1), axis=0) / 3
    counts = pd.DataFrame(np.random.default_rng(1).poisson(means), means.index, means.columns)
    counts.to_csv(bench.folder / "sparse-counts.tsv", sep="\t")
    return {**files, "expression": bench.folder / "sparse-counts.tsv"}


def dense_network(bench: Bench, files: dict[str, Path]) -> dict[str, Path]:
    genes = table(files["expression"], usecols=[0]).iloc[:, 0].values
    pairs = np.random.default_rng(1).choice(1500 * len(genes), 500_000, replace=False)
    links = pd.DataFrame({"regulator": pairs // len(genes), "target": genes[pairs % len(genes)]})
    links["regulator"] = "tf" + links.regulator.astype(str)
    links.to_csv(bench.folder / "dense-network.tsv", sep="\t", index=False)
    return {"expression": files["expression"], "network": bench.folder / "dense-network.tsv"}


def other_shapes(bench: Bench, files: dict[str, Path], costs: dict[str, Cost]) -> None:
    def beside_usual(work: str, shape: dict[str, Path], method: str, most: float) -> None:
        cost, usual = reconstruct(bench, shape, method), costs[method]
        work = f"{method}, {work}"
        bench.compare(
            work, cost.cpu_seconds, "usual size", usual.cpu_seconds, None, most, cost.megabytes
        )

    for work, shape in [
        ("ten times the genes", bench.organism(genes=42790)),
        ("ten times the samples", bench.organism(samples=4660)),
    ]:
        for method in ("E-A-C", "P-A-C", "S-A-C"):
            beside_usual(work, shape, method, 15)
        bench.on_two_threads(f"E-A-C, {work}", "reconstruct", method="E-A-C", **shape)
    beside_usual("100 genes by 23 samples", bench.organism(100, 23, 16), "E-A-C", 1)
    beside_usual("sparse counts", sparse_counts(bench, files), "E-A-C", 2)
    beside_usual("1,500 regulators", bench.organism(4500, 466, 1500), "E-A-C", 15)
    dense, usual = reconstruct(bench, dense_network(bench, files)), costs["E-A-C"]
    scaled = usual.cpu_seconds * 500_000 / usual.summary["matched"]["links"]
    baseline = "usual size, scaled by the links"
    bench.compare(
        "E-A-C, 500,000 links", dense.cpu_seconds, baseline, scaled, megabytes=dense.megabytes
    )


def measure(bench: Bench) -> None:
    files = bench.organism()
    files["regulators"] = files["network"].with_name("regulators.tsv")
    costs = {method: reconstruct(bench, files, method) for method in VARIANTS}
    usual = costs["E-A-C"]
    beside_aracne(bench, files, usual)
    bench.compare("E-A-C, megabytes", usual.megabytes, "the limit", 200, most=1)
    bench.on_two_threads("E-A-C", "reconstruct", method="E-A-C", **files)
    slowest = max(costs, key=lambda method: costs[method].cpu_seconds)
    work = f"the slowest variant, {slowest}"
    bench.compare(work, costs[slowest].cpu_seconds, "E-A-C", usual.cpu_seconds, most=2)
    beside_numpy(bench, files)
    other_shapes(bench, files, costs)
