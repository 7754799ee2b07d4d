"""A bounded soak of the daemon, on loopback. Prints what it measured, and fails on any loss."""
import sys
import tempfile
from pathlib import Path

import kills
import load
from program import options, trnd

SIZES = {"soak": (200, 100_000), "soak-short": (20, 10_000)}


def main(size: str) -> None:
    kill_count, request_count = SIZES[size]
    with tempfile.TemporaryDirectory(prefix="trnd-soak-") as name:
        folder = Path(name)
        trnd("simulate", *options(out=folder, genes=1000, samples=100, regulators=30))
        kills.soak(folder, kill_count)
        load.soak(folder, request_count, judge_latency=size == "soak")


if __name__ == "__main__":
    main(sys.argv[1])
