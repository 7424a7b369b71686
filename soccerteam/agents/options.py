"""The candidates of the on-ball search, as Python values."""

from dataclasses import dataclass
from typing import Any, Literal

from soccerteam.agents.field_selection import Column, select_fields
from soccerteam.skills.intent import IntentType
from soccerteam.strategies.state import ActionKind, Candidate

OptionKind = Literal["shot", "pass", "dribble", "hold"]
Rejection = Literal["outvalued", "intercepted"]
OPTION_KINDS: dict[int, OptionKind] = {
    ActionKind.SHOT: "shot",
    ActionKind.PASS: "pass",
    ActionKind.DRIBBLE: "dribble",
    ActionKind.HOLD: "hold",
}
OPTION_FIELDS = select_fields(
    Candidate,
    lambda candidate: [
        *(candidate[name] for name in ("kind", "receiver", "target", "probability")),
        candidate["action"]["expected_value"],
        candidate["speed"],
        candidate["action"]["intent_type"],
        *(candidate[name] for name in ("cycles", "state_value")),
        candidate["action"]["success_value"],
        *(candidate[name] for name in ("loss_point", "loss_cost", "bonus")),
    ],
)


@dataclass(slots=True, unsafe_hash=True)
class OptionView:
    """An action candidate from the on-ball search. `intents.take` executes it.

    worth = chance * success_value - (1 - chance) * loss_cost + bonus, all in goals.
    """

    kind: OptionKind
    receiver: int | None  # the unum, for a pass
    target: complex  # where the ball is next touched, or crosses the goal line
    chance: float  # success probability
    worth: float  # expected value
    speed: float  # of the ball, in metres per cycle
    aim: IntentType  # the skill that executes it
    cycles: int  # until the state that is evaluated
    state_value: float  # the field evaluator's value of that state
    success_value: float  # `state_value`, adjusted for a fast pass, a dribble or the time that the ball has been held
    loss_point: complex  # where the ball would most likely be lost
    loss_cost: float
    bonus: float  # for matching the last action, a pass request, the plan or a hint
    rejection: Rejection | None  # why it is not in `view.options`


def split_candidates(candidates: Column, scratch: Column) -> tuple[Column, Column]:
    """Return views of (the feasible, the intercepted) entries of a `CandidateList`, given its `DecisionScratch`."""
    intercepted_start = len(candidates) - int(scratch["intercepted_count"])
    return candidates[: int(scratch["feasible_count"])], candidates[intercepted_start:]


def list_best_options(feasible: Column) -> list[OptionView]:
    """Return the best of the `feasible` candidates for each kind and receiver, by descending expected value."""
    rows = feasible.view(OPTION_FIELDS)
    return [_create_option(rows.item(index), None) for index in _rank_candidates(feasible)[0]]


def list_rejected_options(feasible: Column, intercepted: Column) -> list[OptionView]:
    """Return the other `feasible` candidates by descending expected value, and then the `intercepted` ones."""
    rows = feasible.view(OPTION_FIELDS).tolist()
    return [_create_option(rows[index], "outvalued") for index in _rank_candidates(feasible)[1]] + [
        _create_option(row, "intercepted") for row in intercepted.view(OPTION_FIELDS).tolist()
    ]


def _rank_candidates(candidates: Column) -> tuple[list[int], list[int]]:
    """Return (indices of the best candidate for each kind and receiver, all other indices), each best first."""
    categories = list(zip(candidates["kind"].tolist(), candidates["receiver"].tolist(), strict=True))
    probabilities = candidates["probability"].tolist()
    best_indices: dict[tuple[int, int], int] = {}
    other_indices = []
    for index in (-candidates["action"]["expected_value"]).argsort(kind="stable").tolist():
        if best_indices.setdefault(categories[index], index) != index or probabilities[index] == 0.0:
            other_indices.append(index)
    return [index for index in best_indices.values() if probabilities[index] > 0.0], other_indices


def _create_option(row: tuple[Any, ...], rejection: Rejection | None) -> OptionView:
    kind, receiver, target, probability, value, speed, intent_type, *terms = row
    action = OPTION_KINDS[kind], receiver or None, target, probability, value, speed, IntentType(intent_type)
    return OptionView(*action, *terms, rejection=rejection)  # type: ignore[misc]
