"""Published files, against their tidy twins and against pandas."""
import itertools

import numpy as np
import pandas as pd
import pytest


def tidy(path):
    return set(pd.read_csv(path, sep="\t").itertuples(index=False, name=None))


@pytest.mark.parametrize(
    "path, scale, rows, samples",
    [
        ("bsubtilis/raw/expression.tsv.gz", "log", 4218, 266),
        ("precise1k_ddb/raw/DDB1_log_tpm.csv", "log", 4355, 36),
        ("ecoli_isobutanol/expression.tsv", "log", 4170, 14),
        ("ecoli_isobutanol/raw/ibtest.txt", "log", 4305, 10),
        ("ecoli_isobutanol/raw/controltest.txt", "log", 4305, 4),
        ("formats/raw/41598_2020_74606_MOESM1_ESM.xlsx", "log", 3413, 9),
        ("formats/raw/GDS507.soft.gz", "linear", 22645, 17),
        ("formats/raw/GSE3105_series_matrix.txt", "linear", 7231, 12),
        ("formats/raw/featureCounts.txt", "counts", 1378, 6),
        ("formats/raw/modzs_n25x50.gct", "log", 50, 25),
        ("formats/raw/r_write_table_short_header.tsv", "log", 100, 421),
    ],
)
def test_every_gene_of_an_expression_file_is_accounted_for(read, data, path, scale, rows, samples):
    report = read("expression", data / path)[1]
    aside = sum(report.get(key, {}).get("genes", 0) for key in ("constant", "empty"))
    assert (report["scale"], report["genes"] + aside, report["samples"]) == (scale, rows, samples)


def test_duplicate_spots_are_averaged_as_pandas_does(read, data):
    path = data / "ecoli_isobutanol/raw/ibtest.txt"
    ours = read.values(path)[0]
    theirs = pd.read_csv(path, sep="\t", index_col=0).groupby(level=0).mean()
    np.testing.assert_allclose(ours, theirs.loc[ours.index], atol=1e-6)


@pytest.mark.parametrize(
    "path, regulators, links",
    [
        ("regulondb_6.7/network_sigma_gene.txt", 7, 2141),
        ("regulondb_8.3/network_tf_gene.txt", 193, 3990),
        ("regulondb_10.7/network_tf_gene.txt", 211, 4439),
        ("regulondb_10.7/network_sigma_gene.txt", 6, 2547),
        ("regulondb_11.0/network_tf_gene.txt", 216, 4544),
        ("regulondb_13.5/NetworkRegulatorGene.tsv", 319, 7323),
        ("precise-db/TRN.csv", 237, 8325),
        ("precise1k/TRN.csv", 371, 10769),
    ],
)
def test_each_release_of_the_network(read, data, path, regulators, links):
    report = read("network", data / "ecoli/raw" / path)[1]
    assert (report["regulators"], report["links"]) == (regulators, links)
    assert report["signs"]["activating"] > links / 3 and "warnings" not in report


def test_a_matrix_has_the_links_of_its_twin(read, data):
    measured = set(pd.read_csv(data / "bsubtilis/genes.tsv", sep="\t").id)
    path = data / "bsubtilis/raw/gold_standard.tsv.gz"
    links = read.rows("network", path, "regulator", "target", "sign")
    assert {link for link in links if {*link[:2]} <= measured} == tidy(
        data / "bsubtilis/network.tsv"
    )


def test_operons_are_those_of_their_twins(read, data):
    ours = read.rows("operons", data / "ecoli/raw/precise-db/gene_info.csv", "operon", "gene")
    assert set(ours) == tidy(data / "ecoli/operons.tsv")


def test_five_annotations_agree(read, data):
    for path in (
        "genome.gff3",
        "precise-db/gene_info.csv",
        "precise1k/gene_info.csv",
        "regulondb_10.7/GeneProductSet.txt",
        "regulondb_13.5/GeneProductAllIdentifiersSet.tsv",
    ):
        genes = read("annotation", data / "ecoli/raw" / path)[0].set_index("id")
        fur = genes.loc["b0683", ["name", "start", "end", "strand", "codes_for"]]
        assert list(fur) == ["fur", "710200", "710646", "-1", ""], path


def test_predicted_operons_against_regulondb(read, data):
    gff = data / "ecoli/raw/genome.gff3"
    predicted = read("operons", gff)[0].set_index("gene").operon
    known = read("operons", data / "ecoli/raw/regulondb_6.7/OperonSet.txt")[0]
    known = known.drop_duplicates("gene").set_index("gene").operon
    pairs = [pair for pair in itertools.pairwise(predicted.index) if all(g in known for g in pair)]
    ours, theirs = (np.array([of[a] == of[b] for a, b in pairs]) for of in (predicted, known))
    precision, recall = (ours & theirs).sum() / ours.sum(), (ours & theirs).sum() / theirs.sum()
    print(f"{len(pairs)} neighbours: precision {precision:.3f}, recall {recall:.3f}")
    assert precision > 0.85 and recall > 0.75


def test_regulondb_and_its_twin_give_one_result(run, data):
    def known_links(network):
        result = run(
            "reconstruct",
            expression=data / "m3d_4297x71/expression.tsv",
            network=data / "ecoli" / network,
            method="E-C-C",
            size=4000,
        )
        return result["links"][["regulator", "target", "sign", "known"]]

    assert known_links("raw/regulondb_6.7/network_tf_gene.txt").equals(
        known_links("network_6.7.tsv")
    )
