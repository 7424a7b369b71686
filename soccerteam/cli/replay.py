"""`soccerteam replay`."""

import argparse
import contextlib
import math
from pathlib import Path

from soccerteam.cli.arguments import Subparsers, add_criterion_argument, create_integer_parser
from soccerteam.cli.plan import MAX_CONSTELLATIONS
from soccerteam.core.errors import UserError

DEFAULT_PORT = 6000


def add_commands(subparsers: Subparsers) -> None:
    """Add the `replay` command to `subparsers`."""
    parser = subparsers.add_parser("replay", help="show a plan: on a page, as a game log, or live in rcssmonitor")
    parser.add_argument("file", metavar="FILE", type=Path, help="a knowledge base, or plans in YAML")
    parse_index = create_integer_parser(0, MAX_CONSTELLATIONS)
    parser.add_argument("--plan", metavar="N", type=parse_index, required=True, help="zero-based index")
    parser.add_argument(
        "--step", metavar="K", type=parse_index, help="only this step; 0 is the start (default: animate)"
    )
    destination_group = parser.add_mutually_exclusive_group(required=True)
    destination_group.add_argument(
        "--server", metavar="HOST:PORT", type=_parse_address, help="a running server with no teams on it"
    )
    destination_group.add_argument("-o", "--output", metavar="OUT", type=Path, help="X.html, or X.rcg for rcssmonitor")
    parser.add_argument(
        "--seconds",
        metavar="S",
        type=create_integer_parser(1, 10**6),
        help="duration on a server (default: until Ctrl-C)",
    )
    add_criterion_argument(parser, "as given to `soccerteam plan`, for the scores and curves of the page")
    parser.add_argument("--force", action="store_true", help="overwrite OUT regardless of its content")
    parser.set_defaults(run=run_replay)


def _parse_address(text: str) -> tuple[str, int]:
    host, colon, port = text.partition(":")
    return host or "localhost", create_integer_parser(1, 65534)(port) if colon else DEFAULT_PORT


def run_replay(options: argparse.Namespace) -> None:
    """Replay plan `options.plan` on `options.server`, or write it to `options.output`."""
    from soccerteam.knowledge.yaml_reader import load_plans
    from soccerteam.planning.criteria import import_criterion
    from soccerteam.reports.plan_page import write_plan_page
    from soccerteam.reports.plan_replay import PlanReplay, write_plan_log
    from soccerteam.reports.plan_replay_live import ReplaySession

    replay = PlanReplay(load_plans(options.file), options.plan, options.step)
    if options.server:
        with ReplaySession(*options.server) as live_replay:
            live_replay.connect()
            print(f"showing plan {options.plan}; watch it in rcssmonitor, and stop with Ctrl-C", flush=True)
            with contextlib.suppress(KeyboardInterrupt):
                live_replay.play_frames(replay.build_frames(), options.seconds or math.inf)
        return
    match options.output.suffix.lower():
        case ".html":
            write_plan_page(options.output, replay, options.force, list(map(import_criterion, options.criterion)))
        case ".rcg":
            write_plan_log(options.output, replay, options.force)
        case _:
            raise UserError(f"{options.output}: the file name must end in .html or .rcg")
    print(f"plan {options.plan} written to {options.output}")
