"""Player commands, executed on arrival.

Angles are in degrees from the body direction, and out-of-range values are clamped.
"""

from cevop.jit import kernel
from soccerteam.game.geometry import clamp, dot, from_polar, get_angle, norm, normalize_angle
from soccerteam.game.modes import Mode, is_shootout
from soccerteam.game.physics import (
    compute_catch_probability,
    compute_kick_rate,
    compute_max_kick_noise,
    compute_max_tackle_noise,
    compute_tackle_accel,
    compute_tackle_probability,
    compute_turn_rate,
)
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.protocol.command import ATTENTION_OFF, KEEP_ATTENTION, BodyCommandType, Command
from soccerteam.protocol.frame import NO_PLAYER, PlayerStatus
from soccerteam.protocol.percept import RefereeMessage
from soccerteam.simulator.auxiliary_actions import change_focus, change_view, set_attention, turn_neck
from soccerteam.simulator.collisions import resolve_collisions
from soccerteam.simulator.referee.clock import is_clock_stopped
from soccerteam.simulator.referee.fouls import can_kick, judge_catch, judge_tackle
from soccerteam.simulator.referee.illegal_defense import record_kicker_side
from soccerteam.simulator.referee.mode_changes import queue_announcement
from soccerteam.simulator.referee.offside import judge_offside_attempt
from soccerteam.simulator.referee.touches import handle_ball_touch
from soccerteam.simulator.state import (
    LegState,
    PlayerState,
    SimulatorState,
    draw_noise,
    draw_turn_noise,
    draw_uniform,
    get_first_index,
    get_player_side,
    is_playing,
)


@kernel
def execute_command(state: SimulatorState, index: int, command: Command) -> None:
    """Execute one cycle's `command` for the player at `index`, in the order in which a client sends its parts."""
    player = state.players[index]
    if not is_playing(player):
        return
    if command.action == BodyCommandType.DASH and not player.acted:
        set_leg_dash(state, player, player.left_leg, command.power, command.direction)
        set_leg_dash(state, player, player.right_leg, command.right_power, command.right_direction)
    else:
        arguments = (
            command.move_pos if command.action == BodyCommandType.MOVE else complex(command.power, command.direction)
        )
        execute_body_command(state, index, command.action, arguments.real, arguments.imag, command.foul)
    if command.view_width != 0:
        change_view(player, command.view_width, True)
    if command.turn_neck != 0.0:
        turn_neck(state, player, command.turn_neck)
    if command.focus_dist != 0.0 or command.focus_dir != 0.0:
        change_focus(player, command.focus_dist, command.focus_dir)
    if command.say_message > 0:
        player.speech = command.say_message
        player.counters.say += 1
    if command.attention != KEEP_ATTENTION:
        teammate = get_first_index(get_player_side(index)) + command.attention - 1
        set_attention(state, index, NO_PLAYER if command.attention == ATTENTION_OFF else teammate)


@kernel
def execute_body_command(
    state: SimulatorState, index: int, action: int, power: float, direction: float, foul: bool
) -> bool:
    """Execute any body command except a dash for the player at `index`.

    For a move, `power` and `direction` are x and y in the team's frame. Return False if a move exceeds
    `goalie_max_moves`.
    """
    player = state.players[index]
    if player.acted:
        return True
    if action == BodyCommandType.TURN:
        _execute_turn(state, player, direction)
    elif action == BodyCommandType.KICK:
        _execute_kick(state, index, power, direction)
    elif action == BodyCommandType.TACKLE:
        _execute_tackle(state, index, direction, foul)
    elif action == BodyCommandType.CATCH:
        _execute_catch(state, index, direction)
    elif action == BodyCommandType.MOVE:
        return _execute_move(state, index, complex(power, direction) * get_player_side(index))
    return True


@kernel
def set_leg_dash(state: SimulatorState, player: PlayerState, leg: LegState, power: float, direction: float) -> None:
    """Store a dash of `power` and `direction` in `leg`, unless it is already used. The next step applies it."""
    if not leg.is_used:
        leg.is_used = leg.is_dashing = player.acted = True
        leg.power = clamp(power, state.game.params.min_dash_power, state.game.params.max_dash_power)
        leg.direction = clamp(direction, -180.0, 180.0)
        player.dash_cycles = 1


@kernel
def _mark_legs_used(player: PlayerState) -> None:
    player.acted = player.left_leg.is_used = player.right_leg.is_used = True


@kernel
def _get_relative_ball_pos(state: SimulatorState, player: PlayerState) -> complex:
    """Return the ball's position in the body frame of `player`."""
    return (state.ball.pos - player.motion.pos) * from_polar(1.0, -player.body)


@kernel
def _clamp_moment(state: SimulatorState, angle: float) -> float:
    return clamp(angle, -state.game.params.maxmoment, state.game.params.maxmoment)


@kernel
def _execute_turn(state: SimulatorState, player: PlayerState, moment: float) -> None:
    _mark_legs_used(player)
    player.counters.turn += 1
    rate = compute_turn_rate(player.kind, norm(player.motion.vel))
    player.next_body = normalize_angle(player.body + draw_turn_noise(state) * _clamp_moment(state, moment) * rate)


@kernel
def _accelerate_ball(state: SimulatorState, index: int, accel: complex) -> None:
    state.referee.ball_holder = NO_PLAYER
    state.ball.push += accel
    handle_ball_touch(state, index, norm(accel), True)


@kernel
def _execute_kick(state: SimulatorState, index: int, power: float, direction: float) -> None:
    player, params = state.players[index], state.game.params
    player.acted, player.kick_cycles = True, 1
    player.status |= PlayerStatus.KICK.value
    if is_clock_stopped(state.mode) or not can_kick(state, player):
        player.status |= PlayerStatus.KICK_FAULT.value
        judge_offside_attempt(state, index)
        return
    player.counters.kick += 1
    record_kicker_side(state, get_player_side(index))
    relative_ball_pos, power = _get_relative_ball_pos(state, player), clamp(power, -params.maxpower, params.maxpower)
    accel = from_polar(
        power * compute_kick_rate(params, player.kind, relative_ball_pos), player.body + _clamp_moment(state, direction)
    )
    _accelerate_ball(
        state,
        index,
        accel
        + draw_noise(
            state, compute_max_kick_noise(params, player.kind, relative_ball_pos, norm(state.ball.vel), power)
        ),
    )


@kernel
def _can_opponent_kick(state: SimulatorState, side: int) -> bool:
    for opponent in state.players[get_first_index(-side) : get_first_index(-side) + TEAM_SIZE]:
        if can_kick(state, opponent):
            return True
    return False


@kernel
def _execute_tackle(state: SimulatorState, index: int, direction: float, foul: bool) -> None:
    player, params = state.players[index], state.game.params
    _mark_legs_used(player)
    player.counters.tackle += 1
    player.tackle_cycles = params.tackle_cycles
    relative_ball_pos = _get_relative_ball_pos(state, player)
    foul = foul and _can_opponent_kick(state, get_player_side(index))
    probability = compute_tackle_probability(
        params, relative_ball_pos, params.foul_exponent if foul else params.tackle_exponent
    )
    player.status |= PlayerStatus.TACKLE.value if probability > 0.0 else 0
    if draw_uniform(state) >= probability:
        player.status |= PlayerStatus.TACKLE_FAULT.value
        if relative_ball_pos.real > 0.0:
            judge_offside_attempt(state, index)
    elif not is_clock_stopped(state.mode):
        player.tackle_cycles = 0 if foul else player.tackle_cycles
        accel = compute_tackle_accel(params, relative_ball_pos, _clamp_moment(state, direction)) * from_polar(
            1.0, player.body
        )
        accel += draw_noise(state, compute_max_tackle_noise(params, player.kind, probability, norm(state.ball.vel)))
        record_kicker_side(state, get_player_side(index))
        if not (state.refereed and not params.keepaway and judge_tackle(state, index, foul)):
            _accelerate_ball(state, index, accel)


@kernel
def _execute_catch(state: SimulatorState, index: int, direction: float) -> None:
    player, params, ball = state.players[index], state.game.params, state.ball
    is_allowed = player.goalie and player.catch_ban == 0 and (state.mode == Mode.PLAY_ON or is_shootout(state.mode))
    probability = (
        compute_catch_probability(params, player.kind, _get_relative_ball_pos(state, player), direction)
        if is_allowed
        else 0.0
    )
    is_caught = draw_uniform(state) < probability * params.catch_probability
    player.acted, player.catch_ban = True, params.catch_ban_cycle if is_allowed else player.catch_ban
    player.status |= PlayerStatus.CATCH.value | (0 if is_caught else PlayerStatus.CATCH_FAULT.value)
    if probability == 0.0:
        return
    if is_caught:
        to_ball = ball.pos - player.motion.pos
        displacement = to_ball * ((norm(to_ball) - (ball.radius + player.motion.radius)) / max(norm(to_ball), 1e-10))
        player.motion.pos = player.motion.pos + displacement
        player.motion.vel = 0j
        player.next_body = get_angle(to_ball)
        resolve_collisions(state)  # rounding causes a collision in about half of all catches
        if not is_shootout(state.mode):
            queue_announcement(state, RefereeMessage.GOALIE_CATCH_BALL, get_player_side(index), 0)
    else:
        axis = from_polar(1.0, player.body + clamp(direction, -params.max_catch_angle, params.max_catch_angle))
        ball.push -= axis * (2.0 * dot(ball.vel, axis))
    player.counters.catch, player.catch_moves = player.counters.catch + 1, 0
    handle_ball_touch(state, index, 0.0, False)
    if state.refereed:
        judge_catch(state, index, is_caught)


@kernel
def _execute_move(state: SimulatorState, index: int, position: complex) -> bool:
    player, max_moves, is_allowed = state.players[index], state.game.params.goalie_max_moves, True
    if state.mode == Mode.BEFORE_KICK_OFF or state.mode == Mode.GOAL:
        player.motion.pos = position
        resolve_collisions(state)
    elif state.mode != Mode.FREE_KICK or state.referee.ball_holder != index:
        return True
    elif is_allowed := max_moves < 0 or player.catch_moves < max_moves:
        player.motion.pos, player.catch_moves = position, player.catch_moves + 1
    _mark_legs_used(player)
    player.counters.move += 1
    return is_allowed
