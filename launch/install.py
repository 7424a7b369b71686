"""Create .venv and install the checkout into it. Runs on a bare Python; see environment.sh."""

import fcntl
import subprocess
import sys
import venv
from pathlib import Path


def install_checkout(extras: str, stamp_path: Path, expected_stamp: str) -> int:
    """Install with `extras`, unless `stamp_path` already contains `expected_stamp`. Return pip's exit status."""
    root = Path(__file__).resolve().parents[1]
    with Path(__file__).open() as lock_file:
        fcntl.flock(lock_file, fcntl.LOCK_EX)  # two teams may start at once
        if stamp_path.exists() and stamp_path.read_text() == expected_stamp:
            return 0
        print(f"Installing into {root / '.venv'} (once)", flush=True)
        if not (root / ".venv/bin/pip").exists():
            venv.create(root / ".venv", with_pip=True, symlinks=True)
        pip_command = [root / ".venv/bin/python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        status = subprocess.call([*pip_command, "--editable", f".{extras}"], cwd=root)
        if status == 0:
            stamp_path.write_text(expected_stamp)
        return status


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"SoccerTeam needs Python 3.11 or newer as python3, not {sys.version.split()[0]}")
    sys.exit(install_checkout(sys.argv[1], Path(sys.argv[2]), sys.argv[3]))
