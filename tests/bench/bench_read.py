"""Every reader, through `trnd read`, beside data.table::fread on the same file."""
import gzip
import shutil
import subprocess
from pathlib import Path
from typing import Optional

import numpy as np
import pandas as pd

from harness import TRND, Bench, Cost, command_cost

GENES, SAMPLES = 4300, 1000
FREAD = """
file <- commandArgs(TRUE)[1]
read <- function() data.table::fread(file, nThread = 1, showProgress = FALSE)
cat(min(replicate(5, system.time(read())[["elapsed"]])))
"""


def read_cost(kind: str, path: Path) -> Cost:
    return command_cost([TRND, "read", kind, path], repeats=5)


def beside_fread(
    bench: Bench, work: str, kind: str, path: Path, floor: Optional[float] = None
) -> Cost:
    """Ours is a whole process, with its checks; fread is timed within R, warm."""
    cost = read_cost(kind, path)
    peer = shutil.which("Rscript") and subprocess.run(
        ["Rscript", "-e", FREAD, path], capture_output=True, text=True
    )
    if peer and peer.returncode == 0:
        seconds = max(float(peer.stdout), 0.001)
        bench.compare(work, cost.seconds, "fread", seconds, floor=floor, megabytes=cost.megabytes)
    else:
        bench.skip(work, "no data.table")
    return cost


def beside_command(bench: Bench, work: str, kind: str, path: Path, *command: str) -> None:
    cost = read_cost(kind, path)
    peer = command_cost([*command, path])
    bench.compare(work, cost.seconds, " ".join(command), peer.seconds, megabytes=cost.megabytes)


def repeat_rows(lines: list[str], path: Path) -> None:
    rows = (f"{copy}{line}\n" for copy in range(10) for line in lines[1:])
    path.write_text(lines[0] + "\n" + "".join(rows))


def repeat_columns(lines: list[str], path: Path) -> None:
    header = "gene" + "".join(f"\ts{i}" for i in range(10 * SAMPLES))
    rows = (line + line[line.index("\t") :] * 9 for line in lines[1:])
    path.write_text("\n".join([header, *rows]))


def measure_expression(bench: Bench) -> None:
    random = np.random.default_rng(1)
    logs = pd.DataFrame(
        random.normal(8, 2, (GENES, 1)) + random.normal(size=(GENES, SAMPLES)),
        pd.Index([f"g{i}" for i in range(GENES)], name="gene"),
        [f"s{i}" for i in range(SAMPLES)],
    )
    path = bench.folder / "read.tsv"
    text = logs.round(3).to_csv(sep="\t")
    path.write_text(text)
    usual = beside_fread(bench, "read 4,300 x 1,000, three decimals", "expression", path, floor=1)
    matrix = GENES * SAMPLES * 4 / 2**20
    bench.compare("read 4,300 x 1,000: peak MB", usual.megabytes, "the matrix", matrix, most=3)

    for side, repeat in (("genes", repeat_rows), ("samples", repeat_columns)):
        repeat(text.splitlines(), path)
        cost = read_cost("expression", path)
        work = f"read ten times the {side}"
        bench.compare(
            work, cost.seconds, "4,300 x 1,000", usual.seconds, most=15, megabytes=cost.megabytes
        )

    path.write_bytes(gzip.compress(text.encode(), 1))
    beside_command(bench, "read 4,300 x 1,000, gzipped", "expression", path, "gzip", "-dc")
    logs.to_csv(path)
    beside_fread(bench, "read 4,300 x 1,000, 17 digits", "expression", path, floor=1)
    (2**logs).astype(int).to_csv(path, sep="\t")
    beside_fread(bench, "read and normalise 4,300 x 1,000 counts", "expression", path)
    (2 ** (logs - 10)).astype(int).to_csv(path, sep="\t")
    beside_fread(bench, "read and normalise 4,300 x 1,000 sparse counts", "expression", path)
    book = bench.folder / "read.xlsx"
    logs.iloc[:, :20].to_excel(book)
    beside_command(bench, "read 4,300 x 20 from xlsx", "expression", book, "xlsx2csv")


def measure_tables(bench: Bench) -> None:
    path = bench.folder / "read.tsv"
    tables = {
        "network": (500_000, "regulator\ttarget\tsign", "R{1}\tg{2}\t+"),
        "operons": (43_000, "operon\tgene", "o{1}\tg{0}"),
        "genes": (43_000, "id\tname\tsynonyms\tstart\tend", "g{0}\tn{0}\ta{0},b{0}\t{0}\t{0}9"),
        "regulators": (43_000, "regulator\tgenes", "R{0}\tg{0},g{2}"),
        "samples": (20_000, "sample\tbatch", "s{0}\tb{1}"),
        "sites": (43_000, "regulator\tsequence", "R{1}\tacgtTGTGATCTAGATCACAacgt"),
    }
    for kind, (count, header, row) in tables.items():
        rows = (row.format(i, i % 1499, i % 40_009) for i in range(1, count + 1))
        path.write_text("\n".join([header, *rows]))
        beside_fread(bench, f"read {count:,} rows of {kind}", kind, path)

    feature = "c\t.\t{1}\t{0}00\t{0}89\t.\t+\t.\tID={1}{0};Name=n{0};locus_tag=g{0};product=p {0}\n"
    features = (feature.format(i, kind) for i in range(1, 43_001) for kind in ("gene", "CDS"))
    path.write_text("".join(features))
    beside_fread(bench, "read GFF3 of 43,000 genes", "genes", path)
    path.write_text(">c\n" + ("ACGTTGCA" * 10 + "\n") * 575_000)
    beside_fread(bench, "read FASTA of 46 million bases", "genome", path)


def measure(bench: Bench) -> None:
    measure_expression(bench)
    measure_tables(bench)
