"""Networks, operons, annotations and genomes, in each layout."""
import csv
import io
import random
from collections import Counter

import networkx
import pytest

SIGNED = [("A", "x", "+"), ("A", "y", "-"), ("B", "z", "+")]
UNSIGNED = [(regulator, target, "?") for regulator, target, _ in SIGNED]


def graphml():
    graph = networkx.DiGraph((r, t, {"sign": sign}) for r, t, sign in SIGNED)
    numbered = networkx.convert_node_labels_to_integers(graph, label_attribute="name")
    return "\n".join(networkx.generate_graphml(numbered))


NETWORKS = [
    ("regulator\ttarget\tsign\nA\tx\t+\nA\ty\t-\nB\tz\t+\n", SIGNED),
    ("Our links\n\nEffect;Target gene;TF\nActivation;x;A\nrepressor;y;A\nup;z;B\n", SIGNED),
    (",regulator,gene_id,effect\n0,A,x,+\n1,A,y,−\n2,B,z,positive regulation\n", SIGNED),
    ('"source" "target" "mor"\n"1" "A" "x" 1\n"2" "A" "y" -1\n"3" "B" "z" 1\n', SIGNED),
    ("source,target,weight\nA,x,0.5\nA,y,-2\nB,z,1\n", SIGNED),
    ("source;target;weight\nA;x;1.250,5\nA;y;-2,5\nB;z;1\n", SIGNED),
    ("Gene1,Gene2,Type\nA,x,+\nA,y,-\nB,z,+\n", SIGNED),
    ("#regulator\ttarget\tsign\nA\tx\t+\nA\ty\t-\nB\tz\t+\n", SIGNED),
    ("A\tx\t+\nA\ty\t-\nB\tz\t+\n", SIGNED),
    ("Faktor\tZiel\tWirkung\nA\tx\t1\nA\ty\t-1\nB\tz\t1\n", SIGNED),
    ("A activates x\nA represses y\nB activates z\nC\n", SIGNED),
    ("A\tB\nx\t1\t0\ny\t-1\t0\nz\t0\t1\n", SIGNED),
    ("TF,x,y,z\nA,1,-1,0\nB,0,,1\n", SIGNED),
    (graphml(), SIGNED),
    ("source,target,is_stimulation,is_inhibition\nA,x,1,0\nA,y,0,1\nB,z,1,0\n", SIGNED),
    ("source,target,is_stimulation,is_inhibition,mor\nA,x,1,1,1\nA,y,0,1,-1\nB,z,0,0,1\n", SIGNED),
    ("regulator,target,type\nA,x,2\nA,y,3\nB,z,2\n", UNSIGNED),
    ("regulator,target,score,site\nA,x,3,ACGT\nA,y,2,\nB,z,1,\n", UNSIGNED),
    ("A x\nA y\nB z\n", UNSIGNED),
    ("A\tx\t1\nA\ty\t1\nB\tz\t1\nB\tx\t0\n", UNSIGNED),
    ("regulatoryGene,targetGene,weight\nA,x,0.5\nA,y,0.2\nB,z,0.1\n", UNSIGNED),
    ("regulator\ttargets\nA\tx, y\nB\tz\n", UNSIGNED),
    ("A\tpd\tx\ty\nB\tpd\tz\n", UNSIGNED),
    ("A\tna\tx\ty\nB\tna\tz\n", UNSIGNED),
    ("A\tits regulon\tx\ty\nB\thttp://example.org\tz\n", UNSIGNED),
    ("gene,A,B\nx,1,0\ny,1,0\nz,0,1\n", UNSIGNED),
]


@pytest.mark.parametrize("text, links", NETWORKS)
def test_each_layout_of_a_network(read, text, links):
    assert read.rows("network", text, "regulator", "target", "sign") == links


def test_odd_names_and_guarded_formulas_survive(read):
    text = 'regulator,target,sign\n\'=cmd(),"g,02",+-\nA,NA,what\nA,g 01,+\nA,g 01,-\n'
    table, report = read("network", text)
    assert list(table.target) == ["g,02", "NA", "g 01", "g 01"]
    assert table.regulator[0] == "'=cmd()"  # guarded once on the way out, not twice
    assert list(table.sign) == ["+-", "?", "+", "-"]
    assert (report["links"], report["rows"]) == (3, 4) and "what" in report["warnings"][0]


def test_a_legend_names_the_columns(read):
    text = (
        "# Columns:\n#\t(1) Sigma Factor name\n#\t(2) Gene regulated by the Sigma Factor\n"
        "#\t(3) Regulatory effect\n#\t(4) Evidence that supports it\n#\t(5) Evidence Type\n#\n"
        "SigA, SigB\tx\tactivator\t[A, B]\tStrong\n"
    )
    rows = read.rows("network", text, "regulator", "target", "sign", "evidence", "kind")
    assert rows == [(name, "x", "+", "strong", "sigma") for name in ("SigA", "SigB")]


def test_letters_of_evidence_are_read_only_where_they_mean_it(read):
    text = "tf\ttarget\t{}\nA\tx\tC\n"
    assert read.rows("network", text.format("confidenceLevel"), "evidence") == [("confirmed",)]
    assert read.rows("network", text.format("confidence"), "evidence") == [("unknown",)]


def test_omnipath_gives_signs_by_flags_and_genes_by_symbols(read):
    text = (
        "source\ttarget\tsource_genesymbol\ttarget_genesymbol\t"
        "is_stimulation\tis_inhibition\ttype\n"
        "P1\tQ1\tAAA\tXXX\tTrue\tFalse\ttranscriptional\n"
        "P1\tQ2\tAAA\tYYY\tTrue\tTrue\ttranscriptional\n"
        "COMPLEX:P2_P3\tQ1\tBBB_CCC\tXXX\tFalse\tTrue\ttranscriptional\n"
        "COMPLEX:P2_P3\tQ2\tBBB_CCC\tYYY\tFalse\tFalse\ttranscriptional\n"
    )
    table, report = read("network", text)
    assert list(table.sign) == ["+", "+-", "-", "?"]
    assert list(table.regulator_genes) == ["AAA", "AAA", "BBB|CCC", "BBB|CCC"]
    assert list(table.target_name) == ["XXX", "YYY"] * 2
    assert report["columns"]["sign"] == "is_stimulation" and "warnings" not in report


def test_the_sizes_of_a_random_network(read):
    draw = random.Random(1)
    names = [f"n{i}" for i in range(40)] + ["weak", "factor"]
    spellings = {str(i / 1000): "+" for i in range(1, 400)} | {"-": "-", "down": "-", "both": "+-"}
    rows = [
        (draw.choice(names[20:]), draw.choice(names), draw.choice([*spellings, *"-" * 200]))
        for _ in range(1500)
    ]
    table, report = read("network", "tf,target,sign\n" + "\n".join(map(",".join, rows)))
    assert list(table.sign) == [spellings[row[2]] for row in rows]
    assert report["links"] == len({row[:2] for row in rows})
    assert (report["regulators"], report["targets"]) == (22, 42)
    signs = Counter(table.sign)
    assert report["signs"] == {
        "activating": signs["+"],
        "repressing": signs["-"],
        "dual": signs["+-"],
    }


@pytest.mark.parametrize("delimiter", "\t,;")
def test_random_fields_are_split_as_python_wrote_them(read, delimiter):
    draw = random.Random(2)

    def field():
        letters = draw.choice(["ab1\u00e9", 'ab "' + delimiter])
        return draw.choice(["", "x" + "".join(draw.choices(letters, k=draw.randrange(20))) + "y"])

    rows = [[f"s{i}", field(), field(), field()] for i in range(500)]
    rows[300][2] = "two\nlines"
    padded = ([draw.choice(["{}", " {}", "{}\u00a0"]).format(text) for text in row] for row in rows)
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([["sample", "a", "b", "c"], *padded])
    assert read("samples", text.getvalue())[0].values.tolist() == rows


def test_a_late_negative_weight_gives_all_rows_their_signs(read):
    text = "tf,target,weight\nA,,1\nA,none,0\n" + "".join(f"A,g{i},0.5\n" for i in range(200))
    table, report = read("network", text)
    assert list(table.sign) == ["?"] * 200 and "weight 0" in report["notes"][0]
    table, report = read("network", text + "B,x,-0.5\n")
    assert list(table.sign) == ["?", *"+" * 200, "-"] and "notes" not in report
    assert "left out: 1, from line 2" in report["warnings"][0]


def test_two_effects_in_a_field_are_dual_and_a_denied_one_is_unknown(read):
    signs = {
        "Activation|Repression": "+-",
        "positive and negative": "+-",
        "inhibits activation": "-",
        "anti-activation": "-",
        "inactivation/repression": "-",
        "derepression, activation": "+",
        "repression (activated by cAMP; Fis)": "-",
        "N/A": "?",
        "not repressed": "?",
    }
    table, report = read("network", "tf\ttarget\teffect\n" + "".join(f"A\tx\t{s}\n" for s in signs))
    assert list(table.sign) == list(signs.values())
    assert report["unknown_effects"] == ["not repressed"]


def test_an_undirected_graph_is_pointed_out(read):
    assert "warnings" not in read("network", graphml())[1]
    undirected = "\n".join(networkx.generate_graphml(networkx.Graph(["Ax", "Bx"])))
    assert "2 edges have no direction" in read("network", undirected)[1]["warnings"][0]


def test_a_regulator_has_one_kind(read):
    text = "regulator,gene_id,source\nA,x,paper\nA,y,db_sRNA\nB;C,x,paper\n"
    rows = read.rows("network", text, "regulator", "kind", "regulator_genes")
    assert rows == [("A", "srna", ""), ("A", "srna", ""), ("B;C", "factor", "B|C")]


@pytest.mark.parametrize(
    "text",
    [
        "operon\tgene\no\ta\no\tb\np\tc\n",
        "o\ta\no\tb\np\tc\n",
        "a\to\nb\to\nc\tp\n",
        "operon\tgene\no\ta\no\tb\np\tc\n-\td\n-\te\nNone\tf\n",
        'Operon,Genes\no,"a, b"\np,c\n',
        ",strand,gene_name,operon\na,+,x,o\nb,+,y,o\nc,-,z,p\nd,-,w,\n",
        "# (1) Operon name\n# (2) Name/Blattner number of its genes\no\tx|a,y|b,\np\tc|,\n",
    ],
)
def test_each_layout_of_operons(read, text):
    assert read.rows("operons", text, "operon", "gene") == [("o", "a"), ("o", "b"), ("p", "c")]


FEATURES = [
    "c\t.\tgene\t1\t90\t.\t+\t.\tID=gene-t1;Name=one;locus_tag=t1;gene_synonym=uno,eins",
    "c\t.\tCDS\t1\t90\t.\t+\t0\tParent=gene-t1;Name=NP_1;locus_tag=t1;product=a%2C b",
    "c\t.\tCDS\t151\t200\t.\t+\t0\tID=x;locus_tag=t2;old_locus_tag=o2",
    "c\t.\tpseudogene\t262\t300\t.\t+\t.\tlocus_tag=t3",
    "c\t.\tpseudogene\t320\t400\t.\t+\t.\tlocus_tag=t3",
    'c\t.\tgene\t401\t500\t.\t-\t.\tgene_id "t4"; gene_name "four";',
    "d\t.\tgene\t501\t600\t.\t-\t.\tID=gene:t5",
    "d\t.\trepeat_region\t1\t9\t.\t+\t.\tID=r",
]


@pytest.mark.parametrize("step", [1, -1])
def test_gff_in_any_order_gives_genes_and_operons(read, step):
    text = "\n".join(FEATURES[::step]) + "\n##FASTA\n>c\nACGT\n"
    columns = "id name synonyms contig start end strand product".split()
    assert read.rows("annotation", text, *columns) == [
        ("t1", "one", "eins|uno", "c", "1", "90", "1", "a, b"),
        ("t2", "", "o2", "c", "151", "200", "1", ""),
        ("t3", "", "", "c", "262", "400", "1", ""),
        ("t4", "four", "", "c", "401", "500", "-1", ""),
        ("t5", "", "", "d", "501", "600", "-1", ""),
    ]
    assert read.rows("operons", text, "operon") == [("t1-t2",)] * 2 + [("t3",), ("t4",), ("t5",)]


def test_gtf_repeats_its_synonyms_and_quotes_its_semicolons(read):
    text = (
        'c\t.\tgene\t1\t90\t.\t+\t.\tgene_id "t1"; gene "one"; gene_synonym "uno"; '
        'gene_synonym "eins"; note "short; gene fragment"; product "a; b";\n'
    )
    rows = read.rows("genes", text, "name", "synonyms", "product")
    assert rows == [("one", "eins|uno", "a; b")]


def test_a_quotation_mark_in_gff3_is_only_text(read):
    text = 'c\t.\tgene\t1\t90\t.\t+\t.\tNote="odd;locus_tag=t1;Name=one;product=5" end\n'
    assert read.rows("genes", text, "id", "name") == [("t1", "one")]


def test_a_gene_in_many_rows_has_all_their_names(read):
    text = "id\tname\tsynonyms\n" + "".join(f"t1\tn{i % 2}\ts{i};s0\n" for i in range(30, 0, -1))
    synonyms = "|".join(["n1", *(f"s{i}" for i in range(31))])
    assert read.rows("genes", text, "id", "name", "synonyms") == [("t1", "n0", synonyms)]


def test_a_gene_table_under_a_row_of_groups(read):
    text = ',,Place,,\nlocus_tag,gene,start,stop,strand\nt1,nanA,"1,200",10,reverse\nt2,NA,,99,+\n'
    rows = read.rows("annotation", text, "id", "name", "start", "end", "strand")
    assert rows == [("t1", "nanA", "10", "1200", "-1"), ("t2", "", "0", "0", "0")]


def test_genes_with_a_dash_for_an_id_are_not_one_gene(read):
    text = "locus_tag,name,start,end,strand\n-,a,1,9,complement\n-,b,11,19,sense\nNA,,21,29,+\n"
    assert read.rows("genes", text, "id", "strand") == [("NA", "1"), ("a", "-1"), ("b", "1")]


def test_a_regulator_column_is_kept_only_where_genes_code_for_it(read):
    table = "id\tname\tregulator\n" + "".join(f"t{i}\tn{i}\t{{}}\n" for i in range(12))
    assert set(read("genes", table.format(*"AABCDEFGHIJK"))[0].codes_for) == set("ABCDEFGHIJK")
    assert set(read("genes", table.format(*"A" * 12))[0].codes_for) == {""}


@pytest.mark.parametrize(
    "text, kind, first",
    [
        ("regulator\tgenes\tconditions\nAB\tb, a\theat;acid\n", "regulators", "AB a|b  acid|heat"),
        ("id,condition\ns1,heat\n", "samples", "s1 heat"),
        ("t1\tone\nt2\ttwo\n", "genes", "t1 one   0 0 0  "),
        ('"x"\n"A"\n"B"\n', "regulators", "A   "),
        ("batch,Sample ID\nb1,s1\nb2,s2\nb2,s2\n", "samples", "s1 b1"),
        ("TF\tsequence\nA\tacGTca\nB\t\n", "sites", "A acGTca "),
        ("regulator\tsite\ttarget\nA\tacgt\tx\n", "sites", "A ACGT x"),
    ],
)
def test_an_annotation_shows_its_kind(read, text, kind, first):
    table, report = read("annotation", text)
    assert (report["kind"], " ".join(table.iloc[0])) == (kind, first)


def test_a_sample_table_from_r_or_with_its_own_word_for_samples(read):
    assert read.rows("samples", '"dose"\n"s1"\t1\n"s2"\t2\n', "sample", "dose")[0] == ("s1", "1")
    assert read.rows("samples", "tube\ttype\ns1\tarray\ns2\t\n", "tube") == [("s1",), ("s2",)]


def test_a_genome(read):
    rows = read.rows("genome", ">c one\r\nacgu\r\nRY N\r\n\r\n>d\r\nT\n>e\nt", "contig", "bases")
    assert rows == [("c", "ACGTNNN"), ("d", "T"), ("e", "T")]


@pytest.mark.parametrize(
    "kind, text, cause",
    [
        ("network", "gene\ta\tb\nx\t1.5\t2\ny\t3\t4\n", "looks like an expression table"),
        ("network", "regulator,sign\nA,+\nB,-\n", "regulator and target"),
        ("network", ",x,y\nx,0,1\ny,0,0\n", "square"),
        ("network", "3 4 2\n6 6 3\n11 6 1\n", "regulator and target"),
        ("network", "regulator,target\nA,x\n,y\n", "line 3, column 1"),
        ("network", "regulator,target\nA,x\nA,y\nB,g,02\n", "line 4, column 3"),
        ("network", graphml()[:-30], "malformed GraphML"),
        ("network", '{"total":1,', "JSON"),
        ("network", "operon\tgene\no\ta\n", "looks like a table of operons"),
        ("operons", "regulator\ttarget\nA\tx\n", "looks like a network"),
        ("annotation", "regulator\ttarget\nA\tx\n", "looks like a network"),
        ("genes", "id,start,end\nt1,1,nine\n", '"nine" is no position'),
        ("genes", FEATURES[0] + "\nc\t.\tgene\t1\n", "line 2"),
        ("genes", f"id\tsynonyms\nt1\t{'a' * 5000}\nt2\tb\n", 'line 2: "t1" has too many'),
        ("samples", "sample,batch\ns1,a\ns1,b\n", '"s1" stands twice'),
        ("sites", "regulator,sequence\nA,ACGT\nA,ACQT\n", "line 3"),
        ("genome", ">p\nMKLE\n", "protein"),
        ("genome", ">c\nA\n>c\nC\n", "two contigs"),
        ("genome", "ACGT\n", "not FASTA"),
        ("model", "a\tb\nc\td\n", "field and value"),
    ],
)
def test_a_refusal_names_its_cause(read, kind, text, cause):
    assert cause in read.refusal(kind, text)


@pytest.mark.parametrize(
    "header", ['"V1","V2"', "TF_symbol,target_symbol", "Who,Regulated gene", "TF,Gene symbol"]
)
def test_a_header_in_other_words_is_no_link(read, header):
    text = header + "\nA,x\nA,y\n"
    assert read.rows("network", text, "regulator", "target") == [("A", "x"), ("A", "y")]
    assert "Line 1 was taken for a header" in read("network", text)[1]["notes"][1]


@pytest.mark.parametrize("effect", ["-", "0.5"])
def test_transferrin_in_the_first_row_is_no_header(read, effect):
    text = f"TF,TFRC,{effect}\nTP53,MDM2,{effect}\n"
    assert read.rows("network", text, "target") == [("MDM2",), ("TFRC",)]


@pytest.mark.parametrize(
    "text",
    [
        "Gene stable ID\tGene name\n11\tJUN\n12\tFOS\n",
        "hgnc_symbol,ensembl_gene_id\nJUN,11\nFOS,12\n",
        '"","ENTREZID","SYMBOL"\n"1","11","JUN"\n"2","12","FOS"\n',
        "#tax_id\tGeneID\tSymbol\tLocusTag\n9606\t11\tJUN\t-\n9606\t12\tFOS\t-\n",
    ],
)
def test_gene_tables_of_biomart_bioconductor_and_ncbi(read, text):
    assert read.rows("genes", text, "id", "name") == [("11", "JUN"), ("12", "FOS")]
