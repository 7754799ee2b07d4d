"""Many connections, many requests, and status requests beside busy workers."""
import os
import signal
import time
from pathlib import Path

from daemon import API, Client, Daemon, slow_job, until

CONNECTIONS = 500
MOST_GROWTH = 4  # MiB, over the last three quarters of the requests
MOST_SLOWDOWN = 5  # of the 99th percentile


def many_connections(daemon: Daemon, job: int) -> None:
    """All wait for a job, while other requests are served; then all hear that it has ended."""
    token = {"Authorization": f"Bearer {daemon.api.token}"}
    connections = [daemon.connect() for _ in range(CONNECTIONS)]
    for connection in connections:
        connection.request("GET", f"{API}/jobs/{job}?wait=120", headers=token)
    descriptors = Path(f"/proc/{daemon.process.pid}/fd")
    until(lambda: len(list(descriptors.iterdir())) > CONNECTIONS)
    Client(daemon, daemon.api.token).post(f"/jobs/{job}/cancel")
    for connection in connections:
        assert b'"cancelled"' in connection.getresponse().read()
        connection.close()
    print(f"{CONNECTIONS} open connections: all answered")


def resident_mebibytes(daemon: Daemon) -> float:
    pages = int(Path(f"/proc/{daemon.process.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGESIZE") / 2**20


def flat_memory(daemon: Daemon, job: int, count: int) -> None:
    paths = [f"/jobs/{job}", "/jobs", f"/jobs/{job}/tables/census", "/me", "/networks/1/file"]
    paths += [f"/jobs/{job}/tables/census?sort=nothing", "/networks/1", "/jobs/0", "/nothing"]
    urls = [API + path for path in paths] + ["/", "/metrics"]
    api = daemon.api
    for i in range(count):
        if i == count // 4:
            warm = resident_mebibytes(daemon)
        if i % 100 == 0:
            api = Client(daemon, api.token)  # on a new connection
            api.post("/jobs/check", {"kind": "motifs", "params": {"network": 1}})
        assert api.send("GET", urls[i % len(urls)]).status < 500
    last = resident_mebibytes(daemon)
    print(f"{count} requests: {warm:.1f} MiB after a quarter of them, {last:.1f} MiB after all")
    assert last - warm < MOST_GROWTH


def status_beside_work(daemon: Daemon, job: int, rounds: int) -> float:
    """Freezing and thawing the workers by turns gives both sides the same machine."""
    workers = daemon.children()
    seconds: dict[int, list[float]] = {signal.SIGSTOP: [], signal.SIGCONT: []}
    for state, times in list(seconds.items()) * rounds:
        for worker in workers:
            os.kill(worker, state)
        time.sleep(0.02)
        for _ in range(200):
            start = time.perf_counter()
            daemon.api.send("GET", f"{API}/jobs/{job}")
            times.append(time.perf_counter() - start)
    assert daemon.children() == workers, "a job ended too soon"
    idle, busy = (sorted(times)[len(times) * 99 // 100] * 1000 for times in seconds.values())
    print(f"status, 99th percentile: {idle:.2f} ms idle, {busy:.2f} ms with every worker busy")
    return busy / idle


def soak(folder: Path, requests: int, judge_latency: bool) -> None:
    with Daemon(folder, data=folder / "load", workers=2) as daemon:
        api = daemon.api
        network = api.upload("networks", folder / "truth.tsv")["id"]
        flat_memory(daemon, api.run("motifs", network=network)["id"], requests)

        slow = api.stored(**slow_job(folder))
        jobs = [api.submit("motifs", **slow) for _ in range(2)]
        until(lambda: len(daemon.children()) == 2)
        slowdown = status_beside_work(daemon, jobs[0], 25 if judge_latency else 3)
        many_connections(daemon, jobs[0])
        assert slowdown <= MOST_SLOWDOWN or not judge_latency
