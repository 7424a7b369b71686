"""The scouting report of a log."""

from pathlib import Path
from typing import Any

import numpy as np

from soccerteam.core.records import as_numpy
from soccerteam.game.modes import LEFT, RIGHT
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.reports.forecast import ScoutingResult
from soccerteam.reports.forecast_errors import HORIZONS, compute_mean_errors
from soccerteam.scouting.ghosts import predict_home_position
from soccerteam.web.page_writer import pack_column, write_page

# Ball positions at which the formations are drawn, in metres.
BALL_POSITIONS = (np.linspace(-45, 45, 7)[:, None] + 1j * np.linspace(-24, 24, 5)).ravel()


def write_scouting_page(
    path: Path, names: tuple[str, str], results: tuple[ScoutingResult, ScoutingResult], force: bool
) -> None:
    """Write the report of the teams' scouting `results` to `path`, in the server's frame (the left team's)."""
    left, right = results
    observations = as_numpy(left.observations)
    forecasts = np.concatenate([left.forecasts, -right.forecasts], axis=2)
    columns = {
        "time": pack_column(observations["time"]),
        "isPlayOn": pack_column(observations["live"]),
        "ball": pack_column(observations["ball"], 10),
        "present": pack_column(observations["players"]["present"]),
        "players": pack_column(observations["players"]["pos"], 10),
        "forecasts": pack_column(forecasts, 10),
    }
    teams = [_encode_team(left, LEFT), _encode_team(right, RIGHT)]
    data = {
        "names": names,
        "horizons": HORIZONS,
        "ballPositions": _encode_points(BALL_POSITIONS),
        "teams": teams,
        "columns": columns,
    }
    write_page(path, f"Scouting {names[0]} and {names[1]}", ("pitch", "scouting"), data, force)


def _encode_team(result: ScoutingResult, side: int) -> dict[str, Any]:
    """Return the page data of the team on `side`, with only the players who were observed in play_on."""
    observations, ghosts = as_numpy(result.observations), result.ghosts
    was_observed = (observations["players"]["present"][:, :TEAM_SIZE] & observations["live"][:, None]).any(axis=0)
    players = [
        {
            "index": index,
            "homePositions": _encode_points(
                [side * predict_home_position(ghosts[index], complex(side * ball), 0) for ball in BALL_POSITIONS]
            ),
            "traits": _encode_traits(as_numpy(ghosts)[index]),
        }
        for index in was_observed.nonzero()[0].tolist()
    ]
    return {"players": players, "errors": compute_mean_errors([result.error_totals])}


def _encode_traits(ghost: Any) -> dict[str, float]:
    """Return the displayed traits of `ghost`. The keys are the page's column titles."""
    return {
        "pull_x": float(ghost["ball_attraction_x"]),
        "pull_y": float(ghost["ball_attraction_y"]),
        "support": float(ghost["support_attraction"]),
        "press": float(ghost["press_attraction"]),
        "mark": float(ghost["mark_attraction"]),
        "caution": float(ghost["retreat_per_goal"]),
        "weariness": float(ghost["fatigue_slowdown"]),
    }


def _encode_points(points: Any) -> list[dict[str, float]]:
    return [{"x": round(float(point.real), 1), "y": round(float(point.imag), 1)} for point in points]
