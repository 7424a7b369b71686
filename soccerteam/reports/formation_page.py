"""The page that draws formations for a ball that the user drags."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from soccerteam.formation.player_formation import Formation, infer_role_types, round_point
from soccerteam.formation.triangulation import triangulate
from soccerteam.web.page_writer import write_page


def write_formation_page(path: Path, title: str, formations: Mapping[str, Formation], force: bool = False) -> None:
    """Write the page of `formations`, by name, to `path`. `force` overwrites a file that is not a page."""
    data = {"title": title, "formations": [_describe_formation(*item) for item in formations.items()]}
    write_page(path, title, ["pitch", "formation"], data, force)


def _describe_formation(name: str, formation: Formation) -> dict[str, Any]:
    return {
        "name": name,
        "roleNames": [role.name for role in formation.roles],
        "roleTypes": infer_role_types(formation),
        "balls": [_describe_point(sample.ball) for sample in formation.samples],
        "positions": [list(map(_describe_point, sample.players)) for sample in formation.samples],
        "triangles": triangulate([round_point(sample.ball) for sample in formation.samples]),
    }


def _describe_point(point: complex) -> dict[str, float]:
    return {"x": round(float(point.real), 2), "y": round(float(point.imag), 2)}
