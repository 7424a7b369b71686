"""The init and reconnect handshakes. They tolerate a server that starts late, and lost or reordered replies."""

import contextlib
import math
import re
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from ipaddress import ip_address

from soccerteam.core.errors import UserError
from soccerteam.game.modes import LEFT, RIGHT
from soccerteam.game.pitch import HALF_LENGTH, TEAM_SIZE
from soccerteam.protocol.messages import BUFFER_BYTES, PROTOCOL_VERSION, SIDES_BY_LETTER, parse_s_expression

RETRY_INTERVAL_SECONDS = 1.0
TRANSIENT_RETRY_SECONDS = 0.02  # retry delay after a transient error; stoppages are short in synch mode
INITIAL_SPACING = 3.0  # metres between newly connected players, and from them to the touchline
CORNER_FLAG_PATTERN = re.compile(r"\(see (\d+) .*\(\(f r t\) (\d+\.?\d*) ")
DUPLICATE_INIT_ERROR = b"(error only_init_allowed_on_init_port)"  # the reply to a redundant init
TRANSIENT_ERRORS = {"cannot_reconnect_while_playon", "no_such_team"}
ERROR_DESCRIPTIONS = {
    "no_more_player_or_goalie_or_illegal_client_version": "the team is full, or already has a goalkeeper, "
    "or the server is older than version 18",
    "no_more_team": "two other teams are already playing",
    "cannot_reconnect_while_playon": "play did not stop",
    "no_such_team": "no player of this team has joined",
    "already_have_coach": "the team already has a coach",
}


@dataclass(frozen=True)
class ServerEndpoint:
    """The server's address, and the timeout for connecting to it."""

    host: str = "localhost"
    port: int = 6000
    coach_port: int = 6002
    timeout: float = 20.0  # seconds to wait for a reply


@dataclass(frozen=True)
class InitReply:
    """The side, unum, play mode and protocol version that a handshake establishes."""

    side: int
    unum: int = 0  # 0 for the coach
    mode: str = "play_on"
    version: int = PROTOCOL_VERSION  # of the protocol


@dataclass(frozen=True)
class Connection:
    """The result of a completed handshake."""

    udp_socket: socket.socket  # connected to the server's port for this client, so the OS drops other datagrams
    init_reply: InitReply
    early_messages: list[str]  # messages received before the reply


class _PossibleVersionError(UserError):
    """A rejected init whose cause may be an unsupported protocol version."""


ReplyParser = Callable[[str], InitReply | None]  # returns None if the message is not a reply


def connect_player(server: ServerEndpoint, team_name: str, goalie: bool) -> Connection:
    """Connect a player of `team_name`, as its goalie if `goalie` is true. The server assigns the unum."""

    def parse_reply(text: str) -> InitReply | None:
        match parse_s_expression(text):
            case ["init", "l" | "r" as side, str(unum), str(mode)] if unum.isdecimal():
                return InitReply(SIDES_BY_LETTER[side], int(unum), mode)
        return _infer_reply_from_see(text)

    return _send_init(server, server.port, team_name, " (goalie)" * goalie, parse_reply)


def reconnect_player(server: ServerEndpoint, team_name: str, init_reply: InitReply) -> Connection:
    """Reconnect the player of `init_reply`. Retries for as long as the play mode is play_on."""

    def parse_reply(text: str) -> InitReply | None:
        match parse_s_expression(text):
            case ["reconnect", _, str(mode)]:
                return replace(init_reply, mode=mode)
        return replace(init_reply, mode="play_on") if text.startswith("(sense_body ") else None

    return perform_handshake(server, server.port, f"(reconnect {team_name} {init_reply.unum})", parse_reply)


def connect_coach(server: ServerEndpoint, team_name: str) -> Connection:
    """Connect the coach of `team_name`. Retries until the team's first player has connected."""

    def parse_reply(text: str) -> InitReply | None:
        match parse_s_expression(text):
            case ["init", "l" | "r" as side, _]:
                return InitReply(SIDES_BY_LETTER[side])
            case ["ok", "team_names", *teams]:
                return InitReply(LEFT if ["team", "l", team_name] in teams else RIGHT)
        return None

    return _send_init(server, server.coach_port, team_name, "", parse_reply, "(team_names)")


def _infer_reply_from_see(text: str) -> InitReply | None:
    """Infer a lost init reply from the see message `text`: new players face right, lined up by side and unum."""
    if (flag_match := CORNER_FLAG_PATTERN.match(text)) and float(flag_match[2]) > INITIAL_SPACING:
        signed_unum = round((HALF_LENGTH - math.sqrt(float(flag_match[2]) ** 2 - INITIAL_SPACING**2)) / INITIAL_SPACING)
        if 1 <= abs(signed_unum) <= TEAM_SIZE:
            return InitReply(
                LEFT if signed_unum < 0 else RIGHT,
                abs(signed_unum),
                "before_kick_off" if flag_match[1] == "0" else "play_on",
            )
    return None


def _send_init(
    server: ServerEndpoint, port: int, team_name: str, init_options: str, parse_reply: ReplyParser, probe: str = ""
) -> Connection:
    """Send init with the newest protocol version, and fall back to the previous one for rcssserver 18."""
    try:
        return perform_handshake(
            server, port, f"(init {team_name} (version {PROTOCOL_VERSION}){init_options})", parse_reply, probe
        )
    except _PossibleVersionError:
        connection = perform_handshake(
            server, port, f"(init {team_name} (version {PROTOCOL_VERSION - 1}){init_options})", parse_reply, probe
        )
        return replace(connection, init_reply=replace(connection.init_reply, version=PROTOCOL_VERSION - 1))


def perform_handshake(
    server: ServerEndpoint, port: int, request: str, parse_reply: ReplyParser, probe: str = ""
) -> Connection:
    """Repeat `request` until `parse_reply` accepts a message. One socket is used: a second would get another unum.

    `probe` elicits such a message from a server that has accepted the request, but whose reply was lost.
    """
    deadline = time.monotonic() + server.timeout
    init_address = (_resolve_host(server.host, deadline), port)
    error_message = f"no server answered at {server.host}:{port}"
    early_messages: dict[tuple[str, int], list[str]] = {}
    with contextlib.ExitStack() as cleanup_stack:
        udp_socket = cleanup_stack.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        next_request_time = 0.0
        while (now := time.monotonic()) < deadline:
            if now >= next_request_time:
                next_request_time = now + RETRY_INTERVAL_SECONDS
                for text, address in [
                    (request, init_address),
                    *((probe, source) for source in early_messages if probe),
                ]:
                    udp_socket.sendto(text.encode() + b"\0", address)
            udp_socket.settimeout(next_request_time - now)
            try:
                data, source = udp_socket.recvfrom(BUFFER_BYTES)
            except TimeoutError:
                continue
            if not _is_same_host(source[0], init_address[0]) or data.startswith(DUPLICATE_INIT_ERROR):
                continue
            text = data.decode("latin-1")
            if init_reply := parse_reply(text):
                udp_socket.connect(source)
                udp_socket.setblocking(False)
                cleanup_stack.pop_all()
                return Connection(udp_socket, init_reply, early_messages.get(source, []))
            if source[1] != port:
                early_messages.setdefault(source, []).append(text)
            elif reason := _parse_error_reason(text):
                error_message = f"the server at {server.host}:{port} refused: {ERROR_DESCRIPTIONS.get(reason, reason)}"
                if reason not in TRANSIENT_ERRORS:
                    raise (
                        _PossibleVersionError(error_message)
                        if reason.endswith("illegal_client_version")
                        else UserError(error_message)
                    )
                next_request_time = time.monotonic() + TRANSIENT_RETRY_SECONDS
                deadline = next_request_time + server.timeout if reason == "cannot_reconnect_while_playon" else deadline
    raise UserError(f"{error_message} within {server.timeout:g} s")


def _parse_error_reason(text: str) -> str | None:
    match parse_s_expression(text):
        case ["error", str(reason)]:
            return reason
    return None


def _resolve_host(host: str, deadline: float) -> str:
    """Return the IP address of `host`. Retries until `deadline`, as a container's name resolves only once it starts."""
    while True:
        try:
            return socket.gethostbyname(host)
        except (OSError, UnicodeError) as error:
            if time.monotonic() + RETRY_INTERVAL_SECONDS >= deadline:
                raise UserError(f"cannot resolve the host {host!r}") from error
        time.sleep(RETRY_INTERVAL_SECONDS)


def _is_same_host(source_ip: str, server_ip: str) -> bool:
    """All loopback addresses count as one host: a server contacted at 127.0.1.1 replies from 127.0.0.1."""
    return source_ip == server_ip or (ip_address(source_ip).is_loopback and ip_address(server_ip).is_loopback)
