"""Multi-agent HyperNEAT (D'Ambrosio and Stanley), for large teams. It needs neat-python: `pip install '.[neat]'`.

One small network, a CPPN, generates every agent's weights from the weight's coordinates in the agent's
network and the agent's position in the team. NEAT evolves the CPPNs, so the search does not grow with the team.
"""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import neat
import numpy as np

from cevop.checks import check_integer, to_finite_array
from cevop.model import Floats, Genes
from cevop.parts import Breeding, EvolutionContext, FitnessReport
from cevop.random import sample_index

# neat-python's activations are scalar. These are vectorised, so one CPPN call yields all of a team's weights.
ACTIVATIONS = {
    "identity": lambda z: z,
    "tanh": lambda z: np.tanh(z),
    "sin": lambda z: np.sin(2.0 * z),
    "gauss": lambda z: np.exp(-2.0 * z * z),
}


class HyperNeat(Breeding):
    """Breeding in which NEAT evolves CPPNs that generate all populations' chromosomes."""

    def __init__(self, substrate: Floats, places: Floats) -> None:
        """`substrate` has one row of coordinates per distance in a chromosome, such as those of the two neurons that
        a weight connects. `places` has one position per population. All coordinates should lie in [-1, 1].
        """
        for name, coordinates in (("substrate", substrate), ("places", places)):
            check_integer(f"the number of dimensions of {name}", np.ndim(coordinates), 2, 2)
        self._substrate = to_finite_array("substrate", substrate)
        self._agent_positions = to_finite_array("places", places)

    def start(self, context: EvolutionContext) -> None:
        """Validate the domain in `context`, and create a random CPPN population."""
        self._domain = context.domain
        loci = self._domain.populations[0].loci
        self._kinds = np.array([kinds[0] for kinds in loci])
        is_homogeneous = all(
            np.array_equal(population.kind_table[0], self._kinds[:, None]) for population in self._domain.populations
        )
        shape = len(self._domain.populations), len(loci) * self._domain.distances
        if not is_homogeneous or (len(self._agent_positions), len(self._substrate)) != shape:
            raise ValueError(
                "HyperNeat needs populations with the same loci, of one kind each, "
                f"{shape[0]} rows of places (not {len(self._agent_positions)}) "
                f"and {shape[1]} rows of substrate (not {len(self._substrate)})"
            )
        self._config = _build_config(
            context.parameters.population, self._substrate.shape[1] + self._agent_positions.shape[1]
        )
        self._random = random.Random(sample_index(context.state, 2**53))
        with _use_as_global_random(self._random):
            self._neat = neat.Population(self._config)

    def chromosomes(self) -> list[Genes]:
        """Return each population's chromosomes, one per CPPN."""
        return list(np.stack([self.generate_chromosomes(cppn, self._agent_positions) for cppn in self.cppns], axis=1))

    @property
    def cppns(self) -> list[Any]:
        """The genome behind each row of the chromosomes."""
        return list(self._neat.population.values())

    def generate_chromosomes(self, cppn: Any, positions: Floats) -> Genes:
        """Return the chromosome that `cppn` generates for each of `positions`, which may differ from those it evolved
        for.
        """
        inputs = [*self._substrate.T[:, None, :], *positions.T[:, :, None]]  # each broadcasts to [agent, weight]
        (output,) = neat.nn.FeedForwardNetwork.create(cppn, self._config).activate(inputs)
        weights = np.broadcast_to(np.clip(output, -1.0, 1.0), (len(positions), len(self._substrate)))
        genes = np.empty((len(positions), len(self._kinds), 1 + self._domain.distances), np.int16)
        genes[..., 0] = self._kinds
        genes[..., 1:] = np.rint(weights.reshape(genes[..., 1:].shape) * self._domain.range_table[self._kinds, None])
        return genes

    def breed(
        self, selection_scores: Floats, report: FitnessReport, champion: Genes, active_populations: Sequence[int]
    ) -> None:
        """Run one NEAT generation, with the mean `selection_scores` of `active_populations` as the CPPNs' fitness."""
        team_scores = selection_scores[list(active_populations)].mean(axis=0)

        def evaluate(genomes: list[tuple[int, Any]], _neat_config: Any) -> None:
            for (_, genome), score in zip(genomes, team_scores.tolist(), strict=True):
                genome.fitness = score

        with _use_as_global_random(self._random):
            self._neat.run(evaluate, 1)


def _build_config(population_size: int, input_count: int) -> Any:
    component_types = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
    config = neat.Config(*component_types, str(Path(__file__).with_suffix(".ini")))
    config.pop_size, genome_config = population_size, config.genome_config
    genome_config.num_inputs, genome_config.input_keys = input_count, [-1 - index for index in range(input_count)]
    for name, function in ACTIVATIONS.items():
        genome_config.add_activation(name, function)
    return config


@contextmanager
def _use_as_global_random(generator: random.Random) -> Iterator[None]:
    """Swap `generator`'s state into the `random` module, which neat-python uses, and restore the caller's on exit."""
    saved_state = random.getstate()
    random.setstate(generator.getstate())
    try:
        yield
    finally:
        generator.setstate(random.getstate())
        random.setstate(saved_state)
