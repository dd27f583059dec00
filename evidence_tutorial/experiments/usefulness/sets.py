"""The training sets of the contest: generated draws, and splits of real tables."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import train_test_split

from evidence_tutorial.datasets import Dataset, load_dataset

from ..shared.draws import (
    REAL_TABLES,
    count_weights,
    draw_training_sets,
    pooled,
    split_again,
)

GENERATORS = ("ripley-mixture", "yin-yang")
RATIOS = (1, 2, 5, 10, 20)
N_SETS = 8
N_TEST = 2000
#: R is the number of rows for each weight of a network with this many hidden units.
REFERENCE_SIZE = 4


class TrainingSet(NamedTuple):
    """One draw of training rows, with its R and the seed of everything run on it."""

    data: Dataset
    ratio: float
    seed: int


def training_sets(
    sources: Sequence[str | Dataset] = GENERATORS,
    *,
    ratios: Sequence[float] = RATIOS,
    n_sets: int = N_SETS,
    n_hidden: int = REFERENCE_SIZE,
    seed: int = 0,
) -> list[TrainingSet]:
    """Draw `n_sets` training sets from each source at each R.

    Parameters
    ----------
    sources : sequence of str or Dataset
        A generator's name gives independent sets, each with fresh test rows. A
        `Dataset` gives random subsets of its training rows; those overlap, so
        intervals then describe that table and not the population behind it.
    ratios : sequence of float
        Values of R: rows for each weight or bias of a network with `n_hidden` units.
    n_sets, n_hidden, seed : int

    Returns
    -------
    list of TrainingSet
        A set with fewer than two rows of some class cannot be cross-validated, and is
        drawn again.
    """
    if isinstance(sources, str | Dataset):
        sources = [sources]
    if not len(sources):
        raise ValueError("Give at least one source.")
    for data in sources:
        if isinstance(data, Dataset) and len(set(data.y_train)) < data.n_classes:
            raise ValueError(f"The training rows of {data.name!r} lack a class.")
    draws = partial(
        draw_training_sets, min_per_class=2, n_test=N_TEST, separate_seed=True
    )
    return [
        TrainingSet(draw.data, draw.ratio, draw.seed)
        for source in sources
        for draw in draws(
            source, n_hidden=n_hidden, ratios=ratios, n_sets=n_sets, seed=seed
        )
    ]


def table_splits(
    tables: Sequence[str | Dataset] = REAL_TABLES,
    *,
    n_rows: Sequence[int] = (60, 240),
    n_sets: int = 3,
    seed: int = 0,
) -> list[TrainingSet]:
    """Split each real table `n_sets` times into `n_rows` training rows and the rest.

    The splits are stratified, and ignore the table's own. Those of one table share
    rows, so compare criteria with ``unit="dataset"``: see `summarise`.
    """
    sets = []
    for table in tables:
        data = load_dataset(table) if isinstance(table, str) else table
        y, n_weights = (
            pooled(data).y_train,
            count_weights(data, n_hidden=REFERENCE_SIZE),
        )
        for n in n_rows:
            if not 2 * data.n_classes <= n <= len(y) - data.n_classes:
                raise ValueError(
                    f"Cannot train on {n} of the {len(y)} rows of {data.name!r}: each "
                    f"of its {data.n_classes} classes needs two, and one to test on."
                )
            seeds = np.random.default_rng([seed, n]).integers(2**31, size=n_sets)
            for one in map(int, seeds):
                rows = train_test_split(
                    np.arange(len(y)), train_size=n, stratify=y, random_state=one
                )
                if np.bincount(y[rows[0]], minlength=data.n_classes).min() < 2:
                    raise ValueError(
                        f"{n} rows of {data.name!r} hold under two of its rarest "
                        "class, too few to cross-validate. Train on more rows."
                    )
                sets.append(TrainingSet(split_again(data, *rows), n / n_weights, one))
    return sets


def contest_sets(*, seed: int = 0) -> list[TrainingSet]:
    """Return the chapter's `training_sets` and `table_splits`."""
    return training_sets(seed=seed) + table_splits(seed=seed)
