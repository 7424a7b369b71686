from pathlib import Path

import numpy as np

from soccerteam.core.records import new
from soccerteam.game.modes import Mode
from soccerteam.knowledge import kb_file
from soccerteam.knowledge.lookup import build_index, compute_distance, get_cell
from soccerteam.knowledge.plan import Constellation


def test_lookup_finds_the_plan_of_a_mirrored_open_play_constellation():
    plans = kb_file.load_kb(Path(__file__).parent / "data/released-plans.kb").plans
    index, hits = build_index(plans), []
    for plan_index in np.flatnonzero(plans["mode"] == Mode.PLAY_ON)[:200]:
        start = plans[plan_index].start
        mirrored = new(Constellation, ball=start.ball.conjugate(), players=start.players.conjugate())
        hits.append(plan_index in get_cell(index, Mode.PLAY_ON.value, mirrored.ball).plans)
        assert compute_distance(start, mirrored, -1.0) == 0 < compute_distance(start, mirrored, 1.0)
    assert np.mean(hits) > 0.9
