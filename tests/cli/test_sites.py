"""The `sites` kind, against plain Python on genomes that the tests write."""
import itertools
import re

import numpy as np
import pandas as pd
import pytest

import program

CODES = dict(A="A", C="C", G="G", T="T", R="AG", Y="CT", W="AT", S="CG", H="ACT", N="ACGT")
SITE = "TTGACCGTATCAGGCATG"
MARBOX = "AHRGCACRWWNNRYYAAAHN"


def reverse(bases):
    return bases[::-1].translate(str.maketrans("ACGTacgt", "TGCAtgca"))


class Genome:
    """Random contigs with a gene of 300 bases in every 1,000, on alternating strands."""

    def __init__(self, folder, contigs=("chrA",), genes=20, seed=0):
        self.folder = folder
        self.random = np.random.default_rng(seed)
        self.contigs = {name: list(self.bases(1000 * genes)) for name in contigs}
        self.genes = {}
        for contig, i in itertools.product(contigs, range(genes)):
            self.add_gene(f"g{len(self.genes)}", contig, 1000 * i + 351, "+-"[i % 2])

    def bases(self, count):
        return "".join(self.random.choice(list("ACGT"), count, p=[0.3, 0.2, 0.2, 0.3]))

    def add_gene(self, name, contig, start, strand, length=300):
        self.genes[name] = (contig, start, start + length - 1, strand)
        self.plant(name, length - 3, "TAA")

    def places(self, gene, position, count):
        contig, start, end, strand = self.genes[gene]
        steps = np.arange(position, position + count)
        return (start - 1 + steps if strand == "+" else end - 1 - steps) % len(self.contigs[contig])

    def plant(self, gene, position, site):
        contig, _, _, strand = self.genes[gene]
        for at, base in zip(self.places(gene, position, len(site)), site):
            self.contigs[contig][at] = base if strand == "+" else reverse(base)

    def read(self, gene, position, count):
        contig, _, _, strand = self.genes[gene]
        bases = "".join(self.contigs[contig][at] for at in self.places(gene, position, count))
        return bases if strand == "+" else reverse(bases)[::-1]

    def write(self, renamed=None):
        files = {"genome": self.folder / "genome.fna", "genes": self.folder / "genome.gff3"}
        records = (f">{(renamed or {}).get(n, n)}\n{''.join(b)}\n" for n, b in self.contigs.items())
        files["genome"].write_text("".join(records))
        lines = [
            f"{contig}\t.\tgene\t{start}\t{end}\t.\t{strand}\t.\tID={name};locus_tag={name}\n"
            for name, (contig, start, end, strand) in self.genes.items()
        ]
        files["genes"].write_text("##gff-version 3\n" + "".join(lines))
        return files

    def table(self, name, columns, rows):
        path = self.folder / f"{name}.tsv"
        pd.DataFrame(rows, columns=columns).to_csv(path, sep="\t", index=False)
        return path

    def network(self, targets):
        return self.table("network", ["regulator", "target"], [("Tf", gene) for gene in targets])

    def sites(self, sequences):
        return self.table("known", ["regulator", "sequence"], [("Tf", s) for s in sequences])


@pytest.fixture
def genome(tmp_path):
    return Genome(tmp_path)


def found(result):
    return set(result["sites"][["target", "position", "strand"]].itertuples(False, None))


def mismatches(bases, consensus):
    return sum(base not in CODES[code] for base, code in zip(bases, consensus))


def mutate(random, site, rate):
    return "".join(random.choice(list("ACGT")) if random.random() < rate else b for b in site)


def test_a_consensus_finds_what_a_plain_search_finds(run, tmp_path):
    genome, consensus = Genome(tmp_path, ("chrA", "plasmid")), "TGRYNWHGAS"
    genome.plant("g3", -100, "N")
    result = run("sites", **genome.write(), consensus=consensus.lower(), mismatches=1)
    expected = {}
    for gene, position in itertools.product(genome.genes, range(-300, 41)):
        bases = genome.read(gene, position, 10)
        strands = zip("+-", (bases, reverse(bases)))
        cost, strand, site = min((mismatches(s, consensus), strand, s) for strand, s in strands)
        if cost <= 1 and "N" not in bases:
            expected[gene, position, strand] = (site, cost, 10 - cost)
    sites = result["sites"]
    assert len(sites) == len(expected) > 50
    for row in sites.itertuples():
        assert (row.sequence, row.mismatches, row.score) == expected[row[1:4]]
        on_contig = "".join(genome.contigs[row.contig][row.start - 1 : row.end])
        same_way = row.strand == genome.genes[row.target][3]
        assert row.sequence == (on_contig if same_way else reverse(on_contig))
    assert sites.score.is_monotonic_decreasing
    assert len(result["promoters"]) == 40
    best = result["promoters"].set_index("target").score
    assert (sites.groupby("target").score.max() == best[sites.target.unique()].sort_index()).all()


def test_p_values_and_scores_equal_a_count_over_all_words(run, genome):
    known = [mutate(genome.random, "TGACCA", 0.1) for _ in range(30)]
    result = run("sites", **genome.write(), sites=genome.sites(known), p=0.02)
    promoters = "".join(genome.read(gene, -300, 350) for gene in genome.genes)
    background = np.array([result.summary["background"][base] for base in "ACGT"])
    both = promoters + reverse(promoters)
    assert background == pytest.approx([both.count(b) / len(both) for b in "ACGT"], abs=1e-4)

    counts = np.array([[[s[i] for s in known].count(b) for b in "ACGT"] for i in range(6)])
    shares = (counts + background) / 31
    assert result["matrices"][list("ACGT")].values == pytest.approx(shares, rel=1e-5)
    assert result["matrices"].bits.values == pytest.approx(2 + (shares * np.log2(shares)).sum(1))

    bits = np.log2(shares / background)
    best = bits.max(1, keepdims=True)
    rounded = best - np.round((best - bits) * 25) / 25
    words = np.array(list(itertools.product(range(4), repeat=6)))
    scores, chances = rounded[np.arange(6), words].sum(1), background[words].prod(1)
    sites = result["sites"]
    assert len(sites) > 100 and sites.p.max() <= 0.02
    for row in sites.drop_duplicates("sequence").itertuples():
        exact = sum(bits[i, "ACGT".index(base)] for i, base in enumerate(row.sequence))
        assert row.score == pytest.approx(exact, abs=0.12)
        assert row.p == pytest.approx(chances[scores >= row.score - 0.01].sum(), rel=1e-5)
    adjusted = sites.p * 20 * 345 * 2 / np.arange(1, len(sites) + 1)
    assert sites.q.values == pytest.approx(adjusted[::-1].cummin()[::-1].clip(0, 1), rel=1e-5)


@pytest.mark.parametrize("consensus", ["TGANNTCA", "TGANNGCA"], ids=["palindrome", "asymmetric"])
def test_random_promoters_match_as_often_as_chance_is_said_to(run, tmp_path, consensus):
    result = run("sites", **Genome(tmp_path, genes=1000).write(), consensus=consensus)
    sites = result["sites"]
    assert len(sites) == pytest.approx(result.summary["sites"]["by_chance"], rel=0.25)
    assert sites.target.nunique() / 1000 == pytest.approx(sites.promoter_p[0], rel=0.25)


def test_an_operon_has_one_promoter_before_its_first_gene(run, genome):
    for gene in "g0", "g2", "g1", "g3":
        genome.plant(gene, -80, SITE)
    rows = [("forward", "g2"), ("forward", "g0"), ("back", "g1"), ("back", "g3")]
    operons = genome.table("operons", ["operon", "gene"], rows)
    inputs = dict(**genome.write(), operons=operons, consensus=SITE)
    result = run("sites", **inputs, network=genome.network(["g2"]), regulator="Tf")
    sites = result["sites"][["target", "operon", "known"]].values.tolist()
    assert sorted(sites) == [["g0", "forward", True], ["g3", "back", False]]
    assert found(run("sites", **inputs, targets=["g1", "g7"])) == {("g3", -80, "+")}


def test_promoters_and_operons_cross_the_origin_of_a_circle(run, genome):
    genome.add_gene("first", "chrA", 21, "+", 90)
    genome.plant("first", -30, reverse(SITE))
    inputs = dict(**genome.write(), consensus=SITE)
    site = run("sites", **inputs, targets="first")["sites"].iloc[0]
    assert (site.position, site.strand, site.start, site.end) == (-30, "-", 19991, 8)
    assert found(run("sites", **inputs, targets="first", topology="linear")) == set()

    genome.add_gene("last", "chrA", 19801, "+", 90)
    genome.plant("last", -50, SITE)
    operons = genome.table("operons", ["operon", "gene"], [("o", "first"), ("o", "last")])
    result = run("sites", **genome.write(), consensus=SITE, operons=operons, targets="o")
    assert found(result) == {("last", -50, "+")}


def test_a_gene_may_cross_the_origin(run, genome):
    genome.add_gene("across", "chrA", 19901, "-")
    genome.plant("across", -40, SITE)
    assert ("across", -40, "+") in found(run("sites", **genome.write(), consensus=SITE))


def test_the_contigs_of_a_draft_are_not_circles(run, tmp_path):
    genome = Genome(tmp_path, [f"piece{i}" for i in range(12)], genes=2)
    genome.add_gene("edge", "piece3", 61, "+", 90)
    genome.plant("edge", -100, SITE)
    genome.plant("edge", -40, SITE)
    result = run("sites", **genome.write(), consensus=SITE, targets="edge")
    assert found(result) == {("edge", -40, "+")}


@pytest.mark.parametrize(
    "renamed",
    [{"NC_1.3": "U00096"}, {"NC_1.3": "gi|5|ref|NC_1.2|", "chrII": "ii"}],
    ids=["the only contig", "versions and prefixes"],
)
def test_contigs_are_matched_under_other_names(run, tmp_path, renamed):
    genome = Genome(tmp_path, list(renamed))
    gene = list(genome.genes)[-1]
    genome.plant(gene, -60, SITE)
    result = run("sites", **genome.write(renamed), consensus=SITE)
    assert found(result) == {(gene, -60, "+")}
    assert "was taken as" in str(result.summary["notes"])


def test_missing_contigs_are_named(run, refused, tmp_path):
    genome = Genome(tmp_path, ["one", "two"])
    message = refused("sites", **genome.write({"one": "left", "two": "right"}), consensus=SITE)
    assert '"one"' in message and '"left"' in message
    result = run("sites", **genome.write({"two": "right"}), consensus=SITE)
    assert re.search(r'20 genes .* "two"', result.summary["warnings"][0])
    assert len(result["promoters"]) == 20


def test_a_genome_of_another_release_is_refused(run, refused, genome):
    codons = ["".join(c) for c in itertools.product("ACGT", repeat=3)]
    sense = [codon for codon in codons if codon not in ("TAA", "TAG", "TGA")]
    for name, (contig, start, _, strand) in list(genome.genes.items()):
        genome.add_gene(name, contig, start - 340, strand, 960)
        genome.plant(name, 0, "".join(genome.random.choice(sense, 319)))
    assert "warnings" not in run("sites", **genome.write(), consensus=SITE).summary
    genome.contigs["chrA"].insert(2000, "AC")
    assert "stop codon" in refused("sites", **genome.write(), consensus=SITE)
    del genome.contigs["chrA"][9000:]
    assert re.search(r"gene g\d+ reaches", refused("sites", **genome.write(), consensus=SITE))


def test_an_annotation_without_places_is_refused(refused, genome):
    genes = genome.table("names", ["id", "name"], [("g1", "abcA"), ("g2", "abcB")])
    message = refused("sites", genome=genome.write()["genome"], genes=genes, consensus=SITE)
    assert "position and strand" in message


@pytest.mark.parametrize(
    "params, cause",
    [
        ({}, "say what to look for"),
        ({"consensus": "ACGXT"}, "character 4"),
        ({"consensus": "NNN"}, "no base but N"),
        ({"consensus": "A" * 65}, "at most 64"),
        ({"consensus": SITE, "upstream": 10, "downstream": 0}, "does not fit"),
        ({"consensus": SITE, "targets": "nobody"}, "nobody"),
        ({"consensus": SITE, "sites": True}, "not both"),
        ({"regulator": "Tf"}, "give a network"),
        ({"regulator": "Other", "network": True}, "no regulator called"),
        ({"regulator": "Tf", "network": True}, "at least 2 promoters"),
        ({"regulator": "Other", "sites": True}, "none of the known sites"),
        ({"sites": True, "mismatches": 1}, "apply to a consensus"),
    ],
)
def test_bad_requests_name_their_cause(refused, genome, params, cause):
    files = {"sites": genome.sites([SITE]), "network": genome.network(["g1"])}
    params = {name: files.get(name, value) for name, value in params.items()}
    assert cause in refused("sites", **genome.write(), **params)


def test_known_sites_are_turned_shifted_and_counted_once(run, genome):
    known = []
    for i in range(12):
        flanked = genome.bases(10) + SITE + genome.bases(10)
        first, end = 10 + (i % 4 == 3) * 2, 28 + (i % 4 == 3) * 2 + (i == 4) * 3
        flanked = flanked[:first].lower() + flanked[first:end] + flanked[end:].lower()
        known.append(reverse(flanked) if i % 2 else flanked)
    sites = genome.sites(known + [known[0], reverse(known[1])])
    matrix = run("sites", **genome.write(), sites=sites, regulator="tf").summary["matrix"]
    assert matrix["sites"] == 12
    assert matrix["consensus"] in (SITE, reverse(SITE))


def test_known_sites_are_chosen_by_name_in_any_case(run, refused, genome):
    rows = [("", "A" * 18), ("Fur", SITE), ("FUR", SITE), ("Crp", "C" * 18)]
    inputs = dict(**genome.write(), sites=genome.table("known", ["regulator", "sequence"], rows))
    summary = run("sites", **inputs, regulator="fur").summary
    assert (summary["matrix"]["sites"], summary["matrix"]["consensus"]) == (2, SITE)
    assert "name no regulator were left out: 1" in str(summary["warnings"])
    assert "none of the known sites" in refused("sites", **inputs, regulator="Typo")
    assert "several regulators" in refused("sites", **inputs)


@pytest.mark.parametrize(
    "site, shape",
    [
        ("TGTGACGNNNNCGTCACA", "palindrome"),
        ("CTGTCACNNNNCTGTCAC", "direct repeat"),
        (SITE, "asymmetric"),
    ],
)
def test_discovery_finds_a_planted_site_in_other_promoters(run, tmp_path, site, shape):
    genome = Genome(tmp_path, genes=150)
    for i in range(20):
        bases = re.sub("N", lambda _: genome.bases(1), mutate(genome.random, site, 0.05))
        position = int(genome.random.integers(-200, -30))
        genome.plant(f"g{i}", position, reverse(bases) if i % 3 else bases)
    network = genome.network([f"g{i}" for i in range(4, 24)])
    result = run("sites", **genome.write(), network=network, regulator="Tf")
    assert result.summary["matrix"]["shape"] == shape
    assert "warnings" not in result.summary
    best = result["promoters"]
    assert set(best[~best.known].target[:4]) == {"g0", "g1", "g2", "g3"}


def test_discovery_admits_to_finding_nothing(run, tmp_path):
    genome = Genome(tmp_path, genes=150)
    network = genome.network([f"g{i}" for i in range(20)])
    result = run("sites", **genome.write(), network=network, regulator="Tf")
    assert "drawn at random" in result.summary["warnings"][0]


def test_results_are_the_same_for_any_processor_threads_and_row_order(tmp_path):
    genome = Genome(tmp_path, genes=140)
    tables = set()
    for threads, level in enumerate(["portable", "avx2", "avx512"], 1):
        genome.genes = dict(reversed(genome.genes.items()))
        network = genome.network(genome.random.permutation([f"g{i}" for i in range(8)]))
        params = dict(**genome.write(), network=network, regulator="Tf", threads=threads)
        result = program.run("sites", tmp_path / level, {"TRND_CPU": level}, **params)
        tables.add(result.path("sites").read_text() + result.path("matrices").read_text())
    assert len(tables) == 1


@pytest.fixture
def ecoli(data):
    files = dict(genome="raw/genome.fna.gz", genes="raw/genome.gff3", operons="operons.tsv")
    return {name: data / "ecoli" / path for name, path in files.items()}


@pytest.mark.parametrize("source", ["network", "sites"])
@pytest.mark.parametrize(
    "regulator, box",
    [("Fur", "AATGATAATNATTATCATT"), ("LexA", "CTGTNNNNNNNNACAG"), ("CRP", "TGTGANNNNNNTCACA")],
)
def test_the_classic_boxes_are_recovered(run, data, ecoli, source, regulator, box):
    files = {"network": "network_6.7.tsv", "sites": "raw/regulondb_6.7/BindingSiteSet.txt"}
    result = run("sites", **ecoli, regulator=regulator, **{source: data / "ecoli" / files[source]})
    likeliest = "".join(result["matrices"][list("ACGT")].idxmax(axis=1))
    allowed = len(box.replace("N", "")) // 8
    windows = [s[i : i + len(box)] for s in (likeliest, reverse(likeliest)) for i in range(len(s))]
    assert min(mismatches(w, box) for w in windows if len(w) == len(box)) <= allowed


def test_a_near_marbox_lies_upstream_of_acref(run, ecoli):
    sites = run("sites", **ecoli, consensus=MARBOX, mismatches=2, targets="acrEF")["sites"]
    columns = ["target_name", "position", "strand", "mismatches"]
    assert sites[columns].values.tolist() == [["acrE", -158, "-", 2]]
