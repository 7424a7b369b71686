"""Removing absent players from a world model, which always has 22 tracks."""

from cevop.jit import kernel
from soccerteam.game.pitch import PLAYER_COUNT
from soccerteam.world.kalman import reset_track
from soccerteam.world.world_model import NEVER_SEEN_AGE, WorldModel

ALL_PRESENT_MASK = (1 << PLAYER_COUNT) - 1
# So far from the pitch that the track matches no observation, reaches no ball and sets no offside line.
ABSENT_POSITION = 300j
ABSENT_SIGMA = 0.01


@kernel
def remove_absent_tracks(world: WorldModel, present_mask: int) -> None:
    """Mark each track whose index is not in `present_mask` as never seen, and move it off the pitch."""
    for index in range(PLAYER_COUNT):
        if not present_mask >> index & 1:
            track = world.players[index]
            reset_track(track, ABSENT_POSITION, 0j, ABSENT_SIGMA, ABSENT_SIGMA)
            track.age = track.vel_age = track.unum_age = NEVER_SEEN_AGE
