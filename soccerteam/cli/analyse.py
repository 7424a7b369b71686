"""`soccerteam analyse`."""

import argparse
import sys
from pathlib import Path

from soccerteam.cli.arguments import Subparsers
from soccerteam.core.errors import UserError


def add_commands(subparsers: Subparsers) -> None:
    """Add the `analyse` command to `subparsers`."""
    parser = subparsers.add_parser("analyse", help="statistics and a replay page for any team's game logs")
    parser.add_argument("logs", metavar="LOG", type=Path, nargs="+", help="version 1 to 6 or JSON, gzipped or not")
    format_group = parser.add_mutually_exclusive_group()
    format_group.add_argument(
        "--json", action="store_true", help="print one JSON object; pages are written only with -o"
    )
    format_group.add_argument(
        "--csv", action="store_true", help="print a row for each team; pages are written only with -o"
    )
    page_group = parser.add_mutually_exclusive_group()
    page_group.add_argument(
        "-o", "--output", metavar="OUT", type=Path, help="X.html, or a directory for the pages (default: each log's)"
    )
    page_group.add_argument("--no-page", action="store_true", help="only print the statistics")
    parser.add_argument("--forecast", action="store_true", help="also fit ghosts to both teams, for a scouting report")
    parser.add_argument("--trace", metavar="PATH", type=Path, help="the agents' trace file or directory, for one log")
    parser.add_argument("--force", action="store_true", help="overwrite an existing file even if it is not a page")
    parser.set_defaults(run=run_analyse)


def run_analyse(options: argparse.Namespace) -> int:
    """Analyse `options.logs`. Return 1 if any log fails, otherwise 0."""
    from tqdm import tqdm

    from soccerteam.reports import formats
    from soccerteam.reports.log_analysis import analyse_log, choose_page_paths, get_scouting_page_path

    logs, output = options.logs, options.output
    if len(logs) > 1 and options.trace:
        raise UserError(f"--trace requires exactly one log, got {len(logs)}")
    if output and output.suffix and not output.is_dir() and (len(logs) > 1 or output.suffix.lower() != ".html"):
        raise UserError(
            f"-o {output}: expected a directory, or X.html for one log; to save a table, JSON or CSV, use > FILE"
        )
    with_pages = output or not (options.json or options.csv or options.no_page)
    pages = choose_page_paths(logs, output) if with_pages else [None] * len(logs)

    analyses = []
    for log, page in zip(tqdm(logs, unit="log", leave=False, disable=None, delay=1), pages, strict=True):
        try:
            analyses.append(analyse_log(log, page, options.trace, options.force, options.forecast))
        except (UserError, OSError) as error:  # the other logs are still analysed
            cause = f"{error.filename or log}: {error.strerror}" if isinstance(error, OSError) else error
            tqdm.write(f"soccerteam: {cause}", sys.stderr)
        else:
            if analyses[-1].statistics.cut_short:
                tqdm.write(f"soccerteam: {log}: truncated; the statistics cover the steps that it contains", sys.stderr)
    if analyses:
        formatter = formats.format_json if options.json else formats.format_csv if options.csv else formats.format_table
        sys.stdout.write(formatter(analyses))
        if with_pages and formatter is formats.format_table:
            print(
                f"Page: {analyses[0].page}"
                if len(analyses) == 1
                else f"Pages: in {output or 'the folders of the logs'}"
            )
            if options.forecast and len(analyses) == 1 and analyses[0].page:
                print(f"Scouting report: {get_scouting_page_path(analyses[0].page)}")
    return int(len(analyses) < len(logs))
