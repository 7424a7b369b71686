"""Measure the path strength of evolved ghosts, and rerouting around threats. Run `python -m examples.live.routes`."""

import numpy as np
from cmaes import CMA

from cevop.model import Floats
from cevop.steady import TRAIT_HIGH, TRAIT_LOW, TRAIT_MEAN, TRAIT_STD
from soccerteam.analysis.confidence import compute_margin
from soccerteam.routes.pathfinder import RouteAdviser
from soccerteam.routes.pheromone_field import CELL_CENTRES, NEIGHBOUR_COUNTS, NEIGHBOURS, find_nearest_cell
from soccerteam.routes.swarm import TRAITS, deposit_threat, step_swarm

RUN_CYCLES, MEASURED_CYCLES = 1000, 200  # the last MEASURED_CYCLES of a run are averaged
START_X, TARGET_X = -15.0, 45.0  # metres


def simulate_swarm(adviser: RouteAdviser, nest: complex, threats: list[complex], cycles: int) -> Floats:
    """Run the first swarm of `adviser` from `nest` for `cycles`. Return the path pheromone by [cycle, cell]."""
    swarm, paths = adviser.swarms[0], np.zeros((cycles, len(CELL_CENTRES)))
    swarm.nest, swarm.target = find_nearest_cell(nest), find_nearest_cell(complex(TARGET_X))
    path = np.asarray(swarm.field.cells)["path"]
    for cycle in range(cycles):
        for threat in threats:
            deposit_threat(swarm, threat, 1.0)
        step_swarm(
            swarm, adviser.genes[0], adviser.fitness[0], adviser.traits, adviser.scratch, adviser.random_states[0]
        )
        paths[cycle] = path
    return paths


def measure_path_strength(traits: Floats, seed: int, cycles: int = RUN_CYCLES) -> float:
    """Return the paper's measure, the path pheromone adjacent to the player, with 11 random threats before the goal."""
    random = np.random.default_rng(seed)
    nest = complex(START_X, random.uniform(-25, 25))
    threats = random.uniform(-5, 45, 11) + 1j * random.uniform(-25, 25, 11)
    paths = simulate_swarm(RouteAdviser([seed], traits=traits), nest, threats.tolist(), cycles)
    nest_index = find_nearest_cell(nest)
    return float(paths[-MEASURED_CYCLES:, NEIGHBOURS[nest_index, : NEIGHBOUR_COUNTS[nest_index]]].sum(axis=1).mean())


def create_fixed_traits(genes: Floats) -> Floats:
    """Return traits with mean `genes` and zero spread, which disables evolution."""
    traits = TRAITS.copy()
    traits[:, TRAIT_MEAN], traits[:, TRAIT_STD] = genes, 0.0
    return traits


def optimise_fixed_traits(seeds: range, generations: int = 30) -> Floats:
    """Return the fixed traits that CMA-ES finds in `generations` to maximise the path strength over `seeds`."""
    optimiser = CMA(TRAITS[:, TRAIT_MEAN].copy(), 1.5, bounds=TRAITS[:, [TRAIT_LOW, TRAIT_HIGH]], seed=0)
    for _ in range(generations):
        population = [optimiser.ask() for _ in range(optimiser.population_size)]
        optimiser.tell(
            [
                (genes, -sum(measure_path_strength(create_fixed_traits(genes), seed, 300) for seed in seeds))
                for genes in population
            ]
        )
    return create_fixed_traits(optimiser.mean)


def measure_rerouting(seed: int, cycles: int = 300) -> Floats:
    """Move the gap in a row of threats from right to left. Return the left side's fraction of the path, by cycle."""
    adviser, wall = RouteAdviser([seed]), [complex(15, y) for y in range(-30, 31, 4)]
    simulate_swarm(adviser, complex(START_X), [threat for threat in wall if not 4 < threat.imag < 20], RUN_CYCLES)
    paths = simulate_swarm(adviser, complex(START_X), [threat for threat in wall if not -20 < threat.imag < -4], cycles)
    in_wall = abs(CELL_CENTRES.real - 15) < 3
    left_fraction: Floats = paths[:, in_wall & (CELL_CENTRES.imag < 0)].sum(axis=1) / paths[:, in_wall].sum(axis=1)
    return left_fraction


if __name__ == "__main__":
    evaluation_seeds = range(100, 130)
    variants = {
        "hand-set": create_fixed_traits(TRAITS[:, TRAIT_MEAN]),
        "evolved": TRAITS,
        "best fixed": optimise_fixed_traits(range(10)),
    }
    for name, traits in variants.items():
        strengths = np.array([measure_path_strength(traits, seed) for seed in evaluation_seeds])
        print(f"{name}: {strengths.mean():.2f} ± {compute_margin(strengths):.2f}")
    shares = np.array([measure_rerouting(seed) for seed in evaluation_seeds])
    for cycle in (1, 25, 50, 100, 300):
        share = shares[:, cycle - 1]
        print(
            f"after {cycle} cycles: {share.mean():.0%} of the path by the new gap, and most in {sum(share > 0.5)} runs"
        )
