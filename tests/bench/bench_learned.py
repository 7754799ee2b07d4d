"""The learned ranker, beside a support vector machine and beside itself on other shapes.

bench_interfaces.py has the shapes that take over a second: ten times the size, and 500,000 links.
"""
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from harness import DATA, Bench, command_cost
from shapes import USUAL, all_shapes, sequence_of

PEER = Path(__file__).parent / "peers/svm.py"
MOST_MEGABYTES = 500


def half_of_bsubtilis(bench: Bench) -> dict[str, Path]:
    files = {n: DATA / f"bsubtilis/{n}.tsv" for n in ("expression", "network", "operons")}
    network = pd.read_csv(files["network"], sep="\t")
    operon_of = pd.read_csv(files["operons"], sep="\t", index_col="gene").operon
    pair, names = pd.factorize(network.regulator + network.target.map(operon_of).fillna(""))
    files["network"] = bench.folder / "half.tsv"
    kept = np.random.default_rng(1).random(len(names)) < 0.5
    network[kept[pair]].to_csv(files["network"], sep="\t", index=False)
    return files


def against_peer(bench: Bench) -> None:
    work = "learned: B. subtilis, from the files"
    if not DATA.is_dir():
        bench.skip(work, "needs the real data")
        return
    files = half_of_bsubtilis(bench)
    peer = command_cost([sys.executable, PEER, *files.values(), bench.folder / "svm.tsv"])
    theirs = "an SVM a regulator, scikit-learn"
    ours = bench.run("reconstruct", "", **files)
    bench.compare(work, ours.cpu_seconds, theirs, peer.cpu_seconds, 4, megabytes=ours.megabytes)
    bench.compare("learned: the same, in MB", ours.megabytes, "the limit", MOST_MEGABYTES, most=1)


def measure(bench: Bench) -> None:
    against_peer(bench)
    shapes = all_shapes(bench)
    shapes["with a genome"] = {**shapes[USUAL], **sequence_of(shapes[USUAL])}
    usual = bench.run("reconstruct", **shapes[USUAL])
    for shape, most in ("sparse counts", 2), ("with a genome", 5), ("1,500 regulators", 15):
        cost, work = bench.run("reconstruct", **shapes[shape]), f"learned, {shape}"
        bench.compare(work, cost.seconds, "usual size", usual.seconds, None, most, cost.megabytes)
    for shape in USUAL, "with a genome", "1,500 regulators":
        bench.on_two_threads(f"learned, {shape}", "reconstruct", **shapes[shape])
