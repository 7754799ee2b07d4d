"""The Debian package, unpacked away from the checkout and run by an ordinary user."""
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from daemon import Client, Daemon
from program import ROOT, TRND, trnd

AS_NOBODY = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]


def output(*words, **more):
    return subprocess.check_output(words, text=True, stderr=subprocess.STDOUT, **more)


@pytest.fixture(scope="module")
def root():
    # Not pytest's own folder, which only its owner can enter.
    with tempfile.TemporaryDirectory() as folder:
        (package,) = Path(TRND).parent.glob("trnd_*.deb")
        output("dpkg-deb", "--raw-extract", package, f"{folder}/root")
        os.chmod(folder, 0o755)
        yield Path(folder) / "root"


def test_it_does_the_main_job_and_serves_the_whole_page(root):
    command = [root / "usr/bin/trnd"]
    data = root.parent / "data"
    data.mkdir(0o700)
    if os.geteuid() == 0:
        shutil.chown(data, "nobody")
        command = AS_NOBODY + command
    daemon = Daemon(root.parent)
    daemon.command = command
    daemon.api = Client(daemon, output(*command, "user", "add", "ada", "--data", data).strip())
    with daemon:
        job = daemon.api.wait(daemon.api.post("/example")["id"])
        assert daemon.api.get(f"/jobs/{job['id']}/tables/links", known="false")["total"] > 100
        for file in "", "vendor/d3.min.js":
            assert daemon.api.send("GET", "/" + file).status == 200


def test_it_names_its_data_folder_and_its_dependencies(root):
    assert "\ndata = /var/lib/trnd\n" in (root / "etc/trnd/trnd.conf").read_text()
    control = (root / "DEBIAN/control").read_text()
    assert "libmicrohttpd" in control and "libopenblas0-pthread" in control


def test_the_unit_is_valid_and_hardened(root):
    unit = root.parent / "trnd.service"
    text = (root / "lib/systemd/system/trnd.service").read_text()
    unit.write_text(text.replace("/usr/bin", f"{root}/usr/bin"))
    assert "trnd" not in output("systemd-analyze", "verify", "--man=no", unit)
    assert "OK" in output("systemd-analyze", "security", "--offline=yes", "--threshold=20", unit)


def test_the_man_page_has_every_command(root):
    page = output("man", "--warnings", "-l", root / "usr/share/man/man1/trnd.1.gz")
    listing = trnd("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    assert "warning" not in page
    for line in listing.splitlines():
        assert line.split()[0] in page.split("COMMANDS")[1]


def test_the_demo_prints_links_and_a_way_in(tmp_path):
    demo = ROOT / "deploy/demo", TRND, tmp_path / "demo"
    try:
        printed = output(*demo)
    finally:
        output(*demo, "stop")
    assert "regulator" in printed and "http://127.0.0.1:" in printed and "#sign-in=" in printed
    assert not (tmp_path / "demo").exists()
