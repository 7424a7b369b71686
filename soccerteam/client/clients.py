"""The asyncio UDP clients of a player and of the coach."""

import asyncio
import logging
import math

import numpy as np

from soccerteam.agents.batch import AgentBatch
from soccerteam.agents.coach import Coach
from soccerteam.agents.coach_driver import CoachDriver
from soccerteam.agents.error_handler import ErrorHandler
from soccerteam.agents.recorder import TraceRecorder
from soccerteam.agents.trace import TRACE_SUFFIX, save_traces
from soccerteam.client.connection import AgentClient
from soccerteam.client.handshake import Connection
from soccerteam.core.errors import UserError
from soccerteam.core.records import Bytes, as_numpy
from soccerteam.game.modes import Mode
from soccerteam.game.params import PLAYER_TYPE_COUNT
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.protocol.command import write_command
from soccerteam.protocol.global_view import GLOBAL_VIEW_INTERVAL, parse_global_view
from soccerteam.protocol.messages import (
    BUFFER_BYTES,
    PROTOCOL_VERSION,
    SIDE_LETTERS,
    apply_parameters,
    apply_referee_text,
    parse_referee_message,
    parse_s_expression,
)
from soccerteam.protocol.sensor_parser import MessageKind, parse_sensor_message

log = logging.getLogger(__name__)

SEE_WAIT_FRACTION = 0.25  # of a cycle, in real time: a see message that is due directly follows sense_body
MAX_REFEREE_DELAY = 3  # cycles by which a referee message may be late
MAX_MISSED_FRACTION = 0.01  # of cycles; above it a player logs a warning, and the runner flags a team's match
MISSED_CYCLES_MESSAGE = "was too slow to send a command in"  # the runner searches a start script's output for it
SENSE_BODY, SEE, THINK, RARE = map(
    int, (MessageKind.SENSE_BODY, MessageKind.SEE, MessageKind.THINK, MessageKind.UNPARSED)
)


class PlayerClient(AgentClient):
    """Passes the server's messages on `connection` to the single agent in `batch`, and sends its commands."""

    setup_command = "(clang (ver 7 8))(ear (off opp))"

    def __init__(self, connection: Connection, batch: AgentBatch) -> None:
        super().__init__(connection)
        self.batch, self._trace_directory = batch, batch.team.trace_directory
        self._recorder = TraceRecorder(batch, batch.team.full_trace) if self._trace_directory else None
        self._percept, self._game = batch.percepts[0], batch.worlds[0].game
        self._name = f"{batch.team.name} {self._percept.number}"
        self._receive_buffer: Bytes = np.zeros(BUFFER_BYTES, np.uint8)
        self._send_buffer: Bytes = np.zeros(256, np.uint8)
        self._receive_view, self._send_view = self._receive_buffer.data, self._send_buffer.data
        self._is_synch_mode = False
        self._is_command_pending = False  # no command has been sent in the current cycle
        self._has_see = False
        self._cycle_count = self._missed_count = 0
        self._has_trace_error = False
        self._timer: asyncio.TimerHandle | None = None
        self._time = as_numpy(batch.percepts)["time"].data  # much faster to read than a record field
        self._last_referee_time = 0  # cycle of the last referee message
        self._play_on_deadline = math.inf  # cycle by which play must have resumed
        apply_referee_text(self._percept.announced, connection.init_reply.mode)
        if connection.init_reply.version < PROTOCOL_VERSION:
            batch.restrict_to_version_18()

    @property
    def error_count(self) -> int:
        """The number of decision errors, plus 1 if the trace could not be saved."""
        return self.batch.error_count + self._has_trace_error

    async def run(self) -> None:
        """Run until the match ends, then log missed cycles and save the trace."""
        try:
            await super().run()
        finally:
            if self._missed_count > MAX_MISSED_FRACTION * self._cycle_count:
                counts = self._missed_count, self._cycle_count
                log.warning("%s %s %d of %d cycles", self._name, MISSED_CYCLES_MESSAGE, *counts)
            self._save_trace()

    def _save_trace(self) -> None:
        if self._recorder and self._trace_directory:
            file_name = f"{SIDE_LETTERS[self._percept.side]}{self._percept.number}{TRACE_SUFFIX}"
            try:
                save_traces(self._trace_directory / file_name, self._recorder.build_traces())
            except UserError as error:
                self._has_trace_error = True
                log.error("%s: error saving the trace: %s", self._name, error)

    def drain_socket(self) -> None:
        """Handle the queued datagrams. In real time, decide only once the queue is empty: older cycles have expired."""
        try:
            while True:
                length = self.udp_socket.recv_into(self._receive_view)
                message_type = parse_sensor_message(self.batch.percepts, self._receive_buffer, length)
                if message_type == THINK:
                    self._run_cycle(send_done=True)
                    return
                if message_type == SENSE_BODY:
                    self._cycle_count += 1
                    if self._is_command_pending and self._percept.announced.mode == Mode.PLAY_ON:
                        self._missed_count += 1
                    self._is_command_pending, self._has_see = True, False
                elif message_type == SEE:
                    self._has_see = True
                elif message_type == RARE:
                    self.handle_message(self._receive_view[:length].tobytes().decode("latin-1"))
        except BlockingIOError:
            if self._is_command_pending and not self._is_synch_mode:
                self._schedule_cycle()

    def _schedule_cycle(self) -> None:
        if self._has_see:
            self._run_cycle()
        elif self._timer is None:
            delay = SEE_WAIT_FRACTION * self._game.params.simulator_step / 1000
            self._timer = asyncio.get_running_loop().call_later(delay, self.run_callback, self._run_cycle)

    def _run_cycle(self, send_done: bool = False) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
        if self._is_command_pending:
            self._is_command_pending = False
            if self._time[0] > self._play_on_deadline:
                self._handle_referee_message("play_on", self._time[0])
            self.batch.think()
            self.udp_socket.send(self._send_view[: write_command(self.batch.commands, self._send_buffer, send_done)])
            if self._recorder:
                self._recorder.record_cycle()
        elif send_done:
            self.send_command("(done)")

    def _handle_referee_message(self, referee_message: str, time: int) -> None:
        """Apply `referee_message`, and set the time at which play_on is assumed if its message is lost."""
        if not apply_referee_text(self._percept.announced, referee_message):
            return
        mode, self._last_referee_time = self._percept.announced.mode, time
        if Mode.KICK_OFF <= mode <= Mode.GOAL_KICK:
            drop_ball_time = self._game.params.drop_ball_time
            self._play_on_deadline = time + drop_ball_time + MAX_REFEREE_DELAY if drop_ball_time > 0 else math.inf
        elif mode == Mode.BEFORE_KICK_OFF or Mode.GOAL <= mode <= Mode.ILLEGAL_DEFENSE:  # the clock is stopped
            self._play_on_deadline = time + MAX_REFEREE_DELAY
        else:
            self._play_on_deadline = math.inf

    def handle_message(self, text: str) -> None:
        """Handle a referee, coach, parameter, player type, acknowledgement or error message."""
        percept = self._percept
        try:
            match message := parse_s_expression(text):
                case ["hear", str(time), "referee", str(referee_message)] if int(time) >= self._last_referee_time:
                    # The guard drops a message that arrives out of order.
                    self._handle_referee_message(referee_message, int(time))
                    is_sent_off = referee_message == f"red_card_{SIDE_LETTERS[percept.side]}_{percept.number}"
                    if percept.announced.mode == Mode.TIME_OVER or is_sent_off:
                        self.request_stop()
                case ["hear", _, "online_coach_left" | "online_coach_right", list(advice)]:
                    self.batch.handle_coach_message(advice)
                case ["server_param" | "player_type", *_]:
                    apply_parameters(self._game, message)
                    self._is_synch_mode = bool(self._game.params.synch_mode)
                case ["change_player_type", str(unum), str(type_id)] if unum.isdecimal():
                    if 1 <= int(unum) <= TEAM_SIZE and 0 <= int(type_id) < PLAYER_TYPE_COUNT:
                        percept.kinds[int(unum) - 1] = int(type_id)
                case ["ok", "clang", *_]:
                    self.is_setup_acknowledged = True
                case ["error" | "warning", *_]:
                    last_command = self._send_buffer.tobytes().partition(b"\0")[0].decode()
                    log.warning("%s: %s after %s", self._name, text.rstrip("\0"), last_command)
        except (ValueError, KeyError, TypeError, OverflowError):
            log.warning("%s: cannot parse message %.80r", self._name, text)


class CoachClient(AgentClient):
    """Passes the server's messages on `connection` to `coach`, and sends its commands."""

    setup_command = "(eye on)"

    def __init__(self, connection: Connection, coach: Coach, team_name: str) -> None:
        super().__init__(connection)
        self.coach, self._team_name = coach, team_name
        self._see_count, self._error_handler = 0, ErrorHandler()
        self._driver = CoachDriver(coach, self._error_handler, f"The coach of {team_name}")
        self._last_command = ""

    @property
    def error_count(self) -> int:
        """The number of exceptions raised by the coach."""
        return self._error_handler.error_count

    def drain_socket(self) -> None:
        """Handle the queued datagrams. After the kick-off, the coach decides only at a fixed interval."""
        while True:
            data = self.udp_socket.recv(BUFFER_BYTES)
            if data.startswith(b"(think)"):
                self.send_command("(done)")
                return
            if data.startswith(b"(see_global "):
                self._see_count, self.is_setup_acknowledged = self._see_count + 1, True
                is_decision_cycle = self._see_count % GLOBAL_VIEW_INTERVAL == 1 or data.startswith(b"(see_global 0 ")
                if is_decision_cycle or self._driver.needs_every_cycle:
                    self.handle_message(data.decode("latin-1"), is_decision_cycle)
            elif not (data.startswith(b"(hear ") and data.endswith(b'")\0')):  # the coach ignores say messages
                self.handle_message(data.decode("latin-1"))

    def handle_message(self, text: str, is_decision_cycle: bool = True) -> None:
        """Handle a see_global, referee, parameter, substitution or error message, and send the resulting commands."""
        memory = self.coach.match_memory
        try:
            global_view = parse_global_view(text, self._team_name) if text.startswith("(see_global ") else None
            match message := [] if global_view else parse_s_expression(text):
                case ["hear", _, "referee", str(referee_message)]:
                    apply_referee_text(self.coach.announced, referee_message)
                    if parsed_message := parse_referee_message(referee_message):
                        memory.record_card(*parsed_message)
                    if self.coach.announced.mode == Mode.TIME_OVER:
                        self.request_stop()
                case ["server_param" | "player_type" | "player_param" as message_type, *pairs]:
                    if message_type != "player_param":
                        apply_parameters(self.coach.game, message)
                    memory.set_limits(dict(pair for pair in pairs if len(pair) == 2))
                case ["change_player_type", str(unum), *type_ids] if unum.isdecimal() and 1 <= int(unum) <= TEAM_SIZE:
                    type_id = int(type_ids[0]) if type_ids else None  # an opponent's is not told
                    if type_id is None or 0 <= type_id < PLAYER_TYPE_COUNT:
                        memory.record_substitution(int(unum), type_id)
                case ["error" | "warning", *_]:
                    self._driver.handle_rejection(text)
                    log.warning("%s coach: %s after %s", self._team_name, text.rstrip("\0"), self._last_command)
        except (ValueError, KeyError, TypeError, OverflowError):
            log.warning("%s coach: cannot parse message %.80r", self._team_name, text)
            return
        for command in self._driver.run_cycle(global_view, is_decision_cycle) if global_view else []:
            self._last_command = command
            self.send_command(command)
