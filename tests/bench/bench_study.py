"""The jobs `evaluate` and `activity`: the cost of the whole study, and how both scale."""
from typing import Any

import pandas as pd

from harness import Bench, Cost

SHAPES = {
    "ten times the genes": {"genes": 42790},
    "ten times the samples": {"samples": 4660},
}


def measure_growth(bench: Bench, kind: str, **params: Any) -> None:
    usual = bench.run(kind, **bench.organism(), **params)
    for name, shape in SHAPES.items():
        large = bench.run(kind, **bench.organism(**shape), **params)
        work = f"{kind}, {name}"
        bench.compare(work, large.seconds, "usual size", usual.seconds, None, 15, large.megabytes)
        bench.compare(f"{work}, MB", large.megabytes, "usual size", usual.megabytes, most=15)


def measure_study(bench: Bench) -> None:
    files = bench.organism()
    single = bench.run("reconstruct", **files, method="E-A-C")
    study = bench.run("evaluate", **files, methods="gtrnetwork")
    work = "evaluate, 16 variants x 4 shares x 5 repeats"
    bench.compare(work, study.seconds, "one E-A-C run", single.seconds, None, 120, study.megabytes)
    bench.on_two_threads(work, "evaluate", **files, methods="gtrnetwork")


def contrast_cost(bench: Bench, **shape: int) -> Cost:
    files = bench.organism(samples=12, **shape)
    samples = list(pd.read_csv(files["expression"], sep="\t", index_col=0, nrows=0))
    return bench.run("activity", **files, test=samples[:6], control=samples[6:])


def measure_contrast(bench: Bench) -> None:
    usual = contrast_cost(bench)
    for work, cost, most in (
        ("ten times the genes", contrast_cost(bench, genes=42790), 15),
        ("20,000 genes, 1,500 regulators", contrast_cost(bench, genes=20000, regulators=1500), 100),
    ):
        work = f"activity, 6 against 6, {work}"
        bench.compare(work, cost.seconds, "usual size", usual.seconds, None, most, cost.megabytes)


def measure(bench: Bench) -> None:
    measure_study(bench)
    measure_growth(bench, "evaluate", methods="E-A-C", hide=0.5, repeats=2)
    measure_contrast(bench)
    measure_growth(bench, "activity")
