"""The summary page of a series of matches."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from urllib.parse import quote

import msgspec

from soccerteam.matches.statistics import MatchStatistics, TeamStatistics, get_available_titles
from soccerteam.web.page_writer import write_page


class SeriesPageEntry(msgspec.Struct, frozen=True, kw_only=True):
    """One match of a series."""

    number: int
    statistics: MatchStatistics | None  # None if the match produced no log
    swapped: bool = False  # the series' first team played on the right
    flag: str = ""  # the match's flags, joined
    completed: bool = False  # reached full time with 22 players, so it counts even with a flag
    page: str = ""  # path of the match page, relative to the summary page

    @property
    def is_counted(self) -> bool:
        """Whether the match is included in the aggregates."""
        return self.statistics is not None and (self.completed or not self.flag)


def write_series_page(
    path: Path,
    names: tuple[str, str],
    entries: Sequence[SeriesPageEntry],
    margin: float | None,
    force: bool = False,
    notes: Sequence[str] = (),
) -> None:
    """Write the summary of `entries` to `path`, with `notes` shown above the aggregates.

    `margin` is the half-width of the goal difference's 95% confidence interval, or None with too few matches.
    """
    matches = [
        {
            "number": entry.number,
            "teams": _get_team_statistics(entry),
            "swapped": entry.swapped,
            "flag": entry.flag,
            "isCounted": entry.is_counted,
            "link": f"./{quote(entry.page)}" if entry.page else None,
        }
        for entry in entries
    ]
    counted = [_get_team_statistics(entry) for entry in entries if entry.is_counted]
    titles = get_available_titles(*(entry.statistics for entry in entries if entry.statistics))
    means = [
        {name: fmean(getattr(team, name) for team in teams) for name in titles} for teams in zip(*counted, strict=True)
    ]
    data = {
        "names": names,
        "matches": matches,
        "means": means,
        "margin": margin,
        "titles": titles,
        "notes": notes,
    }
    write_page(path, f"{names[0]} against {names[1]}", ("figures", "chart", "series"), data, force)


def _get_team_statistics(entry: SeriesPageEntry) -> tuple[TeamStatistics, ...]:
    """Return both teams' statistics, in the order of the series."""
    if entry.statistics is None:
        return ()
    return (entry.statistics.left, entry.statistics.right)[:: -1 if entry.swapped else 1]
