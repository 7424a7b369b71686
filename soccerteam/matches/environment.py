"""A `reset`/`step` interface to the simulator, for learning and experiments.

Players are numbered 1 to 11 on the left and 12 to 22 on the right.
"""

import cmath
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cevop.random import seed_state
from soccerteam.agents.agent import Decision
from soccerteam.agents.batch import AgentBatch
from soccerteam.agents.team import Team
from soccerteam.agents.view import View
from soccerteam.core.copying import copy_with_views, get_state_with_views, set_state_with_views
from soccerteam.core.errors import UserError
from soccerteam.core.records import as_numpy, get_dtype, get_field_names
from soccerteam.game.modes import Mode
from soccerteam.game.option_ranges import check_server_options
from soccerteam.game.params import ServerParams
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.matches.entrants import make_names_unique, read_team
from soccerteam.matches.in_process import FULL_TIME_PARAMS, Match
from soccerteam.matches.scenario import set_up_scene
from soccerteam.matches.snapshot import MatchSnapshot
from soccerteam.protocol.frame import Frame
from soccerteam.protocol.gamelog import GameLog

PLAYER_NUMBERS = range(1, PLAYER_COUNT + 1)


class StepResult(NamedTuple):
    """The return value of `Environment.step`."""

    views: dict[int, View]
    reward: int  # 1 in the step in which the left team scores, -1 for the right team, and otherwise 0
    over: bool


class EnvironmentSnapshot(NamedTuple):
    """The return value of `Environment.save_snapshot`."""

    match: MatchSnapshot
    frames: list[bytes]  # of the log so far


class HookError(UserError):
    """A user's player or coach class raised an exception or returned an invalid decision."""


class Environment:
    """A match that is advanced one cycle at a time. A player with no supplied decision uses the team's own."""

    __deepcopy__, __getstate__, __setstate__ = copy_with_views, get_state_with_views, set_state_with_views

    def __init__(
        self,
        left: Team | str = "team",
        right: Team | str = "baseline",
        *,
        raise_hook_errors: bool = True,
        **params: float,
    ) -> None:
        """`left` and `right` may be team specifications. `params` are server parameters, such as `half_time=30`.

        With `raise_hook_errors`, `reset` and `step` raise HookError after completing a cycle in which a hook failed.
        """
        if unknown := set(params) - set(get_field_names(ServerParams)):
            raise TypeError(f"the simulator has no parameter {', '.join(sorted(unknown))}")
        self._params = FULL_TIME_PARAMS | params
        check_server_options(self._params)
        self._teams = [read_team(team) if isinstance(team, str) else team for team in (left, right)]
        self._raise_hook_errors = raise_hook_errors
        self._match: Match | None = None
        self._views: dict[int, View] = {}
        self._frames: list[bytes] = []

    def reset(
        self, seed: int = 0, ball: complex | None = None, places: Mapping[int, complex] | None = None
    ) -> dict[int, View]:
        """Start a match at its kick-off, or in play_on with the ball at `ball`, and return the views by player number.

        `places` maps player numbers to positions. Positions are in metres, in the left team's frame. With `ball`, every
        player faces the ball, and world models are updated only by later observations.
        """
        if places and ball is None:
            raise ValueError("`places` requires `ball`: at a kick-off the referee restricts player positions")
        self._match = match = Match(self._teams[0], self._teams[1], seed, self._params)
        self._views = {
            number: batch.create_view(index)
            for number in PLAYER_NUMBERS
            for batch, index in [self._locate_player(number)]
        }
        self._frames.clear()
        while match.state.mode == Mode.BEFORE_KICK_OFF:
            match.run_cycle()
        if ball is not None:
            self._set_up_scene(ball, places or {})
        self._advance_cycle()
        self._check_hooks((0, 0))
        return dict(self._views)

    def step(self, decisions: Mapping[int, Decision] | None = None) -> StepResult:
        """Advance one cycle. `decisions` maps player numbers to decisions, each in that player's own frame."""
        match = self.match
        if match.is_over:
            raise RuntimeError("the match is over: call reset")
        for number, decision in (decisions or {}).items():
            batch, index = self._locate_player(number)
            batch.override_decision(index, decision)
        for runtime in match.runtimes:
            runtime.agents.execute_intents()
        goal_difference, failures = self._get_goal_difference(), self.failures
        self._advance_cycle()
        self._check_hooks(failures)
        return StepResult(dict(self._views), self._get_goal_difference() - goal_difference, match.is_over)

    def save_snapshot(self) -> EnvironmentSnapshot:
        """Return the state of the simulator and of all agents, for `restore_snapshot`."""
        return EnvironmentSnapshot(MatchSnapshot(self.match), self._frames.copy())

    def restore_snapshot(self, snapshot: EnvironmentSnapshot, seed: int | None = None) -> dict[int, View]:
        """Return to `snapshot`, saved since the last `reset`, and return the views.

        Without a `seed` the same decisions repeat the same cycles. With one, the simulator's noise follows that seed.
        """
        if snapshot.match.match is not self._match:
            raise ValueError("the snapshot is of another match: it was saved before a reset, or by another environment")
        snapshot.match.restore_match()
        self._frames = snapshot.frames.copy()
        if seed is not None:
            as_numpy(self.match.states)["random"] = seed_state(seed)
        return dict(self._views)

    @property
    def match(self) -> Match:
        """The running match. Its `state` is the complete simulator state, and may be modified between steps."""
        if self._match is None:
            raise RuntimeError("call reset first")
        return self._match

    @property
    def failures(self) -> tuple[int, int]:
        """The number of errors in the left and the right team's hooks since `reset`."""
        return self.match.left.failures, self.match.right.failures

    @property
    def truth(self) -> Frame:
        """The ground truth: a copy of the current monitor frame, in the left team's frame of reference."""
        return as_numpy(self.match.frames).copy()[0]  # type: ignore[no-any-return]

    def log(self) -> GameLog:
        """Return the game log since `reset`, for `write_log`, `match_statistics` or `write_match_page`."""
        left, right = make_names_unique(*self._teams)
        frames = np.frombuffer(bytearray().join(self._frames), get_dtype(Frame))
        return GameLog((left.name, right.name), self.match.state.game, frames, cut_short=not self.match.is_over)

    def _advance_cycle(self) -> None:
        self.match.step_simulator()
        self._frames.append(as_numpy(self.match.frames).tobytes())
        for runtime in self.match.runtimes:
            runtime.agents.perceive_and_decide()

    def _check_hooks(self, previous_failures: tuple[int, int]) -> None:
        for side, team, count, previous in zip(
            ("left", "right"), self._teams, self.failures, previous_failures, strict=True
        ):
            if self._raise_hook_errors and count > previous:
                raise HookError(
                    f"cycle {self.match.state.time}: {count - previous} hook call(s) of the {side} team, {team.name}, "
                    "failed (the traceback is logged); raise_hook_errors=False continues with the team's own decisions"
                )

    def _set_up_scene(self, ball: complex, places: Mapping[int, complex]) -> None:
        if not all(map(cmath.isfinite, (ball, *places.values()))):
            raise ValueError(f"positions must be finite, got ball={ball!r} and places={dict(places)!r}")
        positions = {_to_player_index(number): complex(position) for number, position in places.items()}
        set_up_scene(self.match.states, complex(ball), positions)
        for player in self.match.state.players:
            player.next_neck = player.neck = 0.0
        for runtime in self.match.runtimes:
            as_numpy(runtime.agents.commands)[:] = 0  # discard the commands chosen for the kick-off

    def _locate_player(self, number: int) -> tuple[AgentBatch, int]:
        team_index, index = divmod(_to_player_index(number), TEAM_SIZE)
        return self.match.runtimes[team_index].agents, index

    def _get_goal_difference(self) -> int:
        return int(self.match.state.left.goals - self.match.state.right.goals)


def _to_player_index(number: int) -> int:
    if number not in PLAYER_NUMBERS:
        raise ValueError(f"players are numbered 1 to 11 on the left and 12 to 22 on the right, not {number!r}")
    return number - 1
