import os
import signal
import subprocess
from pathlib import Path

import pytest

from daemon import Daemon, until


@pytest.fixture
def shared(tmp_path):
    folder = tmp_path / "it's 100%j shared"
    folder.mkdir()
    return folder


@pytest.fixture
def daemon(cluster, tmp_path, shared):
    with Daemon(tmp_path, executor="slurm", job_folder=shared) as daemon:
        yield daemon
        until(lambda: list(shared.glob("*/*")) == [])


@pytest.fixture
def slow(organism):
    return dict(network=organism / "truth.tsv", random_networks=100_000, threads=1)


def running(daemon, job, shared):
    """Waits until a node reports progress, and returns the process that does the work."""
    until(lambda: (daemon.api.get(f"/jobs/{job}")["progress"] or {}).get("done"))
    for process in Path("/proc").glob("[0-9]*"):
        try:
            is_task = b"job-task" in (process / "cmdline").read_bytes()
            if is_task and (process / "cwd").resolve() in shared.glob(f"*/{job}"):
                return int(process.name)
        except OSError:
            continue
    raise AssertionError("no process is running the job")


def tables_of(api, job):
    path = f"/jobs/{job['id']}/tables/"
    return {table["name"]: api.get(path + table["name"], format="tsv") for table in job["tables"]}


@pytest.mark.parametrize(
    "kind, params, slurm_jobs",
    [
        ("reconstruct", {}, 1),
        ("evaluate", dict(methods=["E-A-C", "learned"], hide=[0.3], repeats=3), 3 + 1),
    ],
)
def test_results_equal_the_local_ones(cluster, daemon, run, organism, kind, params, slurm_jobs):
    inputs = {name: organism / f"{name}.tsv" for name in ("expression", "network", "operons")}
    before = len(cluster.jobs())
    tables = tables_of(daemon.api, daemon.api.run(kind, **inputs, **params))
    local = run(kind, **inputs, **params)
    assert tables and tables == {name: local.path(name).read_bytes() for name in tables}
    assert len(cluster.jobs()) - before == slurm_jobs


def test_cores_and_memory_come_from_the_estimate_and_cancelling_works(
    cluster, daemon, shared, slow
):
    request = {"kind": "motifs", "params": daemon.api.stored(**slow)}
    estimate = daemon.api.post("/jobs/check", request)["memory"] >> 20
    job = daemon.api.post("/jobs", request)["id"]
    running(daemon, job, shared)
    cores, memory = cluster.jobs("%C %m")[-1].split()
    assert cores == "1" and estimate < int(memory.rstrip("M")) < 2 * estimate + 300
    assert not list(shared.glob("**/trnd.db"))

    daemon.api.post(f"/jobs/{job}/cancel")
    until(lambda: cluster.jobs()[-1] == "CANCELLED")


@pytest.mark.parametrize("ends_meanwhile", [False, True])
def test_a_restart_picks_up_a_job_and_does_not_submit_it_again(
    cluster, daemon, shared, slow, ends_meanwhile
):
    before = len(cluster.jobs())
    job = daemon.api.submit("motifs", **{**slow, "random_networks": 10_000})
    task = running(daemon, job, shared)
    os.kill(task, signal.SIGSTOP)
    daemon.stop()
    daemon.start()
    running(daemon, job, shared)
    daemon.kill()
    os.kill(task, signal.SIGCONT)
    if ends_meanwhile:
        until(cluster.is_idle)
    else:
        daemon.sql("UPDATE jobs SET state = 'queued'")  # as a loss of power may leave it
    daemon.start()
    daemon.api.wait(job)
    assert len(cluster.jobs()) - before == 1


def test_a_job_cancelled_just_before_a_kill_is_still_ended(cluster, daemon, shared, slow):
    job = daemon.api.submit("motifs", **slow)
    running(daemon, job, shared)
    daemon.kill()
    daemon.sql("UPDATE jobs SET state = 'cancelled', finished = started")
    daemon.start()
    until(lambda: cluster.jobs()[-1] == "CANCELLED")


def test_failures_name_their_cause(cluster, daemon, shared, slow):
    job = daemon.api.submit("motifs", **slow)
    running(daemon, job, shared)
    subprocess.run(["scancel", cluster.jobs("%i")[-1]], check=True)
    assert "CANCELLED" in daemon.api.wait(job, "failed")["error"]["detail"]

    for settings, cause in [
        (dict(job_seconds=1), "job_seconds"),
        (dict(slurm_options="--partition=nowhere"), "partition"),
    ]:
        daemon.stop()
        daemon.start(**settings)
        job = daemon.api.submit("motifs", **slow)
        assert cause in daemon.api.wait(job, "failed")["error"]["detail"]
