"""Hints: what the optional advisers (routes, plan repair, the coach's marks) suggest to the strategies.

The strategies add a hint's bonus to the matching choice, and may still choose otherwise.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

from cevop.jit import kernel
from soccerteam.core.records import Array, Record, as_numpy
from soccerteam.game.geometry import dot, norm, project_onto_segment, to_unit_vector
from soccerteam.game.pitch import TEAM_SIZE

PASS_TOLERANCE = 4.0  # metres by which a pass may miss a planned target and still match it
MIN_DIRECTION_COSINE = 0.94  # 20 degrees, between a dribble and a hinted direction
MAX_HINTS = TEAM_SIZE + 2  # a mark for each teammate, a route and a repaired kick


class HintKind(IntEnum):
    """What a hint suggests."""

    RUN = 0  # move towards `target`, with or without the ball
    DRIBBLE = 1  # dribble towards `target`
    PASS = 2  # pass to `target`
    MARK = 3  # the teammate at index `marker` marks the opponent at index `opponent`


class Hint(Record):
    """One suggestion, in the team's frame. A mark holds until the coach's next message, any other for one cycle."""

    kind: int
    bonus: float  # goals; for a mark, metres
    target: complex
    marker: int
    opponent: int


class HintList(Record):
    """The current hints of one player: the first `count` of `entries`, of which the first `mark_count` are marks."""

    count: int
    mark_count: int
    entries: Annotated[Array[Hint], MAX_HINTS]


@kernel
def add_hint(hints: HintList, kind: int, target: complex, bonus: float) -> None:
    """Append a hint of a `kind` other than MARK, for this cycle. It is dropped if the list is full."""
    if hints.count < MAX_HINTS:
        hint = hints.entries[hints.count]
        hint.kind, hint.target, hint.bonus = kind, target, bonus
        hints.count += 1


def drop_expired_hints(hint_lists: Array[HintList]) -> None:
    """Remove all but the marks from each of `hint_lists`, before the advisers add a new cycle's hints."""
    columns = as_numpy(hint_lists)
    columns["count"] = columns["mark_count"]


def set_marks(hints: HintList, opponent_unums: Sequence[int], bonus: float) -> None:
    """Replace the marks, between cycles. `opponent_unums` has an entry for each teammate, 0 for no mark."""
    marks = [(marker, TEAM_SIZE + unum - 1) for marker, unum in enumerate(opponent_unums) if unum]
    hints.count = hints.mark_count = len(marks)
    for hint, (marker, opponent) in zip(hints.entries, marks, strict=False):
        hint.kind, hint.marker, hint.opponent, hint.bonus = HintKind.MARK, marker, opponent, bonus


def get_marks(hints: HintList) -> bytes:
    """Return the `opponent_unums` of `set_marks`, one byte for each teammate."""
    unums = bytearray(TEAM_SIZE)
    for hint in hints.entries[: hints.mark_count]:
        unums[hint.marker] = hint.opponent - TEAM_SIZE + 1
    return bytes(unums)


@kernel
def matches_planned_pass(reception: complex, ball: complex, target: complex) -> bool:
    """Return whether a pass received at `reception` is near the second half of the segment from `ball` to `target`."""
    return norm(project_onto_segment(reception, 0.5 * (ball + target), target) - reception) < PASS_TOLERANCE


@kernel
def get_hint_bonus(hint: Hint, ball: complex, next_touch: complex, is_pass: bool) -> float:
    """Return the bonus of `hint`, in goals, if it suggests the pass or dribble from `ball` to `next_touch`."""
    if hint.kind == HintKind.MARK or (hint.kind == HintKind.PASS) != is_pass:
        return 0.0
    if is_pass:
        return hint.bonus * matches_planned_pass(next_touch, ball, hint.target)
    return hint.bonus * (
        dot(to_unit_vector(next_touch - ball), to_unit_vector(hint.target - ball)) > MIN_DIRECTION_COSINE
    )


@kernel
def get_mark_bonus(hints: HintList, marker: int, opponent: int) -> float:
    """Return the metres by which the teammate at index `marker` counts as nearer to the one at index `opponent`."""
    for hint in hints.entries[: hints.mark_count]:
        if hint.marker == marker and hint.opponent == opponent:
            return hint.bonus
    return 0.0
