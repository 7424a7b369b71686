"""A keepaway controller: four trees in three layers, each of which calls the layer below.

1. `kick` passes to a point: it returns the ball's acceleration, in metres per cycle squared.
2. `lead` passes to a moving player: it returns the target point.
3. `choose` scores a pass to each teammate, against 0 for holding the ball; `move` scores each candidate position.

The player that reaches the ball first uses the team's intercept skill.
"""

import math

import numpy as np

from cevop.gp.language import NUMBER, VECTOR, Language
from cevop.gp.machine import Programs, run
from cevop.jit import kernel
from soccerteam.core.records import Array
from soccerteam.game.geometry import RAD2DEG, clamp, get_angle, norm, norm2
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.skills.ball_search import search_for_ball
from soccerteam.skills.intent import Intent, IntentType, set_command_intent, set_intent, set_run_intent
from soccerteam.world.world_model import MAX_INTERCEPT_STEP, NEVER_SEEN_AGE, NO_PLAYER_INDEX, WorldModel

LANGUAGES = {  # positions are relative to the ball; numbers are in metres, except `angle` (radians) and `speed`
    "kick": Language(VECTOR, dict.fromkeys(("target", "ball-velocity"), VECTOR)),
    "lead": Language(VECTOR, dict.fromkeys(("mate", "mate-velocity"), VECTOR)),
    "choose": Language(NUMBER, dict.fromkeys(("angle", "range", "room", "home", "pressure", "speed"), NUMBER)),
    "move": Language(NUMBER, dict.fromkeys(("angle", "range", "room", "home", "other", "run"), NUMBER)),
}
KICK, LEAD, CHOOSE, MOVE = range(4)
# metres, from a player to its candidate positions
MOVE_OFFSETS = np.append(0j, 3.0 * np.exp(2j * np.pi * np.arange(8) / 8))
BOX_CORNER = 10.0 + 10.0j  # metres; the corner of the 3 v 1 area
BOX_MARGIN = 2.0  # metres that candidate positions stay inside the box
ARRIVAL_TOLERANCE = 0.5  # metres from the target position
UNSEEN_TAKER_OFFSET = 50.0 + 0j  # metres from the ball, assumed for a taker that has not been seen


@kernel
def decide_keepaway(
    worlds: Array[WorldModel], intents: Array[Intent], programs: Programs, home: complex, box_corner: complex
) -> None:
    """Write each keeper's intent. `home` is the task's target ball position; `box_corner` bounds a centred area."""
    for i in range(len(worlds)):
        _decide_player(worlds[i], intents[i], programs, home, box_corner)


@kernel
def override_intents(worlds: Array[WorldModel], intents: Array[Intent], programs: Programs) -> None:
    """In play_on, make the three players nearest to our ball play keepaway around the centre spot."""
    for i in range(len(worlds)):
        world = worlds[i]
        if world.mode == Mode.PLAY_ON and world.attacking and not world.me.goalie and not world.took_restart:
            position = world.intercept_table.next_touch_pos
            second = world.players[find_two_nearest(world, 0, position)[1]].pos
            third = world.players[_find_nearest(world, 0, position, norm2(second - position))].pos
            if norm2(world.me.pose.pos - position) <= norm2(third - position):
                _decide_player(world, intents[i], programs, 0j, BOX_CORNER)


@kernel
def try_intercept(world: WorldModel, intent: Intent) -> bool:
    """Write a ball search or an intercept to `intent` if this player should do either. Return whether it did."""
    intercept_table = world.intercept_table
    if search_for_ball(world, intent):
        return True
    if (
        world.kickable
        or intercept_table.self_step > intercept_table.reach_models[intercept_table.first_teammate].reach_step
    ):
        return False
    set_intent(intent, IntentType.INTERCEPT, 0j)
    return True


@kernel
def _find_nearest(world: WorldModel, first_index: int, point: complex, min_distance2: float) -> int:
    """Return the index of the known player nearest to `point` whose squared distance exceeds `min_distance2`.

    The search covers the team that starts at `first_index`, except self. The own index means that there is none.
    """
    best_index, best_distance2 = world.me.index, 1e9
    for i in range(first_index, first_index + TEAM_SIZE):
        distance2 = norm2(world.players[i].pos - point)
        if i != world.me.index and world.players[i].age < NEVER_SEEN_AGE and min_distance2 < distance2 < best_distance2:
            best_index, best_distance2 = i, distance2
    return best_index


@kernel
def find_two_nearest(world: WorldModel, first_index: int, point: complex) -> tuple[int, int]:
    """Return the two other players nearest to `point` in the team at `first_index`; the nearest twice if alone."""
    near = _find_nearest(world, first_index, point, -1.0)
    far = _find_nearest(world, first_index, point, norm2(world.players[near].pos - point))
    return near, near if far == world.me.index else far


@kernel
def get_taker_pos(world: WorldModel) -> complex:
    """Return the position of the opponent nearest to the ball, or a distant position if none is known."""
    taker = _find_nearest(world, TEAM_SIZE, world.ball.pos, -1.0)
    return world.ball.pos + UNSEEN_TAKER_OFFSET if taker == world.me.index else world.players[taker].pos


@kernel
def _decide_player(world: WorldModel, intent: Intent, programs: Programs, home: complex, box_corner: complex) -> None:
    if try_intercept(world, intent):
        return
    if world.kickable:
        _hold_or_pass(world, intent, programs, home)
    else:
        set_run_intent(
            intent,
            _find_best_position(world, programs, home, box_corner),
            world.game.params.max_dash_power,
            ARRIVAL_TOLERANCE,
        )


@kernel
def compute_pass_angle(ball: complex, teammate: complex, taker: complex) -> float:
    """Return the angle at `ball` between `teammate` and `taker`, in degrees."""
    return abs(get_angle((teammate - ball) * (taker - ball).conjugate()))


@kernel
def _compute_pass_features(ball: complex, position: complex, taker: complex, home: complex) -> tuple[complex, ...]:
    """Return the inputs angle, range, room and home for a pass to `position`."""
    angle = compute_pass_angle(ball, position, taker) / RAD2DEG
    return (
        complex(angle),
        complex(norm(position - ball)),
        complex(norm(position - taker)),
        complex(norm(position - home)),
    )


@kernel
def _hold_or_pass(world: WorldModel, intent: Intent, programs: Programs, home: complex) -> None:
    ball, taker = world.ball.pos, get_taker_pos(world)
    ball_features = (complex(norm(taker - ball)), complex(norm(world.ball.vel)))
    best_index = NO_PLAYER_INDEX
    best_score = 0.0
    for teammate in find_two_nearest(world, 0, ball):
        score = run(
            programs[CHOOSE], _compute_pass_features(ball, world.players[teammate].pos, taker, home) + ball_features
        )[1].real
        if score > best_score:
            best_index, best_score = teammate, score
    if best_index == NO_PLAYER_INDEX:
        set_intent(intent, IntentType.HOLD, 0j)
    else:
        pass_to_player(world, intent, programs, best_index)


@kernel
def _find_best_position(world: WorldModel, programs: Programs, home: complex, box_corner: complex) -> complex:
    self_pos, taker = world.me.pose.pos, get_taker_pos(world)
    # predicted position of our next touch
    ball = world.intercept_table.ball_path[min(world.intercept_table.our_step, MAX_INTERCEPT_STEP)]
    other = world.players[find_two_nearest(world, 0, ball)[1]].pos
    max_x = box_corner.real - BOX_MARGIN
    max_y = box_corner.imag - BOX_MARGIN
    best_pos, best_score = self_pos, -math.inf
    for offset in MOVE_OFFSETS:
        position = complex(
            clamp((self_pos + offset).real, -max_x, max_x), clamp((self_pos + offset).imag, -max_y, max_y)
        )
        inputs = _compute_pass_features(ball, position, taker, home) + (
            complex(norm(position - other)),
            complex(norm(position - self_pos)),
        )
        score = run(programs[MOVE], inputs)[1].real
        if score > best_score:
            best_pos, best_score = position, score
    return best_pos


@kernel
def pass_to_player(world: WorldModel, intent: Intent, programs: Programs, teammate: int) -> None:
    """Write to `intent` a pass to the player at index `teammate`, aimed by the `lead` tree."""
    track = world.players[teammate]
    target_offset = run(programs[LEAD], (track.pos - world.ball.pos, track.vel))[1]
    pass_to_point(world, intent, programs, world.ball.pos + target_offset)
    intent.receiver = teammate if teammate != world.me.index else NO_PLAYER_INDEX


@kernel
def pass_to_point(world: WorldModel, intent: Intent, programs: Programs, point: complex) -> None:
    """Write to `intent` the `kick` tree's kick towards `point`, in the team's frame."""
    accel = run(programs[KICK], (point - world.ball.pos, world.ball.vel))[1]
    power = min(world.game.params.maxpower, norm(accel) / world.me.player_type.kick_power_rate)
    set_command_intent(intent, IntentType.BARE_KICK, world.me.pose.pos + accel, power)
