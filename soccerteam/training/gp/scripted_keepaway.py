"""A scripted keepaway team that uses the match team's skills: the baseline for evolved controllers.

The holder shields the ball until the taker is near, then passes to the teammate with the wider angle from the taker.
The other players move to the safest receiving positions.
"""

import math

import numpy as np

from cevop.jit import kernel
from soccerteam.core.records import Array
from soccerteam.game.geometry import norm
from soccerteam.models.gp.keepaway import (
    ARRIVAL_TOLERANCE,
    compute_pass_angle,
    find_two_nearest,
    get_taker_pos,
    try_intercept,
)
from soccerteam.skills.intent import Intent, IntentType, set_intent, set_kick_intent, set_run_intent
from soccerteam.world.world_model import WorldModel

PASS_TRIGGER_DISTANCE = 5.0  # metres from the ball to the taker
ARRIVAL_SPEED = 1.0  # metres per cycle
POSITION_OFFSETS = 7.0 * np.exp(2j * np.pi * np.arange(16) / 16)  # metres from the centre of the box


@kernel
def decide_scripted_keepaway(worlds: Array[WorldModel], intents: Array[Intent], home: complex) -> None:
    """Write the intent of each keeper in `worlds`. `home` is the centre of the box."""
    for i in range(len(worlds)):
        world, intent = worlds[i], intents[i]
        if try_intercept(world, intent):
            continue
        if world.kickable:
            _hold_or_pass(world, intent)
        else:
            set_run_intent(
                intent, _find_open_position(world, home), world.game.params.max_dash_power, ARRIVAL_TOLERANCE
            )


@kernel
def _hold_or_pass(world: WorldModel, intent: Intent) -> None:
    ball, taker = world.ball.pos, get_taker_pos(world)
    if norm(taker - ball) > PASS_TRIGGER_DISTANCE:
        set_intent(intent, IntentType.HOLD, 0j)
        return
    near, far = find_two_nearest(world, 0, ball)
    is_near_wider = compute_pass_angle(ball, world.players[near].pos, taker) >= compute_pass_angle(
        ball, world.players[far].pos, taker
    )
    receiver = near if is_near_wider else far
    target = world.players[receiver].pos
    speed = ARRIVAL_SPEED + (1.0 - world.game.params.ball_decay) * norm(target - ball)
    set_kick_intent(intent, IntentType.KICK, target, speed, receiver)


@kernel
def _find_open_position(world: WorldModel, home: complex) -> complex:
    ball, taker = world.intercept_table.next_touch_pos, get_taker_pos(world)
    other, self_pos = world.players[find_two_nearest(world, 0, ball)[1]].pos, world.me.pose.pos
    best_pos, best_score = self_pos, -math.inf
    for offset in POSITION_OFFSETS:
        position = home + offset
        spacing = min(norm(position - ball), 11.0) + min(norm(position - other), 11.0)
        score = 0.2 * min(compute_pass_angle(ball, position, taker), 50.0) + spacing - 0.4 * norm(position - self_pos)
        if score > best_score:
            best_pos, best_score = position, score
    return best_pos
