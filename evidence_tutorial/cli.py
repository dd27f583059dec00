"""The command line: ``evidence-tutorial fetch`` and ``evidence-tutorial reproduce``."""

import argparse
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

import joblib
import matplotlib

from evidence_tutorial.datasets import fetch, is_available
from evidence_tutorial.datasets.optional import OPTIONAL, NotFetchedError
from evidence_tutorial.experiments.reproduce import select, write
from evidence_tutorial.experiments.shared.store import (
    NotStoredError,
    current_mode,
    store_mode,
)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv`, and return the exit status."""
    parser = _parser()
    arguments = parser.parse_args(argv)
    try:
        if arguments.command == "fetch":
            return _fetch(arguments.names or list(OPTIONAL), arguments.mirror)
        return _reproduce(parser, arguments)
    except (OSError, NotStoredError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nInterrupted. Run the same command to resume.", file=sys.stderr)
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="evidence-tutorial",
        description="Fetch the optional data, or recompute the book's experiments.",
    )
    commands = parser.add_subparsers(dest="command", required=True)

    fetching = commands.add_parser("fetch", help="download the optional data sets")
    fetching.add_argument(
        "names", nargs="*", metavar="NAME", help=f"default: {' and '.join(OPTIONAL)}"
    )
    fetching.add_argument(
        "--mirror", metavar="URL", help="a folder that holds copies of the files"
    )

    reproducing = commands.add_parser(
        "reproduce", help="write the figures, the tables and claims.csv"
    )
    reproducing.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the folder to write to"
    )
    reproducing.add_argument(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="decides the generated data and the initial weights (default: 0)",
    )
    reproducing.add_argument(
        "--jobs",
        type=int,
        default=-1,
        metavar="N",
        help="worker processes (default: -1, one a core)",
    )
    reproducing.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="NAME",
        help="one file (penny-fig07, claims), one chapter (size), or one part (papers, "
        "beyond); may be repeated",
    )
    reproducing.add_argument(
        "--retrain",
        action="store_true",
        help="ignore the networks that come with the package, and train them again",
    )
    return parser


def _fetch(names: list[str], mirror: str | None) -> int:
    status = 0
    for name in names:  # one at a time, so that a failure does not stop the rest
        try:
            (path,) = fetch(name, mirror=mirror)
            print(f"{name}: {path}")
        except (OSError, ValueError) as error:
            print(f"error: could not fetch {name}: {error}", file=sys.stderr)
            status = 1
    return status


def _reproduce(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> int:
    if arguments.seed < 0:
        parser.error("--seed must be 0 or more.")
    if arguments.jobs == 0:
        parser.error("--jobs must not be 0; -1 means one a core.")
    try:
        names = select(arguments.only)
        mode = "ignore" if arguments.retrain else current_mode()
    except ValueError as error:
        parser.error(str(error))
    arguments.out.mkdir(parents=True, exist_ok=True)
    matplotlib.use("agg")
    # Leave by an exception, so that joblib ends its workers; by default it cannot.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))

    if missing := [name for name in OPTIONAL if not is_available(name)]:
        print(
            f"Not fetched: {', '.join(missing)}. Tremor's results need its file, and "
            "Neal's fall back on generated rows. To get the files, run "
            "`python -m evidence_tutorial fetch`."
        )
    left_out = 0
    with joblib.parallel_config(n_jobs=arguments.jobs), store_mode(mode):
        for name in names:
            try:
                path = write(name, folder=arguments.out, seed=arguments.seed)
                print(path, flush=True)
            except NotFetchedError as error:
                print(f"Left out {name}. {error}")
                left_out += 1
    return int(left_out == len(names))
