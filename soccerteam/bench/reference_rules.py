"""The thesis profile's rules and criteria for open play in pure Python: the planner's reference implementation."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from soccerteam.game.pitch import (
    GOAL_HALF_WIDTH,
    HALF_LENGTH,
    HALF_WIDTH,
    PENALTY_AREA_HALF_WIDTH,
    PENALTY_AREA_X,
    PLAYER_COUNT,
    TEAM_SIZE,
    THEIR_GOAL,
)
from soccerteam.knowledge.plan import DEFENSIVE_KEEPER, NO_SLOT, OFFENSIVE_KEEPER, Strategy
from soccerteam.planning.rules import CATCH_DISTANCE
from soccerteam.planning.settings import PlannerSettings
from soccerteam.planning.thesis.criteria import FOCUS_SCALE, PROGRESS_SCALE, SUPPORTER_COUNT

Gene = tuple[int, int, int]  # strategy, dx, dy
ATTACKERS, DEFENDERS = range(1, TEAM_SIZE), range(TEAM_SIZE + 1, PLAYER_COUNT)
POPULATION_SLOTS = ([OFFENSIVE_KEEPER], ATTACKERS, [DEFENSIVE_KEEPER], DEFENDERS)
FOCUS_BALL, _, PASS, CARRY_BALL, CATCH_BALL, SHOOT_GOAL, _, GET_BALL, COVER_CLOSEST = map(int, Strategy)


class ReferenceConstellation(NamedTuple):
    """The ball and player positions in metres, and the slot of the ball holder."""

    ball: complex
    players: list[complex]
    holder: int


def compute_local_fitness(
    settings: PlannerSettings, start: ReferenceConstellation, genes: Sequence[Gene]
) -> list[float]:
    """Return each population's local fitness for the candidate `genes`, played from `start`."""
    before, steps, keeps_possession = start, [], True
    for step_index in range(settings.steps):
        gene_owners = [
            TEAM_SIZE if slot == before.holder else slot + (slot >= TEAM_SIZE) for slot in range(PLAYER_COUNT)
        ]
        moves = [genes[owner * settings.steps + step_index] for owner in gene_owners]
        after = _apply_moves(settings, before, moves)
        valid = [_is_valid_move(slot, moves[slot][0], after) for slot in range(PLAYER_COUNT)]
        valid[before.holder] = _is_valid_holder_move(settings, before, moves[before.holder][0], after)
        steps.append((after, valid))
        before, keeps_possession = after, keeps_possession and valid[before.holder]
    valid_fractions = [fmean(valid[slot] for _, valid in steps for slot in slots) for slots in POPULATION_SLOTS]
    return [
        fmean(
            [
                valid_fractions[0],
                fmean(_score_focus(settings, constellation, OFFENSIVE_KEEPER) for constellation, _ in steps),
            ]
        ),
        fmean(
            [
                valid_fractions[1],
                keeps_possession * _score_progress(settings, start, before),
                fmean(_score_density(settings, p) for p, _ in steps),
            ]
        ),
        fmean(
            [
                valid_fractions[2],
                fmean(_score_focus(settings, constellation, DEFENSIVE_KEEPER) for constellation, _ in steps),
            ]
        ),
        fmean([valid_fractions[3], fmean(_score_cover(settings, constellation) for constellation, _ in steps)]),
    ]


def _apply_moves(
    settings: PlannerSettings, before: ReferenceConstellation, moves: list[Gene]
) -> ReferenceConstellation:
    (strategy, dx, dy), holder, max_run_distance = moves[before.holder], before.holder, settings.reach.run
    if strategy == PASS:
        ball = before.ball + complex(dx, dy) * settings.grid
        holder = min((slot for slot in ATTACKERS if slot != holder), key=lambda slot: abs(before.players[slot] - ball))
    elif strategy == SHOOT_GOAL:
        ball, holder = complex(HALF_LENGTH, dy * settings.grid), NO_SLOT
    else:
        ball = before.ball + _limit_length(complex(dx, dy) * settings.grid, max_run_distance)
    after = ReferenceConstellation(_round_to_centimetres(ball), [], holder)
    for slot, (player, (strategy, dx, dy)) in enumerate(zip(before.players, moves, strict=True)):
        if slot == holder and slot != before.holder:
            target = after.ball
        elif strategy in (PASS, SHOOT_GOAL):
            target = player
        else:
            target = _get_anchor(slot, strategy, player, after) + complex(dx, dy) * settings.grid
        after.players.append(_round_to_centimetres(player + _limit_length(target - player, max_run_distance)))
    return after


def _get_anchor(slot: int, strategy: int, player: complex, after: ReferenceConstellation) -> complex:
    if strategy == FOCUS_BALL:
        return _get_own_goal(slot) + (after.ball - _get_own_goal(slot)) * 0.08
    if strategy == COVER_CLOSEST:
        return min(after.players[1:TEAM_SIZE], key=lambda attacker: abs(attacker - player))
    return after.ball if strategy in (CATCH_BALL, GET_BALL) else player


def _is_valid_move(slot: int, strategy: int, after: ReferenceConstellation) -> bool:
    ball, player = after.ball, after.players[slot]
    in_area = ball.real >= PENALTY_AREA_X and abs(ball.imag) <= PENALTY_AREA_HALF_WIDTH
    return _is_on_pitch(player) and (strategy != CATCH_BALL or (in_area and abs(ball - player) <= CATCH_DISTANCE))


def _is_valid_holder_move(
    settings: PlannerSettings, before: ReferenceConstellation, strategy: int, after: ReferenceConstellation
) -> bool:
    in_range, areas = abs(after.ball - before.ball) <= settings.reach.kick, settings.areas
    if strategy == PASS:
        offside_x = max(0.0, before.ball.real, sorted(player.real for player in before.players[TEAM_SIZE:])[-2])
        arrives = in_range and after.players[after.holder] == after.ball
        return _is_on_pitch(after.ball) and arrives and before.players[after.holder].real <= offside_x
    if strategy == SHOOT_GOAL:
        in_shooting_area = (
            before.ball.real >= HALF_LENGTH - areas.shoot_depth and abs(before.ball.imag) <= areas.shoot_half_width
        )
        return in_shooting_area and in_range and abs(after.ball.imag) < GOAL_HALF_WIDTH
    return strategy != CARRY_BALL and _is_on_pitch(after.ball)


def _score_progress(settings: PlannerSettings, start: ReferenceConstellation, end: ReferenceConstellation) -> float:
    target_distance = abs(THEIR_GOAL - start.ball) - settings.criteria.distance_team_goal.gain
    return (
        1.0
        if end.holder == NO_SLOT
        else _score_upper_bound(abs(THEIR_GOAL - end.ball), target_distance, PROGRESS_SCALE)
    )


def _score_density(settings: PlannerSettings, constellation: ReferenceConstellation) -> float:
    limits = settings.criteria.density_around_ball
    max_distance_sum = (
        limits.near_players * limits.near_radius + (SUPPORTER_COUNT - limits.near_players) * settings.areas.focus_radius
    )
    distances = [abs(player - constellation.ball) for player in constellation.players[1:TEAM_SIZE]]
    return _score_upper_bound(sum(distances) - min(distances), max_distance_sum, max_distance_sum)


def _score_cover(settings: PlannerSettings, constellation: ReferenceConstellation) -> float:
    max_distance_sum = settings.criteria.cover_closest.distance * len(DEFENDERS)
    attackers = constellation.players[1:TEAM_SIZE]
    distances = (min(abs(attacker - constellation.players[slot]) for attacker in attackers) for slot in DEFENDERS)
    return _score_upper_bound(sum(distances), max_distance_sum, max_distance_sum)


def _score_focus(settings: PlannerSettings, constellation: ReferenceConstellation, keeper_slot: int) -> float:
    limits, goal = settings.criteria.focus_ball, _get_own_goal(keeper_slot)
    goal_offset, distance = constellation.players[keeper_slot] - goal, abs(constellation.ball - goal)
    excess = max(abs(goal_offset.real) - limits.along * distance, abs(goal_offset.imag) - limits.across * distance)
    return _score_upper_bound(excess, 0.0, FOCUS_SCALE)


def _score_upper_bound(value: float, max_value: float, scale: float) -> float:
    return 1.0 if value <= max_value else scale / (scale + value - max_value)


def _get_own_goal(slot: int) -> complex:
    return -THEIR_GOAL if slot < TEAM_SIZE else THEIR_GOAL


def _is_on_pitch(point: complex) -> bool:
    return abs(point.real) <= HALF_LENGTH and abs(point.imag) <= HALF_WIDTH


def _limit_length(vector: complex, max_length: float) -> complex:
    return vector * (max_length / abs(vector)) if abs(vector) > max_length else vector


def _round_to_centimetres(point: complex) -> complex:
    return complex(round(point.real * 100.0) / 100.0, round(point.imag * 100.0) / 100.0)
