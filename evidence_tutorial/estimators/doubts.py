"""Find what can be fitted, but would probably spoil the fit without a sign.

Each function yields messages that give the cause and the remedy.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..core import Array
from .encoding import Encoding
from .targets import MANY_CLASSES, REGRESSORS

#: Whole weights with a mean above this may be a survey's, rounded.
_LARGE_WEIGHT = 9
#: Copies are reported when at least this many rows have them, and they are this share
#: of the table.
_COPIED_ROWS, _COPIED_SHARE = 10, 0.3


def about_classes(classes: Array, counts: Array) -> Iterator[str]:
    """Doubt classes, (C,), of rows that count, (N,), if they seem to be quantities."""
    n, n_rows = len(classes), counts.sum()
    are_codes = classes.dtype.kind not in "iuf" or np.all(classes <= n)
    if n > MANY_CLASSES and (n_rows < 10 * n or not are_codes):
        yield (
            f"y has {n} classes in {len(counts)} rows, and each is fitted as "
            f"unrelated to the others. If y is a quantity, use {REGRESSORS}. If "
            "not, merge the rare classes, or give the classes names."
        )


def about_rows(rows: Array, repeats: Array, total_weight: float) -> Iterator[str]:
    """Doubt that distinct rows, (N, D'), given `repeats` times, were seen so often.

    Where rows coincide by chance, as with a few categories, they also *nearly*
    coincide. So only a row that has no near neighbour is doubted.
    """
    n, copies = repeats.sum(), np.repeat(np.arange(len(rows)), repeats - 1)
    if total_weight > _LARGE_WEIGHT * n and _alone(rows, np.arange(len(rows))) > 0.5:
        yield (
            f"sample_weight is whole numbers, which count rows, so these {n} "
            f"rows are fitted as {total_weight:,.0f}. If the weights are relative, as "
            "a survey's are, pass sample_weight / sample_weight.mean()."
        )
    are_many = len(copies) > _COPIED_SHARE * n and np.sum(repeats > 1) >= _COPIED_ROWS
    if are_many and _alone(rows, copies) * len(copies) > _COPIED_SHARE * n:
        yield (
            f"{len(copies)} of the {n} rows are exact copies of "
            "others, far more than chance gives. Each counts as a new observation, so "
            "the fit will be too sure of itself. Unless they are new, drop them with "
            "DataFrame.drop_duplicates(), and do not oversample."
        )


def about_columns(encoding: Encoding, inputs: Array, counts: Array) -> Iterator[str]:
    """Doubt identifiers: as text, as numbers or one-hot. Inputs are (N, D')."""
    for k, column in enumerate(encoding.columns):
        if column.n_left_out and column.kind == "unused":
            yield (
                f"Column {column.name!r} is left out: with {column.n_left_out} "
                "different values it looks like an identifier. Drop it, group its "
                "values, or convert it with pandas.to_numeric if it is a quantity."
            )
        x = inputs[:, np.argmax(encoding.sources == k)]
        is_one_of_several = encoding.is_named and len(encoding.columns) > 1
        if column.kind == "numeric" and is_one_of_several and _is_serial(x):
            yield (
                f"Column {column.name!r} numbers the rows. It is used as an input, "
                "which is right for a time, but gives away the target of a sorted "
                "file. If it is only an identifier, drop it."
            )

    # An indicator of one row, even after scaling, has that row alone above the rest.
    marked = inputs > inputs.min(axis=0)
    is_text = np.array([column.kind == "categorical" for column in encoding.columns])
    is_private = (np.maximum(counts, 1) @ marked == 1) & ~is_text[encoding.sources]
    if marked[:, is_private].any(axis=1).sum() > max(10, len(inputs) / 2):
        first, *_, last = np.array(encoding.input_names)[is_private].tolist()
        yield (
            f"{is_private.sum()} columns, from {first!r} to {last!r}, each mark a "
            "single row, like a one-hot identifier. They can only fit noise: drop them."
        )


def _is_serial(x: Array) -> bool:
    """Whether numbers, (N,), are whole, all different, and have few left out."""
    is_dense = np.ptp(x) < 2 * len(x) and not any(x % 1)
    return len(x) >= 20 and is_dense and len(np.unique(x)) == len(x)


def _alone(rows: Array, chosen: Array) -> float:
    """Estimate the share of the `chosen` rows that are two columns from all others."""
    # Another category changes two indicators, so each counts for a half.
    size = np.where(pd.DataFrame(rows).nunique() > 3, 1, 0.5)
    sample = rows[chosen[:: 1 + len(chosen) // 100]]
    return float(np.mean([np.sum((rows != row) @ size <= 1) == 1 for row in sample]))
