"""The connections of the oldest protocol versions, whose `hear` messages differ in timing and in format."""

from soccerteam.game.modes import NEUTRAL
from soccerteam.simulator.server.player import COACH_SENDER_NAMES, PlayerConnection
from soccerteam.simulator.server.trainer import TrainerConnection
from soccerteam.simulator.server.versions import QUOTED_AUDIO_VERSION, ROUNDED_ANGLES_VERSION
from soccerteam.simulator.state import get_player_side


class LegacyPlayerConnection(PlayerConnection):
    """A player below `QUEUED_AUDIO_VERSION`, who at once hears each team's first speaker of a cycle."""

    _heard_sides = frozenset[int]()  # in this cycle

    def notify_say(self, speaker: int, text: str) -> None:
        if speaker == self.index:
            self._send_hear("self", text)
        elif (side := get_player_side(speaker)) not in self._heard_sides and (
            direction := self._audio.find_current_direction(self.index, speaker)
        ) is not None:
            self._heard_sides |= {side}
            self._send_hear(str(round(direction) if self.version >= ROUNDED_ANGLES_VERSION else int(direction)), text)

    def notify_coach_text(self, side: int, text: str) -> None:
        is_named_referee = side == NEUTRAL and self.version < QUOTED_AUDIO_VERSION
        self._send_hear("referee" if is_named_referee else COACH_SENDER_NAMES[side], text)

    def send_queued_audio(self, has_player_audio: bool) -> None:
        self._heard_sides = frozenset()


class LegacyTrainerConnection(TrainerConnection):
    """A trainer below `QUOTED_AUDIO_VERSION`, whose `hear` has the sender before the time."""

    def notify_player_message(self, name: str, text: str) -> None:
        self._send_hear(f"{name} {self._context.time} {text}")
