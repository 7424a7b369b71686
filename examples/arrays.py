"""A hook that reads all opponents in every cycle:  soccerteam match --left examples.arrays:Evasive"""

from soccerteam.agents import intents
from soccerteam.agents.agent import Decision, Player


class Evasive(Player):
    """Runs away from a close marker while a teammate has the ball."""

    def off_ball(self) -> Decision:
        view = self.view
        me, ball = view.me, view.ball
        offsets = me.pos - view.opponent_arrays.pos  # 11 points, indexed by unum - 1
        nearest = offsets[abs(offsets).argmin()]
        if view.attacking and 0 < abs(nearest) < 3 and 10 < abs(ball.pos - me.pos) < 25 and view.line != "back":
            return intents.run_to(me.pos + 3 * nearest / abs(nearest))
        return super().off_ball()
