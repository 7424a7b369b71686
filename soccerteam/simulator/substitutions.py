"""Player type assignment and the limits on substitutions. Used both in process and over UDP."""

from collections import Counter

from soccerteam.game.modes import Mode
from soccerteam.game.params import PLAYER_TYPE_COUNT
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.protocol.parameters import PLAYER_DEFAULTS, ParameterValues
from soccerteam.simulator.errors import CommandRejectedError
from soccerteam.simulator.referee.clock import is_time_expired
from soccerteam.simulator.setup import substitute_player
from soccerteam.simulator.state import SimulatorState, get_first_index


class TeamRoster:
    """One team's player types and substitution count."""

    def __init__(self, state: SimulatorState, side: int, options: ParameterValues = PLAYER_DEFAULTS) -> None:
        self._state, self._first_index, self._options = state, get_first_index(side), options
        self._substitution_count = 0
        self._type_use_counts = Counter[int]()  # by type id, since the kick-off
        self._default_type_indices: set[int] = set()  # left on type 0 at the first kick-off

    @property
    def indices(self) -> range:
        """The player indices of the assigned unums."""
        team_players = self._state.players[self._first_index : self._first_index + TEAM_SIZE]
        return range(self._first_index, self._first_index + sum(int(player.joined) for player in team_players))

    def find_player_index(self, unum: int) -> int | None:
        """Return the player index of `unum`, or None if `unum` is not assigned."""
        index = self._first_index + unum - 1
        return index if 1 <= unum <= TEAM_SIZE and self._state.players[index].joined else None

    def validate_substitution(self, unum: int, type_id: int) -> int:
        """Return the player index of `unum` if the online coach may assign `type_id` now.

        Otherwise raise `CommandRejectedError`.
        """
        state, options = self._state, self._options
        is_limited = type_id != 0 or not options["allow_mult_default_type"]
        for is_rejected, reply in (
            (state.mode == Mode.PLAY_ON, "warning cannot_sub_while_playon"),
            (is_time_expired(state), "warning cannot_sub_while_penalty_shootouts"),
            (self._substitution_count >= options["subs_max"], "warning no_subs_left"),
            (not 0 <= type_id < PLAYER_TYPE_COUNT, "error out_of_range_player_type"),
            (
                is_limited and self._type_use_counts[type_id] >= max(1, options["pt_max"]),
                "warning no_left_of_that_type",
            ),
        ):
            if is_rejected:
                raise CommandRejectedError(f"({reply})")
        if (index := self.find_player_index(unum)) is None:
            raise CommandRejectedError("(warning no_such_player)")
        has_type = state.players[index].type_assigned and state.players[index].type_id == type_id
        if is_limited and self._count_types_on_field()[type_id] >= options["pt_max"] and not has_type:
            raise CommandRejectedError("(warning max_of_that_type_on_field)")
        return index

    def apply_substitution(self, index: int, type_id: int) -> None:
        """Assign `type_id` to the player at `index`.

        This has no effect on a player who was left on type 0, although the official server announces it.
        """
        if index not in self._default_type_indices:
            substitute_player(self._state, index, type_id)
            self._substitution_count += int(self._state.time > 0)
            self._type_use_counts[type_id] += int(self._state.time > 0)

    def assign_remaining_types(self) -> list[int]:
        """At the first kick-off, assign the types that the coach has not. Return the changed players' indices."""
        params, changed = self._state.game.params, []
        self._default_type_indices = set()
        if not self._options["allow_mult_default_type"] and (params.nr_normal_halfs or params.nr_extra_halfs):
            changed = self._assign_free_types(self._options["pt_max"])
            self._default_type_indices = {
                index for index in self.indices if not self._state.players[index].type_assigned
            }
        self._type_use_counts = self._count_types_on_field()
        return changed

    def _assign_free_types(self, max_per_type: int) -> list[int]:
        """Assign the lowest free types, goalie first. A type is free until `max_per_type` players have it."""
        players, type_counts, changed = self._state.players, self._count_types_on_field(), []
        for index in sorted(self.indices, key=lambda index: not players[index].goalie):
            player = players[index]
            if not player.type_assigned or type_counts[player.type_id] > max_per_type:
                type_id = next(
                    (candidate for candidate in range(PLAYER_TYPE_COUNT) if type_counts[candidate] < max_per_type),
                    player.type_id,
                )
                type_counts[player.type_id] -= int(player.type_assigned)
                type_counts[type_id] += 1
                if type_id != player.type_id:
                    substitute_player(self._state, index, type_id)
                    changed.append(index)
        return changed

    def _count_types_on_field(self) -> Counter[int]:
        players = self._state.players
        return Counter(
            int(players[i].type_id) for i in self.indices if players[i].type_assigned or i in self._default_type_indices
        )
