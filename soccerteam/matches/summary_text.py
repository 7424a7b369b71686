"""A series summary as lines of text, for the command line, the series page and the Python warning."""

from collections.abc import Sequence
from statistics import fmean

from soccerteam.analysis.confidence import compute_margin
from soccerteam.analysis.plan_usage import USAGE_TITLES
from soccerteam.matches.flags import describe_missed_cycles
from soccerteam.matches.results import MatchResult
from soccerteam.matches.summary import SeriesAggregate, SeriesSummary


def describe_match(names: tuple[str, str], result: MatchResult) -> str:
    """Return one line with the team `names`, and the score and flags of `result`."""
    score = "{} : {}".format(*result.score or "--")
    shootout = [team.shootout_goals for team in result.teams]
    notes = [" ({} : {} on penalties)".format(*shootout)] if any(shootout) else []
    notes += [f" (flagged: {'; '.join(result.flags)})"] if result.flags else []
    notes += [] if result.is_counted else [" (left out)"]
    return f"{names[0]} {score} {names[1]}{''.join(notes)}"


def describe_series(summary: SeriesSummary) -> list[str]:
    """Return the lines of `summary`. With excluded matches, they give both aggregates and no breakdown by phase."""
    title, aggregate = "{} against {}".format(*summary.names), summary.without_excluded
    if summary.excluded:
        lines = [f"{title}:", *describe_exclusions(summary)]
    else:
        lines = [f"{title}: {_describe_record(aggregate)}", f"Goals {_describe_goals(aggregate)}"]
        if aggregate.margin is not None:
            phases = aggregate.goal_differences_by_phase.items()
            parts = (
                f"{fmean(differences):+.2f} ± {compute_margin(differences):.2f} from {name}"
                for name, differences in phases
            )
            lines.append(f"That is {' and '.join(parts)}")
    lines += describe_plan_usage(summary)
    if counted := [result for result in summary.flagged if result.is_counted]:
        lines.append(f"Flagged and counted: {_format_match_numbers(counted)}")
    return lines


def describe_plan_usage(summary: SeriesSummary) -> list[str]:
    """Return the lines of the left team's plan usage in `summary`, or none if it has no plans."""
    if not (usage := summary.plan_usage):
        return []
    title = f"Plans of {summary.names[0]}{' in the counted matches' if summary.excluded else ''}:"
    return [title, *(f"{share:6.0%} of {USAGE_TITLES[name]}" for name, share in usage.items())]


def describe_exclusions(summary: SeriesSummary) -> list[str]:
    """Return the aggregates of `summary` without and with the excluded matches, or no lines if none was excluded."""
    if not summary.excluded:
        return []
    lines = [
        f"Flagged and left out: {_format_match_numbers(summary.excluded)}",
        f"Without the matches left out: {_describe_aggregate(summary.without_excluded)}",
        f"With them, at the score they had: {_describe_aggregate(summary.with_excluded)}",
    ]
    if unscored := [result for result in summary.excluded if not result.score]:
        lines.append(f"No score, so in neither figure: {_format_match_numbers(unscored)}")
    return lines


def describe_conditions(summary: SeriesSummary) -> list[str]:
    """Return the caveats of `summary` that apply even to one match: missed cycles over UDP, and forced changes."""
    teams = zip(summary.names, summary.missed_cycles, strict=True)
    counts = [f"{name} {describe_missed_cycles(*missed)}" for name, missed in teams if missed]
    lines = [f"Missed cycles: {'; '.join(counts)}"] if counts else []
    return lines + [f"Results are pooled across a forced change: {change}" for change in summary.forced_changes]


def describe_flags(summary: SeriesSummary) -> list[str]:
    """Return one line for each flagged match of `summary`."""
    return [f"Match {result.number}: {describe_match(summary.names, result)}" for result in summary.flagged]


def _describe_aggregate(aggregate: SeriesAggregate) -> str:
    return f"{_describe_record(aggregate)}; goals {_describe_goals(aggregate)}" if aggregate.results else "no match"


def _describe_record(aggregate: SeriesAggregate) -> str:
    return "{} won, {} drawn, {} lost".format(*aggregate.record)


def _describe_goals(aggregate: SeriesAggregate) -> str:
    ours, theirs = map(sum, zip(*aggregate.scores, strict=True))
    interval = "" if aggregate.margin is None else f" ± {aggregate.margin:.2f} (95% interval)"
    return f"{ours} : {theirs}, a difference a match of {aggregate.goal_difference:+.2f}{interval}"


def _format_match_numbers(results: Sequence[MatchResult]) -> str:
    return f"match {', '.join(str(result.number) for result in results)}"
