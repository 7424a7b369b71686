"""The two papers' experiments, as stages."""

from soccerteam.models.gp.keepaway import LANGUAGES
from soccerteam.training.gp.goalkeeper_task import SECTORS, Shots
from soccerteam.training.gp.keepaway_tasks import TASKS
from soccerteam.training.gp.passing_tasks import Passes
from soccerteam.training.gp.run import EvolutionStage, Experiment

EPISODES_PER_EVALUATION = 4  # per individual and generation
LOWER_LAYER_DIVISOR = 5  # each of the two lower layers gets the generations divided by this


def create_goalkeeper_experiment(
    kick_power: int, selection: str, population: int, generations: int, seed: int
) -> Experiment:
    """Return the goalkeeper experiment against shots of `kick_power`, with the method named `selection`."""
    stage = EvolutionStage("shots", Shots(kick_power), ("act",), generations, play_off_trials=500)
    return Experiment("goalkeeper", [stage], selection, population, len(SECTORS), seed)


def create_keepaway_experiment(task: str, flat: bool, population: int, generations: int, seed: int) -> Experiment:
    """Return the layered keepaway experiment for `task`.

    If `flat`, all four trees evolve at once on the task, with the same primitives, generations and trials.
    """
    lower_generations = max(1, generations // LOWER_LAYER_DIVISOR)
    layers = [
        EvolutionStage("pass to a point", Passes(moving=False), ("kick",), lower_generations, play_off_trials=40),
        EvolutionStage("pass to a player", Passes(moving=True), ("lead",), lower_generations, play_off_trials=40),
        EvolutionStage(task, TASKS[task], ("choose", "move"), generations - 2 * lower_generations, play_off_trials=40),
    ]
    flat_stage = EvolutionStage(task, TASKS[task], tuple(LANGUAGES), generations, play_off_trials=40 * len(layers))
    return Experiment(
        "keepaway", [flat_stage] if flat else layers, "weighted", population, EPISODES_PER_EVALUATION, seed
    )
