"""A ghost: one hypothesis of a player's behaviour parameters (BEE's personality), and its motion model."""

from typing import Annotated, get_type_hints

import numpy as np

from cevop.jit import kernel
from cevop.steady import Trait
from soccerteam.core.records import Record
from soccerteam.game.geometry import clamp, cross, dot, limit_length, norm
from soccerteam.game.pitch import HALF_LENGTH
from soccerteam.protocol.global_view import GLOBAL_VIEW_INTERVAL
from soccerteam.scouting.observation import PLAYER_DECAY, ScoutingSnapshot

MAX_SPEED = 1.0  # metres per cycle


class Ghost(Record):
    """Behaviour parameters, in metres and cycles. All are floats, so that a record is also a row of genes.

    The prior means were fitted to our own logs of the two C++ base teams.
    """

    # Home position.
    home_x: Annotated[float, Trait(0.0, 25.0, -60.0, 60.0)]  # with the ball on the centre spot
    home_y: Annotated[float, Trait(0.0, 18.0, -40.0, 40.0)]
    ball_attraction_x: Annotated[float, Trait(0.65, 0.25, 0.0, 1.5)]  # fraction of the ball's x
    ball_attraction_y: Annotated[float, Trait(0.35, 0.2, 0.0, 1.5)]
    x_curvature: Annotated[float, Trait(0.0, 8.0, -30.0, 30.0)]  # added to x with the ball at either goal
    narrowing: Annotated[float, Trait(0.3, 0.3, -1.0, 1.0)]  # fraction of home_y lost with the ball at either goal
    # Attraction to nearby objects, as a fraction of the distance.
    support_attraction: Annotated[float, Trait(0.35, 0.15, 0.0, 1.0)]  # to the ball, in attack
    press_attraction: Annotated[float, Trait(0.1, 0.15, 0.0, 1.0)]  # to the ball, in defence
    mark_attraction: Annotated[float, Trait(0.05, 0.2, 0.0, 1.0)]  # to the nearest opponent, in defence
    # To a loose ball, for the team's fastest player.
    intercept_attraction: Annotated[float, Trait(0.18, 0.08, 0.0, 1.0)]
    # Disposition.
    retreat_per_goal: Annotated[float, Trait(0.0, 0.7, -5.0, 5.0)]  # per goal of the team's lead, up to two
    fatigue_slowdown: Annotated[float, Trait(0.2, 0.2, -1.0, 1.0)]  # fraction of speed lost at full fatigue
    # Fraction of speed lost while the ball is kickable.
    kickable_slowdown: Annotated[float, Trait(0.35, 0.15, 0.0, 1.0)]
    # Motion.
    position_gain: Annotated[float, Trait(0.017, 0.007, 0.0, 0.1)]  # speed per metre from the target
    max_desired_speed: Annotated[float, Trait(0.32, 0.08, 0.0, 1.0)]  # upper bound on that speed
    inertia: Annotated[float, Trait(0.26, 0.06, 0.0, 1.0)]  # fraction of the velocity that is kept
    # Added if the velocity is aligned with the desired one.
    aligned_inertia: Annotated[float, Trait(1.1, 0.3, 0.0, 3.0)]
    forward_speed: Annotated[float, Trait(0.08, 0.04, -0.3, 0.5)]  # along the body direction, unless facing the ball
    # Added to that, as a fraction of the recent forward speed.
    forward_inertia: Annotated[float, Trait(0.25, 0.1, 0.0, 1.0)]
    # Applies near an opponent, or in a sideways move.
    ball_velocity_gain: Annotated[float, Trait(0.03, 0.02, 0.0, 0.3)]


TRAITS = np.array([hint.__metadata__[0] for hint in get_type_hints(Ghost, include_extras=True).values()])


@kernel
def predict_home_position(ghost: Ghost, ball: complex, lead: int) -> complex:
    """Return the home position of `ghost` for a ball at `ball` and a `lead` in goals, in its team's frame."""
    squared_ball_x = (ball.real * (1.0 / HALF_LENGTH)) ** 2
    x = (
        ghost.home_x
        + ghost.ball_attraction_x * ball.real
        + ghost.x_curvature * squared_ball_x
        - ghost.retreat_per_goal * clamp(float(lead), -2.0, 2.0)
    )
    return complex(x, ghost.home_y * (1.0 - ghost.narrowing * squared_ball_x) + ghost.ball_attraction_y * ball.imag)


@kernel
def _compute_desired_velocity(
    ghost: Ghost, snapshot: ScoutingSnapshot, index: int, horizon_index: int, pos: complex
) -> complex:
    """Return the desired velocity of the player at `index` when at `pos`, in metres per cycle."""
    player, ball = snapshot.players[index], snapshot.path[horizon_index]
    target = predict_home_position(ghost, ball, snapshot.lead)
    target += (ball - target) * (
        player.ball_proximity * (ghost.support_attraction if snapshot.attacking else ghost.press_attraction)
    )
    if not snapshot.attacking:
        target += (player.nearest_opponent_pos - target) * (player.opponent_proximity * ghost.mark_attraction)
    speed_factor = 1.0 - ghost.kickable_slowdown * snapshot.ball_control
    position_gain = ghost.position_gain * (1.0 + 0.5 * player.ball_proximity)
    return (
        limit_length(
            (target - pos) * position_gain, ghost.max_desired_speed * (1.0 - ghost.fatigue_slowdown * player.fatigue)
        )
        * speed_factor
    )


@kernel
def _predict_velocity(ghost: Ghost, vel: complex, desired_vel: complex, inertia_loss: float) -> complex:
    return (
        vel * (ghost.inertia - inertia_loss + ghost.aligned_inertia * dot(desired_vel, vel) / (norm(vel) + 0.1))
        + desired_vel
    )


@kernel
def predict_positions(ghost: Ghost, snapshot: ScoutingSnapshot, index: int) -> tuple[complex, complex]:
    """Return the positions that `ghost` predicts for the player at `index`, one and two snapshots after `snapshot`."""
    player = snapshot.players[index]
    last_move = player.vel * (1.0 / PLAYER_DECAY)
    vel = _predict_velocity(ghost, last_move, _compute_desired_velocity(ghost, snapshot, index, 0, player.pos), 0.0)
    forward_speed = (
        ghost.forward_speed * (1.0 - player.ball_facing)
        + ghost.forward_inertia * player.forward_speed
        - 0.2 * norm(last_move)
    )
    vel += player.heading * max(0.0, forward_speed)
    vel += snapshot.ball_vel * (
        ghost.ball_velocity_gain * (player.opponent_proximity + 4.0 * abs(cross(last_move, player.heading)))
    )
    if index == snapshot.fastest_index:
        to_ball = limit_length((snapshot.intercept_point - player.pos) * (1.0 / GLOBAL_VIEW_INTERVAL), MAX_SPEED)
        vel += (to_ball - vel) * (ghost.intercept_attraction * (1.0 - snapshot.ball_control))
    next_pos = player.pos + limit_length(vel, MAX_SPEED) * GLOBAL_VIEW_INTERVAL
    vel = _predict_velocity(ghost, vel, _compute_desired_velocity(ghost, snapshot, index, 1, next_pos), 0.1)
    return next_pos, next_pos + limit_length(vel, MAX_SPEED) * GLOBAL_VIEW_INTERVAL
