"""Improving one given plan by rollouts: its moves keep their strategies, and their distances evolve."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from cevop.coevolution import Coevolution
from cevop.model import Domain, Floats, Genes, Parameters, Population
from cevop.random import seed_state
from cevop.remedies.distribution import Distribution
from soccerteam.core.executor import Executor
from soccerteam.core.records import as_numpy
from soccerteam.game.modes import LEFT
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.knowledge import kb_file
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.knowledge.metadata import read_metadata
from soccerteam.knowledge.plan import CLUSTER_KINDS, Strategy
from soccerteam.knowledge.transition import DEFAULT_MAX_RUN, apply_cluster_moves, apply_moves
from soccerteam.reports.rehearsal import TRIALS_PER_PLAYER_TYPES, Rehearsal
from soccerteam.training.rollouts.evolution import FITNESS_PER_GOAL, MAX_FITNESS
from soccerteam.training.rollouts.fitness import record_rollout
from soccerteam.training.rollouts.genome import GENE_UNIT, RANGE_SIGMAS

BLOCK_COUNT = 4  # per generation, each of TRIALS_PER_PLAYER_TYPES candidates
GENE_SIGMA = 25  # decimetres
LEARNING_RATE = 0.8
ROLLOUT_CYCLES = 40  # of open play
FIRST_TRAINING_TRIAL = 10**6  # trials below this number are left for rehearsals, which then use fresh seeds


class PlanImprovement:
    """Evolves the distances of the moves that the plan of `rehearsal` gives its own team."""

    def __init__(self, rehearsal: Rehearsal, executor: Executor) -> None:
        self._rehearsal, self._executor = rehearsal, executor
        weights = read_metadata(kb_file.load_kb(kb_file.SHIPPED_PLANS_PATH), "value_weights", list[float])
        self._weights, moves = np.array(weights), as_numpy(rehearsal.base.steps)["moves"]
        is_own_slot = (np.arange(moves.shape[1]) < TEAM_SIZE) == (rehearsal.side == LEFT)
        self._is_evolved = ((moves["strategy"] != Strategy.MOVE) | (moves["offset"] != 0)) & is_own_slot

    def evolve_plan(self, generations: Iterable[int], generation_count: int) -> KnowledgeBase:
        """Return the plan after `generation_count` generations. `generations` counts them, and may show progress."""
        domain = Domain(
            [Population("moves", [[0]] * max(1, self._is_evolved.sum()))], [], {0: RANGE_SIGMAS * GENE_SIGMA}
        )
        size, limit, breeding = BLOCK_COUNT * TRIALS_PER_PLAYER_TYPES, generation_count + 1, Distribution(LEARNING_RATE)
        parameters = Parameters(size, patience=limit, generations=limit, stride=1 / RANGE_SIGMAS)
        run = Coevolution(domain, parameters, seed_state(self._rehearsal.seed), breeding=breeding)
        for generation in generations:
            candidates, first_trial = run.ask(), FIRST_TRAINING_TRIAL + generation * size
            gains = self._run_trials(partial(self._play_candidate, candidates, first_trial), size)
            run.tell((0.5 + FITNESS_PER_GOAL * gains[None]).clip(0.0, MAX_FITNESS))
        return self._decode_plan(breeding.get_centre())

    def compare_plans(self, improved: KnowledgeBase, trial_count: int) -> Floats:
        """Return what `improved` gains over the given plan, in goals, in each of `trial_count` fresh trials."""
        bases = improved, self._rehearsal.base
        return np.asarray(np.subtract(*(self._run_trials(partial(self._play_trial, b), trial_count) for b in bases)))

    def _run_trials(self, play_trial: Callable[[int], float], count: int) -> Floats:
        warm_up = partial(self._play_trial, self._rehearsal.base, 0)
        return np.array(list(self._executor.map_ordered(play_trial, count, warm_up, TRIALS_PER_PLAYER_TYPES)))

    def _play_candidate(self, candidates: Genes, first_trial: int, index: int) -> float:
        return self._play_trial(self._decode_plan(candidates[index]), first_trial + index)

    def _play_trial(self, base: KnowledgeBase, number: int) -> float:
        runner, side = self._rehearsal.load_trial(number), self._rehearsal.side
        left, right = (base, runner.match.runtimes[side == LEFT].agents.team.knowledge)[::side]
        gains = record_rollout(runner, (left, right), number, ROLLOUT_CYCLES, self._weights).gains[-1]
        return float(side * (gains[0] - gains[1]))

    def _decode_plan(self, genes: Genes) -> KnowledgeBase:
        original = self._rehearsal.base
        base = KnowledgeBase(original.plans, as_numpy(original.steps).copy())
        vars(base)["index"], plan, offsets = original.index, base.plans[0], as_numpy(base.steps)["moves"]["offset"]
        changes = (genes[:, 1] + 1j * genes[:, 2])[: self._is_evolved.sum()] * GENE_UNIT
        offsets[self._is_evolved] = (offsets[self._is_evolved] + changes).round(2)
        before = plan.start
        for step in base.steps:
            if plan.kind in CLUSTER_KINDS:
                apply_cluster_moves(plan.start, step)
            else:
                apply_moves(before, step, DEFAULT_MAX_RUN)
            before = step.result
        return base
