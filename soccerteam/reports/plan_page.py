"""The page of one plan: its steps with arrows, each player's strategies, the criteria and the convergence."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from soccerteam.core.records import as_numpy
from soccerteam.game.modes import Mode
from soccerteam.knowledge.metadata import StoredMargin, read_metadata
from soccerteam.knowledge.plan import Constellation, Move, PlanKind, Strategy
from soccerteam.knowledge.yaml_schema import CLUSTER_STEP_KEYS
from soccerteam.planning.criteria import Criterion
from soccerteam.planning.remake import remake
from soccerteam.planning.result import PlannerRun
from soccerteam.reports.plan_replay import PlanReplay
from soccerteam.web.page_writer import write_page


def write_plan_page(path: Path, replay: PlanReplay, force: bool = False, criteria: Sequence[Criterion] = ()) -> None:
    """Write the page of `replay` to `path`. `force` overwrites a file that is not a page.

    The caller supplies the user's `criteria`: the plan file names them too, but names from a file are never imported.
    """
    run = remake(replay.knowledge_base, replay.plan_index, criteria)
    data = {
        "number": replay.plan_index,
        "mode": Mode(replay.plan.mode).name.lower(),
        "distribution": replay.plan.distribution.tolist(),  # type: ignore[attr-defined]
        "initialStep": replay.single_step or 0,
        "constellations": [_encode_constellation(constellation) for constellation in replay.constellations],
        "steps": [[_encode_move(move) for move in step.moves] for step in replay.steps],
        "run": run and _encode_run(run),
        "cluster": _encode_cluster_plan(replay) if replay.trial else None,
        "hasUserCriteria": "criteria" in replay.knowledge_base.metadata,
    }
    write_page(path, f"Plan {replay.plan_index}", ("pitch", "playback", "chart", "plan"), data, force)


def _encode_cluster_plan(replay: PlanReplay) -> dict[str, Any]:
    """Return the rehearsed frames, each step's settings, and what training measured for the plan of `replay`."""
    assert replay.trial is not None
    boundaries, frames = replay.step_boundaries, as_numpy(replay.trial.log.frames)
    points = np.column_stack([frames["players"]["pos"], frames["ball_pos"]])[: boundaries[-1] + 1]
    margins = read_metadata(replay.knowledge_base, "margins", list[StoredMargin]) or []
    # The list is in the order of the plans as they were trained, and an edited file may have others.
    plan = replay.plan
    margin = next((m for m in margins if m.uses == plan.uses and m.gain * m.uses == plan.credit), None)
    return {
        "team": int(plan.kind == PlanKind.DEFENCE),
        "radius": float(plan.radius),
        "ball": _encode_point(plan.start.ball),
        "frames": [list(map(_encode_point, row)) for row in points],
        "boundaries": boundaries,
        "dropCause": replay.trial.drop_cause,
        "settings": [
            {"target": _encode_point(step.result.ball), **{key: getattr(step, key).item() for key in CLUSTER_STEP_KEYS}}
            for step in replay.steps
        ],
        "margin": margin,
    }


def _encode_run(run: PlannerRun) -> dict[str, Any]:
    scores = [[*names, None if np.isnan(score) else round(score, 3)] for names, score in run.scores.items()]
    return {"populations": run.populations, "scores": scores, "history": run.history.round(4).tolist()}


def _encode_constellation(constellation: Constellation) -> dict[str, Any]:
    return {
        "ball": _encode_point(constellation.ball),
        "players": list(map(_encode_point, constellation.players)),
        "holder": int(constellation.holder),
    }


def _encode_move(move: Move) -> dict[str, Any]:
    strategy = Strategy(move.strategy).name.lower()
    return {"strategy": strategy, "offset": _encode_point(move.offset), "subject": int(move.subject)}


def _encode_point(point: complex) -> dict[str, float]:
    return {"x": round(float(point.real), 2), "y": round(float(point.imag), 2)}
