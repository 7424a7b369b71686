import random
from itertools import product
from statistics import fmean

import numpy as np
import pytest

from cevop.coevolution import Coevolution
from cevop.model import Domain, Parameters, Population
from cevop.parts import Breeding, EvolutionContext, FitnessReport, Pairing, Ranking
from cevop.random import seed_state
from cevop.remedies.archive import Archive, select_informative_teams
from cevop.remedies.difference import Difference
from cevop.remedies.hybrid import Hybrid
from cevop.remedies.hyperneat import HyperNeat
from cevop.remedies.novelty import Novelty
from cevop.remedies.optimistic import Optimistic
from examples.remedies.quadratics import DOMAIN, maximise_quadratics
from examples.rovers.trial import evolve_rovers
from examples.rovers.world import RoverWorld

CONTEXT = EvolutionContext(DOMAIN, Parameters(population=4), seed_state(1))


@pytest.mark.parametrize("remedy", ["optimistic", "archive", "novelty"])
def test_the_narrow_peak_is_found_more_often(remedy):
    assert fmean(maximise_quadratics(remedy, seed) - maximise_quadratics("none", seed) for seed in range(100, 120)) > 10


@pytest.mark.parametrize("remedy", ["difference", "hybrid", "hyperneat"])
def test_a_large_team_of_rovers_learns_faster(remedy):
    assert evolve_rovers(remedy, 100) > evolve_rovers("none", 100) + 5


@pytest.mark.parametrize(
    ("pairing", "ranking"), list(product([Pairing, Optimistic, Archive], [Ranking, Novelty, Difference]))
)
@pytest.mark.parametrize("breeding", [Breeding, Hybrid, HyperNeat])
def test_all_component_combinations_run_reproducibly(pairing, ranking, breeding):
    world, global_random_state = RoverWorld(2, 1), random.getstate()
    components = {
        "pairing": pairing(),
        "ranking": ranking(),
        "breeding": breeding(*world.build_substrate() * (breeding is HyperNeat)),
    }
    histories = []
    for seed in (1, 1, 2):
        run = Coevolution(world.domain, Parameters(6, generations=5, patience=2), seed_state(seed), **components)
        while not run.finished:
            run.tell(*world.evaluate(run.ask()))
        histories.append(run.history)
    assert histories[0] == histories[1] != histories[2]
    assert world.evaluate(run.best[None])[0].sum() == pytest.approx(np.sum(run.history, axis=1).max())
    assert random.getstate() == global_random_state


@pytest.mark.parametrize("pairing", [Optimistic(), Archive()])
def test_a_chromosome_gets_its_maximum_fitness_over_partners(pairing):
    chromosomes = [np.int16([[[0, first + row]] for row in range(4)]) for first in (10, 20)]
    pairing.start(CONTEXT)
    pairs = pairing.pair(chromosomes, np.int16([[0, 10], [0, 20]]))[:, :, 1]
    fitness = np.tile(pairs.sum(axis=1) / 100, (2, 1))
    scores = pairing.judge(FitnessReport(fitness, fitness)).shared
    assert pairs[0].tolist() == [10, 20]
    own = pairs[: len(pairs) // 2]
    assert scores[0].tolist() == [own[own[:, 0] == x].sum(axis=1).max() / 100 for x in range(10, 14)]


def test_a_frozen_population_needs_no_evaluations():
    run = Coevolution(DOMAIN, Parameters(10), seed_state(1), pairing=Optimistic(partners=2))
    run.tell(np.repeat([[1.0], [0.5]], 60, axis=1))
    assert len(run.ask()) == 30
    assert (run.ask()[:, 0] == run.champion[0]).all()


def test_the_archive_keeps_only_teams_that_change_the_order():
    fitness = np.array([[5, 3, 1], [9, 4, 2], [8, 4.5, 3], [0, 0, 6]], float)
    assert select_informative_teams(fitness, 4) == [1, 3]
    assert select_informative_teams(fitness, 1) == [1]


def test_novelty_ranks_the_outlier_and_the_fittest_first():
    novelty = Novelty(neighbours=2)
    novelty.start(CONTEXT)
    fitness, behaviour = np.array([[0.9, 0.5, 0.4, 0.1]]), np.array([[[1.0], [2.0], [1.5], [9.0]]])
    assert novelty.rank(FitnessReport(fitness, fitness, behaviour)).tolist() == [[0, -1, -2, 0]]


def test_hybrid_groups_merge_and_specialise_by_target():
    domain = Domain([Population(name, [(0,)]) for name in "abcd"], [], {0: 100}, distances=1)
    hybrid, sizes = Hybrid(), []
    run = Coevolution(domain, Parameters(mutation=0.3, patience=999), seed_state(1), breeding=hybrid)
    for _ in range(150):
        sizes.append(len(hybrid.groups))
        positions = run.ask()[:, :, 1].T
        run.tell(0.9 - abs(positions - np.array([[-60], [-60], [60], [60]])) / 200, positions[..., None].astype(float))
    assert sizes[0] == 1
    assert (np.diff(sizes) < 0).any()
    assert run.best[:, 1].tolist() == [-60, -60, 60, 60]


def test_a_cppn_generates_a_team_of_another_size():
    small, large = RoverWorld(4, 1), RoverWorld(8, 1)
    breeding = HyperNeat(*small.build_substrate())
    run = Coevolution(small.domain, Parameters(10), seed_state(1), breeding=breeding)
    team = breeding.generate_chromosomes(breeding.cppns[0], large.build_substrate()[1])
    assert team[::2].reshape(-1, 2).tolist() == run.ask()[0].tolist()
    assert (team[0] != team[3]).any()


@pytest.mark.parametrize("part", [{"ranking": Novelty()}, {"ranking": Difference()}, {"breeding": Hybrid()}])
def test_a_remedy_names_its_missing_argument(part):
    with pytest.raises(ValueError, match="argument of tell"):
        Coevolution(DOMAIN, Parameters(4), seed_state(1), **part).tell(np.zeros((2, 4)))


@pytest.mark.parametrize("breeding", [Breeding, Hybrid])
def test_one_generation_of_selection_raises_the_mean_fitness(breeding):
    run = Coevolution(DOMAIN, Parameters(100), seed_state(1), breeding=breeding())
    run.tell(0.5 + run.ask()[:, :, 1].T / 4000, behaviour=run.ask()[:, :, 1])
    assert run.ask()[:, :, 1].mean() > 600  # about 0 without selection
