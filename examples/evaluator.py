"""A field evaluator at compiled speed:  soccerteam match --left examples.evaluator:Wide"""

from soccerteam.agents.agent import Agent
from soccerteam.agents.evaluator import compile_evaluator
from soccerteam.strategies.config import FieldEvaluatorConfig
from soccerteam.strategies.evaluation.field_evaluator import evaluate_state
from soccerteam.strategies.state import ActionKind, Candidate
from soccerteam.world.world_model import WorldModel

WIDTH_VALUE = 0.05  # goals for having the ball on a touchline, before the opponents' penalty area


def evaluate_width(world: WorldModel, config: FieldEvaluatorConfig, candidate: Candidate) -> float:
    """Return the built-in value of the state after `candidate`, plus a bonus for its distance from the x axis."""
    if candidate.kind == ActionKind.SHOT:
        return candidate.state_value
    value = evaluate_state(world, config, candidate.target, candidate.cycles)
    if candidate.target.real < 36:
        value += WIDTH_VALUE * abs(candidate.target.imag) / 34
    return value


class Wide(Agent):
    """Builds up along the wings."""

    evaluate_candidates = compile_evaluator(evaluate_width)
