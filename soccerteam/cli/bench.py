"""`soccerteam bench`."""

import argparse
import json
import secrets
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from soccerteam.cli.arguments import Subparsers, create_integer_parser
from soccerteam.core.errors import UserError

if TYPE_CHECKING:
    from soccerteam.bench.measurement import Measurement
    from soccerteam.matches.entrants import StartScript


def add_commands(subparsers: Subparsers) -> None:
    """Add the `bench` command to `subparsers`."""
    parser = subparsers.add_parser("bench", help="measure speed and memory against their targets, on an idle machine")
    add = parser.add_argument
    add("names", nargs="*", metavar="ROW", help="benchmarks, or `all`; with none, they are listed")
    add("--peer", metavar="SCRIPT", help="helios-base's start script, as the reference; needs the official server")
    add("--seed", type=create_integer_parser(0, 2**62), metavar="S", help="for the inputs (default: random)")
    add("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(run=run_bench)


def run_bench(options: argparse.Namespace) -> int:
    """List or run the benchmarks in `options.names`. Return 1 if any cannot run, otherwise 0."""
    from soccerteam.bench.benchmarks import BENCHMARKS, BenchmarkSuite

    if not options.names:
        descriptions = {name: row.__doc__ for name, row in BENCHMARKS.items()}
        print(
            json.dumps(descriptions)
            if options.json
            else "\n".join(f"{n:<11}{text}" for n, text in descriptions.items())
        )
        return 0
    names = list(BENCHMARKS if options.names == ["all"] else dict.fromkeys(options.names))
    if unknown := [name for name in names if name not in BENCHMARKS]:
        raise UserError(f"there is no benchmark {unknown[0]!r}; valid names: {', '.join(BENCHMARKS)}")
    peer, seed = _read_peer(options.peer), secrets.randbelow(10**6) if options.seed is None else options.seed
    table_stream = sys.stderr if options.json else sys.stdout
    print(
        f"Seed {seed}" + ("" if peer else "; with no --peer, there are no ratios to other programs"), file=table_stream
    )
    rows: dict[str, list[Measurement]] = {name: [] for name in names}
    with tempfile.TemporaryDirectory(prefix="soccerteam-") as temp_directory:
        suite = BenchmarkSuite(seed, Path(temp_directory), peer)
        for name, measurements in rows.items():
            try:
                for measurement in BENCHMARKS[name](suite):
                    print(_format_measurement("" if measurements else name, measurement), file=table_stream, flush=True)
                    measurements.append(measurement)
            except UserError as error:  # the other benchmarks still run
                print(f"soccerteam: {name}: {error}", file=sys.stderr)
                measurements.clear()
    if options.json:
        report = {
            name: [{**result._asdict(), "missed": result.misses_target} for result in measurements]
            for name, measurements in rows.items()
        }
        print(json.dumps({"seed": seed, "rows": report}))
    return int(not all(rows.values()))


def _read_peer(text: str | None) -> "StartScript | None":
    from soccerteam.matches.entrants import StartScript, read_entrant
    from soccerteam.matches.series import find_official_server

    if text is None:
        return None
    if not isinstance(peer := read_entrant(text), StartScript):
        raise UserError(f"--peer must be a start script, got {text!r}")
    find_official_server()
    return peer


def _format_measurement(name: str, measurement: "Measurement") -> str:
    bounds = (("at most", measurement.at_most), ("at least", measurement.at_least))
    target = "".join(f"{label} {bound:,}" for label, bound in bounds if bound is not None)
    value = f"{measurement.value:,.0f}" if measurement.value >= 100 else f"{measurement.value:.3g}"
    suffix = "  MISSED" * measurement.misses_target
    return f"{name:<11}{measurement.what:<48}{value:>8} {measurement.unit:<14}{target}{suffix}".rstrip()
