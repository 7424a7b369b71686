"""Set play decisions: kick-offs, restarts and the penalty shoot-out."""

from cevop.jit import kernel
from soccerteam.formation.home_position import get_home_position
from soccerteam.game.geometry import from_polar, get_angle, norm
from soccerteam.game.modes import Mode, is_restart, is_shootout
from soccerteam.game.pitch import THEIR_GOAL, is_in_our_penalty_area
from soccerteam.knowledge.plan import Strategy
from soccerteam.protocol.percept import OURS, THEIRS
from soccerteam.skills.intent import Intent, IntentType, set_intent
from soccerteam.strategies.off_ball.goalkeeper import compute_guard_point, decide_goalie, guard_goal, try_catch
from soccerteam.strategies.off_ball.positioning import decide_positioning, should_intercept
from soccerteam.strategies.on_ball.candidates import matches_active_plan
from soccerteam.strategies.set_plays.restarts import (
    CATCH_RESTART_POSITION,
    MIN_ROLLING_SPEED,
    SCAN_CYCLES,
    approach_ball,
    find_restart_taker,
    is_ready_to_restart,
    is_shooter,
    move_to_kick_off_position,
    wait_for_shootout,
)
from soccerteam.strategies.state import ActionCandidate, DecisionState
from soccerteam.world.world_model import WorldModel, get_role

DROP_BALL_MARGIN = 15  # cycles before the referee would drop the ball

THRESHOLD_RAMP_CYCLES = 40.0  # remaining cycles over which the required kick probability falls to 0
KICK_OFF_GOALIE_BALL = -20.0 + 0j  # metres; the ball position assumed for the goalie's kick-off position
KICK_OFF_FORMATION_BALL = -5.0 + 0j  # metres; the ball position assumed for the kick-off formation
SCAN_ANGLE = 60.0  # degrees of body rotation to each side
SCAN_PERIOD = 12  # cycles
SCAN_HALF_PERIOD = 6  # cycles
FACE_DISTANCE = 10.0  # metres to the point that sets the body direction
SCAN_BIAS_WEIGHT = 0.1  # of the vector to the bias point, which turns the scan towards the pitch
SCAN_BIAS_RATIO = 0.3  # the bias point, as a fraction of the distance from the centre spot to the opponents' goal
PLANNED_SCAN_RATIO = 0.6  # of SCAN_ANGLE, around the direction of a planned pass
CARRY_AREA_MARGIN = 1.5  # metres inside the penalty area, for a planned target


@kernel
def decide_set_play(world: WorldModel, state: DecisionState, intent: Intent) -> bool:
    """Set `intent` for a mode other than play_on. Return True if the on-ball action search must decide instead."""
    if world.mode_age == 0:
        state.memory.ready_cycles = 0
    if world.mode == Mode.BEFORE_KICK_OFF or world.mode == Mode.GOAL:
        move_to_kick_off_position(world, _get_kick_off_position(world, state), intent)
    elif is_shootout(world.mode):
        return _decide_shootout(world, state, intent)
    elif _is_goal_kick_in_progress(world) and not world.me.goalie and should_intercept(world, state):
        set_intent(intent, IntentType.INTERCEPT, 0j)
        return world.kickable
    elif find_restart_taker(world) == world.me.index and not world.took_restart:
        return _prepare_restart(world, state, intent)
    elif world.me.goalie:
        guard_goal(world, state, intent)
    else:
        decide_positioning(world, state, intent)
    return False


@kernel
def _is_goal_kick_in_progress(world: WorldModel) -> bool:
    """Return whether our goal kick has been taken. The mode lasts until the ball leaves the penalty area."""
    return world.mode == Mode.GOAL_KICK and world.mode_side == OURS and norm(world.ball.vel) > MIN_ROLLING_SPEED


@kernel
def should_kick_now(world: WorldModel, state: DecisionState, candidate: ActionCandidate) -> bool:
    """Return whether to execute `candidate` in this cycle, which is always so outside a restart.

    The taker waits for a safe kick, with a threshold that decreases as the drop-ball time approaches. With an active
    plan, it waits for the plan's delay, and then up to `planned_kick_timeout` cycles for the planned kick.
    """
    remaining_cycles = world.game.params.drop_ball_time - DROP_BALL_MARGIN - world.mode_age
    must_kick = not is_restart(world.mode) or _is_goal_kick_in_progress(world)
    waited_cycles = min(world.mode_age - state.config.set_plays.wait_cycles, state.memory.ready_cycles - SCAN_CYCLES)
    active_plan = state.memory.active_plan
    if active_plan.is_cluster_plan:
        waited_cycles = -1 if active_plan.is_set_up else active_plan.step_age - active_plan.delay
    can_wait = waited_cycles < state.config.plans.planned_kick_timeout and remaining_cycles > DROP_BALL_MARGIN
    is_early = active_plan.is_cluster_plan and waited_cycles < 0
    awaiting_plan = can_wait and (
        is_early or (active_plan.has_move and not matches_active_plan(world, state, candidate))
    )
    if active_plan.is_cluster_plan and not is_early and matches_active_plan(world, state, candidate):
        return True
    return must_kick or (
        not awaiting_plan
        and candidate.probability
        >= state.config.set_plays.min_kick_probability * min(1.0, remaining_cycles / THRESHOLD_RAMP_CYCLES)
    )


@kernel
def _get_kick_off_position(world: WorldModel, state: DecisionState) -> complex:
    formation = state.config.formation
    if world.me.goalie:
        return compute_guard_point(world, state, KICK_OFF_GOALIE_BALL)
    if state.scratch.distribution_rule.by_player:
        return state.scratch.home_positions[world.me.index]
    return get_home_position(
        formation,
        formation.defence,
        state.scratch.distribution_rule,
        get_role(world, world.me.index),
        KICK_OFF_FORMATION_BALL,
    )


@kernel
def _prepare_restart(world: WorldModel, state: DecisionState, intent: Intent) -> bool:
    pose = world.me.pose
    if not world.ball_held and approach_ball(world, intent):
        return False
    state.memory.ready_cycles += 1
    if world.ball_held and state.memory.ready_cycles == SCAN_CYCLES:
        set_intent(intent, IntentType.PLACE, _get_carry_target(state))
        return False
    # with the neck: nearly 360 degrees
    scan_angle = SCAN_ANGLE if state.memory.ready_cycles % SCAN_PERIOD < SCAN_HALF_PERIOD else -SCAN_ANGLE
    set_intent(
        intent,
        IntentType.FACE,
        pose.pos + from_polar(FACE_DISTANCE, scan_angle) + SCAN_BIAS_WEIGHT * (THEIR_GOAL * SCAN_BIAS_RATIO - pose.pos),
    )
    if state.memory.active_plan.has_move and state.memory.active_plan.move.strategy == Strategy.PASS:
        set_intent(
            intent,
            IntentType.FACE,
            pose.pos
            + from_polar(
                FACE_DISTANCE, get_angle(state.memory.active_plan.move.offset) + PLANNED_SCAN_RATIO * scan_angle
            ),
        )
        intent.look_target = state.memory.active_plan.move.subject
    return is_ready_to_restart(world, state)


@kernel
def _get_carry_target(state: DecisionState) -> complex:
    """Return the position to which the goalie moves with a caught ball (carryBall)."""
    active_plan = state.memory.active_plan
    target = active_plan.origin + active_plan.move.offset
    if (
        active_plan.has_move
        and active_plan.move.strategy == Strategy.CARRY_BALL
        and is_in_our_penalty_area(target, CARRY_AREA_MARGIN)
    ):
        return target
    return CATCH_RESTART_POSITION


@kernel
def _decide_shootout(world: WorldModel, state: DecisionState, intent: Intent) -> bool:
    in_progress = world.mode == Mode.PENALTY_READY or world.mode == Mode.PENALTY_TAKEN
    if in_progress and is_shooter(world):
        set_intent(intent, IntentType.INTERCEPT, 0j)
        return world.kickable
    if world.mode == Mode.PENALTY_TAKEN and world.me.goalie and world.mode_side == THEIRS:
        if not try_catch(world, intent):
            decide_goalie(world, state, intent)
    else:
        wait_for_shootout(world, intent)
    return False
