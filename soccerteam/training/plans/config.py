"""The configuration of a training run, and its identity."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from soccerteam.agents.team import Team
from soccerteam.core.identity import describe_settings
from soccerteam.matches.entrant_identity import describe_entrant
from soccerteam.matches.entrants import Entrant, StartScript
from soccerteam.matches.series import describe_official_server
from soccerteam.planning.settings import PlannerSettings
from soccerteam.protocol.option_syntax import expand_options


@dataclass(frozen=True)
class TrainingConfig:
    """The parameters of a plan training run."""

    team: Team  # with the initial plans
    opponent: Entrant
    settings: PlannerSettings  # the planner's
    seed: int
    matches_per_round: int
    constellations_per_round: int  # new ones to plan for
    max_test_matches: int
    max_failed_tests: int  # consecutive failed tests that count as saturation (`--patience`)
    server: Literal["embedded", "rcssserver"] = "embedded"  # used if the opponent is a start script or a league team
    options: Sequence[str] = ()

    def describe_identity(self) -> dict[str, str]:
        """Return the values that must be unchanged to resume. `max_failed_tests` only affects when the run stops."""
        uses_official_server = self.server == "rcssserver" and isinstance(self.opponent, StartScript)
        return {
            "seed": str(self.seed),
            "--matches": str(self.matches_per_round),
            "--constellations": str(self.constellations_per_round),
            "--longest-test": str(self.max_test_matches),
            "--server": self.server,
            "set of options": " ".join(expand_options(self.options)),
            **(describe_official_server() if uses_official_server else {}),
            **describe_settings("planner setting", self.settings),
            **describe_entrant("team", self.team),
            **describe_entrant("opponent", self.opponent),
        }
