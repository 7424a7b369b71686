"""`soccerteam evolve`."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from soccerteam.cli.arguments import (
    Subparsers,
    add_executor_arguments,
    create_executor,
    create_integer_parser,
    show_progress,
)
from soccerteam.core.errors import UserError

if TYPE_CHECKING:
    from soccerteam.models.gp.controller import Controller
    from soccerteam.training.gp.run import Experiment


def add_commands(subparsers: Subparsers) -> None:
    """Add the `evolve goalkeeper` and `evolve keepaway` commands to `subparsers`."""
    controller_parsers = subparsers.add_parser(
        "evolve", help="evolve a controller by genetic programming"
    ).add_subparsers(title="controllers", metavar="KIND", required=True)
    parser = controller_parsers.add_parser("goalkeeper", help="against shots from ten sectors, by five objectives")
    add = parser.add_argument
    add(
        "--kick-power",
        type=create_integer_parser(1, 100),
        default=100,
        metavar="K",
        help="of the attacker (default: 100)",
    )
    add("--selection", choices=["weighted", "nsga2", "spea2"], default="spea2", help="default: spea2")
    _add_shared_arguments(
        parser, "static, random, reactive, predictive, team, perfect", population=100, generations=50, trials=500
    )
    parser.set_defaults(run=_run_goalkeeper)

    parser = controller_parsers.add_parser("keepaway", help="players that keep possession, by layered learning")
    add = parser.add_argument
    add("--task", choices=["downfield", "defender", "box"], default="box", help="default: box, three against one")
    add("--flat", action="store_true", help="evolve all layers at once, for comparison")
    _add_shared_arguments(parser, "scripted", population=50, generations=80, trials=100)
    parser.set_defaults(run=_run_keepaway)


def _add_shared_arguments(
    parser: argparse.ArgumentParser, builtin_names: str, population: int, generations: int, trials: int
) -> None:
    add = parser.add_argument
    add(
        "--population",
        type=create_integer_parser(2, 1000),
        default=population,
        metavar="N",
        help="default: %(default)s",
    )
    add(
        "--generations",
        type=create_integer_parser(3, 100_000),
        default=generations,
        metavar="N",
        help="default: %(default)s",
    )
    add("--seed", type=create_integer_parser(0, 2**62), default=0, metavar="S", help="default: 0")
    add("-o", "--out", type=Path, metavar="DIR", help="default: a directory under `evolved`, named after the run")
    add("--force", action="store_true", help="resume despite changed options or code, and replace an edited controller")
    add("--test", nargs="+", metavar="NAME", help=f"skip evolution, and test controller files or: {builtin_names}")
    add(
        "-n",
        dest="count",
        type=create_integer_parser(2, 10**6),
        default=trials,
        metavar="N",
        help=f"test trials ({trials})",
    )
    add("--server", choices=["embedded", "rcssserver"], default="embedded", help="for the test (default: embedded)")
    add("--json", action="store_true", help="print one JSON object")
    add_executor_arguments(parser)


def _run_goalkeeper(options: argparse.Namespace) -> None:
    from soccerteam.training.gp import experiments, goalkeepers
    from soccerteam.training.gp.goalkeeper_task import SECTORS

    if options.server == "rcssserver" and "perfect" in (options.test or ()):
        raise UserError("the perfect keeper reads the simulator's state, so it requires --server embedded")
    if options.count % len(SECTORS):
        warning = f"-n {options.count} is not a multiple of {len(SECTORS)}, so the sectors are tested unequally"
        print(f"soccerteam: {warning}", file=sys.stderr)
    power, selection = options.kick_power, options.selection
    experiment = experiments.create_goalkeeper_experiment(
        power, selection, options.population, options.generations, options.seed
    )
    _run_experiment(options, experiment, f"{power}-{selection}", goalkeepers.POLICY_NAMES, "save_rate")


def _run_keepaway(options: argparse.Namespace) -> None:
    from soccerteam.training.gp import experiments

    task, flat = options.task, options.flat
    experiment = experiments.create_keepaway_experiment(
        task, flat, options.population, options.generations, options.seed
    )
    _run_experiment(
        options, experiment, f"{task}-{'flat' if flat else 'layered'}", ["scripted"] * (task == "box"), "score"
    )


def _run_experiment(
    options: argparse.Namespace, experiment: "Experiment", title: str, builtin_names: Sequence[str], score_key: str
) -> None:
    from soccerteam.analysis.confidence import compute_margin
    from soccerteam.core.identity import summarize_changes
    from soccerteam.core.signals import exit_on_signals
    from soccerteam.matches.series import find_official_server
    from soccerteam.training.gp.run import evaluate_on_test_trials

    task, use_official_server, results = experiment.stages[-1].task, options.server == "rcssserver", {}
    if use_official_server:
        find_official_server()  # fail before a long run if the server is missing
    with exit_on_signals():
        run_directory = options.out or Path("evolved", f"{experiment.kind}-{title}-{experiment.seed}")
        controller_path, forced_changes = (
            ("", []) if options.test else _evolve_controller(options, experiment, run_directory)
        )
        controller_names = options.test or [controller_path]
        for controller_name, controller in [
            (
                controller_name,
                controller_name
                if controller_name in builtin_names
                else _load_controller_file(controller_name, experiment.kind, builtin_names),
            )
            for controller_name in controller_names
        ]:
            trials = evaluate_on_test_trials(
                task, controller, options.count, options.seed, use_official_server, create_executor(options)
            )
            means = dict(zip(task.columns, trials.mean(axis=0).tolist(), strict=True))
            score, margin = trials[:, -1].mean(), compute_margin(trials[:, -1])
            results[controller_name] = {score_key: score, "margin": margin, "trials": len(trials), "means": means}
            if not options.json:
                parts = ", ".join(f"{name} {means[name]:.3f}" for name in task.columns[:-1])
                print(f"{controller_name}: {task.columns[-1]} {score:.3f} ± {margin:.3f}" + f" ({parts})" * bool(parts))
    if options.json:
        run_report = {"controller": controller_path, "forced_changes": forced_changes}
        print(json.dumps(results if options.test else run_report | results[controller_path]))
    elif forced_changes:
        print(f"The run was resumed with --force, and began with {summarize_changes(forced_changes)}.")


def _load_controller_file(controller_name: str, kind: str, builtin_names: Sequence[str]) -> "Controller":
    from soccerteam.models.gp.controller import load_controller

    if not Path(controller_name).exists():
        raise UserError(
            f"{controller_name!r} is not a file" + f"; nor is it {', '.join(builtin_names)}" * bool(builtin_names)
        )
    return load_controller(Path(controller_name), kind)


def _evolve_controller(
    options: argparse.Namespace, experiment: "Experiment", run_directory: Path
) -> tuple[str, list[str]]:
    """Return the controller's path, and the changes of identity that --force has accepted in this run."""
    from soccerteam.core.files import write_atomically
    from soccerteam.core.run_directory import open_run_directory
    from soccerteam.models.gp.controller import CONTROLLER_SUFFIX
    from soccerteam.training.gp.run import CHECKPOINT_VERSION, EvolutionCheckpoint, EvolutionRunner, check_stored_stages
    from soccerteam.web.page_writer import write_page

    path, page = run_directory / f"{experiment.kind}{CONTROLLER_SUFFIX}", run_directory / "evolution.html"
    check_stored_stages(experiment, run_directory)
    with open_run_directory(
        run_directory, "evolving", EvolutionCheckpoint(CHECKPOINT_VERSION, experiment.get_identity()), options.force
    ) as run:
        print(f"Evolving in {run_directory}. Run it again to resume.\nPage: {page}", file=sys.stderr)
        breeder = EvolutionRunner(experiment, run, run_directory, create_executor(options))
        for _ in show_progress(breeder.run_generations(), max(0, options.generations - len(run.history)), "generation"):
            write_page(
                page, "Evolution", ("chart", "evolution"), {"history": run.history, "best": run.survivors}, False
            )
        winner_text = breeder.controller.to_text().encode()
        if path.exists() and path.read_bytes() != winner_text and not options.force:
            raise UserError(f"{path}: differs from this run's winner; use --test to test it, or --force to replace it")
        write_atomically(path, winner_text)
    return str(path), run.forced_changes
