"""The sequence of operations in a server cycle, independent of sockets and wall-clock time."""

from collections.abc import Callable
from pathlib import Path

from soccerteam.game.modes import LEFT, NEUTRAL, RIGHT, Mode
from soccerteam.game.pitch import PLAYER_COUNT
from soccerteam.protocol.parameters import UNFILTERED_VERSION
from soccerteam.protocol.rcg.show import NULL_TEAM_NAME
from soccerteam.simulator.frames import fill_frame
from soccerteam.simulator.referee.clock import is_time_expired
from soccerteam.simulator.server import versions
from soccerteam.simulator.server.client import ClientConnection, encode_datagram
from soccerteam.simulator.server.context import ServerContext, ServerTeam
from soccerteam.simulator.server.global_messages import format_fullstate, format_fullstate_objects, format_see_global
from soccerteam.simulator.server.keepaway import KeepawaySession
from soccerteam.simulator.server.kernels import step_and_fill_frame
from soccerteam.simulator.server.listener import ConnectionListener
from soccerteam.simulator.server.monitor import MonitorConnection
from soccerteam.simulator.server.observer import ObserverConnection
from soccerteam.simulator.server.options import ServerOptions
from soccerteam.simulator.server.player import PlayerConnection
from soccerteam.simulator.state import get_team_score

# Asynchronous sensors tick every 37.5 ms, on a 10 ms grid: these are the milliseconds after each of three steps.
ASYNC_SEE_OFFSETS: tuple[tuple[int, ...], ...] = ((0, 40, 80), (20, 50, 90), (30, 70))
THINK_OFFSET = 60  # milliseconds after the step, in synch mode's virtual time
THINK_MESSAGE = encode_datagram("(think)")
MAX_COACH_NAME_LENGTH = 50  # characters, in a log's file name


class SimulatorServer:
    """Steps the match and sends each cycle's messages. The caller provides the timing and the transport."""

    def __init__(self, options: ServerOptions, seed: int, report: Callable[[str], None]) -> None:
        self.context = ServerContext(options, seed, report)
        self.listener = ConnectionListener(self.context)
        self.is_finished = False
        self.async_see_offsets = ASYNC_SEE_OFFSETS[0]  # for the current cycle
        self._options = options.server
        self._wait_counts = {"connect_wait": 0, "kick_off_wait": 0, "game_over_wait": 0}
        self._step_count = 0
        self._async_sensor_flags = self.context.players["eyes"]["is_asynchronous"]  # a view
        self._keepaway = KeepawaySession(self.context) if options.server["keepaway"] else None
        self._awaited_clients: list[ClientConnection] = []  # whose (done) may be outstanding

    def open_logs(self) -> None:
        """Open the enabled logs, and write the parameters to the game log."""
        self.context.logs.open(self.context.get_parameter_messages(UNFILTERED_VERSION))

    def run_step(self) -> None:
        """Simulate one step, and send all messages that immediately follow it."""
        context = self.context
        for team in context.teams.values():
            for message in team.coach_queue.pop_due_messages():
                for client in context.clients:
                    client.notify_coach_message(team.side, message)
        step_and_fill_frame(context.states, context.frames)
        self._step_count += 1
        self.async_see_offsets = ASYNC_SEE_OFFSETS[self._step_count % len(ASYNC_SEE_OFFSETS)]
        context.broadcast_announcements()
        if self._keepaway:
            self._keepaway.update_episode()
        for client in context.clients:
            client.is_done = False
            if isinstance(client, MonitorConnection):
                client.send_frame()
        mode = context.state_view["mode"].item()
        context.logs.add_step(context.frames, mode, context.team_names)
        if self._options["auto_mode"]:
            self._update_auto_mode(mode)
        self._send_sensor_messages()

    def _update_auto_mode(self, mode: int) -> None:
        """Count one step of the wait in `mode`, and kick off or finish when the wait has elapsed."""
        context = self.context
        if mode == Mode.TIME_OVER:
            wait_option = "game_over_wait"
        elif mode == Mode.BEFORE_KICK_OFF and not is_time_expired(context.state):
            wait_option = (
                "kick_off_wait" if context.time > 0 or len(self._get_players()) == PLAYER_COUNT else "connect_wait"
            )
        else:
            self._wait_counts = dict.fromkeys(self._wait_counts, 0)
            return
        self._wait_counts[wait_option] += 1
        if self._wait_counts[wait_option] >= self._options[wait_option]:
            self.is_finished = mode == Mode.TIME_OVER
            if not self.is_finished:
                context.start_period()

    def _get_players(self) -> list[PlayerConnection]:
        return [client for client in self.context.clients if isinstance(client, PlayerConnection)]

    def _send_sensor_messages(self) -> None:
        players, audio = self._get_players(), self.listener.audio
        body_messages = self.listener.sensor_buffers.format_sense_body_messages()
        for player in players:
            player.send(body_messages[player.index])
        if self._options["fullstate_l"] or self._options["fullstate_r"]:
            self._send_fullstate(players)
        has_audio = audio.prepare_delivery()
        for player in players:
            player.send_queued_audio(has_audio)
        self._send_see_messages(players, synchronised=True)
        self._send_see_global()

    def _send_see_global(self) -> None:
        context = self.context
        datagrams: dict[tuple[int, int], bytes] = {}  # by format version and viewer side
        for client in context.clients:
            if isinstance(client, ObserverConnection) and client.is_synchronised:
                has_fixed_name = client.side != NEUTRAL and context.teams[-client.side].fixed_name
                key = min(client.version, versions.FOUL_VERSION), client.side if has_fixed_name else NEUTRAL
                if key not in datagrams:
                    datagrams[key] = encode_datagram(format_see_global(context, *key))
                client.send(datagrams[key])

    def _send_fullstate(self, players: list[PlayerConnection]) -> None:
        object_lists: dict[int, str] = {}  # by format version
        for player in players:
            version = min(player.version, versions.FOCUS_VERSION)
            if (
                version >= versions.FULLSTATE_VERSION
                and self._options["fullstate_l" if player.side == LEFT else "fullstate_r"]
            ):
                if version not in object_lists:
                    object_lists[version] = format_fullstate_objects(self.context, version)
                player.send_text(format_fullstate(self.context, player.index, version, object_lists[version]))

    def _send_see_messages(self, players: list[PlayerConnection], synchronised: bool) -> None:
        see_messages = self.listener.sensor_buffers.format_see_messages(synchronised)
        for player in players:
            if see_messages[player.index]:
                player.send(see_messages[player.index])

    @property
    def has_async_sensors(self) -> bool:
        """Whether any player's visual sensor is asynchronous."""
        return any(self._async_sensor_flags.tolist())

    def tick_async_sensors(self) -> None:
        """Advance the asynchronous visual sensors by one period, and send the `see` messages that are due."""
        self._send_see_messages(self._get_players(), synchronised=False)

    def run_synch_cycle(self) -> None:
        """Run one cycle of synch mode, from the end of one wait for (done) to the next (think)."""
        self._tick_async_sensors_between(THINK_OFFSET, 100)
        self.run_step()
        self._tick_async_sensors_between(0, THINK_OFFSET)
        synchronised_clients = [client for client in self.context.clients if client.is_synchronised]
        self.context.random.shuffle(synchronised_clients)  # the first to receive (think) tends to act first
        for client in synchronised_clients:
            client.send(THINK_MESSAGE)
        self._awaited_clients = synchronised_clients

    def _tick_async_sensors_between(self, start_ms: int, end_ms: int) -> None:
        if self.has_async_sensors:
            for _ in range(sum(start_ms <= offset < end_ms for offset in self.async_see_offsets)):
                self.tick_async_sensors()

    def are_clients_done(self) -> bool:
        """Return whether every client that was sent (think) has replied (done) or disconnected."""
        while self._awaited_clients and (
            self._awaited_clients[-1].is_done or not self._awaited_clients[-1].is_connected
        ):
            self._awaited_clients.pop()
        return not self._awaited_clients

    def close(self) -> list[Path]:
        """Report the result, close the logs and return their paths."""
        context, left, right = self.context, self.context.state.left, self.context.state.right
        fill_frame(context.state, context.frames[0])
        result = "-vs-".join(self._format_team_result(context.teams[side]) for side in (LEFT, RIGHT))
        names = " vs ".join(f"'{name}'" if name else NULL_TEAM_NAME for name in context.team_names)
        shootout = f"\n\tPenalty Score: {left.shootout_goals} - {right.shootout_goals}" * self._has_shootout_result()
        context.report(f"Game Results:\n\t{names}\n\tScore: {left.goals} - {right.goals}{shootout}")
        keepaway_logs = self._keepaway.close(result) if self._keepaway else []
        return context.logs.close(context.frames[0], context.team_names, result) + keepaway_logs

    def _has_shootout_result(self) -> bool:
        state = self.context.state
        return all(score.shootout_goals + score.shootout_misses for score in (state.left, state.right))

    def _format_team_result(self, team: ServerTeam) -> str:
        score = get_team_score(self.context.state, team.side)
        goals = [score.goals, score.shootout_goals] if self._has_shootout_result() else [score.goals]
        names = filter(None, [team.name, team.coach_name[:MAX_COACH_NAME_LENGTH]])
        return "_".join([*names, *map(str, goals)]) if team.name else NULL_TEAM_NAME
