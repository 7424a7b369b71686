"""The PettingZoo environment: one game, with an agent for each learner."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from soccerteam.core.records import allocate, as_numpy, get_dtype
from soccerteam.envs.records import Event
from soccerteam.envs.rendering import RENDER_METADATA, Image, check_render_mode, render_state
from soccerteam.envs.scenario import Scenario
from soccerteam.envs.simulation import ENDING_NAMES, Simulation
from soccerteam.envs.spaces import check_actions, create_action_space, create_feature_space
from soccerteam.models.policy.features import Floats
from soccerteam.protocol.frame import Frame
from soccerteam.protocol.gamelog import GameLog
from soccerteam.simulator.frames import fill_frame

Observations = dict[str, Floats]
Infos = dict[str, dict[str, Any]]


class SoccerParallelEnv(ParallelEnv):  # type: ignore[misc]
    """Agents are named as in left_11. Each info has the mask and `ending`."""

    metadata = {"name": "soccerteam_v0", **RENDER_METADATA}  # noqa: RUF012

    def __init__(self, scenario: Scenario, render_mode: str | None = None, record: bool = False) -> None:
        """With `record`, the frames of the current episode are kept for `get_log`."""
        self.render_mode = check_render_mode(render_mode)
        self._simulation = simulation = Simulation(scenario, 1)
        self.layout, self.state_names = simulation.layout, simulation.state_names
        self.possible_agents = list(simulation.learner_names)
        self.agents: list[str] = []
        feature_count = len(self.layout.feature_names)
        self.observation_spaces = {agent: create_feature_space(feature_count) for agent in self.possible_agents}
        self.action_spaces = {agent: create_action_space(self.layout) for agent in self.possible_agents}
        self.state_space = create_feature_space(len(self.state_names))
        self._is_recording, self._frames = record, bytearray()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """Return the space of the observations of `agent`."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Return the space of the actions of `agent`."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observations, Infos]:
        """Start an episode. `options` is not used."""
        self._simulation.reset_games(seed)
        self.agents = list(self.possible_agents)
        self._frames.clear()
        return self._collect_outputs()

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Play one cycle. `actions` must have an action for every agent."""
        simulation, agents = self._simulation, self.agents
        if not agents:
            raise RuntimeError("no episode is running: call reset")
        if actions.keys() != set(agents):
            raise ValueError(f"`actions` has the agents {list(actions)}, expected {agents}")
        checked_actions = [
            check_actions(self.layout, actions[agent], self.action_spaces[agent].shape, f"the action of {agent}")
            for agent in agents
        ]
        simulation.step_games(np.array(checked_actions))
        observations, infos = self._collect_outputs()
        rewards = dict(zip(agents, (simulation.buffers.rewards * simulation.reward_signs).tolist(), strict=True))
        ending = simulation.buffers.endings.item()
        if ending != Event.NONE:
            self.agents = []
        terminations = dict.fromkeys(agents, ending not in (Event.NONE, Event.TIMEOUT))
        return observations, rewards, terminations, dict.fromkeys(agents, ending == Event.TIMEOUT), infos

    def state(self) -> Floats:
        """Return the true state, for a centralised critic. `state_names` names its elements."""
        vector: Floats = self._simulation.compute_global_states()[0]
        return vector

    def render(self) -> Image | None:
        """Return an image of the game, if `render_mode` is rgb_array."""
        return render_state(self._simulation.games.states[0]) if self.render_mode else None

    def get_log(self) -> GameLog:
        """Return the episode so far, for `write_match_page` or `match_statistics`."""
        if not self._frames:
            raise RuntimeError("there are no frames: create the environment with record=True, and call reset")
        frames = np.frombuffer(self._frames.copy(), get_dtype(Frame))
        return GameLog(("Left", "Right"), self._simulation.games.states[0].game, frames, cut_short=bool(self.agents))

    def _collect_outputs(self) -> tuple[Observations, Infos]:
        buffers = self._simulation.buffers
        if self._is_recording:
            frames = allocate(Frame, 1)
            fill_frame(self._simulation.games.states[0], frames[0])
            self._frames += as_numpy(frames).tobytes()
        ending = ENDING_NAMES[buffers.endings.item()]
        masks = zip(self.agents, buffers.masks[0].copy(), strict=False)
        infos = {agent: {self.layout.mask_key: mask, "ending": ending} for agent, mask in masks}
        return dict(zip(self.agents, buffers.observations[0].copy(), strict=False)), infos
