"""The maximum of two quadratics (Panait, Luke and Wiegand). Two agents each choose a number from 0 to 1.

A broad hill of height 50 scores well with any partner. A narrow peak of 150 needs a specific one, and is often missed.
"""

import numpy as np

from cevop.coevolution import Coevolution
from cevop.model import Domain, Floats, Genes, Parameters, Population
from cevop.random import seed_state
from cevop.remedies.archive import Archive
from cevop.remedies.novelty import Novelty
from cevop.remedies.optimistic import Optimistic

GENE_RANGE = 1000
DOMAIN = Domain([Population(name, [(0,)]) for name in "xy"], [], {0: GENE_RANGE}, distances=1)
PARAMETERS = Parameters(population=32, mutation=0.5, stride=0.1, tournament=2)
MAX_EVALUATIONS = 2000
MIN_HEIGHT, MAX_HEIGHT = -1000.0, 151.0  # heights with a fitness of 0 and 1: no run ends early


def evaluate_candidates(candidates: Genes) -> tuple[Floats, Floats]:
    """Return the fitness of `candidates`, equal for both populations, and their points as the team's behaviour."""
    points = 0.5 + candidates[:, :, 1] / (2.0 * GENE_RANGE)
    hill = 50.0 * (1.0 - 10.0 * ((points - 0.75) ** 2).sum(axis=1))
    peak = 150.0 * (1.0 - 512.0 * ((points - 0.25) ** 2).sum(axis=1))
    return np.tile((np.maximum(hill, peak) - MIN_HEIGHT) / (MAX_HEIGHT - MIN_HEIGHT), (2, 1)), points


def maximise_quadratics(remedy: str, seed: int) -> float:
    """Run with `remedy` and `seed`, and return the maximum height found."""
    pairing = {"optimistic": Optimistic(), "archive": Archive()}.get(remedy)
    ranking = Novelty() if remedy == "novelty" else None
    run = Coevolution(DOMAIN, PARAMETERS, seed_state(seed), pairing=pairing, ranking=ranking)
    while run.evaluations + len(run.ask()) <= MAX_EVALUATIONS:
        run.tell(*evaluate_candidates(run.ask()))
    return MIN_HEIGHT + (MAX_HEIGHT - MIN_HEIGHT) * run.best_total / 2.0
