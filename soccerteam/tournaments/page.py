"""The page of a tournament, which links to the page of each series and match."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from soccerteam.matches.results import SERIES_PAGE_NAME
from soccerteam.matches.summary import SeriesSummary
from soccerteam.matches.summary_text import describe_match
from soccerteam.tournaments.schedule import get_series_directory_name
from soccerteam.tournaments.summary import TournamentSummary
from soccerteam.tournaments.summary_text import (
    build_cross_table,
    build_standings_tables,
    describe_series_caveats,
    describe_team_faults,
)
from soccerteam.web.page_writer import write_page

MAX_LISTED_MATCHES = 100  # of each series; the series page lists them all


def write_tournament_page(path: Path, summary: TournamentSummary, force: bool = False) -> None:
    """Write the page of `summary` to `path`, which must be in the parent of the series' directories.

    `force` overwrites a file that is not a page.
    """
    data = {
        "standings": [table._asdict() for table in build_standings_tables(summary)],
        "crossTable": build_cross_table(summary)._asdict(),
        "faults": describe_team_faults(summary),
        "notes": describe_series_caveats(summary),
        "series": [_encode_series(series) for series in summary.series],
    }
    write_page(path, "Round robin", ("tournament",), data, force)


def _encode_series(series: SeriesSummary) -> dict[str, Any]:
    directory = quote(get_series_directory_name(series.names))
    matches = [
        {
            "score": result.score,
            "description": f"Match {result.number}: {describe_match(series.names, result)}",
            "isFlagged": bool(result.flags),
            "isCounted": result.is_counted,
            "link": f"./{directory}/{quote(result.page)}" if result.page else None,
        }
        for result in series.results[:MAX_LISTED_MATCHES]
    ]
    link = f"./{directory}/{SERIES_PAGE_NAME}"
    return {"names": series.names, "link": link, "matchCount": len(series.results), "matches": matches}
