import pytest

from skills.harness import KICKABLE_AREA, OPPONENT_INDEX, SkillHarness, create_intent, get_angle
from soccerteam.protocol.command import BodyCommandType
from soccerteam.skills.ball_control import plan_dribble_kick
from soccerteam.skills.intent import IntentType


@pytest.mark.parametrize("ball_pos", [0.9j, -0.9, 0.9])
def test_set_up_kicks_reach_a_speed_that_one_kick_cannot(ball_pos):
    speeds = {}
    for intent_type, max_kick_count in ((IntentType.KICK_NOW, 1), (IntentType.KICK, 4)):
        harness, intent = SkillHarness(ball_pos=ball_pos), create_intent(intent_type, 40 + 20j)
        intent.speed = 2.9
        for _ in range(max_kick_count):
            if harness.world.kickable:
                harness.run_cycles(intent)
                speeds[intent_type] = abs(harness.ball.vel) / 0.94
        assert get_angle(harness.ball.vel) == pytest.approx(get_angle(40 + 20j - harness.ball.pos), abs=0.1)
    assert speeds[IntentType.KICK_NOW] < 2.4 < 2.8 < speeds[IntentType.KICK]


def test_feasible_speed_needs_no_set_up_kick():
    harness, intent = SkillHarness(ball_pos=0.6), create_intent(IntentType.KICK, 40)
    intent.speed = 2.0
    harness.run_cycles(intent)
    assert harness.ball.pos == pytest.approx(2.6, abs=0.01)


@pytest.mark.parametrize("opponent_pos", [1.3, 1 + 0.8j, 1 - 0.8j])
def test_hold_keeps_the_ball_kickable_and_away_from_the_opponent(opponent_pos):
    harness = SkillHarness(ball_pos=0.6, others={OPPONENT_INDEX: opponent_pos})
    for _ in range(4):
        harness.run_cycles(create_intent(IntentType.HOLD))
        assert harness.ball_dist < KICKABLE_AREA
        assert abs(harness.ball.pos - opponent_pos) > KICKABLE_AREA + 0.4


def test_hold_keeps_the_ball_on_the_pitch():
    harness = SkillHarness(ball_pos=0.6 + 33.7j, pos=33.7j, others={OPPONENT_INDEX: 32.4j})
    harness.run_cycles(create_intent(IntentType.HOLD), 3)
    assert harness.ball.pos.imag < 34


@pytest.mark.parametrize("direction", [1, 1j, -1])
def test_dribble_advances_with_repeated_kicks(direction):
    harness, kick_count = SkillHarness(ball_pos=0.6 * direction), 0
    for _ in range(25):
        harness.run_cycles(create_intent(IntentType.DRIBBLE, 30 * direction))
        kick_count += harness.command.action == BodyCommandType.KICK
        assert harness.ball_dist < 3.5
    assert kick_count >= 3
    assert harness.ball.pos / direction == pytest.approx(17, abs=4)


def test_dribble_kick_that_would_collide_with_the_agent_is_rejected():
    assert plan_dribble_kick(SkillHarness(ball_pos=-0.7).world, 0.0, 4)[1] == 0
    assert plan_dribble_kick(SkillHarness(ball_pos=0.7).world, 0.0, 4)[1] == 5
