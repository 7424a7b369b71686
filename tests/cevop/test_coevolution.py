"""A toy domain: a courier must reach a depot, an escort must end beside the courier, and a thief on the escort."""

import numpy as np
import pytest

from cevop.coevolution import Coevolution
from cevop.model import Domain, Interaction, Link, Parameters, Population
from cevop.random import seed_state

WALK, RIDE = 0, 1
DEPOT = 25 - 18j  # out of reach on foot
POPULATIONS = [Population(name, [(WALK, RIDE)] * 4) for name in ("courier", "escort", "thief")]
LINKS = [Link("courier", "escort", Interaction.COOPERATES), Link("escort", "thief", Interaction.COMPETES)]
CONVOY = Domain(POPULATIONS, LINKS, {WALK: 2, RIDE: 10})


def get_end_positions(genes):
    return (genes[..., 1] + 1j * genes[..., 2]).reshape(-1, 3, 4).sum(axis=2).T


def compute_convoy_fitness(genes):
    courier, escort, thief = get_end_positions(genes)
    return 1 / (1 + abs(np.array([courier - DEPOT, escort - courier - 1, thief - escort])) / 20)


def run_evolution(evaluate, seed=1, domain=CONVOY, **parameters):
    run = Coevolution(domain, Parameters(**parameters), seed_state(seed))
    while not run.finished:
        run.tell(evaluate(run.ask()))
    return run


@pytest.mark.parametrize("seed", range(5))
def test_three_populations_find_a_joint_plan(seed):
    run = run_evolution(compute_convoy_fitness, seed, patience=30, generations=2000)
    assert run.converged
    assert get_end_positions(run.champion).ravel().tolist() == [DEPOT, DEPOT + 1, DEPOT + 1]
    assert min(run.history[0]) < 1
    assert run.history[-1] == [1, 1, 1]


def test_a_run_is_reproducible_from_its_seed():
    first, repeated, other = (run_evolution(compute_convoy_fitness, seed, generations=20).history for seed in (1, 1, 2))
    assert first == repeated != other


def test_the_champion_never_gets_worse_between_restarts():
    totals = np.sum(run_evolution(compute_convoy_fitness, generations=60, patience=60).history, axis=1)
    assert (np.diff(totals) >= 0).all()
    assert totals[-1] > totals[0]


def test_a_stagnant_run_restarts_and_counts_every_generation():
    run = run_evolution(lambda genes: np.full((3, len(genes)), 0.5), generations=20, patience=4)
    assert (run.converged, run.generations, run.restarts) == (False, 20, 3)


@pytest.mark.parametrize("interaction", Interaction)
def test_a_link_selects_for_or_against_the_other_populations_fitness(interaction):
    """The second population's fitness depends only on the first one's genes, which only the link can reward."""
    pair = [Population("giver", [(WALK,)] * 8), Population("taker", [(WALK,)])]
    domain = Domain(pair, [Link("giver", "taker", interaction)], {WALK: 10}, distances=1)
    run = Coevolution(domain, Parameters(patience=99), seed_state(1))
    for _ in range(15):
        mean_distance = run.ask()[:, run.loci[0], 1].mean(axis=1)
        run.tell(np.array([np.full_like(mean_distance, 0.5), 0.5 + mean_distance / 25]))
    assert mean_distance.mean() * interaction > 6


def test_a_satisfied_population_is_frozen():
    run = Coevolution(CONVOY, Parameters(), seed_state(1))
    run.tell(np.array([[1.0], [0.5], [0.5]]).repeat(100, axis=1))
    assert [(run.ask()[:, loci] == run.champion[loci]).all() for loci in run.loci] == [True, False, False]


def test_an_invalid_domain_or_fitness_shape_is_rejected():
    with pytest.raises(ValueError, match="locus 0 of courier"):
        Coevolution(Domain(POPULATIONS, LINKS, {WALK: 2}), Parameters(), seed_state(1))
    with pytest.raises(ValueError, match="shape"):
        run_evolution(lambda genes: np.zeros(3))
