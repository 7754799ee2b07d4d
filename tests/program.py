"""Running the built program from Python."""
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parent.parent
TRND = os.environ.get("TRND", str(ROOT / "build/trnd"))
DATA = Path(os.environ.get("TRND_DATA", ROOT.parent / "shared/data"))


def options(**params):
    """Keyword arguments as a command line: all_pairs=True becomes --all-pairs."""
    words = []
    for name, value in params.items():
        option = "--" + name.replace("_", "-")
        if isinstance(value, (list, tuple)):
            value = ",".join(map(str, value))
        if value is not None and value is not False:
            words += [option] if value is True else [option, str(value)]
    return words


def trnd(*words, check=True, env=None):
    done = subprocess.run(
        [TRND, *map(str, words)], capture_output=True, text=True, env={**os.environ, **(env or {})}
    )
    assert not check or done.returncode == 0, done.stderr
    return done


class Result:
    """What `trnd run` wrote: result.summary, and result["links"] as a data frame."""

    def __init__(self, folder):
        self.folder = folder
        self.summary = json.loads((folder / "summary.json").read_text())

    def path(self, table):
        return self.folder / f"{table}.tsv"

    def __getitem__(self, table):
        columns = next(t["columns"] for t in self.summary["tables"] if t["name"] == table)
        texts = {c["name"]: str for c in columns if c["type"] == "text"}
        missing = {c["name"]: ["NA"] for c in columns if c["type"] == "real"}
        return pd.read_csv(
            self.path(table), sep="\t", dtype=texts, keep_default_na=False, na_values=missing
        )


def run(kind, out, env=None, **params):
    trnd("run", kind, *options(out=out, **params), env=env)
    return Result(Path(out))


class Tiny:
    """tfA activates g01-g06, tfB represses g07-g12, tfC activates g13-g18; the rest is noise."""

    def __init__(self, folder):
        random = np.random.default_rng(1)
        self.folder = folder
        regulators = ["tfA", "tfB", "tfC"]
        genes = [f"g{i:02}" for i in range(1, 41)] + regulators
        samples = [f"s{i:02}" for i in range(1, 25)]
        self.activities = pd.DataFrame(random.normal(size=(3, 24)), regulators, samples)
        self.expression = pd.DataFrame(random.normal(8, 0.3, (43, 24)), genes, samples)
        self.links = [(regulators[i // 6], genes[i], "+-+"[i // 6]) for i in range(18)]
        for regulator, target, sign in self.links:
            self.expression.loc[target] += int(sign + "1") * self.activities.loc[regulator]

    def write(self):
        """Writes both tables as they now are, and returns them as parameters of a job."""
        files = {name: self.folder / f"{name}.tsv" for name in ("expression", "network")}
        self.expression.to_csv(files["expression"], sep="\t", index_label="gene", na_rep="NA")
        network = pd.DataFrame(self.links, columns=["regulator", "target", "sign"])
        network.to_csv(files["network"], sep="\t", index=False)
        return files
