"""The queue of an online coach's messages to the players, and their quotas. Used both in process and over UDP."""

from collections import Counter, deque

from soccerteam.game.modes import Mode
from soccerteam.game.params import get_half_cycles
from soccerteam.protocol.clang_grammar import ClangMessage, parse_coach_say
from soccerteam.protocol.parameters import SERVER_DEFAULTS, ParameterValues
from soccerteam.simulator.errors import CommandRejectedError
from soccerteam.simulator.state import SimulatorState

# message kind -> its name in the `clang_*_win` options
QUOTA_NAMES = {"meta": "meta", "info": "info", "advice": "advice", "define": "define", "delete": "del", "rule": "rule"}


class CoachMessageQueue:
    """One team's pending coach messages. The queue outlives the coach's connection."""

    def __init__(self, state: SimulatorState, options: ParameterValues = SERVER_DEFAULTS) -> None:
        self._state, self._params, self._options = state, state.game.params, options
        self._pending: deque[tuple[int, ClangMessage]] = deque()  # with the cycle of arrival
        self._message_counts = Counter[tuple[int, str]]()  # by window and kind
        self._freeform_count = 0

    def enqueue_message(self, command: str) -> bool:
        """Queue `command`, a complete (say ...), or raise `CommandRejectedError`.

        Return False if it parses but is neither forwarded nor acknowledged.
        """
        message = parse_coach_say(command, self._options["say_coach_msg_size"])
        if message is None:
            raise CommandRejectedError("(error could_not_parse_say)")
        if message.message_type == "unsupported_clang":
            return False
        if message.message_type == "freeform":
            self._consume_freeform_quota()
        elif self._state.mode == Mode.PLAY_ON:
            self._consume_quota(QUOTA_NAMES[message.message_type])
        self._pending.append((self._state.time, message))
        return True

    def pop_due_messages(self) -> list[ClangMessage]:
        """Remove and return the messages to deliver at the start of a step.

        In play_on a message is delayed by `clang_mess_delay` cycles; any other mode releases all messages.
        """
        state, pending, due_messages = self._state, self._pending, []
        while pending and (state.mode != Mode.PLAY_ON or state.time - pending[0][0] >= self._params.clang_mess_delay):
            due_messages.append(pending.popleft()[1])
        return due_messages

    def _consume_quota(self, kind: str) -> None:
        """Count a message of `kind` in the current window, which closes as the step after its last cycle begins."""
        window = (self._state.time - (self._state.stoppage == 0)) // max(1, self._params.clang_win_size)
        if self._message_counts[window, kind] >= self._options[f"clang_{kind}_win"]:
            raise CommandRejectedError(f"(error said_too_many_{kind}_messages)")
        self._message_counts[window, kind] += 1

    def _consume_freeform_quota(self) -> None:
        """Count a freeform message.

        In play_on it is allowed only for `freeform_send_period` cycles after each uninterrupted `freeform_wait_period`.
        """
        state, options = self._state, self._options
        play_on_cycles, wait_period = state.time - state.referee.play_on_since, options["freeform_wait_period"]
        if state.mode == Mode.PLAY_ON and not (
            play_on_cycles > wait_period and play_on_cycles % wait_period < options["freeform_send_period"]
        ):
            raise CommandRejectedError("(error cannot_say_freeform_while_playon)")
        normal_time = get_half_cycles(self._params) * self._params.nr_normal_halfs
        quota_count = 1 + (state.time // normal_time if normal_time > 0 else 0)
        if 0 <= options["say_coach_cnt_max"] * quota_count <= self._freeform_count:
            raise CommandRejectedError("(error said_too_many_freeform_messages)")
        self._freeform_count += 1
