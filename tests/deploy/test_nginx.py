"""The example configuration in a real nginx: TLS, a sub-path and a Unix socket."""
import getpass
import socket
import subprocess
import time
from urllib.parse import urljoin

import pytest
import requests

from daemon import Daemon
from program import ROOT

MAIN = """daemon off; user {user}; pid nginx.pid; error_log stderr; events {{}}
http {{
    access_log off; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    {site}
}}"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def proxy(tmp_path):
    port = free_port()
    certify = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout key -out certificate"
    address = "-addext", "subjectAltName=IP:127.0.0.1"
    subprocess.run([*certify.split(), *address], cwd=tmp_path, check=True, capture_output=True)
    site = (ROOT / "deploy/nginx.conf").read_text()
    for theirs, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/certs/lab.example.org.pem": "certificate",
        "/etc/ssl/private/lab.example.org.key": "key",
        "/run/trnd": str(tmp_path),
    }.items():
        site = site.replace(theirs, ours)
    (tmp_path / "nginx.conf").write_text(MAIN.format(user=getpass.getuser(), site=site))

    url = f"https://127.0.0.1:{port}/trnd/"
    with Daemon(tmp_path, listen=f"unix:{tmp_path}/trnd.sock", url=url) as daemon:
        with subprocess.Popen(["/usr/sbin/nginx", "-p", tmp_path, "-c", "nginx.conf"]) as nginx:
            while nginx.poll() is None and not (tmp_path / "nginx.pid").exists():
                time.sleep(0.02)
            with requests.Session() as session:
                session.trust_env, session.verify = False, tmp_path / "certificate"
                yield url, session, daemon
            nginx.terminate()


def test_a_user_signs_in_and_runs_a_job_under_the_sub_path(proxy, organism):
    url, session, daemon = proxy
    page = session.get(url.rstrip("/"))
    assert page.url == url and "<title>" in page.text and 'src="/' not in page.text

    start, code = daemon.sign_in_link().split("#sign-in=")
    assert start == url
    token = session.post(url + "api/v1/sign-in", json={"code": code}).json()["token"]
    session.headers["Authorization"] = "Bearer " + token

    def upload(collection, name):
        padding = b"#\n" * 1_000_000  # past nginx's own default limit
        body = (organism / name).read_bytes() + padding
        return session.post(f"{url}api/v1/{collection}", params={"name": name}, data=body).json()[
            "id"
        ]

    params = {
        "expression": upload("datasets", "expression.tsv"),
        "network": upload("networks", "network.tsv"),
    }
    queued = session.post(url + "api/v1/jobs", json={"kind": "reconstruct", "params": params})
    job = urljoin(queued.url, queued.headers["Location"])
    assert session.get(job, params={"wait": 60}).json()["state"] == "succeeded"
    links = session.get(job + "/tables/links", params={"format": "tsv", "sign": "+"}).text
    assert {line.split("\t")[3] for line in links.splitlines()} == {"sign", "+"}
