"""A smooth field of offsets from the formation's home positions, as a function of the ball position.

It is indexed by *channel*, not by role, so that one field serves every distribution. Each line has three channels:
left, centre and right. A player between two channels interpolates them. Offsets are in metres, in the team's frame.
"""

import numpy as np
import numpy.typing as npt

from cevop.jit import kernel
from soccerteam.formation.config import FormationConfig
from soccerteam.formation.distribution import DistributionRule
from soccerteam.formation.home_position import LAST_INTERVAL_OFFSET, get_line_index, get_rank_in_line
from soccerteam.game.geometry import clamp
from soccerteam.game.pitch import HALF_LENGTH

OffsetField = npt.NDArray[np.complex128]  # of FIELD_SHAPE, or a stack of such arrays

ATTACK_PHASE, DEFENCE_PHASE = 0, 1
LINE_COUNT, CHANNELS_PER_LINE = 3, 3
NODE_SPACING = 10.5  # metres
COLUMN_COUNT, ROW_COUNT = 11, 7
FIELD_SHAPE = (2, COLUMN_COUNT, ROW_COUNT, LINE_COUNT * CHANNELS_PER_LINE)  # [phase, column, row, channel]
GRID_ORIGIN = complex(-HALF_LENGTH, -NODE_SPACING * (ROW_COUNT // 2))
NODE_POSITIONS = GRID_ORIGIN + NODE_SPACING * np.add.outer(np.arange(COLUMN_COUNT), 1j * np.arange(ROW_COUNT))


def create_zero_offsets() -> OffsetField:
    """Return a new offset field of zeros."""
    return np.zeros(FIELD_SHAPE, np.complex128)


def mirror_offsets(offsets: OffsetField) -> OffsetField:
    """Return `offsets` reflected about the x axis."""
    by_line = offsets.reshape(*FIELD_SHAPE[:-1], LINE_COUNT, CHANNELS_PER_LINE)
    return by_line[:, :, ::-1, :, ::-1].conj().reshape(FIELD_SHAPE)


@kernel
def locate_channel(formation: FormationConfig, rule: DistributionRule, role: int) -> tuple[int, float]:
    """Return (index of the channel to the left of outfield `role`, fraction of the distance to the next channel)."""
    rank, count = get_rank_in_line(formation, rule, role)
    lateral_coordinate = 1.0 if count == 1 else rank / (count - 1) * (CHANNELS_PER_LINE - 1)
    left_channel = min(int(lateral_coordinate), CHANNELS_PER_LINE - 2)
    return get_line_index(rule, role) * CHANNELS_PER_LINE + left_channel, lateral_coordinate - left_channel


@kernel
def interpolate_offset(
    offsets: OffsetField, phase: int, formation: FormationConfig, rule: DistributionRule, role: int, ball: complex
) -> complex:
    """Return the offset of outfield `role`, in metres, with the ball at `ball` in `phase` (attack or defence)."""
    grid_point = (ball - GRID_ORIGIN) * (1.0 / NODE_SPACING)
    (channel_index, fraction) = locate_channel(formation, rule, role)
    x = clamp(grid_point.real, 0.0, COLUMN_COUNT - LAST_INTERVAL_OFFSET)
    y = clamp(grid_point.imag, 0.0, ROW_COUNT - LAST_INTERVAL_OFFSET)
    total = 0j
    for column in range(int(x), int(x) + 2):
        for row in range(int(y), int(y) + 2):
            offset = (
                offsets[phase, column, row, channel_index] * (1.0 - fraction)
                + offsets[phase, column, row, channel_index + 1] * fraction
            )
            total += offset * ((1.0 - abs(x - column)) * (1.0 - abs(y - row)))
    return total
