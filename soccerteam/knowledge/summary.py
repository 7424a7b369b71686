"""Summary statistics of a knowledge base."""

from collections import Counter
from typing import Any

from soccerteam.core.records import as_numpy
from soccerteam.game.modes import Mode
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.knowledge.plan import Strategy

TABLE_KEYS = ("lessons", "margins", "value_weights")  # hundreds of numbers each, so only their presence is reported


def summarise_knowledge_base(base: KnowledgeBase) -> dict[str, Any]:
    """Return the counts of plans, steps, play modes and strategies in `base`, and its metadata."""
    mode_counts = Counter(as_numpy(base.plans)["mode"].tolist())
    strategy_counts = Counter(as_numpy(base.steps)["moves"]["strategy"].ravel().tolist())
    return {
        "plans": len(base.plans),
        "steps": len(base.steps),
        "modes": {mode.name.lower(): mode_counts[mode] for mode in Mode if mode_counts[mode]},
        "moves": {strategy.name.lower(): strategy_counts[strategy] for strategy in Strategy},
        "origin": {key: True if key in TABLE_KEYS else value for key, value in base.metadata.items()},
    }
