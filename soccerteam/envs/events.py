"""The events, rewards and endings of an episode."""

from cevop.jit import kernel
from soccerteam.envs.records import Episode, Event, Rules
from soccerteam.envs.true_state import is_ball_kickable
from soccerteam.game.geometry import norm
from soccerteam.game.modes import LEFT, NEUTRAL, RIGHT, Mode, is_fault
from soccerteam.game.pitch import TEAM_SIZE, THEIR_GOAL
from soccerteam.simulator.state import SimulatorState


@kernel
def judge_cycle(
    state: SimulatorState, rules: Rules, episode: Episode, previous_mode: int, previous_ball: complex
) -> tuple[float, int]:
    """Count the cycle that led to `state`. Return the left team's reward, and the Event that ends the episode."""
    episode.cycle_count += 1
    side = _find_possession_side(state, rules)
    episode.capture_cycle_count = episode.capture_cycle_count + 1 if side == RIGHT else 0
    event = _detect_event(state, rules, episode, previous_mode, previous_ball)
    progress = _update_progress(state, episode, side)
    reward = rules.cycle_reward + rules.event_rewards[event] + rules.progress_reward * progress
    if rules.ending_mask >> event & 1:
        return reward, event
    if state.mode == Mode.TIME_OVER:
        return reward, Event.FULL_TIME.value
    return reward, Event.TIMEOUT.value if episode.cycle_count == rules.max_cycles else Event.NONE.value


@kernel
def _detect_event(
    state: SimulatorState, rules: Rules, episode: Episode, previous_mode: int, previous_ball: complex
) -> int:
    mode = state.mode
    if mode != previous_mode:
        if mode == Mode.GOAL:
            return Event.GOAL.value if state.side == LEFT else Event.CONCEDED.value
        if mode == Mode.KICK_IN or mode == Mode.CORNER_KICK or mode == Mode.GOAL_KICK:
            return Event.OUT.value
        if is_fault(mode):
            return Event.FAULT.value
        if state.referee.ball_holder >= TEAM_SIZE:
            return Event.CAPTURED.value
    if rules.has_region and _is_in_region(rules, previous_ball) and not _is_in_region(rules, state.ball.pos):
        return Event.OUT.value
    return Event.CAPTURED.value if episode.capture_cycle_count == rules.capture_cycles else Event.NONE.value


@kernel
def _is_in_region(rules: Rules, point: complex) -> bool:
    low, high = rules.region.low, rules.region.high
    return low.real <= point.real <= high.real and low.imag <= point.imag <= high.imag


@kernel
def _find_possession_side(state: SimulatorState, rules: Rules) -> int:
    """Return the side that alone can kick the ball in play_on, or NEUTRAL."""
    can_left_kick = can_right_kick = False
    for i in range(rules.participant_count if state.mode == Mode.PLAY_ON else 0):
        index = rules.participants[i].index
        if is_ball_kickable(state, state.players[index]):
            can_left_kick, can_right_kick = can_left_kick or index < TEAM_SIZE, can_right_kick or index >= TEAM_SIZE
    return LEFT * can_left_kick + RIGHT * can_right_kick


@kernel
def _update_progress(state: SimulatorState, episode: Episode, side: int) -> float:
    """Return the metres that `side` has gained towards its target goal since it last had possession, times `side`."""
    if side == NEUTRAL and state.mode == Mode.PLAY_ON:
        return 0.0
    distance = norm(THEIR_GOAL - state.ball.pos * side)
    progress = (episode.goal_distance - distance) * side if side == episode.possession_side else 0.0
    episode.possession_side, episode.goal_distance = side, distance
    return progress
