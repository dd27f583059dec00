"""Take a table from a file or from any library, and find its columns."""

import csv
import io
from collections.abc import Hashable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_array

from ..core import Array
from .cells import ColumnError

SEPARATORS = ",;\t|"
GAPS = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>"]


class TableWarning(UserWarning):
    """Something in the table, the target or the weights is likely to spoil the fit."""


def read_table(
    path: str | PathLike[str], *, encoding: str = "utf-8-sig", **options: Any
) -> pd.DataFrame:
    """Read a CSV file as a person or a spreadsheet saved it.

    The separator may be a comma, a semicolon, a tab or a bar; with the last three,
    decimals may have commas. Titles above the headings, empty rows, empty columns with
    no heading, and spaces around headings are dropped. "None" is text, not a gap.

    Parameters
    ----------
    path : str or Path
    encoding : str
        An older spreadsheet on Windows may need ``"cp1252"``.
    **options
        For ``pandas.read_csv``, such as ``na_values=["?"]``.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> from importlib.resources import files
    >>> from evidence_tutorial import read_table
    >>> len(read_table(files("evidence_tutorial.datasets") / "files" / "penguins.csv"))
    344
    """
    try:
        text = Path(path).read_text(encoding)
    except UnicodeDecodeError as error:
        raise ValueError(
            f"{path} is not {encoding} text. Save it as CSV in UTF-8, or name its "
            "encoding, such as encoding='cp1252' or 'utf-16'."
        ) from error
    lines = io.StringIO(text).readlines(100_000)
    if not any(map(str.strip, lines)):
        raise ValueError(f"{path} is empty.")
    # The separator is the one that splits the most lines into rows of one length.
    split = {sep: list(csv.reader(lines, delimiter=sep)) for sep in SEPARATORS}
    sep = max(split, key=lambda sep: _commonest_length(split[sep]))
    layout = _layout(split.get(options.get("sep", sep), split[sep]))
    options = {"sep": sep} | layout | options
    options |= {"na_values": [*GAPS, *np.ravel(options.get("na_values", []))]}
    options = {"keep_default_na": False, "skipinitialspace": True} | options
    frame = pd.read_csv(io.StringIO(text), **options)
    if options["sep"] != "," and "decimal" not in options:
        with_commas = pd.read_csv(io.StringIO(text), decimal=",", **options)
        frame = _with_decimal_mark(frame, with_commas)
    are_numbers = pd.to_numeric(frame.columns, errors="coerce").notna().all()
    if are_numbers and "header" not in options:
        raise ValueError(f"{path} has no headings. Add some, or pass header=None.")
    is_padding = frame.columns.map(is_unnamed) & frame.isna().all().to_numpy()
    frame = frame.loc[:, ~is_padding].dropna(how="all").reset_index(drop=True)
    return frame.rename(columns=lambda name: str(name).strip())


def _commonest_length(rows: list[list[str]]) -> tuple[int, int]:
    """Return how many rows have the commonest length above 1, and that length."""
    counts = np.bincount([len(row) for row in rows if len(row) > 1], minlength=1)
    return int(counts.max()), int(counts.argmax())


def _layout(rows: list[list[str]]) -> dict[str, Any]:
    """Find the headings: the first row that is half full, and as long as most."""
    filled = [np.flatnonzero([cell.strip() != "" for cell in row]) + 1 for row in rows]
    reach = np.median([cells[-1] for cells in filled if len(cells)])
    start = next(
        (i for i, cells in enumerate(filled) if 2 * len(cells) >= reach <= cells[-1]), 0
    )
    cells = pd.to_numeric(pd.Series(rows[start]), errors="coerce")
    if start and cells.notna().any() and len(filled[start - 1]) == reach - 1:
        return {"skiprows": start - 1}  # as from R: an index, with no heading
    return {"skiprows": start, "index_col": False}


def _with_decimal_mark(points: pd.DataFrame, commas: pd.DataFrame) -> pd.DataFrame:
    """Choose between two readings of a file, if its numbers say which is right."""
    by_points, by_commas = (set(f.select_dtypes("number")) for f in (points, commas))
    if by_commas <= by_points:
        return points
    for name in by_points - by_commas:
        raise ColumnError(
            name,
            "has points in its numbers, where others have commas. Say what they mean, "
            "with decimal=',' and thousands='.', or the other way round.",
        )
    return commas


def as_table(X: Any) -> Any:
    """Return X as a pandas frame, a CSR matrix or an array, of shape (N, D)."""
    X = X.collect() if type(X).__name__ == "LazyFrame" else X
    if hasattr(X, "get_columns") and not isinstance(X, pd.DataFrame):
        # This is polars, whose own to_pandas needs pyarrow.
        X = pd.DataFrame({column.name: _from_polars(column) for column in X})
    elif hasattr(X, "to_pandas"):
        X = X.to_pandas()
    if isinstance(X, pd.DataFrame) and X.size:
        return X
    if isinstance(X, list | tuple) and np.asarray(X).dtype.kind == "U":
        X = np.array(X, dtype=object)  # or the numbers and the gaps would become text
    return check_array(X, accept_sparse="csr", dtype=None, ensure_all_finite=False)


def as_frame(X: Any) -> pd.DataFrame:
    """Return any table, (N, D), as a pandas frame. An array's columns are x0, x1..."""
    table = as_table(X)
    if isinstance(table, pd.DataFrame):
        return table
    return pd.DataFrame(dict(named_columns(table)))


def named_columns(table: Any) -> list[tuple[Hashable, Any]]:
    """List the names and the cells of the columns of what `as_table` returned."""
    if isinstance(table, pd.DataFrame):
        return list(table.items())
    dense = table.toarray() if sparse.issparse(table) else table
    return [(f"x{i}", cells) for i, cells in enumerate(dense.T)]


def is_unnamed(name: Hashable) -> bool:
    """Whether a column had no heading in its file, as a saved index has none."""
    return name == "" or str(name).startswith("Unnamed: ")


def take_rows(table: Any, rows: Array | slice) -> Any:
    """Select rows, by position, of what `as_table` returned."""
    return getattr(table, "iloc", table)[rows]


def check_layout(table: Any) -> None:
    """Refuse a frame whose file was read wrongly, or whose names repeat."""
    if not isinstance(table, pd.DataFrame):
        return
    for name in table.columns[table.columns.duplicated()]:
        raise ColumnError(name, "appears more than once. Give each a name of its own.")
    first, *others = map(str, table.columns)
    first_row = str(table.iloc[0, 0]) + str(table.index[0])
    for sep in SEPARATORS[1:]:
        if sep in first and sep in first_row:
            raise ColumnError(
                first,
                "looks like several columns in one. Read the file with read_table, or "
                f"with pandas.read_csv(..., sep={sep!r}).",
            )
    unnamed = others and all(map(is_unnamed, others))
    # Columns that the first line gives no name at all become levels of the index.
    indexed = table.index.nlevels > 1 and not any(table.index.names)
    headings = [*(table.index[0] if indexed else ()), *table.iloc[0]]
    if (unnamed or indexed) and all(isinstance(cell, str) for cell in headings):
        raise ColumnError(
            first,
            "seems to be a title, for most of the columns have no name. Read the file "
            "with read_table, or with pandas.read_csv(..., skiprows=1).",
        )


def _from_polars(column: Any) -> pd.Series:
    if str(column.dtype).startswith(("Categorical", "Enum")):
        return pd.Series(column.to_list(), dtype="category")
    values = column.to_numpy()
    return pd.Series(values if values.ndim == 1 else list(values))
