"""The CPU time and memory of each program in a UDP match, as reported by the operating system."""

import contextlib
import os
import tempfile
import time
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import psutil

from soccerteam.core.errors import UserError
from soccerteam.core.workers import TaskFailure, distribute
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.matches.series import Series
from soccerteam.matches.udp.match import SERVER_PROGRAM_NAME, UdpMatch, get_script_program_name
from soccerteam.protocol.gamelog import read_log

MEMORY_SAMPLE_INTERVAL = 5.0  # seconds; reading a process's memory map blocks the process


class ProgramUsage(NamedTuple):
    """The resource usage of one team or the server."""

    cpu: float  # seconds, from the kick-off
    memory: float  # peak proportional set size (PSS), in MB
    join_seconds: float  # from starting a team until eleven players have joined


class MatchUsage(NamedTuple):
    """The resource usage of both teams and the server in one match."""

    left: ProgramUsage
    right: ProgramUsage
    server: ProgramUsage
    step_count: int

    def to_microseconds_per_player_cycle(self, cpu_seconds: float) -> float:
        """Convert a team's `cpu_seconds` for the match to microseconds per player and cycle."""
        return cpu_seconds / (self.step_count * TEAM_SIZE) * 1e6


class ResourceMeter:
    """Samples the CPU time and memory of named process groups."""

    def __init__(self) -> None:
        self._initial_cpu: dict[str, dict[int, float]] = defaultdict(dict)  # CPU seconds, by program and process
        self._latest_cpu: dict[str, dict[int, float]] = defaultdict(dict)
        self.peak_memory: dict[str, float] = defaultdict(float)
        self._processes: dict[str, list[psutil.Process]] = {}
        self._last_memory_sample_time = 0.0

    def sample_usage(self, group_ids: Mapping[str, int]) -> None:
        """Take one sample. `group_ids` maps each program's name to its process group id."""
        if time.monotonic() > self._last_memory_sample_time + MEMORY_SAMPLE_INTERVAL:
            self._processes = {name: _list_group_processes(group_id) for name, group_id in group_ids.items()}
            self._last_memory_sample_time = time.monotonic()
            for name, processes in self._processes.items():
                self.peak_memory[name] = max(self.peak_memory[name], sum(map(_get_pss_megabytes, processes)))
        for name, processes in self._processes.items():
            for process in processes:
                with contextlib.suppress(psutil.Error):
                    seconds = self._latest_cpu[name][process.pid] = sum(process.cpu_times()[:2])
                    self._initial_cpu[name].setdefault(process.pid, seconds)

    def get_cpu_seconds(self, name: str) -> float:
        """Return the CPU seconds that program `name` used between its first and latest samples."""
        return sum(self._latest_cpu[name].values()) - sum(self._initial_cpu[name].values())


def measure_match_usage(series: Series) -> MatchUsage:
    """Play and measure the first match of `series`.

    Both teams must be scripts, so that they have separate processes.
    """
    ((_, usage),) = distribute(lambda match_number: _play_measured_match(series, match_number), [1], workers=1)
    if isinstance(usage, TaskFailure):
        raise UserError(f"the match {usage.reason}")
    return usage


def _play_measured_match(series: Series, match_number: int) -> MatchUsage:
    with tempfile.TemporaryDirectory(prefix="soccerteam-", ignore_cleanup_errors=True) as temp_directory:
        meter, match = ResourceMeter(), UdpMatch(series, match_number, Path(temp_directory))
        if errors := match.play(meter.sample_usage):
            raise UserError(errors[0])
        programs = [*map(get_script_program_name, series.names), SERVER_PROGRAM_NAME]
        join_seconds = [*(match.join_seconds[name] for name in series.names), 0.0]
        left, right, server = map(
            ProgramUsage,
            map(meter.get_cpu_seconds, programs),
            map(meter.peak_memory.__getitem__, programs),
            join_seconds,
        )
        return MatchUsage(left, right, server, len(read_log(next(Path(temp_directory).glob("*.rcg*"))).frames))


def _list_group_processes(group_id: int) -> list[psutil.Process]:
    processes = []
    for process in psutil.process_iter():
        with contextlib.suppress(ProcessLookupError):
            processes += [process] if os.getpgid(process.pid) == group_id else []
    return processes


def _get_pss_megabytes(process: psutil.Process) -> float:
    try:
        return float(process.memory_full_info().pss) / 2**20
    except psutil.Error:
        return 0.0
