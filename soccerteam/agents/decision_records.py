"""Conversion between a `Decision` and the records that the kernels read."""

import cmath
from typing import Any

from soccerteam.agents.agent import Decision, DecisionKind
from soccerteam.agents.field_selection import Column
from soccerteam.agents.messages import encode_text
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.game.senses import ViewWidth
from soccerteam.skills.intent import IntentType
from soccerteam.world.world_model import NO_PLAYER_INDEX

DECISION_KINDS: list[DecisionKind] = [intent_type.name.lower() for intent_type in IntentType]  # type: ignore[misc]
INTENT_TYPES = {kind: intent_type for intent_type, kind in enumerate(DECISION_KINDS)}
TEAMMATE_INDICES = {None: NO_PLAYER_INDEX} | {index + 1: index for index in range(TEAM_SIZE)}
LOOK_TARGETS = {index: index for index in range(NO_PLAYER_INDEX, PLAYER_COUNT)}
VIEW_WIDTHS = {None: 0} | {width.name.lower(): width.value for width in ViewWidth}
FIELD_CHOICES: dict[str, dict[Any, int]] = {
    "kind": INTENT_TYPES,
    "receiver": TEAMMATE_INDICES,
    "attention": TEAMMATE_INDICES,
    "look_target": LOOK_TARGETS,
    "view_width": VIEW_WIDTHS,
}


def read_decision(intent_values: tuple[Any, ...]) -> Decision:
    """Return the decision for the field values of an `Intent`."""
    intent_type, target, speed, power, tolerance, receiver, *options = intent_values
    receiver_unum = None if receiver == NO_PLAYER_INDEX else receiver + 1
    return Decision(DECISION_KINDS[intent_type], target, speed, power, tolerance, receiver_unum, *options)


def write_decision(
    decision: Decision, source: str, index: int, intents: Column, view_requests: Column, communication_states: Column
) -> None:
    """Write `decision` for the agent at `index`. `source` names it in errors, after which nothing has been written.

    Non-finite numbers and invalid indices are rejected, because kernels do not check array bounds.
    """
    if not isinstance(decision, Decision):
        raise TypeError(f"{source} must be an intent or a command, got {decision!r}")
    try:
        intent_type, receiver = INTENT_TYPES[decision.kind], TEAMMATE_INDICES[decision.receiver]
        look_target, view_width = LOOK_TARGETS[decision.look_target], VIEW_WIDTHS[decision.view_width]
        attention_index = TEAMMATE_INDICES[decision.attention]
    except KeyError:
        name = next(name for name, choices in FIELD_CHOICES.items() if getattr(decision, name) not in choices)
        raise ValueError(f"the {name} of {source} must be one of {list(FIELD_CHOICES[name])}: {decision}") from None
    target, neck_target, neck_angle, focus_target = (
        decision.target, decision.neck_target, decision.neck_angle, decision.focus_target,
    )  # fmt: skip
    speed, power, tolerance = decision.speed, decision.power, decision.tolerance
    real_sum = speed + power + tolerance + decision.direction + decision.turn_neck + (neck_angle or 0.0)
    if isinstance(real_sum, complex):
        raise TypeError(f"{source} has a point in place of a speed, power, distance or angle: {decision}")
    if not cmath.isfinite(real_sum + target + (neck_target or 0j) + (focus_target or 0j)):
        raise ValueError(f"{source} contains a number that is not finite: {decision}")
    text_code = 0 if decision.message is None else encode_text(decision.message)
    intents[index] = (
        intent_type, target, speed, power, tolerance, receiver, look_target, decision.requests_pass, decision.foul,
        decision.is_manual, decision.direction, decision.turn_neck, decision.plan_signal,
    )  # fmt: skip
    view_requests[index] = (
        view_width, neck_target is not None, neck_target or 0j, neck_angle is not None, neck_angle or 0.0,
        focus_target is not None, focus_target or 0j,
    )  # fmt: skip
    communication_states["requested_attention"][index] = attention_index + 1
    if text_code:
        communication_states["pending_text"][index], communication_states["text_age"][index] = text_code, 0
