"""The reference value of possession at the end of a trial. It is fixed, so that tuning cannot inflate it."""

import numpy as np
import numpy.typing as npt

from soccerteam.game.pitch import THEIR_GOAL


def compute_reference_value(ball: npt.ArrayLike) -> npt.NDArray[np.float64]:
    """Return the value in goals of possession at `ball`, in metres, for the team that attacks towards +x.

    The coefficients were fitted by temporal-difference learning to 250 matches of self-play.
    """
    to_goal = THEIR_GOAL - np.asarray(ball)
    distance = np.hypot(to_goal.real, 1.3 * to_goal.imag)
    return np.asarray(0.144 - 0.0016 * to_goal.real + 0.5 * np.exp(-((distance / 20.0) ** 2)))
