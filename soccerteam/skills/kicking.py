"""Single kick, tackle and catch commands. Vectors are in the team frame, and speeds in metres per cycle."""

import math

import numpy as np

from cevop.jit import kernel
from soccerteam.game.geometry import (
    clamp,
    cross,
    dot,
    from_polar,
    get_angle,
    limit_length,
    norm,
    normalize_angle,
    to_unit_vector,
)
from soccerteam.game.physics import (
    compute_catch_probability,
    compute_kick_rate,
    compute_tackle_accel,
    compute_tackle_probability,
)
from soccerteam.protocol.command import BodyCommandType, Command
from soccerteam.world.world_model import WorldModel

TACKLE_DIRECTIONS = np.arange(-168.0, 180.0, 12.0)  # degrees from the body
TACKLE_LATERAL_WEIGHT = 2.0  # of the velocity error across the target direction, relative to the error along it
MAX_TACKLE_BALL_AGE = 1  # cycles


@kernel
def get_relative_ball_pos(world: WorldModel) -> complex:
    """Return the ball position in the agent's body frame, in metres."""
    return (world.ball.pos - world.me.pose.pos) * from_polar(1.0, -world.me.pose.body)


@kernel
def get_max_kick_accel(world: WorldModel, relative_pos: complex) -> float:
    """Return the maximum acceleration of a kick, for a ball at `relative_pos` in the body frame."""
    params = world.game.params
    return min(params.ball_accel_max, params.maxpower * compute_kick_rate(params, world.me.player_type, relative_pos))


@kernel
def compute_max_kick_speed(world: WorldModel, ball_vel: complex, max_accel: float, direction: complex) -> float:
    """Return the maximum speed along the unit vector `direction` from `ball_vel` and `max_accel`; 0 if infeasible."""
    lateral_speed = cross(direction, ball_vel)
    if abs(lateral_speed) >= max_accel:
        return 0.0
    return clamp(
        dot(direction, ball_vel) + math.sqrt(max_accel * max_accel - lateral_speed * lateral_speed),
        0.0,
        world.game.params.ball_speed_max,
    )


@kernel
def kick_to_velocity(world: WorldModel, command: Command, vel: complex) -> None:
    """Set `command` to the kick that gives the ball the velocity `vel`, with the power limited to maxpower."""
    params, accel = world.game.params, vel - world.ball.vel
    command.action = BodyCommandType.KICK
    command.power = min(
        params.maxpower, norm(accel) / compute_kick_rate(params, world.me.player_type, get_relative_ball_pos(world))
    )
    command.direction = normalize_angle(get_angle(accel) - world.me.pose.body)


@kernel
def get_self_tackle_probability(world: WorldModel, foul: bool) -> float:
    """Return the success probability of the agent's tackle with the flag `foul`; 0 if the ball track is stale."""
    params = world.game.params
    if world.ball.age > MAX_TACKLE_BALL_AGE or world.me.frozen_cycles > 0:
        return 0.0
    return compute_tackle_probability(
        params, get_relative_ball_pos(world), params.foul_exponent if foul else params.tackle_exponent
    )


@kernel
def predict_tackle_ball_vel(world: WorldModel, direction: float) -> complex:
    """Return the ball velocity after a successful tackle at `direction` degrees from the body."""
    accel = compute_tackle_accel(world.game.params, get_relative_ball_pos(world), direction)
    return limit_length(world.ball.vel + accel * from_polar(1.0, world.me.pose.body), world.game.params.ball_speed_max)


@kernel
def tackle_ball(world: WorldModel, command: Command, target: complex, speed: float, foul: bool) -> None:
    """Set `command` to the tackle whose result is closest to `speed` towards `target`. A `speed` of 0 means maximum."""
    target_direction, best_score = to_unit_vector(target - world.ball.pos), -math.inf
    command.action, command.foul = BodyCommandType.TACKLE, foul
    for direction in TACKLE_DIRECTIONS:
        vel = predict_tackle_ball_vel(world, direction)
        speed_error = abs(dot(vel, target_direction) - (speed or world.game.params.ball_speed_max))
        score = -speed_error - TACKLE_LATERAL_WEIGHT * abs(cross(vel, target_direction))
        if score > best_score:
            best_score, command.direction = score, direction


@kernel
def get_catch_direction(world: WorldModel) -> float:
    """Return the ball direction in degrees from the body, clamped to the range of the catch command."""
    max_angle = world.game.params.max_catch_angle
    return clamp(get_angle(get_relative_ball_pos(world)), -max_angle, max_angle)


@kernel
def get_self_catch_probability(world: WorldModel) -> float:
    """Return the success probability of the agent's catch; 0 during a catch ban, or if the ball is a ghost."""
    if world.me.catch_ban_cycles > 0 or world.ball.ghost_count > 0:
        return 0.0
    return compute_catch_probability(
        world.game.params, world.me.player_type, get_relative_ball_pos(world), get_catch_direction(world)
    )
