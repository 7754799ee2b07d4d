"""Every job kind, reader and export, through the command line and through REST, on every shape."""
import math
import os
import shutil
import time
from pathlib import Path
from typing import Any, Callable

import pandas as pd

from harness import LONG_ENOUGH, REPEATS, TRND, Bench, Cost, command_cost, function_seconds, options
from shapes import DENSE, SMALL, TEN_TIMES, USUAL, Files, all_shapes, sequence_of

from daemon import COLLECTIONS, Client, Daemon  # harness has put it on the path

FORMATS = "tsv csv json sif graphml gephi decoupler pyscenic beeline".split()
MOST_THROUGH_REST = {SMALL: 3, USUAL: 1}
INTERFACE_STAGES = ("reading", "matching", "writing", "total")

# With the defaults these would take minutes.
LIGHTER: dict[tuple[str, str], dict[str, Any]] = {
    ("evaluate", DENSE): {"hide": 0.5, "repeats": 2},
    ("motifs", DENSE): {"random_networks": 100},
}

Job = tuple[str, dict[str, Any]]  # a kind and its parameters


def jobs_on(bench: Bench, files: Files) -> dict[str, Job]:
    """Each kind, with the defaults where it has them."""
    network = pd.read_csv(files["network"], sep="\t", keep_default_na=False)
    bench.run("motif-train", **files, motif="bi_fan")
    model = Path(shutil.copy(bench.folder / "out/model.tsv", bench.folder))
    wiring = {"network": files["network"], "operons": files["operons"]}
    kinds = {
        "reconstruct": files,
        "activity": {**files, "test": ["s1", "s2", "s3"], "control": ["s4", "s5", "s6"]},
        "evaluate": files,
        "sites": {**wiring, **sequence_of(files), "regulator": network.regulator.mode()[0]},
        "motifs": wiring,
        "motif-train": {**files, "motif": "bi_fan"},
        "motif-scan": {**files, "model": model, "targets": list(network.target.unique()[:16])},
    }
    jobs = {kind: (kind, params) for kind, params in kinds.items()}
    return {"E-A-C": ("reconstruct", {**files, "method": "E-A-C"}), **jobs}


def client(daemon: Daemon) -> Client:
    """On a new connection, since an idle one is closed; and with no earlier write left to sync."""
    os.sync()
    return Client(daemon, daemon.api.token)


def least(seconds: Callable[[], float]) -> float:
    """The best of a few measurements."""
    start, times = time.perf_counter(), [seconds()]
    while len(times) < REPEATS and time.perf_counter() - start < 2 * LONG_ENOUGH:
        times.append(seconds())
    return min(times)


def method_seconds(summary: dict[str, Any]) -> float:
    return float(sum(t for stage, t in summary["seconds"].items() if stage not in INTERFACE_STAGES))


def rest_seconds(api: Client, kind: str, stored: dict[str, Any], alone: Cost) -> float:
    """From submission to the first page of the main table. The method itself is the same code as
    in `trnd run`, and its noise would drown the rest, so its time is taken from that run."""

    def around_method() -> float:
        start = time.perf_counter()
        job = api.run(kind, **stored, threads=1)
        api.get(f"/jobs/{job['id']}/tables/{job['tables'][0]['name']}")
        return time.perf_counter() - start - method_seconds(job["summary"])

    return least(around_method) + method_seconds(alone.summary)


def measure_readers(bench: Bench, api: Client, shape: str, files: Files) -> None:
    for kind, path in files.items():

        def upload() -> float:
            start = time.perf_counter()
            api.upload(COLLECTIONS.get(kind, "annotations"), path)
            return time.perf_counter() - start

        cost = command_cost([TRND, "read", kind, path])
        work, baseline = f"read {kind}, {shape}", "an upload, stored and synced"
        bench.compare(work, cost.seconds, baseline, least(upload), megabytes=cost.megabytes)


def measure_jobs(bench: Bench, daemon: Daemon, shape: str, files: Files) -> dict[str, Cost]:
    jobs = jobs_on(bench, files)
    paths = {k: v for _, params in jobs.values() for k, v in params.items() if isinstance(v, Path)}
    ids = client(daemon).stored(**paths)
    costs = {}
    for name, (kind, params) in jobs.items():
        lighter = LIGHTER.get((name, shape), {})
        work, params = " ".join([f"{name}, {shape}", *options(**lighter)]), {**params, **lighter}
        cost = costs[name] = bench.run(kind, **params)
        stored = {key: ids.get(key, value) for key, value in params.items()}
        rest = rest_seconds(client(daemon), kind, stored, cost)
        most = MOST_THROUGH_REST.get(shape, math.inf)
        bench.compare(f"{work}, REST", rest, "trnd run", cost.seconds, None, most, cost.megabytes)
        if cost.seconds > 1:
            bench.on_two_threads(work, kind, **params)
    return costs


def measure_shapes(bench: Bench, daemon: Daemon) -> None:
    costs: dict[str, dict[str, Cost]] = {}
    read: set[Path] = set()
    for shape, files in all_shapes(bench).items():
        costs[shape] = measure_jobs(bench, daemon, shape, files)
        for name, cost in costs[shape].items() if shape in TEN_TIMES else ():
            bench.growth(f"{name}, {shape}", cost, costs[USUAL][name])
        inputs = {**files, **sequence_of(files)}
        inputs.update(
            {k: files["operons"].with_name(f"{k}.tsv") for k in ("regulators", "samples")}
        )
        unread = {kind: path for kind, path in inputs.items() if path not in read}
        measure_readers(bench, client(daemon), shape, unread)
        read.update(inputs.values())


def measure_exports(bench: Bench, api: Client, files: dict[str, Any]) -> None:
    params: dict[str, Any] = {**files, "method": "N-C-N", "size": 100_000}
    plain = bench.run("reconstruct", **params).stage("writing")
    links = pd.read_csv(bench.folder / "out/links.tsv", sep="\t")
    work = f"{len(links):,} links"
    peer = function_seconds(lambda: links.to_csv(bench.folder / "peer.tsv", sep="\t", index=False))
    bench.compare(f"write {work} as TSV", plain, "pandas", peer, floor=2)

    job = api.run("reconstruct", **params)["id"]
    for name in FORMATS[1:]:
        added = bench.run("reconstruct", **params, export=name).stage("writing") - plain
        start = time.perf_counter()
        api.request("GET", f"/jobs/{job}/tables/links", format=name, limit=len(links))
        bench.compare(f"write {work} as {name}", added, "through REST", time.perf_counter() - start)


def measure(bench: Bench) -> None:
    with Daemon(bench.folder, data=bench.folder / "interfaces") as daemon:
        measure_shapes(bench, daemon)
        measure_exports(bench, client(daemon), bench.organism())
