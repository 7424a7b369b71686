"""In-process matches: the simulator passes percepts directly to the agents, with no sockets."""

import logging
import traceback
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from soccerteam.agents.agent import Agent
from soccerteam.agents.batch import AgentBatch
from soccerteam.agents.coach import Coach
from soccerteam.agents.coach_driver import CoachDriver, compile_coach_kernels, is_user_coach
from soccerteam.agents.error_handler import ErrorHandler
from soccerteam.agents.recorder import TraceRecorder
from soccerteam.agents.team import Team
from soccerteam.agents.trace import Trace
from soccerteam.core.copying import copy_with_views, get_state_with_views, set_state_with_views
from soccerteam.core.records import Array, allocate, as_numpy, assign, get_dtype, new
from soccerteam.game.modes import LEFT, RIGHT, Mode
from soccerteam.game.params import Game
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.protocol.frame import Frame
from soccerteam.protocol.gamelog import GameLog
from soccerteam.protocol.global_view import GLOBAL_VIEW_INTERVAL, GlobalView, GlobalViewPlayer
from soccerteam.protocol.messages import parse_s_expression
from soccerteam.protocol.percept import RefereeAnnouncements, apply_referee_message
from soccerteam.simulator import setup
from soccerteam.simulator.batch import advance_cycle, fill_percepts
from soccerteam.simulator.coach_queue import CoachMessageQueue
from soccerteam.simulator.errors import CommandRejectedError
from soccerteam.simulator.player_types import generate_player_types
from soccerteam.simulator.referee.clock import start_period
from soccerteam.simulator.state import SimulatorState, get_first_index
from soccerteam.simulator.substitutions import TeamRoster

log = logging.getLogger(__name__)

LINE_UP_CYCLES = 20  # before each period
UNUMS = range(1, TEAM_SIZE + 1)
BEFORE_KICK_OFF, TIME_OVER = int(Mode.BEFORE_KICK_OFF), int(Mode.TIME_OVER)
FULL_TIME_PARAMS = {"nr_extra_halfs": 0, "penalty_shoot_outs": False}  # server parameters for a match that may be drawn


class TeamRuntime:
    """One team's agents and coach in an in-process match, subject to the server's limits."""

    def __init__(self, team: Team, side: int, state: SimulatorState) -> None:
        game, self._state = state.game, state
        self.side, self.first_index = side, get_first_index(side)
        self.agents = AgentBatch(team, side, UNUMS, goalie_unum=1)
        as_numpy(self.agents.worlds)["game"] = game
        self._error_handler, has_coach = ErrorHandler(), team.coach and not team.baseline
        self.coach = (
            self._error_handler.call_function(partial(team.create_coach, side), self._get_coach_name)
            if has_coach
            else None
        )
        players = as_numpy(state.players)
        self._visible_columns = players["goalie"], players["motion"]["pos"], players["motion"]["vel"], players["body"]
        self.roster, self.coach_queue = TeamRoster(state, side), CoachMessageQueue(state)
        if self.coach:
            self.coach.match_memory.game = game
        self.coach_driver = CoachDriver(self.coach, self._error_handler, self._get_coach_name()) if self.coach else None
        self.notified_coaches: list[tuple[Coach, bool]] = []  # told of our substitutions; True for our own coach

    @property
    def failures(self) -> int:
        """The number of errors raised by the user's player and coach classes."""
        return self.agents.error_count + self._error_handler.error_count

    def _get_coach_name(self) -> str:
        return f"The coach of {self.agents.team.name}"

    def run_coach(self, referee_state: RefereeAnnouncements, is_decision_cycle: bool) -> None:
        """Give the coach a global view and `referee_state`, and execute the commands that it returns."""
        driver = self.coach_driver
        if driver is None or not (is_decision_cycle or driver.needs_every_cycle):
            return
        driver.coach.match_memory.announced = referee_state
        players = list(map(GlobalViewPlayer, [*UNUMS, *UNUMS], *(column.tolist() for column in self._visible_columns)))
        (ours, theirs), ball = (players[:TEAM_SIZE], players[TEAM_SIZE:])[:: self.side], self._state.ball
        global_view = GlobalView(int(self._state.time), complex(ball.pos), ours, theirs, complex(ball.vel))
        for command in driver.run_cycle(global_view, is_decision_cycle):
            try:
                self._execute_coach_command(command)
            except CommandRejectedError as error:
                log.warning("%s: %s after %s", self._get_coach_name, error, command)

    def deliver_coach_messages(self) -> None:
        """Deliver the coach messages whose delay has expired."""
        for message in self.coach_queue.pop_due_messages():
            self.agents.handle_coach_message(parse_s_expression(message.text))

    def complete_line_up(self) -> None:
        """Complete the assignment of player types as the server does at the kick-off, and notify the agents."""
        for index in self.roster.assign_remaining_types():
            self._announce_player_type(index)

    def _execute_coach_command(self, command: str) -> None:
        match parse_s_expression(command):
            case ["change_player_type", str(unum), str(player_type)] if unum.isdecimal() and player_type.isdecimal():
                index = self.roster.validate_substitution(int(unum), int(player_type))
                self.roster.apply_substitution(index, int(player_type))
                self._announce_player_type(index)
            case ["say", *_]:
                self.coach_queue.enqueue_message(command)
            case _:
                raise CommandRejectedError("only say and change_player_type work in process")

    def _announce_player_type(self, index: int) -> None:
        unum, type_id = index - self.first_index + 1, int(self._state.players[index].type_id)
        as_numpy(self.agents.percepts)["kinds"][:, unum - 1] = type_id
        for coach, is_own in self.notified_coaches:
            coach.match_memory.record_substitution(unum, type_id if is_own else None)


class Match:
    """An in-process match. Call `run_cycle` until `is_over`.

    Between cycles, `state` may be read and modified, as by the server's trainer.
    """

    __deepcopy__, __getstate__, __setstate__ = copy_with_views, get_state_with_views, set_state_with_views

    def __init__(self, left: Team, right: Team, seed: int, params: Mapping[str, float] | None = None) -> None:
        game = new(Game)
        assign(game.params, dict(params or {}))
        generate_player_types(game, np.random.default_rng(seed))
        self.states = setup.create_state(game, seed)
        self.state = self.states[0]
        self.left, self.right = self.runtimes = (
            TeamRuntime(left, LEFT, self.state),
            TeamRuntime(right, RIGHT, self.state),
        )
        self._user_coaches = [
            runtime.coach for runtime in self.runtimes if runtime.coach and is_user_coach(type(runtime.coach))
        ]
        for runtime in self.runtimes:
            runtime.notified_coaches = [(coach, coach is runtime.coach) for coach in self._user_coaches]
        self.frames: Array[Frame] = allocate(Frame, 1)  # only the latest step's frame
        self.referee_announcements = allocate(RefereeAnnouncements, 1)
        self._referee_state = self.referee_announcements[0]
        self._step_count = self._line_up_cycle_count = 0
        # Array views, because these are read in every cycle and a record attribute takes microseconds to read.
        self._mode, self._call_count = as_numpy(self.states)["mode"], as_numpy(self.states)["call_count"]
        for index in range(PLAYER_COUNT):
            setup.add_player(self.state, index, goalie=index % TEAM_SIZE == 0)

    @property
    def mode(self) -> int:
        """The current play mode, as the value of a `Mode`."""
        return int(self._mode.item())

    @property
    def is_over(self) -> bool:
        """Whether the play mode is time_over."""
        return self.mode == TIME_OVER

    def run_cycle(self) -> None:
        """Advance the simulator by one step, then let the agents choose their next commands."""
        self.step_simulator()
        self.run_agents()

    def step_simulator(self) -> None:
        """Execute the agents' commands, and generate their next percepts."""
        left, right = self.left.agents, self.right.agents
        for runtime in self.runtimes:
            runtime.run_coach(self._referee_state, self._step_count % GLOBAL_VIEW_INTERVAL == 0)
            runtime.deliver_coach_messages()
        self._step_count += 1
        if self.mode == BEFORE_KICK_OFF:
            self._update_line_up()
        advance_cycle(self.states, left.commands, right.commands, self.frames)
        fill_percepts(self.states, left.percepts, right.percepts)
        if self._call_count.item():
            self._broadcast_referee_messages()

    def run_agents(self) -> None:
        """Let both teams' agents process their percepts and choose commands."""
        self.left.agents.think()
        self.right.agents.think()

    def _update_line_up(self) -> None:
        self._line_up_cycle_count += 1
        if self._line_up_cycle_count % LINE_UP_CYCLES == 0:
            for runtime in self.runtimes if self.state.time == 0 else ():
                runtime.complete_line_up()
            start_period(self.state)

    def _broadcast_referee_messages(self) -> None:
        for message in self.state.calls[: self.state.call_count]:
            apply_referee_message(self._referee_state, message.call, message.side, message.argument)
            for coach in self._user_coaches:
                coach.match_memory.record_card(message.call, message.side, message.argument)
        self.state.call_count = 0
        for runtime in self.runtimes:
            as_numpy(runtime.agents.percepts)["announced"] = self._referee_state


@dataclass(frozen=True)
class MatchRecord:
    """The output of one in-process match."""

    log: GameLog
    failures: tuple[int, int]  # hook error counts of the left and the right team
    traces: list[Trace]  # of all 22 players; with beliefs, candidates and percepts only if `trace` was set


def simulate_match(
    left: Team, right: Team, seed: int, params: Mapping[str, float] | None = None, trace: bool = False
) -> MatchRecord:
    """Run `left` against `right` to the end. `params` overrides `ServerParams` fields; `trace` keeps full traces."""
    match, frames = Match(left, right, seed, params), bytearray()
    recorders = [TraceRecorder(runtime.agents, trace) for runtime in match.runtimes]
    frame_buffer = as_numpy(match.frames).view(np.uint8).data
    try:
        while not match.is_over:
            match.run_cycle()
            for recorder in recorders:
                recorder.record_cycle()
            if match.mode != BEFORE_KICK_OFF:
                frames += frame_buffer
    except SystemExit as exit_error:
        _log_interrupted_hook(exit_error)
        raise
    game_log = GameLog((left.name, right.name), match.state.game, np.frombuffer(frames, get_dtype(Frame)))
    failures = match.left.failures, match.right.failures
    return MatchRecord(game_log, failures, [trace for recorder in recorders for trace in recorder.build_traces()])


def _log_interrupted_hook(exit_error: SystemExit) -> None:
    """Log the player whose hook, if any, was running when a time limit ended the match with SIGTERM."""
    for frame, line_number in traceback.walk_tb(exit_error.__traceback__):
        if isinstance(agent := frame.f_locals.get("self"), Agent):
            view, code = agent.view, frame.f_code
            location = f"{code.co_qualname} ({code.co_filename}:{line_number})"
            log.error("Cycle %d: player %d was stopped in %s", view.time, view.me.number, location)
            return


def compile_match_kernels(left: Team, right: Team, trace: bool = False) -> None:
    """Compile or load every kernel that a match of `left` and `right` uses, so that forked workers inherit them."""
    for team in (left, right):
        compile_coach_kernels(team.coach)
    short_params = {**FULL_TIME_PARAMS, "half_time": 1}
    simulate_match(left.copy_without_hooks(), right.copy_without_hooks(), seed=0, params=short_params, trace=trace)
