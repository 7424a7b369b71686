"""Building the metadata that makes a knowledge base reproducible."""

from collections.abc import Sequence
from typing import Any

import msgspec

from soccerteam.formation.learned_offsets import flatten_offsets
from soccerteam.formation.offset_field import OffsetField
from soccerteam.planning.settings import PlannerSettings
from soccerteam.strategies.config import PlayConfig


def build_metadata(
    seed: int,
    settings: PlannerSettings,
    play_config: PlayConfig | None,
    criterion_references: Sequence[str] = (),
    learned_offsets: OffsetField | None = None,
) -> dict[str, Any]:
    """Return the metadata needed to reproduce a plan.

    `play_config` and `learned_offsets` apply to the match profile. `criterion_references` name user-defined criteria.
    """
    return {
        "seed": seed,
        "settings": msgspec.to_builtins(settings),
        **({"play": msgspec.to_builtins(play_config)} if play_config else {}),
        **({"criteria": list(criterion_references)} if criterion_references else {}),
        **(
            {"lessons": flatten_offsets(learned_offsets)}
            if learned_offsets is not None and learned_offsets.any()
            else {}
        ),
    }
