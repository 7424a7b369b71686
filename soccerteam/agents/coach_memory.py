"""What a coach has seen and heard: the latest global view, cards, substitutions, and the server's limits."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from soccerteam.agents.coach_estimates import PlayerEstimate, PlayerMotion, update_estimates
from soccerteam.core.records import allocate, as_numpy, get_dtype, new
from soccerteam.game.modes import Mode
from soccerteam.game.params import PLAYER_TYPE_COUNT, Game, get_half_cycles
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.protocol.global_view import GlobalView
from soccerteam.protocol.parameters import PLAYER_DEFAULTS, SERVER_DEFAULTS
from soccerteam.protocol.percept import RefereeAnnouncements, RefereeMessage

LIMIT_NAMES = (
    "subs_max",
    "pt_max",
    "say_coach_cnt_max",
    "say_coach_msg_size",
    "freeform_wait_period",
    "freeform_send_period",
)
FREEFORM_MARGIN = 2  # cycles at each end of a window in play_on, in which a message might arrive outside it
UNSEEN_MOTION = (False, 0j, 0j, 0.0)


class CoachMemory:
    """The state behind the view of the coach of `side`. Player indices are unum - 1, plus 11 for an opponent."""

    def __init__(self, side: int) -> None:
        self.side, self.game, self.announced = side, new(Game), new(RefereeAnnouncements)
        self.global_view = GlobalView(0, 0j, [], [])
        self.estimates = allocate(PlayerEstimate, PLAYER_COUNT)
        self.booked_indices: set[int] = set()
        self.sent_off_indices: set[int] = set()
        self.limits = {name: int({**SERVER_DEFAULTS, **PLAYER_DEFAULTS}[name]) for name in LIMIT_NAMES}
        self.substitution_count = self.freeform_count = 0
        self._replaced_types = Counter[int]()  # since the kick-off; a type that has played cannot return
        self._last_stoppage_time = 0

    def record_cycle(self, global_view: GlobalView) -> None:
        """Update the estimates with `global_view`, which must be that of the next cycle."""
        self.global_view, mode = global_view, int(self.announced.mode)
        if mode != Mode.PLAY_ON:
            self._last_stoppage_time = global_view.time
        rows = [UNSEEN_MOTION] * PLAYER_COUNT
        for first_index, players in ((0, global_view.teammates), (TEAM_SIZE, global_view.opponents)):
            for player in players:
                rows[first_index + player.unum - 1] = (True, player.pos, player.vel, player.body)
        update_estimates(self.game, self.estimates, np.array(rows, get_dtype(PlayerMotion)), global_view.time, mode)

    def record_card(self, message: int, side: int, unum: int) -> None:
        """Record the referee's `message` about `unum` of `side`, if it is a card."""
        if message in (RefereeMessage.YELLOW_CARD, RefereeMessage.RED_CARD) and 1 <= unum <= TEAM_SIZE:
            indices = self.booked_indices if message == RefereeMessage.YELLOW_CARD else self.sent_off_indices
            indices.add(int(unum) - 1 + TEAM_SIZE * int(side != self.side))

    def record_substitution(self, unum: int, type_id: int | None) -> None:
        """Record that our `unum` now has `type_id`; or, for None, that the opponents' `unum` has changed its type."""
        index = unum - 1 + TEAM_SIZE * (type_id is None)
        if type_id is not None and self.global_view.time > 0:
            self.substitution_count += 1
            self._replaced_types[self.get_own_type(index)] += 1
        self.booked_indices.discard(index)
        self.estimates[index] = (
            new(PlayerEstimate) if type_id is None else new(PlayerEstimate, type_id=type_id, is_type_announced=True)
        )

    def set_limits(self, values: Mapping[str, str]) -> None:
        """Take the LIMIT_NAMES among the `values` of a `server_param` or `player_param` message."""
        self.limits |= {name: int(values[name]) for name in LIMIT_NAMES if name in values}

    def get_own_type(self, index: int) -> int:
        """Return the type id of the teammate at `index`. A player whose type was never announced has type 0."""
        estimate = as_numpy(self.estimates)[index]
        return int(estimate["type_id"]) if estimate["is_type_announced"] else 0

    def list_available_types(self) -> list[int]:
        """Return the ids of the types that a substitute may have."""
        use_counts = self._replaced_types + Counter(map(self.get_own_type, range(TEAM_SIZE)))
        return [type_id for type_id in range(PLAYER_TYPE_COUNT) if use_counts[type_id] < self.limits["pt_max"]]

    def can_send_freeform(self) -> bool:
        """Return whether the server accepts a freeform message now."""
        limits, time, params = self.limits, self.global_view.time, self.game.params
        quota_count = 1 + time // max(1, get_half_cycles(params) * params.nr_normal_halfs)
        window, offset = divmod(time - self._last_stoppage_time, max(1, limits["freeform_wait_period"]))
        is_in_window = window > 0 and FREEFORM_MARGIN <= offset < limits["freeform_send_period"] - FREEFORM_MARGIN
        has_quota = not 0 <= limits["say_coach_cnt_max"] * quota_count <= self.freeform_count
        return has_quota and (self.announced.mode != Mode.PLAY_ON or is_in_window)
