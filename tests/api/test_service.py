"""What surrounds the API: its description, the page's files, settings, logs and metrics."""
import gzip
import re

import jsonschema
import pytest

import program
from daemon import API, Client

OPEN_TO_ALL = {("post", "/sign-in"), ("get", "/openapi.json")}


def operations(description):
    paths = description["paths"].items()
    return {(method, path) for path, item in paths for method in item if method != "parameters"}


def test_the_routes_are_those_described_and_need_a_token(daemon, api):
    described = operations(api.get("/openapi.json"))
    source = (program.ROOT / "server/http/routes.c").read_text()
    routed = {(m.lower(), path) for m, path in re.findall(r'"(\w+)", +API "(.*?)"', source)}
    collections = "datasets networks operons annotations genomes models".split()
    assert described == {(m, p.replace("{collection}", c)) for m, p in routed for c in collections}

    for stranger in (Client(daemon, None), Client(daemon, api.token[:-1])):
        for method, path in described - OPEN_TO_ALL:
            stranger.refused(401, method.upper(), path.format(id=1, name="links"))
        assert stranger.send("GET", "/metrics").headers["WWW-Authenticate"] == "Bearer"
        assert stranger.send("GET", "/healthz").status == 200


def test_the_description_has_each_kinds_parameters(api):
    description = api.get("/openapi.json")
    schema = description["components"]["schemas"]["JobRequest"]
    jsonschema.Draft202012Validator.check_schema(schema)
    assert {
        choice["title"]: list(choice["properties"]["params"]["properties"])
        for choice in schema["oneOf"]
    } == {kind["name"]: [param["name"] for param in kind["params"]] for kind in api.get("/kinds")}

    validator = jsonschema.Draft202012Validator(schema)
    assert validator.is_valid({"kind": "motifs", "params": {"network": 1}})
    assert not validator.is_valid({"kind": "motifs", "params": {"network": 1, "seed": "x"}})
    upload = description["paths"]["/datasets"]["post"]
    assert "scale" in [parameter["name"] for parameter in upload["parameters"]]


def test_malformed_requests(api):
    wrong_method = api.send("PUT", f"{API}/jobs/1")
    assert (wrong_method.status, wrong_method.headers["Allow"]) == (405, "GET, PATCH, DELETE")
    for path in (
        "/nothing",
        "/jobs/",
        "/jobs/-1",
        "/jobs/" + "9" * 30,
        "/datasetsx",
        "/jobs/1/%ff",
    ):
        assert api.send("GET", API + path).json()["status"] == 404
    for query in ("search=%ff", "search=a%00b", "limit=1&limit=2"):
        assert api.send("GET", f"{API}/jobs?{query}").status == 400
    for body in (b"[]", b'{"kind": 1, "kind": 2}', b"\xff", b"[" * 5000):
        api.refused(400, "POST", "/jobs", body)


def test_the_page_comes_from_a_fixed_table(daemon):
    browser = Client(daemon, None)
    plain = browser.send("GET", "/")
    assert plain.body == (program.ROOT / "static/index.html").read_bytes()
    assert "default-src 'none'" in plain.headers["Content-Security-Policy"]
    assert gzip.decompress(browser.send("GET", "/", Accept_Encoding="gzip, br").body) == plain.body
    again = browser.send("GET", "/index.html", If_None_Match=plain.headers["ETag"])
    assert (again.status, again.body) == (304, b"")
    assert browser.send("HEAD", "/").headers["Content-Length"] == str(len(plain.body))
    for path in ("/../Makefile", "/%2e%2e/static/index.html", "/js"):
        assert browser.send("GET", path).status == 404


def test_a_unix_socket_works_even_after_a_kill(serve, tmp_path_factory, files):
    socket = tmp_path_factory.mktemp("run") / "socket"
    daemon = serve(listen=f"unix:{socket}")
    daemon.kill()
    daemon.start(url="https://lab.example.org/trnd/")
    reply = daemon.api.request("POST", "/networks", files["network"].read_bytes())
    assert reply.headers["Location"] == "/trnd/api/v1/networks/1"
    daemon.api.run("motifs", network=1)
    assert daemon.sign_in_link().startswith("https://lab.example.org/trnd/#sign-in=")
    daemon.stop()
    assert not socket.exists()


@pytest.mark.parametrize(
    "line, named",
    [
        ("wokers = 2", "wokers"),
        ("wokers =", "wokers"),
        ("[jobs]\nworkers = two", "workers"),
        ("workers = 0", "workers"),
        ("executor = pbs", "executor"),
        ("url = lab.example.org", "url"),
        ("listen = 8470", "listen"),
        ("workers 2", "workers 2"),
    ],
)
def test_a_bad_setting_is_refused_by_name(tmp_path, line, named):
    config = tmp_path / "trnd.conf"
    config.write_text(f"listen = 127.0.0.1:0\n{line}\n")
    done = program.trnd("serve", "--config", config, "--data", tmp_path / "data", check=False)
    assert done.returncode == 2 and named in done.stderr


def test_the_annotated_settings_are_all_of_them_with_their_defaults(tmp_path):
    text = (program.ROOT / "config/trnd.conf").read_text()
    shown = dict(re.findall(r"^#(\w+) = (.*)", text, re.M))
    source = (program.ROOT / "server/daemon/settings.c").read_text()
    rows = re.findall(r'^    \{"(\w+)",(?:.*preset = "(.*?)")?', source, re.M)
    assert set(shown) == {name for name, _ in rows}
    assert all(shown[name] == preset for name, preset in rows if preset)

    config = tmp_path / "trnd.conf"
    config.write_text(re.sub(r"^#(?=\w+ = )", "", text, flags=re.M))
    program.trnd("user", "add", "ada", "--config", config, "--data", tmp_path / "data")


def test_metrics_and_the_log(daemon, api, files, endless):
    api.run("motifs", network=files["network"])
    daemon.stall(api.submit("motifs", **endless))
    api.submit("motifs", **endless)
    lines = api.send("GET", "/metrics").body.decode().splitlines()
    metrics = dict(line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
    assert metrics["trnd_queue_depth"] == metrics["trnd_jobs_running"] == "1"
    assert metrics['trnd_job_seconds_count{kind="motifs",state="succeeded"}'] == "1"
    assert metrics['trnd_requests_total{route="POST /api/v1/jobs",status="202"}'] == "3"

    daemon.stop()
    assert all(re.fullmatch(r"[-\d]+T[:\d]+Z [\w.]+( \w+=.+)?\n", line) for line in daemon.log)
    assert any('job.ended job=2 kind="motifs" state="succeeded"' in line for line in daemon.log)
    assert "network.tsv" not in "".join(daemon.log)
