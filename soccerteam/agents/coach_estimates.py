"""The coach's estimates of what the server does not tell it: stamina, and the opponents' player types.

Both follow from the positions and velocities of consecutive cycles, which the coach sees without noise.
"""

from typing import Annotated

from cevop.jit import kernel
from soccerteam.core.records import Array, Record
from soccerteam.game.geometry import RAD2DEG, from_polar, get_angle, norm, normalize_angle
from soccerteam.game.modes import Mode
from soccerteam.game.params import PLAYER_TYPE_COUNT, Game, PlayerType, ServerParams, get_half_cycles
from soccerteam.game.physics import compute_dash_dir_rate
from soccerteam.game.stamina import reset_stamina, update_stamina

UNKNOWN_TYPE = -1
MIN_VOTING_SPEED = 0.3  # metres per cycle; at lower speeds, rounded positions give an inexact decay
MAX_DECAY_ERROR = 0.002
MIN_VOTE_COUNT = 3
MAX_MOTION_ERROR = 0.1  # metres per cycle by which a velocity may differ from the decayed displacement
MIN_DASH_ACCEL = 0.005  # metres per cycle^2 above the movement noise


class PlayerMotion(Record):
    """What the coach sees of one player in one cycle, in the server frame."""

    is_seen: bool
    pos: complex
    vel: complex
    body: float


class PlayerEstimate(Record):
    """One player's estimated type and stamina. The last five fields are those of `StaminaState`."""

    motion: PlayerMotion  # of the last cycle
    is_fresh: bool = True  # the stamina is to be reset: the player is new, or a substitute
    is_type_announced: bool
    type_id: int = UNKNOWN_TYPE
    type_votes: Annotated[Array[int], PLAYER_TYPE_COUNT]
    kind: PlayerType
    stamina: float
    effort: float
    recovery: float
    capacity: float


@kernel
def update_estimates(
    game: Game, estimates: Array[PlayerEstimate], motions: Array[PlayerMotion], time: int, mode: int
) -> None:
    """Advance `estimates` by one cycle, to `motions`, at `time` in play mode `mode`."""
    params = game.params
    normal_time = get_half_cycles(params) * params.nr_normal_halfs
    for i in range(len(estimates)):
        estimate, motion = estimates[i], motions[i]
        has_moved = motion.is_seen and estimate.motion.is_seen
        if has_moved and not estimate.is_type_announced:
            _vote_for_type(game, estimate, motion)
        estimate.kind = game.types[max(estimate.type_id, 0)]
        if estimate.is_fresh or (mode == Mode.BEFORE_KICK_OFF and time < normal_time):
            reset_stamina(params, estimate)
        elif mode == Mode.BEFORE_KICK_OFF and time == normal_time:
            estimate.capacity = params.stamina_capacity
        if has_moved:
            estimate.stamina = max(0.0, estimate.stamina - _estimate_dash_power(params, estimate, motion))
        update_stamina(params, estimate)
        estimate.motion, estimate.is_fresh = motion, False


@kernel
def _vote_for_type(game: Game, estimate: PlayerEstimate, motion: PlayerMotion) -> None:
    """A velocity is the last displacement times `player_decay`, which differs between the types."""
    displacement = motion.pos - estimate.motion.pos
    if norm(displacement) >= MIN_VOTING_SPEED:
        best_type, min_error = UNKNOWN_TYPE, MAX_DECAY_ERROR * norm(displacement)
        for type_id in range(PLAYER_TYPE_COUNT):
            error = norm(motion.vel - displacement * game.types[type_id].player_decay)
            if error < min_error:
                best_type, min_error = type_id, error
        if best_type != UNKNOWN_TYPE:
            estimate.type_votes[best_type] += 1
            is_unknown = estimate.type_id == UNKNOWN_TYPE
            if estimate.type_votes[best_type] > (
                MIN_VOTE_COUNT - 1 if is_unknown else estimate.type_votes[estimate.type_id]
            ):
                estimate.type_id = best_type


@kernel
def _estimate_dash_power(params: ServerParams, estimate: PlayerEstimate, motion: PlayerMotion) -> float:
    """Return the mean power of both legs in the cycle that ended in `motion`; 0 after a collision or a `move`."""
    previous, player_type = estimate.motion, estimate.kind
    displacement = motion.pos - previous.pos
    if norm(motion.vel - displacement * player_type.player_decay) > MAX_MOTION_ERROR:
        return 0.0
    accel = (displacement - previous.vel) * from_polar(1.0, -previous.body)
    if norm(accel) <= params.player_rand * norm(previous.vel) + MIN_DASH_ACCEL:
        return 0.0
    if abs(accel.imag) <= params.player_rand * norm(displacement):  # noise, on a dash along the body
        accel = complex(accel.real, 0.0)
    leg_difference = normalize_angle(motion.body - previous.body) / RAD2DEG * player_type.player_size
    total = 0.0
    for leg_accel in (accel + leg_difference, accel - leg_difference):
        total += norm(leg_accel) / compute_dash_dir_rate(params, get_angle(leg_accel))
    return 0.5 * total / (estimate.effort * player_type.dash_power_rate)
