"""`soccerteam train`."""

import argparse
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from soccerteam.cli import coevolve, fit, tune
from soccerteam.cli.arguments import (
    Subparsers,
    accept_dashed_options,
    add_executor_arguments,
    create_executor,
    create_integer_parser,
    show_progress,
)
from soccerteam.core.errors import UserError

if TYPE_CHECKING:
    from soccerteam.training.plans.checkpoint import RoundResult


def add_commands(subparsers: Subparsers) -> None:
    """Add the `train` command to `subparsers`."""
    parser = subparsers.add_parser("train", help="improve the plans by playing, or with --tune or --fit the tunables")
    add, parse_count = parser.add_argument, create_integer_parser(1, 100_000)
    add("--team", default="no-plans", metavar="T", help="the initial team, as for `match` (default: no-plans)")
    add("--seed", type=create_integer_parser(0, 2**62), default=0, metavar="S", help="default: 0")
    add("-o", "--out", type=Path, metavar="OUT", help="default: the directory training, tuned.yaml or fitted.yaml")
    add("--force", action="store_true", help="resume although inputs changed; with --tune or --fit, overwrite OUT")
    add_executor_arguments(parser)

    add = parser.add_argument_group("plans").add_argument
    add("--against", default="no-plans", metavar="T", help="the opponent, as for `match` (default: no-plans)")
    add("--server", choices=["embedded", "rcssserver"], default="embedded", help="for a script (default: embedded)")
    add("--config", type=Path, metavar="FILE", help="YAML that overrides settings of the planner's match profile")
    add("--rounds", type=parse_count, default=20, metavar="N", help="maximum, including completed rounds (default: 20)")
    add("--matches", type=create_integer_parser(2, 1000), default=150, metavar="N", help="per round (default: 150)")
    add("--constellations", type=parse_count, default=500, metavar="N", help="planned per round (default: 500)")
    add("--longest-test", type=parse_count, default=200, metavar="N", help="maximum matches per test (default: 200)")
    add("--patience", type=parse_count, default=3, metavar="N", help="stop after N consecutive lost tests (default: 3)")
    add("options", nargs="*", metavar="server::NAME=VALUE", help="options for the server")
    accept_dashed_options(parser)

    coevolve.add_coevolve_arguments(parser)
    tune.add_tune_arguments(parser)
    fit.add_fit_arguments(parser)
    parser.set_defaults(run=_dispatch_training)


def _dispatch_training(options: argparse.Namespace) -> None:
    if options.fit and options.tune:
        raise UserError("--fit and --tune are mutually exclusive: fit first, and pass the result to --team")
    if options.coevolve:
        if options.fit or options.tune:
            raise UserError("--coevolve excludes --fit and --tune: run those first, and pass the result to --team")
        coevolve.run_coevolve(options)
        return
    (fit.run_fit if options.fit else tune.run_tune if options.tune else run_train)(options)


def run_train(options: argparse.Namespace) -> None:
    """Train plans for up to `options.rounds` rounds, resuming from the checkpoint in `options.out` if there is one."""
    from soccerteam.core.identity import summarize_changes
    from soccerteam.core.signals import exit_on_signals
    from soccerteam.matches.entrants import read_entrant, read_team
    from soccerteam.planning.settings import load_settings
    from soccerteam.training.plans.checkpoint import BEST_FILENAME, open_checkpoint
    from soccerteam.training.plans.config import TrainingConfig
    from soccerteam.training.plans.loop import TrainingLoop
    from soccerteam.web.page_writer import write_page

    teams, settings = (read_team(options.team), read_entrant(options.against)), load_settings("match", options.config)
    training_config = TrainingConfig(
        *teams,
        settings,
        seed=options.seed,
        matches_per_round=options.matches,
        constellations_per_round=options.constellations,
        max_test_matches=options.longest_test,
        max_failed_tests=options.patience,
        server=options.server,
        options=options.options,
    )
    run_directory = options.out or Path("training")
    page = run_directory / "training.html"
    identity = training_config.describe_identity()
    with (
        exit_on_signals(),
        open_checkpoint(run_directory, identity, training_config.team.knowledge, options.force) as checkpoint,
    ):
        print(
            f"Training in {run_directory}, from round {len(checkpoint.rounds) + 1}. Run it again to resume.", flush=True
        )
        training = TrainingLoop(training_config, checkpoint, create_executor(options), show_progress)
        for round_result in training.run_rounds(options.rounds):
            print(f"Round {len(checkpoint.rounds)}: {_format_round(round_result)}", flush=True)
            write_page(page, "Training", ("chart", "training"), {"rounds": checkpoint.rounds}, False)
        print("Saturated." if training.is_saturated else "The rounds are over.", end=" ")
        if checkpoint.is_best_replaced:
            print(
                f"The best plans are in {checkpoint.champion_path}; "
                f"{run_directory / BEST_FILENAME} was replaced, and is kept."
            )
        elif any(past_round.won for past_round in checkpoint.rounds):
            print(f"The best plans are in {run_directory / BEST_FILENAME}.")
        else:
            print(f"No challenger won its test, so {run_directory / BEST_FILENAME} holds the plans that it began with.")
        if checkpoint.forced_changes:
            print(f"Resumed with --force: earlier results had {summarize_changes(checkpoint.forced_changes)}.")
        print(f"Page: {page}")


def _format_round(round_result: "RoundResult") -> str:
    strength = f"{round_result.plan_count} plans played {round_result.goal_difference:+.2f} ± {round_result.margin:.2f}"
    test = f"{fmean(round_result.test_differences):+.2f} in {len(round_result.test_differences)} matches"
    outcome = "won" if round_result.won else "lost"
    return f"{strength}; a challenger of {round_result.challenger_plan_count} {outcome} its test, {test}"
