"""The HTML page of one match: the replay, the statistics, heat maps and pass networks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from soccerteam.agents.trace import Trace
from soccerteam.analysis.goals import list_goals
from soccerteam.analysis.touches import Touches, find_touches
from soccerteam.core.records import as_numpy
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import PLAYER_COUNT
from soccerteam.matches.statistics import get_available_titles, match_statistics
from soccerteam.protocol.frame import PlayerStatus
from soccerteam.protocol.gamelog import GameLog
from soccerteam.web.page_writer import pack_column, write_page
from soccerteam.web.trace_data import encode_traces

SCRIPT_NAMES = ("pitch", "playback", "figures", "maps", "trace", "match")
DISPLAYED_STATUS_BITS = (
    PlayerStatus.PRESENT
    | PlayerStatus.GOALIE
    | PlayerStatus.TACKLE
    | PlayerStatus.TACKLE_FAULT
    | PlayerStatus.YELLOW_CARD
)


def write_match_page(
    path: Path, log: GameLog, traces: Sequence[Trace] = (), force: bool = False, flags: Sequence[str] = ()
) -> None:
    """Write the page of `log` and `traces` to `path`, showing `flags`, the faults of the match.

    An existing page is overwritten; any other existing file requires `force`.
    """
    statistics, touches = match_statistics(log), find_touches(log)
    left, right = statistics.left, statistics.right
    data = {
        "statistics": statistics,
        "flags": flags,
        "titles": get_available_titles(statistics),
        "modes": [mode.name.lower() for mode in Mode],
        "status": {bit.name: bit.value for bit in PlayerStatus},
        "replay": _pack_replay(log),
        "goals": list_goals(log, touches),
        "passes": _count_passes(touches),
        "traces": encode_traces(log, traces),
    }
    write_page(path, f"{left.name} {left.goals} : {right.goals} {right.name}", SCRIPT_NAMES, data, force)


def _pack_replay(log: GameLog) -> dict[str, Any]:
    frames = as_numpy(log.frames)
    players, scores = frames["players"], np.stack([frames["left"], frames["right"]], axis=1)
    return {
        "time": pack_column(frames["time"]),
        "mode": pack_column(frames["mode"]),
        "side": pack_column(frames["side"]),
        "goals": pack_column(scores["goals"]),
        "shootoutGoals": pack_column(scores["shootout_goals"]),
        "ball": pack_column(frames["ball_pos"], 100),
        "playerPos": pack_column(players["pos"], 20),
        "body": pack_column(players["body"]),
        "neck": pack_column(players["neck"]),
        "viewAngle": pack_column(players["view_angle"]),
        "stamina": pack_column(players["stamina"] / max(1.0, log.game.params.stamina_max), 100),
        "status": pack_column(players["status"] & DISPLAYED_STATUS_BITS),
    }


def _count_passes(touches: Touches) -> Any:
    """Return the numbers of completed passes, indexed [passer][receiver]."""
    counts = np.zeros((PLAYER_COUNT, PLAYER_COUNT), int)
    np.add.at(counts, (touches.player[touches.completed], touches.receiver[touches.completed]), 1)
    return counts.tolist()
