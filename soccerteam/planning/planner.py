"""One CEVOP run: from a constellation to a plan."""

from collections.abc import Sequence

import msgspec
import numpy as np

from cevop.checks import check_instance, check_integer
from cevop.coevolution import Coevolution
from cevop.jit import kernel
from cevop.model import Parameters
from cevop.random import RandomState, seed_state
from soccerteam.core.records import Array, allocate, as_numpy, new
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import TEAM_SIZE, THIRD_X
from soccerteam.game.senses import quantize_linear
from soccerteam.knowledge.plan import NO_SLOT, Constellation, Plan, Step, Strategy
from soccerteam.planning.batch import Batch
from soccerteam.planning.constellations import sample_constellation
from soccerteam.planning.criteria import Criterion, FitnessEvaluator, get_enabled_criteria
from soccerteam.planning.genome import build_domain
from soccerteam.planning.problem import PlanningProblem, RolloutStep, create_problem
from soccerteam.planning.remedies import compute_behaviour, create_pairing, create_ranking
from soccerteam.planning.result import PlannerRun
from soccerteam.planning.settings import PlannerSettings
from soccerteam.planning.thesis.rollout import roll_out_candidates


class Planner:
    """The thesis profile's planner. `extra_criteria` apply in addition to those that `settings` enables."""

    def __init__(self, settings: PlannerSettings, extra_criteria: Sequence[Criterion] = ()) -> None:
        for criterion in extra_criteria:
            check_instance("each of extra_criteria", criterion, Criterion)
        self.settings = settings
        self.criteria = [*get_enabled_criteria(settings), *extra_criteria]
        self._domain = build_domain(settings)
        self._parameters = Parameters(**msgspec.structs.asdict(settings.evolution))

    def run(self, seed: int, number: int) -> PlannerRun:
        """Sample constellation `number` of `seed` and evolve a plan for it. Runs are independent of each other."""
        check_integer("seed", seed, 0)
        check_integer("number", number, 0)
        random_state = seed_state(seed, number)
        mode, constellation = sample_constellation(self.settings, number, random_state)
        return self.evolve_plan(new(Plan, mode=mode, start=constellation), random_state)

    def evolve_plan(self, start: Plan, random_state: RandomState) -> PlannerRun:
        """Evolve steps for the constellation and mode of `start`, drawing from `random_state`."""
        mode, constellation = Mode(start.mode), start.start
        problem = create_problem(self.settings, mode, constellation)
        evaluator = FitnessEvaluator(
            [criterion for criterion in self.criteria if criterion.at_penalty or mode != Mode.PENALTY_READY]
        )
        pairing, ranking = create_pairing(self.settings), create_ranking(self.settings)
        evolution = Coevolution(self._domain, self._parameters, random_state, pairing=pairing, ranking=ranking)
        batches: dict[int, Batch] = {}  # by the number of candidates, which a remedy may vary
        while not evolution.finished:
            candidates = evolution.ask()
            if len(candidates) not in batches:
                batches[len(candidates)] = Batch(problem, self.settings, len(candidates))
            batch = batches[len(candidates)]
            roll_out_candidates(candidates, problem, batch.rollout_steps)
            evolution.tell(evaluator.compute_local_fitness(batch), compute_behaviour(batch, self.settings.steps))

        champion = Batch(problem, self.settings, 1)
        roll_out_candidates(evolution.champion[None], problem, champion.rollout_steps)
        plan = new(Plan, start=constellation, mode=mode, distribution=_compute_distribution(constellation))
        steps = allocate(Step, self.settings.steps)
        _extract_steps(champion.rollout_steps, problem, steps)
        return PlannerRun(
            plan, steps, evolution.converged, np.array(evolution.history), evaluator.compute_named_scores(champion)
        )


@kernel
def _extract_steps(rollout_steps: Array[RolloutStep], problem: PlanningProblem, steps: Array[Step]) -> None:
    """Copy `rollout_steps` to `steps`. A receiver runs to the ball regardless of its gene, so store that move."""
    before, grid = problem.start, problem.grid
    for index, step in enumerate(steps):
        steps[index] = rollout_steps[index].step
        if step.result.holder != before.holder and step.result.holder != NO_SLOT:
            move, displacement = step.moves[step.result.holder], step.result.ball - before.players[step.result.holder]
            move.strategy = Strategy.MOVE_FREE
            move.offset = complex(quantize_linear(displacement.real, grid), quantize_linear(displacement.imag, grid))
        before = step.result


def _compute_distribution(start: Constellation) -> tuple[int, int, int]:
    """Return the number of outfield attackers in the back, middle and front acting areas."""
    xs = as_numpy(start.players).real[1:TEAM_SIZE].tolist()
    back, front = sum(x < -THIRD_X for x in xs), sum(x > THIRD_X for x in xs)
    return back, len(xs) - back - front, front
