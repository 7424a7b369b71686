"""A simulation of a few players without a referee. They perceive and act as in a match; a task writes their intents."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from cevop.random import seed_state
from soccerteam.agents.config import load_config
from soccerteam.core.records import Array, allocate, as_numpy, assign, new
from soccerteam.game.modes import Mode
from soccerteam.game.params import Game
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.matches.scenario import place_player
from soccerteam.protocol.command import Command
from soccerteam.protocol.frame import Frame
from soccerteam.protocol.percept import Percept
from soccerteam.simulator import setup
from soccerteam.simulator.batch import advance_cycle, fill_percepts
from soccerteam.simulator.state import SimulatorState, get_player_side
from soccerteam.skills.execution import SkillState, execute_intents
from soccerteam.skills.intent import Intent, IntentType
from soccerteam.world.perception import update_world_models
from soccerteam.world.world_model import NO_PLAYER_INDEX, WorldModel

GOALIE_UNUM, OUTFIELD_UNUM = 1, 2  # unum 1 is assumed to be a goalkeeper
OBSERVATION_CYCLES = 4  # before a trial; only the necks move


class TaskLineup(NamedTuple):
    """The players that take part in a task."""

    left_count: int  # outfield players of the left team
    right_unum: int | None = None  # unum of the single right player, if any

    @property
    def indices(self) -> list[int]:
        """The players' indices in the simulator state. Per-agent arrays are in this order."""
        return [*range(1, self.left_count + 1), *([TEAM_SIZE + self.right_unum - 1] if self.right_unum else [])]


class StartPose(NamedTuple):
    """A player's initial position and body direction."""

    pos: complex  # metres, in the server's frame
    body: float  # degrees


class TaskSimulation:
    """An in-process simulation of `lineup`, with noise from `seed`. `states[0]` is ground truth, for scoring only."""

    def __init__(self, lineup: TaskLineup, seed: int) -> None:
        self.lineup, player_count = lineup, len(lineup.indices)
        self.states = allocate(SimulatorState, 1)
        _view_bytes(self.states)[:] = _view_bytes(_get_template_state(lineup))
        as_numpy(self.states)["random"] = seed_state(seed)
        self.state, self.ball = self.states[0], self.states[0].ball
        # The simulator indexes each team's array by unum. Two views of one array keep the records contiguous.
        percepts, commands = allocate(Percept, PLAYER_COUNT), allocate(Command, PLAYER_COUNT)
        right_offset = player_count + 1 - (lineup.right_unum or 1)
        self._views_by_unum = (commands, commands[right_offset:]), (percepts, percepts[right_offset:])
        self.percepts, self.commands = percepts[1 : player_count + 1], commands[1 : player_count + 1]
        self.worlds, self.intents = allocate(WorldModel, player_count), allocate(Intent, player_count)
        self._skill_states, self._frames = allocate(SkillState, player_count), allocate(Frame, 1)
        as_numpy(self._skill_states)["view_control"]["max_focus_dist"] = _get_max_focus_distance()
        for percept, world, index in zip(self.percepts, self.worlds, lineup.indices, strict=True):
            world.me.goalie = index == TEAM_SIZE
            assign(percept, {"side": get_player_side(index), "number": index % TEAM_SIZE + 1})
            percept.announced.mode = Mode.PLAY_ON
        self._initial_world_bytes = _view_bytes(self.worlds).copy()

    def reset_scenario(self, ball: complex, poses: Sequence[StartPose]) -> None:
        """Set the `ball` position and the players' `poses`, reset stamina and world models, and let the players
        observe.
        """
        self._position_players(poses)
        self.set_ball(ball, 0j)
        _view_bytes(self.worlds)[:] = self._initial_world_bytes
        _view_bytes(self.commands)[:] = _view_bytes(self.intents)[:] = 0
        worlds, percepts, intents = as_numpy(self.worlds), as_numpy(self.percepts), as_numpy(self.intents)
        worlds["cycle"], worlds["me"]["counters"] = percepts["cycle"], percepts["body"]["counters"]
        intents["intent_type"] = IntentType.BARE_TURN
        intents["receiver"] = NO_PLAYER_INDEX
        intents["look_target"] = NO_PLAYER_INDEX
        for _ in range(OBSERVATION_CYCLES):
            intents["target"] = worlds["me"]["pose"]["pos"]  # a turn by 0 degrees
            self.step()

    def set_ball(self, pos: complex, vel: complex) -> None:
        """Set the ball's `pos` (m) and `vel` (m/cycle), in the server's frame."""
        self.ball.pos, self.ball.vel = pos, vel

    def step(self) -> None:
        """Execute the intents, simulate one cycle, and update the world models."""
        execute_intents(self.worlds, self.intents, self._skill_states, self.commands)
        self._exchange_messages()
        update_world_models(self.worlds, self.percepts, self.commands)

    def _position_players(self, poses: Sequence[StartPose]) -> None:
        for index, pose in zip(self.lineup.indices, poses, strict=True):
            place_player(self.states, index, *pose, True)

    def _exchange_messages(self) -> None:
        """Send the commands and receive the next percepts."""
        commands, percepts = self._views_by_unum
        advance_cycle(self.states, *commands, self._frames)
        fill_percepts(self.states, *percepts)


@functools.cache
def _get_template_state(lineup: TaskLineup) -> Array[SimulatorState]:
    """Return a cached state for `lineup`. Copying it is much faster than building one."""
    states = setup.create_state(new(Game), seed=0)
    states[0].refereed, states[0].mode = False, Mode.PLAY_ON
    for index in lineup.indices:
        setup.add_player(states[0], index, goalie=index == TEAM_SIZE)
    return states


def _view_bytes(records: Array[Any]) -> np.ndarray:
    return as_numpy(records).view(np.uint8)


@functools.cache
def _get_max_focus_distance() -> float:
    return load_config().play.view_control.max_focus_distance
