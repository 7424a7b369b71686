"""Set play behaviour that is independent of tactics: kick-off positions, the restart taker and the shoot-out."""

from cevop.jit import kernel
from soccerteam.game.geometry import from_polar, norm, norm2, to_unit_vector
from soccerteam.game.modes import Mode, is_fault, is_restart
from soccerteam.game.pitch import HALF_LENGTH, PENALTY_AREA_X, SET_PLAY_CLEARANCE, TEAM_SIZE
from soccerteam.protocol.percept import OURS, THEIRS
from soccerteam.skills.intent import Intent, IntentType, set_intent, set_run_intent
from soccerteam.strategies.config import FULL_DASH_POWER
from soccerteam.strategies.state import DecisionState
from soccerteam.world.world_model import NO_PLAYER_INDEX, WorldModel, get_role

TAKER_BALL_DISTANCE = 0.6  # metres behind the ball
MIN_ROLLING_SPEED = 0.3  # metres per cycle; a faster ball has been played
SCAN_CYCLES = 8  # cycles at the ball before the first kick is considered
CATCH_RESTART_POSITION = complex(-PENALTY_AREA_X - 2.0, 0.0)  # where the goalie carries a caught ball by default

KICK_OFF_MAX_X = -1.5  # metres
CLEARANCE_MARGIN = 0.8  # metres outside the centre circle
KICK_OFF_TOLERANCE = 0.5  # metres
SEARCH_FACE_DISTANCE = 9.0  # metres to the point that an unlocalised player turns to
SEARCH_TURN_ANGLE = 70.0  # degrees per turn of an unlocalised player
MAX_TAKER_COST = 1e9  # square metres
GHOST_TRACK_COST = 900.0  # square metres added for a track with a ghost count above 0
INDEX_TIE_BREAK_COST = 0.1  # square metres per player index
APPROACH_AIM_X = 25.0  # metres; abs(x) of the point that the taker faces
KICK_POSITION_TOLERANCE = 0.5  # metres
APPROACH_TIMEOUT = 50  # cycles after which any kickable position is accepted
FACE_DISTANCE = 10.0  # metres to the point that sets the body direction
REST_SPEED = 0.05  # metres per cycle
SLOWDOWN_DISTANCE = 3.0  # metres from the kick position
SLOW_DASH_POWER = 60.0  # of a maximum of 100
APPROACH_TOLERANCE = 0.15  # metres
SHOOTER_TOLERANCE = 0.2  # metres
GOALIE_DISTANCE_MARGIN = 4.0  # metres inside pen_max_goalie_dist_x
GOALIE_TOLERANCE = 0.5  # metres
IDLE_GOALIE_DEPTH = 2.0  # metres behind the goal line, during our attempts
IDLE_GOALIE_Y = 25.0  # metres
WAITING_TOLERANCE = 1.0  # metres
WAITING_X = -3.0  # metres; the row of outfield players in the centre circle
WAITING_SPACING = 1.2  # metres between them
WAITING_CENTRE_INDEX = 5.0  # the player index at y = 0
WAITING_DASH_POWER = 50.0  # of a maximum of 100


@kernel
def get_legal_kick_off_position(position: complex) -> complex:
    """Return `position`, moved into our half and out of the centre circle."""
    position = complex(min(position.real, KICK_OFF_MAX_X), position.imag)
    if norm(position) < SET_PLAY_CLEARANCE + CLEARANCE_MARGIN:
        position = to_unit_vector(position) * (SET_PLAY_CLEARANCE + CLEARANCE_MARGIN)
    return position


@kernel
def move_to_kick_off_position(world: WorldModel, position: complex, intent: Intent) -> None:
    """Set `intent` to move to `position`, or to the nearest legal point, and then to face the ball."""
    position = get_legal_kick_off_position(position)
    if norm(world.me.pose.pos - position) > KICK_OFF_TOLERANCE:
        set_intent(intent, IntentType.PLACE, position)
    else:
        set_intent(
            intent,
            IntentType.FACE,
            0j
            if world.me.pose.is_valid
            else position + from_polar(SEARCH_FACE_DISTANCE, world.me.pose.body + SEARCH_TURN_ANGLE),
        )


@kernel
def find_restart_taker(world: WorldModel) -> int:
    """Return the index of our taker for this restart, or for the restart after this fault; otherwise NO_ONE."""
    if not (world.mode_side == OURS if is_restart(world.mode) else is_fault(world.mode) and world.mode_side == THEIRS):
        return NO_PLAYER_INDEX
    if world.ball_held or world.mode == Mode.GOAL_KICK:
        return world.our_goalie_index
    best_index, min_cost = NO_PLAYER_INDEX, MAX_TAKER_COST
    for i in range(TEAM_SIZE):
        track = world.players[i]
        cost = norm2(track.pos - world.ball.pos) + GHOST_TRACK_COST * (track.ghost_count > 0) + INDEX_TIE_BREAK_COST * i
        if i != world.our_goalie_index and cost < min_cost:
            best_index, min_cost = i, cost
    return best_index


@kernel
def approach_ball(world: WorldModel, intent: Intent) -> bool:
    """Set `intent` to move behind the ball, facing the middle of the opponents' half, or of ours at a kick-off.

    Return False once the player is there and at rest.
    """
    ball = world.ball.pos
    direction = to_unit_vector(complex(APPROACH_AIM_X if world.mode != Mode.KICK_OFF else -APPROACH_AIM_X, 0.0) - ball)
    kick_position = ball - direction * TAKER_BALL_DISTANCE
    if world.kickable and (
        norm(world.me.pose.pos - kick_position) < KICK_POSITION_TOLERANCE
        or world.mode == Mode.KICK_OFF
        or world.mode_age > APPROACH_TIMEOUT
    ):
        set_intent(intent, IntentType.FACE, ball + direction * FACE_DISTANCE)
        return norm(world.me.vel) > REST_SPEED
    if world.mode == Mode.KICK_OFF:
        kick_position = complex(-TAKER_BALL_DISTANCE, 0.0)  # the taker must not cross the halfway line
    set_run_intent(
        intent,
        kick_position,
        FULL_DASH_POWER if norm(world.me.pose.pos - kick_position) > SLOWDOWN_DISTANCE else SLOW_DASH_POWER,
        APPROACH_TOLERANCE,
    )
    return True


@kernel
def is_ready_to_restart(world: WorldModel, state: DecisionState) -> bool:
    """Return whether this player is at the ball of our restart, has scanned the pitch and has waited for teammates."""
    active_plan, wait_cycles = state.memory.active_plan, state.config.set_plays.wait_cycles
    if active_plan.is_cluster_plan:
        wait_cycles = active_plan.delay * active_plan.is_set_up
    has_scanned = state.memory.ready_cycles > SCAN_CYCLES * (2 if world.ball_held else 1)
    return is_restart(world.mode) and world.kickable and has_scanned and world.mode_age >= wait_cycles


@kernel
def is_shooter(world: WorldModel) -> bool:
    """Return whether this player takes the current shoot-out attempt. Roles rotate from the highest to the lowest."""
    return (
        world.mode_side == OURS
        and get_role(world, world.me.index) == TEAM_SIZE - 1 - world.our_penalty_count % TEAM_SIZE
    )


@kernel
def wait_for_shootout(world: WorldModel, intent: Intent) -> None:
    """Set `intent` to run to the required position during an attempt's set-up, or during another player's attempt."""
    params, self_state = world.game.params, world.me
    if is_shooter(world) and world.mode == Mode.PENALTY_SETUP:
        set_run_intent(
            intent,
            complex(HALF_LENGTH - params.pen_dist_x - TAKER_BALL_DISTANCE, 0.0),
            FULL_DASH_POWER,
            SHOOTER_TOLERANCE,
        )
    elif self_state.goalie and world.mode_side == THEIRS:
        set_run_intent(
            intent,
            complex(params.pen_max_goalie_dist_x - HALF_LENGTH - GOALIE_DISTANCE_MARGIN, 0.0),
            FULL_DASH_POWER,
            GOALIE_TOLERANCE,
        )
    elif self_state.goalie:
        set_run_intent(
            intent, complex(HALF_LENGTH + IDLE_GOALIE_DEPTH, IDLE_GOALIE_Y), SLOW_DASH_POWER, WAITING_TOLERANCE
        )
    else:  # in the half of the centre circle opposite the ball; the frame rotates with each attempt
        set_run_intent(
            intent,
            complex(WAITING_X, WAITING_SPACING * (self_state.index - WAITING_CENTRE_INDEX)) * world.mode_side,
            WAITING_DASH_POWER,
            WAITING_TOLERANCE,
        )
