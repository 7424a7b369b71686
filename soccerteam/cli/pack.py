"""`soccerteam pack`, which builds the directory to submit to a tournament."""

import argparse
import platform
from pathlib import Path

from soccerteam.cli.arguments import Subparsers


def add_commands(subparsers: Subparsers) -> None:
    """Add the `pack` command to `subparsers`."""
    parser = subparsers.add_parser("pack", help="build a self-contained directory for a tournament")
    add = parser.add_argument
    add("folder", nargs="?", type=Path, default=Path("dist/soccerteam"), help="a new directory (default: %(default)s)")
    add("-t", "--teamname", metavar="NAME", help="default: SoccerTeam")
    add("--plans", metavar="FILE|none", help="a knowledge base, or YAML (default: the shipped one)")
    add("--config", type=Path, metavar="FILE", help="YAML with the tunables to change")
    add("--formation", type=Path, metavar="PATH", help="a formation file, or a directory of them")
    add("--team", action="append", default=[], metavar="MODULE:CLASS", help="your own class; repeatable")
    add("--with-server", action="store_true", help="compile the baseline, the server and the log reader too")
    add("--force", action="store_true", help="replace an earlier pack, after the new one passes its smoke test")
    parser.set_defaults(run=run_pack)


def run_pack(options: argparse.Namespace) -> None:
    """Package the team in `options` into `options.folder`, and list the included user files."""
    from soccerteam.tournaments.packaging import PackOptions, create_pack

    entry = PackOptions(options.teamname, options.plans, options.config, options.team, options.formation)
    summary = create_pack(entry, options.folder, options.with_server, options.force)
    print(f"Packed into {options.folder}" + (", with your files:" if summary.user_paths else ""))
    for path in summary.user_paths:
        print(f"  lib/{path}")
    host = "{} Linux with glibc {}.{} or newer".format(platform.machine(), *summary.glibc_version)
    print(f"The pack has {summary.byte_count / 1e6:.0f} MB, and requires {host}.")
