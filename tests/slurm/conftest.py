"""A real Slurm of one node, with its own key, folders and ports, for the length of the tests."""
import contextlib
import getpass
import ipaddress
import re
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from daemon import until

SETTINGS = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
SlurmUser={user}
SlurmdUser={user}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
ReturnToService=2
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeAddr=127.0.0.1 CPUs=4 RealMemory=4000
PartitionName=main Nodes=node Default=YES State=UP
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def output_of(*words):
    return subprocess.run(words, capture_output=True, text=True).stdout


class Cluster:
    def jobs(self, fields="%T"):
        """A line for each job that Slurm has had, oldest first."""
        words = ["squeue", "--noheader", "--states=all", "--array", "--sort=i", "--format", fields]
        return output_of(*words).splitlines()

    def is_idle(self):
        return output_of("squeue", "--noheader") == ""


@contextlib.contextmanager
def service(folder, *words):
    with (folder / f"{Path(words[0]).name}.out").open("w") as log:
        with subprocess.Popen(words, stdout=log, stderr=log) as process:
            try:
                yield process
            finally:
                process.terminate()


@pytest.fixture(scope="session")
def cluster():
    # Slurm listens on the address that the machine's name has.
    host = socket.gethostname()
    if not ipaddress.ip_address(socket.gethostbyname(host)).is_loopback:
        pytest.skip(f"the name {host} is not on loopback, so Slurm would not be either")

    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm-")))
        folder.chmod(0o755)  # munge insists that all can reach its socket
        ports = [free_port(), free_port()]
        config = folder / "slurm.conf"
        config.write_text(
            SETTINGS.format(
                host=host.split(".")[0], ports=ports, user=getpass.getuser(), folder=folder
            )
        )
        stack.enter_context(pytest.MonkeyPatch.context()).setenv("SLURM_CONF", str(config))

        subprocess.run(["/usr/sbin/mungekey", "-c", "-k", folder / "munge.key"], check=True)
        files = [f"--{what}-file={folder}/munge.{what}" for what in ("key", "pid", "log", "seed")]
        stack.enter_context(
            service(folder, "/usr/sbin/munged", "-F", "-S", folder / "munge.socket", *files)
        )
        until((folder / "munge.socket").exists, seconds=20)
        stack.enter_context(service(folder, "/usr/sbin/slurmctld", "-D"))
        stack.enter_context(service(folder, "/usr/sbin/slurmd", "-D", "-N", "node"))
        until(lambda: output_of("sinfo", "--noheader", "--format=%T") == "idle\n", seconds=30)

        for port in ports:
            (address,) = re.findall(rf"(\S+):{port}\s", output_of("ss", "-ltnH"))
            assert ipaddress.ip_address(address).is_loopback
        yield Cluster()
        output_of("scancel", "--me")
        until(Cluster().is_idle, seconds=30)
