import dataclasses
import shutil
from pathlib import Path

import numpy as np
import pytest

from recorded import RECORDINGS_DIRECTORY
from soccerteam.knowledge import kb_file, yaml_reader
from soccerteam.planning.metadata import build_metadata
from soccerteam.planning.planner import Planner
from soccerteam.planning.remake import remake
from soccerteam.planning.runner import to_knowledge_base
from soccerteam.planning.settings import load_settings
from soccerteam.protocol.gamelog import read_log
from soccerteam.reports.plan_replay import PlanReplay

CORNER_PLAN_PATH = Path(__file__).parents[1] / "knowledge" / "data" / "corner.yaml"


@pytest.fixture(autouse=True)
def plans(tmp_path):
    shutil.copy(CORNER_PLAN_PATH, tmp_path)


def find_matching_frames(frames, constellation):
    """Return a mask of the `frames` whose positions equal those of `constellation`."""
    players = np.isclose(frames["players"]["pos"], constellation.players).all(axis=1)
    return players & np.isclose(frames["ball_pos"], constellation.ball)


def test_plan_log_shows_all_steps_in_order_or_a_single_step(soccerteam):
    soccerteam("plan 6 --workers 1 -o plans.kb")
    constellations = PlanReplay(kb_file.load_kb(Path("plans.kb")), 5).constellations
    soccerteam("replay plans.kb --plan 5 -o plan.rcg")
    frames = read_log(Path("plan.rcg")).frames
    first_indices = [np.flatnonzero(find_matching_frames(frames, constellation))[0] for constellation in constellations]
    assert first_indices == sorted(set(first_indices))
    soccerteam("replay plans.kb --plan 5 --step 2 -o plan.rcg")
    assert find_matching_frames(read_log(Path("plan.rcg")).frames, constellations[2]).all()


def test_the_log_of_a_match_is_not_overwritten(soccerteam):
    shutil.copy(RECORDINGS_DIRECTORY / "match.rcg.gz", "match.rcg")
    assert "--force" in soccerteam("replay corner.yaml --plan 0 -o match.rcg", status=1).err
    assert Path("match.rcg").read_bytes() == (RECORDINGS_DIRECTORY / "match.rcg.gz").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--plan 1 -o x.rcg", "no plan 1"),
        ("--plan 0 --step 3 -o x.rcg", "steps 0 to 2"),
        ("--plan 0 -o x.png", ".html"),
    ],
)
def test_invalid_replay_arguments_are_reported(soccerteam, arguments, cause):
    assert cause in soccerteam(f"replay corner.yaml {arguments}", status=1).err


def test_remake_skips_constellations_that_did_not_converge():
    settings = load_settings()
    runs = [Planner(settings).run(3, number) for number in range(4)]
    runs[:2] = [dataclasses.replace(run, converged=False) for run in runs[:2]]
    base = to_knowledge_base(runs, build_metadata(3, settings, None))
    assert np.array_equal(remake(base, 1).history, runs[3].history)
    base.steps[-1].result.players[4] += 1
    assert remake(base, 1) is None
    assert remake(yaml_reader.load_yaml_plans(CORNER_PLAN_PATH), 0) is None
