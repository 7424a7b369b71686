import math
import re

import pytest

from soccerteam.core.errors import UserError
from soccerteam.game.option_ranges import BOOLEAN, RANGES, check_server_option, check_server_options, get_range
from soccerteam.protocol.parameters import PLAYER_DEFAULTS, SERVER_DEFAULTS

DEFAULTS = {name: value for name, value in {**SERVER_DEFAULTS, **PLAYER_DEFAULTS}.items() if not isinstance(value, str)}


def test_every_option_has_a_range_of_its_type_that_contains_its_default():
    check_server_options(DEFAULTS)
    assert RANGES.keys() <= DEFAULTS.keys()
    for name, default in DEFAULTS.items():
        assert name in RANGES or re.search("_delta_|^wind_|^stamina_capacity$", name)
        assert get_range(name).is_integer == isinstance(default, int), name
        assert (get_range(name) == BOOLEAN) == isinstance(default, bool), name


@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf, 1e30, "1", None])
def test_no_option_accepts_a_non_finite_or_non_numeric_value(value):
    for name in DEFAULTS:
        with pytest.raises(UserError, match=f"server::{name}: "):
            check_server_option(name, value)


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("half_time", -1.0, "server::half_time: -1 is not a whole number from 1 to 1000000"),
        ("half_time", 0, "0 is not a whole number from 1"),
        ("half_time", 2.5, "2.5 is not a whole number"),
        ("simulator_step", 0, "0 is not a whole number from 1"),
        ("goal_width", 0, "0 is not a number from 1e-06 to 68"),
        ("use_offside", 2, "2 is not true or false"),
        ("player::pt_max", -1, "^player::pt_max: -1"),
    ],
)
def test_the_error_names_the_option_the_value_and_the_range(name, value, expected):
    with pytest.raises(UserError, match=expected):
        check_server_option(name, value)


def test_a_match_needs_a_period_or_a_shootout():
    no_periods = {"nr_normal_halfs": 0, "nr_extra_halfs": 0}
    check_server_options(no_periods)
    with pytest.raises(UserError, match="nr_normal_halfs=0"):
        check_server_options(no_periods | {"penalty_shoot_outs": False})
