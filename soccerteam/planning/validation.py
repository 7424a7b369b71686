"""Checking stored or hand-written plans against the planner's rules."""

from collections.abc import Iterator

from soccerteam.core.records import new
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.knowledge.metadata import MetadataError, read_metadata
from soccerteam.knowledge.plan import CLUSTER_KINDS, NO_SLOT, Strategy
from soccerteam.planning.problem import RolloutStep, create_problem
from soccerteam.planning.rules import validate_moves
from soccerteam.planning.settings import PlannerSettings, load_settings


def find_violations(base: KnowledgeBase) -> Iterator[str]:
    """Yield a message for each illegal or infeasible move in `base`."""
    settings = _read_settings(base)
    for index, plan in enumerate(base.plans):
        if plan.kind in CLUSTER_KINDS:  # its targets are made legal as it is played
            continue
        problem, before = create_problem(settings, plan.mode, plan.start), plan.start
        for step_number, step in enumerate(base.get_steps(plan), start=1):
            if before.holder == NO_SLOT:
                yield f"plan {index}, step {step_number}: follows a shot"
                break
            rollout_step = new(RolloutStep, step=step)
            validate_moves(before, step_number - 1, problem, rollout_step)
            for slot, valid in enumerate(rollout_step.valid):
                if not valid:
                    player = f"{'attacker' if slot < TEAM_SIZE else 'defender'} {slot % TEAM_SIZE + 1}"
                    strategy = Strategy(step.moves[slot].strategy).name.lower()
                    yield f"plan {index}, step {step_number}: the {strategy} of {player} is illegal or impossible"
            before = step.result


def _read_settings(base: KnowledgeBase) -> PlannerSettings:
    """Return the settings in the metadata of `base`, or the thesis profile's if it has none (hand-written plans)."""
    try:
        return read_metadata(base, "settings", PlannerSettings) or load_settings()
    except MetadataError:
        return load_settings()
