import pickle
from dataclasses import replace
from operator import itemgetter

import numpy as np
import pytest

from cevop.fuzzy import FuzzyCriterion, Gaussian, Ramp, Trapezoid, average_criteria, multiply_criteria
from cevop.planner import Planner
from soccerteam.planning.criteria import criterion
from soccerteam.planning.planner import Planner as SoccerPlanner
from soccerteam.planning.settings import load_settings
from walkers import create_walker

NAN = np.nan
FIRST, SECOND = (FuzzyCriterion(itemgetter(index), Ramp(0, 10), name) for index, name in enumerate("ab"))
MEASUREMENTS = np.array([[2, 15, NAN, NAN], [5, 4, 3, NAN]])


@pytest.mark.parametrize(
    ("membership", "expected"),
    [
        (Ramp(0, 4), [0, 0.25, 0.5, 0.75, 1, NAN]),
        (Ramp(4, 0), [1, 0.75, 0.5, 0.25, 0, NAN]),
        (Trapezoid(0, 2, 2.5, 4.5), [0, 0.5, 1, 0.75, 0, NAN]),
        (Gaussian(1, 2), np.exp([-0.5, 0, -0.125, -0.5, -np.inf, NAN])),
    ],
)
def test_membership_degrees(membership, expected):
    np.testing.assert_allclose(membership([-1, 1, 2, 3, np.inf, NAN]), expected)


@pytest.mark.parametrize(
    ("combination", "expected"),
    [
        (FIRST & SECOND, [0.2, 0.4, 0.3, NAN]),
        (FIRST | SECOND, [0.5, 1, 0.3, NAN]),
        (~FIRST, [0.8, 0, NAN, NAN]),
        (FIRST**2, [0.04, 1, NAN, NAN]),
        (multiply_criteria(FIRST, SECOND), [0.1, 0.4, 0.3, NAN]),
        (average_criteria(FIRST, SECOND), [0.35, 0.7, 0.3, NAN]),
        (average_criteria(FIRST, SECOND, weights=[2, 1]), [0.3, 0.8, 0.3, NAN]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_operators_skip_nan_operands_and_can_be_pickled(combination, expected):
    np.testing.assert_allclose(pickle.loads(pickle.dumps(combination))(MEASUREMENTS), expected)


def test_the_planner_satisfies_a_fuzzy_criterion():
    def measure_position(plans, goals):
        return plans[..., 1].sum(axis=2)

    in_interval = FuzzyCriterion(measure_position, Trapezoid(-40, 20, 24, 40))
    too_low = FuzzyCriterion(measure_position, Ramp(24, 0))
    (solution,) = Planner([replace(create_walker("a"), criteria=[in_interval & ~too_low])], distances=1).solve()
    assert sum(distance for _, distance in solution.plans["a"]) == 24


def test_the_soccer_planner_satisfies_a_fuzzy_criterion():
    is_wide = FuzzyCriterion(lambda batch: np.ptp(batch.attackers.imag, axis=1), Ramp(20, 55), "wide")
    is_deep = FuzzyCriterion(lambda batch: np.ptp(batch.attackers.real, axis=1), Ramp(0, 20), "deep")
    combined = criterion("offensive_players")(is_wide & is_deep)
    assert combined.name == "and(wide, deep)"
    run, baseline = (SoccerPlanner(load_settings(), criteria).run(1, 0) for criteria in ([combined], []))
    assert run.converged
    assert run.history.tolist() != baseline.history.tolist()


INVALID_CASES = {
    "must differ.*3": lambda: Ramp(3, 3),
    "one_at.*inf": lambda: Ramp(0, np.inf),
    "core_low.*0, 2, 1, 3": lambda: Trapezoid(0, 2, 1, 3),
    "sigma.*0": lambda: Gaussian(0, 0),
    "membership.*0.5": lambda: FuzzyCriterion(abs, 0.5),
    "degree of abs holds 7": lambda: FuzzyCriterion(abs, abs)(7),
    "measurement of complex.*1j": lambda: FuzzyCriterion(complex, Ramp(0, 1))(1j),
    "operand of 'and'.*abs": lambda: FIRST & abs,
    "use &": lambda: FIRST and SECOND,
    "exponent.*-1": lambda: FIRST**-1,
    "at least one operand": multiply_criteria,
    "weights.*shape": lambda: average_criteria(FIRST, SECOND, weights=[1]),
    "weights.*-1": lambda: average_criteria(FIRST, SECOND, weights=[1, -1]),
    r"same shape.*'b', \(2,": lambda: (FIRST | SECOND)([[1], [1, 2]]),
}


@pytest.mark.parametrize("expected", INVALID_CASES)
def test_an_invalid_value_is_rejected_by_name(expected):
    with pytest.raises(ValueError, match=expected):
        INVALID_CASES[expected]()
