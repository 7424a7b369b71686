"""The observation of a policy: a float32 vector that is computed from one world model, in the team frame."""

from typing import Annotated

import numpy as np
import numpy.typing as npt

from cevop.jit import kernel
from soccerteam.core.records import Array, Record
from soccerteam.game.geometry import look_up_unit_vector, norm, norm2
from soccerteam.game.modes import Mode, is_restart
from soccerteam.game.pitch import TEAM_SIZE, THEIR_GOAL
from soccerteam.protocol.percept import OURS, THEIRS
from soccerteam.world.world_model import NEVER_SEEN_AGE, NO_PLAYER_INDEX, WorldModel

Floats = npt.NDArray[np.float32]

LENGTH_SCALE = 1.0 / 20.0  # per metre
AGE_SCALE = 1.0 / 10.0  # per cycle
MAX_FEATURE = 10.0  # every feature is clipped to this magnitude
MIN_BALL_DISTANCE = 1e-9  # metres; prevents division by zero
BASE_FEATURES = (
    "x", "y", "vx", "vy", "body_cos", "body_sin", "neck", "stamina", "is_kickable", "is_frozen", "is_goalie",
    "goal_distance", "offside_dx", "is_play_on", "is_our_restart", "is_their_restart",
    "ball_dx", "ball_dy", "ball_vx", "ball_vy", "ball_distance", "ball_cos", "ball_sin", "ball_age",
)  # fmt: skip
PLAYER_FEATURES = ("is_known", "dx", "dy", "vx", "vy", "ball_distance", "age")
BASE_FEATURE_COUNT, PLAYER_FEATURE_COUNT = len(BASE_FEATURES), len(PLAYER_FEATURES)


class Slots(Record):
    """The other players that an observation describes, and that actions refer to."""

    teammate_count: int
    opponent_count: int
    has_goalie_slot: bool  # the first opponent slot prefers their goalie, at any distance
    # Player indices, nearest first: the teammates from 0, the opponents from TEAM_SIZE. NO_PLAYER_INDEX if empty.
    indices: Annotated[Array[int], 2 * TEAM_SIZE]
    sort_keys: Annotated[Array[float], 2 * TEAM_SIZE]  # scratch


def list_feature_names(teammate_count: int, opponent_count: int) -> list[str]:
    """Return the name of each element of an observation with these numbers of slots."""
    slot_names = [f"teammate{rank}" for rank in range(teammate_count)]
    slot_names += [f"opponent{rank}" for rank in range(opponent_count)]
    return [*BASE_FEATURES, *(f"{slot}_{feature}" for slot in slot_names for feature in PLAYER_FEATURES)]


def allocate_observations(slots: Slots, shape: tuple[int, ...]) -> Floats:
    """Return zeroed observations for `slots`, with the leading `shape`."""
    return np.zeros((*shape, len(list_feature_names(slots.teammate_count, slots.opponent_count))), np.float32)


@kernel
def write_observation(world: WorldModel, present_mask: int, slots: Slots, observation: Floats) -> None:
    """Fill `slots` with the known players whose index is in `present_mask`, and write `observation`."""
    other_mask = present_mask & ~(1 << world.me.index)
    _assign_slots(world, other_mask, slots, 0)
    _assign_slots(world, other_mask, slots, TEAM_SIZE)
    _write_base_features(world, observation)
    for rank in range(slots.teammate_count + slots.opponent_count):
        slot = rank if rank < slots.teammate_count else rank - slots.teammate_count + TEAM_SIZE
        _write_player_features(
            world, slots.indices[slot], observation, BASE_FEATURE_COUNT + rank * PLAYER_FEATURE_COUNT
        )
    for i in range(len(observation)):
        observation[i] = min(max(observation[i], np.float32(-MAX_FEATURE)), np.float32(MAX_FEATURE))


@kernel
def _assign_slots(world: WorldModel, candidate_mask: int, slots: Slots, first_index: int) -> None:
    """Sort the known players of the team at `first_index` into its slots, by insertion."""
    end_slot = first_index
    for index in range(first_index, first_index + TEAM_SIZE):
        if candidate_mask >> index & 1 and world.players[index].age < NEVER_SEEN_AGE:
            is_first = slots.has_goalie_slot and index == world.their_goalie_index
            key, slot = -1.0 if is_first else norm2(world.players[index].pos - world.me.pose.pos), end_slot
            while slot > first_index and slots.sort_keys[slot - 1] > key:
                slots.indices[slot], slots.sort_keys[slot] = slots.indices[slot - 1], slots.sort_keys[slot - 1]
                slot -= 1
            slots.indices[slot], slots.sort_keys[slot] = index, key
            end_slot += 1
    for slot in range(end_slot, first_index + (slots.opponent_count if first_index else slots.teammate_count)):
        slots.indices[slot] = NO_PLAYER_INDEX


@kernel
def write_vector(values: Floats, offset: int, vector: complex) -> None:
    """Write the x and y of `vector` to `values`, from `offset`."""
    values[offset], values[offset + 1] = vector.real, vector.imag


@kernel
def _write_base_features(world: WorldModel, observation: Floats) -> None:
    """The offsets are the indices in BASE_FEATURES."""
    me, ball, heading = world.me, world.ball, look_up_unit_vector(world.me.pose.body)
    ball_offset = ball.pos - me.pose.pos
    ball_distance = max(norm(ball_offset), MIN_BALL_DISTANCE)
    write_vector(observation, 0, me.pose.pos * LENGTH_SCALE)
    write_vector(observation, 2, me.vel)
    write_vector(observation, 4, heading)
    observation[6], observation[7] = me.neck / 90.0, me.stamina / world.game.params.stamina_max
    observation[8], observation[9], observation[10] = world.kickable, me.frozen_cycles > 0, me.goalie
    observation[11] = norm(THEIR_GOAL - me.pose.pos) * LENGTH_SCALE
    observation[12] = (world.offside_x - me.pose.pos.real) * LENGTH_SCALE
    observation[13] = world.mode == Mode.PLAY_ON
    observation[14] = is_restart(world.mode) and world.mode_side == OURS
    observation[15] = is_restart(world.mode) and world.mode_side == THEIRS
    write_vector(observation, 16, ball_offset * LENGTH_SCALE)
    write_vector(observation, 18, ball.vel)
    observation[20] = ball_distance * LENGTH_SCALE
    write_vector(observation, 21, ball_offset * heading.conjugate() * (1.0 / ball_distance))
    observation[23] = min(1.0, ball.age * AGE_SCALE)


@kernel
def _write_player_features(world: WorldModel, index: int, observation: Floats, offset: int) -> None:
    if index == NO_PLAYER_INDEX:
        for i in range(PLAYER_FEATURE_COUNT):
            observation[offset + i] = 0.0
        return
    track = world.players[index]
    observation[offset] = 1.0
    write_vector(observation, offset + 1, (track.pos - world.me.pose.pos) * LENGTH_SCALE)
    write_vector(observation, offset + 3, track.vel)
    observation[offset + 5] = norm(track.pos - world.ball.pos) * LENGTH_SCALE
    observation[offset + 6] = min(1.0, track.age * AGE_SCALE)
