"""Expression tables as people save them, and what is understood of their values."""
import gzip
import io
import os
import struct
import subprocess

import numpy as np
import pandas as pd
import pytest

import program

RANDOM = np.random.default_rng(1)
LOGS = pd.DataFrame(
    (RANDOM.normal(9, 2, (60, 1)) + RANDOM.normal(0, 0.4, (60, 8))).round(3),
    pd.Index([f"g{i:02}" for i in range(60)], name="gene"),
    [f"s{i}" for i in range(8)],
)
COUNTS = (2**LOGS * np.arange(1, 9)).round().astype(int)
TSV = LOGS.to_csv(sep="\t")
HEADER, BODY = TSV.split("\n", 1)


def tsv(frame, **options):
    return frame.to_csv(sep="\t", na_rep="NA", **options)


def same(ours, theirs):
    assert list(ours.index) == list(theirs.index)
    assert list(ours.columns) == [str(name) for name in theirs.columns]
    np.testing.assert_allclose(ours, theirs, rtol=2e-6, atol=2e-6)


def beside(frame, **columns):
    return pd.concat([pd.DataFrame(columns, frame.index), frame], axis=1)


def workbook(**sheets):
    packed = io.BytesIO()
    with pd.ExcelWriter(packed, engine="openpyxl") as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name)
            for row in writer.sheets[name].iter_rows(min_row=2, min_col=2):
                row[0].number_format = "0.0"
    return packed.getvalue()


def soft_family():
    text = "^SERIES = GSE1\n^PLATFORM = GPL1\n!platform_table_begin\nID\tORF\n"
    text += "".join(f"{gene}\t\n" for gene in LOGS.index) + "!platform_table_end\n"
    for name, values in LOGS.items():
        text += f"^SAMPLE = {name}\n#VALUE = RMA\n!sample_table_begin\nID_REF\tCALL\tVALUE\n"
        text += "".join(f"{gene}\tP\t{value}\n" for gene, value in values.items())
    return text


FORMS = {
    "csv": LOGS.to_csv(),
    "decimal commas": LOGS.to_csv(sep=";", decimal=","),
    "three decimals after a comma": LOGS.to_csv(sep="\t", decimal=",", float_format="%.3f"),
    "quoted decimal commas": LOGS.to_csv(decimal=","),
    "all quoted": LOGS.to_csv(quoting=1),
    "lined up": LOGS.reset_index().to_string(index=False),
    "R": LOGS.to_csv(sep=" ", index_label=False, quoting=2),
    "no corner": TSV.removeprefix("gene"),
    "row numbers": LOGS.reset_index().to_csv(),
    "R's row numbers": LOGS.reset_index().to_csv(sep="\t", index_label=False, quoting=2),
    "Windows": TSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac": TSV.replace("\n", "\r"),
    "UTF-16": TSV.encode("utf-16"),
    "UTF-16 unmarked": TSV.encode("utf-16-be"),
    "gzip": gzip.compress(TSV.encode()),
    "titles": "Table S1, revised\n\nYear\t2024\n\tcontrol\t\t\t\ttreated\t\t\t\n" + TSV,
    "groups": "gene" + "\tcontrol" * 4 + "\ttreated" * 4 + "\n" + TSV,
    "units": HEADER + "\n" + "\tlog2" * 8 + "\n" + BODY,
    "comments and a footer": "# made by\n" + TSV.replace("g30", "\n# so\ng30") + "\nSource: us\n",
    "commented header": "#" + TSV,
    "repeated header": TSV.replace("g30", HEADER + "\ng30"),
    "trailing tabs": HEADER + "\n" + BODY.replace("\n", "\t\n"),
    "padded": TSV.replace("\t", "\u00a0\t "),
    "totals": tsv(pd.concat([LOGS, LOGS.sum().to_frame("Total").T]), index_label="gene"),
    "descriptions": tsv(beside(LOGS, product="a, b", Length=range(60)).assign(note="x")),
    "summaries": tsv(beside(LOGS, start_position=range(60)).assign(Total=LOGS.sum(axis=1))),
    "turned with batches": tsv(beside(LOGS.T, batch=[1, 2] * 4), index_label="sample"),
    "row names": tsv(beside(LOGS, GeneID=range(60)), index_label=""),
    "turned": tsv(LOGS.T, index_label=""),
    "GCT 1.2": "#1.2\n60\t8\n" + tsv(beside(LOGS, Description="na"), index_label="Name"),
    "GCT 1.3": "#1.3\n60\t8\t1\t1\n"
    + tsv(beside(LOGS, rank=7)).replace("\n", "\ndose\tna" + "\t10" * 8 + "\n", 1),
    "series matrix": '!Series_title\t"a"\n!series_matrix_table_begin\n'
    + tsv(LOGS, index_label="ID_REF", quoting=2)
    + "!series_matrix_table_end\n",
    "SOFT family": soft_family(),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_values(read, form):
    same(read.values(FORMS[form])[0], LOGS)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["µ", "café in the rest of the station", "37°C – 5’"])
@pytest.mark.parametrize("filler", [0, 200_000])
def test_a_few_accents_anywhere(read, encoding, name, filler):
    text = TSV + "# 123456\n" * (filler // 9) + name + "\t1\t2" * 4 + "\n"
    assert name in read.values(text.encode(encoding))[0].index


def test_a_line_end_may_straddle_two_blocks(read):
    text = "#" * (65536 - 1) + "\r\n" + TSV.replace("\n", "\r\n").replace("g02\t", "g02\tx")
    assert "line 5, column 2" in read.refusal("expression", text)


def test_a_workbook_keeps_every_digit_and_asks_for_its_sheet(read):
    same(read.values(gzip.compress(workbook(only=LOGS, empty=pd.DataFrame())))[0], LOGS)
    two = workbook(first=LOGS, später=LOGS + 1)
    assert '"first", "später"' in read.refusal("expression", two)
    values, report = read.values(two, sheet="später")
    same(values, LOGS + 1)
    assert (report["format"], report["sheet"]) == ("xlsx", "später")


def test_samples_named_by_numbers(read):
    timed = LOGS.set_axis(range(0, 80, 10), axis=1)
    same(read.values(tsv(timed))[0], timed)
    for unclear in (timed, timed.iloc[:, [3, 1, 2]]):
        assert "line 1" in read.refusal("expression", tsv(unclear, index_label="minutes"))


def test_without_a_header_no_gene_is_lost(read):
    values, report = read.values(BODY)
    same(values, LOGS.set_axis([f"sample{i}" for i in range(1, 9)], axis=1))
    assert "does not name its samples" in report["warnings"][0]
    same(read.values(tsv(LOGS.T, index=False))[0], values)


def test_a_wide_table_is_judged_by_its_values_or_named_as_unclear(read):
    same(read.values(tsv(LOGS[:5], index_label=""))[0], LOGS[:5])
    centred = LOGS.sub(LOGS.mean(axis=1), axis=0).set_axis(list("abcdefgh"), axis=1)
    assert "`rows`" in read.refusal("expression", tsv(centred.T, index_label=""))
    same(read.values(tsv(centred.T, index_label=""), rows="samples")[0], centred)


def test_names_settle_a_wide_table_of_ratios(read):
    ratios = LOGS.sub(LOGS.mean(axis=1), axis=0).rename(columns=lambda name: f"wt_rep{name[1]}")
    same(read.values(tsv(ratios.T, index_label=""))[0], ratios)
    same(read.values(tsv(ratios[:5], index_label=""))[0], ratios[:5])


def test_a_transposed_table_need_not_be_wide(read):
    random = np.random.default_rng(3)
    logs = pd.DataFrame(LOGS[["s0"]].values + random.normal(0, 0.4, (60, 2100)), LOGS.index)
    logs = logs.round(3).add_prefix("c")
    same(read.values(tsv(logs.T, index_label="sample"))[0], logs)
    same(read.values(tsv(logs.T[:60], index_label=""))[0], logs.iloc[:, :60])
    assert "transposed" in read.values(tsv(logs.T, index_label=""))[1]["warnings"][0]


def normalised(values, offset=1):
    logs = np.log(values[~(values == 0).any(axis=1)])
    depths = np.exp(logs.sub(logs.mean(axis=1), axis=0)).median()
    return np.log2(values / depths + offset)


@pytest.mark.parametrize(
    "scale, values, expected",
    [
        ("counts", COUNTS, normalised(COUNTS)),
        ("counts", COUNTS.mask(LOGS % 1 < 0.2), normalised(COUNTS.mask(LOGS % 1 < 0.2))),
        ("counts", COUNTS.mask(LOGS % 1 < 0.05, 0), normalised(COUNTS.mask(LOGS % 1 < 0.05, 0))),
        ("linear", 2**LOGS, normalised(2**LOGS)),
        ("linear", 2 ** (LOGS % 1 - 0.5), normalised(2 ** (LOGS % 1 - 0.5), offset=0)),
        ("log", LOGS - 9, LOGS - 9),
        ("log", (LOGS - 9).clip(0) + np.eye(8)[0], (LOGS - 9).clip(0) + np.eye(8)[0]),
        ("log", LOGS / 20, LOGS / 20),
    ],
)
def test_the_scale_is_found_and_logged_once(read, scale, values, expected):
    ours, report = read.values(tsv(values))
    assert report["scale"] == scale
    same(ours, expected)


def test_sparse_counts_are_normalised_by_their_totals(read):
    sparse = COUNTS.mask(np.indices(COUNTS.shape).sum(axis=0) % 2 == 0, 0)
    same(read.values(tsv(sparse))[0], np.log2(sparse / sparse.sum() * sparse.sum().mean() + 1))


def test_every_level_of_vector_code_normalises_alike(read, monkeypatch):
    counts = pd.DataFrame(np.random.default_rng(2).geometric(0.001, (60, 37)), LOGS.index)
    counts = counts.mask(counts % 11 == 0).add_prefix("s")
    tables = []
    for level in ("portable", "avx2", "avx512"):
        monkeypatch.setenv("TRND_CPU", level)
        tables.append(read.values(tsv(counts))[0])
    same(tables[0], normalised(counts))
    assert all(table.equals(tables[0]) for table in tables)


def test_sparse_counts_with_gaps_are_alike_at_every_level(read, monkeypatch):
    counts = pd.DataFrame(np.random.default_rng(3).geometric(0.1, (60, 290)) - 1, LOGS.index)
    counts = counts.mask(counts == 5).add_prefix("s")
    depths = counts.sum() / counts.notna().mul(counts.mean(axis=1), axis=0).sum()
    tables = []
    for level in ("portable", "avx2", "avx512"):
        monkeypatch.setenv("TRND_CPU", level)
        tables.append(read.values(tsv(counts), rows="genes")[0])
    same(tables[0], np.log2(counts / depths + 1))
    assert all(table.equals(tables[0]) for table in tables)


def test_a_deep_sample_of_counts_comes_out_like_the_logs(read, tiny):
    counts = (2**tiny.expression).round()
    counts["s01"] *= 10
    difference = read.values(tsv(counts, index_label="gene"))[0] - tiny.expression
    assert difference.s01.abs().max() < 0.3  # and not log2(10)


def test_the_user_overrides_the_scale_and_hears_of_a_contradiction(read):
    values, report = read.values(tsv(COUNTS), scale="log")
    same(values, COUNTS)
    assert "too large for logarithms" in report["warnings"][0]
    assert "logarithms already" in read.values(TSV, scale="linear")[1]["warnings"][0]
    assert "negative" in read.refusal("expression", tsv(LOGS - 9), scale="counts")


def test_linear_values_may_be_mostly_small(read):
    random = np.random.default_rng(4)
    fpkm = pd.DataFrame(2 ** random.normal(0, 2, (2000, 1)) * random.uniform(0.8, 1.2, (2000, 8)))
    assert (fpkm > 32).values.mean() < 0.01
    assert read.values(tsv(fpkm.add_prefix("s"), index_label="gene"))[1]["scale"] == "linear"


def test_a_code_for_no_value_does_not_change_the_scale(read):
    report = read.values(tsv(LOGS.mask(LOGS % 1 < 0.1, -999)))[1]
    assert report["scale"] == "log" and "too large" in report["warnings"][0]


def test_thousands_are_told_from_decimals_or_asked_about(read):
    grouped = tsv((COUNTS // 8).applymap("{:,}".format))
    assert "`decimal`" in read.refusal("expression", grouped)
    same(read.values(grouped, decimal="point")[0], normalised(COUNTS // 8))
    linear = (2**LOGS).round(1)
    same(read.values(tsv(linear.applymap("{:,.1f}".format)))[0], normalised(linear))


def test_feature_counts_keeps_only_its_counts(read):
    table = beside(COUNTS, Chr="1", Start=range(60), End=range(60), Strand="+", Length=range(60))
    text = "# Program:featureCounts v2\n" + tsv(table, index_label="Geneid")
    same(read.values(text + "__no_feature" + "\t9" * 13 + "\n")[0], normalised(COUNTS))


def test_missing_values_are_named_and_stay_missing(read):
    cells = LOGS.astype(object)
    cells.iloc[0, 0], cells.iloc[1, 2], cells.iloc[2, 7], cells.iloc[3, 1] = (
        "",
        "NA",
        "-inf",
        "#N/A",
    )
    values, report = read.values(tsv(cells))
    assert values.isna().sum().sum() == report["missing"]["values"] == 4
    assert report["missing"]["cells"] == ["g00 in s0", "g01 in s2", "g02 in s7", "g03 in s1"]


def test_repeated_constant_and_empty_genes(read):
    more = "g01" + "\t1" * 7 + "\t\n" + "flat" + "\t5" * 8 + "\n" + "void" + "\tNA" * 8 + "\n"
    values, report = read.values(TSV + more)
    expected = LOGS.copy()
    expected.iloc[1, :7] = (expected.iloc[1, :7] + 1) / 2
    same(values, expected)
    listed = [report[key]["names"] for key in ("repeated", "constant", "empty")]
    assert listed == [["g01"], ["flat"], ["void"]]
    assert report["repeated"]["places"] == ["g01 in lines 3, 62"]
    assert any("g01 in lines 3, 62" in note for note in report["notes"])
    turned = read.values(tsv(LOGS.rename(index={"g07": "g01"}).T, index_label=""))[1]
    assert turned["repeated"]["places"] == ["g01 in columns 3, 9"]


def test_genes_named_like_dates_are_kept_and_pointed_out(read):
    dated = LOGS.rename(index={"g00": "2-Sep", "g01": "2020-03-01", "g02": "1007_s_at"})
    values, report = read.values(tsv(dated))
    assert set(values.index) == set(dated.index)
    assert 'like dates: 2, such as "2-Sep"' in report["warnings"][0]


def test_small_counts_are_counts_though_a_gene_repeats(read):
    small = (COUNTS % 5).rename(index={"g01": "g00"})
    assert read.values(tsv(small))[1]["scale"] == "counts"


def test_one_column_of_ratios_is_a_contrast(read):
    ratios = (LOGS[["s0"]] - 9).set_axis(["log2FoldChange"], axis=1)
    same(read.values(tsv(ratios))[0], ratios)
    same(read.values(tsv(beside(ratios, baseMean=500).assign(stat=2, padj=0.1)))[0], ratios)
    same(read.values(tsv(LOGS.join(ratios)))[0], LOGS)


def test_the_order_of_rows_leaves_no_trace(read):
    table = (2**LOGS).mask(LOGS % 1 < 0.1).rename(index=lambda gene: gene[:2] + "ab"[gene > "g3"])
    first, *others = [read.values(tsv(table.sample(frac=1, random_state=i))) for i in range(3)]
    assert all(values.equals(first[0]) for values, _ in others)


def test_identical_and_outlying_samples_are_pointed_out(read):
    assert "warnings" not in read.values(TSV)[1]
    report = read.values(tsv(LOGS.assign(copy=LOGS.s1, odd=LOGS.s2.values[::-1])))[1]
    assert (report["identical_samples"], report["outlying_samples"]) == (["copy"], ["odd"])


@pytest.mark.parametrize(
    "content, cause",
    [
        (TSV.replace("s5", "s1"), 'named "s1", in columns 3 and 7'),
        (TSV.replace("\ts5", "\t"), "line 1, column 7: a column of numbers has no name"),
        (TSV.replace("g07\t", "g07\t~"), 'line 9, column 2: "~'),
        (TSV.replace("g07\t", "g07\t1\t"), "line 9: the row of"),
        (TSV[:-20], "line 61: the row of"),
        (TSV.replace("g07", '"g07').replace("g20", '"g20'), "line 9: a quotation mark"),
        (gzip.compress(TSV.encode())[:-30], "cut short"),
        (gzip.compress(TSV.encode())[:-8] + bytes(8), "damaged"),
        ("", "no data"),
        (HEADER, "no row has numbers"),
        ("regulator\ttarget\tscore\tq\nA\tx\t1\t2\n", "looks like a network"),
        ("sample\thours\na\t1\nb\t2.5\n", "looks like a sample table"),
        (tsv((LOGS > 9).astype(int)), "network's matrix"),
        ("\n<!DOCTYPE html>\n<p>Sign in", "web page"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99), "Excel"),
        (b"PK\3\4" + bytes(99), "zip archive"),
        (RANDOM.bytes(5000), "binary"),
        (">chr\nACGT\n", "FASTA"),
        ('!Series_title\t"a"\n"ID_REF"\t"GSM1"\t"GSM2"\n', "supplementary files"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_a_refusal_names_its_cause(read, content, cause):
    assert cause in read.refusal("expression", content)


def test_a_file_past_a_limit_is_refused_under_small_caps(read, tmp_path):
    sparse, rows, book = (tmp_path / name for name in ("sparse", "rows.gz", "book.xlsx"))
    with sparse.open("wb") as file:
        file.truncate(3 << 30)
    rows.write_bytes(gzip.compress(TSV.encode()) + gzip.compress(BODY.encode() * 300) * 5000)
    packed = bytearray(workbook(only=LOGS))
    struct.pack_into("<I", packed, packed.rindex(b"PK\1\2") + 24, 3 << 30)
    book.write_bytes(packed)
    # A sanitizer reserves terabytes.
    memory = [] if os.environ.get("SANITIZE") else [f"--data={400 << 20}"]
    for path, limit in ((sparse, "max_file_mb"), (rows, "100000 genes"), (book, "max_file_mb")):
        capped = ["prlimit", "--cpu=10", *memory, program.TRND, "read", "expression", path]
        done = subprocess.run(capped, capture_output=True, text=True)
        assert done.returncode == 2 and limit in done.stderr
