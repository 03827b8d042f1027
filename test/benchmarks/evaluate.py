#!/usr/bin/python3
"""Measures PriorModel's accuracy and speed on generated functions; see docs/benchgen.md."""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from typing import Callable

from evaluation import advice, real, simulated, speed
from evaluation.programs import ProgramError, Programs
from evaluation.results import Results

PARTS: dict[str, Callable[[Programs, Results], None]] = {
    "real": real.generated_programs,
    "simulated": simulated.three_noises,
    "classic": simulated.time_alone,
    "noise": simulated.against_noise,
    "repetitions": simulated.against_repetitions,
    "intervals": simulated.intervals,
    "visits": simulated.visits_only,
    "designs": simulated.other_designs,
    "advice": advice.against_full_grid,
    "relearn": real.relearn,
    "speed": speed.against_extrap,
    "scale": speed.at_scale,
}


def parse_arguments() -> argparse.Namespace:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART",
                        help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--build", type=Path, default=Path("build"),
                        help="build or installation folder (default: build)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--functions", type=int, default=200)
    parser.add_argument("--extrap", metavar="COMMAND", help="Extra-P, to compare with")
    parser.add_argument("--relearn", type=Path, metavar="FILE",
                        help="relearn_data.txt from Extra-P's test data")
    parser.add_argument("--output", type=Path, metavar="DIR",
                        help="for results.md and the plots (default: BUILD/evaluation)")
    parser.add_argument("--work", type=Path, metavar="DIR",
                        help="keep generated data and runs here, and reuse the runs")
    parser.add_argument("--cache", type=Path, metavar="DIR", default=cache / "priormodel",
                        help="for Extra-P's models (default: %(default)s)")
    parser.add_argument("--worst", type=int, default=0, metavar="N",
                        help="print PriorModel's N worst models of each experiment")
    arguments = parser.parse_args()
    for part in arguments.parts:
        if part not in PARTS:
            parser.error(f"unknown part '{part}'; choose from {', '.join(PARTS)}")
    if arguments.functions < 10:
        parser.error("--functions must be at least 10")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    sys.path.insert(0, str(arguments.build.resolve() / "python"))
    results = Results(arguments.output or arguments.build / "evaluation", arguments.worst)
    results.start(arguments.seed, arguments.functions)
    failed = False
    with tempfile.TemporaryDirectory(prefix="pm-evaluation-") as scratch:
        programs = Programs(build=arguments.build.resolve(),
                            work=(arguments.work or Path(scratch)).resolve(),
                            cache=arguments.cache, seed=arguments.seed,
                            functions=arguments.functions, extrap_command=arguments.extrap,
                            relearn_data=arguments.relearn)
        for part in arguments.parts or PARTS:
            try:
                PARTS[part](programs, results)
            except ProgramError as error:
                print(f"evaluate.py: {part}: {error}", file=sys.stderr)
                results.skip(f"Part `{part}`", "a program failed")
                failed = True
    all_met = results.finish()
    return 2 if failed else 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
