"""The Gymnasium environment: one game, with one learner."""

from os import PathLike
from typing import Any

import gymnasium
import numpy as np
import numpy.typing as npt

from soccerteam.envs.parallel import SoccerParallelEnv
from soccerteam.envs.rendering import RENDER_METADATA
from soccerteam.envs.scenario import load_scenario
from soccerteam.models.policy.features import Floats
from soccerteam.protocol.gamelog import GameLog


class SoccerEnv(gymnasium.Env[Floats, Any]):
    """The scenario's first learner acts, and any other gets its `substitute_control`."""

    metadata = dict(RENDER_METADATA)  # noqa: RUF012

    def __init__(
        self, scenario: str | PathLike[str], render_mode: str | None = None, record: bool = False, **overrides: Any
    ) -> None:
        """The parameters are those of `parallel_env`."""
        if (learner_count := overrides.setdefault("learner_count", 1)) != 1:
            raise ValueError(f"`learner_count` must be 1 in a Gymnasium environment, got {learner_count!r}")
        self._env = env = SoccerParallelEnv(load_scenario(scenario, **overrides), render_mode, record)
        self._agent = env.possible_agents[0]
        self.observation_space, self.action_space = env.observation_space(self._agent), env.action_space(self._agent)
        self.render_mode, self.layout = render_mode, env.layout
        self._info: dict[str, Any] = {}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        """Start an episode. `options` is not used."""
        super().reset(seed=seed)
        observations, infos = self._env.reset(seed)
        self._info = infos[self._agent]
        return observations[self._agent], self._info

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        """Play one cycle."""
        agent = self._agent
        observations, rewards, terminations, truncations, infos = self._env.step({agent: action})
        self._info = infos[agent]
        return observations[agent], rewards[agent], terminations[agent], truncations[agent], self._info

    def action_masks(self) -> npt.NDArray[np.bool_]:
        """Return the current action mask. sb3-contrib's MaskablePPO calls a method of this name."""
        return np.asarray(self._info[self.layout.mask_key], np.bool_)

    def render(self) -> Any:
        """Return an image of the game, if `render_mode` is rgb_array."""
        return self._env.render()

    def get_log(self) -> GameLog:
        """Return the episode so far. The environment must have been created with `record`."""
        return self._env.get_log()
