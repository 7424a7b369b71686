"""`soccerteam rehearse`."""

import argparse
import json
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
from soccerteam.core.files import check_output_path, write_atomically

if TYPE_CHECKING:
    from soccerteam.reports.rehearsal import Rehearsal, RehearsalSummary


def add_commands(subparsers: Subparsers) -> None:
    """Add the `rehearse` command to `subparsers`."""
    parser = subparsers.add_parser("rehearse", help="play one plan many times against an opponent, or improve it")
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="a knowledge base, or plans in YAML")
    add("--plan", type=create_integer_parser(0, 10**6), default=0, metavar="N", help="zero-based index (default: 0)")
    add("--team", default="no-plans", metavar="T", help="whose config and formation play it (default: ours)")
    add("--against", default="team", metavar="T", help="the opponent, one of our teams (default: team)")
    add("-n", type=create_integer_parser(2, 100_000), default=100, metavar="N", help="trials (default: 100)")
    add("--seed", type=create_integer_parser(0, 2**31), default=0, metavar="S", help="default: 0")
    add("--page", type=Path, default=Path("rehearsal.html"), metavar="OUT", help="default: rehearsal.html")
    add("--improve", type=Path, metavar="OUT", help="first evolve the plan's distances, and write it to this YAML")
    add("--generations", type=create_integer_parser(1, 10_000), default=30, metavar="N", help="default: 30")
    add("--force", action="store_true", help="overwrite the output files regardless of their content")
    add("--json", action="store_true", help="print one JSON object")
    add_executor_arguments(parser)
    parser.set_defaults(run=run_rehearse)


def run_rehearse(options: argparse.Namespace) -> None:
    """Rehearse plan `options.plan` of `options.file`, after improving it if asked, and write a trial's page."""
    import msgspec

    from soccerteam.knowledge.yaml_reader import load_plans
    from soccerteam.matches.entrants import read_team
    from soccerteam.matches.page import write_match_page
    from soccerteam.reports.rehearsal import Rehearsal, extract_plan, summarise_trials
    from soccerteam.web.page_writer import GENERATOR_TAG, check_overwrite

    base = extract_plan(load_plans(options.file), options.plan)
    check_output_path(options.page, True)
    check_overwrite(options.page, GENERATOR_TAG, options.force)
    teams = read_team(options.team), read_team(options.against)
    rehearsal, improvement = Rehearsal(base, *teams, options.seed), {}
    if options.improve:
        improvement = _improve_plan(rehearsal, options)
        rehearsal = Rehearsal(load_plans(options.improve), *teams, options.seed)
    trials = map(rehearsal.play_trial, show_progress(range(options.n), options.n, "trial"))
    summary, trial = summarise_trials(trials, len(base.steps))
    write_match_page(options.page, trial.log, trial.traces, options.force)
    if options.json:
        print(json.dumps({**msgspec.to_builtins(summary), **improvement, "page": str(options.page)}))
        return
    if improvement:
        print(
            f"Evolved plan stored in {options.improve}. In {options.n} fresh trials it gains "
            f"{improvement['gain']:+.3f} ± {improvement['margin']:.3f} goals a use over the original."
        )
    print(*_describe_summary(summary), f"Page of the trial that got farthest: {options.page}", sep="\n")


def _improve_plan(rehearsal: "Rehearsal", options: argparse.Namespace) -> dict[str, float]:
    """Write the evolved plan to `options.improve`, and return its gain in goals with the 95% margin."""
    from soccerteam.analysis.confidence import compute_margin
    from soccerteam.knowledge.yaml_writer import to_yaml
    from soccerteam.training.rollouts.improvement import PlanImprovement

    if options.improve.suffix.lower() not in (".yaml", ".yml"):
        raise UserError(f"{options.improve}: the file name must end in .yaml")
    check_output_path(options.improve, options.force)
    improvement, count = PlanImprovement(rehearsal, create_executor(options)), options.generations
    improved = improvement.evolve_plan(show_progress(range(count), count, "generation"), count)
    write_atomically(options.improve, to_yaml(improved).encode())
    gains = improvement.compare_plans(improved, options.n)
    return {"gain": float(gains.mean()), "margin": compute_margin(gains.tolist())}


def _describe_summary(summary: "RehearsalSummary") -> list[str]:
    counts = {
        "began": summary.began,
        **{f"reached step {step}": count for step, count in enumerate(summary.reached[1:], 2)},
        "finished": summary.finished,
        "scored": summary.scored,
        "conceded": summary.conceded,
        **{f"dropped: {cause}": count for cause, count in summary.dropped.items()},
    }
    return [f"Of {summary.trials} trials:", *(f"{count:6} {name}" for name, count in counts.items())]
