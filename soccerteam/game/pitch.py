"""The pitch, in metres from the centre spot. In a team's own frame, x points at the opponents' goal."""

from cevop.jit import kernel
from soccerteam.game.geometry import clamp

TEAM_SIZE = 11
PLAYER_COUNT = 2 * TEAM_SIZE
HALF_LENGTH = 52.5
HALF_WIDTH = 34.0
PENALTY_AREA_X = 36.0  # the penalty area's front line
PENALTY_AREA_HALF_WIDTH = 20.16
GOAL_AREA_X = 47.0
GOAL_AREA_HALF_WIDTH = 9.16
GOAL_HALF_WIDTH = 7.01  # the default, for offline planning; a match uses ServerParams.goal_width
SET_PLAY_CLEARANCE = 9.15  # opponents' minimum distance from the ball at a restart
THIRD_X = 17.5  # |x| of the boundaries between the back, middle and front acting areas
THEIR_GOAL = complex(HALF_LENGTH, 0.0)
OUR_GOAL = -THEIR_GOAL


@kernel
def is_on_pitch(point: complex, margin: float) -> bool:
    """Return whether `point` is at least `margin` metres inside the lines. A negative margin extends the pitch."""
    return abs(point.real) <= HALF_LENGTH - margin and abs(point.imag) <= HALF_WIDTH - margin


@kernel
def clamp_to_pitch(point: complex, margin: float) -> complex:
    """Return the point nearest to `point` that is at least `margin` metres inside the lines."""
    x, y = HALF_LENGTH - margin, HALF_WIDTH - margin
    return complex(clamp(point.real, -x, x), clamp(point.imag, -y, y))


@kernel
def is_in_our_penalty_area(point: complex, margin: float) -> bool:
    """Return whether `point` is at least `margin` metres inside the front and side lines of our penalty area.

    Negate `point` to test the opponents' area.
    """
    return point.real <= -PENALTY_AREA_X - margin and abs(point.imag) <= PENALTY_AREA_HALF_WIDTH - margin
