"""World model errors: the beliefs in full traces, compared with the game log of the same match."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from soccerteam.agents.trace import Trace
from soccerteam.core.records import as_numpy
from soccerteam.game.modes import LEFT, Mode
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.protocol.gamelog import GameLog

MAX_BALL_DISTANCE, MAX_OPPONENT_DISTANCE = 10.0, 20.0  # metres from the observer


class BeliefErrors(NamedTuple):
    """Mean errors over every play_on cycle of every player, in metres or metres per cycle."""

    own_position: float
    near_ball: float
    near_ball_velocity: float
    near_opponents: float  # from each true opponent position to the nearest of the eleven estimates


def belief_errors(log: GameLog, traces: Sequence[Trace]) -> BeliefErrors:
    """Return the mean errors of the estimates in the full `traces`, with `log` as ground truth."""
    samples = [_compute_trace_errors(log, trace) for trace in traces]
    return BeliefErrors(*(float(np.concatenate(column).mean()) for column in zip(*samples, strict=True)))


def _compute_trace_errors(log: GameLog, trace: Trace) -> tuple[np.ndarray, ...]:
    frames, decisions = as_numpy(log.frames), as_numpy(trace.notes)
    frames, is_play_on = frames[frames["mode"] == Mode.PLAY_ON], decisions["mode"] == Mode.PLAY_ON
    _, frame_indices, belief_indices = np.intersect1d(
        frames["time"], decisions["time"][is_play_on], return_indices=True
    )
    frames, beliefs = frames[frame_indices], as_numpy(trace.thoughts)[is_play_on][belief_indices]
    players = np.roll(frames["players"]["pos"], 0 if trace.side == LEFT else TEAM_SIZE, axis=1) * trace.side
    self_pos, ball, opponents = players[:, trace.number - 1], frames["ball_pos"] * trace.side, players[:, TEAM_SIZE:]
    is_ball_near = abs(ball - self_pos) < MAX_BALL_DISTANCE
    opponent_errors = abs(opponents[:, :, None] - beliefs["players"][:, None, TEAM_SIZE:]).min(axis=2)
    return (
        abs(beliefs["players"][:, trace.number - 1] - self_pos),
        abs(beliefs["ball"] - ball)[is_ball_near],
        abs(beliefs["ball_vel"] - frames["ball_vel"] * trace.side)[is_ball_near],
        opponent_errors[abs(opponents - self_pos[:, None]) < MAX_OPPONENT_DISTANCE],
    )
