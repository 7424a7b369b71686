"""The goalie in open play: catching, intercepting and positioning."""

from cevop.jit import kernel
from soccerteam.game.geometry import clamp, norm, ramp, to_unit_vector
from soccerteam.game.modes import is_shootout
from soccerteam.game.pitch import HALF_LENGTH, OUR_GOAL, clamp_to_pitch, is_in_our_penalty_area
from soccerteam.knowledge.plan import Strategy
from soccerteam.protocol.percept import OURS
from soccerteam.skills.intent import Intent, IntentType, set_intent
from soccerteam.skills.intercept import predict_self_intercept
from soccerteam.skills.kicking import get_self_catch_probability
from soccerteam.strategies.off_ball.blocking import predict_own_goal_step
from soccerteam.strategies.off_ball.moves import apply_planned_move, compute_move_target, set_move
from soccerteam.strategies.off_ball.tackling import try_tackle
from soccerteam.strategies.state import DecisionState
from soccerteam.world.world_model import NO_PLAYER_INDEX, WorldModel

GOALIE_DEVIATION_RATIO = 0.1  # of an outfield player's `max_deviation`: an error of one metre concedes a goal

CATCH_AREA_MARGIN = 0.15  # metres inside the penalty area
NEXT_CATCH_DISTANCE = 1.0  # metres from the ball in the next cycle within which an uncertain catch is postponed
SAFE_CATCH_PROBABILITY = 0.95  # from which a catch is preferred to waiting or kicking
MIN_BALL_DEPTH = 0.5  # metres from the goal line
BASE_DEPTH_RATIO = 0.4  # fraction of `goal_line_distance` that applies at any ball angle
FRONTAL_DEPTH_RATIO = 0.6  # fraction that is scaled by the cosine of the ball angle
MAX_EXTRA_DEPTH = 8.0  # metres added for a distant ball
EXTRA_DEPTH_START_DISTANCE = 35.0  # metres to the ball
EXTRA_DEPTH_FULL_DISTANCE = 70.0  # metres to the ball
MAX_DEPTH_RATIO = 0.6  # of the distance to the ball
MIN_GOALIE_DEPTH = 0.7  # metres from the goal line
INTERCEPT_AREA_MARGIN = 0.5  # metres inside the penalty area
CLOSE_INTERCEPT_STEPS = 2  # up to which the goalie also intercepts in a tie with an opponent


@kernel
def try_catch(world: WorldModel, intent: Intent) -> bool:
    """Set a catch intent if appropriate, and return whether it was set.

    A ball last touched by a teammate is caught only if nothing else would prevent a goal.
    """
    probability = get_self_catch_probability(world)
    if probability == 0.0 or not is_in_our_penalty_area(world.ball.pos, CATCH_AREA_MARGIN):
        return False
    enters_goal = predict_own_goal_step(world) >= 0
    if world.last_touch_side == OURS and not is_shootout(world.mode) and (world.kickable or not enters_goal):
        return False
    is_approaching = (
        norm(world.intercept_table.ball_path[1] - world.me.pose.pos) < NEXT_CATCH_DISTANCE
        and world.intercept_table.opponent_step > 1
    )
    if probability < SAFE_CATCH_PROBABILITY and (is_approaching or (world.kickable and not is_shootout(world.mode))):
        return False
    set_intent(intent, IntentType.CATCH, world.ball.pos)
    return True


@kernel
def compute_guard_point(world: WorldModel, state: DecisionState, ball: complex) -> complex:
    """Return the goalie's position for a ball at `ball`, in the team's frame.

    It is on the bisector of the angle between the posts, and farther from the goal line for a distant ball.
    """
    ball = complex(max(ball.real, -HALF_LENGTH + MIN_BALL_DEPTH), ball.imag)
    post_y = 0.5 * world.game.params.goal_width
    left_post_distance, right_post_distance = norm(OUR_GOAL - post_y * 1j - ball), norm(OUR_GOAL + post_y * 1j - ball)
    bisector_foot = OUR_GOAL + post_y * 1j * (left_post_distance - right_post_distance) / (
        left_post_distance + right_post_distance
    )
    distance, direction = norm(ball - bisector_foot), to_unit_vector(ball - bisector_foot)
    depth = state.config.goalie.goal_line_distance * (
        BASE_DEPTH_RATIO + FRONTAL_DEPTH_RATIO * direction.real
    ) + MAX_EXTRA_DEPTH * ramp(distance, EXTRA_DEPTH_START_DISTANCE, EXTRA_DEPTH_FULL_DISTANCE)
    point = bisector_foot + direction * min(depth, MAX_DEPTH_RATIO * distance)
    return complex(max(point.real, -HALF_LENGTH + MIN_GOALIE_DEPTH), clamp(point.imag, -post_y, post_y))


@kernel
def guard_goal(world: WorldModel, state: DecisionState, intent: Intent) -> None:
    """Set `intent` to move to the guard point, or to a planned target near it."""
    guard_point = compute_guard_point(world, state, world.intercept_table.next_touch_pos)
    if state.memory.active_plan.is_cluster_plan:
        guard_point = clamp_to_pitch(
            guard_point + state.memory.active_plan.home_offsets[world.me.index], MIN_GOALIE_DEPTH
        )
    set_move(world, state, Strategy.FOCUS_BALL, NO_PLAYER_INDEX, guard_point)
    apply_planned_move(world, state, GOALIE_DEVIATION_RATIO * state.config.plans.max_deviation)
    set_intent(intent, IntentType.SHUFFLE, compute_move_target(world, state.scratch.move, world.me.pose.pos))


@kernel
def _should_goalie_intercept(world: WorldModel, state: DecisionState) -> bool:
    intercept_table = world.intercept_table
    self_step, reach_margin, _ = predict_self_intercept(world)
    teammate_step = intercept_table.reach_models[intercept_table.first_teammate].reach_step
    if (
        predict_own_goal_step(world) >= 0
        and min(intercept_table.opponent_step, teammate_step) > 0
        and self_step <= min(intercept_table.opponent_step, teammate_step) + 1
    ):
        return True
    if reach_margin < 0.0 or teammate_step < self_step:
        return False
    if is_in_our_penalty_area(intercept_table.ball_path[self_step], INTERCEPT_AREA_MARGIN):
        return self_step <= intercept_table.opponent_step - (0 if self_step <= CLOSE_INTERCEPT_STEPS else 1)
    return self_step + state.config.goalie.intercept_margin_steps <= min(intercept_table.opponent_step, teammate_step)


@kernel
def decide_goalie(world: WorldModel, state: DecisionState, intent: Intent) -> None:
    """Set `intent` to tackle, intercept or guard the goal, for a goalie that can neither kick nor catch the ball."""
    if not is_shootout(world.mode) and world.intercept_table.self_step > 1 and try_tackle(world, state, intent):
        return
    if _should_goalie_intercept(world, state):
        set_intent(intent, IntentType.INTERCEPT, 0j)
    else:
        guard_goal(world, state, intent)
