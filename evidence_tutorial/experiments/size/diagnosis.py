"""Why does a peak of Fig. 7 move? Change one choice at a time, and look again."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from evidence_tutorial import Recipe
from evidence_tutorial.datasets import Dataset, is_available

from ..shared.changes import SCORING, Changes, rescored, under_changes
from ..shared.paper import SIZES, paper_dataset
from ..shared.statistics import stack
from ..shared.sweeps import paper_sweep, size_ensembles, size_sweep

#: Other ways to train them, as arguments of `size_sweep`.
TRAINING: Changes = {
    "prior on the biases": {"recipe": Recipe.paper(free_biases=False)},
    "Newton steps": {"recipe": Recipe.paper(optimizer="newton")},
    "raw inputs": {"options": {"standardize": False}},
    "α starts at 0.0001": {"options": {"alpha": 1e-4}},
}

#: The small problems, on which every change is cheap to try.
SMALL = ("xor", "ripley", "tremor")

#: Where we repeat Fig. 7 under ARD. Ionosphere has ARD already, and on Vowel conjugate
#: gradients would take longer under ARD than all the rest of Fig. 7.
ARD_DATASETS = ("xor", "yin-yang", "neal", "ripley", "diabetes", "tremor")

#: From one α to ARD, by way of an α for each layer.
PRIORS = ("single", "layer", "ard")


def scoring_changes(
    data: Dataset, *, changes: Mapping[str, Recipe] = SCORING, **settings: Any
) -> pd.DataFrame:
    """Score the networks of `size_sweep`, with its `settings`, in several ways.

    Returns
    -------
    DataFrame
        A row for each network and ``change``, with the columns of `size_sweep`.
    """
    return stack(
        rescored(ensemble, data, recipe).assign(dataset=data.name, change=change)
        for ensemble in size_ensembles(data, **settings)
        for change, recipe in changes.items()
    )


def one_change_at_a_time(
    names: Sequence[str] = SMALL, *, seed: int = 0, sizes: Sequence[int] = SIZES
) -> pd.DataFrame:
    """Apply each of `SCORING` and `TRAINING` to those of `names` that are at hand."""
    settings: dict[str, Any] = {"sizes": sizes, "seed": seed}
    tables = []
    for name in filter(is_available, names):
        data = paper_dataset(name, seed=seed)
        tables.append(scoring_changes(data, **settings))
        tables.append(under_changes(size_sweep, TRAINING, data=data, **settings))
    return stack(tables)


def prior_changes(
    names: Sequence[str] = ARD_DATASETS,
    *,
    priors: Sequence[str] = ("single", "ard"),
    seed: int = 0,
) -> pd.DataFrame:
    """Run `paper_sweep`, up to eight hidden units, under each of `priors`."""
    return stack(paper_sweep(names, prior=p, sizes=SIZES, seed=seed) for p in priors)


def fixed_alpha(
    names: Sequence[str] = ("xor", "ionosphere"), *, seed: int = 0
) -> pd.DataFrame:
    """Sweep the sizes with α held at 1 in place of being re-estimated."""
    options = {"alpha": 1.0, "update_alpha": False}
    return stack(
        size_sweep(paper_dataset(name, seed=seed), options=options, seed=seed)
        for name in names
    )


def change_of_shape(table: pd.DataFrame) -> pd.Series:
    """Return how far apart Fig. 7's curves are under two priors, for each data set.

    The curves are first shifted to the same mean, since a constant changes no choice
    of size. The result is their largest gap, in units of the two error bars added
    together, or of 2 nats if that is more. Below 1, the bars overlap at every size.
    """
    a, b = (
        rows.groupby(["dataset", "n_hidden"], sort=False)["log_evidence"]
        for _, rows in table.groupby("prior")
    )
    gap = a.mean() - b.mean()
    gap -= gap.groupby("dataset").transform("mean")
    allowed = (a.std() + b.std()).fillna(0).clip(lower=2)
    return (gap.abs() / allowed).groupby("dataset", sort=False).max()
