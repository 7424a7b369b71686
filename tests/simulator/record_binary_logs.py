"""Record scripts as binary game logs of the official server: in tests/, `python -m simulator.record_binary_logs`.

Each log shows the same play as the text log in the script's recording. Run this as `simulator.record` is run.
"""

import gzip
import re
from unittest import mock

from recorded import RECORDINGS_DIRECTORY
from simulator import record
from simulator.stage import load_recording, read_logs

# The log versions to record, by script.
BINARY_RECORDINGS = {
    "goals": (1, 2, 3),
    "catches": (2, 3),
    "fouls": (2, 3),
    "unseen_foul": (3,),
    "golden_goal": (3,),
    "shoot_out_won": (2, 3),
    "shoot_out_decided_early": (3,),
}


def get_binary_log_path(name, version):
    """Return the path of the log of script `name` in `version`."""
    return RECORDINGS_DIRECTORY / "binary" / f"{name}.v{version}.rcg.gz"


def _list_referee_messages(recording):
    return re.findall(r"\(referee (\w+)\)", " ".join(recording["rcl"]))


def record_binary_log(name, version):
    """Return the log of script `name` in `version`, from a run with the recording's shoot-out coin tosses."""
    expected = _list_referee_messages(load_recording(name))
    for _ in range(50):
        with mock.patch.object(record, "read_logs", _read_binary_logs):
            recording = record.record_script(name, [f"server::game_log_version={version}"])
        if _list_referee_messages(recording) == expected:
            return recording["data"]
    raise AssertionError(f"no run of {name} has the referee messages of its recording")


def _read_binary_logs(directory):
    return read_logs(directory) | {"data": (directory / "rcssserver.rcg").read_bytes()}


if __name__ == "__main__":
    for name, versions in BINARY_RECORDINGS.items():
        for version in versions:
            get_binary_log_path(name, version).write_bytes(gzip.compress(record_binary_log(name, version), mtime=0))
            print(name, version, flush=True)
