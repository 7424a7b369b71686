"""Packs: relocatable directories with the team, its interpreter, and kernels for any CPU of this architecture."""

import importlib.util
import logging
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import yaml

from cevop.jit import CACHE_ROOT
from soccerteam.agents.config import load_config, to_yaml
from soccerteam.agents.team import Team, load_plans
from soccerteam.client.packed_kernels import BUILD_CACHE_VARIABLE, USER_MODULES_VARIABLE
from soccerteam.core.errors import UserError
from soccerteam.core.signals import block_signals, exit_on_signals
from soccerteam.knowledge import kb_file
from soccerteam.knowledge.kb_file import PLANS_DIRECTORY
from soccerteam.tournaments.pack_contents import copy_files, copy_runtime, find_user_contents, list_user_modules
from soccerteam.tournaments.shared_libraries import GlibcVersion

log = logging.getLogger(__name__)

LAUNCH_DIRECTORY = PLANS_DIRECTORY.with_name("launch")
LAUNCH_FILES = {  # path in the pack -> path in LAUNCH_DIRECTORY
    **{name: name for name in ("start", "kill", "pid_registry.sh", "team.sh", "team.yml")},
    "soccerteam": "pack/soccerteam",
    "Dockerfile": "pack/Dockerfile",
    "python/bin/python": "pack/python",
    "lib/sitecustomize.py": "pack/sitecustomize.py",
}
EXECUTABLE_FILES = ("start", "kill", "team.sh", "soccerteam", "python/bin/python")
PACK_MARKERS = ("start", "environment.sh", "lib/soccerteam")  # `force` replaces only a directory with all of these
BUILD_CACHE_DIRECTORY = CACHE_ROOT / "pack"  # makes the next pack fast; it has its own compilation lock
LEAGUE_GLIBC_VERSION = (2, 39)  # of ubuntu:24.04
MAX_EXPECTED_BYTES = 300_000_000
SMOKE_TEST_HALF_TIME = 100  # seconds of match time
# Halves of one second end in a draw, so this match reaches extra time and the penalty shoot-out.
SHOOT_OUT_OPTIONS = ("half_time=1", "nr_extra_halfs=2", "extra_half_time=1", "penalty_shoot_outs=true")
CHECKED_HASH_FLAGS = (0b11).to_bytes(4, "little")  # in a .pyc header; see PEP 552
ENVIRONMENT_TEMPLATE = """\
# Sourced by the other scripts. The pack contains Python {python_version}, and requires glibc {glibc_version} or newer.
ROOT=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P)
case $ROOT in *[:\\;]*) echo "soccerteam: $ROOT: a pack's path must not contain : or ;" >&2 && exit 1 ;; esac
PYTHON=${{SOCCERTEAM_PYTHON:-$ROOT/python/bin/python}}
export PYTHONPATH="$ROOT/lib:$ROOT/lib/site-packages" PYTHONNOUSERSITE=1
export CEVOP_CACHE_DIR="${{SOCCERTEAM_BUILD_CACHE:-$ROOT/kernels}}"
export NUMBA_CPU_NAME=generic

exec_launcher() {{
    exec "$PYTHON" -P -m soccerteam team {flags} "$@"
}}
"""


@dataclass(frozen=True)
class PackOptions:
    """The team to pack, as the options of `soccerteam team`."""

    name: str | None = None
    plans: str | None = None
    config: Path | None = None
    classes: Sequence[str] = ()
    formation: Path | None = None

    @property
    def has_config(self) -> bool:
        """Whether the pack needs a config file."""
        return bool(self.config or self.formation)


@dataclass(frozen=True)
class PackSummary:
    """What `create_pack` has written."""

    user_paths: list[Path]  # relative to the pack's `lib`
    byte_count: int
    glibc_version: GlibcVersion  # the oldest that can run the pack


def create_pack(
    options: PackOptions, pack_directory: Path, with_server: bool = False, force: bool = False
) -> PackSummary:
    """Create `pack_directory` atomically, for the team in `options`.

    `with_server` also compiles the server's kernels. `force` replaces an existing pack.
    """
    _check_output_directory(pack_directory, force)
    team = Team(options.name or Team.name, load_config(options.config, options.formation), load_plans(options.plans))
    for reference in options.classes:
        team.copy_with_class(reference)
    user_contents = find_user_contents(options.classes)
    pack_directory = pack_directory.resolve()
    pack_directory.parent.mkdir(parents=True, exist_ok=True)
    with (
        exit_on_signals(),
        tempfile.TemporaryDirectory(prefix=".packing-", dir=pack_directory.parent) as temporary_directory,
    ):
        staging_directory = Path(temporary_directory, "team")
        glibc_version = assemble_pack(options, staging_directory, user_contents)
        _run_smoke_test(options, staging_directory, with_server)
        _convert_bytecode(staging_directory)
        # a hook may have modified its data files in the smoke test
        copy_files(user_contents, staging_directory / "lib")
        for path in (staging_directory, *staging_directory.rglob("*")):
            path.chmod(0o755 if os.access(path, os.X_OK) else 0o644)  # another user will run it
        _check_output_directory(pack_directory, force)  # it may have been created in the meantime
        with block_signals():
            if pack_directory.exists():
                pack_directory.rename(Path(temporary_directory, "replaced"))
            staging_directory.rename(pack_directory)
    byte_count = sum(path.stat().st_size for path in pack_directory.rglob("*") if path.is_file())
    if byte_count > MAX_EXPECTED_BYTES:
        log.warning("the pack exceeds %d MB: check the data files and dependencies in lib", MAX_EXPECTED_BYTES // 10**6)
    if glibc_version > LEAGUE_GLIBC_VERSION:
        log.warning(
            "the pack requires glibc %d.%d, but the league's ubuntu:24.04 has %d.%d: pack on an older system",
            *glibc_version,
            *LEAGUE_GLIBC_VERSION,
        )
    return PackSummary(list(user_contents), byte_count, glibc_version)


def _check_output_directory(output_directory: Path, force: bool) -> None:
    if not output_directory.exists():
        return
    if not all((output_directory / name).exists() for name in PACK_MARKERS):
        raise UserError(f"{output_directory}: exists and is not a pack; name a new directory")
    if not force:
        raise UserError(f"{output_directory}: exists; use --force to replace it")


def assemble_pack(options: PackOptions, pack_directory: Path, user_contents: dict[Path, Path]) -> GlibcVersion:
    """Write all files except compiled ones to `pack_directory`, and return the glibc version that they require.

    `user_contents` is from `find_user_contents`.
    """
    glibc_version = copy_runtime(options.classes, user_contents, pack_directory)
    copy_files({Path(path): LAUNCH_DIRECTORY / source for path, source in LAUNCH_FILES.items()}, pack_directory)
    for name in EXECUTABLE_FILES:
        (pack_directory / name).chmod(0o755)
    (pack_directory / "environment.sh").write_text(
        ENVIRONMENT_TEMPLATE.format(
            python_version="{}.{}.{}".format(*sys.version_info),
            glibc_version="{}.{}".format(*glibc_version),
            flags=" ".join(_prepare_team_flags(options, pack_directory)),
        )
    )
    metadata_path, name_line = pack_directory / "team.yml", yaml.safe_dump({"name": options.name or Team.name})
    metadata_path.write_text(metadata_path.read_text().replace(f"name: {Team.name}\n", name_line))
    return glibc_version


def _convert_bytecode(pack_directory: Path) -> None:
    """Make the bytecode that the smoke test wrote hash-based, since copying a pack changes modification times."""
    for path in pack_directory.rglob("__pycache__/*.pyc"):
        source_path = Path(importlib.util.source_from_cache(str(path)))
        with path.open("r+b") as file:
            file.seek(len(importlib.util.MAGIC_NUMBER))
            file.write(CHECKED_HASH_FLAGS + importlib.util.source_hash(source_path.read_bytes()))


def _prepare_team_flags(options: PackOptions, pack_directory: Path) -> Iterator[str]:
    """Yield the launcher's flags as shell words, and copy their files. Validated names need no quoting."""
    if options.name:
        yield f"--teamname={options.name}"
    yield from (f"--team={reference}" for reference in options.classes)
    if options.has_config:
        # with the controllers and formations inlined
        (pack_directory / "config.yaml").write_text(to_yaml(load_config(options.config, options.formation)))
        yield '--config="$ROOT/config.yaml"'
    if options.plans == "none":
        yield "--plans=none"
    elif options.plans:
        name = _get_plans_file_name(options.plans)
        if Path(options.plans).is_file():
            shutil.copy(options.plans, pack_directory / name)
        else:
            kb_file.save_kb(load_plans(options.plans), pack_directory / name)
        yield f'--plans="$ROOT/{name}"'


def _get_plans_file_name(plans: str) -> str:
    return "plans.yaml" if plans.lower().endswith((".yaml", ".yml")) and Path(plans).is_file() else "plans.kb"


def _format_team_argument(options: PackOptions) -> str:
    """Return the packed team as `match --left` takes it, with paths relative to the pack."""
    plans = "no-plans" if options.plans == "none" else _get_plans_file_name(options.plans) if options.plans else "team"
    return "+".join([plans, *(["config.yaml"] if options.has_config else []), *options.classes])


def _choose_build_cache(fallback_directory: Path) -> Path:
    with suppress(OSError):
        BUILD_CACHE_DIRECTORY.mkdir(parents=True, exist_ok=True)
    return BUILD_CACHE_DIRECTORY.absolute() if os.access(BUILD_CACHE_DIRECTORY, os.W_OK) else fallback_directory


def _run_smoke_test(options: PackOptions, pack_directory: Path, with_server: bool) -> None:
    """Play the team against itself and start it, with the pack's interpreter. This fills `kernels`."""
    host_prefixes = ("PYTHON", "NUMBA_", "SOCCERTEAM_", "LD_LIBRARY_PATH")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(host_prefixes)}

    def run_step(description: str, command: list[str], variables: dict[str, str], stderr: int | None = None) -> bytes:
        result = subprocess.run(
            command, cwd=pack_directory, env=environment | variables, stdout=subprocess.DEVNULL, stderr=stderr
        )
        if result.returncode != 0:
            sys.stderr.write((result.stderr or b"").decode(errors="replace"))
            raise UserError(
                f"the packed team failed {description} (status {result.returncode}), so nothing was written"
            )
        return result.stderr

    teams = ["--left", _format_team_argument(options), "--right", _format_team_argument(options)]
    matches = [[*teams, f"server::half_time={SMOKE_TEST_HALF_TIME}"]]
    if options.classes:
        matches += [[*teams, *(f"server::{option}" for option in SHOOT_OUT_OPTIONS)]]
    if with_server:
        matches += [["server::half_time=10"], ["server::half_time=10", "--udp"]]
    start_command = ["./team.sh", "-n", "0", "-C"]
    with tempfile.TemporaryDirectory(prefix=".smoke-test-", dir=pack_directory.parent) as temporary_directory:
        build_variables = {BUILD_CACHE_VARIABLE: str(_choose_build_cache(Path(temporary_directory, "cache")))}
        for index, arguments in enumerate(matches):
            command = ["./soccerteam", "match", "--out", f"{temporary_directory}/{index}", *arguments]
            run_step("in its smoke test match", command, build_variables)
        user_modules = " ".join(list_user_modules(options.classes))
        run_step("to start", start_command, build_variables | {USER_MODULES_VARIABLE: user_modules})
    stderr = run_step("to start again", start_command, {}, subprocess.PIPE)
    if re.search(rb"^compiling (soccerteam|cevop)\.", stderr, re.MULTILINE):
        raise UserError(f"{pack_directory / 'kernels'}: the compiled kernels were not saved, so nothing was written")
    (pack_directory / "kernels" / "compile.lock").unlink(missing_ok=True)
