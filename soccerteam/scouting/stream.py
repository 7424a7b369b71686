"""A stream of ghosts for each player of one team: inserted in the recent past, evaluated, bred and extrapolated."""

import math
from typing import Any

import numpy as np
import numpy.typing as npt

from cevop.jit import kernel
from cevop.model import Floats
from cevop.random import RandomState
from cevop.steady import TRAIT_MEAN, TRAIT_STD, admit, breed, sample_member
from soccerteam.core.records import Array, Record
from soccerteam.game.geometry import norm
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.protocol.global_view import GLOBAL_VIEW_INTERVAL
from soccerteam.scouting.ghosts import Ghost, predict_home_position, predict_positions
from soccerteam.scouting.observation import HORIZON_COUNT, ScoutingSnapshot

POPULATION_SIZE = 24  # per player; one extra row holds the offspring under evaluation
RING_BUFFER_SIZE = 200  # snapshots
SOFTMAX_TEMPERATURE = 5.0  # metres of error that reduce a ghost's forecast weight by a factor of e

Points = npt.NDArray[np.complex128]


class GhostStreamConfig(Record):
    """The learning parameters of one stream."""

    window_size: int  # snapshots at which a ghost is inserted; at most RING_BUFFER_SIZE - HORIZON_COUNT - 1
    error_decay: float  # of an error's weight, per snapshot
    offspring_count: int  # per player and snapshot, bred one at a time
    home_error_weight: float  # of the distance to a ghost's home position, which a short run barely constrains
    prior_weight: float  # metres of error per squared standard deviation between a trait and its prior mean


@kernel
def _is_in_play(snapshots: Array[ScoutingSnapshot], snapshot_number: int, index: int) -> bool:
    return (
        snapshot_number > 0
        and snapshots[snapshot_number % RING_BUFFER_SIZE].live
        and snapshots[snapshot_number % RING_BUFFER_SIZE].players[index].present
    )


@kernel
def _is_in_play_throughout(snapshots: Array[ScoutingSnapshot], start: int, index: int) -> bool:
    """Return whether the player at `index` is in open play from snapshot `start` to the end of the forecast horizon."""
    for offset in range(HORIZON_COUNT + 1):
        is_consecutive = (
            snapshots[(start + offset) % RING_BUFFER_SIZE].time
            == snapshots[start % RING_BUFFER_SIZE].time + GLOBAL_VIEW_INTERVAL * offset
        )
        if not (is_consecutive and _is_in_play(snapshots, start + offset, index)):
            return False
    return True


@kernel
def compute_ghost_error(
    ghost: Ghost, config: GhostStreamConfig, snapshots: Array[ScoutingSnapshot], start: int, index: int
) -> float:
    """Return the error, in metres, of `ghost` inserted at snapshot `start` for the player at `index`."""
    error, next_snapshot = 0.0, snapshots[(start + 1) % RING_BUFFER_SIZE]
    actual_first = next_snapshot.players[index].pos
    actual_second = snapshots[(start + 2) % RING_BUFFER_SIZE].players[index].pos
    if _is_in_play(snapshots, start + 2, index):  # a player lags the ball by about one snapshot
        error += config.home_error_weight * norm(
            actual_second - predict_home_position(ghost, next_snapshot.ball, next_snapshot.lead)
        )
    if _is_in_play_throughout(snapshots, start, index):
        predicted_first, predicted_second = predict_positions(ghost, snapshots[start % RING_BUFFER_SIZE], index)
        error += norm(predicted_first - actual_first) + 0.5 * norm(predicted_second - actual_second)
    return error


@kernel
def _compute_window_error(
    ghost: Ghost, config: GhostStreamConfig, snapshots: Array[ScoutingSnapshot], newest_start: int, index: int
) -> float:
    total = 0.0
    for start in range(newest_start - config.window_size + 1, newest_start + 1):
        total = config.error_decay * total + compute_ghost_error(ghost, config, snapshots, start, index)
    return total


@kernel
def _compute_prior_penalty(genes: Floats, traits: Floats) -> float:
    total = 0.0
    for gene in range(len(genes)):
        total += ((genes[gene] - traits[gene, TRAIT_MEAN]) / traits[gene, TRAIT_STD]) ** 2
    return total


@kernel
def _evolve_population(
    config: GhostStreamConfig,
    snapshots: Array[ScoutingSnapshot],
    newest_start: int,
    index: int,
    ghosts: Array[Ghost],
    genes: Floats,
    fitness: Floats,
    traits: Floats,
    random_state: RandomState,
) -> None:
    """Update the fitness, which is minus the window error and the prior penalty, and breed offspring.

    Existing ghosts are updated incrementally, from only the newest and the oldest snapshot.
    """
    for row in range(POPULATION_SIZE):
        penalty, ghost = config.prior_weight * _compute_prior_penalty(genes[row], traits), ghosts[row]
        error = config.error_decay * (-fitness[row] - penalty) + compute_ghost_error(
            ghost, config, snapshots, newest_start, index
        )
        expired_error = math.pow(config.error_decay, config.window_size) * compute_ghost_error(
            ghost, config, snapshots, newest_start - config.window_size, index
        )
        fitness[row] = expired_error - error - penalty
    for _ in range(config.offspring_count * _is_in_play(snapshots, newest_start + HORIZON_COUNT, index)):
        breed(genes[:POPULATION_SIZE], fitness, traits, genes[POPULATION_SIZE], random_state)
        error = _compute_window_error(ghosts[POPULATION_SIZE], config, snapshots, newest_start, index)
        admit(
            genes[:POPULATION_SIZE],
            fitness,
            genes[POPULATION_SIZE],
            -error - config.prior_weight * _compute_prior_penalty(genes[POPULATION_SIZE], traits),
        )


@kernel
def _forecast_player(
    snapshot: ScoutingSnapshot, index: int, ghosts: Array[Ghost], fitness: Floats, forecast: Points
) -> None:
    """Write the softmax-weighted mean of the predictions of `ghosts` to column `index` of `forecast`."""
    best_fitness, total_weight, first_sum, second_sum = -math.inf, 0.0, 0j, 0j
    for score in fitness:
        best_fitness = max(best_fitness, score)
    for row in range(POPULATION_SIZE):
        weight = math.exp((fitness[row] - best_fitness) / SOFTMAX_TEMPERATURE)
        first, second = predict_positions(ghosts[row], snapshot, index)
        total_weight = total_weight + weight
        first_sum = first_sum + first * weight
        second_sum = second_sum + second * weight
    forecast[0, index], forecast[1, index] = first_sum * (1.0 / total_weight), second_sum * (1.0 / total_weight)


@kernel
def advance_stream(
    config: GhostStreamConfig,
    snapshots: Array[ScoutingSnapshot],
    snapshot_number: int,
    ghosts: Any,
    genes: Floats,
    fitness: Floats,
    traits: Floats,
    random_state: RandomState,
    forecast: Points,
) -> None:
    """Evolve each player's ghosts on snapshot `snapshot_number`, and fill `forecast` by [horizon, player].

    `ghosts` and `genes` are views of the same memory, by [player, row].
    """
    for index in range(TEAM_SIZE):
        for row in range(POPULATION_SIZE * (snapshot_number == 0)):
            sample_member(genes[index, row], traits, random_state)
            fitness[index, row] = -config.prior_weight * _compute_prior_penalty(genes[index, row], traits)
        _evolve_population(
            config,
            snapshots,
            snapshot_number - HORIZON_COUNT,
            index,
            ghosts[index],
            genes[index],
            fitness[index],
            traits,
            random_state,
        )
        _forecast_player(snapshots[snapshot_number % RING_BUFFER_SIZE], index, ghosts[index], fitness[index], forecast)
