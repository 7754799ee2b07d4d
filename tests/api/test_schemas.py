"""A database of every schema version still opens, with all that it held.

A version's dump is made once, by running this file, and is never changed after that version is
released: it stands for what users have stored.
"""
import hashlib
import json
import re
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

import program
from daemon import Client, Daemon

DUMPS = Path(__file__).with_name("schemas")
VERSIONS = range(1, len(list(program.ROOT.glob("schema/*.sql"))) + 1)
TOKEN = "a token that only these dumps know"
PRAGMAS = ("page_size", "auto_vacuum", "application_id", "user_version")


def contents(api):
    """Hashes of what a user can download."""
    paths = []
    for collection in ("datasets", "networks", "operons", "annotations", "genomes", "models"):
        for item in api.get(f"/{collection}")["items"]:
            paths += [f"/{collection}/{item['id']}/{what}" for what in ("file", "table")]
    for job in api.get("/jobs", search="done")["items"]:
        tables = api.get(f"/jobs/{job['id']}")["tables"]
        paths += [f"/jobs/{job['id']}/tables/{table['name']}" for table in tables]
    return {path: hashlib.sha256(api.get(path, format="tsv")).hexdigest()[:16] for path in paths}


@pytest.mark.parametrize("version", VERSIONS)
def test_an_old_database_opens(tmp_path, version):
    dump = (DUMPS / f"{version}.sql").read_text()
    daemon = Daemon(tmp_path)
    daemon.data.mkdir()
    with closing(sqlite3.connect(daemon.data / "trnd.db")) as database:
        database.executescript(dump)

    api = daemon.api = Client(daemon, TOKEN)
    with daemon:
        assert contents(api) == json.loads(re.match("-- (.*)", dump)[1])
        done, queued = (api.get("/jobs", search=name)["items"][0] for name in ("done", "queued"))
        api.wait(queued["id"])
        old, new = (api.get(f"/jobs/{j['id']}/tables/links", sort="target") for j in (done, queued))
        assert old["total"] > 0 and new["total"] > 0
        assert api.get(f"/jobs/{done['id']}/tables/links", known="true")["total"] > 0
    held = "SELECT id, (SELECT sum(bytes) FROM blobs WHERE item = items.id) FROM items ORDER BY id"
    assert daemon.sql("SELECT id, bytes FROM items ORDER BY id") == daemon.sql(held)
    assert daemon.sql("SELECT count(*) FROM blobs WHERE item IS NULL") == [(0,)]
    assert daemon.sql("PRAGMA user_version") == [(VERSIONS[-1],)]


def write_dump(folder):
    program.trnd("simulate", *program.options(out=folder, genes=20, samples=12, regulators=2))
    with Daemon(folder) as daemon:
        api = daemon.api
        inputs = {name: folder / f"{name}.tsv" for name in ("expression", "network", "operons")}
        job = {"kind": "reconstruct", "params": api.stored(method="E-C-C", size=5, **inputs)}
        api.wait(api.post("/jobs", {**job, "name": "done"})["id"])
        expected = contents(api)
        daemon.sql("CREATE TRIGGER hold BEFORE UPDATE ON jobs BEGIN SELECT raise(IGNORE); END")
        api.post("/jobs", {**job, "name": "queued"})
    daemon.sql("DROP TRIGGER hold")
    digest = hashlib.blake2b(TOKEN.encode(), digest_size=32).hexdigest()
    daemon.sql(f"UPDATE tokens SET hash = x'{digest}'")

    lines = [f"-- {json.dumps(expected)}"]
    lines += [f"PRAGMA {name} = {daemon.sql(f'PRAGMA {name}')[0][0]};" for name in PRAGMAS]
    with closing(sqlite3.connect(daemon.data / "trnd.db")) as database:
        lines += database.iterdump()
    (DUMPS / f"{VERSIONS[-1]}.sql").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        write_dump(Path(name))
