"""The true state of one step, as in monitor messages and game logs. All coordinates are in the server frame.

Player indices are 0 to 10 for the left team's unums 1 to 11, and 11 to 21 for the right team's.
"""

from enum import IntEnum
from typing import Annotated

from soccerteam.core.records import Array, Record
from soccerteam.game.pitch import PLAYER_COUNT
from soccerteam.protocol.percept import CommandCounters

NO_PLAYER = -1


class PlayerStatus(IntEnum):
    """A player's state flags. With none set, the player is not on the pitch."""

    PRESENT = 0x1
    KICK = 0x2
    KICK_FAULT = 0x4
    GOALIE = 0x8
    CATCH = 0x10
    CATCH_FAULT = 0x20
    BALL_TO_PLAYER = 0x40
    PLAYER_TO_BALL = 0x80
    BALL_CONTACT = 0x400
    PLAYER_CONTACT = 0x800
    TACKLE = 0x1000
    TACKLE_FAULT = 0x2000
    POST_CONTACT = 0x10000
    FOULED = 0x20000
    YELLOW_CARD = 0x40000
    RED_CARD = 0x80000


class TeamScore(Record):
    """One team's goals, and its penalty shoot-out results."""

    goals: int
    shootout_goals: int
    shootout_misses: int


class FramePlayer(Record):
    """One player's true state in a `Frame`."""

    kind: int  # player type id
    status: int  # PlayerStatus flags
    pos: complex  # metres
    vel: complex  # m/cycle
    body: float  # degrees
    neck: float  # degrees, relative to the body
    pointing: bool
    pointed_at: complex  # the `pointto` target, valid if `pointing`
    view_angle: float = 120.0  # the full view angle, in degrees
    focus_dist: float  # metres
    focus_dir: float  # degrees
    stamina: float
    effort: float
    recovery: float
    capacity: float  # remaining stamina capacity
    attention: int = NO_PLAYER  # player index of the `attentionto` target
    counters: CommandCounters


class Frame(Record):
    """The play mode, score, ball and players at one step."""

    time: int  # cycle; repeats while the clock is stopped
    mode: int  # a Mode
    side: int  # the mode's side: LEFT, RIGHT or NEUTRAL
    left: TeamScore
    right: TeamScore
    ball_pos: complex  # metres
    ball_vel: complex  # m/cycle
    players: Annotated[Array[FramePlayer], PLAYER_COUNT]
