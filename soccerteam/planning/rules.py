"""Validity of moves: legal under the laws of the game, and physically feasible."""

from cevop.jit import kernel
from soccerteam.game.geometry import norm, norm2
from soccerteam.game.modes import Mode, is_restart
from soccerteam.game.offside import can_be_offside, compute_offside_line, update_two_largest
from soccerteam.game.pitch import (
    GOAL_HALF_WIDTH,
    HALF_LENGTH,
    PLAYER_COUNT,
    TEAM_SIZE,
    is_in_our_penalty_area,
    is_on_pitch,
)
from soccerteam.knowledge.plan import DEFENSIVE_KEEPER, OFFENSIVE_KEEPER, Constellation, Step, Strategy
from soccerteam.planning.problem import PlanningProblem, RolloutStep

CATCH_DISTANCE = 1.3  # metres from the goalkeeper


@kernel
def validate_moves(before: Constellation, step_index: int, problem: PlanningProblem, rollout_step: RolloutStep) -> None:
    """Set `valid` and `kicker` of `rollout_step`, which leads from `before` to its already computed result.

    `step_index` counts from 0. Only the first step has the problem's play mode.
    """
    mode = problem.mode if step_index == 0 else Mode.PLAY_ON.value
    for slot in range(PLAYER_COUNT):
        rollout_step.valid[slot] = _is_off_ball_move_valid(slot, rollout_step.step)
    rollout_step.kicker = before.holder
    rollout_step.valid[before.holder] = is_holder_move_valid(before, rollout_step.step, mode, problem)


@kernel
def is_holder_move_valid(before: Constellation, step: Step, mode: int, problem: PlanningProblem) -> bool:
    """Return whether the ball holder of `before` has a valid move in `step`, in play mode `mode`."""
    strategy, ball = step.moves[before.holder].strategy, step.result.ball
    if strategy == Strategy.PASS:
        if problem.mode == Mode.PENALTY_READY:  # the taker has no teammate in play
            return False
        return (
            is_on_pitch(ball, 0.0)
            and _is_pass_feasible(before, step, problem)
            and not _is_receiver_offside(before, step, mode)
        )
    if strategy == Strategy.SHOOT_GOAL:
        on_target = abs(ball.imag) < GOAL_HALF_WIDTH and norm(ball - before.ball) <= problem.max_kick
        return on_target and mode != Mode.INDIRECT_FREE_KICK and is_in_shoot_area(before.ball, problem)
    if is_restart(mode):  # the taker may not touch the ball twice
        return False
    # The goalkeeper must not dribble out of the penalty area either.
    if strategy == Strategy.CARRY_BALL or before.holder == OFFENSIVE_KEEPER:
        in_penalty_area = is_in_our_penalty_area(before.ball, 0.0) and is_in_our_penalty_area(ball, 0.0)
        return before.holder == OFFENSIVE_KEEPER and in_penalty_area and is_on_pitch(ball, 0.0)
    return is_on_pitch(ball, 0.0)


@kernel
def _is_off_ball_move_valid(slot: int, step: Step) -> bool:
    strategy, player, ball = step.moves[slot].strategy, step.result.players[slot], step.result.ball
    if not is_on_pitch(player, 0.0):
        return False
    if strategy == Strategy.CATCH_BALL:
        return (
            slot == DEFENSIVE_KEEPER
            and is_in_our_penalty_area(-ball, 0.0)
            and norm2(ball - player) <= CATCH_DISTANCE**2
        )
    return strategy != Strategy.PASS and strategy != Strategy.CARRY_BALL and strategy != Strategy.SHOOT_GOAL


@kernel
def is_in_shoot_area(point: complex, problem: PlanningProblem) -> bool:
    """Return whether `point`, in the plan's frame, is in the shoot area of `problem`."""
    return point.real >= HALF_LENGTH - problem.shoot_depth and abs(point.imag) <= problem.shoot_half_width


@kernel
def _is_pass_feasible(before: Constellation, step: Step, problem: PlanningProblem) -> bool:
    after = step.result
    return norm(after.ball - before.ball) <= problem.max_kick and after.players[after.holder] == after.ball


@kernel
def _is_receiver_offside(before: Constellation, step: Step, mode: int) -> bool:
    last_x = second_last_x = -HALF_LENGTH
    for slot in range(TEAM_SIZE, PLAYER_COUNT):
        last_x, second_last_x = update_two_largest(last_x, second_last_x, before.players[slot].real)
    return can_be_offside(mode) and before.players[step.result.holder].real > compute_offside_line(
        second_last_x, before.ball.real
    )
