"""How a fit behaves while it runs: its threads, and its signs of progress."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from ..core.stack import STATUS

QUIET_SECONDS = 3.0  # a shorter fit shows nothing
SECONDS_A_LINE = 15.0
#: Below this many weights, BLAS's threads spend longer waiting than working.
THREADED_WEIGHTS = 1000

_thread_pools = cache(ThreadpoolController)  # finding the libraries takes milliseconds


def limit_threads(n_weights: int) -> AbstractContextManager[Any]:
    """Keep linear algebra to one thread inside the block, if the network is small."""
    if n_weights >= THREADED_WEIGHTS:
        return nullcontext()
    return _thread_pools().limit(limits=1, user_api="blas")


def is_watched() -> bool:
    """False while the book is built, where a bar would be left behind as text."""
    return os.environ.get("EVIDENCE_TUTORIAL_STRICT") != "1"


def can_redraw() -> bool:
    """Whether messages go to a terminal or a notebook, and not to a file."""
    return sys.stderr.isatty() or "ipykernel" in type(sys.stderr).__module__


@contextmanager
def show_progress(title: str, wanted: bool) -> Iterator[None]:
    """Show what the block writes into `STATUS`, once it has run for a few seconds.

    A thread does the showing, because a single step can take longer than that.
    """
    if not (wanted and is_watched()) or sys.stderr is None:
        yield
        return
    status: dict[str, str] = {}
    done, token = threading.Event(), STATUS.set(status)
    watcher = threading.Thread(target=_watch, args=(title, status, done), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
        STATUS.reset(token)


def _watch(title: str, status: dict[str, str], done: threading.Event) -> None:
    start = time.monotonic()

    def lines(pause: float) -> Iterator[str]:
        while True:
            clock = tqdm.format_interval(time.monotonic() - start)
            yield f"{title} [{clock}] {', '.join(status.copy().values())}"
            if done.wait(pause):
                return

    if QUIET_SECONDS and done.wait(QUIET_SECONDS):
        return
    if can_redraw():
        with tqdm(bar_format="{desc}", leave=False) as bar:
            for line in lines(0.5):
                bar.set_description_str(line)
    else:
        for line in lines(SECONDS_A_LINE):
            print(line, file=sys.stderr, flush=True)
