"""The baseline team, a simple opponent on the same skills.

The formation is fixed, the fastest player intercepts the ball, and the ball holder shoots, passes forward or dribbles.
"""

import math

from cevop.jit import kernel
from soccerteam.core.records import Array
from soccerteam.game.geometry import clamp, norm, project_onto_segment
from soccerteam.game.modes import Mode, is_restart, is_shootout
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE, THEIR_GOAL, clamp_to_pitch, is_in_our_penalty_area
from soccerteam.protocol.percept import OURS, THEIRS
from soccerteam.skills.ball_search import search_for_ball
from soccerteam.skills.intent import Intent, IntentType, set_intent, set_kick_intent, set_run_intent
from soccerteam.skills.kicking import get_self_catch_probability
from soccerteam.strategies.set_plays.restarts import (
    approach_ball,
    find_restart_taker,
    is_shooter,
    move_to_kick_off_position,
    wait_for_shootout,
)
from soccerteam.world.world_model import NO_PLAYER_INDEX, Situation, WorldModel, get_role

# Metres, by role: a 4-3-3 with the ball on the centre spot.
HOME_POSITIONS = (
    -50 + 0j,
    -22 - 6j,
    -22 + 6j,
    -20 - 18j,
    -20 + 18j,
    -10 + 0j,
    -3 - 11j,
    -3 + 11j,
    12 - 19j,
    12 + 19j,
    14 + 0j,
)
SHOT_RANGE = 18.0  # metres from the centre of the opponents' goal
RESTART_WAIT_CYCLES = 20

BALL_ATTRACTION_X = 0.55  # fraction of the ball's x that is added to a home position
BALL_ATTRACTION_Y = 0.25  # fraction of the ball's y that is added to a home position
OFFSIDE_MARGIN = 1.0  # metres behind the offside line, or behind the halfway line at a kick-off
PITCH_MARGIN = 2.0  # metres between a run's target and the pitch boundary
POSITIONING_DASH_POWER = 55.0  # of a maximum of 100
POSITIONING_TOLERANCE = 1.5  # metres
OPPONENT_COVER_RATE = 0.25  # metres covered beside a pass lane, per metre from the ball to the opponent
MIN_PASS_PROGRESS = 3.0  # metres along x
MIN_PASS_DISTANCE = 5.0  # metres
MAX_PASS_DISTANCE = 28.0  # metres
RECEIVER_AREA_MARGIN = 1.0  # metres that a receiver must be outside our penalty area
PRESSURE_STEPS = 2  # opponent intercept steps up to which the kick is made without a set-up touch
SHOT_TARGET_Y = 5.5  # metres from the centre of the goal
KICK_SPEED_RATIO = 0.9  # of ball_speed_max, for a shot or the fastest pass
PASS_BASE_SPEED = 1.1  # metres per cycle
PASS_SPEED_PER_METRE = 0.06  # metres per cycle, per metre of pass distance
CLEARANCE_TARGET_RATIO = 0.7  # fraction of the distance from the centre spot to the opponents' goal
MIN_CATCH_PROBABILITY = 0.5  # above which the goalie attempts a catch
CATCH_AREA_MARGIN = 0.2  # metres inside the penalty area
INTERCEPT_AREA_MARGIN = 0.5  # metres inside the penalty area
GOALIE_BALL_ATTRACTION_Y = 0.3  # fraction of the ball's y
GOALIE_MAX_Y = 5.0  # metres


@kernel
def decide_baseline_intents(worlds: Array[WorldModel], intents: Array[Intent]) -> None:
    """Write the baseline team's decision for each of `worlds` to the matching element of `intents`."""
    for i in range(len(worlds)):
        if not search_for_ball(worlds[i], intents[i]):
            _decide_intent(worlds[i], intents[i])


@kernel
def _decide_intent(world: WorldModel, intent: Intent) -> None:
    if world.mode == Mode.BEFORE_KICK_OFF or world.mode == Mode.GOAL:
        move_to_kick_off_position(world, HOME_POSITIONS[get_role(world, world.me.index)], intent)
    elif is_shootout(world.mode):
        _decide_shootout(world, intent)
    elif find_restart_taker(world) == world.me.index and not world.took_restart:
        set_intent(intent, IntentType.FACE, THEIR_GOAL)
        ready = world.ball_held or not approach_ball(world, intent)
        if ready and is_restart(world.mode) and world.mode_age > RESTART_WAIT_CYCLES:
            _decide_on_ball(world, intent)
    elif world.me.goalie:
        _decide_goalie(world, intent)
    elif world.situation == Situation.ON_BALL:
        _decide_on_ball(world, intent)
    elif world.mode == Mode.PLAY_ON and world.intercept_table.self_step <= world.intercept_table.our_step:
        set_intent(intent, IntentType.INTERCEPT, 0j)
    else:
        ball, home_position = world.ball.pos, HOME_POSITIONS[get_role(world, world.me.index)]
        x = min(
            home_position.real + BALL_ATTRACTION_X * ball.real,
            -OFFSIDE_MARGIN if world.mode == Mode.KICK_OFF else world.offside_x - OFFSIDE_MARGIN,
        )
        set_run_intent(
            intent,
            clamp_to_pitch(complex(x, home_position.imag + BALL_ATTRACTION_Y * ball.imag), PITCH_MARGIN),
            POSITIONING_DASH_POWER,
            POSITIONING_TOLERANCE,
        )


@kernel
def _is_pass_lane_clear(world: WorldModel, target: complex) -> bool:
    for i in range(TEAM_SIZE, PLAYER_COUNT):
        opponent = world.players[i].pos
        if norm(project_onto_segment(opponent, world.ball.pos, target) - opponent) < OPPONENT_COVER_RATE * norm(
            opponent - world.ball.pos
        ):
            return False
    return True


@kernel
def _find_forward_receiver(world: WorldModel) -> int:
    """Return the index of the most advanced onside teammate in range with a clear pass lane, or NO_ONE.

    A backward pass is allowed only at a restart.
    """
    best_index = NO_PLAYER_INDEX
    max_x = -math.inf if is_restart(world.mode) else world.ball.pos.real + MIN_PASS_PROGRESS
    for i in range(TEAM_SIZE):
        pos = world.players[i].pos
        in_range = MIN_PASS_DISTANCE < norm(pos - world.ball.pos) < MAX_PASS_DISTANCE and not is_in_our_penalty_area(
            pos, -RECEIVER_AREA_MARGIN
        )
        if in_range and max_x < pos.real < world.offside_x and _is_pass_lane_clear(world, pos):
            best_index, max_x = i, pos.real
    return best_index


@kernel
def _decide_on_ball(world: WorldModel, intent: Intent) -> None:
    ball, max_speed = world.ball.pos, world.game.params.ball_speed_max
    intent_type = (
        IntentType.KICK_NOW
        if is_restart(world.mode) or world.intercept_table.opponent_step <= PRESSURE_STEPS
        else IntentType.KICK
    )
    receiver = NO_PLAYER_INDEX if is_shootout(world.mode) else _find_forward_receiver(world)
    if norm(THEIR_GOAL - ball) < SHOT_RANGE:
        far_post_y = -math.copysign(SHOT_TARGET_Y, world.players[world.their_goalie_index].pos.imag)
        set_kick_intent(
            intent, intent_type, THEIR_GOAL + far_post_y * 1j, KICK_SPEED_RATIO * max_speed, NO_PLAYER_INDEX
        )
    elif receiver != NO_PLAYER_INDEX:
        target = world.players[receiver].pos
        set_kick_intent(
            intent,
            intent_type,
            target,
            min(KICK_SPEED_RATIO * max_speed, PASS_BASE_SPEED + PASS_SPEED_PER_METRE * norm(target - ball)),
            receiver,
        )
    elif is_restart(world.mode) or (world.me.goalie and not is_shootout(world.mode)):
        set_kick_intent(intent, intent_type, CLEARANCE_TARGET_RATIO * THEIR_GOAL, max_speed, NO_PLAYER_INDEX)
    else:
        set_intent(intent, IntentType.DRIBBLE, THEIR_GOAL)


@kernel
def _decide_goalie(world: WorldModel, intent: Intent) -> None:
    intercept_table, in_play = world.intercept_table, world.mode == Mode.PLAY_ON or world.mode == Mode.PENALTY_TAKEN
    catchable = get_self_catch_probability(world) > MIN_CATCH_PROBABILITY and is_in_our_penalty_area(
        world.ball.pos, CATCH_AREA_MARGIN
    )
    if in_play and catchable and world.last_touch_side != OURS:
        set_intent(intent, IntentType.CATCH, world.ball.pos)
    elif world.situation == Situation.ON_BALL:
        _decide_on_ball(world, intent)
    elif (
        in_play
        and intercept_table.self_step <= min(intercept_table.our_step, intercept_table.opponent_step)
        and is_in_our_penalty_area(intercept_table.next_touch_pos, INTERCEPT_AREA_MARGIN)
    ):
        set_intent(intent, IntentType.INTERCEPT, 0j)
    else:
        set_intent(
            intent,
            IntentType.SHUFFLE,
            HOME_POSITIONS[0]
            + clamp(GOALIE_BALL_ATTRACTION_Y * intercept_table.next_touch_pos.imag, -GOALIE_MAX_Y, GOALIE_MAX_Y) * 1j,
        )


@kernel
def _decide_shootout(world: WorldModel, intent: Intent) -> None:
    if is_shooter(world) and (world.mode == Mode.PENALTY_READY or world.mode == Mode.PENALTY_TAKEN):
        _decide_on_ball(world, intent)  # without the ball, a kick or dribble intent intercepts it first
    elif world.me.goalie and world.mode == Mode.PENALTY_TAKEN and world.mode_side == THEIRS:
        _decide_goalie(world, intent)
    else:
        wait_for_shootout(world, intent)
