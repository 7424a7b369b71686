import numpy as np
import pytest

from cevop.coevolution import Coevolution
from cevop.model import Domain, Parameters, Population
from cevop.parts import Breeding
from cevop.random import seed_state
from cevop.remedies.distribution import Distribution
from cevop.remedies.hall_of_fame import NO_TEAM, HallOfFame

DOMAIN = Domain([Population("walker", [[0]] * 10)], [], {0: 100})
TWO_TEAMS = Domain([Population("first", [[0]]), Population("second", [[0]])], [], {0: 1000})
OPTIMUM = 20


def run_noisy_search(breeding, seed):
    """Return the result's mean distance from OPTIMUM, after evaluations whose noise far exceeds their differences."""
    random = np.random.default_rng(seed)
    parameters = Parameters(100, patience=100, generations=60, stride=0.15, tournament=2)
    run = Coevolution(DOMAIN, parameters, seed_state(seed), breeding=breeding)
    while not run.finished:
        errors = ((run.ask()[..., 1:] - OPTIMUM) ** 2).mean(axis=(1, 2)) / 20_000
        run.tell((0.5 - errors + random.normal(0.0, 0.05, len(errors))).clip(0.0, 0.99)[None])
    result = breeding.get_centre() if isinstance(breeding, Distribution) else run.champion
    return abs(result[:, 1:] - OPTIMUM).mean()


def test_a_search_distribution_gets_nearer_than_selection_under_noise():
    distances = [[run_noisy_search(create(), seed) for seed in range(5)] for create in (Distribution, Breeding)]
    assert np.mean(distances[0]) < 8
    assert np.mean(distances[0]) < 0.6 * np.mean(distances[1])


def test_a_search_distribution_learns_an_improbable_kind_and_starts_at_the_initial_gene():
    domain = Domain([Population("walker", [[0, 0, 0, 1]], {0: (0, 30, -30)})], [], {0: 100, 1: 100})
    breeding = Distribution()
    run = Coevolution(domain, Parameters(50, patience=50, generations=10, stride=0.1), seed_state(0), breeding=breeding)
    assert breeding.get_centre().tolist() == [[0, 30, -30]]
    while not run.finished:
        run.tell(0.5 * run.ask()[None, :, 0, 0])
    assert breeding.get_centre()[0, 0] == 1


def test_each_team_meets_past_champions_in_its_own_blocks():
    pairing, breeding = HallOfFame([0], block_size=4, past_block_count=2), Distribution()
    parameters = Parameters(12, patience=50, generations=50, stride=0.1)
    run = Coevolution(TWO_TEAMS, parameters, seed_state(0), pairing=pairing, breeding=breeding)
    assert pairing.past_teams.tolist() == [NO_TEAM, 1, 1, 0, 0]
    centres, met_older_champion = [], False
    for _ in range(20):
        centres.append(breeding.get_centre().tolist())
        blocks = run.ask().reshape(5, 4, 2, 3)
        for block, team in zip(blocks[1:], pairing.past_teams[1:], strict=True):
            assert (block[:, team] == block[0, team]).all()
            assert block[0, team].tolist() in [centre[team] for centre in centres]
            met_older_champion |= block[0, team].tolist() != centres[-1][team]
        run.tell(0.5 + run.ask()[:, :, 1].T * np.array([[1], [-1]]) / 4000)
    assert met_older_champion
    assert breeding.get_centre()[0, 1] > 500 > -500 > breeding.get_centre()[1, 1]


def test_a_population_that_does_not_fill_the_blocks_is_refused():
    with pytest.raises(ValueError, match="multiple of block_size 4"):
        Coevolution(TWO_TEAMS, Parameters(10), seed_state(0), pairing=HallOfFame([0], block_size=4))
