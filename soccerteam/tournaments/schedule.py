"""The specification of a round robin: unique team names, and one series for each pair."""

import dataclasses
import itertools
from collections.abc import Sequence
from typing import Any

from soccerteam.core.errors import UserError
from soccerteam.matches.entrants import MAX_TEAM_NAME_LENGTH, Entrant
from soccerteam.matches.series import Series

MAX_TEAM_COUNT = 24  # each pair keeps two file descriptors open, and 1024 is the usual limit
MAX_MATCH_COUNT = 100_000  # over all pairs


def create_schedule(entrants: Sequence[Entrant], count: int = 1, **series_options: Any) -> list[Series]:
    """Return a series of `count` matches for each pair of `entrants`. `series_options` are other fields of `Series`.

    Each pair is ordered by name, so the identity of its series does not depend on the other entrants or their order.
    """
    if not 2 <= len(entrants) <= MAX_TEAM_COUNT:
        raise UserError(f"a tournament needs 2 to {MAX_TEAM_COUNT} teams, got {len(entrants)}")
    pairs = list(itertools.combinations(sorted(rename_duplicates(entrants), key=lambda entrant: entrant.name), 2))
    if len(pairs) * count > MAX_MATCH_COUNT:
        raise UserError(f"{len(pairs)} pairs of {count:,} matches exceed the limit of {MAX_MATCH_COUNT:,} matches")
    return [Series(left, right, count=count, **series_options) for left, right in pairs]


def rename_duplicates(entrants: Sequence[Entrant]) -> list[Entrant]:
    """Return `entrants`, with the suffix _2, _3 and so on for each name that an earlier entrant has.

    Case is ignored, because the names become directory names. Appending an entrant renames no earlier one.
    """
    renamed: dict[str, Entrant] = {}
    for entrant in entrants:
        suffixes = itertools.chain([""], (f"_{number}" for number in itertools.count(2)))
        candidates = (entrant.name[: MAX_TEAM_NAME_LENGTH - len(suffix)] + suffix for suffix in suffixes)
        name = next(candidate for candidate in candidates if candidate.lower() not in renamed)
        renamed[name.lower()] = entrant if name == entrant.name else dataclasses.replace(entrant, name=name)
    return list(renamed.values())


def get_series_directory_name(names: tuple[str, str]) -> str:
    """Return the subdirectory name of the series between `names`. It is unique, since team names have no dot."""
    return ".vs.".join(names)
