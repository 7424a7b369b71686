"""One compiled loop that calls any compiled evaluator by its address, so that a new evaluator compiles only itself.

numba's first-class functions do the same, but look the address up in Python at each call, which costs 8% of a match.
"""

import functools
from typing import Any

import numba
import numpy as np
import numpy.typing as npt
from numba.extending import intrinsic

from cevop.jit import kernel
from soccerteam.core.records import Array, get_dtype
from soccerteam.strategies.config import FieldEvaluatorConfig
from soccerteam.strategies.state import Candidate
from soccerteam.world.world_model import WorldModel

PARAMETER_TYPES = tuple(numba.from_dtype(get_dtype(record)) for record in (WorldModel, FieldEvaluatorConfig, Candidate))
EVALUATOR_SIGNATURE = numba.float64(*PARAMETER_TYPES)


@functools.cache
def get_address(dispatcher: Any) -> int:
    """Return the address, in this process, of `dispatcher`'s machine code for EVALUATOR_SIGNATURE."""
    compiled = dispatcher.get_compile_result(EVALUATOR_SIGNATURE)
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


@intrinsic  # type: ignore[untyped-decorator]
def _call_address(_typing_context: Any, address: Any, world: Any, config: Any, candidate: Any) -> Any:
    """Call the evaluator at `address` with numba's calling convention, and propagate its exception, if any."""

    def generate_call(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        convention = context.call_conv
        function_type = convention.get_function_type(numba.float64, PARAMETER_TYPES)
        function = builder.inttoptr(arguments[0], function_type.as_pointer())
        status, value = convention.call_function(builder, function, numba.float64, PARAMETER_TYPES, arguments[1:])
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return value

    return numba.float64(numba.int64, *PARAMETER_TYPES), generate_call


@kernel
def call_for_each_candidate(
    address: int,
    world: WorldModel,
    config: FieldEvaluatorConfig,
    candidates: Array[Candidate],
    values: npt.NDArray[np.float64],
) -> None:
    """Fill `values` with the result, for each of `candidates`, of the evaluator at `address`, from `get_address`."""
    for i in range(len(candidates)):
        values[i] = _call_address(address, world, config, candidates[i])
