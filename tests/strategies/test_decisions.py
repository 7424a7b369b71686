import numpy as np
import pytest

from scene import decide_in_scene
from soccerteam.agents.team import load_plans
from soccerteam.game.modes import LEFT, RIGHT, Mode
from soccerteam.knowledge.plan import Strategy
from soccerteam.protocol.clang import Advice, format_advice
from soccerteam.protocol.command import BodyCommandType
from soccerteam.protocol.messages import parse_s_expression
from soccerteam.protocol.percept import OURS
from soccerteam.skills.intent import IntentType


@pytest.mark.parametrize("baseline", [False, True])
def test_player_shoots_at_the_open_side_of_the_goal(baseline):
    intent = decide_in_scene(11, 42.5 + 0j, {11: 42}, {1: 51 + 4j}, baseline=baseline).intents[0]
    assert intent.intent_type in (IntentType.KICK, IntentType.KICK_NOW)
    assert intent.target.real == 52.5
    assert -7 < intent.target.imag < 0


def test_player_under_pressure_passes_to_the_free_teammate_and_announces_it():
    batch = decide_in_scene(11, 14.5 + 0j, {8: 12 + 12j}, {6: 16.5, 7: 13 - 3j})
    assert batch.intents[0].receiver in (7, 9)
    assert batch.commands[0].action == BodyCommandType.KICK
    assert batch.commands[0].say_message > 0


def test_player_does_not_pass_to_an_offside_teammate():
    assert decide_in_scene(11, 14.5 + 0j, {9: 35 - 8j}, {6: 16.5}).intents[0].receiver != 8


def test_only_the_fastest_player_intercepts():
    intent_types = {unum: decide_in_scene(unum, -8 + 0j, vel=1.5j).intents[0].intent_type for unum in range(2, 12)}
    assert [unum for unum, intent_type in intent_types.items() if intent_type == IntentType.INTERCEPT] == [8]


def test_player_tackles_a_ball_holder_in_front():
    assert decide_in_scene(6, -8.7 + 0j, theirs={11: -8}).commands[0].action == BodyCommandType.TACKLE


def test_the_goalkeeper_catches_a_shot_but_not_a_teammates_pass():
    assert decide_in_scene(1, -49.2 + 0j, vel=-2 + 0j).commands[0].action == BodyCommandType.CATCH
    assert decide_in_scene(1, -49.2 + 0j, {2: -48.5}).commands[0].action == BodyCommandType.KICK


def test_an_attacker_near_our_goal_is_marked_by_one_defender():
    theirs = {9: -25 - 25j, 11: -37 + 4j}
    moves = [
        decide_in_scene(unum, -25.5 - 25j, {3: -38 + 6j}, theirs).decision_states[0].scratch.move
        for unum in range(2, 12)
    ]
    assert [move.strategy for move in moves if move.subject == 21] == [Strategy.COVER_CLOSEST]
    assert [move.strategy for move in moves].count(Strategy.GET_BALL) == 1


@pytest.mark.parametrize("baseline", [False, True])
@pytest.mark.parametrize("mode", [Mode.BEFORE_KICK_OFF, Mode.GOAL])
def test_kick_off_positions_are_in_our_half_outside_the_centre_circle(mode, baseline):
    positions = [
        decide_in_scene(unum, 0j, {unum: 30}, mode=mode, baseline=baseline).commands[0].move_pos
        for unum in range(1, 12)
    ]
    assert all(position.real < -1 and abs(position) > 9.15 for position in positions)
    assert len(set(positions)) == 11


@pytest.mark.parametrize("side", [LEFT, RIGHT])
@pytest.mark.parametrize("mode", list(Mode))
def test_every_mode_gets_a_finite_command(mode, side):
    for unum in (1, 6, 11):
        command = decide_in_scene(unum, -10.4 + 0j, mode=mode, side=side).commands[0]
        assert command.action != BodyCommandType.NONE
        assert np.isfinite([command.power, command.direction, command.turn_neck]).all()


def compute_mean_home_x(advice, plans="none"):
    batch = decide_in_scene(
        6, -9.5 + 0j, advice=parse_s_expression(format_advice("advice", advice))[1], knowledge=load_plans(plans)
    )
    return batch.decision_states[0].scratch.home_positions[1:].real.mean()


@pytest.mark.parametrize("relative", [True, False])
@pytest.mark.parametrize("plans", ["none", None])
def test_the_distribution_moves_the_team(relative, plans):
    assert (
        compute_mean_home_x([Advice(1, 2, 7, relative)], plans)
        - compute_mean_home_x([Advice(8, 2, 0, relative)], plans)
        > 30
    )


def test_the_first_matching_distribution_rule_applies():
    advice = [Advice(8, 2, 0, area=0), Advice(1, 2, 7, side=OURS, area=1), Advice(4, 3, 3)]
    assert compute_mean_home_x(advice) == compute_mean_home_x([Advice(1, 2, 7)])
