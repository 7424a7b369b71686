"""The three listening ports, on which clients request a connection."""

import re
from enum import IntEnum

from soccerteam.core.errors import UserError
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.protocol.frame import NO_PLAYER
from soccerteam.protocol.messages import SIDE_LETTERS
from soccerteam.protocol.parameters import UNFILTERED_VERSION
from soccerteam.simulator import setup
from soccerteam.simulator.errors import CommandRejectedError
from soccerteam.simulator.server import versions
from soccerteam.simulator.server.audio import AudioChannel
from soccerteam.simulator.server.client import ClientConnection, ConnectionRequest, encode_datagram
from soccerteam.simulator.server.coach import CoachConnection
from soccerteam.simulator.server.context import ServerContext, ServerTeam
from soccerteam.simulator.server.legacy_clients import LegacyPlayerConnection, LegacyTrainerConnection
from soccerteam.simulator.server.monitor import MonitorConnection
from soccerteam.simulator.server.player import PlayerConnection
from soccerteam.simulator.server.sensor_buffers import SensorBuffers
from soccerteam.simulator.server.trainer import TrainerConnection

NAME_CHARACTER_PATTERN = r"[\w.+-]"  # narrower than the official server's, since names go into the logs' file names
VERSION_PATTERN = r"\(version\s+(?P<version>-?\d{1,6})(?:\.\d*)?\s*\)"


class ListeningPort(IntEnum):
    """The listening ports, by default offset from `server::port`. Monitors use the players' port."""

    PLAYER = 0
    TRAINER = 1
    COACH = 2


CONNECTION_TYPES = {
    ListeningPort.PLAYER: PlayerConnection,
    ListeningPort.TRAINER: TrainerConnection,
    ListeningPort.COACH: CoachConnection,
}


def _validate_fixed_names(left_name: str, right_name: str) -> None:
    for letter, name in (("l", left_name), ("r", right_name)):
        if not re.fullmatch(rf"{NAME_CHARACTER_PATTERN}*", name, re.ASCII):
            raise UserError(f"server::fixed_teamname_{letter} is {name!r}, expected only letters, digits and _.+-")
    if left_name and left_name == right_name:
        raise UserError(f"server::fixed_teamname_l and _r are both {left_name!r}, expected different names")


def _forward_to_client(client: ClientConnection, port: ListeningPort, data: bytes) -> None:
    """Handle `data` that the connected `client` sent to the listening `port` instead of its dedicated one."""
    if client.version >= versions.DEDICATED_PORT_VERSION or not isinstance(client, CONNECTION_TYPES[port]):
        client.send_text("(error only_init_allowed_on_init_port)")
    elif data:
        client.receive(data)


def _require_condition(condition: object, error: str) -> None:
    if not condition:
        raise CommandRejectedError(f"(error {error})")


def _match_or_reject(pattern: str, text: str, error: str = "illegal_command_form") -> re.Match[str]:
    match = re.match(pattern, text, re.ASCII)
    if match is None:
        raise CommandRejectedError(f"(error {error})")
    return match


class ConnectionListener:
    """Handles init, reconnect and dispinit, and creates the connections."""

    def __init__(self, context: ServerContext) -> None:
        _validate_fixed_names(*(team.fixed_name for team in context.teams.values()))
        self._context = context
        self.audio, self.sensor_buffers = AudioChannel(context), SensorBuffers(context)
        self._last_connections: dict[int, PlayerConnection] = {}  # by player index

    def receive(self, port: ListeningPort, data: bytes, request: ConnectionRequest) -> None:
        """Handle the datagram `data` that arrived on `port`: accept `request`, or reply with an error."""
        text = data.partition(b"\0")[0].decode("latin-1").strip()
        if existing_client := next(
            (client for client in self._context.clients if client.address == request.address), None
        ):
            _forward_to_client(existing_client, port, data)
            return
        try:
            if port != ListeningPort.PLAYER:
                (self._accept_coach if port == ListeningPort.COACH else self._accept_trainer)(text, request)
            elif text.startswith("(dispinit"):
                self._accept_monitor(text, request)
            elif text.startswith("(reconnect "):
                self._reconnect_player(text, request)
            else:
                self._accept_player(text, request)
        except CommandRejectedError as rejection:
            request.reply(encode_datagram(str(rejection)))
        except OSError:  # out of sockets, or the address cannot be reached
            request.reply(encode_datagram("(error connection_failed)"))

    def _validate_version(
        self, requested: str | int | None, supported: range, error: str = "illegal_client_version"
    ) -> int:
        if requested is None or int(requested) not in supported:
            label = "(none)" if requested is None else requested
            self._context.report(f"Refused protocol version {label}: use {supported[0]} to {supported[-1]}.")
            raise CommandRejectedError(f"(error {error})")
        return int(requested)

    def _accept_player(self, text: str, request: ConnectionRequest) -> None:
        context, capacity_error = self._context, "no_more_player_or_goalie_or_illegal_client_version"
        _require_condition(text.startswith("(init "), "unknown_command")
        _match_or_reject(rf"\(init\s+{NAME_CHARACTER_PATTERN}", text, "illegal_teamname")
        name = _match_or_reject(
            rf"\(init\s+({NAME_CHARACTER_PATTERN}{{1,15}})(?=[\s()])", text, "illegal_teamname_or_too_long_teamname"
        )
        init_options = _match_or_reject(
            rf"(?:\s*(?:{VERSION_PATTERN}|(?P<goalie>\(goalie\))))*\s*(?:\)|$)", text[name.end() :]
        )
        _require_condition(
            all(name[1] != team.fixed_name for team in context.teams.values()), "conflict_with_fixed_teamname"
        )
        team, goalie = context.find_team(name[1]) or context.find_team(""), bool(init_options["goalie"])
        if team is None:
            raise CommandRejectedError("(error no_more_team)")
        version = self._validate_version(
            init_options["version"] or versions.DEFAULT_CLIENT_VERSION, versions.CLIENT_VERSIONS, capacity_error
        )
        assigned_indices = team.roster.indices
        _require_condition(
            len(assigned_indices) < TEAM_SIZE and not (goalie and context.players["goalie"][assigned_indices].any()),
            capacity_error,
        )
        team.name = name[1]
        player = self._connect_player(request, version, team, assigned_indices.stop, goalie)
        player_state = context.state.players[player.index]
        player_state.eyes.is_legacy = version < versions.FOCUS_VERSION
        player_state.eyes.is_asynchronous = version < versions.SYNCH_SEE_VERSION
        player_state.body = 90.0 - 90.0 * team.side  # until the first step, which turns the right team to 0 too
        self._complete_handshake(player, text, f"(init {SIDE_LETTERS[team.side]} {player.unum} {context.mode})")
        if version >= versions.SYNCH_SEE_VERSION:
            player.on_synch_see()
        context.report(f"A new (v{version}) player ({team.name} {player.unum}) connected.")

    def _reconnect_player(self, text: str, request: ConnectionRequest) -> None:
        context = self._context
        _require_condition(context.state.mode != Mode.PLAY_ON, "cannot_reconnect_while_playon")
        name, unum = _match_or_reject(r"\(reconnect\s+(\S+)\s+(\d{1,9})", text).groups()
        team = context.find_team(name)
        if team is None or (index := team.roster.find_player_index(int(unum))) is None:
            raise CommandRejectedError("(error no_such_team_or_player)")
        player_state, previous_connection = context.state.players[index], self._last_connections[index]
        _require_condition(player_state.cards < 2, "red_carded_player")
        position = player_state.motion.pos
        previous_connection.disconnect()
        player = self._connect_player(request, previous_connection.version, team, index, bool(player_state.goalie))
        player_state.motion.pos, player_state.attention, player_state.since_sight = position, NO_PLAYER, 0
        player.clang_versions = previous_connection.clang_versions
        self._complete_handshake(player, text, f"(reconnect {SIDE_LETTERS[team.side]} {context.mode})")
        context.report(f"A player ({team.name} {player.unum}) reconnected.")

    def _connect_player(
        self, request: ConnectionRequest, version: int, team: ServerTeam, index: int, goalie: bool
    ) -> PlayerConnection:
        connection_type = PlayerConnection if version >= versions.QUEUED_AUDIO_VERSION else LegacyPlayerConnection
        self.sensor_buffers.set_version(index, version)
        self._last_connections[index] = connection_type(
            request, version, self._context, self.audio, self.sensor_buffers, team, index
        )
        setup.add_player(self._context.state, index, goalie)
        return self._last_connections[index]

    def _complete_handshake(
        self, client: PlayerConnection | CoachConnection | TrainerConnection, text: str, reply: str
    ) -> None:
        self._context.log_received(client.log_name, text)
        self._context.add_client(client, [reply, *self._context.get_parameter_messages(client.version)])

    def _accept_coach(self, text: str, request: ConnectionRequest) -> None:
        context = self._context
        init = _match_or_reject(
            rf"\(init\s+({NAME_CHARACTER_PATTERN}{{1,15}})(?:\s+({NAME_CHARACTER_PATTERN}{{1,127}}))?\s*(?:{VERSION_PATTERN})?\s*\)",
            text,
        )
        if not (init[2] or init["version"]):  # the official server cannot parse this form
            context.report(f"Refused the online coach of {init[1]}: init needs a coach name or a version.")
            raise CommandRejectedError("(error illegal_command_form)")
        version = self._validate_version(init["version"] or versions.DEFAULT_COACH_VERSION, versions.COACH_VERSIONS)
        team = context.find_team(init[1])
        if team is None:
            raise CommandRejectedError("(error no_such_team)")
        _require_condition(
            not any(isinstance(other, CoachConnection) and other.side == team.side for other in context.clients),
            "already_have_coach",
        )
        coach = CoachConnection(request, version, context, team)
        team.coach_name = init[2] or ""
        reply = f"(init {SIDE_LETTERS[team.side]} ok)" if version >= versions.COACH_SIDE_VERSION else "(init ok)"
        self._complete_handshake(coach, text, reply)
        for other in context.clients:
            if isinstance(other, PlayerConnection) and any(other.clang_versions):
                other.report_clang_versions(coach)
        context.report(f"A new (v{coach.version}) online coach ({team.name}) connected.")

    def _accept_trainer(self, text: str, request: ConnectionRequest) -> None:
        context, options = self._context, self._context.options.server
        _require_condition(options["coach"] or options["coach_w_referee"], "connected_offline_coach_without_coach_mode")
        _require_condition(
            not any(isinstance(other, TrainerConnection) for other in context.clients), "already_have_offline_coach"
        )
        init = _match_or_reject(rf"\(init\s*(?:{VERSION_PATTERN})?\s*\)", text)
        version = int(init["version"] or versions.DEFAULT_CLIENT_VERSION)
        error = "illegal_client_version" if version > 0 else "illegal_command_form"
        self._validate_version(version, versions.CLIENT_VERSIONS, error)
        connection_type = TrainerConnection if version >= versions.QUOTED_AUDIO_VERSION else LegacyTrainerConnection
        self._complete_handshake(connection_type(request, version, context), text, "(init ok)")
        context.report(f"A new (v{version}) offline coach connected")

    def _accept_monitor(self, text: str, request: ConnectionRequest) -> None:
        context = self._context
        requested_version = _match_or_reject(r"\(dispinit(?:\s+version\s+(-?\d{1,6})(?:\.\d*)?)?\s*\)", text)[1]
        monitor_count = sum(isinstance(other, MonitorConnection) for other in context.clients)
        _require_condition(not 0 < context.options.server["max_monitors"] <= monitor_count, "no_more_monitor")
        monitor = MonitorConnection(
            request, self._validate_version(requested_version, versions.MONITOR_VERSIONS), context
        )
        context.add_client(monitor, context.get_parameter_messages(UNFILTERED_VERSION))
        context.report(f"A new (v{monitor.version}) monitor connected.")
