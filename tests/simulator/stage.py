"""Scripted sessions, which run identically on the official server (to record them) and on the embedded one."""

import gzip
import json
from pathlib import Path

RECORDINGS_DIRECTORY = Path(__file__).parent / "recordings"
PLAYER_PORT, TRAINER_PORT, COACH_PORT = range(3)
COMMON_OPTIONS = (
    "server::synch_mode=true server::coach_w_referee=true server::text_log_fixed=true server::game_log_fixed=true"
)
_DELTAS = ("player_decay_delta", "new_dash_power_rate_delta", "kickable_margin_delta", "extra_stamina_delta")
# Every player type is the default one.
UNIFORM_TYPE_OPTIONS = " ".join(f"player::{delta}_{end}=0" for delta in _DELTAS for end in ("min", "max"))
UNIFORM_TYPE_OPTIONS += " player::catchable_area_l_stretch_max=1 player::random_seed=1"
NO_NOISE_OPTIONS = "server::ball_rand=0 server::player_rand=0 server::kick_rand=0"
SCRIPTS = {}


def register_script(options="", noise=False, runs=((),), trainer_version=19):
    """Return a decorator that registers a script, with its server `options`.

    A script with `noise` returns samples. It is run once for each list of additional options in `runs`.
    A `trainer_version` of None omits the version.
    """

    def register(function):
        function.noise, function.runs, function.trainer_version = noise, runs, trainer_version
        function.options = (
            f"{COMMON_OPTIONS} {UNIFORM_TYPE_OPTIONS} {'' if noise else NO_NOISE_OPTIONS} {options}".split()
        )
        SCRIPTS[function.__name__] = function
        return function

    return register


def format_version(version):
    """Return the version part of an init, which is empty for a `version` of None."""
    return "" if version is None else f" (version {version})"


class ScriptedSession:
    """Clients have names: T is the trainer, l7 the left team's unum 7, lc its coach, and m5 a monitor.

    A subclass connects them to a server. The trainer has (eye on), so the server waits for `step` in every cycle.
    """

    def __init__(self):
        self.received = {}  # by client, one list of messages for each cycle
        self.synchronised_clients = []
        self.cycle = 0

    def send_datagram(self, client, data, port):
        """Send `data` from `client`, and return once it is processed. A `port` of None is the dedicated port."""
        raise NotImplementedError

    def advance_cycle(self):
        """Send (done) for all synchronised clients, and return at the next (think)."""
        raise NotImplementedError

    def record_message(self, client, text):
        """Record that `client` received `text` in the current cycle."""
        cycles = self.received.setdefault(client, [])
        cycles += [[] for _ in range(self.cycle + 1 - len(cycles))]
        cycles[-1].append(text)

    def connect(self, client, text, port=PLAYER_PORT):
        """Send `text` from `client` to the listening port with offset `port`."""
        self.send_datagram(client, text.encode() + b"\0", port)

    def send(self, client, *texts):
        """Send each of `texts` from `client` to its dedicated port."""
        for text in texts:
            self.send_datagram(client, text.encode() + b"\0", None)

    def step(self, count=1, **commands):
        """Run `count` cycles, sending `commands` (by client name) before each."""
        for _ in range(count):
            for client, text in commands.items():
                self.send(client, text)
            self.cycle += 1
            self.advance_cycle()

    def connect_teams(self, left_count, right_count, version=19):
        """Connect `left_count` and `right_count` players, and step once. Unum 1 is the goalie."""
        for side, team, count in (("l", "Left", left_count), ("r", "Right", right_count)):
            for unum in range(1, count + 1):
                self.connect_player(f"{side}{unum}", team, version, unum == 1)
        self.step()

    def connect_player(self, client, team, version=19, goalie=False):
        """Connect `client` as the next player of `team`."""
        self.connect(client, f"(init {team}{format_version(version)}{' (goalie)' * goalie})")
        self.synchronised_clients.append(client)

    def initialise_trainer(self, version):
        """Connect a trainer of `version`, store the replies in `trainer_handshake` and enable its senses."""
        self.connect("T", f"(init{format_version(version)})", TRAINER_PORT)
        self.trainer_handshake = self.received.pop("T")[0]
        self.send("T", "(ear on)", "(eye on)")

    def connect_coach(self, side):
        """Connect the online coach of `side`, which is l or r."""
        self.connect(f"{side}c", f"(init {'Left' if side == 'l' else 'Right'} (version 19))", COACH_PORT)

    def place_ball(self, x, y, vx=0, vy=0):
        """Set the ball's position and velocity, in the server's frame."""
        self.send("T", f"(move (ball) {x} {y} 0 {vx} {vy})")

    def place_players(self, **poses):
        """Move players by client name. Each pose is x, y, the body angle and optionally vx, vy."""
        for client, (x, y, body, *velocity) in poses.items():
            vx, vy = velocity or (0, 0)
            team = "Left" if client[0] == "l" else "Right"
            self.send("T", f"(move (player {team} {client[1:]}) {x} {y} {body} {vx} {vy})")

    def change_mode(self, name):
        """Set the play mode `name`."""
        self.send("T", f"(change_mode {name})")

    def get_last_message(self, client, prefix):
        """Return the latest message to `client` that starts with `prefix`."""
        return next(text for cycle in self.received[client][::-1] for text in cycle[::-1] if text.startswith(prefix))

    def get_referee_messages(self):
        """Return all referee messages so far."""
        return [text[:-1].split()[-1] for cycle in self.received["T"] for text in cycle if "(hear referee" in text]

    def step_until(self, *prefixes, max_steps=200):
        """Step until the latest referee message starts with one of `prefixes`; fail after `max_steps`."""
        while not self.get_referee_messages()[-1].startswith(prefixes):
            max_steps -= 1
            assert max_steps > 0, f"no referee message in {prefixes} after {self.get_referee_messages()[-5:]}"
            self.step()


def read_logs(directory):
    """Return the lines of both logs in `directory`, without the (done) lines, whose order is random."""
    logs = {kind: (directory / f"rcssserver.{kind}").read_text("latin-1").splitlines() for kind in ("rcg", "rcl")}
    return logs | {"rcl": [line for line in logs["rcl"] if not line.endswith(": (done)")]}


def merge_samples(runs):
    """Concatenate the samples of `runs`, by key."""
    return {key: [value for run in runs for value in run[key]] for key in runs[0]}


def load_recording(name):
    """Return the recording of the script `name`."""
    return json.loads(gzip.decompress((RECORDINGS_DIRECTORY / f"{name}.json.gz").read_bytes()))


def save_recording(name, recording):
    """Store `recording` for the script `name`."""
    (RECORDINGS_DIRECTORY / f"{name}.json.gz").write_bytes(
        gzip.compress(json.dumps(recording, indent=0).encode(), mtime=0)
    )
