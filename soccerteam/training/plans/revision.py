"""Revising a knowledge base from experience: credit assignment, choosing constellations to replan, and pruning."""

from collections.abc import Sequence

import numpy as np

from cevop.jit import kernel
from soccerteam.core.records import Array, allocate, as_numpy, new
from soccerteam.game.geometry import norm
from soccerteam.game.modes import Mode
from soccerteam.knowledge.base import KnowledgeBase, build_knowledge_base
from soccerteam.knowledge.lookup import compute_distance
from soccerteam.knowledge.plan import Constellation, Plan
from soccerteam.strategies.plans.selection import CREDIT_PRIOR_USES
from soccerteam.training.plans.experience import ConstellationSample, PlanUse
from soccerteam.training.plans.start_selection import RoleAssigner, sample_stratified

WEAK_RETURN_QUANTILE = 0.1  # samples with a return below this quantile are replanned, even if they had a plan
OPEN_PLAY_COVERAGE = 9  # plans per constellation: a choice of kicks, and enough to blend
SET_PLAY_COVERAGE = 24
COVERAGE_RADIUS = 6.0  # metres; the constellation distance within which a plan covers a sample


def assign_credit(base: KnowledgeBase, uses: Sequence[PlanUse]) -> KnowledgeBase:
    """Return `base` with `uses` counted. Each adds its return minus the mean return of its situation to `credit`."""
    plans = as_numpy(base.plans).copy()
    if uses:
        plan_indices = np.array([use.plan_index for use in uses])
        returns = np.array([use.discounted_return for use in uses])
        _, situation_indices, situation_counts = np.unique(
            [use.situation for use in uses], return_inverse=True, return_counts=True
        )
        baselines = np.bincount(situation_indices, returns) / situation_counts
        plans["uses"] += np.bincount(plan_indices, minlength=len(plans))
        plans["credit"] += np.bincount(plan_indices, returns - baselines[situation_indices], len(plans))
    return KnowledgeBase(plans, base.steps, base.metadata)


def inherit_statistics(base: KnowledgeBase, previous: KnowledgeBase) -> KnowledgeBase:
    """Return `base` with `uses` and `credit` from each plan of `previous` with the same start and first receiver."""

    def get_opening_key(source: KnowledgeBase, plan: Plan) -> tuple[bytes, int]:
        return as_numpy(plan.start.players).round(2).tobytes(), int(source.get_steps(plan)[0].result.holder)

    statistics = {get_opening_key(previous, plan): (plan.uses, plan.credit) for plan in previous.plans}
    updated = KnowledgeBase(as_numpy(base.plans).copy(), base.steps, base.metadata)
    for plan in updated.plans:
        plan.uses, plan.credit = statistics.get(get_opening_key(base, plan), (0, 0.0))
    return updated


def to_starts(samples: Sequence[ConstellationSample], role_assigner: RoleAssigner) -> list[Plan]:
    """Return a plan without steps, with its slots in role order, for each of `samples`."""

    def to_constellation(sample: ConstellationSample) -> Constellation:
        players = [complex(*player) for player in sample.players]
        return new(Constellation, ball=complex(*sample.ball), players=players, holder=sample.holder)

    return [role_assigner.assign_roles(Mode(sample.mode), to_constellation(sample)) for sample in samples]


def select_weak_starts(
    samples: Sequence[ConstellationSample], starts: Sequence[Plan], count: int, random: np.random.Generator
) -> list[Plan]:
    """Sample up to `count` of `starts`, one per entry of `samples`, that had no plan or a low return."""
    return_threshold = np.quantile([sample.discounted_return for sample in samples], WEAK_RETURN_QUANTILE)
    weak = [
        start
        for start, sample in zip(starts, samples, strict=True)
        if not sample.covered or sample.discounted_return < return_threshold
    ]
    return sample_stratified(weak, count, random)


def prune_plans(base: KnowledgeBase, starts: Sequence[Plan], max_plans: int) -> KnowledgeBase:
    """Return at most `max_plans` plans of `base` that cover `starts`, selected greedily by mean credit.

    An unused plan has credit 0. A plan that covers none of `starts` is kept if it has been used, for rare situations.
    """
    plans, observed_starts = as_numpy(base.plans), allocate(Plan, len(starts))
    for index, start in enumerate(starts):
        observed_starts[index] = start
    remaining_coverage = np.where(
        as_numpy(observed_starts)["mode"] == Mode.PLAY_ON, OPEN_PLAY_COVERAGE, SET_PLAY_COVERAGE
    )
    ranked_indices = np.argsort(-plans["credit"] / (plans["uses"] + CREDIT_PRIOR_USES), kind="stable").tolist()
    kept = [
        index for index in ranked_indices if _claim_coverage(base.plans[index], observed_starts, remaining_coverage)
    ][:max_plans]
    return build_knowledge_base(
        [(base.plans[index], base.get_steps(base.plans[index])) for index in sorted(kept)], base.metadata
    )


@kernel
def _claim_coverage(plan: Plan, observed_starts: Array[Plan], remaining_coverage: Array[int]) -> bool:
    """Return whether `plan` is needed, and decrement `remaining_coverage` for each start that it covers."""
    covers_any = needed = False
    for index, observed in enumerate(observed_starts):
        is_near = observed.mode == plan.mode and norm(observed.start.ball - plan.start.ball) < COVERAGE_RADIUS
        if is_near and compute_distance(plan.start, observed.start, 1.0) < COVERAGE_RADIUS:
            covers_any, needed = True, needed or remaining_coverage[index] > 0
            remaining_coverage[index] -= 1
    return needed or (not covers_any and plan.uses > 0)
