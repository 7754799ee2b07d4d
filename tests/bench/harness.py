"""What every benchmark uses: inputs, timers and the one table.

A benchmark is a module bench_NAME.py with a function `measure(bench: Bench) -> None`.
"""
import json
import math
import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any, Callable, Optional, Sequence

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from program import DATA, TRND, options  # noqa: E402

__all__ = ["DATA", "TRND", "options"]

REPEATS = 5
LONG_ENOUGH = 2.0  # seconds after which one measurement is steady enough


@dataclass
class Cost:
    seconds: float  # on the clock
    cpu_seconds: float
    megabytes: float  # peak resident memory
    summary: dict[str, Any]

    def stage(self, *names: str) -> float:
        return float(sum(self.summary["seconds"][name] for name in names))


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def command_cost(
    words: Sequence[Any], repeats: int = REPEATS, summary: Optional[Path] = None
) -> Cost:
    """The best of a few runs of a command, with the summary that that run wrote."""
    costs = []
    for _ in range(repeats):
        start, cpu_start = time.perf_counter(), children_cpu_seconds()
        # GNU time measures the memory: a child of Python would count Python's own as its peak.
        timed = ["/usr/bin/time", "-f", "%M", *map(str, words)]
        done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            raise RuntimeError(done.stderr)
        kilobytes = float(done.stderr.split()[-1])
        written = json.loads(summary.read_text()) if summary else {}
        costs.append(Cost(seconds, children_cpu_seconds() - cpu_start, kilobytes / 1024, written))
        if seconds > LONG_ENOUGH:
            break
    return min(costs, key=lambda cost: cost.seconds)


def function_seconds(work: Callable[[], Any]) -> float:
    """The best of a few calls, in CPU seconds."""
    times: list[float] = []
    while len(times) < REPEATS and sum(times) < LONG_ENOUGH:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder  # for scratch files
        self.missed = 0

    def organism(
        self, genes: int = 4279, samples: int = 466, regulators: int = 160, density: int = 1
    ) -> dict[str, Any]:
        """A simulated organism's expression, network and operons, as parameters of a job."""
        out = self.folder / f"organism-{genes}-{samples}-{regulators}-{density}"
        if not out.exists():
            sizes = options(
                out=out, genes=genes, samples=samples, regulators=regulators, density=density
            )
            subprocess.run([TRND, "simulate", *sizes], check=True, stdout=subprocess.DEVNULL)
        return {name: out / f"{name}.tsv" for name in ("expression", "network", "operons")}

    def run(self, kind: str, cpu: str = "", **params: Any) -> Cost:
        """The cost of `trnd run`, on one thread unless told; `cpu` caps the vector level."""
        out = self.folder / "out"
        words = options(**{"out": out, "threads": 1, **params})
        level = f"TRND_CPU={cpu or os.environ.get('TRND_CPU', '')}"
        return command_cost(["env", level, TRND, "run", kind, *words], summary=out / "summary.json")

    def on_two_threads(self, work: str, kind: str, **params: Any) -> None:
        """Two threads must have 80% of the throughput of two one-thread runs at once."""

        def seconds(runs: int, threads: int) -> float:
            words = [TRND, "run", kind, *options(**params, threads=threads), "--out"]
            quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            with tempfile.TemporaryDirectory(dir=self.folder) as out:
                start = time.perf_counter()
                started = [subprocess.Popen([*words, f"{out}/{i}"], **quiet) for i in range(runs)]
                assert [process.wait() for process in started] == [0] * runs
                return (time.perf_counter() - start) / runs

        shared: list[float] = []
        apart: list[float] = []
        while sum(shared) < LONG_ENOUGH:
            shared.append(seconds(runs=1, threads=2))
            apart.append(seconds(runs=2, threads=1))
        baseline = "each of two runs at once"
        self.compare(f"{work}, two threads", median(shared), baseline, median(apart), floor=0.8)

    def growth(self, work: str, large: Cost, usual: Cost) -> None:
        """Ten times the input may cost 15 times the time and the memory."""
        self.compare(work, large.seconds, "usual size", usual.seconds, None, 15, large.megabytes)
        self.compare(f"{work}, MB", large.megabytes, "usual size", usual.megabytes, most=15)

    def compare(
        self,
        work: str,
        ours: float,
        baseline: str,
        theirs: float,
        floor: Optional[float] = None,
        most: Optional[float] = None,
        megabytes: Optional[float] = None,
    ) -> None:
        """One row. With `floor`, theirs / ours must reach it; with `most`, ours / theirs must not
        pass it."""
        ratio = ours / theirs if most else theirs / ours
        bound = f">= {floor:g}" if floor else f"<= {most:g}" if most and most < math.inf else ""
        met = ratio <= most if most else ratio >= (floor or 0)
        self.missed += not met
        memory = f"{megabytes:.0f}" if megabytes else ""
        verdict = bound if met else f"{bound} MISSED"
        self.row(work, f"{ours:.3g}", memory, baseline, f"{theirs:.3g}", f"{ratio:.2f}", verdict)

    def skip(self, work: str, why: str) -> None:
        self.row(work, "", "", f"skipped: {why}", "", "", "")

    @staticmethod
    def row(*cells: str) -> None:
        print(
            "| {:58} | {:>8} | {:>5} | {:38} | {:>8} | {:>7} | {:14} |".format(*cells), flush=True
        )
