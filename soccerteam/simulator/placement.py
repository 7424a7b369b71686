"""Placement of the ball and the players by the referee. Positions are in metres, in the server's frame."""

import math

from cevop.jit import kernel
from soccerteam.game.geometry import clamp, norm, norm2
from soccerteam.game.modes import NEUTRAL, Mode
from soccerteam.game.pitch import (
    GOAL_AREA_X,
    HALF_LENGTH,
    HALF_WIDTH,
    PENALTY_AREA_HALF_WIDTH,
    PENALTY_AREA_X,
    PLAYER_COUNT,
    SET_PLAY_CLEARANCE,
    TEAM_SIZE,
    clamp_to_pitch,
    is_in_our_penalty_area,
    is_on_pitch,
)
from soccerteam.protocol.frame import NO_PLAYER, PlayerStatus
from soccerteam.simulator.collisions import MAX_COLLISION_ITERATIONS, resolve_collisions
from soccerteam.simulator.state import (
    MovableObject,
    SimulatorState,
    draw_uniform,
    get_first_index,
    get_player_side,
    is_playing,
)

PITCH_MARGIN = 5.0  # metres outside the pitch that players may enter
# the positive corner of the pitch with its margin
MARGIN_CORNER = complex(HALF_LENGTH + PITCH_MARGIN, HALF_WIDTH + PITCH_MARGIN)


@kernel
def place_object(motion: MovableObject, pos: complex) -> None:
    """Set `motion` at rest at `pos`."""
    motion.pos, motion.vel, motion.push = pos, 0j, 0j


@kernel
def remove_from_pitch(state: SimulatorState, index: int) -> None:
    """Move the player at `index` off the pitch, and clear all status bits except the cards."""
    player = state.players[index]
    place_object(player.motion, complex(-3.0 * (index % TEAM_SIZE + 1) * get_player_side(index), -HALF_WIDTH - 3.0))
    player.status &= PlayerStatus.YELLOW_CARD.value | PlayerStatus.RED_CARD.value
    if state.referee.ball_holder == index:
        state.referee.ball_holder = NO_PLAYER


@kernel
def is_ball_in_penalty_area(state: SimulatorState, side: int) -> bool:
    """Return whether any part of the ball is over the penalty area of `side`."""
    pos, radius = state.ball.pos * side, state.ball.radius
    return is_in_our_penalty_area(pos, -radius) and pos.real >= -HALF_LENGTH - radius


@kernel
def move_out_of_penalty_area(position: complex, side: int) -> complex:
    """Return `position`, or the nearer front corner of the penalty area of `side` if `position` is inside that area."""
    if not is_in_our_penalty_area(position * side, 0.0):
        return position
    return complex(
        -side * (PENALTY_AREA_X - 1e-10), (PENALTY_AREA_HALF_WIDTH + 1e-10) * (1 if position.imag > 0 else -1)
    )


@kernel
def project_onto_circle(pos: complex, centre: complex, radius: float) -> complex:
    """Return the point at `radius` from `centre` that is nearest to `pos`.

    The order of operations is the official server's, since rounding decides whether the result counts as inside.
    """
    offset = pos - centre if pos != centre else 1.0 + 1.0j
    return centre + offset * (radius / norm(offset))


@kernel
def clamp_players_to_margin(state: SimulatorState) -> None:
    """Move every player to within `PITCH_MARGIN` of the pitch."""
    for player in state.players:
        if not is_on_pitch(player.motion.pos, -PITCH_MARGIN):
            player.motion.pos = clamp_to_pitch(player.motion.pos, -PITCH_MARGIN)


@kernel
def confine_to_own_half(state: SimulatorState) -> None:
    """Move players out of the opponent half, and the opponents of `restart_side` out of the centre circle.

    Before a kick-off the new position is random in the own half; during one it is just behind the halfway line.
    """
    is_kick_off = state.mode == Mode.KICK_OFF and state.game.params.forbid_kick_off_offside
    for i in range(PLAYER_COUNT):
        motion, side = state.players[i].motion, get_player_side(i)
        if is_playing(state.players[i]):
            if motion.pos.real * side > 0.0 and is_kick_off:
                motion.pos = complex(-side * motion.radius, motion.pos.imag)
            elif motion.pos.real * side > 0.0:
                motion.pos = complex(
                    -side * HALF_LENGTH * draw_uniform(state), HALF_WIDTH * (2.0 * draw_uniform(state) - 1.0)
                )
            if side != state.referee.restart_side and norm2(motion.pos) <= (SET_PLAY_CLEARANCE + motion.radius) ** 2:
                motion.pos = project_onto_circle(motion.pos, 0j, SET_PLAY_CLEARANCE + motion.radius)


@kernel
def clear_penalty_area(state: SimulatorState, side: int) -> None:
    """Move the opponents of `side` out of its penalty area, through the front edge or the nearer side edge."""
    for player in state.players[get_first_index(-side) : get_first_index(-side) + TEAM_SIZE]:
        pos, radius = player.motion.pos * side, player.motion.radius
        to_front, to_side = radius - PENALTY_AREA_X - pos.real, PENALTY_AREA_HALF_WIDTH + radius - abs(pos.imag)
        to_back = pos.real + HALF_LENGTH + radius
        if min(to_front, to_side, to_back) >= 0.0:
            side_offset = math.copysign(to_side, pos.imag) * 1j
            player.motion.pos = (pos + (side_offset if to_side < min(to_front, to_back) else to_front + 0j)) * side


@kernel
def _compute_clearance_position(ball: complex, pos: complex, radius: float, allow_goal_line: bool) -> complex:
    """Return the point nearest to `pos` at `radius` from `ball` that is within `PITCH_MARGIN` of the pitch."""
    position = project_onto_circle(pos, ball, radius + 1e-5)
    if abs(position.real) > HALF_LENGTH and abs(position.imag) > HALF_WIDTH:
        return 2.0 * ball - position
    if allow_goal_line and abs(position.real) > HALF_LENGTH:
        position = ball + (position - ball) * (
            (math.copysign(HALF_LENGTH, position.real) - ball.real) / (position.real - ball.real)
        )
    if abs(position.real) > MARGIN_CORNER.real:
        edge_offset = math.sqrt(max(0.0, radius * radius - (MARGIN_CORNER.real - abs(ball.real)) ** 2)) + 1e-5
        position = complex(
            clamp(position.real, -MARGIN_CORNER.real, MARGIN_CORNER.real),
            ball.imag + math.copysign(edge_offset, (position - ball).imag),
        )
    if abs(position.imag) > MARGIN_CORNER.imag:
        edge_offset = math.sqrt(max(0.0, radius * radius - (MARGIN_CORNER.imag - abs(ball.imag)) ** 2)) + 1e-5
        position = complex(
            ball.real + math.copysign(edge_offset, (position - ball).real),
            clamp(position.imag, -MARGIN_CORNER.imag, MARGIN_CORNER.imag),
        )
    return position if is_on_pitch(position, -PITCH_MARGIN) else 2.0 * ball - position


@kernel
def clear_players_from_ball(state: SimulatorState, side: int) -> None:
    """Move the players of `side` (all players for NEUTRAL) to the required distance from the ball."""
    mode, ball = state.mode, state.ball.pos
    in_own_area = mode == Mode.BACK_PASS or (mode == Mode.FOUL_CHARGE and is_ball_in_penalty_area(state, state.side))
    distance = HALF_LENGTH - GOAL_AREA_X if in_own_area or mode == Mode.ILLEGAL_DEFENSE else SET_PLAY_CLEARANCE
    indirect = mode == Mode.BACK_PASS or mode == Mode.FOUL_CHARGE or mode == Mode.INDIRECT_FREE_KICK
    for _ in range(MAX_COLLISION_ITERATIONS):
        moved = False
        for i in range(PLAYER_COUNT):
            motion = state.players[i].motion
            exempt = side not in (NEUTRAL, get_player_side(i)) or (indirect and abs(motion.pos.real) >= HALF_LENGTH)
            near = norm2(motion.pos - ball) <= (distance + motion.radius) ** 2
            if near and not exempt and is_playing(state.players[i]):
                place_object(motion, _compute_clearance_position(ball, motion.pos, distance + motion.radius, indirect))
                moved = True
        if not moved:
            break
        resolve_collisions(state)
