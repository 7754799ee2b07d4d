"""`trnd read` from Python, for the tests of the readers."""
import json

import numpy as np
import pandas as pd
import pytest

import program


class Reader:
    """Reads a path, or bytes or text that it first writes to a file."""

    def __init__(self, folder):
        self.folder = folder

    def attempt(self, kind, content, **options):
        if isinstance(content, (str, bytes)):
            path = self.folder / "input"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            content = path
        words = program.options(out=self.folder / "table.tsv", **options)
        return program.trnd("read", kind, content, *words, check=False)

    def __call__(self, kind, content, **options):
        """The table, as text, and the report."""
        done = self.attempt(kind, content, **options)
        assert done.returncode == 0, done.stderr
        table = pd.read_csv(self.folder / "table.tsv", sep="\t", dtype=str, keep_default_na=False)
        return table, json.loads(done.stdout)

    def values(self, content, **options):
        """An expression table's values, and the report."""
        table, report = self("expression", content, **options)
        return table.set_index("gene").replace("NA", np.nan).astype(float), report

    def rows(self, kind, content, *columns):
        return sorted(self(kind, content)[0][list(columns)].itertuples(index=False, name=None))

    def refusal(self, kind, content, **options):
        done = self.attempt(kind, content, **options)
        assert done.returncode == 2, done.stdout + done.stderr
        return done.stderr


@pytest.fixture
def read(tmp_path):
    return Reader(tmp_path)
