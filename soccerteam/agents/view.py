"""One player's world model, as plain Python values. docs/extend.md lists them.

A point is a complex number, x + y * 1j, in metres from the centre spot. On either side of the pitch the opponents'
goal is at x = 52.5, and y grows to the right when facing it. Angles are in degrees, from x towards y.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from soccerteam.agents.agent import Decision
from soccerteam.agents.decision_records import read_decision
from soccerteam.agents.field_selection import Column, select_fields
from soccerteam.agents.messages import decode_text
from soccerteam.agents.options import OptionView, list_best_options, list_rejected_options, split_candidates
from soccerteam.agents.players import PlayerArrays, PlayerView, to_reach_cycles
from soccerteam.agents.roles import LineName, compute_role_and_line
from soccerteam.core.copying import copy_with_views, get_state_with_views, set_state_with_views
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.protocol.percept import OURS, THEIRS
from soccerteam.skills.intent import Intent
from soccerteam.strategies.state import DecisionState
from soccerteam.world.world_model import Situation, WorldModel

SideName = Literal["ours", "theirs"]
SIDE_NAMES: dict[int, SideName] = {OURS: "ours", THEIRS: "theirs"}
BALL_FIELDS = select_fields(
    WorldModel,
    lambda world: [
        *(world["ball"][name] for name in ("pos", "vel", "age")),
        world["ball"]["cov"][:, 0, 0],
        world["ball"]["cov"][:, 1, 1],
    ],
)
SELF_FIELDS = select_fields(
    WorldModel,
    lambda world: [
        *(world["me"][name] for name in ("index", "goalie")),
        world["me"]["pose"]["pos"],
        world["me"]["vel"],
        world["me"]["pose"]["body"],
        *(world["me"][name] for name in ("neck", "stamina")),
        world["intercept_table"]["self_step"],
    ],
)


@dataclass(slots=True, unsafe_hash=True)
class BallView:
    """The estimated state of the ball."""

    pos: complex
    vel: complex  # metres per cycle
    age: int  # cycles since it was seen or heard of
    doubt: float  # position error: the standard deviation of `pos`, in metres


@dataclass(slots=True, unsafe_hash=True)
class SelfView:
    """The agent's own estimated state."""

    number: int  # unum
    goalie: bool
    pos: complex
    vel: complex
    body: float
    neck: float  # degrees relative to the body
    stamina: float  # 8000 when full
    cycles_to_ball: float  # intercept step


@dataclass(slots=True, unsafe_hash=True)
class MessageView:
    """A text that a teammate has sent with `Decision.with_message`."""

    sender: int  # unum
    text: str
    age: int  # cycles since it was heard, including those in which the match clock is stopped


@dataclass(frozen=True, slots=True)
class CoachMessageView:
    """A freeform text from the coach's `compose_message`."""

    time: int  # the match clock when it arrived
    text: str


class View:
    """Read access to one agent's current world model.

    A property builds its value when it is read. That is a copy, which later cycles do not change, except that
    `teammate_arrays` and `opponent_arrays` follow the match as the view does, and copy when they are read in turn.
    """

    __deepcopy__, __getstate__, __setstate__ = copy_with_views, get_state_with_views, set_state_with_views

    def __init__(
        self,
        world: WorldModel,
        decision_state: DecisionState,
        intent: Intent,
        candidates: Column,
        coach_messages: list[CoachMessageView],
    ) -> None:
        self.world = world  # the underlying record, for data without a property; it may change between releases
        # 0-d arrays over the records, whose fields are ten times faster to read than a record's attributes.
        self._world, self._state, self._intent = np.asarray(world), np.asarray(decision_state), np.asarray(intent)
        self._ball, self._self = self._world.view(BALL_FIELDS), self._world.view(SELF_FIELDS)
        self._scratch, self._index = self._state["scratch"], self._world["me"]["index"]
        self._candidates, self._coach_messages = candidates, coach_messages

    @property
    def time(self) -> int:
        """The match clock, in cycles. It is stopped after a goal or a fault."""
        return int(self._world["time"])

    @property
    def lead(self) -> int:
        """Our goals minus theirs."""
        return int(self._world["goal_difference"])

    @property
    def mode(self) -> Mode:
        """The play mode."""
        return Mode(int(self._world["mode"]))

    @property
    def mode_side(self) -> SideName | None:
        """The side that the play mode's set play, fault or goal belongs to."""
        return SIDE_NAMES.get(int(self._world["mode_side"]))

    @property
    def situation(self) -> Situation:
        """Which of the three decision hooks applies."""
        return Situation(int(self._world["situation"]))

    @property
    def me(self) -> SelfView:
        """The agent's own state."""
        index, goalie, pos, vel, body, neck, stamina, reach_step = self._self.item()
        return SelfView(index + 1, goalie, pos, vel, body, neck, stamina, to_reach_cycles(reach_step))

    @property
    def ball(self) -> BallView:
        """The ball. Until it is first seen, its `age` is 1000 or more."""
        pos, vel, age, x_variance, y_variance = self._ball.item()
        return BallView(pos, vel, age, math.sqrt(x_variance + y_variance))

    @property
    def teammates(self) -> list[PlayerView]:
        """The teammates that have been seen or heard of, ordered by unum."""
        return self.teammate_arrays.list_known_players(excluded_unum=self._index.item() + 1)

    @property
    def opponents(self) -> list[PlayerView]:
        """The opponents that have been seen or heard of, ordered by unum."""
        return self.opponent_arrays.list_known_players()

    @cached_property
    def teammate_arrays(self) -> PlayerArrays:
        """Our 11 players as arrays, including the agent."""
        return PlayerArrays(self._world, 0, self._world["our_goalie_index"])

    @cached_property
    def opponent_arrays(self) -> PlayerArrays:
        """The 11 opponents as arrays."""
        return PlayerArrays(self._world, TEAM_SIZE, self._world["their_goalie_index"])

    @property
    def kickable(self) -> bool:
        """Whether the ball is in the agent's kickable area."""
        return bool(self._world["kickable"])

    @property
    def attacking(self) -> bool:
        """Whether our team has possession, or is predicted to gain it."""
        return bool(self._world["attacking"])

    @property
    def next_touch(self) -> complex:
        """The predicted ball position at the earliest interception by any player."""
        return complex(self._world["intercept_table"]["next_touch_pos"].item())

    @property
    def offside_x(self) -> float:
        """The x of the offside line for our attackers, in metres."""
        return float(self._world["offside_x"])

    @property
    def role(self) -> int:
        """The agent's index in the formation: 0 for the goalie, and otherwise 1 to 10."""
        return self._get_role_and_line()[0]

    @property
    def line(self) -> LineName:
        """The agent's line in the current teamDistribution or formation file."""
        return self._get_role_and_line()[1]

    @property
    def place(self) -> complex:
        """The agent's home position, for the current ball position."""
        return complex(self._scratch["home_positions"].item(self._index.item()))

    @property
    def messages(self) -> list[MessageView]:
        """The last text that has been heard from each teammate, newest first."""
        cycle = int(self._world["cycle"])
        messages = [
            MessageView(index + 1, decode_text(code), cycle - heard_cycle)
            for index, (code, heard_cycle) in enumerate(self._world["heard_texts"].tolist())
            if code
        ]
        return sorted(messages, key=lambda message: message.age)

    @property
    def coach_message(self) -> CoachMessageView | None:
        """The coach's last freeform message, or None before the first."""
        return self._coach_messages[-1] if self._coach_messages else None

    @property
    def options(self) -> list[OptionView]:
        """The best shot, dribble, hold and pass to each teammate, by descending `worth` (expected value).

        Empty unless the on-ball search ran in this cycle.
        """
        return list_best_options(split_candidates(self._candidates, self._scratch)[0]) if self._has_searched() else []

    @property
    def rejected_options(self) -> list[OptionView]:
        """All other candidates of this cycle's search: the outvalued ones, best first, and then the intercepted."""
        return list_rejected_options(*split_candidates(self._candidates, self._scratch)) if self._has_searched() else []

    @property
    def suggestion(self) -> Decision:
        """The default decision for this cycle."""
        return read_decision(self._intent.item())

    def _get_role_and_line(self) -> tuple[int, LineName]:
        rule_bytes = self._scratch["distribution_rule"].tobytes()
        return compute_role_and_line(self._index.item(), int(self._world["our_goalie_index"]), rule_bytes)

    def _has_searched(self) -> bool:
        return int(self._state["memory"]["last_on_ball_cycle"]) == int(self._world["cycle"])
