"""A monitor's connection: it receives every step, and may send referee commands and some of the trainer's."""

import re

from soccerteam.game.modes import LEFT, NEUTRAL, RIGHT, Mode, is_shootout
from soccerteam.game.pitch import TEAM_SIZE, clamp_to_pitch
from soccerteam.protocol.messages import PROTOCOL_VERSION, SIDE_LETTERS, SExpression, parse_s_expression
from soccerteam.protocol.percept import RefereeMessage
from soccerteam.protocol.rcg.show import format_monitor_show
from soccerteam.protocol.requests import INTEGER_PATTERN
from soccerteam.simulator import setup
from soccerteam.simulator.errors import CommandRejectedError
from soccerteam.simulator.placement import clamp_players_to_margin
from soccerteam.simulator.referee.fouls import give_card
from soccerteam.simulator.referee.mode_changes import (
    apply_pending_clearance,
    change_mode,
    queue_announcement,
    stop_play,
)
from soccerteam.simulator.server.client import (
    ILLEGAL_FORM_REPLY,
    NO_COMPRESSION_REPLY,
    ClientConnection,
    ConnectionRequest,
)
from soccerteam.simulator.server.context import ServerContext
from soccerteam.simulator.server.null_transport import NullTransport
from soccerteam.simulator.server.player import PlayerConnection
from soccerteam.simulator.server.trainer import TrainerConnection, place_player
from soccerteam.simulator.state import get_first_index, is_playing

UNITS_PER_METRE = 16.0
TILES_PER_STEP = 32  # so that a team graphic does not overflow the monitor's socket buffer
TRAINER_COMMANDS = ("start", "change_mode", "move", "recover", "check_ball")


class MonitorConnection(ClientConnection):
    """The connection of one monitor."""

    def __init__(self, request: ConnectionRequest, version: int, context: ServerContext) -> None:
        super().__init__(request, version)
        self._context, self._sent_tiles = context, set[str]()
        # Executes `TRAINER_COMMANDS`. It is not registered as a client, so a real trainer can still connect.
        has_trainer_rights = context.options.server["coach"] or context.options.server["coach_w_referee"]
        self._trainer = TrainerConnection(NullTransport(), PROTOCOL_VERSION, context) if has_trainer_rights else None

    def unregister_client(self) -> None:
        self._context.remove_client(self, "A monitor disconnected")

    def send_frame(self) -> None:
        """Send the current frame, and up to `TILES_PER_STEP` unsent team graphic tiles."""
        context = self._context
        self.send(format_monitor_show(context.frames, 0, context.team_names, self.version) + b"\0")
        tiles = [
            tile for team in context.teams.values() for tile in team.graphics.values() if tile not in self._sent_tiles
        ]
        for tile in tiles[:TILES_PER_STEP]:
            self._sent_tiles.add(tile)
            self._send_msg(tile)

    def _send_msg(self, text: str) -> None:
        self.send_text(f'(msg {self._context.time} 1 "{text}")')

    def warn_of_missing_nul(self) -> None:
        self._send_msg("(warning message_not_null_terminated)")

    def notify_referee_message(self, time: int, text: str) -> None:
        pass

    def notify_substitution(self, side: int, unum: int, type_id: int) -> None:
        self._send_msg(f"(change_player_type {SIDE_LETTERS[side]} {unum} {type_id})")

    def notify_goalie_change(self, text: str) -> None:
        self._send_msg(text)

    def handle_message(self, text: str) -> None:
        state, expression = self._context.state, parse_s_expression(text)
        match [
            int(word) if isinstance(word, str) and re.fullmatch(INTEGER_PATTERN, word) else word for word in expression
        ]:
            case ["dispbye"]:
                self.disconnect()
            case ["dispstart"]:
                self._context.start_period()
            case ["dispfoul", int(x), int(y), int(side)] if side in (LEFT, NEUTRAL, RIGHT):
                self._award_restart(side, clamp_to_pitch(complex(x, y) / UNITS_PER_METRE, 0.0))
            case ["dispplayer", int(side), int(unum), int(x), int(y), int(body)]:
                for index in self._find_active_indices(side, unum):
                    place_player(state, index, complex(x, y) / UNITS_PER_METRE, float(body), 0j)
            case ["dispcard", int(side), int(unum), "yellow" | "red" as card]:
                for index in self._find_active_indices(side, unum):
                    give_card(state, index, card == "red")
            case ["dispdiscard", int(side), int(unum)]:
                for index in self._find_active_indices(side, unum):
                    self._discard_player(index)
            case ["compression", int()]:
                self._send_msg(NO_COMPRESSION_REPLY)
            case [str(name), *_] if self._trainer and name in TRAINER_COMMANDS:
                self._execute_trainer_command(name, expression[1:])
            case _:
                self._send_msg(ILLEGAL_FORM_REPLY)
        self._context.broadcast_announcements()

    def _execute_trainer_command(self, name: str, arguments: SExpression) -> None:
        try:
            reply = getattr(self._trainer, f"on_{name}")(arguments)
        except CommandRejectedError as rejection:
            reply = str(rejection)
        self._send_msg(reply.rstrip())

    def _find_active_indices(self, side: int, unum: int) -> list[int]:
        """Return a list with the index of `unum` of `side`; it is empty if that player is not playing."""
        indices = [get_first_index(side) + unum - 1] if side in (LEFT, RIGHT) and 1 <= unum <= TEAM_SIZE else []
        return [index for index in indices if is_playing(self._context.state.players[index])]

    def _award_restart(self, side: int, position: complex) -> None:
        """Award `side` a free kick at `position`, or a drop ball if `side` is NEUTRAL."""
        state = self._context.state
        if is_shootout(state.mode):
            return
        if side == NEUTRAL:
            stop_play(state, int(Mode.DROP_BALL), NEUTRAL, position)
            change_mode(state, int(Mode.PLAY_ON), NEUTRAL)
        else:
            queue_announcement(state, int(RefereeMessage.FOUL), -side, 0)
            stop_play(state, int(Mode.FREE_KICK), side, position)
        apply_pending_clearance(state)
        clamp_players_to_margin(state)

    def _discard_player(self, index: int) -> None:
        setup.remove_player(self._context.state, index)
        for client in self._context.clients:
            if isinstance(client, PlayerConnection) and client.index == index:
                client.disconnect()
