"""The base of the online coach's and the trainer's connections: one command per datagram, one `on_` method each."""

import re

from soccerteam.game.pitch import HALF_LENGTH, is_on_pitch
from soccerteam.protocol.messages import SIDE_LETTERS, SExpression, parse_s_expression
from soccerteam.protocol.requests import INTEGER_PATTERN, SAY_TEXT_PATTERN
from soccerteam.simulator.errors import CommandRejectedError
from soccerteam.simulator.movement import POST_RADIUS
from soccerteam.simulator.server.client import (
    ILLEGAL_FORM_REPLY,
    NO_COMPRESSION_REPLY,
    ClientConnection,
    ConnectionRequest,
)
from soccerteam.simulator.server.context import ServerContext
from soccerteam.simulator.server.global_messages import format_global_view
from soccerteam.simulator.server.player import COACH_SENDER_NAMES
from soccerteam.simulator.server.versions import SEE_GLOBAL_VERSION

COMMAND_NAME_PATTERN = re.compile(r"\s*\(\s*([\w.+*/?<>-]+)", re.ASCII)
GOAL_DEPTH = 2.44  # metres


def parse_integer(token: object) -> int:
    """Return `token` as an integer, or raise `CommandRejectedError`."""
    if not (isinstance(token, str) and re.fullmatch(INTEGER_PATTERN, token, re.ASCII)):
        raise CommandRejectedError(ILLEGAL_FORM_REPLY)
    return int(token)


def parse_on_off(arguments: SExpression) -> bool:
    """Return True if `arguments` is `on` and False if `off`; otherwise raise `CommandRejectedError`."""
    if arguments not in (["on"], ["off"]):
        raise CommandRejectedError(ILLEGAL_FORM_REPLY)
    return arguments == ["on"]


class ObserverConnection(ClientConnection):
    """A connection with a global view; `is_synchronised` is whether (eye on) is in effect.

    Each `on_` method takes the `arguments` after the command name, and returns the reply.
    """

    log_name: str

    def __init__(self, request: ConnectionRequest, version: int, context: ServerContext) -> None:
        super().__init__(request, version)
        self._context, self._command_text = context, ""

    def handle_message(self, text: str) -> None:
        self._context.log_received(self.log_name, text)
        name_match, self._command_text = COMMAND_NAME_PATTERN.match(text), text
        handler = name_match and getattr(self, f"on_{name_match[1]}", None)
        try:
            reply = (
                handler(parse_s_expression(text)[1:])
                if handler
                else "(error unknown_command)"
                if name_match
                else ILLEGAL_FORM_REPLY
            )
        except CommandRejectedError as rejection:
            reply = str(rejection)
        self._context.broadcast_announcements()
        if reply:
            self.send_text(reply)

    def notify_say(self, speaker: int, text: str) -> None:
        name = self._context.format_player_name(speaker, self.side, self.version >= SEE_GLOBAL_VERSION)
        self.notify_player_message(name, text)

    def notify_player_message(self, name: str, text: str) -> None:
        """Forward `text` from the sender `name`, at once and at any distance."""
        self.send_text(f"(hear {self._context.time} {name} {self.quote_audio(text)})")

    def notify_coach_text(self, side: int, text: str) -> None:
        self.notify_player_message(COACH_SENDER_NAMES[side], text)

    def _parse_plain_say(self) -> str:
        """Return the text of the current (say TEXT), truncated to `say_coach_msg_size`."""
        say_match = re.match(rf"\s*\(\s*say\s+({SAY_TEXT_PATTERN})", self._command_text, re.ASCII)
        if say_match is None:
            raise CommandRejectedError(ILLEGAL_FORM_REPLY)
        return say_match[1].removesuffix(")")[: self._context.options.server["say_coach_msg_size"]]

    def on_done(self, arguments: SExpression) -> None:
        """Mark this cycle as done, in synch mode."""
        self.is_done = True

    def on_eye(self, arguments: SExpression) -> str:
        """Enable or disable `see_global` in each cycle."""
        self.is_synchronised = parse_on_off(arguments)
        return f"(ok eye {arguments[0]})"

    def on_look(self, arguments: SExpression) -> str:
        """Reply with the positions of all objects."""
        return f"(ok look {format_global_view(self._context, self.version, self.side, look=True)})"

    def on_team_names(self, arguments: SExpression) -> str:
        """Reply with the names of the connected teams."""
        teams = (
            f" (team {SIDE_LETTERS[side]} {team.get_visible_name(self.side)})"
            for side, team in self._context.teams.items()
            if team.name
        )
        return f"(ok team_names{''.join(teams)})\n"

    def on_check_ball(self, arguments: SExpression) -> str:
        """Reply with the ball's region: goal_l, goal_r, in_field or out_of_field."""
        ball, goal_width = self._context.state.ball, self._context.state.game.params.goal_width
        depth = abs(ball.pos.real) - HALF_LENGTH - ball.radius
        if 0.0 <= depth <= GOAL_DEPTH and abs(ball.pos.imag) <= 0.5 * (goal_width + POST_RADIUS):
            region = "goal_l" if ball.pos.real < 0.0 else "goal_r"
        else:
            region = "in_field" if is_on_pitch(ball.pos, -ball.radius) else "out_of_field"
        return f"(ok check_ball {self._context.time} {region})"

    def on_compression(self, arguments: SExpression) -> str:
        """Reply that compression is unsupported."""
        return NO_COMPRESSION_REPLY
