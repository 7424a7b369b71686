"""What every rollout of a training run needs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cevop.model import Floats, Genes
from soccerteam.agents.team import Team
from soccerteam.matches.in_process import compile_match_kernels
from soccerteam.matches.rollout import RolloutRunner
from soccerteam.training.rollouts.clusters import ScenePool
from soccerteam.training.rollouts.fitness import compute_plan_scores, record_rollout
from soccerteam.training.rollouts.genome import TEAMS
from soccerteam.training.rollouts.library import PlanLibrary

ROLLOUT_CYCLES = 90  # of open play, at most


@dataclass(frozen=True)
class RolloutSetup:
    """The teams, scenes, value function and genomes of a run. Neither `team` nor `sparring_teams` have plans."""

    team: Team
    sparring_teams: Sequence[Team]
    pool: ScenePool
    value_weights: Floats
    library: PlanLibrary

    def play_candidates(
        self, candidates: Sequence[Genes], disabled_team: int, sparring_side: int | None, random: np.random.Generator
    ) -> Floats:
        """Play one rollout from a random scene for each row of the clusters' `candidates`, with the same player types.

        The plans of `disabled_team` (OFFENCE, DEFENCE or NO_TEAM) are left out. A random sparring team plays on
        `sparring_side`, 0 for left or 1 for right. Return `compute_plan_scores`, as [row, plan, column].
        """
        library, pool, plan_count = self.library, self.pool, len(self.library.plans)
        teams, scores = [self.team, self.team], []
        is_enabled = np.tile(np.arange(plan_count) % len(TEAMS) != disabled_team, (len(teams), 1))  # by side and plan
        if sparring_side is not None:
            teams[sparring_side] = self.sparring_teams[int(random.integers(len(self.sparring_teams)))]
            is_enabled[sparring_side] = False
        runner = RolloutRunner(teams[0], teams[1], int(random.integers(2**62)))
        for steps in library.decode_steps(candidates):
            scene_index, seed = random.choice(len(pool.scenes), p=pool.probabilities), int(random.integers(2**62))
            runner.load_scene(pool.scenes[scene_index : scene_index + 1], seed)
            bases = library.create_base(steps, is_enabled[0]), library.create_base(steps, is_enabled[1])
            record = record_rollout(runner, bases, seed, ROLLOUT_CYCLES, self.value_weights)
            scores.append(compute_plan_scores(record, 0, plan_count) + compute_plan_scores(record, 1, plan_count))
        return np.array(scores, np.float32)

    def warm_up(self) -> None:
        """Compile or load every kernel of a rollout, so that forked workers inherit them."""
        compile_match_kernels(self.team, self.team)
        runner = RolloutRunner(self.team, self.team, 0)
        runner.load_scene(self.pool.scenes[:1], 0)
        record_rollout(runner, (self.team.knowledge, self.team.knowledge), 0, 1, self.value_weights)
