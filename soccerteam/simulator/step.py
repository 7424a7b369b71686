"""One step of the simulation. Between two steps, players sense and then act."""

from cevop.jit import kernel
from soccerteam.game.geometry import from_polar, norm2
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import PLAYER_COUNT
from soccerteam.game.stamina import update_stamina
from soccerteam.protocol.frame import NO_PLAYER, PlayerStatus
from soccerteam.simulator.collisions import find_ball_contacts, resolve_collisions
from soccerteam.simulator.movement import apply_dash, move_ball, move_player
from soccerteam.simulator.placement import place_object, project_onto_circle
from soccerteam.simulator.referee.clock import is_clock_stopped
from soccerteam.simulator.referee.mode_changes import apply_pending_clearance
from soccerteam.simulator.referee.step_checks import run_referee
from soccerteam.simulator.referee.touches import handle_ball_touch
from soccerteam.simulator.state import LegState, PlayerState, SimulatorState, is_playing

PERSISTENT_STATUS_MASK = int(
    PlayerStatus.PRESENT | PlayerStatus.GOALIE | PlayerStatus.YELLOW_CARD | PlayerStatus.RED_CARD
)
TACKLE_STATUS_MASK = int(PlayerStatus.TACKLE | PlayerStatus.TACKLE_FAULT)


@kernel
def simulate_step(state: SimulatorState) -> None:
    """Advance `state` by one step: audio, dashes, movement, collisions, the clock, the referee and stamina."""
    mode = state.mode
    _deliver_say_messages(state)
    apply_pending_clearance(state)  # a command may have caused a restart
    for player in state.players:
        if player.left_leg.is_dashing or player.right_leg.is_dashing:
            apply_dash(state, player)
        _reset_command_state(player)
    if mode == Mode.BEFORE_KICK_OFF:
        _apply_turns_only(state)
    elif mode != Mode.TIME_OVER:
        _move_objects(state)
    state.steps += 1
    _advance_clock(state, not is_clock_stopped(mode))
    if state.refereed and mode != Mode.TIME_OVER:
        run_referee(state)
    if is_clock_stopped(mode) and mode != Mode.BEFORE_KICK_OFF and state.mode != mode:
        _advance_clock(state, True)  # the announcement that ends a stoppage still has the old time
    state.ball_before = state.ball.pos
    for player in state.players:
        _end_cycle(state, player)


@kernel
def _advance_clock(state: SimulatorState, is_running: bool) -> None:
    state.time, state.stoppage = state.time + is_running, 0 if is_running else state.stoppage + 1


@kernel
def _deliver_say_messages(state: SimulatorState) -> None:
    """Deliver this cycle's `say` messages. Hearing range is tested on the positions before movement."""
    for player in state.players:
        player.spoke, player.speech, player.earshot = player.speech, 0, 0
    for i in range(PLAYER_COUNT):
        if state.players[i].spoke != 0:
            for listener in state.players:
                distance2 = norm2(listener.motion.pos - state.players[i].motion.pos)
                listener.earshot |= (distance2 <= state.game.params.audio_cut_dist**2) << i
            state.players[i].earshot &= ~(1 << i)


@kernel
def _reset_leg(leg: LegState) -> None:
    leg.is_used, leg.is_dashing, leg.power, leg.direction = False, False, 0.0, 0.0


@kernel
def _reset_command_state(player: PlayerState) -> None:
    player.kick_cycles, player.dash_cycles = max(-1, player.kick_cycles - 1), max(-1, player.dash_cycles - 1)
    player.tackle_cycles, player.foul_cycles = max(0, player.tackle_cycles - 1), max(0, player.foul_cycles - 1)
    player.acted, player.neck_turned = player.tackle_cycles > 0 or player.foul_cycles > 0, False
    player.pointed_cycles = max(0, player.pointed_cycles - 1)
    _reset_leg(player.left_leg)
    _reset_leg(player.right_leg)


@kernel
def _apply_turns_only(state: SimulatorState) -> None:
    for player in state.players:
        player.body, player.neck = player.next_body, player.next_neck
        place_object(player.motion, player.motion.pos)


@kernel
def _move_objects(state: SimulatorState) -> None:
    move_ball(state)
    for player in state.players:
        if is_playing(player):
            move_player(state, player)
    contact_mask, mode = find_ball_contacts(state), state.mode
    _report_touches(state, contact_mask)
    if state.mode != mode:
        _move_contacts_to_ball(state, contact_mask)
    _report_touches(state, resolve_collisions(state) & ~contact_mask)
    if state.referee.ball_holder != NO_PLAYER:
        goalie = state.players[state.referee.ball_holder]
        state.ball.pos = goalie.motion.pos + from_polar(goalie.motion.radius + state.ball.radius, goalie.body)


@kernel
def _move_contacts_to_ball(state: SimulatorState, contact_mask: int) -> None:
    """Complete the collisions in `contact_mask`, as the official server does even if the referee has moved the ball."""
    for i in range(PLAYER_COUNT):
        motion = state.players[i].motion
        if contact_mask >> i & 1 and norm2(motion.pos - state.ball.pos) > motion.radius**2:
            motion.pos = project_onto_circle(motion.pos, state.ball.pos, motion.radius)


@kernel
def _report_touches(state: SimulatorState, contact_mask: int) -> None:
    for i in range(PLAYER_COUNT):
        if contact_mask >> i & 1:
            handle_ball_touch(state, i, 0.0, False)


@kernel
def _end_cycle(state: SimulatorState, player: PlayerState) -> None:
    if is_playing(player):
        update_stamina(state.game.params, player)
    player.catch_ban = max(0, player.catch_ban - 1)
    player.shown = player.status
    player.status &= (
        PERSISTENT_STATUS_MASK
        | TACKLE_STATUS_MASK * (player.tackle_cycles > 0)
        | PlayerStatus.FOULED.value * (player.foul_cycles > 0)
    )
