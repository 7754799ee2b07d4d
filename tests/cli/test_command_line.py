import hashlib
import os
import pty
import re
import subprocess

import pytest

from program import TRND, options, trnd


def test_help_and_version():
    assert re.fullmatch(r"trnd \d+\.\d+\.\d+\n", trnd("--version").stdout)
    assert "simulate" in trnd("--help").stdout
    assert "reconstruct" in trnd("run", "--help").stdout
    assert "--all-pairs" in trnd("run", "reconstruct", "--help").stdout


@pytest.mark.parametrize(
    "words, cause",
    [
        ([], "name a command"),
        (["frobnicate"], "frobnicate"),
        (["run", "reconstrut"], "there are: "),
        (["run", "reconstruct"], "`out` is required"),
        (["simulate", "--out", "x", "--genes", "many"], "a whole number from 10 to 100000"),
        (["simulate", "--out", "x", "--gene", "100"], "--gene"),
        (["simulate", "--out", "x", "--out", "y"], "twice"),
        (["simulate", "--out", "x", "stray"], "stray"),
        (["simulate", "--out", "/proc/none"], "cannot write"),
    ],
)
def test_bad_usage_exits_with_2_and_names_the_cause(words, cause):
    done = trnd(*words, check=False)
    assert done.returncode == 2 and cause in done.stderr


def test_a_bad_file_is_named_with_its_line(tiny, refused):
    files = tiny.write()
    lines = files["expression"].read_text().splitlines()
    lines[4] = lines[4].replace("\t", "\toops", 1)
    files["expression"].write_text("\n".join(lines))
    assert re.search(r"expression\.tsv: .*line 5.*oops", refused("reconstruct", **files))
    assert "absent.tsv: No such file" in refused(
        "reconstruct", **{**files, "expression": "absent.tsv"}
    )


def test_the_summary_says_what_was_run_on_what(tiny, run):
    files = tiny.write()
    summary = run("reconstruct", **files, method="e-c-c", seed=7).summary
    digest = hashlib.sha256(files["network"].read_bytes()).hexdigest()
    assert summary["inputs"]["network"]["sha256"] == digest
    assert (summary["seed"], summary["params"]["method"]) == (7, "E-C-C")
    assert summary["matched"] == {"genes": 43, "samples": 24, "regulators": 3, "links": 18}
    assert summary["seconds"].keys() >= {"reading", "matching", "writing", "total"}


def test_a_doubt_about_an_input_is_a_warning_of_the_result(tiny, run):
    tiny.expression["copy"] = tiny.expression["s01"]
    (warning,) = run("reconstruct", **tiny.write(), method="E-C-C").summary["warnings"]
    assert warning.startswith("expression.tsv: ") and "copy" in warning


def test_a_result_never_replaces_an_input(tiny, tmp_path):
    files = tiny.write()
    files["network"] = files["network"].rename(tmp_path / "links.tsv")
    before = files["network"].read_bytes()
    done = trnd("run", "reconstruct", *options(out=tmp_path, **files), check=False)
    assert done.returncode == 2 and "would replace the input" in done.stderr
    assert files["network"].read_bytes() == before
    assert sorted(os.listdir(tmp_path)) == ["expression.tsv", "links.tsv"]


def test_an_input_can_come_through_a_pipe(tiny, run, tmp_path):
    files = tiny.write()
    words = options(out=tmp_path / "piped", expression="/dev/stdin", network=files["network"])
    subprocess.run(
        [TRND, "run", "reconstruct", *words], input=files["expression"].read_bytes(), check=True
    )
    expected = run("reconstruct", **files).path("links").read_bytes()
    assert (tmp_path / "piped/links.tsv").read_bytes() == expected


def test_only_a_terminal_gets_a_progress_bar(tiny, tmp_path):
    words = ["run", "reconstruct", *options(out=tmp_path / "out", **tiny.write())]
    assert "%" not in trnd(*words).stderr.split("note:")[0]
    screen, terminal = pty.openpty()
    with subprocess.Popen([TRND, *words], stderr=terminal, stdout=subprocess.DEVNULL):
        assert re.search(rb"\[ +\] +0% reading", os.read(screen, 200))
    os.close(screen)
    os.close(terminal)
