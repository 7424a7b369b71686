"""One agent's belief, in the team frame: the opponents' goal is at +x. Lengths are in metres, angles in degrees.

Player indices 0 to 10 are our unums 1 to 11, and 11 to 21 are the opponents'. An age (librcsc's count) is the number
of cycles since the last observation or audio report; NEVER_SEEN_AGE means that there has been none.
"""

import math
from enum import IntEnum
from typing import Annotated

import numpy as np

from cevop.jit import kernel
from soccerteam.core.records import Array, Grid, Record
from soccerteam.game.params import Game, PlayerType
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.protocol.percept import CommandCounters

NEVER_SEEN_AGE = 1000  # cycles
NO_PLAYER_INDEX = -1  # in place of a player index
NO_PLAN_SIGNAL = 0
MAX_INTERCEPT_STEP = 50  # cycles; a ball kicked at maximum speed has then covered 95% of its distance
PRUNED_STEP = 4 * MAX_INTERCEPT_STEP  # the reach step of a player whose search was pruned
DIR_SECTOR_COUNT = 24  # direction sectors of 15 degrees each
# The unit vector along the centre of each sector.
DIR_SECTOR_VECTORS = -np.exp(2j * np.pi * (np.arange(DIR_SECTOR_COUNT) + 0.5) / DIR_SECTOR_COUNT)
STATE_SIZE = 4  # of a track's state vector: x, y, vx, vy


class Situation(IntEnum):
    """Which decision hook applies in this cycle."""

    OFF_BALL = 0
    ON_BALL = 1
    SET_PLAY = 2


class Pose(Record):
    """The agent's position and body angle, with their covariance."""

    pos: complex  # metres
    body: float  # degrees
    is_valid: bool  # whether localisation has succeeded
    # The covariance of x and y (metres) and the body angle a (degrees).
    cov_xx: float
    cov_xy: float
    cov_yy: float
    cov_xa: float
    cov_ya: float
    cov_aa: float


class SelfState(Record):
    """The agent's own state: librcsc's SelfObject."""

    index: int
    goalie: bool
    requires_equal_legs: bool  # before protocol 19, one dash command drives both legs
    player_type: PlayerType
    pose: Pose
    vel: complex  # metres per cycle
    neck: float  # degrees from the body
    face_vector: complex  # unit vector of the face direction at the last see message
    view_width: int
    focus_point: complex  # metres, in the face frame
    stamina: float
    effort: float
    stamina_capacity: float
    frozen_cycles: int  # cycles until body commands take effect again
    has_card: bool
    catch_ban_cycles: int  # cycles until the next catch is allowed
    see_age: int  # cycles since the last see message
    counters: CommandCounters  # from the previous cycle, to detect which commands were executed


class Track(Record):
    """The Kalman filter state of the ball or a player. A player's `vel` is the last displacement, before decay."""

    pos: complex  # metres
    vel: complex  # metres per cycle
    cov: Annotated[Grid[float], (STATE_SIZE, STATE_SIZE)]  # of x, y, vx, vy
    age: int = NEVER_SEEN_AGE
    vel_age: int = NEVER_SEEN_AGE
    body: float  # degrees
    body_age: int = NEVER_SEEN_AGE
    unum_age: int = NEVER_SEEN_AGE  # cycles since the unum was observed
    ghost_count: int  # see messages that covered `pos` and did not contain the object
    frozen_cycles: int  # upper bound on the cycles of immobility left after a tackle


class ReachModel(Record):
    """The inputs of `intercept_table.estimate_reach_steps` for one player."""

    inertia_pos: complex  # the position reached by inertia alone
    heading: complex  # a unit vector, shortened in proportion to its uncertainty
    max_speed: float  # metres per cycle
    inverse_max_speed: float  # cycles per metre
    current_speed: float  # metres per cycle
    kickable_area: float  # metres
    pos_error: float  # standard deviation of the position, in metres
    delay_steps: float  # cycles before the player can move
    # The first cycle at which the player can control the ball; PRUNED_STEP if a teammate is clearly faster.
    reach_step: int


class InterceptTable(Record):
    """The step at which each player reaches the ball. It is computed once per cycle."""

    ball_path: Annotated[Array[complex], MAX_INTERCEPT_STEP + 1]  # the predicted ball position by step, from step 0
    reach_models: Annotated[Array[ReachModel], PLAYER_COUNT]
    first_teammate: int  # player index; excludes the agent
    first_opponent: int  # player index
    self_step: int  # cycles
    our_step: int  # cycles: the minimum over the agent and the teammates
    opponent_step: int  # cycles
    next_touch_pos: complex  # the ball position when the first player reaches it


class HeardPass(Record):
    """The last pass message received."""

    age: int = NEVER_SEEN_AGE
    receiver: int  # player index


class HeardPlanSignal(Record):
    """The last plan signal received: a teammate's announcement of the plan to follow."""

    age: int = NEVER_SEEN_AGE
    sender: int  # player index
    value: int
    max_age: int  # cycles for which the signal determines possession


class HeardText(Record):
    """The last message from one teammate that is not part of the team's protocol."""

    code: int  # encoded by `say_encoding.encode_say_message`; 0 if there has been none
    cycle: int  # the world model's `cycle` when it was heard


class WorldModel(Record):
    """All that one agent believes about the match."""

    game: Game
    frame_sign: int  # 1 if the team frame is the server's, -1 if it is rotated by 180 degrees
    time: int  # the match clock, in cycles
    cycle: int  # advances even while the clock is stopped
    mode: int
    mode_side: int  # OURS, THEIRS or UNKNOWN: the side that the play mode names
    mode_age: int  # cycles
    mode_change_count: int
    ball_held: bool  # by a goalie, after a catch
    goal_difference: int  # our goals minus theirs
    our_penalty_count: int  # completed attempts in the penalty shoot-out
    situation: int  # a Situation
    me: SelfState
    ball: Track
    players: Annotated[Array[Track], PLAYER_COUNT]
    player_type_ids: Annotated[Array[int], PLAYER_COUNT]
    our_goalie_index: int  # player index
    their_goalie_index: int = TEAM_SIZE  # player index
    # Cycles since each direction sector was in view, starting at -180 degrees.
    dir_counts: Annotated[Array[int], DIR_SECTOR_COUNT]
    intercept_table: InterceptTable
    kickable: bool
    attacking: bool  # whether our team has possession or is predicted to gain it
    last_touch_side: int  # OURS or THEIRS, estimated
    took_restart: bool  # a second touch by the agent would then be a free kick fault
    offside_x: float  # the offside line for our attackers
    heard_pass: HeardPass
    heard_plan_signal: HeardPlanSignal
    heard_texts: Annotated[Array[HeardText], TEAM_SIZE]  # by the sender's player index
    pass_requester: int  # player index of the sender of the last pass request
    pass_request_age: int = NEVER_SEEN_AGE


@kernel
def get_pos_error(track: Track) -> float:
    """Return the approximate standard deviation of `track.pos` along its major axis, in metres."""
    return math.sqrt(track.cov[0, 0] + track.cov[1, 1])


@kernel
def get_role(world: WorldModel, index: int) -> int:
    """Return the role of the teammate at `index`: unum - 1, except that the goalie and unum 1 swap roles."""
    return 0 if index == world.our_goalie_index else world.our_goalie_index if index == 0 else index
