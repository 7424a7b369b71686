"""The interface between the decision and the skills. Positions are in metres, in the team frame."""

from enum import IntEnum

from cevop.jit import kernel
from soccerteam.core.records import Record
from soccerteam.world.world_model import NO_PLAYER_INDEX


class IntentType(IntEnum):
    """The skill that executes an intent. Replay pages show the members' names."""

    FACE = 0  # turn the body towards `target`
    RUN = 1  # go to `target` at `power`; within `tolerance` of it, face the ball
    SHUFFLE = 2  # go to `target` with the body perpendicular to the ball direction, as a goalie does
    INTERCEPT = 3
    KICK = 4  # towards `target` with the initial `speed`, after a set-up kick if one kick cannot reach it
    KICK_NOW = 5  # the same in one step, at the highest feasible speed up to `speed`
    DRIBBLE = 6  # one short kick towards `target`
    HOLD = 7
    TACKLE = 8  # send the ball towards `target` at about `speed`; 0 means the maximum
    CATCH = 9
    PLACE = 10  # the move command to `target`: before a kick-off, or after a catch
    # One server command towards `target`, with `power` if the command has that parameter.
    BARE_DASH = 11
    BARE_TURN = 12
    BARE_KICK = 13
    BARE_CATCH = 14


class Intent(Record):
    """What a decision requests from the skills for one cycle."""

    intent_type: int  # an IntentType
    target: complex
    speed: float  # of the ball, in metres per cycle
    power: float
    tolerance: float  # metres
    receiver: int  # the player index to name in a pass message, or NO_PLAYER_INDEX
    look_target: int  # a player index that view control prioritises, or NO_PLAYER_INDEX
    requests_pass: bool  # send a pass request
    foul: bool  # the tackle command's foul flag
    # For a bare command: use `direction` and `turn_neck`, and skip view control and communication.
    is_manual: bool
    direction: float  # degrees from the body
    turn_neck: float  # degrees
    plan_signal: int  # the plan signal to send, or NO_PLAN_SIGNAL


@kernel
def set_intent(intent: Intent, intent_type: int, target: complex) -> None:
    """Set `intent` to `intent_type` and `target`, and reset its options. The plan signal is kept."""
    intent.intent_type, intent.target = intent_type, target
    intent.speed = intent.power = intent.tolerance = 0.0
    intent.receiver = intent.look_target = NO_PLAYER_INDEX
    intent.requests_pass = intent.foul = intent.is_manual = False


@kernel
def set_run_intent(intent: Intent, target: complex, power: float, tolerance: float) -> None:
    """Set `intent` to run with dash `power` until within `tolerance` metres of `target`."""
    set_intent(intent, IntentType.RUN, target)
    intent.power, intent.tolerance = power, tolerance


@kernel
def set_command_intent(intent: Intent, intent_type: int, target: complex, power: float) -> None:
    """Set `intent` to the bare command `intent_type`, towards `target` with `power`."""
    set_intent(intent, intent_type, target)
    intent.power = power


@kernel
def set_kick_intent(intent: Intent, intent_type: int, target: complex, speed: float, receiver: int) -> None:
    """Set `intent` to send the ball towards `target` at `speed` (metres per cycle), for the player index `receiver`."""
    set_intent(intent, intent_type, target)
    intent.speed, intent.receiver = speed, receiver
