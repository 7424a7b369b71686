"""One run of the match profile: from a constellation with roles to the plan with the highest value in goals."""

import zlib
from collections.abc import Sequence
from functools import partial
from typing import Any

import msgspec
import numpy as np

from cevop.model import Domain, Floats, Parameters, Population
from cevop.random import RandomState, seed_state
from cevop.rivalry import Rivalry
from soccerteam.core.records import as_numpy, new
from soccerteam.formation.offset_field import OffsetField, create_zero_offsets
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.knowledge.plan import NO_SLOT, Plan, Strategy
from soccerteam.planning.batch import Batch
from soccerteam.planning.criteria import OPTIONAL_CRITERIA, Criterion, FitnessEvaluator
from soccerteam.planning.genome import POPULATIONS, compute_grid_ranges
from soccerteam.planning.match.context import RolloutContext, create_context
from soccerteam.planning.match.positioning import OUTFIELD_COUNT
from soccerteam.planning.match.rollout import ALL_SLOTS_MASK, roll_out_match_candidates
from soccerteam.planning.problem import PlanningProblem, create_problem
from soccerteam.planning.remedies import compute_behaviour, create_ranking
from soccerteam.planning.result import PlannerRun
from soccerteam.planning.settings import PlannerSettings
from soccerteam.strategies.config import PlayConfig

OFFENCE, DEFENCE = COMPETING_POPULATIONS = ("offensive_players", "defensive_players")
FITNESS_ROWS = [POPULATIONS.index(name) for name in COMPETING_POPULATIONS]
# Repeated entries weight the sampling.
BALL_STRATEGIES = (Strategy.PASS, Strategy.PASS, Strategy.PASS, Strategy.MOVE, Strategy.SHOOT_GOAL)


def _broadcast_plan_field(batch: Batch, field: str) -> Floats:
    return np.repeat(as_numpy(batch.rollout_steps)["evaluation"][field][:: batch.settings.steps], batch.settings.steps)


def _score_value(batch: Batch, sign: float) -> Floats:
    return 0.5 + 0.5 * sign * _broadcast_plan_field(batch, "plan_value")


def _score_shape(batch: Batch, field: str, cost: float) -> Floats:
    return 1.0 - 0.5 * cost * _broadcast_plan_field(batch, field)


class PlanSearch:
    """The competitive coevolution for one constellation, run one generation at a time."""

    def __init__(
        self,
        coevolution: Rivalry,
        evaluator: FitnessEvaluator,
        settings: PlannerSettings,
        problem: PlanningProblem,
        context: RolloutContext,
    ) -> None:
        self.coevolution, self._evaluator, self._context = coevolution, evaluator, context
        self._batch, self._champion = Batch(problem, settings, len(coevolution.ask())), Batch(problem, settings, 1)

    def run_generation(self) -> None:
        """Roll out and evaluate the current candidates, and produce the next generation."""
        batch = self._batch
        roll_out_match_candidates(self.coevolution.ask(), batch.problem, self._context, batch.rollout_steps)
        # The behaviour descriptor uses the first step only, since later steps may not be executed.
        self.coevolution.tell(self._evaluator.compute_local_fitness(batch)[FITNESS_ROWS], compute_behaviour(batch, 1))

    def roll_out_champion(self) -> Batch:
        """Return the rollout of the best plan so far. The batch is reused by the next call."""
        roll_out_match_candidates(
            self.coevolution.champion[None], self._champion.problem, self._context, self._champion.rollout_steps
        )
        return self._champion


class MatchPlanner:
    """The match profile's planner.

    `play_config` gives the home positions, and the field evaluator and risk model that score kicks. `learned_offsets`
    are the offsets from those positions that training found best.
    """

    def __init__(
        self,
        settings: PlannerSettings,
        play_config: PlayConfig,
        extra_criteria: Sequence[Criterion] = (),
        learned_offsets: OffsetField | None = None,
    ) -> None:
        assert settings.match is not None
        self.settings, self.play_config, self._match_settings = settings, play_config, settings.match
        self._learned_offsets: Any = create_zero_offsets() if learned_offsets is None else learned_offsets
        self.alternative_count = self._match_settings.alternatives
        criteria = [
            Criterion("worth", OFFENCE, partial(_score_value, sign=1.0)),
            Criterion(
                "shape",
                OFFENCE,
                partial(_score_shape, field="attack_shape_error", cost=self._match_settings.attack_shape),
            ),
            Criterion("worth", DEFENCE, partial(_score_value, sign=-1.0)),
            Criterion(
                "shape",
                DEFENCE,
                partial(_score_shape, field="defence_shape_error", cost=self._match_settings.defence_shape),
            ),
            *(criterion for criterion in OPTIONAL_CRITERIA if getattr(settings.criteria, criterion.name).enabled),
            *extra_criteria,
        ]
        self._evaluator = FitnessEvaluator(criteria)
        ball_strategies = (Strategy.PASS,) if self._match_settings.absolute else BALL_STRATEGIES
        attackers = Population(OFFENCE, [*[(Strategy.MOVE,)] * OUTFIELD_COUNT, *[ball_strategies] * settings.steps])
        defenders = Population(DEFENCE, [(Strategy.MOVE, Strategy.COVER_CLOSEST)] * OUTFIELD_COUNT)
        self.domain = Domain([attackers, defenders], [], compute_grid_ranges(settings))
        self._parameters = Parameters(**msgspec.structs.asdict(settings.evolution))

    def create_search(
        self, domain: Domain, problem: PlanningProblem, context: RolloutContext, random_state: RandomState
    ) -> PlanSearch:
        """Return a new search over `domain` for `problem`, which draws from `random_state`."""
        match_settings, ranking = self._match_settings, create_ranking(self.settings)
        coevolution = Rivalry(
            domain, self._parameters, random_state, match_settings.past_champions, match_settings.last_word, ranking
        )
        return PlanSearch(coevolution, self._evaluator, self.settings, problem, context)

    def run(self, seed: int, start: Plan, alternative: int) -> PlannerRun:
        """Evolve a plan for `start`. Each `alternative` index allows a different set of first receivers."""
        centimetres = np.rint(as_numpy(start.start.players).view(float) * 100).astype("<i2")
        # Seed with the constellation, so that a stored plan can be reproduced independently of the others.
        random_state = seed_state(seed, zlib.crc32(centimetres.tobytes()) * TEAM_SIZE + alternative)
        return self.evolve_plan(
            start, random_state, sum(1 << slot for slot in range(alternative, TEAM_SIZE, self.alternative_count))
        )

    def evolve_plan(self, start: Plan, random_state: RandomState, first_receivers: int = ALL_SLOTS_MASK) -> PlannerRun:
        """Evolve steps for the constellation, mode, roles and distribution of `start`, drawing from `random_state`.

        `first_receivers` is a bit mask of slots. The run converges if it finds a feasible kick.
        """
        plan = new(
            Plan,
            kind=start.kind,
            start=start.start,
            mode=start.mode,
            roles=start.roles,
            distribution=start.distribution,
        )
        problem = create_problem(self.settings, plan.mode, plan.start)
        context = create_context(self.play_config, self._match_settings, plan)
        context.learned_offsets = self._learned_offsets
        context.first_receivers = first_receivers
        search = self.create_search(self.domain, problem, context, random_state)
        while not search.coevolution.finished:
            search.run_generation()

        champion, history = search.roll_out_champion(), np.array(search.coevolution.history)
        plan_length = champion.rollout_steps[0].evaluation.plan_length
        steps = np.ascontiguousarray(as_numpy(champion.rollout_steps)["step"][: max(1, plan_length)])
        converged = plan_length > 0 and (not self._match_settings.absolute or steps[-1].result.holder == NO_SLOT)
        return PlannerRun(
            plan, steps, bool(converged), history, self._evaluator.compute_named_scores(champion), COMPETING_POPULATIONS
        )
