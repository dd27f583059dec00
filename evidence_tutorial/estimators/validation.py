"""Check the arguments of ``fit``, and hold them as a network will read them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import is_classifier
from sklearn.utils import check_array, check_consistent_length

from ..core import Array
from ..core.network import Examples, Network
from . import doubts
from .encoding import Encoding, TableScaler
from .scales import Scale
from .tables import as_table, take_rows
from .targets import number_classes, read_labels, read_quantities

MAX_WEIGHTS = 3000


@dataclass(frozen=True)
class TrainingTable:
    """The distinct rows of a training set, sorted.

    Attributes
    ----------
    encoded, counts : ndarray of shape (N, D') and (N,)
        The rows, by the `encoding`, and how many times each counts.
    y : ndarray of shape (N,) or (N, O)
        Positions among the `classes` or, if there are none, quantities.
    columns : ndarray of shape (D,)
        Where its columns stand in the table as it was given.
    marks : ndarray
        Digests by which `compare` knows the rows again: see `_marks`.
    doubts : tuple of str
        What is likely to spoil a fit.
    scales : tuple of Scale
        That of each quantity, once they are chosen.
    """

    encoding: Encoding
    encoded: Array
    counts: Array
    y: Array
    classes: Array
    standardize: bool
    columns: Array
    marks: Array
    doubts: tuple[str, ...]
    scales: tuple[Scale, ...] = ()

    @cached_property
    def scaler(self) -> TableScaler:
        """What takes new rows to `inputs`."""
        learnt_from = self.encoding, self.encoded, self.counts
        return TableScaler.learn(*learnt_from, self.standardize)

    @cached_property
    def inputs(self) -> Array:
        """The rows, encoded and scaled, (N, D')."""
        return self.scaler.scaled(self.encoded)

    @property
    def outputs(self) -> Array:
        """`y` with a row for each of its columns, (O, N)."""
        return np.atleast_2d(self.y.T)

    @cached_property
    def examples(self) -> Examples:
        """The rows, laid out for a classifier."""
        return Examples.from_table(self.inputs, self.y, self.counts)

    def select(self, columns: ArrayLike) -> "TrainingTable":
        """Return the table with only these of its `columns`."""
        kept = np.flatnonzero(np.isin(self.columns, columns))
        encoded = self.encoded[:, np.isin(self.encoding.sources, kept)]
        encoding, columns = self.encoding.select(kept), self.columns[kept]
        return replace(self, encoding=encoding, encoded=encoded, columns=columns)

    def network(self, n_hidden: int) -> Network:
        """Return the structure of a network for this table, however large."""
        return _network(self.encoded.shape[1], n_hidden, self.y, self.classes)


def check_training_table(
    estimator: Any, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
) -> TrainingTable:
    """Validate the arguments of ``fit``, leaving the `estimator` as it was."""
    table, n_hidden = as_table(X), estimator._smallest_size()
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None.")
    if sparse.issparse(table):  # before it is dense
        _check_size(Network(table.shape[1], n_hidden))
    y = read_labels(y) if is_classifier(estimator) else read_quantities(y)
    check_consistent_length(table, y)
    counts = _check_sample_weight(sample_weight, len(y))
    if not (used := counts > 0).all():
        table, y, counts = take_rows(table, used), y[used], counts[used]
    if len(y) < 2:
        raise ValueError("There is only 1 sample, which cannot show a pattern.")
    classes, y = number_classes(y) if is_classifier(estimator) else (np.empty(0), y)

    numbers = y.reshape(len(y), -1)
    quantities = None if len(classes) else numbers
    encoding = Encoding.learn(table, counts, tame=estimator.tame, y=quantities)
    _check_size(_network(len(encoding.sources), n_hidden, y, classes))
    encoded = encoding.transform(table)

    # Merging and sorting make a weight of 2 the very same sum as a repeated row.
    rows = np.hstack([encoded, numbers])
    _, first, place = np.unique(rows, axis=0, return_index=True, return_inverse=True)
    distinct = encoded[first]
    found = (
        *doubts.about_classes(classes, counts),
        *doubts.about_columns(encoding, encoded, counts),
        *doubts.about_rows(distinct, np.bincount(place), counts.sum()),
    )
    merged = distinct, np.bincount(place, counts), y[first], classes
    columns, marks = np.arange(len(encoding.columns)), _marks(encoded, numbers, counts)
    return TrainingTable(
        encoding, *merged, estimator.standardize, columns, marks, found
    )


def _network(n_inputs: int, n_hidden: int, y: Array, classes: Array) -> Network:
    if len(classes):
        return Network.for_classes(n_inputs, n_hidden, len(classes))
    return Network(n_inputs, n_hidden, y[0].size)


def _check_size(network: Network) -> None:
    if network.n_weights > MAX_WEIGHTS:
        units = "fewer hidden units, " if network.n_hidden else ""
        kind = " If y is a quantity, use a regressor." * (network.n_outputs > 100)
        raise ValueError(
            f"{network.n_inputs:,} inputs, {network.n_hidden} hidden units and "
            f"{network.n_outputs} outputs need {network.n_weights:,} weights, and the "
            f"limit is {MAX_WEIGHTS:,}. Use {units}fewer categories, classes or "
            f"columns. Each category is an input.{kind}"
        )


def _check_sample_weight(sample_weight: Any, n_rows: int) -> Array:
    given = 1 if sample_weight is None else sample_weight
    counts: Array = check_array(
        np.full(n_rows, given) if np.isscalar(given) else given,
        ensure_2d=False,
        dtype=np.float64,
        ensure_non_negative=True,
        input_name="sample_weight",
    )
    if counts.shape != (n_rows,):
        raise ValueError(f"sample_weight has shape {counts.shape}, not ({n_rows},).")
    if not counts.any():
        raise ValueError("Every sample weight is zero, so there is nothing to fit.")
    # Only whole numbers can count rows. Any others are relative.
    return counts / counts[counts > 0].mean() if np.any(counts % 1) else counts


def _marks(inputs: Array, numbers: Array, counts: Array) -> Array:
    """Digest the targets in their order, and then each input's pairing with them.

    The first is negative if the targets are sorted, for then their order shows little.
    """
    digest, order = pd.util.hash_array, np.arange(len(counts), dtype=float)
    y = digest(numbers.sum(axis=1) + 0.0)
    marks = []
    for x in [order, *inputs.T[np.ptp(inputs, axis=0) > 0]]:
        # Few values can pair alike by chance, so there the order counts too.
        x = x if len(np.unique(x)) > 20 else x + np.pi * order
        marks += [counts @ (digest(digest(x + 0.0) + 3 * y) / 2**64)]
    marks[0] *= -1 if np.count_nonzero(np.diff(y)) < len(np.unique(y)) else 1
    return np.array(marks)
