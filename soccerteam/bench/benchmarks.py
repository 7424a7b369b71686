"""The benchmarks and their targets. Each `measure_*` method is one row of `soccerteam bench`."""

import gzip
import json
import random
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from soccerteam.bench.agent_timing import DecisionTimer, replicate_plans
from soccerteam.bench.hook_timing import ArrayReader, ObjectReader, create_evaluator_class, measure_cpu_ratios
from soccerteam.bench.measurement import Measurement
from soccerteam.bench.process_meter import MatchUsage, measure_match_usage
from soccerteam.bench.simulator_load import create_scripted_match, play_scripted_match
from soccerteam.bench.timing import SOCCERTEAM_COMMAND, time_command, time_soccerteam
from soccerteam.core.errors import UserError
from soccerteam.matches.entrants import StartScript, read_team
from soccerteam.matches.series import MAX_MATCHES_WITH_LOGS, SEED_STRIDE, Series
from soccerteam.planning.settings import load_settings
from soccerteam.tournaments.packaging import LAUNCH_DIRECTORY

Measurements = Iterator[Measurement]
SHORT_MATCH_OPTION = "server::half_time=1"
# input sizes
MATCH_COUNT = 2 * MAX_MATCHES_WITH_LOGS
SCRIPTED_MATCH_COUNT = 50
PLAN_COUNT = 5000
REFERENCE_PLAN_COUNT = 20
LOG_COUNT = 100


def create_team_script(*environment: str) -> StartScript:
    """Return the command that launch/team.sh runs, with the NAME=VALUE assignments in `environment`."""
    return StartScript("SoccerTeam", Path("/usr/bin/env"), (*environment, *SOCCERTEAM_COMMAND, "team"))


@dataclass(frozen=True)
class BenchmarkSuite:
    """The benchmarks for one `seed`. The docstring of each `measure_*` method is its help text."""

    seed: int
    temp_directory: Path
    peer: StartScript | None = None  # the reference team; if set, UDP matches use the official server

    def measure_agents(self) -> Measurements:
        """CPU and memory of the team over UDP, with one process per agent"""
        self._measure_udp_match(create_team_script(), create_team_script(), SHORT_MATCH_OPTION)  # compiles all kernels
        usage = self._measure_udp_match(create_team_script(), self.peer or create_team_script())
        our_microseconds = usage.to_microseconds_per_player_cycle(usage.left.cpu)
        yield Measurement("CPU for a player's cycle", our_microseconds, "µs")
        if peer_usage := self._peer_self_play_usage:
            peer_microseconds = peer_usage.to_microseconds_per_player_cycle(
                (peer_usage.left.cpu + peer_usage.right.cpu) / 2.0
            )
            yield Measurement("the peer's, playing itself", peer_microseconds, "µs")
            yield Measurement("ours to the peer's", our_microseconds / peer_microseconds, "x", at_most=0.5)
        yield Measurement("memory of the whole team (PSS)", usage.left.memory, "MB", at_most=300)

    def measure_decision(self) -> Measurements:
        """the slowest decision in a match"""
        yield Measurement(
            "slowest cycle, of all eleven together", self._decision_timer.max_cycle_seconds * 1e3, "ms", at_most=10
        )

    def measure_hooks(self) -> Measurements:
        """CPU of a match in process with users' hooks, against the same match without"""
        start_time = time.thread_time()
        classes = create_evaluator_class(), ArrayReader, ObjectReader
        yield Measurement("compiling an evaluator", time.thread_time() - start_time, "CPU s", at_most=5)
        team = read_team("team")
        ratios = measure_cpu_ratios(team, classes, self.seed, Series(team, team).parse_server_params())
        yield Measurement("with a numba evaluator", ratios[0], "x", at_most=1.2)
        yield Measurement("with an off_ball hook that reads arrays", ratios[1], "x", at_most=2)
        yield Measurement("with one that reads objects", ratios[2], "x", at_most=2)

    def measure_match(self) -> Measurements:
        """CPU of a match in process, of the team against itself"""
        yield Measurement("one match, with its log and page", self._single_match[0], "CPU s")
        series_arguments = ("-n", MATCH_COUNT, "--seed", self.seed, "--out", self.temp_directory / "series")
        cpu_per_match = time_soccerteam("match", "--right", "team", *series_arguments).cpu / MATCH_COUNT
        yield Measurement(f"each of {MATCH_COUNT}", cpu_per_match, "CPU s")
        if peer_usage := self._peer_self_play_usage:
            peer_cpu = peer_usage.left.cpu + peer_usage.right.cpu + peer_usage.server.cpu
            yield Measurement("the peer's against itself, with the server", peer_cpu, "CPU s")
            yield Measurement("the peer's to ours", peer_cpu / cpu_per_match, "x", at_least=20)

    def measure_simulator(self) -> Measurements:
        """physics and referee alone, with 22 scripted players"""
        play_scripted_match(create_scripted_match(0))
        matches = [create_scripted_match(self.seed + index * SEED_STRIDE) for index in range(SCRIPTED_MATCH_COUNT)]
        start_time = time.thread_time()
        rate = sum(map(play_scripted_match, matches)) / (time.thread_time() - start_time)
        yield Measurement(f"over {SCRIPTED_MATCH_COUNT} matches", rate, "cycles/CPU s", at_least=200_000)
        if peer_usage := self._peer_self_play_usage:
            official_rate = peer_usage.step_count / peer_usage.server.cpu
            yield Measurement("the official server, with its messages and log", official_rate, "cycles/CPU s")
            yield Measurement("ours to the official one", rate / official_rate, "x", at_least=100)

    def measure_planner(self) -> Measurements:
        """the thesis profile, against the same on DEAP, and on two cores"""
        reference_seconds = self._measure_reference_generation()
        time_soccerteam("plan", 1)
        yield Measurement("ten plans", time_soccerteam("plan", 10, "--seed", self.seed).wall, "s")
        one_worker, two_workers = (
            time_soccerteam("plan", PLAN_COUNT, "--seed", self.seed, "--workers", n, "--json") for n in (1, 2)
        )
        generation_seconds = one_worker.cpu / sum(json.loads(one_worker.output)["generations"])
        yield Measurement(f"{PLAN_COUNT} plans on one core", PLAN_COUNT / one_worker.cpu, "plans/CPU s")
        yield Measurement("a generation", generation_seconds * 1e3, "CPU ms")
        yield Measurement("a generation, plainly on DEAP", reference_seconds * 1e3, "CPU ms")
        yield Measurement("DEAP's to ours", reference_seconds / generation_seconds, "x", at_least=100)
        yield Measurement("speed on two cores, to one", one_worker.wall / two_workers.wall, "x", at_least=1.8)

    def measure_lookup(self) -> Measurements:
        """plan lookup, among the shipped plans and among ten times as many"""
        knowledge_base = read_team("team").knowledge
        base_seconds, replicated_seconds = map(
            self._decision_timer.measure_lookup_seconds,
            (knowledge_base, replicate_plans(knowledge_base, 10, self.seed)),
        )
        yield Measurement(f"among {len(knowledge_base.plans)} plans", base_seconds * 1e6, "µs")
        yield Measurement("among ten times as many, to that", replicated_seconds / base_seconds, "x", at_most=1.5)

    def measure_start(self) -> Measurements:
        """from starting the team until eleven have joined"""
        self._measure_udp_match(create_team_script(), create_team_script(), SHORT_MATCH_OPTION)
        usage = self._measure_udp_match(
            create_team_script(f"CEVOP_CACHE_DIR={self.temp_directory / 'kernels'}"),
            create_team_script(),
            SHORT_MATCH_OPTION,
        )
        yield Measurement("warm", usage.right.join_seconds, "s", at_most=3)
        yield Measurement("with nothing compiled", usage.left.join_seconds, "s", at_most=90)

    def measure_help(self) -> Measurements:
        """`soccerteam --help`"""
        yield Measurement(
            "median of five", statistics.median(time_soccerteam("--help").wall for _ in range(5)), "s", 0.3
        )

    def measure_analyse(self) -> Measurements:
        """statistics and pages for one log, and for many"""
        logs = [self.temp_directory / f"{index}.rcg" for index in range(LOG_COUNT)]
        size = logs[0].write_bytes(gzip.decompress(self._single_match[1].read_bytes()))
        for log in logs[1:]:
            log.hardlink_to(logs[0])
        time_soccerteam("analyse", logs[0])
        one_log_seconds, tenth_seconds, all_logs_seconds = (
            time_soccerteam("analyse", *logs[:count]).wall for count in (1, LOG_COUNT // 10, LOG_COUNT)
        )
        yield Measurement(f"one log of {size / 1e6:.0f} MB", one_log_seconds, "s", at_most=2)
        yield Measurement(f"{LOG_COUNT} logs", all_logs_seconds, "s")
        yield Measurement(
            f"{LOG_COUNT} logs, to {LOG_COUNT // 10}", all_logs_seconds / tenth_seconds, "x", at_most=10.5
        )

    def measure_envs(self) -> Measurements:
        """the vector environment, beside VMAS if it is installed, and with --peer the official server"""
        try:
            from soccerteam.bench.env_timing import measure_environments
        except ModuleNotFoundError as error:
            raise UserError(f"the environments need {error.name}: pip install 'soccerteam[rl]'") from error
        yield from measure_environments(self.seed, has_official_server=self.peer is not None)

    def measure_tests(self) -> Measurements:
        """launch/test.sh, once it has been run before"""
        if not LAUNCH_DIRECTORY.with_name("tests").is_dir():
            raise UserError("the tests can be timed in a checkout only")
        yield Measurement("the whole suite", time_command([LAUNCH_DIRECTORY / "test.sh"]).wall, "s", at_most=180)

    def _measure_udp_match(self, left: StartScript, right: StartScript, *options: str) -> MatchUsage:
        server = "rcssserver" if self.peer else "embedded"
        return measure_match_usage(Series(left, right, seed=self.seed, options=options, server=server))  # type: ignore[arg-type]

    @cached_property
    def _peer_self_play_usage(self) -> MatchUsage | None:
        return self._measure_udp_match(self.peer, self.peer) if self.peer else None

    @cached_property
    def _decision_timer(self) -> DecisionTimer:
        team = read_team("team")
        return DecisionTimer(team, self.seed, Series(team, team).parse_server_params())

    @cached_property
    def _single_match(self) -> tuple[float, Path]:
        """The CPU seconds and log path of one match."""
        time_soccerteam("match", "--right", "team", "--out", self.temp_directory / "warm-up", SHORT_MATCH_OPTION)
        cpu = time_soccerteam(
            "match", "--right", "team", "--seed", self.seed, "--out", self.temp_directory / "match"
        ).cpu
        return cpu, next(self.temp_directory.glob("match/*.rcg.gz"))

    def _measure_reference_generation(self) -> float:
        """Return the reference planner's CPU seconds per generation, on the first constellations that `plan` draws."""
        try:
            from soccerteam.bench.reference_planner import ReferencePlanner, draw_start_constellation
        except ModuleNotFoundError as error:
            raise UserError("the planner's reference needs DEAP: pip install 'soccerteam[bench]'") from error
        settings = load_settings("thesis", None)
        starts = [draw_start_constellation(settings, self.seed, index) for index in range(REFERENCE_PLAN_COUNT)]
        random.seed(self.seed)
        start_time = time.thread_time()
        generations = sum(map(ReferencePlanner(settings).count_generations, starts))
        return (time.thread_time() - start_time) / generations


BENCHMARKS = {
    name.removeprefix("measure_"): method
    for name, method in vars(BenchmarkSuite).items()
    if callable(method) and not name.startswith("_")
}
