"""The records that the environments' kernels share."""

from enum import IntEnum
from typing import Annotated, Any, NamedTuple

import numpy as np
import numpy.typing as npt

from soccerteam.core.records import Array, Record
from soccerteam.game.pitch import PLAYER_COUNT
from soccerteam.models.policy.actions import Mask
from soccerteam.models.policy.features import Floats, Slots
from soccerteam.protocol.command import Command
from soccerteam.protocol.percept import Percept
from soccerteam.simulator.state import SimulatorState
from soccerteam.skills.execution import SkillState
from soccerteam.skills.intent import Intent
from soccerteam.strategies.state import CandidateList, DecisionState
from soccerteam.world.world_model import WorldModel


class Control(IntEnum):
    """What decides for a player. Saved policies act as learners do."""

    LEARNER = 0
    TEAM = 1
    BASELINE = 2
    CHASER = 3
    PASSER = 4
    IDLE = 5


class Event(IntEnum):
    """What happened in a cycle, from the left team's point of view. The last two always end the episode."""

    NONE = 0
    GOAL = 1
    CONCEDED = 2
    OUT = 3
    CAPTURED = 4
    FAULT = 5
    FULL_TIME = 6
    TIMEOUT = 7


class Start(Record):
    """The distribution of an object's initial state, in the server's frame."""

    low: complex  # the corners of a rectangle
    high: complex
    is_relative: bool  # to the ball
    vel: complex
    faces_ball: bool = True  # otherwise the player keeps the body angle of the template


class Participant(Record):
    """A player who is present."""

    index: int  # in the simulator
    control: int  # a Control
    has_belief: bool  # otherwise the world model is copied from the true state
    present_mask: int  # of all participants, by the player indices of this one's world model
    start: Start


class Rules(Record):
    """A scenario, as the kernels read it. The participants who take actions come first."""

    participant_count: int
    actor_count: int
    participants: Annotated[Array[Participant], PLAYER_COUNT]
    uses_skills: bool
    ball: Start
    has_region: bool
    region: Start
    capture_cycles: int
    max_cycles: int  # 0 for no limit
    ending_mask: int  # a bit for each Event
    event_rewards: Annotated[Array[float], len(Event)]
    cycle_reward: float
    progress_reward: float


class Episode(Record):
    """The progress of one game's episode."""

    cycle_count: int
    line_up_cycle_count: int
    capture_cycle_count: int  # consecutive cycles in which only the right team could kick the ball
    possession_side: int  # that last could kick the ball alone; NEUTRAL after a stoppage
    goal_distance: float  # metres from the ball to that side's target goal, at that time


class Games(NamedTuple):
    """The state of all games. The last game is the template that a reset copies, and is never stepped.

    The arrays from `percepts` on have `participant_count` consecutive elements for each game.
    """

    states: Array[SimulatorState]
    episodes: Array[Episode]
    percepts: Array[Percept]
    commands: Array[Command]
    worlds: Array[WorldModel]
    decision_states: Array[DecisionState]
    intents: Array[Intent]
    skill_states: Array[SkillState]
    slots: Array[Slots]


class Buffers(NamedTuple):
    """The inputs and outputs of a step. The first axis is the game, and the second, if any, is the actor."""

    actions: Floats
    observations: Floats
    masks: Mask
    rewards: Floats  # of the left team
    endings: npt.NDArray[np.int64]  # the Event that ended the episode, or NONE. An ended game is reset next.


class Strategy(NamedTuple):
    """The read-only arguments of `decide_intents`."""

    candidate_lists: Array[CandidateList]  # one list, without capacity
    plan_arrays: tuple[Any, ...]
