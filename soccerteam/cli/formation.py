"""`soccerteam formation`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from soccerteam.cli.arguments import Subparsers, add_output_arguments
from soccerteam.core.errors import UserError
from soccerteam.core.files import check_output_path, check_overwrite

if TYPE_CHECKING:
    from soccerteam.formation.player_formation import Formation


def add_commands(subparsers: Subparsers) -> None:
    """Add the `formation` command and its actions to `subparsers`. Each handler's docstring is its help text."""
    formation_parser = subparsers.add_parser("formation", help="draw a formation, or write it for fedit2")
    actions = formation_parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    for name, handler, output_help in (
        ("show", run_show, "default: formation.html"),
        ("export", run_export, "a directory, or for one formation a .conf file (default: formations)"),
    ):
        parser = actions.add_parser(name, help=handler.__doc__, description=handler.__doc__)
        parser.add_argument(
            "source", nargs="?", default="team", help="a formation file or directory, or a team (default: team)"
        )
        add_output_arguments(parser, output_help)
        parser.set_defaults(run=handler)


def run_show(options: argparse.Namespace) -> None:
    """write a page that draws the formations for a ball that you drag"""
    from soccerteam.reports.formation_page import write_formation_page

    output = options.output or Path("formation.html")
    write_formation_page(output, Path(options.source).name, _read_formations(options.source), options.force)
    print(f"Open {output}")


def run_export(options: argparse.Namespace) -> None:
    """write the formations in librcsc's JSON format, with helios-base's file names"""
    from soccerteam.formation.formation_file import save_formation
    from soccerteam.formation.formation_set import FILE_SUFFIX, get_file_name

    formations, output = _read_formations(options.source), options.output or Path("formations")
    if output.suffix == FILE_SUFFIX:
        if len(formations) > 1:
            raise UserError(f"{output}: {options.source} has {len(formations)} formations; name a directory with -o")
        check_output_path(output, options.force)
        paths = [output]
    else:
        paths = [output / get_file_name(key) for key in formations]
        for path in paths:
            check_overwrite(path, options.force)
        output.mkdir(parents=True, exist_ok=True)
    for path, formation in zip(paths, formations.values(), strict=True):
        save_formation(formation, path)
        print(f"Wrote {path}")


def _read_formations(source: str) -> dict[str, "Formation"]:
    from soccerteam.matches.entrants import read_team
    from soccerteam.reports.team_formations import collect_formations

    return collect_formations(read_team(source))
