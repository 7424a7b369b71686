"""In-process timing of the agents' decisions, which no command reports separately."""

import time
from typing import Any

import numpy as np

from cevop.jit import kernel
from soccerteam.agents.team import Team
from soccerteam.core.records import Array, as_numpy
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.knowledge.lookup import NO_PLAN, IndexCell, build_index
from soccerteam.knowledge.plan import Plan, Step
from soccerteam.matches.in_process import Match, compile_match_kernels
from soccerteam.strategies.plans.execution import select_any_plan
from soccerteam.strategies.state import DecisionState
from soccerteam.world.world_model import WorldModel

SAMPLE_INTERVAL = 100  # cycles
PLAN_OFFSET_STDDEV = 2.0  # metres, between a copied plan and its original
REPEAT_COUNT = 7


class DecisionTimer:
    """Plays one self-play match of `team`, timing its decisions and sampling its world models."""

    def __init__(self, team: Team, seed: int, params: dict[str, float]) -> None:
        compile_match_kernels(team, team)
        match, worlds, decision_states, cycle = Match(team, team, seed, params), [], [], 0
        self.max_cycle_seconds = 0.0  # thread CPU seconds for one cycle of one team
        while not match.is_over:
            match.step_simulator()
            for runtime in match.runtimes:
                start_time = time.thread_time()
                runtime.agents.think()
                self.max_cycle_seconds = max(self.max_cycle_seconds, time.thread_time() - start_time)
            if (cycle := cycle + 1) % SAMPLE_INTERVAL == 0:
                worlds.append(as_numpy(match.left.agents.worlds).copy())
                decision_states.append(as_numpy(match.left.agents.decision_states).copy())
        self._worlds: Any = np.concatenate(worlds, dtype=worlds[0].dtype)
        self._decision_states: Any = np.concatenate(decision_states, dtype=decision_states[0].dtype)

    def measure_lookup_seconds(self, knowledge_base: KnowledgeBase) -> float:
        """Return the mean CPU seconds of a plan lookup in `knowledge_base`, in the fastest of REPEAT_COUNT passes."""
        index, durations = build_index(knowledge_base.plans), []
        for _ in range(REPEAT_COUNT):
            start_time = time.thread_time()
            _look_up_plans(self._worlds, self._decision_states, knowledge_base.plans, knowledge_base.steps, index)
            durations.append(time.thread_time() - start_time)
        return min(durations) / len(self._worlds)


def replicate_plans(knowledge_base: KnowledgeBase, copy_count: int, seed: int) -> KnowledgeBase:
    """Return `knowledge_base` with `copy_count` copies of each plan, each translated by a random offset."""
    plans = np.tile(as_numpy(knowledge_base.plans), copy_count)
    steps = np.tile(as_numpy(knowledge_base.steps), copy_count)
    plans["first_step"] += np.repeat(np.arange(copy_count) * len(knowledge_base.steps), len(knowledge_base.plans))
    offsets = np.random.default_rng(seed).normal(0.0, PLAN_OFFSET_STDDEV, 2 * len(plans)).view(complex)
    for constellations, offset in (
        (plans["start"], offsets),
        (steps["result"], np.repeat(offsets, plans["step_count"])),
    ):
        constellations["ball"] += offset
        constellations["players"] += offset[:, None]
    return KnowledgeBase(plans, steps, knowledge_base.metadata)


@kernel
def _look_up_plans(
    worlds: Array[WorldModel],
    decision_states: Array[DecisionState],
    plans: Array[Plan],
    steps: Array[Step],
    index: Array[IndexCell],
) -> int:
    """Return the number of `worlds` for which a plan is found."""
    hit_count = 0
    for i in range(len(worlds)):
        hit_count += select_any_plan(worlds[i], decision_states[i], plans, steps, index)[0] != NO_PLAN
    return hit_count
