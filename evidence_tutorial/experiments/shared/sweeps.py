"""Ten networks of each size on one data set: the sweep that most chapters read."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from evidence_tutorial import Dataset, EvidenceMLPClassifier, Recipe
from evidence_tutorial.datasets import is_available

from .ensembles import N_NETWORKS, Ensemble, train, training
from .paper import N_DRAWS, SIZES, TABLE_1, has_paper_rows, paper_dataset
from .statistics import stack

#: The columns that tell one sweep from another in a table of several.
SWEEP = ["dataset", "seed"]


def size_sweep(
    data: Dataset,
    *,
    sizes: Sequence[int] = SIZES,
    prior: str = "single",
    recipe: str | Recipe = "paper",
    n_networks: int = N_NETWORKS,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """Train `n_networks` networks of each size on one data set.

    Parameters
    ----------
    data : Dataset
    sizes : sequence of int
        Numbers of hidden units; 0 is logistic regression.
    prior, recipe
        As in `EvidenceMLPClassifier`.
    n_networks : int
        Restarts of each size.
    seed : int
        Decides the initial weights.
    options : dict, optional
        Any further arguments of `EvidenceMLPClassifier`. Unless they say otherwise,
        ``max_iter`` is 5,000 and ``tame`` is false.

    Returns
    -------
    DataFrame
        A row for each network. ``dataset``, ``n_hidden``, ``n_weights`` (biases
        included), ``prior``, ``seed``, ``n_train``, ``n_test`` and ``network`` say
        which it is. ``log_evidence`` is Eq. 3, and its terms follow, named as in
        `Evidence`. ``gamma_total`` sums the array in ``gamma``, which like ``alpha``
        has an entry for each group. ``train_error`` and ``test_error`` are percentages,
        from the plain outputs. ``test_log_likelihood`` and ``moderated_log_likelihood``
        are means over the test rows. Networks with the same ``minimum`` compute the
        same function. ``converged`` and ``n_steps`` say how training ended.
    """
    how: dict[str, Any] = {"prior": prior, "recipe": recipe, "options": options}
    found = size_ensembles(data, sizes=sizes, n_networks=n_networks, seed=seed, **how)
    return join_tables(found)


def size_ensembles(
    data: Dataset, *, sizes: Sequence[int] = SIZES, **settings: Any
) -> list[Ensemble]:
    """Return the networks behind `size_sweep`, which describes the arguments."""
    if len(sizes) == 0:
        raise ValueError("sizes is empty: give at least one number of hidden units.")
    tasks = [training(data, n_hidden, **settings) for n_hidden in sizes]
    return train(tasks, title=f"Sizes on {data.name}")


def best_network(
    data: Dataset, *, n_hidden: int, **settings: Any
) -> EvidenceMLPClassifier:
    """Return the restart with the highest evidence; `settings` as in `size_sweep`."""
    (ensemble,) = size_ensembles(data, sizes=[n_hidden], **settings)
    return max(ensemble.networks, key=lambda network: network.log_evidence_)


def paper_ensembles(name: str, *, seed: int = 0, **settings: Any) -> list[Ensemble]:
    """Return the networks of Figs. 6-8 and 13, for one of the paper's data sets.

    Any `settings` of `size_sweep` take the place of the paper's.
    """
    usual: dict[str, Any] = {
        "sizes": (*SIZES, 9, 10, 11, 12) if name in ("yin-yang", "vowel") else SIZES,
        "prior": "ard" if name == "ionosphere" else "single",
    }
    return size_ensembles(paper_dataset(name, seed=seed), seed=seed, **usual | settings)


def join_tables(ensembles: Iterable[Ensemble]) -> pd.DataFrame:
    """Put the ensembles' tables one below another."""
    return stack(ensemble.table for ensemble in ensembles)


def paper_sweep(
    names: Iterable[str] = tuple(TABLE_1),
    *,
    seed: int = 0,
    redraw: bool = False,
    tabulate: Callable[[list[Ensemble]], pd.DataFrame] = join_tables,
    **settings: Any,
) -> pd.DataFrame:
    """Tabulate `paper_ensembles`, by default as `size_sweep` does, for `names` at hand.

    With `redraw`, a generated data set is drawn five times, told apart by ``seed``.
    """
    return stack(
        tabulate(paper_ensembles(name, seed=seed + i, **settings)).assign(dataset=name)
        for name in filter(is_available, names)
        for i in range(N_DRAWS if redraw and not has_paper_rows(name) else 1)
    )
