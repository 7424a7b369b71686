"""Setting up a scene in the simulator, as a trainer would. Positions are in the server's frame."""

from collections.abc import Mapping

from cevop.jit import kernel
from soccerteam.core.records import Array
from soccerteam.game.geometry import get_angle
from soccerteam.game.modes import NEUTRAL, Mode
from soccerteam.game.stamina import reset_stamina
from soccerteam.simulator.placement import place_object
from soccerteam.simulator.referee.mode_changes import stop_play
from soccerteam.simulator.state import SimulatorState


def set_up_scene(
    states: Array[SimulatorState],
    ball: complex,
    positions: Mapping[int, complex],
    mode: Mode = Mode.PLAY_ON,
    side: int = NEUTRAL,
    restore_stamina: bool = False,
) -> None:
    """Start `mode` for `side` in `states[0]`, with the ball at rest at `ball` and every player facing it.

    `positions` moves some players, by index from 0 to 21, and stops them.
    """
    state = states[0]
    stop_play(state, Mode.DROP_BALL.value, NEUTRAL, ball)  # resets the referee's record of touches and offside
    state.referee.is_clearance_pending = False
    stop_play(state, mode.value, side, ball)
    for index, player in enumerate(state.players):
        if index in positions:
            place_player(states, index, positions[index], get_angle(ball - positions[index]), restore_stamina)
        else:
            player.next_body = player.body = get_angle(ball - player.motion.pos)


@kernel
def place_player(
    states: Array[SimulatorState], index: int, position: complex, body: float, restore_stamina: bool
) -> None:
    """Set the player at `index` of `states[0]` at rest at `position`, with the body angle `body` in degrees."""
    player = states[0].players[index]
    place_object(player.motion, position)
    player.body = player.next_body = body
    if restore_stamina:
        reset_stamina(states[0].game.params, player)
