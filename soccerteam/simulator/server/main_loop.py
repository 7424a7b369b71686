"""The server's main loop, in real time or in synch mode, until the match ends or a signal arrives."""

import contextlib
import secrets
import signal
import subprocess
import time
from collections.abc import Callable

from soccerteam.core.errors import UserError
from soccerteam.game.modes import LEFT, RIGHT
from soccerteam.simulator.server.cycle import SimulatorServer
from soccerteam.simulator.server.monitor import MonitorConnection
from soccerteam.simulator.server.network import PORT_OPTIONS, ServerNetwork
from soccerteam.simulator.server.options import ServerOptions
from soccerteam.simulator.server.warm_up import warm_up_kernels

CYCLE_SECONDS = 0.1  # at a `slow_down_factor` of 1
DONE_TIMEOUT = 1.25  # seconds to wait for (done)
INITIAL_CYCLE_DELAY = 0.05  # seconds, in each synch mode cycle at time 0
# A delay in seconds, and its interval in cycles, so that a monitor does not lag in synch mode.
MONITOR_DELAY, MONITOR_DELAY_INTERVAL = 0.02, 32
MAX_MISSED_CYCLES = 20  # consecutive cycles with a missing (done)
TERMINATION_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def run_server(options: ServerOptions, host: str, seed: int | None, report: Callable[[str], None]) -> None:
    """Serve one match on `host`. A `seed` of None is random; `report` is called with each line of console output."""
    seed = secrets.randbelow(2**31) if seed is None else seed
    warm_up_kernels()
    with contextlib.closing(ServerNetwork(host, options.server)) as network:
        server = SimulatorServer(options, seed, report)
        network.listener = server.listener
        ServerLoop(server, network).run(f"Simulator Random Seed: {seed}")


class ServerLoop:
    """Drives a `SimulatorServer` from the wall clock and the sockets."""

    def __init__(self, server: SimulatorServer, network: ServerNetwork) -> None:
        self._server, self._network, self._context = server, network, server.context
        self._options = server.context.options.server
        self._is_interrupted = False
        self._team_processes: dict[int, subprocess.Popen[bytes]] = {}

    def run(self, startup_message: str) -> None:
        """Report `startup_message` and run until the match ends or a signal arrives; then close the logs."""
        report, ports = self._context.report, (self._options[option] for option in PORT_OPTIONS.values())
        for signal_number in TERMINATION_SIGNALS:
            signal.signal(signal_number, self._handle_signal)
        self._server.open_logs()
        try:
            report(startup_message)
            report("Ready on {}: players on port {}, trainer {}, coaches {}.".format(self._network.host, *ports))
            report("Hit CTRL-C to exit")
            self._run_synch_mode() if self._options["synch_mode"] else self._run_real_time()
            report("Server Killed. Exiting..." if self._is_interrupted else "Game Over. Exiting...")
        finally:
            for process in self._team_processes.values():
                process.send_signal(signal.SIGINT)
            for path in self._server.close():
                report(f"Wrote {path}")

    def _handle_signal(self, signal_number: int, frame: object) -> None:
        self._is_interrupted = True

    def _prepare_next_cycle(self) -> bool:
        """Start any team that is due (the right one once the left has a player), and return whether to continue."""
        for side, option in ((LEFT, "team_l_start"), (RIGHT, "team_r_start")):
            if (
                self._options[option]
                and side not in self._team_processes
                and (side == LEFT or self._context.teams[LEFT].name)
            ):
                self._context.report(f'Starting "/bin/sh -c {self._options[option]}"')
                self._team_processes[side] = subprocess.Popen(self._options[option], shell=True)
        return not (self._is_interrupted or self._server.is_finished)

    def _poll_until(self, deadline: float) -> None:
        """Poll the sockets until `deadline`, in `time.monotonic` seconds, and at least once."""
        while True:
            self._network.poll_sockets(max(0.0, deadline - time.monotonic()))
            if time.monotonic() >= deadline or self._is_interrupted:
                return

    def _run_real_time(self) -> None:
        server = self._server
        cycle_seconds = CYCLE_SECONDS * self._options["slow_down_factor"]
        cycle_start = time.monotonic()
        while self._prepare_next_cycle():
            for milliseconds in server.async_see_offsets if server.has_async_sensors else ():
                self._poll_until(cycle_start + cycle_seconds * milliseconds / 100.0)
                server.tick_async_sensors()
            self._poll_until(cycle_start + cycle_seconds)
            # After an overrun, clients get a full cycle instead of a burst of short ones.
            is_late = time.monotonic() - cycle_start > 1.5 * cycle_seconds
            cycle_start = time.monotonic() if is_late else cycle_start + cycle_seconds
            server.run_step()

    def _run_synch_mode(self) -> None:
        server, context, missed_cycles = self._server, self._context, 0
        while self._prepare_next_cycle():
            server.run_synch_cycle()
            think_time = time.monotonic()
            if context.time == 0:
                self._poll_until(think_time + INITIAL_CYCLE_DELAY)
            elif context.time % MONITOR_DELAY_INTERVAL == 0 and any(
                isinstance(client, MonitorConnection) for client in context.clients
            ):
                self._poll_until(think_time + MONITOR_DELAY)
            self._network.poll_sockets(0.0)
            while (
                not server.are_clients_done()
                and (remaining_seconds := think_time + DONE_TIMEOUT - time.monotonic()) > 0.0
            ):
                self._network.poll_sockets(remaining_seconds)
            if server.are_clients_done():
                missed_cycles = 0
                continue
            context.report(f"Someone missed a cycle at {context.time}")
            missed_cycles += context.time > 0
            if missed_cycles > MAX_MISSED_CYCLES:
                raise UserError(
                    f"a client has not sent (done) for {missed_cycles} cycles in a row, so the match is aborted"
                )
