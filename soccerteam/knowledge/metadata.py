"""Reading a knowledge base's metadata: the seed, settings and team config that its plans were made with."""

from typing import Any, TypeVar

import msgspec

from soccerteam.core.errors import UserError
from soccerteam.knowledge.base import KnowledgeBase

T = TypeVar("T")


class MetadataError(UserError):
    """An entry of a knowledge base's metadata does not match its schema."""


class StoredMargin(msgspec.Struct, frozen=True):
    """What a cluster plan gained per use over playing on without it, in goals. "margins" has one for each plan."""

    uses: int
    gain: float
    interval: float  # half-width, 95%
    scoring: float  # the part of `gain` that is the team's own chances
    risk: float  # the opponents' chances that it adds; `gain` is `scoring` less this
    history: list[float] = []  # the mean gain of its candidates in each generation, against the evolving opponents


def read_metadata(base: KnowledgeBase, key_path: str, schema: type[T]) -> T | None:
    """Return the entry at `key_path`, such as "play.formation", as a `schema`, or None if `base` has none."""
    try:
        value: Any = base.metadata
        for key in key_path.split("."):
            if (value := msgspec.convert(value, dict).get(key)) is None:
                return None
        return msgspec.convert(value, schema)
    except msgspec.ValidationError as error:
        raise MetadataError(f"the knowledge base's metadata has an invalid `{key_path}`: {error}") from error
