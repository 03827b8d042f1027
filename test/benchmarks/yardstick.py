#!/usr/bin/python3
"""Judges the models of counts on runs that were left out, and prints a Markdown table.

Each folder holds the runs to model in train/ and those to predict in far/. Arguments after -- go
to pm-model validate. The last row has the mean size of each error, and the sums of the rest.
"""

import argparse
import json
import math
import resource
import statistics
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# An exact count may differ by this share, as in pm-model validate.
SLACK = 1e-9
COLUMNS = ("Program", "Left out", "All blocks", "By call path", "Bytes", "Exact", "Missed",
           "Approximate", "Held", "No model", "CPU (s)")


@dataclass(frozen=True)
class Score:
    """How well one configuration was predicted. An error is None if nothing was measured."""

    blocks_error: float | None
    weighted_error: float | None
    bytes_error: float | None
    exact: int
    missed: int
    approximate: int
    held: int
    unmodelled: int


def difference(prediction: Json) -> float:
    """JSON has null for a prediction that is not finite."""
    value = prediction["value"]
    return math.inf if value is None else float(value - prediction["measured"])


def errors(predictions: list[Json]) -> tuple[float | None, float | None]:
    """The error of the sum, and the mean size of the errors, weighing each by its measurement."""
    measured = sum(one["measured"] for one in predictions)
    if not measured:
        return None, None
    differences = [difference(one) for one in predictions]
    return sum(differences) / measured, sum(abs(one) for one in differences) / measured


def score(validation: Json, point: Json) -> Score:
    """Leaves out times, and the counts of polling, which follow times."""
    counted = {entry["metric"] for entry in validation["summary"] if not entry["noisy"]}
    counts = [{**model, **prediction} for model in validation["models"]
              if model["claim"] != "polling"
              and (model["metric"] in counted or model["metric"].startswith("blocks:"))
              for prediction in model["predictions"] if prediction["at"] == point]

    def having(member: str, value: str) -> list[Json]:
        return [one for one in counts if one[member] == value]

    exact, approximate = having("claim", "exact"), having("claim", "approximate")
    blocks_error, weighted_error = errors(having("metric", "blocks"))
    return Score(
        blocks_error, weighted_error, bytes_error=errors(having("metric", "bytes"))[0],
        exact=len(exact),
        missed=sum(abs(difference(one)) > SLACK * abs(one["measured"]) for one in exact),
        approximate=len(approximate), held=sum(one["held"] for one in approximate),
        unmodelled=len(having("claim", "none")))


def mean_size(values: Iterable[float | None]) -> float | None:
    sizes = [abs(value) for value in values if value is not None]
    return statistics.fmean(sizes) if sizes else None


def total(scores: list[Score]) -> Score:
    return Score(blocks_error=mean_size(one.blocks_error for one in scores),
                 weighted_error=mean_size(one.weighted_error for one in scores),
                 bytes_error=mean_size(one.bytes_error for one in scores),
                 exact=sum(one.exact for one in scores),
                 missed=sum(one.missed for one in scores),
                 approximate=sum(one.approximate for one in scores),
                 held=sum(one.held for one in scores),
                 unmodelled=sum(one.unmodelled for one in scores))


def percent(share: float | None) -> str:
    # Adding zero turns a rounded -0.0 into 0.0.
    return "" if share is None else f"{round(100 * share, 1) + 0:.1f} %"


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_score(name: str, point: str, one: Score, seconds: float | None) -> None:
    print_row(name, point, percent(one.blocks_error), percent(one.weighted_error),
              percent(one.bytes_error), one.exact, one.missed, one.approximate,
              percent(one.held / one.approximate if one.approximate else None), one.unmodelled,
              "" if seconds is None else f"{seconds:.2f}")


def child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def validate(pm_model: str, folder: Path, arguments: list[str]) -> Json | None:
    """Shows pm-model's messages only if it fails."""
    done = subprocess.run([pm_model, "validate", str(folder / "train"), "--against",
                           str(folder / "far"), "--format", "json", *arguments],
                          capture_output=True, text=True)
    if done.returncode != 0:
        print(f"{folder}: exit status {done.returncode}\n{done.stderr}", end="", file=sys.stderr)
        return None
    return dict(json.loads(done.stdout))


def judge(pm_model: str, folders: list[Path], arguments: list[str]) -> bool:
    """Prints the table, and returns whether pm-model accepted every folder."""
    print_row(*COLUMNS)
    print("|---|---|" + "--:|" * (len(COLUMNS) - 2))
    scores: list[Score] = []
    failures = 0
    first_start = child_seconds()
    for folder in folders:
        name, start = folder.resolve().name, child_seconds()
        validation = validate(pm_model, folder, arguments)
        if validation is None:
            print_row(name, "failed", *[""] * (len(COLUMNS) - 2))
            failures += 1
            continue
        seconds = child_seconds() - start
        for index, point in enumerate(validation["points"]):
            scores.append(score(validation, point))
            label = ", ".join(f"{parameter}={value:.12g}" for parameter, value in point.items())
            print_score(name, label, scores[-1], seconds if index == 0 else None)
    print_score("Total", "", total(scores), child_seconds() - first_start)
    return failures == 0


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, usage="%(prog)s [--pm-model PATH] FOLDER... [-- ARGUMENT...]")
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument("--pm-model", default="pm-model", metavar="PATH",
                        help="the program to judge (default: the pm-model on PATH)")
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    options = parser.parse_intermixed_args(words[:end])
    folders = []
    for folder in options.folders:
        if not folder.exists():
            parser.error(f"{folder} does not exist")
        if (folder / "train").is_dir() and (folder / "far").is_dir():
            folders.append(folder)
        else:
            print(f"{folder}: skipped, since it lacks train/ or far/", file=sys.stderr)
    if not folders:
        parser.error("no folder holds both train/ and far/")
    try:
        return 0 if judge(options.pm_model, folders, words[end + 1:]) else 1
    except OSError as error:
        parser.error(str(error))


if __name__ == "__main__":
    sys.exit(main())
