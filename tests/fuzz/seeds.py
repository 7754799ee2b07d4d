"""Writes a small file of each format into a folder, for the fuzzer to start from."""
import gzip
import io
import sys
import zipfile
from pathlib import Path

ROWS = "".join(f"g{i}\t{i * 7 % 11}\t{i * 5 % 13}0\t{i + 1}\t9\t{i % 4}\t77\n" for i in range(24))
TEXTS = [
    "gene\ta\tb\tc\td\te\tf\n" + ROWS,
    ROWS,
    "Table S1\n\n;name;µ1;µ2\ng1;thrA;1,5;-2,25\ng2;thrB;NA;1.234,5\ng1;;3;4\n",
    '"a" "b"\n"g1" 0.12345678901234567 1e-3\n"g2" -1 2\n',
    "sample,g1,g2,g3,g4\r\ns1,1.5,8,3,100\r\ns2,1.25,9,3,200\r\n",
    "#NAMES\ta\tb\nx\t1.5\t\ny\t\t2\nx\t3\t4\n",
    "#1.3\n2\t2\t1\t1\nid\tsymbol\ta\tb\ndose\tna\t1\t2\np1\tx\t1.5\t2\np2\ty\t3\t4\n",
    '!Series_title\t"x"\n"ID_REF"\t"GSM1"\t"GSM2"\n"p1"\t400.5\t20\n"p2"\t7\t90\n',
    "^DATASET = GDS1\nID_REF\tIDENTIFIER\tGSM1\tGSM2\np1\tx\t1.5\tnull\np2\ty\t3\t4\n",
    "^SERIES = GSE1\n^PLATFORM = GPL1\n!platform_table_begin\nID\tORF\n1\tb1\n"
    + "".join(f"^SAMPLE = GSM{i}\n!sample_table_begin\nID_REF\tVALUE\n1\t{i}.5\n" for i in (1, 2)),
    "# Program:featureCounts\nGeneid\tChr\tLength\ta\tb\ng1\t1;1\t9\t0\t5\ng2\t2\t8\t7\t3\n",
    "regulator,gene_id,effect,evidence,source\nA;B,g1,+,1.0,sigma\nC,g2,repression,,sRNA\n",
    "# (1) Sigma Factor name\n# (2) Gene regulated by it\n# (3) Blattner\nSigma1,Sigma2\tx\t+\tb\n",
    "tf\ttargets\tweight\nA\tg1,g2\t-1\nB\tg3\t0\n",
    "A pd g1 g2\nB pp g3\nC\n",
    "A\tna\tg1\tg2\tg3\nB\ta set\tg3\n",
    "A\tg1\t1\nA\tg2\t0\n",
    "A\tB\ng1\t0\t1\ng2\t-1\t0\ng3\t0\t0\n",
    "# (1) Operon name\n# (2) Name/Blattner number\nab\ta|b1,b|,\n",
    "locus_tag,gene_name,synonyms,start,end,strand,operon,regulator\nb1,a,x;y,1,9,+,o,A\n",
    "##gff-version 3\nc\t.\tgene\t1\t9\t.\t+\t.\tID=gene-a;Name=x%2C\n"
    'c\t.\tCDS\t20\t29\t.\t+\t0\tgene_id "b"; product "p"\n##FASTA\n>c\nAC\n',
    ">c one\nacgtn\nAC GT\n>d\nRY\n",
    "regulator\tgenes\tcategory\tconditions\nA\ta,b\tx\ty\n",
    "regulator\tsequence\nA\tacGTca\nB\t\n",
    'sample,batch\ns1,"a\nb"\ns2,c\ns2,c\n',
    '<?xml version="1.0"?>\n<graphml><key id="s" attr.name="sign"/><key id="n" attr.name="name"/>'
    '<node id="1"><data key="n">A</data></node>\n'
    '<edge source="1" target="b"><data key="s">+</data></edge></graphml>\n',
    '{"total":2,"rows":[\n{"regulator":"A","target":"b","sign":"-"},\n'
    '{"regulator":"A","target":"c"}]}\n',
    "field\tvalue\nversion\t1\n",
]


def archive() -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as members:
        members.writestr(zipfile.ZipInfo("table.csv"), "a,b")
    return packed.getvalue()


def main(folder: Path) -> None:
    seeds = [text.encode() for text in TEXTS]
    seeds += [TEXTS[2].encode(encoding) for encoding in ("utf-16", "cp1252")]
    seeds += [gzip.compress(seeds[0], mtime=0), archive()]
    folder.mkdir(parents=True)
    for number, seed in enumerate(seeds):
        (folder / str(number)).write_bytes(seed)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
