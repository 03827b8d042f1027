#!/usr/bin/python3
"""Checks the whole-program model on the stencil example, at sizes left out of the fit.

Runs on two ranks, and needs an idle machine.
"""

import argparse
import json
import os
import subprocess
from pathlib import Path
from typing import Any

STENCIL = Path(__file__).resolve().parents[2] / "examples/stencil/stencil.c"
FITTED = "32,48,64,96,128"
LEFT_OUT = "24,80,192,256,384"
STEPS = "5000"


def loggp(*words: str) -> list[dict[str, Any]]:
    text = subprocess.check_output(
        ["pm-model", "loggp", *words, "--machine", "machine.json", "--format", "json"])
    return list(json.loads(text)["points"])


def measure(repetitions: int) -> None:
    subprocess.check_call(["mpicc", "-O2", "-g", STENCIL, "-o", "stencil"])
    subprocess.check_call(["pm-machine", "-o", "machine.json"])
    # The sets take turns, so that a drift in the machine's speed meets both alike.
    for runs in range(1, repetitions + 1):
        for folder, sizes in (("fitted", FITTED), ("left-out", LEFT_OUT)):
            subprocess.check_call(["pm-run", "--no-model", "-p", "p=2", "-p", f"n={sizes}",
                                   "--repetitions", str(runs), "-o", folder, "--",
                                   "./stencil", "{n}", STEPS])


def compare() -> None:
    """MPI_Init and MPI_Finalize are left out: they take long, and are easy to predict."""
    targets = [f"--at=n={size}" for size in LEFT_OUT.split(",")]
    models = [[point for point in loggp("fitted", *words) if point["predicted"]]
              for words in (targets, [*targets, "--measured-on", "machine.json"])]
    print("| n | Measured (ms) | Of it in MPI | Model | With `--measured-on` |")
    print("|--:|--:|--:|--:|--:|")
    for run, *predictions in zip(loggp("left-out"), *models):
        measured = run["measured_time"] - run["other_mpi"]
        errors = [f"{(point['time'] - point['other_mpi']) / measured - 1:+.1%}"
                  for point in predictions]
        print(f"| {run['at']['n']:.0f} | {1e3 * measured:.1f} "
              f"| {1 - run['computation'] / measured:.0%} | {' | '.join(errors)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--work", type=Path, help="an empty folder (default: BUILD/stencil-check)")
    parser.add_argument("--repetitions", type=int, default=5)
    options = parser.parse_args()
    os.environ.update(PATH=f"{options.build.resolve() / 'bin'}:{os.environ['PATH']}",
                      OMPI_CC="pm-cc")
    work = options.work or options.build / "stencil-check"
    work.mkdir(parents=True, exist_ok=True)
    os.chdir(work)
    measure(options.repetitions)
    compare()


if __name__ == "__main__":
    main()
