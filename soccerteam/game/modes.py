"""Play modes. The side that a mode refers to is stored separately, as LEFT, RIGHT or NEUTRAL."""

from enum import IntEnum

from cevop.jit import kernel

# A side is also the factor that converts a point between the server frame and that team's frame.
LEFT, NEUTRAL, RIGHT = 1, 0, -1


class Mode(IntEnum):
    """A play mode. Its side is the kicking team for a restart, the offender for a fault and the scorer for a goal."""

    BEFORE_KICK_OFF = 0
    TIME_OVER = 1
    PLAY_ON = 2
    DROP_BALL = 3
    # Restarts (set plays): the clock runs and one side may kick.
    KICK_OFF = 4
    KICK_IN = 5
    FREE_KICK = 6
    INDIRECT_FREE_KICK = 7
    CORNER_KICK = 8
    GOAL_KICK = 9
    GOAL = 10
    # Faults: the clock is stopped, and then the other side restarts.
    OFFSIDE = 11
    FOUL_CHARGE = 12
    BACK_PASS = 13
    FREE_KICK_FAULT = 14
    CATCH_FAULT = 15
    ILLEGAL_DEFENSE = 16
    # The penalty shoot-out.
    PENALTY_SETUP = 17
    PENALTY_READY = 18
    PENALTY_TAKEN = 19
    PENALTY_MISS = 20
    PENALTY_SCORE = 21


@kernel
def is_restart(mode: int) -> bool:
    """Return whether `mode` is a set play, from KICK_OFF to GOAL_KICK."""
    return Mode.KICK_OFF <= mode <= Mode.GOAL_KICK


@kernel
def is_fault(mode: int) -> bool:
    """Return whether `mode` is an infringement, from OFFSIDE to ILLEGAL_DEFENSE."""
    return Mode.OFFSIDE <= mode <= Mode.ILLEGAL_DEFENSE


@kernel
def is_shootout(mode: int) -> bool:
    """Return whether `mode` belongs to the penalty shoot-out."""
    return mode >= Mode.PENALTY_SETUP
