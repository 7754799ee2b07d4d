"""A daemon on a free loopback port, and a client for its API.

    with Daemon(tmp_path, workers=1) as daemon:
        api = daemon.api  # of the admin "ada"
        network = api.upload("networks", path)["id"]
        job = api.run("motifs", network=network)
        rows = api.get(f"/jobs/{job['id']}/tables/census")["rows"]
"""
import http.client
import json
import os
import re
import signal
import socket
import sqlite3
import subprocess
import threading
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Optional, Sequence
from urllib.parse import urlencode, urlsplit

from program import TRND, trnd

API = "/api/v1"
COLLECTIONS = {
    "expression": "datasets",
    "network": "networks",
    "truth": "networks",
    "operons": "operons",
    "genome": "genomes",
    "model": "models",
}
PATIENCE = 120  # seconds


def until(find: Callable[[], Any], seconds: float = PATIENCE) -> Any:
    """Waits for `find` to return something true, and returns that."""
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.005)
    return found


def is_running(pid: int) -> bool:
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


def is_demoted(pid: int) -> Optional[bool]:
    try:
        return Path(f"/proc/{pid}/oom_score_adj").read_text() == "1000\n"
    except OSError:
        return None


def slow_job(folder: Path) -> dict[str, Any]:
    """The parameters of a `motifs` job that takes many seconds, in proportion to its rounds."""
    network = folder / "tangle.tsv"
    network.write_text("".join(f"tf{i % 199}\tgene{i * i % 997}\n" for i in range(3000)))
    return dict(network=network, random_networks=100_000, size=10, threads=1)


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


class UnixConnection(http.client.HTTPConnection):
    def __init__(self, path: str) -> None:
        super().__init__("localhost")
        self.path = path

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.connect(self.path)


class Client:
    """One user's requests, over one connection, from one thread. Paths follow /api/v1."""

    def __init__(self, daemon: "Daemon", token: Optional[str]) -> None:
        self.daemon = daemon
        self.token = token
        self.connection: Optional[http.client.HTTPConnection] = None
        self.process: Any = None  # that the connection is to

    def send(self, method: str, url: str, body: Any = None, **headers: str) -> Reply:
        """Any request; `url` starts at the server's root."""
        if self.connection is None or self.process is not self.daemon.process:
            self.connection, self.process = self.daemon.connect(), self.daemon.process
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        if self.token is not None:
            headers["Authorization"] = f"Bearer {self.token}"
        try:
            self.connection.request(method, url, body, headers)
            response = self.connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        except BaseException:
            self.connection.close()
            raise

    def request(self, method: str, path: str, body: Any = None, /, **query: Any) -> Reply:
        """A dict as the body goes as JSON."""
        body = json.dumps(body) if isinstance(body, dict) else body
        reply = self.send(method, API + path + (f"?{urlencode(query)}" if query else ""), body)
        self.daemon.on_reply(method, path, reply)
        return reply

    def call(self, method: str, path: str, body: Any = None, /, **query: Any) -> Any:
        """Expects success, and returns the JSON, or else the bytes."""
        reply = self.request(method, path, body, **query)
        assert reply.status < 300, (reply.status, reply.body)
        is_json = reply.headers.get_content_type() == "application/json"
        return reply.json() if is_json else reply.body

    def refused(
        self, status: int, method: str, path: str, body: Any = None, /, **query: Any
    ) -> Any:
        """Expects this status, and returns the problem document."""
        reply = self.request(method, path, body, **query)
        assert reply.status == status, (reply.status, reply.body)
        return reply.json()

    def get(self, path: str, /, **query: Any) -> Any:
        return self.call("GET", path, **query)

    def post(self, path: str, body: Any = None, /, **query: Any) -> Any:
        return self.call("POST", path, body, **query)

    def upload(self, collection: str, file: Path, /, **query: Any) -> Any:
        return self.post(f"/{collection}", file.read_bytes(), **{"name": file.name, **query})

    def stored(self, **params: Any) -> dict[str, Any]:
        """A job's parameters, with each Path among them uploaded and replaced by its id."""
        return {
            name: self.upload(COLLECTIONS.get(name, "annotations"), value)["id"]
            if isinstance(value, Path)
            else value
            for name, value in params.items()
        }

    def submit(self, kind: str, /, **params: Any) -> int:
        return int(self.post("/jobs", {"kind": kind, "params": self.stored(**params)})["id"])

    def wait(self, job: int, state: str = "succeeded") -> Any:
        """Expects the job to end in this state, and returns it."""
        shown = self.get(f"/jobs/{job}", wait=PATIENCE)
        assert shown["state"] == state, (shown["state"], shown["error"])
        return shown

    def run(self, kind: str, /, **params: Any) -> Any:
        return self.wait(self.submit(kind, **params))


class Daemon:
    """Keyword arguments are settings. Leaving a `with` stops it, and expects a clean exit."""

    def __init__(self, folder: Path, **settings: Any) -> None:
        self.data = Path(settings.get("data", folder / "data"))
        self.config = folder / "trnd.conf"
        self.settings = {"data": self.data, "listen": "127.0.0.1:0", **settings}
        self.command: Sequence[Any] = [TRND]
        self.on_reply: Callable[[str, str, Reply], None] = lambda method, path, reply: None
        self.process: Any = None
        self.url = ""  # of the page, ending with a slash; or unix:PATH
        self.log: list[str] = []
        self.api = Client(self, None)

    def __enter__(self) -> "Daemon":
        self.start()
        self.api = self.api if self.api.token else self.add_user("ada", admin=True)
        return self

    def __exit__(self, *failure: Any) -> None:
        if self.process.poll() is None:
            self.stop()

    def start(self, **settings: Any) -> None:
        self.settings.update(settings)
        self.data = self.settings["data"]
        self.config.write_text("".join(f"{k} = {v}\n" for k, v in self.settings.items()))
        words = [*self.command, "serve", "--config", self.config]
        process = subprocess.Popen(
            words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        assert process.stdout is not None
        for line in process.stdout:
            self.log.append(line)
            if found := re.search(r' listening url="(.*?)"', line):
                self.url, self.process = found[1], process
                self.reader = threading.Thread(target=self.log.extend, args=[process.stdout])
                self.reader.start()
                return
        raise RuntimeError(f"the daemon exited with {process.wait()}: {''.join(self.log)}")

    def stop(self, how: int = signal.SIGTERM) -> None:
        self.process.send_signal(how)
        status = self.process.wait(PATIENCE)
        self.reader.join()
        self.process.stdout.close()
        log = "".join(self.log)
        assert status == (-how if how == signal.SIGKILL else 0) and "Sanitizer" not in log, log

    def kill(self) -> None:
        self.stop(signal.SIGKILL)

    def connect(self) -> http.client.HTTPConnection:
        if self.url.startswith("unix:"):
            return UnixConnection(self.url.removeprefix("unix:"))
        return http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=2 * PATIENCE)

    def admin(self, *words: Any) -> str:
        """Runs a command on the data folder, and returns what it printed."""
        return str(trnd(*words, "--data", self.data).stdout.strip())

    def add_user(self, name: str, admin: bool = False) -> Client:
        return Client(self, self.admin("user", "add", name, *["--admin"] * admin))

    def sign_in_link(self, name: str = "ada") -> str:
        return self.admin("user", "link", name)

    def children(self, at_work: bool = True) -> list[int]:
        """The processes that the daemon has started: those with a task, or the standbys."""
        lists = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        pids = [int(pid) for each in lists for pid in each.read_text().split()]
        return [pid for pid in pids if is_demoted(pid) == at_work]

    def scratch_files(self) -> list[Path]:
        return [
            Path(folder, name)
            for top in self.data.glob("trnd-*")
            for folder, folders, files in os.walk(top)
            for name in folders + files
        ]

    def stall(self, job: int) -> int:
        """Freezes the admin's one running job, so that it holds its worker at no cost."""
        idle = (None, "starting")
        until(lambda: (self.api.get(f"/jobs/{job}")["progress"] or {}).get("stage") not in idle)
        (child,) = self.children()
        os.kill(child, signal.SIGSTOP)
        return job

    def sql(self, statement: str) -> list[Any]:
        with closing(sqlite3.connect(self.data / "trnd.db", isolation_level=None)) as database:
            return database.execute(statement).fetchall()
