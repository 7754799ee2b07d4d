"""Models that version 0.1.0 stored must open, and give the outputs that they gave then."""
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

MODELS = Path(__file__).parent / "models"
LOOPS = ["g0:g1:g20", "g2:g5:g33", "g3:g1:g61", "g6:g7:g150"]
FANS = ["g0:g1:g20:g24", "g2:g5:g33:g70", "g3:g1:g61:g12", "g6:g7:g150:g40"]


def write_study(folder, genes):
    """Eight regulators, each with about a quarter of the first 100 genes as targets."""
    random = np.random.RandomState(1)  # whose stream NumPy promises to keep
    effects = random.choice([-1, 0, 1], (genes, 8), p=[0.1, 0.75, 0.15])
    effects[:8] |= np.eye(8, dtype=int)
    effects[100:] = 0
    values = 8 + effects @ random.normal(size=(8, 40)) + random.normal(0, 2, (genes, 40))
    names = [f"g{i}" for i in range(genes)]
    files = {name: folder / f"{name}.tsv" for name in ("expression", "network")}
    expression = pd.DataFrame(values, names).add_prefix("s")
    expression.to_csv(files["expression"], sep="\t", index_label="gene")
    links = [(names[r], names[t], "?+-"[effects[t, r]]) for t, r in np.argwhere(effects)]
    network = pd.DataFrame(links, columns=["regulator", "target", "sign"])
    network.to_csv(files["network"], sep="\t", index=False)
    return files


@pytest.mark.parametrize(
    "model, genes, outputs",
    [
        ("bi_fan-regulon", 200, [0.7141, 0.9122, 0.9715, 0.9846]),
        ("bi_fan-regulon", 4500, [-0.7895, -0.9265, -0.9866, 0.3527]),
        ("feed_forward-regulon", 200, [0.8696, 0.9121, -0.9139, 0.9637]),
        ("feed_forward-all", 200, [-0.114, -0.6558, 0.2331, -0.1201]),
    ],
)
def test_a_stored_model_scores_as_before(run, tmp_path, model, genes, outputs):
    motifs = FANS if model.startswith("bi_fan") else LOOPS
    files = write_study(tmp_path, genes)
    result = run("motif-scan", model=MODELS / f"{model}.tsv", motifs=motifs, **files)
    assert list(result["named"].output) == pytest.approx(outputs, abs=1e-3)
