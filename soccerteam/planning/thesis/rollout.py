"""Rollouts of the thesis profile's candidates."""

from cevop.jit import kernel
from cevop.model import Genes
from soccerteam.core.records import Array
from soccerteam.knowledge.transition import apply_moves
from soccerteam.planning.genome import decode_step
from soccerteam.planning.problem import PlanningProblem, RolloutStep
from soccerteam.planning.rules import validate_moves


@kernel
def roll_out_candidates(candidates: Genes, problem: PlanningProblem, rollout_steps: Array[RolloutStep]) -> None:
    """Simulate and validate each of `candidates`, writing `problem.step_count` rows each to `rollout_steps`."""
    for row in range(len(candidates)):
        before, ball_lost = problem.start, False
        for step_index in range(problem.step_count):
            rollout_step = rollout_steps[row * problem.step_count + step_index]
            decode_step(candidates, row, step_index, before.holder, problem, rollout_step.step)
            apply_moves(before, rollout_step.step, problem.max_run)
            validate_moves(before, step_index, problem, rollout_step)
            ball_lost = rollout_step.ball_lost = ball_lost or not rollout_step.valid[before.holder]
            before = rollout_step.step.result
