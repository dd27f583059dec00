"""Marzban's Figs. 1-3: cross-entropy, evidence and saliency on the Mexican hat.

His validation set is a `Dataset`'s test rows. Keyword arguments named ``settings`` go
to `size_ensembles`: ``prior``, ``recipe``, ``n_networks`` and ``options``.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from evidence_tutorial import EvidenceMLPClassifier
from evidence_tutorial.core.hessian import unit_indices
from evidence_tutorial.datasets import Dataset, load_dataset
from evidence_tutorial.datasets.generators import mexican_hat

from ..shared.claims import N_TRAINING_SETS
from ..shared.ensembles import mean_log_likelihood
from ..shared.statistics import stack
from ..shared.sweeps import best_network, join_tables, size_ensembles

HAT_SIZES = (0, 2, 3, 4, 5, 6, 8, 10, 15)
N_FRESH_ROWS = 5000

#: A unit is active if its saliency is at least this share of its network's largest.
ACTIVE_SHARE = 0.1


def loss_sweep(
    data: Dataset,
    *,
    sizes: Sequence[int] = HAT_SIZES,
    fresh: Dataset | None = None,
    seed: int = 0,
    **settings: Any,
) -> pd.DataFrame:
    """Fig. 2: training and validation cross-entropy, and evidence, against size.

    Parameters
    ----------
    data : Dataset
    sizes : sequence of int
        Numbers of hidden units; 0 is logistic regression.
    fresh : Dataset, optional
        Its test rows serve as a second validation set.
    seed : int
        Decides the initial weights.

    Returns
    -------
    DataFrame
        A row a network: the columns of `size_sweep`, then ``train_loss``,
        ``validation_loss`` and, with `fresh`, ``fresh_loss``. Each is the mean
        cross-entropy a row, at the most probable weights.
    """
    ensembles = size_ensembles(data, sizes=sizes, seed=seed, **settings)
    table = join_tables(ensembles, dataset=data.name)
    table["train_loss"] = table["data_error"] / table["n_train"]
    table["validation_loss"] = -table["test_log_likelihood"]
    if fresh is not None:
        proba = np.vstack([e.plain_outputs(fresh.X_test) for e in ensembles])
        classes = np.unique(data.y_train)
        table["fresh_loss"] = -mean_log_likelihood(proba, fresh.y_test, classes)
    return table


def hat_sweep(
    *,
    sizes: Sequence[int] = HAT_SIZES,
    n_sets: int = N_TRAINING_SETS,
    n_train: int | None = None,
    seed: int = 0,
    **settings: Any,
) -> pd.DataFrame:
    """Run `loss_sweep` on `n_sets` draws of the hat, told apart by ``seed``."""
    return stack(
        loss_sweep(
            load_dataset("mexican-hat", n_train=n_train, seed=draw),
            sizes=sizes,
            fresh=load_dataset("mexican-hat", n_test=N_FRESH_ROWS, seed=draw),
            seed=draw,
            **settings,
        )
        for draw in range(seed, seed + n_sets)
    )


def noise_free_hat(
    *, n_sets: int = N_TRAINING_SETS, seed: int = 0, **settings: Any
) -> pd.DataFrame:
    """Run `loss_sweep` with four units on `n_sets` draws of the hat without noise."""
    tables = []
    for draw in range(seed, seed + n_sets):
        X, y = mexican_hat(500, np.random.default_rng(draw), noise=0)
        data = Dataset("noise-free hat", X[:300], y[:300], X[300:], y[300:])
        tables.append(loss_sweep(data, sizes=[4], seed=draw, **settings))
    return stack(tables)


def best_networks(
    data: Dataset, *, sizes: Sequence[int], seed: int = 0, **settings: Any
) -> list[EvidenceMLPClassifier]:
    """Figs. 1, 5 and 6: the restart with the highest evidence, for each size."""
    return [best_network(data, n_hidden=n, seed=seed, **settings) for n in sizes]


def unit_saliency(
    data: Dataset, *, n_hidden: int = 30, seed: int = 0, **settings: Any
) -> pd.DataFrame:
    """Fig. 3: the saliency of every hidden unit in networks of `n_hidden` units.

    Returns
    -------
    DataFrame
        A row a unit, for each ``network`` in order of ``rank``. With v the unit's
        output weight, ``saliency`` is v² / (A⁻¹)_vv and ``printed`` is the paper's
        v² / A_vv; both are summed over outputs. ``active`` applies `ACTIVE_SHARE` to
        the first. ``log_evidence`` is the network's.
    """
    if n_hidden < 1:
        raise ValueError("Saliency needs hidden units: n_hidden must be at least 1.")
    (ensemble,) = size_ensembles(data, sizes=[n_hidden], seed=seed, **settings)
    tables = []
    for index, net in enumerate(ensemble.networks):
        units = pd.DataFrame(
            {
                "seed": seed,
                "network": index,
                "log_evidence": net.log_evidence_,
                "unit": range(n_hidden),
                "saliency": net.saliency_,
                "printed": _printed_saliency(net),
                "active": net.saliency_ >= ACTIVE_SHARE * net.saliency_.max(),
            }
        ).sort_values("saliency", ascending=False)
        tables.append(units.assign(rank=range(1, n_hidden + 1)))
    return stack(tables)


def hat_saliency(
    *,
    n_sets: int = N_TRAINING_SETS,
    seed: int = 0,
    n_train: int | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Run `unit_saliency` on `n_sets` draws of the hat, told apart by ``seed``."""
    return stack(
        unit_saliency(
            load_dataset("mexican-hat", n_train=n_train, seed=draw),
            seed=draw,
            **settings,
        )
        for draw in range(seed, seed + n_sets)
    )


def _printed_saliency(net: EvidenceMLPClassifier) -> np.ndarray:
    posterior = net.posterior_
    _, outgoing = unit_indices(posterior.network)
    curvature = np.zeros_like(posterior.weights)
    curvature[posterior.counted] = posterior.A.diagonal()
    return np.sum(posterior.weights[outgoing] ** 2 / curvature[outgoing], axis=1)
