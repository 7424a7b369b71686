"""Conversion of declarations and solutions to and from AgentCom objects. Criteria are code, and are never sent."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from cevop.agentcom.language import AgentComError, MessageObject
from cevop.agents import Agent, Criterion, Plan, Solution

NIL = "NIL"


def encode_agent(agent: Agent) -> MessageObject:
    """Return the Agent object for `agent`, without its criteria."""
    parts = [
        *(_encode_numbers("Kind", str(int(kind)), [int(limit)]) for kind, limit in agent.steps.items()),
        _encode_numbers("Length", agent.name, agent.length),
        _encode_numbers("Goal", agent.name, map(float, agent.goal)),
        *([] if agent.plan is None else [_encode_plan(agent.name, agent.plan)]),
    ]
    return MessageObject("Agent", agent.name, parts=tuple(parts))


def decode_agent(agent: MessageObject, criteria: Sequence[Criterion]) -> Agent:
    """Return the declaration in the object `agent`, with `criteria` attached. Raise AgentComError if malformed."""
    with _wrap_decode_errors(agent):
        (length,), (goal,) = _find_parts(agent, "Length"), _find_parts(agent, "Goal")
        min_length, max_length = map(int, length.values)
        steps = {int(kind.name): int(kind.values[0]) for kind in _find_parts(agent, "Kind")}
        plan = next(map(_decode_plan, _find_parts(agent, "Plan")), None)
        return Agent(agent.name, steps, (min_length, max_length), criteria, _decode_floats(goal), plan)


def encode_solution(kind: str, solution: Solution) -> MessageObject:
    """Return `solution` as an object of `kind` (Offer or Agreement)."""
    plans = (_encode_plan(name, plan) for name, plan in solution.plans.items())
    scores = (_encode_numbers("Scores", name, map(float, scores)) for name, scores in solution.scores.items())
    return MessageObject(kind, NIL, parts=(*plans, *scores))


def decode_solution(solution: MessageObject) -> Solution:
    """Return the plans and scores in the object `solution`. Raise AgentComError if malformed."""
    with _wrap_decode_errors(solution):
        return Solution(
            {plan.name: _decode_plan(plan) for plan in _find_parts(solution, "Plan")},
            {scores.name: _decode_floats(scores) for scores in _find_parts(solution, "Scores")},
        )


def _encode_plan(name: str, plan: Plan) -> MessageObject:
    steps = tuple(_encode_numbers("Step", str(index), map(int, step)) for index, step in enumerate(plan, 1))
    return MessageObject("Plan", name, () if steps else (NIL,), steps)


def _decode_plan(plan: MessageObject) -> Plan:
    return [tuple(map(int, step.values)) for step in _find_parts(plan, "Step")]


def _encode_numbers(kind: str, name: str, numbers: Iterable[float]) -> MessageObject:
    return MessageObject(kind, name, tuple(map(str, numbers)) or (NIL,))


def _decode_floats(numbers: MessageObject) -> list[float]:
    return [float(word) for word in numbers.values if word != NIL]


def _find_parts(parent: MessageObject, kind: str) -> list[MessageObject]:
    return [part for part in parent.parts if part.kind == kind]


@contextmanager
def _wrap_decode_errors(parent: MessageObject) -> Iterator[None]:
    try:
        yield
    except (ValueError, IndexError) as error:
        raise AgentComError(f"the {parent.kind} is malformed: {str(error)[:200]}") from error
