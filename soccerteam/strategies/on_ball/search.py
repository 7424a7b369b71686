"""The on-ball action search: generate shots, passes, dribbles and holding, and select the highest expected value.

It has two stages, because the second refines the best pass of the first. A user's field evaluator runs after each.
"""

import math

from cevop.jit import kernel
from soccerteam.game.geometry import norm
from soccerteam.game.modes import Mode, is_restart, is_shootout
from soccerteam.game.pitch import THEIR_GOAL
from soccerteam.skills.ball_control import generate_keep_points
from soccerteam.skills.intent import Intent, IntentType, set_kick_intent, set_run_intent
from soccerteam.skills.kicking import get_max_kick_accel, get_relative_ball_pos
from soccerteam.strategies.on_ball.candidate_list import rank_listed_candidates
from soccerteam.strategies.on_ball.candidates import matches_active_plan, set_candidate
from soccerteam.strategies.on_ball.generators import (
    generate_dribbles,
    generate_hold,
    generate_passes,
    generate_shots,
    refine_best_pass,
)
from soccerteam.strategies.state import ActionCandidate, CandidateList, DecisionState
from soccerteam.world.world_model import NO_PLAYER_INDEX, WorldModel

HOLD_RESET_CYCLES = 3  # cycles off the ball after which a new possession starts
MAX_SHOT_DISTANCE = 30.0  # metres
MAX_UNANNOUNCED_DRIBBLE_STEPS = 4  # a longer dribble names the kicker as its receiver, like a pass


@kernel
def start_action_search(world: WorldModel, state: DecisionState, candidates: CandidateList) -> None:
    """Evaluate the shots and the passes. At a restart, only those with one kick qualify."""
    if world.cycle > state.memory.last_on_ball_cycle + HOLD_RESET_CYCLES:
        state.memory.hold_start_cycle = world.cycle
    state.memory.last_on_ball_cycle = world.cycle
    state.scratch.feasible_count = state.scratch.intercepted_count = 0
    _reset_best_candidates(world, state)
    max_accel = get_max_kick_accel(world, get_relative_ball_pos(world))
    generate_keep_points(world, state.scratch.touches)
    if world.mode != Mode.INDIRECT_FREE_KICK and norm(THEIR_GOAL - world.ball.pos) < MAX_SHOT_DISTANCE:
        generate_shots(world, state, candidates, max_accel)
    if not is_shootout(world.mode):
        generate_passes(world, state, candidates, max_accel)


@kernel
def continue_action_search(world: WorldModel, state: DecisionState, candidates: CandidateList) -> None:
    """Refine the best pass and, except at a restart, evaluate the dribbles and the hold."""
    _apply_user_values(world, state, candidates)
    max_accel = get_max_kick_accel(world, get_relative_ball_pos(world))
    refine_best_pass(world, state, candidates, max_accel)
    if not is_restart(world.mode):
        if not world.me.goalie or is_shootout(world.mode):
            generate_dribbles(world, state, candidates, max_accel)
        if world.intercept_table.opponent_step > 0:
            generate_hold(world, state, candidates)


@kernel
def select_best_action(world: WorldModel, state: DecisionState, candidates: CandidateList) -> ActionCandidate:
    """Return the candidate with the highest expected value, after both stages."""
    _apply_user_values(world, state, candidates)
    return state.scratch.best_candidate


@kernel
def _apply_user_values(world: WorldModel, state: DecisionState, candidates: CandidateList) -> None:
    if state.has_evaluator:
        _reset_best_candidates(world, state)
        rank_listed_candidates(state, candidates)


@kernel
def _reset_best_candidates(world: WorldModel, state: DecisionState) -> None:
    """Clear the best of each category, and set the overall best to the fallback: a kick towards the goal."""
    for candidate in state.scratch.best_by_category[: len(state.scratch.best_by_category) * state.tracing]:
        candidate.probability, candidate.expected_value = 0.0, -math.inf
    best_candidate = state.scratch.best_candidate
    set_candidate(best_candidate, IntentType.KICK_NOW, THEIR_GOAL, world.game.params.ball_speed_max, NO_PLAYER_INDEX, 1)
    best_candidate.expected_value, best_candidate.probability = -math.inf, 0.0


@kernel
def commit_action(world: WorldModel, state: DecisionState, candidate: ActionCandidate, intent: Intent) -> None:
    """Convert `candidate` to `intent`, and store it as the last action."""
    if candidate.intent_type == IntentType.RUN:
        set_run_intent(intent, candidate.target, world.game.params.max_dash_power, 0.0)
    else:
        receiver = (
            candidate.receiver
            if candidate.receiver != world.me.index or candidate.duration > MAX_UNANNOUNCED_DRIBBLE_STEPS
            else NO_PLAYER_INDEX
        )
        set_kick_intent(intent, candidate.intent_type, candidate.target, candidate.speed, receiver)
    state.memory.last_action, state.memory.last_action_cycle = candidate, world.cycle
    state.scratch.planned = matches_active_plan(world, state, candidate)
