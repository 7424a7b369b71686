"""`soccerteam plan`."""

import argparse
import json
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from soccerteam.cli.arguments import (
    Subparsers,
    add_criterion_argument,
    add_executor_arguments,
    add_output_arguments,
    create_executor,
    create_integer_parser,
    show_progress,
)
from soccerteam.core.errors import UserError
from soccerteam.core.files import check_output_path, resolve_output_conflict

if TYPE_CHECKING:
    from soccerteam.planning.result import PlannerRun

MAX_CONSTELLATIONS = 100_000


def add_commands(subparsers: Subparsers) -> None:
    """Add the `plan` command to `subparsers`."""
    parser = subparsers.add_parser("plan", help="evolve plans and store them in a knowledge base")
    add = parser.add_argument
    add("count", metavar="COUNT", type=create_integer_parser(1, MAX_CONSTELLATIONS), help="number of constellations")
    add("--seed", type=create_integer_parser(0, 2**63 - 1), default=0, help="default: 0")
    add("--profile", choices=["thesis", "match"], help="the criteria (default: thesis, or match with --from)")
    add("--from", dest="sources", nargs="+", default=[], type=Path, metavar="LOG", help="game logs or .kb files")
    add("--config", metavar="FILE", type=Path, help="YAML that overrides settings of the profile")
    add("--team-config", metavar="FILE", type=Path, help="the team that the match profile plans for")
    add_criterion_argument(parser, "a custom criterion; repeatable")
    add("--json", action="store_true", help="print the report as one JSON object")
    add_executor_arguments(parser)
    add_output_arguments(parser, "the knowledge base to write; without it, nothing is stored")
    parser.set_defaults(run=run_plan)


def run_plan(options: argparse.Namespace) -> None:
    """Evolve plans for `options.count` constellations, and store those that converge in `options.output`."""
    from soccerteam.knowledge import kb_file
    from soccerteam.planning.runner import to_knowledge_base

    if options.output:
        check_output_path(options.output, options.force)
    results, count, metadata = _prepare_runs(options)
    runs = list(show_progress(results, count, "plan"))
    generations, converged = [run.generations for run in runs], [run.converged for run in runs]
    stored_count = sum(converged) if options.output else 0
    if stored_count:
        options.output = resolve_output_conflict(options.output, options.force)
        kb_file.save_kb(to_knowledge_base(runs, metadata), options.output, options.force)

    if options.json:
        print(
            json.dumps(
                {"seed": options.seed, "stored": stored_count, "generations": generations, "converged": converged}
            )
        )
    else:
        print(f"{sum(converged)} of {len(runs)} runs converged ({sum(converged) / len(runs):.1%})")
        print(f"generations: median {statistics.median(generations):g}, mean {statistics.mean(generations):.1f}")
        if stored_count:
            print(f"{stored_count} plans stored in {options.output}")
        elif not options.output:
            print("nothing was stored: name a file with -o")
    if options.output and not stored_count:
        raise UserError(f"no plan converged, so {options.output} was not written")


def _prepare_runs(options: argparse.Namespace) -> tuple[Iterator["PlannerRun"], int, dict[str, Any]]:
    """Return (lazy iterator of planner runs, run count, knowledge base metadata)."""
    from soccerteam.agents.config import load_config
    from soccerteam.planning.criteria import import_criterion
    from soccerteam.planning.match.planner import MatchPlanner
    from soccerteam.planning.metadata import build_metadata
    from soccerteam.planning.planner import Planner
    from soccerteam.planning.runner import run_match_planner, run_thesis_planner
    from soccerteam.planning.settings import load_settings
    from soccerteam.training.plans.start_selection import choose_starts, load_first_offsets

    settings = load_settings(options.profile or ("match" if options.sources else "thesis"), options.config)
    criteria, seed, executor = list(map(import_criterion, options.criterion)), options.seed, create_executor(options)
    if settings.match is None:
        if options.sources or options.team_config:
            raise UserError(
                "--from and --team-config require --profile match; the thesis profile generates constellations"
            )
        runs = run_thesis_planner(Planner(settings, criteria), options.count, seed, executor)
        return runs, options.count, build_metadata(seed, settings, None, options.criterion)
    config, learned_offsets = load_config(options.team_config), load_first_offsets(options.sources)
    planner = MatchPlanner(settings, config.play, criteria, learned_offsets)
    starts = choose_starts(settings, config, options.sources, options.count, seed)
    metadata = build_metadata(seed, settings, config.play, options.criterion, learned_offsets)
    return run_match_planner(planner, starts, seed, executor), planner.alternative_count * len(starts), metadata
