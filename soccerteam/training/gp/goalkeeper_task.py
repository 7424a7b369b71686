"""The goalkeeper task, after Lazarus: an attacker runs to the ball and shoots, from each of ten sectors."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from cevop.jit import kernel
from soccerteam.core.records import Array, Record, allocate, assign
from soccerteam.game.pitch import GOAL_HALF_WIDTH, HALF_LENGTH, TEAM_SIZE, is_in_our_penalty_area, is_on_pitch
from soccerteam.models.gp.goalkeeper import MAX_SEEN_AGE
from soccerteam.protocol.percept import Percept
from soccerteam.simulator.state import SimulatorState
from soccerteam.skills.intent import Intent, IntentType, set_command_intent, set_intent
from soccerteam.training.gp.goalkeepers import create_goalkeeper_policy
from soccerteam.training.gp.simulation import GOALIE_UNUM, StartPose, TaskLineup, TaskSimulation
from soccerteam.training.gp.task import TaskPolicy, TrialIterator
from soccerteam.world.world_model import WorldModel

SECTORS = (  # the paper's table I: the attacker's pose and the ball's position
    (StartPose(41 + 14.48j, -5.11), 43 + 12.10j),
    (StartPose(39 + 13.24j, 17.57), 41 + 11.07j),
    (StartPose(37 + 10.47j, -7.59), 39 + 8.76j),
    (StartPose(34 + 5.04j, -3.25), 37 + 4.21j),
    (StartPose(34 + 3.10j, -15.49), 37 + 2.59j),
    (StartPose(34 - 2.44j, -15.41), 37 - 2.04j),
    (StartPose(34 - 3.83j, 0.0), 37 - 3.20j),
    (StartPose(36 - 8.54j, -10.50), 38 - 7.14j),
    (StartPose(39 - 12.49j, -12.64), 41 - 10.44j),
    (StartPose(42 - 15.05j, -25.65), 43 - 12.58j),
)
MAX_TRIAL_CYCLES = 40
MIN_MOVE_DISTANCE = 2.0  # metres
ATTACKER_INDEX, GOALKEEPER_INDEX = 0, 1
# The paper does not specify these two. They are calibrated so that its four baselines match its results.
GOALKEEPER_START = StartPose(48.0 + 0j, 180.0)
AIM_SPREAD = 5.0  # metres to either side of the goal's centre


class ShotOutcome(IntEnum):
    """The state of a trial after a cycle."""

    IN_PLAY = 0
    CAUGHT = 1
    OUT = 2
    CONCEDED = 3  # a goal, or a catch outside the area


class ShotState(Record):
    """The state of the current trial."""

    target_pos: complex  # metres, in the server's frame
    power: float  # of the kick command
    initial_kick_count: int  # the goalkeeper's command counters at the start of the trial
    initial_catch_count: int
    touched: bool  # by the goalkeeper
    previous_ball_pos: complex  # metres, in the previous cycle


@dataclass(frozen=True)
class Shots:
    """The goalkeeper task with shots of `kick_power`. Its repr is stored in a run's identity."""

    kick_power: int
    lineup = TaskLineup(1, GOALIE_UNUM)
    columns = ("caught", "localised", "saw ball", "moved", "closed in", "blocked in", "blocked out", "saved")
    objective_count = 5

    def generate_trials(
        self, simulation: TaskSimulation, policy: TaskPolicy, random: np.random.Generator
    ) -> TrialIterator:
        """Yield the `columns` of each trial of `policy` in `simulation`, cycling through the sectors."""
        decide = create_goalkeeper_policy(policy, simulation, random.spawn(1)[0])
        shots = allocate(ShotState, 1)
        world = simulation.worlds[GOALKEEPER_INDEX]
        goalkeeper = simulation.state.players[TEAM_SIZE].motion
        counters = simulation.percepts[GOALKEEPER_INDEX].body.counters
        for (attacker, ball), target in zip(itertools.cycle(SECTORS), _generate_shot_targets(random), strict=False):
            simulation.reset_scenario(ball, (attacker, GOALKEEPER_START))
            assign(shots[0], {"target_pos": target, "power": self.kick_power, "touched": False})
            shots[0].initial_kick_count, shots[0].initial_catch_count = counters.kick, counters.catch
            localised, saw_ball = world.me.pose.is_valid, world.ball.age <= MAX_SEEN_AGE
            for _ in range(MAX_TRIAL_CYCLES):
                _decide_attacker(simulation.worlds, simulation.intents, shots)
                decide()
                simulation.step()
                if outcome := _classify_shot(simulation.states, simulation.percepts, shots):
                    break
            caught = outcome == ShotOutcome.CAUGHT
            blocked = [shots[0].touched and outcome == result for result in (ShotOutcome.IN_PLAY, ShotOutcome.OUT)]
            ball_distance = 1.0 if caught else max(1.0, abs(simulation.ball.pos - goalkeeper.pos))
            yield (
                caught,
                localised and world.me.pose.is_valid,
                saw_ball and world.ball.age <= MAX_SEEN_AGE,
                abs(goalkeeper.pos - GOALKEEPER_START.pos) >= MIN_MOVE_DISTANCE,
                max(0.0, 1.0 - math.log(ball_distance) / math.log(abs(ball - GOALKEEPER_START.pos))),
                *blocked,
                caught or any(blocked),
            )


def _generate_shot_targets(random: np.random.Generator) -> Iterator[complex]:
    """Yield shot targets, stratified over each pass through the sectors so that all passes are similarly difficult."""
    while True:
        fractions = (random.permutation(len(SECTORS)) + random.random(len(SECTORS))) / len(SECTORS)
        yield from (HALF_LENGTH + 1j * AIM_SPREAD * (2.0 * fractions - 1.0)).tolist()


@kernel
def _decide_attacker(worlds: Array[WorldModel], intents: Array[Intent], shots: Array[ShotState]) -> None:
    """Shoot if the ball is kickable, else intercept it, so that the attacker follows up rebounds."""
    world, shot = worlds[ATTACKER_INDEX], shots[0]
    if world.kickable:
        set_command_intent(
            intents[ATTACKER_INDEX],
            IntentType.BARE_KICK,
            world.me.pose.pos + shot.target_pos - world.ball.pos,
            shot.power,
        )
    else:
        set_intent(intents[ATTACKER_INDEX], IntentType.INTERCEPT, 0j)


@kernel
def _classify_shot(states: Array[SimulatorState], percepts: Array[Percept], shots: Array[ShotState]) -> int:
    """Return the ShotOutcome. It uses only trainer and sense_body data, so it also works on the official server."""
    shot, ball, body = shots[0], states[0].ball, percepts[GOALKEEPER_INDEX].body
    previous_pos, shot.previous_ball_pos = shot.previous_ball_pos, ball.pos
    shot.touched |= body.collided_with_ball or body.counters.kick > shot.initial_kick_count
    if body.counters.catch > shot.initial_catch_count:
        return (
            ShotOutcome.CAUGHT.value
            if is_in_our_penalty_area(-previous_pos, -ball.radius)
            else ShotOutcome.CONCEDED.value
        )
    if is_on_pitch(ball.pos, -ball.radius):
        return ShotOutcome.IN_PLAY.value
    displacement = ball.pos - previous_pos
    crossing_y = previous_pos.imag + displacement.imag * (HALF_LENGTH - previous_pos.real) / displacement.real
    return (
        ShotOutcome.CONCEDED.value
        if ball.pos.real > HALF_LENGTH and abs(crossing_y) < GOAL_HALF_WIDTH
        else ShotOutcome.OUT.value
    )
