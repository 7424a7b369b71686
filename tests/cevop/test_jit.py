import os
import subprocess
import sys

import pytest

CALLEE = "from cevop.jit import kernel\n\n@kernel\ndef answer(x):\n    return x + {}\n"
CALLER = """\
from cevop.jit import kernel
from toy.callee import answer

@kernel
def ask(x):
    return 2 * answer(x)
"""


@pytest.fixture
def package(tmp_path):
    package = tmp_path / "toy"
    package.mkdir()
    (package / "__init__.py").touch()
    (package / "caller.py").write_text(CALLER)
    (package / "callee.py").write_text(CALLEE.format(1))
    return package


def run_program(package, cache, program):
    environment = os.environ | {"CEVOP_CACHE_DIR": str(cache), "NUMBA_DISABLE_JIT": "0"}
    command = [sys.executable, "-B", "-c", f"from toy.caller import ask\n{program}"]
    return subprocess.run(command, cwd=package.parent, env=environment, capture_output=True, text=True, check=True)


def run_and_detect_compilation(package, cache):
    result = run_program(package, cache, "print(ask(0))")
    return int(result.stdout), "compiling" in result.stderr


def test_the_cache_is_reused_until_a_callee_in_another_file_changes(package, tmp_path):
    assert run_and_detect_compilation(package, tmp_path / "cache") == (2, True)
    assert run_and_detect_compilation(package, (tmp_path / "cache").rename(tmp_path / "moved")) == (2, False)
    (package / "callee.py").write_text(CALLEE.format(4))
    assert run_and_detect_compilation(package, tmp_path / "moved") == (8, True)


def test_kernels_run_where_no_cache_can_be_written(package):
    assert run_and_detect_compilation(package, package / "caller.py" / "cache") == (2, True)


def truncate(content):
    return content[: len(content) // 2]


def zero_object_code(content):
    offset = content.index(b"\x7fELF" if sys.platform == "linux" else b"\xcf\xfa\xed\xfe")
    return content[:offset] + bytes(256) + content[offset + 256 :]


@pytest.mark.parametrize(("suffix", "corrupt"), [("nbi", truncate), ("nbc", truncate), ("nbc", zero_object_code)])
def test_a_corrupt_cache_file_is_recompiled_and_replaced(package, tmp_path, suffix, corrupt):
    cache = tmp_path / "cache"
    run_and_detect_compilation(package, cache)
    for path in cache.rglob(f"*.{suffix}"):
        path.write_bytes(corrupt(path.read_bytes()))
    assert run_and_detect_compilation(package, cache) == (2, True)
    assert run_and_detect_compilation(package, cache) == (2, False)


def test_a_data_file_of_another_signature_is_not_loaded(package, tmp_path):
    cache = tmp_path / "cache"
    run_program(package, cache, "ask(0), ask(0.25)")
    integer_file, float_file = sorted(cache.glob("toy.caller-*/*.nbc"))
    float_file.write_bytes(integer_file.read_bytes())
    assert run_program(package, cache, "print(ask(0.25))").stdout == "2.5\n"


def test_a_failed_write_prints_one_warning_with_the_cache_path(package, tmp_path):
    limit_file_size = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    result = run_program(package, tmp_path / "cache", f"{limit_file_size}; print(ask(0))")
    assert result.stdout == "2\n"
    assert result.stderr.count(f"cannot write the kernel cache {tmp_path / 'cache'}: File too large") == 1


def test_the_cache_is_used_when_the_lock_file_cannot_be_opened(package, tmp_path):
    cache = tmp_path / "cache"
    (cache / "compile.lock").mkdir(parents=True)  # fails like another user's file, and does so for root too
    assert run_and_detect_compilation(package, cache) == (2, True)
    assert run_and_detect_compilation(package, cache) == (2, False)
