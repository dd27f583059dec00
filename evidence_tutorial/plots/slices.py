"""Vary one or two columns of a table, and take the others from its own rows."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from pandas.api.types import infer_dtype, is_numeric_dtype

from evidence_tutorial.core import Array
from evidence_tutorial.estimators.cells import commonest_spellings
from evidence_tutorial.estimators.tables import as_frame

from .style import literal

MAX_CATEGORIES = 20
MISSING = "(missing)"
# A value is off the scale if it lies this many times the middle 90% beyond that range.
_REACH = 3


class Scale:
    """A column, laid along an axis. Categories stand at 0, 1, 2 and so on.

    Attributes
    ----------
    column : Series
    categories : Series or None
        The commonest values, in order, and then a gap if there is one. None for a
        column with more than two different numbers or dates.
    is_date : bool
        Whether the places are days since 1970.
    places : array of shape (N,)
        Each row's place, or NaN if it has none or a wild one.
    """

    def __init__(self, column: pd.Series) -> None:
        if column.isna().all():
            raise ValueError(f"Column {column.name!r} is empty: choose another.")
        if infer_dtype(column) == "string":
            spelt = commonest_spellings(column.to_numpy(object, na_value=None))
            column = pd.Series(spelt, name=column.name, dtype=object)
        self.column, has_many = column, column.nunique() > 2
        self.is_date = has_many and column.dtype.kind == "M"
        if self.is_date or (has_many and is_numeric_dtype(column)):
            self.categories = None
            self.places = _without_wild(date2num(column) if self.is_date else column)
        else:
            self.categories = _categories(column)
            found = pd.Index(self.categories).get_indexer(pd.Index(column))
            self.places = np.where(found < 0, np.nan, found)

    def grid(self, n_points: int, margin: float) -> Array:
        """Return even places along the axis, and beyond by a share `margin` of it."""
        if self.categories is not None:
            return np.linspace(-0.499, len(self.categories) - 0.501, n_points)
        low, high = np.nanmin(self.places), np.nanmax(self.places)
        spare = margin * (high - low)
        return np.linspace(low - spare, high + spare, n_points)

    def probes(self, n_points: int, margin: float = 0.0) -> Array:
        """Return the places at which to ask a model: the `grid`, or each category."""
        if self.categories is None:
            return self.grid(n_points, margin)
        return np.arange(len(self.categories))

    def values(self, places: Array) -> Any:
        """Return the column's values at these places."""
        if self.categories is None:
            return pd.to_datetime(places, unit="D") if self.is_date else places
        return self.categories.array[places]

    def label(self, axis: Axis) -> None:
        """Name the column and its categories, and own up to values that are hidden."""
        hidden = np.sum(np.isnan(self.places) & self.column.notna())
        note = f" ({hidden} of {len(self.column)} off the scale)" if hidden else ""
        axis.set_label_text(literal(self.column.name) + note)
        if self.is_date:
            axis.set_major_locator(locator := AutoDateLocator(minticks=3, maxticks=7))
            axis.set_major_formatter(ConciseDateFormatter(locator))
        if self.categories is not None:
            names = [MISSING if pd.isna(c) else literal(c, 20) for c in self.categories]
            axis.set_ticks(range(len(names)), names)
            if isinstance(axis, XAxis) and len(names) * max(map(len, names)) > 50:
                for text in axis.get_ticklabels():
                    text.set(rotation=30, ha="right", rotation_mode="anchor")


class Slicer:
    """Make rows for a model that was fitted to `X`, in the form that `X` has.

    Parameters
    ----------
    X : DataFrame or array-like of shape (N, D)
    columns : sequence of str or int
        The columns to vary, by name or position.
    at : mapping from column to value, or None
        Where to hold other columns, if not where each row has them.
    """

    def __init__(self, X: Any, columns: Sequence[Any], at: Mapping | None) -> None:
        self.has_names = hasattr(X, "columns")
        self.frame = as_frame(X).infer_objects().reset_index(drop=True)
        self.varied = [self._name(column) for column in columns]
        self.scales = [Scale(self.frame[name]) for name in self.varied]
        held = {self._name(column): value for column, value in (at or {}).items()}
        for name, value in held.items():
            column = self.frame[name]
            if not (is_numeric_dtype(column) or pd.isna(value) or value in {*column}):
                raise ValueError(f"Column {name!r} never has the value {value!r}.")
        self.held = {name: held[name] for name in held if name not in self.varied}
        self.is_averaged = len({*self.varied, *held}) < self.frame.shape[1]

    def average(
        self, ask: Callable[[Any], Array], places: Sequence[Array], n_rows: int
    ) -> Array:
        """Average an answer over `n_rows` real rows, on a grid of the varied columns.

        `places` has an array for each, and the result a leading axis for each. `ask`
        takes n rows to an array whose first axis has length n.
        """
        shuffled = self.frame.sample(frac=1, random_state=0)
        sample = shuffled.head(n_rows if self.is_averaged else 1)
        row, *grid = np.meshgrid(range(len(sample)), *places, indexing="ij")
        rows = sample.iloc[row.ravel()].copy()
        for name, value in self.held.items():
            rows[name] = value
        for scale, x in zip(self.scales, grid, strict=True):
            rows[scale.column.name] = scale.values(x.ravel())
        answers = ask(rows if self.has_names else rows.to_numpy())
        return answers.reshape(row.shape + answers.shape[1:]).mean(axis=0)

    def label(self, ax: Axes, *, note: bool = True) -> None:
        """Name the varied columns, and say in a `note` above where the others are."""
        for scale, axis in zip(self.scales, (ax.xaxis, ax.yaxis), strict=False):
            scale.label(axis)
        if note:
            held = [f"{literal(k)} = {literal(v)}" for k, v in self.held.items()]
            rest = "averaged over the rows' other columns" if self.is_averaged else ""
            ax.set_title(f"{', '.join(held)}\n{rest}".strip(), size=11, color="0.35")

    def _name(self, column: Any) -> Any:
        names = list(self.frame.columns)
        if column in names:
            return column
        if isinstance(column, int | np.integer) and 0 <= column < len(names):
            return names[column]
        raise ValueError(f"There is no column {column!r}. Choose from {names}.")


def _without_wild(numbers: Any) -> Array:
    values = pd.Series(numbers).to_numpy(float, na_value=np.nan)
    low, high = np.nanquantile(values, [0.05, 0.95], method="nearest")
    reach = _REACH * (high - low) or np.inf
    return np.where((low - reach < values) & (values < high + reach), values, np.nan)


def _categories(column: pd.Series) -> pd.Series:
    commonest = column.value_counts().index[:MAX_CATEGORIES]
    shown = column[column.isin(commonest) | column.isna()].drop_duplicates()
    mixed = shown.dtype == object  # text and numbers have no order between them
    order = (lambda s: s.map(str, na_action="ignore")) if mixed else None
    return shown.sort_values(key=order, ignore_index=True)
