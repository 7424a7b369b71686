"""The plans of all clusters as one knowledge base, for each candidate of a generation."""

from collections.abc import Sequence

import numpy as np
import numpy.typing as npt

from cevop.model import Genes
from soccerteam.agents.config import TeamConfig
from soccerteam.core.records import allocate, as_numpy
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.knowledge.lookup import build_index
from soccerteam.knowledge.plan import Plan, Step
from soccerteam.training.rollouts.clusters import Cluster
from soccerteam.training.rollouts.genome import TEAMS, PlanGenome, Steps


class PlanLibrary:
    """The genomes of all `clusters`. Plan 2k of its knowledge bases is cluster k's attack, and 2k + 1 its defence."""

    def __init__(self, clusters: Sequence[Cluster], config: TeamConfig) -> None:
        self.genomes = [PlanGenome(cluster, config) for cluster in clusters]
        self.plans = as_numpy(allocate(Plan, len(TEAMS) * len(clusters)))
        self.plans[:] = np.concatenate([as_numpy(genome.plans) for genome in self.genomes])
        self.plans["first_step"] = self.plans["step_count"].cumsum() - self.plans["step_count"]
        self._index = build_index(self.plans)

    def decode_steps(self, candidates: Sequence[Genes]) -> Steps:
        """Return the steps of all plans, for equally many `candidates` of each cluster."""
        steps = as_numpy(allocate(Step, len(candidates[0]) * self.plans["step_count"].sum())).reshape(
            len(candidates[0]), -1
        )
        for index, plan in enumerate(self.plans):
            cluster, team = divmod(index, len(TEAMS))
            span = slice(plan.first_step, plan.first_step + plan.step_count)
            steps[:, span] = self.genomes[cluster].decode_steps(candidates[cluster], team)
        return steps

    def create_base(self, steps: Steps, is_enabled: npt.NDArray[np.bool_]) -> KnowledgeBase:
        """Return the knowledge base with one candidate's `steps`, with only the plans of `is_enabled` in use."""
        plans = self.plans.copy()
        plans["radius"] *= is_enabled
        base = KnowledgeBase(plans, steps)
        vars(base)["index"] = self._index
        return base
