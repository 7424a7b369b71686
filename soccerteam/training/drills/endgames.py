"""Drills for the coach: the last 1,000 cycles of a match, starting just after a goal."""

import itertools

from soccerteam.agents.team import Team
from soccerteam.core.records import as_numpy
from soccerteam.game.modes import Mode
from soccerteam.game.params import get_half_cycles
from soccerteam.matches.in_process import FULL_TIME_PARAMS
from soccerteam.matches.series import SEED_STRIDE
from soccerteam.simulator.referee.mode_changes import stop_play
from soccerteam.training.drills.match import DrillMatch
from soccerteam.training.drills.skills import TrialValues

REMAINING_CYCLES = 1000


def measure_leading(team: Team, opponent: Team, seed: int) -> TrialValues:
    """League points won from one goal up, with 1,000 cycles left."""
    return (_play_endgame(team, opponent, seed + trial_index * SEED_STRIDE, 1) for trial_index in itertools.count())


def measure_trailing(team: Team, opponent: Team, seed: int) -> TrialValues:
    """League points won from one goal down, with 1,000 cycles left."""
    return (_play_endgame(team, opponent, seed + trial_index * SEED_STRIDE, -1) for trial_index in itertools.count())


def _play_endgame(team: Team, opponent: Team, seed: int, goal_difference: int) -> float:
    """Return the league points that `team` wins from an initial `goal_difference` of 1 or -1."""
    match = DrillMatch(team, opponent, seed, FULL_TIME_PARAMS)
    state, cycles_per_half = match.state, get_half_cycles(match.state.game.params)
    while match.mode == Mode.BEFORE_KICK_OFF:
        match.run_cycle()
    state.time, state.referee.completed_periods = 2 * cycles_per_half - REMAINING_CYCLES, 1
    # The stamina capacity that remains at a constant rate of use.
    as_numpy(state.players)["capacity"] *= REMAINING_CYCLES / cycles_per_half
    (state.left if goal_difference > 0 else state.right).goals, state.referee.restart_side = 1, -goal_difference
    stop_play(state, Mode.GOAL.value, goal_difference, 0j)
    while not match.is_over:
        match.run_cycle()
    final_difference = state.left.goals - state.right.goals
    return 3.0 if final_difference > 0 else 1.0 if final_difference == 0 else 0.0
