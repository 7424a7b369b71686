"""The optimised pass model, against a brute-force search over every player and step."""

import cmath
import math

import numpy as np
import pytest

from scene import decide_in_scene
from soccerteam.game.pitch import is_in_our_penalty_area
from soccerteam.strategies.evaluation.ball_trajectory import (
    estimate_kick_success,
    find_first_receiver,
    predict_trajectory,
)
from soccerteam.world.intercept_table import estimate_reach_steps
from soccerteam.world.world_model import NO_PLAYER_INDEX

RECEIVER_INDICES = range(1, 10)


def generate_kicks(seed):
    """Yield kicks of increasing speed in one direction, among randomly positioned players."""
    random = np.random.default_rng(seed)
    ours, theirs = (
        {unum: complex(*random.uniform(-22, 28, 2)) for unum in range(2, end_unum)} for end_unum in (11, 12)
    )
    batch = decide_in_scene(11, 14.5 + 0j, ours, theirs)
    world, state = batch.worlds[0], batch.decision_states[0]
    direction = cmath.rect(1.0, random.uniform(-math.pi, math.pi))
    for speed in (1.0, 1.8, 2.7):
        yield (
            world,
            state.config.risk,
            state.scratch.trajectory,
            predict_trajectory(world, state.scratch.trajectory, world.ball.pos, direction * speed),
        )


def find_receive_step_by_brute_force(world, risk_config, trajectory, last_step):
    reach_models = [world.intercept_table.reach_models[i] for i in RECEIVER_INDICES]
    for cycle in range(2, last_step):
        for reach_model in reach_models:
            reach = reach_model.kickable_area - 0.3 - 0.4 * reach_model.pos_error - 0.02 * cycle
            if (
                estimate_reach_steps(reach_model, trajectory.positions[cycle], reach)
                <= cycle - risk_config.receiver_margin_steps
            ):
                return cycle
    return last_step


def estimate_success_by_brute_force(world, risk_config, trajectory, last_step):
    probability = 1.0
    for i in range(11, 22):
        reach_model, margins = world.intercept_table.reach_models[i], []
        for cycle in range(1, last_step + 1):
            reach = (
                reach_model.kickable_area
                + risk_config.tackle_reach
                + 0.2 * (i == 11 and is_in_our_penalty_area(-trajectory.positions[cycle], 0.0))
            )
            sigma = risk_config.sigma + risk_config.sigma_per_pos_error * reach_model.pos_error
            sigma += risk_config.sigma_per_ball_travel * trajectory.speed * min(cycle, 4.0 + 0.4 * cycle)
            margins.append(
                (
                    estimate_reach_steps(reach_model, trajectory.positions[cycle], reach)
                    - max(0.4, cycle - risk_config.reaction_cycles)
                )
                / sigma
            )
        probability *= 1.0 - 1.0 / (1.0 + math.exp(min(1.7 * min(margins), 50.0)))
    return probability


def test_first_receiver_matches_brute_force_with_unreachable_distance():
    received_count = 0
    for seed in range(15):
        unreachable_distance = 0.0
        for world, risk_config, trajectory, last_step in generate_kicks(seed):
            receiver, cycle = find_first_receiver(
                world, risk_config, trajectory, last_step, sum(1 << i for i in RECEIVER_INDICES), unreachable_distance
            )
            assert cycle == find_receive_step_by_brute_force(world, risk_config, trajectory, last_step)
            unreachable_distance = abs(trajectory.positions[cycle - 1] - trajectory.positions[0])
            received_count = received_count + (receiver != NO_PLAYER_INDEX)
    assert received_count > 15


def test_kick_success_matches_brute_force_or_is_below_min_probability():
    probabilities = []
    for seed in range(15):
        for world, risk_config, trajectory, last_step in generate_kicks(seed):
            probability = estimate_kick_success(world, risk_config, trajectory, min(last_step, 10), 0.0, 0.4)[0]
            expected = estimate_success_by_brute_force(world, risk_config, trajectory, min(last_step, 10))
            assert probability == pytest.approx(expected, abs=0.03) if probability else expected < 0.4
            probabilities.append(probability)
    assert min(probabilities) == 0.0 and max(probabilities) > 0.9
