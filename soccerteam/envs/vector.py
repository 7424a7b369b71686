"""The Gymnasium vector environment: many games, stepped by one kernel call on each thread."""

from typing import Any

import numpy as np
import numpy.typing as npt
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from soccerteam.envs.records import Event
from soccerteam.envs.rendering import RENDER_METADATA, check_render_mode, render_state
from soccerteam.envs.scenario import Scenario
from soccerteam.envs.simulation import ENDING_NAMES, Simulation
from soccerteam.envs.spaces import check_actions, create_action_space, create_feature_space
from soccerteam.models.policy.features import Floats

Values = npt.NDArray[Any]


class SoccerVectorEnv(VectorEnv[Floats, Any, Values]):
    """With several learners, observations, actions and masks have a learner axis after the game axis."""

    def __init__(
        self,
        scenario: Scenario,
        env_count: int,
        thread_count: int | None,
        autoreset_mode: AutoresetMode | str,
        render_mode: str | None,
    ) -> None:
        """The parameters are those of `make_vector_env`."""
        mode = AutoresetMode(autoreset_mode)
        if mode == AutoresetMode.DISABLED:
            raise ValueError(f"`autoreset_mode` must be NextStep or SameStep, got {autoreset_mode!r}")
        self.metadata, self.render_mode = {**RENDER_METADATA, "autoreset_mode": mode}, check_render_mode(render_mode)
        self.simulation = simulation = Simulation(scenario, env_count, thread_count)
        self.num_envs, self.layout = env_count, simulation.layout
        self.learner_names, self.state_names = simulation.learner_names, simulation.state_names
        learner_shape = (simulation.learner_count,) if simulation.learner_count > 1 else ()
        self._learners = slice(simulation.learner_count) if learner_shape else 0
        self.single_observation_space = create_feature_space(*learner_shape, len(self.layout.feature_names))
        self.single_action_space = create_action_space(self.layout, learner_shape)
        self.observation_space = batch_space(self.single_observation_space, env_count)
        self.action_space = batch_space(self.single_action_space, env_count)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        """Start an episode in every game. Each game has its own random stream of `seed`. `options` is not used."""
        super().reset(seed=seed)
        self.simulation.reset_games(seed)
        return self._copy_observations(), self._create_mask_infos()

    def step(self, actions: Any) -> tuple[Floats, Values, Values, Values, dict[str, Any]]:
        """Play one cycle in every game. The reward is that of the first learner's team."""
        simulation = self.simulation
        simulation.step_games(check_actions(self.layout, actions, self.action_space.shape, "`actions`"))
        endings, rewards = simulation.buffers.endings, simulation.buffers.rewards[:, None] * simulation.reward_signs
        has_ended, is_truncated = endings != Event.NONE.value, endings == Event.TIMEOUT.value
        infos = self._create_infos(ending=ENDING_NAMES[endings], learner_rewards=rewards)
        if self.metadata["autoreset_mode"] == AutoresetMode.SAME_STEP and has_ended.any():
            final_info = self._create_infos(ending=infos["ending"]) | self._create_mask_infos()
            infos |= {"final_obs": self._copy_observations(), "_final_obs": has_ended}
            infos |= {"final_info": final_info, "_final_info": has_ended}
            simulation.reset_ended_games()
        infos |= self._create_mask_infos()
        return self._copy_observations(), rewards[:, 0].copy(), has_ended & ~is_truncated, is_truncated, infos

    def state(self) -> Floats:
        """Return the true state of each game, for a centralised critic. `state_names` names the columns."""
        return self.simulation.compute_global_states()

    def render(self) -> tuple[Any, ...] | None:
        """Return an image of each game, if `render_mode` is rgb_array."""
        return tuple(map(render_state, self.simulation.games.states[:-1])) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        """Stop the threads."""
        self.simulation.close()

    def _copy_observations(self) -> Floats:
        return self.simulation.buffers.observations[:, self._learners].copy()

    def _create_mask_infos(self) -> dict[str, Any]:
        return self._create_infos(**{self.layout.mask_key: self.simulation.buffers.masks[:, self._learners].copy()})

    def _create_infos(self, **arrays: Values) -> dict[str, Any]:
        """Return `arrays`, each with the `_name` entry by which Gymnasium marks the games that have it."""
        return arrays | {f"_{name}": np.ones(self.num_envs, np.bool_) for name in arrays}
