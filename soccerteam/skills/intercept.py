"""Intercepting a moving ball at the earliest step."""

import math

from cevop.jit import kernel
from soccerteam.game.geometry import RAD2DEG, get_angle, norm, normalize_angle, to_unit_vector
from soccerteam.game.physics import (
    compute_dash_dir_rate,
    compute_inertia_factor,
    get_kickable_area,
    get_reliable_catch_length,
)
from soccerteam.game.pitch import THEIR_GOAL, is_in_our_penalty_area
from soccerteam.protocol.command import Command
from soccerteam.protocol.percept import OURS
from soccerteam.skills.running import (
    compute_dash_distance,
    dash_omnidirectionally,
    dash_with_turn,
    estimate_turn_steps,
    get_inertia_point,
    turn_to_point,
)
from soccerteam.world.intercept_table import DIST_EPSILON
from soccerteam.world.world_model import MAX_INTERCEPT_STEP, WorldModel

TRAP_DIST = 0.6  # metres from the agent's centre: no collision, and a high kick rate
TRAP_DIST_TOLERANCE = 0.15  # metres
MAX_OMNI_DASH_STEPS = 4  # beyond this many steps, turning first is always faster
CATCH_AREA_MARGIN = 0.3  # metres inside the penalty area
# Metres subtracted from the control radius for the ball's noise. PER_METRE refers to the ball's travel.
NOISE_MARGIN, NOISE_MARGIN_PER_METRE, MAX_NOISE_MARGIN = 0.08, 0.02, 0.3
LATERAL_RADIUS_RATE = 0.5  # the fraction of the control radius that may absorb a heading error
# An upper bound on the distance at which the ball can be controlled: metres per step, plus metres.
PRUNING_SPEED, PRUNING_DIST = 1.05, 3.5
FACE_GOAL_STEPS = 3  # before the ball arrives, a waiting field player turns to the opponents' goal
REDUCED_POWER_MARGIN = 1.5  # metres of margin from which the dash power is reduced
REDUCED_POWER_RATE = 0.7


@kernel
def _get_control_radius(world: WorldModel, ball_pos: complex) -> float:
    me, params = world.me, world.game.params
    if me.goalie and world.last_touch_side != OURS and is_in_our_penalty_area(ball_pos, CATCH_AREA_MARGIN):
        return max(get_kickable_area(params, me.player_type), get_reliable_catch_length(params, me.player_type))
    return get_kickable_area(params, me.player_type)


@kernel
def _compute_intercept_margin(world: WorldModel, steps: int) -> tuple[float, bool]:
    """Return (margin in metres for reaching the ball after `steps`, whether that uses omnidirectional dashes)."""
    me, ball_pos = world.me, world.intercept_table.ball_path[steps]
    offset = ball_pos - get_inertia_point(me, steps)
    distance, angle = norm(offset), normalize_angle(get_angle(offset) - me.pose.body)
    noise_margin = min(MAX_NOISE_MARGIN, NOISE_MARGIN + NOISE_MARGIN_PER_METRE * norm(ball_pos - world.ball.pos))
    radius = _get_control_radius(world, ball_pos) - noise_margin
    angle_tolerance = math.asin(min(1.0, LATERAL_RADIUS_RATE * radius / (distance + DIST_EPSILON))) * RAD2DEG
    turn_dash_dist = compute_dash_distance(
        world, steps - estimate_turn_steps(world, max(0.0, abs(angle) - angle_tolerance))
    )
    omni_dash_dist = compute_dash_distance(world, float(steps)) * compute_dash_dir_rate(world.game.params, angle)
    if steps == 1 or (steps <= MAX_OMNI_DASH_STEPS and omni_dash_dist > turn_dash_dist):
        return omni_dash_dist + radius - distance, True
    return turn_dash_dist + radius - distance, False


@kernel
def predict_self_intercept(world: WorldModel) -> tuple[int, float, bool]:
    """Return (step, margin in metres, whether to use omnidirectional dashes) for the agent's earliest interception.

    If there is none, the result is for the step with the largest margin, which is negative.
    """
    me, ball_path = world.me, world.intercept_table.ball_path
    best_step, best_margin, best_is_omni_dash = MAX_INTERCEPT_STEP, -math.inf, False
    for step in range(1, MAX_INTERCEPT_STEP + 1):
        if step > 1 and ball_path[step] == ball_path[step - 1] and world.ball.vel != 0j and best_margin > -math.inf:
            break  # the ball has left the pitch
        if step < MAX_INTERCEPT_STEP and norm(ball_path[step] - me.pose.pos) > PRUNING_SPEED * step + PRUNING_DIST:
            continue
        margin, is_omni_dash = _compute_intercept_margin(world, step)
        if margin > best_margin:
            best_step, best_margin, best_is_omni_dash = step, margin, is_omni_dash
        if margin >= 0.0:
            break
    return best_step, best_margin, best_is_omni_dash


@kernel
def intercept_ball(world: WorldModel, command: Command) -> None:
    """Set `command` to the next dash or turn of the earliest interception."""
    me, power = world.me, world.game.params.max_dash_power
    steps, margin, is_omni_dash = predict_self_intercept(world)
    offset = world.intercept_table.ball_path[steps] - get_inertia_point(me, steps)
    if norm(offset) < TRAP_DIST + TRAP_DIST_TOLERANCE and (steps > 1 or norm(offset) > TRAP_DIST - TRAP_DIST_TOLERANCE):
        # The ball arrives without a dash.
        turn_to_point(world, command, THEIR_GOAL if steps <= FACE_GOAL_STEPS and not me.goalie else world.ball.pos)
    elif is_omni_dash:
        accel = (offset - to_unit_vector(offset) * TRAP_DIST) * (
            1.0 / compute_inertia_factor(me.player_type.player_decay, steps)
        )
        dash_omnidirectionally(world, command, accel, power)
    else:
        angle = normalize_angle(get_angle(offset) - me.pose.body)
        dash_with_turn(world, command, angle, power if margin < REDUCED_POWER_MARGIN else REDUCED_POWER_RATE * power)
