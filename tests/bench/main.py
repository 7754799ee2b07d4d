"""Runs the benchmarks, or those named, and prints one table. Fails if a bound is missed."""
import importlib
import os
import sys
import tempfile
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # peers get one core too; NumPy reads this as it loads

from harness import Bench  # noqa: E402


def main(wanted: list[str]) -> int:
    modules = sorted(path.stem for path in Path(__file__).parent.glob("bench_*.py"))
    with tempfile.TemporaryDirectory(prefix="trnd-bench-") as folder:
        bench = Bench(Path(folder))
        bench.row("work", "trnd", "MB", "beside", "theirs", "ratio", "bound")
        bench.row("---", "--:", "--:", "---", "--:", "--:", "---")
        for module in [f"bench_{name}" for name in wanted] or modules:
            importlib.import_module(module).measure(bench)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
