import math

import pytest

from scene import decide_in_scene
from soccerteam.agents import intents
from soccerteam.agents.agent import Agent, GoalKeeper, Player
from soccerteam.agents.team import Team
from soccerteam.formation.distribution import set_distribution_rules
from soccerteam.knowledge.plan import Strategy
from soccerteam.matches.entrant_identity import describe_entrant
from soccerteam.matches.in_process import Match
from soccerteam.matches.snapshot import MatchSnapshot
from soccerteam.protocol.clang import Advice

BALL = -5 + 30j


def create_class(target, base=Player, **keywords):
    class MarkedPlayer(base, **keywords):
        def off_ball(self):
            return intents.face(target)

    return MarkedPlayer


def list_unums_with_target(target, **team):
    return [unum for unum in range(1, 12) if decide_in_scene(unum, BALL, **team).intents[0].target == target]


def test_view_has_the_role_and_the_line():
    views = [decide_in_scene(unum, BALL).create_view(0) for unum in (1, 5, 6, 9)]
    assert [(view.role, view.line) for view in views] == [(0, "goalie"), (4, "back"), (5, "middle"), (8, "front")]


@pytest.mark.parametrize(
    ("base", "keywords", "expected_unums"),
    [
        (Player, {"unums": [1, 9, 2]}, [2, 9]),
        (Agent, {"unums": [1, 9]}, [1, 9]),
        (GoalKeeper, {"unums": [1, 9]}, [1]),
        (Player, {"roles": [3]}, [4]),
        (Player, {"lines": ["front", "middle"], "unums": range(2, 11, 2)}, [6, 8, 10]),
    ],
)
def test_restricted_class_applies_only_to_its_players(base, keywords, expected_unums):
    assert list_unums_with_target(1j, restricted_classes=(create_class(1j, base, **keywords),)) == expected_unums


def test_later_class_takes_priority_for_the_hooks_that_it_overrides():
    class SetPlayOnly(Player, unums=[9, 10]):
        def set_play(self):
            return intents.face(4j)

    classes = (create_class(2j, lines=["front"]), create_class(3j, unums=[10]), SetPlayOnly)
    team = {"player": create_class(1j), "restricted_classes": classes}
    assert [decide_in_scene(unum, BALL, **team).intents[0].target for unum in (8, 9, 10)] == [1j, 2j, 3j]


def test_class_for_a_line_follows_the_distribution():
    batch = decide_in_scene(9, BALL, player=create_class(1j, lines=["front"]))
    assert batch.intents[0].target == 1j
    set_distribution_rules(batch.decision_states[0].memory.distribution_rules, [Advice(4, 5, 1, True)])
    batch.think()
    assert batch.create_view(0).line == "middle" and batch.intents[0].target != 1j


@pytest.mark.parametrize("keywords", [{"unums": [12]}, {"unums": 9}, {"roles": []}, {"lines": "front"}])
def test_invalid_restriction_is_refused_when_the_class_is_defined(keywords):
    with pytest.raises(ValueError, match=f"{next(iter(keywords))} of MarkedPlayer must be a list of"):
        create_class(1j, **keywords)


def test_restricted_class_is_part_of_the_identity_and_prevents_a_snapshot():
    first, second = (Team(restricted_classes=(create_class(1j, unums=[unum]),)) for unum in (9, 10))
    assert describe_entrant("left", first) != describe_entrant("left", second)
    with pytest.raises(ValueError, match="MarkedPlayer"):
        MatchSnapshot(Match(first, Team(), seed=0))


def create_home_class(position):
    class MovedPlayer(Player):
        def get_home_position(self):
            return position

    return MovedPlayer


def test_moved_home_position_keeps_marking_and_blocking():
    def decide(home_position, theirs):
        batch = decide_in_scene(7, 0j, theirs={6: 0.5, **theirs}, player=create_home_class(home_position))
        return batch.create_view(0), batch.decision_states[0].scratch.move.strategy

    view, strategy = decide(10 - 20j, {})
    assert (view.place, view.suggestion.target) == pytest.approx((10 - 20j, 10 - 20j)) and strategy == Strategy.MOVE
    view, strategy = decide(25 - 30j, {7: 27 - 31j})
    assert strategy == Strategy.COVER_CLOSEST and abs(view.suggestion.target - (27 - 31j)) < 4
    blocker = decide_in_scene(6, 0j, theirs={6: 0.5}, player=create_home_class(40 + 30j))
    assert blocker.decision_states[0].scratch.move.strategy == Strategy.GET_BALL
    assert decide(90j, {})[0].place == pytest.approx(34j)


@pytest.mark.parametrize("position", [None, math.nan, (1, 2)])
def test_invalid_home_position_is_reported_and_the_formation_applies(position, caplog):
    batch = decide_in_scene(7, BALL, player=create_home_class(position))
    assert batch.error_count == 1 and "must be a finite point" in caplog.text
    assert batch.intents[0] == decide_in_scene(7, BALL).intents[0]
