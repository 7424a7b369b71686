"""Reading plans from YAML. `yaml_writer` writes them."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from soccerteam.core import yamlfile
from soccerteam.core.errors import UserError
from soccerteam.core.records import Array, allocate, as_numpy, assign, new
from soccerteam.game.geometry import clamp
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.knowledge import kb_file
from soccerteam.knowledge.base import KnowledgeBase, build_knowledge_base
from soccerteam.knowledge.limits import validate_knowledge_base
from soccerteam.knowledge.plan import (
    CLUSTER_KINDS,
    NO_SLOT,
    Constellation,
    Plan,
    PlanKind,
    Step,
    Strategy,
    derive_plan_kinds,
)
from soccerteam.knowledge.transition import DEFAULT_MAX_RUN, apply_cluster_moves, apply_moves
from soccerteam.knowledge.yaml_schema import CLUSTER_STEP_KEYS, ConstellationSpec, PlansDocument, PlanSpec, StepSpec

T = TypeVar("T")
MAX_FILE_BYTES = 20_000_000
KICK_STRATEGIES = (Strategy.PASS, Strategy.SHOOT_GOAL)
# Positions of the players that `start` omits: a 4-3-3 in the team's own frame, with the ball at the centre.
DEFAULT_POSITIONS = (
    -50,
    -22 - 6j,
    -22 + 6j,
    -20 - 18j,
    -20 + 18j,
    -14,
    -10 - 10j,
    -10 + 10j,
    -2 - 20j,
    -2 + 20j,
    -4 + 9j,
)


def load_plans(path: Path) -> KnowledgeBase:
    """Load `path` as YAML if it has a YAML suffix, and otherwise as a .kb file."""
    return load_yaml_plans(path) if path.suffix.lower() in (".yaml", ".yml") else kb_file.load_kb(path)


def load_yaml_plans(path: Path) -> KnowledgeBase:
    """Read and validate the YAML plans at `path`, computing the positions and step results that they omit."""
    document = yamlfile.load_yaml(path, PlansDocument, max_bytes=MAX_FILE_BYTES)
    entries = []
    for index, spec in enumerate(document.plans):
        try:
            plan = _build_plan(spec)
            entries.append((plan, _build_steps(spec.steps, plan)))
        except UserError as error:
            raise UserError(f"{path}: plan {index}: {error}") from error
    try:
        metadata = msgspec.json.decode(msgspec.json.encode(document.origin))
    except TypeError as error:
        raise UserError(f"{path}: `origin` may only contain strings, numbers, lists and mappings") from error
    base = build_knowledge_base(entries, metadata)
    derive_plan_kinds(base.plans)
    validate_knowledge_base(base, path)
    return base


def _build_plan(spec: PlanSpec) -> Plan:
    plan = new(Plan, mode=Mode[spec.mode.name], distribution=spec.distribution, uses=spec.uses, credit=spec.credit)
    plan.priority = spec.priority
    if sum(spec.distribution) not in (0, TEAM_SIZE - 1):
        raise UserError(f"the distribution must add up to {TEAM_SIZE - 1}, not {sum(spec.distribution)}")
    if spec.cluster:
        plan.kind = PlanKind.ATTACK if spec.cluster.team == "offence" else PlanKind.DEFENCE
        plan.radius = spec.cluster.radius
        if not any(spec.distribution):
            raise UserError("a plan with a `cluster` needs the `distribution` that its players' numbers refer to")
    start, ball = plan.start, complex(*spec.start.ball)
    shift = complex(clamp(ball.real / 2, -25.0, 25.0), ball.imag / 4)  # outfield players follow the ball
    for slot, position in enumerate(DEFAULT_POSITIONS):
        start.players[slot] = position + shift * (slot > 0)
        start.players[TEAM_SIZE + slot] = -position + shift * (slot > 0)
    _fill_constellation(spec.start, start)
    for slot, entry in _iterate_slots(spec.start.offence, spec.start.defence):
        plan.roles[slot] = entry.role or 0
    if spec.start.holder is None:
        numbers = spec.start.offence or range(2, TEAM_SIZE + 1)
        start.holder = min(numbers, key=lambda number: abs(start.players[number - 1] - ball)) - 1
    if start.holder + 1 not in spec.start.offence:
        start.players[start.holder] = ball
    return plan


def _build_steps(specs: list[StepSpec], plan: Plan) -> Array[Step]:
    steps, before = allocate(Step, len(specs)), plan.start
    as_numpy(steps)["moves"]["strategy"] = Strategy.MOVE  # with no offset: no instruction
    for step_number, (spec, step) in enumerate(zip(specs, steps, strict=True), start=1):
        if before.holder == NO_SLOT:
            raise UserError(f"step {step_number} follows a shot, which ends a plan")
        for slot, entry in _iterate_slots(spec.offence, spec.defence):
            move = step.moves[slot]
            move.strategy, move.offset = Strategy[entry.strategy.name], complex(entry.dx, entry.dy)
            move.subject = _to_slot(entry.subject)
            if move.strategy in KICK_STRATEGIES and slot != before.holder:
                raise UserError(f"step {step_number}: only attacker {before.holder + 1} can kick, as the ball holder")
            if move.strategy == Strategy.COVER_CLOSEST and slot < TEAM_SIZE:
                raise UserError(f"step {step_number}: cover_closest is for the defence")
        cluster_values = {key: getattr(spec, key) for key in CLUSTER_STEP_KEYS}
        if plan.kind in CLUSTER_KINDS:
            step.result.ball = complex(*spec.target) if spec.target else before.ball
            assign(step, cluster_values)
            apply_cluster_moves(plan.start, step)
        elif spec.target or any(cluster_values.values()):
            raise UserError(f"step {step_number}: target, {', '.join(CLUSTER_STEP_KEYS)} need a `cluster`")
        else:
            apply_moves(before, step, DEFAULT_MAX_RUN)
        if spec.result:
            _fill_constellation(spec.result, step.result)
        before = step.result
    return steps


def _fill_constellation(spec: ConstellationSpec, constellation: Constellation) -> None:
    constellation.ball, constellation.holder = complex(*spec.ball), _to_slot(spec.holder)
    for slot, position in _iterate_slots(spec.offence, spec.defence):
        constellation.players[slot] = complex(position.x, position.y)


def _to_slot(number: int | None) -> int:
    return NO_SLOT if number is None else number - 1


def _iterate_slots(offence: dict[int, T], defence: dict[int, T]) -> Iterator[tuple[int, T]]:
    for first_slot, team in ((0, offence), (TEAM_SIZE, defence)):
        for number, item in team.items():
            yield first_slot + number - 1, item
