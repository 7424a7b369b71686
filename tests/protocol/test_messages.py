import numpy as np
import pytest

from recorded import read_received_messages
from soccerteam.core.records import allocate, assign, new
from soccerteam.game.modes import LEFT, RIGHT, Mode
from soccerteam.game.params import Game
from soccerteam.protocol.clang import Advice, format_advice, parse_advice
from soccerteam.protocol.command import BodyCommandType, Command, write_command
from soccerteam.protocol.messages import apply_parameters, apply_referee_text, parse_s_expression
from soccerteam.protocol.percept import OURS, THEIRS, RefereeAnnouncements


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, ""),
        ({"action": BodyCommandType.DASH, "power": 80, "right_power": 80}, "(dash 80.00 0.00)"),
        (
            {"action": BodyCommandType.DASH, "power": 100, "right_direction": 180},
            "(dash (l 100.00 0.00) (r 0.00 180.00))",
        ),
        ({"action": BodyCommandType.KICK, "power": 5.05, "direction": -0.5}, "(kick 5.05 -0.50)"),
        ({"action": BodyCommandType.MOVE, "move_pos": -10 + 3j, "turn_neck": 7}, "(move -10.00 3.00)(turn_neck 7.00)"),
        ({"view_width": 3, "say_message": 1, "attention": 11}, '(change_view wide)(say "a")(attentionto our 11)'),
    ],
)
def test_commands_are_serialized_in_the_server_syntax(fields, expected):
    commands, buffer = allocate(Command, 1), np.zeros(256, np.uint8)
    assign(commands[0], fields)
    assert buffer[: write_command(commands, buffer, True)].tobytes().decode() == expected + "(done)\0"


def test_defaults_match_the_server_and_unknown_parameters_are_skipped():
    game = new(Game)
    server, default_type = (
        t for t in read_received_messages("keeper.txt.gz") if t.startswith(("(server_p", "(player_type (id 0)"))
    )
    apply_parameters(game, parse_s_expression(server[:-1] + '(drill 1)(drill_dir "a b/(c)"))'))
    apply_parameters(game, parse_s_expression(default_type))
    expected = new(Game, params={"half_time": 25, "synch_mode": True, "nr_extra_halfs": 0, "penalty_shoot_outs": False})
    assert game == expected


def test_referee_messages_update_the_announcements():
    announcements = new(RefereeAnnouncements)
    for text in ("goal_r_2", "goalie_catch_ball_l", "free_kick_l", "yellow_card_r_5", "a_call_from_the_future"):
        apply_referee_text(announcements, text)
    assert (announcements.mode, announcements.side, announcements.goals_right, announcements.goalie_holds_ball) == (
        Mode.FREE_KICK,
        LEFT,
        2,
        True,
    )
    apply_referee_text(announcements, "free_kick_fault_r")
    assert (announcements.mode, announcements.side, announcements.goalie_holds_ball) == (
        Mode.FREE_KICK_FAULT,
        RIGHT,
        False,
    )


def test_advice_reprinted_by_the_server_is_parsed():
    message = next(text for text in read_received_messages("player7.txt.gz") if "online_coach" in text)
    assert parse_advice(parse_s_expression(message)[3]) == [
        Advice(5, 4, 1, restart=Mode.CORNER_KICK, side=THEIRS),
        Advice(3, 3, 4, restart=Mode.CORNER_KICK, side=OURS),
        Advice(4, 3, 3),
    ]


def test_every_kind_of_advice_round_trips():
    advice = [
        Advice(8, 2, 0, False),
        Advice(0, 0, 10, side=OURS, area=0),
        Advice(1, 2, 7, True, Mode.KICK_IN, THEIRS, 2),
    ]
    assert parse_advice(parse_s_expression(format_advice("info", advice))[1]) == advice
    assert parse_advice(parse_s_expression("(advice (600 (true) (do our {7} (home (pt 20 -15)))))")) == []
