"""`soccerteam drill`."""

import argparse
import json
import sys
from typing import TYPE_CHECKING

from soccerteam.cli.arguments import Subparsers, create_integer_parser
from soccerteam.core.errors import UserError

if TYPE_CHECKING:
    from soccerteam.training.drills.catalog import DrillResult


def add_commands(subparsers: Subparsers) -> None:
    """Add the `drill` command to `subparsers`."""
    parser = subparsers.add_parser("drill", help="measure one skill in a repeatable scenario")
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="drills, or `all`; with none, they are listed")
    add("--team", default="no-plans", metavar="T", help="as for `match`, but no script (default: no-plans)")
    add("--rival", default="no-plans", metavar="T", help="the opposing team (default: no-plans)")
    add(
        "-n",
        dest="count",
        type=create_integer_parser(2, 10**7),
        metavar="N",
        help="trials (default: enough for a few seconds)",
    )
    add("--seed", type=create_integer_parser(0, 2**62), default=0, metavar="S", help="default: 0")
    add("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(run=run_drills)


def run_drills(options: argparse.Namespace) -> int:
    """List or run the drills in `options.names`. Return 1 if any fails or is flagged, otherwise 0."""
    from soccerteam.matches.entrants import read_team
    from soccerteam.training.drills.catalog import DRILLS, find_drill, run_drill

    if not options.names:
        descriptions = {name: drill.generate_trials.__doc__ for name, drill in DRILLS.items()}
        print(
            json.dumps(descriptions)
            if options.json
            else "\n".join(f"{n:<12}{text}" for n, text in descriptions.items())
        )
        return 0
    names = list(DRILLS) if options.names == ["all"] else [name for name in options.names if find_drill(name)]
    team, opponent = read_team(options.team), read_team(options.rival)
    results = []
    for name in names:
        try:
            result = run_drill(name, team, opponent, options.seed, options.count)
        except UserError as error:  # the other drills still run
            print(f"soccerteam: {error}", file=sys.stderr)
            continue
        results.append(result)
        if not options.json:
            flags, notes = [f"  flagged: {flag}" for flag in result.flags], [f"  note: {note}" for note in result.notes]
            print(_format_result(result), *flags, *notes, sep="\n", flush=True)
    if options.json:
        print(json.dumps({result.drill: result._asdict() for result in results}))
    return int(len(results) < len(names) or any(result.flags for result in results))


def _format_result(result: "DrillResult") -> str:
    return f"{result.drill:<12}{result.mean:8.3f} ± {result.margin:<6.3f} ({result.trials:>4})  {result.meaning}"
