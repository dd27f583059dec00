"""Find out what the cells of one column hold, and read them as they were meant."""

import unicodedata
import warnings
from collections.abc import Hashable
from string import ascii_letters
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from pandas.tseries.api import guess_datetime_format

from ..core import Array

#: Up to this many different texts can be the names of categories, whatever they say.
FEW = 20
LARGEST = 1e100

_GAP_WORDS = ["", "na", "nd", "nan", "null", "none", "missing", "unknown"]
_DATES = ("date", "datetime", "datetime64", "period")
_DURATIONS = ("timedelta", "timedelta64")
_SHORT_YEARS = [
    form.replace("/", s) for s in "/.-" for form in ("%d/%m/%y", "%m/%d/%y")
]
_EPOCH, _DAY = pd.Timestamp(0, unit="s", tz="UTC"), pd.Timedelta(days=1)
_MARKS = ",.' \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}$€£¥%−"


class ColumnError(ValueError, TypeError):
    """A column cannot be used as it is."""

    def __str__(self) -> str:
        return "Column {!r} {}".format(*self.args)


def fold(text: Any) -> Any:
    """Return what is left of text when case, outer spaces and Unicode form are gone."""
    if not isinstance(text, str):
        return text
    return unicodedata.normalize("NFKC", text).strip().casefold() or None


def commonest_spellings(texts: Array, counts: Array | None = None) -> Array:
    """Respell texts, (N,), that `fold` alike as their commonest. A blank is None."""
    totals = pd.Series(1 if counts is None else counts, texts).groupby(level=0).sum()
    rising = totals.sort_values(kind="stable").index
    best = {fold(text): text.strip() for text in rising} | {None: None}
    codes, values = pd.factorize(texts)
    return np.array([*(best[fold(text)] for text in values), None], dtype=object)[codes]


def find_kind(name: Hashable, cells: Any) -> str:
    """Say whether cells, (N,), are "numeric", "boolean", "date" or "categorical"."""
    if isinstance(cells.dtype, pd.CategoricalDtype) or "dictionary" in str(cells.dtype):
        return "categorical"
    if cells.dtype.kind in "biuf":
        return "boolean" if cells.dtype.kind == "b" else "numeric"
    held = infer_dtype(_objects(name, cells))
    if held in (*_DATES, *_DURATIONS, "boolean"):
        return "boolean" if held == "boolean" else "date"
    texts = _distinct_texts(name, cells)
    is_number = pd.to_numeric(texts, errors="coerce").notna()
    if is_number.all():
        # Whole numbers that were kept as text are codes, if few or never repeated.
        are_codes = held == "string" and texts.str.isdigit().all()
        are_codes &= len(texts) in (*range(FEW), np.sum(pd.notna(cells)))
        are_codes &= isinstance(cells, pd.Series)  # an array cannot mix types
        return "categorical" if are_codes else "numeric"
    if date_format(name, cells):
        return "date"
    _refuse_misread_numbers(name, texts[is_number], texts[~is_number])
    return "categorical"


def read_numbers(name: Hashable, cells: Any) -> Array:
    """Return cells, (N,), as floats, with NaN for the gaps."""
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "biuf":
        numbers = np.asarray(cells, dtype=float)
    else:
        objects = np.array([fold(cell) for cell in _objects(name, cells)], dtype=object)
        numbers = pd.to_numeric(objects, errors="coerce").astype(float)
        _refuse_strays(name, "numbers", objects[np.isnan(numbers)])
    if (np.abs(numbers) > LARGEST).any():
        raise ColumnError(
            name,
            "contains infinity, or values too large to square. Rescale them, or set "
            "them to NaN, which counts as a gap.",
        )
    return numbers


def read_text(name: Hashable, cells: Any) -> Array:
    """Return cells, (N,), as text, with None for the gaps. 1, 1.0 and "1" are alike."""
    codes, values = pd.factorize(_objects(name, cells))
    texts = [
        str(int(value)) if isinstance(value, float) and value % 1 == 0 else str(value)
        for value in values.tolist()
    ]
    return np.array([*texts, None], dtype=object)[codes]


def date_format(name: Hashable, cells: Any) -> str | None:
    """Return the format that fits most of the cells, (N,), if they are dates."""
    texts = _distinct_texts(name, cells)
    texts = texts[texts.str.len().ge(6) & ~texts.str.isalpha() & ~texts.str.isdigit()]
    if texts.empty or not any(map(str.isdigit, first := texts.iloc[0])):
        return None
    with warnings.catch_warnings(action="ignore"):  # that it overruled dayfirst
        guesses = [guess_datetime_format(first, dayfirst) for dayfirst in (True, False)]
    readings = {
        form: pd.to_datetime(texts, format=form, errors="coerce", utc=True)
        for form in ["ISO8601", *filter(None, guesses), *_SHORT_YEARS, "%d-%b-%y"]
    }
    best = max(readings, key=lambda form: readings[form].count())
    if 2 * readings[best].count() <= len(texts):
        return None
    for dates in readings.values() if best != "ISO8601" else ():
        if dates.count() == readings[best].count() and not dates.equals(readings[best]):
            raise ColumnError(
                name,
                f"holds dates such as {first!r}, whose day and month could be "
                "swapped. Say which is first: pandas.to_datetime(..., dayfirst=True).",
            )
    return best


def read_days(name: Hashable, cells: Any, form: str) -> Array:
    """Return dates, (N,), as days since 1970, or durations as days. Text has `form`."""
    objects = _objects(name, cells)
    if (held := infer_dtype(objects)) in _DURATIONS:
        return np.asarray(pd.to_timedelta(objects) / _DAY)
    if held == "period":
        objects = pd.PeriodIndex(objects).to_timestamp().to_numpy(object)
    elif held not in _DATES:
        objects = np.array([(t or "").strip() or None for t in read_text(name, cells)])
    dates = pd.to_datetime(objects, format=form, errors="coerce", utc=True)
    _refuse_strays(name, f"dates ({form})", objects[dates.isna()])
    return np.asarray((dates - _EPOCH) / _DAY)


def _objects(name: Hashable, cells: Any) -> Array:
    """Return the cells as Python's objects, with None for the gaps."""
    objects = np.array(pd.Series(cells).astype(object), dtype=object)
    objects[pd.isna(objects)] = None
    for kind in set(map(type, objects)):
        if issubclass(kind, list | np.ndarray | complex):
            raise ColumnError(
                name,
                f"holds {kind.__name__} objects, but each cell must be a real number, "
                "a date or text. Convert the column, or drop it.",
            )
    return np.array(
        [str(c) if isinstance(c, dict | set) else c for c in objects], object
    )


def _distinct_texts(name: Hashable, cells: Any) -> pd.Series:
    texts = pd.Series(pd.unique(read_text(name, cells)), dtype=object).dropna()
    return (texts := texts.str.strip())[texts != ""]


def _refuse_misread_numbers(name: Hashable, numbers: Any, words: Any) -> None:
    """Refuse numbers that gap marks, units or a file's conventions have made text."""
    letters = words.map(lambda word: "".join(filter(str.isalnum, word)).lower())
    others, many = words[~letters.isin(_GAP_WORDS)], len(numbers) + len(words) > FEW
    bare = others.str.rstrip(ascii_letters + "²³°/") if many else others
    for mark in _MARKS if many else ",":
        bare = bare.str.replace(mark, "")
    if len(others) and pd.to_numeric(bare, errors="coerce").notna().all():
        raise ColumnError(
            name,
            f"holds numbers written as text, such as {others.iloc[0]!r}. Read the file "
            "with pandas.read_csv(..., decimal=',') or thousands=',', or strip any "
            "units and use pandas.to_numeric. If they are categories, say so with "
            "astype('category').",
        )
    # Codes such as 117 and c168 are categories, and so are 0, 1, 2 and "3+".
    are_codes = numbers.str.isdigit().all() and others.str[1:].str.isdigit().all()
    are_codes &= others.str[0].str.isalpha().all() and len(others) > 1
    if len(numbers) >= max(1, 10 * len(others)) and not are_codes:
        _refuse_strays(name, "numbers", words)


def _refuse_strays(name: Hashable, kind: str, strays: Any) -> None:
    if shown := list(dict.fromkeys(map(str, strays[pd.notna(strays)])))[:5]:
        raise ColumnError(
            name,
            f"holds {kind}, but also {', '.join(map(repr, shown))}. If that marks a "
            f"gap, read the file with na_values={shown}; if it is a heading, with "
            "skiprows. If the column holds categories, say so with astype('category').",
        )
