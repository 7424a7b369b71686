"""The actions of a policy, their masks, and their conversion to an intent.

A skill action is one index. A command action is a score for each command, followed by the commands' parameters.
"""

from typing import Literal

import numpy as np
import numpy.typing as npt

from cevop.jit import kernel
from soccerteam.game.geometry import clamp, from_polar, norm, to_unit_vector
from soccerteam.game.modes import Mode, is_restart
from soccerteam.game.pitch import OUR_GOAL, TEAM_SIZE, THEIR_GOAL, clamp_to_pitch, is_in_our_penalty_area
from soccerteam.models.policy.features import Floats, Slots
from soccerteam.protocol.percept import OURS
from soccerteam.skills.intent import Intent, IntentType, set_intent, set_kick_intent, set_run_intent
from soccerteam.skills.kicking import get_self_catch_probability
from soccerteam.world.world_model import NO_PLAYER_INDEX, WorldModel

ActionType = Literal["skills", "commands"]
Mask = npt.NDArray[np.int8]

DIRECTION_COUNT, DIRECTION_STEP = 8, 45  # degrees, from +x towards +y
SHOT_TARGET_YS = (-5.5, 0.0, 5.5)  # metres
FACE_BALL, INTERCEPT, TACKLE, CATCH, HOLD, FIRST_SHOT = range(6)
FIRST_DRIBBLE = FIRST_SHOT + len(SHOT_TARGET_YS)
FIRST_MOVE = FIRST_DRIBBLE + DIRECTION_COUNT
FIRST_PASS = FIRST_MOVE + DIRECTION_COUNT
COMMAND_NAMES = ("dash", "turn", "kick", "tackle", "catch")
PARAMETER_NAMES = (
    "dash_power", "dash_direction", "turn_moment", "kick_power", "kick_direction", "tackle_direction",
    "catch_direction", "neck_moment",
)  # fmt: skip
COMMAND_COUNT = len(COMMAND_NAMES)
DASH_COMMAND, TURN_COMMAND, KICK_COMMAND, TACKLE_COMMAND, CATCH_COMMAND = range(COMMAND_COUNT)
DASH_POWER, DASH_DIRECTION, TURN_MOMENT, KICK_POWER, KICK_DIRECTION, TACKLE_DIRECTION, CATCH_DIRECTION, NECK_MOMENT = (
    range(COMMAND_COUNT, COMMAND_COUNT + len(PARAMETER_NAMES))
)

FULL_POWER = 100.0
SHOT_SPEED, PASS_ARRIVAL_SPEED = 2.8, 1.2  # metres per cycle
TARGET_DISTANCE = 10.0  # metres to the target of a move, a dribble or a tackle
RUN_TOLERANCE = 0.5  # metres
MARK_DISTANCE = 1.5  # metres from the marked opponent, towards our goal


def list_action_names(action_type: ActionType, teammate_count: int, opponent_count: int) -> list[str]:
    """Return the name of each skill, or of each element of a command action."""
    if action_type == "commands":
        return [*COMMAND_NAMES, *PARAMETER_NAMES]
    angles = range(0, DIRECTION_COUNT * DIRECTION_STEP, DIRECTION_STEP)
    return [
        *("face_ball", "intercept", "tackle", "catch", "hold", "shoot_left", "shoot_centre", "shoot_right"),
        *(f"{skill}_{angle}" for skill in ("dribble", "move") for angle in angles),
        *(f"pass_to_teammate{rank}" for rank in range(teammate_count)),
        *(f"mark_opponent{rank}" for rank in range(opponent_count)),
    ]


def allocate_actions(action_type: ActionType, slots: Slots, shape: tuple[int, ...]) -> tuple[Floats, Mask]:
    """Return zeroed actions and masks with the leading `shape`. A skill action is stored as one float."""
    size = len(list_action_names(action_type, slots.teammate_count, slots.opponent_count))
    action_size, mask_size = (1, size) if action_type == "skills" else (size, COMMAND_COUNT)
    return np.zeros((*shape, action_size), np.float32), np.zeros((*shape, mask_size), np.int8)


@kernel
def write_action_mask(world: WorldModel, slots: Slots, uses_skills: bool, mask: Mask) -> None:
    """Set each element of `mask` to whether that skill or command is available, as far as `world` knows."""
    me, is_play_on = world.me, world.mode == Mode.PLAY_ON
    may_touch = not world.took_restart and (is_play_on or (is_restart(world.mode) and world.mode_side == OURS))
    can_kick = world.kickable and may_touch
    can_tackle = is_play_on and may_touch and norm(world.ball.pos - me.pose.pos) < world.game.params.tackle_dist
    can_catch = (
        me.goalie
        and is_play_on
        and is_in_our_penalty_area(world.ball.pos, 0.0)
        and get_self_catch_probability(world) > 0.0
    )
    if not uses_skills:
        mask[DASH_COMMAND] = mask[TURN_COMMAND] = 1
        mask[KICK_COMMAND], mask[TACKLE_COMMAND], mask[CATCH_COMMAND] = can_kick, can_tackle, can_catch
        return
    mask[FACE_BALL] = mask[INTERCEPT] = 1
    mask[TACKLE], mask[CATCH], mask[HOLD] = can_tackle, can_catch, can_kick and is_play_on
    for skill in range(FIRST_SHOT, FIRST_PASS):
        mask[skill] = skill >= FIRST_MOVE or (can_kick and (is_play_on or skill < FIRST_DRIBBLE))
    for rank in range(slots.teammate_count):
        mask[FIRST_PASS + rank] = can_kick and slots.indices[rank] != NO_PLAYER_INDEX
    for rank in range(slots.opponent_count):
        mask[FIRST_PASS + slots.teammate_count + rank] = slots.indices[TEAM_SIZE + rank] != NO_PLAYER_INDEX


@kernel
def apply_action(
    world: WorldModel, slots: Slots, uses_skills: bool, action: Floats, mask: Mask, intent: Intent
) -> None:
    """Set `intent` from `action`. A masked skill is executed as `intercept`, and a masked command is never chosen."""
    if uses_skills:
        skill = int(action[0])
        _set_skill_intent(world, slots, skill if mask[skill] else INTERCEPT, intent)
    else:
        _set_command_intent(world, action, mask, intent)


@kernel
def set_pass_intent(world: WorldModel, receiver: int, intent: Intent) -> None:
    """Set `intent` to a pass to the feet of the player at index `receiver`."""
    target, params = world.players[receiver].pos, world.game.params
    speed = PASS_ARRIVAL_SPEED + (1.0 - params.ball_decay) * norm(target - world.ball.pos)
    set_kick_intent(intent, IntentType.KICK, target, min(speed, params.ball_speed_max), receiver)


@kernel
def _set_skill_intent(world: WorldModel, slots: Slots, skill: int, intent: Intent) -> None:
    if skill == FACE_BALL:
        set_intent(intent, IntentType.FACE, world.ball.pos)
    elif skill == INTERCEPT:
        set_intent(intent, IntentType.INTERCEPT, 0j)
    elif skill == TACKLE:
        set_intent(intent, IntentType.TACKLE, THEIR_GOAL)
    elif skill == CATCH:
        set_intent(intent, IntentType.CATCH, world.ball.pos)
    elif skill == HOLD:
        set_intent(intent, IntentType.HOLD, 0j)
    elif skill < FIRST_DRIBBLE:
        target = THEIR_GOAL + SHOT_TARGET_YS[skill - FIRST_SHOT] * 1j
        set_kick_intent(intent, IntentType.KICK, target, SHOT_SPEED, NO_PLAYER_INDEX)
    elif skill < FIRST_PASS:
        target = world.me.pose.pos + from_polar(TARGET_DISTANCE, float((skill - FIRST_DRIBBLE) * DIRECTION_STEP))
        if skill < FIRST_MOVE:
            set_intent(intent, IntentType.DRIBBLE, target)
        else:
            set_run_intent(intent, clamp_to_pitch(target, 0.0), FULL_POWER, RUN_TOLERANCE)
    elif skill < FIRST_PASS + slots.teammate_count:
        set_pass_intent(world, slots.indices[skill - FIRST_PASS], intent)
    else:
        opponent = world.players[slots.indices[TEAM_SIZE + skill - FIRST_PASS - slots.teammate_count]].pos
        target = opponent + MARK_DISTANCE * to_unit_vector(OUR_GOAL - opponent)
        set_run_intent(intent, target, FULL_POWER, RUN_TOLERANCE)


@kernel
def _decode_angle(action: Floats, index: int) -> float:
    return 180.0 * clamp(1.0 * action[index], -1.0, 1.0)


@kernel
def _decode_power(action: Floats, index: int) -> float:
    return FULL_POWER * clamp(0.5 + 0.5 * action[index], 0.0, 1.0)


@kernel
def _set_command_intent(world: WorldModel, action: Floats, mask: Mask, intent: Intent) -> None:
    command = DASH_COMMAND
    for other in range(1, COMMAND_COUNT):
        if mask[other] and action[other] > action[command]:
            command = other
    if command == DASH_COMMAND:
        set_intent(intent, IntentType.BARE_DASH, 0j)
        intent.power, intent.direction = _decode_power(action, DASH_POWER), _decode_angle(action, DASH_DIRECTION)
    elif command == TURN_COMMAND:
        set_intent(intent, IntentType.BARE_TURN, 0j)
        intent.direction = _decode_angle(action, TURN_MOMENT)
    elif command == KICK_COMMAND:
        set_intent(intent, IntentType.BARE_KICK, 0j)
        intent.power, intent.direction = _decode_power(action, KICK_POWER), _decode_angle(action, KICK_DIRECTION)
    elif command == TACKLE_COMMAND:
        direction = world.me.pose.body + _decode_angle(action, TACKLE_DIRECTION)
        set_intent(intent, IntentType.TACKLE, world.ball.pos + from_polar(TARGET_DISTANCE, direction))
    else:
        set_intent(intent, IntentType.BARE_CATCH, 0j)
        intent.direction = _decode_angle(action, CATCH_DIRECTION)
    intent.is_manual, intent.turn_neck = True, _decode_angle(action, NECK_MOMENT)
