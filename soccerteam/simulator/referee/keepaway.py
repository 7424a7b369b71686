"""The keepaway referee: the left team keeps the ball in a region around the centre, and the right team takes it."""

from cevop.jit import kernel
from soccerteam.game.geometry import norm2
from soccerteam.game.modes import NEUTRAL
from soccerteam.game.physics import get_kickable_area
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.game.stamina import reset_stamina
from soccerteam.simulator.placement import place_object
from soccerteam.simulator.state import SimulatorState, draw_uniform, is_playing

TURNOVER_CYCLES = 4
# The signs of x and y of the corners where an episode starts. Further keepers start in the centre.
KEEPER_CORNERS, TAKER_CORNER = (-1.0 - 1.0j, 1.0 - 1.0j, 1.0 + 1.0j), -1.0 + 1.0j
CORNER_SIZE, CENTRE_SIZE = 3.0, 2.0  # metres: the sides of the squares in which players start
BALL_INSET = 4.0  # metres from both edges, at the first keeper corner


@kernel
def begin_keepaway(state: SimulatorState) -> None:
    """Count the keepers and takers, and start the first episode."""
    keepaway = state.referee.keepaway
    for i in range(TEAM_SIZE):
        keepaway.keeper_count += is_playing(state.players[i])
        keepaway.taker_count += is_playing(state.players[TEAM_SIZE + i])
    _start_episode(state)


@kernel
def check_keepaway(state: SimulatorState) -> None:
    """Start the next episode if the ball has left the region, or the takers have had it for `TURNOVER_CYCLES`."""
    params, keepaway, ball = state.game.params, state.referee.keepaway, state.ball.pos
    is_in_region = abs(ball.real) < 0.5 * params.keepaway_length and abs(ball.imag) < 0.5 * params.keepaway_width
    if not is_in_region or keepaway.take_cycles >= TURNOVER_CYCLES:
        keepaway.was_taken = is_in_region
        _start_episode(state)
    elif _has_possession(state, TEAM_SIZE):
        keepaway.take_cycles += 1
    elif _has_possession(state, 0):
        keepaway.take_cycles = 0


@kernel
def _has_possession(state: SimulatorState, first_index: int) -> bool:
    """Return whether a player of the team at `first_index` has the ball within the kickable area of type 0."""
    kickable_area = get_kickable_area(state.game.params, state.game.types[0])
    for player in state.players[first_index : first_index + TEAM_SIZE]:
        if is_playing(player) and norm2(player.motion.pos - state.ball.pos) < kickable_area**2:
            return True
    return False


@kernel
def _get_corner_position(state: SimulatorState, corner: complex, inset: complex) -> complex:
    """Return the point `inset` metres inside the region from `corner`, which holds the signs of x and y."""
    params = state.game.params
    return complex(
        corner.real * (0.5 * params.keepaway_length - inset.real),
        corner.imag * (0.5 * params.keepaway_width - inset.imag),
    )


@kernel
def _start_episode(state: SimulatorState) -> None:
    """Place the ball and all players, with the keepers in a random rotation, and reset their stamina."""
    keepaway = state.referee.keepaway
    keepaway.episode, keepaway.take_cycles = keepaway.episode + 1, 0
    slot_count = max(1, keepaway.keeper_count)
    slot = int(draw_uniform(state) * slot_count)
    for i in range(PLAYER_COUNT):
        player = state.players[i]
        if is_playing(player):
            offset = complex(draw_uniform(state), draw_uniform(state))
            if i >= TEAM_SIZE:
                position = _get_corner_position(state, TAKER_CORNER, CORNER_SIZE * offset)
            elif slot < len(KEEPER_CORNERS):
                position = _get_corner_position(state, KEEPER_CORNERS[slot], CORNER_SIZE * offset)
            else:
                position = CENTRE_SIZE * (offset - (0.5 + 0.5j))
            slot = (slot + 1) % slot_count
            place_object(player.motion, position)
            reset_stamina(state.game.params, player)
    place_object(state.ball, _get_corner_position(state, KEEPER_CORNERS[0], complex(BALL_INSET, BALL_INSET)))
    state.referee.restart_side = NEUTRAL
