"""What a user sees when files name things differently."""
import random

import pandas as pd
import pytest


def rename(tiny, count):
    names = {name: f"b{i:04}" for i, name in enumerate(tiny.expression.index[:count], 1)}
    tiny.expression = tiny.expression.rename(index=names)
    return names


def test_no_overlap_is_refused_with_names_from_both_sides(tiny, refused):
    rename(tiny, 43)
    message = refused("reconstruct", **tiny.write())
    assert "g01" in message and "b0001" in message and "`genes`" in message


def test_partial_overlap_lists_what_did_not_match_and_an_alias_table_mends_it(tiny, run, tmp_path):
    names = rename(tiny, 9)
    summary = run("reconstruct", **tiny.write()).summary
    assert summary["matched"]["links"] == 9
    assert summary["left_out"]["targets"] == list(names)
    assert any("9 of the network's 18 targets" in warning for warning in summary["warnings"])

    aliases = tmp_path / "aliases.tsv"
    aliases.write_text("id\tname\n" + "".join(f"{new}\t{old}\n" for old, new in names.items()))
    assert run("reconstruct", **tiny.write(), genes=aliases).summary["matched"]["links"] == 18


def test_entrez_ids_beside_symbols_serve_a_network_with_either(tiny, run):
    ids = {name: str(1000 + i) for i, name in enumerate(tiny.expression.index)}
    table = tiny.expression.rename_axis("symbol").reset_index()
    table.index = pd.Index(ids.values(), name="ENTREZID")
    for links in (tiny.links, [(ids[tf], ids[gene], sign) for tf, gene, sign in tiny.links]):
        tiny.links = links
        files = tiny.write()
        table.to_csv(files["expression"])
        assert run("reconstruct", **files).summary["matched"]["links"] == 18


def test_an_ensembl_id_needs_no_version(tiny, run):
    ids = {name: f"ENSG{i:011}" for i, name in enumerate(tiny.expression.index)}
    tiny.expression = tiny.expression.rename(index=lambda name: ids[name] + ".12")
    tiny.links = [(tf, ids[gene], sign) for tf, gene, sign in tiny.links]
    assert run("reconstruct", **tiny.write()).summary["matched"]["links"] == 18


@pytest.mark.parametrize(
    "form", ["{symbol}|{number}", "{number}|{symbol}", "ENSG{number}.3|{symbol}"]
)
def test_a_row_with_two_names_is_found_by_either(tiny, run, form):
    plain = run("reconstruct", **tiny.write())["links"]
    ids = {
        name: form.format(symbol=name, number=1000 + i)
        for i, name in enumerate(tiny.expression.index)
    }
    tiny.expression = tiny.expression.rename(index=ids)
    links = run("reconstruct", **tiny.write())["links"]
    assert sorted(links.target) == sorted(ids[name] for name in plain.target)
    assert list(links.target) == [ids[name] for name in links.target_name]

    accessions = {name: id.replace(name, "").strip("|").split(".")[0] for name, id in ids.items()}
    tiny.links = [(tf, accessions[gene], sign) for tf, gene, sign in tiny.links]
    assert run("reconstruct", **tiny.write()).summary["matched"]["links"] == 18


def test_a_symbol_in_two_rows_is_settled_only_by_an_annotation(tiny, run, tmp_path):
    tiny.expression = tiny.expression.rename(
        index={"g01": "g01|11", "g02": "g01|12", "g03": "?|13"}
    )
    assert run("reconstruct", **tiny.write()).summary["left_out"]["ambiguous"] == ["g01"]
    genes = tmp_path / "genes.tsv"
    genes.write_text("id\tname\n11\tg01\n12\tg02\n13\tg03\n")
    assert run("reconstruct", **tiny.write(), genes=genes).summary["matched"]["links"] == 18


def test_samples_that_r_renamed_find_their_rows(tiny, run, tmp_path):
    samples = tmp_path / "batches.csv"
    samples.write_text("sample,batch\n" + "".join(f"{i}-wt,b{i % 2}\n" for i in range(24)))
    tiny.expression.columns = [f"X{i}.wt" for i in range(24)]
    summary = run("reconstruct", **tiny.write(), samples=samples, centre_batches="batch").summary
    assert any("2 batches" in note for note in summary["notes"])


def test_a_batch_of_one_is_pointed_out(tiny, run, tmp_path):
    samples = tmp_path / "batches.csv"
    batches = pd.Series(["May"] + ["may"] * 11 + ["june"] * 12, tiny.expression.columns)
    batches.rename("batch").to_csv(samples, index_label="sample")
    summary = run("reconstruct", **tiny.write(), samples=samples, centre_batches="batch").summary
    assert any('"May" has only the sample s01' in warning for warning in summary["warnings"])


def test_an_unmeasured_target_is_listed_and_never_scored(tiny, run):
    tiny.links.append(("tfA", "g99", "+"))
    result = run("reconstruct", **tiny.write(), all_pairs=True)
    assert result.summary["left_out"]["targets"] == ["g99"]
    assert any("1 of the network's 19" in note for note in result.summary["notes"])
    assert "g99" not in set(result["scores"].target)


def test_repeated_links_change_nothing_and_opposed_signs_make_one_link(tiny, run):
    plain = run("reconstruct", **tiny.write())
    tiny.links *= 2
    doubled = run("reconstruct", **tiny.write())
    assert doubled.path("links").read_bytes() == plain.path("links").read_bytes()
    tiny.links.append(("tfA", "g01", "-"))
    assert run("reconstruct", **tiny.write()).summary["matched"]["links"] == 18


def test_a_transposed_table_is_turned_or_named(tiny, run, refused):
    expected = run("reconstruct", **tiny.write()).path("links").read_bytes()
    tiny.expression = tiny.expression.T
    assert "transposed" in refused("reconstruct", **tiny.write(), rows="genes")
    assert run("reconstruct", **tiny.write(), rows="samples").path("links").read_bytes() == expected


@pytest.mark.parametrize("method", ["E-A-C", None])
def test_the_order_of_rows_changes_nothing(organism, run, tmp_path, method):
    names = "expression", "network", "operons", "genes"
    for name in names:
        header, *rows = (organism / f"{name}.tsv").read_text().splitlines(keepends=True)
        random.Random(1).shuffle(rows)
        (tmp_path / f"{name}.tsv").write_text("".join([header, *rows]))
    first, second = (
        run("reconstruct", method=method, **{name: folder / f"{name}.tsv" for name in names})
        for folder in (organism, tmp_path)
    )
    for table in first.summary["tables"]:
        assert first.path(table["name"]).read_bytes() == second.path(table["name"]).read_bytes()


def test_links_can_be_filtered_by_evidence_and_kind(tiny, run, refused):
    files = tiny.write()
    network = pd.read_csv(files["network"], sep="\t")
    network["evidence"] = ["Weak"] * 6 + ["Strong"] * 6 + ["Confirmed"] * 6
    network["kind"] = ["factor"] * 12 + ["sigma"] * 6
    network.to_csv(files["network"], sep="\t", index=False)
    result = run("reconstruct", **files, evidence="strong", regulator_kinds="factor")
    assert result.summary["left_out"]["filtered_links"] == 12
    reasons = result["regulators"].set_index("regulator").reason
    assert "evidence" in reasons["tfA"] and "kind" in reasons["tfC"]
    assert "`regulator_kinds`" in refused("reconstruct", **files, regulator_kinds="srna")


def test_real_files_of_every_age_match_through_the_annotation(data, run):
    raw = data / "ecoli/raw"
    files = dict(expression=data / "ecoli_oxygen/expression.tsv", genes=raw / "genome.gff3")
    for network in [*raw.glob("regulondb_*/network_tf_gene.txt"), *raw.glob("*/NetworkReg*")]:
        summary = run("reconstruct", **files, network=network, method="N-C-N").summary
        assert summary["left_out"]["unmeasured_links"] < 0.15 * summary["matched"]["links"]


def test_a_second_network_joins_the_first(tiny, run, tmp_path):
    expected = run("reconstruct", **tiny.write()).path("links").read_bytes()
    more = tmp_path / "more.sif"
    more.write_text("TFA activates g05 g06\n")
    tiny.links.remove(("tfA", "g06", "+"))
    joined = run("reconstruct", **tiny.write(), more_links=more).path("links").read_bytes()
    assert joined.replace(b"TFA", b"tfA") == expected
