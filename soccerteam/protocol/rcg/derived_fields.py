"""Derives the frame fields that binary game logs lack from those that they have. Each function modifies `frames`."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from soccerteam.game.modes import LEFT, RIGHT, Mode
from soccerteam.game.params import Game
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.protocol.frame import PlayerStatus

Column = npt.NDArray[Any]
PLAYER_SIDES = np.where(np.arange(PLAYER_COUNT) < TEAM_SIZE, LEFT, RIGHT)
SCORE_FIELDS = {LEFT: "left", RIGHT: "right"}
MAX_SPEED_FACTOR = 1.25  # of the maximum speed, for noise and rounding; a larger displacement is a relocation
MAX_KICKABLE_DISTANCE = 1.25  # metres, for any player type
BODY_COUNTERS = ("kick", "dash", "turn", "catch", "move")
# These match the end of the result message, such as Left_0_3-vs-Right_0_2.
RIGHT_GOALS_PATTERN = re.compile(r"_(\d{1,4})$")
SHOOTOUT_GOALS_PATTERN = re.compile(r"_\d+_(\d{1,4})w?-vs-.*_\d+_(\d{1,4})w?$")


def derive_velocities(frames: Column, game: Game) -> None:
    """Set each velocity, in metres per cycle, to the last displacement multiplied by the decay in `game`."""
    params, player_type, players = game.params, game.types[0], frames["players"]
    for positions, velocities, max_speed, decay in (
        (frames["ball_pos"], frames["ball_vel"], params.ball_speed_max, params.ball_decay),
        (players["pos"], players["vel"], player_type.player_speed_max, player_type.player_decay),
    ):
        displacements = np.diff(positions, axis=0)
        velocities[1:] = decay * displacements * (abs(displacements) <= MAX_SPEED_FACTOR * max_speed)
    frames["ball_vel"][_find_mode_changes(frames) & ~np.isin(frames["mode"], (Mode.PLAY_ON, Mode.PENALTY_TAKEN))] = 0


def derive_kick_counters(frames: Column) -> None:
    """Count each player's successful kicks, as the server's counter does."""
    players = frames["players"]
    has_kicked = players["status"] & (PlayerStatus.KICK | PlayerStatus.KICK_FAULT) == PlayerStatus.KICK
    players["counters"]["kick"] = np.cumsum(has_kicked, axis=0)


def derive_tackle_results(frames: Column, game: Game, has_counters: bool) -> None:
    """Set the tackle counters and RED_CARD, and FOULED if the log `has_counters`. Those flags are above bit 15."""
    players, steps = frames["players"], np.arange(len(frames))[:, None]
    is_tackling = players["status"] & (PlayerStatus.TACKLE | PlayerStatus.TACKLE_FAULT) != 0
    run_lengths = steps - np.maximum.accumulate(np.where(is_tackling, -1, steps), axis=0)
    has_tackled = is_tackling & ((run_lengths - 1) % game.params.tackle_cycles == 0)  # the flags last `tackle_cycles`
    players["counters"]["tackle"] = np.cumsum(has_tackled, axis=0)
    _derive_red_cards(frames)
    if has_counters:
        _derive_fouled_flags(frames, has_tackled & (players["status"] & PlayerStatus.TACKLE_FAULT == 0), game)


def _derive_red_cards(frames: Column) -> None:
    """A player was sent off if the player leaves for good in the step of a foul call against that player's team."""
    status = frames["players"]["status"]
    is_foul_call = _find_mode_changes(frames) & (frames["mode"] == Mode.FOUL_CHARGE)
    has_left = np.logical_and.accumulate(status[::-1] == 0, axis=0)[::-1]
    for index in np.flatnonzero(has_left[-1] & ~has_left[0]):
        step = has_left[:, index].argmax()
        if is_foul_call[step] and frames["side"][step] == PLAYER_SIDES[index]:
            status[step:, index] = PlayerStatus.RED_CARD
            frames["players"]["counters"]["tackle"][step:, index] += 1  # the foul, whose flag was never shown


def _derive_fouled_flags(frames: Column, has_won_tackle: Column, game: Game) -> None:
    """A player was fouled if an opponent tackles the ball within reach, and no body command follows in the freeze."""
    players, foul_cycles = frames["players"], game.params.foul_cycles
    command_counts = np.sum([players["counters"][name] for name in (*BODY_COUNTERS, "tackle")], axis=0)
    for step, tackler in np.argwhere(has_won_tackle):
        ball_pos = frames["ball_pos"][step - 1] if step > 0 else players["pos"][0, tackler]
        is_victim = (
            (PLAYER_SIDES[tackler] != PLAYER_SIDES)
            & (abs(players["pos"][max(0, step - 1)] - ball_pos) <= MAX_KICKABLE_DISTANCE)
            & (command_counts[step] == command_counts[min(step + foul_cycles, len(frames)) - 1])
        )
        players["status"][step : step + foul_cycles, is_victim] |= PlayerStatus.FOULED


def repair_right_goals(frames: Column, team_record_steps: Sequence[int], result: str) -> None:
    """Correct the version 3 logs of rcssserver 12 to 16, which store the left team's goals for both teams.

    `team_record_steps` are the steps at which a team record changed no name, and `result` is the result message's
    score text or "". Outside a shoot-out, only such a log has these records without ever showing a lead.
    """
    is_shootout = frames["mode"] >= Mode.PENALTY_SETUP
    has_defect = any(step > 0 and not is_shootout[step - 1] for step in team_record_steps)
    if has_defect and np.array_equal(frames["left"]["goals"], frames["right"]["goals"]):
        frames["right"]["goals"] = _count_calls(frames, Mode.GOAL, RIGHT)
        if not is_shootout.any() and (match := RIGHT_GOALS_PATTERN.search(result)):
            frames["right"]["goals"][-1] = int(match[1])  # a golden goal has no play mode


def derive_shootout_scores(frames: Column, result: str) -> None:
    """Count the shoot-out's calls. The deciding attempt has no play mode, so it is read from the `result` text."""
    if not (frames["mode"] >= Mode.PENALTY_SETUP).any():
        return
    for side, field in SCORE_FIELDS.items():
        frames[field]["shootout_goals"] = _count_calls(frames, Mode.PENALTY_SCORE, side)
        frames[field]["shootout_misses"] = _count_calls(frames, Mode.PENALTY_MISS, side)
    if len(frames) > 1 and frames["mode"][-1] == Mode.TIME_OVER and frames["side"][-2] in SCORE_FIELDS:
        side, match = int(frames["side"][-2]), SHOOTOUT_GOALS_PATTERN.search(result)
        score = frames[SCORE_FIELDS[side]][-1:]
        if match and frames["mode"][-2] not in (Mode.PENALTY_SCORE, Mode.PENALTY_MISS):
            has_scored = int(match[1 if side == LEFT else 2]) > score["shootout_goals"][0]
            score["shootout_goals" if has_scored else "shootout_misses"] += 1


def _find_mode_changes(frames: Column) -> Column:
    modes = frames[["mode", "side"]]
    return np.append(False, modes[1:] != modes[:-1])


def _count_calls(frames: Column, mode: Mode, side: int) -> Column:
    """Return the number of changes to `mode` for `side`, up to each step."""
    return np.cumsum(_find_mode_changes(frames) & (frames["mode"] == mode) & (frames["side"] == side))
