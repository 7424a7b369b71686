"""From how far does a shot at the far post score?  .venv/bin/python examples/shooting.py"""

from soccerteam.agents import intents
from soccerteam.game.modes import Mode
from soccerteam.matches.environment import Environment

STRIKER_NUMBER, OPPONENT_GOALIE_NUMBER = 11, 12  # 1 to 11 play on the left, and 12 to 22 on the right
TRIAL_COUNT = 10

environment = Environment(left="team", right="baseline")


def run_trial(seed: int, distance: float) -> int:
    """Shoot from `distance` metres before the goal line, and return the reward: 1 for a goal."""
    ball_pos = complex(52.5 - distance, -5)
    views = environment.reset(seed, ball_pos, places={STRIKER_NUMBER: ball_pos - 3, OPPONENT_GOALIE_NUMBER: 50 - 2j})
    for _ in range(40):
        shot = intents.shoot(y=5.5)  # intercepts the ball first; the other 21 players use their defaults
        views, reward, is_done = environment.step({STRIKER_NUMBER: shot})
        if is_done or views[STRIKER_NUMBER].mode != Mode.PLAY_ON:
            break
    return reward


for distance in (10, 18, 26):
    print(f"{distance} m: {sum(run_trial(seed, distance) for seed in range(TRIAL_COUNT))} goals from {TRIAL_COUNT}")
