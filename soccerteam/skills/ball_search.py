"""Searching for the ball when its track is invalid."""

from cevop.jit import kernel
from soccerteam.game.geometry import from_polar
from soccerteam.game.modes import Mode
from soccerteam.skills.intent import Intent, IntentType, set_intent
from soccerteam.world.world_model import WorldModel

LOST_BALL_GHOST_COUNT = 2  # at which the body turns
LOST_BALL_AGE = 6  # cycles unseen at which a ghost count of 1 suffices
SEARCH_TURN_ANGLE = 120.0  # degrees per cycle
SEARCH_TARGET_DIST = 10.0  # metres to the point that is faced


@kernel
def search_for_ball(world: WorldModel, intent: Intent) -> bool:
    """Set `intent` to a body turn and return True if the neck scan has not found the ball, or the pose is invalid."""
    if world.mode != Mode.PLAY_ON and not Mode.KICK_IN <= world.mode <= Mode.GOAL_KICK:
        return False
    if (
        world.me.pose.is_valid
        and world.ball.ghost_count < LOST_BALL_GHOST_COUNT
        and (world.ball.ghost_count == 0 or world.ball.age < LOST_BALL_AGE)
    ):
        return False
    set_intent(
        intent,
        IntentType.FACE,
        world.me.pose.pos + from_polar(SEARCH_TARGET_DIST, world.me.pose.body + SEARCH_TURN_ANGLE),
    )
    return True
