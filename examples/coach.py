"""A coach that replaces tired or booked players, and tells the forwards which flank is open.

soccerteam match --left examples.coach:Manager+examples.coach:Listener
"""

from soccerteam.agents.agent import Player
from soccerteam.agents.coach import Coach
from soccerteam.protocol.clang import Advice


class Manager(Coach):
    def choose_substitutions(self) -> dict[int, int]:
        view = self.view
        outfield = [player for player in view.teammates if not player.goalie]
        player = min(outfield, key=lambda player: (not player.has_yellow_card, player.stamina))
        if not player.has_yellow_card and player.stamina > 3500:
            return {}
        return {player.number: max(view.available_types, key=lambda player_type: player_type.max_speed).id}

    def advise(self, time: int) -> list[Advice]:
        return [Advice(3, 3, 4)] if self.view.sent_off_opponents else super().advise(time)

    def compose_message(self) -> str:
        return "open left" if sum(player.pos.imag for player in self.view.opponents) > 0 else "open right"


class Listener(Player):
    def get_home_position(self) -> complex:
        message = self.view.coach_message
        if message and self.view.line == "front" and self.view.attacking:
            return self.view.place + (-3j if message.text == "open left" else 3j)
        return self.view.place
