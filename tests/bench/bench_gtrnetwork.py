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
from shapes import TEN_TIMES, all_shapes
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


def pearson_beside_numpy(bench: Bench, files: dict[str, Path]) -> None:
    """Both sides are the same BLAS call, so parity is the bound; ours runs cold, and NumPy warm."""
    ours = min(reconstruct(bench, files, "N-C-N").stage("scaling", "relevance") for _ in range(3))
    genes = table(files["expression"], index_col=0).values.astype(np.float32, order="C")
    own = table(bench.folder / "out/activities.tsv", index_col=0).values.astype(np.float32)

    def unit(rows: np.ndarray) -> Any:
        centred = rows - rows.mean(axis=1, keepdims=True)
        centred /= np.sqrt(np.einsum("ij,ij->i", centred, centred))[:, None]
        return centred

    theirs = function_seconds(lambda: unit(own) @ unit(genes).T)
    bench.compare("Pearson, with standardising", ours, "NumPy", theirs, floor=0.9)


def other_shapes(bench: Bench, costs: dict[str, Cost]) -> None:
    """bench_interfaces.py has E-A-C on every shape."""
    shapes = all_shapes(bench)
    for shape in TEN_TIMES:
        for method in ("P-A-C", "S-A-C"):
            cost = reconstruct(bench, shapes[shape], method)
            bench.growth(f"{method}, {shape}", cost, costs[method])
    for shape, most in ("sparse counts", 2), ("1,500 regulators", 15):
        cost, usual = reconstruct(bench, shapes[shape]), costs["E-A-C"]
        bench.compare(f"E-A-C, {shape}", cost.seconds, "usual size", usual.seconds, most=most)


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
    pearson_beside_numpy(bench, files)
    other_shapes(bench, costs)
