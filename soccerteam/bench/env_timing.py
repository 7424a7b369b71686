"""The speed of the vector environment, and of its references: VMAS's football, and the official server."""

import importlib.util
import os
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import psutil

from cevop.jit import kernel
from soccerteam.bench.measurement import Measurement
from soccerteam.core.records import Array, allocate, as_numpy, assign
from soccerteam.core.workers import run_in_worker
from soccerteam.envs import make_vector_env
from soccerteam.envs.cycle import advance_game, choose_commands
from soccerteam.envs.records import Buffers, Games, Rules, Strategy
from soccerteam.envs.vector import SoccerVectorEnv
from soccerteam.matches.udp.trainer_session import RemotePlayer, open_trainer_session
from soccerteam.protocol.command import BodyCommandType, Command
from soccerteam.protocol.percept import Percept
from soccerteam.simulator.state import get_player_side

SCENARIO = "small_game"
ALL_CONTROLLED: dict[str, Any] = {"observations": "state", "actions": "commands", "right_control": "learner"}
ENV_COUNTS, VMAS_ENV_COUNTS = (64, 128, 256), (2048, 8192, 32768)
STEP_COUNT = 200_000  # game steps of each measurement on the true state
BELIEF_ENV_COUNT, BELIEF_CYCLE_COUNT = 64, 200
SERVER_CYCLE_COUNT = 2000
ACTION_BATCH_COUNT = 16  # random actions are drawn in advance, and repeat


def measure_environments(seed: int, has_official_server: bool) -> Iterator[Measurement]:
    """Yield the rows of `soccerteam bench envs`. VMAS is timed if it is installed."""
    rate = max(_measure_step_rate(seed, env_count) for env_count in ENV_COUNTS)
    yield Measurement("3 against 3, true state, six controlled", rate, "steps/CPU s")
    if importlib.util.find_spec("vmas"):
        vmas_rate = max(_measure_vmas_rate(seed, env_count) for env_count in VMAS_ENV_COUNTS)
        yield Measurement("VMAS's football, six controlled", vmas_rate, "steps/CPU s")
        yield Measurement("ours to VMAS's", rate / vmas_rate, "x", at_least=2)
    if has_official_server:
        server_rate = run_in_worker(lambda: _measure_server_rate(seed))
        yield Measurement("the official server, without its clients", server_rate, "steps/CPU s")
        yield Measurement("ours to the server's", rate / server_rate, "x", at_least=100)
    full_seconds, bare_seconds = measure_belief_step(seed, BELIEF_ENV_COUNT, BELIEF_CYCLE_COUNT)
    belief_rate = BELIEF_ENV_COUNT * BELIEF_CYCLE_COUNT / full_seconds
    yield Measurement("with beliefs, against our agents", belief_rate, "steps/CPU s")
    yield Measurement("that, to the bare step", full_seconds / bare_seconds, "x", at_most=1.2)
    if len(os.sched_getaffinity(0)) > 1:
        envs = [make_vector_env(SCENARIO, 2 * BELIEF_ENV_COUNT, thread_count=count) for count in (1, 2)]
        seconds = [_time_steps(env, seed, BELIEF_CYCLE_COUNT // 2, time.perf_counter) for env in envs]
        yield Measurement("that, on two cores to one", seconds[0] / seconds[1], "x", at_least=1.8)


def measure_belief_step(seed: int, env_count: int, cycle_count: int) -> tuple[float, float]:
    """Return the CPU seconds of `step`, and of the same cycles without observations, rewards and resets."""
    env = make_vector_env(SCENARIO, env_count, thread_count=1, autoreset_mode="SameStep")
    simulation, actions = env.simulation, _start_episodes(env, seed)
    arguments = simulation.games, simulation.rules, simulation.strategy, simulation.buffers
    arrays = [as_numpy(array).view(np.uint8) for array in simulation.games]
    _step_bare_games(*arguments)  # loads the kernel
    full_seconds = bare_seconds = 0.0
    for cycle in range(cycle_count):
        saved_arrays, batch = [array.copy() for array in arrays], actions[cycle % ACTION_BATCH_COUNT]
        simulation.buffers.actions[..., 0] = batch
        start_time = time.process_time()
        _step_bare_games(*arguments)
        bare_seconds += time.process_time() - start_time
        for array, saved in zip(arrays, saved_arrays, strict=True):
            array[:] = saved
        start_time = time.process_time()
        env.step(batch)
        full_seconds += time.process_time() - start_time
    return full_seconds, bare_seconds


@kernel
def _step_bare_games(games: Games, rules: Array[Rules], strategy: Strategy, buffers: Buffers) -> None:
    for game in range(len(buffers.endings)):
        choose_commands(games, game, rules[0], strategy, buffers)
        advance_game(games, game, rules[0])


def _start_episodes(env: SoccerVectorEnv, seed: int) -> list[Any]:
    """Reset `env`, and return batches of random actions."""
    env.reset(seed=seed)
    env.action_space.seed(seed)
    return [env.action_space.sample() for _ in range(ACTION_BATCH_COUNT)]


def _time_steps(env: SoccerVectorEnv, seed: int, cycle_count: int, read_clock: Callable[[], float]) -> float:
    actions, start_time = _start_episodes(env, seed), read_clock()
    for cycle in range(cycle_count):
        env.step(actions[cycle % ACTION_BATCH_COUNT])
    seconds = read_clock() - start_time
    env.close()
    return seconds


def _measure_step_rate(seed: int, env_count: int) -> float:
    env, cycle_count = make_vector_env(SCENARIO, env_count, thread_count=1, **ALL_CONTROLLED), STEP_COUNT // env_count
    return env_count * cycle_count / _time_steps(env, seed, cycle_count, time.process_time)


def _measure_vmas_rate(seed: int, env_count: int) -> float:
    import torch
    import vmas

    torch.set_num_threads(1)
    env = vmas.make_env("football", env_count, seed=seed, n_blue_agents=3, n_red_agents=3, ai_red_agents=False)
    actions, cycle_count = env.get_random_actions(), STEP_COUNT // env_count
    env.step(actions)
    start_time = time.process_time()
    for _ in range(cycle_count):
        env.step(actions)
    return env_count * cycle_count / (time.process_time() - start_time)


def _measure_server_rate(seed: int) -> float:
    """Return the cycles per CPU second of the server alone, with six players who dash in circles."""
    env = make_vector_env(SCENARIO, **ALL_CONTROLLED)
    env.reset(seed=seed)
    state = env.simulation.games.states[0]
    indices = [index for index, player in enumerate(state.players) if player.joined]
    players = [RemotePlayer(index, allocate(Percept, 1), allocate(Command, 1)) for index in indices]
    for index, percepts, commands in players:
        percepts[0].side = get_player_side(index)
        assign(commands[0], {"action": BodyCommandType.DASH, "power": 30.0, "right_power": 20.0})
    with open_trainer_session(players, has_referee=True) as session:
        for index in indices:
            session.move_player(index, state.players[index].motion.pos, state.players[index].body)
        server = psutil.Process(session.server_pid)
        start_seconds = sum(server.cpu_times()[:2])
        for _ in range(SERVER_CYCLE_COUNT):
            session.exchange_messages()
        return SERVER_CYCLE_COUNT / (sum(server.cpu_times()[:2]) - start_seconds)
