"""Record the scripted sessions on the official server: in tests/, `python -m simulator.record [NAME...]`.

RCSSSERVER names the binary. It listens on every interface, so run this in a network namespace that has only loopback.
"""

import os
import select
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from simulator.scripts import SCRIPTS
from simulator.stage import (
    COACH_PORT,
    PLAYER_PORT,
    ScriptedSession,
    merge_samples,
    read_logs,
    save_recording,
)

PORT = 6000


class OfficialSession(ScriptedSession):
    """A scripted session on the official server, over UDP."""

    def __init__(self):
        super().__init__()
        self.sockets, self.addresses = {}, {}
        self.probe = socket.socket(type=socket.SOCK_DGRAM)
        self.probe.settimeout(0.2)

    def connect_trainer(self, version):
        """Wait for the server to start, connect a trainer of `version`, and return at the first (think)."""
        for _ in range(100):
            try:
                self.wait_until_processed()
                break
            except TimeoutError:
                continue
        self.probe = socket.socket(type=socket.SOCK_DGRAM)
        self.probe.settimeout(5)
        self.initialise_trainer(version)
        while "(think)" not in self.received["T"][0]:
            select.select([self.sockets["T"]], [], [], 5)
            self.drain_sockets()
        self.received.clear()

    def wait_until_processed(self):
        """Return once the server has read all pending datagrams.

        It polls its ports in turn, so two rounds of rejected invalid commands on them are sufficient.
        """
        for port in (PLAYER_PORT, COACH_PORT, PLAYER_PORT, COACH_PORT, PLAYER_PORT):
            self.probe.sendto(b"?\0", ("127.0.0.1", PORT + port))
            self.probe.recv(100)

    def send_datagram(self, client, data, port):
        if client not in self.sockets:
            self.sockets[client] = socket.socket(type=socket.SOCK_DGRAM)
        self.sockets[client].sendto(data, self.addresses[client] if port is None else ("127.0.0.1", PORT + port))
        self.wait_until_processed()
        self.drain_sockets()

    def advance_cycle(self):
        for client in [*self.synchronised_clients, "T"]:
            self.sockets[client].sendto(b"(done)\0", self.addresses[client])
        while len(self.received.get("T", [])) <= self.cycle or "(think)" not in self.received["T"][-1]:
            assert select.select([self.sockets["T"]], [], [], 5)[0], "the server did not step"
            self.drain_sockets()
        self.drain_sockets()

    def drain_sockets(self):
        """Record all datagrams that have arrived."""
        for client, udp_socket in self.sockets.items():
            while select.select([udp_socket], [], [], 0)[0]:
                data, self.addresses[client] = udp_socket.recvfrom(9000)
                self.record_message(client, data.decode("latin-1").removesuffix("\0"))


def record_script(name, options):
    """Run the script `name` on a new official server with the additional `options`, and return the recording."""
    with tempfile.TemporaryDirectory() as directory:
        command = [os.environ["RCSSSERVER"], *SCRIPTS[name].options, *options]
        environment = os.environ | {"RCSS_CONF_DIR": directory}
        null_device = subprocess.DEVNULL
        with subprocess.Popen(
            command, cwd=directory, env=environment, stdout=null_device, stderr=null_device
        ) as server:
            try:
                session = OfficialSession()
                session.connect_trainer(SCRIPTS[name].trainer_version)
                samples = SCRIPTS[name](session)
            finally:
                server.terminate()
        if samples is not None:
            return samples
        text = (Path(directory) / "rcssserver.rcl").read_text("latin-1")
        idle_steps = int(text.partition("\tRecv Coach: (done)")[0].rpartition(",")[2])
        return {
            "idle_steps": idle_steps,
            "heard": session.received,
            "trainer_handshake": session.trainer_handshake,
            **read_logs(Path(directory)),
        }


if __name__ == "__main__":
    for name in sys.argv[1:] or SCRIPTS:
        runs = [record_script(name, options) for options in SCRIPTS[name].runs]
        save_recording(name, merge_samples(runs) if SCRIPTS[name].noise else runs[0])
        print(name, flush=True)
