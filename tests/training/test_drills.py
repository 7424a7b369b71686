import itertools
import json
import random

import msgspec
import numpy as np
import pytest

from soccerteam.agents.agent import Player
from soccerteam.agents.coach import Coach
from soccerteam.agents.config import load_config
from soccerteam.agents.team import Team
from soccerteam.analysis.confidence import compute_margin
from soccerteam.cli.main import main
from soccerteam.matches.entrants import STYLES_DIRECTORY, read_team
from soccerteam.training.drills import match, skills
from soccerteam.training.drills.catalog import DRILLS, collect_samples, run_drill

# (trial count, threshold). Each threshold is well short of the team's mean, so only a broken skill fails it.
THRESHOLDS = {
    "intercept": (100, 0.7),
    "kick": (100, 0.4),
    "dribble": (10, 0.75),
    "holding": (30, 14),
    "shooting": (60, 0.4),
    "goalkeeper": (60, 0.72),
    "localise": (10, 0.03),
    "tracking": (4000, 0.14),
    "gaze": (30, 5),
    "passing": (50, 0.55),
    "speech": (30, 4.5),
    "set-plays": (24, 0.4),
}


@pytest.mark.parametrize("name", THRESHOLDS)
def test_the_team_meets_the_threshold(name):
    trial_count, threshold = THRESHOLDS[name]
    sign = DRILLS[name].objective_sign
    # The tracking error depends on how often the ball is contested, so its threshold is for the plain formation.
    team = Team(config=msgspec.structs.replace(load_config(), learned_offsets=name != "tracking"))
    assert sign * run_drill(name, team, team, 1, trial_count).mean >= sign * threshold


@pytest.mark.parametrize("name", sorted(set(DRILLS) - set(THRESHOLDS) - {"stamina", "shootout", "leading", "trailing"}))
def test_a_drill_is_deterministic_for_a_seed(name):
    assert run_drill(name, Team(), Team(), 5, 2) == run_drill(name, Team(), Team(), 5, 2)


def test_no_player_is_exhausted_before_half_time():
    assert run_drill("stamina", Team(), Team(), 1, 10).mean > 0.75


@pytest.mark.parametrize(("name", "goal_difference"), [("leading", 1), ("trailing", -1)])
def test_an_endgame_starts_with_a_one_goal_difference_and_runs_to_full_time(name, goal_difference):
    goal_differences = {}

    class RecordingCoach(Coach):
        def advise(self, time):
            goal_differences[time] = self.announced.goals_left - self.announced.goals_right
            return super().advise(time)

    points = next(DRILLS[name].generate_trials(Team(coach=RecordingCoach), Team(baseline=True), 1))
    first, *_, last = (time for time in goal_differences if time > 0)
    assert (first // 20, goal_differences[first], (last + 10) // 20, points) == (250, goal_difference, 300, 3)


def test_a_drill_detects_a_worse_config(tmp_path, capsys):
    (tmp_path / "slow_reaction.yaml").write_text("play: {risk: {reaction: 8}}")
    success_rates = []
    for team in ("no-plans", f"no-plans+{tmp_path / 'slow_reaction.yaml'}"):
        assert main(["drill", "passing", "--team", team, "-n", "100", "--json"]) == 0
        success_rates.append(json.loads(capsys.readouterr().out)["passing"]["mean"])
    assert success_rates[1] < success_rates[0] - 0.1


def test_an_unknown_drill_error_lists_the_valid_names(capsys):
    assert main(["drill", "kick", "juggling"]) == 1
    output = capsys.readouterr()
    assert "'juggling'" in output.err and "intercept" in output.err and not output.out


@pytest.mark.parametrize("style", [path.stem for path in STYLES_DIRECTORY.glob("*.yaml")])
def test_each_style_has_its_own_formation_and_no_plans(style):
    team = read_team(style)
    assert team.config.play.formation != Team().config.play.formation
    assert team.config.play.plans.attack_offset_gain == team.config.play.plans.defence_offset_gain == 0


FAILING_HOOKS = """
from soccerteam.agents.agent import Player

class Raises(Player):
    def on_ball(self):
        print("on the ball")
        raise ValueError("hook failed")
"""


@pytest.mark.parametrize(("drill", "option"), [("shooting", "--team"), ("blocking", "--rival")])
def test_hook_errors_flag_the_result_and_fail_the_command(soccerteam, tmp_path, monkeypatch, drill, option):
    (tmp_path / "drill_hooks.py").write_text(FAILING_HOOKS)
    monkeypatch.syspath_prepend(tmp_path)
    command = f"drill {drill} -n 2 {option} no-plans+drill_hooks:Raises"
    (flag,) = json.loads(soccerteam(f"{command} --json", status=1).out)[drill]["flags"]
    assert flag.startswith("Raises: hooks raised ")
    assert f"flagged: {flag}" in soccerteam(command, status=1).out


def test_hook_errors_are_counted_over_every_match_of_a_drill():
    class FailsToStart(Coach):
        def __init__(self, *_):
            raise ValueError("constructor failed")

    result = run_drill("leading", Team("Reds", coach=FailsToStart), Team(baseline=True), 1, 2)
    assert result.flags == ["Reds: hooks raised 2 errors"]


def test_random_numbers_in_hooks_are_deterministic_for_a_seed():
    draws = []

    class Randomized(Player):
        def on_ball(self):
            draws.append((random.random(), np.random.random()))
            return super().on_ball()

    for _ in range(2):
        run_drill("shooting", Team(player=Randomized), Team(), 1, 2)
    assert draws and draws[: len(draws) // 2] == draws[len(draws) // 2 :]


def test_a_drill_that_ignores_the_player_class_adds_a_note():
    class Custom(Player):
        pass

    (note,) = run_drill("kick", Team(player=Custom), Team(), 1, 2).notes
    assert note.startswith("Custom is not used")


def test_the_margin_of_few_trials_uses_students_t():
    values = collect_samples("dribble", Team(), Team(), 1, 3).values
    result = run_drill("dribble", Team(), Team(), 1, 3)
    assert result.margin == pytest.approx(4.303 * values.std(ddof=1) / 3**0.5, rel=0.001)
    assert result.margin > 0 and result.flags == result.notes == []


def test_trials_of_one_scene_are_not_treated_as_independent():
    samples = collect_samples("tracking", Team(), Team(), 1, 200)
    assert 1 < len(set(samples.scene_indices)) < 20
    assert run_drill("tracking", Team(), Team(), 1, 200).margin != pytest.approx(compute_margin(samples.values))
    assert "one scene" in run_drill("tracking", Team(), Team(), 1, 2).notes[0]


def test_a_drill_without_trials_times_out_and_the_others_still_run(soccerteam, monkeypatch):
    monkeypatch.setattr(match, "MAX_CYCLES_PER_TRIAL", 100)
    output = soccerteam("drill stamina kick -n 20 --json", status=1)
    assert "drill stamina: no trial in 100 cycles" in output.err
    assert list(json.loads(output.out)) == ["kick"]


def test_the_shootout_drill_counts_the_deciding_attempt(monkeypatch):
    matches = []

    def create_match(*arguments):
        matches.append(match.DrillMatch(*arguments))
        return matches[-1]

    monkeypatch.setattr(skills, "DrillMatch", create_match)
    trials = skills.measure_shootout(Team(baseline=True), Team(), 1)
    values = list(itertools.takewhile(lambda _: len(matches) == 1, trials))
    left, right = matches[0].state.left, matches[0].state.right
    assert values.count(True) == left.shootout_goals + right.shootout_misses
    assert values.count(False) == left.shootout_misses + right.shootout_goals
