"""Choosing the constellations that the match profile plans for."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from cevop.random import seed_state
from soccerteam.agents.coach import Coach
from soccerteam.agents.config import TeamConfig
from soccerteam.core.errors import UserError
from soccerteam.core.records import as_numpy, new
from soccerteam.formation.distribution import find_active_rule, set_distribution_rules
from soccerteam.formation.learned_offsets import read_offsets_or_zero
from soccerteam.formation.offset_field import OffsetField
from soccerteam.game.modes import LEFT, Mode, is_restart
from soccerteam.knowledge import kb_file
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.knowledge.plan import Constellation, Plan, PlanKind
from soccerteam.planning.constellations import sample_constellation
from soccerteam.planning.match.context import create_context
from soccerteam.planning.match.roles import create_role_plan
from soccerteam.planning.settings import PlannerSettings
from soccerteam.protocol.gamelog import read_log
from soccerteam.training.datasets.constellations import extract_constellations

STRATUM_SIZE = 7.0  # metres; side of the squares that stratify the ball position
BALANCING_EXPONENT = 0.7  # 0 keeps the observed frequencies, and 1 is uniform over the strata
SET_PLAY_WEIGHT = 2.5  # sampling weight, so that nearly every set play has a plan with a feasible kick


class RoleAssigner:
    """Assigns roles to constellations, under the distribution that the team's coach advises at a tied score."""

    def __init__(self, settings: PlannerSettings, config: TeamConfig) -> None:
        assert settings.match is not None
        self._context = create_context(config.play, settings.match, new(Plan))
        set_distribution_rules(
            self._context.decision_state.memory.distribution_rules, Coach(config.coach.rules, LEFT).advise(0)
        )

    def assign_roles(self, mode: Mode, start: Constellation) -> Plan:
        """Return a plan without steps for `start` in play mode `mode`, with its slots in role order."""
        world = self._context.world
        world.mode, world.attacking, world.intercept_table.next_touch_pos = mode, True, start.ball
        distribution_rule = find_active_rule(world, self._context.decision_state.memory.distribution_rules)
        return create_role_plan(
            mode, start, (distribution_rule.back, distribution_rule.middle, distribution_rule.front), self._context
        )


def choose_starts(
    settings: PlannerSettings, config: TeamConfig, sources: Sequence[Path], count: int, seed: int
) -> list[Plan]:
    """Return up to `count` starts from the logs and knowledge bases in `sources`, or the schemes if it is empty."""
    role_assigner = RoleAssigner(settings, config)
    if not sources:
        return [
            role_assigner.assign_roles(*sample_constellation(settings, index, seed_state(seed, index)))
            for index in range(count)
        ]
    starts = [start for path in sources for start in _read_starts(path, role_assigner)]
    if not starts:
        raise UserError("the source files contain no ball touch with all 22 players on the pitch")
    return sample_stratified(starts, count, np.random.default_rng(seed))


def load_first_offsets(sources: Sequence[Path]) -> OffsetField | None:
    """Return the learned offsets of the first knowledge base in `sources`, or None."""
    return next(
        (read_offsets_or_zero(kb_file.load_kb(path)) for path in sources if kb_file.is_knowledge_base(path)), None
    )


def get_distinct_starts(base: KnowledgeBase, role_assigner: RoleAssigner) -> list[Plan]:
    """Return one plan with roles for each distinct open-play or set-play constellation in `base`."""
    distinct = {as_numpy(plan.start.players).tobytes(): plan for plan in base.plans}
    playable = (plan for plan in distinct.values() if plan.mode == Mode.PLAY_ON or is_restart(plan.mode))
    return [
        plan if plan.kind == PlanKind.FORMATION else role_assigner.assign_roles(plan.mode, plan.start)
        for plan in playable
    ]


def sample_stratified(starts: Sequence[Plan], count: int, random: np.random.Generator) -> list[Plan]:
    """Sample up to `count` of `starts`, keeping their order, and favouring rare play modes and pitch regions."""
    if len(starts) <= count:
        return list(starts)
    balls = np.array([start.start.ball for start in starts]) / STRATUM_SIZE
    strata = np.column_stack([[start.mode for start in starts], np.floor(balls.real), np.floor(balls.imag)])
    _, stratum_indices, stratum_sizes = np.unique(strata, axis=0, return_inverse=True, return_counts=True)
    weights = stratum_sizes[stratum_indices.ravel()] ** -BALANCING_EXPONENT * np.where(
        strata[:, 0] == Mode.PLAY_ON, 1.0, SET_PLAY_WEIGHT
    )
    return [starts[i] for i in sorted(random.choice(len(starts), count, replace=False, p=weights / weights.sum()))]


def _read_starts(path: Path, role_assigner: RoleAssigner) -> Iterable[Plan]:
    if not kb_file.is_knowledge_base(path):
        return [
            role_assigner.assign_roles(observed.mode, observed.start)
            for observed in extract_constellations(read_log(path))
        ]
    return get_distinct_starts(kb_file.load_kb(path), role_assigner)
