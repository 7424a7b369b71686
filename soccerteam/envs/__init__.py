"""PettingZoo and Gymnasium environments, described in docs/rl.md. They need `pip install 'soccerteam[rl]'`.

Importing this package registers each built-in scenario with Gymnasium, as in soccerteam/HalfFieldOffense-v0.
"""

from os import PathLike
from typing import Any

import gymnasium
from gymnasium.vector import AutoresetMode

from soccerteam.envs.parallel import SoccerParallelEnv
from soccerteam.envs.scenario import SCENARIO_PATHS, load_scenario
from soccerteam.envs.vector import SoccerVectorEnv


def parallel_env(
    scenario: str | PathLike[str] = "half_field_offense",
    *,
    render_mode: str | None = None,
    record: bool = False,
    **overrides: Any,
) -> SoccerParallelEnv:
    """Return a PettingZoo environment of `scenario`, a built-in name or a YAML file, with `overrides` of its keys.

    With `record`, `get_log` returns the current episode.
    """
    return SoccerParallelEnv(load_scenario(scenario, **overrides), render_mode, record)


def make_vector_env(
    scenario: str | PathLike[str] = "half_field_offense",
    env_count: int = 1,
    *,
    thread_count: int | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    render_mode: str | None = None,
    **overrides: Any,
) -> SoccerVectorEnv:
    """Return a Gymnasium vector environment with `env_count` games of `scenario`, with `overrides` of its keys.

    By default `thread_count` is the number of cores, or less if a thread would have fewer than 16 games.
    """
    return SoccerVectorEnv(load_scenario(scenario, **overrides), env_count, thread_count, autoreset_mode, render_mode)


for _name in SCENARIO_PATHS:
    gymnasium.register(
        f"soccerteam/{_name.title().replace('_', '')}-v0",
        "soccerteam.envs.single:SoccerEnv",
        kwargs={"scenario": _name},
    )
