"""`soccerteam train --fit`."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from soccerteam.cli.arguments import show_progress
from soccerteam.core.files import check_output_path, resolve_output_conflict, write_atomically

if TYPE_CHECKING:
    from soccerteam.protocol.gamelog import GameLog


def add_fit_arguments(parser: argparse.ArgumentParser) -> None:
    """Add --fit and its options to the `train` command's `parser`."""
    add = parser.add_argument_group("models").add_argument
    add("--fit", nargs="+", type=Path, metavar="LOG", help="fit the pass model and the position value to logs instead")
    add("--of", metavar="NAME", help="the team in the logs whose passes and attacks are used (default: both)")


def run_fit(options: argparse.Namespace) -> None:
    """Fit the pass model and the field evaluator to the logs in `options.fit`, and write the config."""
    from soccerteam.agents.config import to_yaml
    from soccerteam.matches.entrants import read_team
    from soccerteam.training.fitting.model_fit import build_datasets, fit_risk, fit_value

    output, config = options.out or Path("fitted.yaml"), read_team(options.team).config
    check_output_path(output, options.force)
    passes, value_samples = build_datasets(
        show_progress(_read_logs(options.fit, options.of), len(options.fit), "log"), options.of
    )
    risk_fit = fit_risk(config, passes, options.seed)
    print(
        f"{risk_fit.sample_count} passes: the log loss goes from "
        f"{risk_fit.initial_loss:.3f} to {risk_fit.final_loss:.3f}",
        flush=True,
    )
    value_fit = fit_value(risk_fit.config, value_samples, options.seed)
    print(
        f"{value_fit.sample_count} touches: the squared error goes from "
        f"{value_fit.initial_loss:.4f} to {value_fit.final_loss:.4f}"
    )
    output = resolve_output_conflict(output, options.force)
    write_atomically(output, to_yaml(value_fit.config).encode())
    print(f"Wrote {output}. A model that fits better may play worse, so try it in whole matches.")


def _read_logs(paths: Sequence[Path], team_name: str | None) -> Iterator["GameLog"]:
    """Yield each log, and report on standard error those that contribute less than a whole match."""
    from soccerteam.protocol.gamelog import read_log

    for path in paths:
        log = read_log(path)
        if team_name is not None and team_name not in log.names:
            print(f"soccerteam: {path}: not used; its teams are {' and '.join(log.names)}", file=sys.stderr)
        elif log.cut_short:
            print(f"soccerteam: {path}: truncated; the fit uses the steps that it contains", file=sys.stderr)
        yield log
