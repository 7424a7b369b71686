"""A team's formations in the league's form: its files, and its line-based formation sampled on a grid."""

import numpy as np
import numpy.typing as npt

from cevop.jit import kernel
from soccerteam.agents.team import Team
from soccerteam.core.records import Array, allocate, as_numpy, assign
from soccerteam.formation.formation_set import parse_formations
from soccerteam.formation.formation_table import FormationTable, Points
from soccerteam.formation.home_position import get_home_position, get_line_index, get_mirrored_role, get_rank_in_line
from soccerteam.formation.offset_field import OffsetField
from soccerteam.formation.player_formation import LINE_TYPES, Formation, Role, RoleSide, Sample, round_point
from soccerteam.game.pitch import HALF_LENGTH, HALF_WIDTH, TEAM_SIZE
from soccerteam.strategies.home_positions import assign_home_positions
from soccerteam.strategies.set_plays.decide import KICK_OFF_FORMATION_BALL
from soccerteam.strategies.set_plays.restarts import get_legal_kick_off_position
from soccerteam.strategies.state import DecisionState
from soccerteam.world.world_model import WorldModel

# 117 samples. Every second column is a knot of the lines' tables.
GRID_BALLS = np.add.outer(
    np.linspace(-HALF_LENGTH, HALF_LENGTH, 13), 1j * np.linspace(-HALF_WIDTH, HALF_WIDTH, 9)
).ravel()
GOALIE_POSITION = -50.0 + 0j  # metres; the goalie follows no formation, but a file needs a position
ROLE_NAMES = (("CenterBack", "SideBack"), ("CenterHalf", "SideHalf"), ("CenterForward", "SideForward"))  # by line


def collect_formations(team: Team) -> dict[str, Formation]:
    """Return the formations of `team` by their key in `formations`.

    Where the team plays its lines in open play or before a kick-off, those are sampled for 4-3-3, with their offsets.
    """
    assert not isinstance(team.config.formations, str)
    files = parse_formations(team.config.formations)
    sampled_keys = [key for key in ("attack", "defence") if not files.get(key, files.get("normal"))]
    if not files.get("before_kick_off", "defence" not in sampled_keys):
        sampled_keys.append("before_kick_off")
    formations = {key: _sample_lines(team, key) for key in sampled_keys}
    return formations | {key: formation for key, formation in files.items() if formation}


def _sample_lines(team: Team, key: str) -> Formation:
    worlds, states = allocate(WorldModel, len(GRID_BALLS)), allocate(DecisionState, 1)
    assign(states[0], {"config": team.config.play})
    as_numpy(worlds)["attacking"] = key == "attack"
    as_numpy(worlds)["intercept_table"]["next_touch_pos"] = GRID_BALLS
    positions = np.full((len(GRID_BALLS) + 1, TEAM_SIZE), GOALIE_POSITION)
    lines = np.zeros((TEAM_SIZE, 4), np.int64)
    _fill_positions(worlds, states, allocate(FormationTable, 0), team.offset_fields, positions, lines)
    *grid_rows, kick_off_row = ([round_point(point) for point in row] for row in positions.tolist())
    samples = (
        [Sample(0j, kick_off_row)] if key == "before_kick_off" else list(map(Sample, GRID_BALLS.tolist(), grid_rows))
    )
    return Formation([Role("Goalie", "G"), *(_create_role(*row) for row in lines[1:].tolist())], samples)


def _create_role(line_index: int, rank: int, line_size: int, mirrored_role: int) -> Role:
    side: RoleSide = "L" if 2 * rank < line_size - 1 else "R" if 2 * rank > line_size - 1 else "C"
    name = ROLE_NAMES[line_index][rank in (0, line_size - 1)]
    return Role(name, LINE_TYPES[line_index], side, 0 if side == "C" else mirrored_role + 1)


@kernel
def _fill_positions(
    worlds: Array[WorldModel],
    states: Array[DecisionState],
    no_tables: Array[FormationTable],
    offset_fields: OffsetField,
    positions: Points,
    lines: npt.NDArray[np.int64],
) -> None:
    """Fill a row of `positions` for each of `worlds` and one for the kick-off, and the `_create_role` arguments."""
    state = states[0]
    formation, rule = state.config.formation, state.scratch.distribution_rule
    for i in range(len(worlds)):
        assign_home_positions(worlds[i], state, no_tables, offset_fields)
        for role in range(1, TEAM_SIZE):
            positions[i, role] = state.scratch.home_positions[role]
    for role in range(1, TEAM_SIZE):
        positions[len(worlds), role] = get_legal_kick_off_position(
            get_home_position(formation, formation.defence, rule, role, KICK_OFF_FORMATION_BALL)
        )
        lines[role, 0], lines[role, 3] = get_line_index(rule, role), get_mirrored_role(formation, rule, role)
        lines[role, 1], lines[role, 2] = get_rank_in_line(formation, rule, role)
