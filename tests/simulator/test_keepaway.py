"""The keepaway log and `keepaway_start`, which the recordings do not cover."""

from simulator.test_rules import create_session
from soccerteam.simulator.server import keepaway


def test_the_log_lists_each_episode_with_its_outcome(tmp_path):
    session = create_session(f"server::keepaway=on server::keepaway_log_dir={tmp_path} server::keepaway_log_dated=off")
    session.connect_teams(3, 2)
    session.send("T", "(start)")
    session.step(2)
    session.place_ball(10.5, 0)
    session.step()
    session.place_ball(0, 0)
    session.place_players(r1=(0.5, 0, 0))
    session.step(5)
    assert not session.server.context.players["type_id"].any()
    assert session.server.close() == [tmp_path / "Left_0-vs-Right_0.kwy"]
    lines = (tmp_path / "Left_0-vs-Right_0.kwy").read_text().splitlines()
    assert lines[:3] == ["# Keepers: 3", "# Takers:  2", "# Region:  20 x 20"]
    assert lines[-2:] == ["1\t0\t3\t3\to", "2\t3\t8\t5\tt"]


def test_keepaway_starts_after_keepaway_start_seconds(monkeypatch):
    monkeypatch.setattr(keepaway.time, "monotonic", lambda: 100.0)
    session = create_session("server::keepaway=on server::keepaway_logging=off server::keepaway_start=3")
    for seconds, expected in ((102.5, []), (103.5, ["play_on"])):
        monkeypatch.setattr(keepaway.time, "monotonic", lambda seconds=seconds: seconds)
        session.step()
        assert session.get_referee_messages() == expected
