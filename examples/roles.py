"""Classes for some players only:  soccerteam match --left examples.roles:Overlap+examples.roles:Poacher"""

from soccerteam.agents import intents
from soccerteam.agents.agent import Decision, Player


class Overlap(Player, unums=[4, 5]):
    """The side backs stand 15 m further forward while we attack. The team still marks and blocks for them."""

    def get_home_position(self) -> complex:
        return self.view.place + (15 if self.view.attacking else 0)


class Poacher(Player, lines=["front"]):
    """Whoever is in the front line shoots rather than passing, if the shot is likely to score."""

    def on_ball(self) -> Decision:
        suggestion = self.view.suggestion
        if suggestion.receiver is not None:
            for option in self.view.options:
                if option.kind == "shot" and option.chance > 0.5:
                    return intents.take(option)
        return suggestion
