"""The entry points of an in-process match: a whole cycle for all 22 players in two calls from Python."""

from cevop.jit import kernel
from soccerteam.core.records import Array
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.protocol.command import Command
from soccerteam.protocol.frame import Frame
from soccerteam.protocol.percept import Percept
from soccerteam.simulator.actions import execute_command
from soccerteam.simulator.frames import fill_frame
from soccerteam.simulator.sensors import fill_percept
from soccerteam.simulator.state import SimulatorState, draw_uniform, is_playing
from soccerteam.simulator.step import simulate_step


@kernel
def advance_cycle(
    states: Array[SimulatorState], left: Array[Command], right: Array[Command], frames: Array[Frame]
) -> None:
    """Execute the `left` and `right` teams' commands, step `states[0]` and fill `frames[0]`.

    As on the official server, execution starts at a random player.
    """
    state = states[0]
    first = int(draw_uniform(state) * PLAYER_COUNT)
    for offset in range(PLAYER_COUNT):
        index = (first + offset) % PLAYER_COUNT
        execute_command(state, index, left[index] if index < TEAM_SIZE else right[index - TEAM_SIZE])
    simulate_step(state)
    fill_frame(state, frames[0])


@kernel
def fill_percepts(states: Array[SimulatorState], left: Array[Percept], right: Array[Percept]) -> None:
    """Fill the `left` and `right` teams' percepts from `states[0]`, for each player who is playing."""
    for index in range(PLAYER_COUNT):
        if is_playing(states[0].players[index]):
            fill_percept(states[0], index, left[index] if index < TEAM_SIZE else right[index - TEAM_SIZE])
