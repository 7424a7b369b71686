"""One player's sensor data for one cycle: exactly the content of the server's messages, in their units."""

from enum import IntEnum
from typing import Annotated

from cevop.jit import kernel
from soccerteam.core.records import Array, Record
from soccerteam.game.modes import LEFT, Mode
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.game.senses import LANDMARKS, ViewWidth

OURS, UNKNOWN, THEIRS = 1, 0, -1
MAX_TEAM_NAME_LENGTH = 15


class CommandCounters(Record):
    """The number of commands of each type that the server has executed: its only acknowledgement."""

    kick: int
    dash: int
    turn: int
    say: int
    turn_neck: int
    catch: int
    move: int
    change_view: int
    change_focus: int
    tackle: int
    pointto: int
    attentionto: int


class BodySensor(Record):
    """The content of a `sense_body` message."""

    view_width: int = ViewWidth.NORMAL
    stamina: float
    effort: float
    capacity: float  # remaining stamina capacity
    speed: float  # m/cycle
    speed_dir: float  # degrees relative to the face direction, truncated
    neck: float  # degrees relative to the body, truncated
    counters: CommandCounters
    tackle_expires: int  # cycles
    foul_expires: int  # cycles
    has_yellow_card: bool
    collided_with_ball: bool
    collided_with_player: bool
    collided_with_post: bool
    focus_dist: float  # metres
    focus_dir: float  # degrees


class SeenLandmark(Record):
    """A landmark or a line in a `see` message."""

    index: int  # into LANDMARKS or LINE_NAMES
    dist: float  # metres
    dir: float  # degrees relative to the face direction


class SeenObject(Record):
    """The ball or a player in a `see` message. Angles are in degrees, relative to the observer's face direction."""

    dist: float  # metres
    dir: float
    in_view_cone: bool  # otherwise it is only sensed, within 3 m
    has_velocity: bool  # whether the next four fields are valid
    dist_change: float  # m/cycle
    dir_change: float  # degrees per cycle
    body: float
    head: float
    team: int  # OURS, THEIRS or UNKNOWN
    unum: int  # 0 if unknown
    goalie: bool
    kicked: bool
    tackling: bool


class VisualSensor(Record):
    """The content of the latest `see` message. Each `*_count` is the number of valid entries in its array."""

    is_current: bool  # whether it was received in this cycle
    landmark_count: int
    landmarks: Annotated[Array[SeenLandmark], len(LANDMARKS)]
    line_count: int
    lines: Annotated[Array[SeenLandmark], 4]
    ball_seen: bool
    ball: SeenObject
    player_count: int
    players: Annotated[Array[SeenObject], PLAYER_COUNT]


class RefereeMessage(IntEnum):
    """The referee's messages other than a `Mode`. The values are above those of `Mode`."""

    GOALIE_CATCH_BALL = 32
    YELLOW_CARD = 33
    RED_CARD = 34
    FOUL = 35
    HALF_TIME = 36
    TIME_EXTENDED = 37
    TIME_UP = 38
    PENALTY_ONFIELD = 39
    PENALTY_FOUL = 40
    PENALTY_WINNER = 41
    PENALTY_DRAW = 42


class RefereeAnnouncements(Record):
    """The state accumulated from all referee messages so far. Sides are the server's: LEFT or RIGHT."""

    mode: int  # a Mode
    side: int
    goals_left: int
    goals_right: int
    goalie_holds_ball: bool  # this free kick follows a goalie's catch
    shootout_side: int  # the side whose goal both teams shoot at
    shootout_attempts_left: int  # completed attempts of the left team
    shootout_attempts_right: int
    mode_change_count: int  # modes announced so far, to detect a repeated mode


class Percept(Record):
    """One player's identity, and the latest body, visual and audio sensor data."""

    side: int  # LEFT or RIGHT
    number: int  # unum
    team_name: Annotated[Array[int], MAX_TEAM_NAME_LENGTH + 1]  # ASCII, NUL-terminated
    kinds: Annotated[Array[int], TEAM_SIZE]  # our team's player type ids, indexed by unum - 1
    time: int  # the server's clock, in cycles
    cycle: int  # counts sense_body messages, so it advances while the clock is stopped
    body: BodySensor
    sight: VisualSensor
    speaker: int  # unum of the teammate heard in this cycle, or 0
    speech: int  # the speaker's message, encoded by `say_encoding.encode_say_message`
    announced: RefereeAnnouncements


@kernel
def begin_cycle(percept: Percept, time: int) -> None:
    """Advance `percept` to server cycle `time`, and invalidate its visual and audio data."""
    percept.time = time
    percept.cycle += 1
    percept.sight.is_current = False
    percept.speaker = 0


@kernel
def apply_referee_message(announcements: RefereeAnnouncements, message: int, side: int, goal_count: int) -> None:
    """Update `announcements` with `message`, a `Mode` or `RefereeMessage` for `side`.

    For a goal, `goal_count` is the scoring team's new total.
    """
    if message == RefereeMessage.GOALIE_CATCH_BALL:
        announcements.goalie_holds_ball = True
    elif message == RefereeMessage.PENALTY_ONFIELD:
        announcements.shootout_side = side
    elif message < RefereeMessage.GOALIE_CATCH_BALL:
        announcements.goalie_holds_ball = announcements.goalie_holds_ball and message == Mode.FREE_KICK
        announcements.mode, announcements.side = message, side
        announcements.mode_change_count += 1
    attempt_ended = message == Mode.PENALTY_MISS or message == Mode.PENALTY_SCORE
    if side == LEFT:
        announcements.goals_left = goal_count if message == Mode.GOAL else announcements.goals_left
        announcements.shootout_attempts_left += attempt_ended
    else:
        announcements.goals_right = goal_count if message == Mode.GOAL else announcements.goals_right
        announcements.shootout_attempts_right += attempt_ended
