"""Runs a coach for a transport: calls its hooks when the server's rules allow, and checks their results."""

import operator
import re
from collections.abc import Callable
from functools import partial

from soccerteam.agents.coach import Coach
from soccerteam.agents.coach_memory import CoachMemory
from soccerteam.agents.error_handler import ErrorHandler
from soccerteam.game.modes import LEFT, Mode
from soccerteam.protocol.global_view import GlobalView
from soccerteam.protocol.requests import SAY_TEXT_PATTERN


class CoachDriver:
    """Calls the hooks of `coach`. `error_handler` counts an error in one, under `label`, and the others still run."""

    def __init__(self, coach: Coach, error_handler: ErrorHandler, label: str) -> None:
        self.coach, self._error_handler, self._label = coach, error_handler, label
        self.needs_every_cycle = is_user_coach(type(coach))  # the default coach reads no estimate
        self._sent_text: str | None = None
        self._teammate_count = 0

    def run_cycle(self, global_view: GlobalView, is_decision_cycle: bool) -> list[str]:
        """Give the coach `global_view`, and return its commands, one per datagram; none unless `is_decision_cycle`."""
        steps: list[Callable[[], list[str] | None]] = []
        if self.needs_every_cycle:
            steps += partial(self.coach.match_memory.record_cycle, global_view), self.coach.observe_cycle
        if is_decision_cycle:
            steps.append(partial(self.coach.build_commands, global_view))
            if self.needs_every_cycle:
                steps += self._build_substitutions, self._build_freeform_message
        results = [self._error_handler.call_function(step, lambda: self._label) for step in steps]
        return [command for commands in results for command in commands or ()]

    def handle_rejection(self, reply: str) -> None:
        """Let a freeform message be sent again if the server's `reply` says that play had resumed."""
        if "cannot_say_freeform" in reply:
            self._sent_text = None
            self.coach.match_memory.freeform_count -= 1

    def _build_substitutions(self) -> list[str]:
        view = self.coach.view
        is_stoppage = view.mode not in (Mode.PLAY_ON, Mode.TIME_OVER) and view.mode < Mode.PENALTY_SETUP
        if not (is_stoppage and view.time > 0 and view.substitutions_left):
            return []
        choices = {
            operator.index(unum): operator.index(type_id) for unum, type_id in self.coach.choose_substitutions().items()
        }
        if len(choices) > view.substitutions_left:
            raise ValueError(
                f"choose_substitutions gave {len(choices)} players, but {view.substitutions_left} are left"
            )
        type_ids = self.coach.match_memory.list_available_types()
        for unum, type_id in choices.items():
            if unum not in [player.number for player in view.teammates]:
                raise ValueError(f"choose_substitutions gave the number {unum}, which is not on the pitch")
            if type_id not in type_ids:
                raise ValueError(f"choose_substitutions gave the type {type_id}, but only {type_ids} are available")
            type_ids.remove(type_id)
        return [f"(change_player_type {unum} {type_id})" for unum, type_id in choices.items()]

    def _build_freeform_message(self) -> list[str]:
        memory = self.coach.match_memory
        if len(memory.global_view.teammates) > self._teammate_count:  # a player who has just joined has not heard it
            self._sent_text, self._teammate_count = None, len(memory.global_view.teammates)
        if not memory.can_send_freeform() or (text := self.coach.compose_message()) in (None, self._sent_text):
            return []
        max_length = memory.limits["say_coach_msg_size"]
        if not (isinstance(text, str) and len(text) <= max_length and re.fullmatch(SAY_TEXT_PATTERN, text, re.ASCII)):
            raise ValueError(
                f"compose_message must return None or 1 to {max_length} letters, digits, spaces and ().+-*/?<>_, "
                f"got {text!r:.200}"
            )
        self._sent_text = text
        memory.freeform_count += 1
        return [f'(say (freeform "{text}"))']


def is_user_coach(coach_class: type[Coach] | None) -> bool:
    """Return whether `coach_class` is a subclass of `Coach`."""
    return coach_class not in (None, Coach)


def compile_coach_kernels(coach_class: type[Coach] | None) -> None:
    """Compile or load the kernel of the estimates, if a coach of `coach_class` needs it."""
    if is_user_coach(coach_class):
        CoachMemory(LEFT).record_cycle(GlobalView(0, 0j, [], []))
