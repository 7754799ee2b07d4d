"""Every reader, through `trnd read`, beside data.table::fread on the same file.

fread is timed warm, within R. Ours is a whole process, with its checks, less the time of a process
that reads a file of two lines. A reader that does more than parse also gets a row in which
data.table does the chief part of that, such as normalising or finding repeats.
"""
import gzip
import shutil
import subprocess
import time
from pathlib import Path
from typing import NamedTuple, Optional

import numpy as np
import pandas as pd

from harness import TRND, Bench, Cost, command_cost

GENES, SAMPLES = 4300, 1000
REPEATS = 15
# No other program reads these tables as trnd must, so data.table is only a baseline for them.
NAMES_FLOOR = 1.5
FREAD = """
suppressMessages(library(data.table))
setDTthreads(1)
then <- parse(text = commandArgs(TRUE)[2])
seconds <- function() {
    gc()
    start <- Sys.time()
    d <- fread(commandArgs(TRUE)[1], showProgress = FALSE)
    eval(then)
    as.numeric(Sys.time() - start, units = "secs")
}
cat(min(replicate(7, seconds())))
"""


class Peer(NamedTuple):
    """What data.table does after fread has made the table `d`, and our floor against that."""

    name: str = "fread"
    code: str = "d"
    floor: Optional[float] = None


def read_cost(kind: str, path: Path) -> Cost:
    return command_cost([TRND, "read", kind, path])


def read_seconds(kind: str, path: Path, cpu: str = "") -> float:
    """Without the start and end of a process. The two take turns, so that noise meets both."""
    tiny = path.with_name("tiny.tsv")
    tiny.write_text("operon\tgene\no\tg\n")

    def seconds(*words: object) -> float:
        command = ["env", *([f"TRND_CPU={cpu}"] if cpu else []), TRND, "read", *words]
        start = time.perf_counter()
        subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start

    whole, bare = zip(*((seconds(kind, path), seconds("operons", tiny)) for _ in range(REPEATS)))
    return float(min(whole) - min(bare))


def beside_fread(
    bench: Bench, work: str, kind: str, path: Path, *peers: Peer, cpu: str = ""
) -> None:
    ours, megabytes = read_seconds(kind, path, cpu), read_cost(kind, path).megabytes
    for peer in peers:
        done = shutil.which("Rscript") and subprocess.run(
            ["Rscript", "-e", FREAD, path, peer.code], capture_output=True, text=True
        )
        if done and done.returncode == 0:
            theirs = float(done.stdout)
            bench.compare(work, ours, peer.name, theirs, floor=peer.floor, megabytes=megabytes)
        else:
            bench.skip(work, "no data.table")


def beside_command(bench: Bench, work: str, kind: str, path: Path, *command: str) -> None:
    cost = read_cost(kind, path)
    peer = command_cost([*command, path])
    bench.compare(work, cost.seconds, " ".join(command), peer.seconds, megabytes=cost.megabytes)


def expression_beside_fread(bench: Bench, work: str, path: Path, *peers: Peer) -> None:
    beside_fread(bench, work, "expression", path, *peers)
    halved = [peer._replace(floor=peer.floor / 2) for peer in peers if peer.floor]
    beside_fread(bench, f"{work}, AVX2", "expression", path, *halved, cpu="avx2")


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
    expression_beside_fread(bench, "read 4,300 x 1,000, three decimals", path, Peer(floor=2))
    usual = read_cost("expression", path)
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
    expression_beside_fread(bench, "read 4,300 x 1,000, 17 digits", path, Peer(floor=2))
    code = "for (j in 2:ncol(d)) set(d, j = j, value = log2(d[[j]] * (1e6 / sum(d[[j]])) + 1))"
    peers = Peer(), Peer("fread, scaling by totals, log2", code, floor=2)
    for name, counts in ("counts", 2**logs), ("sparse counts", 2 ** (logs - 10)):
        counts.astype(int).to_csv(path, sep="\t")
        expression_beside_fread(bench, f"read and normalise 4,300 x 1,000 {name}", path, *peers)
    book = bench.folder / "read.xlsx"
    logs.iloc[:, :20].to_excel(book)
    beside_command(bench, "read 4,300 x 20 from xlsx", "expression", book, "xlsx2csv")


class Table(NamedTuple):
    kind: str
    rows: int
    header: str
    row: str
    same_work: Peer


TABLES = [
    Table(
        "network",
        500_000,
        "regulator\ttarget\tsign",
        "R{1}\tg{2}\t+",
        Peer(
            "fread, counting names, pairs and signs",
            "uniqueN(d, by = 1:2); uniqueN(d$regulator); uniqueN(d$target); d[, .N, by = sign]",
            floor=NAMES_FLOOR,
        ),
    ),
    Table(
        "operons",
        43_000,
        "operon\tgene",
        "o{1}\tg{0}",
        Peer("fread, counting names", "uniqueN(d$operon); uniqueN(d$gene)", floor=NAMES_FLOOR),
    ),
    Table(
        "genes",
        43_000,
        "id\tname\tsynonyms\tstart\tend",
        "g{0}\tn{0}\ta{0},b{0}\t{0}\t{0}9",
        Peer(
            "fread, finding repeats, cutting lists",
            "uniqueN(d$id); strsplit(d$synonyms, ',', fixed = TRUE)",
            floor=NAMES_FLOOR,
        ),
    ),
    Table(
        "regulators",
        43_000,
        "regulator\tgenes",
        "R{0}\tg{0},g{2}",
        Peer(
            "fread, counting names, cutting lists",
            "uniqueN(d$regulator); strsplit(d$genes, ',', fixed = TRUE)",
            floor=NAMES_FLOOR,
        ),
    ),
    Table(
        "samples",
        20_000,
        "sample\tbatch",
        "s{0}\tb{1}",
        Peer("fread, finding repeats", "anyDuplicated(d$sample)"),
    ),
    Table(
        "sites",
        43_000,
        "regulator\tsequence",
        "R{1}\tacgtTGTGATCTAGATCACAacgt",
        Peer(
            "fread, counting names, checking bases",
            "uniqueN(d$regulator); grepl('[^ACGTacgt]', d$sequence, perl = TRUE)",
            floor=NAMES_FLOOR,
        ),
    ),
]


def measure_tables(bench: Bench) -> None:
    path = bench.folder / "read.tsv"
    for table in TABLES:
        rows = (table.row.format(i, i % 1499, i % 40_009) for i in range(1, table.rows + 1))
        path.write_text("\n".join([table.header, *rows]))
        work = f"read {table.rows:,} rows of {table.kind}"
        beside_fread(bench, work, table.kind, path, Peer(), table.same_work)

    feature = "c\t.\t{1}\t{0}00\t{0}89\t.\t+\t.\tID={1}{0};Name=n{0};locus_tag=g{0};product=p {0}\n"
    features = (feature.format(i, kind) for i in range(1, 43_001) for kind in ("gene", "CDS"))
    path.write_text("".join(features))
    attributes = Peer(
        "fread, cutting attributes", "strsplit(d$V9, ';', fixed = TRUE)", floor=NAMES_FLOOR
    )
    beside_fread(bench, "read GFF3 of 43,000 genes", "genes", path, Peer(), attributes)
    path.write_text(">c\n" + ("ACGTTGCA" * 10 + "\n") * 575_000)
    beside_fread(bench, "read FASTA of 46 million bases", "genome", path, Peer(floor=2))


def measure(bench: Bench) -> None:
    measure_expression(bench)
    measure_tables(bench)
