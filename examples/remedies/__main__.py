"""Compare each remedy with plain co-evolution over 30 seeds, as in docs/cevop.md: python -m examples.remedies

An argument of `remedies` or `tradeoff` prints only that table.
"""

import argparse
from itertools import product

import numpy as np

from cevop.model import Floats
from examples.remedies.quadratics import maximise_quadratics
from examples.remedies.tradeoff import METHODS, optimise_tradeoff
from examples.rovers.trial import evolve_rovers
from soccerteam.analysis.confidence import compute_margin

SEEDS = range(30)
BENCHMARKS = (
    ("Two quadratics", maximise_quadratics, ("optimistic", "archive", "novelty")),
    ("16 rovers", evolve_rovers, ("difference", "hybrid", "hyperneat")),
)


def format_interval(samples: Floats, sign: str = "") -> str:
    """Format the mean of `samples` with its 95% margin. `sign` is the format's sign option."""
    return f"{samples.mean():{sign}.1f} ± {compute_margin(samples):.1f}"


def print_remedy_table() -> None:
    """Print the comparison of the remedies as a Markdown table."""
    print("| Problem | Remedy | Best found | Gain, seed by seed |\n|---|---|---|---|")
    for problem, run_benchmark, remedies in BENCHMARKS:
        baseline = np.array([run_benchmark("none", seed) for seed in SEEDS])
        print(f"| {problem} | none | {format_interval(baseline)} | |")
        for remedy in remedies:
            results = np.array([run_benchmark(remedy, seed) for seed in SEEDS])
            print(
                f"| | {remedy} | {format_interval(results)} | {format_interval(results - baseline, '+')} |", flush=True
            )


def print_tradeoff_table() -> None:
    """Print the comparison of Pareto selection and fuzzy criteria with the mean of the criteria as a Markdown table."""
    print("| Candidates | Noise | Method | Hypervolume | Gain | Compromise | Gain |\n|---|---|---|---|---|---|---|")
    for population_size, noise_sigma in product((8, 32), (0.0, 0.05)):
        for method in METHODS:
            results = np.array([optimise_tradeoff(method, seed, population_size, noise_sigma) for seed in SEEDS]).T
            if is_baseline := method == METHODS[0]:
                baseline = results
            cells = [str(population_size), str(noise_sigma), method] if is_baseline else ["", "", method]
            for samples, gains in zip(results, results - baseline, strict=True):
                cells += [format_interval(samples), "" if is_baseline else format_interval(gains, "+")]
            print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    """Print the table that the command line names, or both."""
    printers = {"remedies": print_remedy_table, "tradeoff": print_tradeoff_table}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", choices=printers)
    table = parser.parse_args().table
    for name in [table] if table else printers:
        printers[name]()
        print()


if __name__ == "__main__":
    main()
