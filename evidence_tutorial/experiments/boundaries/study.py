"""Table 1 and Figs. 1-5: the data sets, and which network is shown on each."""

import pandas as pd

from evidence_tutorial import EvidenceMLPClassifier
from evidence_tutorial.datasets import Dataset

from ..shared.paper import TABLE_1
from ..shared.sweeps import repeated_sweep, size_ensembles

#: The data set and the number of hidden units in each of the paper's Figs. 1-5.
FIGURES = {
    1: ("xor", 2),
    2: ("yin-yang", 9),
    3: ("tremor", 3),
    4: ("neal", 3),
    5: ("ripley", 3),
}

#: A test error of at most this many per cent counts as solving XOR.
SOLVED = 5


def describe(datasets: dict[str, Dataset]) -> pd.DataFrame:
    """Table 1: return a row a data set, with its origin and dimensions.

    The origin is blank for a data set that is not one of the paper's.
    """
    return pd.DataFrame(
        {
            "dataset": name,
            "origin": TABLE_1[name][0] if name in TABLE_1 else "",
            "inputs": data.n_inputs,
            "classes": data.n_classes,
            "training_rows": len(data.y_train),
            "test_rows": len(data.y_test),
        }
        for name, data in datasets.items()
    )


def train_restarts(
    data: Dataset, *, n_hidden: int, seed: int = 0
) -> list[EvidenceMLPClassifier]:
    """Return ten networks of one size, by the paper's recipe with a single α."""
    (ensemble,) = size_ensembles(data, sizes=[n_hidden], seed=seed)
    return ensemble.networks


def xor_draws(*, seed: int = 0) -> pd.DataFrame:
    """Sweep the sizes on five training sets of XOR, and return a row for each.

    ``two_units`` is the test error of the two-unit network with most evidence, and
    ``larger_solved`` the share of larger networks that solve XOR, both in per cent.
    """
    table = repeated_sweep("xor", seed=seed).set_index(["seed", "n_hidden", "network"])
    two, larger = table.query("n_hidden == 2"), table.query("n_hidden > 2")
    best = two.loc[two.groupby("seed")["log_evidence"].idxmax()].droplevel([1, 2])
    solved = 100.0 * (larger["test_error"] <= SOLVED)
    return pd.DataFrame(
        {
            "two_units": best["test_error"],
            "larger_solved": solved.groupby("seed").mean(),
        }
    )
