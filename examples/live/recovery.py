"""Measure how fast the forecast recovers after a change of formation. Run `python -m examples.live.recovery`.

Two forecasters predict the same cycles. Before the change, one observed the old formation and the other the new one.
"""

import dataclasses

import msgspec
import numpy as np

from cevop.model import Floats
from soccerteam.agents.config import CoachConfig, CoachRule, RuleCondition
from soccerteam.agents.team import Team
from soccerteam.analysis.confidence import compute_ratio_margin
from soccerteam.core.records import as_numpy
from soccerteam.game.modes import RIGHT
from soccerteam.matches.entrants import read_team
from soccerteam.matches.in_process import FULL_TIME_PARAMS, simulate_match
from soccerteam.protocol.gamelog import GameLog
from soccerteam.protocol.global_view import GLOBAL_VIEW_INTERVAL
from soccerteam.reports.forecast import scout_team
from soccerteam.reports.forecast_errors import HORIZONS

OLD_DISTRIBUTION, NEW_DISTRIBUTION = (4, 3, 3), (7, 2, 1)
CHANGE_CYCLE = 2010  # when the opponents' coach sends the change
ADVICE_DELAY = 50  # cycles until the players receive it
WINDOW_CYCLES, WINDOW_COUNT = 100, 6


def create_opponent(change_cycle: int) -> Team:
    """Return a team that switches from OLD_DISTRIBUTION to NEW_DISTRIBUTION at `change_cycle`."""
    team = read_team("wings")
    rules = [
        CoachRule(RuleCondition(time_at_least=change_cycle), NEW_DISTRIBUTION),
        CoachRule(distribution=OLD_DISTRIBUTION),
    ]
    return dataclasses.replace(team, config=msgspec.structs.replace(team.config, coach=CoachConfig(rules)))


def compute_errors_after_change(before: GameLog, after: GameLog) -> Floats:
    """Return errors by [window, horizon] on log `after`, for a forecaster fitted on `before` until the change."""
    old_frames, new_frames = as_numpy(before.frames), as_numpy(after.frames)
    old_frames = old_frames[old_frames["time"] < CHANGE_CYCLE + ADVICE_DELAY]
    new_frames = new_frames[new_frames["time"] >= CHANGE_CYCLE + ADVICE_DELAY]
    old_frames = old_frames[len(old_frames) % GLOBAL_VIEW_INTERVAL :]
    scouted = scout_team(dataclasses.replace(after, frames=np.concatenate([old_frames, new_frames])), RIGHT)
    window_index = (as_numpy(scouted.observations)["time"] - CHANGE_CYCLE - ADVICE_DELAY) // WINDOW_CYCLES
    return np.array([np.nansum(scouted.errors[0, window_index == k], axis=(0, 2)) for k in range(WINDOW_COUNT)])


def compare_forecasters(seed: int) -> Floats:
    """Return the errors for `seed` of the forecaster fitted on the old formation, then of that fitted on the new."""
    team, one_half = read_team("team"), {**FULL_TIME_PARAMS, "nr_normal_halfs": 1}
    changing_log, unchanging_log = (
        simulate_match(team, create_opponent(change_cycle), seed, one_half).log for change_cycle in (CHANGE_CYCLE, 0)
    )
    return np.array(
        [
            compute_errors_after_change(changing_log, changing_log),
            compute_errors_after_change(unchanging_log, changing_log),
        ]
    )


if __name__ == "__main__":
    adapting_errors, reference_errors = np.array([compare_forecasters(seed) for seed in range(200, 230)]).swapaxes(0, 1)
    excess = adapting_errors.sum(axis=0) / reference_errors.sum(axis=0) - 1.0
    for k in range(WINDOW_COUNT):
        margins = list(map(compute_ratio_margin, adapting_errors[:, k].T, reference_errors[:, k].T))
        cells = (f"{excess[k, h]:+.1%} ± {margins[h]:.1%} at {cycles}" for h, cycles in enumerate(HORIZONS))
        print(f"cycles {k * WINDOW_CYCLES} to {(k + 1) * WINDOW_CYCLES}:", ", ".join(cells))
