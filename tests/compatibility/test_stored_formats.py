"""Every field of a file that version 0.1.0 stored is still read, with its value."""

import json
import tarfile
from collections import Counter
from pathlib import Path

import msgspec
import numpy as np
import pytest
import yaml

from soccerteam.agents.config import load_config
from soccerteam.agents.recorder import rerun
from soccerteam.agents.team import Team
from soccerteam.agents.trace import load_traces
from soccerteam.analysis.plan_usage import measure_plan_usage
from soccerteam.game.modes import LEFT, Mode
from soccerteam.knowledge import kb_file
from soccerteam.matches.entrants import read_team
from soccerteam.matches.in_process import FULL_TIME_PARAMS, simulate_match
from soccerteam.matches.results import RESULTS_FILE_NAME, read_results
from soccerteam.models.gp.controller import load_controller
from soccerteam.training.gp import run
from soccerteam.training.plans import checkpoint
from soccerteam.training.plans.experience import MatchExperience

DATA, TESTS = Path(__file__).with_name("data"), Path(__file__).parents[1]


def assert_contains(loaded, stored, key_path="$"):
    """`loaded` may have more keys than `stored`, at any depth."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert_contains(loaded[key], value, f"{key_path}.{key}")
    elif isinstance(stored, list):
        for index, (loaded_item, stored_item) in enumerate(zip(loaded, stored, strict=True)):
            assert_contains(loaded_item, stored_item, f"{key_path}[{index}]")
    else:
        assert loaded == stored, key_path


def count_columns(records):
    """Return the multiset of the leaf fields' contents, which does not depend on their names."""
    if not records.dtype.names:
        return Counter([np.ascontiguousarray(records).tobytes()])
    return sum((count_columns(records[name]) for name in records.dtype.names), Counter())


def test_a_full_trace_keeps_every_column():
    (trace,) = load_traces(DATA / "full.trace.npz")
    with np.load(DATA / "full.trace.npz") as stored:
        for key, loaded in (("notes0", trace.notes), ("thoughts0", trace.thoughts), ("game0", np.asarray(trace.game))):
            assert count_columns(stored[key]) <= count_columns(loaded), key
    assert trace.inputs()["percept"]["time"][-1] == 80


def test_a_knowledge_base_is_saved_again_to_the_same_bytes(tmp_path):
    stored_path = TESTS / "knowledge/data/version1.kb"
    kb_file.save_kb(kb_file.load_kb(stored_path), tmp_path / "again.kb")
    assert (tmp_path / "again.kb").read_bytes() == stored_path.read_bytes()


def test_series_results_keep_every_key(tmp_path):
    text = (TESTS / "matches/data/series-version1.jsonl").read_text()
    (tmp_path / RESULTS_FILE_NAME).write_text(text)
    stored = {result["number"]: result for result in map(json.loads, text.splitlines()[1:])}
    assert_contains(msgspec.to_builtins(read_results(tmp_path)), [stored[number] for number in sorted(stored)])


@pytest.mark.parametrize(
    ("name", "schema"), [("progress.json", checkpoint.TrainingProgress), ("round-2/play-1.json", MatchExperience)]
)
def test_a_training_checkpoint_keeps_every_key(name, schema):
    with tarfile.open(TESTS / "training/data/checkpoint-version1.tar.gz") as archive:
        data = archive.extractfile(f"./{name}").read()
    assert_contains(msgspec.to_builtins(msgspec.json.decode(data, type=schema)), json.loads(data))


def test_an_evolution_checkpoint_keeps_every_key():
    data = (DATA / "evolution-progress.json").read_bytes()
    assert_contains(msgspec.to_builtins(msgspec.json.decode(data, type=run.EvolutionCheckpoint)), json.loads(data))


def test_a_controller_is_written_again_with_the_same_words():
    assert (
        load_controller(DATA / "goalkeeper.tree", "goalkeeper").to_text().split()
        == (DATA / "goalkeeper.tree").read_text().split()
    )


def test_a_config_keeps_every_key():
    loaded = msgspec.json.decode(msgspec.json.encode(load_config(DATA / "team.yaml")))
    assert_contains(loaded, yaml.safe_load((DATA / "team.yaml").read_text()))


def test_messages_in_an_earlier_trace_are_rerun_as_the_teams_own():
    (trace,) = load_traces(DATA / "full.trace.npz")
    pass_ages, ball_errors = [], []
    for batch in rerun(trace, Team()):
        assert batch.create_view(0).messages == []
        if batch.worlds[0].mode != Mode.BEFORE_KICK_OFF:
            pass_ages.append(batch.worlds[0].heard_pass.age)
            ball_errors.append(abs(batch.worlds[0].ball.pos - trace.thoughts[len(ball_errors)].ball))
    assert min(pass_ages) == 0 and max(ball_errors) < 0.5


def test_the_released_plans_are_still_played():
    team = read_team(str(Path(__file__).parents[1] / "knowledge/data/released-plans.kb"))
    record = simulate_match(team, read_team("no-plans"), 1, {**FULL_TIME_PARAMS, "half_time": 40})
    assert measure_plan_usage(record.log, record.traces, LEFT).passes[0] > 0
