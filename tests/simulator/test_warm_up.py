"""`serve` must prepare every kernel before its ports open. A failure here needs a command in server/warm_up.py."""

import dis
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from types import CodeType

import numba
import pytest
from numba.core.dispatcher import Dispatcher

from simulator.embedded import replay_script
from simulator.scripts import DETERMINISTIC_SCRIPTS, SCRIPTS, physics, referee
from soccerteam.simulator.server import main_loop

SERVER_PACKAGE = main_loop.__package__
# These scripts are long, and they vary only what happens inside the step and command kernels.
SKIPPED_SCRIPT_MODULES = (physics.__name__, referee.__name__)


def list_modules(prefix):
    return [module for name, module in list(sys.modules.items()) if name.startswith(prefix)]


def list_loaded_signatures():
    """Return the name and argument types of every kernel version that Python can call so far."""
    return {
        (f"{value.py_func.__module__}.{value.__name__}", signature)
        for module in list_modules(("soccerteam.", "cevop."))
        for value in vars(module).values()
        if isinstance(value, Dispatcher)
        for signature in value.signatures
    }


def find_referenced_kernels(code, namespace):
    """Yield the kernels that `code` and its nested Python functions name, as a global or as `module.kernel`."""
    value = None
    for instruction in dis.get_instructions(code):
        if instruction.opname == "LOAD_GLOBAL":
            value = namespace.get(instruction.argval)
        else:
            is_attribute = instruction.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, type(sys))
            value = getattr(value, instruction.argval, None) if is_attribute else None
        if isinstance(value, Dispatcher):
            yield value
    for constant in code.co_consts:
        if isinstance(constant, CodeType) and not isinstance(namespace.get(constant.co_name), Dispatcher):
            yield from find_referenced_kernels(constant, namespace)


def find_late_kernels():
    """Warm up. Return the kernels that the server's source calls but are not loaded, and those that scripts load."""
    main_loop.warm_up_kernels()
    prepared_signatures = list_loaded_signatures()
    late_kernels = {
        f"{kernel.__name__}, called in {module.__name__}"
        for module in list_modules(SERVER_PACKAGE)
        for kernel in find_referenced_kernels(module.__loader__.get_code(module.__name__), vars(module))
        if not kernel.signatures
    }
    for name in DETERMINISTIC_SCRIPTS:
        if SCRIPTS[name].__module__ not in SKIPPED_SCRIPT_MODULES:
            with tempfile.TemporaryDirectory() as directory:
                replay_script(name, Path(directory))
    return sorted(late_kernels | {name for name, _ in list_loaded_signatures() - prepared_signatures})


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="kernels are plain Python")
def test_no_kernel_is_first_used_after_the_warm_up():
    command = [sys.executable, "-m", "simulator.test_warm_up"]  # a new process, in which no other test has loaded any
    output = subprocess.run(command, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE, check=True).stdout
    assert json.loads(output) == []


if __name__ == "__main__":
    print(json.dumps(find_late_kernels()))
