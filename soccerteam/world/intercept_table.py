"""The intercept table: the number of steps (cycles) in which each player reaches the ball, or any point."""

import math

from cevop.jit import kernel
from soccerteam.game.geometry import clamp, dot, look_up_unit_vector, norm, norm2, project_onto_segment, to_unit_vector
from soccerteam.game.modes import is_shootout
from soccerteam.game.physics import compute_real_speed_max, get_kickable_area
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE, is_in_our_penalty_area, is_on_pitch
from soccerteam.world.world_model import (
    MAX_INTERCEPT_STEP,
    NO_PLAYER_INDEX,
    PRUNED_STEP,
    ReachModel,
    WorldModel,
    get_pos_error,
)

OPPONENT_MAX_SPEED = 1.0  # metres per cycle; opponents' player types are unknown, and coaches choose fast ones
CATCH_RADIUS_BONUS = 0.2  # metres by which the catchable area exceeds the kickable area
ABSENT_PLAYER_AGE = 60  # cycles unseen, after which a player with a ghost count may have left the pitch
PRUNING_MARGIN_STEPS = 5  # cycles behind the team's fastest player, beyond which the search is pruned
DIST_EPSILON = 1e-9  # metres; prevents division by zero
MAX_STEP_COUNT = 1e6  # cycles; bounds a conversion to int

# The reach model. Misalignment is 1 - cos(angle to the target): 0 ahead, 1 to the side, 2 behind.
TURN_STEPS_PER_MISALIGNMENT = 6.0  # up to one step
BRAKING_MISALIGNMENT = 0.5  # above this, the current speed costs further steps
MAX_BRAKING_RATE, BRAKING_RATE_PER_METRE = 0.7, 0.3  # steps per unit of speed and of misalignment
ACCEL_STEPS = 0.67  # lost in accelerating from rest; proportionally fewer below one metre
INERTIA_FACTOR = 1.4  # 1 + the default player_decay: the first two cycles of inertia
MAX_BODY_AGE = 2  # cycles for which the observed body angle is the heading
HEADING_LOSS_PER_CYCLE = 0.04  # of the heading's length
# The heading's length when it is inferred from the velocity: the minimum plus the speed, up to the maximum.
MIN_INFERRED_HEADING, MAX_INFERRED_HEADING = 0.3, 0.9
MAX_POS_ERROR = 6.0  # metres

CONTROL_MARGIN = 0.1  # metres subtracted from the control radius
# Metres added to the control radius per metre of position error, up to MAX_RADIUS_POS_ERROR metres of error.
OPPONENT_RADIUS_PER_ERROR, TEAMMATE_RADIUS_PER_ERROR = 0.25, -0.2
MAX_RADIUS_POS_ERROR = 3.0
BALL_OUT_MARGIN = -0.3  # metres inside the pitch boundary at which the ball path ends; negative is outside


@kernel
def estimate_reach_steps(model: ReachModel, point: complex, radius: float) -> float:
    """Return the cycles that the player of `model` needs to come within `radius` metres of `point`.

    Inside `radius` the travel time is negative, in proportion to the margin.
    """
    offset = point - model.inertia_pos
    distance = math.sqrt(offset.real * offset.real + offset.imag * offset.imag) + DIST_EPSILON
    dash_dist = distance - radius
    if dash_dist <= 0.0:
        return dash_dist * model.inverse_max_speed + model.delay_steps
    # `radius` absorbs a small angle, and an omnidirectional dash covers a short distance without a turn.
    misalignment = 1.0 - dot(offset, model.heading) / distance
    turn_steps = min(1.0, TURN_STEPS_PER_MISALIGNMENT * misalignment) * min(1.0, dash_dist) + (
        model.current_speed
        * max(0.0, misalignment - BRAKING_MISALIGNMENT)
        * min(MAX_BRAKING_RATE, BRAKING_RATE_PER_METRE * dash_dist)
    )
    accel_steps = min(ACCEL_STEPS, ACCEL_STEPS * dash_dist)
    return dash_dist * model.inverse_max_speed + accel_steps + turn_steps + model.delay_steps


@kernel
def can_possibly_reach(model: ReachModel, point: complex, radius: float, steps: float) -> bool:
    """Return False only if `estimate_reach_steps` exceeds `steps`: a prefilter with no square root or division."""
    max_dist = max(radius, 0.0) + model.max_speed * max(steps - ACCEL_STEPS, ACCEL_STEPS * steps, 0.0)
    return norm2(point - model.inertia_pos) <= max_dist * max_dist


@kernel
def _update_reach_model(world: WorldModel, index: int) -> None:
    track, model, params = world.players[index], world.intercept_table.reach_models[index], world.game.params
    player_type = world.game.types[world.player_type_ids[index]]
    model.inertia_pos = track.pos + track.vel * (player_type.player_decay * INERTIA_FACTOR)
    model.current_speed = norm(track.vel)
    if track.body_age <= MAX_BODY_AGE:
        model.heading = look_up_unit_vector(track.body) * (1.0 - HEADING_LOSS_PER_CYCLE * track.body_age)
    else:
        model.heading = to_unit_vector(track.vel) * min(
            MAX_INFERRED_HEADING, MIN_INFERRED_HEADING + model.current_speed
        )
    effort = world.me.effort if index == world.me.index else player_type.effort_max
    model.max_speed = compute_real_speed_max(params, player_type, effort) if index < TEAM_SIZE else OPPONENT_MAX_SPEED
    model.inverse_max_speed = 1.0 / model.max_speed
    model.kickable_area = get_kickable_area(params, player_type)
    model.pos_error = min(get_pos_error(track), MAX_POS_ERROR)
    model.delay_steps = track.frozen_cycles
    is_inactive = is_shootout(world.mode) and index != world.me.index and index != world.their_goalie_index
    if is_inactive or (track.age > ABSENT_PLAYER_AGE and track.ghost_count > 0):
        model.delay_steps = MAX_INTERCEPT_STEP


@kernel
def _predict_intercept_step(world: WorldModel, index: int, last_inside_step: int, max_step: int) -> int:
    """Search up to `max_step`. Results beyond `last_inside_step`, the ball's last on the pitch, only rank players."""
    model, ball_path = world.intercept_table.reach_models[index], world.intercept_table.ball_path
    if norm2(ball_path[0] - world.players[index].pos) <= model.kickable_area**2 and model.delay_steps == 0.0:
        return 0
    goalie_sign = 1.0 if index == world.our_goalie_index else -1.0 if index == world.their_goalie_index else 0.0
    # Position error is treated pessimistically: opponents are nearer, teammates farther.
    radius_per_error = OPPONENT_RADIUS_PER_ERROR if index >= TEAM_SIZE else TEAMMATE_RADIUS_PER_ERROR
    radius = model.kickable_area - CONTROL_MARGIN + radius_per_error * min(model.pos_error, MAX_RADIUS_POS_ERROR)
    end_step = min(last_inside_step, max_step)
    nearest_pos = project_onto_segment(model.inertia_pos, ball_path[0], ball_path[end_step])
    if can_possibly_reach(model, nearest_pos, radius + CATCH_RADIUS_BONUS, float(end_step)):
        for step in range(1, end_step + 1):
            if can_possibly_reach(model, ball_path[step], radius + CATCH_RADIUS_BONUS, float(step)):
                catch_bonus = CATCH_RADIUS_BONUS if is_in_our_penalty_area(ball_path[step] * goalie_sign, 0.0) else 0.0
                if estimate_reach_steps(model, ball_path[step], radius + catch_bonus) <= step:
                    return step
    return (
        PRUNED_STEP
        if max_step <= last_inside_step
        else 1
        + int(
            clamp(
                estimate_reach_steps(model, ball_path[last_inside_step], radius),
                float(last_inside_step),
                MAX_STEP_COUNT,
            )
        )
    )


@kernel
def _predict_ball_path(world: WorldModel) -> int:
    """Fill the ball path, which stops where the ball leaves the pitch, and return its last step inside."""
    ball_path, vel, last_inside_step = world.intercept_table.ball_path, world.ball.vel, MAX_INTERCEPT_STEP
    ball_path[0] = world.ball.pos
    for step in range(1, MAX_INTERCEPT_STEP + 1):
        if last_inside_step == MAX_INTERCEPT_STEP and not is_on_pitch(ball_path[step - 1] + vel, BALL_OUT_MARGIN):
            last_inside_step, vel = step - 1, 0j
        ball_path[step] = ball_path[step - 1] + vel
        vel *= world.game.params.ball_decay
    return last_inside_step


@kernel
def _find_fastest_player(world: WorldModel, first_index: int, previous_fastest: int, last_inside_step: int) -> int:
    """Return the index of the team's fastest player, excluding the agent. `previous_fastest` goes first, to prune."""
    models, best_index, max_step = world.intercept_table.reach_models, NO_PLAYER_INDEX, PRUNED_STEP
    for rank in range(TEAM_SIZE):
        i = get_index_in_search_order(first_index, first_index + previous_fastest % TEAM_SIZE, rank)
        if i != world.me.index:
            models[i].reach_step = reach_step = _predict_intercept_step(world, i, last_inside_step, max_step)
            if i == world.our_goalie_index and not is_in_our_penalty_area(
                world.intercept_table.ball_path[min(reach_step, MAX_INTERCEPT_STEP)], 0.0
            ):
                # our goalie is not expected to intercept outside the penalty area
                models[i].reach_step += MAX_INTERCEPT_STEP
            if best_index == NO_PLAYER_INDEX or (models[i].reach_step, i) < (models[best_index].reach_step, best_index):
                best_index, max_step = i, models[i].reach_step + PRUNING_MARGIN_STEPS
    return best_index


@kernel
def update_intercept_table(world: WorldModel) -> None:
    """Recompute `world.intercept_table` from the ball and player tracks."""
    table, last_inside_step = world.intercept_table, _predict_ball_path(world)
    for i in range(PLAYER_COUNT):
        _update_reach_model(world, i)
    table.first_teammate = _find_fastest_player(world, 0, table.first_teammate, last_inside_step)
    table.first_opponent = _find_fastest_player(world, TEAM_SIZE, table.first_opponent, last_inside_step)
    self_step = (
        2 * MAX_INTERCEPT_STEP
        if world.took_restart
        else _predict_intercept_step(world, world.me.index, last_inside_step, PRUNED_STEP)
    )
    table.self_step = table.reach_models[world.me.index].reach_step = self_step if world.kickable else max(1, self_step)
    table.opponent_step = table.reach_models[table.first_opponent].reach_step
    table.our_step = min(table.self_step, table.reach_models[table.first_teammate].reach_step)
    table.next_touch_pos = table.ball_path[min(table.our_step, table.opponent_step, MAX_INTERCEPT_STEP)]


@kernel
def get_index_in_search_order(first_index: int, priority_index: int, rank: int) -> int:
    """Return the player index at `rank` in the order: `priority_index`, then the rest of the team at `first_index`."""
    return priority_index if rank == 0 else first_index + rank - (first_index + rank <= priority_index)
