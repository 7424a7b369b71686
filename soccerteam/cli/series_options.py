"""The flags, notes and progress bar that `match` and `tournament` share."""

import argparse
import shlex
import sys
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from soccerteam.cli.arguments import accept_dashed_options, add_executor_arguments, create_integer_parser

if TYPE_CHECKING:
    from soccerteam.matches.series import Series

TEAM_SPEC_HELP = """T is team, no-plans, baseline, a sparring style, a config file, a knowledge base or MODULE:CLASS,
or several of these joined by +, as in no-plans+my.yaml. Or it is a league team's directory or `start` file, or a
start script that takes -h -p -P -t, with any arguments in the same quotes."""
FORWARDED_OPTIONS = ("count", "seed", "server", "udp", "real_time", "trace", "keep_logs", "time_limit")


def add_series_arguments(parser: argparse.ArgumentParser) -> None:
    """Add to `parser` the flags that describe a series between two teams."""
    add, parse_count = parser.add_argument, create_integer_parser(1, 100_000)
    add("-n", dest="count", type=parse_count, default=1, metavar="N", help="matches a pair; sides alternate")
    add("--server", choices=["embedded", "rcssserver"], default="embedded", help="default: embedded")
    add("--seed", type=create_integer_parser(0, 2**62), default=0, metavar="S", help="default: 0")
    add("--out", type=Path, metavar="DIR", help="default: a new directory in results/; reuse one to resume or extend")
    add("--force", action="store_true", help="resume although the teams, options or code have changed")
    add("--json", action="store_true", help="print one JSON object")
    add_executor_arguments(parser)
    add("--watch", action="store_true", help="open the page in a browser afterwards")
    add("--real-time", action="store_true", help="ten cycles a second over UDP, for a monitor or a team that needs it")
    add("--udp", action="store_true", help="use sockets even where a match could be played in process")
    add("--trace", action="store_true", help="record our players' world models and decisions")
    add("--keep-logs", action="store_true", help="keep all logs and pages, even for more than 10 matches a pair")
    add("--time-limit", type=create_integer_parser(1, 10**6), metavar="S", help="timeout per match, in seconds")
    add("--no-isolation", action="store_true", help="use this machine's network for rcssserver and league teams")
    accept_dashed_options(parser)


def get_series_keywords(options: argparse.Namespace) -> dict[str, Any]:
    """Return the fields of `Series` that the flags of `add_series_arguments` set."""
    return {"isolated": not options.no_isolation, **{name: getattr(options, name) for name in FORWARDED_OPTIONS}}


def print_series_notes(series: "Series", on_cluster: bool) -> None:
    """Print to standard error how the network and a cluster limit `series`."""
    from soccerteam.matches.runner import can_isolate

    if on_cluster and (series.keep_logs or series.trace):
        print("Matches on a cluster keep no logs or traces, even with --keep-logs or --trace.", file=sys.stderr)
    consequences = ["rcssserver will listen on every interface"] if series.server == "rcssserver" else []
    consequences += ["matches with a league team run one at a time"] if series.league_teams else []
    if not (consequences and series.isolated):
        return
    if not can_isolate(series):
        print(f"No network namespace is allowed here, so {' and '.join(consequences)}.", file=sys.stderr)
    elif series.real_time:
        print("Each match has a private network. To watch it in a monitor, add --no-isolation.", file=sys.stderr)


@contextmanager
def show_match_progress(match_count: int, output_directory: Path) -> Iterator[Callable[[str], None]]:
    """Yield a function that counts one match and prints its argument, unless empty. An interrupt says how to resume."""
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # no thread, since matches are forked
    with tqdm(total=match_count, unit="match", leave=False, disable=None, smoothing=0) as progress_bar:

        def report_match(line: str) -> None:
            progress_bar.update()
            if line:
                progress_bar.write(line, sys.stderr)

        try:
            yield report_match
        except (KeyboardInterrupt, SystemExit):
            resume_option = f"--out {shlex.quote(str(output_directory))}"
            progress_bar.write(f"Stopped. To resume, repeat the command with {resume_option}", sys.stderr)
            raise


def open_page(path: Path) -> None:
    """Open the page at `path` in a browser, or say that there is none."""
    if not webbrowser.open(path.resolve().as_uri()):
        print("No browser was found to open the page.", file=sys.stderr)
