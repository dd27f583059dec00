"""Why Marzban's Fig. 2 does not reappear: vary the recipe, and ask the sampler."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from evidence_tutorial import Recipe
from evidence_tutorial.datasets import Dataset

from ..shared.changes import Changes, under_changes, without_symmetry
from ..shared.claims import N_TRAINING_SETS
from ..shared.sampling import Case, sample_cases
from ..shared.statistics import stack
from .study import hat_sweep

CHANGES: Changes = {
    "distinct copies only": {"recipe": Recipe.paper(symmetry="distinct")},
    "exact curvature": {"recipe": Recipe.paper(evidence_curvature="exact")},
    "prior on biases": {"recipe": Recipe.paper(free_biases=False)},
    "bias prior and distinct": {
        "recipe": Recipe.paper(free_biases=False, symmetry="distinct")
    },
    "α for each layer": {"prior": "layer"},
    "α fixed at 0.01": {"options": {"alpha": 0.01, "update_alpha": False}},
}


def hat_diagnosis(
    *,
    sizes: Sequence[int] = (2, 3, 4, 5, 6, 8, 15),
    n_sets: int = N_TRAINING_SETS,
    n_networks: int = 3,
    seed: int = 0,
    n_train: int | None = None,
) -> pd.DataFrame:
    """Repeat `hat_sweep` unchanged, without the symmetry term, and with `CHANGES`.

    Every variant has the same data and the same initial weights.

    Returns
    -------
    DataFrame
        A row a network: the columns of `hat_sweep`, and ``change``.
    """
    sweep = partial(
        hat_sweep, sizes=sizes, n_sets=n_sets, n_train=n_train, n_networks=n_networks
    )
    paper = sweep(seed=seed).assign(change="none")
    # The symmetry term plays no part in training, so nothing need be refitted.
    bare = without_symmetry(paper).assign(change="no symmetry term")
    return stack([paper, bare, under_changes(sweep, CHANGES, seed=seed)])


def best_sizes(diagnosis: pd.DataFrame) -> pd.DataFrame:
    """Summarise `hat_diagnosis`, with a row for each ``change`` and ``seed``.

    ``evidence_peak`` and ``loss_minimum`` are numbers of hidden units. ``overfitting``
    is the largest network's cross-entropy on fresh rows, less the lowest of any size.
    """
    evidence, loss = (
        diagnosis.pivot_table(column, ["change", "seed"], "n_hidden", sort=False)
        for column in ("log_evidence", "fresh_loss")
    )
    summary = {
        "evidence_peak": evidence.idxmax(axis=1),
        "loss_minimum": loss.idxmin(axis=1),
        "overfitting": loss[loss.columns.max()] - loss.min(axis=1),
    }
    return pd.DataFrame(summary).reset_index()


def exact_sweep(
    data: Dataset, *, sizes: Sequence[int] = (2, 3, 4, 8, 15), seed: int = 0
) -> pd.DataFrame:
    """Sample the evidence of each size, with one α that is integrated out.

    The sampler's effort is raised while it warns. A size on which it never settles is
    not ``trusted``, and has no ``sampled`` value.

    Returns
    -------
    DataFrame
        A row a size: ``n_hidden``, then the columns of `sample_cases`.
    """
    table = sample_cases(
        [Case(data, n_hidden, "single", seed) for n_hidden in sizes],
        priors=[{"alpha": None}] * len(sizes),
        n_particles=32,
    )
    table.insert(0, "n_hidden", sizes)
    return table
