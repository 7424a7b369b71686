"""The first step of a decision: the active teamDistribution, and all teammates' home positions."""

from cevop.jit import kernel
from soccerteam.core.records import Array
from soccerteam.formation.distribution import find_active_rule
from soccerteam.formation.formation_table import FormationTable, apply_table, find_active_table
from soccerteam.formation.home_position import update_home_positions
from soccerteam.formation.offset_field import OffsetField
from soccerteam.strategies.plans.blending import apply_offset_fields
from soccerteam.strategies.state import DecisionState
from soccerteam.world.world_model import WorldModel


@kernel
def assign_home_positions(
    world: WorldModel, state: DecisionState, formation_tables: Array[FormationTable], offset_fields: OffsetField
) -> None:
    """Set `distribution_rule` and `home_positions` of `state.scratch`, from a formation by player or from the lines."""
    scratch = state.scratch
    scratch.distribution_rule = find_active_rule(world, state.memory.distribution_rules)
    table_index = find_active_table(world, formation_tables, scratch.distribution_rule)
    if table_index >= 0:
        scratch.distribution_rule = formation_tables[table_index].distribution
        apply_table(world, formation_tables[table_index], scratch.distribution_rule, scratch.home_positions)
    else:
        update_home_positions(world, state.config.formation, scratch.distribution_rule, scratch.home_positions)
    if scratch.distribution_rule.accepts_offsets:
        apply_offset_fields(world, state, offset_fields)
