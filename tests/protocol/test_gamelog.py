import codecs
import gzip
import json
import random

import numpy as np
import pytest

from recorded import RECORDINGS_DIRECTORY, read_recording_lines
from soccerteam.core.errors import UserError
from soccerteam.game.modes import LEFT, NEUTRAL, RIGHT, Mode
from soccerteam.matches.statistics import match_statistics
from soccerteam.protocol import gamelog
from soccerteam.protocol.commandlog import COACH, REFEREE, TRAINER, CommandLogEntry, read_commands
from soccerteam.protocol.gamelog import read_log, write_log
from soccerteam.protocol.messages import parse_s_expression
from soccerteam.protocol.play_modes import format_play_mode, get_play_mode_id, parse_play_mode
from soccerteam.protocol.rcg import builder
from soccerteam.protocol.rcg.show import format_monitor_show

COUNTER_NAMES = "kick dash turn catch move turn_neck change_view say tackle pointto attentionto change_focus".split()  # noqa: SIM905
BOTH_FORMATS = pytest.mark.parametrize("name", ["version5.rcg.gz", "json.rcg.gz"])


def decompress_recording(name):
    return gzip.decompress((RECORDINGS_DIRECTORY / name).read_bytes())


@pytest.fixture
def read_log_bytes(tmp_path):
    def write_and_read(data, name="game.rcg"):
        (tmp_path / name).write_bytes(data)
        return read_log(tmp_path / name)

    return write_and_read


def to_json_entry(line):
    """Convert a text log `line` to the server's JSON entry: a reference implementation of the text reader."""
    match parse_s_expression(line):
        case ["playmode", _, mode]:
            return {"playmode": {"mode": mode}}
        case ["team", _, left, right, left_goals, right_goals]:
            teams = {"l": {"name": left, "score": int(left_goals)}, "r": {"name": right, "score": int(right_goals)}}
            return {"team": teams}
        case ["show", time, [_, *ball], *players]:
            ball = dict(zip(["x", "y", "vx", "vy"], map(float, ball), strict=True))
            return {
                "show": {"time": int(time), "ball": ball, "players": [to_json_player(*player) for player in players]}
            }
    return {}


def to_json_player(player_id, type_id, state, *rest):
    groups = {item[0]: item[1:] for item in rest if isinstance(item, list)}
    numbers = [*rest[:6], groups["v"][1], *groups["fp"], *groups["s"]]
    names = ["x", "y", "vx", "vy", "body", "neck", "vw", "fdist", "fdir", "stamina", "effort", "recovery", "capacity"]
    player = {"side": player_id[0], "unum": int(player_id[1]), "type": int(type_id), "state": int(state, 16)}
    player |= {"fside": groups["f"][0], "fnum": int(groups["f"][1])} if "f" in groups else {}
    return player | dict(zip([*names, *COUNTER_NAMES], [*map(float, numbers), *map(int, groups["c"])], strict=True))


@pytest.mark.parametrize(
    ("name", "version"), [("version4.rcg.gz", 4), ("version5.rcg.gz", 5), ("match.rcg.gz", 6), ("shootout.rcg.gz", 6)]
)
def test_rewritten_log_matches_the_official_log(tmp_path, name, version):
    def filter_state_lines(log_lines):
        return [line for line in log_lines if line.startswith(("ULG", "(show", "(playmode", "(team"))]

    write_log(tmp_path / "copy.rcg", read_log(RECORDINGS_DIRECTORY / name), version)
    assert filter_state_lines((tmp_path / "copy.rcg").read_text().splitlines()) == filter_state_lines(
        read_recording_lines(name)
    )


def test_statistics_are_equal_in_all_four_log_formats(tmp_path, read_log_bytes):
    log = read_log(RECORDINGS_DIRECTORY / "match.rcg.gz")
    from_json = read_log_bytes(json.dumps(list(map(to_json_entry, read_recording_lines("match.rcg.gz")))).encode())
    assert np.array_equal(from_json.frames, log.frames)
    assert match_statistics(from_json) == match_statistics(log)
    for version in (4, 5, 6):
        write_log(tmp_path / "copy.rcg.gz", log, version)
        copy = read_log(tmp_path / "copy.rcg.gz")
        assert match_statistics(copy) == match_statistics(log)
        assert copy.game == log.game


def test_official_json_log_is_parsed():
    log, entries = read_log(RECORDINGS_DIRECTORY / "json.rcg.gz"), json.loads(decompress_recording("json.rcg.gz"))
    shows = [entry["show"] for entry in entries if "show" in entry]
    assert (log.names, log.cut_short, log.game.params.half_time) == (("SoccerTeam", "Baseline"), False, 4)
    assert (
        log.game.types[17].player_decay
        == [entry for entry in entries if "player_type" in entry][17]["player_type"]["player_decay"]
    )
    assert log.frames["players"]["pos"].imag.tolist() == [[player["y"] for player in show["players"]] for show in shows]
    assert log.frames["players"]["counters"]["dash"][-1].tolist() == [player["dash"] for player in shows[-1]["players"]]


def test_round_trip_preserves_pointing_and_absent_players(tmp_path):
    log = read_log(RECORDINGS_DIRECTORY / "match.rcg.gz")
    players = log.frames[5].players
    players[3].pointing, players[3].pointed_at, players[20].status = True, -3.5 + 12j, 0
    write_log(tmp_path / "copy.rcg", log)
    assert np.array_equal(read_log(tmp_path / "copy.rcg").frames, log.frames)


@BOTH_FORMATS
@pytest.mark.parametrize(
    ("encode", "file_name"),
    [
        (bytes, "plain.rcg.gz"),
        (gzip.compress, "packed.rcg"),
        (lambda data: codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n") + b"\r\n", "null_7-vs-Coach_3_5w.rcg"),
        (bytes.strip, "no final newline"),
    ],
)
def test_parsing_is_independent_of_compression_line_endings_and_file_name(read_log_bytes, name, encode, file_name):
    log, original = read_log_bytes(encode(decompress_recording(name)), file_name), read_log(RECORDINGS_DIRECTORY / name)
    assert np.array_equal(log.frames, original.frames)
    assert (log.names, log.cut_short) == (original.names, False)


@BOTH_FORMATS
@pytest.mark.parametrize("compressed", [False, True])
def test_truncated_log_returns_its_complete_frames_and_is_flagged(read_log_bytes, name, compressed):
    data = (RECORDINGS_DIRECTORY / name).read_bytes() if compressed else decompress_recording(name)
    complete_log = read_log(RECORDINGS_DIRECTORY / name)
    for length in random.Random(1).sample(range(len(data) // 3, len(data) * 9 // 10), 15):
        log = read_log_bytes(data[:length])
        assert log.cut_short
        assert np.array_equal(log.frames, complete_log.frames[: len(log.frames)])
        assert compressed or len(log.frames) >= data[:length].count(b"show") - 1


@pytest.mark.parametrize(
    ("data", "expected_message"),
    [
        (b"", "empty"),
        (b"time,x,y", "not a game log"),
        (b"ULG7\n", "unknown log version b'7'"),
        ("ULG6\n".encode("utf-16"), "UTF-16"),
        (b"ULG6\n(team 1 A B 0 0)\n", "no step"),
        (b"ULG6\n(show 1 ((b) 0 0 0 0) ((l 12) 0 0x1 0 0 0 0 0 0))\n(team 1 A B 0 0)\n", "line 2 is invalid"),
        (b'[{"show": {"time": "soon"}}]', "not a game log in JSON"),
        (b"[" * 100_000, "not a game log in JSON"),
        (gzip.compress(b"ULG6\n")[:10] + b"\xff" * 20, "corrupt gzip"),
    ],
    ids=range(9),
)
def test_invalid_files_are_rejected_with_the_cause(read_log_bytes, data, expected_message):
    with pytest.raises(UserError, match=expected_message):
        read_log_bytes(data)


@pytest.mark.parametrize(("module", "limit"), [(gamelog, "MAX_LOG_BYTES"), (builder, "MAX_STEPS")])
def test_log_exceeding_a_limit_is_rejected(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 50)
    with pytest.raises(UserError, match="limit of 50"):
        read_log(RECORDINGS_DIRECTORY / "version4.rcg.gz")


def test_monitor_show_includes_the_mode_and_the_score():
    log = read_log(RECORDINGS_DIRECTORY / "match.rcg.gz")
    first_show = next(line for line in read_recording_lines("match.rcg.gz") if line.startswith("(show"))
    expected = first_show.replace("(show 1 ", "(show 1 (pm 4) (tm Baseline null 0 0) ")
    assert format_monitor_show(log.frames, 0, ("Baseline", "")).decode() == expected


def test_play_modes_have_the_official_names_and_ids():
    assert (format_play_mode(Mode.FOUL_CHARGE, RIGHT), get_play_mode_id(Mode.FOUL_CHARGE, RIGHT)) == (
        "foul_charge_r",
        25,
    )
    assert (format_play_mode(Mode.PLAY_ON, LEFT), get_play_mode_id(Mode.PLAY_ON, RIGHT)) == ("play_on", 3)
    assert parse_play_mode("human_judge") == (Mode.BEFORE_KICK_OFF, NEUTRAL)


def test_command_log_identifies_each_sender(tmp_path):
    (tmp_path / "game.rcl").write_bytes(
        b"12,0\tRecv My_Team_2_10: (dash 100)\r\n12,3\tRecv My_Team_2_Coach: (look)\n"
        b"13,0\tRecv Coach: (start)\nthe rest of a datagram\n14,0\t(referee goal_l_1)\n"
    )
    assert list(read_commands(tmp_path / "game.rcl")) == [
        CommandLogEntry(12, 0, "My_Team_2", 10, "(dash 100)"),
        CommandLogEntry(12, 3, "My_Team_2", COACH, "(look)"),
        CommandLogEntry(13, 0, "", TRAINER, "(start)"),
        CommandLogEntry(14, 0, "", REFEREE, "goal_l_1"),
    ]
    official = list(read_commands(RECORDINGS_DIRECTORY / "version5.rcl.gz"))
    assert len(official) == len(read_recording_lines("version5.rcl.gz"))
    assert {entry.team for entry in official} == {"", "SoccerTeam", "Baseline"}
