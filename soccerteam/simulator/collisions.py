"""Collision resolution. Only end positions are tested, so a fast ball passes through players."""

from cevop.jit import kernel
from soccerteam.game.geometry import from_polar, norm2, to_unit_vector
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import PLAYER_COUNT
from soccerteam.protocol.frame import PlayerStatus
from soccerteam.simulator.state import MovableObject, SimulatorState, draw_uniform, is_playing

MAX_COLLISION_ITERATIONS = 10
SEPARATION_EPSILON = 1e-10  # metres left between two objects, so that rounding does not make them overlap again
COLLISION_VELOCITY_FACTOR = -0.1
ALL_PLAYERS_MASK = (1 << PLAYER_COUNT) - 1


@kernel
def _is_overlapping(a: MovableObject, b: MovableObject) -> bool:
    return norm2(a.pos - b.pos) < (a.radius + b.radius) ** 2


@kernel
def find_ball_contacts(state: SimulatorState) -> int:
    """Return the mask of the players who overlap the ball, except a goalie who holds it."""
    ball_contact_mask = 0
    for i in range(PLAYER_COUNT):
        player = state.players[i]
        if _is_overlapping(state.ball, player.motion) and is_playing(player) and i != state.referee.ball_holder:
            ball_contact_mask |= 1 << i
    return ball_contact_mask


@kernel
def _add_contact(state: SimulatorState, a: MovableObject, b: MovableObject, fraction: float) -> None:
    """Accumulate the positions at which `a` and `b` just touch.

    `a` moves by `fraction` of the overlap, and `b` by the remainder.
    """
    contact_normal = (
        to_unit_vector(b.pos - a.pos)
        if norm2(b.pos - a.pos) > SEPARATION_EPSILON * SEPARATION_EPSILON
        else from_polar(1.0, 360.0 * draw_uniform(state))
    )
    overlap = contact_normal * (a.radius + b.radius + 2.0 * SEPARATION_EPSILON) - (b.pos - a.pos)
    a.way_out, a.contacts = a.way_out + a.pos - overlap * fraction, a.contacts + 1
    b.way_out, b.contacts = b.way_out + b.pos + overlap * (1.0 - fraction), b.contacts + 1


@kernel
def _apply_contacts(motion: MovableObject) -> None:
    if motion.contacts > 0:
        motion.pos, motion.way_out, motion.contacts = motion.way_out * (1.0 / motion.contacts), 0j, 0


@kernel
def _add_player_contacts(state: SimulatorState, index: int, first_index: int, skip_mask: int) -> int:
    """Add the contacts of the player at `index` with those from `first_index` on that are not in `skip_mask`.

    Return the mask of all players in these contacts.
    """
    player, player_contact_mask = state.players[index], 0
    for j in range(first_index, PLAYER_COUNT):
        other = state.players[j]
        if (
            _is_overlapping(player.motion, other.motion)
            and not skip_mask >> j & 1
            and is_playing(player)
            and is_playing(other)
        ):
            _add_contact(state, player.motion, other.motion, 0.5)
            player_contact_mask |= 1 << index | 1 << j
    return player_contact_mask


@kernel
def _run_collision_iteration(state: SimulatorState, moved_mask: int) -> tuple[int, int]:
    """Return the masks of the players who collide with the ball, and with each other.

    Two players who are both outside `moved_mask` cannot collide.
    """
    players, ball_contact_mask, player_contact_mask = state.players, find_ball_contacts(state), 0
    for i in range(PLAYER_COUNT):
        if ball_contact_mask >> i & 1:
            _add_contact(state, state.ball, players[i].motion, 0.5 if state.mode == Mode.PLAY_ON else 0.0)
        if moved_mask >> i & 1:
            player_contact_mask |= _add_player_contacts(
                state, i, i + 1 if moved_mask == ALL_PLAYERS_MASK else 0, moved_mask & (2 << i) - 1
            )
    _apply_contacts(state.ball)
    for i in range(PLAYER_COUNT if ball_contact_mask | player_contact_mask else 0):
        _apply_contacts(players[i].motion)
    return ball_contact_mask, player_contact_mask


@kernel
def resolve_collisions(state: SimulatorState) -> int:
    """Separate overlapping objects, and return the mask of the players who touched the ball.

    The referee is not notified.
    """
    ball_collision_mask, player_collision_mask, moved_mask = 0, 0, ALL_PLAYERS_MASK
    for _ in range(MAX_COLLISION_ITERATIONS):
        ball_contact_mask, player_contact_mask = _run_collision_iteration(state, moved_mask)
        moved_mask = ball_contact_mask | player_contact_mask
        if moved_mask == 0:
            break
        ball_collision_mask = ball_collision_mask | ball_contact_mask
        player_collision_mask = player_collision_mask | player_contact_mask
    if ball_collision_mask != 0:
        state.ball.vel *= COLLISION_VELOCITY_FACTOR
    for i in range(PLAYER_COUNT):
        if (ball_collision_mask | player_collision_mask) >> i & 1:
            player = state.players[i]
            player.motion.vel *= COLLISION_VELOCITY_FACTOR
            player.status |= (ball_collision_mask >> i & 1) * (
                PlayerStatus.BALL_CONTACT.value | PlayerStatus.BALL_TO_PLAYER.value
            )
            player.status |= (player_collision_mask >> i & 1) * PlayerStatus.PLAYER_CONTACT.value
    return ball_collision_mask
