"""Delivery of players' `say` messages. Each player in range hears one speaker of each team in the next cycle."""

import cmath
import math
from typing import NamedTuple

from soccerteam.game.modes import LEFT, RIGHT
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.simulator.server.context import ServerContext


class SayMessage(NamedTuple):
    """One `say` command; `speaker` is a player index."""

    speaker: int
    side: int
    text: str
    in_range: list[bool]  # for each player index, evaluated when the command arrives


class EarSettings:
    """The sides for which a player receives complete messages, and those for which dropped messages are reported."""

    def __init__(self) -> None:
        self.complete, self.partial = {LEFT, RIGHT}, set[int]()


class AudioChannel:
    """Collects one cycle's `say` messages, and formats them as `hear` messages in the next cycle."""

    def __init__(self, context: ServerContext) -> None:
        self._context, self._pending = context, list[SayMessage]()
        self._positions, self._say_counts = context.players["motion"]["pos"], context.players["counters"]["say"]

    def add_message(self, speaker: int, side: int, text: str) -> None:
        """Queue `text` from the player at index `speaker`, unless it exceeds `say_msg_size`."""
        context = self._context
        if len(text) <= context.options.server["say_msg_size"]:
            in_range = abs(self._positions - self._positions[speaker]) <= context.options.server["audio_cut_dist"]
            self._pending.append(SayMessage(speaker, side, text, in_range.tolist()))
            self._say_counts[speaker] += 1
            for client in context.clients:
                client.notify_say(speaker, text)

    def find_current_direction(self, listener: int, speaker: int) -> float | None:
        """Return the direction of `speaker` in degrees from the body of `listener`, or None if out of hearing range."""
        offset = self._positions[speaker] - self._positions[listener]
        if abs(offset) > self._context.options.server["audio_cut_dist"]:
            return None
        return _compute_relative_direction(offset, self._context.players["body"][listener])

    def prepare_delivery(self) -> bool:
        """Prepare the last cycle's messages for `format_hear_messages`. Return False if there are none."""
        self._delivered, self._pending = self._pending, []
        if self._delivered:
            players, self._time = self._context.players, self._context.time
            self._delivery_positions, self._body_angles = self._positions.tolist(), players["body"].tolist()
            self._attention = players["attention"].tolist()
        return bool(self._delivered)

    def format_hear_messages(self, listener: int, side: int, ear: EarSettings) -> list[str]:
        """Return the `hear` messages for the player at index `listener`, who plays for `side`.

        The listener's own message is first. In each team the attentionto target has priority; otherwise the choice is
        random.
        """
        messages = [
            f'(hear {self._time} self "{message.text}")' for message in self._delivered if message.speaker == listener
        ]
        attention_target, draw_random = self._attention[listener], self._context.random.random
        audible = [message for message in self._delivered if message.in_range[listener] and message.speaker != listener]
        audible.sort(key=lambda message: -1.0 if message.speaker == attention_target else draw_random())
        open_sides = set(ear.complete)
        for speaker, team, text, _ in audible:
            if team in open_sides or (team in ear.partial and team in ear.complete):
                sender = f"our {speaker % TEAM_SIZE + 1}" if team == side else "opp"
                content = (
                    f'{self._compute_direction(listener, speaker)} {sender} "{text}"' if team in open_sides else sender
                )
                messages.append(f"(hear {self._time} {content})")
                open_sides.discard(team)
        return messages

    def _compute_direction(self, listener: int, speaker: int) -> int:
        """Return the direction of `speaker` in degrees from the body direction (not the face) of `listener`."""
        offset = self._delivery_positions[speaker] - self._delivery_positions[listener]
        return int(_compute_relative_direction(offset, self._body_angles[listener]))


def _compute_relative_direction(offset: complex, body_angle: float) -> float:
    return math.remainder(math.degrees(cmath.phase(offset)) - body_angle, 360.0)
