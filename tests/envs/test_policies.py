import dataclasses
import sys

import numpy as np
import pytest

from soccerteam.agents.decision_records import read_decision
from soccerteam.agents.policy_player import PolicyPlayer, PolicyRunner
from soccerteam.agents.team import Team
from soccerteam.core.errors import UserError
from soccerteam.envs import make_vector_env, parallel_env
from soccerteam.envs.evaluation import evaluate_policy
from soccerteam.matches.in_process import FULL_TIME_PARAMS, simulate_match
from soccerteam.models.policy.network import Policy, load_policy


def create_random_layers(layout):
    generator, sizes = np.random.default_rng(0), (len(layout.feature_names), 8, len(layout.action_names))
    return [(generator.normal(size=(sizes[i + 1], sizes[i])), generator.normal(size=sizes[i + 1])) for i in range(2)]


def create_constant_policy(layout, skill, **options):
    bias = np.array(layout.action_names) == skill
    return Policy(layout, [(np.zeros((len(bias), len(layout.feature_names))), bias)], **options)


@pytest.mark.parametrize(("activation", "function"), [("tanh", np.tanh), ("relu", lambda x: x.clip(0))])
def test_saved_policy_computes_its_network(tmp_path, activation, function):
    layout = parallel_env("shot", actions="commands").layout
    (weight0, bias0), (weight1, bias1) = layers = create_random_layers(layout)
    Policy(layout, layers, activation).save(tmp_path / "policy.npz")
    inputs = np.random.default_rng(1).normal(size=(5, weight0.shape[1])).astype(np.float32)
    expected = (function(inputs @ weight0.T + bias0) @ weight1.T + bias1).clip(-1, 1)
    assert load_policy(tmp_path / "policy.npz").select_actions(inputs, None) == pytest.approx(expected, abs=1e-4)


def test_policy_with_mask_chooses_an_available_skill():
    env = parallel_env("shot")
    observations, infos = env.reset(seed=0)
    inputs = observations["left_11"], infos["left_11"]["action_mask"]
    skills = [
        create_constant_policy(env.layout, "catch", uses_mask=use).select_actions(*inputs) for use in (False, True)
    ]
    assert [env.layout.action_names[skill] for skill in skills] == ["catch", "face_ball"]


@pytest.mark.parametrize("actions", ["skills", "commands"])
def test_player_makes_the_decisions_of_the_environment(actions):
    env = make_vector_env("half_field_offense", 1, actions=actions, endings=[], team="no-plans")
    policy, games = Policy(env.layout, create_random_layers(env.layout)), env.simulation.games
    runner, (observations, infos) = PolicyRunner(policy), env.reset(seed=0)
    fields = ("kind", "target", "speed", "power", "receiver")
    for _ in range(60):
        decision = runner.compute_decision(games.worlds[0])
        observations, _, _, _, infos = env.step(policy.select_actions(observations, infos[env.layout.mask_key]))
        expected = read_decision(games.intents[0].item())
        assert all(getattr(decision, name) == getattr(expected, name) for name in (*fields, "direction", "turn_neck"))


def test_policy_player_plays_in_a_match():
    policy = create_constant_policy(parallel_env("shot").layout, "move_90")

    class Runner(PolicyPlayer, policy=policy, unums=[4]):
        pass

    team = dataclasses.replace(Team(), restricted_classes=(Runner,))
    record = simulate_match(team, Team("Other"), 0, {**FULL_TIME_PARAMS, "half_time": 15, "nr_normal_halfs": 1})
    assert record.failures == (0, 0) and record.log.frames["players"]["pos"][:, 3].imag.max() > 32


def test_saved_policy_controls_a_teammate(tmp_path):
    create_constant_policy(parallel_env("half_field_offense").layout, "shoot_left").save(tmp_path / "policy.npz")
    options = {"left_players": [{"unum": 2}, {"unum": 9, "x": 44.3, "control": str(tmp_path / "policy.npz")}]}
    options |= {"ball": {"x": 45}, "right_control": "idle"}
    env = parallel_env("half_field_offense", **options)
    env.reset(seed=0)
    while env.agents:
        infos = env.step({"left_2": 0})[4]
    assert infos["left_2"]["ending"] == "goal"
    with pytest.raises(UserError, match=r"policy.npz has .*opponent_count=2.*opponent_count=1"):
        parallel_env("half_field_offense", right_count=1, **options)


def test_evaluation_counts_the_endings():
    policy = create_constant_policy(parallel_env("shot", right_count=0).layout, "shoot_centre")
    assert evaluate_policy(policy, "shot", 5, right_count=0) == {"goal": 5}


def test_invalid_policies_are_refused(tmp_path):
    layout = parallel_env("shot", observations="state").layout
    with pytest.raises(ValueError, match=r"layer 0 have shapes \(\(2, 3\), \(2,\)\), expected \(\(25, 31\), \(25,\)\)"):
        Policy(layout, [(np.zeros((2, 3)), np.zeros(2))])
    (tmp_path / "text.npz").write_text("weights")
    with pytest.raises(UserError, match=r"cannot load the policy .*text.npz"):
        load_policy(tmp_path / "text.npz")
    with pytest.raises(UserError, match="observes the true state"):

        class Cheat(PolicyPlayer, policy=create_constant_policy(layout, "hold")):
            pass


def test_policy_is_evaluated_over_udp(tmp_path, monkeypatch):
    """The project's server substitutes for the official one."""
    server = tmp_path / "server"
    server.write_text(f'#!/bin/sh\nexec {sys.executable} -m soccerteam serve "$@"\n')
    server.chmod(0o755)
    monkeypatch.setenv("RCSSSERVER", str(server))
    options = {"right_count": 0, "max_cycles": 40}
    policy = create_constant_policy(parallel_env("shot", **options).layout, "shoot_centre")
    assert evaluate_policy(policy, "shot", 3, server="rcssserver", **options) == {"goal": 3}
