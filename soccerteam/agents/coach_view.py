"""What the coach knows, as plain Python values, in the players' frame: the opponents' goal is at x = 52.5."""

from dataclasses import dataclass
from typing import Literal

from soccerteam.agents.coach_estimates import UNKNOWN_TYPE
from soccerteam.agents.coach_memory import CoachMemory
from soccerteam.core.records import as_numpy, get_field_names
from soccerteam.game.modes import LEFT, Mode
from soccerteam.game.params import PlayerType
from soccerteam.game.physics import compute_real_speed_max, get_kickable_area, get_reliable_catch_length
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.protocol.global_view import GlobalViewPlayer


@dataclass(frozen=True, slots=True)
class CoachBallView:
    """The ball, without noise."""

    pos: complex
    vel: complex  # metres per cycle


@dataclass(frozen=True, slots=True)
class CoachPlayerView:
    """One player. Its position, velocity and body direction have no noise; the three stamina values are estimates."""

    number: int  # unum
    goalie: bool
    pos: complex
    vel: complex  # metres per cycle
    body: float  # degrees
    type_id: int | None  # an index into `player_types`; for an opponent inferred, and None until it has run
    has_yellow_card: bool
    stamina: float  # 8000 when full
    stamina_capacity: float  # what remains for recovery in this half, of 130600
    recovery: float  # the factor on recovery, from 1 down to 0.5 after exhaustion


@dataclass(frozen=True, slots=True)
class PlayerTypeView:
    """One of the match's 18 player types."""

    id: int
    max_speed: float  # metres per cycle, reached by dashing with full power
    kickable_area: float  # metres
    catch_length: float  # metres within which a goalie's catch is reliable
    parameters: dict[str, float]  # by the server's names, such as `stamina_inc_max`


class CoachView:
    """Read access to what the coach knows. A property returns a copy, which later cycles do not change."""

    def __init__(self, memory: CoachMemory) -> None:
        self._memory = memory

    @property
    def time(self) -> int:
        """The match clock, in cycles."""
        return self._memory.global_view.time

    @property
    def lead(self) -> int:
        """Our goals minus theirs."""
        return int(self._memory.announced.goals_left - self._memory.announced.goals_right) * self._memory.side

    @property
    def mode(self) -> Mode:
        """The play mode."""
        return Mode(self._memory.announced.mode)

    @property
    def mode_side(self) -> Literal["ours", "theirs"] | None:
        """The side that the play mode's set play, fault or goal belongs to."""
        side = self._memory.announced.side * self._memory.side
        return "ours" if side > 0 else "theirs" if side < 0 else None

    @property
    def ball(self) -> CoachBallView:
        """The ball."""
        global_view, side = self._memory.global_view, self._memory.side
        return CoachBallView(global_view.ball * side, global_view.ball_vel * side)

    @property
    def teammates(self) -> list[CoachPlayerView]:
        """Our players on the pitch, ordered by unum."""
        return self._list_players(self._memory.global_view.teammates, 0)

    @property
    def opponents(self) -> list[CoachPlayerView]:
        """The opponents on the pitch, ordered by unum."""
        return self._list_players(self._memory.global_view.opponents, TEAM_SIZE)

    @property
    def sent_off_teammates(self) -> list[int]:
        """The unums of our players who have had a red card."""
        return sorted(index + 1 for index in self._memory.sent_off_indices if index < TEAM_SIZE)

    @property
    def sent_off_opponents(self) -> list[int]:
        """The unums of the opponents who have had a red card."""
        return sorted(index + 1 - TEAM_SIZE for index in self._memory.sent_off_indices if index >= TEAM_SIZE)

    @property
    def player_types(self) -> list[PlayerTypeView]:
        """All player types, by id."""
        params = self._memory.game.params
        return [
            PlayerTypeView(
                type_id,
                compute_real_speed_max(params, player_type, player_type.effort_max),
                get_kickable_area(params, player_type),
                get_reliable_catch_length(params, player_type),
                {name: float(getattr(player_type, name)) for name in get_field_names(PlayerType)},
            )
            for type_id, player_type in enumerate(self._memory.game.types)
        ]

    @property
    def available_types(self) -> list[PlayerTypeView]:
        """The types that a substitute may have: those that have not played for us."""
        player_types = self.player_types
        return [player_types[type_id] for type_id in self._memory.list_available_types()]

    @property
    def substitutions_left(self) -> int:
        """The number of substitutions that the server still allows."""
        return max(0, self._memory.limits["subs_max"] - self._memory.substitution_count)

    def _list_players(self, players: list[GlobalViewPlayer], first_index: int) -> list[CoachPlayerView]:
        memory, views = self._memory, []
        estimates = as_numpy(memory.estimates)[["type_id", "stamina", "capacity", "recovery"]].tolist()
        for player in sorted(players, key=lambda player: player.unum):
            if (index := first_index + player.unum - 1) not in memory.sent_off_indices:
                inferred_type, *stamina_values = estimates[index]
                type_id = memory.get_own_type(index) if index < TEAM_SIZE else inferred_type
                body = player.body if memory.side == LEFT else player.body % 360.0 - 180.0
                views.append(
                    CoachPlayerView(
                        player.unum,
                        player.goalie,
                        player.pos * memory.side,
                        player.vel * memory.side,
                        body,
                        None if type_id == UNKNOWN_TYPE else type_id,
                        index in memory.booked_indices,
                        *stamina_values,
                    )
                )
        return views
