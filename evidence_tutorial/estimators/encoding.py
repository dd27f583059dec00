"""Turn the columns of a table into the inputs of a network.

What is learnt from the training rows is kept as plain numbers and arrays, so that a
pickled model outlasts the libraries' versions.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

from ..core import Array
from . import cells as read
from . import tables
from .taming import Taming

_IN_WORDS = {"numeric": "numbers", "date": "dates, as days", "boolean": "true or false"}
MAX_CATEGORIES = 100
N_VERSIONS = 20  # of a row that has an unseen category


@dataclass(frozen=True, eq=False)
class Column:
    """One column of a table, and how it becomes inputs.

    Attributes
    ----------
    name : hashable
    kind : {"numeric", "boolean", "date", "categorical", "unused"}
    fill : ndarray
        What stands in for a gap: the median. For categories, each one's share of the
        training rows, so that an unseen one is, on average, an average one.
    has_gaps : bool
        Whether the training rows had gaps. If so, a gap has an input of its own.
    categories : ndarray of str
    taming : Taming or None
    n_left_out : int
        How many different texts were too rare to be categories.
    date_format : str
        How dates are written, where they are text.
    is_literal : bool
        Whether categories must be spelt exactly, and an unseen one is exactly average.
    """

    name: Hashable
    kind: str = "numeric"
    fill: Array = field(default_factory=lambda: np.zeros(1))
    has_gaps: bool = False
    categories: Array = field(default_factory=lambda: np.empty(0, dtype=object))
    taming: Taming | None = None
    n_left_out: int = 0
    date_format: str = "ISO8601"
    is_literal: bool = True

    @classmethod
    def learn(
        cls, name: Hashable, cells: Any, counts: Array, tame: bool, y: Array | None
    ) -> "Column":
        """Learn from the training cells, (N,), each of which counts `counts` times."""
        if tables.is_unnamed(name) and pd.Series(cells).is_unique:  # a saved index
            return cls(name, "unused")
        kind = read.find_kind(name, cells)
        if kind == "categorical":
            texts = read.commonest_spellings(read.read_text(name, cells), counts)
            return cls._learn_categories(name, texts, counts)
        form = read.date_format(name, cells) if kind == "date" else None
        column = cls(name, kind, date_format=form or cls.date_format)
        if (gaps := np.isnan(numbers := column.read(cells))).all():
            return cls(name, "unused")
        numbers, counts = numbers[~gaps], counts[~gaps]
        median = np.quantile(numbers, [0.5], weights=counts, method="inverted_cdf")
        taming = Taming.learn(numbers) if tame else None
        if taming and y is not None and taming.bends(numbers, y[~gaps], counts):
            taming = None
        return replace(column, fill=median, has_gaps=bool(gaps.any()), taming=taming)

    @classmethod
    def _learn_categories(cls, name: Hashable, texts: Array, counts: Array) -> "Column":
        gaps = pd.isna(texts)
        totals = pd.Series(counts).groupby(texts).sum()
        n_rows = np.maximum(counts[~gaps], 1).sum()
        if totals.empty or len(totals) > max(10, 0.8 * n_rows):  # an identifier
            return cls(name, "unused", n_left_out=len(totals))
        kept = totals.nlargest(MAX_CATEGORIES).sort_index()
        shares = np.append(kept, counts[gaps].sum()) / counts.sum()
        return cls(
            name,
            "categorical",
            shares if gaps.any() else shares[:-1],
            bool(gaps.any()),
            kept.index.to_numpy(dtype=object),
            n_left_out=len(totals) - len(kept),
            is_literal=False,
        )

    @property
    def input_names(self) -> list[str]:
        """A name for each of this column's inputs."""
        names = [f"{self.name}={each}" for each in self.categories] or [str(self.name)]
        return (names + [f"{self.name} missing"] * self.has_gaps)[self._first :]

    @property
    def scales(self) -> list[float]:
        """What each input is divided by, or NaN for its standard deviation.

        Standardising would blow up the indicator of a rare category, though it shares α
        with the rest. Instead, any two categories, or a gap and the median, lie two
        standard deviations apart, like the halves of an evenly split column.
        """
        if (n_inputs := len(self.input_names)) == 1:
            return [np.nan]
        return [0.5**0.5] * n_inputs if self.kind == "categorical" else [np.nan, 0.5]

    @property
    def _first(self) -> int:
        """One indicator is enough for two categories, so then the first is left out."""
        return int(len(self.fill) == 2)

    def read(self, cells: Any) -> Array:
        """Return cells, (N,), as numbers, days, or codes with -1 for the unseen."""
        if self.kind == "date":
            return read.read_days(self.name, cells, self.date_format)
        if self.kind != "categorical":
            return read.read_numbers(self.name, cells)
        key: Any = (lambda text: text) if self.is_literal else read.fold
        known = [*map(key, self.categories)] + [None] * self.has_gaps
        codes = {text: code for code, text in enumerate(known)}
        texts = read.read_text(self.name, cells)
        return np.array([codes.get(key(text), -1) for text in texts], dtype=int)

    def encode(self, cells: Any) -> Array:
        """Return the inputs, (N, n), for cells, (N,)."""
        if self.kind == "unused":  # a constant, so that every column has its α
            return np.zeros((len(cells), 1))
        numbers = self.read(cells)
        if self.kind == "categorical":  # the code -1 takes the last row
            indicators = np.vstack([np.eye(len(self.fill)), self.fill])
            return indicators[numbers, self._first :]
        gaps = np.isnan(numbers)
        numbers = np.where(gaps, self.fill, numbers)
        if self.taming:
            numbers = self.taming(numbers)
        return np.column_stack([numbers, gaps]) if self.has_gaps else numbers[:, None]

    def stand_ins(self, rng: np.random.Generator) -> Array:
        """Return the inputs, (`N_VERSIONS`, n), that an unseen category might have.

        They are the known ones', spread out as one more draw from their kind would be.
        """
        n, edges = len(self.fill), np.cumsum(self.fill) / self.fill.sum()
        places = (np.arange(N_VERSIONS) + 0.5) / N_VERSIONS
        known = np.eye(n)[rng.permutation(np.searchsorted(edges, places))]
        reach = np.sqrt((n + 1) / max(n - 1, 1))
        return (self.fill + reach * (known - known.mean(axis=0)))[:, self._first :]

    def describe(self) -> str:
        """Say what is done to the column."""
        if self.kind == "unused":
            idle = "a saved index" if tables.is_unnamed(self.name) else "empty"
            return f"left out: {'an identifier' if self.n_left_out else idle}"
        if n := len(self.categories):
            steps = {
                f"{n} {'category' if n == 1 else 'categories'}": True,
                f"{self.n_left_out} rarer ones count as unseen": self.n_left_out,
                "gaps are one more": self.has_gaps,
            }
        else:
            steps = {
                _IN_WORDS[self.kind]: True,
                str(self.taming): bool(self.taming),
                f"gaps flagged, and set to {self.fill[0]:.4g}": self.has_gaps,
            }
        return "; ".join(step for step, is_taken in steps.items() if is_taken)


@dataclass(frozen=True, eq=False)
class Encoding:
    """How a table's D columns become D' ≥ D finite inputs.

    Attributes
    ----------
    columns : tuple of Column
    is_named : bool
        Whether the names are a frame's own. Then a later frame must have them too.

    Examples
    --------
    >>> import pandas as pd
    >>> from evidence_tutorial.estimators.encoding import Encoding
    >>> frame = pd.DataFrame({"age": [30, None, 50], "pet": ["cat", "dog", "cat"]})
    >>> Encoding.learn(frame).input_names
    ['age', 'age missing', 'pet=dog']
    """

    columns: tuple[Column, ...]
    is_named: bool

    @classmethod
    def learn(
        cls,
        X: Any,
        counts: Array | None = None,
        *,
        tame: bool = True,
        y: Array | None = None,
    ) -> "Encoding":
        """Learn from training rows, (N, D), which count `counts`, (N,), times each.

        A column is not tamed if a continuous target `y`, (N, O), follows it in a line.
        """
        table = tables.as_table(X)
        tables.check_layout(table)
        counts = np.ones(table.shape[0]) if counts is None else counts
        named = tables.named_columns(table)
        columns = (Column.learn(name, cells, counts, tame, y) for name, cells in named)
        return cls(tuple(columns), isinstance(table, pd.DataFrame))

    @property
    def names(self) -> list[Hashable]:
        """The columns' names."""
        return [column.name for column in self.columns]

    @property
    def has_text_names(self) -> bool:
        """Whether scikit-learn would take the names for ``feature_names_in_``."""
        return self.is_named and all(type(name) is str for name in self.names)

    @property
    def input_names(self) -> list[str]:
        """The inputs' names."""
        return [name for column in self.columns for name in column.input_names]

    @cached_property
    def sources(self) -> Array:
        """The position of the column from which each input comes, of shape (D',)."""
        widths = [len(column.input_names) for column in self.columns]
        return np.repeat(np.arange(len(widths)), widths)

    def transform(self, X: Any) -> Array:
        """Return the inputs, (N, D'), for rows, (N, D). They are not standardised."""
        table = self.aligned(tables.as_table(X))
        if (n := table.shape[1]) != len(self.columns):
            raise ValueError(f"X has {n} columns, not {len(self.columns)}.")
        pairs = zip(self.columns, tables.named_columns(table), strict=True)
        return np.hstack([column.encode(cells) for column, (_, cells) in pairs])

    def versions(self, table: Any) -> Iterator[tuple[Array, Array]]:
        """Yield the positions, (n,), of some rows, and their inputs, (M, n, D').

        Rows with an unseen category come last, in `N_VERSIONS` equally likely versions.
        """
        inputs, unseen = self.transform(table), {}
        for k, (_, cells) in enumerate(tables.named_columns(table)):
            if not (column := self.columns[k]).is_literal:
                unseen[k] = column.read(cells) < 0
        is_unsure = np.any([np.zeros(len(inputs)), *unseen.values()], axis=0)
        if (rows := np.flatnonzero(~is_unsure)).size:
            yield rows, inputs[None, rows]
        if (rows := np.flatnonzero(is_unsure)).size:
            versions = np.repeat(inputs[None, rows], N_VERSIONS, axis=0)
            for k, is_new in unseen.items():
                cells = np.ix_(np.arange(N_VERSIONS), is_new[rows], self.sources == k)
                order = np.random.default_rng(k)  # fixed, but unlike the other columns'
                versions[cells] = self.columns[k].stand_ins(order)[:, None]
            yield rows, versions

    def aligned(self, table: Any) -> Any:
        """Give a frame the training columns' names, or refuse it if they differ.

        Case, outer spaces and a saved index, there or not, make no difference.
        """
        if not (self.is_named and isinstance(table, pd.DataFrame)):
            return table
        given, fitted = list(table.columns), self.names
        if table.columns.equals(pd.Index(fitted)):
            return table
        idle = [column.name for column in self.columns if column.kind == "unused"]
        needed = [n for n in fitted if n not in idle or not tables.is_unnamed(n)]
        kept = [name for name in given if name in needed or not tables.is_unnamed(name)]
        if [*map(read.fold, kept)] == [*map(read.fold, needed)]:
            return table[kept].set_axis(needed, axis=1).reindex(columns=fitted)
        # The wording is scikit-learn's, whose checks look for it.
        parts = ["The feature names should match those that were passed during fit."]
        for heading, names in [
            ("unseen at fit time", set(given) - set(fitted)),
            ("seen at fit time, yet now missing", set(fitted) - set(given)),
        ]:
            if names:
                parts += [f"Feature names {heading}:"]
                parts += [f"- {name}" for name in sorted(map(str, names))]
        if len(parts) == 1:
            parts += ["Feature names must be in the same order as they were in fit."]
        parts += [f"Expected {fitted} but got {given}. Use X[model.encoding_.names]."]
        raise ValueError("\n".join(parts))

    def select(self, columns: Array) -> "Encoding":
        """Return the encoding of a table that has only the columns at these places."""
        return Encoding(tuple(self.columns[i] for i in columns), self.is_named)

    def summary(self) -> str:
        """Say what is done to each column, with one line for those treated alike."""
        alike: dict[str, list[str]] = {}
        for column in self.columns:
            alike.setdefault(column.describe(), []).append(str(column.name))
        lines = [f"  {', '.join(names)}: {done}" for done, names in alike.items()]
        return "\n".join(["Columns:", *lines])


class TableScaler(StandardScaler):
    """A `StandardScaler` that encodes first. Its arrays have one entry an input."""

    encoding_: Encoding

    @classmethod
    def learn(
        cls, encoding: Encoding, inputs: Array, counts: Array, standardize: bool
    ) -> "TableScaler":
        """Fit to encoded inputs, (N, D'), whose rows count `counts`, (N,), times."""
        scaler = cls(with_mean=standardize, with_std=standardize)
        scaler.fit(inputs, sample_weight=counts)
        scaler.encoding_ = encoding
        if encoding.has_text_names:
            scaler.feature_names_in_ = np.array(encoding.input_names, dtype=object)
        if standardize:
            # A mean that is off by rounding would hide a constant column.
            scaler.mean_ = np.where(np.ptp(inputs, axis=0), scaler.mean_, inputs[0])
            fixed = np.concatenate([column.scales for column in encoding.columns])
            scaler.scale_ = np.where(np.isnan(fixed), scaler.scale_, fixed)
        return scaler

    def transform(self, X: Any, copy: bool | None = None) -> Array:
        """Turn rows as they come, (N, D), into what the network reads, (N, D')."""
        return self.scaled(self.encoding_.transform(X))

    def scaled(self, inputs: Array) -> Array:
        """Standardise encoded inputs, (..., D'), if this scaler was asked to."""
        return (inputs - self.mean_) / self.scale_ if self.with_std else inputs
