"""Draw training sets of R rows per weight, and train networks on them."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from evidence_tutorial.core import Array
from evidence_tutorial.core.network import Network
from evidence_tutorial.datasets import Dataset, load_dataset
from evidence_tutorial.datasets.generators import GENERATORS

from .ensembles import Ensemble, train, training
from .paper import N_DRAWS
from .sweeps import join_tables

#: The columns that tell one training set from another in a table of several.
TRAINING_SET = ["dataset", "ratio", "training_set"]


class Draw(NamedTuple):
    """One training set: its R, its number among those at that R, its seed and rows."""

    ratio: float
    number: int
    seed: int
    data: Dataset


def count_weights(data: Dataset, *, n_hidden: int) -> int:
    """Return W, biases included, for a network of `n_hidden` units on `data`."""
    n_classes = data.n_classes or 2  # a quantity has one output, as two classes do
    return Network.for_classes(data.n_inputs, n_hidden, n_classes).n_weights


def draw_training_sets(
    source: Dataset | str,
    *,
    n_hidden: int,
    ratios: Sequence[float],
    n_sets: int = N_DRAWS,
    noise_inputs: int = 0,
    seed: int = 0,
    min_per_class: int = 1,
    n_test: int | None = None,
) -> list[Draw]:
    """Draw `n_sets` training sets of R × W rows for each R in `ratios`.

    Parameters
    ----------
    source : Dataset or str
        The name of a generator gives fresh training and test rows each time. A
        `Dataset` gives random subsets of its training rows, and keeps its test rows.
    n_hidden : int
        With the data's shape, this fixes W.
    ratios : sequence of float
        One that the source has too few rows for, or that leaves no room for every
        class, is left out with a warning. If none is left, that is an error.
    n_sets : int
    noise_inputs : int
        Columns of noise to add to a named source; they count towards W.
    seed : int
        A draw depends on this, its size and its number, and not on the other draws.
    min_per_class : int
        Every set has at least this many rows of each of the source's classes.
    n_test : int, optional
        Test rows for a named source; by default its usual number.
    """
    if len(ratios) == 0 or min(ratios) <= 0 or n_sets < 1:
        raise ValueError("Give one or more ratios, all positive, and at least one set.")
    if noise_inputs and not isinstance(source, str):
        raise ValueError("noise_inputs needs a name. Add columns to your own Dataset.")
    load = partial(load_dataset, n_test=n_test, noise_inputs=noise_inputs)
    whole = load(source) if isinstance(source, str) else source
    n_weights = count_weights(whole, n_hidden=n_hidden)
    strata = whole.y_train if whole.n_classes else np.zeros(len(whole.y_train))
    classes = np.unique(strata).tolist() if whole.n_classes else []

    def rows(n_train: int, seed: int) -> Dataset:
        if isinstance(source, str):
            return load(source, n_train=n_train, seed=seed)
        order = np.random.default_rng(seed).permutation(len(strata))
        kept = order[first_with_every_class(strata[order], n_train, min_per_class)]
        X, y = whole.X_train[kept], whole.y_train[kept]
        return replace(whole, X_train=X, y_train=y, groups_train=None)

    def draw(ratio: float, number: int) -> Draw:
        n_train = round(ratio * n_weights)
        seeds = np.random.default_rng([seed, n_train, number]).integers(2**31, size=100)
        for attempt in map(int, seeds):
            data = rows(n_train, attempt)
            if all(np.sum(data.y_train == k) >= min_per_class for k in classes):
                return Draw(ratio, number, attempt, data)
        raise ValueError(
            f"{n_train} rows of {whole.name!r} seldom hold {min_per_class} of each "
            "class. Use a larger ratio."
        )

    fewest = min_per_class * len(classes)
    most = np.inf if isinstance(source, str) and source in GENERATORS else len(strata)
    possible = [r for r in ratios if fewest <= round(r * n_weights) <= most]
    if left_out := [r for r in ratios if r not in possible]:
        why = (
            f"{whole.name!r} gives from {fewest} to {most} training rows, which for "
            f"{n_weights} weights does not allow R = {', '.join(map(str, left_out))}."
        )
        if not possible:
            raise ValueError(f"{why} Use other ratios, or fewer hidden units.")
        warnings.warn(f"Some values of R are left out. {why}", stacklevel=2)
    return [draw(ratio, number) for ratio in possible for number in range(n_sets)]


def ratio_sweep(source: Dataset | str, **settings: Any) -> pd.DataFrame:
    """Tabulate `ratio_ensembles` as `size_sweep` does, by `TRAINING_SET`."""
    return join_tables(ratio_ensembles(source, **settings))


def ratio_ensembles(
    source: Dataset | str,
    *,
    n_hidden: int,
    ratios: Sequence[float] = (1, 2, 3, 4, 5),
    n_sets: int = N_DRAWS,
    noise_inputs: int = 0,
    seed: int = 0,
    **settings: Any,
) -> list[Ensemble]:
    """Train ten networks on each of `n_sets` training sets, at each R in `ratios`.

    The named arguments are those of `draw_training_sets`, and the other `settings`
    those of `size_sweep`: ``prior``, ``recipe``, ``n_networks`` and ``options``.
    """
    draw = partial(draw_training_sets, source, noise_inputs=noise_inputs, seed=seed)
    draws = draw(n_hidden=n_hidden, ratios=ratios, n_sets=n_sets)
    tasks = [training(d.data, n_hidden, seed=d.seed, **settings) for d in draws]
    ensembles = train(tasks, title=f"Ratios on {draws[0].data.name}")
    return [
        replace(nets, draw={"ratio": d.ratio, "training_set": d.number})
        for d, nets in zip(draws, ensembles, strict=True)
    ]


def first_with_every_class(labels: Array, n_rows: int, per_class: int = 1) -> Array:
    """Return the positions of the first `n_rows` labels, making room for rare ones."""
    rank = pd.Series(labels).groupby(labels).cumcount().to_numpy()
    return np.sort(np.argsort(rank >= per_class, kind="stable")[:n_rows])


def pooled(data: Dataset) -> Dataset:
    """Make every row a training row. The test rows remain, but are no longer unseen."""
    groups = None
    if data.groups_train is not None and data.groups_test is not None:
        groups = np.concatenate([data.groups_train, data.groups_test])
    X = np.vstack([data.X_train, data.X_test])
    y = np.concatenate([data.y_train, data.y_test])
    return replace(data, X_train=X, y_train=y, groups_train=groups)


def split_again(data: Dataset, train: Array, test: Array) -> Dataset:
    """Choose new training and test rows, by their positions among the `pooled` rows."""
    whole = pooled(data)
    X, y = whole.X_train, whole.y_train
    rows: dict[str, Any] = {"X_train": X[train], "y_train": y[train], "X_test": X[test]}
    return replace(data, **rows, y_test=y[test], groups_train=None, groups_test=None)
