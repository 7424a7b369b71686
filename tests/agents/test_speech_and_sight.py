import cmath
import math

import numpy as np
import pytest

from scene import decide_in_scene
from soccerteam.agents import commands, intents
from soccerteam.agents.messages import encode_text
from soccerteam.agents.view import MessageView
from soccerteam.game.senses import ViewWidth
from soccerteam.matches.environment import Environment
from soccerteam.protocol.sensor_parser import parse_sensor_message
from soccerteam.world.audio_codec import MAX_TEXT_CODE


@pytest.fixture
def environment():
    environment = Environment("no-plans", "baseline")
    environment.reset(seed=1, ball=25 + 25j)
    return environment


def get_command(environment, unum):
    return environment.match.left.agents.commands[unum - 1]


@pytest.mark.parametrize(
    "text", ["a", "hello", "go left", "run 12.5", "helloworld", "_________9", "_________", " (+-*/?) "]
)
def test_heard_text_is_stored_and_changes_no_belief(text):
    listener, control = (decide_in_scene(6, 14.5 + 0j) for _ in range(2))
    datagram = np.frombuffer(bytearray(f'(hear 3 20 our 7 "{text}")'.encode()), np.uint8)
    parse_sensor_message(listener.percepts, datagram, len(datagram))
    listener.think()
    control.think()
    assert listener.create_view(0).messages == [MessageView(7, text, 0)]
    listener.worlds[0].heard_texts = control.worlds[0].heard_texts
    assert listener.worlds[0] == control.worlds[0]


def test_teammates_hear_a_text_and_opponents_do_not(environment):
    for _ in range(5):  # a listener hears one teammate per cycle, and the first text loses to the leader's message
        views = environment.step({2: commands.turn(0).with_message("step up")}).views
    hearing_numbers = [number for number, view in views.items() if view.messages == [MessageView(2, "step up", 0)]]
    assert hearing_numbers and all(number <= 11 and number != 2 for number in hearing_numbers)
    environment.step()
    assert views[hearing_numbers[0]].messages[0].age == 1


@pytest.mark.parametrize("decision", [intents.face(52.5), commands.turn(0)], ids=["intent", "command"])
def test_attention_selects_the_speaker_for_one_cycle(environment, decision):
    views = environment.step({2: commands.turn(0).with_message("hi"), 3: decision.with_attention(2)}).views
    assert [number for number, view in views.items() if view.messages] == [3]
    environment.step()
    assert environment.match.state.players[2].attention != 1


def test_text_waits_for_the_teams_message_and_is_sent_once(environment):
    environment.reset(seed=1, ball=0.5 + 0j, places={6: 0j, 7: 10j})
    for _ in range(3):
        views = environment.step({6: commands.turn(0), 7: commands.turn(0)}).views
    environment.step({6: intents.kick_to(10j, 1.0, at_once=True).with_changes(receiver=7).with_message("yours")})
    assert get_command(environment, 6).say_message > MAX_TEXT_CODE and views[7].world.heard_pass.age == 0
    codes = []
    for _ in range(12):
        environment.step()
        codes.append(get_command(environment, 6).say_message)
    assert codes.count(encode_text("yours")) == 1


def test_texts_are_limited_to_one_in_four_cycles(environment):
    sent_cycles = []
    for cycle in range(9):
        environment.step({1: commands.turn(0).with_message("a")})
        sent_cycles += [cycle] * bool(get_command(environment, 1).say_message)
    assert sent_cycles == [0, 4, 8]


def test_text_waits_while_a_teammate_can_pass_and_expires():
    batch = decide_in_scene(7, -9.5 + 0j)
    batch.override_decision(0, commands.turn(0).with_message("late"))
    for _ in range(10):
        batch.execute_intents()
        assert batch.commands[0].say_message == 0
    batch.worlds[0].intercept_table.reach_models[5].reach_step = 5
    batch.execute_intents()
    assert batch.commands[0].say_message == 0
    batch.override_decision(0, commands.turn(0).with_message("new"))
    batch.execute_intents()
    assert batch.commands[0].say_message == encode_text("new")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "1 to 10"), ("eleven char", "1 to 10"), ("ten chars ", "reserved"), (7, "string"), ("a!", "'!'")],
)
def test_invalid_text_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        intents.hold().with_message(text)


@pytest.mark.parametrize("decision", [intents.face(52.5), commands.turn(0)], ids=["intent", "command"])
def test_neck_view_width_and_focus_follow_the_request_for_one_cycle(environment, decision):
    player = environment.match.state.players[1]
    for _ in range(4):
        environment.step({2: intents.face(52.5)})
    target = complex(player.motion.pos) + cmath.rect(8, math.radians(player.body + 50))
    focus_target = complex(player.motion.pos) + cmath.rect(6, math.radians(player.body + 10))
    environment.step({2: decision.with_neck_target(target).with_view_width("wide").with_focus_target(focus_target)})
    assert player.view_width == ViewWidth.WIDE
    assert player.body + player.neck == pytest.approx(math.degrees(cmath.phase(target - player.motion.pos)), abs=6)
    focus_point = player.motion.pos + cmath.rect(
        player.focus_dist, math.radians(player.body + player.neck + player.focus_dir)
    )
    assert focus_point == pytest.approx(focus_target, abs=1)
    environment.step({2: decision.with_neck_angle(-120)})
    assert player.neck == pytest.approx(-90, abs=1)
    environment.step()
    assert player.view_width == ViewWidth.NARROW and abs(player.neck) < 90


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"receiver": 12}, "receiver"),
        ({"attention": 0}, "attention"),
        ({"kind": "jump"}, "kind"),
        ({"view_width": "huge"}, "view_width"),
        ({"look_target": 22}, "look_target"),
        ({"neck_target": math.nan}, "not finite"),
        ({"neck_angle": 3j}, "point in place of"),
        ({"message": "much too long"}, "1 to 10"),
    ],
)
def test_invalid_decision_is_refused_and_changes_nothing(changes, cause):
    batch = decide_in_scene(7, -9.5 + 0j)
    expected = batch.create_view(0).suggestion
    with pytest.raises((ValueError, TypeError), match=cause):
        batch.override_decision(0, intents.hold().with_changes(**changes))
    assert batch.create_view(0).suggestion == expected
