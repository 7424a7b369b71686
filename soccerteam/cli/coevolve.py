"""`soccerteam train --coevolve`."""

import argparse
from pathlib import Path

from soccerteam.cli.arguments import create_executor, create_integer_parser, show_progress
from soccerteam.core.errors import UserError


def add_coevolve_arguments(parser: argparse.ArgumentParser) -> None:
    """Add --coevolve and its options to the `train` command's `parser`."""
    add = parser.add_argument_group("cluster plans; also --matches and --generations").add_argument
    add("--coevolve", action="store_true", help="make plans from nothing by rollouts, as the shipped ones were made")
    add("--scenes", nargs="*", type=Path, metavar="LOG", help="other teams' matches (default: the shipped scenes)")
    add("--chromosomes", type=create_integer_parser(16, 16_000), default=768, metavar="N", help="default: 768")
    add("--validation", type=create_integer_parser(1, 1000), default=12, metavar="N", help="rounds (default: 12)")


def run_coevolve(options: argparse.Namespace) -> None:
    """Co-evolve cluster plans in the directory `options.out`, resuming the run that is there."""
    import msgspec

    from soccerteam.core.files import resolve_output_conflict, write_atomically
    from soccerteam.core.run_directory import PROGRESS_FILE, RunProgress, open_run_directory
    from soccerteam.core.signals import exit_on_signals
    from soccerteam.knowledge import kb_file
    from soccerteam.matches.entrants import read_team
    from soccerteam.matches.scenes import read_scenes
    from soccerteam.training.rollouts.evolution import BLOCK_COUNT
    from soccerteam.training.rollouts.recipe import VERSION, Recipe, RecipeRun

    if options.options or options.config or options.against != "no-plans":
        raise UserError("--coevolve takes no --against, --config or server options: it plays our own teams")
    if options.chromosomes % BLOCK_COUNT:
        raise UserError(f"--chromosomes must be a multiple of {BLOCK_COUNT}, not {options.chromosomes}")
    recipe = Recipe(
        read_team(options.team),
        read_scenes([kb_file.SHIPPED_SCENES_PATH] if options.scenes is None else options.scenes),
        options.seed,
        options.matches,
        options.chromosomes // BLOCK_COUNT,
        options.generations,
        options.validation,
    )
    directory, initial_progress = options.out or Path("training"), RunProgress(VERSION, recipe.describe_identity())
    with exit_on_signals(), open_run_directory(directory, "co-evolving", initial_progress, options.force) as progress:
        write_atomically(directory / PROGRESS_FILE, msgspec.json.encode(progress))
        print(f"Co-evolving in {directory}. Run it again to resume.", flush=True)
        base, evolved_count = RecipeRun(recipe, directory, create_executor(options), show_progress).make_plans()
        path = directory / f"plans-{recipe.generation_count}.kb"
        content = kb_file.encode_kb(base, path)
        path = resolve_output_conflict(path, force=path.exists() and path.read_bytes() == content)
        write_atomically(path, content)
    print(f"{len(base.plans)} of {evolved_count} plans beat playing on without them, and are stored in {path}")
