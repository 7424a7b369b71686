import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from soccerteam.agents.recorder import rerun
from soccerteam.agents.team import Team
from soccerteam.agents.trace import load_traces, save_traces
from soccerteam.core.errors import UserError
from soccerteam.core.records import as_numpy
from soccerteam.game.modes import Mode
from soccerteam.matches.beliefs import belief_errors
from soccerteam.matches.in_process import simulate_match

SHORT_MATCH_PARAMS = {"half_time": 15, "nr_extra_halfs": 0, "penalty_shoot_outs": False}


@pytest.fixture(scope="module")
def match_record():
    return simulate_match(Team(), Team("Opponent"), 3, SHORT_MATCH_PARAMS, trace=True)


@pytest.fixture(scope="module")
def trace_path(match_record, tmp_path_factory):
    path = tmp_path_factory.mktemp("trace") / "match.trace.npz"
    save_traces(path, match_record.traces)
    return path


def test_tracing_does_not_change_the_match(match_record):
    assert np.array_equal(
        simulate_match(Team(), Team("Opponent"), 3, SHORT_MATCH_PARAMS).log.frames, match_record.log.frames
    )


@pytest.mark.parametrize("index", [0, 9, 17])
def test_rerun_reproduces_the_decisions(trace_path, index):
    trace, targets = load_traces(trace_path)[index], []
    for batch in rerun(trace, Team()):
        if batch.worlds[0].mode != Mode.BEFORE_KICK_OFF:
            targets.append(batch.intents[0].target)
    assert targets == as_numpy(trace.notes)["intent"]["target"][:-1].tolist()


def test_rerun_works_with_jit_disabled(trace_path):
    script = """if True:
        import itertools, pathlib, sys
        from soccerteam.agents.recorder import rerun
        from soccerteam.agents.team import Team
        from soccerteam.agents.trace import load_traces
        for batch in itertools.islice(rerun(load_traces(pathlib.Path(sys.argv[1]))[10], Team()), 65):
            pass
        print(batch.worlds[0].time, batch.worlds[0].ball.pos)
    """
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    time, ball = subprocess.check_output([sys.executable, "-c", script, trace_path], env=environment, text=True).split()
    trace = load_traces(trace_path)[10]
    recorded_positions = as_numpy(trace.thoughts)["ball"][as_numpy(trace.notes)["time"] == int(time)]
    assert int(time) > 20 and complex(ball) == pytest.approx(recorded_positions[-1], abs=1e-3)


def test_belief_errors_are_small_on_both_sides(match_record):
    for traces in (match_record.traces[:11], match_record.traces[11:]):
        errors = belief_errors(match_record.log, traces)
        assert 0 < errors.own_position < 0.03 and 0 < errors.near_ball < 0.7 and 0 < errors.near_opponents < 1.5


def test_corrupt_trace_is_rejected(trace_path, tmp_path):
    (tmp_path / "truncated.npz").write_bytes(trace_path.read_bytes()[:5000])
    with pytest.raises(UserError, match="corrupt"):
        load_traces(tmp_path / "truncated.npz")


def test_version_1_stays_readable():
    (trace,) = load_traces(Path(__file__).parent / "data" / "version1.trace.npz")
    assert (trace.number, len(trace.notes), len(trace.inputs())) == (9, 19, 58)
    assert trace.thoughts[-1].ball == pytest.approx(0.015 + 0.120j, abs=0.001)


def test_launcher_does_not_overwrite_existing_traces(soccerteam, tmp_path):
    (tmp_path / "l1.trace.npz").write_text("earlier")
    assert "--force" in soccerteam("team --trace .", status=1).err
