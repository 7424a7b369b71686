import dataclasses
import json
import sys
from pathlib import Path

import numpy as np
import pytest

from cevop.gp import text
from soccerteam.core.executor import Executor
from soccerteam.models.gp.controller import load_controller, read_controller
from soccerteam.training.gp import experiments, run
from soccerteam.training.gp.goalkeeper_task import Shots
from soccerteam.training.gp.keepaway_tasks import TASKS
from soccerteam.training.gp.passing_tasks import Passes
from soccerteam.training.gp.task import TrialResults, run_trials

EVOLVED_CONTROLLER = load_controller(Path(__file__).parents[1] / "models/data/keepaway-version1.tree", "keepaway")
SMALL_RUN_OPTIONS = "--population 4 --generations 3 -n 4 --workers 1 --json"


def compute_mean_score(task, policy, trial_count):
    return run_trials(task, policy, trial_count, [1]).table[:, -1].mean()


def build_keepaway_controller(kick="(- (* 0.18 target) ball-velocity)", lead="mate", choose="1", move="(- 0 run)"):
    return read_controller(f"(keepaway 1 (kick {kick}) (lead {lead}) (choose {choose}) (move {move}))", "keepaway")


@pytest.mark.parametrize(("power", "paper"), [(100, (0.032, 0.08, 0.282, 0.232)), (50, (0.006, 0.126, 0.496, 0.552))])
def test_the_baseline_goalkeepers_approximate_the_papers_save_rates(power, paper):
    save_rates = [
        compute_mean_score(Shots(power), name, 150) for name in ("static", "random", "reactive", "predictive")
    ]
    assert save_rates == pytest.approx(paper, abs=0.13)


def test_the_teams_goalkeeper_saves_over_90_percent():
    assert min(compute_mean_score(Shots(100), name, 40) for name in ("team", "perfect")) > 0.9


def test_the_passing_tasks_reward_accurate_passes():
    assert compute_mean_score(Passes(False), build_keepaway_controller(), 30) > 2 * compute_mean_score(
        Passes(False), build_keepaway_controller(kick="(* 0.05 target)"), 30
    )
    leading, lagging = (build_keepaway_controller(lead=f"({sign} mate (* 5 mate-velocity))") for sign in "+-")
    assert compute_mean_score(Passes(True), leading, 40) > 1.3 * compute_mean_score(Passes(True), lagging, 40)


def test_only_passes_score_in_the_downfield_task():
    assert compute_mean_score(TASKS["downfield"], build_keepaway_controller(move="(- 0 home)"), 3) > 4
    assert compute_mean_score(TASKS["downfield"], build_keepaway_controller(move="(- 0 home)", choose="0"), 3) == 0


def test_evolved_and_scripted_teams_outlast_holding_the_ball():
    holding = compute_mean_score(TASKS["box"], build_keepaway_controller(choose="0"), 6)
    assert min(compute_mean_score(TASKS["box"], team, 6) for team in (EVOLVED_CONTROLLER, "scripted")) > 2 * holding


@pytest.mark.parametrize("kind", ["goalkeeper", "keepaway", "keepaway --flat --task defender"])
def test_a_resumed_run_equals_an_uninterrupted_run(kind, soccerteam, monkeypatch):
    expected = json.loads(soccerteam(f"evolve {kind} {SMALL_RUN_OPTIONS} -o reference").out)
    save = run.EvolutionRunner._save_checkpoint

    def save_and_stop(runner):
        save(runner)
        if len(runner._checkpoint.history) == 2:
            monkeypatch.setattr(run.EvolutionRunner, "_save_checkpoint", save)
            raise KeyboardInterrupt

    monkeypatch.setattr(run.EvolutionRunner, "_save_checkpoint", save_and_stop)
    soccerteam(f"evolve {kind} {SMALL_RUN_OPTIONS} -o interrupted", status=130)
    resumed = json.loads(soccerteam(f"evolve {kind} {SMALL_RUN_OPTIONS} -o interrupted --workers 2").out)
    assert Path(resumed.pop("controller")).read_text() == Path(expected.pop("controller")).read_text()
    assert resumed == expected
    assert "different seed" in soccerteam(f"evolve {kind} {SMALL_RUN_OPTIONS} -o interrupted --seed 1", status=1).err


def test_trials_run_over_udp_with_a_trainer(soccerteam, tmp_path, monkeypatch):
    """The project's server substitutes for the official one."""
    server = tmp_path / "server"
    server.write_text(f'#!/bin/sh\nexec {sys.executable} -m soccerteam serve "$@"\n')
    server.chmod(0o755)
    monkeypatch.setenv("RCSSSERVER", str(server))
    results = json.loads(soccerteam("evolve goalkeeper --test static team -n 10 --server rcssserver --json").out)
    assert results["static"]["save_rate"] <= 0.2 < 0.8 <= results["team"]["save_rate"]


def test_an_unknown_goalkeeper_is_rejected(soccerteam):
    assert "nor is it static" in soccerteam("evolve goalkeeper --test statik", status=1).err


class SerialExecutor(Executor):
    """Runs tasks in this process, without a fork or a warm-up."""

    def map_ordered(self, task, count, warm_up, lot=1):
        return map(task, range(count))


def evolve_in_process(experiment, run_directory):
    checkpoint = run.EvolutionCheckpoint(run.CHECKPOINT_VERSION, {})
    runner = run.EvolutionRunner(experiment, checkpoint, run_directory, SerialExecutor(1))
    list(runner.run_generations())
    return runner.controller, checkpoint


def test_evolution_improves_the_pass_on_unseen_trials(tmp_path):
    stage = run.EvolutionStage("pass", Passes(moving=False), ("kick",), generations=12, play_off_trials=10)
    controller, checkpoint = evolve_in_process(run.Experiment("keepaway", [stage], "weighted", 30, 4, 1), tmp_path)
    accuracies = [generation.mean["accuracy"] for generation in checkpoint.history]
    assert np.mean(accuracies[-3:]) > 1.5 * accuracies[0]
    assert compute_mean_score(Passes(False), controller, 40) > 0.25


@pytest.mark.parametrize("selection", ["weighted", "nsga2", "spea2"])
def test_each_selection_maximises_the_objectives_and_the_play_off_the_last_column(selection, tmp_path, monkeypatch):
    """The objectives count the `goal` terminals of a tree. The last column, not an objective, counts `ball`."""
    play_off_scores = []

    def count_terminals(tree_text):
        words = tree_text.replace(")", " ").split()
        return words.count("goal"), words.count("ball") + len(tree_text) / 1000

    def score_tree(task, controller, trial_count, seed):
        tree_text = text.write(controller.trees["act"])
        objective, last_score = count_terminals(tree_text)
        if seed[1] == run.PLAY_OFF_STREAM:
            play_off_scores.append(last_score)
        return TrialResults(np.array([[objective] * 7 + [last_score]], float), tree_text.encode())

    monkeypatch.setattr(run, "run_trials", score_tree)
    controller, checkpoint = evolve_in_process(
        experiments.create_goalkeeper_experiment(100, selection, 20, 15, 1), tmp_path
    )
    objective, last_score = count_terminals(text.write(controller.trees["act"]))
    assert min(objective, checkpoint.history[-1].mean["caught"]) >= 7 > 2 * checkpoint.history[0].mean["caught"]
    assert last_score == max(play_off_scores)


def test_the_margin_of_few_trials_uses_students_t(soccerteam):
    output = soccerteam("evolve goalkeeper --test reactive --kick-power 50 -n 7 --workers 1 --json")
    result = json.loads(output.out)["reactive"]
    rate = result["save_rate"]
    assert result["margin"] == pytest.approx(2.447 * (rate * (1 - rate) / 6) ** 0.5, rel=0.001) and 0 < rate < 1
    assert "-n 7 is not a multiple of 10" in output.err


def test_force_resumes_with_more_generations_and_records_the_change(soccerteam):
    longer = f"evolve goalkeeper {SMALL_RUN_OPTIONS} --generations 6"
    expected = json.loads(soccerteam(f"{longer} -o reference").out)
    soccerteam(f"evolve goalkeeper {SMALL_RUN_OPTIONS} -o extended")
    assert "different number of generations" in soccerteam(f"{longer} -o extended", status=1).err
    soccerteam(f"{longer} -o extended --force")
    result = json.loads(soccerteam(f"{longer} -o extended").out)
    assert Path(result["controller"]).read_text() == Path(expected["controller"]).read_text()
    assert ["number of generations" in change for change in result["forced_changes"]] == [True]
    assert expected["forced_changes"] == []


def test_force_does_not_resume_a_completed_lower_layer(soccerteam):
    soccerteam(f"evolve keepaway {SMALL_RUN_OPTIONS} --task downfield -o run")
    soccerteam(f"evolve keepaway {SMALL_RUN_OPTIONS} --task downfield -o run --generations 10 --force")
    stages = [generation["stage"] for generation in json.loads(Path("run/progress.json").read_text())["history"]]
    assert stages == ["pass to a point", "pass to a player", *["downfield"] * 6]


def test_force_cannot_resume_a_run_with_other_stages(soccerteam):
    soccerteam(f"evolve goalkeeper {SMALL_RUN_OPTIONS} -o run")
    stored = Path("run/progress.json").read_bytes()
    assert "its stages are ['shots']" in soccerteam(f"evolve keepaway {SMALL_RUN_OPTIONS} -o run --force", status=1).err
    assert Path("run/progress.json").read_bytes() == stored


def test_an_edited_controller_is_neither_replaced_nor_reported_as_the_winner(soccerteam):
    path = Path(json.loads(soccerteam(f"evolve goalkeeper {SMALL_RUN_OPTIONS}").out)["controller"])
    winner_text, edited_text = path.read_text(), "(goalkeeper 1 (act (turn goal)))"
    path.write_text(edited_text)
    assert "differs from this run's winner" in soccerteam(f"evolve goalkeeper {SMALL_RUN_OPTIONS}", status=1).err
    assert path.read_text() == edited_text
    soccerteam(f"evolve goalkeeper {SMALL_RUN_OPTIONS} --force")
    assert path.read_text() == winner_text


def test_the_identity_covers_the_kick_power_and_the_play_off():
    experiment = experiments.create_goalkeeper_experiment(100, "spea2", 4, 3, 1)
    shorter_play_off = dataclasses.replace(experiment, stages=[experiment.stages[0]._replace(play_off_trials=10)])
    assert (
        shorter_play_off.get_identity()
        != experiment.get_identity()
        != experiments.create_goalkeeper_experiment(50, "spea2", 4, 3, 1).get_identity()
    )
