"""A hand-written corner plan is executed, or the plan usage reports the reason."""

import re
from pathlib import Path

from soccerteam.agents.recorder import TraceRecorder
from soccerteam.analysis.plan_usage import compute_usage_shares, measure_plan_usage
from soccerteam.game.modes import LEFT, Mode
from soccerteam.matches.environment import Environment
from soccerteam.simulator.referee.mode_changes import stop_play

ROOT = Path(__file__).parents[2]
ATTACKER_POSITIONS = {9: 47 - 25j, 10: 40, 11: 42 - 8j, 7: 30 - 12j, 8: 30 + 5j, 6: 20}
DEFENDER_POSITIONS = {13: 46 - 8j, 14: 46 + 1j, 15: 47 - 18j, 16: 45 + 8j, 17: 38 - 5j, 18: 36 - 15j, 19: 35 + 5j}


def measure_corners(plans):
    environment, usages = Environment(str(plans), "no-plans"), []
    for seed in range(8):
        environment.reset(seed, 45 - 25j, ATTACKER_POSITIONS | DEFENDER_POSITIONS)
        recorder = TraceRecorder(environment.match.left.agents, is_full_trace=False)
        recorder.record_cycle()
        stop_play(environment.match.state, Mode.CORNER_KICK.value, LEFT, 51.5 - 33j)
        while environment.match.mode == Mode.CORNER_KICK:
            environment.step()
            recorder.record_cycle()
        usages.append(measure_plan_usage(environment.log(), recorder.build_traces(), LEFT))
    return compute_usage_shares(usages)


def test_the_corner_of_the_docs_is_played(tmp_path):
    (tmp_path / "corner.yaml").write_text(
        re.search(r"```yaml\n(.*?)```", (ROOT / "docs/plans.md").read_text(), re.S)[1]
    )
    assert measure_corners(tmp_path / "corner.yaml")["set_plays"] > 0.8


def test_a_corner_to_a_marked_receiver_is_reported_as_unsafe():
    usage = measure_corners(ROOT / "tests/knowledge/data/corner.yaml")
    assert usage["set_plays_unsafe"] >= 0.5
    assert sum(share for name, share in usage.items() if name.startswith("set_plays")) == 1


def test_a_corner_plan_that_matches_no_restart_is_reported(tmp_path):
    text = (ROOT / "tests/knowledge/data/corner.yaml").read_text().replace("corner_kick", "kick_in")
    (tmp_path / "kick_in.yaml").write_text(text)
    assert measure_corners(tmp_path / "kick_in.yaml")["set_plays_without_plan"] == 1
