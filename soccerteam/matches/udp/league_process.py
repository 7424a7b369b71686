"""The processes of a league team: their user, their start order, and the name that they send to a server."""

import contextlib
import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from soccerteam.core.errors import UserError
from soccerteam.matches.entrants import LeagueTeam
from soccerteam.matches.udp.network import DEFAULT_PORT, LOOPBACK
from soccerteam.protocol.messages import BUFFER_BYTES

LAUNCH_SCRIPT_PATH = Path(__file__).with_name("start_league_team.sh")
GOALIE_TIMEOUT = 300  # seconds until the second agent starts, if the goalie has not joined
AGENT_TIMEOUT = 10  # the same for each later agent; on a busy machine, concurrent starts would all be late
REFUSAL_TIMEOUT = 5.0  # seconds from the goalie's opening a UDP socket until it must have joined
SCAN_INTERVAL = 0.25  # seconds between scans of the process table
EXIT_POLL_INTERVAL = 0.05  # seconds
NOBODY_GID = 65534
WAITING_STATUSES = (psutil.STATUS_SLEEPING, psutil.STATUS_IDLE)
INIT_PATTERN = re.compile(rb"\(init\s+([^\s()]+)")


class Account(NamedTuple):
    """The user and group IDs of a process."""

    uid: int
    gid: int


def find_unprivileged_owner(team: LeagueTeam) -> Account | None:
    """Return the owner of the directory of `team`, if this process is root and the owner is not. Otherwise None."""
    status = team.path.parent.stat()
    if os.geteuid() != 0 or status.st_uid == 0:
        return None
    try:
        gid = pwd.getpwuid(status.st_uid).pw_gid
    except KeyError:
        gid = status.st_gid
    return Account(status.st_uid, gid or NOBODY_GID)


class LeagueProcess:
    """Starts the goalie of `team` against the default ports, in a new process group that writes to `output_path`."""

    def __init__(self, team: LeagueTeam, output_path: Path) -> None:
        self._home = tempfile.TemporaryDirectory(prefix="soccerteam-home-", ignore_cleanup_errors=True)
        self._scan_time, self._idle_scan_count = time.monotonic(), 0
        self._socket_time: float | None = None
        self._requested_count, self._is_closed = 1, False
        if not (bash := shutil.which("bash")):
            raise UserError(f"cannot start {team.name}: bash is not on PATH")
        # Passed as text, since the team's user may have no access to this package.
        script = [bash, "-c", LAUNCH_SCRIPT_PATH.read_text(), LAUNCH_SCRIPT_PATH.name]
        with output_path.open("ab") as output:
            try:
                self._process = subprocess.Popen(
                    [*script, LOOPBACK, team.path.name, str(AGENT_TIMEOUT), str(GOALIE_TIMEOUT)],
                    cwd=team.path.parent, process_group=0, bufsize=0, stdin=subprocess.PIPE, stdout=output,
                    stderr=output, **self._prepare_account(find_unprivileged_owner(team), output_path),
                )  # fmt: skip
            except OSError as error:
                raise UserError(f"cannot start {team.path} as the owner of its directory: {error}") from error
        self.group_id = self._process.pid

    def _prepare_account(self, owner: Account | None, output_path: Path) -> dict[str, Any]:
        """Give `owner` a home directory and the output file, and return the `Popen` arguments that switch to it."""
        if owner is None:
            return {}
        for path in (self._home.name, output_path):
            os.chown(path, *owner)
        environment = {key: value for key, value in os.environ.items() if not key.startswith("XDG_")}
        environment |= {"HOME": self._home.name, "TMPDIR": self._home.name}
        return {"user": owner.uid, "group": owner.gid, "extra_groups": [], "env": environment}

    def start_agents(self, agent_count: int) -> None:
        """Have at least the first `agent_count` agents started now, without waiting for `AGENT_TIMEOUT`."""
        assert self._process.stdin is not None
        if agent_count > self._requested_count:
            with contextlib.suppress(BrokenPipeError):
                self._process.stdin.write(b"\n" * (agent_count - self._requested_count))
            self._requested_count = agent_count

    def stop_agents(self, timeout: float) -> None:
        """Send SIGTERM to the agents, and give them `timeout` seconds to exit and to flush their output."""
        deadline = time.monotonic() + timeout
        self._signal_group(signal.SIGTERM)
        while not self.has_exited() and time.monotonic() < deadline:
            time.sleep(EXIT_POLL_INTERVAL)

    def has_exited(self) -> bool:
        """Return whether all the agents that were started have exited."""
        self._scan_processes()
        return self._idle_scan_count >= 2  # one scan can miss a process that is forked during it

    def is_refused(self) -> bool:
        """Return whether a UDP socket has been open for `REFUSAL_TIMEOUT`. Meaningful only until a player joins."""
        self._scan_processes()
        return self._socket_time is not None and time.monotonic() > self._socket_time + REFUSAL_TIMEOUT

    def _scan_processes(self) -> None:
        if time.monotonic() < self._scan_time + SCAN_INTERVAL:
            return
        self._scan_time, is_idle = time.monotonic(), True
        for process in psutil.process_iter():
            with contextlib.suppress(OSError, psutil.Error):
                if os.getpgid(process.pid) == self.group_id and process.status() != psutil.STATUS_ZOMBIE:
                    is_idle &= LAUNCH_SCRIPT_PATH.name in process.cmdline() and process.status() in WAITING_STATUSES
                    if self._socket_time is None and process.net_connections("udp"):
                        self._socket_time = self._scan_time
        self._idle_scan_count = self._idle_scan_count + 1 if is_idle else 0

    def close(self) -> None:
        """Kill the process group and delete the home directory. Further calls have no effect."""
        if not self._is_closed:
            self._is_closed = True
            self._signal_group(signal.SIGKILL)
            self._process.communicate()
            self._home.cleanup()

    def _signal_group(self, signal_number: int) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.group_id, signal_number)


def read_init_name(team: LeagueTeam, output_path: Path, timeout: float) -> str | None:
    """Return the name in the init command of the goalie of `team`, or None if it sends none within `timeout` seconds.

    A server reports only the teams that it accepts, so this listens on the default port, which must be reserved.
    """
    deadline = time.monotonic() + timeout
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind((LOOPBACK, DEFAULT_PORT))
        listener.settimeout(SCAN_INTERVAL)
        with contextlib.closing(LeagueProcess(team, output_path)) as process:
            while time.monotonic() < deadline:
                try:
                    if init := INIT_PATTERN.match(listener.recv(BUFFER_BYTES)):
                        return init[1].decode("latin-1")
                except TimeoutError:
                    if process.has_exited():
                        break
    return None
