"""The `soccerteam` command.

Each module in COMMAND_MODULES has `add_commands(subparsers)`, which adds parsers and sets `run` on each.
They import other packages inside that function, so that `--help` never imports numba.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from typing import NoReturn

from soccerteam.cli import (
    analyse,
    bench,
    drill,
    evolve,
    export,
    formation,
    match,
    pack,
    plan,
    plans,
    rehearse,
    replay,
    serve,
    team,
    tournament,
    train,
)
from soccerteam.cli.error_messages import describe_os_error, describe_system_exit
from soccerteam.cli.json_output import reserve_stdout
from soccerteam.core.errors import UserError
from soccerteam.core.signals import is_signal_exit

COMMAND_MODULES = (
    match,
    tournament,
    team,
    serve,
    formation,
    plan,
    plans,
    rehearse,
    replay,
    analyse,
    export,
    drill,
    train,
    evolve,
    bench,
    pack,
)


class CommandLineParser(argparse.ArgumentParser):
    """An argument parser that reports errors in one line."""

    def error(self, message: str) -> NoReturn:
        """Print `message` without the usage text, and exit with status 2."""
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command in `arguments` (default: `sys.argv`), and return its exit status."""
    # Agents and workers are forked, which needs a process without threads. No command benefits from BLAS threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    parser = CommandLineParser(
        prog="soccerteam", description="A RoboCup 2D soccer team and its co-evolutionary planner."
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in COMMAND_MODULES:
        module.add_commands(subparsers)
    options = parser.parse_args(arguments)
    try:
        with reserve_stdout(until_exit=arguments is None) if getattr(options, "json", False) else nullcontext():
            return int(options.run(options) or 0)
    except UserError as error:
        print(f"soccerteam: {error}", file=sys.stderr)
    except OSError as error:
        print(f"soccerteam: {describe_os_error(error)}", file=sys.stderr)
    except SystemExit as error:
        if is_signal_exit(error):
            raise
        print(f"soccerteam: {describe_system_exit(error)}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1
