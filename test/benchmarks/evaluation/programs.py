"""Calls PriorModel's library, and runs its programs and Extra-P."""

import hashlib
import json
import os
import subprocess
import warnings
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, Iterable, Iterator, Mapping, Optional, Sequence, Union

from .measures import CONSTANT, Growth, Model, Models, Point, Truth, growth_from_extrap

if TYPE_CHECKING:
    import priormodel

Argument = Union[str, int, float, Path]
Row = dict[str, Any]

# The methods that find terms without counts, by their labels.
TIME_ALONE = {"Classic": "classic", "DNN": "dnn"}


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


@contextmanager
def library() -> Iterator[Any]:
    """The package priormodel. It is imported late, since --build says where it is."""
    try:
        import priormodel
    except ImportError as error:
        raise ProgramError(f"{error}; build with -DPM_BUILD_PYTHON=ON for this Python, or install "
                           "the package with pip") from error
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", priormodel.InputWarning)
        try:
            yield priormodel
        except priormodel.Error as error:
            raise ProgramError(str(error)) from error


def growth_from_row(row: Row, parameters: Iterable[str]) -> Growth:
    factors = {name: (Fraction(row[f"power_{name}"]).limit_denominator(), int(row[f"log_{name}"]))
               for name in parameters}
    return {name: factor for name, factor in factors.items() if factor != CONSTANT}


def intervals_of(models: "priormodel.Models", row: Row,
                 points: Sequence[Point]) -> list[tuple[float, float]]:
    if not points:
        return []
    model = models.model(row["name"], metric=row["metric"], by="callpath")
    return [(prediction.low, prediction.high) for prediction in map(model.predict, points)]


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

    def fit(self, data: Path, *, metric: str = "time", at: Sequence[Point] = (),
            method: str = "auto", oversubscribed_times: str = "auto") -> Models:
        """The models of each call path, with their intervals at the points `at`."""
        with library() as priormodel:
            models = priormodel.fit(data, method=method, oversubscribed_times=oversubscribed_times)
            return {row["name"]: Model(row["expression"], growth_from_row(row, models.parameters),
                                       intervals_of(models, row, at))
                    for row in models.formulas(metric=metric)}

    def advise(self, data: Path, at: Point, core_hours: float, runs: int,
               allowed: Mapping[str, Iterable[float]]) -> list[Row]:
        with library() as priormodel:
            models = priormodel.fit(data)
            return list(models.advise(at, budget=core_hours, runs=runs, allow=allowed))

    def export(self, data: Path, metric: str) -> list[Row]:
        """One row of Extra-P's JSON Lines for each repetition."""
        with library() as priormodel:
            table = priormodel.read(data)
        parameters = table.columns[:table.columns.index("callpath")]
        return [{"params": {name: row[name] for name in parameters}, "callpath": row["callpath"],
                 "metric": metric, "value": row["value"]}
                for row in table if row["metric"] == metric]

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
