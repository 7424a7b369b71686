"""`python -m soccerteam`."""

import sys

if not sys.flags.safe_path:  # the working directory goes last, so that a user's statistics.py cannot shadow Python's
    sys.path.append(sys.path.pop(0))

from soccerteam.cli.main import main

sys.exit(main())
