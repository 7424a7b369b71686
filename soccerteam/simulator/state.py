"""The true state of a match: one record, so that a copy of it replays exactly.

Positions are in metres and angles in degrees, in the server's frame. Player indices 0 to 10 are the left team's unums 1
to 11, and 11 to 21 the right team's. A player mask is an integer with one bit for each index.
"""

from typing import Annotated

import numpy as np

from cevop.jit import kernel
from cevop.random import sample_normal, sample_uniform
from soccerteam.core.records import Array, Record
from soccerteam.game.geometry import look_up_unit_vector
from soccerteam.game.modes import LEFT, RIGHT
from soccerteam.game.params import Game, PlayerType
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.game.senses import ViewWidth, get_half_view_angle
from soccerteam.protocol.frame import NO_PLAYER, PlayerStatus, TeamScore
from soccerteam.protocol.percept import CommandCounters

MAX_ANNOUNCEMENTS = 32  # far more than one step and its commands can cause
WITHOUT_A_TEAM = 1  # the `argument` of a `time_up` that is announced because a team never connected
# Bits of a player's status that only monitors use.
BACK_PASSER, FREE_KICK_OFFENDER, ILLEGAL_DEFENDER = 0x4000, 0x8000, 0x100000


class MovableObject(Record):
    """The kinematic state of the ball or of a player."""

    pos: complex  # metres
    vel: complex  # metres per cycle
    push: complex  # the acceleration that the next step applies, in metres per cycle squared
    radius: float  # metres
    contacts: int  # collision scratch: the number of contacts in this iteration
    way_out: complex  # collision scratch: the sum of the positions that would resolve each contact


class LegState(Record):
    """The command of one leg in the current cycle."""

    is_used: bool  # by a dash, turn, tackle or move
    is_dashing: bool
    power: float  # `min_dash_power` to `max_dash_power`
    direction: float  # degrees from the body direction


class VisualSensorConfig(Record):
    """How a player's visual sensor differs from the default of protocol 19."""

    is_legacy: bool  # protocol version below 18: no focus point, and team names are omitted with distance
    is_asynchronous: bool  # no `synch_see`: narrower view cones, on a separate timer
    is_low_quality: bool  # directions only
    is_gaussian: bool  # `gaussian_see`: Gaussian distance noise instead of quantisation
    angle_scale: float = 1.0  # `visible_angle` divided by its default


class PlayerState(Record):
    """The true state of one player."""

    joined: bool  # the unum is assigned, even if the client has since disconnected
    status: int  # bits of `PlayerStatus`: 0 until the player joins
    shown: int  # `status` at the end of the last step, for sensors and monitors
    goalie: bool
    type_id: int
    type_assigned: bool
    kind: PlayerType  # the heterogeneous player type
    motion: MovableObject
    body: float  # body direction, in degrees
    neck: float  # degrees from the body direction
    next_body: float  # turns are pending until the step
    next_neck: float
    left_leg: LegState
    right_leg: LegState
    stamina: float
    effort: float
    recovery: float
    capacity: float  # remaining stamina capacity
    acted: bool  # a body command has been executed in this cycle
    neck_turned: bool
    kick_cycles: int = -1  # not negative in the cycle of such a command, and in the next
    dash_cycles: int = -1
    tackle_cycles: int  # remaining cycles frozen by a tackle
    foul_cycles: int  # remaining cycles frozen by a foul charge
    catch_ban: int  # cycles until the next catch is allowed
    catch_moves: int  # moves since the last catch
    cards: int  # a yellow card counts 1, a red card 2
    counters: CommandCounters
    view_width: int = ViewWidth.NORMAL
    eyes: VisualSensorConfig
    since_sight: int  # cycles since the last `see`; for an asynchronous sensor, periods of 37.5 ms
    focus_dist: float  # metres
    focus_dir: float  # degrees from the face direction
    focus: complex  # the focus point in the face frame, as of the last `see`
    pointed_at: complex  # the target position of `pointto`
    pointed_cycles: int  # cycles until `pointto` expires
    attention: int = NO_PLAYER  # the player index set by `attentionto`
    speech: int  # the `say` message of this cycle, encoded as an integer
    spoke: int  # the `say` message of the last cycle, now delivered
    earshot: int  # mask of the players whose `spoke` is within hearing range


class RefereeAnnouncement(Record):
    """A referee message that is queued for the clients."""

    time: int  # cycles
    stoppage: int  # steps for which the clock had been stopped at `time`
    call: int  # a play mode, or the code of another referee message
    side: int
    argument: int  # the new score for a goal, the unum for a card, otherwise 0 or WITHOUT_A_TEAM


class TouchHistory(Record):
    """The indices of the players who last played the ball, for restarts, back passes and faults."""

    last_toucher: int = NO_PLAYER  # by kick, tackle or collision
    last_touch_step: int = -1
    last_touch_accel: float  # metres per cycle squared; within one cycle the strongest kick counts
    last_kicker: int = NO_PLAYER  # by kick or tackle
    last_kick_step: int = -1
    previous_kicker: int = NO_PLAYER
    touch_side_mask: int  # the sides that touched the ball in this cycle: bit 0 for left, bit 1 for right
    restart_taker: int = NO_PLAYER  # of the last restart, until another player touches the ball
    taker_dash_count: int  # the taker's dash counter at the restart
    is_indirect: bool  # no second player has touched an indirect kick yet
    indirect_taker: int = NO_PLAYER


class OffsideState(Record):
    """The players who were in an offside position at the last touch."""

    candidate_mask: int  # a player mask
    free_kick_positions: Annotated[Array[complex], PLAYER_COUNT]  # for each candidate
    last_touch_step: int = -1  # a value of `SimulatorState.steps`
    kicker_side: int  # that last kicked the ball; NEUTRAL after two touches at once
    offside_pos: complex  # of the offside call in progress


class ShootoutState(Record):
    """The progress of the penalty shoot-out."""

    goal_side: int  # the side whose goal both teams shoot at; NEUTRAL before the shoot-out
    side: int  # that is shooting
    taker: int = NO_PLAYER
    past_taker_mask: int  # the players who have already taken a kick
    is_decided: bool


class IllegalDefenseState(Record):
    """The history of the illegal defense rule."""

    kicker_side: int  # that last kicked or tackled the ball; NEUTRAL after both sides did in one cycle
    kick_time: int  # the cycle of that kick. It starts at 0, so a kick in cycle 0 counts as contested, as on rcssserver
    cycle_counts: Annotated[Array[int], 2]  # consecutive cycles with too many defenders, for the left and right team


class KeepawayState(Record):
    """The progress of keepaway, in which the left team are the keepers and the right team the takers."""

    episode: int  # counted from 1; 0 before the first play_on
    keeper_count: int  # at the first play_on
    taker_count: int
    take_cycles: int  # cycles in which a taker could kick the ball, since only keepers last could
    was_taken: bool  # whether the previous episode ended with a turnover; otherwise the ball left the region


class RefereeState(Record):
    """The referee's timers and history."""

    timer: int  # steps since the mode began
    restart_side: int = LEFT  # its opponents must keep clear of the ball; with NEUTRAL, all players must
    is_clearance_pending: bool  # a restart has been awarded, and the opponents have not been moved yet
    play_on_since: int  # the cycle of the last change to play_on
    completed_periods: int  # halves of normal and extra time
    ball_holder: int = NO_PLAYER  # the index of the goalie who holds the ball after a catch
    stuck_pos: complex  # the reference position for detecting a stuck ball
    stuck_cycles: int  # cycles for which the ball has stayed near `stuck_pos`
    touches: TouchHistory
    offside: OffsideState
    shootout: ShootoutState
    illegal_defense: IllegalDefenseState
    keepaway: KeepawayState


class SimulatorState(Record):
    """The complete state of a match, including its parameters and random state."""

    game: Game
    random: Annotated[Array[np.uint64], 1]  # for `cevop.random`
    refereed: bool = True  # whether the automatic referee is enabled
    time: int  # cycles
    stoppage: int  # steps for which the clock has been stopped at `time`
    steps: int  # all simulated steps, including stoppages
    mode: int  # a Mode
    side: int
    left: TeamScore
    right: TeamScore
    ball: MovableObject
    ball_before: complex  # the ball's position before the last step
    players: Annotated[Array[PlayerState], PLAYER_COUNT]
    referee: RefereeState
    call_count: int  # the number of queued entries in `calls`; the consumer resets it
    calls: Annotated[Array[RefereeAnnouncement], MAX_ANNOUNCEMENTS]


@kernel
def get_player_side(index: int) -> int:
    """Return LEFT or RIGHT for the player at `index`."""
    return LEFT if index < TEAM_SIZE else RIGHT


@kernel
def get_first_index(side: int) -> int:
    """Return the player index of unum 1 of `side`."""
    return 0 if side == LEFT else TEAM_SIZE


@kernel
def is_playing(player: PlayerState) -> bool:
    """Return whether `player` has joined, and has neither disconnected nor been sent off."""
    return player.status & PlayerStatus.PRESENT.value != 0


@kernel
def get_player_half_view_angle(player: PlayerState) -> float:
    """Return half the view cone of `player`, in degrees."""
    eyes, width = player.eyes, player.view_width
    return eyes.angle_scale * (11.25 * (1 << width) if eyes.is_asynchronous else get_half_view_angle(width))


@kernel
def get_team_score(state: SimulatorState, side: int) -> TeamScore:
    """Return the score record of `side`, as a mutable view into `state`."""
    return state.left if side == LEFT else state.right


@kernel
def draw_uniform(state: SimulatorState) -> float:
    """Return a uniform random number in [0, 1), advancing `state.random`."""
    return sample_uniform(state.random)  # type: ignore[arg-type]


@kernel
def draw_normal(state: SimulatorState) -> float:
    """Return a standard normal random number, advancing `state.random`."""
    return sample_normal(state.random)  # type: ignore[arg-type]


@kernel
def draw_noise(state: SimulatorState, max_length: float) -> complex:
    """Return the server's noise vector: length uniform up to `max_length`, direction uniform in whole degrees."""
    return (
        max_length * draw_uniform(state) * look_up_unit_vector(360.0 * draw_uniform(state)) if max_length != 0.0 else 0j
    )


@kernel
def draw_turn_noise(state: SimulatorState) -> float:
    """Return the random factor on a turn's moment, uniform within `player_rand` of 1."""
    return 1.0 + state.game.params.player_rand * (2.0 * draw_uniform(state) - 1.0)
