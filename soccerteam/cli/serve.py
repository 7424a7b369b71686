"""`soccerteam serve`, the embedded server on UDP."""

import argparse
import functools
import re

from soccerteam.cli.arguments import Subparsers, accept_dashed_options, create_integer_parser

HELP_PATTERN = re.compile(r"(-{0,2}\w+::)?help", re.IGNORECASE)


def add_commands(subparsers: Subparsers) -> None:
    """Add the `serve` command to `subparsers`."""
    parser = subparsers.add_parser("serve", help="run the embedded server, a substitute for rcssserver 19")
    parser.add_argument(
        "--port", type=create_integer_parser(1, 65533), help="player port; also binds the next two (6000)"
    )
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument(
        "--seed", type=create_integer_parser(0, 2**63 - 1), help="default: a random one, which is printed"
    )
    parser.add_argument(
        "words",
        nargs="*",
        metavar="server::NAME=VALUE",
        help="or player::NAME=VALUE, or include=FILE; server::help lists them",
    )
    accept_dashed_options(parser)
    parser.set_defaults(run=run_serve)


def run_serve(options: argparse.Namespace) -> None:
    """Run the embedded server with the NAME=VALUE settings in `options.words`, or list them for `server::help`."""
    from soccerteam.simulator.server.options import describe_options, read_options

    if any(map(HELP_PATTERN.fullmatch, options.words)):
        print(describe_options())
        return
    settings = read_options(options.words, options.port)

    from soccerteam.simulator.server.main_loop import run_server

    run_server(settings, options.host, options.seed, functools.partial(print, flush=True))
