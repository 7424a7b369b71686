import numpy as np

from soccerteam.core.records import new
from soccerteam.world.player_tracking import compute_association_cost
from soccerteam.world.world_model import Track


def test_association_cost_is_pruned_only_above_max_cost():
    rng, pruned_count = np.random.default_rng(1), 0
    for _ in range(500):
        track = new(Track, cov=np.eye(4) * rng.exponential())
        observation = complex(*rng.normal(0, 8, 2)), np.exp(1j * rng.uniform(0, 7)), rng.uniform(1, 60)
        max_cost = rng.uniform(-5, 20)
        exact_cost = compute_association_cost(track, *observation, np.inf)
        bounded_cost = compute_association_cost(track, *observation, max_cost)
        assert bounded_cost == exact_cost or (bounded_cost == np.inf and exact_cost > max_cost)
        pruned_count += bounded_cost == np.inf
    assert pruned_count > 50
