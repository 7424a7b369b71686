"""An outfield player without the ball: tackle, intercept, or set the move slot and run."""

from cevop.jit import kernel
from soccerteam.formation.home_position import BACK_LINE, get_line_index
from soccerteam.game.geometry import clamp, norm, ramp
from soccerteam.game.modes import Mode
from soccerteam.game.offside import can_be_offside
from soccerteam.game.pitch import OUR_GOAL
from soccerteam.knowledge.plan import Strategy
from soccerteam.skills.intent import Intent, IntentType, set_intent
from soccerteam.strategies.config import FULL_DASH_POWER
from soccerteam.strategies.off_ball.blocking import find_blocker
from soccerteam.strategies.off_ball.marking import compute_mark_offset, find_mark_target
from soccerteam.strategies.off_ball.moves import apply_planned_move, execute_move, limit_dash_power, set_move
from soccerteam.strategies.off_ball.support import compute_lane_openness, find_space
from soccerteam.strategies.off_ball.tackling import try_tackle
from soccerteam.strategies.state import DecisionState
from soccerteam.world.world_model import MAX_INTERCEPT_STEP, NO_PLAYER_INDEX, WorldModel, get_role

OFFSIDE_TOLERANCE = 0.2  # metres beyond the offside line
MAX_STEPS_BEYOND_HORIZON = 20  # cycles after the intercept table's horizon up to which a player intercepts
HEARD_PASS_TIMEOUT = 20  # cycles
RECEIVER_MARGIN_STEPS = 4  # cycles behind our fastest player up to which an announced receiver keeps priority
TAKEOVER_MARGIN_STEPS = 2  # a player that leads every teammate by more cycles intercepts a pass to another receiver
PASS_REQUEST_STEPS = 2  # our team's intercept steps up to which a pass is requested
PASS_REQUEST_RANGE = 25.0  # metres from the ball
PASS_REQUEST_OPENNESS = 0.9  # minimum openness of the pass lane, from 0 to 1
EXTRA_GAP_START_X = -40.0  # metres; above this home x, the marking gap grows, by up to 1 m
EXTRA_GAP_FULL_X = -20.0  # metres
BASE_LINE_ADVANCE = 1.0  # metres that a marker may move ahead of the back line
EXTRA_LINE_ADVANCE = 6.0  # metres added to that for a deep back line
EXTRA_ADVANCE_START_X = -36.0  # metres; home x
EXTRA_ADVANCE_FULL_X = -44.0  # metres; home x
SPRINT_TARGET_X = -30.0  # metres; a defender sprints to a target behind this x while the ball is near our goal
SPRINT_BALL_DISTANCE = 30.0  # metres between the ball and our goal that count as near


@kernel
def should_intercept(world: WorldModel, state: DecisionState) -> bool:
    """Return whether this player should intercept, by the intercept table. Also updates `memory.was_offside`."""
    intercept_table, heard_pass = world.intercept_table, world.heard_pass
    teammate_step = intercept_table.reach_models[intercept_table.first_teammate].reach_step
    if teammate_step == 0 or intercept_table.opponent_step == 0 or world.mode != Mode.PLAY_ON:
        is_beyond_line = world.me.pose.pos.real > world.offside_x + OFFSIDE_TOLERANCE
        state.memory.was_offside = (
            intercept_table.opponent_step > 0 and world.attacking and can_be_offside(world.mode) and is_beyond_line
        )
    if teammate_step == 0 or intercept_table.self_step > MAX_INTERCEPT_STEP + MAX_STEPS_BEYOND_HORIZON:
        return False
    if (
        heard_pass.age < HEARD_PASS_TIMEOUT
        and world.attacking
        and intercept_table.reach_models[heard_pass.receiver].reach_step
        <= intercept_table.our_step + RECEIVER_MARGIN_STEPS
    ):
        return heard_pass.receiver == world.me.index or (
            intercept_table.self_step < teammate_step - TAKEOVER_MARGIN_STEPS and not state.memory.was_offside
        )
    return (
        intercept_table.self_step <= teammate_step
        and intercept_table.self_step <= intercept_table.opponent_step + state.config.defence.intercept_margin_steps
        and not state.memory.was_offside
    )


@kernel
def decide_off_ball(world: WorldModel, state: DecisionState, intent: Intent) -> None:
    """Set `intent` to tackle, intercept or take a position, in that order of priority."""
    if try_tackle(world, state, intent):
        return
    if should_intercept(world, state):
        set_intent(intent, IntentType.INTERCEPT, 0j)
    else:
        decide_positioning(world, state, intent)


@kernel
def decide_positioning(world: WorldModel, state: DecisionState, intent: Intent) -> None:
    """Set `intent` to a supporting, defensive or planned run, with a pass request if this player is open."""
    power = _set_support_move(world, state) if world.attacking else _set_defensive_move(world, state)
    if state.scratch.move.strategy != Strategy.GET_BALL:
        plan_config = state.config.plans
        max_deviation = plan_config.max_deviation if world.mode == Mode.PLAY_ON else plan_config.set_play_max_deviation
        apply_planned_move(world, state, max_deviation if world.attacking else plan_config.marking_max_deviation)
    execute_move(world, state, power, intent)
    self_pos, ball = world.me.pose.pos, world.intercept_table.next_touch_pos
    if (
        world.attacking
        and world.intercept_table.our_step <= PASS_REQUEST_STEPS
        and ball.real < self_pos.real < world.offside_x
        and norm(self_pos - ball) < PASS_REQUEST_RANGE
    ):
        intent.requests_pass = compute_lane_openness(world, self_pos) > PASS_REQUEST_OPENNESS


@kernel
def _is_in_back_line(world: WorldModel, state: DecisionState) -> bool:
    return get_line_index(state.scratch.distribution_rule, get_role(world, world.me.index)) == BACK_LINE


@kernel
def _set_support_move(world: WorldModel, state: DecisionState) -> float:
    """Set the move slot while our team has the ball, and return the dash power."""
    home_position, config = state.scratch.home_positions[world.me.index], state.config.attack
    state.memory.mark_target = NO_PLAYER_INDEX
    if state.scratch.is_planned_sprint:
        set_move(world, state, Strategy.MOVE, NO_PLAYER_INDEX, home_position)
        state.scratch.planned = True
        return limit_dash_power(world, state, FULL_DASH_POWER)
    if _is_in_back_line(world, state):
        set_move(world, state, Strategy.MOVE, NO_PLAYER_INDEX, home_position)
        return limit_dash_power(world, state, config.dash_power)
    set_move(
        world,
        state,
        Strategy.MOVE_FREE,
        NO_PLAYER_INDEX,
        find_space(world, state, home_position, config.space_search_radius),
    )
    urgent = (
        world.intercept_table.next_touch_pos.real > config.sprint_ball_x or world.me.pose.pos.real > world.offside_x
    )
    urgency = (
        1.0
        if urgent
        else ramp(
            norm(home_position - world.intercept_table.next_touch_pos),
            2.0 * config.sprint_ball_distance,
            config.sprint_ball_distance,
        )
    )
    return limit_dash_power(world, state, config.dash_power + (FULL_DASH_POWER - config.dash_power) * urgency)


@kernel
def _set_defensive_move(world: WorldModel, state: DecisionState) -> float:
    """Set the move slot to block, mark or go to the home position, and return the dash power."""
    self_state, home_position, config = world.me, state.scratch.home_positions[world.me.index], state.config.defence
    ball, blocker = world.intercept_table.next_touch_pos, world.our_goalie_index
    if world.mode == Mode.PLAY_ON:
        blocker, block_point = find_blocker(world, state)
        if blocker == self_state.index:
            set_move(world, state, Strategy.GET_BALL, NO_PLAYER_INDEX, block_point)
            return FULL_DASH_POWER
    state.memory.mark_target = find_mark_target(world, state, blocker)
    target, in_back_line = home_position, _is_in_back_line(world, state)
    if state.memory.mark_target != NO_PLAYER_INDEX:
        opponent = world.players[state.memory.mark_target]
        target = opponent.pos + config.mark_lead_cycles * opponent.vel + compute_mark_offset(world, state, opponent.pos)
        if in_back_line:  # hold the defence line; the higher it is, the larger the goal-side gap
            extra_gap = ramp(home_position.real, EXTRA_GAP_START_X, EXTRA_GAP_FULL_X)
            max_advance = BASE_LINE_ADVANCE + EXTRA_LINE_ADVANCE * ramp(
                home_position.real, EXTRA_ADVANCE_START_X, EXTRA_ADVANCE_FULL_X
            )
            target = complex(
                clamp(
                    target.real - extra_gap,
                    home_position.real - config.max_line_retreat,
                    home_position.real + max_advance,
                ),
                target.imag,
            )
    set_move(
        world,
        state,
        Strategy.MOVE if state.memory.mark_target == NO_PLAYER_INDEX else Strategy.COVER_CLOSEST,
        state.memory.mark_target,
        target,
    )
    is_too_far_forward = in_back_line and self_state.pose.pos.real > target.real + config.sprint_back_distance
    if world.mode == Mode.PLAY_ON and (
        is_too_far_forward or (norm(ball - OUR_GOAL) < SPRINT_BALL_DISTANCE and target.real < SPRINT_TARGET_X)
    ):
        return FULL_DASH_POWER
    return limit_dash_power(world, state, config.dash_power)
