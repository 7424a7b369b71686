"""The expected values are the official server's, for the default player type."""

import math

import numpy as np
import pytest

from soccerteam.core.records import new
from soccerteam.game import physics
from soccerteam.game.geometry import from_polar, look_up_unit_vector
from soccerteam.game.params import PlayerType, ServerParams, get_period_end
from soccerteam.game.senses import compute_distance_bounds, quantize_distance, quantize_linear

PARAMS, PLAYER_TYPE = new(ServerParams), new(PlayerType)


@pytest.mark.parametrize(("direction", "expected_accel"), [(0, 0.6), (90, 0.24), (-45, 0.42), (180, 0.42)])
def test_side_and_back_dashes_accelerate_less(direction, expected_accel):
    assert abs(physics.compute_leg_accel(PARAMS, PLAYER_TYPE, 1.0, 100.0, float(direction))) == pytest.approx(
        expected_accel
    )


def test_unequal_leg_accelerations_rotate_the_body():
    forwards, backwards = (physics.compute_leg_accel(PARAMS, PLAYER_TYPE, 1.0, 100.0, d) for d in (0.0, 180.0))
    assert physics.compute_dash_rotation(PLAYER_TYPE, forwards, 0j) == pytest.approx(57.3, abs=0.01)
    assert physics.compute_dash_rotation(PLAYER_TYPE, forwards, backwards) == pytest.approx(97.4, abs=0.01)


def test_kick_rate_halves_behind_the_body_at_maximum_distance():
    assert physics.compute_kick_rate(PARAMS, PLAYER_TYPE, 0.385 + 0j) == pytest.approx(0.027)
    assert physics.compute_kick_rate(PARAMS, PLAYER_TYPE, -1.085 + 0j) == pytest.approx(0.0135)


@pytest.mark.parametrize(("ball", "expected_probability"), [(1.5, 0.822), (1.8, 0.469), (-0.5, 0), (1 + 1.3j, 0)])
def test_tackle_probability(ball, expected_probability):
    assert physics.compute_tackle_probability(PARAMS, complex(ball), 6.0) == pytest.approx(
        expected_probability, abs=0.001
    )


def test_catch_probability_falls_in_the_stretched_area_and_is_zero_behind():
    stretched = new(PlayerType, catchable_area_l_stretch=1.3)
    probabilities = [physics.compute_catch_probability(PARAMS, stretched, complex(x), 0.0) for x in (0.8, 1.2, 1.6)]
    assert probabilities == pytest.approx([1, 0.5, 0])
    assert physics.compute_catch_probability(PARAMS, PLAYER_TYPE, -1.0 + 0j, 180.0) == 0


@pytest.mark.parametrize("step", [0.1, 0.01])
def test_distance_bounds_contain_the_true_distance(step):
    for distance in np.exp(np.random.default_rng(1).uniform(math.log(0.02), math.log(120), 2000)):
        min_distance, max_distance = compute_distance_bounds(
            quantize_linear(quantize_distance(distance, step), 0.1), step
        )
        assert min_distance - 1e-9 <= distance <= max_distance + 1e-9
        assert max_distance - min_distance < 0.1 + 2.2 * step * distance


def test_periods_end_after_each_normal_and_extra_half():
    assert [get_period_end(PARAMS, time) for time in (0, 2999, 3000, 6000, 7500)] == [3000, 3000, 6000, 7000, 8000]


def test_unit_vector_lookup_rounds_to_the_nearest_degree():
    for degrees in [*np.random.default_rng(0).uniform(-800, 800, 500), -180.0, -1e-17, 0.0, 359.6, 360.0]:
        assert look_up_unit_vector(degrees) == pytest.approx(from_polar(1.0, float(round(degrees))))
    assert abs(look_up_unit_vector(math.nan)) == abs(look_up_unit_vector(math.inf)) == 1.0
