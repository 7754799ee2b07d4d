import threading
import time

from daemon import Client, until


def test_a_job_gives_the_tables_of_trnd_run(api, run, organism):
    inputs = {name: organism / f"{name}.tsv" for name in ("expression", "network", "operons")}
    expected = run("reconstruct", method="E-A-C", **inputs)
    job = api.run("reconstruct", method="E-A-C", **inputs)
    assert job["summary"]["inputs"] == expected.summary["inputs"]
    assert "sif" in job["tables"][0]["formats"]
    for table in job["tables"]:
        exported = api.get(f"/jobs/{job['id']}/tables/{table['name']}", format="tsv")
        assert exported == expected.path(table["name"]).read_bytes()

    links = expected["links"]
    regulator = links["regulator"][0]
    page = api.get(f"/jobs/{job['id']}/tables/links", regulator=regulator, limit=2, offset=1)
    wanted = links[links["regulator"] == regulator]
    assert page["total"] == len(wanted)
    assert [row["target"] for row in page["rows"]] == list(wanted["target"][1:3])
    assert "links" in api.refused(404, "GET", f"/jobs/{job['id']}/tables/linx")["detail"]
    api.refused(422, "GET", f"/jobs/{job['id']}/tables/links", sort="nothing")


def test_a_job_that_cannot_work_is_refused_before_the_queue(api, tiny, files):
    good = api.stored(**files)
    tiny.expression.index = [f"b{i:04}" for i in range(43)]
    strangers = api.stored(expression=tiny.write()["expression"])

    findings = api.post("/jobs/check", {"kind": "reconstruct", "params": good})
    assert findings["summary"]["matched"]["links"] == 18
    for path in ("/jobs", "/jobs/check"):

        def refusal(kind="reconstruct", **changes):
            return api.refused(422, "POST", path, {"kind": kind, "params": {**good, **changes}})

        detail = refusal(**strangers)["detail"]
        assert "b0000" in detail and "g01" in detail
        assert refusal(kind="guess")["field"] == "kind"
        assert refusal(size="many")["field"] == "size"
        assert refusal(network=good["expression"])["field"] == "network"
        assert refusal(network=str(files["network"]))["field"] == "network"
        assert api.refused(400, "POST", path, b'{"kind":\n oops}')["line"] == 2
    assert api.get("/jobs")["total"] == 0


def test_progress_position_and_cancelling(daemon, api, endless):
    params = api.stored(**endless)
    first, second, third = (api.submit("motifs", **params) for _ in range(3))
    progress = until(lambda: (api.get(f"/jobs/{first}")["progress"] or {}).get("done"))
    assert 0 < progress < 1
    assert [job["queue_position"] for job in api.get("/jobs")["items"]] == [2, 1, None]
    assert api.get("/jobs", state="queued")["total"] == 2
    api.refused(409, "GET", f"/jobs/{first}/tables/census")

    assert api.post(f"/jobs/{second}/cancel")["state"] == "cancelled"
    assert api.get(f"/jobs/{third}")["queue_position"] == 1
    assert api.post(f"/jobs/{first}/cancel")["state"] == "cancelled"
    until(lambda: api.get(f"/jobs/{third}")["state"] == "running")
    api.call("DELETE", f"/jobs/{third}")
    until(lambda: not daemon.children() and not daemon.scratch_files())
    assert api.post(f"/jobs/{first}/cancel")["state"] == "cancelled"


def test_a_wait_ends_with_the_job_or_at_its_time(daemon, api, endless):
    job = daemon.stall(api.submit("motifs", **endless))
    start = time.monotonic()
    assert api.get(f"/jobs/{job}", wait=0.2)["state"] == "running"
    assert time.monotonic() - start >= 0.2

    canceller = threading.Timer(0.1, Client(daemon, api.token).post, [f"/jobs/{job}/cancel"])
    canceller.start()
    assert api.get(f"/jobs/{job}", wait=300)["state"] == "cancelled"  # the client waits less
    canceller.join()


def test_an_input_that_a_job_needs_cannot_be_deleted(daemon, api, endless):
    params = api.stored(**endless)
    job = daemon.stall(api.submit("motifs", **params))
    assert f"job {job}" in api.refused(409, "DELETE", f"/networks/{params['network']}")["detail"]
    api.post(f"/jobs/{job}/cancel")
    api.call("DELETE", f"/networks/{params['network']}")


def test_links_become_a_network_for_a_later_job(api, tiny):
    tiny.links.remove(("tfA", "g06", "+"))
    params = api.stored(**tiny.write())
    job = api.run("reconstruct", method="E-C-C", **params)
    path = f"/jobs/{job['id']}/network"
    reply = api.request("POST", path, name="found", regulator="tfA", limit=6)
    network = reply.json()
    assert reply.headers["Location"] == f"/api/v1/networks/{network['id']}"
    assert network["origin"]["job"] == job["id"]
    assert network["origin"]["query"] == {"regulator": "tfA", "limit": "6"}
    rows = api.get(f"/networks/{network['id']}/table")["rows"]
    assert sorted((row["target"], row["sign"]) for row in rows) == [
        (f"g0{i}", "+") for i in range(1, 7)
    ]
    api.refused(422, "POST", path, table="activities")
    api.refused(400, "POST", path, {"name": "in the wrong place"})

    api.call("DELETE", f"/jobs/{job['id']}")
    later = api.run("motifs", network=network["id"])
    assert later["summary"]["matched"]["links"] == 6


def test_a_model_is_stored_and_outlives_its_job_and_a_restart(daemon, api, organism):
    study = api.stored(expression=organism / "expression.tsv", network=organism / "truth.tsv")
    job = api.run("motif-train", motif="bi_fan", repeats=1, examples=100, **study)
    assert api.get(f"/models/{job['model']}")["origin"]["job"] == job["id"]
    targets = [row["target"] for row in api.get(f"/networks/{study['network']}/table")["rows"][:2]]

    def scan(model):
        scanned = api.run("motif-scan", model=model, targets=targets, cutoff=1, **study)
        return api.get(f"/jobs/{scanned['id']}/tables/candidates")["rows"]

    before = scan(job["model"])
    api.call("DELETE", f"/jobs/{job['id']}")
    daemon.stop()
    daemon.start()
    uploaded = api.post("/models", api.get(f"/models/{job['model']}/file"))
    assert before and scan(job["model"]) == scan(uploaded["id"]) == before


def test_the_example_runs(api):
    job = api.wait(api.post("/example")["id"])
    assert api.get(f"/jobs/{job['id']}/tables/links", known="false")["total"] > 0
    assert api.get("/datasets")["items"][0]["id"] == job["params"]["expression"]
