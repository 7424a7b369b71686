"""Points, tie-breaks, ratings and team names."""

import math
import sys

import pytest

from soccerteam.agents.team import Team
from soccerteam.core.errors import UserError
from soccerteam.tournaments.ratings import compute_ratings
from soccerteam.tournaments.schedule import create_schedule, rename_duplicates
from soccerteam.tournaments.standings import compute_standings
from tournament_results import create_summary


def parse_head_to_head(text):
    """Return the records of `text`, in which "AB21" is a 2 : 1 win of A over B, and "AB" is a pair with no match."""
    scores = {}
    for left, right, *goals in text.split():
        scores.setdefault((left, right), []).extend([tuple(map(int, goals))] if goals else [])
    return create_summary(scores).without_excluded.head_to_head


@pytest.mark.parametrize(
    ("matches", "expected"),
    [
        pytest.param("AB01 AC90 BC00", "1B 2A 3C", id="points"),
        pytest.param("AB01 AC90 AD90 BC10 BD01 CD00", "1B 2A 3D 4C", id="head-to-head before goal difference"),
        pytest.param("AB01 AB01 AB90 AC10 AC10 AC10 BC10 BC10 BC01", "1B 2A 3C", id="head-to-head counts wins"),
        pytest.param("AB00 AC54 BC20", "1B 2A 3C", id="goal difference before goals"),
        pytest.param("AB00 AC10 BC21", "1B 2A 3C", id="goals"),
        pytest.param("AB10 BC10 AC02 AD60 BD50 CD40", "1C 2A 3B 4D", id="mutual difference, then head-to-head again"),
        pytest.param("AB11 BC22 AC33 AD31 BD42 CD20", "1C 2A 2B 4D", id="mutual goals"),
        pytest.param("AB00 AC10 BC10", "1A 1B 3C", id="shared rank"),
        pytest.param("AB AC BC90", "1B 2C 3A", id="team with no match is last"),
    ],
)
def test_standings_follow_the_league_tie_breaks(matches, expected):
    standings = compute_standings(parse_head_to_head(matches))
    assert " ".join(f"{standing.rank}{standing.name}" for standing in standings) == expected


def test_win_gives_three_points_and_draw_one():
    standings = compute_standings(parse_head_to_head("AB20 AB31 AB11 AB01"))
    assert [(standing.record.points, *standing.record) for standing in standings] == [
        (7, 2, 1, 1, 6, 3),
        (4, 1, 1, 2, 3, 6),
    ]


def test_ratings_are_on_the_elo_scale_and_count_a_draw_as_half_a_win():
    ratings = compute_ratings(parse_head_to_head("AB10 AB00 " * 100))
    assert ratings["A"] - ratings["B"] == pytest.approx(400 * math.log10(3), abs=2)
    assert ratings["A"] + ratings["B"] == pytest.approx(3000)


def test_ratings_depend_on_neither_match_order_nor_a_team_with_no_match():
    assert compute_ratings(parse_head_to_head("AB10 BC10 AC01")) == dict.fromkeys("ABC", 1500)
    ratings = compute_ratings(parse_head_to_head("AB10 AB10 AC10 BC01 BC00"))
    assert ratings == compute_ratings(parse_head_to_head("BC00 CD BC01 AC10 AB10 AD AB10 BD"))
    assert 1000 < ratings["B"] < ratings["C"] < ratings["A"] < 2000


def test_missing_rating_library_omits_only_the_ratings(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "whr", None)
    assert compute_ratings(parse_head_to_head("AB10")) == {}
    assert "pip install whr" in caplog.text


def test_equal_names_get_suffixes_within_the_length_limit():
    names = ["Reds", "reds", "Reds_2", "Reds", "A" * 15, "A" * 15]
    renamed = [team.name for team in rename_duplicates([Team(name) for name in names])]
    assert renamed == ["Reds", "reds_2", "Reds_2_2", "Reds_3", "A" * 15, "A" * 13 + "_2"]


@pytest.mark.parametrize(
    ("team_count", "match_count", "message"),
    [(1, 1, "2 to 24 teams, got 1"), (25, 1, "got 25"), (3, 40_000, "exceed the limit")],
)
def test_schedule_outside_the_limits_is_refused(team_count, match_count, message):
    with pytest.raises(UserError, match=message):
        create_schedule([Team()] * team_count, match_count)
