"""Fixtures for the tests that use the built program as a user does."""
import itertools

import pytest

import program


@pytest.fixture
def run(tmp_path):
    """run(kind, **params) does `trnd run` and returns its program.Result."""
    numbers = itertools.count()
    return lambda kind, **params: program.run(kind, tmp_path / f"out{next(numbers)}", **params)


@pytest.fixture
def refused(tmp_path):
    """refused(kind, **params) expects exit status 2 and no output, and returns the message."""

    def attempt(kind, **params):
        out = tmp_path / "refused"
        done = program.trnd("run", kind, *program.options(out=out, **params), check=False)
        assert done.returncode == 2, done.stderr
        assert not out.exists()
        return done.stderr

    return attempt


@pytest.fixture(scope="session")
def organism(tmp_path_factory):
    """A folder of `trnd simulate`'s files, for a small organism."""
    out = tmp_path_factory.mktemp("organism")
    program.trnd("simulate", *program.options(out=out, genes=600, samples=80, regulators=20))
    return out


@pytest.fixture(scope="session")
def data():
    """The folder of real data, which cannot be redistributed; without it the test is skipped."""
    if not program.DATA.is_dir():
        pytest.skip("no real data: set TRND_DATA")
    return program.DATA


@pytest.fixture
def tiny(tmp_path):
    """A program.Tiny: three regulators with six targets each, to change and then to write."""
    return program.Tiny(tmp_path)
