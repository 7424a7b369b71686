"""A user's field evaluator: the batch of candidates that it is given, and its compilation with numba."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
import numpy.typing as npt
from numba.core.errors import NumbaError
from numba.extending import is_jitted

from cevop.jit import kernel
from soccerteam.agents.agent import Agent
from soccerteam.agents.evaluator_loop import EVALUATOR_SIGNATURE, call_for_each_candidate, get_address
from soccerteam.agents.field_selection import Column
from soccerteam.core.errors import UserError
from soccerteam.core.records import Array, allocate, as_numpy, new
from soccerteam.strategies.config import FieldEvaluatorConfig
from soccerteam.strategies.evaluation.field_evaluator import evaluate_state
from soccerteam.strategies.state import Candidate
from soccerteam.world.world_model import WorldModel

Floats = npt.NDArray[np.float64]
Evaluator = Callable[[WorldModel, FieldEvaluatorConfig, Candidate], float]


class CandidateBatch:
    """The candidates of one stage of the on-ball search, as arrays with one entry each. Each read returns a copy."""

    def __init__(self, world: WorldModel, config: FieldEvaluatorConfig, records: Column) -> None:
        self._world, self._config, self._records = world, config, records

    def __len__(self) -> int:
        return len(self._records)

    @property
    def kind(self) -> npt.NDArray[np.int64]:
        """The `ActionKind` of each candidate."""
        return self._records["kind"].copy()

    @property
    def receiver(self) -> npt.NDArray[np.int64]:
        """The unum of the receiver of a pass, and otherwise 0."""
        return self._records["receiver"].copy()

    @property
    def target(self) -> npt.NDArray[np.complex128]:
        """Where the ball is next touched, or crosses the goal line."""
        return self._records["target"].copy()

    @property
    def speed(self) -> Floats:
        """The ball's initial speed, in metres per cycle."""
        return self._records["speed"].copy()

    @property
    def cycles(self) -> npt.NDArray[np.int64]:
        """The cycles until the state that is evaluated."""
        return self._records["cycles"].copy()

    @property
    def probability(self) -> Floats:
        """The probability of success. The search multiplies the evaluator's value by it."""
        return self._records["probability"].copy()

    @property
    def state_value(self) -> Floats:
        """The built-in evaluator's value, in goals."""
        return self._records["state_value"].copy()

    def evaluate_states(self, points: npt.ArrayLike, cycles: npt.ArrayLike) -> Floats:
        """Return the built-in value of a teammate having the ball at `points` after `cycles`, which are broadcast."""
        point_array, cycle_array = np.broadcast_arrays(np.asarray(points, np.complex128), np.asarray(cycles, np.int64))
        if not np.isfinite(point_array).all():
            raise ValueError(f"points must be finite, got {points!r}")
        values = np.empty(point_array.size)
        _evaluate_states(self._world, self._config, point_array.flatten(), cycle_array.flatten(), values)
        return values.reshape(point_array.shape)


@kernel
def _evaluate_states(
    world: WorldModel,
    config: FieldEvaluatorConfig,
    points: npt.NDArray[np.complex128],
    cycles: npt.NDArray[np.int64],
    values: Floats,
) -> None:
    for i in range(len(points)):
        values[i] = evaluate_state(world, config, points[i], cycles[i])


def compile_evaluator(evaluator: Evaluator) -> Callable[[Agent, CandidateBatch], Floats]:
    """Compile `evaluator(world, config, candidate)` with numba, and return it as an `evaluate_candidates` method.

    It is compiled at once, so never during a match, and with bounds checks. It must not write to its arguments.
    """
    function: Any = evaluator.py_func if is_jitted(evaluator) else evaluator  # type: ignore[attr-defined]
    if numba.config.DISABLE_JIT:
        return lambda _agent, batch: np.array([function(batch._world, batch._config, row) for row in batch._records])
    name = f"{function.__module__}.{function.__qualname__}"
    try:
        dispatcher = numba.njit(EVALUATOR_SIGNATURE, boundscheck=True)(function)
    except KeyError as error:  # how numba reports an unknown field of a record
        raise UserError(f"cannot compile {name}: it reads the unknown field {error}") from error
    except (NumbaError, TypeError) as error:
        raise UserError(f"cannot compile {name} as (world, config, candidate) -> float: {error}") from error
    call_for_each_candidate(
        0, new(WorldModel), new(FieldEvaluatorConfig), allocate(Candidate, 0), np.empty(0)
    )  # load it

    def evaluate_candidates(_agent: Agent, candidates: CandidateBatch) -> Floats:
        values = np.empty(len(candidates))
        call_for_each_candidate(
            get_address(dispatcher), candidates._world, candidates._config, candidates._records, values
        )
        return values

    return evaluate_candidates


def set_state_values(records: Array[Candidate], values: npt.ArrayLike, source: str) -> None:
    """Store `values` in `records`. `source` names them in errors, after which nothing has been stored."""
    array = np.asarray(values)
    if array.shape != (len(records),) or array.dtype.kind not in "biuf":
        raise TypeError(
            f"{source} must have one real number for each of the {len(records)} candidates, "
            f"got shape {array.shape} and dtype {array.dtype}"
        )
    if not np.isfinite(array).all():
        index = int(np.isfinite(array).argmin())
        raise ValueError(f"{source} is {array[index]} for the candidate with target {records[index].target:.1f}")
    as_numpy(records)["state_value"] = array
