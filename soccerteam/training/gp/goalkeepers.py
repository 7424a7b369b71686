"""Goalkeeper policies: a controller, one of the paper's four baselines, or the team's own goalkeeper."""

from collections.abc import Callable
from functools import partial

import numpy as np

from soccerteam.agents.batch import AgentBatch
from soccerteam.agents.team import Team
from soccerteam.game.modes import RIGHT
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.models.gp.controller import Controller, read_controller
from soccerteam.models.gp.goalkeeper import decide_goalkeeper
from soccerteam.skills.intent import IntentType, set_command_intent
from soccerteam.training.gp.simulation import GOALIE_UNUM, TaskSimulation
from soccerteam.world.intercept_table import update_intercept_table

CHASE_TEMPLATE = """(if catchable
  (catch ball)
  (if seen
    (if (< 0.95 (dot ahead (unit {0}))) (dash ahead) (turn {0}))
    (turn (+ ahead (square ahead)))))"""
BASELINE_TREES = {
    "static": "(turn ahead)",
    "reactive": CHASE_TEMPLATE.format("ball"),
    "predictive": CHASE_TEMPLATE.format("(+ ball (* 7.7 ball-velocity))"),  # the ball's position in 10 cycles
}
POLICY_NAMES = ("static", "random", "reactive", "predictive", "team", "perfect")


def create_goalkeeper_policy(
    policy: Controller | str, simulation: TaskSimulation, random: np.random.Generator
) -> Callable[[], None]:
    """Return a function that writes the intent of the last player in `simulation` according to `policy`."""
    if policy == "random":
        return partial(_decide_randomly, simulation, random)
    if policy in ("team", "perfect"):
        batch = AgentBatch(Team(), RIGHT, [GOALIE_UNUM], GOALIE_UNUM)
        batch.worlds, batch.intents = simulation.worlds[-1:], simulation.intents[-1:]
        return batch.choose_intents if policy == "team" else partial(_decide_with_ground_truth, simulation, batch)
    if isinstance(policy, str):
        policy = read_controller(f"(goalkeeper 1 (act {BASELINE_TREES[policy]}))", "goalkeeper")
    return partial(decide_goalkeeper, simulation.worlds, simulation.intents, policy.assemble_programs())


def _decide_randomly(simulation: TaskSimulation, random: np.random.Generator) -> None:
    """Issue a random command with random power, towards the ball."""
    world, intent_type = simulation.worlds[-1], int(random.integers(IntentType.BARE_DASH, IntentType.BARE_CATCH + 1))
    set_command_intent(simulation.intents[-1], intent_type, world.ball.pos, random.uniform(0.0, 100.0))


def _decide_with_ground_truth(simulation: TaskSimulation, batch: AgentBatch) -> None:
    """Overwrite the world model with ground truth, then decide. The team's frame is the server's rotated by 180°."""
    world, ball, player = batch.worlds[0], simulation.ball, simulation.state.players[TEAM_SIZE]
    world.ball.pos, world.ball.vel, world.ball.age, world.ball.ghost_count = -ball.pos, -ball.vel, 0, 0
    world.me.pose.pos = -player.motion.pos
    world.me.pose.body = player.body % 360.0 - 180.0
    world.me.vel = -player.motion.vel
    update_intercept_table(world)
    batch.choose_intents()
