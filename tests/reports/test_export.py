import dataclasses
import os
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

from recorded import RECORDINGS_DIRECTORY
from soccerteam.agents.trace import load_traces, save_traces
from soccerteam.core.records import as_numpy
from soccerteam.matches.statistics import match_statistics
from soccerteam.protocol.frame import PlayerStatus
from soccerteam.protocol.gamelog import read_log, write_log
from soccerteam.reports.export import log_tables

TABLE_NAMES = ("events", "matches", "pairs", "tracking")
ROOT = Path(__file__).parents[2]
STORED_TRACE = ROOT / "tests/compatibility/data/full.trace.npz"


@pytest.fixture(autouse=True)
def logs(tmp_path):
    shutil.copy(RECORDINGS_DIRECTORY / "match.rcg.gz", tmp_path / "a.rcg.gz")
    shutil.copy(RECORDINGS_DIRECTORY / "json.rcg.gz", tmp_path / "b.json")


def read_table(name):
    return pd.read_parquet(f"out/{name}.parquet")


def read_output_files():
    return {path.name: path.read_bytes() for path in Path("out").iterdir()}


def test_tracking_has_the_ball_and_every_player_of_each_step(soccerteam):
    assert "out/tracking.parquet: 15,594 rows" in soccerteam("export b.json a.rcg.gz -o out").out
    frames, tracking = as_numpy(read_log(Path("a.rcg.gz")).frames), read_table("tracking").query("match == 1")
    ball = tracking.query("object == 'ball'")
    assert np.allclose(ball.x + 1j * ball.y, frames["ball_pos"])
    assert np.allclose(ball.vx + 1j * ball.vy, frames["ball_vel"])
    assert ball.cycle.tolist() == frames["time"].tolist() and ball.step.tolist() == list(range(len(frames)))
    assert ball[["side", "team", "unum", "stamina"]].isna().all(axis=None)
    assert ball[["play_mode", "play_mode_side"]].iloc[0].tolist() == ["kick_off", "left"]
    player, expected = tracking.query("side == 'right' and unum == 7"), frames["players"][:, 17]
    assert np.allclose(player.x + 1j * player.y, expected["pos"])
    assert np.allclose(player.vx + 1j * player.vy, expected["vel"])
    for name in ("body", "neck", "view_angle", "stamina", "effort", "recovery"):
        assert np.allclose(player[name], expected[name])
    assert set(player.team) == {"SoccerTeam"} and player.player_type.tolist() == expected["kind"].tolist()
    assert set(tracking[tracking.goalie].unum) == {1}
    assert read_table("matches").iloc[1].tolist() == [
        1,
        "a.rcg.gz",
        "Baseline",
        "SoccerTeam",
        0,
        2,
        0,
        0,
        599,
        1,
        False,
    ]


def test_absent_players_have_no_rows_and_omitted_fields_are_null(soccerteam):
    shutil.copy(RECORDINGS_DIRECTORY / "version2.rcg.gz", "old.rcg.gz")
    log = read_log(Path("b.json"))
    as_numpy(log.frames)["players"]["status"][10:, 3] = PlayerStatus.RED_CARD
    write_log(Path("sent_off.rcg"), log)
    soccerteam("export sent_off.rcg old.rcg.gz -o out")
    tracking = read_table("tracking")
    assert tracking.query("match == 0 and side == 'left' and unum == 4").step.tolist() == list(range(10))
    assert read_table("events").query("type == 'red_card'")[["step", "side", "unum"]].values.tolist() == [
        [10, "left", 4]
    ]
    assert tracking.query("match == 1")[["neck", "stamina", "player_type"]].isna().all(axis=None)


def test_event_counts_equal_the_statistics_of_analyse(soccerteam):
    paths = [RECORDINGS_DIRECTORY / "match.rcg.gz", *sorted(RECORDINGS_DIRECTORY.glob("binary/*.v3.rcg.gz"))]
    soccerteam(f"export {' '.join(shutil.copy(path, '.') for path in paths)} -o out")
    events = read_table("events")
    assert set(events.type) >= {"pass", "shot", "kick", "tackle", "catch", "goal", "red_card", "play_mode"}
    for match_index, path in enumerate(paths):
        statistics = match_statistics(read_log(path))
        assert events[events.match == match_index].step.is_monotonic_increasing
        for side in ("left", "right"):
            rows = events[(events.match == match_index) & (events.side == side)]
            counts = {
                "goals": rows.type == "goal",
                "passes": rows.type == "pass",
                "passes_completed": rows.completed,
                "shots": rows.type == "shot",
                "shots_on_target": rows.on_target,
                "catches": rows.type == "catch",
                "red_cards": rows.type == "red_card",
                "fouls": (rows.type == "play_mode") & (rows.play_mode == "foul_charge"),
            }
            for name, mask in counts.items():
                assert mask.sum() == getattr(getattr(statistics, side), name), (path.name, side, name)


def test_a_pass_starts_at_its_player_and_ends_at_its_receiver(soccerteam):
    soccerteam("export a.rcg.gz -o out")
    events, tracking = read_table("events"), read_table("tracking").set_index(["step", "side", "unum"])
    touches = events[events.end_x.notna()]
    touches = touches.assign(next_step=touches.step.shift(-1))
    passes = touches[touches.completed]
    assert len(passes) > 10 and (passes.receiver_side == passes.side).all()
    for row in passes.itertuples():
        kicker = tracking.loc[row.step - 1, row.side, row.unum]
        receiver = tracking.loc[row.next_step - 1, row.side, row.receiver_unum]
        assert np.hypot(kicker.x - row.x, kicker.y - row.y) < 1.3
        assert np.hypot(receiver.x - row.end_x, receiver.y - row.end_y) < 2.5  # the reach of a tackle
    assert events[events.type == "goal"].unum.tolist() == events[events.scored].unum.tolist()


def test_a_touch_by_both_teams_has_no_player(soccerteam):
    log = read_log(Path("b.json"))
    status = as_numpy(log.frames)["players"]["status"]
    status[:] = PlayerStatus.PRESENT
    status[[40, 41, 41], [5, 6, 15]] |= PlayerStatus.KICK
    write_log(Path("contested.rcg"), log)
    soccerteam("export contested.rcg -o out")
    kick, contested = read_table("events").query("step in (40, 41) and type != 'play_mode'").itertuples()
    assert (kick.unum, contested.type) == (6, "contested")
    assert pd.isna([kick.receiver_unum, contested.side, contested.unum]).all()


def test_pairs_of_a_traced_match_agree_with_tracking_and_events(soccerteam):
    soccerteam("match --left no-plans --right no-plans --trace --out traced server::half_time=5")
    soccerteam("export traced/match-001.rcg.gz -o out")
    pairs, keys = read_table("pairs"), ["match", "step", "side", "unum"]
    assert pairs.groupby(["side", "unum"]).ngroups == 22
    joined = pairs.merge(read_table("tracking"), on=keys, validate="one_to_one").query("play_mode_x == 'play_on'")
    errors = np.hypot(
        joined.obs_self_x * joined.frame_sign - joined.x, joined.obs_self_y * joined.frame_sign - joined.y
    )
    assert len(joined) > 1000 and errors.mean() < 0.15
    passes = read_table("events").query("type == 'pass'")
    decisions = passes.assign(step=passes.step - 1).merge(pairs, on=keys)
    assert len(decisions) == len(passes) > 0
    assert set(decisions.action_type) <= {"kick", "kick_now", "dribble", "hold"}
    assert np.allclose(decisions.obs_ball_x * decisions.frame_sign, decisions.x, atol=0.5)


def test_pairs_have_the_recorded_beliefs_and_intents(soccerteam):
    (trace,) = load_traces(STORED_TRACE)
    beliefs, intents = as_numpy(trace.thoughts), as_numpy(trace.notes)["intent"]
    intents["is_manual"][5], intents["direction"][5], intents["receiver"][5] = True, 30.0, 8
    save_traces(Path("other.trace.npz"), [trace])
    log = read_log(Path("b.json"))
    write_log(Path("excerpt.rcg"), dataclasses.replace(log, frames=log.frames[3:]))
    soccerteam("export excerpt.rcg --trace other.trace.npz -o out")
    pairs = read_table("pairs")
    assert pairs.step[:3].isna().all() and pairs.step[3:6].tolist() == [0, 1, 2]
    assert np.allclose(pairs.obs_opponent_2_x + 1j * pairs.obs_opponent_2_y, beliefs["players"][:, 12])
    assert np.allclose(pairs.obs_teammate_3_pos_error, beliefs["pos_errors"][:, 2])
    assert np.allclose(pairs.action_x + 1j * pairs.action_y, intents["target"])
    assert pairs.action_direction.dropna().to_dict() == {5: 30.0} and pairs.action_receiver_unum[5] == 9


def test_a_trace_without_beliefs_gives_no_pairs(soccerteam):
    (trace,) = load_traces(STORED_TRACE)
    save_traces(Path("b.trace.npz"), [dataclasses.replace(trace, thoughts=trace.thoughts[:0])])
    assert "pairs.parquet: 0 rows (requires a full trace" in soccerteam("export b.json -o out").out


@pytest.mark.parametrize("names", [("007", "1e5"), ("NaN", "NaN"), ("=1+1", "Équipe")])
def test_team_names_stay_text_in_pandas_and_polars(soccerteam, names):
    write_log(Path("named.rcg"), dataclasses.replace(read_log(Path("b.json")), names=names))
    shutil.copy(STORED_TRACE, "named.trace.npz")
    soccerteam("export b.json named.rcg -o out")
    for name in ("tracking", "events", "pairs"):
        polars_table = pl.read_parquet(f"out/{name}.parquet").filter(match=1)
        assert polars_table.schema["team"] == pl.String
        for table in (polars_table, read_table(name).query("match == 1")):
            teams = {side: team for side, team in zip(table["side"], table["team"], strict=True) if pd.notna(side)}
            assert teams and teams.items() <= {"left": names[0], "right": names[1]}.items()


def test_invalid_inputs_are_named_and_everything_else_is_exported(soccerteam):
    Path("notes.txt").write_text("hello")
    Path("b.trace.npz").write_text("hello")
    Path("cut.rcg").write_bytes(Path("a.rcg.gz").read_bytes()[:200_000])
    log = read_log(Path("b.json"))
    as_numpy(log.frames)["players"]["kind"][5, 0] = 40_000
    write_log(Path("overflow.rcg"), log)
    errors = soccerteam("export notes.txt b.json missing.rcg overflow.rcg cut.rcg -o out", status=1).err.splitlines()
    assert [line.split(": ")[1] for line in errors] == ["notes.txt", "b.json", "missing.rcg", "overflow.rcg", "cut.rcg"]
    assert "b.trace.npz" in errors[1]
    assert read_table("matches")[["match", "cut_short"]].values.tolist() == [[1, False], [4, True]]
    assert set(read_table("tracking").match) == set(read_table("events").match) == {1, 4}


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file name that is not UTF-8")
def test_a_file_name_that_is_not_utf8_is_escaped(soccerteam):
    name = shutil.copy("b.json", os.fsdecode(b"\xff.json"))
    soccerteam(f"export {name} -o out")
    assert read_table("matches").log[0] == r"\xff.json"


def test_an_existing_file_is_replaced_only_with_force(soccerteam):
    Path("out").mkdir()
    Path("out/events.parquet").write_text("mine")
    assert "out/events.parquet: exists; use --force" in soccerteam("export b.json -o out", status=1).err
    soccerteam("export missing.rcg -o out --force", status=1)
    assert read_output_files() == {"events.parquet": b"mine"}
    soccerteam("export b.json -o out --force")
    assert sorted(read_output_files()) == [f"{name}.parquet" for name in TABLE_NAMES] and len(read_table("events"))
    assert "b.json: not a directory" in soccerteam("export a.rcg.gz -o b.json --force", status=1).err


def test_an_interrupted_export_keeps_the_previous_tables(soccerteam, monkeypatch):
    soccerteam("export b.json -o out")
    expected = read_output_files()

    def read_or_interrupt(path):
        if path.name == "b.json":
            raise KeyboardInterrupt
        return read_log(path)

    monkeypatch.setattr(log_tables, "read_log", read_or_interrupt)
    soccerteam("export a.rcg.gz b.json -o out --force", status=130)
    assert read_output_files() == expected


def test_missing_pyarrow_is_an_error_that_names_the_extra(soccerteam, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "pip install 'soccerteam[export]'" in soccerteam("export b.json -o out", status=1).err


def test_the_docs_name_every_column_and_their_examples_run(soccerteam):
    page = (ROOT / "docs/export.md").read_text()
    for table_name, schema in log_tables.SCHEMAS.items():
        section = (
            page.split(f"## {table_name}.parquet")[1].split("\n## ")[0]
            + page.split("## Common columns")[1].split("\n## ")[0]
        )
        assert not [name for name in schema.names if f"`{re.sub(r'_[0-9]+_', '_N_', name)}`" not in section]
    shutil.copy(STORED_TRACE, "b.trace.npz")
    soccerteam("export a.rcg.gz b.json -o dataset")
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
