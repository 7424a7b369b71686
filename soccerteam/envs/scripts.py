"""The scripted takers and keepers of keepaway, which play without a formation."""

import math

from cevop.jit import kernel
from soccerteam.game.geometry import norm2
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.models.policy.actions import FULL_POWER, RUN_TOLERANCE, set_pass_intent
from soccerteam.skills.ball_search import search_for_ball
from soccerteam.skills.intent import Intent, IntentType, set_intent, set_run_intent
from soccerteam.world.world_model import NEVER_SEEN_AGE, NO_PLAYER_INDEX, WorldModel

PRESSURE_STEPS = 6  # opponent intercept steps up to which a passer passes


@kernel
def decide_chaser(world: WorldModel, intent: Intent) -> None:
    """Set `intent` to intercept the ball, and then hold it."""
    if not search_for_ball(world, intent):
        set_intent(intent, IntentType.HOLD, 0j)


@kernel
def decide_passer(world: WorldModel, home_position: complex, intent: Intent) -> None:
    """Set `intent` to hold the ball and pass under pressure, or to wait at `home_position` if another is faster."""
    table = world.intercept_table
    if search_for_ball(world, intent):
        return
    receiver = _find_open_teammate(world)
    if world.kickable and table.opponent_step <= PRESSURE_STEPS and receiver != NO_PLAYER_INDEX:
        set_pass_intent(world, receiver, intent)
    elif table.self_step <= table.our_step:
        set_intent(intent, IntentType.HOLD, 0j)
    else:
        set_run_intent(intent, home_position, FULL_POWER, RUN_TOLERANCE)


@kernel
def _find_open_teammate(world: WorldModel) -> int:
    """Return the index of the known teammate who is farthest from the nearest opponent, or NO_PLAYER_INDEX."""
    best_index, max_distance2 = NO_PLAYER_INDEX, 0.0
    for index in range(TEAM_SIZE):
        if index != world.me.index and world.players[index].age < NEVER_SEEN_AGE:
            distance2 = math.inf
            for opponent in range(TEAM_SIZE, PLAYER_COUNT):
                distance2 = min(distance2, norm2(world.players[opponent].pos - world.players[index].pos))
            if distance2 > max_distance2:
                best_index, max_distance2 = index, distance2
    return best_index
