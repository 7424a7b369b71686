"""Tracking and data association for the other 21 players. Each unum has exactly one track, so none is spurious."""

import math

from cevop.jit import kernel
from soccerteam.game.geometry import limit_length, norm2, normalize_angle
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.protocol.percept import OURS, THEIRS, SeenObject, VisualSensor
from soccerteam.world.kalman import predict_track, reset_track
from soccerteam.world.observation import (
    MIN_VEL_OBSERVATION_DIST,
    get_seen_ray,
    should_be_visible,
    update_track_position,
    update_track_velocity,
)
from soccerteam.world.world_model import NO_PLAYER_INDEX, Track, WorldModel

# Prediction.
VEL_PERSISTENCE = 0.84  # the fraction of an unobserved player's velocity that persists to the next cycle
FROZEN_VEL_PERSISTENCE = 0.4  # the same for a player who cannot dash: the default player_decay
MEAN_VEL_WEIGHT = 0.2  # the fraction of the mean velocity added to each player's, since both teams move together
MAX_MEAN_VEL_AGE = 2  # cycles for which a track contributes to the mean velocity
PLAYER_ACCEL_SIGMA = 0.22  # metres per cycle squared
MAX_PREDICTION_AGE = 30  # cycles unseen, after which the covariance stops growing

# Association. A cost is twice a negative log-likelihood.
MIN_RESIDUAL_VARIANCE = 0.05  # square metres, between a track and its observation
RADIAL_SIGMA_PER_METRE, LATERAL_SIGMA_PER_METRE = 0.03, 0.005
# A squared Mahalanobis distance d2 above TAIL_START costs TAIL_SLOPE * sqrt(d2) - TAIL_START: a Huber loss.
TAIL_START, TAIL_SLOPE = 9.0, 6.0
UNUM_CHANGE_COST, RECENT_UNUM_CHANGE_COST = 4.0, 12.0
RECENT_UNUM_AGE = 6  # cycles
ASSOCIATION_GATES = (3.0, 9.0, math.inf)  # the maximum cost in each pass

# Update. Positions are in metres, and velocities in metres per cycle.
PLAYER_RESET_POS_SIGMA, PLAYER_RESET_POS_SIGMA_PER_METRE, PLAYER_RESET_VEL_SIGMA = 0.3, 0.1, 0.5
TEAMMATE_VEL_SIGMA, OPPONENT_VEL_SIGMA = 0.01, 0.03  # an opponent's player_decay is unknown
MAX_TRACK_SPEED = 1.1
HEARD_VARIANCE_RATIO = 6.0  # of a track's position to a report's, above which the report replaces the track
HEARD_VEL_AGE_LIMIT = 4  # cycles; a younger track keeps its velocity when a report replaces it
HEARD_VEL_SIGMA = 0.4


@kernel
def _compute_mean_velocity(world: WorldModel) -> complex:
    """Return the mean velocity of the recently seen players."""
    total, count = 0j, 1.0
    for track in world.players:
        if track.age <= MAX_MEAN_VEL_AGE:
            total, count = total + track.vel, count + 1.0
    return total * (1.0 / count)


@kernel
def predict_players(world: WorldModel) -> None:
    """Advance every player track by one cycle."""
    mean_vel = _compute_mean_velocity(world)
    for i, track in enumerate(world.players):
        if track.age < MAX_PREDICTION_AGE:
            if track.frozen_cycles == 0 and i != world.our_goalie_index and i != world.their_goalie_index:
                track.vel += MEAN_VEL_WEIGHT * mean_vel
            predict_track(
                track, VEL_PERSISTENCE if track.frozen_cycles == 0 else FROZEN_VEL_PERSISTENCE, 1.0, PLAYER_ACCEL_SIGMA
            )
        else:
            track.age += 1
        track.body_age += 1
        track.unum_age += 1
        track.frozen_cycles = max(0, track.frozen_cycles - 1)


@kernel
def compute_association_cost(track: Track, seen_pos: complex, ray: complex, distance: float, max_cost: float) -> float:
    """Return twice the negative log-likelihood that `seen_pos`, `distance` metres along `ray`, belongs to `track`.

    A cost above `max_cost` may be returned as infinity.
    """
    variance = 0.5 * (track.cov[0, 0] + track.cov[1, 1]) + MIN_RESIDUAL_VARIANCE
    radial_variance = variance + (RADIAL_SIGMA_PER_METRE * distance) ** 2
    lateral_variance = variance + (LATERAL_SIGMA_PER_METRE * distance) ** 2
    tail_bound = max(2.0 * TAIL_START, max_cost + TAIL_START - 2.0 * math.log(MIN_RESIDUAL_VARIANCE))
    if TAIL_SLOPE * TAIL_SLOPE * norm2(seen_pos - track.pos) > radial_variance * tail_bound**2:
        return math.inf
    residual = (seen_pos - track.pos) * ray.conjugate()
    loss = residual.real**2 / radial_variance + residual.imag**2 / lateral_variance
    if loss > TAIL_START:  # heavy tails: players accelerate, and the referee moves them
        loss = TAIL_SLOPE * math.sqrt(loss) - TAIL_START
    return loss + math.log(radial_variance * lateral_variance)


@kernel
def _find_best_track(world: WorldModel, seen: SeenObject, assigned_mask: int, max_cost: float) -> int:
    """Return the index of the lowest-cost track outside `assigned_mask`, or NO_PLAYER_INDEX if over `max_cost`."""
    ray = get_seen_ray(world.me, seen)
    seen_pos = world.me.pose.pos + ray * seen.dist
    first_index, end_index = TEAM_SIZE if seen.team == THEIRS else 0, TEAM_SIZE if seen.team == OURS else PLAYER_COUNT
    unum_index = first_index + seen.unum - 1 if seen.unum else NO_PLAYER_INDEX
    best_index, min_cost = NO_PLAYER_INDEX, max_cost
    # The most likely track goes first, so that its cost prunes most others.
    if unum_index != NO_PLAYER_INDEX and not assigned_mask >> unum_index & 1:
        best_index = unum_index
        min_cost = compute_association_cost(world.players[unum_index], seen_pos, ray, seen.dist, max_cost)
    for i in range(first_index, end_index):
        if i != unum_index and not assigned_mask >> i & 1:
            track = world.players[i]
            unum_cost = (
                0.0
                if unum_index == NO_PLAYER_INDEX
                else RECENT_UNUM_CHANGE_COST
                if track.unum_age < RECENT_UNUM_AGE
                else UNUM_CHANGE_COST
            )
            cost = compute_association_cost(track, seen_pos, ray, seen.dist, min_cost - unum_cost) + unum_cost
            if cost < min_cost:
                best_index, min_cost = i, cost
    return best_index


@kernel
def _swap_tracks(world: WorldModel, first_index: int, second_index: int) -> None:
    """The agent's own track is the temporary, since it is rewritten in every cycle."""
    players, temporary_index = world.players, world.me.index
    players[temporary_index] = players[first_index]
    players[first_index] = players[second_index]
    players[second_index] = players[temporary_index]


@kernel
def _apply_player_observation(world: WorldModel, index: int, seen: SeenObject) -> None:
    me, track, ray = world.me, world.players[index], get_seen_ray(world.me, seen)
    if track.age >= MAX_PREDICTION_AGE or not update_track_position(world, track, seen, ray):
        pos_sigma = PLAYER_RESET_POS_SIGMA + PLAYER_RESET_POS_SIGMA_PER_METRE * seen.dist
        reset_track(track, me.pose.pos + ray * seen.dist, 0j, pos_sigma, PLAYER_RESET_VEL_SIGMA)
        update_track_position(world, track, seen, ray)
    if seen.has_velocity and seen.dist > MIN_VEL_OBSERVATION_DIST:
        decay = world.game.types[world.player_type_ids[index]].player_decay
        update_track_velocity(
            world, track, seen, ray, decay, TEAMMATE_VEL_SIGMA if index < TEAM_SIZE else OPPONENT_VEL_SIGMA
        )
        track.body, track.body_age = normalize_angle(me.pose.body + me.neck + seen.body), 0
    track.vel = limit_length(track.vel, MAX_TRACK_SPEED)
    if seen.in_view_cone and not seen.tackling:
        track.frozen_cycles = 0
    elif seen.tackling and track.frozen_cycles == 0:
        track.frozen_cycles = max(1, world.game.params.tackle_cycles - track.age)
    track.age = track.ghost_count = 0


@kernel
def _apply_identified_player(world: WorldModel, seen: SeenObject, assigned_mask: int) -> int:
    """Apply an observation that has a unum, and return the new `assigned_mask`."""
    unum_index = seen.unum - 1 + (0 if seen.team == OURS else TEAM_SIZE)
    best_index = _find_best_track(world, seen, assigned_mask, math.inf)
    if best_index == NO_PLAYER_INDEX or assigned_mask >> unum_index & 1:
        return assigned_mask
    if best_index != unum_index:  # the two tracks had each other's unums
        _swap_tracks(world, best_index, unum_index)
        world.players[best_index].unum_age = MAX_PREDICTION_AGE
    _apply_player_observation(world, unum_index, seen)
    world.players[unum_index].unum_age = 0
    if seen.goalie and seen.team == OURS:
        world.our_goalie_index = unum_index
    elif seen.goalie:
        world.their_goalie_index = unum_index
    return assigned_mask | 1 << unum_index


@kernel
def update_players_by_see(world: WorldModel, see: VisualSensor) -> None:
    """Associate the players in `see` with tracks: those with a unum first, then the rest through widening gates."""
    assigned_mask, pending_mask = 1 << world.me.index, 0
    for seen_index in range(see.player_count):
        if see.players[seen_index].unum:
            assigned_mask = _apply_identified_player(world, see.players[seen_index], assigned_mask)
        else:
            pending_mask |= 1 << seen_index
    for max_cost in ASSOCIATION_GATES:
        for seen_index in range(see.player_count):
            if pending_mask >> seen_index & 1:
                best_index = _find_best_track(world, see.players[seen_index], assigned_mask, max_cost)
                if best_index != NO_PLAYER_INDEX:
                    _apply_player_observation(world, best_index, see.players[seen_index])
                    assigned_mask, pending_mask = assigned_mask | 1 << best_index, pending_mask ^ 1 << seen_index
    for i in range(PLAYER_COUNT):
        if not assigned_mask >> i & 1 and should_be_visible(world, world.players[i]):
            world.players[i].ghost_count += 1


@kernel
def update_player_by_hear(world: WorldModel, index: int, pos: complex, sigma: float, age: int) -> None:
    """Reset the track at `index` to a reported `pos`, if its `sigma` (metres) or `age` (cycles) is clearly better."""
    track = world.players[index]
    if index != world.me.index and (
        track.age > age + 1 or track.cov[0, 0] + track.cov[1, 1] > HEARD_VARIANCE_RATIO * sigma * sigma
    ):
        reset_track(track, pos, track.vel if track.age < HEARD_VEL_AGE_LIMIT else 0j, sigma, HEARD_VEL_SIGMA)
        track.age, track.ghost_count = age, 0
