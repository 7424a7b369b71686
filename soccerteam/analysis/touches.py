"""Ball touches in a match, and their outcomes. docs/analyse.md defines the terms."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from soccerteam.core.records import as_numpy
from soccerteam.game.modes import LEFT, NEUTRAL, RIGHT, Mode
from soccerteam.game.pitch import HALF_LENGTH, TEAM_SIZE, THEIR_GOAL
from soccerteam.protocol.frame import NO_PLAYER, PlayerStatus
from soccerteam.protocol.gamelog import GameLog

Column = npt.NDArray[Any]
MIN_PASS_DISTANCE = 3.0  # metres; a ball lost within a shorter distance is not a pass
MAX_SHOT_DISTANCE = 30.0  # metres from the centre of the goal
MAX_SHOT_MISS = 5.0  # metres wide of a post


@dataclass(frozen=True)
class Touches:
    """Arrays with one element per touch, in time order. Positions are in metres, in the server's frame."""

    step: Column  # index of the frame that shows the touch
    player: Column
    side: Column  # NEUTRAL if both teams touched the ball in that step
    start_pos: Column  # ball position before the touch
    end_pos: Column  # ball position at the next touch or stoppage
    receiver: Column  # the next player to touch the ball before a stoppage, or NO_PLAYER
    caught: Column
    scored: Column  # the next event was a goal for `side`
    shot: Column
    on_target: Column
    saved: Column
    passed: Column
    completed: Column
    lost: Column


def find_touches(log: GameLog) -> Touches:
    """Return every successful kick, tackle and catch in `log`, classified by the event that follows it."""
    frames = as_numpy(log.frames)
    mode, ball, status = frames["mode"], frames["ball_pos"], np.ascontiguousarray(frames["players"]["status"])
    touching = _detect_touches(status, frames["players"]["counters"]["tackle"]) & (mode < Mode.PENALTY_SETUP)[:, None]
    step = np.flatnonzero(touching.any(axis=1))
    player = _select_touching_player(touching[step], status[step])
    side = LEFT * touching[step, :TEAM_SIZE].any(axis=1) + RIGHT * touching[step, TEAM_SIZE:].any(axis=1)
    caught = _has_succeeded(status[step, player], PlayerStatus.CATCH, PlayerStatus.CATCH_FAULT)
    side = np.where(caught, np.where(player < TEAM_SIZE, LEFT, RIGHT), side)
    kicked = _has_succeeded(status[step, player], PlayerStatus.KICK, PlayerStatus.KICK_FAULT) & (side != NEUTRAL)

    # A touch is followed by another touch or a stoppage. A catch precedes the stoppage that it causes.
    stoppages = np.append(_find_stoppages(mode), len(frames))
    stoppage_step, next_step = stoppages[np.searchsorted(stoppages, step)], _shift_left(step, len(frames))
    received = (next_step < stoppage_step) | (next_step == stoppage_step) & _shift_left(caught, False)
    receiver = np.where(received, _shift_left(player, NO_PLAYER), NO_PLAYER)
    start, end = ball[step - 1], ball[np.maximum(np.minimum(stoppage_step, next_step) - 1, step)]
    stoppage = frames[["mode", "side"]][np.minimum(stoppage_step, len(frames) - 1)]
    scored = ~received & (stoppage_step < len(frames)) & (stoppage["mode"] == Mode.GOAL) & (stoppage["side"] == side)
    conceded = ~received & (stoppage["mode"] == Mode.GOAL) & ~scored

    next_side = _shift_left(side, NEUTRAL)
    retained = received & (next_side == side)
    goal_line_offset = _predict_goal_line_offset(start * side, ball[step] * side, frames["ball_vel"][step] * side, log)
    post_y = 0.5 * log.game.params.goal_width
    shot = scored | ~retained & ~caught & (goal_line_offset <= post_y + MAX_SHOT_MISS)
    on_target = scored | shot & (goal_line_offset <= post_y)
    to_goalie = _shift_left(status[step, player] & PlayerStatus.GOALIE != 0, False)
    saved = on_target & received & to_goalie & ~_shift_left(conceded, False)
    released = kicked & ~shot & (receiver != player)
    completed = released & retained
    passed = completed | released & (abs(end - start) >= MIN_PASS_DISTANCE)
    play_continues = received | ~np.isin(stoppage["mode"], (Mode.GOAL, Mode.KICK_OFF, Mode.BEFORE_KICK_OFF))
    lost = (side != NEUTRAL) & (_find_next_possession(side) == -side) & ~shot & play_continues
    return Touches(
        step, player, side, start, end, receiver, caught, scored, shot, on_target, saved, passed, completed, lost
    )


def _has_succeeded(status: Column, attempt_bit: PlayerStatus, fault_bit: PlayerStatus) -> Column:
    return np.asarray(status & (attempt_bit | fault_bit) == attempt_bit)


def _detect_touches(status: Column, tackle_counts: Column) -> Column:
    """Return a mask indexed [step, player]. The tackle bit stays set while a player is frozen, so use the counter."""
    tackled = (np.diff(tackle_counts, axis=0, prepend=tackle_counts[:1]) > 0) & (
        status & PlayerStatus.TACKLE_FAULT == 0
    )
    kicked = _has_succeeded(status, PlayerStatus.KICK, PlayerStatus.KICK_FAULT)
    touching: Column = tackled | kicked | _has_succeeded(status, PlayerStatus.CATCH, PlayerStatus.CATCH_FAULT)
    touching[0] = False  # no earlier frame gives the ball's start position
    return touching


def _select_touching_player(touching: Column, status: Column) -> Column:
    """Return one player index per step. A catch takes priority over any other touch."""
    return np.asarray(
        np.argmax(touching * (1 + _has_succeeded(status, PlayerStatus.CATCH, PlayerStatus.CATCH_FAULT)), axis=1)
    )


def _find_stoppages(mode: Column) -> Column:
    """Return the steps at which the referee stops play."""
    return np.flatnonzero((mode[1:] != mode[:-1]) & (mode[1:] != Mode.PLAY_ON)) + 1


def _shift_left(values: Column, fill_value: int) -> Column:
    return np.append(values, fill_value)[1:]


def _find_next_possession(side: Column) -> Column:
    """Return the side of the next uncontested touch after each touch."""
    uncontested = np.flatnonzero(side != NEUTRAL)
    return np.append(side[uncontested], NEUTRAL)[np.searchsorted(uncontested, np.arange(len(side)), side="right")]


def _predict_goal_line_offset(start: Column, pos: Column, vel: Column, log: GameLog) -> Column:
    """Return |y| at which an untouched ball would cross the goal line, or infinity. Inputs use the kicker's frame."""
    goal_line_distance = HALF_LENGTH - pos.real
    reaches = (vel.real > 0) & (vel.real > goal_line_distance * (1.0 - log.game.params.ball_decay))
    reaches &= abs(THEIR_GOAL - start) <= MAX_SHOT_DISTANCE
    return np.where(reaches, abs(pos.imag + goal_line_distance * vel.imag / np.where(reaches, vel.real, 1.0)), np.inf)
