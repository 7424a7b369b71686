"""Ball touches from a game log, as noise-free inputs of the pass model and the field evaluator."""

from typing import Annotated

import numpy as np

from cevop.jit import kernel
from cevop.model import Floats
from soccerteam.analysis.touches import MIN_PASS_DISTANCE, find_touches
from soccerteam.core.records import Array, Record, allocate, as_numpy, new
from soccerteam.game.geometry import norm
from soccerteam.game.modes import LEFT, NEUTRAL, Mode
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.protocol.frame import NO_PLAYER, Frame, PlayerStatus
from soccerteam.protocol.gamelog import GameLog
from soccerteam.strategies.config import PlayConfig
from soccerteam.strategies.evaluation.ball_trajectory import (
    BallTrajectory,
    estimate_kick_success,
    find_first_receiver,
    predict_trajectory,
)
from soccerteam.strategies.evaluation.field_evaluator import compute_loss_cost, evaluate_state
from soccerteam.world.intercept_table import update_intercept_table
from soccerteam.world.world_model import NO_PLAYER_INDEX, ReachModel, WorldModel

TACKLE_FROZEN_CYCLES = 5  # cycles; an estimate, since a log has the tackle flag but not the remaining time
ALL_TEAMMATES_MASK = (1 << TEAM_SIZE) - 1
LABEL_NOISE = 0.01  # probability that a pass's outcome contradicts the interception model


class TouchSample(Record):
    """One touch, in the frame of the team that made it, whose players come first."""

    reach_models: Annotated[Array[ReachModel], PLAYER_COUNT]
    their_keeper: int
    ball: complex
    vel: complex  # the ball's velocity after the touch, in metres per cycle
    player: int
    side: int
    step: int  # index into the log's frames
    is_pass: bool  # in open play, and a teammate could reach the ball before the kicker
    receive_step: int  # cycles until that teammate reaches it
    kept_possession: bool  # the next touch was by the same team, and uncontested


class SampleContext(Record):
    """The world model, config and scratch trajectory with which samples are evaluated."""

    world: WorldModel
    play_config: PlayConfig
    trajectory: BallTrajectory


def extract_touch_samples(log: GameLog) -> Array[TouchSample]:
    """Return a sample for each touch in `log` that only one team made."""
    touches, frames = find_touches(log), as_numpy(log.frames)
    samples = as_numpy(allocate(TouchSample, len(touches.step)))
    samples["step"], samples["side"], samples["player"] = touches.step, touches.side, touches.player % TEAM_SIZE
    samples["ball"] = touches.start_pos * touches.side
    samples["vel"] = (frames["ball_pos"][touches.step] - touches.start_pos) * touches.side
    samples["kept_possession"] = np.roll(touches.side, -1) == touches.side
    is_open_play = frames["mode"][touches.step - 1] == Mode.PLAY_ON
    has_other_receiver = (touches.receiver != NO_PLAYER) & (touches.receiver != touches.player)
    samples["is_pass"] = is_open_play & has_other_receiver & ~touches.shot
    uncontested: Array[TouchSample] = samples[touches.side != NEUTRAL]
    # The default play config gives receivers no time margin.
    _complete_samples(log.frames, new(SampleContext, world={"game": log.game}), uncontested)
    return uncontested


@kernel
def _complete_samples(frames: Array[Frame], context: SampleContext, samples: Array[TouchSample]) -> None:
    world, trajectory = context.world, context.trajectory
    for sample in samples:
        _load_frame(frames[sample.step - 1], sample.side, world)
        sample.their_keeper = world.their_goalie_index
        for i in range(PLAYER_COUNT):
            sample.reach_models[i] = world.intercept_table.reach_models[i]
        last_step = predict_trajectory(world, trajectory, sample.ball, sample.vel)
        receiver, sample.receive_step = find_first_receiver(
            world, context.play_config.risk, trajectory, last_step, ALL_TEAMMATES_MASK, 0.0
        )
        is_long_enough = norm(trajectory.positions[sample.receive_step] - sample.ball) >= MIN_PASS_DISTANCE
        sample.is_pass &= is_long_enough and receiver != NO_PLAYER_INDEX and receiver != sample.player


@kernel
def _load_frame(frame: Frame, side: int, world: WorldModel) -> None:
    """Load `frame` into `world` in the frame of `side`. As in a match, the player types are unknown."""
    for i, track in enumerate(world.players):
        logged_player = frame.players[(i + (0 if side == LEFT else TEAM_SIZE)) % PLAYER_COUNT]
        track.pos, track.vel = logged_player.pos * side, logged_player.vel * (side / world.game.types[0].player_decay)
        track.body, track.body_age, track.age = logged_player.body + (0.0 if side == LEFT else 180.0), 0, 0
        track.frozen_cycles = TACKLE_FROZEN_CYCLES if logged_player.status & PlayerStatus.TACKLE.value else 0
        if i >= TEAM_SIZE and logged_player.status & PlayerStatus.GOALIE.value:
            world.their_goalie_index = i
    world.me.effort = world.game.types[0].effort_max
    update_intercept_table(world)


@kernel
def _load_sample(sample: TouchSample, world: WorldModel) -> None:
    world.their_goalie_index = sample.their_keeper
    for i in range(TEAM_SIZE, PLAYER_COUNT):
        world.intercept_table.reach_models[i] = sample.reach_models[i]


@kernel
def predict_pass_success(passes: Array[TouchSample], context: SampleContext, probabilities: Floats) -> None:
    """Write to `probabilities` the success probability of each of `passes`, under the risk model of `context`."""
    for index, sample in enumerate(passes):
        _load_sample(sample, context.world)
        predict_trajectory(context.world, context.trajectory, sample.ball, sample.vel)
        probability, _ = estimate_kick_success(
            context.world, context.play_config.risk, context.trajectory, sample.receive_step, 0.0, 0.1 * LABEL_NOISE
        )
        probabilities[index] = LABEL_NOISE + (1.0 - 2.0 * LABEL_NOISE) * probability


@kernel
def evaluate_samples(samples: Array[TouchSample], is_ours: Array[bool], context: SampleContext, values: Floats) -> None:
    """Write to `values` each sample's value in goals for one team, which has the ball where `is_ours` is true.

    That is the state value in possession, and otherwise the negated cost of losing the ball there.
    """
    for index, sample in enumerate(samples):
        if is_ours[index]:
            _load_sample(sample, context.world)
            values[index] = evaluate_state(context.world, context.play_config.field_evaluator, sample.ball, 0)
        else:
            values[index] = -compute_loss_cost(context.play_config.field_evaluator, -sample.ball)
