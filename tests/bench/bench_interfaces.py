"""Every job kind and every export, through the command line and through REST."""
import shutil
import time
from pathlib import Path
from typing import Any

import pandas as pd

from harness import Bench, function_seconds

from daemon import Client, Daemon  # harness has put it on the path

FORMATS = "tsv csv json sif graphml gephi decoupler pyscenic beeline".split()


def jobs_on(bench: Bench, files: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Each kind's parameters for an organism, with the defaults where it has them."""
    folder = files["network"].parent
    network = pd.read_csv(files["network"], sep="\t")
    bench.run("motif-train", **files, motif="bi_fan")
    model = Path(shutil.copy(bench.folder / "out/model.tsv", folder))
    wiring = {"network": files["network"], "operons": files["operons"]}
    genome = {"genome": folder / "genome.fna", "genes": folder / "genes.tsv"}
    return {
        "reconstruct": files,
        "activity": {**files, "test": ["s1", "s2", "s3"], "control": ["s4", "s5", "s6"]},
        "evaluate": files,
        "sites": {**wiring, **genome, "regulator": network.regulator.mode()[0]},
        "motifs": wiring,
        "motif-train": {**files, "motif": "bi_fan"},
        "motif-scan": {**files, "model": model, "targets": list(network.target.unique()[:16])},
    }


def rest_seconds(api: Client, kind: str, params: dict[str, Any]) -> float:
    """From submission to the first page of the main table: the best of a few."""
    stored = api.stored(**params, threads=1)
    times: list[float] = []
    while len(times) < 5 and sum(times) < 2:
        start = time.perf_counter()
        job = api.run(kind, **stored)
        api.get(f"/jobs/{job['id']}/tables/{job['tables'][0]['name']}")
        times.append(time.perf_counter() - start)
    return min(times)


def measure_kinds(bench: Bench, api: Client, shape: str, files: dict[str, Any]) -> None:
    for kind, params in jobs_on(bench, files).items():
        cost = bench.run(kind, **params)
        through_rest = rest_seconds(api, kind, params)
        bench.compare(
            f"{kind}, {shape}", cost.seconds, "through REST", through_rest, megabytes=cost.megabytes
        )
        if cost.seconds > 1:
            bench.on_two_threads(f"{kind}, {shape}", kind, **params)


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
        measure_kinds(bench, daemon.api, "100 x 23", bench.organism(100, 23, 16, density=4))
        measure_kinds(bench, daemon.api, "4,279 x 466", bench.organism())
        measure_exports(bench, daemon.api, bench.organism())
