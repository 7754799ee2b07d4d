"""The census, Kendall's tau, cross-validation and the scan: beside their peers, and at scale."""
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import igraph
import numpy as np
import pandas as pd
from harness import DATA, TRND, Bench, Cost, function_seconds, options
from peers import motifs_numpy
from sklearn.metrics import roc_auc_score

Files = dict[str, Any]
Jobs = dict[str, dict[str, Any]]  # parameters, by kind
LONG_JOB = 0.8  # seconds, with room for a slower machine to take one
LEVELS = [("", 1.0), ("avx2", 0.5)]  # a cap on the vector level, and the share of a floor it owes


def label(work: str, cpu: str) -> str:
    return f"{work}, {cpu}" if cpu else work


def organism(bench: Bench, genes: int = 4279, samples: int = 466, regulators: int = 136) -> Files:
    """Dense enough for thousands of motifs. With no operons given, each gene is one."""
    out = bench.folder / f"motifs-{genes}-{samples}-{regulators}"
    if not out.exists():
        sizes = options(out=out, genes=genes, samples=samples, regulators=regulators, density=2)
        subprocess.run([TRND, "simulate", *sizes], check=True, capture_output=True)
    return {name: out / f"{name}.tsv" for name in ("expression", "network")}


def table(path: Path, **how: Any) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", **how)


def quickest(bench: Bench, stages: list[str], kind: str, cpu: str, **params: Any) -> Cost:
    """Stages of a few milliseconds are timed by the clock, and so need more tries."""
    costs = [bench.run(kind, cpu, **params) for _ in range(5)]
    return min(costs, key=lambda cost: cost.stage(*stages))


def train(bench: Bench, **params: Any) -> Path:
    """The model's file."""
    out = Path(tempfile.mkdtemp(dir=bench.folder))
    words = [TRND, "run", "motif-train", *options(out=out, **params)]
    subprocess.run(words, check=True, capture_output=True)
    return out / "model.tsv"


def regulators_and_targets(files: Files, count: int) -> tuple[list[str], list[str]]:
    """The regulators in the order of a motif's nodes, and `count` other genes."""
    network = table(files["network"])
    sizes = network.groupby("regulator").size().sort_values(ascending=False, kind="stable")
    return list(sizes.index), sorted(set(network.target) - set(sizes.index))[:count]


def census(bench: Bench) -> None:
    work = "motifs: RegulonDB 6.7 and 1,000 random networks"
    if not DATA.is_dir():
        return bench.skip(work, "no real data")
    files: Files = {name: DATA / f"ecoli/{name}.tsv" for name in ("regulators", "operons")}
    network = DATA / "ecoli/network_6.7.tsv"
    cost = bench.run("motifs", network=network, **files)
    operon = table(files["operons"]).groupby("gene").operon.first()
    gene = table(files["regulators"], index_col=0).genes.str.split(",").str[0]
    links = table(network)[["regulator", "target"]].replace({"regulator": gene.to_dict()})
    graph = igraph.Graph.TupleList(links.applymap(lambda g: operon.get(g, g)).values, directed=True)
    theirs = function_seconds(lambda: graph.simplify().motifs_randesu(4))
    peer = "igraph, one 4-node census"
    bench.compare(work, cost.cpu_seconds, peer, theirs, floor=2, megabytes=cost.megabytes)


def kendall(bench: Bench) -> None:
    """A feed-forward scan of 64 targets measures their pairs with the 136 regulators, and those
    among the regulators; pcaPP's time for all pairs of the 200 is scaled to as many."""
    files = organism(bench)
    regulators, targets = regulators_and_targets(files, 64)
    rows = table(files["expression"], index_col=0).loc[regulators + targets]
    assert (rows.nunique(axis=1) < rows.shape[1]).all(), "the rows should have ties"
    rows.to_csv(bench.folder / "rows.tsv", sep="\t")
    command = ["Rscript", Path(__file__).parent / "peers/kendall.R", bench.folder / "rows.tsv"]
    theirs = float(subprocess.check_output(list(map(str, command))))
    theirs *= 1 - len(targets) * (len(targets) - 1) / (len(rows) * (len(rows) - 1))
    model = train(bench, features="k", repeats=1, **files)
    for cpu, owed in LEVELS:
        params = {"model": model, "targets": targets, "random_operons": 0, **files}
        cost = quickest(bench, ["features"], "motif-scan", cpu, **params)
        work = label("Kendall: 200 genes x 466 samples, with ties", cpu)
        bench.compare(work, cost.stage("features"), "pcaPP::cor.fk", theirs, floor=20 * owed)


def cross_validation(bench: Bench) -> None:
    """With random folds the table `examples` has every example and its fold, for the peer."""
    files = organism(bench, genes=1200, samples=120, regulators=40)
    params = {"motif": "bi_fan", "features": "all", "folds": "random", "repeats": 2, **files}
    costs = [
        quickest(bench, ["cross-validation"], "motif-train", cpu, **params) for cpu, _ in LEVELS
    ]
    examples = table(bench.folder / "out/examples.tsv")
    expression = table(files["expression"], index_col=0)
    nodes = np.array([expression.index.get_indexer(examples.iloc[:, i]) for i in range(4)])
    sizes = table(files["network"]).regulator.value_counts()
    turn = sizes[examples.regulator_1].values < sizes[examples.regulator_2].values
    nodes[:2] = np.where(turn, nodes[1::-1], nodes[:2])
    features = motifs_numpy.bi_fan_features(motifs_numpy.correlations(expression.values), [*nodes])
    wanted = np.where(examples["class"] == "motif", -1, 1)
    outputs = np.zeros(len(examples))

    def peer() -> None:
        for rows in examples.groupby("repeat").indices.values():
            folds = examples.fold.values[rows] - 1
            outputs[rows] = motifs_numpy.cross_validate(features[:, rows], wanted[rows], folds)

    theirs = function_seconds(peer)
    assert abs(roc_auc_score(wanted, outputs) - roc_auc_score(wanted, examples.output)) < 0.02
    for (cpu, owed), cost in zip(LEVELS, costs):
        work = label(f"motif-train: {len(examples) // 2:,} bi-fans, all, 20 folds", cpu)
        bench.compare(work, cost.stage("cross-validation"), "NumPy", theirs, floor=5 * owed)


def scan(bench: Bench) -> None:
    files = organism(bench)
    regulators, targets = regulators_and_targets(files, 160)
    model = train(bench, motif="bi_fan", features="all", repeats=1, **files)
    rows = table(files["expression"], index_col=0).loc[regulators + targets[:16]].values
    peer = motifs_numpy.Model(model)
    theirs = function_seconds(lambda: motifs_numpy.scan(peer, rows, len(regulators)))
    accepted = motifs_numpy.scan(peer, rows, len(regulators))[0]
    params: dict[str, Any] = {"model": model, "random_operons": 0, **files}
    for cpu, owed in LEVELS:
        cost = quickest(
            bench, ["features", "scan"], "motif-scan", cpu, targets=targets[:16], **params
        )
        assert abs(cost.summary["scan"]["accepted"] - accepted) <= 1 + accepted / 100
        work = label("motif-scan: 16 targets x 136 regulators, all", cpu)
        bench.compare(work, cost.stage("features", "scan"), "NumPy", theirs, floor=10 * owed)
    large = bench.run("motif-scan", targets=targets, **params)
    work = "motif-scan: MB for 100 times the candidates"
    bench.compare(work, large.megabytes, "16 targets", cost.megabytes, most=1.5)


def correlation_jobs(bench: Bench, files: Files) -> Jobs:
    """With the default features, bench_interfaces.py times these on every shape."""
    training = {"motif": "bi_fan", "features": "all", **files}
    targets = regulators_and_targets(files, 16)[1]
    scanning = {"model": train(bench, **training), "targets": targets, **files}
    return {"motif-train": training, "motif-scan": scanning}


def scaling(bench: Bench) -> None:
    jobs = correlation_jobs(bench, organism(bench))
    usual = {kind: bench.run(kind, **params) for kind, params in jobs.items()}
    for what, size in ("genes", 42790), ("samples", 4660):
        for kind, params in correlation_jobs(bench, organism(bench, **{what: size})).items():
            work, cost = f"{kind} all: ten times the {what}", bench.run(kind, **params)
            bench.growth(work, cost, usual[kind])
            if cost.seconds > LONG_JOB:
                bench.on_two_threads(work, kind, **params)


def wide_scans(bench: Bench) -> None:
    files = organism(bench)
    genes = list(table(files["expression"], usecols=[0]).iloc[:, 0])
    for work, motif, features, targets in [
        ("loops of every gene, all", "feed_forward", "all", genes),
        ("bi-fans of 350 genes, regulon", "bi_fan", "regulon", genes[:350]),
    ]:
        model = train(bench, motif=motif, features=features, repeats=1, **files)
        params = {"model": model, "targets": targets, **files}
        bench.on_two_threads(f"motif-scan: {work}", "motif-scan", **params)


def random_network(bench: Bench, regulators: int, links: int) -> Path:
    nodes = np.random.default_rng(1).integers([regulators, 20_000], size=(links, 2))
    names = pd.DataFrame(np.char.add("g", nodes.astype(str)), columns=["regulator", "target"])
    path = bench.folder / f"network-{regulators}-{links}.tsv"
    names.to_csv(path, sep="\t", index=False)
    return path


def large_census(bench: Bench) -> None:
    """The time for a link should not grow much with the network."""
    networks = random_network(bench, 150, 50_000), random_network(bench, 1500, 500_000)
    small, large = (bench.run("motifs", network=each, random_networks=10) for each in networks)
    work, peer = "motifs: 1,500 regulators, 500,000 links", "a tenth of each"
    bench.compare(work, large.seconds, peer, small.seconds, most=15, megabytes=large.megabytes)
    bench.on_two_threads(work, "motifs", network=networks[1], random_networks=100)


def measure(bench: Bench) -> None:
    for part in census, kendall, cross_validation, scan, scaling, wide_scans, large_census:
        part(bench)
