"""One agent whose world model is set directly by a test."""

import numpy as np

from soccerteam.agents.batch import AgentBatch
from soccerteam.agents.team import Team
from soccerteam.core.records import as_numpy
from soccerteam.game.modes import LEFT, Mode
from soccerteam.protocol.percept import apply_referee_message

OUR_POSITIONS = [-50, -20 - 6j, -20 + 6j, -18 - 18j, -18 + 18j, -10, -3 - 11j, -3 + 11j, 12 - 19j, 12 + 19j, 14]
THEIR_POSITIONS = [50, 25 - 5j, 25 + 5j, 25 - 16j, 25 + 16j, 18, 18 - 27j, 18 + 27j, -30 - 28j, -30 + 28j, -33]


def decide_in_scene(
    unum, ball, ours=None, theirs=None, mode=Mode.PLAY_ON, side=0, vel=0j, cycles=1, advice=None, **team
) -> AgentBatch:
    """Run player `unum` for `cycles` in a static scene, and return its batch.

    `ours` and `theirs` map unums to positions that override the defaults. `team` holds the arguments of `Team`.
    """
    batch = AgentBatch(Team(**team), LEFT, [unum], 1)
    world, percept = batch.worlds[0], batch.percepts[0]
    positions = np.array(OUR_POSITIONS + THEIR_POSITIONS, complex)
    for index_offset, overrides in ((-1, ours), (10, theirs)):
        for moved_unum, point in (overrides or {}).items():
            positions[index_offset + moved_unum] = point
    apply_referee_message(percept.announced, int(mode), side, 0)
    percept.body.stamina, percept.body.effort, percept.body.capacity = 8000, 1, 130600
    world.frame_sign, world.mode_change_count, world.me.pose.is_valid = LEFT, 1, True
    if advice:
        batch.handle_coach_message(advice)
    for _ in range(cycles):
        percept.cycle += 1
        percept.time += 3
        world.me.pose.pos = positions[unum - 1]
        world.ball.pos, world.ball.vel, world.ball.age, world.ball.cov = ball - vel, vel, -1, 0
        tracks = as_numpy(world.players)
        tracks["pos"], tracks["age"], tracks["cov"] = positions, 0, 0
        batch.think()
    return batch
