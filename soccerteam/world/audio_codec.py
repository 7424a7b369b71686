"""Say messages between teammates, packed as mixed-radix digits into the integer code of one message.

A message is heard one cycle after it is sent, so it describes that next cycle. Positions are in the team frame.
Each message of this protocol has 10 characters, and the last is neither a letter nor a digit. Any other message is a
user's text, which is only stored.
"""

import string
from enum import IntEnum

from cevop.jit import kernel
from soccerteam.game.geometry import clamp, norm, norm2, to_unit_vector
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.protocol.say_encoding import BASE, MAX_SAY_LENGTH
from soccerteam.world.kalman import reset_track
from soccerteam.world.player_tracking import compute_association_cost, update_player_by_hear
from soccerteam.world.world_model import NO_PLAYER_INDEX, WorldModel


class AudioMessageType(IntEnum):
    """The type of a message, which determines its payload."""

    PASS = 0  # the ball after the sender's kick, and the receiver
    BALL = 1  # the ball, and the sender's position
    PLAYERS = 2  # the sender's position, and two opponents
    PASS_REQUEST = 3  # the payload of PLAYERS, and a request for a pass


MESSAGE_TYPE_COUNT = len(AudioMessageType)
# The last character is the most significant digit, and letters and digits come first in the alphabet.
MAX_TEXT_CODE: int = sum(BASE**length for length in range(1, MAX_SAY_LENGTH)) + len(
    string.ascii_letters + string.digits
) * BASE ** (MAX_SAY_LENGTH - 1)
# Messages from this value up carry the sender's position, one opponent and a plan signal. All others are below it.
PLAN_MESSAGE_BASE = MAX_TEXT_CODE + 22 * 10**16
# The largest encodable x and y, in metres and in metres per cycle.
MAX_ENCODED_POS, MAX_ENCODED_VEL = 56.0 + 38.0j, 3.0 + 3.0j
# Quantisation steps, in the same units.
BALL_POS_STEP, BALL_VEL_STEP, PLAYER_POS_STEP = 0.1, 0.04, 0.5
MAX_ENCODED_AGE = 2  # cycles: the largest encodable age of a reported opponent

# Standard deviations of heard values, in metres or metres per cycle. PER_METRE refers to the distance from the sender.
SENDER_POS_SIGMA = 0.2
PASS_VEL_SIGMA, PASS_VEL_SIGMA_PER_SPEED = 0.04, 0.04
PASS_EXTRA_POS_SIGMA = 0.03
BALL_POS_SIGMA, BALL_POS_SIGMA_PER_METRE = 0.1, 0.025
BALL_VEL_SIGMA, BALL_VEL_SIGMA_PER_METRE = 0.06, 0.008
OPPONENT_POS_SIGMA, OPPONENT_POS_SIGMA_PER_METRE, OPPONENT_POS_SIGMA_PER_CYCLE = 0.3, 0.02, 0.25

REPLACE_VARIANCE_RATIO = 3.0  # of the ball track's position to a report's, above which the report replaces the track
REPLACE_VEL_SIGMAS = 3.0  # the velocity difference above which a report replaces a stale ball track
UNUM_MATCH_BONUS = 4.0  # association cost subtracted for the track with the reported unum
REPORT_EXTRA_DIST = 15.0  # metres added to the observation distance, to widen the association's error model
INITIAL_MIN_COST = 1e9  # above every association cost


@kernel
def _push_vector(message: int, vector: complex, max_vector: complex, step: float) -> int:
    for value, bound in ((vector.real, max_vector.real), (vector.imag, max_vector.imag)):
        message = message * (round(2.0 * bound / step) + 1) + round((clamp(value, -bound, bound) + bound) / step)
    return message


@kernel
def _pop_vector(message: int, max_vector: complex, step: float) -> tuple[int, complex]:
    message, y = divmod(message, round(2.0 * max_vector.imag / step) + 1)
    message, x = divmod(message, round(2.0 * max_vector.real / step) + 1)
    return message, complex(x * step, y * step) - max_vector


@kernel
def _push_message_type(message: int, message_type: int) -> int:
    return MAX_TEXT_CODE + 1 + message * MESSAGE_TYPE_COUNT + message_type


@kernel
def encode_pass_message(ball_pos: complex, ball_vel: complex, receiver: int) -> int:
    """Return a PASS message for the next cycle's `ball_pos` and `ball_vel`. `receiver` is a player index."""
    return _push_message_type(
        _push_vector(
            _push_vector(receiver, ball_pos, MAX_ENCODED_POS, BALL_POS_STEP), ball_vel, MAX_ENCODED_VEL, BALL_VEL_STEP
        ),
        AudioMessageType.PASS,
    )


@kernel
def encode_ball_message(ball_pos: complex, ball_vel: complex, self_pos: complex) -> int:
    """Return a BALL message for the next cycle's `ball_pos`, `ball_vel` and `self_pos`."""
    message = _push_vector(0, self_pos, MAX_ENCODED_POS, PLAYER_POS_STEP)
    return _push_message_type(
        _push_vector(
            _push_vector(message, ball_pos, MAX_ENCODED_POS, BALL_POS_STEP), ball_vel, MAX_ENCODED_VEL, BALL_VEL_STEP
        ),
        AudioMessageType.BALL,
    )


@kernel
def _push_opponent(world: WorldModel, message: int, index: int) -> int:
    track = world.players[index]
    message = _push_vector(message, track.pos + track.vel, MAX_ENCODED_POS, PLAYER_POS_STEP)
    unum = 0 if index == NO_PLAYER_INDEX else index - TEAM_SIZE + 1
    return (message * (TEAM_SIZE + 1) + unum) * (MAX_ENCODED_AGE + 1) + min(track.age, MAX_ENCODED_AGE)


@kernel
def encode_plan_message(world: WorldModel, plan_signal: int, self_pos: complex, opponent: int) -> int:
    """Return a message with `plan_signal` (at most 13 million), `self_pos` and the player at index `opponent`."""
    return PLAN_MESSAGE_BASE + _push_vector(
        _push_opponent(world, plan_signal, opponent), self_pos, MAX_ENCODED_POS, PLAYER_POS_STEP
    )


@kernel
def encode_players_message(
    world: WorldModel, message_type: int, self_pos: complex, first_opponent: int, second_opponent: int
) -> int:
    """Return a PLAYERS or PASS_REQUEST message. Each opponent is a player index or NO_PLAYER_INDEX."""
    message = _push_opponent(world, _push_opponent(world, 0, first_opponent), second_opponent)
    return _push_message_type(_push_vector(message, self_pos, MAX_ENCODED_POS, PLAYER_POS_STEP), message_type)


@kernel
def apply_audio_message(world: WorldModel, sender: int, encoded_message: int) -> None:
    """Apply `encoded_message` from the player at index `sender`, after prediction and before the see message."""
    if encoded_message <= MAX_TEXT_CODE:
        world.heard_texts[sender].code, world.heard_texts[sender].cycle = encoded_message, world.cycle
        return
    message, message_type = divmod(encoded_message - MAX_TEXT_CODE - 1, MESSAGE_TYPE_COUNT)
    if encoded_message >= PLAN_MESSAGE_BASE:
        message, sender_pos = _pop_vector(encoded_message - PLAN_MESSAGE_BASE, MAX_ENCODED_POS, PLAYER_POS_STEP)
        world.heard_plan_signal.age, world.heard_plan_signal.sender, world.heard_plan_signal.value = (
            0,
            sender,
            _apply_heard_opponent(world, message, sender_pos),
        )
    elif message_type == AudioMessageType.PASS or message_type == AudioMessageType.BALL:
        message, ball_vel = _pop_vector(message, MAX_ENCODED_VEL, BALL_VEL_STEP)
        message, ball_pos = _pop_vector(message, MAX_ENCODED_POS, BALL_POS_STEP)
        if message_type == AudioMessageType.PASS:
            _apply_heard_pass(world, ball_pos, ball_vel, message % TEAM_SIZE)
            return
        sender_pos = _pop_vector(message, MAX_ENCODED_POS, PLAYER_POS_STEP)[1]
        _apply_heard_ball(world, ball_pos, ball_vel, norm(ball_pos - sender_pos))
    else:
        message, sender_pos = _pop_vector(message, MAX_ENCODED_POS, PLAYER_POS_STEP)
        _apply_heard_opponent(world, _apply_heard_opponent(world, message, sender_pos), sender_pos)
        if message_type == AudioMessageType.PASS_REQUEST:
            world.pass_requester, world.pass_request_age = sender, 0
    update_player_by_hear(world, sender, sender_pos, SENDER_POS_SIGMA, 0)
    world.players[sender].unum_age = 0


@kernel
def _apply_heard_pass(world: WorldModel, ball_pos: complex, ball_vel: complex, receiver: int) -> None:
    vel_sigma = PASS_VEL_SIGMA + PASS_VEL_SIGMA_PER_SPEED * norm(ball_vel)  # the sender cannot observe the kick noise
    reset_track(world.ball, ball_pos, ball_vel, vel_sigma + PASS_EXTRA_POS_SIGMA, vel_sigma)
    world.ball.age = world.ball.vel_age = 1
    world.ball.ghost_count = 0
    world.heard_pass.age, world.heard_pass.receiver = 0, receiver


@kernel
def _apply_heard_ball(world: WorldModel, pos: complex, vel: complex, sender_dist: float) -> None:
    ball = world.ball
    pos_sigma = BALL_POS_SIGMA + BALL_POS_SIGMA_PER_METRE * sender_dist
    vel_sigma = BALL_VEL_SIGMA + BALL_VEL_SIGMA_PER_METRE * sender_dist
    is_uncertain = ball.cov[0, 0] + ball.cov[1, 1] > REPLACE_VARIANCE_RATIO * pos_sigma**2
    is_stale = ball.vel_age > 1 and norm2(vel - ball.vel) > (REPLACE_VEL_SIGMAS * vel_sigma) ** 2
    if is_uncertain or is_stale or ball.ghost_count > 0:
        reset_track(ball, pos, vel, pos_sigma, vel_sigma)
        ball.age = ball.vel_age = 1
        ball.ghost_count = 0


@kernel
def _apply_heard_opponent(world: WorldModel, message: int, sender_pos: complex) -> int:
    """Apply one opponent and return the rest of `message`. The unum may be wrong, so it only breaks ties."""
    message, age = divmod(message, MAX_ENCODED_AGE + 1)
    message, unum = divmod(message, TEAM_SIZE + 1)
    message, pos = _pop_vector(message, MAX_ENCODED_POS, PLAYER_POS_STEP)
    if unum > 0:
        ray, distance = to_unit_vector(pos - sender_pos), norm(pos - sender_pos)
        best_index, min_cost = NO_PLAYER_INDEX, INITIAL_MIN_COST
        for i in range(TEAM_SIZE, PLAYER_COUNT):
            bonus = UNUM_MATCH_BONUS * (i == TEAM_SIZE + unum - 1)
            cost = (
                compute_association_cost(world.players[i], pos, ray, distance + REPORT_EXTRA_DIST, min_cost + bonus)
                - bonus
            )
            if cost < min_cost:
                best_index, min_cost = i, cost
        pos_sigma = OPPONENT_POS_SIGMA + OPPONENT_POS_SIGMA_PER_METRE * distance + OPPONENT_POS_SIGMA_PER_CYCLE * age
        update_player_by_hear(world, best_index, pos, pos_sigma, age + 1)
    return message
