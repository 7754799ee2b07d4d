"""The learned ranker, beside a support vector machine and beside itself at other sizes."""
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from harness import DATA, Bench, Cost, command_cost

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


def against_usual(bench: Bench, work: str, ours: Cost, usual: Cost) -> None:
    bench.compare(
        work, ours.cpu_seconds, "usual size", usual.cpu_seconds, most=15, megabytes=ours.megabytes
    )
    bench.compare(
        "learned: the same, in MB", ours.megabytes, "usual size", usual.megabytes, most=15
    )


def measure(bench: Bench) -> None:
    against_peer(bench)
    usual = bench.run("reconstruct", "", **bench.organism())
    shapes = {
        "ten times the genes": bench.organism(genes=42790),
        "ten times the samples": bench.organism(samples=4660),
        "1,400 regulators": bench.organism(regulators=1400),
    }
    costs = {name: bench.run("reconstruct", "", **files) for name, files in shapes.items()}
    for name, cost in costs.items():
        against_usual(bench, f"learned: {name}", cost, usual)

    two = bench.run("reconstruct", "", threads=2, **shapes["ten times the genes"])
    one = costs["ten times the genes"]
    work = "learned: ten times the genes, on two threads"
    bench.compare(work, two.seconds, "one thread", one.seconds, 1.6, megabytes=two.megabytes)
