import numpy as np
import pytest

from examples.live.routes import create_fixed_traits, measure_path_strength, measure_rerouting
from soccerteam.core.records import new
from soccerteam.routes.pheromone_field import (
    CELL_CENTRES,
    CELL_SPACING,
    PheromoneField,
    diffuse_pheromones,
    find_nearest_cell,
)
from soccerteam.routes.swarm import TRAITS, compute_attraction


def test_a_point_maps_to_its_nearest_cell():
    points = np.random.default_rng(0).uniform(-60, 60, (500, 2)) @ (1, 0.6j)
    on_field = points[abs(points.imag) < 30]
    assert [find_nearest_cell(point) for point in on_field] == abs(on_field[:, None] - CELL_CENTRES).argmin(
        axis=1
    ).tolist()
    assert all(0 <= find_nearest_cell(point * 100) < len(CELL_CENTRES) for point in points)


def test_diffusion_matches_the_numpy_reference():
    field, adjacency = new(PheromoneField), np.isclose(abs(CELL_CENTRES[:, None] - CELL_CENTRES), CELL_SPACING)
    field.cells["threat"] = initial_levels = np.random.default_rng(0).random(len(CELL_CENTRES))
    diffuse_pheromones(field)
    assert field.cells["threat"] == pytest.approx(
        0.6 * (0.7 * initial_levels + 0.3 * adjacency @ initial_levels / adjacency.sum(axis=1))
    )


def test_attraction_is_the_papers_equation():
    alpha, delta, gamma, rho, theta, beta, phi = parameters = np.array([0.5, 2.0, 3.0, 4.0, 5.0, 0.1, 1.5])
    expected = (theta * 2 + gamma * 3 + beta) / ((rho * 4 + beta) * (6 + phi) ** (delta + alpha * (5 + 1)) + beta)
    assert compute_attraction(parameters, 2.0, 3.0, 4.0, 5.0, 6.0) == pytest.approx(expected)


def test_evolved_ghosts_deposit_a_far_stronger_path_than_the_initial_parameters():
    assert measure_path_strength(TRAITS, 0) > 10 * measure_path_strength(create_fixed_traits(TRAITS[:, 0]), 0) > 0


def test_the_path_moves_to_a_new_gap():
    left_fraction = measure_rerouting(0)
    assert left_fraction[0] < 0.1 < 0.9 < left_fraction[-1]
