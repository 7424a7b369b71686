"""The trainer's connection, which may move any object and set the play mode."""

import re

from soccerteam.game.geometry import clamp
from soccerteam.game.modes import Mode
from soccerteam.game.params import PLAYER_TYPE_COUNT
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.game.stamina import reset_stamina
from soccerteam.protocol.clang_grammar import ClangMessage
from soccerteam.protocol.frame import NO_PLAYER
from soccerteam.protocol.messages import SExpression
from soccerteam.protocol.play_modes import PLAY_MODES_BY_NAME
from soccerteam.protocol.requests import REAL_PATTERN, parse_real
from soccerteam.simulator.collisions import resolve_collisions
from soccerteam.simulator.placement import place_object
from soccerteam.simulator.referee.mode_changes import apply_pending_clearance, change_mode
from soccerteam.simulator.server.client import ILLEGAL_FORM_REPLY
from soccerteam.simulator.server.observer import ObserverConnection, parse_integer, parse_on_off
from soccerteam.simulator.server.player import COACH_SENDER_NAMES
from soccerteam.simulator.state import SimulatorState, get_first_index

ILLEGAL_OBJECT_REPLY = "(error illegal_object_form)"


def place_player(state: SimulatorState, index: int, pos: complex, body: float | None, vel: complex | None) -> None:
    """Set `pos`, `body` (degrees) and `vel` of the player at `index`, in the server's frame; None keeps a value."""
    player = state.players[index]
    player.motion.pos, player.motion.vel = pos, player.motion.vel if vel is None else vel
    player.body = player.next_body = player.body if body is None else clamp(body, -180.0, 180.0)
    resolve_collisions(state)


class TrainerConnection(ObserverConnection):
    """The connection of the trainer (offline coach)."""

    log_name = "Coach"
    _is_ear_on = False

    def unregister_client(self) -> None:
        self._context.remove_client(self, "An offline coach disconnected")

    def notify_referee_message(self, time: int, text: str) -> None:
        self._send_hear(f"referee {time} {text}")

    def notify_player_message(self, name: str, text: str) -> None:
        self._send_hear(f'{self._context.time} {name} "{text}"')

    def notify_trainer_message(self, text: str) -> None:
        self.notify_player_message("referee", text)

    def notify_coach_message(self, side: int, message: ClangMessage) -> None:
        self.notify_player_message(COACH_SENDER_NAMES[side], message.text)

    def notify_substitution(self, side: int, unum: int, type_id: int) -> None:
        pass

    def notify_goalie_change(self, text: str) -> None:
        pass

    def _send_hear(self, text: str) -> None:
        if self._is_ear_on:
            self.send_text(f"(hear {text})")

    def on_ear(self, arguments: SExpression) -> str:
        """Enable or disable `hear` messages."""
        self._is_ear_on = parse_on_off(arguments)
        return f"(ok ear {arguments[0]})"

    def on_start(self, arguments: SExpression) -> str:
        """Kick off the next period."""
        self._context.start_period()
        return "(ok start)"

    def on_change_mode(self, arguments: SExpression) -> str:
        """Set the play mode named in `arguments`."""
        if not (arguments and isinstance(arguments[0], str)):
            return ILLEGAL_FORM_REPLY
        if arguments[0] not in PLAY_MODES_BY_NAME:
            return "(error illegal_mode)"
        state, (mode, side) = self._context.state, PLAY_MODES_BY_NAME[arguments[0]]
        change_mode(state, mode, side)
        is_trainer_mode = mode < 0
        state.call_count -= mode == Mode.GOAL or is_trainer_mode  # only a real goal is announced
        if is_trainer_mode:
            self._announce_trainer_mode(arguments[0])
        apply_pending_clearance(state)
        return "(ok change_mode)"

    def _announce_trainer_mode(self, name: str) -> None:
        """Log and send the `TrainerMode` called `name`. The referee's queue holds only the referee's own messages."""
        context = self._context
        context.logs.add_command_line(context.time, context.state.stoppage, f"(referee {name})")
        for client in context.clients:
            client.notify_referee_message(context.time, name)

    def on_recover(self, arguments: SExpression) -> str:
        """Reset every player's stamina."""
        for player in self._context.state.players:
            reset_stamina(self._context.state.game.params, player)
        return "(ok recover)\n"

    def on_say(self, arguments: SExpression) -> str:
        """Broadcast a message, truncated to `say_coach_msg_size`."""
        text = self._parse_plain_say()
        for client in self._context.clients:
            client.notify_trainer_message(text)
        return "(ok say)"

    def on_move(self, arguments: SExpression) -> str:
        """Move the ball or a player.

        `arguments` are the object, x and y, then optionally the body angle and velocity.
        """
        state = self._context.state
        if len(arguments) < 3 or not all(
            isinstance(token, str) and re.fullmatch(REAL_PATTERN, token) for token in arguments[1:]
        ):
            return ILLEGAL_OBJECT_REPLY
        numbers = [parse_real(token) for token in arguments[1:]]
        if len(numbers) == 4:
            return ILLEGAL_FORM_REPLY
        pos, vel = complex(*numbers[:2]), complex(*numbers[3:5]) if len(numbers) > 4 else None
        match arguments[0]:
            case ["ball"]:
                place_object(state.ball, pos)
                state.ball.vel, state.referee.ball_holder = vel or 0j, NO_PLAYER
            case ["player", str(name), str(unum)] if 1 <= parse_integer(unum) <= TEAM_SIZE:
                if team := self._context.find_team(name):
                    body = numbers[2] if len(numbers) > 2 else None
                    place_player(state, get_first_index(team.side) + parse_integer(unum) - 1, pos, body, vel)
            case _:
                return ILLEGAL_OBJECT_REPLY
        return "(ok move)"

    def on_change_player_type(self, arguments: SExpression) -> str:
        """Substitute without the online coach's limits. `arguments` are the team name, the unum and the type id."""
        if len(arguments) != 3:
            return ILLEGAL_FORM_REPLY
        team = self._context.find_team(arguments[0])
        unum = parse_integer(arguments[1])
        type_id = parse_integer(arguments[2])
        if team is None:
            return "(warning no_team_found)"
        if not 0 <= type_id < PLAYER_TYPE_COUNT:
            return "(error out_of_range_player_type)"
        if (index := team.roster.find_player_index(unum)) is None:
            return "(warning no_such_player)"
        self._context.apply_substitution(index, type_id)
        return f"(ok change_player_type {team.name} {unum} {type_id})"
