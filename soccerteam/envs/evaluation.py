"""Evaluating a policy on a scenario, in process or on the official server."""

from collections import Counter
from os import PathLike
from typing import Any, Literal

from soccerteam.envs.official_server import play_official_episodes
from soccerteam.envs.scenario import load_scenario
from soccerteam.envs.simulation import ENDING_NAMES, Simulation, check_count
from soccerteam.models.policy.network import Policy


def evaluate_policy(
    policy: Policy,
    scenario: str | PathLike[str],
    episode_count: int,
    seed: int = 0,
    server: Literal["rcssserver"] | None = None,
    **overrides: Any,
) -> Counter[str]:
    """Play `episode_count` episodes in which every learner follows `policy`, and count them by their ending.

    With `server`, the learners are `PolicyPlayer`s on the official server, and `seed` only draws the start positions.
    """
    check_count("episode_count", episode_count)
    if server not in (None, "rcssserver"):
        raise ValueError(f"`server` must be None or 'rcssserver', got {server!r}")
    loaded_scenario = load_scenario(scenario, **overrides)
    simulation = Simulation(loaded_scenario, 1)
    simulation.check_policy(policy, "`policy`")
    simulation.reset_games(seed)
    if server:
        endings = play_official_episodes(policy, loaded_scenario, simulation, episode_count)
    else:
        endings = [_play_episode(policy, simulation) for _ in range(episode_count)]
    return Counter(ENDING_NAMES[endings])


def _play_episode(policy: Policy, simulation: Simulation) -> int:
    buffers, learners = simulation.buffers, slice(simulation.learner_count)
    simulation.reset_ended_games()
    while not buffers.endings.item():
        simulation.step_games(policy.select_actions(buffers.observations[:, learners], buffers.masks[:, learners]))
    return int(buffers.endings.item())
