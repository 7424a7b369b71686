"""A player that shoots at every opportunity:  soccerteam match --left examples.striker:Striker"""

from soccerteam.agents import intents
from soccerteam.agents.agent import Decision, Player


class Striker(Player):
    """Shoots if the success probability exceeds 0.2, and dribbles towards the goal if no opponent is near."""

    def on_ball(self) -> Decision:
        view = self.view
        for option in view.options:  # the action candidates of the default search
            if option.kind == "shot" and option.chance > 0.2:
                return intents.take(option)

        opponent_distance = min((abs(opponent.pos - view.me.pos) for opponent in view.opponents), default=0.0)
        if view.me.pos.real > 25 and opponent_distance > 8:
            return intents.dribble(towards=52.5 + 0j)  # points are x + y * 1j, and this one is their goal

        return super().on_ball()
