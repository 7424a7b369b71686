"""The criteria of each population, and the local fitness computed from their scores."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from cevop.checks import ROUNDING_TOLERANCE, to_real_array
from cevop.jit import kernel
from cevop.model import Floats, Integers
from soccerteam.core.errors import UserError
from soccerteam.core.imports import import_object
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.knowledge.plan import DEFENSIVE_KEEPER, OFFENSIVE_KEEPER
from soccerteam.planning.batch import Batch
from soccerteam.planning.genome import POPULATIONS
from soccerteam.planning.settings import PlannerSettings
from soccerteam.planning.thesis import criteria, team_criteria


class CriterionError(UserError, ValueError):
    """A criterion is declared incorrectly or returned an invalid score."""


@dataclass(frozen=True)
class Criterion:
    """A named scoring function that contributes to the fitness of one population."""

    name: str
    population: str  # one of POPULATIONS
    score: Callable[[Batch], Floats]  # per batch row: from 0 to 1 (satisfied), or NaN if not applicable
    at_penalty: bool = False  # whether it still applies with only the taker and one goalkeeper in play
    checks_range: bool = False  # reject negative and infinite scores; the built-in criteria rely on clamping instead

    def __post_init__(self) -> None:
        _check_population(self.population)
        if not callable(self.score):
            raise CriterionError(f"the score of the criterion {self.name} must be a function, not {self.score!r}")

    def compute_scores(self, batch: Batch) -> Floats:
        """Return one validated score for each row of `batch`."""
        result = self.score(batch)
        try:
            scores = to_real_array("its result", result, (len(batch.rollout_steps),))
        except ValueError as error:
            raise CriterionError(f"the criterion {self.name} must return one score per batch row: {error}") from error
        if self.checks_range and len(invalid := scores[(scores < -ROUNDING_TOLERANCE) | (scores == math.inf)]):
            raise CriterionError(
                f"the criterion {self.name} returned {invalid[0]}; a score must be finite and at least 0, or NaN"
            )
        return scores


def _check_population(population: object) -> None:
    if population not in POPULATIONS:
        raise CriterionError(f"a criterion's population must be one of {', '.join(POPULATIONS)}, not {population!r}")


def criterion(population: str, at_penalty: bool = False) -> Callable[[Callable[[Batch], Floats]], Criterion]:
    """Return a decorator that turns a scoring function into a `Criterion` of `population`, with the same name.

    The criterion is skipped in a shoot-out unless `at_penalty` is true.
    """
    _check_population(population)
    return lambda score: Criterion(score.__name__, population, score, at_penalty, checks_range=True)


def import_criterion(reference: str) -> Criterion:
    """Import the criterion that `reference` names as MODULE:NAME. Raise UserError if it is not a `Criterion`."""
    imported = import_object(reference)
    if not isinstance(imported, Criterion):
        raise UserError(f'{reference} is not a criterion: put a line such as @criterion("offensive_players") above it')
    return imported


def _create_move_in_field(population: str, slots: range) -> Criterion:
    return Criterion("move_in_field", population, partial(criteria.score_move_in_field, slots=slots), at_penalty=True)


def _create_focus_ball(population: str, keeper_slot: int) -> Criterion:
    score = partial(criteria.score_focus_ball, keeper_slot=keeper_slot)
    return Criterion("focus_ball", population, score, at_penalty=keeper_slot == DEFENSIVE_KEEPER)


MANDATORY_CRITERIA = (
    _create_move_in_field("offensive_keeper", range(1)),
    _create_move_in_field("offensive_players", range(1, TEAM_SIZE)),
    _create_move_in_field("defensive_keeper", range(TEAM_SIZE, TEAM_SIZE + 1)),
    _create_move_in_field("defensive_players", range(TEAM_SIZE + 1, PLAYER_COUNT)),
)
OPTIONAL_CRITERIA = (
    _create_focus_ball("offensive_keeper", OFFENSIVE_KEEPER),
    Criterion("distance_team_goal", "offensive_players", criteria.score_distance_team_goal, at_penalty=True),
    Criterion("density_around_ball", "offensive_players", criteria.score_density_around_ball),
    Criterion("pass_distance", "offensive_players", team_criteria.score_pass_distance),
    Criterion("ball_goal_located", "offensive_players", team_criteria.score_ball_goal_located),
    _create_focus_ball("defensive_keeper", DEFENSIVE_KEEPER),
    Criterion("cover_closest", "defensive_players", criteria.score_cover_closest),
    Criterion("cover_goal", "defensive_players", team_criteria.score_cover_goal),
    Criterion("cover_back_field", "defensive_players", team_criteria.score_cover_back_field),
)


def get_enabled_criteria(settings: PlannerSettings) -> list[Criterion]:
    """Return the mandatory criteria and the optional ones that `settings` enables."""
    return [
        *MANDATORY_CRITERIA,
        *(criterion for criterion in OPTIONAL_CRITERIA if getattr(settings.criteria, criterion.name).enabled),
    ]


class FitnessEvaluator:
    """Evaluates batches by the `criteria` of one run."""

    def __init__(self, criteria: Sequence[Criterion]) -> None:
        self.criteria = criteria
        self._population_indices = np.array([POPULATIONS.index(criterion.population) for criterion in criteria])

    def compute_scores(self, batch: Batch) -> Floats:
        """Return [criterion, candidate] scores of `batch`, averaged over the steps where the criterion applies."""
        count = len(batch.rollout_steps)
        values = np.empty((len(self.criteria), count))
        for row, criterion in enumerate(self.criteria):
            values[row] = criterion.compute_scores(batch)
        scores = np.empty((len(self.criteria), count // batch.settings.steps))
        _average_over_steps(values.ravel(), scores.ravel())
        return scores

    def compute_named_scores(self, batch: Batch) -> dict[tuple[str, str], float]:
        """Return the scores of the first candidate in `batch`, keyed by (population, criterion name)."""
        names = [(criterion.population, criterion.name) for criterion in self.criteria]
        return dict(zip(names, self.compute_scores(batch)[:, 0].tolist(), strict=True))

    def compute_local_fitness(self, batch: Batch) -> Floats:
        """Return [population, candidate] fitness of `batch`: the unweighted mean of the population's criteria."""
        scores = self.compute_scores(batch)
        means = np.zeros((len(POPULATIONS), scores.shape[1]))
        _average_by_population(scores, self._population_indices, means)
        return means


@kernel
def _average_by_population(scores: Floats, population_indices: Integers, means: Floats) -> None:
    for population in range(len(means)):
        count = 0
        for criterion_index in range(len(population_indices)):
            if population_indices[criterion_index] == population:
                count += 1
                for row in range(means.shape[1]):
                    means[population, row] += scores[criterion_index, row]
        for row in range(means.shape[1]):
            means[population, row] /= max(1, count)


@kernel
def _average_over_steps(values: Floats, means: Floats) -> None:
    step_count = len(values) // len(means)
    for row in range(len(means)):
        total, count = 0.0, 0
        for index in range(row * step_count, (row + 1) * step_count):
            if not math.isnan(values[index]):
                total, count = total + min(max(values[index], 0.0), 1.0), count + 1
        means[row] = total / count if count else 1.0
