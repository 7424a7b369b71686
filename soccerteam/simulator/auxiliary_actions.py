"""The commands that may accompany a body command: turn_neck, change_view, change_focus, attentionto and pointto."""

from cevop.jit import kernel
from soccerteam.game.geometry import clamp, from_polar, normalize_angle
from soccerteam.protocol.frame import NO_PLAYER
from soccerteam.simulator.state import PlayerState, SimulatorState, get_player_half_view_angle

MAX_FOCUS_DISTANCE = 40.0  # metres


@kernel
def turn_neck(state: SimulatorState, player: PlayerState, moment: float) -> None:
    """Turn the neck of `player` by `moment` degrees in the next step. Only the first call in a cycle counts."""
    if not player.neck_turned:
        max_angle = state.game.params.maxneckang
        player.next_neck = clamp(player.neck + clamp(moment, -180.0, 180.0), -max_angle, max_angle)
        player.neck_turned = True
        player.counters.turn_neck += 1


@kernel
def change_view(player: PlayerState, width: int, clamp_focus: bool) -> None:
    """Set the view `width` of `player`; with `clamp_focus`, move the focus point into the new view cone.

    The official server does not clamp it if the command specifies a quality.
    """
    player.view_width = width
    if clamp_focus:
        player.focus_dir = clamp(
            player.focus_dir, -get_player_half_view_angle(player), get_player_half_view_angle(player)
        )
    player.counters.change_view += 1


@kernel
def change_focus(player: PlayerState, distance_delta: float, direction_delta: float) -> None:
    """Move the focus point of `player` by `distance_delta` metres and `direction_delta` degrees, within its limits."""
    max_angle = get_player_half_view_angle(player)
    player.focus_dist = clamp(player.focus_dist + distance_delta, 0.0, MAX_FOCUS_DISTANCE)
    player.focus_dir = clamp(normalize_angle(player.focus_dir + direction_delta), -max_angle, max_angle)
    player.counters.change_focus += 1


@kernel
def set_attention(state: SimulatorState, index: int, speaker: int) -> None:
    """Execute attentionto for the player at `index`. `speaker` is another player's index, or NO_PLAYER for off."""
    if speaker == NO_PLAYER or (speaker != index and state.players[speaker].joined):
        state.players[index].attention = speaker
        state.players[index].counters.attentionto += 1


@kernel
def get_pointto_ban_cycles(state: SimulatorState, player: PlayerState) -> int:
    """Return the cycles until `player` may execute pointto again."""
    params = state.game.params
    return max(0, params.point_to_ban - params.point_to_duration + player.pointed_cycles)


@kernel
def execute_pointto(state: SimulatorState, player: PlayerState, is_on: bool, distance: float, direction: float) -> None:
    """Point at `distance` metres and `direction` degrees from the face direction; stop pointing if not `is_on`."""
    if get_pointto_ban_cycles(state, player) == 0 or player.pointed_cycles == 0:
        player.pointed_at = player.motion.pos + from_polar(distance, player.body + player.neck + direction)
        player.pointed_cycles = state.game.params.point_to_duration if is_on else 0
        player.counters.pointto += 1


@kernel
def get_pointto_target(player: PlayerState) -> complex:
    """Return the pointto target in the face frame of `player`, or 0 if the player is not pointing."""
    if player.pointed_cycles == 0:
        return 0j
    return (player.pointed_at - player.motion.pos) * from_polar(1.0, -player.body - player.neck)
