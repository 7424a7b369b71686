"""The names and ids of play modes in monitor messages and game logs."""

from enum import IntEnum

from soccerteam.game.modes import LEFT, NEUTRAL, RIGHT, Mode
from soccerteam.protocol.messages import SIDE_LETTERS, parse_referee_message


class TrainerMode(IntEnum):
    """The play modes that only a trainer or a monitor sets. The values are negative, so none equals a `Mode`."""

    FIRST_HALF_OVER = -1
    PAUSE = -2
    HUMAN_JUDGE = -3
    PENALTY_KICK = -4
    FOUL_PUSH = -5
    FOUL_MULTIPLE_ATTACK = -6
    FOUL_BALLOUT = -7


# For a mode with a side, this is the left team's id. The right team's id is one greater.
PLAY_MODE_IDS: dict[int, int] = {
    Mode.BEFORE_KICK_OFF: 1,
    Mode.TIME_OVER: 2,
    Mode.PLAY_ON: 3,
    Mode.KICK_OFF: 4,
    Mode.KICK_IN: 6,
    Mode.FREE_KICK: 8,
    Mode.CORNER_KICK: 10,
    Mode.GOAL_KICK: 12,
    Mode.GOAL: 14,
    Mode.DROP_BALL: 16,
    Mode.OFFSIDE: 17,
    TrainerMode.PENALTY_KICK: 19,
    TrainerMode.FIRST_HALF_OVER: 21,
    TrainerMode.PAUSE: 22,
    TrainerMode.HUMAN_JUDGE: 23,
    Mode.FOUL_CHARGE: 24,
    TrainerMode.FOUL_PUSH: 26,
    TrainerMode.FOUL_MULTIPLE_ATTACK: 28,
    TrainerMode.FOUL_BALLOUT: 30,
    Mode.BACK_PASS: 32,
    Mode.FREE_KICK_FAULT: 34,
    Mode.CATCH_FAULT: 36,
    Mode.INDIRECT_FREE_KICK: 38,
    Mode.PENALTY_SETUP: 40,
    Mode.PENALTY_READY: 42,
    Mode.PENALTY_TAKEN: 44,
    Mode.PENALTY_MISS: 46,
    Mode.PENALTY_SCORE: 48,
    Mode.ILLEGAL_DEFENSE: 50,
}


def _has_side(mode: int) -> bool:
    return mode >= Mode.KICK_OFF or mode <= TrainerMode.PENALTY_KICK


def format_play_mode(mode: int, side: int) -> str:
    """Return the server's name for `mode` and `side`, such as play_on or kick_in_l."""
    name = (Mode(mode) if mode >= 0 else TrainerMode(mode)).name.lower()
    return f"{name}_{SIDE_LETTERS[side]}" if _has_side(mode) and side != NEUTRAL else name


def get_play_mode_id(mode: int, side: int) -> int:
    """Return the monitor protocol's id for `mode` and `side`."""
    return PLAY_MODE_IDS[mode] + int(_has_side(mode) and side < 0)


# (mode, side) for every name that rcssserver 19 has, and the name for every id.
PLAY_MODES_BY_NAME = {
    format_play_mode(mode, side): (int(mode), side)
    for mode in PLAY_MODE_IDS
    for side in ((LEFT, RIGHT) if _has_side(mode) else (NEUTRAL,))
}
PLAY_MODE_NAMES = {get_play_mode_id(*mode): name for name, mode in PLAY_MODES_BY_NAME.items()}


def parse_play_mode(name: str) -> tuple[Mode, int]:
    """Return (mode, side) for `name`. A `TrainerMode`, such as pause, or an unknown name gives BEFORE_KICK_OFF."""
    message = parse_referee_message(name)
    return (message[0], message[1]) if message and isinstance(message[0], Mode) else (Mode.BEFORE_KICK_OFF, NEUTRAL)
