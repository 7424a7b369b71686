import json
import shutil
from pathlib import Path

import pytest

from soccerteam.knowledge import kb_file

CORNER_YAML = (Path(__file__).parents[1] / "knowledge" / "data" / "corner.yaml").read_text()


def test_output_does_not_depend_on_the_worker_count(soccerteam):
    report = json.loads(soccerteam("plan 30 --seed 5 --workers 1 -o one.kb --json").out)
    soccerteam("plan 30 --seed 5 --workers 3 -o three.kb")
    assert Path("one.kb").read_bytes() == Path("three.kb").read_bytes()
    assert len(report["generations"]) == len(report["converged"]) == 30
    info = json.loads(soccerteam("plans info one.kb --json").out)
    assert (info["plans"], info["origin"]["seed"]) == (sum(report["converged"]), 5)


def test_without_a_file_nothing_is_stored(soccerteam):
    assert "nothing was stored" in soccerteam("plan 2").out
    assert not list(Path().iterdir())


@pytest.mark.parametrize("command", ["plan 2 --workers 1", "plans import corner.yaml", "plans export corner.yaml"])
def test_only_force_replaces_a_knowledge_base(soccerteam, command):
    Path("corner.yaml").write_text(CORNER_YAML)
    shutil.copy(kb_file.SHIPPED_PLANS_PATH, "trained.kb")
    assert "trained.kb: exists; use --force" in soccerteam(f"{command} -o trained.kb", status=1).err
    assert Path("trained.kb").read_bytes() == kb_file.SHIPPED_PLANS_PATH.read_bytes()
    soccerteam(f"{command} -o trained.kb --force")
    assert Path("trained.kb").read_bytes() != kb_file.SHIPPED_PLANS_PATH.read_bytes()


def test_an_empty_output_file_needs_no_force(soccerteam):
    Path("empty.kb").touch()
    soccerteam("plan 2 --workers 1 -o empty.kb")
    assert len(kb_file.load_kb(Path("empty.kb")).plans) > 0


def test_a_file_created_during_planning_is_kept_and_the_plans_are_saved_under_a_new_name(soccerteam, monkeypatch):
    def create_output_file(runs, *_):
        shutil.copy(kb_file.SHIPPED_PLANS_PATH, "new.kb")
        return runs

    monkeypatch.setattr("soccerteam.cli.plan.show_progress", create_output_file)
    assert "stored in new-2.kb" in soccerteam("plan 2 --workers 1 -o new.kb").out
    assert Path("new.kb").read_bytes() == kb_file.SHIPPED_PLANS_PATH.read_bytes()
    assert len(kb_file.load_kb(Path("new-2.kb")).plans) > 0


def test_export_then_import_gives_the_same_file(soccerteam):
    Path("short.yaml").write_text("reach: {run: 21}")
    soccerteam("plan 5 --config short.yaml -o first.kb")
    soccerteam("plans export first.kb -o second.yaml")
    soccerteam("plans import second.yaml")
    assert Path("second.kb").read_bytes() == Path("first.kb").read_bytes()
    assert "all sound" in soccerteam("plans check second.kb").out


@pytest.mark.parametrize(
    ("original", "replacement", "expected"),
    [
        ("[pass, -10, 21, 9]", "[pass, -10, 45, 9]", "step 1: the pass of attacker 7"),  # too long
        # unreachable for the receiver
        ("[pass, -10, 21, 9]", "[pass, -30, 5, 9]", "step 1: the pass of attacker 7"),
        ("[move_free, 15, 5]", "[carry_ball, 1, 1]", "step 1: the carry_ball of attacker 11"),
        ("[cover_closest, 1, 0, 9]", "[catch_ball]", "step 1: the catch_ball of defender 4"),
        ("[cover_closest, 1, 0, 9]", "[move, 15, 0]", "step 1: the move of defender 4"),  # off the pitch
        ("[shoot_goal, 0, 5]", "[shoot_goal, 0, 9]", "step 2: the shoot_goal of attacker 9"),
    ],
)
def test_check_reports_an_invalid_move(soccerteam, original, replacement, expected):
    Path("good.yaml").write_text(CORNER_YAML)
    Path("bad.yaml").write_text(CORNER_YAML.replace(original, replacement))
    soccerteam("plans check good.yaml")
    assert expected in soccerteam("plans check bad.yaml", status=1).out


@pytest.mark.parametrize(
    ("command", "content", "message"),
    [
        ("plan 1 -o user_file", "notes", "use --force"),
        ("plan 1 -o missing/x.kb", "", "does not exist"),
        ("plan 1 -o . --force", "", "not a regular file"),
        ("plan 1 --config user_file", "evolution:\n  mutaton: 0.1", "user_file:2: unknown key `mutaton`"),
        ("plan 1 --config user_file", "evolution: {mutation: 5}", "<= 1.0"),
        ("plan 1 --config user_file", "constellations: {random: 0}", "at least one scheme"),
        ("plan 1 --config user_file -o x.kb", "evolution: {generations: 1}", "no plan converged"),
        ("plans info user_file", "notes", "not a knowledge base"),
        ("plans check absent.kb", "", "No such file"),
        ("plans import user_file -o user_file", "plans: []", "use --force"),
    ],
)
def test_invalid_input_gives_a_one_line_error_and_changes_no_file(soccerteam, command, content, message):
    Path("user_file").write_text(content)
    (line,) = [line for line in soccerteam(command, status=1).err.splitlines() if not line.startswith("compiling")]
    assert message in line
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"user_file": content}
