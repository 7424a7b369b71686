"""The recipe of the shipped plans, from an empty knowledge base: self-play, co-evolution and validation.

The run's directory holds the outcome of each match and each batch of rollouts. All else follows from those and the
seed, so a resumed run reads them again and reaches the same plans.

progress.json       the run's identity
scenes-N.npy        the scenes of self-play match N
value-N.npy         its terms of the value function's fit
generation-N.npy    the scores of generation N
validation-G-N.npy  the scores of validation round N, for the plans after G generations
plans-G.kb          the result after G generations
"""

import dataclasses
import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import numpy.typing as npt

from cevop.model import Floats
from soccerteam.agents.team import Team
from soccerteam.core.errors import UserError
from soccerteam.core.executor import Executor
from soccerteam.core.files import write_atomically
from soccerteam.core.identity import compute_digest
from soccerteam.core.records import as_numpy, get_dtype
from soccerteam.core.workers import TaskFailure
from soccerteam.formation.learned_offsets import flatten_offsets
from soccerteam.knowledge.base import KnowledgeBase, build_knowledge_base
from soccerteam.knowledge.transition import apply_cluster_moves
from soccerteam.matches.entrant_identity import describe_entrant
from soccerteam.matches.entrants import STYLES_DIRECTORY, read_team
from soccerteam.matches.in_process import FULL_TIME_PARAMS, compile_match_kernels, simulate_match
from soccerteam.matches.rollout import RolloutRunner
from soccerteam.matches.scenes import Frames, extract_scenes, thin_open_play
from soccerteam.protocol.frame import Frame
from soccerteam.training.plans.loop import ProgressReporter
from soccerteam.training.rollouts.clusters import ScenePool
from soccerteam.training.rollouts.evolution import BLOCK_COUNT, PlanEvolution
from soccerteam.training.rollouts.library import PlanLibrary
from soccerteam.training.rollouts.rollout_setup import RolloutSetup
from soccerteam.training.rollouts.state_value import compute_normal_equations, solve_value_weights
from soccerteam.training.rollouts.validation import compute_plan_margin, play_validation_round

VERSION = 1
OPEN_PLAY_SCENES_PER_MATCH = 100


@dataclass(frozen=True)
class Recipe:
    """The parameters of a run. More generations or validation rounds extend a finished run."""

    team: Team  # its plans are not used
    extra_scenes: Frames  # from other teams' matches
    seed: int
    match_count: int
    block_size: int  # a population has BLOCK_COUNT times as many chromosomes
    generation_count: int
    validation_round_count: int  # each has as many rollouts as a population has chromosomes
    half_time: int = 300  # seconds, of the self-play matches

    def describe_identity(self) -> dict[str, str]:
        """Return the values that must be unchanged to resume."""
        return {
            "seed": str(self.seed),
            "--matches": str(self.match_count),
            "--population": str(self.block_size * BLOCK_COUNT),
            "--scenes": compute_digest(self.extra_scenes["players"]["pos"].tobytes()),
            **describe_entrant("team", self.team),
        }


class RecipeRun:
    """Follows `recipe` on `executor`, in `directory`."""

    def __init__(self, recipe: Recipe, directory: Path, executor: Executor, report_progress: ProgressReporter) -> None:
        self._recipe, self._directory = recipe, directory
        self._executor, self._report_progress = executor, report_progress
        # The offsets that the team plays with may have come with its plans.
        config = msgspec.structs.replace(recipe.team.config, learned_offsets=True)
        metadata = {"lessons": flatten_offsets(recipe.team.offsets)}
        self._team = dataclasses.replace(recipe.team, config=config, knowledge=KnowledgeBase(metadata=metadata))

    def create_setup(self) -> RolloutSetup:
        """Play the self-play matches, fit the value function to them, and cluster their scenes and the extra ones."""
        RolloutRunner(self._team, self._team, 0)  # refuses an unsuitable team before the matches
        recipe, numbers = self._recipe, range(self._recipe.match_count)
        pending = [number for number in numbers if not (self._directory / f"value-{number}.npy").exists()]
        task, warm_up = partial(_play_match, self._team, recipe.seed, recipe.half_time), partial(_warm_up, self._team)
        finished = self._executor.map_unordered(task, pending, warm_up)
        for number, result in self._report_progress(finished, len(pending), "match"):
            if isinstance(result, TaskFailure):
                raise UserError(f"a self-play match {result.reason}")
            for name, array in zip(("scenes", "value"), result, strict=True):
                _save_array(self._directory / f"{name}-{number}.npy", array)
        weights = solve_value_weights(np.sum([self._load_array(f"value-{number}") for number in numbers], axis=0))
        scene_bytes = [self._load_array(f"scenes-{number}") for number in numbers]
        scenes = np.concatenate([*scene_bytes, recipe.extra_scenes.view(np.uint8)]).view(get_dtype(Frame))
        pool = ScenePool(scenes, weights, recipe.seed)
        sparring_teams = [read_team(f"no-plans+{style}") for style in sorted(STYLES_DIRECTORY.glob("*.yaml"))]
        library = PlanLibrary(pool.clusters, self._team.config)
        return RolloutSetup(self._team, sparring_teams, pool, weights, library)

    def make_plans(self) -> tuple[KnowledgeBase, int]:
        """Return the plans that beat playing on without them, and the number of plans that were evolved."""
        recipe, setup = self._recipe, self.create_setup()
        evolution = PlanEvolution(setup, recipe.block_size, recipe.seed)
        for generation in self._report_progress(range(recipe.generation_count), recipe.generation_count, "generation"):
            play_generation = partial(evolution.play_generation, self._executor)
            evolution.breed_generation(self._load_or_play(f"generation-{generation}", play_generation))
        centres, rounds = evolution.get_centres(), range(recipe.validation_round_count)
        play_round = partial(play_validation_round, setup, centres, recipe.block_size, BLOCK_COUNT)
        scores = np.concatenate(
            [
                self._load_or_play(
                    f"validation-{recipe.generation_count}-{index}",
                    partial(play_round, [recipe.seed, index], self._executor),
                )
                for index in self._report_progress(rounds, len(rounds), "validation round")
            ]
        )
        return self._select_plans(setup, evolution, scores), len(setup.library.plans)

    def _select_plans(self, setup: RolloutSetup, evolution: PlanEvolution, scores: Floats) -> KnowledgeBase:
        library, centres = setup.library, evolution.get_centres()
        evolved = KnowledgeBase(library.plans.copy(), library.decode_steps([centre[None] for centre in centres])[0])
        entries, reports = [], []
        for index, plan in enumerate(evolved.plans):
            margin = compute_plan_margin(scores[:, index])
            if margin and margin.gain > 0.0:
                plan.uses, plan.credit = margin.uses, margin.gain * margin.uses
                for step in evolved.get_steps(plan):
                    apply_cluster_moves(plan.start, step)
                entries.append((plan, evolved.get_steps(plan)))
                reports.append({**msgspec.to_builtins(margin), "history": evolution.get_history(index)})
        recipe = self._recipe
        settings = {
            "matches": recipe.match_count,
            "population": recipe.block_size * BLOCK_COUNT,
            "generations": recipe.generation_count,
            "validation": recipe.validation_round_count,
        }
        metadata = {
            "seed": recipe.seed,
            "coevolve": settings,
            "margins": reports,
            "value_weights": setup.value_weights.tolist(),
            **self._team.knowledge.metadata,
        }
        return build_knowledge_base(entries, metadata)

    def _load_or_play(self, name: str, play_rollouts: Callable[[], Floats]) -> Floats:
        if not (path := self._directory / f"{name}.npy").exists():
            _save_array(path, play_rollouts())
        return self._load_array(name)

    def _load_array(self, name: str) -> npt.NDArray[Any]:
        path = self._directory / f"{name}.npy"
        try:
            return np.asarray(np.load(path))
        except (ValueError, EOFError) as error:
            raise UserError(f"{path}: corrupt; delete it to have it played again") from error


def _warm_up(team: Team) -> None:
    compile_match_kernels(team, team)
    _play_match(team, 0, 5, 0)


def _play_match(team: Team, seed: int, half_time: int, number: int) -> tuple[npt.NDArray[Any], Floats]:
    """Return the scenes of self-play match `number`, as bytes, and its terms of the value function's fit."""
    record = simulate_match(team, team, seed + (number + 1) * 2**32, {**FULL_TIME_PARAMS, "half_time": half_time})
    frames = as_numpy(record.log.frames)
    scenes = thin_open_play(extract_scenes(frames), OPEN_PLAY_SCENES_PER_MATCH)
    return scenes.view(np.uint8), compute_normal_equations(frames)


def _save_array(path: Path, array: npt.NDArray[Any]) -> None:
    buffer = io.BytesIO()
    np.save(buffer, array)
    write_atomically(path, buffer.getvalue())
