"""The code blocks of the docs of version 0.1.0 still work."""

import argparse
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from soccerteam.agents.config import load_config
from soccerteam.agents.team import load_plans
from soccerteam.cli.main import main

DATA = Path(__file__).with_name("data")
PAGES = dict(re.findall(r"^## (\S+)\n(.*?)(?=^## |\Z)", (DATA / "docs.txt").read_text(), re.DOTALL | re.MULTILINE))
COMMAND_PREFIXES = {"soccerteam ": "", "launch/match.sh": "match ", "launch/team.sh": "team "}


def get_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


def list_commands():
    lines = [line for page in PAGES for block in get_blocks(page, "sh") for line in block.splitlines()]
    return [
        subcommand + re.split(r" [#>&]", line.removeprefix(prefix))[0]
        for line in lines
        for prefix, subcommand in COMMAND_PREFIXES.items()
        if line.startswith(prefix)
    ]


def run_python(source):
    process = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, timeout=600)
    assert process.returncode == 0, process.stderr
    return process.stdout.splitlines()


def test_every_command_line_is_accepted(monkeypatch):
    parse_args, parsed = argparse.ArgumentParser.parse_args, []

    def parse_without_running(parser, arguments):
        parsed.append(parse_args(parser, arguments))
        return argparse.Namespace(run=lambda options: 0)

    monkeypatch.setattr(argparse.ArgumentParser, "parse_args", parse_without_running)
    for command in list_commands():
        assert main(shlex.split(command)) == 0
    assert len(parsed) > 50


def test_the_cevop_program_prints_what_its_comments_say():
    source = "".join(get_blocks("cevop.md", "python"))
    assert run_python(source) == re.findall(r"print\(.*\)  # (.*)", source)


def test_a_player_class_plays_a_match(soccerteam):
    Path("released_player.py").write_text(get_blocks("extend.md", "python")[0])
    assert "Direct" in soccerteam("match --left released_player:Direct --right team server::half_time=15").out


def test_the_criterion_and_environment_programs_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    _, criterion, planner_program, environment_program = get_blocks("extend.md", "python")
    Path("mine.py").write_text(criterion)
    lines = run_python(planner_program + environment_program)
    assert "two_stay_up" in lines[0] and re.fullmatch(r"\d+ \d+", lines[-1])


def test_the_series_programs_run_with_fewer_and_shorter_matches():
    source = "".join(get_blocks("matches.md", "python"))
    source = source.replace("count=20", "count=2, options=['server::half_time=5']").replace("(1, 21)", "(1, 3)")
    summary, match_numbers = run_python(source + "print(sorted(steps))")
    assert re.fullmatch(r"\(\d, \d, \d\) \S+ \S+", summary) and match_numbers == "[1, 2]"


def test_a_trace_is_rerun(soccerteam):
    soccerteam("match --trace --out . server::half_time=5")
    assert run_python(get_blocks("training.md", "python")[0] + "print(squad.percepts[0].time)") == ["100"]


@pytest.mark.parametrize("page", ["coach.md", "evolve.md", "live.md", "tutorial.md"])
def test_a_config_loads(page, tmp_path):
    (controller_directory := tmp_path / "evolved/goalkeeper-100-spea2-0").mkdir(parents=True)
    (controller_directory / "goalkeeper.tree").write_text(get_blocks("evolve.md", "lisp")[0])
    (tmp_path / "my.yaml").write_text(get_blocks(page, "yaml")[0])
    assert load_config(tmp_path / "my.yaml") != load_config()


def test_the_written_plan_loads(tmp_path):
    (tmp_path / "corner.yaml").write_text(get_blocks("plans.md", "yaml")[0])
    assert len(load_plans(str(tmp_path / "corner.yaml")).steps) == 2
