"""Tables with a caption, headings in words, and numbers as a book prints them."""

import html
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import HTML, display

from evidence_tutorial.experiments.shared.paper import title
from evidence_tutorial.experiments.shared.wording import number
from evidence_tutorial.notebook.figures import show_caption

Digits = int | str

# The last two classes stop a "$" in a cell from opening a formula.
_FRAME = (
    '<div class="book-table" tabindex="0">'
    '<table class="dataframe tex2jax_ignore mathjax_ignore">'
    "<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
)


def show_table(
    table: pd.DataFrame,
    *,
    caption: str,
    headings: Mapping[Any, str] | None = None,
    digits: Digits | Mapping[Any, Digits] = 2,
    anchor: str = "",
) -> None:
    """Show a table under its caption. A missing value is a dash.

    Parameters
    ----------
    table : DataFrame
        Its text is shown as text. An index of unnamed integers is left out. A column
        or level called ``dataset`` is headed and spelt as in prose.
    caption, anchor : str
        As for `show`.
    headings : dict, optional
        Words for the columns and the index's levels. If it names any columns, they are
        the ones shown, in its order.
    digits : int, str or dict
        Decimal places, or a format such as ``".0%"`` or ``"g"``; or those by the
        column's own name, with two places for the rest. Integers stay whole.
    """
    headings = dict(headings or {})
    table = table[[name for name in headings if name in table] or table.columns]
    by_column = digits if isinstance(digits, Mapping) else dict.fromkeys(table, digits)
    words = {"dataset": "Data set", None: ""} | headings

    columns = [] if _only_counts_rows(table.index) else _row_labels(table.index)
    n_labels = len(columns)
    columns += [
        (name, _cells(column, name=name, digits=by_column.get(name, 2)))
        for name, column in table.items()
    ]
    # Words line up on the left, and numbers on the right.
    are_words = [True] * n_labels + [_holds_words(c) for _, c in table.items()]
    head = "".join(
        _tag("th", words.get(name, name), is_words)
        for (name, _), is_words in zip(columns, are_words, strict=True)
    )
    body = "".join(
        "<tr>"
        + "".join(
            _tag("th" if i < n_labels else "td", cell, are_words[i])
            for i, cell in enumerate(row)
        )
        + "</tr>"
        for row in zip(*(cells for _, cells in columns), strict=True)
    )
    show_caption(caption, kind="Table", anchor=anchor)
    display(HTML(_FRAME.format(head=head, body=body)))


def _only_counts_rows(index: pd.Index) -> bool:
    return index.names == [None] and pd.api.types.is_integer_dtype(index)


def _row_labels(index: pd.Index) -> list[tuple[Any, list[str]]]:
    """Each level's name and labels, less those that repeat the row above."""
    levels, is_new = [], np.zeros(len(index), dtype=bool)
    for depth, name in enumerate(index.names):
        labels = np.array(_cells(index.get_level_values(depth), name=name, digits="g"))
        is_new[:1] = True
        is_new[1:] |= labels[1:] != labels[:-1]
        levels.append((name, list(np.where(is_new, labels, ""))))
    return levels


def _cells(values: Iterable[Any], *, name: Any, digits: Digits) -> list[str]:
    return [title(v) if name == "dataset" else _cell(v, digits) for v in values]


def _cell(value: Any, digits: Digits) -> str:
    if pd.isna(value):
        return "–"
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, int | np.integer):
        return number(int(value), 0)
    if isinstance(value, float | np.floating):
        return number(float(value), digits)
    return str(value)


def _holds_words(column: pd.Series) -> bool:
    return all(isinstance(v, str) and v[:1].isalpha() for v in column.dropna())


def _tag(name: str, text: object, is_words: bool) -> str:
    style = ' style="text-align: left"' * is_words
    return f"<{name}{style}>{html.escape(str(text))}</{name}>"
