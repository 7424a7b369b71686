from collections import Counter

import numpy as np
import pytest

from soccerteam.core.errors import UserError
from soccerteam.envs import make_vector_env, parallel_env
from soccerteam.protocol.gamelog import write_log
from soccerteam.world.world_model import NEVER_SEEN_AGE


def create_env(scenario, **options):
    return parallel_env(scenario, team="no-plans", **options)


def get_features(env, observation):
    return dict(zip(env.layout.feature_names, observation.T, strict=True))


def play_episode(env, skill, seed=0):
    """Return the total rewards, the ending and the last observations, with `skill` for every agent."""
    env.reset(seed=seed)
    totals = Counter()
    while env.agents:
        observations, rewards, _, _, infos = env.step(dict.fromkeys(env.agents, env.layout.action_names.index(skill)))
        totals.update(rewards)
    return totals, infos[env.possible_agents[0]]["ending"], observations


@pytest.mark.parametrize("observations", ["belief", "state"])
@pytest.mark.parametrize(
    ("skill", "options", "expected"),
    [
        ("shoot_centre", {"right_count": 0}, (1.0, "goal")),
        ("dribble_90", {"right_count": 0, "rewards": {"out": -0.5}, "max_cycles": 300}, (-0.5, "out")),
        ("dribble_180", {"region": {"x": [28, 50], "y": [-30, 30]}}, (0.0, "out")),
        ("move_180", {"right_control": "chaser", "rewards": {"captured": -2}}, (-2.0, "captured")),
        ("shoot_centre", {"ball": {"x": 28}, "rewards": {"captured": -2}}, (-2.0, "captured")),
        ("hold", {"right_control": "idle", "rewards": {"cycle": 0.5}, "max_cycles": 8}, (4.0, "timeout")),
    ],
)
def test_events_give_their_rewards_and_endings(observations, skill, options, expected):
    totals, ending, _ = play_episode(create_env("shot", observations=observations, **options), skill)
    assert (totals["left_11"], ending) == expected


@pytest.mark.parametrize("observations", ["belief", "state"])
def test_right_team_plays_in_its_own_frame_for_the_negative_reward(observations):
    env = create_env(
        "shot",
        observations=observations,
        ball={"x": -40},
        left_players=[{"unum": 2, "x": 50}],
        right_players=[{"unum": 9, "x": -39.3}],
        right_control="learner",
        endings=["conceded"],
    )
    features = get_features(env, env.reset(seed=0)[0]["right_9"])
    assert (features["x"] * 20, features["body_cos"], features["is_kickable"]) == pytest.approx((39.3, 1, 1), abs=0.2)
    assert play_episode(env, "shoot_left")[:2] == ({"left_2": -1.0, "right_9": 1.0}, "conceded")


def test_ball_progress_rewards_a_dribble_and_not_a_lost_ball():
    env = create_env("shot", ball={"x": 10}, max_cycles=30, rewards={"ball_progress": 1})
    total = play_episode(env, "dribble_0")[0]["left_11"]
    assert 10 < total <= 20 * env.state()[0] - 10  # the last touch is not rewarded yet
    assert play_episode(env, "shoot_centre")[0]["left_11"] < 2


def test_beliefs_start_near_the_true_state():
    features = []
    for observations in ("belief", "state"):
        env = make_vector_env("half_field_offense", 20, observations=observations, team="no-plans")
        features.append(get_features(env, env.reset(seed=3)[0]))
    for name in ("x", "ball_dx", "ball_dy", "teammate0_dy", "opponent0_dx", "opponent1_dy"):
        assert 0 < np.abs(features[0][name] - features[1][name]).mean() * 20 < 1.0


def test_absent_players_stay_out_of_beliefs_across_goals_and_half_time():
    env = make_vector_env("small_game", 1, endings=[], max_cycles=None, server={"half_time": 15}, team="no-plans")
    env.reset(seed=0)
    goal_count, ending = 0, ""
    while not ending:
        _, rewards, _, _, infos = env.step(np.zeros((1, 3), int))
        goal_count, ending = goal_count + abs(rewards[0]), infos["ending"][0]
        tracks = env.simulation.games.worlds[:6]["players"][:, [1, 2, 9, 12, 20]]
        assert (tracks["age"] >= NEVER_SEEN_AGE).all() and (np.abs(tracks["pos"].imag) > 100).all()
    assert goal_count > 0 and ending == "full_time"


def test_masks_follow_the_ball_and_the_play_mode():
    env = create_env("corner")
    infos = env.reset(seed=0)[1]
    taker, other = (set(np.array(env.layout.action_names)[infos[a]["action_mask"] == 1]) for a in env.agents[:2])
    assert {"pass_to_teammate2", "shoot_left"} <= taker - other and {"move_90", "mark_opponent3"} <= other
    assert not {"dribble_0", "hold", "catch", "tackle"} & taker


def test_commands_reach_the_simulator():
    env = create_env("shot", observations="state", actions="commands", right_count=0, ball={"x": 0})

    def step_from_start(**values):
        env.reset(seed=0)
        action = np.array([values.get(name, 0.0) for name in env.layout.action_names])
        return get_features(env, env.step({"left_11": action})[0]["left_11"])

    assert step_from_start(turn=1, turn_moment=0.5)["body_sin"] > 0.98
    assert step_from_start(dash=1, dash_power=1, dash_direction=0.5)["vy"] > 0.03
    assert step_from_start(kick=1, kick_power=1, kick_direction=-0.5)["ball_vy"] < -2
    assert step_from_start(catch=1, turn=0.5, turn_moment=0.5)["body_sin"] > 0.98  # catch is masked
    assert step_from_start(neck_moment=0.25)["neck"] == pytest.approx(0.5)


def test_scripted_passers_keep_the_ball_longer_than_idle_teammates():
    def count_cycles(control):
        env = create_env("keepaway", learner_count=1, substitute_control=control)
        return sum(play_episode(env, "pass_to_teammate0", seed)[0]["left_2"] for seed in range(10))

    assert count_cycles("passer") > 1.3 * count_cycles("idle")


def test_episode_starts_at_a_moment_of_a_log(tmp_path):
    source = create_env("small_game", record=True, max_cycles=30)
    play_episode(source, "intercept")
    write_log(tmp_path / "game.rcg", source.get_log())
    env = create_env("small_game", log=tmp_path / "game.rcg", log_cycle=20, record=True)
    env.reset(seed=1)
    frame, expected = env.get_log().frames[0], source.get_log().frames[19]
    assert abs(frame.ball_pos - expected.ball_pos - expected.ball_vel) < 0.2
    assert np.abs(frame.players["pos"] - expected.players["pos"]).max() < 0.6
    with pytest.raises(UserError, match="left_10 is not on the pitch"):
        create_env("full_match", log=tmp_path / "game.rcg", log_cycle=20)
    with pytest.raises(UserError, match="`log_cycle` 99"):
        create_env("small_game", log=tmp_path / "game.rcg", log_cycle=99)


def test_scenario_file_errors_name_the_line_and_key(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text("left_players:\n  - {unum: 7, x: [0, 5]}\n")
    assert create_env(path).possible_agents == ["left_7"]
    path.write_text("left_players:\n  - {unum: 7}\nrewards:\n  goals: 1\n")
    with pytest.raises(UserError, match=r"mine.yaml:4: unknown key `goals`"):
        create_env(path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scenario": "penalty"}, "'penalty' is neither a file nor one of .*keepaway"),
        ({"max_steps": 1}, "max_steps"),
        ({"left_count": 2}, "`left_count` is 2"),
        ({"right_control": "helios"}, "unknown control 'helios'"),
        ({"left_control": "team"}, "no player whose control is `learner`"),
        ({"left_players": [{"unum": 2}, {"unum": 2}]}, "repeats a unum"),
        ({"ball": {"x": float("nan")}}, "ball.x"),
        ({"rewards": {"goal": float("nan")}}, "`goal` must be finite"),
        ({"server": {"ball_decays": 1}}, "ball_decays"),
        ({"team": "baseline"}, "use the control `baseline`"),
    ],
)
def test_invalid_options_are_named(options, message):
    with pytest.raises(UserError, match=message):
        parallel_env(**{"scenario": "shot", **options})
