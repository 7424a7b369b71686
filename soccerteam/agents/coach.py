"""The online coach: assigns player types, and sends teamDistribution within the CLang quotas. It has no socket."""

import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from soccerteam.agents.coach_memory import CoachMemory
from soccerteam.agents.coach_view import CoachView
from soccerteam.agents.config import CoachRule, RuleCondition
from soccerteam.formation.distribution import MAX_DISTRIBUTION_RULES
from soccerteam.game.modes import Mode
from soccerteam.game.params import PLAYER_TYPE_COUNT, Game, PlayerType, get_half_cycles, get_period_end
from soccerteam.game.physics import (
    compute_inertia_factor,
    compute_real_speed_max,
    get_kickable_area,
    get_reliable_catch_length,
)
from soccerteam.game.pitch import TEAM_SIZE, THIRD_X
from soccerteam.protocol.clang import ANY, Advice, format_advice
from soccerteam.protocol.global_view import GlobalView
from soccerteam.protocol.percept import OURS, THEIRS, RefereeAnnouncements

if TYPE_CHECKING:
    from soccerteam.scouting.coach_advice import ScoutingAdviser

TYPE_ASSIGNMENT_ORDER = (11, 2, 3, 10, 9, 4, 5, 6, 7, 8)  # unums; speed matters most at the two offside lines
DISTRIBUTION_DECAY = 0.97  # per update of the moving average of the opponents' distribution
LINE_DISTANCE_THRESHOLD = 7.0  # metres along x from the ball, beyond which an opponent counts as back or front
DEFAULT_ADVICE = Advice(4, 3, 3)
MESSAGE_TYPES = ("advice", "info")  # CLang message types, each with its own quota


class CoachContext(NamedTuple):
    """The values against which the coach evaluates its part of a rule's condition."""

    time: int  # cycles
    half: int  # from 1
    cycles_left: int
    lead: int  # our goals minus theirs
    their_back: int  # opponents in their back line
    their_front: int  # opponents in their front line


class Coach:
    """The online coach of `side`, which follows `rules`.

    Its hooks read `self.view`: `choose_types`, `advise`, `choose_marks`, `choose_substitutions`, `compose_message` and
    `observe_cycle`. Override any of them.
    """

    def __init__(self, rules: Sequence[CoachRule], side: int) -> None:
        self.rules, self.side = rules, side
        self.match_memory = CoachMemory(side)  # updated by the caller
        self.view = CoachView(self.match_memory)
        self.their_back, self.their_front = 4.0, 3.0
        self.scouting_report: ScoutingAdviser | None = None  # set by the caller if scouting is enabled
        self._half_cycles = self._normal_time_cycles = self._period_end = 0  # cached for each period
        self._assigned_unums: set[int] = set()
        self._sent_advice: list[Advice] = []
        self._sent_marks: dict[int, int] = {}
        self._last_used_windows: dict[str, int] = {}  # the last CLang window in which each message type was sent

    @property
    def game(self) -> Game:
        """The server parameters and player types."""
        return self.match_memory.game

    @property
    def announced(self) -> RefereeAnnouncements:
        """The play mode and the score."""
        return self.match_memory.announced

    def choose_types(self) -> list[int]:
        """Return a distinct player type id for each role: the goalie first, then unums 2 to 11."""
        types = self.game.types
        goalie_type = max(range(PLAYER_TYPE_COUNT), key=lambda type_id: self._score_goalie_type(types[type_id]))
        ranked_types = sorted(
            set(range(PLAYER_TYPE_COUNT)) - {goalie_type},
            key=lambda type_id: -self._score_outfield_type(types[type_id]),
        )
        return [goalie_type] + [ranked_types[TYPE_ASSIGNMENT_ORDER.index(unum)] for unum in range(2, TEAM_SIZE + 1)]

    def advise(self, time: int) -> list[Advice]:
        """Return the distribution rules for cycle `time`. Each player applies the first whose condition is met."""
        context = self._build_context(time)
        rules = [rule for rule in self.rules if _is_condition_met(rule.when, context)]
        base_advice = next(
            (
                Advice(*rule.distribution, rule.relative)
                for rule in rules
                if rule.distribution and _applies_to_all_situations(rule)
            ),
            DEFAULT_ADVICE,
        )
        advice = []
        for rule in rules:
            distribution = rule.distribution or _shift_distribution(base_advice, rule.shift or (0, 0, 0))
            advice.append(Advice(*distribution, rule.relative, *_encode_player_condition(rule.when)))
            if _applies_to_all_situations(rule):
                break
        return advice or [DEFAULT_ADVICE]

    def choose_marks(self) -> Mapping[int, int]:
        """Return, by our unum, the opponent's unum that the player should prefer to mark."""
        return self.scouting_report.marks if self.scouting_report else {}

    def choose_substitutions(self) -> Mapping[int, int]:
        """Return the new type id for each unum to replace. It is called in stoppages, while substitutions are left."""
        return {}

    def compose_message(self) -> str | None:
        """Return a freeform text for the players' `view.coach_message`, or None. It is sent if it has changed.

        It is called only when the server accepts one: in stoppages, and briefly after each 600 cycles of open play.
        """
        return None

    def observe_cycle(self) -> None:
        """Keep statistics of your own. It is called in every cycle, and the other hooks at most in every tenth."""

    def build_commands(self, global_view: GlobalView) -> list[str]:
        """Return the commands for the line-up and the advice in response to `global_view`, one per datagram."""
        self._update_opponent_distribution(self._apply_forecast(global_view))
        advice, marks = self.advise(global_view.time), dict(self.choose_marks())
        _check_advice(advice, marks)
        commands = self._assign_player_types(global_view) if global_view.time == 0 else []
        # A change of marks alone never uses a window's last message: a goal may require another distribution.
        message_types = (
            MESSAGE_TYPES
            if commands or advice != self._sent_advice
            else MESSAGE_TYPES[:1]
            if marks != self._sent_marks
            else ()
        )
        if message_types and (message_type := self._reserve_message_quota(global_view.time, message_types)):
            self._sent_advice, self._sent_marks = advice, marks
            commands.append(format_advice(message_type, advice, marks))
        return commands

    def _apply_forecast(self, global_view: GlobalView) -> GlobalView:
        if self.scouting_report is None:
            return global_view
        return self.scouting_report.forecast_overview(
            global_view, self.announced.mode == Mode.PLAY_ON, self._build_context(global_view.time).lead
        )

    def _compute_reach_speed(self, player_type: PlayerType, cycles: int) -> float:
        """Return the distance that `player_type` reaches from rest in `cycles`, kickable area included, per cycle."""
        params, decay = self.game.params, player_type.player_decay
        run_distance = compute_real_speed_max(params, player_type, player_type.effort_max) * (
            cycles - decay * compute_inertia_factor(decay, cycles)
        )
        return (run_distance + get_kickable_area(params, player_type)) / cycles

    def _score_outfield_type(self, player_type: PlayerType) -> float:
        sustained_speed = (
            player_type.stamina_inc_max
            * player_type.dash_power_rate
            * player_type.effort_max
            / (1.0 - player_type.player_decay)
        )
        return (
            self._compute_reach_speed(player_type, 4)
            + 2.0 * self._compute_reach_speed(player_type, 15)
            + 0.7 * sustained_speed
        )

    def _score_goalie_type(self, player_type: PlayerType) -> float:
        return self._compute_reach_speed(player_type, 3) + get_reliable_catch_length(self.game.params, player_type)

    def _assign_player_types(self, global_view: GlobalView) -> list[str]:
        new_players = [player for player in global_view.teammates if player.unum not in self._assigned_unums]
        if not new_players:
            return []
        self._assigned_unums.update(player.unum for player in new_players)
        goalie_unum = next((player.unum for player in global_view.teammates if player.goalie), 1)
        roles = {player.unum: {goalie_unum: 1, 1: goalie_unum}.get(player.unum, player.unum) for player in new_players}
        type_ids = self.choose_types()
        return [f"(change_player_type {unum} {type_ids[role - 1]})" for unum, role in roles.items()]

    def _update_opponent_distribution(self, global_view: GlobalView) -> None:
        if self.announced.mode == Mode.PLAY_ON and abs(global_view.ball.real) < THIRD_X:
            forward_offsets = [
                (global_view.ball - player.pos).real * self.side
                for player in global_view.opponents
                if not player.goalie
            ]
            self.their_back += (1.0 - DISTRIBUTION_DECAY) * (
                sum(x < -LINE_DISTANCE_THRESHOLD for x in forward_offsets) - self.their_back
            )
            self.their_front += (1.0 - DISTRIBUTION_DECAY) * (
                sum(x > LINE_DISTANCE_THRESHOLD for x in forward_offsets) - self.their_front
            )

    def _build_context(self, time: int) -> CoachContext:
        if time >= self._period_end:
            params = self.game.params
            self._half_cycles = max(1, get_half_cycles(params))
            self._period_end = get_period_end(params, time) * (time > 0)
            self._normal_time_cycles = self._half_cycles * int(params.nr_normal_halfs)
        half = min(time, self._normal_time_cycles) // self._half_cycles + 1
        cycles_left = max(self._normal_time_cycles, self._period_end) - time
        return CoachContext(time, half, cycles_left, self.view.lead, round(self.their_back), round(self.their_front))

    def _reserve_message_quota(self, time: int, message_types: Sequence[str]) -> str | None:
        """Reserve and return one of `message_types` that has quota left at `time`, or return None.

        The quota is applied in every play mode, since play may resume before the server reads the message.
        """
        if time == 0:
            return "advice"
        window_size = max(1, self.game.params.clang_win_size)
        window, window_offset = divmod(time, window_size)
        if 2 <= window_offset < window_size - 2:  # nearer a boundary, it might count against the adjacent window
            for message_type in message_types:
                if self._last_used_windows.get(message_type) != window:
                    self._last_used_windows[message_type] = window
                    return message_type
        return None


def _check_advice(advice: list[Advice], marks: dict[int, int]) -> None:
    """Raise ValueError for what the players would silently ignore."""
    if len(advice) > MAX_DISTRIBUTION_RULES:
        raise ValueError(f"advise must return at most {MAX_DISTRIBUTION_RULES} entries, got {len(advice)}")
    for entry in advice:
        if not isinstance(entry, Advice) or sum(entry[:3]) != TEAM_SIZE - 1 or min(entry[:3]) < 0:
            raise ValueError(f"advise must return Advice whose lines add up to {TEAM_SIZE - 1}, got {entry!r}")
    if not all(unum in range(1, TEAM_SIZE + 1) for unum in (*marks, *marks.values())):
        raise ValueError(f"choose_marks must map unums to unums, from 1 to {TEAM_SIZE}, got {marks}")


def _is_condition_met(condition: RuleCondition, context: CoachContext) -> bool:
    return not (
        condition.half not in (None, context.half)
        or (condition.lead_at_least is not None and context.lead < condition.lead_at_least)
        or (condition.lead_at_most is not None and context.lead > condition.lead_at_most)
        or (condition.cycles_left_at_most is not None and context.cycles_left > condition.cycles_left_at_most)
        or context.time < (condition.time_at_least or 0)
        or context.their_back < (condition.their_back_at_least or 0)
        or context.their_front < (condition.their_front_at_least or 0)
    )


def _applies_to_all_situations(rule: CoachRule) -> bool:
    return _encode_player_condition(rule.when) == (ANY, ANY, ANY)


@functools.cache
def _encode_player_condition(condition: RuleCondition) -> tuple[int, int, int]:
    """Return the restart, side and area fields of an `Advice` for `condition`."""
    restart, side = ANY, {"ours": OURS, "theirs": THEIRS, None: ANY}[condition.possession]
    if condition.restart:
        side_prefix, _, mode_name = condition.restart.partition("_")
        restart, side = Mode[mode_name.upper()], OURS if side_prefix == "our" else THEIRS
    return restart, side, ("back", "middle", "front").index(condition.ball) if condition.ball else ANY


def _shift_distribution(base_advice: Advice, shift: tuple[int, int, int]) -> tuple[int, int, int]:
    """Return `base_advice`'s distribution plus `shift`. Back and front are clamped; the middle gets the remainder."""
    back = min(max(0, base_advice.back + shift[0]), 10)
    front = min(max(0, base_advice.front + shift[2]), 10 - back)
    return back, 10 - back - front, front
