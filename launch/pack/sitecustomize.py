"""Imported by Python at start-up, from a pack's `lib` directory."""

import os
import sys

if wrapper_path := os.environ.pop("SOCCERTEAM_PYTHON_WRAPPER", None):
    # The dynamic loader has read LD_LIBRARY_PATH. Other programs, such as rcssserver, must use the host's libraries.
    sys.executable = wrapper_path
    if host_library_path := os.environ.pop("LD_LIBRARY_PATH").partition(":")[2]:
        os.environ["LD_LIBRARY_PATH"] = host_library_path

if sys.orig_argv[1:4] == ["-P", "-m", "soccerteam"]:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as `soccerteam.cli.main` does, before numpy is imported
    from soccerteam.client.packed_kernels import enable_pack_cache

    enable_pack_cache()
