"""Intents for a hook to return. Points are complex numbers, x + y * 1j, in metres; the opponents' goal is at 52.5.

An intent that needs the ball first intercepts it if it is not kickable.
"""

from soccerteam.agents.agent import Decision
from soccerteam.agents.decision_records import DECISION_KINDS
from soccerteam.agents.options import OptionView
from soccerteam.agents.view import View
from soccerteam.game.pitch import THEIR_GOAL
from soccerteam.skills.intent import IntentType


def face(point: complex) -> Decision:
    """Turn the body towards `point`."""
    return Decision("face", point)


def run_to(point: complex, power: float = 100.0, tolerance: float = 0.5) -> Decision:
    """Run to `point` with dash `power`, and face the ball once within `tolerance` metres of it.

    The power is limited so that the player's stamina recovery does not decay.
    """
    return Decision("run", point, power=power, tolerance=tolerance)


def place(point: complex) -> Decision:
    """Send `move` to `point`. The server allows it before a kick-off, and twice for a goalie that holds the ball."""
    return Decision("place", point)


def intercept() -> Decision:
    """Reach the ball as early as possible."""
    return Decision("intercept")


def kick_to(point: complex, speed: float, at_once: bool = False) -> Decision:
    """Kick towards `point` at `speed` (metres per cycle), in several kicks if one is too weak, unless `at_once`."""
    return Decision("kick_now" if at_once else "kick", point, speed=speed)


def pass_to(view: View, number: int, arrival_speed: float = 1.2) -> Decision:
    """Pass to the teammate with unum `number`, to arrive at `arrival_speed` (metres per cycle), and announce it."""
    if not 1 <= number <= 11:
        raise ValueError(f"number must be from 1 to 11, got {number}")
    world = view.world
    target, params = complex(world.players[number - 1].pos), world.game.params
    speed = arrival_speed + (1.0 - params.ball_decay) * abs(target - world.ball.pos)
    return Decision("kick", target, speed=float(min(speed, params.ball_speed_max)), receiver=number)


def take(option: OptionView) -> Decision:
    """Execute `option`, one of `view.options` or `view.rejected_options`."""
    if option.aim == IntentType.RUN:  # following up the player's own last touch
        return run_to(option.target, tolerance=0.0)
    return Decision(DECISION_KINDS[option.aim], option.target, speed=option.speed, receiver=option.receiver)


def shoot(y: float = 0.0) -> Decision:
    """Shoot at the point of the goal line with this `y`. The posts are at -7 and 7 metres."""
    return kick_to(THEIR_GOAL + y * 1j, 2.8)


def dribble(towards: complex) -> Decision:
    """Take one dribble touch in the direction of the point `towards`."""
    return Decision("dribble", towards)


def hold() -> Decision:
    """Take one touch that keeps the ball kickable."""
    return Decision("hold")


def tackle(towards: complex = THEIR_GOAL, foul: bool = False) -> Decision:
    """Tackle the ball in the direction of the point `towards`.

    Against a ball holder, `foul` succeeds more often and knocks the holder down, but risks a free kick and a card.
    """
    return Decision("tackle", towards, foul=foul)


def catch() -> Decision:
    """Attempt a catch in this cycle (goalie only)."""
    return Decision("catch")
