"""Conversion of the simulator state to a monitor frame."""

from cevop.jit import kernel
from soccerteam.game.params import DEFAULT_VISIBLE_ANGLE
from soccerteam.game.pitch import PLAYER_COUNT
from soccerteam.protocol.frame import Frame, FramePlayer
from soccerteam.simulator.state import PlayerState, SimulatorState, get_player_half_view_angle


@kernel
def fill_frame(state: SimulatorState, frame: Frame) -> None:
    """Copy the play mode, scores, ball and players from `state` into `frame`."""
    frame.time, frame.mode, frame.side = state.time, state.mode, state.side
    frame.left, frame.right = state.left, state.right
    frame.ball_pos, frame.ball_vel = state.ball.pos, state.ball.vel
    for i in range(PLAYER_COUNT):
        _fill_frame_player(state.players[i], frame.players[i])


@kernel
def _fill_frame_player(player: PlayerState, frame_player: FramePlayer) -> None:
    frame_player.kind, frame_player.status = player.type_id, player.shown
    frame_player.pos = player.motion.pos
    frame_player.vel = player.motion.vel
    frame_player.body = player.body
    frame_player.neck = player.neck
    frame_player.pointing, frame_player.pointed_at = player.pointed_cycles > 0, player.pointed_at
    frame_player.view_angle = (
        2.0 * get_player_half_view_angle(player) if player.joined else DEFAULT_VISIBLE_ANGLE * player.eyes.angle_scale
    )
    frame_player.focus_dist, frame_player.focus_dir = player.focus_dist, player.focus_dir
    frame_player.stamina, frame_player.effort = player.stamina, player.effort
    frame_player.recovery, frame_player.capacity = player.recovery, player.capacity
    frame_player.attention, frame_player.counters = player.attention, player.counters
