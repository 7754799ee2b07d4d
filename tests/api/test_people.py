import os
import pty
import re
import signal
import subprocess

import program
from daemon import Client


def code_of(link):
    return {"code": link.split("#sign-in=")[1]}


def test_everything_is_private_until_it_is_shared(daemon, files):
    ada, bob = daemon.api, daemon.add_user("bob")  # ada is an admin
    inputs = bob.stored(**files)
    job = bob.run("reconstruct", method="E-C-C", **inputs)["id"]
    network = f"/networks/{inputs['network']}"
    reads = [network, f"{network}/file", f"{network}/table", f"/jobs/{job}"]
    reads += [f"/jobs/{job}/tables/links"]
    writes = [
        (method, path) for method in ("PATCH", "DELETE") for path in (network, f"/jobs/{job}")
    ]
    writes += [("POST", f"/jobs/{job}/cancel")]
    use = {"kind": "motifs", "params": {"network": inputs["network"]}}

    for method, path in [("GET", path) for path in reads] + writes:
        ada.refused(404, method, path)
    ada.refused(404, "POST", f"/jobs/{job}/network")
    ada.refused(422, "POST", "/jobs", use)
    ada.refused(422, "POST", "/jobs/check", use)
    assert ada.get("/jobs")["total"] == ada.get("/networks")["total"] == 0
    metrics = ada.send("GET", "/metrics").body.decode()
    assert "bob" not in metrics and "network.tsv" not in metrics

    for path in (network, f"/jobs/{job}"):
        assert bob.call("PATCH", path, {"shared": True})["shared"]
    for path in reads:
        assert ada.get(path) == bob.get(path)
    for method, path in writes:
        ada.refused(403, method, path)
    ada.refused(404, "GET", f"/datasets/{inputs['expression']}")
    assert ada.get("/networks")["items"][0]["owner"] == "bob"
    assert ada.get("/networks", mine="true")["total"] == 0
    assert ada.post(f"/jobs/{job}/network")["owner"] == "ada"
    bob.refused(404, "GET", f"/jobs/{ada.post('/jobs', use)['id']}")

    bob.call("PATCH", network, {"shared": False})
    ada.refused(404, "GET", network)


def test_a_refusal_to_delete_does_not_show_a_colleagues_job(daemon, endless):
    ada, bob = daemon.api, daemon.add_user("bob")
    params = ada.stored(**endless)
    ada.call("PATCH", f"/networks/{params['network']}", {"shared": True})
    job = bob.submit("motifs", **params)
    detail = ada.refused(409, "DELETE", f"/networks/{params['network']}")["detail"]
    assert "colleague" in detail and str(job) not in detail


def test_tokens_are_made_listed_and_revoked(daemon, api):
    made = api.post("/tokens", {"name": "laptop"})
    laptop = Client(daemon, made["token"])
    assert laptop.get("/me")["token_id"] == made["id"]
    assert [token["name"] for token in api.get("/tokens")["items"]] == ["laptop", "first token"]
    assert not any("token" in token for token in api.get("/tokens")["items"])

    daemon.add_user("bob").refused(404, "DELETE", f"/tokens/{made['id']}")
    api.call("DELETE", f"/tokens/{made['id']}")
    laptop.refused(401, "GET", "/me")
    assert Client(daemon, daemon.admin("user", "token", "ada")).get("/me")["name"] == "ada"


def test_a_link_signs_in_once_and_no_secret_is_kept(daemon, api):
    stranger = Client(daemon, None)
    secrets = [api.token]
    assert daemon.sign_in_link().startswith(daemon.url + "#")
    for link in (daemon.sign_in_link(), api.post("/sign-in-links")["link"]):
        Client(daemon, code_of(link)["code"]).refused(401, "GET", "/me")
        token = stranger.post("/sign-in", code_of(link))["token"]
        assert Client(daemon, token).get("/me")["name"] == "ada"
        stranger.refused(401, "POST", "/sign-in", code_of(link))
        secrets += [token, code_of(link)["code"]]

    api.send("POST", f"/api/v1/jobs/{api.token}?token={api.token}")
    daemon.stop()
    kept = b"".join(path.read_bytes() for path in daemon.data.glob("trnd.*"))
    assert not any(secret.encode() in kept or secret in "".join(daemon.log) for secret in secrets)
    assert all(path.stat().st_mode & 0o077 == 0 for path in [daemon.data, *daemon.data.iterdir()])


def test_an_old_link_has_expired(daemon):
    link = daemon.sign_in_link()
    daemon.sql("UPDATE sign_in_codes SET expires = '2020-01-01T00:00:00.000Z'")
    Client(daemon, None).refused(401, "POST", "/sign-in", code_of(link))


def test_a_first_start_shows_a_link_only_on_a_terminal(tmp_path, daemon):
    terminal, its_end = pty.openpty()
    words = [program.TRND, "serve", "--data", tmp_path / "new", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(words, stdout=its_end, stderr=subprocess.PIPE, text=True) as first:
        os.close(its_end)
        try:
            shown = ""
            while not (link := re.search(r"(http\S+/)(#sign-in=\S+)\s", shown)):
                shown += os.read(terminal, 1000).decode()
            daemon.url = link[1]
            token = Client(daemon, None).post("/sign-in", code_of(link[2]))["token"]
            assert Client(daemon, token).get("/me")["admin"]
        finally:
            first.send_signal(signal.SIGINT)
        assert "sign-in=" not in first.stderr.read() + "".join(daemon.log)
    assert first.returncode == 0


def test_admins_add_and_disable_users(daemon, api):
    made = api.post("/users", {"name": "bob"})
    bob = Client(daemon, made["token"])
    bob.refused(403, "GET", "/users")
    bob.refused(403, "POST", "/users", {"name": "eve", "admin": True})
    bob.refused(403, "PATCH", f"/users/{made['id']}", {"admin": True})
    api.refused(409, "POST", "/users", {"name": "BOB"})
    api.refused(422, "POST", "/users", {"name": "two words"})
    again = program.trnd("user", "add", "bob", "--data", daemon.data, check=False)
    assert (again.returncode, again.stdout) == (2, "")

    api.call("PATCH", f"/users/{made['id']}", {"disabled": True})
    bob.refused(401, "GET", "/me")
    Client(daemon, None).refused(401, "POST", "/sign-in", code_of(made["link"]))
    api.refused(409, "PATCH", f"/users/{api.get('/me')['id']}", {"admin": False})
    api.call("PATCH", f"/users/{made['id']}", {"disabled": False, "admin": True})
    assert [user["name"] for user in bob.get("/users")["items"]] == ["bob", "ada"]


def test_the_queue_takes_users_in_turn(daemon, endless, files):
    ada, bob, eve = daemon.api, daemon.add_user("bob"), daemon.add_user("eve")
    blocker = daemon.stall(ada.submit("motifs", **endless))
    network = ada.upload("networks", files["network"])["id"]
    ada.call("PATCH", f"/networks/{network}", {"shared": True})
    users = [ada, ada, ada, bob, bob, eve]
    jobs = [(user, user.submit("motifs", network=network, random_networks=0)) for user in users]

    positions = [user.get(f"/jobs/{job}")["queue_position"] for user, job in jobs]
    assert positions == [3, 5, 6, 1, 4, 2]
    assert [job["queue_position"] for job in ada.get("/jobs")["items"]] == [6, 5, 3, None]
    ada.post(f"/jobs/{blocker}/cancel")
    starts = [user.wait(job)["started"] for user, job in jobs]
    assert [sorted(starts).index(start) + 1 for start in starts] == positions


def test_quotas_are_each_users_own(serve, endless):
    daemon = serve(workers=1, quota_mb=1, quota_queued_jobs=1)
    ada, bob = daemon.api, daemon.add_user("bob")
    links = "".join(f"tf{i}\tgene{j}\n" for i in range(20) for j in range(250)).encode()
    first = ada.post("/networks", links)
    large = ada.submit("motifs", network=first["id"], random_networks=0, size=30_000)
    assert "quota_mb" in ada.wait(large, "failed")["error"]["detail"]
    assert "quota_mb" in ada.refused(429, "POST", "/networks", links)["detail"]
    bob.call("DELETE", f"/networks/{bob.post('/networks', links)['id']}")
    ada.call("DELETE", f"/networks/{first['id']}")
    ada.refused(429, "POST", "/example")
    assert ada.get("/me")["bytes"] == 0

    job = {"kind": "motifs", "params": ada.stored(**endless)}
    daemon.stall(ada.post("/jobs", job)["id"])
    ada.post("/jobs", job)
    assert "quota_queued_jobs" in ada.refused(429, "POST", "/jobs", job)["detail"]
    bob.submit("motifs", **endless)
