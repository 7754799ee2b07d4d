"""The kind `motifs`, against brute force, igraph and published counts."""
import itertools
import random

import igraph
import numpy as np
import pandas as pd
import pytest

LOOP = igraph.Graph([(0, 1), (0, 2), (1, 2)], directed=True).isoclass()
FAN = igraph.Graph([(0, 2), (0, 3), (1, 2), (1, 3)], directed=True).isoclass()


@pytest.fixture
def write(tmp_path):
    def write(name, rows, columns=("regulator", "target", "sign")):
        path = tmp_path / f"{name}.tsv"
        pd.DataFrame(rows, columns=columns).to_csv(path, sep="\t", index=False)
        return path

    return write


def random_links(seed, regulators, nodes, share):
    """With self-links and mutual ones."""
    draw = random.Random(seed)
    pairs = itertools.product(range(regulators), range(nodes))
    return [(f"n{a}", f"n{b}", draw.choice("+-")) for a, b in pairs if draw.random() < share]


def graph_of(links):
    return igraph.Graph.TupleList([link[:2] for link in links], directed=True).simplify()


def counts(result):
    return result["census"].set_index("motif")["count"].to_dict()


@pytest.mark.parametrize("shape", [(6, 12, 0.5), (12, 14, 0.3), (70, 80, 0.05)])
def test_counts_and_lists_match_brute_force_and_igraph(run, write, shape):
    links = random_links(1, *shape)
    result = run("motifs", network=write("network", links), random_networks=0)
    targets = {a: {t for r, t, _ in links if r == a != t} for a, _, _ in links}
    loops = {
        (a, b, z) for a in targets for b in targets[a] for z in targets[a] & targets.get(b, set())
    }
    fans = {
        (frozenset(pair), frozenset(shared))
        for pair in itertools.combinations(targets, 2)
        for shared in itertools.combinations(targets[pair[0]] & targets[pair[1]], 2)
    }
    assert counts(result) == {
        "feed_forward": len(loops),
        "bi_fan": len(fans),
        "feed_forward_induced": graph_of(links).motifs_randesu(3)[LOOP],
        "bi_fan_induced": graph_of(links).motifs_randesu(4)[FAN],
        "self_regulation": sum(a == b for a, b, _ in links),
    }
    assert {tuple(row[:3]) for row in result["feed_forward"].values} == loops
    assert {(frozenset(row[:2]), frozenset(row[2:4])) for row in result["bi_fan"].values} == fans
    assert result["census"].z.isna().all()


def test_induced_counts_match_igraph_in_a_sparse_network_with_linked_hubs(run, write):
    hubs = [(f"n{a}", f"hub{b}", "+") for a in range(75) for b in range(3) if (a + b) % 20]
    between = [("hub0", "hub1", "+"), ("hub1", "hub2", "+"), ("hub2", "hub1", "+")]
    links = hubs + between + random_links(1, 75, 75, 0.015)
    found = counts(run("motifs", network=write("network", links), random_networks=0))
    assert found["feed_forward_induced"] == graph_of(links).motifs_randesu(3)[LOOP]
    assert found["bi_fan_induced"] == graph_of(links).motifs_randesu(4)[FAN]


def test_loops_get_the_types_of_mangan_and_alon(run, write):
    """The signs are those of X to Y, Y to Z and X to Z."""
    types = {"+++": "coherent_1", "-+-": "coherent_2", "+--": "coherent_3", "--+": "coherent_4"}
    types |= {"+-+": "incoherent_1", "---": "incoherent_2", "++-": "incoherent_3"}
    types |= {"-++": "incoherent_4", "+?+": "unsigned"}
    links = [
        (f"{a}_{name}", f"{b}_{name}", sign)
        for signs, name in types.items()
        for (a, b), sign in zip(["xy", "yz", "xz"], signs)
    ]
    result = run("motifs", network=write("network", links))
    loops = result["feed_forward"]
    assert dict(zip(loops.sign_r1_r2 + loops.sign_r2_t1 + loops.sign_r1_t1, loops.type)) == types
    assert dict(result["feed_forward_types"].values) == dict.fromkeys(types.values(), 1)


def test_random_networks_are_like_those_of_igraph(run, write):
    links = random_links(2, 10, 40, 0.15) + [("n0", f"n{i}", "+") for i in range(1, 25)]
    result = run("motifs", network=write("network", links))
    graph, theirs = graph_of(links), []
    random.seed(1)
    for _ in range(300):
        graph.rewire(20 * graph.ecount())
        theirs.append((graph.motifs_randesu(3)[LOOP], graph.motifs_randesu(4)[FAN]))
    census = result["census"].set_index("motif")
    for name, sample in zip(["feed_forward_induced", "bi_fan_induced"], np.array(theirs).T):
        row, ours = census.loc[name], result["random_networks"][name]
        assert row.random_mean == pytest.approx(sample.mean(), abs=0.25 * sample.std())
        assert row.random_sd == pytest.approx(sample.std(), rel=0.2)
        assert row.z == pytest.approx((row["count"] - ours.mean()) / ours.std(), rel=1e-5)
        assert row.p == pytest.approx((1 + (ours >= row["count"]).sum()) / 1001)


def test_a_node_is_an_operon_and_a_regulator_is_that_of_its_gene(run, write):
    links = [
        ("Top", "marR", "+"),
        ("MarR", "marA", "-"),
        ("Top", "acrB", "+"),
        ("MarA", "acrA", "+"),
    ]
    operons = [("marRA", "marR"), ("marRA", "marA"), ("acrAB", "acrA"), ("acrAB", "acrB")]
    network = write("network", links)
    assert counts(run("motifs", network=network))["feed_forward"] == 0
    result = run("motifs", network=network, operons=write("operons", operons, ["operon", "gene"]))
    assert result["feed_forward"].values[:, :3].tolist() == [["Top", "MarA/MarR", "acrAB"]]
    assert result["self_regulation"].values.tolist() == [["MarA/MarR", "marRA", "-"]]


def test_regulators_without_genes_get_a_warning(run, write):
    result = run("motifs", network=write("network", [("Fur", "b0001", "-"), ("CRP", "b0683", "+")]))
    assert "feed-forward loops may be missed" in " ".join(result.summary["warnings"])


def test_millions_of_bi_fans_are_counted_and_paged(run, write):
    network = write("network", [(f"r{a}", f"g{b}", "+") for a in range(20) for b in range(500)])
    result = run("motifs", network=network, random_networks=3, size=10, skip=23_702_495)
    assert counts(result)["bi_fan"] == counts(result)["bi_fan_induced"] == 23_702_500
    assert len(result["bi_fan"]) == 5
    assert result["bi_fan"].values[-1, :4].tolist() == ["r18", "r19", "g498", "g499"]
    assert "5 of 23702500" in " ".join(result.summary["notes"])


def test_repeats_order_threads_and_vectors_change_nothing(run, write):
    links = random_links(3, 10, 40, 0.2)
    first = run("motifs", network=write("once", links), random_networks=50, threads=1)
    params = {"network": write("twice", 2 * links[::-1]), "random_networks": 50, "threads": 3}
    second = run("motifs", env={"TRND_CPU": "portable"}, **params)
    for table in "census", "feed_forward", "bi_fan", "random_networks":
        assert first.path(table).read_bytes() == second.path(table).read_bytes()


def test_another_seed_gives_other_random_networks(run, write):
    params = {"network": write("network", random_links(3, 10, 40, 0.2)), "random_networks": 20}
    first, second = (run("motifs", seed=seed, **params)["random_networks"] for seed in (1, 2))
    assert (first.bi_fan != second.bi_fan).mean() > 0.5


def test_the_published_counts_of_shen_orr(run, data):
    result = run("motifs", network=data / "shenorr2002/network_with_autoregulation.tsv")
    found = counts(result)
    assert (found["feed_forward"], found["bi_fan"], found["bi_fan_induced"]) == (40, 247, 203)
    assert result["census"].z[0] > 8
