"""One attacker learns to beat our goalie, with Stable-Baselines3's PPO on a registered Gymnasium environment.

Run `python examples/rl/shot.py SEED STEP_COUNT`. It writes progress.csv, and one episode as shot.html.
"""

import sys
from pathlib import Path

import gymnasium
import torch
from stable_baselines3 import PPO
from stable_baselines3.common import env_util, logger

from soccerteam.envs import parallel_env  # the import registers the environments
from soccerteam.matches.page import write_match_page

seed, step_count = map(int, sys.argv[1:])
torch.set_num_threads(1)
envs = env_util.make_vec_env(lambda: gymnasium.make("soccerteam/Shot-v0"), n_envs=16, seed=seed)
model = PPO("MlpPolicy", envs, 3e-3, n_steps=256, batch_size=256, n_epochs=4, stats_window_size=500, seed=seed)
model.set_logger(logger.configure(".", ["csv"]))
model.learn(step_count)

env = parallel_env("shot", record=True)
observations, _ = env.reset(seed=seed)
while env.agents:
    observations = env.step({"left_11": model.predict(observations["left_11"])[0]})[0]
write_match_page(Path("shot.html"), env.get_log())
