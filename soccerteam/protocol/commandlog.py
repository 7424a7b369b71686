"""Reads a command log (.rcl): every datagram that the server received, and every referee message."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from soccerteam.protocol.gamelog import read_decompressed

COACH, TRAINER, REFEREE = 0, -1, -2  # sender ids other than unums
# A team name may contain underscores and digits, so only the last part of My_Team_2_10 is the unum.
LINE_PATTERN = re.compile(r"(\d{1,9}),(\d{1,9})\t(?:Recv (?:(\S+)_(\d\d?|Coach)|Coach): (.*)|\(referee (.*)\))")


class CommandLogEntry(NamedTuple):
    """One datagram or referee message."""

    time: int  # cycle
    stoppage: int  # steps since the clock stopped
    team: str  # empty for the trainer and the referee
    sender: int  # a unum, COACH, TRAINER or REFEREE
    text: str


def read_commands(path: Path) -> Iterator[CommandLogEntry]:
    """Yield the entries of the log at `path`, gzipped or not.

    Other lines, such as the continuation of a datagram that contains a line break, are skipped.
    """
    for line in io.BytesIO(read_decompressed(path)):
        if match := LINE_PATTERN.fullmatch(line.decode(errors="replace").rstrip("\r\n")):
            time, stoppage, team, sender_name, datagram, referee_message = match.groups()
            sender = (
                REFEREE
                if datagram is None
                else TRAINER
                if not team
                else COACH
                if sender_name == "Coach"
                else int(sender_name)
            )
            yield CommandLogEntry(
                int(time), int(stoppage), team or "", sender, referee_message if datagram is None else datagram
            )
