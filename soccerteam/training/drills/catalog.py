"""The catalog of drills, and running one to a mean with a confidence interval."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cevop.model import Floats
from soccerteam.agents.agent import Player
from soccerteam.agents.team import Team
from soccerteam.analysis.confidence import compute_clustered_margin, compute_margin
from soccerteam.core.errors import UserError
from soccerteam.game.modes import LEFT, RIGHT
from soccerteam.matches.entrants import make_names_unique
from soccerteam.matches.flags import format_hook_flags
from soccerteam.training.drills import endgames
from soccerteam.training.drills import skills as skill_drills
from soccerteam.training.drills import team as team_drills
from soccerteam.training.drills.match import monitor_drill
from soccerteam.training.hooks import prepare_hooks

MAXIMISE, MINIMISE = 1, -1


class Drill(NamedTuple):
    """A trial generator and its objective. The generator's docstring is the description that users see."""

    generate_trials: Callable[[Team, Team, int], skill_drills.TrialValues]
    objective_sign: int  # MAXIMISE or MINIMISE
    default_trial_count: int  # chosen to take a few seconds
    replaces_player_class: bool = False


class DrillSamples(NamedTuple):
    """The raw values of one drill run, and the flags of any hook errors."""

    values: Floats  # by trial
    scene_indices: list[int]  # by trial
    flags: list[str]


class DrillResult(NamedTuple):
    """The summary of one drill run. The field names are the keys of `drill --json`."""

    drill: str
    meaning: str  # the drill's description
    mean: float
    margin: float  # half-width of the 95% confidence interval
    trials: int  # trial count
    flags: list[str]  # errors in hooks: `mean` includes the default decisions that replaced them
    notes: list[str]  # limits of `mean` or `margin` that are not errors


DRILLS = {
    "intercept": Drill(skill_drills.measure_intercept, MAXIMISE, 300, replaces_player_class=True),
    "kick": Drill(skill_drills.measure_kick, MAXIMISE, 300, replaces_player_class=True),
    "dribble": Drill(skill_drills.measure_dribble, MAXIMISE, 50),
    "holding": Drill(skill_drills.measure_holding, MAXIMISE, 100, replaces_player_class=True),
    "shooting": Drill(skill_drills.measure_shooting, MAXIMISE, 200),
    "goalkeeper": Drill(skill_drills.measure_goalkeeper, MAXIMISE, 200),
    "blocking": Drill(skill_drills.measure_blocking, MAXIMISE, 100),
    "shootout": Drill(skill_drills.measure_shootout, MAXIMISE, 40),
    "localise": Drill(team_drills.measure_localisation, MINIMISE, 100),
    "tracking": Drill(team_drills.measure_ball_tracking, MINIMISE, 1000),
    "gaze": Drill(team_drills.measure_view_control, MINIMISE, 100),
    "offside": Drill(team_drills.measure_offside_line, MINIMISE, 100),
    "passing": Drill(team_drills.measure_passing, MAXIMISE, 200),
    "speech": Drill(team_drills.measure_communication, MINIMISE, 100),
    "unmarking": Drill(team_drills.measure_unmarking, MAXIMISE, 200),
    "formation": Drill(team_drills.measure_formation, MINIMISE, 100),
    "marking": Drill(team_drills.measure_marking, MINIMISE, 100),
    "tackling": Drill(team_drills.measure_tackling, MAXIMISE, 30),
    "pressing": Drill(team_drills.measure_pressing, MINIMISE, 100),
    "attack": Drill(team_drills.measure_attack, MAXIMISE, 60),
    "set-plays": Drill(team_drills.measure_set_plays, MAXIMISE, 60),
    "episodes": Drill(team_drills.measure_episodes, MAXIMISE, 60),
    "stamina": Drill(team_drills.measure_stamina, MAXIMISE, 50),
    "leading": Drill(endgames.measure_leading, MAXIMISE, 10),
    "trailing": Drill(endgames.measure_trailing, MAXIMISE, 10),
}


def find_drill(name: str) -> Drill:
    """Return the drill called `name`. Raise UserError if there is none."""
    if name not in DRILLS:
        raise UserError(f"unknown drill {name!r}; expected one of {', '.join(DRILLS)}")
    return DRILLS[name]


def collect_samples(name: str, team: Team, opponent: Team, seed: int, trial_count: int) -> DrillSamples:
    """Run `trial_count` trials of the drill `name`, with `team` against `opponent`."""
    values, scene_indices = [], []
    with prepare_hooks(seed), monitor_drill(name) as monitor:
        for value in itertools.islice(find_drill(name).generate_trials(team, opponent, seed), trial_count):
            values.append(value)
            scene_indices.append(monitor.scene_index)
            monitor.cycles_since_trial = 0
    if len(values) < trial_count:
        raise UserError(f"drill {name}: ended after {len(values)} trials, expected {trial_count}")
    error_counts = monitor.count_hook_errors()
    team_names = [entrant.name for entrant in make_names_unique(team, opponent)]
    flags = format_hook_flags(team_names, (error_counts[LEFT], error_counts[RIGHT]))
    return DrillSamples(np.array(values, float), scene_indices, flags)


def run_drill(name: str, team: Team, opponent: Team, seed: int, trial_count: int | None = None) -> DrillResult:
    """Run the drill `name` and summarise it. Hook errors do not stop it: check the result's `flags`."""
    drill, notes = find_drill(name), []
    values, scene_indices, flags = collect_samples(name, team, opponent, seed, trial_count or drill.default_trial_count)
    if scene_indices[0] == scene_indices[-1]:
        margin = compute_margin(values)
        notes.append("all trials come from one scene, so the interval is too narrow; run more trials")
    else:
        margin = compute_clustered_margin(values, scene_indices)
    if drill.replaces_player_class and team.player is not Player:
        notes.append(f"{team.player.__name__} is not used: this drill sets the player's intent itself")
    return DrillResult(
        name, drill.generate_trials.__doc__ or "", float(values.mean()), margin, len(values), flags, notes
    )
