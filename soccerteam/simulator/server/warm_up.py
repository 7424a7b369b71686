"""Compiles or loads every kernel that a client can reach, by sending each command to a server without sockets.

A kernel is specialised for its arguments' types, so only a call from the real handler prepares the right version.
"""

import gc

from soccerteam.protocol.messages import PROTOCOL_VERSION
from soccerteam.simulator.server.client import encode_datagram
from soccerteam.simulator.server.cycle import SimulatorServer
from soccerteam.simulator.server.listener import ListeningPort
from soccerteam.simulator.server.null_transport import NullTransport
from soccerteam.simulator.server.options import read_options

OPTIONS = [f"server::{name}=true" for name in ("coach_w_referee", "auto_mode", "fullstate_l", "fullstate_r")]
PLAYER_COMMANDS = (
    "(move -10 0)(turn_neck 10)(change_view narrow)(change_focus 1 1)(pointto 1 1)(attentionto our 2)(say hi)",
    "(sense_body)(score)(clang (ver 7 8))",
)
COACH_COMMANDS = ("(eye on)", "(look)", "(check_ball)", "(change_player_type 2 1)", '(say (freeform "hi"))')
TRAINER_COMMANDS = (
    *("(eye on)", "(ear on)", "(look)", "(start)", "(move (ball) 1 1 0 1 1)", "(move (player Left 2) 5 5 90 1 0)"),
    *("(change_mode free_kick_l)", "(change_mode pause)", "(recover)", "(change_player_type Left 3 2)", "(say hi)"),
)
MONITOR_COMMANDS = (
    *("(dispfoul 0 0 1)", "(dispfoul 0 0 0)", "(dispplayer 1 2 0 0 0)"),
    *("(dispcard 1 2 yellow)", "(dispcard 1 3 red)", "(dispdiscard 1 2)"),
)


def warm_up_kernels() -> None:
    """Compile or load the server's kernels, so that no client waits for one."""
    server = SimulatorServer(read_options(OPTIONS), 0, lambda line: None)
    for version in range(PROTOCOL_VERSION, 0, -1):  # an unsupported version is refused, which has no effect
        team_name = "Left" if version % 2 == PROTOCOL_VERSION % 2 else "Right"
        _run_client(server, ListeningPort.PLAYER, f"(init {team_name} (version {version}))", PLAYER_COMMANDS)
    _run_client(server, ListeningPort.COACH, f"(init Left (version {PROTOCOL_VERSION}))", COACH_COMMANDS)
    server.run_synch_cycle()
    _run_client(server, ListeningPort.TRAINER, f"(init (version {PROTOCOL_VERSION}))", TRAINER_COMMANDS)
    _run_client(server, ListeningPort.PLAYER, "(reconnect Right 1)", ("(bye)",))
    _run_client(server, ListeningPort.PLAYER, "(dispinit version 5)", MONITOR_COMMANDS)
    server.run_synch_cycle()
    server.close()
    gc.freeze()


def _run_client(server: SimulatorServer, port: ListeningPort, init_message: str, commands: tuple[str, ...]) -> None:
    transport = NullTransport()
    server.listener.receive(port, encode_datagram(init_message), transport)
    if transport.client:
        for command in commands:
            transport.client.receive(encode_datagram(command))
