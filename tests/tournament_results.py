"""Tournament results with given scores, without playing."""

from soccerteam.matches.results import MatchResult
from soccerteam.matches.statistics import STATISTIC_TITLES, MatchStatistics, TeamStatistics
from soccerteam.matches.summary import SeriesSummary
from soccerteam.tournaments.summary import TournamentSummary


def create_result(number, score, flags=(), players_acting=(11, 11)):
    """Return match `number` with `score` (None for no log), on the right side if it is even. `flags` exclude it."""
    swapped, statistics = number % 2 == 0, None
    if score:
        teams = [
            TeamStatistics(name="", **dict.fromkeys(STATISTIC_TITLES, 0) | {"goals": goals, "players_acting": count})
            for goals, count in zip(score, players_acting, strict=True)
        ]
        left, right = teams[:: -1 if swapped else 1]
        statistics = MatchStatistics(left=left, right=right, cut_short=False, steps=1, play_on_cycles=1)
    return MatchResult(number=number, seed=0, swapped=swapped, flags=list(flags), statistics=statistics)


def create_summary(scores_by_pair, **faults):
    """Return the summary of each pair's scores. A score with a third element is excluded, with that flag."""
    return TournamentSummary(
        [
            SeriesSummary(names, [create_result(number, s[:2], s[2:]) for number, s in enumerate(scores, 1)])
            for names, scores in scores_by_pair.items()
        ],
        **faults,
    )
