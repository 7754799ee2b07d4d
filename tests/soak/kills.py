"""Kills the daemon at random moments while users work, then checks all that it had promised."""
import hashlib
import http.client
import random
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from daemon import Client, Daemon, Reply, is_running, until

USERS = 3
MOST_UNFINISHED = 4  # jobs for each user, which bounds the wait at the end
CUT_OFF = (OSError, http.client.HTTPException)


class User:
    """Keeps a ledger of what got a 2xx. A change that is cut off may or may not have happened, so
    its item leaves the ledger first, and comes back with the answer."""

    def __init__(self, api: Client, folder: Path, job: dict[str, Any], seed: int) -> None:
        self.api = api
        self.job = job
        self.random = random.Random(seed)
        self.table = (folder / "expression.tsv").read_bytes().splitlines(keepends=True)
        self.datasets: dict[int, tuple[str, str]] = {}  # the name and the hash
        self.jobs: dict[int, str] = {}  # the state in which each must end
        self.deleted: list[str] = []
        self.answers = 0

    def upload(self) -> None:
        body = b"".join(self.table[: self.random.randrange(50, len(self.table))])
        made = self.api.post("/datasets", body, name="new")
        self.datasets[made["id"]] = ("new", hashlib.sha256(body).hexdigest())

    def rename(self) -> None:
        if self.datasets:
            item, (_, digest) = self.datasets.popitem()
            self.api.call("PATCH", f"/datasets/{item}", {"name": "renamed"})
            self.datasets[item] = ("renamed", digest)

    def submit(self) -> None:
        if self.api.get("/jobs", state="queued", mine=1, limit=0)["total"] < MOST_UNFINISHED:
            self.jobs[self.api.post("/jobs", self.job)["id"]] = "succeeded"

    def cancel(self) -> None:
        if self.jobs:
            job, _ = self.jobs.popitem()
            self.jobs[job] = self.api.post(f"/jobs/{job}/cancel")["state"]

    def wait(self) -> None:
        if self.jobs:
            self.api.get(f"/jobs/{max(self.jobs)}", wait=0.05)

    def delete(self) -> None:
        collection = self.random.choice(["datasets", "jobs"])
        ledger: dict[int, Any] = getattr(self, collection)
        if ledger:
            item = self.random.choice(list(ledger))
            del ledger[item]
            self.api.call("DELETE", f"/{collection}/{item}")
            self.deleted.append(f"/{collection}/{item}")

    def work(self, done: threading.Event) -> None:
        steps = [self.upload, self.submit] * 3 + [self.rename, self.cancel, self.wait, self.delete]
        while not done.is_set():
            try:
                self.api.get("/me")  # so that nothing leaves the ledger while the daemon is down
                self.random.choice(steps)()
                self.answers += 1
            except CUT_OFF:
                time.sleep(0.01)

    def everything(self, collection: str) -> dict[int, Any]:
        pages = range(0, self.api.get(f"/{collection}", mine=1)["total"], 100)
        items = [self.api.get(f"/{collection}", mine=1, offset=at)["items"] for at in pages]
        return {item["id"]: item for page in items for item in page}

    def check(self, links: bytes) -> None:
        """What was promised is there, and what is there, promised or not, is whole."""
        datasets = self.everything("datasets")
        for item, promised in self.datasets.items():
            assert (datasets[item]["name"], datasets[item]["sha256"]) == promised
        for item, shown in datasets.items():
            original = self.api.get(f"/datasets/{item}/file")
            assert hashlib.sha256(original).hexdigest() == shown["sha256"]
            assert self.api.get(f"/datasets/{item}/table", limit=1)["total"] == shown["rows"]

        for job, state in self.jobs.items():
            self.api.wait(job, state)
        for job in self.everything("jobs"):
            if self.api.get(f"/jobs/{job}", wait=120)["state"] != "cancelled":
                assert self.api.get(f"/jobs/{job}/tables/links", format="tsv") == links
        for path in self.deleted:
            self.api.refused(404, "GET", path)


def take_stopping_as_cut_off(method: str, path: str, reply: Reply) -> None:
    if reply.status == http.HTTPStatus.SERVICE_UNAVAILABLE:
        raise ConnectionError


def kill_and_restart(daemon: Daemon, moments: random.Random) -> None:
    if moments.random() < 0.25:  # an orderly stop must lose nothing either
        time.sleep(moments.uniform(0, 0.2))
        daemon.stop()
        daemon.start()
    # Counting from some event lets work get done between kills, however slow the machine is.
    seen, event = len(daemon.log), moments.choice(["", "status=201", "status=202", "job.ended"])
    until(lambda: event in "".join(daemon.log[seen:]))
    time.sleep(moments.uniform(0, 0.2))
    children = daemon.children()
    daemon.kill()
    until(lambda: not any(map(is_running, children)), seconds=5)
    if moments.random() < 0.25:  # and once more, while it is recovering
        words = [*daemon.command, "serve", "--config", daemon.config]
        with subprocess.Popen(words, stderr=subprocess.DEVNULL) as starting:
            time.sleep(moments.uniform(0, 0.03))
            starting.kill()
    daemon.start()


def check_database(daemon: Daemon) -> None:
    assert daemon.sql("PRAGMA integrity_check") == [("ok",)]
    assert daemon.sql("PRAGMA foreign_key_check") == []
    stored = daemon.sql("SELECT sum(length(data)) FROM chunks")
    assert stored == daemon.sql("SELECT sum(bytes) FROM items")


def soak(folder: Path, kills: int) -> None:
    with Daemon(folder, data=folder / "kills", threads=1) as daemon:
        daemon.settings["listen"] = daemon.url.split("/")[2]
        inputs = daemon.api.stored(**{n: folder / f"{n}.tsv" for n in ("expression", "network")})
        daemon.api.call("PATCH", f"/datasets/{inputs['expression']}", {"shared": True})
        daemon.api.call("PATCH", f"/networks/{inputs['network']}", {"shared": True})
        job = {"kind": "reconstruct", "params": {"method": "E-A-C", **inputs}}
        first = daemon.api.wait(daemon.api.post("/jobs", job)["id"])
        links = daemon.api.get(f"/jobs/{first['id']}/tables/links", format="tsv")

        users = [User(daemon.add_user(f"user{i}"), folder, job, i) for i in range(USERS)]
        daemon.on_reply = take_stopping_as_cut_off
        done = threading.Event()
        with ThreadPoolExecutor(USERS) as threads:
            working = [threads.submit(user.work, done) for user in users]
            try:
                moments = random.Random(1)
                for _ in range(kills):
                    kill_and_restart(daemon, moments)
            finally:
                done.set()
        for user, work in zip(users, working):
            work.result()
            user.check(links)
        until(lambda: not daemon.children() and not daemon.scratch_files(), seconds=5)
    check_database(daemon)

    datasets, jobs = (sum(len(getattr(u, what)) for u in users) for what in ("datasets", "jobs"))
    assert min(datasets, jobs) > kills / 4, "the load was too light to show anything"
    answers = sum(user.answers for user in users)
    print(f"{kills} kills amid {answers} requests: {datasets} datasets, {jobs} jobs, nothing lost")
