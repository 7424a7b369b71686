"""The last stage of a cycle: converting the intent into commands."""

from cevop.jit import kernel
from soccerteam.core.records import Array, Record
from soccerteam.game.geometry import from_polar, get_angle, limit_length, normalize_angle
from soccerteam.game.physics import compute_kick_rate
from soccerteam.protocol.command import BodyCommandType, Command, clear_command, round_argument, round_body_command
from soccerteam.skills.ball_control import KeepPoints, dribble_ball, hold_ball, kick_ball
from soccerteam.skills.communication import (
    CommunicationState,
    apply_attention_request,
    send_pending_text,
    set_audio_commands,
)
from soccerteam.skills.intent import Intent, IntentType
from soccerteam.skills.intercept import intercept_ball
from soccerteam.skills.kicking import get_catch_direction, get_relative_ball_pos, tackle_ball
from soccerteam.skills.running import go_to_point, go_to_point_sideways, turn_to_point
from soccerteam.skills.view_control import ViewControlState, apply_view_request, set_view_commands
from soccerteam.world.world_model import WorldModel

BARE_ACTIONS = tuple(
    map(int, (BodyCommandType.DASH, BodyCommandType.TURN, BodyCommandType.KICK, BodyCommandType.CATCH))
)


class SkillState(Record):
    """What the skills keep between cycles."""

    view_control: ViewControlState
    communication: CommunicationState
    keep_points: KeepPoints  # scratch


@kernel
def execute_intents(
    worlds: Array[WorldModel], intents: Array[Intent], skill_states: Array[SkillState], commands: Array[Command]
) -> None:
    """Fill each of `commands` from the entries of `worlds`, `intents` and `skill_states` at the same index."""
    for i in range(len(worlds)):
        world, intent, state, command = worlds[i], intents[i], skill_states[i], commands[i]
        clear_command(command)
        # A frozen agent sends (turn 0): a cycle without a body command is indistinguishable from a late command.
        command.action = BodyCommandType.TURN
        is_final_kick = world.me.frozen_cycles == 0 and _set_body_command(world, intent, state.keep_points, command)
        round_body_command(command)
        if intent.is_manual:
            command.turn_neck = round_argument(intent.turn_neck)
        else:
            ball_vel = _predict_ball_velocity(world, command)
            set_view_commands(world, intent, state.view_control, command, world.ball.pos + ball_vel)
            set_audio_commands(world, intent, state.communication, command, ball_vel, is_final_kick)
        apply_view_request(world, state.view_control, command)
        if state.communication.requested_attention != 0:
            apply_attention_request(world, state.communication, command)
        if state.communication.pending_text != 0:
            send_pending_text(world, state.communication, command)


@kernel
def _predict_ball_velocity(world: WorldModel, command: Command) -> complex:
    """Return the ball velocity in this cycle, including a kick in `command`."""
    if command.action != BodyCommandType.KICK:
        return world.ball.vel
    params = world.game.params
    accel = command.power * compute_kick_rate(params, world.me.player_type, get_relative_ball_pos(world))
    return limit_length(
        world.ball.vel + from_polar(accel, world.me.pose.body + command.direction), params.ball_speed_max
    )


@kernel
def _set_body_command(world: WorldModel, intent: Intent, keep_points: KeepPoints, command: Command) -> bool:
    """Return whether `command` releases the ball. Kicking skills intercept while the ball is not kickable."""
    intent_type = intent.intent_type
    if intent_type == IntentType.FACE:
        turn_to_point(world, command, intent.target)
    elif intent_type == IntentType.RUN:
        go_to_point(world, command, intent.target, intent.power, intent.tolerance)
    elif intent_type == IntentType.SHUFFLE:
        go_to_point_sideways(world, command, intent.target)
    elif intent_type == IntentType.TACKLE:
        tackle_ball(world, command, intent.target, intent.speed, intent.foul)
    elif intent_type == IntentType.CATCH:
        command.action, command.direction = BodyCommandType.CATCH, get_catch_direction(world)
    elif intent_type == IntentType.PLACE:
        command.action, command.move_pos = BodyCommandType.MOVE, intent.target
    elif intent_type >= IntentType.BARE_DASH:
        _set_bare_command(world, intent, command)
        return intent_type == IntentType.BARE_KICK and world.kickable
    elif intent_type == IntentType.INTERCEPT or not world.kickable:
        intercept_ball(world, command)
    elif intent_type == IntentType.DRIBBLE:
        dribble_ball(world, keep_points, command, intent.target)
    elif intent_type == IntentType.HOLD:
        hold_ball(world, keep_points, command)
    else:
        return kick_ball(world, keep_points, command, intent.target, intent.speed, intent_type == IntentType.KICK_NOW)
    return False


@kernel
def _set_bare_command(world: WorldModel, intent: Intent, command: Command) -> None:
    command.action = BARE_ACTIONS[min(intent.intent_type, IntentType.BARE_CATCH.value) - IntentType.BARE_DASH.value]
    command.power = command.right_power = intent.power
    offset = intent.target - world.me.pose.pos
    target_angle = normalize_angle(get_angle(offset) - world.me.pose.body) if offset != 0j else 0.0
    command.direction = command.right_direction = intent.direction if intent.is_manual else target_angle
