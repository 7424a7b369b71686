"""Starting a team: warm up once, then connect and fork one process per agent, so that they share memory pages."""

import asyncio
import contextlib
import dataclasses
import gc
import logging
import multiprocessing
import os
import signal
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from multiprocessing.connection import wait
from pathlib import Path

import numpy as np
import uvloop
from filelock import FileLock

from soccerteam.agents.batch import AgentBatch
from soccerteam.agents.coach import Coach
from soccerteam.agents.coach_driver import compile_coach_kernels
from soccerteam.agents.error_handler import ErrorHandler
from soccerteam.agents.evaluator import CandidateBatch
from soccerteam.agents.hooks import EVALUATOR_HOOK_NAME, list_overridden_hooks
from soccerteam.agents.recorder import TraceRecorder
from soccerteam.agents.team import Team
from soccerteam.client.clients import CoachClient, PlayerClient
from soccerteam.client.connection import SERVER_TIMEOUT_SECONDS, AgentClient, ServerDisconnectedError
from soccerteam.client.handshake import Connection, ServerEndpoint, connect_coach, connect_player, reconnect_player
from soccerteam.client.packed_kernels import load_packed_kernels
from soccerteam.core.errors import UserError
from soccerteam.core.signals import block_signals, exit_on_signals
from soccerteam.core.watchdog import Watchdog
from soccerteam.game.modes import LEFT
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.protocol.command import write_command
from soccerteam.protocol.global_view import GlobalView
from soccerteam.protocol.messages import apply_referee_text
from soccerteam.protocol.sensor_parser import parse_sensor_message

log = logging.getLogger(__name__)

GOALIE_AGENT_NUMBER, COACH_AGENT_NUMBER = 1, TEAM_SIZE + 1  # the league's numbering of a team's agents
MAX_RESTARTS = 5  # per player
STOP_TIMEOUT_SECONDS = 10.0  # for agents to send (bye) and save their traces after SIGTERM
RESTART_DELAY_SECONDS = 1.5  # for the server to detect that the old socket is closed; it takes 1.25 in synch mode
HANG_TIMEOUT = SERVER_TIMEOUT_SECONDS + STOP_TIMEOUT_SECONDS  # for the remaining agents to exit once the majority has
EXTERNAL_STOP_STATUSES = (-signal.SIGKILL, -signal.SIGTERM, 128 + signal.SIGTERM)


class AgentExitStatus(IntEnum):
    """An agent's exit status. Any other status means that the process crashed or was killed."""

    COMPLETED = 100  # not 0, so that `os._exit(0)` in a hook counts as a crash
    SERVER_DISCONNECTED = 101
    HOOK_FAILED = 102


def warm_up_kernels(team: Team) -> None:
    """Compile or load every kernel that `team`'s agents call from Python, to avoid missed cycles during the match."""
    default_team = team.copy_without_hooks()
    batch, buffer = AgentBatch(default_team, LEFT, [GOALIE_AGENT_NUMBER], GOALIE_AGENT_NUMBER), np.zeros(256, np.uint8)
    parse_sensor_message(batch.percepts, buffer, 0)
    apply_referee_text(batch.percepts[0].announced, "play_on")
    batch.perceive_and_decide()  # not `think`, which would catch a kernel's compilation error
    batch.execute_intents()
    if any(EVALUATOR_HOOK_NAME in list_overridden_hooks(agent_class) for agent_class in team.list_agent_classes()):
        config = batch.decision_states[0].config.field_evaluator
        CandidateBatch(batch.worlds[0], config, np.empty(0)).evaluate_states(0j, 0)
    if team.trace_directory:
        team.trace_directory.mkdir(parents=True, exist_ok=True)
        TraceRecorder(batch, team.full_trace).record_cycle()
    write_command(batch.commands, buffer, True)
    if default_team.coach:
        coach = default_team.create_coach(LEFT)
        coach.choose_types()
        compile_coach_kernels(team.coach)
        coach.build_commands(GlobalView(1, 0j, [], []))


def launch_team(team: Team, server: ServerEndpoint, agent_numbers: Sequence[int]) -> None:
    """Run `team` on `server` until the match ends, restarting players that crash. No agent outlives this call.

    `agent_numbers` use the league's numbering (1 is the goalie, 12 the coach), but unums follow the connection order.
    """
    agents: list[_AgentProcess] = []
    with exit_on_signals(), contextlib.closing(Watchdog()) as watchdog:
        try:
            with _warm_up_and_order_connections(team, agent_numbers):
                for agent_number in (
                    agent_numbers
                    if team.coach
                    else (agent_number for agent_number in agent_numbers if agent_number != COACH_AGENT_NUMBER)
                ):
                    connection = _connect_agent(team, server, agent_number)
                    with connection.udp_socket, block_signals():
                        agents.append(_AgentProcess(team, server, agent_number, connection, watchdog))
            _supervise_agents(agents)
        finally:
            with block_signals():
                _stop_agents(agents)
    _check_exit_statuses(agents)


@contextlib.contextmanager
def _warm_up_and_order_connections(team: Team, agent_numbers: Sequence[int]) -> Iterator[None]:
    """Warm up, then yield to connect. With one launcher per agent, the others wait so that the goalie gets unum 1."""
    with _hold_goalie_lock() if list(agent_numbers) == [GOALIE_AGENT_NUMBER] else contextlib.nullcontext():
        warm_up_kernels(team)
        load_packed_kernels()
        gc.collect()
        gc.freeze()  # so that a child's garbage collector does not write to the shared pages
        if GOALIE_AGENT_NUMBER not in agent_numbers:
            with _hold_goalie_lock():
                pass  # release at once, or a coach that waits for its team would block the goalie
        yield


@contextlib.contextmanager
def _hold_goalie_lock() -> Iterator[None]:
    """Hold the lock that this user's launchers of this installation share. If it is unavailable, warn and continue."""
    file_name = f"soccerteam-{os.getuid()}-{zlib.crc32(os.fsencode(__file__)):08x}-goalie.lock"
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(FileLock(Path(tempfile.gettempdir(), file_name)))
        except (OSError, NotImplementedError) as error:  # no writable temporary directory, or no flock support
            log.warning("cannot lock %s, so the goalie must be started first to get unum 1: %s", file_name, error)
        yield


def _connect_agent(team: Team, server: ServerEndpoint, agent_number: int) -> Connection:
    return (
        connect_coach(server, team.name)
        if agent_number == COACH_AGENT_NUMBER
        else connect_player(server, team.name, agent_number == GOALIE_AGENT_NUMBER)
    )


def _supervise_agents(agents: Sequence["_AgentProcess"]) -> None:
    """Return when all `agents` have exited, or `HANG_TIMEOUT` after the majority has exited normally."""
    deadline = None
    while sentinels := [agent.process.sentinel for agent in agents if agent.poll_or_restart()]:
        if (
            deadline is None
            and sum(agent.process.exitcode in list(AgentExitStatus) for agent in agents) > len(agents) / 2
        ):
            deadline = time.monotonic() + HANG_TIMEOUT
        if not wait(sentinels, None if deadline is None else deadline - time.monotonic()):
            return


def _stop_agents(agents: Sequence["_AgentProcess"]) -> None:
    deadline = time.monotonic() + STOP_TIMEOUT_SECONDS
    for agent in agents:
        agent.process.terminate()
    for agent in agents:
        agent.process.join(max(0.0, deadline - time.monotonic()))
        if agent.process.is_alive():
            log.warning("%s is hung: sending SIGKILL %.0f s after SIGTERM", agent.name, STOP_TIMEOUT_SECONDS)
        agent.process.kill()
        agent.process.join()


def _check_exit_statuses(agents: Sequence["_AgentProcess"]) -> None:
    exit_statuses = [agent.process.exitcode for agent in agents]
    if abnormal_statuses := [exit_status for exit_status in exit_statuses if exit_status not in list(AgentExitStatus)]:
        raise UserError(f"{len(abnormal_statuses)} of the agents exited abnormally and were not restarted")
    if AgentExitStatus.HOOK_FAILED in exit_statuses:
        raise UserError("a decision raised an error, and the team played on without it")
    if crashed_names := [agent.name for agent in agents if agent.has_crashed]:
        raise UserError(f"{', '.join(crashed_names)} crashed during the match")
    if (
        exit_statuses.count(AgentExitStatus.SERVER_DISCONNECTED) > len(exit_statuses) / 2
    ):  # a minority may only have lost time_over
        raise UserError("the server stopped before the final whistle")


class _AgentProcess:
    """One agent's process, which is replaced on restart."""

    def __init__(
        self, team: Team, server: ServerEndpoint, agent_number: int, connection: Connection, watchdog: Watchdog
    ) -> None:
        self._team = team
        self._server = server
        self._agent_number = agent_number
        self._init_reply = connection.init_reply
        self._restart_count, self._watchdog = 0, watchdog
        self.name = f"{team.name} {'coach' if agent_number == COACH_AGENT_NUMBER else connection.init_reply.unum}"
        self.has_crashed = False
        self._start_process(lambda: connection)

    def poll_or_restart(self) -> bool:
        """Restart a player whose process ended abnormally, and return whether the agent is still running."""
        if (status := self.process.exitcode) is None:
            return True
        assert self.process.pid is not None
        self._watchdog.unregister_process(self.process.pid)
        self.has_crashed |= status not in (*AgentExitStatus, *EXTERNAL_STOP_STATUSES)
        if (
            status in list(AgentExitStatus)
            or self._restart_count == MAX_RESTARTS
            or self._agent_number == COACH_AGENT_NUMBER
        ):
            return False  # rcssserver does not let a coach reconnect
        log.warning("%s ended with status %d: restarting", self.name, status)
        self._restart_count += 1
        with block_signals():
            self._start_process(self._reconnect_player)
        return True

    def _start_process(self, get_connection: Callable[[], Connection]) -> None:
        self.process = multiprocessing.get_context("fork").Process(
            target=lambda: sys.exit(self._run_agent(get_connection))
        )
        self.process.start()

    def _run_agent(self, get_connection: Callable[[], Connection]) -> int:
        self._watchdog.register_current_process()
        for signal_number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(signal_number, signal.SIG_IGN)  # the parent also receives them, and terminates its children
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
        np.random.seed()  # for users' hooks: a fork copies numpy's global generator.
        error_handler, client, exit_status = ErrorHandler(), None, AgentExitStatus.COMPLETED
        try:
            client = self._create_client(get_connection(), error_handler)
            uvloop.run(_run_until_stopped(client))
        except ServerDisconnectedError:
            exit_status = AgentExitStatus.SERVER_DISCONNECTED
        except _StopRequested:
            return 128 + signal.SIGTERM
        return (
            AgentExitStatus.HOOK_FAILED if error_handler.error_count or (client and client.error_count) else exit_status
        )

    def _create_client(self, connection: Connection, error_handler: ErrorHandler) -> AgentClient:
        """If the user's coach constructor fails, `error_handler` counts the error and the default coach is used."""
        team, side, unum = self._team, connection.init_reply.side, connection.init_reply.unum
        if self._agent_number == COACH_AGENT_NUMBER and team.coach:
            coach = error_handler.call_function(lambda: team.create_coach(side), lambda: f"The coach of {team.name}")
            return CoachClient(
                connection, coach or dataclasses.replace(team, coach=Coach).create_coach(side), team.name
            )
        return PlayerClient(
            connection, AgentBatch(team, side, [unum], unum if self._agent_number == GOALIE_AGENT_NUMBER else 0)
        )

    def _reconnect_player(self) -> Connection:
        time.sleep(RESTART_DELAY_SECONDS)
        server, team_name = dataclasses.replace(self._server, timeout=SERVER_TIMEOUT_SECONDS), self._team.name
        try:
            return reconnect_player(server, team_name, self._init_reply)
        except UserError as error:
            log.warning("%s %d cannot reconnect: %s", team_name, self._init_reply.unum, error)
            raise ServerDisconnectedError from error


class _StopRequested(Exception):
    """The agent received SIGTERM."""


async def _run_until_stopped(client: AgentClient) -> None:
    """Handle SIGTERM in the event loop, so that `client` stops between cycles, sends (bye) and saves its trace."""
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, client.request_stop, _StopRequested())
    await client.run()
