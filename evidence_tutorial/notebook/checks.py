"""Checks that give a reader a note, where an error would end the run."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from evidence_tutorial import Recipe
from evidence_tutorial.experiments.shared.wording import listed
from evidence_tutorial.notebook.prose import as_text, say

_MOST_VALUES = 8


class Outcome(int):
    """A truth value that a notebook does not show, even on a cell's last line."""

    def __repr__(self) -> str:
        return repr(bool(self))

    def _ipython_display_(self) -> None:
        pass


def expect(holds: Any, statement: str, *, got: Any) -> Outcome:
    """Check what the text says of a result, which other settings may overturn.

    If it is false, a reader gets a note, and the run goes on. An identity or a
    derivative should hold whatever the settings, so check that with `numpy.testing`.

    Parameters
    ----------
    holds : bool
        Whether this run bears the statement out.
    statement : str
        In plain text, to follow "The text expects that".
    got : str, number, array, Series, or dict of these
        What this run gave. A dictionary's keys and a Series' labels name the values.

    Returns
    -------
    truth value
        `holds`, so that an explanation can be given only where it applies.

    Raises
    ------
    AssertionError
        In place of the note, if ``EVIDENCE_TUTORIAL_STRICT`` is 1, as it is when the
        book is built or tested.
    """
    # Written even if all is well, so that the tests meet a value that cannot be.
    report = f"The text expects that {statement}, but this run gave {_describe(got)}."
    if holds:
        return Outcome(True)
    if os.environ.get("EVIDENCE_TUTORIAL_STRICT") == "1":
        raise AssertionError(" ".join(report.split()))
    say(f"> **Note.** {as_text(report)} A changed setting can do that.")
    return Outcome(False)


def assuming(recipe: Recipe, **choices: Any) -> Recipe:
    """Hold a recipe to the choices that a chapter's hand-written formulas assume.

    Parameters
    ----------
    recipe : Recipe
        As the reader left it.
    **choices
        Fields of `Recipe`. A note names those that had to be put back.

    Returns
    -------
    Recipe
    """
    if undone := [
        f"`{k}={v!r}`" for k, v in choices.items() if getattr(recipe, k) != v
    ]:
        say(f"""
            > **Note.** The formulas that this chapter writes by hand assume
            > {listed(undone)}, so that is what it will use. Your other choices stand.
        """)
    return replace(recipe, **choices)


def _describe(got: Any) -> str:
    if isinstance(got, Mapping | pd.Series):
        parts = [f"{_name(key)}: {_describe(value)}" for key, value in got.items()]
        return _abridge(parts, "; ")
    if np.ndim(got):
        return _abridge([_describe(value) for value in np.ravel(got)], ", ")
    if pd.isna(got):
        return "no value"
    return f"{got:z.4g}" if isinstance(got, float | np.floating) else str(got)


def _name(key: Any) -> str:
    return ", ".join(map(str, key)) if isinstance(key, tuple) else str(key)


def _abridge(parts: list[str], separator: str) -> str:
    if len(parts) > _MOST_VALUES:
        parts = [*parts[: _MOST_VALUES - 2], "…", parts[-1]]
    return separator.join(parts) or "nothing"
