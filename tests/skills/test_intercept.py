import pytest

from skills.harness import SkillHarness, create_intent
from soccerteam.protocol.command import BodyCommandType
from soccerteam.protocol.percept import OURS, THEIRS
from soccerteam.skills.intent import IntentType
from soccerteam.skills.intercept import predict_self_intercept


@pytest.mark.parametrize(
    ("ball_pos", "ball_vel"), [(8, 0), (-15 + 5j, 2), (5 + 10j, -1.5j), (-4, -0.8 + 0.3j), (-5 + 1.5j, 2.5)]
)
def test_ball_is_reached_at_the_predicted_step(ball_pos, ball_vel):
    harness = SkillHarness(ball_pos, ball_vel)
    expected_step, margin, _ = predict_self_intercept(harness.world)
    while not harness.world.kickable and harness.world.cycle < 50:
        harness.run_cycles(create_intent(IntentType.INTERCEPT))
    assert margin >= 0
    assert harness.world.cycle == pytest.approx(expected_step, abs=1)


def test_ball_passing_beside_the_agent_is_reached_by_an_omnidirectional_dash():
    harness = SkillHarness(2.5 + 1.15j, -2.5)
    harness.run_cycles(create_intent(IntentType.INTERCEPT))
    assert harness.world.kickable
    assert harness.player.body == 0


def test_agent_waits_for_an_approaching_ball_and_turns_to_the_goal():
    harness = SkillHarness(20j + 0.6 - 4j, 2.06j, pos=20j)
    harness.run_cycles(create_intent(IntentType.INTERCEPT))
    assert harness.command.action == BodyCommandType.TURN
    assert harness.player.body == pytest.approx(-20.9, abs=0.5)


def test_ball_leaving_the_pitch_has_a_negative_margin():
    assert predict_self_intercept(SkillHarness(5 + 28j, 2j, pos=22j).world)[1] < 0


def test_goalie_uses_the_catchable_area_except_for_a_back_pass():
    world = SkillHarness(-46.8, pos=-48, is_goalie=True).world
    world.last_touch_side = THEIRS
    catch_margin = predict_self_intercept(world)[1]
    world.last_touch_side = OURS
    assert catch_margin - predict_self_intercept(world)[1] == pytest.approx(1.2 - 1.085)
