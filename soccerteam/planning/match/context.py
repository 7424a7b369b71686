"""A synthetic ball holder's state, so that the match profile scores plans with the agents' own decision code."""

from typing import Annotated, Any

from cevop.jit import kernel
from soccerteam.core.records import Array, Grid, Record, as_numpy, new
from soccerteam.formation.home_position import get_home_position
from soccerteam.formation.offset_field import ATTACK_PHASE, DEFENCE_PHASE, FIELD_SHAPE, interpolate_offset
from soccerteam.game.modes import Mode
from soccerteam.game.offside import compute_offside_line, update_two_largest
from soccerteam.game.pitch import HALF_LENGTH, PLAYER_COUNT, TEAM_SIZE
from soccerteam.knowledge.plan import Constellation, Plan
from soccerteam.planning.settings import MatchProfileSettings
from soccerteam.strategies.config import PlayConfig
from soccerteam.strategies.state import Candidate, DecisionState
from soccerteam.world.intercept_table import update_intercept_table
from soccerteam.world.world_model import WorldModel


class RolloutContext(Record):
    """The world model, decision state and formation data that a rollout uses."""

    world: WorldModel
    decision_state: DecisionState
    candidates: Annotated[Array[Candidate], 1]  # unused: the generators list candidates only while tracing
    match_settings: MatchProfileSettings
    home_positions: Annotated[Array[complex], PLAYER_COUNT]  # by slot, in metres in the plan's frame
    learned_offsets: Annotated[Grid[complex], FIELD_SHAPE]  # the offset field from training, in metres
    slot_offsets: Annotated[Array[complex], PLAYER_COUNT]  # `learned_offsets` evaluated for each slot, in metres
    first_receivers: int  # bit mask of slots; the holder's bit allows an initial dribble or shot


def create_context(play_config: PlayConfig, match_settings: MatchProfileSettings, plan: Plan) -> RolloutContext:
    """Return a context for the distribution of `plan`, with the player model of `match_settings`."""
    context = new(RolloutContext, match_settings=match_settings, decision_state={"config": play_config})
    distribution_rule, world = context.decision_state.scratch.distribution_rule, context.world
    distribution_rule.back = plan.distribution.back
    distribution_rule.middle = plan.distribution.middle
    distribution_rule.front = plan.distribution.front
    world.cycle = 100  # long after any previous decision, so that no hysteresis applies
    world.me.effort, world.me.stamina = 1.0, world.game.params.stamina_max
    world.game.types[0].dash_power_rate = match_settings.speed * (1.0 - world.game.types[0].player_decay) / 100.0
    world.me.player_type = world.game.types[0]
    as_numpy(world.players)["age"] = 0
    update_intercept_table(world)
    as_numpy(world.intercept_table.reach_models)["pos_error"][TEAM_SIZE:] = match_settings.doubt
    return context


@kernel
def update_home_positions(context: RolloutContext, ball: complex) -> None:
    """Set each outfield slot's home position for `ball`, in the plan's frame. Slots are in role order."""
    formation = context.decision_state.config.formation
    distribution_rule = context.decision_state.scratch.distribution_rule
    for role in range(1, TEAM_SIZE):
        context.home_positions[role] = get_home_position(formation, formation.attack, distribution_rule, role, ball)
        context.home_positions[TEAM_SIZE + role] = -get_home_position(
            formation, formation.defence, distribution_rule, role, -ball
        )


@kernel
def update_slot_offsets(context: RolloutContext, ball: complex) -> None:
    """Set each outfield slot's learned offset for `ball`, in the plan's frame."""
    formation = context.decision_state.config.formation
    distribution_rule = context.decision_state.scratch.distribution_rule
    learned_offsets: Any = context.learned_offsets
    for role in range(1, TEAM_SIZE):
        context.slot_offsets[role] = interpolate_offset(
            learned_offsets, ATTACK_PHASE, formation, distribution_rule, role, ball
        )
        context.slot_offsets[TEAM_SIZE + role] = -interpolate_offset(
            learned_offsets, DEFENCE_PHASE, formation, distribution_rule, role, -ball
        )


@kernel
def compute_offside_x(constellation: Constellation, ball: complex) -> float:
    """Return the x of the offside line for the defenders of `constellation` and the position `ball`."""
    last_x = second_last_x = -HALF_LENGTH
    for slot in range(TEAM_SIZE, PLAYER_COUNT):
        last_x, second_last_x = update_two_largest(last_x, second_last_x, constellation.players[slot].real)
    return compute_offside_line(second_last_x, ball.real)


@kernel
def load_constellation(context: RolloutContext, constellation: Constellation, mode: int) -> None:
    """Set the world model of `context` to `constellation` and `mode`, from the ball holder's point of view."""
    world = context.world
    world.mode, world.me.index = Mode.PLAY_ON.value if mode == Mode.PENALTY_READY else mode, constellation.holder
    world.ball.pos, world.me.pose.pos = constellation.ball, constellation.ball - 0.6
    world.offside_x = compute_offside_x(constellation, constellation.ball)
    for slot in range(PLAYER_COUNT):
        world.players[slot].pos = world.intercept_table.reach_models[slot].inertia_pos = constellation.players[slot]
