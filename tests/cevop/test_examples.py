import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from cevop.coevolution import Coevolution
from cevop.model import Parameters
from cevop.random import seed_state
from examples.rovers import world as rovers
from examples.warehouse.exact import compute_optimal_cost, has_conflict
from examples.warehouse.floor import CART, FORKLIFT, Floor, TransportJob
from examples.warehouse.robots import Fleet
from examples.warehouse.traffic import DISTANCE_COUNT, TrafficSimulator

ROOT = Path(__file__).parents[2]


def run_python(*arguments):
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, check=True, capture_output=True, text=True).stdout


def test_the_documented_program_prints_its_documented_output():
    code = "".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/cevop.md").read_text(), re.DOTALL))
    expected = re.findall(r"print\(.*\)  # (.*)", code)
    assert len(expected) >= 4
    assert run_python("-c", code).splitlines() == expected


def test_twenty_robots_agree_on_feasible_plans():
    floor = Floor(4, 3)
    jobs = floor.sample_jobs(20, 101)
    fleet = Fleet(floor, jobs)
    result = fleet.negotiate_in_process(101)
    occupancy, arrivals = fleet.simulate_solution(result.solution)
    assert result.agreed
    assert not has_conflict(occupancy.tolist())
    for job, ticks, arrival in zip(jobs, occupancy.tolist(), arrivals, strict=True):
        assert (ticks[0][0], ticks[arrival]) == (job.start, [job.target] * 2)
        assert all(later in (earlier, [earlier[1], later[1]]) for earlier, later in pairwise(ticks))
        moves = [move for move in ticks if move[0] != move[1]]
        assert all(destination in floor.neighbours[cell] for cell, destination in moves)
        assert moves == [move for move in moves[:: job.ticks_per_cell] for _ in range(job.ticks_per_cell)]


def test_separate_processes_give_the_same_near_optimal_result():
    command = "-m", "examples.warehouse", "--small", "--seed", "101"
    report = run_python(*command, "--processes")
    actual_cost, lower_bound, optimal_cost = map(
        int, re.search(r"free of conflict; (\d+) .* (\d+) if .* (\d+) at best", report).groups()
    )
    assert lower_bound < optimal_cost <= actual_cost <= 1.1 * optimal_cost
    assert report == run_python(*command)


def test_the_optimal_cost_of_two_crossing_robots():
    """On the top aisle of one block, between its outer bays: 4 cells each, and the cart clears the aisle sooner."""
    floor = Floor(1, 1)
    assert compute_optimal_cost(floor, [TransportJob(6, 8, FORKLIFT)]) == 8
    assert compute_optimal_cost(floor, [TransportJob(6, 7, CART), TransportJob(8, 6, CART)]) == 3 + 6


def test_the_conflict_criterion_matches_the_reference_check():
    floor = Floor(2, 1)
    fleet, traffic = Fleet(floor, floor.sample_jobs(3, 1)), TrafficSimulator(floor)
    plans = np.random.default_rng(1).integers(-1, 4, (60, 3, 2, 1 + DISTANCE_COUNT), np.int16)
    goals = np.array([agent.goal for agent in fleet.agents])
    conflicts = [has_conflict(occupancy) for occupancy in traffic.simulate_plans(plans, goals)[0].tolist()]
    assert (traffic.score_conflicts(plans, goals).min(axis=1) < 1).tolist() == conflicts
    assert 0 < sum(conflicts) < 60


def compute_reference_observations(world, networks):
    positions, headings, observations = world.start_positions.copy(), world.start_positions.copy(), []
    for _ in range(rovers.STEP_COUNT):
        sensor_inputs = np.zeros((len(positions), rovers.INPUT_COUNT))
        for rover, rover_inputs in enumerate(sensor_inputs):
            for first_input, targets, values in (
                (0, world.points, world.values * len(world.points)),
                (4, np.delete(positions, rover), 1),
            ):
                offsets = (targets - positions[rover]) / headings[rover]
                np.add.at(
                    rover_inputs,
                    first_input + (offsets.real < 0) + 2 * (offsets.imag < 0),
                    values / np.maximum(1, abs(offsets) ** 2),
                )
        sensor_inputs[:, -1] = 1
        observations.append(1 / np.maximum(1, abs(world.points - positions[:, None]) ** 2))
        hidden = np.einsum("rhi,ri->rh", networks[..., :-2], sensor_inputs)
        outputs = np.einsum("rho,rh->or", networks[..., -2:], hidden / (1 + abs(hidden)))
        speed, turn = outputs / (1 + abs(outputs))
        headings = headings * np.exp(1j * turn)
        positions = positions + headings * (1 + speed) / 2
    return np.max(observations, axis=0)


def test_the_rover_kernels_match_the_numpy_reference():
    world = rovers.RoverWorld(3, 1)
    candidates = Coevolution(world.domain, Parameters(5), seed_state(1)).ask()
    fitness, _, without = world.evaluate(candidates)
    for row, genes in enumerate(candidates):
        observations = compute_reference_observations(
            world, genes[:, 1].reshape(3, rovers.HIDDEN_COUNT, -1) * rovers.MAX_WEIGHT / rovers.GENE_RANGE
        )
        assert fitness[:, row] == pytest.approx([observations.max(axis=0) @ world.values] * 3)
        assert without[:, row] == pytest.approx(
            [np.delete(observations, n, 0).max(axis=0) @ world.values for n in range(3)]
        )


def test_the_rovers_command_prints_a_percentage():
    assert re.fullmatch(
        r"hybrid: \d+\.\d% .*\n", run_python("-m", "examples.rovers", "--rovers", "4", "--remedy", "hybrid")
    )
