import pytest

from skills.harness import SkillHarness, create_intent, get_angle
from soccerteam.skills.intent import IntentType
from soccerteam.skills.kicking import get_self_catch_probability, get_self_tackle_probability, predict_tackle_ball_vel


@pytest.mark.parametrize("target", [20, 20j, 10 - 20j])
def test_kick_compensates_for_ball_velocity_and_kick_rate(target):
    harness, intent = SkillHarness(ball_pos=0.7, ball_vel=-0.2 + 0.3j), create_intent(IntentType.KICK_NOW, 0.7 + target)
    intent.speed = 1.5
    harness.run_cycles(intent)
    assert harness.ball.pos - 0.7 == pytest.approx(1.5 * target / abs(target), abs=0.01)


def test_kick_at_an_infeasible_speed_keeps_the_direction():
    harness, intent = SkillHarness(ball_pos=0.9, ball_vel=1j), create_intent(IntentType.KICK_NOW, 30)
    intent.speed = 3.0
    harness.run_cycles(intent)
    assert harness.command.power == pytest.approx(100)
    assert get_angle(harness.ball.vel) == pytest.approx(0, abs=0.1)


@pytest.mark.parametrize("target", [30, 30j, 20 - 20j])
def test_tackle_sends_the_ball_towards_the_target_as_predicted(target):
    harness = SkillHarness(ball_pos=0.8)
    expected_vel = predict_tackle_ball_vel(
        harness.world, harness.execute_intent(create_intent(IntentType.TACKLE, target)).direction
    )
    harness.advance_simulator()
    assert harness.ball.pos - 0.8 == pytest.approx(expected_vel)
    assert get_angle(harness.ball.vel) == pytest.approx(get_angle(target), abs=12)


def test_tackle_probability_follows_the_server_formula_and_the_foul_flag():
    world = SkillHarness(ball_pos=1.8).world
    assert get_self_tackle_probability(world, False) == pytest.approx(1 - 0.9**6)
    assert get_self_tackle_probability(world, True) == pytest.approx(1 - 0.9**10)


def test_tackle_probability_is_zero_for_a_stale_ball_or_a_frozen_agent():
    world = SkillHarness(ball_pos=1.0).world
    world.ball.age = 2
    assert get_self_tackle_probability(world, False) == 0
    world.ball.age, world.me.frozen_cycles = 0, 1
    assert get_self_tackle_probability(world, False) == 0


@pytest.mark.parametrize(("ball_offset", "is_catchable"), [(1.1, True), (-0.3 + 1j, True), (-1, False), (1.5, False)])
def test_catch_probability_matches_the_simulator(ball_offset, is_catchable):
    harness = SkillHarness(ball_pos=-48 + ball_offset, pos=-48, is_goalie=True)
    assert get_self_catch_probability(harness.world) == is_catchable
    harness.run_cycles(create_intent(IntentType.CATCH))
    assert (harness.ball_dist < 0.5) == is_catchable


def test_catch_probability_is_zero_during_a_catch_ban_or_for_a_ghost():
    world = SkillHarness(ball_pos=-47, pos=-48, is_goalie=True).world
    world.me.catch_ban_cycles = 1
    assert get_self_catch_probability(world) == 0
    world.me.catch_ban_cycles, world.ball.ghost_count = 0, 1
    assert get_self_catch_probability(world) == 0
