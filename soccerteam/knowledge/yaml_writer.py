"""Writing plans as YAML that `yaml_reader` loads without loss."""

from collections.abc import Sequence
from typing import Any

import yaml

from soccerteam.core.records import new
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.knowledge.plan import CLUSTER_KINDS, NO_SLOT, Constellation, Move, Plan, PlanKind, Step, Strategy
from soccerteam.knowledge.transition import DEFAULT_MAX_RUN, apply_moves
from soccerteam.knowledge.yaml_schema import CLUSTER_STEP_KEYS


def to_yaml(base: KnowledgeBase) -> str:
    """Return the plans and metadata of `base` as a YAML document."""
    document = {"origin": base.metadata, "plans": [_encode_plan(base, plan) for plan in base.plans]}
    return yaml.dump(document, Dumper=yaml.CSafeDumper, sort_keys=False, default_flow_style=None, width=120)


def _encode_plan(base: KnowledgeBase, plan: Plan) -> dict[str, Any]:
    steps, before, is_cluster_plan = [], plan.start, plan.kind in CLUSTER_KINDS
    cluster = {"team": "offence" if plan.kind == PlanKind.ATTACK else "defence", "radius": float(plan.radius)}
    for step in base.get_steps(plan):
        steps.append(_encode_cluster_step(step) if is_cluster_plan else _encode_step(before, step))
        before = step.result
    return {
        "mode": Mode(plan.mode).name.lower(),
        **({"cluster": cluster} if is_cluster_plan else {}),
        "distribution": [int(plan.distribution.back), int(plan.distribution.middle), int(plan.distribution.front)],
        "uses": int(plan.uses),
        "credit": float(plan.credit),
        **({"priority": int(plan.priority)} if plan.priority else {}),
        "start": _encode_constellation(plan.start, list(plan.roles)),
        "steps": steps,
    }


def _encode_cluster_step(step: Step) -> dict[str, Any]:
    values = {key: getattr(step, key).item() for key in CLUSTER_STEP_KEYS if getattr(step, key)}
    return {
        "target": _encode_point(step.result.ball),
        **values,
        **_group_by_team([_encode_move(move) for move in step.moves]),
    }


def _encode_step(before: Constellation, step: Step) -> dict[str, Any]:
    encoded: dict[str, Any] = _group_by_team([_encode_move(move) for move in step.moves])
    default_step = new(Step, moves=step.moves)
    apply_moves(before, default_step, DEFAULT_MAX_RUN)
    if default_step.result != step.result:  # planned with a non-default run distance
        encoded["result"] = _encode_constellation(step.result, [0] * len(step.moves))
    return encoded


def _encode_constellation(constellation: Constellation, roles: Sequence[int]) -> dict[str, Any]:
    positions_and_roles = zip(constellation.players, roles, strict=True)
    return {
        "ball": _encode_point(constellation.ball),
        "holder": None if constellation.holder == NO_SLOT else int(constellation.holder) + 1,
        **_group_by_team(
            [_encode_point(player) + ([int(role)] if role else []) for player, role in positions_and_roles]
        ),
    }


def _encode_move(move: Move) -> list[Any]:
    """Return the list form of `move`, which is empty for a player with no instruction."""
    if move.strategy == Strategy.MOVE and move.offset == 0 and move.subject == NO_SLOT:
        return []
    subject = [] if move.subject == NO_SLOT else [int(move.subject) + 1]
    return [Strategy(move.strategy).name.lower(), *_encode_point(move.offset), *subject]


def _encode_point(point: complex) -> list[float]:
    return [int(value) if value.is_integer() else float(value) for value in (point.real, point.imag)]


def _group_by_team(rows: list[list[Any]]) -> dict[str, dict[int, list[Any]]]:
    teams = {"offence": rows[:TEAM_SIZE], "defence": rows[TEAM_SIZE:]}
    return {name: {number: row for number, row in enumerate(team, start=1) if row} for name, team in teams.items()}
