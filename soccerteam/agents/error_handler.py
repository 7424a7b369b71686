"""Calling users' code so that an exception is logged and counted but does not stop the team."""

import logging
import traceback
from collections.abc import Callable
from typing import TypeVar

from soccerteam.core.signals import is_signal_exit

log = logging.getLogger(__name__)

T = TypeVar("T")


class ErrorHandler:
    """Catches, counts and logs exceptions. A traceback is logged once for each exception type and call path."""

    def __init__(self) -> None:
        self.error_count = 0
        self._logged_signatures: set[tuple[object, ...]] = set()

    def call_function(self, function: Callable[[], T], get_label: Callable[[], str]) -> T | None:
        """Return `function()`, or None if it raises or calls `sys.exit()`. `get_label()` names the agent in the log."""
        try:
            return function()
        except (Exception, SystemExit) as error:
            if is_signal_exit(error):
                raise
            self.error_count += 1
            signature = type(error), *((frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__))
            if signature not in self._logged_signatures:
                self._logged_signatures.add(signature)
                log.exception("%s plays on after this error, which is shown only once:", get_label())
            return None
