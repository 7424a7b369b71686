"""Ball control: two-step kicks, holding and dribbling. Positions are in metres, in the team frame."""

import math
from typing import Annotated

from cevop.jit import kernel
from soccerteam.core.records import Array, Record
from soccerteam.game.geometry import (
    clamp,
    dot,
    from_polar,
    get_angle,
    norm,
    norm2,
    normalize_angle,
    ramp,
    to_unit_vector,
)
from soccerteam.game.physics import compute_inertia_factor, compute_tackle_probability, get_kickable_area
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE, is_on_pitch
from soccerteam.protocol.command import Command
from soccerteam.skills.kicking import (
    compute_max_kick_speed,
    get_max_kick_accel,
    get_relative_ball_pos,
    kick_to_velocity,
)
from soccerteam.skills.running import compute_dash_distance, estimate_turn_steps, get_inertia_point
from soccerteam.world.intercept_table import estimate_reach_steps
from soccerteam.world.world_model import WorldModel

KEEP_DIRECTION_COUNT = 16  # of keep points, around the body
# Metres kept from the body and from the edge of the kickable area, against movement noise.
KEEP_MARGIN, KEEP_MARGIN_PER_SELF_SPEED, KEEP_MARGIN_PER_BALL_SPEED = 0.14, 0.08, 0.04
KEEP_PITCH_MARGIN = 0.2  # metres inside the pitch boundary
DEFAULT_KEEP_DIST = 0.6  # metres ahead of the body, if no keep point is feasible

# The risk of a keep point.
RISK_DIST2 = 16.0  # square metres; more distant opponents are ignored
MAX_RISK_DELAY = 1.0  # cycles; opponents that are immobile for longer are ignored
CERTAIN_LOSS_STEPS, NO_LOSS_STEPS = 0.3, 1.5  # an opponent's reach steps at a risk of 1 and of 0
TACKLE_APPROACH_DIST, MAX_TACKLE_ADVANCE = 0.5, 0.5  # metres: an opponent advances to this distance, by at most this
TACKLE_RISK_WEIGHT = 0.7

# The score of a keep point, in metres per cycle.
SPEED_SURPLUS = 0.1  # above the requested speed, up to which more speed is rewarded
RISK_WEIGHT, NEXT_ACCEL_WEIGHT, DISPLACEMENT_WEIGHT = 3.0, 0.1, 0.02

ONE_STEP_SPEED_RATE = 0.97  # the fraction of the requested speed at which a single kick suffices
TWO_STEP_SPEED_RATE = 0.93  # the same for two kicks; below it, the ball is first moved behind the agent
MIN_SETUP_GAIN = 0.05  # metres per cycle that a set-up kick must add
MAX_PULL_BACK_RISK = 0.05
# Metres along the kick direction from the agent: the ball's minimum offset, and how far behind it is moved.
MIN_PULL_BACK_OFFSET, PULL_BACK_DIST = -0.3, 0.7

DRIBBLE_BALL_DIST = 0.55  # metres ahead of the agent at the next touch
DRIBBLE_COLLISION_MARGIN = 0.1  # metres
COLLISION_CHECK_STEPS = 4  # exclusive
MIN_DRIBBLE_DASHES, DRIBBLE_DASH_LIMIT = 4, 10  # the limit is exclusive


class KeepPoint(Record):
    """A position in the next cycle's kickable area to which one kick can move the ball."""

    pos: complex
    risk: float  # the probability that an opponent can kick or tackle the ball there
    next_max_accel: float  # the maximum acceleration of the next kick, in metres per cycle squared


class KeepPoints(Record):
    """The keep points that are feasible in this cycle."""

    count: int
    points: Annotated[Array[KeepPoint], 2 * KEEP_DIRECTION_COUNT]


@kernel
def _estimate_keep_risk(world: WorldModel, ball_pos: complex) -> float:
    """Return the probability that an opponent can kick or tackle a ball at `ball_pos` in the next cycle."""
    params, safe_probability = world.game.params, 1.0
    for i in range(TEAM_SIZE, PLAYER_COUNT):
        model = world.intercept_table.reach_models[i]
        if norm2(ball_pos - model.inertia_pos) < RISK_DIST2 and model.delay_steps <= MAX_RISK_DELAY:
            safe_probability *= ramp(
                estimate_reach_steps(model, ball_pos, model.kickable_area), CERTAIN_LOSS_STEPS, NO_LOSS_STEPS
            )
            relative_pos = (ball_pos - model.inertia_pos) * to_unit_vector(model.heading).conjugate()
            advance = clamp(relative_pos.real - TACKLE_APPROACH_DIST, 0.0, MAX_TACKLE_ADVANCE)
            safe_probability *= 1.0 - TACKLE_RISK_WEIGHT * compute_tackle_probability(
                params, relative_pos - advance, params.tackle_exponent
            )
    return 1.0 - safe_probability


@kernel
def generate_keep_points(world: WorldModel, keep_points: KeepPoints) -> None:
    """Fill `keep_points` with the feasible points on an inner and an outer circle of the next kickable area."""
    me, ball, params = world.me, world.ball, world.game.params
    max_accel = get_max_kick_accel(world, get_relative_ball_pos(world))
    next_pos = get_inertia_point(me, 1)
    body_vector = from_polar(1.0, me.pose.body)
    margin = KEEP_MARGIN + KEEP_MARGIN_PER_SELF_SPEED * norm(me.vel) + KEEP_MARGIN_PER_BALL_SPEED * norm(ball.vel)
    keep_points.count = 0
    for radius in (
        me.player_type.player_size + params.ball_size + margin,
        get_kickable_area(params, me.player_type) - margin,
    ):
        for k in range(KEEP_DIRECTION_COUNT):
            relative_pos = from_polar(radius, 360.0 * k / KEEP_DIRECTION_COUNT)
            pos = next_pos + relative_pos * body_vector
            if norm(pos - ball.pos - ball.vel) <= max_accel and is_on_pitch(pos, KEEP_PITCH_MARGIN):
                point = keep_points.points[keep_points.count]
                point.pos = pos
                point.risk = _estimate_keep_risk(world, pos)
                point.next_max_accel = get_max_kick_accel(world, relative_pos)
                keep_points.count += 1


@kernel
def select_keep_point(
    world: WorldModel, keep_points: KeepPoints, direction: complex, speed: float
) -> tuple[complex, float, float]:
    """Return (position, risk, achievable speed) of the best keep point for a kick in the next cycle.

    That kick is at `speed` (metres per cycle) along the unit vector `direction`. A `speed` of 0 only shields the ball.
    """
    ball_pos, best_score = world.ball.pos, -math.inf
    best = get_inertia_point(world.me, 1) + from_polar(DEFAULT_KEEP_DIST, world.me.pose.body), 1.0, 0.0
    for point in keep_points.points[: keep_points.count]:
        max_speed = compute_max_kick_speed(
            world, (point.pos - ball_pos) * world.game.params.ball_decay, point.next_max_accel, direction
        )
        score = (
            min(max_speed, speed + SPEED_SURPLUS)
            - RISK_WEIGHT * point.risk
            + NEXT_ACCEL_WEIGHT * point.next_max_accel
            - DISPLACEMENT_WEIGHT * norm2(point.pos - ball_pos)
        )
        if score > best_score:
            best, best_score = (point.pos, point.risk, max_speed), score
    return best


@kernel
def kick_ball(
    world: WorldModel, keep_points: KeepPoints, command: Command, target: complex, speed: float, force_one_step: bool
) -> bool:
    """Kick towards `target` at `speed` (metres per cycle). Return True for the final kick, False for a set-up kick.

    With `force_one_step` there is no set-up kick, even if one kick cannot reach `speed`.
    """
    ball, direction = world.ball, to_unit_vector(target - world.ball.pos)
    one_step_speed = compute_max_kick_speed(
        world, ball.vel, get_max_kick_accel(world, get_relative_ball_pos(world)), direction
    )
    if one_step_speed < ONE_STEP_SPEED_RATE * speed and not force_one_step:
        generate_keep_points(world, keep_points)
        keep_pos, risk, setup_speed = select_keep_point(world, keep_points, direction, speed)
        next_pos = get_inertia_point(world.me, 1)
        if (
            max(one_step_speed, setup_speed) < TWO_STEP_SPEED_RATE * speed
            and risk < MAX_PULL_BACK_RISK
            and dot(ball.pos - next_pos, direction) > MIN_PULL_BACK_OFFSET
        ):
            # From behind the agent, the next set-up kick can accelerate the ball along `direction`.
            keep_pos, setup_speed = next_pos - PULL_BACK_DIST * direction, speed
        if setup_speed > one_step_speed + MIN_SETUP_GAIN:
            kick_to_velocity(world, command, keep_pos - ball.pos)
            return False
    kick_to_velocity(world, command, direction * min(speed, one_step_speed))
    return True


@kernel
def hold_ball(world: WorldModel, keep_points: KeepPoints, command: Command) -> None:
    """Set `command` to a kick that moves the ball to the safest keep point."""
    generate_keep_points(world, keep_points)
    kick_to_velocity(world, command, select_keep_point(world, keep_points, 1.0 + 0j, 0.0)[0] - world.ball.pos)


@kernel
def plan_dribble_kick(world: WorldModel, angle: float, dash_count: int) -> tuple[complex, int]:
    """Return (ball velocity, step of the next touch) for a turn by `angle` degrees and about `dash_count` dashes.

    The step is 0 if the agent would collide with the ball.
    """
    me, ball, decay = world.me, world.ball, world.game.params.ball_decay
    heading, turn_steps = from_polar(1.0, me.pose.body + angle), estimate_turn_steps(world, angle)
    steps = 1 + round(turn_steps) + dash_count
    touch_pos = get_inertia_point(me, steps) + heading * (
        compute_dash_distance(world, steps - 1 - turn_steps) + DRIBBLE_BALL_DIST
    )
    vel = (touch_pos - ball.pos) * (1.0 / compute_inertia_factor(decay, steps))
    for step in range(1, min(steps, COLLISION_CHECK_STEPS)):
        self_pos = get_inertia_point(me, step) + heading * compute_dash_distance(world, step - 1 - turn_steps)
        if (
            norm(ball.pos + vel * compute_inertia_factor(decay, step) - self_pos)
            < me.player_type.player_size + world.game.params.ball_size + DRIBBLE_COLLISION_MARGIN
        ):
            return vel, 0
    return vel, steps


@kernel
def dribble_ball(world: WorldModel, keep_points: KeepPoints, command: Command, target: complex) -> None:
    """Set `command` to the shortest collision-free dribble kick towards `target`. If there is none, hold the ball."""
    angle = normalize_angle(get_angle(target - world.me.pose.pos) - world.me.pose.body)
    for dash_count in range(MIN_DRIBBLE_DASHES, DRIBBLE_DASH_LIMIT):
        vel, steps = plan_dribble_kick(world, angle, dash_count)
        if steps > 0:
            kick_to_velocity(world, command, vel)
            return
    hold_ball(world, keep_points, command)
