"""The online coach's connection: rate-limited messages, substitutions and the team graphic."""

import re

from soccerteam.game.modes import Mode
from soccerteam.protocol.frame import PlayerStatus
from soccerteam.protocol.messages import SIDE_LETTERS, SExpression
from soccerteam.simulator.errors import CommandRejectedError
from soccerteam.simulator.server.client import ILLEGAL_FORM_REPLY, ConnectionRequest
from soccerteam.simulator.server.context import ServerContext, ServerTeam
from soccerteam.simulator.server.observer import ObserverConnection, parse_integer
from soccerteam.simulator.server.versions import CLANG_VERSION
from soccerteam.simulator.state import is_playing

TILE_SIZE, MAX_TILE_COLUMNS, MAX_TILE_ROWS = 8, 32, 8  # the tile size is in pixels


class CoachConnection(ObserverConnection):
    """The connection of one team's online coach."""

    def __init__(self, request: ConnectionRequest, version: int, context: ServerContext, team: ServerTeam) -> None:
        super().__init__(request, version, context)
        self._team, self.side, self.log_name = team, team.side, f"{team.name}_Coach"

    def unregister_client(self) -> None:
        self._context.remove_client(self, f"An online coach disconnected : ({self._team.name})")

    def notify_trainer_message(self, text: str) -> None:
        self.notify_referee_message(self._context.time, text)

    def notify_coach_text(self, side: int, text: str) -> None:
        pass

    def on_bye(self, arguments: SExpression) -> None:
        """Disconnect the coach."""
        self.disconnect()

    def on_say(self, arguments: SExpression) -> str | None:
        """Queue a coach language or freeform message for the team. Below `CLANG_VERSION`, broadcast plain text."""
        if self.version >= CLANG_VERSION:
            return "(ok say)" if self._team.coach_queue.enqueue_message(self._command_text) else None
        if self._context.state.mode == Mode.PLAY_ON:
            return "(warning cannot_say_while_playon)"
        if self._context.options.server["say_coach_cnt_max"] == 0:  # the official server does not count plain text
            return "(error said_too_many_messages)"
        text = self._parse_plain_say()
        for client in self._context.clients:
            client.notify_coach_text(self.side, text)
        return "(ok say)"

    def on_change_player_type(self, arguments: SExpression) -> str:
        """Substitute a player or assign the goalie. `arguments` are the unum, and a type id or `goalie`."""
        if len(arguments) != 2:
            return ILLEGAL_FORM_REPLY
        unum = parse_integer(arguments[0])
        if arguments[1] == "goalie":
            self._assign_goalie(unum)
        else:
            type_id = parse_integer(arguments[1])
            self._context.apply_substitution(self._team.roster.validate_substitution(unum, type_id), type_id)
        return f"(ok change_player_type {unum} {arguments[1]})"

    def _assign_goalie(self, unum: int) -> None:
        state, index = self._context.state, self._team.roster.find_player_index(unum)
        if state.mode == Mode.PLAY_ON:
            raise CommandRejectedError("(warning cannot_change_goalie_while_playon)")
        if state.mode in (Mode.PENALTY_READY, Mode.PENALTY_TAKEN):
            raise CommandRejectedError("(warning cannot_change_goalie_while_penalty_taken)")
        if any(state.players[i].goalie and is_playing(state.players[i]) for i in self._team.roster.indices):
            raise CommandRejectedError("(error goalie_already_exists)")
        if index is None or not is_playing(state.players[index]):
            raise CommandRejectedError("(warning no_such_player)")
        state.players[index].goalie = True
        state.players[index].status |= PlayerStatus.GOALIE
        for client in self._context.clients:
            client.notify_goalie_change(f"(change_player_type {SIDE_LETTERS[self.side]} {unum} goalie)")

    def on_team_graphic(self, arguments: SExpression) -> str:
        """Store one tile of the team graphic, given as its column, its row and the lines of an XPM image."""
        if self._context.state.mode != Mode.BEFORE_KICK_OFF:
            return "(warning only_before_kick_off)"
        if not (len(arguments) == 1 and isinstance(arguments[0], list) and len(arguments[0]) >= 2):
            return ILLEGAL_FORM_REPLY
        x = parse_integer(arguments[0][0])
        y = parse_integer(arguments[0][1])
        lines = re.findall(r'"([^"\n]*)"', self._command_text)
        if not (0 <= x < MAX_TILE_COLUMNS and 0 <= y < MAX_TILE_ROWS):
            return "(warning invalid_tile_location)"
        header = re.fullmatch(r"\s*(\d{1,4})" * 4 + r"\s*", lines[0] if lines else "", re.ASCII)
        width, height, colour_count, chars_per_pixel = map(int, header.groups()) if header else (0, 0, 0, 0)
        if not header or [len(row) for row in lines[1 + colour_count :]] != [width * chars_per_pixel] * height:
            return "(error invalid_xpm_data)"
        if (width, height) != (TILE_SIZE, TILE_SIZE):
            return "(warning invalid_tile_size)"
        quoted = " ".join(f'"{line}"'.replace("\t", " ") for line in lines)
        text = self._team.graphics[x, y] = f"(team_graphic_{SIDE_LETTERS[self.side]} ({x} {y} {quoted})"
        self._context.logs.add_message(f'(msg {self._context.time} 1 "{text}")')
        return f"(ok team_graphic {x} {y})"
