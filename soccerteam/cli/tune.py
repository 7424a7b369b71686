"""`soccerteam train --tune`."""

import argparse
import contextlib
import itertools
import shlex
from pathlib import Path

from soccerteam.cli.arguments import create_executor, create_integer_parser
from soccerteam.core.errors import UserError
from soccerteam.core.files import check_output_path, resolve_output_conflict, write_atomically

DEFAULT_KEYS = ["value", "risk", "on_ball", "attack", "defence", "keeper"]
OPPONENT_STYLES = ("deep-block", "eager-press", "hunter", "offside-trap", "wings")
DEFAULT_OPPONENTS = ["no-plans", *(f"no-plans+{style}" for style in OPPONENT_STYLES)]
DEFAULT_DRILLS = ["shooting", "blocking"]


def add_tune_arguments(parser: argparse.ArgumentParser) -> None:
    """Add --tune and its options to the `train` command's `parser`."""
    add, parse_count = parser.add_argument_group("tunables").add_argument, create_integer_parser(1, 100_000)
    add("--tune", action="store_true", help="search the YAML tunables instead")
    add(
        "--keys",
        nargs="+",
        default=DEFAULT_KEYS,
        metavar="KEY",
        help=f"under `play` (default: {' '.join(DEFAULT_KEYS)})",
    )
    add("--duels", type=parse_count, metavar="N", help="use SPSA with N self-play matches per generation, not episodes")
    add(
        "--pool",
        nargs="+",
        default=DEFAULT_OPPONENTS,
        metavar="T",
        help="opponents (default: no-plans and the five styles)",
    )
    add("--episodes", type=parse_count, default=12, metavar="N", help="per opponent (default: 12)")
    add("--drills", nargs="*", default=DEFAULT_DRILLS, metavar="NAME", help=f"default: {' '.join(DEFAULT_DRILLS)}")
    add("--trials", type=parse_count, default=6, metavar="N", help="per drill (default: 6)")
    add("--generations", type=parse_count, default=20, metavar="N", help="default: 20")
    add("--population", type=create_integer_parser(4, 1000), default=16, metavar="N", help="default: 16")


def run_tune(options: argparse.Namespace) -> None:
    """Tune `options.keys` by CMA-ES, or by SPSA with --duels, and write the config after each generation."""
    from soccerteam.agents.config import to_yaml
    from soccerteam.matches.entrants import read_team
    from soccerteam.training.drills.catalog import find_drill
    from soccerteam.training.tuning.cma_es import EvaluationSuite, tune_by_cma_es
    from soccerteam.training.tuning.spsa import tune_by_spsa
    from soccerteam.training.tuning.tunables import find_tunables

    output = options.out or Path("tuned.yaml")
    check_output_path(output, options.force)
    team, tunables = read_team(options.team), find_tunables(options.keys)
    drills = [name for name in options.drills if find_drill(name)]
    evaluation_suite = EvaluationSuite(list(map(read_team, options.pool)), options.episodes, drills, options.trials)
    zero_names = [tunable.name for tunable in tunables if tunable.get_value(team.config) == 0]
    if len(zero_names) == len(tunables):
        raise UserError(f"cannot tune {', '.join(zero_names)}: values are scaled, so 0 never changes")
    if zero_names:
        print(f"Not tuned, since values are scaled and these are 0: {', '.join(zero_names)}")
    print(f"Tuning {len(tunables) - len(zero_names)} numbers. Each generation is written to {output}.", flush=True)
    if options.duels:
        mean_configs = tune_by_spsa(team, tunables, options.duels, options.seed, create_executor(options))
        search = ((config, f"{options.duels} duels") for config in mean_configs)
    else:
        generations = tune_by_cma_es(
            team, tunables, evaluation_suite, options.population, options.seed, create_executor(options)
        )
        search = ((config, f"{goals:+.3f} goals an episode") for config, goals in generations)
    for generation, (config, description) in enumerate(itertools.islice(search, options.generations), 1):
        output = resolve_output_conflict(output, options.force or generation > 1)
        write_atomically(output, to_yaml(config).encode())
        print(f"Generation {generation} of {options.generations}: {description}", flush=True)
    tuned, original = shlex.quote(replace_config(options.team, output)), shlex.quote(options.team)
    print(f"Confirm it with whole matches: soccerteam match --left {tuned} --right {original} -n 200")


def replace_config(team_spec: str, config_path: Path) -> str:
    """Return `team_spec` with `config_path` as its configuration, and with the same plans and classes."""
    from soccerteam.matches.entrants import read_team

    kept_parts = []
    for part in team_spec.split("+"):
        with contextlib.suppress(UserError):  # raised for a configuration, since a team has only one
            read_team(f"{part}+{config_path}")
            kept_parts.append(part)
    return "+".join([*kept_parts, str(config_path)])
