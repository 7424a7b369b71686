"""Match setup: creating the state, adding and removing players, and assigning player types."""

from cevop.random import seed_state
from soccerteam.core.records import Array, allocate, as_numpy
from soccerteam.game.params import DEFAULT_VISIBLE_ANGLE, Game
from soccerteam.game.pitch import PLAYER_COUNT
from soccerteam.game.stamina import reset_stamina
from soccerteam.protocol.frame import PlayerStatus
from soccerteam.simulator.placement import remove_from_pitch
from soccerteam.simulator.state import SimulatorState


def create_state(game: Game, seed: int) -> Array[SimulatorState]:
    """Return a before_kick_off state for `game` and `seed`, with no players, in a one-element array for kernels."""
    states = allocate(SimulatorState, 1)
    as_numpy(states)["random"] = seed_state(seed)
    state = states[0]
    state.game, state.ball.radius = game, game.params.ball_size
    for index in range(PLAYER_COUNT):
        state.players[index].eyes.angle_scale = game.params.visible_angle / DEFAULT_VISIBLE_ANGLE
        set_player_type(state, index, 0)
        remove_from_pitch(state, index)
    return states


def add_player(state: SimulatorState, index: int, goalie: bool) -> None:
    """Activate the player at `index`, on connection or reconnection."""
    player = state.players[index]
    player.joined, player.goalie = True, goalie
    player.status = player.shown = PlayerStatus.PRESENT | (PlayerStatus.GOALIE if goalie else 0)


def remove_player(state: SimulatorState, index: int) -> None:
    """Deactivate the player at `index`. The unum stays assigned."""
    remove_from_pitch(state, index)


def set_player_type(state: SimulatorState, index: int, type_id: int) -> None:
    """Give the player at `index` the type `type_id`, and reset the stamina."""
    player = state.players[index]
    player.type_id, player.kind = type_id, state.game.types[type_id]
    player.motion.radius = player.kind.player_size
    reset_stamina(state.game.params, player)


def substitute_player(state: SimulatorState, index: int, type_id: int) -> None:
    """Substitute the player at `index` with one of type `type_id`, with full stamina and no card."""
    set_player_type(state, index, type_id)
    player = state.players[index]
    player.type_assigned, player.cards = True, 0
    player.status &= PlayerStatus.PRESENT | PlayerStatus.GOALIE
