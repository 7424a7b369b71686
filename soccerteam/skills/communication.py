"""Choosing the say message and the attentionto target. The server delivers one teammate's message per cycle."""

from cevop.jit import kernel
from soccerteam.core.records import Record
from soccerteam.game.geometry import norm
from soccerteam.game.modes import Mode, is_restart
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.protocol.command import ATTENTION_OFF, Command
from soccerteam.skills.intent import Intent
from soccerteam.skills.running import predict_next_pose
from soccerteam.world.audio_codec import (
    MAX_ENCODED_AGE,
    AudioMessageType,
    encode_ball_message,
    encode_pass_message,
    encode_plan_message,
    encode_players_message,
)
from soccerteam.world.world_model import NO_PLAN_SIGNAL, NO_PLAYER_INDEX, WorldModel

SAY_PERIOD = 4  # cycles between one player's round-robin time slots
PASS_REQUEST_PERIOD = 2  # cycles
MAX_REPORT_COST = 35.0  # metres
REPORT_FORWARD_OFFSET = 6.0  # metres along x from the next touch, to the point around which opponents are reported
REPORT_SELF_DIST_WEIGHT = 0.5  # of an opponent's distance from the agent, in the cost
MIN_REPORTED_VEL_CHANGE = 0.6  # metres per cycle; a larger change in the ball's velocity is reported immediately
MAX_BALL_REPORT_DIST = 12.0  # metres from the ball, for that report
MAX_PLAYER_REPORT_DIST = 40.0  # metres from the ball
TEXT_TIMEOUT = 10  # cycles for which a user's text waits for a free cycle


class CommunicationState(Record):
    """What communication keeps between cycles."""

    attention: int = ATTENTION_OFF  # the server's current attentionto target: a unum or ATTENTION_OFF
    expected_ball_vel: complex  # metres per cycle, predicted in the previous cycle, to detect a kick
    requested_attention: int  # the unum that the user wants to hear in the next cycle, or 0
    pending_text: int  # the user's encoded text that has not been sent, or 0
    text_age: int  # cycles for which it has waited
    next_text_cycle: int  # the first cycle in which another text may be sent


@kernel
def _select_reported_opponent(world: WorldModel, excluded_index: int) -> int:
    """Return the index of the recently seen opponent nearest to the next touch, other than `excluded_index`."""
    best_index, min_cost = NO_PLAYER_INDEX, MAX_REPORT_COST
    for i in range(TEAM_SIZE, PLAYER_COUNT):
        track = world.players[i]
        ball_cost = norm(track.pos - world.intercept_table.next_touch_pos - REPORT_FORWARD_OFFSET)
        cost = ball_cost + REPORT_SELF_DIST_WEIGHT * norm(track.pos - world.me.pose.pos)
        if i != excluded_index and track.age <= MAX_ENCODED_AGE - 1 and cost < min_cost:
            best_index, min_cost = i, cost
    return best_index


@kernel
def _select_message(
    world: WorldModel,
    intent: Intent,
    state: CommunicationState,
    self_pos: complex,
    ball_vel: complex,
    is_final_kick: bool,
) -> int:
    """Return the encoded message, or 0 for none. `self_pos` is the agent's position in the next cycle."""
    ball, decay = world.ball, world.game.params.ball_decay
    if is_final_kick and intent.receiver != NO_PLAYER_INDEX:
        return encode_pass_message(ball.pos + ball_vel, ball_vel * decay, intent.receiver)
    if intent.plan_signal != NO_PLAN_SIGNAL:
        return encode_plan_message(
            world, intent.plan_signal, self_pos, _select_reported_opponent(world, NO_PLAYER_INDEX)
        )
    ball_dist = norm(ball.pos - self_pos)
    has_time_slot = (world.cycle + world.me.index) % SAY_PERIOD == 0
    if ball.vel_age == 0 or world.kickable:
        has_vel_changed = (
            norm(ball_vel - state.expected_ball_vel) > MIN_REPORTED_VEL_CHANGE
            and world.intercept_table.opponent_step > 0
        )
        if (has_vel_changed and ball_dist < MAX_BALL_REPORT_DIST) or (
            has_time_slot and world.intercept_table.self_step <= world.intercept_table.our_step
        ):
            return encode_ball_message(ball.pos + ball_vel, ball_vel * decay, self_pos)
    if (intent.requests_pass and world.cycle % PASS_REQUEST_PERIOD == 0) or (
        has_time_slot and ball_dist < MAX_PLAYER_REPORT_DIST
    ):
        first_opponent = _select_reported_opponent(world, NO_PLAYER_INDEX)
        message_type = AudioMessageType.PASS_REQUEST if intent.requests_pass else AudioMessageType.PLAYERS
        return encode_players_message(
            world, message_type, self_pos, first_opponent, _select_reported_opponent(world, first_opponent)
        )
    return 0


@kernel
def set_audio_commands(
    world: WorldModel,
    intent: Intent,
    state: CommunicationState,
    command: Command,
    ball_vel: complex,
    is_final_kick: bool,
) -> None:
    """Add say and attentionto to `command`. `ball_vel` is this cycle's, including the agent's kick.

    `is_final_kick` is whether `command` releases the ball, as opposed to setting up a kick.
    """
    if world.me.pose.is_valid and (world.mode == Mode.PLAY_ON or is_restart(world.mode)):
        command.say_message = _select_message(
            world, intent, state, predict_next_pose(world, command)[0], ball_vel, is_final_kick
        )
    state.expected_ball_vel = ball_vel * world.game.params.ball_decay
    attention = ATTENTION_OFF if world.kickable else world.intercept_table.first_teammate + 1
    if world.ball_held or world.mode == Mode.GOAL_KICK:
        attention = ATTENTION_OFF if world.me.goalie else world.our_goalie_index + 1
    if state.requested_attention == 0:
        _set_attention(state, command, attention)


@kernel
def _set_attention(state: CommunicationState, command: Command, attention: int) -> None:
    if attention != state.attention:
        command.attention = state.attention = attention


@kernel
def apply_attention_request(world: WorldModel, state: CommunicationState, command: Command) -> None:
    """Add the user's attentionto target to `command`, and clear the request. The agent's own unum turns it off."""
    unum, state.requested_attention = state.requested_attention, 0
    _set_attention(state, command, ATTENTION_OFF if unum == world.me.index + 1 else unum)


@kernel
def send_pending_text(world: WorldModel, state: CommunicationState, command: Command) -> None:
    """Add the user's pending text to `command` if the team's protocol leaves this cycle free.

    A listener hears one teammate per cycle. So a text also waits while a teammate may announce a pass in play_on, and
    a player sends no more texts than routine reports.
    """
    table = world.intercept_table
    may_teammate_pass = world.mode == Mode.PLAY_ON and table.reach_models[table.first_teammate].reach_step == 0
    if command.say_message == 0 and world.cycle >= state.next_text_cycle and not may_teammate_pass:
        command.say_message, state.pending_text = state.pending_text, 0
        state.next_text_cycle = world.cycle + SAY_PERIOD
    state.text_age += 1
    if state.text_age >= TEXT_TIMEOUT:
        state.pending_text = 0
