"""The first phase of a match-profile step: all players move while the ball travels to its holder.

An outfield player has one gene for the whole plan: an offset from the home position, or from the covered attacker. The
loci are the ten attackers', one ball gene per step, and the ten defenders'.
"""

import math

from cevop.jit import kernel
from cevop.model import Genes
from soccerteam.formation.home_position import BACK_LINE, get_line_index
from soccerteam.game.geometry import limit_length, norm, norm2, to_unit_vector
from soccerteam.game.modes import Mode, is_restart
from soccerteam.game.offside import can_be_offside
from soccerteam.game.pitch import PLAYER_COUNT, SET_PLAY_CLEARANCE, TEAM_SIZE, THEIR_GOAL, clamp_to_pitch, is_on_pitch
from soccerteam.knowledge.plan import DEFENSIVE_KEEPER, NO_SLOT, OFFENSIVE_KEEPER, Constellation, Step, Strategy
from soccerteam.knowledge.transition import find_nearest_attacker, round_to_centimetres
from soccerteam.planning.match.context import RolloutContext, compute_offside_x, update_home_positions
from soccerteam.planning.problem import PlanningProblem
from soccerteam.strategies.off_ball.goalkeeper import compute_guard_point

OUTFIELD_COUNT = TEAM_SIZE - 1
BLOCKING_DISTANCE = 2.0  # metres goal-side of the holder


@kernel
def decode_offset(genes: Genes, locus: int, problem: PlanningProblem) -> complex:
    """Return the (dx, dy) of the gene at `locus`, in metres."""
    return complex(genes[locus, 1] * problem.grid, genes[locus, 2] * problem.grid)


@kernel
def position_players(
    genes: Genes,
    before: Constellation,
    mode: int,
    max_run: float,
    problem: PlanningProblem,
    context: RolloutContext,
    step: Step,
) -> tuple[float, float]:
    """Set the off-ball moves and result of `step`, with runs of at most `max_run` metres from `before`.

    Return the (attack, defence) shape errors, in square metres.
    """
    after = step.result
    after.ball, after.holder = before.ball, before.holder
    update_home_positions(context, before.ball)
    # Goalkeepers use the agents' positioning rule, and are not evolved.
    for keeper_slot, attack_sign in ((OFFENSIVE_KEEPER, 1.0), (DEFENSIVE_KEEPER, -1.0)):
        _set_move(step, keeper_slot, Strategy.MOVE.value, 0j, NO_SLOT)
        after.players[keeper_slot] = round_to_centimetres(
            attack_sign * compute_guard_point(context.world, context.decision_state, attack_sign * before.ball)
        )
    attack_error = _position_attackers(genes, before, max_run, problem, context, step)
    defence_error = _position_defenders(
        genes, before, mode, max_run - context.match_settings.reaction, problem, context, step
    )
    max_x = (-1.0 if mode == Mode.KICK_OFF else compute_offside_x(after, after.ball)) - 1.0
    for slot in range(1, TEAM_SIZE):
        if slot != after.holder and after.players[slot].real > max_x and can_be_offside(mode):
            after.players[slot] = round_to_centimetres(complex(max_x, after.players[slot].imag))
            set_run_target(before, step, slot, after.players[slot])
    return attack_error, defence_error


@kernel
def _set_move(step: Step, slot: int, strategy: int, offset: complex, subject: int) -> None:
    move = step.moves[slot]
    move.strategy, move.offset, move.subject = strategy, round_to_centimetres(offset), subject  # type: ignore[assignment]


@kernel
def set_run_target(before: Constellation, step: Step, slot: int, target: complex) -> None:
    """Make the run of `slot`, whose (dx, dy) is measured from its position in `before`, end at `target`."""
    step.moves[slot].offset = round_to_centimetres(target - before.players[slot])


@kernel
def _move_player(before: Constellation, step: Step, slot: int, target: complex, max_run: float) -> None:
    start_pos = before.players[slot]
    end_pos = start_pos + limit_length(target - start_pos, max_run)
    step.result.players[slot] = round_to_centimetres(clamp_to_pitch(end_pos, 0.5))
    if not is_on_pitch(end_pos, 0.5) and step.moves[slot].strategy == Strategy.MOVE:
        set_run_target(before, step, slot, step.result.players[slot])


@kernel
def _compute_shape_error(context: RolloutContext, slot: int, target: complex) -> float:
    """Return the squared distance of `target` from the home position of `slot` plus its learned offset.

    The back line has a higher weight, since a broken line costs more than a rollout shows.
    """
    in_back_line = get_line_index(context.decision_state.scratch.distribution_rule, slot % TEAM_SIZE) == BACK_LINE
    return norm2(target - context.home_positions[slot] - context.slot_offsets[slot]) * (
        context.match_settings.back_line if in_back_line else 1.0
    )


@kernel
def _position_attackers(
    genes: Genes, before: Constellation, max_run: float, problem: PlanningProblem, context: RolloutContext, step: Step
) -> float:
    shape_error = 0.0
    for slot in range(1, TEAM_SIZE):
        target = context.home_positions[slot] + decode_offset(genes, slot - 1, problem)
        shape_error += _compute_shape_error(context, slot, target)
        _set_move(step, slot, Strategy.MOVE.value, target - before.players[slot], NO_SLOT)
        _move_player(before, step, slot, target, max_run)
    step.result.players[before.holder] = before.ball
    return shape_error


@kernel
def _find_nearest_defender(constellation: Constellation) -> int:
    nearest, min_distance2 = NO_SLOT, math.inf
    for slot in range(TEAM_SIZE + 1, PLAYER_COUNT):
        if norm2(constellation.players[slot] - constellation.ball) < min_distance2:
            nearest, min_distance2 = slot, norm2(constellation.players[slot] - constellation.ball)
    return nearest


@kernel
def _position_defenders(
    genes: Genes,
    before: Constellation,
    mode: int,
    max_run: float,
    problem: PlanningProblem,
    context: RolloutContext,
    step: Step,
) -> float:
    shape_error, ball = 0.0, before.ball
    blocker = NO_SLOT if is_restart(mode) else _find_nearest_defender(before)
    for slot in range(TEAM_SIZE + 1, PLAYER_COUNT):
        locus = OUTFIELD_COUNT + problem.step_count + slot - TEAM_SIZE - 1
        offset = decode_offset(genes, locus, problem)
        if genes[locus, 0] == Strategy.COVER_CLOSEST:
            covered_slot = find_nearest_attacker(
                step.result, context.home_positions[slot] + context.slot_offsets[slot], before.holder
            )
            target = step.result.players[covered_slot] + offset
            _set_move(step, slot, Strategy.COVER_CLOSEST.value, offset, covered_slot)
        else:
            target = context.home_positions[slot] + offset
            _set_move(step, slot, Strategy.MOVE.value, target - before.players[slot], NO_SLOT)
        shape_error += _compute_shape_error(context, slot, target)
        if slot == blocker:
            target = ball + to_unit_vector(THEIR_GOAL - ball) * BLOCKING_DISTANCE
            _set_move(step, slot, Strategy.GET_BALL.value, target - ball, NO_SLOT)
        if is_restart(mode) and norm(target - ball) < SET_PLAY_CLEARANCE:
            target = ball + to_unit_vector(target - ball) * SET_PLAY_CLEARANCE
            if step.moves[slot].strategy == Strategy.MOVE:
                set_run_target(before, step, slot, target)
        _move_player(before, step, slot, target, max_run)
    return shape_error
