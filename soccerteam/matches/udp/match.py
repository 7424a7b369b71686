"""One match over UDP: a server and two teams, each in separate processes.

Run it as a task of `workers.distribute`, which terminates any remaining processes afterwards.
"""

import contextlib
import dataclasses
import logging
import multiprocessing
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from multiprocessing.process import BaseProcess
from pathlib import Path

from soccerteam.agents.team import Team
from soccerteam.client.clients import MISSED_CYCLES_MESSAGE
from soccerteam.client.handshake import ServerEndpoint
from soccerteam.client.launcher import COACH_AGENT_NUMBER, launch_team
from soccerteam.core.errors import UserError
from soccerteam.core.program_files import track_outputs
from soccerteam.game.modes import LEFT, RIGHT
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.matches.entrants import Entrant, LeagueTeam, StartScript, avoid_team_name
from soccerteam.matches.league_layout import AGENT_SCRIPT_NAME
from soccerteam.matches.series import Series, find_official_server
from soccerteam.matches.udp.join_monitor import JoinMonitor
from soccerteam.matches.udp.league_process import LeagueProcess, find_unprivileged_owner, read_init_name
from soccerteam.matches.udp.network import (
    DEFAULT_PORT,
    LOOPBACK,
    create_user_lock,
    isolate_network,
    reserve_default_ports,
    reserve_ports,
)
from soccerteam.protocol.option_syntax import format_official_arguments

REAL_TIME_BASE_PORT, SYNCH_BASE_PORT = DEFAULT_PORT, 21_000  # first ports to try; rcssmonitor defaults to 6000
STARTUP_TIMEOUT = 300.0  # seconds for the server to respond or a team's first player to join; allows compilation
JOIN_TIMEOUT = 30.0  # seconds for each further player
EXITED_TEAM_TIMEOUT = 2.0  # seconds for players to join after their team's processes appear to have exited
HANG_TIMEOUT = 60.0  # seconds without log growth after which a match has hung
KICK_OFF_WAIT = 50  # cycles after the 22nd player joins, for the coaches to join and assign player types
LEAGUE_KICK_OFF_WAIT = 100  # the same with a league team, whose coach starts after its last player
COACH_START_SECONDS = 1.0  # for a league team's coach to join, so that its stall is not attributed to the next team
# Consecutive stalled cycles before the kick-off that show that a team lacks synch mode. A script's team may compile.
MAX_LEAGUE_STALLS, MAX_SCRIPT_STALLS = 6, 20
REAL_TIME_HINT = "play it with --real-time (real_time=True in Python)"
POLL_INTERVAL = 0.2  # seconds
SERVER_STOP_TIMEOUT = 5.0  # seconds for a terminated server to close its log
ERROR_LINE_PATTERN = re.compile(r"error|unknown|invalid|not found|no such", re.IGNORECASE)
STALL_PATTERN = re.compile(r"missed a cycle at (\d+)")
ABORT_PATTERN = re.compile(r"Waiting too long|the match is aborted")  # rcssserver's message, and the embedded server's
# The message that `ErrorHandler` logs.
HOOK_ERROR_PATTERN = re.compile(r"^(?:Cycle (\d+): )?(.+) plays on after this error", re.MULTILINE)
INTERRUPT_TIMEOUT = 2.0  # seconds for launchers to stop on a signal; `distribute` kills the worker soon after
SERVER_PROGRAM_NAME = "server"
# Called at each poll during play, with the process group ID of each program by name.
PollCallback = Callable[[Mapping[str, int]], None]


class MatchAbortedError(Exception):
    """The match cannot continue; the message becomes its flag."""


class NameClashError(Exception):
    """The server refused the league team on the right, whose own name is `name`. The left team can be renamed."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name


def isolate_match(series: Series) -> bool:
    """Move this process to a private network namespace if a match of `series` needs one. Return whether it has one."""
    needs_namespace = series.isolated and (series.server == "rcssserver" or bool(series.league_teams))
    return needs_namespace and isolate_network(not any(map(find_unprivileged_owner, series.league_teams)))


class UdpMatch:
    """Match `number` of `series`. It writes logs, traces and each program's output (NAME.out) to `work_directory`."""

    def __init__(self, series: Series, number: int, work_directory: Path) -> None:
        self._series, self._seed, self._work_directory = series, series.get_match_seed(number), work_directory
        self._entrants = list(series.get_entrants(number))
        self._is_official_server = series.server == "rcssserver"
        self._server: subprocess.Popen[bytes]
        self._launchers: dict[str, BaseProcess] = {}
        self._scripts: dict[str, subprocess.Popen[bytes]] = {}
        self._league_processes: dict[str, LeagueProcess] = {}
        self._process_groups: dict[str, int] = {}
        self._server_names: dict[str, str] = {}  # by entrant name, the name under which it has joined
        self._stall_suspect: StartScript | None = None  # the last team to start, if the server was not stalled then
        self._cleanup = contextlib.ExitStack()
        self.join_seconds: dict[str, float] = {}  # by team, from its start until eleven had joined
        self.is_aborted = False  # the runner or the server ended the match early

    def play(self, on_poll: PollCallback = lambda process_groups: None) -> list[str]:
        """Run the match, calling `on_poll` periodically, and return flags for the faults that the processes show.

        Raise NameClashError if the match can be played only with another name for the left team.
        """
        stop_timeout = INTERRUPT_TIMEOUT
        try:
            with self._cleanup:
                faults = self._run_match(on_poll)
            stop_timeout = HANG_TIMEOUT
        finally:
            self._stop_launchers(stop_timeout)
        return [*faults, *filter(None, map(self._find_team_fault, self._entrants))]

    @property
    def is_log_conclusive(self) -> bool:
        """Whether time_over in the log proves full time. That is not assumed of an official server that was aborted."""
        return not (self._is_official_server and self.is_aborted)

    def list_own_teams(self) -> list[str]:
        """Return the names of the teams that run this program's agents, which send a body command in every cycle.

        Behind a start script, they are recognised only once one of them has reported missed cycles.
        """
        return [
            self._server_names.get(entrant.name, entrant.name)
            for entrant in self._entrants
            if isinstance(entrant, Team) or MISSED_CYCLES_MESSAGE in self._read_output(_get_program_name(entrant))
        ]

    def _run_match(self, on_poll: PollCallback) -> list[str]:
        is_isolated = isolate_match(self._series)
        port = self._cleanup.enter_context(self._select_ports(is_isolated))
        for team in self._series.league_teams:
            self._cleanup.enter_context(track_outputs(team.path))
        try:
            with contextlib.closing(JoinMonitor(port)) as monitor:
                with _reserve_start_second() if self._is_official_server else contextlib.nullcontext():
                    self._start_server(port, monitor)
                if self._series.real_time and not is_isolated:
                    print(f"To watch: rcssmonitor --server-port {port}", file=sys.stderr)
                self._join_teams(port, monitor)
                self._wait_for_kick_off(monitor)
            self._wait_for_end(on_poll)
        except MatchAbortedError as error:
            self.is_aborted = True
            self._server.terminate()  # so that it closes its log
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._server.wait(SERVER_STOP_TIMEOUT)
            return [self._find_name_clash() or str(error)]
        for launcher in self._launchers.values():
            launcher.join(HANG_TIMEOUT)  # its agents may be saving traces
        for process in self._league_processes.values():
            process.stop_agents(EXITED_TEAM_TIMEOUT)
        return []

    def _select_ports(self, is_isolated: bool) -> contextlib.AbstractContextManager[int]:
        if self._series.league_teams:
            return contextlib.nullcontext(DEFAULT_PORT) if is_isolated else reserve_default_ports()
        return reserve_ports(REAL_TIME_BASE_PORT if self._series.real_time else SYNCH_BASE_PORT)

    def _find_name_clash(self) -> str | None:
        """Return a flag if the server refused the right team for its name, or raise NameClashError. Stops the teams."""
        left, right = self._entrants
        was_refused = right.name in self._league_processes and right.name not in self._server_names
        if not (isinstance(right, LeagueTeam) and was_refused and self._server.poll() is not None):
            return None
        self._stop_launchers(INTERRUPT_TIMEOUT)
        for process in self._league_processes.values():
            process.close()
        name = read_init_name(right, self._get_output_path(_get_program_name(right)), JOIN_TIMEOUT)
        if name != self._server_names[left.name]:
            return None
        if not isinstance(left, LeagueTeam) and name != right.name:
            raise NameClashError(name)
        return (
            f"{left.name} and {right.name} both play under the name {name}, and the server needs two names: "
            f"change the team name in {right.path.parent}"
        )

    def _stop_launchers(self, timeout: float) -> None:
        """Stop the launchers within `timeout` seconds: agents save traces on exit, before the directory is deleted."""
        deadline = time.monotonic() + timeout
        for launcher in self._launchers.values():
            launcher.terminate()
        for launcher in self._launchers.values():
            launcher.join(max(0.0, deadline - time.monotonic()))

    def find_stall_cycles(self) -> list[int]:
        """Return the cycles at which the server, in synch mode, timed out waiting for a client."""
        return [int(cycle) for cycle in STALL_PATTERN.findall(self._read_output(SERVER_PROGRAM_NAME))]

    def _start_server(self, port: int, monitor: JoinMonitor) -> None:
        environment = {"RCSS_CONF_DIR": str(self._work_directory)}
        self._server = self._start_process(
            SERVER_PROGRAM_NAME, self._build_server_command(port), self._work_directory, environment
        )
        deadline = time.monotonic() + STARTUP_TIMEOUT
        while not self._poll_server(monitor):
            if time.monotonic() > deadline:
                raise MatchAbortedError(f"the server did not answer{self._get_error_suffix(SERVER_PROGRAM_NAME)}")

    def _poll_server(self, monitor: JoinMonitor) -> bool:
        if self._server.poll() is not None:
            raise MatchAbortedError(
                f"the server stopped before the kick-off{self._get_error_suffix(SERVER_PROGRAM_NAME)}"
            )
        has_frame = monitor.poll_frame()
        self._check_synch_mode(monitor)
        return has_frame

    def _check_synch_mode(self, monitor: JoinMonitor) -> None:
        suspect = self._stall_suspect
        max_stalls = MAX_LEAGUE_STALLS if isinstance(suspect, LeagueTeam) else MAX_SCRIPT_STALLS
        if suspect and not self._series.real_time and monitor.stall_count >= max_stalls:
            raise MatchAbortedError(
                f"{suspect.name} cannot play in synch mode: it sent no (done) for {max_stalls} cycles; {REAL_TIME_HINT}"
            )

    def _build_server_command(self, port: int) -> list[str]:
        settings = {
            "port": port, "coach_port": port + 1, "olcoach_port": port + 2,
            "auto_mode": "true", "synch_mode": "false" if self._series.real_time else "true",
            "connect_wait": 10**9, "game_over_wait": 10, "text_logging": "false",
            "kick_off_wait": LEAGUE_KICK_OFF_WAIT if self._series.league_teams else KICK_OFF_WAIT,
        }  # fmt: skip
        if self._is_official_server:  # its seed option affects only the player types
            program = [str(find_official_server()), f"player::random_seed={random.Random(self._seed).getrandbits(31)}"]
        else:
            program = [sys.executable, "-P", "-m", "soccerteam", "serve", "--seed", str(self._seed)]
        runner_options = [f"server::{name}={value}" for name, value in settings.items()]
        options = [*runner_options, *self._series.server_options]
        return [*program, *(format_official_arguments(options) if self._is_official_server else options)]

    def _join_teams(self, port: int, monitor: JoinMonitor) -> None:
        left, right = self._entrants
        self._join_team(left, LEFT, port, monitor)  # the first to join plays on the left
        if isinstance(left, LeagueTeam):
            deadline = time.monotonic() + COACH_START_SECONDS
            while not self._poll_server(monitor) or time.monotonic() < deadline or self._is_stalled(monitor):
                pass
            if not isinstance(right, LeagueTeam):
                right = self._entrants[1] = avoid_team_name(right, self._server_names[left.name], left.name)
        self._join_team(right, RIGHT, port, monitor)

    def _is_stalled(self, monitor: JoinMonitor) -> bool:
        return monitor.stall_count > 0 and not self._series.real_time

    def _join_team(self, entrant: Entrant, side: int, port: int, monitor: JoinMonitor) -> None:
        was_stalled = side == RIGHT and self._is_stalled(monitor)
        self._stall_suspect = entrant if isinstance(entrant, StartScript) and not was_stalled else None
        start_time, has_exited = time.monotonic(), self._start_team(entrant, port)
        league_process = self._league_processes.get(entrant.name)
        joined_count, deadline = 0, start_time + STARTUP_TIMEOUT
        while joined_count < TEAM_SIZE:
            self._poll_server(monitor)
            if joined_count < (joined_count := max(joined_count, monitor.player_sides.count(side))):
                deadline = time.monotonic() + JOIN_TIMEOUT
                self._server_names[entrant.name] = monitor.team_names.get(side, entrant.name)
            elif has_exited() or (league_process and not joined_count and league_process.is_refused()):
                deadline = min(deadline, time.monotonic() + EXITED_TEAM_TIMEOUT)
            if league_process:
                league_process.start_agents(joined_count + 1)
            if time.monotonic() > deadline:
                detail = self._describe_start_failure(entrant)
                raise MatchAbortedError(f"{entrant.name} fielded {joined_count} of {TEAM_SIZE} players{detail}")
        self.join_seconds[entrant.name] = time.monotonic() - start_time

    def _describe_start_failure(self, entrant: Entrant) -> str:
        detail = self._get_error_suffix(_get_program_name(entrant))
        if isinstance(entrant, StartScript) and (script := self._scripts.get(entrant.name)):
            if not detail and script.returncode is not None:
                detail = f": its start script exited with status {script.returncode}"
            if entrant.path.name == AGENT_SCRIPT_NAME:
                detail += " (it was called with -h -p -P -t; if it takes HOST BASEDIR NUM, name its directory instead)"
        return detail

    def _wait_for_kick_off(self, monitor: JoinMonitor) -> None:
        """Return at the kick-off, on server exit or on timeout. `_wait_for_end` diagnoses the last two."""
        deadline = time.monotonic() + JOIN_TIMEOUT
        while not monitor.has_kicked_off and self._server.poll() is None and time.monotonic() < deadline:
            monitor.poll_frame()
            self._check_synch_mode(monitor)

    def _start_team(self, entrant: Entrant, port: int) -> Callable[[], bool]:
        """Start `entrant` against the server on `port`, and return a predicate of whether it has exited."""
        if isinstance(entrant, LeagueTeam):
            program = _get_program_name(entrant)
            process = self._league_processes[entrant.name] = LeagueProcess(entrant, self._get_output_path(program))
            self._cleanup.callback(process.close)
            self._process_groups[program] = process.group_id
            return process.has_exited
        if isinstance(entrant, StartScript):
            flags = ["-h", LOOPBACK, "-p", str(port), "-P", str(port + 2), "-t", entrant.name]
            command = [str(entrant.path), *entrant.arguments, *flags]
            script = self._start_process(get_script_program_name(entrant.name), command, entrant.path.parent, {})
            self._scripts[entrant.name] = script
            return lambda: _has_script_exited(script)
        directory = self._work_directory if self._series.keeps_logs else None  # every page shows the plan in use
        team = dataclasses.replace(entrant, trace_directory=directory, full_trace=self._series.trace)
        output_path = self._get_output_path(_get_program_name(entrant))
        launcher = multiprocessing.get_context("fork").Process(target=_run_launcher, args=(team, port, output_path))
        launcher.start()
        self._launchers[entrant.name] = launcher
        return lambda: not launcher.is_alive()

    def _start_process(
        self, name: str, command: list[str], directory: Path, environment: dict[str, str]
    ) -> subprocess.Popen[bytes]:
        """Start `command` in a new process group, because many start scripts call `kill 0`."""
        with self._get_output_path(name).open("wb") as output:
            try:
                process = subprocess.Popen(
                    command, cwd=directory, env=os.environ | environment, process_group=0,
                    stdin=subprocess.DEVNULL, stdout=output, stderr=output,
                )  # fmt: skip
            except OSError as error:
                hint = "a script needs a first line such as #!/bin/sh, and Unix line ends"
                raise UserError(f"cannot run {command[0]}: {error.strerror} ({hint})") from error
        self._process_groups[name] = process.pid
        return process

    def _wait_for_end(self, on_poll: PollCallback) -> None:
        log_size, last_growth_time = 0, time.monotonic()
        while self._server.poll() is None:
            on_poll(self._process_groups)
            time.sleep(POLL_INTERVAL)
            with contextlib.suppress(FileNotFoundError):  # the server renames its log at the end
                if log_size < (log_size := sum(log.stat().st_size for log in self._work_directory.glob("*.rcg*"))):
                    last_growth_time = time.monotonic()
            if time.monotonic() > last_growth_time + HANG_TIMEOUT:
                raise MatchAbortedError(f"hung: the log stood still for {HANG_TIMEOUT:.0f} s")
        if ABORT_PATTERN.search(self._read_output(SERVER_PROGRAM_NAME)):
            cycle_suffix = "".join(f" at cycle {cycle}" for cycle in self.find_stall_cycles()[-1:])
            hint = f"; if a league team lacks synch mode, {REAL_TIME_HINT}" if self._league_processes else ""
            raise MatchAbortedError(f"aborted: the server gave up on a stalled client{cycle_suffix}{hint}")
        if (status := self._server.returncode) != 0:
            raise MatchAbortedError(
                f"the server died with status {status}"
                f"{self._get_error_suffix(SERVER_PROGRAM_NAME) if status > 0 else ''}"
            )

    def _find_team_fault(self, entrant: Entrant) -> str | None:
        """A start script's exit status is not used: many end with `kill 0`, or before their players."""
        program = _get_program_name(entrant)
        if error := HOOK_ERROR_PATTERN.search(self._read_output(program)):
            return f"{entrant.name}: hooks raised errors, first in {error[2]}" + (
                f" at cycle {error[1]}" if error[1] else ""
            )
        if not self.is_aborted and (launcher := self._launchers.get(entrant.name)) and launcher.exitcode != 0:
            return f"{entrant.name}: an agent failed{self._get_error_suffix(program)}"
        return None

    def _get_output_path(self, name: str) -> Path:
        return self._work_directory / f"{name}.out"

    def _read_output(self, name: str) -> str:
        """Return the output of the program `name`, or "" if it was never started."""
        path = self._get_output_path(name)
        return path.read_text(errors="replace") if path.exists() else ""

    def _get_error_suffix(self, name: str) -> str:
        """Return ": " and the first error line, or else the last line, of the output of `name`; "" with no output."""
        lines = self._read_output(name).strip().splitlines()
        candidates = [*filter(ERROR_LINE_PATTERN.search, lines), *lines[-1:]]
        return f": {candidates[0].strip()[:200]}" if candidates else ""


def get_script_program_name(team_name: str) -> str:
    """Return the program name of the start script of `team_name`. The suffix keeps it distinct from the server's."""
    return f"{team_name}-script"


def _get_program_name(entrant: Entrant) -> str:
    return get_script_program_name(entrant.name) if isinstance(entrant, StartScript) else f"{entrant.name}-launcher"


@contextlib.contextmanager
def _reserve_start_second() -> Iterator[None]:
    """Allow one rcssserver to start per second, because it seeds its generator with its start time in seconds."""
    with create_user_lock("rcssserver"):
        yield
        time.sleep(1.02 - time.time() % 1.0)


def _run_launcher(team: Team, port: int, output_path: Path) -> None:
    """The agents log to standard error and to `output_path`. The launcher's own error goes to the file alone."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger().addHandler(logging.FileHandler(output_path, encoding="utf-8"))
    try:
        launch_team(team, ServerEndpoint(LOOPBACK, port, port + 2), range(1, COACH_AGENT_NUMBER + 1))
    except UserError as error:
        with output_path.open("a", encoding="utf-8") as output:
            print(error, file=output)
        sys.exit(1)


def _has_script_exited(script: subprocess.Popen[bytes]) -> bool:
    """Return whether `script` failed or its process group is empty. Many scripts exit while their players run."""
    if script.poll() is None:
        return False
    try:
        os.killpg(script.pid, 0)
    except ProcessLookupError:
        return True
    return script.returncode != 0
