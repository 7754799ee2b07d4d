"""The search of `trnd run sites`, with Biopython's compiled matrix scan.

usage: biopython_sites.py GENOME.fna GENES.tsv SITES.tsv OUT.tsv
"""
import csv
import sys
from typing import Iterator

import numpy as np
from Bio import SeqIO, motifs
from Bio.Seq import Seq

UPSTREAM, DOWNSTREAM = 300, 50


def promoters(genome: str, genes: str) -> Iterator[tuple[str, str]]:
    contigs = {record.id: record.seq for record in SeqIO.parse(genome, "fasta")}
    with open(genes) as file:
        for gene in csv.DictReader(file, delimiter="\t"):
            contig, start, end = contigs[gene["contig"]], int(gene["start"]) - 1, int(gene["end"])
            if gene["strand"] == "+":
                bases = contig[max(start - UPSTREAM, 0) : start + DOWNSTREAM]
            else:
                bases = contig[end - DOWNSTREAM : end + UPSTREAM].reverse_complement()
            yield gene["id"], str(bases).ljust(UPSTREAM + DOWNSTREAM, "N")


def main(genome: str, genes: str, sites: str, out: str) -> None:
    names, sequences = zip(*promoters(genome, genes))
    joined = "N".join(sequences)  # one call for all is Biopython's fastest way
    counts = {base: joined.count(base) for base in "ACGT"}
    background = {base: count / sum(counts.values()) for base, count in counts.items()}
    with open(sites) as file:
        known = [Seq(row["sequence"]) for row in csv.DictReader(file, delimiter="\t")]
    matrix = motifs.create(known).counts.normalize(background).log_odds(background)
    cutoff = matrix.distribution(background, precision=100).threshold_fpr(1e-4)
    with open(out, "w") as file:
        for strand, each in ("+", matrix), ("-", matrix.reverse_complement()):
            scores = each.calculate(joined)
            for at in np.flatnonzero(scores >= cutoff):
                promoter, offset = divmod(int(at), UPSTREAM + DOWNSTREAM + 1)
                print(names[promoter], offset - UPSTREAM, strand, scores[at], sep="\t", file=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
