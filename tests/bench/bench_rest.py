"""The daemon with much in it: large results and many jobs, beside small and few."""
import time
from pathlib import Path
from typing import Any, Callable

from harness import Bench

from daemon import API, Client, Daemon  # harness has put it on the path

STORED_JOBS = 10_000


def seconds(*works: Callable[[], Any], repeats: int = 7) -> list[float]:
    """The median time on the clock of each, taken by turns."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(repeats):
        for work, own in zip(works, times):
            start = time.perf_counter()
            work()
            own.append(time.perf_counter() - start)
    return [sorted(own)[len(own) // 2] for own in times]


def fetch(api: Client, path: str) -> Callable[[], None]:
    def work() -> None:
        assert api.send("GET", API + path).status == 200

    return work


def large_result(bench: Bench, api: Client) -> None:
    def scores(genes: int, regulators: int) -> tuple[str, Any]:
        files = bench.organism(genes, 23, regulators)
        job = api.run("reconstruct", method="N-C-N", all_pairs=True, **files)
        path = f"/jobs/{job['id']}/tables/scores"
        return path, api.get(path, sort="-score", limit=1, offset=300)["rows"][0]

    tables = [scores(5000, 200), scores(200, 5)]
    queries = {
        "first page": "",
        "sorted page": "sort=-score&offset=500",
        "one regulator's best": "regulator={regulator}&sort=-score",
        "above a score": "score.min={score}",
        "search": "search={regulator}",
    }
    for name, query in queries.items():
        works = [fetch(api, f"{path}?{query.format(**row)}") for path, row in tables]
        large, small = seconds(*works, repeats=51)
        bench.compare(f"REST table of a million rows, {name}", large, "1,000 rows", small, most=3)
    (export,) = seconds(fetch(api, f"{tables[0][0]}?format=tsv"), repeats=3)
    (tenth,) = seconds(fetch(api, f"{tables[0][0]}?format=tsv&limit=100000"), repeats=3)
    bench.compare("REST export of a million rows, TSV", export, "100,000 rows", tenth, most=15)


def many_jobs(bench: Bench, daemon: Daemon, network: Path) -> None:
    """Copies of a real job, made in the database, since running them all would take minutes."""
    api = daemon.api
    job = api.run("motifs", network=network)["id"]
    works = [fetch(api, "/jobs"), fetch(api, "/jobs?state=succeeded"), fetch(api, f"/jobs/{job}")]
    times = []
    for first, last in ((1, 999), (1000, STORED_JOBS - 1)):
        for table in ("items", "jobs"):
            columns = [row[1] for row in daemon.sql(f"PRAGMA table_info({table})")][1:]
            daemon.sql(
                f"WITH n(i) AS (SELECT {first} UNION SELECT i + 1 FROM n WHERE i < {last}) "
                f"INSERT INTO {table} SELECT id + i, {', '.join(columns)} FROM {table}, n "
                f"WHERE id = {job}"
            )
        times.append(seconds(*works, repeats=51))
    for name, few, many in zip(("list", "list by state", "status"), *times):
        bench.compare(f"REST {name}, 10,000 stored jobs", many, "1,000 jobs", few, most=15)


def measure(bench: Bench) -> None:
    with Daemon(bench.folder, data=bench.folder / "rest") as daemon:
        large_result(bench, daemon.api)
        many_jobs(bench, daemon, bench.organism(100, 23, 5)["network"])
