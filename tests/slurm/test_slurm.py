import contextlib
import os
import signal
import subprocess
from pathlib import Path

import pytest

from daemon import Daemon, slow_job, until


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
def slow(tmp_path):
    return slow_job(tmp_path)


def running(daemon, job):
    """Waits until the job's progress has come back from a node."""
    early = (None, "starting", "waiting for Slurm")
    until(lambda: (daemon.api.get(f"/jobs/{job}")["progress"] or {}).get("stage") not in early)


def working_process(job, shared):
    """The process that has begun on the job, if one has."""
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            folder = (process / "cwd").resolve()
            if folder.name == str(job) and shared in folder.parents:
                is_task = b"job-task" in (process / "cmdline").read_bytes()
                if is_task and (folder / "progress").read_text():
                    return int(process.name)
    return None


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
    running(daemon, job)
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
    job = daemon.api.submit("motifs", **{**slow, "random_networks": 3000})
    task = until(lambda: working_process(job, shared))
    os.kill(task, signal.SIGSTOP)
    daemon.stop()
    daemon.start()
    running(daemon, job)
    daemon.kill()
    os.kill(task, signal.SIGCONT)
    if ends_meanwhile:
        until(cluster.is_idle)
    else:
        daemon.sql("UPDATE jobs SET state = 'queued'")  # as a loss of power may leave it
    daemon.start()
    daemon.api.wait(job)
    assert len(cluster.jobs()) - before == 1


def test_a_job_cancelled_just_before_a_kill_is_still_ended(cluster, daemon, slow):
    job = daemon.api.submit("motifs", **slow)
    running(daemon, job)
    daemon.kill()
    daemon.sql("UPDATE jobs SET state = 'cancelled', finished = started")
    daemon.start()
    until(lambda: cluster.jobs()[-1] == "CANCELLED")


def test_failures_name_their_cause(cluster, daemon, slow):
    job = daemon.api.submit("motifs", **slow)
    running(daemon, job)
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
