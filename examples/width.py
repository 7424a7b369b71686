"""A criterion that makes plans use both wings:  soccerteam plan 100 --criterion examples.width:width -o wide.kb"""

import numpy as np

from cevop.model import Floats
from soccerteam.planning.batch import Batch
from soccerteam.planning.criteria import criterion


@criterion("offensive_players")
def width(batch: Batch) -> Floats:
    """Return a score for each row of `batch`: 1 or more if the outfield attackers span at least 55 m in y."""
    spread: Floats = np.ptp(batch.attackers.imag, axis=1)
    return spread / 55
