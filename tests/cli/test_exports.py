"""Each export, read back as the tool that it is for reads it."""
import csv
import json

import networkx
import pandas as pd
import pytest

from program import trnd

AWKWARD = {"g01": "g 01", "g02": "g,02", "g03": "NA", "g04": 'g"<&>é', "g05": "=cmd()"}
FORMATS = "csv json sif graphml gephi decoupler pyscenic beeline".split()


@pytest.fixture
def result(tiny, run):
    tiny.expression = tiny.expression.rename(index=AWKWARD)
    tiny.links = [(r, AWKWARD.get(target, target), sign) for r, target, sign in tiny.links]
    return run("reconstruct", **tiny.write(), method="E-C-C", size=30, export=FORMATS)


def rows_of(result):
    return json.loads((result.folder / "links.json").read_text())["rows"]


def pairs_of(result, guard=""):
    return [(r["regulator"], r["target"].replace("=", guard + "=")) for r in rows_of(result)]


@pytest.mark.parametrize(
    "name, separator, columns",
    [
        ("links.tsv", "\t", ["regulator", "target", "score", "sign", "known"]),
        ("links.csv", ",", ["regulator", "target", "score", "sign", "known"]),
        ("links.gephi.csv", ",", ["Source", "Target", "Type", "Weight", "sign"]),
        ("links.decoupler.csv", ",", ["source", "target", "weight", "mor"]),
        ("links.pyscenic.tsv", "\t", ["TF", "target", "importance"]),
        ("links.beeline.csv", "\t", ["Gene1", "Gene2", "EdgeWeight"]),
    ],
)
def test_delimited_exports_keep_every_name_and_run_no_formula(result, name, separator, columns):
    with open(result.folder / name, newline="") as file:
        header, *rows = csv.reader(file, delimiter=separator)
    assert header[: len(columns)] == columns
    assert [tuple(row[:2]) for row in rows] == pairs_of(result, guard="'")
    assert {target for _, target in pairs_of(result)} >= set(AWKWARD.values())


def test_decoupler_keeps_the_signs(result):
    net = pd.read_csv(result.folder / "links.decoupler.csv", keep_default_na=False)
    assert list(net.weight) == list(net.mor) == [int(r["sign"] + "1") for r in rows_of(result)]


def test_weights_are_positive_and_keep_the_order(tiny, run):
    result = run("reconstruct", **tiny.write(), size=129, export="beeline")
    weights = pd.read_csv(result.folder / "links.beeline.csv", sep="\t").EdgeWeight
    assert len(weights) > 50 and weights.min() > 0
    assert weights.corr(result["links"].score) == pytest.approx(1)


def test_cytoscape_formats(result):
    lines = [line.split("\t") for line in (result.folder / "links.sif").read_text().splitlines()]
    assert [(source, target) for source, _, target in lines] == pairs_of(result)
    graph = networkx.read_graphml(result.folder / "links.graphml")
    assert set(graph.edges) == set(pairs_of(result))
    assert graph.edges["tfB", "g07"]["interaction"] == "represses"
    assert graph.edges["tfB", "g07"]["known"] is True


def test_trnd_reads_its_own_exports(result, tmp_path):
    exports = list(result.folder.glob("links.*"))
    assert len(exports) == len(FORMATS) + 1
    for export in exports:
        trnd("read", "network", export, "--out", tmp_path / "read.tsv")
        read = pd.read_csv(tmp_path / "read.tsv", sep="\t", keep_default_na=False)
        assert set(zip(read.regulator, read.target)) == set(pairs_of(result, "'")), export.name


def test_a_part_of_the_json_export_is_said_to_be_one(result):
    path = result.folder / "links.json"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:4]))
    (warning,) = json.loads(trnd("read", "network", path).stdout)["warnings"]
    assert "only 3 of the table's 30 rows" in warning
