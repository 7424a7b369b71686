"""Limits of a knowledge base. Kernels do no bounds checks, so these are enforced on every load and save."""

from pathlib import Path

import numpy as np

from soccerteam.core.errors import UserError
from soccerteam.core.records import as_numpy
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.knowledge.plan import NO_SLOT, PlanKind, Strategy

MAX_PLANS = 100_000
MAX_STEPS = 30  # per plan
MAX_COORDINATE = 300.0  # metres, on either axis, for a position or an offset
MAX_PRIORITY = 255
MAX_BONUS = 10.0  # goals
MAX_EXTRA = 100.0  # metres of marking range, or dash power
MAX_DELAY = 100  # cycles
PLAN_MODES = (
    Mode.PLAY_ON,
    Mode.KICK_OFF,
    Mode.KICK_IN,
    Mode.FREE_KICK,
    Mode.INDIRECT_FREE_KICK,
    Mode.CORNER_KICK,
    Mode.GOAL_KICK,
    Mode.PENALTY_READY,
)


def validate_knowledge_base(base: KnowledgeBase, path: Path) -> None:
    """Raise UserError, naming `path`, if any field of `base` is out of range."""
    plans, steps = as_numpy(base.plans), as_numpy(base.steps)
    if len(plans) > MAX_PLANS:
        raise UserError(f"{path}: more than the limit of {MAX_PLANS:,} plans")
    if not np.isin(plans["mode"], PLAN_MODES).all():
        raise UserError(f"{path}: a plan has a play mode that cannot be planned")
    moves = steps["moves"]
    points = [plans["start"]["ball"], plans["start"]["players"], steps["result"]["ball"], steps["result"]["players"]]
    coordinates = np.concatenate([part.ravel() for part in (*points, moves["offset"])]).view(np.float64)
    bounds = {
        "number of steps": (plans["step_count"], 1, MAX_STEPS),
        "first step": (plans["first_step"], 0, len(steps) - plans["step_count"]),
        "holder at the start": (plans["start"]["holder"], 0, TEAM_SIZE - 1),
        "role": (plans["roles"], 0, TEAM_SIZE),
        "distribution": (np.array(plans["distribution"].tolist()), 0, TEAM_SIZE - 1),
        "kind": (plans["kind"], min(PlanKind), max(PlanKind)),
        "radius": (plans["radius"], 0.0, MAX_COORDINATE),
        "priority": (plans["priority"], 0, MAX_PRIORITY),
        "bonus": (steps["bonus"], 0.0, MAX_BONUS),
        "delay": (steps["delay"], 0, MAX_DELAY),
        "extra mark range or power": (np.r_[steps["extra_mark_range"], steps["extra_power"]], -MAX_EXTRA, MAX_EXTRA),
        "number of uses": (plans["uses"], 0, 2**63 - 1),
        "credit": (plans["credit"], np.finfo(float).min, np.finfo(float).max),
        "strategy": (moves["strategy"], min(Strategy), max(Strategy)),
        "subject": (moves["subject"], NO_SLOT, TEAM_SIZE - 1),
        "holder": (steps["result"]["holder"], NO_SLOT, TEAM_SIZE - 1),
        "position or offset": (coordinates, -MAX_COORDINATE, MAX_COORDINATE),
    }
    for name, (values, low, high) in bounds.items():
        if not ((low <= values) & (values <= high)).all():
            raise UserError(f"{path}: a plan's {name} is out of range")
