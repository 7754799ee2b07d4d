import sqlite3
from contextlib import closing

import pytest

import program
from daemon import Client


def refusal(*words):
    done = program.trnd(*words, check=False)
    assert done.returncode != 0
    return done.stderr


def test_a_backup_made_while_serving_brings_everything_back(serve, tmp_path, files, endless):
    daemon = serve(workers=1)
    api, backup = daemon.api, tmp_path / "backup"
    job = api.run("reconstruct", method="E-C-C", **files)
    paths = ["/datasets", "/datasets/1/file", f"/jobs/{job['id']}"]
    paths += [f"/jobs/{job['id']}/tables/links"]
    daemon.admin("backup", backup)
    running = daemon.stall(api.submit("motifs", **{**endless, "random_networks": 2000}))
    daemon.admin("backup", backup)
    assert backup.stat().st_mode & 0o077 == 0
    before = [api.get(path) for path in paths]

    program.trnd("restore", backup, "--data", tmp_path / "restored")
    daemon.stop()
    daemon.start(data=tmp_path / "restored")
    api.wait(running)
    assert [api.get(path) for path in paths] == before
    api.call("DELETE", "/datasets/1")
    assert daemon.sql("PRAGMA freelist_count") == [(0,)]


def test_restoring_loses_nothing(daemon, api, tmp_path):
    backup = tmp_path / "backup"
    daemon.admin("backup", backup)
    later = Client(daemon, api.post("/users", {"name": "bob"})["token"])
    assert "already using" in refusal("restore", backup, "--data", daemon.data)
    daemon.kill()

    whole = backup.read_bytes()
    for damaged in (b"", b"gene\ts1\n" * 100, whole[: len(whole) // 2]):
        (tmp_path / "damaged").write_bytes(damaged)
        assert "cannot" in refusal("restore", tmp_path / "damaged", "--data", daemon.data)
    assert "No such file" in refusal("restore", tmp_path / "typo", "--data", daemon.data)
    assert not list(daemon.data.glob("replaced-*"))

    daemon.admin("restore", backup)
    daemon.start()
    later.refused(401, "GET", "/me")
    daemon.stop()
    daemon.start(data=next(daemon.data.glob("replaced-*")))
    assert later.get("/me")["name"] == "bob"


def test_a_backup_replaces_no_other_file(daemon, tmp_path):
    (tmp_path / "thesis").write_text("years of work")
    for file in (tmp_path / "thesis", daemon.data / "trnd.db"):
        assert "not an earlier backup" in refusal("backup", file, "--data", daemon.data)
    assert "cannot find" in refusal("backup", tmp_path / "new", "--data", tmp_path / "typo")
    assert "cannot write" in refusal("backup", tmp_path / "no/new", "--data", daemon.data)
    assert not (tmp_path / "typo").exists()


@pytest.mark.parametrize(
    "change, why", [("user_version = 1000", "newer"), ("application_id = 1", "not a database of")]
)
def test_a_newer_or_foreign_database_is_refused_untouched(tmp_path, change, why):
    data = tmp_path / "data"
    program.trnd("user", "add", "ada", "--data", data)
    with closing(sqlite3.connect(data / "trnd.db")) as database:
        database.execute(f"PRAGMA {change}")
    before = (data / "trnd.db").read_bytes()
    assert why in refusal("serve", "--data", data, "--listen", "127.0.0.1:0")
    assert why in refusal("user", "add", "bob", "--data", data)
    assert why in refusal("restore", data / "trnd.db", "--data", tmp_path / "other")
    assert (data / "trnd.db").read_bytes() == before


def test_restoring_after_a_kill_leaves_no_job_folder(daemon, api, tmp_path, endless):
    daemon.admin("backup", tmp_path / "backup")
    daemon.stall(api.submit("motifs", **endless))
    daemon.kill()
    assert daemon.scratch_files()
    daemon.admin("restore", tmp_path / "backup")
    daemon.start()
    assert daemon.scratch_files() == []
