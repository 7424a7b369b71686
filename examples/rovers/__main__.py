"""Evolve the neural networks of a team of rovers: python -m examples.rovers --help"""

import argparse

from examples.rovers.trial import REMEDIES, evolve_rovers


def main() -> None:
    """Print the result of one run for each requested remedy."""
    parser = argparse.ArgumentParser("python -m examples.rovers", description=__doc__)
    parser.add_argument("--rovers", type=int, default=16, choices=range(2, 101), metavar="2-100")
    parser.add_argument("--remedy", choices=REMEDIES, nargs="+", default=["none", "difference", "hybrid"])
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for remedy in arguments.remedy:
        print(f"{remedy}: {evolve_rovers(remedy, arguments.seed, arguments.rovers):.1f}% of the value observed")


if __name__ == "__main__":
    main()
