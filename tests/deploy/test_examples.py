"""The manual's Python and R examples, run as they stand."""
import os
import subprocess
import sys

import pandas as pd
import pytest

from daemon import Daemon
from program import ROOT, options, trnd


@pytest.fixture
def example(tmp_path):
    trnd("simulate", *options(out=tmp_path, genes=1000, samples=60, changed=2))
    with Daemon(tmp_path) as daemon:
        env = {**os.environ, "TRND_URL": daemon.url, "TRND_TOKEN": daemon.api.token}

        def run(interpreter, script, *words):
            command = [interpreter, ROOT / "docs/examples" / script, *words]
            output = subprocess.check_output(command, env=env, cwd=tmp_path, text=True)
            return [line.split()[0] for line in output.splitlines()]

        yield run


def test_python_finds_planted_targets(example, tmp_path):
    truth = pd.read_csv(tmp_path / "truth.tsv", sep="\t")
    regulator = truth.regulator.value_counts().index[1]
    files = "expression.tsv", "network.tsv", "genes.tsv"
    found = example(sys.executable, "new_targets.py", regulator, *files)
    assert len(found) == 20
    assert set(found[:10]) <= set(truth[truth.regulator == regulator].target)


def test_r_finds_the_changed_regulators(example, tmp_path):
    samples = pd.read_csv(tmp_path / "samples.tsv", sep="\t").groupby("condition")["sample"]
    groups = [",".join(samples.get_group(name)) for name in ("treated", "control")]
    found = example("Rscript", "changed_regulators.R", "expression.tsv", "network.tsv", *groups)
    changed = pd.read_csv(tmp_path / "regulators.tsv", sep="\t").dropna().regulator
    assert set(found[1:3]) == set(changed)
