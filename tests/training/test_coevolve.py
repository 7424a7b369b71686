import dataclasses
import shutil
from pathlib import Path

import numpy as np
import pytest

from soccerteam.agents.team import Team
from soccerteam.core.executor import Executor
from soccerteam.core.records import allocate, as_numpy
from soccerteam.game.modes import LEFT, Mode
from soccerteam.knowledge import kb_file, yaml_reader
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.knowledge.lookup import NO_PLAN
from soccerteam.knowledge.yaml_writer import to_yaml
from soccerteam.matches.rollout import RolloutRunner
from soccerteam.matches.scenes import find_possessions, read_scenes
from soccerteam.protocol.frame import Frame
from soccerteam.training.rollouts.evolution import PlanEvolution
from soccerteam.training.rollouts.fitness import RolloutRecord, compute_plan_scores
from soccerteam.training.rollouts.genome import DEFENCE, OFFENCE
from soccerteam.training.rollouts.recipe import Recipe, RecipeRun
from soccerteam.training.rollouts.state_value import compute_features, compute_normal_equations, solve_value_weights


@pytest.fixture(scope="module")
def scenes():
    return read_scenes([kb_file.SHIPPED_SCENES_PATH])


@pytest.fixture(scope="module")
def recipe(scenes):
    return Recipe(
        Team(), scenes, 3, match_count=1, block_size=1, generation_count=1, validation_round_count=1, half_time=20
    )


@pytest.fixture(scope="module")
def finished_run(recipe, tmp_path_factory):
    directory = tmp_path_factory.mktemp("run")
    return directory, create_run(recipe, directory, 2).make_plans()[0]


def create_run(recipe, directory, worker_count=1):
    return RecipeRun(recipe, directory, Executor(worker_count), lambda items, *_: items)


def test_a_killed_run_resumes_to_the_same_plans_on_another_worker_count(recipe, finished_run):
    directory, base = finished_run
    kept_time = (directory / "generation-0.npy").stat().st_mtime_ns
    (directory / "validation-1-0.npy").unlink()
    assert to_yaml(create_run(recipe, directory).make_plans()[0]) == to_yaml(base)
    assert (directory / "generation-0.npy").stat().st_mtime_ns == kept_time


def test_only_plans_with_a_positive_margin_are_stored_and_yaml_keeps_them(recipe, finished_run, tmp_path):
    directory = shutil.copytree(finished_run[0], tmp_path / "run")
    scores = np.load(directory / "validation-1-0.npy")
    gains = np.resize([0.25, -0.125, 0.5], scores.shape[1])
    scores[..., 0], scores[..., 2], scores[..., 3] = 1.0, 0.0, np.arange(len(scores))[:, None] % 2
    scores[..., 1] = gains * scores[..., 3]
    np.save(directory / "validation-1-0.npy", scores)
    base = create_run(recipe, directory).make_plans()[0]
    assert [plan.credit / plan.uses for plan in base.plans] == gains[gains > 0].tolist()
    (tmp_path / "plans.yaml").write_text(to_yaml(base))
    for name, source in (("first.kb", base), ("second.kb", yaml_reader.load_plans(tmp_path / "plans.yaml"))):
        kb_file.save_kb(source, tmp_path / name)
    assert (tmp_path / "first.kb").read_bytes() == (tmp_path / "second.kb").read_bytes()


def test_each_team_evolves_towards_its_own_gain(recipe, finished_run):
    setup = create_run(recipe, finished_run[0]).create_setup()
    evolution, genome = PlanEvolution(setup, block_size=8, seed=0), setup.library.genomes[-1]

    def measure_offsets(candidates):
        steps = [genome.decode_steps(candidates, team)["moves"]["offset"][:, 0] for team in (OFFENCE, DEFENCE)]
        return steps[OFFENCE][:, 1:11].real.mean(axis=1), steps[DEFENCE][:, 12:].real.mean(axis=1)

    for _ in range(3):
        attack_x, defence_x = measure_offsets(evolution.get_candidates()[-1])
        scores = np.zeros((len(attack_x), len(setup.library.plans), 3))
        scores[..., 0], scores[:, -2, 1], scores[:, -1, 2] = 1.0, 0.01 * attack_x, 0.01 * defence_x
        evolution.breed_generation(scores)
    attack_x, defence_x = measure_offsets(evolution.get_centres()[-1][None])
    assert attack_x > 5
    assert defence_x < -3  # it lowers the opponents' gain


def test_a_plan_gets_the_changes_while_it_is_active_and_a_fading_share_of_later_ones():
    plan_indices = np.full((41, 2, 11), NO_PLAN)
    plan_indices[10:20, 0] = 1
    scores = []
    for goal_sample in (5, 15, 25, 40):
        gains = np.zeros((41, 2))
        gains[goal_sample:, 0] = 1.0
        scores.append(compute_plan_scores(RolloutRecord(gains, plan_indices, np.ones(41, bool)), 0, 2))
    own_gains = np.array(scores)[:, 1, 1]
    assert own_gains[:2].tolist() == [0.0, 1.0]
    assert 0.6 > own_gains[2] > 0.1 > own_gains[3] > 0.0
    assert not np.array(scores)[:, 0].any()


def test_the_value_of_a_state_is_fitted_to_the_goals_that_follow():
    frames = as_numpy(allocate(Frame, 12_000))
    phase, attack = np.divmod(np.arange(len(frames)), 120)[::-1]
    frames["mode"], frames["ball_pos"] = Mode.PLAY_ON, np.where(phase < 90, 0.0, 44.0)
    frames["players"]["pos"] = 60j
    sides = np.where(np.random.default_rng(0).random(100) < 0.5, 1, -1)
    frames["ball_pos"] *= sides[attack]
    frames["players"]["pos"][np.arange(len(frames)), np.where(sides[attack] > 0, 5, 16)] = frames["ball_pos"]
    for name, side in (("left", 1), ("right", -1)):
        frames[name]["goals"] = np.r_[0, np.cumsum(sides == side)][attack]
    values = compute_features(frames) @ solve_value_weights(compute_normal_equations(frames)) @ (1, -1) * sides[attack]
    assert values[phase >= 90].mean() == pytest.approx(1.0, abs=0.2)
    assert 0.4 < values[phase < 90].mean() < values[phase >= 90].mean()


def test_scenes_have_the_ball_on_the_left_and_survive_their_own_log(soccerteam):
    soccerteam(f"plans scenes {kb_file.SHIPPED_SCENES_PATH} -o first.rcg.gz")
    soccerteam("plans scenes first.rcg.gz -o second.rcg.gz")
    first, second = (read_scenes([Path(name)]) for name in ("first.rcg.gz", "second.rcg.gz"))
    assert first["ball_pos"].tolist() == second["ball_pos"].tolist()
    assert (find_possessions(first)["side"] == LEFT).all()
    assert {Mode.PLAY_ON, Mode.KICK_IN, Mode.FREE_KICK, Mode.CORNER_KICK} < set(first["mode"].tolist())


def test_a_rollout_repeats_with_its_seed_and_a_caught_ball_is_carried(scenes):
    scene = scenes[find_possessions(scenes)["is_held"]][:1]
    runner, paths = RolloutRunner(Team(), Team(), seed=1), []
    runner.load_scene(scene, seed=2)
    for seed in (5, 6, 5):
        cycles = runner.play_cycles(KnowledgeBase(), KnowledgeBase(), seed, cycle_count=5)
        paths.append([complex(runner.match.state.ball.pos) for _ in cycles])
    assert paths[0] == paths[2] != paths[1]
    assert abs(paths[0][0] - scene["ball_pos"][0]) < 1
    assert abs(paths[0][20] - -38) < 1


def test_the_score_of_a_scene_sets_the_distribution_for_the_whole_rollout(scenes):
    scene = scenes[scenes["mode"] == Mode.KICK_OFF][:1].copy()
    scene["time"], scene["left"]["goals"], scene["right"]["goals"] = 5500, 0, 1
    runner = RolloutRunner(Team(), Team(), seed=1)
    runner.load_scene(scene, seed=2)
    rules = runner.match.left.agents.decision_states["scratch"]["distribution_rule"]
    assert {int(rules["back"][5]) for _ in runner.play_cycles(KnowledgeBase(), KnowledgeBase(), 0, 2)} == {1}


def test_resuming_with_another_seed_is_refused(soccerteam, recipe, monkeypatch):
    monkeypatch.setattr(RecipeRun, "make_plans", lambda self: (KnowledgeBase(), 0))
    soccerteam("train --coevolve --scenes --seed 1 --out run")
    assert "seed" in soccerteam("train --coevolve --scenes --seed 2 --out run", status=1).err
    assert "multiple of 16" in soccerteam("train --coevolve --chromosomes 20", status=1).err
    assert dataclasses.replace(recipe, generation_count=9).describe_identity() == recipe.describe_identity()


def test_a_result_that_the_user_has_replaced_is_kept(soccerteam, monkeypatch):
    monkeypatch.setattr(RecipeRun, "make_plans", lambda self: (KnowledgeBase(), 0))
    soccerteam("train --coevolve --scenes --out run")
    soccerteam("train --coevolve --scenes --out run")
    assert [path.name for path in Path("run").glob("*.kb")] == ["plans-20.kb"]
    Path("run/plans-20.kb").write_text("edited")
    assert "plans-20-2.kb" in soccerteam("train --coevolve --scenes --out run").out
    assert Path("run/plans-20.kb").read_text() == "edited"


def test_unsuitable_teams_and_flags_are_refused_before_any_match(soccerteam):
    Path("live.yaml").write_text("live: {routes: true}")
    assert "`live` options" in soccerteam("train --coevolve --scenes --team live.yaml --out run", status=1).err
    assert not list(Path("run").glob("*.npy"))
    assert "takes no --against" in soccerteam("train --coevolve --against hunter", status=1).err
