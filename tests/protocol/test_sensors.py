"""Compares the compiled parsers with a pure-Python reference, on recordings of the official server."""

import numpy as np
import pytest

from recorded import parse_datagram, read_received_messages
from soccerteam.core.records import allocate, as_numpy
from soccerteam.game.senses import LANDMARK_NAMES, LINE_NAMES, ViewWidth
from soccerteam.protocol.ascii_io import read_number
from soccerteam.protocol.messages import parse_s_expression
from soccerteam.protocol.percept import OURS, THEIRS, UNKNOWN, Percept
from soccerteam.protocol.say_encoding import write_say_message
from soccerteam.protocol.sensor_parser import MessageKind


@pytest.fixture
def percepts():
    percepts = allocate(Percept, 1)
    as_numpy(percepts)["team_name"][0, :10] = list(b"SoccerTeam")
    return percepts


def check_body_sensor(body, message):
    groups = {group[0]: group[1:] for group in message[2:]}
    assert body.view_width == ViewWidth[groups["view_mode"][1].upper()]
    assert [body.stamina, body.effort, body.capacity] == list(map(float, groups["stamina"]))
    assert [body.speed, body.speed_dir, body.neck] == list(map(float, groups["speed"] + groups["head_angle"]))
    for name in ("kick", "dash", "turn", "say", "turn_neck", "catch", "move", "change_view"):
        assert body.counters[name] == int(groups[name][0])
    assert [body.tackle_expires, body.counters.tackle] == [int(pair[1]) for pair in groups["tackle"]]
    assert (body.collided_with_ball, body.collided_with_player) == (
        ["ball"] in groups["collision"],
        ["player"] in groups["collision"],
    )


def check_visual_sensor(visual, message):
    def select_objects(tags):
        return [(name, values) for name, *values in message[2:] if name[0] in tags]

    def to_tuples(landmarks):
        return [(" ".join(name), float(values[0]), float(values[1])) for name, values in landmarks]

    assert [
        (LANDMARK_NAMES[item.index], item.dist, item.dir) for item in visual.landmarks[: visual.landmark_count]
    ] == to_tuples(select_objects("fg"))
    assert [
        (f"l {LINE_NAMES[item.index]}", item.dist, item.dir) for item in visual.lines[: visual.line_count]
    ] == to_tuples(select_objects("l"))
    assert visual.ball_seen == bool(select_objects("bB"))
    seen_objects = [*visual.players[: visual.player_count], *([visual.ball] if visual.ball_seen else [])]
    for seen_object, (name, values) in zip(seen_objects, select_objects("pP") + select_objects("bB"), strict=True):
        numbers = [float(value) for value in values if value not in "kt"]
        fields = (
            seen_object.dist,
            seen_object.dir,
            seen_object.dist_change,
            seen_object.dir_change,
            seen_object.body,
            seen_object.head,
        )
        assert list(fields[: len(numbers)]) == pytest.approx(numbers)
        assert (seen_object.has_velocity, seen_object.kicked) == (len(numbers) > 3, "k" in values)
        if name[0] in "pP":
            assert seen_object.team == (UNKNOWN if len(name) == 1 else OURS if name[1] == '"SoccerTeam"' else THEIRS)
            assert (seen_object.unum, seen_object.goalie) == (int(name[2]) if len(name) > 2 else 0, "goalie" in name)


def test_recorded_messages_match_the_reference_parser(percepts):
    percept, message_kinds = percepts[0], []
    for text in read_received_messages("player7.txt.gz"):
        message_kinds.append(parse_datagram(percepts, text))
        if message_kinds[-1] == MessageKind.SENSE_BODY:
            check_body_sensor(percept.body, parse_s_expression(text))
        elif message_kinds[-1] == MessageKind.SEE:
            check_visual_sensor(percept.sight, parse_s_expression(text))
        elif text.startswith("(hear") and text.split()[3] == "our":
            buffer = np.zeros(16, np.uint8)
            assert buffer[: write_say_message(buffer, 0, percept.speech)].tobytes().decode() == text.split('"')[1]
            assert percept.speaker == int(text.split()[4])
    assert message_kinds.count(MessageKind.SEE) > 500 < message_kinds.count(MessageKind.SENSE_BODY)


def test_truncated_message_gives_only_complete_objects(percepts):
    see = '(see 0 ((f c) 10.5 -17 0 0) ((p "SoccerTeam2" 3) 27.1 24 -0.542 -0.4 -154 -134 t) ((l t) 53.5 48))'
    for end in range(7, len(see)):
        parse_datagram(percepts, see[:end])
        visual = percepts[0].sight
        assert (visual.landmark_count, visual.player_count) == (end >= see.index(" ((p"), end >= see.index(" ((l"))
    assert (visual.players[0].team, visual.players[0].tackling) == (THEIRS, True)
    body = next(text for text in read_received_messages("player7.txt.gz") if text.startswith("(sense_body"))
    assert MessageKind.SENSE_BODY not in {parse_datagram(percepts, body[:end]) for end in range(len(body))}


def test_only_teammate_say_messages_are_stored(percepts):
    assert (
        parse_datagram(percepts, '(hear 5 30 opp "a(b")')
        == parse_datagram(percepts, '(hear 5 self "our 3")')
        == MessageKind.NO_ACTION
    )
    assert parse_datagram(percepts, '(hear 5 30 opp " our 3 x")') == MessageKind.NO_ACTION
    assert percepts[0].speaker == 0
    assert parse_datagram(percepts, "(hear 5 referee play_on)") == MessageKind.UNPARSED


@pytest.mark.parametrize("text", ["0", "-0", "12.5", "-0.004", "1e-05", "-2.5e+02", "130600"])
def test_read_number_returns_the_value_and_the_end_offset(text):
    assert read_number(np.frombuffer(bytearray(f" {text})".encode()), np.uint8), 0) == (
        pytest.approx(float(text)),
        len(text) + 1,
    )
