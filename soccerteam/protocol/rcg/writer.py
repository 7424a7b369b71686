"""Writes a game log (.rcg) incrementally during a match."""

from collections.abc import Iterable, Sequence
from typing import IO, Any

from soccerteam.core.records import Array, as_numpy
from soccerteam.protocol.frame import Frame
from soccerteam.protocol.play_modes import format_play_mode
from soccerteam.protocol.rcg.show import NULL_TEAM_NAME, format_objects, format_team_fields

LOG_VERSION = 6
DEFAULT_DATE = "197001010000"  # constant, so that a seeded match always gives the same bytes


class GameLogWriter:
    """Writes every frame that it receives. The official server omits before_kick_off and repeats of time_over."""

    def __init__(self, file: IO[bytes], parameters: Iterable[str], version: int = LOG_VERSION) -> None:
        """`parameters` are the server_param, player_param and player_type messages. `version` is 4, 5 or 6."""
        self._file, self._version = file, version
        self._mode: tuple[int, int] | None = None
        self._teams: tuple[Any, ...] = ()
        for line in (f"ULG{version}", *parameters):
            self._write_line(line)

    def write_frames(self, frames: Array[Frame], team_names: Sequence[str]) -> None:
        """Append `frames`, each preceded by the play mode, and by `team_names` and the score, if those have changed."""
        columns = (as_numpy(frames)[name].tolist() for name in ("time", "mode", "side", "left", "right"))
        for index, (time, mode, side, left, right) in enumerate(zip(*columns, strict=True)):
            if (mode, side) != self._mode:
                self._mode = mode, side
                self._write_line(f"(playmode {time} {format_play_mode(mode, side)})")
            if (left, right, *team_names) != self._teams:
                self._teams = left, right, *team_names
                self._write_line(f"(team {time} {format_team_fields(frames[index], team_names)})")
            self._file.write(b"(show %d%b)\n" % (time, format_objects(frames, index, self._version - 1)))

    def write_result(self, last_frame: Frame, team_names: Sequence[str], date: str = DEFAULT_DATE) -> None:
        """Write the score of `last_frame`. `date` is the match's start, as YYYYMMDDhhmm. The caller closes the file."""
        scores = (last_frame.left, last_frame.right)
        has_shootout = any(score.shootout_goals or score.shootout_misses for score in scores)
        result = "-vs-".join(
            f"{name or NULL_TEAM_NAME}_{score.goals}" + (f"_{score.shootout_goals}" if has_shootout else "")
            for name, score in zip(team_names, scores, strict=True)
        )
        self._write_line(f'(msg {last_frame.time} 1 "(result {date} {result})")')
        self._write_line(f"(team {last_frame.time} {format_team_fields(last_frame, team_names)})")

    def _write_line(self, line: str) -> None:
        self._file.write(f"{line}\n".encode())
