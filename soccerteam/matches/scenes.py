"""Scenes: the frames of a game log from which a rollout can start, and who has the ball in them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from cevop.jit import kernel
from soccerteam.core.records import Array, Record, allocate, as_numpy, get_dtype
from soccerteam.game.geometry import norm, norm2
from soccerteam.game.modes import LEFT, RIGHT, Mode, is_fault, is_restart
from soccerteam.game.pitch import HALF_LENGTH, PLAYER_COUNT, TEAM_SIZE, is_in_our_penalty_area, is_on_pitch
from soccerteam.protocol.frame import Frame, PlayerStatus
from soccerteam.protocol.gamelog import read_log
from soccerteam.strategies.set_plays.restarts import CATCH_RESTART_POSITION

Frames = npt.NDArray[Any]  # of `Frame`
BALL_DECAY = 0.94
RACE_HORIZON = 30  # cycles
RACE_REACH = 1.0  # metres
RACE_SPEED = 0.9  # metres per cycle
RACE_DELAY = 1  # cycles before a player runs
RESTART_LEAD = 10.0  # metres; the lead that stands for certain possession
MAX_HELD_BALL_DISTANCE = 1.5  # metres between a goalie and a caught ball


class Possession(Record):
    """Who plays the ball next in a frame, by a race of all players at one speed."""

    side: int
    mode: int  # PLAY_ON, or the restart that is due; an indirect free kick counts as FREE_KICK
    next_touch: complex  # in the server's frame; beyond the goal line for a shot that nobody reaches
    lead: float  # metres by which the nearest opponent is farther from `next_touch`
    is_held: bool  # by a goalie, after a catch


@kernel
def _compute_team_distance(frame: Frame, first_index: int, point: complex) -> float:
    min_distance2 = 1e9
    for i in range(first_index, first_index + TEAM_SIZE):
        min_distance2 = min(min_distance2, norm2(frame.players[i].pos + frame.players[i].vel - point))
    return float(np.sqrt(min_distance2))


@kernel
def update_possession(frame: Frame, possession: Possession) -> None:
    """Fill `possession` for `frame`. After a goal or a fault, it describes the restart that follows."""
    ball, vel = frame.ball_pos, frame.ball_vel
    possession.mode, possession.lead, possession.is_held = Mode.PLAY_ON, RESTART_LEAD, False
    if frame.mode == Mode.GOAL:
        possession.side, possession.mode, ball = -frame.side, Mode.KICK_OFF, 0j
    elif is_fault(frame.mode):
        possession.side, possession.mode = -frame.side, Mode.FREE_KICK
    elif is_restart(frame.mode):
        possession.side = frame.side
        possession.mode = Mode.FREE_KICK.value if frame.mode == Mode.INDIRECT_FREE_KICK else frame.mode
        goalie = frame.players[0 if frame.side == LEFT else TEAM_SIZE]
        if frame.mode == Mode.FREE_KICK and is_in_our_penalty_area(ball * frame.side, -MAX_HELD_BALL_DISTANCE):
            possession.is_held = norm(goalie.pos - ball) < MAX_HELD_BALL_DISTANCE
            ball = CATCH_RESTART_POSITION * frame.side if possession.is_held else ball
    else:
        left_distance = right_distance = 0.0
        for cycle in range(RACE_HORIZON):
            left_distance = _compute_team_distance(frame, 0, ball)
            right_distance = _compute_team_distance(frame, TEAM_SIZE, ball)
            reach = RACE_REACH + RACE_SPEED * max(0, cycle - RACE_DELAY)
            if min(left_distance, right_distance) < reach or not is_on_pitch(ball, 0.0):
                break
            ball, vel = ball + vel, vel * BALL_DECAY
        possession.side = LEFT if left_distance < right_distance else RIGHT
        possession.lead = abs(left_distance - right_distance)
        if abs(ball.real) > HALF_LENGTH:
            possession.side = LEFT if ball.real > 0.0 else RIGHT
    possession.next_touch = ball


@kernel
def _update_possessions(frames: Array[Frame], possessions: Array[Possession]) -> None:
    for i in range(len(frames)):
        update_possession(frames[i], possessions[i])


def find_possessions(frames: Frames) -> npt.NDArray[Any]:
    """Return the `Possession` of each of `frames`."""
    possessions = allocate(Possession, len(frames))
    _update_possessions(frames, possessions)
    return as_numpy(possessions)


def extract_scenes(frames: Frames) -> Frames:
    """Return those of a log's `frames` that begin a restart or follow a kick in open play, with all 22 players present.

    Each is rotated so that the team with the ball is on the left. A log of scenes gives the same scenes again.
    """
    status, mode = frames["players"]["status"], frames["mode"]
    is_new_mode = (np.diff(mode, prepend=-1) != 0) | (abs(np.diff(frames["time"], prepend=0)) > 1)
    is_kick = (status & (PlayerStatus.KICK | PlayerStatus.KICK_FAULT) == PlayerStatus.KICK).any(axis=1)
    is_scene = np.where(mode == Mode.PLAY_ON, is_kick, is_new_mode & np.isin(mode, list(filter(is_restart, Mode))))
    scenes = frames[is_scene & (status & PlayerStatus.PRESENT != 0).all(axis=1)]
    possessions = find_possessions(scenes)
    is_rotated = possessions["side"] == RIGHT
    scenes[is_rotated] = _rotate_frames(scenes[is_rotated])
    return np.asarray(scenes[(abs(possessions["next_touch"].real) <= HALF_LENGTH) | (scenes["mode"] != Mode.PLAY_ON)])


def _rotate_frames(frames: Frames) -> Frames:
    """Return `frames` with the teams' sides exchanged."""
    rotated = frames.copy()
    rotated["left"], rotated["right"] = frames["right"], frames["left"]
    players = rotated["players"]
    players[...] = np.roll(frames["players"], PLAYER_COUNT // 2, axis=1)
    for column in (rotated["side"], rotated["ball_pos"], rotated["ball_vel"], players["pos"], players["vel"]):
        column *= -1
    players["body"] = players["body"] % 360.0 - 180.0
    return rotated


def thin_open_play(scenes: Frames, max_count: int) -> Frames:
    """Return `scenes` with all restarts, and at most `max_count` evenly spaced scenes of open play."""
    open_play, is_kept = np.flatnonzero(scenes["mode"] == Mode.PLAY_ON), scenes["mode"] != Mode.PLAY_ON
    is_kept[open_play[:: max(1, -(-len(open_play) // max_count))]] = True
    return np.asarray(scenes[is_kept])


def read_scenes(paths: Sequence[Path], max_open_play_count: int = 1000) -> Frames:
    """Return the scenes of the game logs at `paths`, with at most `max_open_play_count` of open play from each."""
    parts = [thin_open_play(extract_scenes(as_numpy(read_log(path).frames)), max_open_play_count) for path in paths]
    return np.frombuffer(bytearray().join(part.tobytes() for part in parts), get_dtype(Frame))
