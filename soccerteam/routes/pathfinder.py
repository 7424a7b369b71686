"""One swarm per attacker, driven by that player's world model. Its path becomes a hint for the strategies."""

from collections.abc import Sequence

import numpy as np

from cevop.jit import kernel
from cevop.model import Floats
from cevop.random import RandomState, seed_state
from cevop.steady import sample_member
from soccerteam.core.records import Array, allocate
from soccerteam.formation.home_position import BACK_LINE, get_line_index
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE, THEIR_GOAL
from soccerteam.routes.pheromone_field import CELL_CENTRES, find_nearest_cell
from soccerteam.routes.swarm import (
    GHOST_COUNT,
    PARENT_COUNT,
    TRAITS,
    Swarm,
    deposit_threat,
    find_next_path_cell,
    step_swarm,
)
from soccerteam.strategies.hints import HintKind, add_hint
from soccerteam.strategies.state import DecisionState
from soccerteam.world.world_model import WorldModel, get_pos_error, get_role

MIN_PATH_PHEROMONE = 0.1  # at or below which no hint is added


class RouteAdviser:
    """The route adviser of a batch of players. Their swarms share no mutable state."""

    def __init__(self, unums: Sequence[int], bonus: float = 0.0, traits: Floats = TRAITS) -> None:
        """Create a swarm for each of `unums`. `bonus` is the value of a dribble along the path, in goals.

        If `traits` have zero spread, the ghosts do not evolve.
        """
        self.swarms, self.traits = allocate(Swarm, len(unums)), traits
        self._bonus = bonus
        self.genes = np.zeros((len(unums), GHOST_COUNT + PARENT_COUNT, len(traits)))
        self.fitness, self.scratch = np.zeros((len(unums), PARENT_COUNT)), np.zeros(len(traits))
        self.random_states = np.array([seed_state(unum) for unum in unums])
        for genes, random_state in zip(self.genes, self.random_states, strict=True):
            for genome in genes:
                sample_member(genome, traits, random_state)

    def __call__(self, worlds: Array[WorldModel], states: Array[DecisionState]) -> None:
        """Advance each attacker's swarm by one cycle, and add its route hint to the matching element of `states`."""
        _find_routes(
            worlds,
            states,
            self.swarms,
            self.genes,
            self.fitness,
            self.traits,
            self.scratch,
            self.random_states,
            self._bonus,
        )


@kernel
def _is_active_attacker(world: WorldModel, state: DecisionState) -> bool:
    is_attacker = (
        get_line_index(state.scratch.distribution_rule, get_role(world, world.me.index)) != BACK_LINE
        and not world.me.goalie
    )
    return is_attacker and world.attacking and world.mode == Mode.PLAY_ON


@kernel
def _find_routes(
    worlds: Array[WorldModel],
    states: Array[DecisionState],
    swarms: Array[Swarm],
    genes: Floats,
    fitness: Floats,
    traits: Floats,
    scratch: Floats,
    random_states: RandomState,
    bonus: float,
) -> None:
    for i in range(len(worlds)):
        world, swarm = worlds[i], swarms[i]
        if _is_active_attacker(world, states[i]):
            swarm.nest, swarm.target = find_nearest_cell(world.me.pose.pos), find_nearest_cell(THEIR_GOAL - 8.0)
            for opponent in range(TEAM_SIZE, PLAYER_COUNT):
                track = world.players[opponent]
                deposit_threat(swarm, track.pos + 3.0 * track.vel, 1.0 / (1.0 + 0.1 * get_pos_error(track) ** 2))
            step_swarm(swarm, genes[i], fitness[i], traits, scratch, random_states[i])
            next_cell = find_next_path_cell(swarm, swarm.nest)
            if next_cell != swarm.nest and swarm.field.cells[next_cell].path > MIN_PATH_PHEROMONE:
                add_hint(
                    states[i].hints, HintKind.RUN.value, CELL_CENTRES[find_next_path_cell(swarm, next_cell)], bonus
                )
