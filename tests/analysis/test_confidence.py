import numpy as np
import pytest

from soccerteam.analysis.confidence import (
    compute_clustered_margin,
    compute_margin,
    compute_ratio_margin,
    compute_t_critical_value,
)

T_TABLE = {1: 12.706, 2: 4.303, 9: 2.262, 59: 2.001, 99_999: 1.960, 10**7: 1.960}


@pytest.mark.parametrize(("degrees_of_freedom", "expected"), T_TABLE.items())
def test_critical_value_matches_the_table(degrees_of_freedom, expected):
    assert compute_t_critical_value(degrees_of_freedom) == pytest.approx(expected, abs=0.001)


def test_margin_uses_students_t():
    assert compute_margin([1, 2, 3]) == pytest.approx(4.303 / 3**0.5, abs=0.001)


def test_margin_rejects_a_single_sample():
    with pytest.raises(ValueError, match="at least 2 samples, got 1"):
        compute_margin([1])


def test_ratio_margin_is_zero_for_a_constant_ratio():
    assert compute_ratio_margin([2, 4, 10], [1, 2, 5]) == 0


def test_duplicating_samples_within_clusters_does_not_narrow_the_margin():
    samples = [1.0, 2.0, 6.0]
    margin = compute_clustered_margin(np.repeat(samples, 10), np.repeat([7, 3, 9], 10))
    assert margin == pytest.approx(compute_margin(samples))
