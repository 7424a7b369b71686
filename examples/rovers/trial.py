"""One run on a new world, with or without a remedy."""

from cevop.coevolution import Coevolution
from cevop.model import Parameters
from cevop.parts import Breeding
from cevop.random import seed_state
from cevop.remedies.difference import Difference
from cevop.remedies.hybrid import Hybrid
from examples.rovers.world import RoverWorld

REMEDIES = ("none", "difference", "hybrid", "hyperneat")
PARAMETERS = Parameters(population=40, mutation=0.05, stride=0.5, tournament=4, generations=50)  # 2,000 evaluations


def evolve_rovers(remedy: str, seed: int, rover_count: int = 16) -> float:
    """Evolve `rover_count` rovers with `remedy` in the world of `seed`. Return the best team's fitness in percent."""
    world = RoverWorld(rover_count, seed)
    ranking = Difference() if remedy == "difference" else None
    run = Coevolution(
        world.domain, PARAMETERS, seed_state(seed), ranking=ranking, breeding=_create_breeding(remedy, world)
    )
    while not run.finished:
        run.tell(*world.evaluate(run.ask()))
    return 100.0 * run.best_total / rover_count


def _create_breeding(remedy: str, world: RoverWorld) -> Breeding:
    if remedy == "hyperneat":
        from cevop.remedies.hyperneat import HyperNeat  # only this needs neat-python

        return HyperNeat(*world.build_substrate())
    return Hybrid() if remedy == "hybrid" else Breeding()
