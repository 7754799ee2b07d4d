import http.client
import os
import signal
import socket
import subprocess
import threading
import time
from pathlib import Path

import pytest

import program
from daemon import Client, is_running, until


def start_upload(daemon, length, *headers, query=""):
    """A socket on which the head of an upload has been sent."""
    connection = daemon.connect()
    connection.connect()
    lines = [f"POST /api/v1/networks{query} HTTP/1.1", "Host: x", f"Content-Length: {length}"]
    lines += [*headers, f"Authorization: Bearer {daemon.api.token}", "", ""]
    connection.sock.sendall("\r\n".join(lines).encode())
    return connection.sock


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_an_interrupted_job_runs_again_however_often(daemon, api, endless, how):
    job = api.submit("motifs", **{**endless, "random_networks": 2000})
    for _ in range(3):
        daemon.stall(job)
        (child,) = daemon.children()
        with start_upload(daemon, 1000):
            until(lambda: any(path.name == "original" for path in daemon.scratch_files()))
            daemon.stop(how)
        until(lambda: not is_running(child))
        daemon.start()
    assert api.wait(job)["tables"]
    until(lambda: daemon.scratch_files() == [])
    assert api.get("/networks")["total"] == 1


def test_stopping_answers_those_who_wait(daemon, api, endless):
    job = daemon.stall(api.submit("motifs", **endless))
    waiting = daemon.connect()
    waiting.request(
        "GET", f"/api/v1/jobs/{job}?wait=300", headers={"Authorization": f"Bearer {api.token}"}
    )
    api.get(f"/jobs/{job}", wait=0.2)
    daemon.stop()
    assert waiting.getresponse().status == 200
    assert daemon.scratch_files() == []


def test_drafts_that_a_kill_left_are_freed(daemon, api, files):
    kept = api.upload("networks", files["network"])
    daemon.kill()
    daemon.sql("INSERT INTO blobs (id, name, bytes) VALUES (99, 'original', 8000)")
    daemon.sql("INSERT INTO chunks VALUES (99 << 24, zeroblob(8000))")
    daemon.start()
    assert daemon.sql("SELECT sum(length(data)) FROM chunks") == [(kept["bytes"],)]


def test_a_job_that_keeps_crashing_fails_with_its_cause(daemon, api, endless, files):
    job = api.submit("motifs", **endless)
    crashed = set()
    for _ in range(3):
        (child,) = until(lambda: set(daemon.children()) - crashed)
        os.kill(child, signal.SIGKILL)
        crashed.add(child)
    detail = api.wait(job, "failed")["error"]["detail"]
    assert "3 times" in detail and "signal 9" in detail
    api.run("motifs", network=files["network"])


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_standby_takes_the_job_and_ends_with_the_daemon(serve, endless, how):
    daemon = serve(workers=2)
    until(lambda: len(daemon.children(at_work=False)) == 2)
    standbys = daemon.children(at_work=False)
    daemon.stall(daemon.api.submit("motifs", **endless))
    (child,) = daemon.children()
    assert child in standbys
    assert os.getpriority(os.PRIO_PROCESS, child) == min(os.nice(0) + 10, 19)
    daemon.stop(how)
    until(lambda: not any(map(is_running, standbys)))


def test_a_dead_standby_is_replaced(serve, files):
    daemon = serve(workers=1)
    (standby,) = until(lambda: daemon.children(at_work=False))
    os.kill(standby, signal.SIGKILL)
    until(lambda: not is_running(standby))
    daemon.api.run("motifs", network=files["network"])
    until(lambda: daemon.children(at_work=False) not in ([], [standby]))


def test_a_job_past_its_time_fails_alone(serve, endless, files):
    daemon = serve(job_seconds=1)
    job = daemon.stall(daemon.api.submit("motifs", **endless))
    daemon.api.run("motifs", network=files["network"], random_networks=0)
    assert "job_seconds" in daemon.api.wait(job, "failed")["error"]["detail"]
    assert daemon.children() == []


def test_a_job_past_its_memory_is_refused_or_stopped(daemon, api, endless):
    params = api.stored(**endless)
    job = api.submit("motifs", **params)
    daemon.stop()
    daemon.start(job_memory_mb=2)
    assert "job_memory_mb" in api.wait(job, "failed")["error"]["detail"]
    refusal = api.refused(413, "POST", "/jobs", {"kind": "motifs", "params": params})
    assert "memory" in refusal["detail"]


def test_a_genome_counts_towards_a_jobs_memory(serve, tmp_path):
    genome, genes = tmp_path / "genome.fa", tmp_path / "genes.tsv"
    genome.write_text(">c\n" + ("ACGT" * 256 + "\n") * 40 * 1024)
    genes.write_text("id\tstart\tend\tstrand\ng07\t500\t900\t+\n")
    daemon = serve()
    params = daemon.api.stored(genome=genome, genes=genes, consensus="TGTGA")
    daemon.stop()
    daemon.start(job_memory_mb=100)
    refusal = daemon.api.refused(413, "POST", "/jobs", {"kind": "sites", "params": params})
    assert "job_memory_mb" in refusal["detail"]


def test_children_get_no_secrets_and_no_descriptors(monkeypatch, serve, endless):
    monkeypatch.setenv("SOME_PASSWORD", "hunter2")
    daemon = serve()
    daemon.stall(daemon.api.submit("motifs", **endless))
    (child,) = daemon.children()
    assert b"hunter2" not in Path(f"/proc/{child}/environ").read_bytes()
    opened = " ".join(os.readlink(each) for each in Path(f"/proc/{child}/fd").iterdir())
    assert "socket" not in opened and "trnd.db" not in opened


def test_a_second_daemon_is_refused(daemon, api, tmp_path):
    second = program.trnd("serve", "--data", daemon.data, "--listen", "127.0.0.1:0", check=False)
    assert second.returncode == 1 and f"process {daemon.process.pid}" in second.stderr
    address = daemon.url.split("/")[2]
    third = program.trnd("serve", "--data", tmp_path / "other", "--listen", address, check=False)
    assert third.returncode == 1 and "in use" in third.stderr
    assert api.post("/networks", b"tfA\tg1\n")["rows"] == 1


def test_a_vanished_client_leaves_nothing(daemon, api):
    for _ in range(10):
        with start_upload(daemon, 1000) as upload:
            until(daemon.scratch_files)
            upload.sendall(b"tfA\tg1\n")
        until(lambda: daemon.scratch_files() == [], seconds=10)
    assert api.get("/networks")["total"] == 0


def test_slow_clients_are_cut_off(serve):
    daemon = serve(idle_seconds=1, upload_seconds=1)
    with start_upload(daemon, 1000) as silent, start_upload(daemon, 6) as dripping:
        for _ in range(6):
            time.sleep(0.2)
            dripping.sendall(b"a")
        assert dripping.recv(100).startswith(b"HTTP/1.1 408")
        assert silent.recv(100) == b""
    until(lambda: daemon.scratch_files() == [])


@pytest.mark.parametrize("length, query, status", [(3 << 30, "", 413), (1000, "?scael=log", 422)])
def test_a_hopeless_upload_is_refused_before_it_is_sent(daemon, length, query, status):
    with start_upload(daemon, length, "Expect: 100-continue", query=query) as upload:
        assert upload.recv(100).startswith(b"HTTP/1.1 %d" % status)
        upload.shutdown(socket.SHUT_RDWR)


def test_a_stalled_download_holds_up_nothing(daemon, api):
    links = "".join(f"tf{i % 50}\tgene{i}\n" for i in range(60_000))
    path = f"/networks/{api.post('/networks', links.encode())['id']}"
    stalled = daemon.connect()
    stalled.connect()
    stalled.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
    query = "format=json&limit=60000"
    stalled.request(
        "GET", f"/api/v1{path}/table?{query}", headers={"Authorization": f"Bearer {api.token}"}
    )
    reply = stalled.getresponse()
    api.call("DELETE", path)
    with pytest.raises(http.client.IncompleteRead):
        reply.read()
    assert daemon.sql("SELECT count(*) FROM chunks") == [(0,)]


def test_many_clients_at_once(daemon, api, files):
    results = []

    def work():
        client = Client(daemon, api.token)
        job = client.run("motifs", network=files["network"], random_networks=0)
        results.append(client.get(f"/jobs/{job['id']}/tables/census"))
        client.call("DELETE", f"/networks/{job['params']['network']}")

    daemon.on_reply = lambda *reply: None  # the checker is for one thread
    threads = [threading.Thread(target=work) for _ in range(12)]
    for thread in threads:
        thread.start()
    daemon.add_user("bob")
    for thread in threads:
        thread.join()
    assert len(results) == 12 and all(result == results[0] for result in results)


@pytest.fixture
def small_disk(daemon):
    """Moves the daemon to a disk of 32 MiB that only it sees, and gives a way into that disk."""
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode != 0:
        pytest.skip("this machine lets no test mount a small disk of its own")
    disk = daemon.data.with_name("disk")
    disk.mkdir()
    daemon.stop()
    script = 'mount -t tmpfs -o size=32m disk "$1" && cp "$2"/trnd.db "$1" && echo && read _'
    words = ["unshare", "-rm", "sh", "-c", script, "sh", disk, daemon.data]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline()
        daemon.command = ["nsenter", f"-t{holder.pid}", "-U", "-m", "--preserve-credentials"]
        daemon.command += [program.TRND]
        daemon.start(data=disk)
        yield Path(f"/proc/{holder.pid}/root{disk}")


def fill(disk):
    with pytest.raises(OSError), (disk / "filler").open("ab") as file:
        file.write(bytes(32 << 20))


@pytest.mark.parametrize("restart", [False, True])
def test_a_full_disk_gets_a_clean_answer_and_can_be_emptied(
    daemon, api, small_disk, organism, files, restart
):
    params = api.stored(network=files["network"])
    table = (organism / "expression.tsv").read_bytes()
    stored = []
    while (reply := api.request("POST", "/datasets", table)).status == 201:
        stored.append(reply.json()["id"])
    assert reply.status == 507 and api.get("/datasets")["total"] == len(stored) > 0

    if restart:
        daemon.stop()
    fill(small_disk)
    if restart:
        daemon.start()
    api.refused(507, "POST", "/jobs", {"kind": "motifs", "params": params})
    for each in stored:
        assert api.get(f"/datasets/{each}/file") == table
        api.call("DELETE", f"/datasets/{each}")
    api.run("motifs", **params)
