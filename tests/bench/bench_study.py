"""The jobs `evaluate` and `activity`: the cost of the whole study, and how activities scale.

bench_interfaces.py has both with their defaults on every shape.
"""
import pandas as pd

from harness import Bench, Cost
from shapes import TEN_TIMES, USUAL, all_shapes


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
    bench.on_two_threads(f"evaluate, {USUAL}", "evaluate", **bench.organism())
    measure_contrast(bench)
    shapes = all_shapes(bench)
    usual = bench.run("activity", **shapes[USUAL])
    for shape in TEN_TIMES:
        bench.growth(f"activity by sample, {shape}", bench.run("activity", **shapes[shape]), usual)
