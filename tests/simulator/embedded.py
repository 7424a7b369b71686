"""Runs a script against the embedded server, without sockets."""

from simulator.scripts import SCRIPTS
from simulator.stage import ScriptedSession, read_logs
from soccerteam.simulator.server.cycle import SimulatorServer
from soccerteam.simulator.server.listener import ListeningPort
from soccerteam.simulator.server.options import read_options


class InMemoryChannel:
    """Implements both `ConnectionRequest` and `ClientChannel`."""

    def __init__(self, session: ScriptedSession, name):
        self.session, self.address, self.client = session, name, None

    def connect(self, client):
        self.client = client
        return self

    def send(self, data):
        self.session.record_message(self.address, bytes(data).decode("latin-1").removesuffix("\0"))

    reply = send

    def close(self):
        self.client = None


class EmbeddedSession(ScriptedSession):
    """A scripted session on a `SimulatorServer` in this process."""

    def __init__(self, options, seed=0, idle_steps=1, trainer_version=19):
        """Run `idle_steps` cycles before the script begins, as in the recording."""
        super().__init__()
        self.console_lines, self.channels = [], {}
        self.server = SimulatorServer(read_options(options), seed, self.console_lines.append)
        self.server.open_logs()
        self.initialise_trainer(trainer_version)
        for _ in range(idle_steps):
            self.server.run_synch_cycle()
        self.received.clear()

    def send_datagram(self, client, data, port):
        channel: InMemoryChannel = self.channels.setdefault(client, InMemoryChannel(self, client))
        if port is not None:
            self.server.listener.receive(ListeningPort(port), data, channel)
        elif channel.client:
            channel.client.receive(data)

    def advance_cycle(self):
        self.server.run_synch_cycle()


def replay_script(name, directory, seed=0, idle_steps=1, options=()):
    """Run the script `name`. Return its samples if it has any, and otherwise all received messages and both logs."""
    directory_options = [f"server::game_log_dir={directory}", f"server::text_log_dir={directory}"]
    session = EmbeddedSession(
        [*SCRIPTS[name].options, *options, *directory_options], seed, idle_steps, SCRIPTS[name].trainer_version
    )
    try:
        samples = SCRIPTS[name](session)
    finally:
        session.server.close()
    return samples or {
        "heard": session.received,
        "trainer_handshake": session.trainer_handshake,
        **read_logs(directory),
    }
