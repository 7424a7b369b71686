"""Measures the wall-clock and CPU time of a subprocess."""

import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from typing import NamedTuple

from soccerteam.core.errors import UserError

SOCCERTEAM_COMMAND = (sys.executable, "-P", "-m", "soccerteam")


class CommandTiming(NamedTuple):
    """The duration and standard output of a command."""

    wall: float  # seconds
    cpu: float  # seconds, including all descendants that were waited for
    output: str


def time_command(command: Sequence[object]) -> CommandTiming:
    """Run and time `command`. Raise UserError if its exit status is not 0."""
    arguments, start_time, start_cpu = list(map(str, command)), time.perf_counter(), _get_children_cpu_seconds()
    process = subprocess.run(arguments, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if process.returncode != 0:
        raise UserError(f"{' '.join(arguments)} failed: {(process.stderr or process.stdout).strip()[-300:]}")
    return CommandTiming(time.perf_counter() - start_time, _get_children_cpu_seconds() - start_cpu, process.stdout)


def time_soccerteam(*arguments: object) -> CommandTiming:
    """Run and time `soccerteam` with `arguments`."""
    return time_command([*SOCCERTEAM_COMMAND, *arguments])


def _get_children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
