"""Which changes stop a series or a training run from being resumed, and what `force` does."""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest

from soccerteam.agents.agent import Player
from soccerteam.agents.team import Team
from soccerteam.core import identity, input_files
from soccerteam.core.errors import UserError
from soccerteam.core.user_files import find_user_files
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.matches.entrants import read_entrant
from soccerteam.matches.results import RESULTS_FILE_NAME, MatchResult, open_results, read_results
from soccerteam.matches.series import Series

FILES = {
    "id_hooks.py": "from soccerteam.agents.agent import Player\nimport id_helper\nclass Striker(Player): ...\n",
    "id_helper.py": "def load(index):\n    from id_package import lazy\n    return f'models/{index}.npz', 'w.bin'\n",
    "id_package/__init__.py": "",
    "id_package/lazy.py": "from .deep import VALUE\nimport importlib\nimportlib.import_module('id_dynamic')\n",
    "id_package/deep.py": "VALUE = 1\n",
    "id_package/tables/table.csv": "1",
    "id_dynamic.py": "",
    "models/1.npz": "1",
    "w.bin": "1",
    "unnamed.npy": "1",
}
OPPONENT_FILES = {
    "opponent/start.sh": '#!/bin/sh\n./bin/player > "player$i.txt" &\n"$DIR"/../shared/coach\n',
    "opponent/bin/player": "1",
    "opponent/formations/normal.dat": "1",
    "shared/coach": "1",
}
IGNORED_FILES = ["unused.py", "notes.md", "run.log", "other/big.bin", "models/__pycache__/a.pyc", "models/logs/1.txt"]
IGNORED_FILES += ["opponent/player1.txt", "opponent/team-3.log", "opponent/log/1.txt", "opponent/game.rcg"]


@pytest.fixture(autouse=True)
def project_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    for name, text in (FILES | OPPONENT_FILES | dict.fromkeys(IGNORED_FILES, "1")).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    Path("opponent/start.sh").chmod(0o755)
    yield
    for name in [name for name in sys.modules if name.startswith("id_")]:
        del sys.modules[name]


@pytest.fixture
def series():
    return Series(read_entrant("no-plans+id_hooks:Striker"), read_entrant("opponent/start.sh"))


def store_result(series, force=False, output_directory=Path("out")):
    with open_results(output_directory, series.compute_identity(), force) as results:
        results.append_result(MatchResult(number=len(results.stored_results) + 1, seed=0, swapped=False))
        return results.forced_changes


def edit_file(name):
    Path(name).write_text(Path(name).read_text() + "\n# edited\n")


def test_user_files_are_imported_modules_and_their_data(series):
    assert set(find_user_files([series.left.player, None])) == {Path(name).absolute() for name in FILES}


@pytest.mark.parametrize("name", [*FILES, *OPPONENT_FILES])
def test_edited_file_is_rejected_by_name(series, name):
    store_result(series)
    edit_file(name)
    with pytest.raises(UserError, match=rf"team file \S*{Path(name).name}.*--force"):
        store_result(series)


def test_logs_output_and_unrelated_files_do_not_change_the_identity(series):
    store_result(series, output_directory=Path("opponent/out"))
    for name in IGNORED_FILES:
        edit_file(name)
    for name in ("summary.json", "opponent/20270101-dump.txt", "opponent/out/extra.conf"):
        Path(name).touch()
    assert store_result(series, output_directory=Path("opponent/out")) == []


def test_a_removed_data_file_and_an_added_configuration_are_changes(series):
    store_result(series)
    Path("w.bin").unlink()
    Path("opponent/player.conf").touch()
    with pytest.raises(UserError, match=r"player.conf \(added\).*w.bin \(removed\)"):
        store_result(series)


def test_an_oversized_tree_is_skipped_with_a_warning(monkeypatch, caplog):
    monkeypatch.setattr(input_files, "MAX_TREE_FILES", 1)
    assert input_files.list_input_tree(Path("opponent")) == []
    assert "opponent is ignored" in caplog.text


def test_force_resumes_and_the_record_persists(series):
    store_result(series)
    edit_file("id_helper.py")
    assert store_result(series, force=True) == store_result(series) == ["a different left team file id_helper.py"]
    assert len(read_results(Path("out"))) == 3


def test_a_released_series_resumes_only_with_force(series):
    Path("out").mkdir()
    shutil.copy(Path(__file__).parent / "data/series-version1.jsonl", Path("out", RESULTS_FILE_NAME))
    expected = read_results(Path("out"))
    with pytest.raises(UserError, match="earlier version of SoccerTeam"):
        store_result(series)
    assert store_result(series, force=True)
    assert read_results(Path("out"))[:-1] == expected


def test_replaced_server_binary_is_rejected(series, monkeypatch):
    binary = shutil.copy("opponent/start.sh", "other/server")
    monkeypatch.setenv("RCSSSERVER", binary)
    store_result(replace(series, server="rcssserver"))
    edit_file(binary)
    with pytest.raises(UserError, match="server binary"):
        store_result(replace(series, server="rcssserver"))


@pytest.mark.parametrize("name", ["soccerteam/rules.py", "soccerteam/team.yaml", "cevop/pool.py", "plans/match.yaml"])
def test_edited_package_file_is_rejected_by_name(series, name, monkeypatch):
    path = Path("other", name).absolute()
    path.parent.mkdir()
    path.touch()
    monkeypatch.setattr(identity, "PACKAGE_DIRECTORY", Path("other/soccerteam").absolute())
    store_result(series)
    edit_file(path)
    with pytest.raises(UserError, match=f"SoccerTeam file {name}"):
        store_result(series)


def make_player(threshold):
    class Threshold(Player):
        def get_threshold(self):
            return threshold

    return Threshold


def test_identity_covers_every_field_of_a_team_built_in_python():
    team = Team(player=make_player(0.3))
    live = msgspec.structs.replace(team.config.live, mark_bonus=49.5)
    store_result(Series(team, Team()))
    assert store_result(Series(Team(player=make_player(0.3), full_trace=False), Team())) == []
    for change, expected in [
        ({"player": make_player(0.4)}, "player class definition"),
        ({"coach": None}, "coach"),
        ({"knowledge": KnowledgeBase(metadata={"seed": 1})}, "plan metadata"),
        ({"config": msgspec.structs.replace(team.config, live=live)}, r"config live.mark_bonus \(was .*, now 49.5\)"),
    ]:
        with pytest.raises(UserError, match=f"left team {expected}"):
            store_result(Series(replace(team, **change), Team()))
