"""Arguments that several commands share."""

import argparse
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

if TYPE_CHECKING:
    from soccerteam.core.executor import Executor

T = TypeVar("T")
Subparsers: TypeAlias = "argparse._SubParsersAction[Any]"


def create_integer_parser(minimum: int, maximum: int) -> Callable[[str], int]:
    """Return an argparse type that accepts integers from `minimum` to `maximum`, inclusive."""

    def parse_integer(text: str) -> int:
        if not (text.isdecimal() and minimum <= int(text) <= maximum):
            raise argparse.ArgumentTypeError(f"{text!r} is not an integer from {minimum} to {maximum}")
        return int(text)

    return parse_integer


def add_criterion_argument(parser: argparse.ArgumentParser, help_text: str) -> None:
    """Add the repeatable --criterion to `parser`."""
    parser.add_argument("--criterion", action="append", default=[], metavar="MODULE:NAME", help=help_text)


def add_output_arguments(parser: argparse.ArgumentParser, help_text: str) -> None:
    """Add -o, described by `help_text`, and --force to `parser`."""
    parser.add_argument("-o", "--output", metavar="OUT", type=Path, help=help_text)
    parser.add_argument("--force", action="store_true", help="overwrite OUT if it exists")


def add_executor_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the mutually exclusive --workers and --cluster to `parser`."""
    add_exclusive = parser.add_mutually_exclusive_group().add_argument
    add_exclusive(
        "--workers", type=create_integer_parser(1, 1024), metavar="W", help="parallel tasks (default: one per core)"
    )
    add_exclusive("--cluster", metavar="ADDRESS", help="run the tasks on this Dask scheduler's workers")


def create_executor(options: argparse.Namespace) -> "Executor":
    """Return the executor that --workers and --cluster in `options` select."""
    from soccerteam.core.executor import Executor

    return Executor(options.workers, options.cluster)


def show_progress(items: Iterable[T], total: int, unit: str) -> Iterable[T]:
    """Iterate over `items`, with a progress bar of `total` `unit`s if standard error is a terminal."""
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # no thread, since workers are forked
    return tqdm(items, total=total, unit=unit, leave=False, disable=None, smoothing=0)


DASHED_OPTION_PATTERN = re.compile(r"--?(\w+::|include\b)", re.IGNORECASE)


def accept_dashed_options(parser: argparse.ArgumentParser) -> None:
    """Make `parser` treat `--server::NAME=VALUE` and `--include=FILE` as positional arguments."""
    # argparse has no public setting for this: negative numbers are its only positional arguments with a dash.
    parser._negative_number_matcher = re.compile(
        f"{parser._negative_number_matcher.pattern}|{DASHED_OPTION_PATTERN.pattern}", re.IGNORECASE
    )
