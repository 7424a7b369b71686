"""The illegal defense rule, which limits the defenders near their own goal while the opponents have the ball."""

from cevop.jit import kernel
from soccerteam.game.modes import LEFT, NEUTRAL, RIGHT, Mode
from soccerteam.game.pitch import HALF_LENGTH, TEAM_SIZE
from soccerteam.simulator.referee.mode_changes import stop_play
from soccerteam.simulator.state import ILLEGAL_DEFENDER, SimulatorState, get_first_index, is_playing

FREE_KICK_X = 41.5  # metres: the absolute x of the penalty spot


@kernel
def record_kicker_side(state: SimulatorState, side: int) -> None:
    """Record a kick or successful tackle by `side`. If both sides kick in one cycle, neither has the ball."""
    history = state.referee.illegal_defense
    is_contested = history.kick_time == state.time and history.kicker_side != side
    history.kicker_side, history.kick_time = NEUTRAL if is_contested else side, state.time


@kernel
def check_illegal_defense(state: SimulatorState) -> None:
    """Call the fault after `illegal_defense_duration` cycles with at least `illegal_defense_number` defenders."""
    params, cycle_counts = state.game.params, state.referee.illegal_defense.cycle_counts
    for team_index, side in enumerate((LEFT, RIGHT)):
        defender_mask, defender_count = _find_defenders(state, side)
        if defender_count >= params.illegal_defense_number:
            cycle_counts[team_index] += 1
            for i in range(get_first_index(side), get_first_index(side) + TEAM_SIZE):
                state.players[i].status |= ILLEGAL_DEFENDER * (defender_mask >> i & 1)
        else:
            cycle_counts[team_index] = 0
        if cycle_counts[team_index] >= params.illegal_defense_duration:
            cycle_counts[team_index] = 0
            stop_play(state, Mode.ILLEGAL_DEFENSE, side, complex(-side * FREE_KICK_X, 0.0))


@kernel
def _find_defenders(state: SimulatorState, side: int) -> tuple[int, int]:
    """Return the mask and count of the players of `side` in its restricted area; none unless the opponents attack."""
    params, mask, count = state.game.params, 0, 0
    if state.referee.illegal_defense.kicker_side == -side and state.ball.pos.real * side < 0.0:
        for i in range(get_first_index(side), get_first_index(side) + TEAM_SIZE):
            pos = state.players[i].motion.pos
            if (
                is_playing(state.players[i])
                and pos.real * side < params.illegal_defense_dist_x - HALF_LENGTH
                and abs(pos.imag) < 0.5 * params.illegal_defense_width
            ):
                mask, count = mask | 1 << i, count + 1
    return mask, count
