"""`soccerteam match`, which launch/match.sh calls."""

import argparse
import json
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from soccerteam.cli.arguments import (
    Subparsers,
    create_executor,
)
from soccerteam.cli.series_options import (
    TEAM_SPEC_HELP,
    add_series_arguments,
    get_series_keywords,
    open_page,
    print_series_notes,
    show_match_progress,
)

if TYPE_CHECKING:
    from soccerteam.core.executor import Executor
    from soccerteam.matches.results import MatchResult
    from soccerteam.matches.series import Series
    from soccerteam.matches.summary import SeriesSummary


def add_commands(subparsers: Subparsers) -> None:
    """Add the `match` command to `subparsers`."""
    parser = subparsers.add_parser("match", help="play a match or a series", description=TEAM_SPEC_HELP)
    add = parser.add_argument
    add("--left", default="team", metavar="T", help="default: team")
    add("--right", default="baseline", metavar="T", help="default: baseline")
    add_series_arguments(parser)
    add("options", nargs="*", metavar="server::NAME=VALUE", help="options for the server, or include=FILE")
    parser.set_defaults(run=run_match)


def run_match(options: argparse.Namespace) -> int:
    """Play the series in `options` and print its summary. Return 1 if any match is flagged, otherwise 0."""
    from soccerteam.matches.entrants import read_entrant
    from soccerteam.matches.results import SERIES_PAGE_NAME, create_output_directory
    from soccerteam.matches.series import Series
    from soccerteam.matches.summary_text import (
        describe_conditions,
        describe_match,
        describe_plan_usage,
        describe_series,
    )

    teams = read_entrant(options.left), read_entrant(options.right)
    series = Series(*teams, options=options.options, **get_series_keywords(options))
    print_series_notes(series, bool(options.cluster))
    output_directory = options.out or create_output_directory(Path("results"), series.names)
    summary = _play_with_progress(series, output_directory, create_executor(options), options.force)

    first_result = summary.results[0]
    page = SERIES_PAGE_NAME if series.count > 1 else first_result.page
    if options.json:
        logs = [result.log and str(output_directory / result.log) for result in summary.counted]
        paths = {"folder": str(output_directory), "logs": logs, "page": page and str(output_directory / page)}
        print(json.dumps({**summary.to_dict(), "seed": series.seed, **paths}))
    else:
        lines = describe_series(summary) if series.count > 1 else [describe_match(summary.names, first_result)]
        if series.count == 1 and options.left != "team":  # show whether the user's plans are executed
            lines += describe_plan_usage(summary)
        print("\n".join([*lines, *describe_conditions(summary)]))
        print(
            f"Log: {output_directory / first_result.log}"
            if first_result.log and series.count == 1
            else f"Results: {output_directory}"
        )
        if page:
            print(f"Page: {output_directory / page}")
    if options.watch and page:
        open_page(output_directory / page)
    return 1 if summary.flagged else 0


def _play_with_progress(series: "Series", output_directory: Path, executor: "Executor", force: bool) -> "SeriesSummary":
    from soccerteam.matches.flags import FlaggedMatchWarning
    from soccerteam.matches.runner import get_played_names, play_series
    from soccerteam.matches.summary_text import describe_match

    with show_match_progress(series.count, output_directory) as report_match:

        def report_result(result: "MatchResult") -> None:
            line = describe_match(get_played_names(series, [result]), result)
            report_match(f"Match {result.number} of {series.count}: {line}" if series.count > 1 else "")

        with warnings.catch_warnings(action="ignore", category=FlaggedMatchWarning):  # already in the summary
            return play_series(series, output_directory, executor, report_result, force)
