"""One snapshot of the pitch, and the derived features that all ghosts inserted at that snapshot share.

Points are in the frame of the modelled team. Its players have indices 0 to 10, and the other team's 11 to 21. The
constants of `_predict_ball_path` were fitted to our own logs of the two C++ base teams.
"""

import math
from typing import Annotated

from cevop.jit import kernel
from soccerteam.core.records import Array, Record
from soccerteam.game.geometry import clamp, dot, norm, norm2, to_unit_vector
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE, clamp_to_pitch
from soccerteam.protocol.global_view import GLOBAL_VIEW_INTERVAL

HORIZON_COUNT = 2  # snapshots that a forecast covers
MAX_INTERCEPT_STEPS = 40  # cycles
BALL_DECAY, PLAYER_DECAY = 0.94, 0.4  # the server's defaults; a ghost's traits compensate for other values
BALL_RANGE, OPPONENT_RANGE = 10.0, 5.0  # metres at which the proximity is 0.5


class ScoutedPlayer(Record):
    """One player in a snapshot, in metres and cycles."""

    present: bool
    pos: complex
    vel: complex  # as the server reports it, after the decay
    heading: complex  # unit vector of the body direction
    # The remaining fields are set by `compute_features`.
    intercept_step: int  # the first cycle at which the player can reach the ball
    nearest_opponent_pos: complex
    ball_proximity: float  # from 0 to 1, as are the next three
    opponent_proximity: float
    ball_facing: float  # 1 when facing the ball, which indicates a player at its target
    fatigue: float  # recent mean squared speed, since a coach cannot observe stamina
    forward_speed: float  # metres per cycle along the body direction, since the last snapshot


class ScoutingSnapshot(Record):
    """One global observation, in metres and cycles."""

    time: int
    live: bool  # in play_on
    lead: int  # in goals
    ball: complex
    ball_vel: complex
    players: Annotated[Array[ScoutedPlayer], PLAYER_COUNT]
    # The remaining fields are set by `compute_features`.
    fastest_index: int  # the modelled team's first player to the ball
    attacking: bool  # whether that player is the first of both teams
    ball_control: float  # 1 if the ball is kickable, decaying to 0 with the intercept steps
    intercept_point: complex
    path: Annotated[Array[complex], HORIZON_COUNT]  # the predicted ball position for each horizon


@kernel
def _predict_ball_position(snapshot: ScoutingSnapshot, cycles: int) -> complex:
    return clamp_to_pitch(
        snapshot.ball + snapshot.ball_vel * ((1.0 - math.pow(BALL_DECAY, cycles)) / (1.0 - BALL_DECAY)), 0.0
    )


@kernel
def _update_intercept_steps(snapshot: ScoutingSnapshot) -> None:
    for player in snapshot.players:
        player.intercept_step = MAX_INTERCEPT_STEPS
    for cycle in range(MAX_INTERCEPT_STEPS - 1, -1, -1):
        ball, reach = _predict_ball_position(snapshot, cycle), 1.1 + 0.95 * max(0, cycle - 1)
        for player in snapshot.players:
            if player.present and norm2(ball - player.pos - player.vel * min(cycle, 2)) < reach * reach:
                player.intercept_step = cycle


@kernel
def _find_fastest_player(snapshot: ScoutingSnapshot, start_index: int) -> tuple[int, float]:
    """Return (index, steps) of the first player to the ball in the team at `start_index`. Distance breaks a tie."""
    best_index, min_steps = start_index, 2.0 * MAX_INTERCEPT_STEPS
    for index in range(start_index, start_index + TEAM_SIZE):
        steps = snapshot.players[index].intercept_step + 0.01 * norm(snapshot.players[index].pos - snapshot.ball)
        if snapshot.players[index].present and steps < min_steps:
            best_index, min_steps = index, steps
    return best_index, min_steps


@kernel
def _predict_ball_path(snapshot: ScoutingSnapshot) -> None:
    """Predict free motion until the interception, plus a drift.

    The drift combines the ball's velocity, the holder's body direction and attack direction, and the team's velocities.
    """
    (snapshot.fastest_index, team_step) = _find_fastest_player(snapshot, 0)
    (opponent_index, opponent_step) = _find_fastest_player(snapshot, TEAM_SIZE)
    snapshot.attacking = team_step <= opponent_step
    holder = snapshot.players[snapshot.fastest_index if snapshot.attacking else opponent_index]
    snapshot.ball_control, snapshot.intercept_point = (
        math.exp(-holder.intercept_step / 4.0),
        _predict_ball_position(snapshot, holder.intercept_step),
    )
    drift = 4.5 * snapshot.ball_vel + 5.0 * snapshot.ball_control * holder.heading
    drift += (5.0 if snapshot.attacking else -5.0) + 0.6 * clamp(opponent_step - team_step, -6.0, 6.0)
    for player in snapshot.players[1:TEAM_SIZE]:
        drift += 0.8 * player.vel * player.present
    for horizon_index in range(HORIZON_COUNT):
        ball_pos = _predict_ball_position(
            snapshot, min(holder.intercept_step, GLOBAL_VIEW_INTERVAL * (horizon_index + 1))
        )
        snapshot.path[horizon_index] = clamp_to_pitch(ball_pos + drift * (1.0 + 0.45 * horizon_index), 0.0)


@kernel
def _compute_proximity(displacement: complex, half_distance: float) -> float:
    return half_distance * half_distance / (half_distance * half_distance + norm2(displacement))


@kernel
def compute_features(snapshot: ScoutingSnapshot, previous: ScoutingSnapshot) -> None:
    """Set the derived fields of `snapshot` from its positions and velocities, and from the `previous` snapshot."""
    _update_intercept_steps(snapshot)
    _predict_ball_path(snapshot)
    for index in range(TEAM_SIZE):
        player, previous_player = snapshot.players[index], previous.players[index]
        player.nearest_opponent_pos, player.opponent_proximity, speed = (
            player.pos,
            0.0,
            min(1.0, norm(player.vel) / PLAYER_DECAY),
        )
        for other in snapshot.players[TEAM_SIZE:]:
            if other.present and _compute_proximity(other.pos - player.pos, OPPONENT_RANGE) > player.opponent_proximity:
                player.nearest_opponent_pos, player.opponent_proximity = (
                    other.pos,
                    _compute_proximity(other.pos - player.pos, OPPONENT_RANGE),
                )
        player.ball_proximity = _compute_proximity(snapshot.intercept_point - player.pos, BALL_RANGE)
        player.ball_facing = math.pow(max(0.0, dot(player.heading, to_unit_vector(snapshot.ball - player.pos))), 8.0)
        player.fatigue = previous_player.fatigue + 0.1 * (speed * speed - previous_player.fatigue)
        player.forward_speed = (
            clamp(dot(player.pos - previous_player.pos, player.heading) / GLOBAL_VIEW_INTERVAL, 0.0, 1.0)
            * previous_player.present
        )
