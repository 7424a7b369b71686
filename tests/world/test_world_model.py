"""World models built from recorded datagrams, compared with the server's game log of the same match."""

import functools
import re

import numpy as np
import pytest

from recorded import parse_datagram, read_recording_lines
from scene import decide_in_scene
from soccerteam.agents.batch import AgentBatch
from soccerteam.agents.team import Team
from soccerteam.agents.trace import convert_version_2_speech
from soccerteam.core.records import assign, new
from soccerteam.game.modes import RIGHT, Mode
from soccerteam.knowledge.limits import MAX_PLANS, MAX_STEPS
from soccerteam.protocol.command import BodyCommandType, clear_command
from soccerteam.protocol.messages import apply_parameters, apply_referee_text, parse_s_expression
from soccerteam.protocol.sensor_parser import MessageKind
from soccerteam.world import audio_codec
from soccerteam.world.kalman import compute_truncation_gains
from soccerteam.world.perception import update_world_models
from soccerteam.world.world_model import WorldModel


@functools.cache
def load_true_positions():
    """Return positions by time: the ball, the left team and the right team, in the right team's frame."""
    position_pattern = re.compile(r"\(\((?:b\)|[lr] \d+\) \d+ \w+) (\S+) (\S+)")
    show_lines = (line for line in read_recording_lines("match.rcg.gz") if line.startswith("(show"))
    return {
        int(line.split()[1]): -np.array([complex(float(x), float(y)) for x, y in position_pattern.findall(line)])
        for line in show_lines
    }


def parse_command(command, text):
    """Fill `command` from the datagram `text`."""
    clear_command(command)
    for name, *values in parse_s_expression(f"({text})"):
        if name == "dash":
            left, right = (values[0][1:], values[1][1:]) if isinstance(values[0], list) else (values, values)
            assign(
                command, dict(zip(("power", "direction", "right_power", "right_direction"), left + right, strict=True))
            )
        elif name in ("turn", "kick"):
            command.power, command.direction = float(values[0]), float(values[-1])
        elif name == "move":
            command.move_pos = complex(*map(float, values))
        elif name == "turn_neck":
            command.turn_neck = float(values[0])
        command.action = BodyCommandType.__members__.get(name.upper(), command.action)


def replay_recording(file_name, unum, drop_period=0):
    """Yield the world model and the true positions in each play_on cycle. Drop every `drop_period`th see message."""
    agents = AgentBatch(Team(), RIGHT, [unum], 1)
    percept, world = agents.percepts[0], agents.worlds[0]
    for line in read_recording_lines(file_name):
        if line.startswith(">"):
            parse_command(agents.commands[0], line[2:])
        elif drop_period and percept.cycle % drop_period == 0 and line.startswith("< (see"):
            continue
        elif (message_type := parse_datagram(agents.percepts, line[2:])) == MessageKind.THINK:
            if percept.speaker:
                convert_version_2_speech(agents.percepts["speech"])  # the encoding at the time of the recording
            update_world_models(agents.worlds, agents.percepts, agents.commands)
            if world.mode == Mode.PLAY_ON:
                yield world, load_true_positions()[world.time]
        elif message_type == MessageKind.UNPARSED:
            match parse_s_expression(line[2:]):
                case ["hear", _, "referee", referee_message]:
                    apply_referee_text(percept.announced, referee_message)
                case ["player_type", *_] as message:
                    apply_parameters(world.game, message)
                case ["change_player_type", changed_unum, type_id]:
                    percept.kinds[int(changed_unum) - 1] = int(type_id)


@pytest.mark.parametrize(
    ("file_name", "unum", "drop_period"), [("player7.txt.gz", 7, 0), ("keeper.txt.gz", 1, 0), ("player7.txt.gz", 7, 3)]
)
def test_self_localisation_error_is_bounded(file_name, unum, drop_period):
    errors = [
        abs(world.me.pose.pos - true_positions[11 + unum])
        for world, true_positions in replay_recording(file_name, unum, drop_period)
    ]
    assert len(errors) > 300
    assert np.mean(errors) < 0.03
    assert max(errors) < 0.3


def test_tracking_error_of_nearby_ball_and_opponents_is_bounded():
    ball_errors, opponent_errors = [], []
    for world, true_positions in replay_recording("player7.txt.gz", 7):
        ball_errors += (
            [abs(world.ball.pos - true_positions[0])] if abs(true_positions[0] - true_positions[18]) < 10 else []
        )
        opponent_errors += [
            abs(world.players["pos"][11:] - pos).min()
            for pos in true_positions[1:12]
            if abs(pos - true_positions[18]) < 20
        ]
    assert len(ball_errors) > 30
    assert np.mean(ball_errors) < 0.25
    assert np.mean(opponent_errors) < 1.45


@pytest.mark.parametrize(("low", "high"), [(-1.0, 4.0), (0.5, 3.0), (-0.3, 0.5), (-9.0, 9.0)])
def test_truncated_gaussian_moments_match_sampling(low, high):
    samples = np.random.default_rng(0).normal(0, 1.5, 400_000)
    truncated = samples[(low < samples) & (samples < high)]
    mean_gain, cov_gain = compute_truncation_gains(2.25, low, high)
    assert (2.25 * mean_gain, 2.25 - 2.25**2 * cov_gain) == pytest.approx(
        (truncated.mean(), truncated.var()), abs=0.015
    )


def test_pass_and_pass_request_messages_round_trip():
    world = decide_in_scene(7, 0j).worlds[0]
    audio_codec.apply_audio_message(world, 5, audio_codec.encode_pass_message(51.3 - 33.2j, -2.8 + 0.44j, 6))
    assert (world.ball.pos, world.ball.vel) == pytest.approx((51.3 - 33.2j, -2.8 + 0.44j))
    assert (world.heard_pass.receiver, world.heard_pass.age) == (6, 0)
    message = audio_codec.encode_players_message(
        world, int(audio_codec.AudioMessageType.PASS_REQUEST), 55.5 + 37.5j, 21, 20
    )
    world.players[10].age = 9
    audio_codec.apply_audio_message(world, 10, message)
    assert message < 74**10
    assert (world.pass_requester, world.pass_request_age, world.players[10].pos) == (10, 0, 55.5 + 37.5j)


def test_maximum_plan_signal_round_trips():
    world, plan_signal = new(WorldModel), MAX_PLANS * MAX_STEPS * 4
    message = audio_codec.encode_plan_message(world, plan_signal, 55.5 + 37.5j, 21)
    audio_codec.apply_audio_message(world, 4, message)
    assert (world.heard_plan_signal.value, world.heard_plan_signal.sender, world.heard_plan_signal.age) == (
        plan_signal,
        4,
        0,
    ) and message <= sum(74**length for length in range(1, 11))  # the largest code of ten characters
    assert world.players[4].pos == 55.5 + 37.5j
