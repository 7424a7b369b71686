"""Many games of one scenario behind plain arrays. The PettingZoo and Gymnasium classes are adapters of this."""

import os
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
import numpy.typing as npt

from cevop.random import seed_state
from soccerteam.core.errors import UserError
from soccerteam.core.records import as_numpy
from soccerteam.envs.records import Buffers, Event
from soccerteam.envs.scenario import Scenario
from soccerteam.envs.stepping import step_games
from soccerteam.envs.template import create_games, create_layout, format_player_name, list_participants
from soccerteam.envs.true_state import BALL_STATE_FEATURES, PLAYER_STATE_FEATURES, write_global_states
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.models.policy.actions import allocate_actions
from soccerteam.models.policy.features import Floats, allocate_observations
from soccerteam.models.policy.network import Policy, load_policy

MIN_GAMES_PER_THREAD = 16  # by default; with fewer, waking a thread takes longer than its games
ENDING_NAMES = np.array(["" if event == Event.NONE else event.name.lower() for event in Event], object)


class Simulation:
    """`game_count` independent games. The results depend on the seed and the actions, and not on `thread_count`."""

    def __init__(self, scenario: Scenario, game_count: int, thread_count: int | None = None) -> None:
        check_count("env_count", game_count)
        if thread_count is None:
            thread_count = max(1, min(len(os.sched_getaffinity(0)), game_count // MIN_GAMES_PER_THREAD))
        check_count("thread_count", thread_count)
        players = list_participants(scenario)
        learner_indices = [index for index, _, control in players if control == "learner"]
        if not learner_indices:
            raise UserError("the scenario has no player whose control is `learner`")
        self.layout, self.game_count, self.learner_count = create_layout(scenario), game_count, len(learner_indices)
        self.learner_names = [format_player_name(index) for index in learner_indices]
        self.reward_signs = np.array([1 if index < TEAM_SIZE else -1 for index in learner_indices], np.float32)
        self.state_names = [f"ball_{name}" for name in BALL_STATE_FEATURES]
        self.state_names += [f"{format_player_name(i)}_{name}" for i, _, _ in players for name in PLAYER_STATE_FEATURES]
        self.games, self.rules, self.strategy = create_games(scenario, game_count)
        shape = game_count, int(self.rules[0].actor_count)
        actions, masks = allocate_actions(scenario.actions, self.games.slots[0], shape)
        observations = allocate_observations(self.games.slots[0], shape)
        self.buffers = Buffers(
            actions, observations, masks, np.zeros(game_count, np.float32), np.zeros(game_count, np.int64)
        )
        self._policies = {i: self._load_policy(players[i][2]) for i in range(self.learner_count, shape[1])}
        self._ranges = list(pairwise(game_count * i // thread_count for i in range(thread_count + 1)))
        self._executor = ThreadPoolExecutor(thread_count - 1) if thread_count > 1 else None
        self._is_seeded = False

    def reset_games(self, seed: int | None) -> None:
        """Start an episode in every game. Without `seed`, the random streams continue, or at first start at random."""
        if seed is not None or not self._is_seeded:
            entropy = int(np.random.default_rng().integers(2**62)) if seed is None else seed
            as_numpy(self.games.states)["random"][:-1] = [seed_state(entropy, game) for game in range(self.game_count)]
            self._is_seeded = True
        self.buffers.endings[:] = Event.TIMEOUT
        self.reset_ended_games()

    def reset_ended_games(self) -> None:
        """Start an episode in each game whose last one has ended."""
        self._run_kernel(is_reset_only=True)

    def step_games(self, actions: npt.NDArray[Any]) -> None:
        """Play a cycle with checked `actions`, by game and learner. A game that has ended is reset instead."""
        if not self._is_seeded:
            raise RuntimeError("call reset before step")
        buffers = self.buffers
        buffers.actions[:, : self.learner_count] = actions.reshape(self.game_count, self.learner_count, -1)
        for i, policy in self._policies.items():
            selected = policy.select_actions(buffers.observations[:, i], buffers.masks[:, i])
            buffers.actions[:, i] = selected.reshape(self.game_count, -1)
        self._run_kernel(is_reset_only=False)

    def compute_global_states(self) -> Floats:
        """Return the true state of each game, with the columns `state_names`."""
        vectors = np.empty((self.game_count, len(self.state_names)), np.float32)
        write_global_states(self.games.states, self.rules, vectors)
        return vectors

    def check_policy(self, policy: Policy, name: str) -> None:
        """Raise UserError, with `name`, unless `policy` has the layout of these games."""
        if policy.layout != self.layout:
            raise UserError(f"{name} has {policy.layout}, but the scenario has {self.layout}")

    def close(self) -> None:
        """Stop the threads."""
        if self._executor:
            self._executor.shutdown()

    def _run_kernel(self, is_reset_only: bool) -> None:
        arguments = self.games, self.rules, self.strategy, self.buffers, is_reset_only
        executor = self._executor
        futures = [executor.submit(step_games, *arguments, *span) for span in self._ranges[1:]] if executor else []
        step_games(*arguments, *self._ranges[0])
        for future in futures:
            future.result()

    def _load_policy(self, path: str) -> Policy:
        policy = load_policy(path)
        self.check_policy(policy, f"the policy {path}")
        return policy


def check_count(name: str, value: object) -> None:
    """Raise ValueError unless `value`, of the parameter `name`, is a positive integer."""
    if not isinstance(value, Integral) or int(value) < 1:
        raise ValueError(f"`{name}` must be a positive integer, got {value!r}")
