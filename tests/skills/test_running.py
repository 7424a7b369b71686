import pytest

from skills.harness import SkillHarness, create_intent, get_angle
from soccerteam.protocol.command import BodyCommandType
from soccerteam.skills.intent import Intent, IntentType
from soccerteam.skills.running import compute_dash_distance, get_inertia_point, predict_next_pose


def create_run_intent(target: complex) -> Intent:
    intent = create_intent(IntentType.RUN, target)
    intent.power, intent.tolerance = 100.0, 0.3
    return intent


@pytest.mark.parametrize("target", [8, 8j, -8, 5 - 5j])
def test_run_stops_at_the_target_and_faces_the_ball(target):
    harness = SkillHarness(ball_pos=30j)
    harness.run_cycles(create_run_intent(target), 15)
    assert abs(harness.player.motion.pos - target) < 0.4
    assert harness.player.body == pytest.approx(get_angle(30j - target), abs=9)


def test_dash_distance_and_inertia_point_match_the_simulator():
    harness = SkillHarness(ball_pos=30j)
    harness.run_cycles(create_run_intent(40), 2)
    expected_pos = get_inertia_point(harness.world.me, 5) + compute_dash_distance(harness.world, 5.0)
    harness.run_cycles(create_run_intent(40), 5)
    assert harness.player.motion.pos == pytest.approx(expected_pos)


@pytest.mark.parametrize("target", [20 + 10j, 20 - 10j])
@pytest.mark.parametrize(
    ("has_equal_legs", "expected_action"), [(False, BodyCommandType.DASH), (True, BodyCommandType.TURN)]
)
def test_heading_change_uses_unequal_leg_powers_if_available(target, has_equal_legs, expected_action):
    harness = SkillHarness()
    harness.world.me.requires_equal_legs = has_equal_legs
    harness.run_cycles(create_run_intent(target))
    assert harness.command.action == expected_action
    assert harness.player.body == pytest.approx(get_angle(target), abs=0.1)


def test_turn_compensates_for_inertia():
    harness = SkillHarness()
    harness.run_cycles(create_run_intent(40), 5)
    harness.run_cycles(create_intent(IntentType.FACE, 30 + 20j))
    assert harness.player.body == pytest.approx(get_angle(30 + 20j - harness.player.motion.pos), abs=0.1)


def test_small_heading_error_is_not_corrected():
    assert SkillHarness().execute_intent(create_intent(IntentType.FACE, 20 + 2j)).direction == 0


def test_nearby_target_is_approached_without_turning():
    harness = SkillHarness()
    harness.run_cycles(create_run_intent(0.9j), 2)
    assert harness.player.body == 0
    assert harness.player.motion.pos == pytest.approx(0.6j, abs=0.1)


def test_low_stamina_limits_dash_power_and_preserves_recovery():
    harness = SkillHarness(ball_pos=30j)
    harness.player.stamina = 2600.0
    harness.update_world()
    harness.run_cycles(create_run_intent(50), 30)
    assert harness.player.recovery == 1
    assert harness.player.motion.pos.real > 10


def test_exhausted_stamina_capacity_releases_the_reserve():
    harness = SkillHarness()
    harness.world.me.stamina, harness.world.me.stamina_capacity = 1000.0, 0.0
    assert harness.execute_intent(create_run_intent(50)).power == 100


def test_sideways_positioning_keeps_the_body_perpendicular_to_the_ball():
    harness = SkillHarness(ball_pos=-20, pos=-50)
    harness.run_cycles(create_intent(IntentType.SHUFFLE, -50))
    harness.run_cycles(create_intent(IntentType.SHUFFLE, -50 + 2j), 6)
    assert abs(harness.player.motion.pos - (-50 + 2j)) < 0.3
    assert abs(harness.player.body) == pytest.approx(85, abs=6)


@pytest.mark.parametrize("target", [20 + 10j, -20 + 5j, 0.9j])
def test_next_pose_prediction_matches_the_simulator(target):
    harness = SkillHarness()
    harness.run_cycles(create_run_intent(40))
    expected_pose = predict_next_pose(harness.world, harness.execute_intent(create_run_intent(target)))
    harness.advance_simulator()
    assert (harness.player.motion.pos, harness.player.body) == pytest.approx(expected_pose)
