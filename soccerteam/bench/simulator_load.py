"""A simulator-only workload: physics and referee, with 22 scripted players and no sensors."""

from cevop.jit import kernel
from soccerteam.core.records import Array, new
from soccerteam.game.geometry import get_angle, norm2, normalize_angle
from soccerteam.game.modes import Mode
from soccerteam.game.params import Game
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE, THEIR_GOAL
from soccerteam.protocol.command import BodyCommandType, Command
from soccerteam.simulator import setup
from soccerteam.simulator.actions import execute_command
from soccerteam.simulator.referee.clock import start_period
from soccerteam.simulator.referee.fouls import can_kick
from soccerteam.simulator.state import SimulatorState, get_player_side
from soccerteam.simulator.step import simulate_step

CHASE_RADIUS = 12.0  # metres


def create_scripted_match(seed: int) -> Array[SimulatorState]:
    """Return a simulator state for `seed` with 22 players, and without extra time or a shoot-out."""
    game = new(Game)
    game.params.nr_extra_halfs, game.params.penalty_shoot_outs = 0, False
    states = setup.create_state(game, seed)
    for index in range(PLAYER_COUNT):
        setup.add_player(states[0], index, goalie=index % TEAM_SIZE == 0)
    return states


def play_scripted_match(states: Array[SimulatorState]) -> int:
    """Run `states[0]` until TIME_OVER, and return the number of steps."""
    _run_match(states, new(Command))
    return int(states[0].steps)


@kernel
def _run_match(states: Array[SimulatorState], command: Command) -> None:
    state = states[0]
    while state.mode != Mode.TIME_OVER:
        if state.mode == Mode.BEFORE_KICK_OFF:
            for index in range(PLAYER_COUNT):
                state.players[index].motion.pos = _get_home_position(index)
            start_period(state)
        for index in range(PLAYER_COUNT):
            _select_command(state, index, command)
            execute_command(state, index, command)
        simulate_step(state)
        state.call_count = 0


@kernel
def _get_home_position(index: int) -> complex:
    """Return the home position of the player at `index`, in the server frame: three rows in the team's own half."""
    row, column = divmod(index % TEAM_SIZE, 4)
    return complex(-36.0 + 16.0 * row, 14.0 * column - 21.0) * get_player_side(index)


@kernel
def _select_command(state: SimulatorState, index: int, command: Command) -> None:
    """Kick at the opponents' goal, chase a near ball, or else move halfway between the home position and the ball.

    The player sends a body command in every cycle.
    """
    player, ball = state.players[index], state.ball.pos
    is_kickable, is_ball_near = can_kick(state, player), norm2(ball - player.motion.pos) < CHASE_RADIUS**2
    target = (
        THEIR_GOAL * get_player_side(index)
        if is_kickable
        else ball
        if is_ball_near
        else 0.5 * (_get_home_position(index) + ball)
    )
    angle = normalize_angle(get_angle(target - player.motion.pos) - player.body)
    command.action = (
        BodyCommandType.KICK if is_kickable else BodyCommandType.TURN if abs(angle) > 20.0 else BodyCommandType.DASH
    )
    command.power = command.right_power = 100.0 if is_ball_near else 35.0
    command.direction = command.right_direction = 0.0 if command.action == BodyCommandType.DASH else angle
