"""Plan blending: the weighted mean of nearby plans' positions, as a field of offsets from the home positions.

One plan's positions suit only the constellation that it was evolved for. The mean suits any similar constellation,
varies smoothly with the ball, and is the same for every teammate. Only plans that give every player a role contribute.
"""

import msgspec
import numpy as np

from cevop.jit import kernel
from cevop.model import Floats
from soccerteam.core.records import Array, as_numpy, new
from soccerteam.formation.config import FormationConfig
from soccerteam.formation.distribution import DistributionRule, compute_distribution_distance
from soccerteam.formation.home_position import get_home_position
from soccerteam.formation.offset_field import (
    ATTACK_PHASE,
    COLUMN_COUNT,
    DEFENCE_PHASE,
    FIELD_SHAPE,
    NODE_POSITIONS,
    ROW_COUNT,
    OffsetField,
    create_zero_offsets,
    interpolate_offset,
    locate_channel,
    mirror_offsets,
)
from soccerteam.game.geometry import norm2, ramp
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE, clamp_to_pitch
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.knowledge.plan import Plan, PlanKind, Step, Strategy
from soccerteam.strategies.state import DecisionState
from soccerteam.world.world_model import WorldModel, get_role

FIELD_PERIOD = 120  # cycles for which each offset field applies, when training supplies several
PRIOR_WEIGHT = 0.2  # of a zero offset, which regularises nodes with few plans

NO_OFFSET_DISTANCE = 7.0  # distribution distance from the default, in players, at which the offsets vanish
FULL_OFFSET_DISTANCE = 4.0  # up to which they apply in full
PITCH_MARGIN = 1.5  # metres inside the pitch boundary


def blend_plans(
    base: KnowledgeBase, planned_formation: FormationConfig, planned_offsets: OffsetField, radius: float
) -> OffsetField:
    """Return the offset field of the plans in `base`, relative to `planned_formation` plus `planned_offsets`.

    A plan contributes to the nodes within `radius` metres of its ball position.
    """
    plans = as_numpy(base.plans)
    is_formation_plan = (plans["kind"] == PlanKind.FORMATION) & (plans["mode"] == Mode.PLAY_ON)
    plans = plans[is_formation_plan & (np.reshape(plans["distribution"].tolist(), (-1, 3)).sum(axis=1) > 0)]
    sums, weights = create_zero_offsets(), np.zeros(FIELD_SHAPE)
    if len(plans):
        formation = new(FormationConfig, **msgspec.structs.asdict(planned_formation))
        _accumulate_plan_offsets(
            plans, base.steps, formation, planned_offsets, new(DistributionRule), radius, sums, weights
        )
    return (sums + mirror_offsets(sums)) / (weights + mirror_offsets(weights.astype(complex)).real + PRIOR_WEIGHT)


@kernel
def _accumulate_plan_offsets(
    plans: Array[Plan],
    steps: Array[Step],
    formation: FormationConfig,
    planned_offsets: OffsetField,
    rule: DistributionRule,
    radius: float,
    sums: OffsetField,
    weights: Floats,
) -> None:
    for plan in plans:
        rule.back, rule.middle = plan.distribution.back, plan.distribution.middle
        for slot in range(PLAYER_COUNT):
            role, move = plan.roles[slot] - 1, steps[plan.first_step].moves[slot]
            if role > 0 and slot != plan.start.holder and move.strategy in (Strategy.MOVE, Strategy.MOVE_FREE):
                phase, frame_sign = (ATTACK_PHASE, 1.0) if slot < TEAM_SIZE else (DEFENCE_PHASE, -1.0)
                ball = plan.start.ball * frame_sign
                shape = formation.attack if phase == ATTACK_PHASE else formation.defence
                offset = (plan.start.players[slot] + move.offset) * frame_sign - get_home_position(
                    formation, shape, rule, role, ball
                )
                offset -= interpolate_offset(planned_offsets, phase, formation, rule, role, ball)
                channel_index, fraction = locate_channel(formation, rule, role)
                _accumulate_offset(sums[phase], weights[phase], ball, radius, channel_index, 1.0 - fraction, offset)
                _accumulate_offset(sums[phase], weights[phase], ball, radius, channel_index + 1, fraction, offset)


@kernel
def _accumulate_offset(
    sums: OffsetField,
    weights: Floats,
    ball: complex,
    radius: float,
    channel_index: int,
    channel_weight: float,
    offset: complex,
) -> None:
    for column in range(COLUMN_COUNT):
        for row in range(ROW_COUNT):
            weight = channel_weight * max(0.0, 1.0 - norm2(NODE_POSITIONS[column, row] - ball) / (radius * radius)) ** 2
            sums[column, row, channel_index] += offset * weight
            weights[column, row, channel_index] += weight


@kernel
def apply_offset_fields(world: WorldModel, state: DecisionState, offset_fields: OffsetField) -> None:
    """Add the current offset field to the home positions. `offset_fields` take turns of FIELD_PERIOD cycles."""
    formation, rule, config = state.config.formation, state.scratch.distribution_rule, state.config.plans
    if len(offset_fields) > 0 and rule.relative:
        field = offset_fields[world.time // FIELD_PERIOD % len(offset_fields)]
        phase, offset_gain = (
            (ATTACK_PHASE, config.attack_offset_gain)
            if world.attacking
            else (DEFENCE_PHASE, config.defence_offset_gain)
        )
        # offsets do not transfer to a very different distribution
        default_rule = state.memory.distribution_rules.fallback
        offset_gain *= ramp(
            float(compute_distribution_distance(rule, default_rule.back, default_rule.front)),
            NO_OFFSET_DISTANCE,
            FULL_OFFSET_DISTANCE,
        )
        for i in range(TEAM_SIZE):
            role = get_role(world, i)
            if role > 0:
                offset = interpolate_offset(field, phase, formation, rule, role, world.intercept_table.next_touch_pos)
                state.scratch.home_positions[i] = clamp_to_pitch(
                    state.scratch.home_positions[i] + offset * offset_gain, PITCH_MARGIN
                )
