"""Blocking: which teammate cuts off the opponent's dribble and where, and whether the ball will enter our goal."""

from cevop.jit import kernel
from soccerteam.game.geometry import norm2, ramp, to_unit_vector
from soccerteam.game.pitch import HALF_LENGTH, TEAM_SIZE
from soccerteam.strategies.state import DecisionState
from soccerteam.world.intercept_table import estimate_reach_steps
from soccerteam.world.world_model import MAX_INTERCEPT_STEP, NO_PLAYER_INDEX, WorldModel

BLOCK_HORIZON = 40  # cycles of the opponent's dribble that are searched

MIN_GOALWARD_SPEED = 0.1  # metres per cycle along x
POST_MARGIN = 0.7  # metres outside a post that count as on target
MAX_TRAVEL_RATIO = 0.95  # fraction of the ball's total travel within which it must reach the goal line
DRIBBLE_TARGET_MARGIN = 4.0  # metres from our goal line to the assumed target of the dribble
CENTRING_START_X = 10.0  # metres; above this x, the dribble is assumed parallel to the x axis
CENTRING_END_X = -36.0  # metres; below this x, it is assumed to aim at y = 0
PRUNING_MARGIN = 2.0  # metres that a teammate may cover beyond one metre per cycle
BLOCK_REACH = 0.7  # metres
STEPS_PER_POS_ERROR = 0.3  # cycles added per metre of a teammate's position error
SEARCH_END_MARGIN = 6.0  # metres from our goal line at which the search stops


@kernel
def predict_own_goal_step(world: WorldModel) -> int:
    """Return the last step before the untouched ball enters our goal, or -1 if it will not."""
    path, vel = world.intercept_table.ball_path, world.ball.vel
    if vel.real >= -MIN_GOALWARD_SPEED:
        return -1
    cycles_to_line = (-HALF_LENGTH - path[0].real) / vel.real  # at the initial speed
    on_target = abs(path[0].imag + vel.imag * cycles_to_line) < 0.5 * world.game.params.goal_width + POST_MARGIN
    if not on_target or cycles_to_line * (1.0 - world.game.params.ball_decay) > MAX_TRAVEL_RATIO:
        return -1
    step = 0
    while step < MAX_INTERCEPT_STEP and path[step + 1] != path[step]:
        step += 1
    return step


@kernel
def find_blocker(world: WorldModel, state: DecisionState) -> tuple[int, complex]:
    """Return (index, block point) of the first outfield teammate to cut off the ball holder's dribble at our goal."""
    intercept_table, start = world.intercept_table, world.intercept_table.next_touch_pos
    direction = to_unit_vector(
        complex(
            -HALF_LENGTH + DRIBBLE_TARGET_MARGIN - start.real,
            -start.imag * ramp(start.real, CENTRING_START_X, CENTRING_END_X),
        )
    )
    for cycle in range(BLOCK_HORIZON):
        point = start + direction * (cycle * state.config.defence.dribble_speed)
        best_index, min_steps = NO_PLAYER_INDEX, float(intercept_table.opponent_step + cycle)
        for i in range(TEAM_SIZE):
            reach_model = intercept_table.reach_models[i]
            if (
                i != world.our_goalie_index
                and norm2(point - reach_model.inertia_pos) < (min_steps + PRUNING_MARGIN) ** 2
            ):
                cycles = (
                    estimate_reach_steps(reach_model, point, BLOCK_REACH) + STEPS_PER_POS_ERROR * reach_model.pos_error
                )
                if cycles <= min_steps:
                    best_index, min_steps = i, cycles
        if best_index != NO_PLAYER_INDEX:
            return best_index, point
        if point.real < -HALF_LENGTH + SEARCH_END_MARGIN:
            break
    return (
        world.me.index if intercept_table.self_step <= intercept_table.our_step else intercept_table.first_teammate,
        point,
    )
