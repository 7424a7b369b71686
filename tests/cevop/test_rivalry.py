import numpy as np
import pytest

from cevop.model import Domain, Parameters, Population
from cevop.random import seed_state
from cevop.rivalry import Rivalry

DOMAIN = Domain([Population("hider", [[0]]), Population("seeker", [[0]])], [], {0: 20}, distances=1)


def run_rivalry(seed, payoff, past_champions=2, generations=25):
    rivalry = Rivalry(
        DOMAIN, Parameters(30, mutation=0.3, tournament=3, generations=25), seed_state(seed), past_champions
    )
    for _ in range(generations):
        first = payoff(*rivalry.ask()[:, :, 1].T.astype(float))
        rivalry.tell(np.stack([first, 1 - first]))
    return rivalry


@pytest.mark.parametrize("seed", range(3))
def test_both_sides_find_the_saddle_point(seed):
    rivalry = run_rivalry(seed, lambda x, y: 0.5 + ((y + 7) ** 2 - (x - 5) ** 2 + 0.5 * (x - 5) * (y + 7)) / 3000)
    assert np.abs(rivalry.champion[:, 1] - [5, -7]).max() <= 1
    assert rivalry.finished and rivalry.history[-1] == pytest.approx([0.5, 0.5], abs=0.01)


def test_every_chromosome_is_evaluated_against_current_and_past_champions():
    noise = np.random.default_rng(0)
    rivalry = run_rivalry(1, lambda x, y: noise.random(len(x)), past_champions=6, generations=20)
    seekers = rivalry.ask().reshape(2, 7, 30, 2, 2)[0, :, :, 1, 1]
    assert (seekers == seekers[:, :1]).all() and len(set(seekers[:, 0])) > 1


def test_selection_moves_each_population_towards_its_own_objective():
    rivalry = run_rivalry(1, lambda x, y: 0.5 + (x + y) / 100, generations=4)
    genes = rivalry.ask().reshape(2, 3, 30, 2, 2)
    assert genes[0, 0, :, 0, 1].mean() > 12 and genes[1, 0, :, 1, 1].mean() < -12
