"""Carts and forklifts agree on who gives way: python -m examples.warehouse --help"""

import argparse

from examples.warehouse.exact import compute_optimal_cost, has_conflict
from examples.warehouse.floor import Floor
from examples.warehouse.robots import Fleet


def main() -> None:
    """Negotiate each requested case, and print its result."""
    parser = argparse.ArgumentParser("python -m examples.warehouse", description=__doc__)
    parser.add_argument("--small", action="store_true", help="4 robots, not 20, and compare with the optimum")
    parser.add_argument("--cases", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0, help="of the first case")
    parser.add_argument("--processes", action="store_true", help="give each robot a process, and speak AgentCom")
    arguments = parser.parse_args()
    floor, robot_count = (Floor(2, 1), 4) if arguments.small else (Floor(4, 3), 20)
    for seed in range(arguments.seed, arguments.seed + arguments.cases):
        jobs = floor.sample_jobs(robot_count, seed)
        fleet = Fleet(floor, jobs)
        result = fleet.negotiate_over_agentcom(seed) if arguments.processes else fleet.negotiate_in_process(seed)
        occupancy, arrivals = fleet.simulate_solution(result.solution)
        print(
            f"case {seed}: {'agreed' if result.agreed else 'no agreement'} after {result.rounds} rounds,",
            "with a conflict;" if has_conflict(occupancy.tolist()) else "free of conflict;",
            f"{sum(arrivals)} ticks in all, {sum(map(floor.get_unobstructed_ticks, jobs))} if each were alone",
            *([f"and {compute_optimal_cost(floor, jobs)} at best"] if arguments.small else []),
        )


if __name__ == "__main__":
    main()
