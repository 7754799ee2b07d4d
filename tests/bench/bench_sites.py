"""Searching promoters, discovering a matrix, and what a genome adds to the learned ranker."""
import csv
import importlib.util
import random
import shutil
import sys
from pathlib import Path
from typing import Any

from harness import DATA, Bench, command_cost
from shapes import sequence_of

PEER = Path(__file__).parent / "peers/biopython_sites.py"
SITE = "AATGTGATCTAGATCACATT"


def rows(path: Path) -> list[dict[str, str]]:
    with open(path) as file:
        return list(csv.DictReader(file, delimiter="\t"))


def write_sites(path: Path) -> None:
    draw = random.Random(1)
    sites = ("".join(draw.choice(base * 8 + "ACGT") for base in SITE) for _ in range(40))
    path.write_text("regulator\tsequence\n" + "".join(f"Tf\t{site}\n" for site in sites))


def write_promoters(path: Path, files: dict[str, Path], targets: set[str]) -> None:
    genome = "".join(files["genome"].read_text().splitlines()[1:])
    with open(path, "w") as file:
        for gene in rows(files["genes"]):
            if gene["id"] in targets:
                first = int(gene["start"]) - 300 if gene["strand"] == "+" else int(gene["end"]) - 50
                print(f">{gene['id']}", genome[max(first, 0) : first + 350], sep="\n", file=file)


def search(bench: Bench, usual: dict[str, Path], large: dict[str, Path]) -> None:
    sites = bench.folder / "known_sites.tsv"
    write_sites(sites)
    ours = bench.run("sites", "", sites=sites, **sequence_of(usual))
    work = "sites: a matrix against 4,279 promoters, from the files"
    if importlib.util.find_spec("Bio") is None:
        bench.skip(work, "needs python3-biopython")
    else:
        files = [*sequence_of(usual).values(), sites, bench.folder / "peer.tsv"]
        theirs = command_cost([sys.executable, PEER, *files]).cpu_seconds
        bench.compare(work, ours.cpu_seconds, "Biopython", theirs, 2, megabytes=ours.megabytes)
    scaled = bench.run("sites", "", sites=sites, **sequence_of(large))
    bench.growth("sites: the same, ten times the genes", scaled, ours)


def loose_searches(bench: Bench, usual: dict[str, Path], large: dict[str, Path]) -> None:
    searches: dict[str, dict[str, Any]] = {
        "a million matches": {"mismatches": 5},
        "promoters of 4,000": {"mismatches": 1, "upstream": 3000, "downstream": 1000},
    }
    for name, options in searches.items():
        work = f"sites: {name}, ten times the genes"
        params = {"consensus": "TGTGANNNNNNTCACA", **options}
        cost = bench.run("sites", "", **params, **sequence_of(large))
        bench.growth(work, cost, bench.run("sites", "", **params, **sequence_of(usual)))
        if cost.seconds > 1:
            bench.on_two_threads(work, "sites", **params, **sequence_of(large))


def discovery(bench: Bench, usual: dict[str, Path]) -> None:
    links = rows(usual["network"])
    regulators = [link["regulator"] for link in links]
    largest = max(sorted(set(regulators)), key=regulators.count)
    inputs = dict(network=usual["network"], operons=usual["operons"], **sequence_of(usual))
    ours = bench.run("sites", "", regulator=largest, **inputs)
    promoters = rows(bench.folder / "out/promoters.tsv")
    targets = {row["target"] for row in promoters if row["known"] == "true"}
    work = f"sites: discovery in {len(targets)} promoters, and the search"
    if shutil.which("glam2") is None:
        bench.skip(work, "needs glam2")
        return
    write_promoters(bench.folder / "promoters.fna", inputs, targets)
    theirs = command_cost(["glam2", "-2", "-r", "1", "n", bench.folder / "promoters.fna"])
    bench.compare(work, ours.cpu_seconds, "GLAM2, one run of its usual ten", theirs.cpu_seconds, 2)


def ranker(bench: Bench) -> None:
    work = "learned: E. coli with its genome"
    if not DATA.is_dir():
        bench.skip(work, "needs the real data")
        return
    inputs = {
        "expression": DATA / "precise1k_ddb/expression.tsv",
        "network": DATA / "ecoli/network_13.5.tsv",
        "operons": DATA / "ecoli/operons.tsv",
        "genes": DATA / "ecoli/raw/genome.gff3",
        "regulators": DATA / "ecoli/regulators.tsv",
    }
    plain = bench.run("reconstruct", "", method="learned", **inputs)
    ours = bench.run(
        "reconstruct", "", method="learned", genome=DATA / "ecoli/raw/genome.fna.gz", **inputs
    )
    bench.compare(
        work, ours.cpu_seconds, "without it", plain.cpu_seconds, most=3, megabytes=ours.megabytes
    )


def measure(bench: Bench) -> None:
    usual = bench.organism(samples=24)
    large = bench.organism(genes=42790, samples=24)
    search(bench, usual, large)
    loose_searches(bench, usual, large)
    discovery(bench, usual)
    ranker(bench)
