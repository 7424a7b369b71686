"""The formation: each player's home position, computed from the distribution and the ball position.

All teammates derive the same positions without communication. Points are in metres, in the team's frame.
"""

from cevop.jit import kernel
from soccerteam.core.records import Array
from soccerteam.formation.config import FormationConfig, FormationLine, FormationShape, ValuesByBallX
from soccerteam.formation.distribution import DistributionRule
from soccerteam.game.geometry import clamp
from soccerteam.game.pitch import HALF_LENGTH, HALF_WIDTH, TEAM_SIZE, THIRD_X, clamp_to_pitch
from soccerteam.world.world_model import WorldModel, get_role

BACK_LINE, MIDDLE_LINE, FRONT_LINE = 0, 1, 2
MAX_LINE_WIDTH = 2.0 * HALF_WIDTH - 12.0  # metres between the ends of a line
MAX_ROW_SIZE = 5  # a line with more players is staggered in two rows
DEEP_BACK_LINE_SIZE = 6  # each back-line player beyond this count moves the whole team back
RETREAT_PER_EXTRA_BACK = 5.0  # metres

# Subtracted from a table's length, to keep an interpolation index inside the last interval.
LAST_INTERVAL_OFFSET = 1.001
ABSOLUTE_LINE_SPACING = 30.0  # metres between the lines, for a rule that is not relative
ABSOLUTE_BALL_ATTRACTION_X = 0.2  # fraction of the ball's x that those lines follow
ROW_STAGGER = 5.0  # metres along x between the two rows of a staggered line
STAGGERED_SPACING_RATIO = 0.6  # of the line's normal spacing
PITCH_MARGIN = 2.5  # metres inside the pitch boundary


@kernel
def get_line_index(rule: DistributionRule, role: int) -> int:
    """Return BACK_LINE, MIDDLE_LINE or FRONT_LINE for `role` under `rule`."""
    if rule.by_player:
        return rule.line_indices[role]
    return BACK_LINE if role <= rule.back else MIDDLE_LINE if role <= rule.back + rule.middle else FRONT_LINE


@kernel
def _interpolate_by_ball_x(table: ValuesByBallX, ball_x: float) -> float:
    fractional_index = clamp((ball_x + HALF_LENGTH) / THIRD_X, 0.0, len(table) - LAST_INTERVAL_OFFSET)
    lower_index = int(fractional_index)
    return table[lower_index] + (table[lower_index + 1] - table[lower_index]) * (fractional_index - lower_index)


@kernel
def _compute_line_x(line: FormationLine, line_index: int, relative: bool, ball_x: float) -> float:
    relative_x = _interpolate_by_ball_x(line.x, ball_x)
    if relative:
        return relative_x
    absolute_x = (line_index - MIDDLE_LINE) * ABSOLUTE_LINE_SPACING + ABSOLUTE_BALL_ATTRACTION_X * ball_x
    return min(absolute_x, relative_x) if line_index == BACK_LINE else absolute_x  # the back line stays behind the ball


@kernel
def get_rank_in_line(formation: FormationConfig, rule: DistributionRule, role: int) -> tuple[int, int]:
    """Return (number of players to the left of `role` in its line, size of that line)."""
    line_index, count, rank = get_line_index(rule, role), 0, 0
    if rule.by_player:
        return rule.ranks[role], (rule.back, rule.middle, rule.front)[line_index]
    for other_role in range(1, TEAM_SIZE):
        if get_line_index(rule, other_role) == line_index:
            count += 1
            rank += (formation.lateral_order[other_role - 1], other_role) < (formation.lateral_order[role - 1], role)
    return rank, count


@kernel
def get_mirrored_role(formation: FormationConfig, rule: DistributionRule, role: int) -> int:
    """Return the outfield role that is symmetric to `role` about the x axis."""
    rank, count = get_rank_in_line(formation, rule, role)
    for other_role in range(1, TEAM_SIZE):
        if (
            get_line_index(rule, other_role) == get_line_index(rule, role)
            and get_rank_in_line(formation, rule, other_role)[0] == count - 1 - rank
        ):
            return other_role
    return role


@kernel
def get_home_position(
    formation: FormationConfig, shape: FormationShape, rule: DistributionRule, role: int, ball: complex
) -> complex:
    """Return the home position of outfield `role`, 1 to 10, in `shape` under `rule`, with the ball at `ball`."""
    line_index, (rank, count) = get_line_index(rule, role), get_rank_in_line(formation, rule, role)
    line = shape.back if line_index == BACK_LINE else shape.middle if line_index == MIDDLE_LINE else shape.front
    x = _compute_line_x(line, line_index, rule.relative, ball.real) + shape.x_offsets[role - 1]
    x -= RETREAT_PER_EXTRA_BACK * max(0, rule.back - DEEP_BACK_LINE_SIZE) * rule.relative
    spacing = _interpolate_by_ball_x(line.spacing, ball.real)
    if count > MAX_ROW_SIZE:
        x = x + (rank % 2) * (-ROW_STAGGER if line_index == FRONT_LINE else ROW_STAGGER)
        spacing = STAGGERED_SPACING_RATIO * spacing
    y = (rank - 0.5 * (count - 1)) * min(spacing, MAX_LINE_WIDTH / max(1, count - 1))
    return clamp_to_pitch(complex(x, y + line.ball_attraction_y * ball.imag), PITCH_MARGIN)


@kernel
def update_home_positions(
    world: WorldModel, formation: FormationConfig, rule: DistributionRule, home_positions: Array[complex]
) -> None:
    """Fill `home_positions` by teammate index. The goalie's entry is its current position."""
    shape = formation.attack if world.attacking else formation.defence
    for i in range(TEAM_SIZE):
        role = get_role(world, i)
        home_positions[i] = (
            get_home_position(formation, shape, rule, role, world.intercept_table.next_touch_pos)
            if role
            else world.players[i].pos
        )
