"""The ways to estimate activities, on the shapes that strain them.

bench_gtrnetwork.py has the usual size and ten times it, and bench_interfaces.py the defaults.
"""
import numpy as np
import pandas as pd

from harness import Bench, function_seconds
from peers import nca
from shapes import USUAL, Files, all_shapes

# How many times the usual size's seconds each may cost. The last has 200 times the links.
MOST = {"sparse counts": 2, "1,500 regulators": 20, "500,000 links": 100}


def gnca_beside_numpy(bench: Bench, shape: str, files: Files) -> None:
    expression = pd.read_csv(files["expression"], sep="\t", index_col=0, keep_default_na=False)
    network = pd.read_csv(files["network"], sep="\t", keep_default_na=False)
    links = pd.crosstab(network.target, network.regulator).reindex(expression.index, fill_value=0)
    arrays = expression.values.astype(np.float32), links.values.astype(np.float32)
    one, three = (function_seconds(lambda: nca.gnca(*arrays, rounds)) for rounds in (1, 3))
    cost = bench.run("reconstruct", **files, method="E-C-N")
    ours = cost.stage("activities") / cost.summary["activities"]["rounds"]
    bench.compare(f"a round of gNCA-r, {shape}", ours, "NumPy", (three - one) / 2, floor=2)


def measure(bench: Bench) -> None:
    shapes = all_shapes(bench)
    for shape in "1,500 regulators", "500,000 links":
        gnca_beside_numpy(bench, shape, shapes[shape])
    jobs = {method: ("reconstruct", {"method": method}) for method in ("P-A-C", "S-A-C")}
    jobs["activity by sample"] = ("activity", {})
    for name, (kind, params) in jobs.items():
        usual = bench.run(kind, **shapes[USUAL], **params)
        for shape, most in MOST.items():
            cost = bench.run(kind, **shapes[shape], **params)
            work = f"{name}, {shape}"
            bench.compare(
                work, cost.seconds, "usual size", usual.seconds, None, most, cost.megabytes
            )
            if cost.seconds > 1:
                bench.on_two_threads(work, kind, **shapes[shape], **params)
