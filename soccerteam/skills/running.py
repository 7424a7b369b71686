"""Turning and dashing. A dash with unequal leg powers rotates the body without spending a cycle on a turn.

Positions are in metres, in the team frame. Angles are in degrees from the body.
"""

from cevop.jit import kernel
from soccerteam.game.geometry import RAD2DEG, clamp, from_polar, get_angle, norm, normalize_angle
from soccerteam.game.physics import (
    compute_dash_dir_rate,
    compute_dash_rotation,
    compute_inertia_factor,
    compute_leg_accel,
    compute_turn_rate,
)
from soccerteam.protocol.command import BodyCommandType, Command
from soccerteam.world.intercept_table import MAX_STEP_COUNT
from soccerteam.world.world_model import SelfState, WorldModel

STAMINA_RESERVE = 60.0  # stamina kept above the threshold at which recovery decays

# Dash steps lost in changing direction.
CURVE_COST_MAX_ANGLE = 95.0  # degrees; a larger change is costed as turn commands
CURVE_STEPS_PER_RADIAN = 0.5
CURVE_QUADRATIC_STEPS = 0.15  # added at CURVE_COST_MAX_ANGLE
TWO_TURN_STEPS = 1.7  # if one turn command is not enough

# Heading errors, in degrees.
TURN_TOLERANCE = 14.0  # tolerated without a turn, when both legs must have the same power
FACE_TOLERANCE = 8.0  # tolerated when facing a point
CURVE_TOLERANCE = 2.0  # tolerated without unequal leg powers
MAX_CURVE_ANGLE = 65.0  # above it, a turn command is preferred to a dash

INERTIA_STEPS = 3  # after which the agent has almost stopped
OMNI_DASH_DIST = 1.0  # metres within which a target is approached without turning
BACK_DASH_DIST, BACK_DASH_ANGLE = 1.8, 130.0  # the same for a target behind the agent: metres, and degrees

# Sideways positioning, in metres and degrees.
SIDEWAYS_MAX_DIST = 3.0  # beyond it, the agent runs normally
SIDEWAYS_RUN_TOLERANCE = 0.5
SIDEWAYS_BODY_ANGLE = 85.0  # from the ball; under 90, so that the neck can still point at the ball
SIDEWAYS_ALIGNED_ANGLE = 20.0  # the maximum error at which the body counts as aligned
ALIGNED_POS_TOLERANCE, UNALIGNED_POS_TOLERANCE = 0.25, 0.7
SIDEWAYS_TURN_TOLERANCE = 5.0
SIDEWAYS_ACCEL_GAIN = 1.3  # a factor


@kernel
def get_safe_dash_power(world: WorldModel, power: float) -> float:
    """Return `power`, limited so that recovery does not decay. With no stamina capacity left, all stamina is usable."""
    me, params = world.me, world.game.params
    usable_stamina = me.stamina - params.recover_dec_thr * params.stamina_max - STAMINA_RESERVE
    if me.stamina_capacity == 0.0:
        usable_stamina = me.stamina + me.player_type.extra_stamina
    return clamp(min(power, usable_stamina), 0.0, params.max_dash_power)


@kernel
def get_inertia_point(me: SelfState, steps: int) -> complex:
    """Return the agent's position after `steps` cycles without a dash."""
    return me.pose.pos + me.vel * compute_inertia_factor(me.player_type.player_decay, steps)


@kernel
def compute_dash_distance(world: WorldModel, steps: float) -> float:
    """Return the metres that `steps` full-power dashes add to the inertia point. `steps` may be fractional."""
    me, whole_steps = world.me, int(clamp(steps, 0.0, MAX_STEP_COUNT))
    decay = me.player_type.player_decay
    accel = world.game.params.max_dash_power * me.player_type.dash_power_rate * me.effort
    dist_per_accel = (whole_steps - decay * compute_inertia_factor(decay, whole_steps)) / (1.0 - decay)
    return accel * (dist_per_accel + (max(0.0, steps) - whole_steps) * compute_inertia_factor(decay, whole_steps + 1))


@kernel
def estimate_turn_steps(world: WorldModel, angle: float) -> float:
    """Return the full-power dash steps that `dash_with_turn` loses in turning by `angle`."""
    abs_angle = abs(angle)
    if abs_angle < CURVE_COST_MAX_ANGLE:
        return (
            CURVE_STEPS_PER_RADIAN * abs_angle / RAD2DEG
            + CURVE_QUADRATIC_STEPS * (abs_angle / CURVE_COST_MAX_ANGLE) ** 2
        )
    max_turn = world.game.params.maxmoment * compute_turn_rate(world.me.player_type, norm(world.me.vel))
    return 1.0 if abs_angle < max_turn else TWO_TURN_STEPS


@kernel
def turn_body(world: WorldModel, command: Command, angle: float) -> None:
    """Set `command` to a turn by `angle`, compensated for inertia and limited to maxmoment."""
    max_moment = world.game.params.maxmoment
    command.action = BodyCommandType.TURN
    command.direction = clamp(
        normalize_angle(angle) / compute_turn_rate(world.me.player_type, norm(world.me.vel)), -max_moment, max_moment
    )


@kernel
def turn_to_point(world: WorldModel, command: Command, point: complex) -> None:
    """Set `command` to a turn towards `point`. Small errors are ignored: every turn adds noise to the body angle."""
    angle = normalize_angle(get_angle(point - get_inertia_point(world.me, 1)) - world.me.pose.body)
    turn_body(world, command, angle if abs(angle) > FACE_TOLERANCE else 0.0)


@kernel
def dash_omnidirectionally(world: WorldModel, command: Command, accel: complex, max_power: float) -> None:
    """Set `command` to an omnidirectional dash with the team-frame acceleration `accel`, limited by `max_power`."""
    me = world.me
    direction = float(round(normalize_angle(get_angle(accel) - me.pose.body)))
    required_power = norm(accel) / (
        me.effort * me.player_type.dash_power_rate * compute_dash_dir_rate(world.game.params, direction)
    )
    command.action = BodyCommandType.DASH
    command.power = command.right_power = get_safe_dash_power(world, min(max_power, required_power))
    command.direction = command.right_direction = direction


@kernel
def dash_with_turn(world: WorldModel, command: Command, angle: float, power: float) -> None:
    """Set `command` to a dash at `power` that rotates the body by `angle`, or to a turn if that is faster."""
    me, params = world.me, world.game.params
    max_power = get_safe_dash_power(world, params.max_dash_power)
    degrees_per_power = compute_dash_rotation(
        me.player_type, compute_leg_accel(params, me.player_type, me.effort, 1.0, 0.0), 0j
    )
    max_rotation = max_power * degrees_per_power * (1.0 + params.back_dash_rate)
    max_turn = params.maxmoment * compute_turn_rate(me.player_type, norm(me.vel))
    is_turn_faster = abs(angle) > min(MAX_CURVE_ANGLE, max_power * degrees_per_power) and max_turn > min(
        abs(angle), max_rotation
    )
    if abs(angle) > TURN_TOLERANCE if me.requires_equal_legs else is_turn_faster:
        turn_body(world, command, angle)
        return
    power_difference = (
        min(abs(angle), max_rotation) / degrees_per_power
        if abs(angle) > CURVE_TOLERANCE and not me.requires_equal_legs
        else 0.0
    )
    outer_power = min(max_power, max(power + 0.5 * power_difference, power_difference))
    inner_power, inner_direction = outer_power - power_difference, 0.0
    if inner_power < 0.0:
        inner_power, inner_direction = -inner_power / params.back_dash_rate, 180.0
    command.action = BodyCommandType.DASH
    if angle > 0.0:
        command.power, command.right_power, command.right_direction = outer_power, inner_power, inner_direction
    else:
        command.power, command.direction, command.right_power = inner_power, inner_direction, outer_power


@kernel
def go_to_point(world: WorldModel, command: Command, point: complex, power: float, tolerance: float) -> None:
    """Set `command` to approach `point` with dash `power`. Within `tolerance` metres, face the ball."""
    me = world.me
    offset = point - get_inertia_point(me, INERTIA_STEPS)
    distance, angle = norm(offset), normalize_angle(get_angle(offset) - me.pose.body)
    if distance < tolerance:
        turn_to_point(world, command, world.ball.pos + world.ball.vel)
    elif distance < OMNI_DASH_DIST or (distance < BACK_DASH_DIST and abs(angle) > BACK_DASH_ANGLE):
        dash_omnidirectionally(world, command, offset * (1.0 - me.player_type.player_decay), power)
    else:
        dash_with_turn(world, command, angle, power)


@kernel
def go_to_point_sideways(world: WorldModel, command: Command, point: complex) -> None:
    """Set `command` to approach `point` with the body perpendicular to the ball direction.

    Forward and backward dashes then cover the goal mouth without a turn.
    """
    me, power = world.me, world.game.params.max_dash_power
    offset = point - get_inertia_point(me, INERTIA_STEPS)
    ball_angle = normalize_angle(get_angle(world.intercept_table.next_touch_pos - point) - me.pose.body)
    body_error = abs(abs(ball_angle) - SIDEWAYS_BODY_ANGLE)
    if norm(offset) > SIDEWAYS_MAX_DIST:
        go_to_point(world, command, point, power, SIDEWAYS_RUN_TOLERANCE)
    elif norm(offset) > (UNALIGNED_POS_TOLERANCE if body_error > SIDEWAYS_ALIGNED_ANGLE else ALIGNED_POS_TOLERANCE):
        dash_omnidirectionally(
            world, command, offset * (1.0 - me.player_type.player_decay) * SIDEWAYS_ACCEL_GAIN, power
        )
    else:
        angle = ball_angle - (SIDEWAYS_BODY_ANGLE if ball_angle > 0.0 else -SIDEWAYS_BODY_ANGLE)
        turn_body(world, command, angle if abs(angle) > SIDEWAYS_TURN_TOLERANCE else 0.0)


@kernel
def predict_next_pose(world: WorldModel, command: Command) -> tuple[complex, float]:
    """Return the agent's position and team-frame body angle in the cycle after `command`, without noise."""
    me, params = world.me, world.game.params
    pos, body = me.pose.pos + me.vel, me.pose.body
    if command.action == BodyCommandType.TURN:
        return pos, body + command.direction * compute_turn_rate(me.player_type, norm(me.vel))
    if command.action == BodyCommandType.DASH:
        left_accel = compute_leg_accel(params, me.player_type, me.effort, command.power, command.direction)
        right_accel = compute_leg_accel(params, me.player_type, me.effort, command.right_power, command.right_direction)
        return pos + (left_accel + right_accel) * from_polar(0.5, body), body + compute_dash_rotation(
            me.player_type, left_accel, right_accel
        )
    return command.move_pos if command.action == BodyCommandType.MOVE else pos, body
