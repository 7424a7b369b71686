import pytest

from skills.harness import SkillHarness, create_intent
from soccerteam.agents import commands
from soccerteam.agents.batch import AgentBatch
from soccerteam.agents.team import Team
from soccerteam.game.modes import LEFT
from soccerteam.protocol.command import BodyCommandType
from soccerteam.skills.intent import IntentType


@pytest.mark.parametrize("intent_type", [IntentType.KICK, IntentType.KICK_NOW, IntentType.DRIBBLE, IntentType.HOLD])
def test_kicking_skill_intercepts_a_ball_that_is_not_kickable(intent_type):
    harness = SkillHarness(5j)
    harness.run_cycles(create_intent(intent_type, -30), 4)
    assert harness.ball_dist < 3.5


def convert_decision(decision):
    batch = AgentBatch(Team(), LEFT, [1], 1)
    batch.override_decision(0, decision)
    return batch.intents[0]


def test_frozen_agent_sends_a_zero_turn_and_still_controls_the_view():
    harness = SkillHarness(5j)
    harness.world.me.frozen_cycles, harness.world.ball.age = 3, 4
    command = harness.execute_intent(create_intent(IntentType.INTERCEPT))
    assert (command.action, command.direction) == (BodyCommandType.TURN, 0)
    assert command.turn_neck > 60


def test_move_target_is_rounded_to_the_wire_precision():
    command = SkillHarness().execute_intent(create_intent(IntentType.PLACE, -10.126 + 3.001j))
    assert (command.action, command.move_pos) == (BodyCommandType.MOVE, -10.13 + 3j)


@pytest.mark.parametrize(
    ("intent_type", "expected_action"),
    [
        (IntentType.BARE_DASH, BodyCommandType.DASH),
        (IntentType.BARE_TURN, BodyCommandType.TURN),
        (IntentType.BARE_KICK, BodyCommandType.KICK),
        (IntentType.BARE_CATCH, BodyCommandType.CATCH),
    ],
)
def test_bare_command_points_at_the_target_and_keeps_view_control(intent_type, expected_action):
    harness, intent = SkillHarness(pos=5), create_intent(intent_type, 5 + 10j)
    harness.world.me.pose.body, intent.power = 30.0, 40.0
    command = harness.execute_intent(intent)
    assert (command.action, command.power, command.direction) == (expected_action, 40, 60)
    assert command.view_width != 0


def test_manual_dash_uses_its_direction_for_both_legs():
    harness = SkillHarness()
    harness.run_cycles(convert_decision(commands.dash(50, 90)))
    assert (harness.player.motion.pos, harness.player.body) == pytest.approx((50 * 0.006 * 0.4j, 0))


def test_manual_kick_uses_its_power_and_direction():
    harness = SkillHarness(0.385)  # touching the front of the body, where the kick rate is kick_power_rate
    harness.run_cycles(convert_decision(commands.kick(50, -90)))
    assert harness.ball.pos == pytest.approx(0.385 - 50 * 0.027j)


def test_manual_command_turns_the_neck_and_skips_view_control_and_communication():
    harness = SkillHarness(5, 1.5j)  # an intent would report this ball
    harness.run_cycles(convert_decision(commands.turn(40, -25)))
    command = harness.command
    assert (harness.player.body, harness.player.neck) == (40, -25)
    assert (command.view_width, command.focus_dist, command.say_message, command.attention) == (0, 0, 0, 0)
