"""Fouls, cards, catch faults and back passes."""

import math

from cevop.jit import kernel
from soccerteam.game.geometry import get_angle, norm2, normalize_angle, to_unit_vector
from soccerteam.game.modes import Mode, is_shootout
from soccerteam.game.physics import get_kickable_area
from soccerteam.game.pitch import GOAL_AREA_HALF_WIDTH, GOAL_AREA_X, TEAM_SIZE, clamp_to_pitch
from soccerteam.protocol.frame import NO_PLAYER, PlayerStatus
from soccerteam.protocol.percept import RefereeMessage
from soccerteam.simulator.placement import is_ball_in_penalty_area, move_out_of_penalty_area, remove_from_pitch
from soccerteam.simulator.referee.mode_changes import apply_pending_clearance, queue_announcement, stop_play
from soccerteam.simulator.referee.shootout import call_penalty_foul, judge_penalty_catch
from soccerteam.simulator.state import (
    BACK_PASSER,
    PlayerState,
    SimulatorState,
    draw_uniform,
    get_first_index,
    get_player_side,
    is_playing,
)


@kernel
def can_kick(state: SimulatorState, player: PlayerState) -> bool:
    """Return whether `player` is playing and has the ball within the kickable area."""
    kickable_area = get_kickable_area(state.game.params, player.kind)
    return is_playing(player) and norm2(state.ball.pos - player.motion.pos) <= kickable_area * kickable_area


@kernel
def _move_out_of_goal_area(position: complex) -> complex:
    if abs(position.real) >= GOAL_AREA_X and abs(position.imag) <= GOAL_AREA_HALF_WIDTH:
        return complex(math.copysign(GOAL_AREA_X - 1e-10, position.real), position.imag)
    return position


@kernel
def _is_tackle_from_behind(state: SimulatorState, tackler: PlayerState, victim: PlayerState) -> bool:
    """Return whether `victim` is dashing between `tackler` and the ball, facing away from `tackler`."""
    to_ball = state.ball.pos - tackler.motion.pos
    relative_pos = (victim.motion.pos - tackler.motion.pos) * to_unit_vector(to_ball).conjugate()
    in_between = relative_pos.real >= 0.0 and norm2(relative_pos) <= norm2(to_ball)
    in_line = abs(relative_pos.imag) <= victim.motion.radius + tackler.motion.radius
    return (
        victim.dash_cycles >= 0
        and in_between
        and in_line
        and abs(normalize_angle(victim.body - get_angle(to_ball))) <= 90.0
    )


@kernel
def judge_tackle(state: SimulatorState, index: int, is_intentional: bool) -> bool:
    """Judge a successful tackle by the player at `index`, and return whether a foul is called."""
    tackler, side, is_foul_called, cards = state.players[index], get_player_side(index), False, 0
    for victim in state.players[get_first_index(-side) : get_first_index(-side) + TEAM_SIZE]:
        if can_kick(state, victim):
            is_dangerous = _is_tackle_from_behind(state, tackler, victim)
            if (is_intentional or is_dangerous) and draw_uniform(state) < tackler.kind.foul_detect_probability:
                is_escalated = draw_uniform(state) < state.game.params.red_card_probability
                is_foul_called, cards = True, max(cards, (is_intentional + is_escalated) * is_dangerous)
            if is_intentional:
                victim.foul_cycles, victim.acted = state.game.params.foul_cycles, True
                victim.status |= PlayerStatus.FOULED.value
    if is_foul_called and is_shootout(state.mode):
        call_penalty_foul(state, side)
    elif is_foul_called:
        position = _move_out_of_goal_area(clamp_to_pitch(tackler.motion.pos, 0.0))
        stop_play(state, Mode.FOUL_CHARGE, side, move_out_of_penalty_area(position, -side))
        if cards > 0:
            give_card(state, index, cards > 1)
    return is_foul_called


@kernel
def give_card(state: SimulatorState, index: int, is_red: bool) -> None:
    """Give the player at `index` a yellow or red card. A red card or a second yellow one sends the player off."""
    player, unum = state.players[index], index % TEAM_SIZE + 1
    player.cards += 2 if is_red else 1
    if not is_red:
        queue_announcement(state, RefereeMessage.YELLOW_CARD, get_player_side(index), unum)
        player.status |= PlayerStatus.YELLOW_CARD.value
    if player.cards > 1:
        queue_announcement(state, RefereeMessage.RED_CARD, get_player_side(index), unum)
        remove_from_pitch(state, index)
        player.status = PlayerStatus.RED_CARD.value


@kernel
def call_catch_fault(state: SimulatorState, side: int) -> None:
    """Call a catch fault against `side`, at the ball's position."""
    stop_play(state, Mode.CATCH_FAULT, side, clamp_to_pitch(state.ball.pos, 0.0))


@kernel
def _is_back_pass(state: SimulatorState, goalie_index: int) -> bool:
    """Return whether a catch by the player at `goalie_index` violates the back pass rule.

    The goalie's own kick, or a kick in the current cycle, is exempt if the ball came from an opponent.
    """
    touches, side = state.referee.touches, get_player_side(goalie_index)
    if (
        touches.last_kicker == NO_PLAYER
        or get_player_side(touches.last_kicker) != side
        or not state.game.params.back_passes
    ):
        return False
    from_opponent = touches.previous_kicker != NO_PLAYER and get_player_side(touches.previous_kicker) != side
    if touches.last_kick_step == state.steps:
        return not (from_opponent or touches.previous_kicker == NO_PLAYER)
    return not (from_opponent and touches.last_kicker == goalie_index)


@kernel
def judge_catch(state: SimulatorState, goalie_index: int, is_caught: bool) -> None:
    """Judge a catch by the player at `goalie_index`. If not `is_caught`, the ball was only deflected."""
    side, position, touches = get_player_side(goalie_index), clamp_to_pitch(state.ball.pos, 0.0), state.referee.touches
    if is_shootout(state.mode):
        judge_penalty_catch(state, side)
    elif not is_ball_in_penalty_area(state, side):
        call_catch_fault(state, side)
    elif _is_back_pass(state, goalie_index):
        state.players[touches.last_kicker].status |= BACK_PASSER
        stop_play(state, Mode.BACK_PASS, side, _move_out_of_goal_area(position))
    elif is_caught:
        stop_play(state, Mode.FREE_KICK, side, position)
        state.referee.ball_holder = goalie_index
        apply_pending_clearance(state)
    touches.last_kicker = touches.previous_kicker = NO_PLAYER
