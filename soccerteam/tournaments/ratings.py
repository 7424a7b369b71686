"""Bradley-Terry ratings on the Elo scale. They are fitted to the totals, so the order of the matches is irrelevant.

The fit is whr's, with all matches at one time step. Libraries that need SciPy are avoided: wherever SciPy is installed,
numba imports it, which slows the start of every team.
"""

import itertools
import logging
from statistics import fmean

from soccerteam.tournaments.standings import HeadToHead

MEAN_RATING = 1500.0
ITERATION_COUNT = 500  # a fixed count bounds the run time; the error is then under 0.1 rating points
PRIOR_DRAW_COUNT = 2  # of each team against a fixed rating, so that winning every match gives a finite rating


def compute_ratings(head_to_head: HeadToHead) -> dict[str, float]:
    """Return the rating of each team in `head_to_head` that has played a match. A draw counts as half a win."""
    try:
        import whr
    except ModuleNotFoundError:
        logging.getLogger(__name__).warning("Ratings need whr: pip install whr")
        return {}
    model = whr.Base(virtual_games=PRIOR_DRAW_COUNT)
    for name, opponent in itertools.combinations(sorted(head_to_head), 2):
        record = head_to_head[name][opponent]
        for outcome in "B" * record.wins + "D" * record.draws + "W" * record.losses:  # `name` is Black
            model.create_game(name, opponent, outcome, time_step=0)
    model.iterate(ITERATION_COUNT)
    ratings = {name: history[0][1] for name, history in model.get_ordered_ratings()}
    return {name: round(MEAN_RATING + rating - fmean(ratings.values()), 1) for name, rating in ratings.items()}
