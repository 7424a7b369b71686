"""The data file was recorded from rcssserver 19.0.0 with server::game_log_version=3 and server::half_time=1."""

import shutil
import sys
from pathlib import Path

from soccerteam.agents.team import Team
from soccerteam.matches.series import Series
from soccerteam.matches.single import play_match
from soccerteam.matches.udp.match import UdpMatch


def test_a_match_with_a_binary_game_log_counts(monkeypatch):
    def write_recorded_log(match):
        shutil.copy(Path(__file__).parent / "data/full-match.v3.rcg.gz", match._work_directory)
        return []

    monkeypatch.setenv("RCSSSERVER", sys.executable)
    monkeypatch.setattr(UdpMatch, "play", write_recorded_log)
    result = play_match(Series(Team(), Team(), options=["server::game_log_version=3"], server="rcssserver"), 1, None)
    assert (result.flags, result.completed, result.score) == ([], True, [0, 0])
