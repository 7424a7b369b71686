"""The true state, as a player's world model and as the global state vector."""

from cevop.jit import kernel
from soccerteam.core.records import Array
from soccerteam.envs.records import Rules
from soccerteam.game.geometry import look_up_unit_vector, norm2, normalize_angle
from soccerteam.game.modes import LEFT
from soccerteam.game.offside import compute_offside_line, update_two_largest
from soccerteam.game.physics import get_kickable_area
from soccerteam.game.pitch import HALF_LENGTH, TEAM_SIZE
from soccerteam.models.policy.features import LENGTH_SCALE, Floats, write_vector
from soccerteam.simulator.state import PlayerState, SimulatorState, is_playing
from soccerteam.world.world_model import NEVER_SEEN_AGE, WorldModel

BALL_STATE_FEATURES = ("x", "y", "vx", "vy")
PLAYER_STATE_FEATURES = (*BALL_STATE_FEATURES, "body_cos", "body_sin", "stamina")
BALL_STATE_SIZE, PLAYER_STATE_SIZE = len(BALL_STATE_FEATURES), len(PLAYER_STATE_FEATURES)


@kernel
def to_world_index(index: int, side: int) -> int:
    """Return the index, in a world model of `side`, of the simulator's player at `index`."""
    return index if side == LEFT else index - TEAM_SIZE if index >= TEAM_SIZE else index + TEAM_SIZE


@kernel
def is_ball_kickable(state: SimulatorState, player: PlayerState) -> bool:
    """Return whether the ball is within the kickable area of `player`."""
    return norm2(state.ball.pos - player.motion.pos) <= get_kickable_area(state.game.params, player.kind) ** 2


@kernel
def copy_true_state(state: SimulatorState, rules: Rules, own_index: int, world: WorldModel) -> None:
    """Write `state` to `world`, the model of the simulator's player at `own_index`, except for its intercept table."""
    side, me, player = world.frame_sign, world.me, state.players[own_index]
    sign, rotation = float(side), 0.0 if side == LEFT else 180.0
    world.time, world.cycle, world.mode, world.mode_side = state.time, state.steps, state.mode, state.side * side
    world.ball.pos, world.ball.vel = state.ball.pos * sign, state.ball.vel * sign
    world.ball.age = world.ball.vel_age = 0
    me.pose.pos, me.vel = player.motion.pos * sign, player.motion.vel * sign
    me.pose.body, me.neck = normalize_angle(player.body + rotation), player.neck
    me.stamina, me.effort, me.stamina_capacity = player.stamina, player.effort, player.capacity
    me.frozen_cycles, me.catch_ban_cycles = max(player.tackle_cycles, player.foul_cycles), player.catch_ban
    world.kickable = me.frozen_cycles == 0 and is_ball_kickable(state, player)
    world.took_restart = state.referee.touches.restart_taker == own_index
    last_x = second_last_x = -HALF_LENGTH
    for i in range(rules.participant_count):
        index = rules.participants[i].index
        other, world_index = state.players[index], to_world_index(index, side)
        track = world.players[world_index]
        track.pos, track.vel = other.motion.pos * sign, other.motion.vel * (sign / other.kind.player_decay)
        track.age = 0 if is_playing(other) else NEVER_SEEN_AGE
        if rules.uses_skills:
            track.body, track.body_age = normalize_angle(other.body + rotation), 0
            track.frozen_cycles = max(other.tackle_cycles, other.foul_cycles)
        if world_index >= TEAM_SIZE and is_playing(other):
            last_x, second_last_x = update_two_largest(last_x, second_last_x, track.pos.real)
    world.offside_x = compute_offside_line(second_last_x, world.ball.pos.real)


@kernel
def write_global_states(states: Array[SimulatorState], rules: Array[Rules], vectors: Floats) -> None:
    """Write the ball and the participants of each of `states` to a row of `vectors`, in the left team's frame."""
    for game in range(len(vectors)):
        state, vector = states[game], vectors[game]
        write_vector(vector, 0, state.ball.pos * LENGTH_SCALE)
        write_vector(vector, 2, state.ball.vel)
        for i in range(rules[0].participant_count):
            player, offset = state.players[rules[0].participants[i].index], BALL_STATE_SIZE + i * PLAYER_STATE_SIZE
            write_vector(vector, offset, player.motion.pos * LENGTH_SCALE)
            write_vector(vector, offset + 2, player.motion.vel)
            write_vector(vector, offset + 4, look_up_unit_vector(player.body))
            vector[offset + 6] = player.stamina / state.game.params.stamina_max
