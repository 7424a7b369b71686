"""The tasks of keepaway's two lower layers. The ball rolls to a player, who passes it with the first touch."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from soccerteam.game.geometry import get_angle
from soccerteam.models.gp.controller import Controller
from soccerteam.models.gp.keepaway import pass_to_player, pass_to_point
from soccerteam.skills.intent import IntentType, set_intent, set_run_intent
from soccerteam.training.gp.simulation import StartPose, TaskLineup, TaskSimulation
from soccerteam.training.gp.task import TaskPolicy, TrialIterator

PASS_CYCLES = 7  # cycles after which a pass should reach its target
MAX_WAIT_CYCLES = 12  # until the ball is kickable
RECEIVER_INDEX = 2  # within the team


@dataclass(frozen=True)
class Passes:
    """The passing task. Its repr is stored in a run's identity."""

    moving: bool  # whether the target is a player running in a straight line, or a fixed point
    columns = ("accuracy",)  # 1 / (1 + the miss distance in metres)
    objective_count = 1

    @property
    def lineup(self) -> TaskLineup:
        """The passer, and the receiver if `moving`."""
        return TaskLineup(1 + self.moving)

    def generate_trials(
        self, simulation: TaskSimulation, policy: TaskPolicy, random: np.random.Generator
    ) -> TrialIterator:
        """Yield the accuracy of each pass by the controller `policy` in `simulation`."""
        assert isinstance(policy, Controller)
        passer = simulation.worlds[0], simulation.intents[0], policy.assemble_programs()
        while True:
            ball_direction, rotation, run_direction = np.exp(1j * random.uniform(-1.0, 1.0, 3) * (np.pi, 1.3, np.pi))
            target = ball_direction * rotation * random.uniform(6.0, 15.0)
            poses = StartPose(0j, get_angle(ball_direction)), StartPose(target, get_angle(run_direction))
            simulation.reset_scenario(5.0 * ball_direction, poses[: self.lineup.left_count])
            simulation.set_ball(5.0 * ball_direction, -ball_direction * random.uniform(0.6, 1.4))
            if self.moving:
                set_run_intent(simulation.intents[1], target + 50.0 * run_direction, random.uniform(0.0, 100.0), 0.0)
                _simulate_pass(simulation, partial(pass_to_player, *passer, RECEIVER_INDEX))
                target = simulation.state.players[RECEIVER_INDEX].motion.pos
            else:
                _simulate_pass(simulation, partial(pass_to_point, *passer, target))
            yield (1.0 / (1.0 + abs(simulation.ball.pos - target)),)


def _simulate_pass(simulation: TaskSimulation, kick: Callable[[], None]) -> None:
    world, intent = simulation.worlds[0], simulation.intents[0]
    set_intent(intent, IntentType.INTERCEPT, 0j)
    for _ in range(MAX_WAIT_CYCLES):
        simulation.step()
        if world.kickable:
            break
    kick()
    for _ in range(PASS_CYCLES):
        simulation.step()
        set_intent(intent, IntentType.FACE, world.ball.pos)
