"""Importing a module of scripts registers them."""

from simulator.scripts import noise, options, physics, protocol, referee, scenes, versions
from simulator.stage import SCRIPTS

DETERMINISTIC_SCRIPTS = [name for name, script in SCRIPTS.items() if not script.noise]
NOISY_SCRIPTS = [name for name, script in SCRIPTS.items() if script.noise]

__all__ = [
    "DETERMINISTIC_SCRIPTS",
    "NOISY_SCRIPTS",
    "SCRIPTS",
    "noise",
    "options",
    "physics",
    "protocol",
    "referee",
    "scenes",
    "versions",
]
