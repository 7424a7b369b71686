"""The rover domain, after Agogino and Tumer. Positions are complex numbers, in units of one step at maximum speed.

The rovers start on a ring at the centre. Only the closest approach to each point of interest counts, so they must
spread out. Each rover senses the points and the other rovers in four quadrants, and is controlled by a neural
network.
"""

import math
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from cevop.jit import kernel
from cevop.model import Domain, Floats, Genes, Population

Points = npt.NDArray[np.complex128]

STEP_COUNT = 15
WORLD_RADIUS = 12.0  # the radius within which the points lie
QUADRANT_COUNT = 4
# inputs: points, rovers and a bias; outputs: speed and turn
INPUT_COUNT = 2 * QUADRANT_COUNT + 1
HIDDEN_COUNT = 4
OUTPUT_COUNT = 2
# per hidden neuron: its input weights, then its output weights
WEIGHT_COUNT = HIDDEN_COUNT * (INPUT_COUNT + OUTPUT_COUNT)
GENE_RANGE, MAX_WEIGHT = 100, 3.0  # the maximum weight as a gene distance, and as a real number


class RoverEpisode(NamedTuple):
    """The mutable simulation state of one candidate."""

    positions: Points  # by rover
    headings: Points
    sensor_inputs: Floats  # [rover, input]
    observations: Floats  # [rover, point]: the best so far, from 0 to 1
    mean_outputs: Floats  # [rover, output]: averaged over the steps


class RoverWorld:
    """Random points of interest, generated from `seed`, and the domain for `rover_count` rovers."""

    def __init__(self, rover_count: int, seed: int) -> None:
        random, point_count = np.random.default_rng(seed), 2 * rover_count
        self.points = (
            WORLD_RADIUS
            * np.sqrt(random.uniform(0.2, 1.0, point_count))
            * np.exp(2j * np.pi * random.random(point_count))
        )
        self.values = random.dirichlet(np.full(point_count, 4.0))
        self.start_positions = np.exp(2j * np.pi * np.arange(rover_count) / rover_count)
        populations = [Population(f"rover{index}", [(0,)] * WEIGHT_COUNT) for index in range(rover_count)]
        self.domain = Domain(populations, [], {0: GENE_RANGE}, distances=1)

    def evaluate(self, candidates: Genes) -> tuple[Floats, Floats, Floats]:
        """Return, as [rover, candidate]: team fitness, behaviour, and team fitness without that rover."""
        weights = candidates[:, :, 1].reshape(len(candidates), len(self.start_positions), HIDDEN_COUNT, -1) * (
            MAX_WEIGHT / GENE_RANGE
        )
        observations = np.zeros((*weights.shape[:2], len(self.points)))
        mean_outputs = np.zeros((*weights.shape[:2], OUTPUT_COUNT))
        for row, networks in enumerate(weights):
            sensor_inputs = np.zeros((len(self.start_positions), INPUT_COUNT))
            episode = RoverEpisode(
                self.start_positions.copy(),
                self.start_positions.copy(),
                sensor_inputs,
                observations[row],
                mean_outputs[row],
            )
            _simulate_episode(networks, self.points, self.values * len(self.points), episode)
        second, best = np.sort(observations, axis=1)[:, -2:].transpose(1, 0, 2)[:, :, None]
        without = np.where(observations == best, second, best) @ self.values
        return np.broadcast_to(best @ self.values, without.shape).T, mean_outputs.transpose(1, 0, 2), without.T

    def build_substrate(self) -> tuple[Floats, Floats]:
        """Return HyperNEAT's substrate coordinates for each weight, and each rover's position on the ring.

        A weight's row has its hidden neuron's bearing, then its other neuron's bearing and layer.
        """
        bearings = [1 + 1j, -1 + 1j, 1 - 1j, -1 - 1j]
        endpoints = [
            *((b, -1.0) for b in bearings),
            *((b, -0.5) for b in bearings),
            (0j, 0.0),
            (1 + 0j, 1.0),
            (1j, 1.0),
        ]
        substrate = [
            (hidden.real, hidden.imag, endpoint.real, endpoint.imag, layer)
            for hidden in bearings
            for endpoint, layer in endpoints
        ]
        return np.array(substrate), np.column_stack([self.start_positions.real, self.start_positions.imag])


@kernel
def _simulate_episode(networks: Floats, points: Points, values: Floats, episode: RoverEpisode) -> None:
    for _ in range(STEP_COUNT):
        for rover in range(len(networks)):
            _update_sensors(rover, points, values, episode)
        for rover, network in enumerate(networks):
            speed, turn = _evaluate_network(network, episode.sensor_inputs[rover])
            episode.headings[rover] *= complex(math.cos(turn), math.sin(turn))
            episode.positions[rover] += episode.headings[rover] * (0.5 + 0.5 * speed)
            episode.mean_outputs[rover, 0] += speed / STEP_COUNT
            episode.mean_outputs[rover, 1] += turn / STEP_COUNT


@kernel
def _update_sensors(rover: int, points: Points, values: Floats, episode: RoverEpisode) -> None:
    sensor_inputs = episode.sensor_inputs[rover]
    position = episode.positions[rover]
    inverse_heading = episode.headings[rover].conjugate()
    for index in range(INPUT_COUNT):
        sensor_inputs[index] = index == INPUT_COUNT - 1
    for index, point in enumerate(points):
        quadrant, observation = _observe_offset((point - position) * inverse_heading)
        sensor_inputs[quadrant] += values[index] * observation
        episode.observations[rover, index] = max(episode.observations[rover, index], observation)
    for other in range(len(episode.positions)):
        if other != rover:
            quadrant, observation = _observe_offset((episode.positions[other] - position) * inverse_heading)
            sensor_inputs[QUADRANT_COUNT + quadrant] += observation


@kernel
def _observe_offset(offset: complex) -> tuple[int, float]:
    """Return the quadrant and the observation strength for `offset`, in the rover's frame (x ahead, y left)."""
    return (offset.real < 0.0) + 2 * (offset.imag < 0.0), 1.0 / max(1.0, offset.real**2 + offset.imag**2)


@kernel
def _evaluate_network(network: Floats, sensor_inputs: Floats) -> tuple[float, float]:
    speed = turn = 0.0
    for weights in network:
        total = 0.0
        for index in range(INPUT_COUNT):
            total += weights[index] * sensor_inputs[index]
        speed += weights[INPUT_COUNT] * _softsign(total)
        turn += weights[INPUT_COUNT + 1] * _softsign(total)
    return _softsign(speed), _softsign(turn)


@kernel
def _softsign(total: float) -> float:
    return total / (1.0 + abs(total))
