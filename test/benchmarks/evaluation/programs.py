"""Runs PriorModel's programs and Extra-P."""

import hashlib
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterable, Optional, Sequence, Union

from .measures import Model, Models, Point, Truth, growth_from_extrap, growth_from_json

Argument = Union[str, int, float, Path]
Row = dict[str, Any]


class ProgramError(Exception):
    pass


def run(command: Sequence[Argument], environment: Optional[dict[str, str]] = None) -> str:
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, capture_output=True, text=True, check=False,
                              env={**os.environ, **(environment or {})})
    except OSError as error:
        raise ProgramError(f"{words[0]}: {error.strerror}") from error
    if done.returncode != 0:
        raise ProgramError(f"{' '.join(words)} ended with {done.returncode}:\n"
                           f"{done.stderr[-2000:]}")
    return done.stdout


def point_text(at: Point) -> str:
    return ",".join(f"{name}={value}" for name, value in at.items())


def write_rows(path: Path, rows: Iterable[Row]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def measurements(truth: Truth) -> Path:
    return truth.folder / "measurements.jsonl"


@dataclass
class Programs:
    build: Path
    work: Path
    cache: Path
    seed: int
    functions: int
    extrap_command: Optional[str]
    relearn_data: Optional[Path]

    def path(self, program: str) -> Path:
        return self.build / "bin" / program

    def generate(self, mode: str, *flags: Argument, functions: Optional[int] = None) -> Truth:
        words = [str(word) for word in (mode, "--seed", self.seed, "--functions",
                                        functions or self.functions, *flags)]
        folder = self.work / "_".join(word.lstrip("-") for word in words)
        run([self.path("pm-benchgen"), *words, "--output", folder])
        return Truth.read(folder)

    def fit(self, data: Path, *flags: Argument, metric: str = "time") -> Models:
        output = json.loads(run([self.path("pm-model"), data, "--format", "json", *flags]))
        return {model["callpath"]: Model(model["expression"], growth_from_json(model["growth"]),
                                         [interval_of(one) for one in model.get("predictions", [])])
                for model in output["models"]
                if model["metric"] == metric and model.get("expression")}

    def export(self, data: Path, metric: str) -> list[Row]:
        """One row for each repetition."""
        lines = run([self.path("pm-model"), "export", data, "--format", "jsonl"]).splitlines()
        return [{**row, "value": value} for row in map(json.loads, lines) if row["metric"] == metric
                for value in (row["value"] if isinstance(row["value"], list) else [row["value"]])]

    def extrap_words(self, data: Path, measure: str = "mean") -> list[Argument]:
        assert self.extrap_command
        return [self.extrap_command, "--json", data, "--measure", measure, "--disable-progress",
                "--print", "{callpath}|{model:python}"]

    def extrap(self, data: Path, measure: str = "mean") -> Optional[Models]:
        """Extra-P's models of a file that holds times alone, or None without Extra-P."""
        if not self.extrap_command:
            return None
        key = run([self.extrap_command, "--version"]).encode() + measure.encode()
        cached = self.cache / f"extrap-{hashlib.sha256(key + data.read_bytes()).hexdigest()}.txt"
        if not cached.exists():
            output = run(self.extrap_words(data, measure))
            self.cache.mkdir(parents=True, exist_ok=True)
            partial = cached.with_suffix(f".{os.getpid()}")
            partial.write_text(output)
            partial.replace(cached)
        lines = (line.rpartition("|") for line in cached.read_text().splitlines() if "|" in line)
        return {name.strip(): Model(expression, growth_from_extrap(expression))
                for name, _, expression in lines}


def interval_of(prediction: dict[str, Any]) -> tuple[float, float]:
    """JSON has no infinity, so a missing bound is an open one."""
    low, high = prediction.get("low"), prediction.get("high")
    return (0.0 if low is None else low, float("inf") if high is None else high)
