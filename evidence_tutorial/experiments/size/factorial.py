"""Why Fig. 7 keeps rising: the biases' prior and the counting of copies, together."""

from collections.abc import Iterable
from dataclasses import replace
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.model_selection import train_test_split

from evidence_tutorial import Dataset, Recipe, load_dataset
from evidence_tutorial.core.equations import log_symmetry
from evidence_tutorial.datasets import is_available

from ..shared.changes import rescore, training_examples
from ..shared.claims import N_TRAINING_SETS
from ..shared.paper import paper_dataset, paper_sizes
from ..shared.statistics import stack
from ..shared.sweeps import size_ensembles, size_sweep
from .diagnosis import SMALL

#: The four cells: no change, each change alone, and the two together.
CELLS = ("paper", "distinct copies", "bias prior", "both")

#: The weights of the four `CELLS` in each change's mean effect.
EFFECTS = {
    "effect of the bias prior": (-0.5, -0.5, 0.5, 0.5),
    "effect of distinct copies": (-0.5, 0.5, -0.5, 0.5),
}

#: A curve's *rise* is its change from the first of these sizes to the second.
RISE = (4, 8)

#: The paper's problems with two inputs and two classes, on which Fig. 7 keeps rising.
RISING = (*SMALL, "yin-yang")

_BUNDLED = ("supercells", "cells", "jobs", "labour", "mortgages", "species", "votes")


def two_by_two(data: Dataset, **settings: Any) -> pd.DataFrame:
    """Run `size_sweep`, with its `settings`, in each of the four `CELLS`.

    The symmetry term plays no part in training, so two sweeps serve all four. Both
    start from the same weights.

    Returns
    -------
    DataFrame
        A row for each network and ``change``, with the columns of `size_sweep`.
    """
    tables = []
    for free_biases, cells in (True, CELLS[:2]), (False, CELLS[2:]):
        recipe = Recipe.paper(free_biases=free_biases, symmetry="distinct")
        distinct = size_sweep(data, recipe=recipe, **settings)
        term = distinct["n_hidden"].map(log_symmetry)
        evidence = distinct["log_evidence"] - distinct["symmetry"] + term
        full = distinct.assign(symmetry=term, log_evidence=evidence)
        tables += [full.assign(change=cells[0]), distinct.assign(change=cells[1])]
    return stack(tables)


def paper_two_by_two(names: Iterable[str] = SMALL, *, seed: int = 0) -> pd.DataFrame:
    """Run `two_by_two` on those of `names` at hand, with five draws of XOR."""
    return stack(
        two_by_two(paper_dataset(name, seed=s), sizes=paper_sizes(name), seed=s)
        for name in filter(is_available, names)
        for s in range(seed, seed + (N_TRAINING_SETS if name == "xor" else 1))
    )


def unseen_two_by_two(*, seed: int = 0) -> pd.DataFrame:
    """Run `two_by_two` on `unseen_tables`, with 0, 2, 4 and 8 hidden units."""
    tables = unseen_tables(seed=seed)
    return stack(two_by_two(data, sizes=(0, 2, *RISE), seed=seed) for data in tables)


def unseen_tables(*, seed: int = 0) -> list[Dataset]:
    """Return ten real tables that played no part in finding the two changes.

    Seven are bundled with a split. Of the others, a random half is for training.
    """
    path = files("evidence_tutorial.datasets") / "files" / "penguins.csv"
    with path.open("rb") as file:
        birds = pd.read_csv(file).filter(regex=r"\(mm\)|\(g\)|Sex").dropna()
    wholes = {
        "Penguins": (birds.drop(columns="Sex"), birds["Sex"]),
        "Wine": load_wine(return_X_y=True),
        "Breast cancer": load_breast_cancer(return_X_y=True),
    }
    tables = [load_dataset(name) for name in _BUNDLED]
    for name, (X, y) in wholes.items():
        X_train, X_test, y_train, y_test = train_test_split(
            X, y, train_size=0.5, stratify=y, random_state=seed
        )
        tables.append(Dataset(name, X_train, y_train, X_test, y_test))
    return tables


def rises(table: pd.DataFrame) -> pd.DataFrame:
    """Measure how far each curve of `two_by_two` rises from four units to eight.

    Returns
    -------
    DataFrame
        ``dataset``; a ``change``, from `CELLS` or `EFFECTS`; the mean ``rise`` in nats;
        and its standard error ``se``, over training sets if there are several and
        otherwise over restarts. The cells share their starts, so effects are paired.
    """
    curves = repeats(table)
    rise = (curves[RISE[1]] - curves[RISE[0]]).unstack("change")[list(CELLS)]
    rise = rise.assign(**{name: rise @ weights for name, weights in EFFECTS.items()})
    by_dataset = rise.groupby("dataset")
    summary = {"rise": by_dataset.mean().stack(), "se": by_dataset.sem().stack()}
    return pd.DataFrame(summary).loc[table["dataset"].unique()].reset_index()


def peak_ranges(
    table: pd.DataFrame, *, n_draws: int = 2000, seed: int = 0
) -> pd.DataFrame:
    """Find the peak of each curve of `two_by_two`, and how far it could be from there.

    Returns
    -------
    DataFrame
        ``dataset``, ``change``, and the size with the highest mean evidence, ``peak``.
        It lies from ``low`` to ``high`` in at least 90% of `n_draws` bootstrap samples
        of the training sets, if there are several, and otherwise of the restarts.
    """
    rng, rows = np.random.default_rng(seed), []
    for key, curves in repeats(table).groupby(["dataset", "change"], sort=False):
        curves = curves.dropna(axis="columns")  # sizes that only other data sets have
        drawn = rng.choice(curves.to_numpy(), (n_draws, len(curves))).mean(axis=1)
        sizes = curves.columns[drawn.argmax(axis=1)]
        low, high = np.quantile(sizes, [0.05, 0.95], method="inverted_cdf")
        rows.append((*key, curves.mean().idxmax(), low, high))
    return pd.DataFrame(rows, columns=["dataset", "change", "peak", "low", "high"])


def rise_without_charge(data: Dataset, *, seed: int = 0) -> float:
    """Return the rise of networks trained with a bias prior, but scored without it."""
    recipe, means = Recipe.paper(free_biases=False), []
    for ensemble in size_ensembles(data, sizes=RISE, recipe=recipe, seed=seed):
        nets = ensemble.networks
        examples = training_examples(nets[0], data.X_train, data.y_train)
        free = replace(nets[0].posterior_.prior, bias_precision=0.0)
        scores = [rescore(net, examples, Recipe.paper(), prior=free) for net in nets]
        means.append(np.mean([score.total for score in scores]))
    return float(means[1] - means[0])


def repeats(table: pd.DataFrame) -> pd.DataFrame:
    """Return the evidence of each ``dataset``, ``change`` and ``repeat``, by size.

    The repeats are training sets if there are several, and otherwise restarts.
    """
    several = table.groupby("dataset")["seed"].transform("nunique") > 1
    table = table.assign(repeat=table["seed"].where(several, table["network"]))
    index = ["dataset", "change", "repeat"]
    curves = table.pivot_table("log_evidence", index, "n_hidden", sort=False)
    return curves.sort_index(axis="columns")
