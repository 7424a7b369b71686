"""The kernels that the server calls for every command and step. They take arrays, which Python passes fastest."""

from enum import IntEnum

from cevop.jit import kernel
from soccerteam.core.records import Array
from soccerteam.game.modes import Mode, is_restart
from soccerteam.protocol.frame import Frame
from soccerteam.protocol.play_modes import TrainerMode
from soccerteam.simulator.actions import execute_body_command, set_leg_dash
from soccerteam.simulator.auxiliary_actions import change_focus, change_view, execute_pointto, set_attention, turn_neck
from soccerteam.simulator.frames import fill_frame
from soccerteam.simulator.referee.mode_changes import apply_pending_clearance
from soccerteam.simulator.state import SimulatorState
from soccerteam.simulator.step import simulate_step


class CommandCode(IntEnum):
    """Further command codes for `dispatch_command`. The values follow those of `BodyCommandType`."""

    DASH = 8
    DASH_LEFT_LEG = 9
    DASH_RIGHT_LEG = 10
    TURN_NECK = 11
    CHANGE_FOCUS = 12
    CHANGE_VIEW = 13
    POINTTO = 14
    ATTENTIONTO = 15


@kernel
def dispatch_command(
    states: Array[SimulatorState], index: int, code: int, first: float, second: float, flag: bool
) -> bool:
    """Execute `code`, a `CommandCode` or a `BodyCommandType`, for the player at `index`.

    `first`, `second` and `flag` are the arguments of the command's kernel. Return False if a move exceeds
    `goalie_max_moves`.
    """
    state, player = states[0], states[0].players[index]
    if code < CommandCode.DASH:
        mode = _enter_referee_mode(state)
        is_accepted = execute_body_command(state, index, code, first, second, flag)
        _restore_mode(state, mode)
        return is_accepted
    if code <= CommandCode.DASH_RIGHT_LEG:
        use_both_legs = code == CommandCode.DASH and not player.acted  # the one-leg form checks only its leg
        if use_both_legs or code == CommandCode.DASH_LEFT_LEG:
            set_leg_dash(state, player, player.left_leg, first, second)
        if use_both_legs or code == CommandCode.DASH_RIGHT_LEG:
            set_leg_dash(state, player, player.right_leg, first, second)
    elif code == CommandCode.TURN_NECK:
        turn_neck(state, player, second)
    elif code == CommandCode.CHANGE_FOCUS:
        change_focus(player, first, second)
    elif code == CommandCode.CHANGE_VIEW:
        change_view(player, int(first), flag)
    elif code == CommandCode.POINTTO:
        execute_pointto(state, player, flag, first, second)
    else:
        set_attention(state, index, int(first))
    return True


@kernel
def step_and_fill_frame(states: Array[SimulatorState], frames: Array[Frame]) -> None:
    """Simulate one step of `states[0]`, and fill `frames[0]`."""
    state = states[0]
    mode = _enter_referee_mode(state)
    # A ball that a trainer has set moving resumes play, and the official server still clears the players in that step.
    awaits_kick = state.mode == Mode.DROP_BALL or (is_restart(state.mode) and state.mode != Mode.GOAL_KICK)
    is_resuming = awaits_kick and state.ball.vel != 0j
    simulate_step(state)
    if is_resuming and state.mode == Mode.PLAY_ON:
        state.referee.is_clearance_pending = True
        apply_pending_clearance(state)
    _restore_mode(state, mode)
    fill_frame(state, frames[0])


@kernel
def _get_referee_mode(mode: int) -> int:
    """Return the `Mode` whose rules apply in `mode`, which is a `Mode` or a `TrainerMode`."""
    if mode >= 0:
        return mode
    return Mode.FOUL_CHARGE.value if mode == TrainerMode.FOUL_PUSH else Mode.DROP_BALL.value


@kernel
def _enter_referee_mode(state: SimulatorState) -> int:
    """Replace a `TrainerMode`, which the simulator does not know, and return the previous mode."""
    mode = state.mode
    state.mode = _get_referee_mode(mode)
    return mode


@kernel
def _restore_mode(state: SimulatorState, mode: int) -> None:
    """Undo `_enter_referee_mode`, which returned `mode`, unless the referee has changed the mode since."""
    if state.mode == _get_referee_mode(mode):
        state.mode = mode
