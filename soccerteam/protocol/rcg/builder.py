"""Accumulates a game log during parsing, for any format."""

from enum import Flag, auto

from soccerteam.core.records import Array, allocate, as_numpy, new
from soccerteam.game.modes import NEUTRAL, Mode
from soccerteam.game.params import Game
from soccerteam.protocol.frame import Frame
from soccerteam.protocol.messages import SExpression, apply_parameters
from soccerteam.protocol.play_modes import parse_play_mode

MAX_STEPS = 100_000  # a match has about 6,700
MAX_GOALS = 1_000_000
ScoreTuple = tuple[int, int, int]  # the fields of a TeamScore


class LogContent(Flag):
    """Data that some log formats neither store nor allow to be derived."""

    NONE = 0
    YELLOW_CARDS = auto()
    STAMINA = auto()
    COMMAND_COUNTERS = auto()  # other than those of kicks and tackles


class GameLogBuilder:
    """A reader fills `frames[frame_count]` and increments the count. Modes and scores apply from the next frame."""

    def __init__(self, max_frames: int) -> None:
        if max_frames > MAX_STEPS:
            raise ValueError(f"{max_frames:,} steps exceed the limit of {MAX_STEPS:,}")
        self.frames = allocate(Frame, max_frames)
        self.frame_count = 0
        self.game = new(Game)
        self.team_names = ("", "")
        self.is_truncated = False
        self.omitted = LogContent.NONE
        self._is_built = False
        self._modes = {0: (Mode.BEFORE_KICK_OFF, NEUTRAL)}  # keyed by the index of the first frame
        self._scores = {0: ((0, 0, 0), (0, 0, 0))}

    def set_mode(self, name: str) -> None:
        """Set the play mode from its `name`, such as kick_in_l."""
        self._modes[self.frame_count] = parse_play_mode(name)

    def set_teams(self, team_names: tuple[str, str], left: ScoreTuple, right: ScoreTuple) -> None:
        """Set `team_names` and the `left` and `right` scores. An empty name keeps the previous one."""
        if not all(0 <= goals <= MAX_GOALS for goals in left + right):
            raise ValueError(f"invalid score: left {left}, right {right}")
        self.team_names = (team_names[0] or self.team_names[0], team_names[1] or self.team_names[1])
        self._scores[self.frame_count] = left, right

    def set_parameters(self, message: SExpression) -> None:
        """Apply a `server_param` or `player_type` `message`."""
        apply_parameters(self.game, message)

    def build_frames(self) -> Array[Frame]:
        """Return the frames with modes and scores. The last gets the final score, even if that was logged after it.

        A repeated call returns the same frames, with any changes that the caller has made to them.
        """
        if not self._is_built:
            self._fill_modes_and_scores()
            self._is_built = True
        return self.frames[: self.frame_count]

    def _fill_modes_and_scores(self) -> None:
        frames = as_numpy(self.frames)[: self.frame_count]
        for fields, changes in ((["mode", "side"], self._modes), (["left", "right"], self._scores)):
            starts = list(changes)
            for start, end in zip(starts, [*starts[1:], self.frame_count], strict=True):
                frames[fields][start:end] = changes[start]
        frames[["left", "right"]][-1:] = self._scores[max(self._scores)]
