"""Models, the truth, and the distances between them."""

import json
import math
import re
import statistics
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any, Iterable

Point = dict[str, float]
Factor = tuple[Fraction, int]
Growth = dict[str, Factor]
CONSTANT: Factor = (Fraction(0), 0)
KINDS = ("computation", "communication")


def value_of(expression: str, at: Point) -> float:
    functions = {"log2": math.log2, "floor": math.floor, "pow": pow, "min": min, "max": max}
    return float(eval(expression, {"__builtins__": functions}, dict(at)))


def growth_from_json(growth: dict[str, Any]) -> Growth:
    return {name: (Fraction(factor["power"]), factor["log"]) for name, factor in growth.items()}


def growth_from_extrap(expression: str) -> Growth:
    """The fastest factor of each parameter in a sum as Extra-P prints it for Python."""
    growth: Growth = {}
    for term in re.split(r"(?<![e(])[+-]", expression):
        powers = dict(re.findall(r"\*([A-Za-z]\w*)\*\*\(([-\d/]+)\)", term))
        logs = dict(re.findall(r"log2\((\w+)\)\*\*\((\d+)\)", term))
        for name in powers.keys() | logs.keys():
            factor = (Fraction(powers.get(name, 0)), int(logs.get(name, 0)))
            growth[name] = max(growth.get(name, factor), factor)
    return growth


def growth_text(growth: Growth) -> str:
    return " ".join(f"{name}^{power}" + (f"*log^{log}" if log else "")
                    for name, (power, log) in sorted(growth.items())) or "constant"


@dataclass
class Model:
    expression: str
    growth: Growth
    intervals: list[tuple[float, float]] = field(default_factory=list)


Models = dict[str, Model]


@dataclass
class Truth:
    """A truth.json of pm-benchgen."""

    folder: Path
    parameters: list[str]
    points: list[Point]
    next_point: Point
    far_point: Point
    callpaths: dict[str, dict[str, Any]]

    @staticmethod
    def read(folder: Path) -> "Truth":
        truth = json.loads((folder / "truth.json").read_text())
        return Truth(folder, truth["parameters"], truth["points"], truth["next_point"],
                     truth["far_point"], {path["callpath"]: path for path in truth["callpaths"]})

    def of_kind(self, kind: str) -> list[str]:
        return [name for name, path in self.callpaths.items() if path["kind"] == kind]

    def growth(self, name: str) -> Growth:
        return growth_from_json(self.callpaths[name]["growth"])

    def values(self, metric: str, at: Point, kind: str) -> dict[str, float]:
        return {name: value_of(self.callpaths[name][metric], at) for name in self.of_kind(kind)}


def relative_errors(models: Models, expected: dict[str, float], at: Point) -> dict[str, float]:
    """A call path without a model predicts 0, so leaving one out is no way to score."""
    return {name: abs(value_of(models[name].expression, at) - value) / value
            if name in models else 1.0 for name, value in expected.items()}


def modelled_growth(models: Models, name: str) -> Growth:
    return models[name].growth if name in models else {}


def exponent_deviation(models: Models, truth: Truth, kind: str, parameters: Iterable[str]) -> float:
    return statistics.fmean(
        abs(modelled_growth(models, name).get(parameter, CONSTANT)[0]
            - truth.growth(name).get(parameter, CONSTANT)[0])
        for parameter in parameters for name in truth.of_kind(kind))


def wrong_growth(models: Models, truth: Truth, names: Iterable[str]) -> list[str]:
    """The call paths with a wrong power or logarithm in any parameter."""
    return [name for name in names
            if any(modelled_growth(models, name).get(parameter, CONSTANT)
                   != truth.growth(name).get(parameter, CONSTANT)
                   for parameter in truth.parameters)]


@dataclass
class Score:
    """How well the time models of one kind meet a simulation's noise-free times."""

    next_error: float
    far_error: float
    deviations: dict[str, float]
    right_growth: float

    @property
    def deviation(self) -> float:
        return statistics.fmean(self.deviations.values())


def score(models: Models, truth: Truth, kind: str) -> Score:
    near, far = (relative_errors(models, truth.values("time", at, kind), at).values()
                 for at in (truth.next_point, truth.far_point))
    names = truth.of_kind(kind)
    return Score(statistics.fmean(near), statistics.median(far),
                 {name: exponent_deviation(models, truth, kind, [name])
                  for name in truth.parameters},
                 1 - len(wrong_growth(models, truth, names)) / len(names))
