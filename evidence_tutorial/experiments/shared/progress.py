"""Progress: bars in terminals and notebooks, and plain lines in files and pipes."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from tqdm import tqdm

from evidence_tutorial.estimators.running import (
    QUIET_SECONDS,
    SECONDS_A_LINE,
    can_redraw,
)

Item = TypeVar("Item")

_requested = ContextVar("progress_requested", default=False)


@contextmanager
def progress_bars() -> Iterator[None]:
    """Show the progress of every study run inside the ``with`` block, however quick."""
    token = _requested.set(True)
    try:
        yield
    finally:
        _requested.reset(token)


def track(
    items: Iterable[Item], *, total: int, description: str, unasked: bool = False
) -> Iterator[Item]:
    """Yield the `total` `items`, and show on standard error how many are done.

    Outside `progress_bars` nothing is shown, unless the work is slow and `unasked` is
    true.
    """
    if not (_requested.get() or unasked):
        return iter(items)
    delay = 0 if _requested.get() else QUIET_SECONDS
    if can_redraw():
        return iter(tqdm(items, description, total, leave=False, delay=delay))
    return _lines(items, total, description, delay)


def _lines(
    items: Iterable[Item], total: int, description: str, delay: float
) -> Iterator[Item]:
    due, has_begun = time.monotonic() + delay, False
    for done, item in enumerate(items, start=1):
        yield item
        if time.monotonic() >= due or (has_begun and done == total):
            line = f"{description}: {done / total:.0%} ({done} of {total})"
            print(line, file=sys.stderr, flush=True)
            due, has_begun = time.monotonic() + SECONDS_A_LINE, True
