"""The CPU cost of users' hooks: matches whose hooks read what a real one would, and change no decision."""

import dataclasses
import time
from collections.abc import Mapping, Sequence

from soccerteam.agents.agent import Agent, Decision
from soccerteam.agents.evaluator import compile_evaluator
from soccerteam.agents.team import Team
from soccerteam.matches.in_process import Match, compile_match_kernels
from soccerteam.strategies.config import FieldEvaluatorConfig
from soccerteam.strategies.evaluation.field_evaluator import evaluate_state
from soccerteam.strategies.state import ActionKind, Candidate
from soccerteam.world.world_model import WorldModel

INTERLEAVE_CYCLES = 200  # of each match in turn, so that a change in the machine's load affects all alike


class ArrayReader(Agent):
    """Reads the ball, the player and the array of opponents' positions in every off-ball cycle."""

    def off_ball(self) -> Decision:
        self.positions = self.view.ball.pos, self.view.me.pos, self.view.opponent_arrays.pos
        return super().off_ball()


class ObjectReader(Agent):
    """The same, with an object for each opponent."""

    def off_ball(self) -> Decision:
        self.positions = self.view.ball.pos, self.view.me.pos, [opponent.pos for opponent in self.view.opponents]
        return super().off_ball()


def _call_built_in_evaluator(world: WorldModel, config: FieldEvaluatorConfig, candidate: Candidate) -> float:
    if candidate.kind == ActionKind.SHOT:
        return candidate.state_value
    return evaluate_state(world, config, candidate.target, candidate.cycles)


def create_evaluator_class() -> type[Agent]:
    """Compile an evaluator that only calls the built-in one, and return a class that uses it."""

    class CompiledEvaluator(Agent):
        evaluate_candidates = compile_evaluator(_call_built_in_evaluator)

    return CompiledEvaluator


def measure_cpu_ratios(
    team: Team, classes: Sequence[type[Agent]], seed: int, params: Mapping[str, float]
) -> list[float]:
    """Return the CPU of a match of `team` with each of `classes` against `team`, relative to one without hooks."""
    compile_match_kernels(team, team)
    teams = [team, *(dataclasses.replace(team, player=agent_class, keeper=agent_class) for agent_class in classes)]
    matches, seconds = [Match(left, team, seed, params) for left in teams], [0.0] * len(teams)
    while not all(match.is_over for match in matches):
        for index, match in enumerate(matches):
            start_time = time.thread_time()
            for _ in range(INTERLEAVE_CYCLES):
                if not match.is_over:
                    match.run_cycle()
            seconds[index] += time.thread_time() - start_time
    return [hook_seconds / seconds[0] for hook_seconds in seconds[1:]]
