"""`soccerteam tournament`."""

import argparse
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from soccerteam.cli.arguments import Subparsers, create_executor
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
    from soccerteam.tournaments.summary import TournamentSummary

SERVER_OPTION_PATTERN = re.compile(r"\s*-{0,2}(\w+::|include\s*=)", re.IGNORECASE)


def add_commands(subparsers: Subparsers) -> None:
    """Add the `tournament` command to `subparsers`."""
    parser = subparsers.add_parser("tournament", help="play a round robin", description=TEAM_SPEC_HELP)
    parser.add_argument(
        "words", nargs="+", metavar="T", help="two or more teams, and any server::NAME=VALUE or include=FILE"
    )
    add_series_arguments(parser)
    _accept_intermixed_words(parser)
    parser.set_defaults(run=run_tournament)


def _accept_intermixed_words(parser: argparse.ArgumentParser) -> None:
    """Add the positional arguments after a flag to `words`. `parse_intermixed_args` does not support subcommands."""
    parse_known_args = parser.parse_known_args

    def parse_intermixed(*arguments: Any) -> tuple[argparse.Namespace, list[str]]:
        options, extras = parse_known_args(*arguments)
        unknown_flags = [word for word in extras if word.startswith("-") and not SERVER_OPTION_PATTERN.match(word)]
        options.words += [word for word in extras if word not in unknown_flags]
        return options, unknown_flags

    parser.parse_known_args = parse_intermixed  # type: ignore[assignment,method-assign]


def run_tournament(options: argparse.Namespace) -> int:
    """Play the round robin in `options` and print its summary. Return 1 if any match is flagged, otherwise 0."""
    from soccerteam.matches.entrants import read_entrant
    from soccerteam.matches.results import create_output_directory
    from soccerteam.tournaments.schedule import create_schedule
    from soccerteam.tournaments.summary import TOURNAMENT_PAGE_NAME
    from soccerteam.tournaments.summary_text import describe_tournament

    entrants = [read_entrant(word) for word in options.words if not SERVER_OPTION_PATTERN.match(word)]
    server_options = list(filter(SERVER_OPTION_PATTERN.match, options.words))
    schedule = create_schedule(entrants, options=server_options, **get_series_keywords(options))
    print_series_notes(max(schedule, key=lambda series: len(series.league_teams)), bool(options.cluster))
    output_directory = options.out or create_output_directory(Path("results"), ("round", "robin"))
    summary = _play_with_progress(schedule, output_directory, create_executor(options), options.force)

    page_path = output_directory / TOURNAMENT_PAGE_NAME
    if options.json:
        print(json.dumps({**summary.to_dict(output_directory), "seed": options.seed}))
    else:
        print(f"{describe_tournament(summary)}\n\nResults: {output_directory}\nPage: {page_path}")
    if options.watch:
        open_page(page_path)
    return 1 if summary.is_flagged else 0


def _play_with_progress(
    schedule: Sequence["Series"], output_directory: Path, executor: "Executor", force: bool
) -> "TournamentSummary":
    from soccerteam.matches.summary_text import describe_match
    from soccerteam.tournaments.runner import play_tournament

    with show_match_progress(sum(series.count for series in schedule), output_directory) as report_match:

        def report_result(series: "Series", result: "MatchResult") -> None:
            report_match(f"Round {result.number}: {describe_match(series.names, result)}")

        return play_tournament(schedule, output_directory, executor, report_result, force)
