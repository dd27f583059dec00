"""What each column does to a model's predictions: how much, and which way."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..core import Array
from .encoding import Column
from .validation import TrainingTable

N_PAIRS = 600  # of rows, for the importances
MAX_ROWS, MAX_DRAWN_ROWS = 2000, 60  # over which an effect and its draws are averaged
N_DRAWS = 400


def importances(table: TrainingTable, predict: Callable[[Array], Array]) -> Array:
    """Return each column's share, (D,), of the change when it comes from another row.

    `predict` takes scaled rows to probabilities or to means. The change is the rise in
    loss that the model itself expects: a Kullback-Leibler divergence, or a square.
    """
    edges = np.cumsum(table.counts) / table.counts.sum()
    n_pairs = max(N_PAIRS, min(len(edges), MAX_ROWS))
    rows = table.inputs[np.searchsorted(edges, (np.arange(n_pairs) + 0.5) / n_pairs)]
    others = np.random.default_rng(0).permutation(rows)  # a fixed design, as a grid is
    before, changes = predict(rows), []
    for column in range(len(table.columns)):
        after = predict(np.where(table.encoding.sources == column, others, rows))
        if len(table.classes):
            change = (before - after) * np.log((before + 1e-6) / (after + 1e-6))
        else:
            change = ((before - after) / (np.ptp(before, axis=0) + 1e-300)) ** 2
        changes += [change.mean()]
    return np.divide(changes, sum(changes) or 1)


def effects(model: Any, frame: pd.DataFrame, ends: Array) -> pd.DataFrame:
    """Tabulate a `model`'s effects over rows, with quantiles `ends` of their draws."""
    outputs = dict(enumerate(getattr(model, "classes_", ())))
    if len(outputs) == 2:
        del outputs[0]  # the first class only mirrors the second
    frame = _spaced(frame, MAX_ROWS)
    encoding, table = model.encoding_, {}
    encoded = encoding.transform(frame)
    largest = 1 if outputs else np.inf  # a probability moves by at most 1
    for k, column in enumerate(encoding.columns):
        for name, (start, end), inputs in _contrasts(column, frame.iloc[:, k]):
            pair = np.repeat(encoded[None], 2, axis=0)
            pair[:, :, encoding.sources == k] = inputs[:, None]
            pair = model.scaler_.scaled(pair)
            few = [_spaced(rows, MAX_DRAWN_ROWS) for rows in pair]
            rng = np.random.default_rng(model._seed())
            first, second = np.split(model._draw(np.vstack(few), N_DRAWS, rng), 2, 1)
            # Few rows are drawn, so move the draws by what the other rows add.
            by_row = model._mean(pair[1]) - model._mean(pair[0])
            effect = by_row.mean(axis=0)
            of_few = _spaced(by_row, MAX_DRAWN_ROWS).mean(axis=0)
            changes = (second - first).mean(axis=1) + effect - of_few
            lower, upper = np.quantile(changes, ends, axis=0).clip(-largest, largest)
            for i in outputs or range(len(effect)):
                row = {"effect": effect[i], "lower": lower[i], "upper": upper[i]}
                table[name, outputs.get(i, i)] = row | {"from": start, "to": end}
    index = pd.MultiIndex.from_tuples(table, names=["column", "output"])
    result = pd.DataFrame(table.values(), index)
    return result.droplevel("output") if len(index.levels[1]) < 2 else result


def _contrasts(column: Column, cells: pd.Series) -> Iterator[tuple[Any, Any, Array]]:
    """Yield each of a column's effects: its name, two values, and their inputs."""
    if column.kind == "categorical":
        usual = column.categories[column.fill[: len(column.categories)].argmax()]
        for category in column.categories[column.categories != usual]:
            values = np.array([usual, category], dtype=object)
            yield f"{column.name}={category}", values, column.encode(values)
    elif column.kind != "unused" and np.isfinite(numbers := column.read(cells)).any():
        known = np.flatnonzero(np.isfinite(numbers))
        order = known[np.argsort(numbers[known])]
        if np.ptp(numbers[_quartiles(order)]) == 0:  # as for a rare flag
            order = order[np.unique(numbers[order], return_index=True)[1]]
        values = cells.iloc[_quartiles(order)]
        yield column.name, values.tolist(), column.encode(values)


def _quartiles(ordered: Array) -> Array:
    return ordered[[(len(ordered) - 1) // 4, -1 - (len(ordered) - 1) // 4]]


def _spaced(rows: Any, n_most: int) -> Any:
    """Take at most `n_most` rows, by a fixed shuffle, in case they are sorted."""
    chosen = np.random.default_rng(0).permutation(len(rows))[:n_most]
    return getattr(rows, "iloc", rows)[chosen]
