import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

from soccerteam.envs import make_vector_env, parallel_env
from soccerteam.envs.scenario import SCENARIO_PATHS
from soccerteam.matches.page import write_match_page

ALL_CONTROLLED = {"observations": "state", "actions": "commands", "right_control": "learner"}


def play_random_steps(env, seed, step_count=60):
    outputs = [env.reset(seed=seed)[0]]
    env.action_space.seed(0)
    for _ in range(step_count):
        outputs += env.step(env.action_space.sample())[:4]
    env.close()
    return np.concatenate([output.ravel() for output in outputs])


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    ("scenario", "options"), [*((name, {}) for name in SCENARIO_PATHS), ("small_game", ALL_CONTROLLED)]
)
def test_scenario_passes_the_pettingzoo_and_gymnasium_checks(scenario, options):
    options = {**options, "team": "no-plans"}
    parallel_api_test(parallel_env(scenario, **options), num_cycles=40)
    parallel_seed_test(lambda: parallel_env(scenario, **options), num_cycles=20)
    check_env(gymnasium.make(f"soccerteam/{scenario.title().replace('_', '')}-v0", **options).unwrapped)


def test_episodes_depend_on_the_seed_and_not_on_the_thread_count():
    def play(seed, thread_count):
        return play_random_steps(make_vector_env("half_field_offense", 7, thread_count=thread_count), seed)

    expected = play(1, 1)
    assert np.array_equal(play(1, 3), expected) and not np.array_equal(play(2, 1), expected)


def test_reset_leaves_nothing_of_earlier_episodes():
    env = make_vector_env("half_field_offense", 3)
    assert np.array_equal(play_random_steps(env, 5), play_random_steps(env, 5))


def test_autoreset_modes_give_the_same_episodes():
    next_step, same_step = (
        make_vector_env("shot", 2, max_cycles=1, autoreset_mode=mode) for mode in ("NextStep", "SameStep")
    )
    next_step.reset(seed=1), same_step.reset(seed=1)
    final, _, terminated, truncated, infos = next_step.step([0, 0])
    assert truncated.all() and not terminated.any() and list(infos["ending"]) == ["timeout"] * 2
    first, rewards, _, truncated, _ = next_step.step([0, 0])
    assert not truncated.any() and not rewards.any() and not np.array_equal(first[0], first[1])
    observations, _, _, truncated, infos = same_step.step([0, 0])
    assert truncated.all() and np.array_equal(infos["final_obs"], final) and np.array_equal(observations, first)
    assert observations in same_step.observation_space


@pytest.mark.parametrize(
    ("actions", "action", "message"),
    [
        ("skills", [0, 0, 0], r"shape \(3,\), expected \(2,\)"),
        ("skills", [0, 99], r"\[1\] is 99, expected an integer from 0 to 24"),
        ("skills", [-1, 0], r"\[0\] is -1"),
        ("skills", [0.5, 0], r"\[0\] is 0.5"),
        ("skills", ["hold", "hold"], "must be numeric"),
        ("commands", np.full((2, 13), np.nan), r"\[0, 0\] is nan"),
    ],
)
def test_invalid_actions_are_named(actions, action, message):
    env = make_vector_env("shot", 2, actions=actions, team="no-plans")
    env.reset()
    with pytest.raises(ValueError, match=message):
        env.step(action)


def test_parallel_env_names_the_agent_of_an_invalid_action():
    env = parallel_env("keepaway", team="no-plans")
    with pytest.raises(RuntimeError, match="call reset"):
        env.step({})
    env.reset()
    with pytest.raises(ValueError, match=r"expected .*left_4"):
        env.step({"left_2": 0})
    with pytest.raises(ValueError, match="left_3 is nan"):
        env.step({"left_2": 0, "left_3": np.nan, "left_4": 0})


def test_image_state_and_page_show_the_episode(tmp_path):
    env = parallel_env("shot", render_mode="rgb_array", record=True, ball={"x": 30, "y": 10}, max_cycles=5)
    env.reset(seed=0)
    while env.agents:
        env.step({"left_11": 0})
    state = dict(zip(env.state_names, env.state() * 20, strict=True))
    assert (state["ball_x"], state["ball_y"], state["left_11_x"]) == pytest.approx((30, 10, 29.3))
    assert env.render()[232 + 60, 344 + 180].tolist() == [255, 255, 255]
    assert len(env.get_log().frames) == 6
    write_match_page(tmp_path / "episode.html", env.get_log())
    assert (tmp_path / "episode.html").stat().st_size > 0
