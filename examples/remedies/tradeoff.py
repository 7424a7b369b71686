"""A concave trade-off between two objectives, for two co-operating populations of four numbers each.

The mean of the populations' first numbers is a position t from 0 to 1. The distance of the other six from their targets
gives a quality q from 0 to 1. The objectives are q t² and q (1 - t)², so any weighted mean peaks at t = 0 or t = 1.
"""

from typing import NamedTuple

import numpy as np

from cevop.coevolution import Coevolution
from cevop.fuzzy import FuzzyCriterion, Ramp
from cevop.model import Domain, Floats, Genes, Interaction, Link, Parameters, Population
from cevop.random import seed_state
from cevop.remedies.pareto import Pareto

GENE_RANGE = 1000
DOMAIN = Domain(
    [Population(name, [(0,)] * 4) for name in "ab"], [Link("a", "b", Interaction.COOPERATES)], {0: GENE_RANGE}, 1
)
TARGETS = np.array([[0.6, -0.3, 0.5], [-0.7, 0.2, -0.4]])  # [population, locus after the first]
MAX_EVALUATIONS = 2000
MAX_HYPERVOLUME, MAX_COMPROMISE = 1 / 6, 1 / 4  # of the exact front
SCORE_RAMP = Ramp(-0.5, 1.5)  # maps a noisy objective to a score without saturating, so that no run ends early
BOTH_HIGH = FuzzyCriterion(lambda objectives: objectives[:, 0], SCORE_RAMP) & FuzzyCriterion(
    lambda objectives: objectives[:, 1], SCORE_RAMP
)
METHODS = ("mean", "fuzzy", "pareto", "pareto + fuzzy")


class TradeoffResult(NamedTuple):
    """The noise-free quality of a run's front, in percent of the exact front's."""

    hypervolume: float
    compromise: float  # the lower objective of the candidate for which the run's estimate of it is highest


def compute_objectives(candidates: Genes) -> Floats:
    """Return the noise-free objectives of `candidates` as [candidate, objective]."""
    numbers = candidates[:, :, 1].reshape(len(candidates), 2, -1) / GENE_RANGE
    position = 0.5 + numbers[:, :, 0].mean(axis=1) / 2.0
    quality = np.exp(-((numbers[:, :, 1:] - TARGETS) ** 2).sum(axis=(1, 2)))
    return np.column_stack([quality * position**2, quality * (1.0 - position) ** 2])


def compute_hypervolume(objectives: Floats) -> float:
    """Return the area between the origin and the points `objectives[point, objective]` that they dominate."""
    first, second = objectives[np.argsort(-objectives[:, 0])].T
    return float(first @ np.diff(np.maximum.accumulate(second), prepend=0.0))


def optimise_tradeoff(method: str, seed: int, population_size: int, noise_sigma: float) -> TradeoffResult:
    """Run one of `METHODS` from `seed`, with normal noise of standard deviation `noise_sigma` on each objective."""
    run = Coevolution(
        DOMAIN,
        Parameters(population_size, mutation=0.25, stride=0.3, tournament=3, patience=30),
        seed_state(seed),
        ranking=Pareto() if "pareto" in method else None,
    )
    generator = np.random.default_rng(seed)
    while run.evaluations + population_size <= MAX_EVALUATIONS:
        objectives = generator.normal(compute_objectives(run.ask()), noise_sigma)
        fitness = np.tile(BOTH_HIGH(objectives), (2, 1)) if "fuzzy" in method else None
        run.tell(fitness, criteria=np.tile(SCORE_RAMP(objectives), (2, 1, 1)))
    front = run.get_front()
    objectives = compute_objectives(front.candidates)
    compromise = objectives[front.criteria[0].min(axis=1).argmax()].min()
    return TradeoffResult(100 * compute_hypervolume(objectives) / MAX_HYPERVOLUME, 100 * compromise / MAX_COMPROMISE)
