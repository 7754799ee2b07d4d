import gzip
import hashlib
import io

import numpy as np
import pandas as pd
import pytest


def test_upload_reports_what_was_read_and_keeps_the_original(api, files, tiny):
    original = gzip.compress(files["expression"].read_bytes())
    reply = api.request("POST", "/datasets", original, name='µ "run" 1')
    made = reply.json()
    assert (reply.status, reply.headers["Location"]) == (201, f"/api/v1/datasets/{made['id']}")
    assert (made["rows"], made["samples"], made["report"]["scale"]) == (43, 24, "log")
    assert made["sha256"] == hashlib.sha256(original).hexdigest()
    assert api.get(f"/datasets/{made['id']}") == made

    download = api.request("GET", f"/datasets/{made['id']}/file")
    assert download.body == original
    assert download.headers["Content-Disposition"].endswith("UTF-8''%C2%B5%20%22run%22%201")

    (row,) = api.get(f"/datasets/{made['id']}/table", gene="g07")["rows"]
    assert row.pop("gene") == "g07"
    assert row == pytest.approx(tiny.expression.loc["g07"].to_dict())


def test_a_file_of_many_chunks_comes_back_whole(api):
    links = [f"tf{i % 50}\tgene{i}\t+\n" for i in range(150_000)]
    original = "".join(["regulator\ttarget\tsign\n", *links]).encode()
    made = api.post("/networks", iter([original[:70_000], original[70_000:]]))  # with no length
    assert api.get(f"/networks/{made['id']}/file") == original
    exported = api.get(f"/networks/{made['id']}/table", format="tsv").decode().splitlines()
    assert [line.split("\t")[:3] for line in exported[1:]] == [link.split() for link in links]


def test_an_annotation_shows_what_it_proved_to_be(api, organism):
    kinds = ["genes", "regulators", "samples"]
    assert [api.upload("annotations", organism / f"{k}.tsv")["kind"] for k in kinds] == kinds
    assert [each["name"] for each in api.get("/annotations", kind="samples")["items"]] == [
        "samples.tsv"
    ]


def test_options_say_how_to_read(api, files):
    assert api.upload("datasets", files["expression"], rows="samples")["samples"] == 43
    table = files["expression"].read_bytes()
    assert api.refused(422, "POST", "/datasets", table, scale="cubic")["field"] == "scale"
    assert api.refused(422, "POST", "/datasets", table, scael="log")["field"] == "scael"
    assert api.refused(422, "POST", "/datasets", table, name="a\r\nb")["field"] == "name"


def test_a_bad_file_is_named_with_its_line_and_leaves_nothing(daemon, api, tiny):
    tiny.expression.columns = ["s01", *tiny.expression.columns[:-1]]
    table = tiny.write()["expression"].read_bytes()
    problem = api.refused(422, "POST", "/datasets", table, name="twice.tsv")
    assert problem["line"] == 1
    assert "twice.tsv" in problem["detail"] and "s01" in problem["detail"]
    api.refused(422, "POST", "/datasets", b"")
    assert (api.get("/datasets")["total"], api.get("/me")["bytes"]) == (0, 0)
    assert daemon.scratch_files() == []


def test_a_form_is_refused_with_the_fix(api):
    reply = api.send("POST", "/api/v1/datasets", b"--x--", Content_Type="multipart/form-data")
    assert reply.status == 400 and "--data-binary" in reply.json()["detail"]


def test_a_file_that_curl_ran_together_is_refused_with_the_fix(api, files):
    table = files["expression"].read_bytes()
    for body in (table.replace(b"\n", b""), b"expression.tsv"):
        assert "--data-binary" in api.refused(422, "POST", "/datasets", body)["detail"]
    assert "--data-binary" not in api.refused(422, "POST", "/networks", table)["detail"]


def test_limits_are_named(serve, files):
    api = serve(max_file_mb=1, max_genes=40).api
    large = b"a\tb\n" * 600_000
    for body in (large, iter([large]), gzip.compress(large)):
        assert "limit" in api.refused(413, "POST", "/networks", body)["detail"]
    assert "40" in api.refused(413, "POST", "/datasets", files["expression"].read_bytes())["detail"]
    assert "1 MiB" in api.refused(413, "POST", "/jobs", b" " * (2**20 + 1))["detail"]


def test_lists_are_paged_newest_first_and_names_may_repeat(api, files):
    ids = [api.upload("networks", files["network"], name=name)["id"] for name in ("a", "B", "a")]
    page = api.get("/networks", limit=1, offset=1)
    assert (page["total"], [each["id"] for each in page["items"]]) == (3, [ids[1]])
    api.call("PATCH", f"/networks/{ids[0]}", {"name": "bb'; --"})
    assert [each["id"] for each in api.get("/networks", search="b")["items"]] == [ids[1], ids[0]]
    api.call("PATCH", f"/networks/{ids[2]}", {"name": "Δfur"})
    assert [each["id"] for each in api.get("/networks", search="δF")["items"]] == [ids[2]]
    api.refused(404, "GET", f"/datasets/{ids[0]}")
    api.refused(422, "GET", "/networks", limit=1001)


def test_deleting_frees_the_disk(daemon, api, organism):
    def size():
        return sum(path.stat().st_size for path in daemon.data.glob("trnd.db*"))

    empty = size()
    first, second = (api.upload("datasets", organism / "expression.tsv") for _ in range(2))
    api.call("DELETE", f"/datasets/{first['id']}")
    assert api.get(f"/datasets/{second['id']}/file") == (organism / "expression.tsv").read_bytes()
    assert second["bytes"] < size() < empty + 1.1 * second["bytes"]
    api.call("DELETE", f"/datasets/{second['id']}")
    assert size() <= empty
    api.refused(404, "GET", f"/datasets/{second['id']}")


def test_a_plus_typed_into_the_address_is_the_sign(api):
    made = api.post("/networks", b"regulator\ttarget\tsign\na\tg1\t+\na\tg2\t-\na\tg3\t?\n")
    for query, targets in {"sign=+": "g1", "sign=%2B": "g1", "sign.in=+,-": "g1 g2"}.items():
        rows = api.send("GET", f"/api/v1/networks/{made['id']}/table?{query}").json()["rows"]
        assert [row["target"] for row in rows] == targets.split()


def test_a_table_sorts_both_ways_by_a_sample_whose_name_starts_with_a_minus(api):
    text = b"gene\t-Fe\t+Fe\ng1\t2.5\t1.5\ng2\t1.5\t2.5\ng3\t3.5\t0.5\n"
    table = f"/datasets/{api.post('/datasets', text, scale='log')['id']}/table"
    for sort, genes in ("-Fe", "g2 g1 g3"), ("--Fe", "g3 g1 g2"):
        assert [row["gene"] for row in api.get(table, sort=sort)["rows"]] == genes.split()


def test_a_datasets_table_answers_queries_as_pandas_does(api):
    random = np.random.default_rng(1)
    genes = pd.Index([f"g{i}" for i in range(700)], name="gene")
    values = pd.DataFrame(random.normal(8, 2, (700, 40)).round(2), genes).add_prefix("s")
    values.iloc[5, 30] = np.nan
    named = values.assign(symbol=[f"n{i}" for i in range(700)])[["symbol", *values.columns]]
    text = named.sample(frac=1, random_state=1).to_csv(sep="\t", na_rep="NA").encode()
    stored = api.post("/datasets", text)
    assert stored["bytes"] < len(text) + 1.5 * 4 * values.size

    def table(**query):
        text = api.get(f"/datasets/{stored['id']}/table", format="tsv", **query)
        return pd.read_csv(io.BytesIO(text), sep="\t", index_col=0)

    assert table().equals(values)
    assert table(gene="g70").equals(values.loc[["g70"]])
    assert table(search="G69").equals(values[genes.str.contains("g69")])
    assert table(search="n69").empty
    assert table(sort="s30").equals(values.sort_values("s30", kind="stable"))
    assert table(sort="-gene", offset=3, limit=2).equals(values.loc[["g696", "g695"]])
    assert table(**{"s0.min": 10, "s39.max": 7}).equals(values.query("s0 >= 10 and s39 <= 7"))
