"""The classes that users extend, and the decision that their hooks return."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Literal, get_args

import msgspec
import numpy as np
import numpy.typing as npt

from soccerteam.agents.messages import encode_text
from soccerteam.agents.roles import ALL_PLAYERS, LineName, RoleFilter, parse_filter_values
from soccerteam.world.world_model import NO_PLAN_SIGNAL, NO_PLAYER_INDEX

if TYPE_CHECKING:  # both import this module
    from soccerteam.agents.evaluator import CandidateBatch
    from soccerteam.agents.view import View

DecisionKind = Literal[
    "face", "run", "shuffle", "intercept", "kick", "kick_now", "dribble", "hold", "tackle", "catch", "place",
    "bare_dash", "bare_turn", "bare_kick", "bare_catch",
]  # fmt: skip
ViewWidthName = Literal["narrow", "normal", "wide"]


class Decision(msgspec.Struct, frozen=True):
    """What a player does in one cycle: a result of `intents` or `commands`, or `view.suggestion`. It is immutable."""

    kind: DecisionKind  # the skill that executes it
    target: complex = 0j
    speed: float = 0.0  # of the ball after a kick, in metres per cycle
    power: float = 0.0  # of a run or a bare command
    tolerance: float = 0.0  # metres from `target` at which a run ends
    receiver: int | None = None  # the unum that is named in the pass message
    look_target: int = NO_PLAYER_INDEX  # the player that view control prefers: 0 to 10 ours, 11 to 21 theirs
    requests_pass: bool = False
    foul: bool = False  # of a tackle
    is_manual: bool = False  # a result of `commands`, which uses the next two fields
    direction: float = 0.0  # degrees from the body
    turn_neck: float = 0.0  # degrees
    plan_signal: int = NO_PLAN_SIGNAL  # the team's plan, as this player announces it
    # None leaves each of the following to the team.
    view_width: ViewWidthName | None = None
    neck_target: complex | None = None
    neck_angle: float | None = None
    focus_target: complex | None = None
    message: str | None = None
    attention: int | None = None

    def __repr__(self) -> str:
        values = [(field, getattr(self, field.name)) for field in msgspec.structs.fields(self)]
        return f"Decision({', '.join(f'{field.name}={value!r}' for field, value in values if value != field.default)})"

    def with_changes(self, **fields: Any) -> "Decision":
        """Return a copy with other values for `fields`."""
        return msgspec.structs.replace(self, **fields)

    def with_message(self, text: str) -> "Decision":
        """Return a copy that also says `text`: 1 to 10 ASCII letters, digits, spaces or characters of ().+-*/?<>_.

        A tenth character must be a letter or a digit. The text is sent in the first of the next 10 cycles that
        the team's own messages leave free.
        """
        encode_text(text)  # so that the traceback of an invalid text shows the caller
        return self.with_changes(message=text)

    def with_attention(self, unum: int) -> "Decision":
        """Return a copy that also gives the teammate with `unum` priority over all other speakers of this cycle."""
        return self.with_changes(attention=unum)

    def with_neck_target(self, point: complex) -> "Decision":
        """Return a copy that also turns the neck towards `point`, as far as the neck's limit allows."""
        return self.with_changes(neck_target=point, neck_angle=None)

    def with_neck_angle(self, angle: float) -> "Decision":
        """Return a copy that also turns the neck to `angle` degrees from the body, within the neck's limit."""
        return self.with_changes(neck_angle=angle, neck_target=None)

    def with_view_width(self, width: ViewWidthName) -> "Decision":
        """Return a copy that also sets the view to 60, 120 or 180 degrees, with a `see` every 1, 2 or 3 cycles."""
        if width not in get_args(ViewWidthName):
            raise ValueError(f"width must be one of {get_args(ViewWidthName)}, got {width!r}")
        return self.with_changes(view_width=width)

    def with_focus_target(self, point: complex) -> "Decision":
        """Return a copy that also moves the focus point to `point`, within the view cone and `play.sight.focus`."""
        return self.with_changes(focus_target=point)


class Agent:
    """One player's decisions. Override a hook to change one, and call `super()` for the default decision.

    In each cycle exactly one of `on_ball`, `off_ball` and `set_play` applies. It reads `self.view` and returns an
    intent for the skills, or a raw command. A hook that is not overridden is never called, and has no overhead.

    The class keywords `unums`, `roles` and `lines` restrict a subclass to some players, as in
    `class Forward(Player, lines=["front"])`. A keyword that is omitted is inherited.
    """

    role_filter: ClassVar[RoleFilter] = ALL_PLAYERS

    def __init_subclass__(
        cls,
        unums: Iterable[int] | None = None,
        roles: Iterable[int] | None = None,
        lines: Iterable[LineName] | None = None,
        **keywords: Any,
    ) -> None:
        super().__init_subclass__(**keywords)
        changes: dict[str, Any] = {
            name: parse_filter_values(f"{name} of {cls.__name__}", values, getattr(ALL_PLAYERS, name))
            for name, values in (("unums", unums), ("roles", roles), ("lines", lines))
            if values is not None
        }
        if changes:
            cls.role_filter = cls.role_filter._replace(**changes)

    def __init__(self, view: "View") -> None:
        self.view = view

    def on_ball(self) -> Decision:
        """Return the decision in play_on when the ball is kickable."""
        return self.view.suggestion

    def off_ball(self) -> Decision:
        """Return the decision in play_on when the ball is not kickable."""
        return self.view.suggestion

    def set_play(self) -> Decision:
        """Return the decision in every other play mode: before a kick-off, set plays, faults and the shoot-out."""
        return self.view.suggestion

    def get_home_position(self) -> complex:
        """Return an outfield player's home position. It is called in every cycle, before the team decides."""
        return self.view.place

    def evaluate_candidates(self, candidates: "CandidateBatch", /) -> npt.NDArray[np.float64]:
        """Return the value, in goals, of the state after each of `candidates`. It is called up to twice per search."""
        return candidates.state_value


class Player(Agent):
    """An outfield player."""


class GoalKeeper(Agent):
    """The goalie."""
