import pytest

from skills.harness import AGENT_INDEX, OPPONENT_INDEX, TEAMMATE_INDEX, SkillHarness, create_intent
from soccerteam.core.records import new
from soccerteam.game.modes import Mode
from soccerteam.protocol.command import KEEP_ATTENTION
from soccerteam.skills.intent import IntentType
from soccerteam.world.audio_codec import (
    PLAN_MESSAGE_BASE,
    AudioMessageType,
    apply_audio_message,
    encode_players_message,
)
from soccerteam.world.world_model import NEVER_SEEN_AGE, WorldModel


def decode_message(harness: SkillHarness) -> WorldModel:
    """Return the world model of a teammate that has received only the agent's last message."""
    listener = new(WorldModel)
    listener.me.index = TEAMMATE_INDEX
    assert harness.command.say_message > 0
    apply_audio_message(listener, AGENT_INDEX, harness.command.say_message)
    return listener


def test_pass_message_describes_the_ball_in_the_next_cycle():
    harness, intent = SkillHarness(0.6), create_intent(IntentType.KICK, 20 + 10j)
    intent.speed, intent.receiver = 2.0, TEAMMATE_INDEX
    harness.run_cycles(intent)
    listener = decode_message(harness)
    assert (listener.heard_pass.age, listener.heard_pass.receiver) == (0, TEAMMATE_INDEX)
    assert (listener.ball.pos, listener.ball.vel) == pytest.approx((harness.ball.pos, harness.ball.vel), abs=0.08)


def test_set_up_kick_sends_no_pass_message():
    harness, intent = SkillHarness(-0.9), create_intent(IntentType.KICK, 20 + 10j)
    intent.speed, intent.receiver = 2.9, TEAMMATE_INDEX
    harness.run_cycles(intent)
    assert decode_message(harness).heard_pass.age == NEVER_SEEN_AGE


def test_plan_signal_is_sent_with_the_agent_position():
    harness, intent = SkillHarness(pos=5 - 7j), create_intent(IntentType.FACE, 30)
    intent.plan_signal = 1234
    harness.run_cycles(intent)
    listener = decode_message(harness)
    assert (listener.heard_plan_signal.value, listener.players[AGENT_INDEX].pos) == (1234, 5 - 7j)


def test_pass_request_reports_a_nearby_opponent():
    harness, intent = SkillHarness(10, others={OPPONENT_INDEX: 12 + 3j}), create_intent(IntentType.FACE, 30)
    intent.requests_pass = True
    harness.run_cycles(intent)
    listener = decode_message(harness)
    assert (listener.pass_requester, listener.pass_request_age) == (AGENT_INDEX, 0)
    assert listener.players[OPPONENT_INDEX].pos == 12 + 3j


@pytest.mark.parametrize(("mode", "expected_cycles"), [(Mode.PLAY_ON, [2, 6]), (Mode.BEFORE_KICK_OFF, [])])
def test_routine_reports_use_one_time_slot_in_four_during_play(mode, expected_cycles):
    harness, say_cycles = SkillHarness(), []
    for cycle in range(8):
        harness.world.cycle, harness.world.mode = cycle, mode
        if harness.execute_intent(create_intent(IntentType.FACE, 30)).say_message:
            say_cycles.append(cycle)
    assert say_cycles == expected_cycles


def test_change_of_ball_velocity_is_reported_once_outside_the_time_slot():
    harness = SkillHarness(8, 1.5j)
    harness.run_cycles(create_intent(IntentType.FACE, 30))
    assert decode_message(harness).ball.vel == pytest.approx(harness.ball.vel, abs=0.03)
    assert harness.execute_intent(create_intent(IntentType.FACE, 30)).say_message == 0


def test_attention_follows_the_fastest_teammate_or_the_goalie_with_the_ball():
    harness = SkillHarness(others={TEAMMATE_INDEX: 18, TEAMMATE_INDEX + 1: -5})
    harness.run_cycles(create_intent(IntentType.FACE, 30))
    assert harness.player.attention == TEAMMATE_INDEX
    assert harness.execute_intent(create_intent(IntentType.FACE, 30)).attention == KEEP_ATTENTION
    harness.world.ball_held = True
    assert harness.execute_intent(create_intent(IntentType.FACE, 30)).attention == 1


def test_largest_report_is_below_the_plan_messages():
    world, corner = new(WorldModel), 60 + 40j
    world.players[21].pos = corner
    assert encode_players_message(world, AudioMessageType.PASS_REQUEST.value, corner, 21, 21) < PLAN_MESSAGE_BASE
