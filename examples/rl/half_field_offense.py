"""Two attackers learn one policy against the baseline's defender and goalie, with Stable-Baselines3's PPO.

Run `python examples/rl/half_field_offense.py SEED STEP_COUNT`. It writes policy.npz and progress.csv.
"""

import sys
from typing import Any

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common import logger, vec_env

from soccerteam.envs import make_vector_env
from soccerteam.envs.evaluation import evaluate_policy
from soccerteam.models.policy.network import Policy

# Only in training, progress is rewarded, and some episodes start near the goal.
OPTIONS: dict[str, Any] = {"right_control": "baseline", "rewards": {"ball_progress": 0.01}}
OPTIONS["ball"] = {"x": [22, 43], "y": [-15, 15]}


class SharedPolicyEnv(vec_env.DummyVecEnv):  # type: ignore[misc]
    """Shows each of the two learners of each game to Stable-Baselines3 as one environment."""

    def __init__(self, game_count: int) -> None:
        self.games = make_vector_env("half_field_offense", game_count, autoreset_mode="SameStep", **OPTIONS)
        self.envs = [gymnasium.make("soccerteam/HalfFieldOffense-v0")] * 2 * game_count  # for its attributes
        vec_env.VecEnv.__init__(self, len(self.envs), self.envs[0].observation_space, self.envs[0].action_space)

    def reset(self) -> Any:
        return self.games.reset(seed=self._seeds[0])[0].reshape(self.num_envs, -1)

    def step_wait(self) -> Any:
        observations, rewards, terminated, truncated, info = self.games.step(self.actions.reshape(-1, 2))
        dones, infos = (terminated | truncated).repeat(2), [dict[str, Any]() for _ in self.envs]
        for row in np.flatnonzero(dones):
            game, learner = divmod(row, 2)
            infos[row] = {"is_success": info["ending"][game] == "goal", "TimeLimit.truncated": truncated[game]}
            infos[row]["terminal_observation"] = info["final_obs"][game, learner]
        return observations.reshape(self.num_envs, -1), rewards.repeat(2), dones, infos


seed, step_count = map(int, sys.argv[1:])
torch.set_num_threads(1)
env = SharedPolicyEnv(game_count=32)
settings = {"n_steps": 128, "batch_size": 512, "n_epochs": 4, "stats_window_size": 1000, "seed": seed}
model = PPO("MlpPolicy", vec_env.VecMonitor(env), lambda remaining: 3e-3 * remaining, **settings)
model.set_logger(logger.configure(".", ["csv"]))
model.learn(step_count)
layers = [*model.policy.mlp_extractor.policy_net[::2], model.policy.action_net]
policy = Policy(env.games.layout, [(layer.weight.detach().numpy(), layer.bias.detach().numpy()) for layer in layers])
policy.save("policy.npz")
print(evaluate_policy(policy, "half_field_offense", episode_count=500, seed=seed + 1, right_control="baseline"))
