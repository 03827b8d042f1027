#!/usr/bin/python3
"""Judges predicted times on runs that were left out, and prints a Markdown table.

Each folder holds the runs to model in train/, those to predict in far/, and perhaps probes of them
in probe/. The measured time is the median of the repetitions in far/.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from evaluation.measures import value_of


@dataclass(frozen=True)
class Outcome:
    measured: float
    value: float
    low: float | None = None
    high: float | None = None

    @property
    def error(self) -> float:
        return self.value / self.measured - 1

    @property
    def held(self) -> bool:
        return self.low is not None and self.high is not None and (
            self.low <= self.measured <= self.high)

    @property
    def width(self) -> float:
        return self.high / self.low if self.low and self.high else float("inf")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


class Judge:
    def __init__(self, pm_model: str, pattern: str, extrap: str | None) -> None:
        self.pm_model = pm_model
        self.pattern = pattern
        self.extrap = extrap

    def validate(self, train: Path, far: Path, *arguments: str) -> tuple[Outcome, dict[str, float]]:
        """The sum of the selected call paths at the last point that was left out."""
        validation = json.loads(output_of(self.pm_model, "validate", train, "--against", far,
                                          "--select", self.pattern, "--format", "json", *arguments))
        point = validation["points"][-1]
        times = [one for model in validation["models"] if model["metric"] == "time"
                 for one in model["predictions"] if one["at"] == point]
        members = ("measured", "value", "low", "high")
        return Outcome(*(sum(one[member] for one in times) for member in members)), point

    def priors(self, folder: Path) -> Outcome:
        return self.validate(folder / "train", folder / "far")[0]

    def classic(self, folder: Path) -> Outcome:
        return self.validate(folder / "train", folder / "far", "--method", "classic")[0]

    def dnn(self, folder: Path) -> Outcome:
        return self.validate(folder / "train", folder / "far", "--method", "dnn")[0]

    def probed(self, folder: Path) -> Outcome:
        with tempfile.TemporaryDirectory() as both:
            for part in ("train", "probe"):
                for dump in (folder / part).glob("*.pm.json"):
                    shutil.copy(dump, Path(both) / f"{part}.{dump.name}")
            return self.validate(Path(both), folder / "far")[0]

    def extra_p(self, folder: Path) -> Outcome:
        """Extra-P on the summed times of the same call paths."""
        outcome, point = self.validate(folder / "train", folder / "far")
        sums: dict[str, float] = {}
        exported = output_of(self.pm_model, "export", folder / "train", "--format", "jsonl")
        for line in exported.splitlines():
            entry = json.loads(line)
            if entry["metric"] == "time" and re.search(self.pattern, entry["callpath"]):
                key = json.dumps({name: entry["params"][name] for name in point})
                values = entry["value"] if isinstance(entry["value"], list) else [entry["value"]]
                sums[key] = sums.get(key, 0) + statistics.median(values)
        with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
            for key, seconds in sums.items():
                row = {"params": json.loads(key), "value": seconds}
                print(json.dumps(row), file=file, flush=True)
            printed = output_of(str(self.extrap), "--json", file.name, "--disable-progress",
                                "--print", "{callpath}|{model:python}")
        return Outcome(outcome.measured, value_of(printed.rpartition("|")[2].strip(), point))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def summarise(name: str, outcomes: list[Outcome]) -> None:
    errors = [abs(one.error) for one in outcomes]
    has_intervals = outcomes[0].low is not None
    print_row(name, f"{statistics.median(errors):.0%}", f"{statistics.fmean(errors):.0%}",
              f"{sum(error <= 0.25 for error in errors)} of {len(errors)}",
              f"{statistics.fmean(one.held for one in outcomes):.0%}" if has_intervals else "",
              f"{statistics.median(one.width for one in outcomes):.2f}" if has_intervals else "")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument("--pm-model", default="pm-model", metavar="PATH")
    parser.add_argument("--select", default=".", metavar="REGEX", help="the call paths to add up")
    parser.add_argument("--extrap", metavar="PATH", help="also judge this Extra-P")
    parser.add_argument("--each", action="store_true", help="also print each folder's outcome")
    options = parser.parse_args()
    judge = Judge(options.pm_model, options.select, options.extrap)
    modelers: dict[str, Callable[[Path], Outcome]] = {"Priors": judge.priors}
    if all((folder / "probe").is_dir() for folder in options.folders):
        modelers["Priors with a probe"] = judge.probed
    modelers["Classic"] = judge.classic
    modelers["DNN"] = judge.dnn
    if options.extrap:
        modelers["Extra-P"] = judge.extra_p
    try:
        outcomes = {name: [modeler(folder) for folder in options.folders]
                    for name, modeler in modelers.items()}
    except subprocess.CalledProcessError as error:
        print(f"{error}\n{error.stderr}", end="", file=sys.stderr)
        return 1
    print_row("Modeler", "Median error", "Mean error", "Within 25 %", "Held", "Median high/low")
    print("|---|" + "--:|" * 5)
    for name, each in outcomes.items():
        summarise(name, each)
    if options.each:
        print()
        print_row("Folder", "Measured (s)", *outcomes)
        print("|---|" + "--:|" * (len(outcomes) + 1))
        for folder, row in zip(options.folders, zip(*outcomes.values())):
            print_row(folder, f"{row[0].measured:.3g}", *(
                f"{one.error:+.0%}" + ("" if one.low is None else
                                       f" ({one.width:.2g}{'' if one.held else ', missed'})")
                for one in row))
    return 0


if __name__ == "__main__":
    sys.exit(main())
