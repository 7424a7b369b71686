"""Attribution of excluded matches, withdrawals, and the figures that are reported after them."""

from pathlib import Path

import pytest

from soccerteam.agents.agent import Player
from soccerteam.agents.team import Team
from soccerteam.matches.entrants import StartScript
from soccerteam.matches.series import Series
from soccerteam.tournaments.faults import FaultTracker, find_suspects
from soccerteam.tournaments.summary_text import describe_tournament
from tournament_results import create_result, create_summary


class UserPlayer(Player):
    pass


OURS, SCRIPT = Team("Ours"), StartScript("Script", Path("start.sh"))
USER_A, USER_B = Team("UserA", player=UserPlayer), Team("UserB", player=UserPlayer)
COUNTED, CRASHED = create_result(1, (0, 0)), create_result(1, None, ["crashed with status 1"])
NOT_STARTED = create_result(1, None, ["Script fielded 0 of 11 players"])


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (NOT_STARTED, {"Script"}),
        (CRASHED, {"Script"}),
        (create_result(1, (0, 0), ["the server died with status 1"], (None, None)), set()),
        (create_result(1, None, ["Script cannot play in synch mode: it sent no (done)"]), {"Script"}),
        (create_result(2, (0, 0), ["only 10 players took part throughout"], (10, 11)), {"Ours"}),
        (create_result(1, (0, 0), ["a client stalled at cycle 9 (no command from Script 1, 2)"]), {"Script"}),
        (create_result(1, None, ["the server died with status 1", "Ours: hooks raised errors"]), set()),
    ],
)
def test_excluded_match_is_attributed_to_its_cause(result, expected):
    assert find_suspects(Series(OURS, SCRIPT), result) == expected


@pytest.mark.parametrize(
    ("results", "is_withdrawn"),
    [
        ([NOT_STARTED], True),
        ([create_result(1, None, ["hung: stopped after 600 s"])], True),
        ([COUNTED, NOT_STARTED], False),
        ([CRASHED, COUNTED, CRASHED], False),
        ([COUNTED, CRASHED, CRASHED], True),
    ],
)
def test_team_is_withdrawn_after_a_failed_first_start_or_consecutive_faults(results, is_withdrawn):
    tracker = FaultTracker()
    for result in results:
        tracker.record_result(Series(OURS, SCRIPT), result)
    assert list(tracker.team_faults) == ["Script"]
    assert tracker.get_stop_reason(Series(USER_A, SCRIPT)) == ("Script was withdrawn" if is_withdrawn else None)
    assert tracker.get_stop_reason(Series(OURS, USER_A)) is None


def test_crash_with_two_suspects_stops_the_series_until_one_is_eliminated():
    tracker = FaultTracker()
    for _ in range(2):
        tracker.record_result(Series(USER_A, USER_B), CRASHED)
    assert "consecutive" in tracker.get_stop_reason(Series(USER_A, USER_B))
    assert not tracker.team_faults
    tracker.record_result(Series(OURS, USER_A), COUNTED)
    assert tracker.withdrawn == {"UserB"}


def test_figures_are_given_without_and_with_an_excluded_match():
    scores = {("A", "B"): [(1, 0), (0, 5, "aborted")], ("A", "C"): [(1, 0), (3, 0)], ("B", "C"): [(1, 0), (1, 0)]}
    summary = create_summary(scores)
    report = summary.to_dict(Path())
    rows = [(row["name"], row["played"], row["points"], row["excluded"]) for row in report["standings"]]
    assert rows == [("A", 3, 9, 1), ("B", 3, 6, 1), ("C", 4, 0, 0)]
    assert [row["name"] for row in report["with_excluded"]["standings"]] == ["B", "A", "C"]
    lines = [" ".join(line.split()) for line in describe_tournament(summary).splitlines()]
    assert [line for line in lines if line.startswith("Standings")] == [
        "Standings without the matches left out (1 of 6)",
        "Standings with the matches left out, at the score they had",
    ]
    assert {"1 A +1.00* +2.00 ± 12.71", "3 C -2.00 ± 12.71 -1.00 ± 0.00"} <= set(lines)
