"""The log formats of older servers. Each must give the same results as the same play in the current text format."""

import functools
import gzip
import json
import re
import struct
from pathlib import Path

import msgspec
import numpy as np
import pytest

from fuzz import run_fuzzer
from log_formats import convert_to_server_12_text, convert_to_typed_json
from recorded import RECORDINGS_DIRECTORY
from simulator.record_binary_logs import BINARY_RECORDINGS, get_binary_log_path
from simulator.stage import load_recording
from soccerteam.core.errors import UserError
from soccerteam.game.modes import Mode
from soccerteam.matches.flags import flag_absences, flag_missed_cycles, is_complete
from soccerteam.matches.statistics import STATISTIC_TITLES, match_statistics
from soccerteam.protocol.gamelog import read_log, write_log
from soccerteam.protocol.rcg import binary_reader, builder
from soccerteam.protocol.rcg.binary_layouts import RecordType

UNAVAILABLE_IN_VERSION_2 = {"yellow_cards", "mean_stamina", "lowest_stamina", "missed_cycles", "players_acting"}
EXPECTED_UNAVAILABLE = {1: UNAVAILABLE_IN_VERSION_2, 2: UNAVAILABLE_IN_VERSION_2, 3: {"yellow_cards"}}


@pytest.fixture
def read_log_bytes(tmp_path):
    def write_and_read(data):
        (tmp_path / "game.rcg").write_bytes(data)
        return read_log(tmp_path / "game.rcg")

    return write_and_read


@functools.cache
def load_text_log(name):
    return "\n".join(load_recording(name)["rcg"]).encode("latin-1")


def load_binary_log(name, version):
    return gzip.decompress(get_binary_log_path(name, version).read_bytes())


def decompress_recording(name):
    return gzip.decompress((RECORDINGS_DIRECTORY / f"{name}.rcg.gz").read_bytes())


@pytest.mark.parametrize(
    ("name", "version"), [(name, version) for name, versions in BINARY_RECORDINGS.items() for version in versions]
)
def test_binary_log_gives_the_statistics_of_the_text_log(read_log_bytes, name, version):
    log, expected_log = read_log(get_binary_log_path(name, version)), read_log_bytes(load_text_log(name))
    assert (log.names, log.cut_short) == (expected_log.names, expected_log.cut_short)
    for field in ("time", "mode", "side", "left", "right"):
        assert log.frames[field].tolist() == expected_log.frames[field].tolist(), field
    for field in ("pos", "body"):
        tolerance = 0.001 if version == 3 else 0.05 if field == "pos" else 0.51
        assert abs(log.frames["players"][field] - expected_log.frames["players"][field]).max() < 2 * tolerance
    actual, expected = match_statistics(log), match_statistics(expected_log)
    assert set(actual.unavailable) == EXPECTED_UNAVAILABLE[version]
    for key in STATISTIC_TITLES.keys() - actual.unavailable:
        for side in ("left", "right"):
            assert getattr(getattr(actual, side), key) == getattr(getattr(expected, side), key), (side, key)


def test_version_3_has_the_parameters_and_player_state(read_log_bytes):
    log, expected = read_log(get_binary_log_path("golden_goal", 3)), read_log_bytes(load_text_log("golden_goal"))
    assert (log.game.params.half_time, log.game.params.ball_rand) == (expected.game.params.half_time, 0)
    for name in ("goal_width", "ball_decay", "stamina_max", "drop_ball_time", "point_to_duration", "quantize_step_l"):
        assert getattr(log.game.params, name) == getattr(expected.game.params, name)
    assert np.allclose(log.game.types.tolist(), expected.game.types.tolist(), atol=1e-4)
    for field in ("vel", "neck", "view_angle", "stamina", "effort", "recovery", "kind"):
        assert np.allclose(log.frames["players"][field], expected.frames["players"][field], atol=0.01), field


@pytest.mark.parametrize("version", [1, 2, 3])
def test_complete_binary_match_is_not_flagged(version):
    log = read_log(RECORDINGS_DIRECTORY / f"version{version}.rcg.gz")
    statistics = match_statistics(log)
    assert is_complete(statistics) and statistics.get_total("kicks") > 0
    assert flag_absences(log) == flag_missed_cycles(statistics, log.names) == []


@pytest.mark.parametrize("name", ["goals", "golden_goal"])
def test_right_goals_are_repaired_in_version_3_of_servers_12_to_16(read_log_bytes, name):
    """Those servers store the left team's goals twice, and repeat the team record while the true scores differ."""
    data, defective, teams = load_binary_log(name, 3), bytearray(b"ULG\x03"), b""
    has_lead = False
    for _, record_type, body in binary_reader._iterate_records(data, 3):
        if record_type == RecordType.TEAMS:
            has_lead, body = body[16:18] != body[34:], bytes(body[:34]) + body[16:18]
            teams = struct.pack(">h", record_type) + body
        defective += teams * (has_lead and record_type == RecordType.SHOW) + struct.pack(">h", record_type) + body
    for side in ("left", "right"):
        assert read_log_bytes(defective).frames[side].tolist() == read_log_bytes(data).frames[side].tolist()


@pytest.mark.parametrize("version", [1, 2, 3])
def test_truncated_binary_log_returns_its_complete_frames(read_log_bytes, version):
    data = decompress_recording(f"version{version}")
    log, complete_log = read_log_bytes(data[: len(data) // 2]), read_log_bytes(data)
    assert log.cut_short and not complete_log.cut_short
    assert np.array_equal(log.frames, complete_log.frames[: len(log.frames)])
    assert np.array_equal(read_log_bytes(data + bytes(5000)).frames, complete_log.frames)


@pytest.mark.parametrize(
    ("data", "expected_message"),
    [
        (b"ULG\x03", "no step"),
        (b"ULG\x02\0\x63", "unknown record type 99 at byte 4 of a version 2 log"),
        (b"ULG\x03\0\x05\x63", "record at byte 4 is invalid: unknown play mode id 99"),
        (b"\0\x01" + b"\xff" * 5000, "unknown record type 65535 at byte 2,052"),
        (b'JSON\n[{"type": "show", "time": 1}]', "not a game log in JSON"),
    ],
    ids=range(5),
)
def test_corrupt_log_is_rejected_with_the_cause(read_log_bytes, data, expected_message):
    with pytest.raises(UserError, match=expected_message):
        read_log_bytes(data)


@pytest.mark.parametrize(("module", "limit"), [(binary_reader, "MAX_RECORDS"), (builder, "MAX_STEPS")])
def test_binary_log_exceeding_a_limit_is_rejected(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 50)
    with pytest.raises(UserError, match="limit of 50"):
        read_log(RECORDINGS_DIRECTORY / "version3.rcg.gz")


@pytest.mark.parametrize(
    ("pattern", "replacement"), [(rb"\) \(", b")("), (rb" \((?=[(vsfc])", b"("), (rb"(?<=[\d)]) ", b"  ")]
)
def test_text_log_is_independent_of_spaces_between_groups(read_log_bytes, pattern, replacement):
    data = decompress_recording("version5")
    modified = re.sub(rb"(?m)(?<=^\(show ).*", lambda line: re.sub(pattern, replacement, line[0]), data)
    assert modified != data
    assert np.array_equal(read_log_bytes(modified).frames, read_log_bytes(data).frames)


def test_version_4_of_server_12_0_is_parsed(tmp_path, read_log_bytes):
    log = read_log(RECORDINGS_DIRECTORY / "version4.rcg.gz")
    players = log.frames[5].players
    players[20].status, players[20].kind = 0, 10
    players[3].pos, players[3].body, players[3].neck = 1 + 2j, 60, 20
    players[3].pointing, players[3].pointed_at = True, 5 + 10j  # written as distance 5 and direction 10
    write_log(tmp_path / "copy.rcg", log, 4)
    frames = read_log_bytes(convert_to_server_12_text((tmp_path / "copy.rcg").read_bytes())).frames
    assert frames[5].players[3].pointed_at == pytest.approx(1 + 7j)
    players[3].pointed_at = frames[5].players[3].pointed_at
    assert np.array_equal(frames, log.frames)


@pytest.mark.parametrize("header", [b"ULG6\n", b"JSON\n", b""])
def test_json_of_servers_17_and_18_is_parsed(read_log_bytes, header):
    expected = read_log(RECORDINGS_DIRECTORY / "json.rcg.gz")
    data = header + convert_to_typed_json(decompress_recording("json"))
    log = read_log_bytes(data)
    assert np.array_equal(log.frames, expected.frames)
    assert (log.names, log.game, log.cut_short) == (expected.names, expected.game, False)
    truncated = read_log_bytes(data[: data.index(b",\n", len(data) // 2)])
    assert truncated.cut_short and truncated.frames[-1].mode != Mode.TIME_OVER
    assert len(truncated.frames) == data[: data.index(b",\n", len(data) // 2)].count(b'"show"')


def test_unavailable_statistics_are_marked_in_every_output(soccerteam):
    path = RECORDINGS_DIRECTORY / "version2.rcg.gz"
    assert re.search(r"Mean stamina +n/a +n/a\n", soccerteam(f"analyse {path} --no-page").out)
    [match] = json.loads(soccerteam(f"analyse {path} --json").out)["matches"]
    assert {key for key, value in match["right"].items() if value is None} == UNAVAILABLE_IN_VERSION_2
    header, row, _ = (line.split(",") for line in soccerteam(f"analyse {path} --csv").out.splitlines())
    assert {key for key, cell in zip(header, row, strict=True) if not cell} == UNAVAILABLE_IN_VERSION_2
    statistics = match_statistics(read_log(path))
    assert statistics.left.mean_stamina is None
    soccerteam(f"analyse {path} -o game.html")
    assert "Mean stamina" not in Path("game.html").read_text()
    assert msgspec.json.decode(msgspec.json.encode(statistics), type=type(statistics)) == statistics


def test_mutated_binary_logs_are_accepted_or_rejected(tmp_path):
    assert run_fuzzer("binary_logs", 200, 1, tmp_path).keys() == {"accepted", "rejected"}
