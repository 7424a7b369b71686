"""`soccerteam team`, which launch/team.sh calls. Its short flags are those of the league's base teams."""

import argparse
from pathlib import Path

from soccerteam.cli.arguments import Subparsers, create_integer_parser

parse_port = create_integer_parser(1, 65535)


def add_commands(subparsers: Subparsers) -> None:
    """Add the `team` command to `subparsers`."""
    parser = subparsers.add_parser("team", add_help=False, help="start the agents and the coach on a running server")
    parser.add_argument("--help", action="help", help="show this help and exit")
    parser.add_argument("-h", "--host", default="localhost", help="the server (default: %(default)s)")
    parser.add_argument("-p", "--port", type=create_integer_parser(1, 65533), default=6000, help="default: %(default)s")
    parser.add_argument("-P", "--coach-port", type=parse_port, help="default: the port + 2")
    parser.add_argument("-t", "--teamname", metavar="NAME", help="default: SoccerTeam, or Baseline")
    parser.add_argument(
        "-n", "--number", type=create_integer_parser(0, 11), default=11, metavar="N", help="number of players"
    )
    parser.add_argument("-C", "--without-coach", action="store_true")
    parser.add_argument(
        "--agent", type=create_integer_parser(1, 12), metavar="N", help="start one agent: 1 is the goalie, 12 the coach"
    )
    parser.add_argument(
        "--wait", type=create_integer_parser(1, 3600), default=20, metavar="S", help="connection timeout in seconds"
    )
    parser.add_argument("--plans", metavar="FILE|none", help="a knowledge base, or YAML (default: the shipped one)")
    parser.add_argument("--config", type=Path, metavar="FILE", help="YAML with the tunables to change")
    parser.add_argument("--formation", type=Path, metavar="PATH", help="a formation file, or a directory of them")
    parser.add_argument(
        "--team", action="append", default=[], metavar="MODULE:CLASS", help="your own class; repeatable"
    )
    parser.add_argument("--baseline", action="store_true", help="run the baseline team")
    parser.add_argument("--trace", type=Path, metavar="DIR", help="record each player's world model and decisions")
    parser.add_argument("--force", action="store_true", help="replace the traces that DIR already has")
    parser.set_defaults(run=run_team)


def run_team(options: argparse.Namespace) -> None:
    """Start the agents and the coach selected by `options`, and wait until they exit."""
    from soccerteam.agents.config import load_config
    from soccerteam.agents.team import Team, load_plans
    from soccerteam.agents.trace import TRACE_SUFFIX
    from soccerteam.client.handshake import ServerEndpoint
    from soccerteam.client.launcher import COACH_AGENT_NUMBER, launch_team
    from soccerteam.core.errors import UserError

    name = options.teamname if options.teamname is not None else "Baseline" if options.baseline else "SoccerTeam"
    plans = load_plans("none" if options.baseline else options.plans)
    if options.trace and not options.force and (existing_trace := next(options.trace.glob(f"*{TRACE_SUFFIX}"), None)):
        raise UserError(f"{existing_trace}: exists; choose another directory, or use --force to replace its traces")
    config = load_config(options.config, options.formation)
    team = Team(name, config, plans, baseline=options.baseline, trace_directory=options.trace)
    for class_reference in options.team:
        team = team.copy_with_class(class_reference)
    server = ServerEndpoint(options.host, options.port, options.coach_port or options.port + 2, options.wait)
    all_agents = [*range(1, options.number + 1), *([] if options.without_coach else [COACH_AGENT_NUMBER])]
    launch_team(team, server, [options.agent] if options.agent else all_agents)
