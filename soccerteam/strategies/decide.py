"""The decision stage of a cycle: from the world model to an intent."""

from cevop.jit import kernel
from soccerteam.core.records import Array
from soccerteam.formation.formation_table import FormationTable
from soccerteam.formation.offset_field import OffsetField
from soccerteam.game.modes import is_restart
from soccerteam.game.pitch import clamp_to_pitch
from soccerteam.knowledge.lookup import NO_PLAN, IndexCell
from soccerteam.knowledge.plan import Plan, Step
from soccerteam.skills.ball_search import search_for_ball
from soccerteam.skills.intent import Intent
from soccerteam.strategies.home_positions import assign_home_positions
from soccerteam.strategies.off_ball.goalkeeper import decide_goalie, try_catch
from soccerteam.strategies.off_ball.positioning import decide_off_ball
from soccerteam.strategies.on_ball.search import (
    commit_action,
    continue_action_search,
    select_best_action,
    start_action_search,
)
from soccerteam.strategies.plans.cluster_plans import apply_cluster_plan
from soccerteam.strategies.plans.execution import update_active_plan, update_possession_signal
from soccerteam.strategies.plans.selection import diagnose_skipped_kick
from soccerteam.strategies.set_plays.decide import decide_set_play, should_kick_now
from soccerteam.strategies.state import CandidateList, DecisionStage, DecisionState, SkipReason
from soccerteam.world.world_model import NO_PLAN_SIGNAL, Situation, WorldModel


@kernel
def decide_intents(
    worlds: Array[WorldModel],
    states: Array[DecisionState],
    intents: Array[Intent],
    candidate_lists: Array[CandidateList],
    plans: Array[Plan],
    steps: Array[Step],
    plan_cells: Array[IndexCell],
    offset_fields: OffsetField,
    formation_tables: Array[FormationTable],
) -> int:
    """Write the decision for each of `worlds` to the matching element of `intents`.

    All agents share the read-only knowledge base (`plans`, `steps`, `plan_cells`), `offset_fields` and
    `formation_tables`. Return the number of agents that have paused for a user's hook, at their `scratch.stage`.
    Until that is 0, the next call resumes those agents and skips the others.
    """
    is_resuming = _count_paused_agents(states) > 0
    for i in range(len(worlds)):
        world, state, intent, candidates = worlds[i], states[i], intents[i], candidate_lists[i]
        scratch = state.scratch
        while scratch.stage != DecisionStage.COMPLETE or not is_resuming:
            if scratch.stage == DecisionStage.COMPLETE:
                scratch.planned = scratch.is_planned_sprint = False
                scratch.skip_reason = SkipReason.NONE
                assign_home_positions(world, state, formation_tables, offset_fields)
                scratch.stage = DecisionStage.HOME_POSITION
            elif scratch.stage == DecisionStage.HOME_POSITION:
                _apply_home_shift(world, state)
                intent.plan_signal = _update_plan(world, state, plans, steps, plan_cells)
                scratch.stage = DecisionStage.COMPLETE
                if not _try_decide_without_kick(world, state, intent):
                    start_action_search(world, state, candidates)
                    scratch.stage = DecisionStage.FIRST_CANDIDATES
            elif scratch.stage == DecisionStage.FIRST_CANDIDATES:
                continue_action_search(world, state, candidates)
                scratch.stage = DecisionStage.LAST_CANDIDATES
            else:
                _decide_kick(world, state, candidates, intent)
                scratch.stage = DecisionStage.COMPLETE
            has_hook = state.has_home_hook if scratch.stage == DecisionStage.HOME_POSITION else state.has_evaluator
            if has_hook or scratch.stage == DecisionStage.COMPLETE:
                break
    return _count_paused_agents(states)


@kernel
def _count_paused_agents(states: Array[DecisionState]) -> int:
    paused_count = 0
    for i in range(len(states)):
        paused_count += states[i].scratch.stage != DecisionStage.COMPLETE
    return paused_count


@kernel
def _apply_home_shift(world: WorldModel, state: DecisionState) -> None:
    home_positions, index = state.scratch.home_positions, world.me.index
    if state.scratch.home_shift != 0j:
        home_positions[index] = clamp_to_pitch(home_positions[index] + state.scratch.home_shift, 0.0)


@kernel
def _update_plan(
    world: WorldModel, state: DecisionState, plans: Array[Plan], steps: Array[Step], plan_cells: Array[IndexCell]
) -> int:
    """Select or advance the active plan, and apply its runs. Return the plan signal to say."""
    signal = update_active_plan(world, state, plans, steps, plan_cells) if len(plans) > 0 else NO_PLAN_SIGNAL
    if state.memory.active_plan.plan_index == NO_PLAN:
        return update_possession_signal(world, state)
    if state.memory.active_plan.is_cluster_plan:
        apply_cluster_plan(world, state)
    return signal


@kernel
def _decide_kick(world: WorldModel, state: DecisionState, candidates: CandidateList, intent: Intent) -> None:
    """Set `intent` to the search's best action, unless the taker of a restart should wait."""
    candidate = select_best_action(world, state, candidates)
    if should_kick_now(world, state, candidate):
        commit_action(world, state, candidate, intent)
        if is_restart(world.mode) and state.memory.active_plan.has_move and not state.scratch.planned:
            state.scratch.skip_reason = diagnose_skipped_kick(world, state)


@kernel
def _try_decide_without_kick(world: WorldModel, state: DecisionState, intent: Intent) -> bool:
    """Set `intent` and return True, or return False if the on-ball action search must decide."""
    if search_for_ball(world, intent):
        return True
    if world.situation == Situation.SET_PLAY:
        return not decide_set_play(world, state, intent)
    if world.me.goalie and try_catch(world, intent):
        return True
    if world.situation == Situation.ON_BALL:
        return False
    if world.me.goalie:
        decide_goalie(world, state, intent)
    else:
        decide_off_ball(world, state, intent)
    return True
