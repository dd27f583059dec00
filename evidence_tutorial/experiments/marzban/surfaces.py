"""Marzban's Figs. 4-6: evidence and decision surfaces, from all the rows at once.

Keyword arguments named ``settings`` go to `size_ensembles`.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import ndimage

from evidence_tutorial import EvidenceMLPClassifier
from evidence_tutorial.datasets import Dataset

from ..shared.draws import pooled
from ..shared.sweeps import size_ensembles, size_sweep


def pooled_sweep(data: Dataset, **settings: Any) -> pd.DataFrame:
    """Fig. 4: `size_sweep` on all the rows, and so without its test columns."""
    unseen = ["n_test", "test_error", "test_log_likelihood", "moderated_log_likelihood"]
    return size_sweep(pooled(data), **settings).drop(columns=unseen)


def probability_volume(
    net: EvidenceMLPClassifier, X: NDArray[np.float64], *, n_points: int = 30
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Evaluate a two-class network on a grid over the box that holds `X`, (N, 3).

    Returns
    -------
    ticks : ndarray of shape (3, n_points)
        The grid's values of each input.
    volume : ndarray of shape (n_points, n_points, n_points)
        The probability of class 1, with an axis for each input.
    """
    if X.shape[1] != 3 or len(net.classes_) != 2:
        raise ValueError("A decision surface needs three inputs and two classes.")
    ticks = np.linspace(X.min(axis=0), X.max(axis=0), n_points).T
    grid = np.stack(np.meshgrid(*ticks, indexing="ij"), axis=-1)
    proba = net.predict_proba(grid.reshape(-1, 3), moderated=False)
    return ticks, proba[:, 1].reshape(grid.shape[:-1])


def count_pieces(volume: NDArray[np.float64]) -> int:
    """Count the pieces of the surface at which `volume` crosses one half.

    Each piece cuts a region of the box in two, so there is one fewer than regions. On
    a grid of two inputs, the pieces are curves.
    """
    touching = np.ones((3,) * volume.ndim)
    sides = volume > 0.5, volume <= 0.5
    return int(sum(ndimage.label(side, touching)[1] for side in sides)) - 1


def surface_shapes(
    data: Dataset, *, sizes: Sequence[int] = (2, 8), **settings: Any
) -> pd.DataFrame:
    """Figs. 5-6 in numbers: how flat, and in how many pieces, each surface is.

    Returns
    -------
    DataFrame
        A row a network, trained on all the rows. ``agreement`` is the percentage of
        rows that it classifies as logistic regression's plane does, and ``pieces``
        comes from `count_pieces`.
    """
    data = pooled(data)
    linear, *ensembles = size_ensembles(data, sizes=[0, *sizes], **settings)
    plane = linear.networks[0].predict(data.X_train)
    rows = [
        {
            "n_hidden": net.n_hidden,
            "network": index,
            "log_evidence": net.log_evidence_,
            "agreement": 100 * np.mean(net.predict(data.X_train) == plane),
            "pieces": count_pieces(probability_volume(net, data.X_train)[1]),
        }
        for ensemble in ensembles
        for index, net in enumerate(ensemble.networks)
    ]
    return pd.DataFrame(rows)
