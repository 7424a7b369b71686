"""Raw server commands, for a hook to return instead of an intent. The team's view control and say are skipped.

Angles are in degrees relative to the body. `neck` is the moment of an additional turn_neck.
"""

from soccerteam.agents.agent import Decision, DecisionKind


def dash(power: float, direction: float = 0.0, neck: float = 0.0) -> Decision:
    """Dash with `power`, from 0 to 100, in `direction`."""
    return _create_manual_decision("bare_dash", power, direction, neck)


def turn(moment: float, neck: float = 0.0) -> Decision:
    """Turn the body by `moment`, which the server reduces for inertia."""
    return _create_manual_decision("bare_turn", 0.0, moment, neck)


def kick(power: float, direction: float, neck: float = 0.0) -> Decision:
    """Kick with `power`, from 0 to 100, in `direction`."""
    return _create_manual_decision("bare_kick", power, direction, neck)


def _create_manual_decision(kind: DecisionKind, power: float, direction: float, neck: float) -> Decision:
    return Decision(
        kind, power=round(power, 2), is_manual=True, direction=round(direction, 2), turn_neck=round(neck, 2)
    )
