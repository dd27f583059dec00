"""Look a result up in the store, and compute it only if it is not there."""

import os
import uuid
import warnings
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from evidence_tutorial.estimators.running import is_watched, show_progress

from ..parallel import cached_map
from .archive import (
    Entry,
    flatten,
    read_entries,
    write_entries,
)
from .fingerprint import fingerprint
from .probe import behaviour

FOLDER = Path(__file__).with_name("files")
MODES = ("use", "ignore", "require", "verify")
REMEDY = (
    "In a checkout, run `make store` (that is, `python scripts/rewrite_store.py`) to "
    "bring the stored networks up to date."
)

_mode = ContextVar("store_mode", default="")


class StaleStoreError(RuntimeError):
    """A result that should be stored is missing, or is not what training now gives."""


def stored_map(
    function: Callable[..., Any],
    tasks: Iterable[Mapping[str, Any]],
    *,
    description: str = "",
) -> list[dict[str, Any]]:
    """Do as `cached_map` does, but first look among the results in the package.

    A stored result is used if its task is the same, to rounding, and if `function`
    still gives the same answers to a tiny version of the task. Call this from a study,
    and not from inside a cached function, where `make store` may not see it.

    Parameters
    ----------
    function : callable
        Returns a dictionary of numbers and arrays, or a DataFrame of numbers.
    tasks : iterable of dict
        Keyword arguments, one dictionary a call. The rows are a `Dataset` called
        ``data``, or arrays called ``X`` and ``y``. Pass the sizes, seed, recipe and
        sampler's effort too, under the names in `probe.py`, so that they can be shrunk.
    description : str
        The label of the progress bar.

    Returns
    -------
    list of dict
        For each task, the result's scalars and arrays, or its columns, by name.
    """
    tasks, mode = list(tasks), current_mode()
    description = description or function.__name__
    stored = {} if mode == "ignore" else _entries_in(FOLDER)
    prints = [fingerprint(function.__name__, task) for task in tasks]

    def find(index: int) -> Entry | None:
        for entry in stored.get(prints[index].key, ()):
            if entry.answers(*prints[index]) and entry.behaves_as(
                behaviour(function, tasks[index])
            ):
                return entry
        return None

    entries = {i: entry for i in range(len(tasks)) if (entry := find(i))}
    missing = [i for i in range(len(tasks)) if i not in entries]
    if missing and mode in ("require", "verify"):
        raise StaleStoreError(
            f"{description}: {len(missing)} of {len(tasks)} results are not stored, or "
            f"were stored when training behaved differently. {REMEDY}"
        )

    behaviours = [behaviour(function, tasks[i]) for i in missing]
    # A bar that counts tasks shows nothing until one is done; a lone one gets a clock.
    with show_progress(description, len(missing) == 1):
        computed = cached_map(
            function,
            [tasks[i] for i in missing],
            description=description,
            progress=is_watched(),
        )
    for i, probed, result in zip(missing, behaviours, computed, strict=True):
        entries[i] = Entry(*prints[i], probed, *flatten(result))

    # This is how the command that rewrites the store learns what a chapter needs.
    if journal := os.environ.get("EVIDENCE_TUTORIAL_JOURNAL"):
        write_entries(Path(journal, f"{uuid.uuid4().hex}.npz"), entries.values())
    return [entries[i].result() for i in range(len(tasks))]


@contextmanager
def store_mode(mode: str) -> Iterator[None]:
    """Choose how the studies inside the ``with`` block treat the store.

    Parameters
    ----------
    mode : {"use", "ignore", "require", "verify"}
        Use what is stored and train the rest; train everything; raise
        `StaleStoreError` rather than train; or also check that each stored network
        meets its stopping rule. Outside such a block, the mode is that of the
        environment variable ``EVIDENCE_TUTORIAL_STORE``, or else "use".
    """
    token = _mode.set(_checked(mode))
    try:
        yield
    finally:
        _mode.reset(token)


def current_mode() -> str:
    """Return the mode that is in force; see `store_mode`."""
    return _checked(_mode.get() or os.environ.get("EVIDENCE_TUTORIAL_STORE") or "use")


def _checked(mode: str) -> str:
    if mode not in MODES:
        raise ValueError(
            f"The store's mode (EVIDENCE_TUTORIAL_STORE) must be one of {MODES}, "
            f"not {mode!r}."
        )
    return mode


@cache
def _entries_in(folder: Path) -> dict[str, list[Entry]]:
    by_key = defaultdict(list)
    for path in sorted(folder.glob("*.npz")):
        try:
            for entry in read_entries(path):
                by_key[entry.key].append(entry)
        except (OSError, EOFError, KeyError, ValueError, BadZipFile, zlib.error):
            warnings.warn(
                f"{path} is damaged, so its networks will be trained again. Reinstall "
                "the package, or in a checkout delete the file and run `make store`.",
                stacklevel=3,
            )
    return by_key
