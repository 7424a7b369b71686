"""The list of all candidates of one search, for `View.options` and for a user's field evaluator."""

from cevop.jit import kernel
from soccerteam.skills.intent import IntentType
from soccerteam.strategies.on_ball.candidates import compute_success_value, rank_candidate
from soccerteam.strategies.state import ActionCandidate, ActionKind, CandidateList, CandidateStatus, DecisionState
from soccerteam.world.world_model import NO_PLAYER_INDEX, WorldModel


@kernel
def _get_action_kind(world: WorldModel, action: ActionCandidate) -> int:
    if action.receiver == NO_PLAYER_INDEX:
        return ActionKind.HOLD.value if action.intent_type == IntentType.HOLD else ActionKind.SHOT.value
    return ActionKind.DRIBBLE.value if action.receiver == world.me.index else ActionKind.PASS.value


@kernel
def list_candidate(world: WorldModel, state: DecisionState, candidates: CandidateList) -> None:
    """Add the current candidate to `candidates` if it has just been evaluated. An empty list disables this."""
    scratch = state.scratch
    terms, action = scratch.current_terms, scratch.current_candidate
    has_space = scratch.feasible_count + scratch.intercepted_count < len(candidates)
    if has_space and state.tracing and terms.status != CandidateStatus.NONE:
        terms.kind, terms.action = _get_action_kind(world, action), action
        terms.receiver = action.receiver + 1 if terms.kind == ActionKind.PASS else 0
        terms.target, terms.speed, terms.probability = action.target, action.speed, action.probability
        if terms.status == CandidateStatus.FEASIBLE:
            candidates[scratch.feasible_count] = terms
            scratch.feasible_count += 1
        else:
            scratch.intercepted_count += 1
            candidates[len(candidates) - scratch.intercepted_count] = terms
    terms.status = CandidateStatus.NONE


@kernel
def rank_listed_candidates(state: DecisionState, candidates: CandidateList) -> None:
    """Rank the feasible `candidates` in their original order, after a change to their `state_value`."""
    for candidate in candidates[: state.scratch.feasible_count]:
        candidate.action.success_value = compute_success_value(candidate)
        rank_candidate(state, candidate.action, candidate)
