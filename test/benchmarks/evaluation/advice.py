"""What pm-model advise reaches for a quarter of the full grid's cost."""

import json
import multiprocessing
import os
import shutil
import statistics
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path

from .measures import Point, relative_errors, value_of
from .programs import Programs, measurements
from .results import Results, percent
from .simulated import NOISES

NOISE = NOISES[0]
FUNCTIONS_PER_PROGRAM = 10
MOST_REPETITIONS = 10
BUDGET_SHARE = 0.25
# Of what is left of the budget: cheap runs find the costs, the main round can afford a large run,
# and the last spends what the second did not need.
ROUND_SHARES = (0.1, 0.8, 1)
RUNS_PER_ROUND = 60

# A configuration is its parameters' values; `Runs` says how often each has run.
Configuration = tuple[float, ...]
Runs = dict[Configuration, int]
Values = dict[str, list[int]]

GRID: Values = {"p": [32, 64, 128, 256, 512], "n": [1000, 2000, 3000, 4000, 5000],
                "m": [4, 8, 16, 32, 64]}
UP_TO_TARGET: Values = {"p": [2, 4, 8, 16, *GRID["p"], 1024, 2048],
                        "n": [125, 250, 500, *GRID["n"], 10000, 20000],
                        "m": [2, *GRID["m"], 128, 256]}
FULL, SPARSE = "Full grid", "Sparse"
ADVISED, CONFINED = "Advice", "Advice, the grid's values only"


@dataclass
class Outcome:
    runs: int
    cost_share: float
    whole_error: float
    path_errors: list[float]
    covered: list[bool]


class SimulatedProgram:
    """A few generated functions, with the measurements of every run that could be asked for."""

    def __init__(self, programs: Programs, parameters: int):
        self.programs = programs
        self.names = list(GRID)[:parameters]
        self.truth = NOISE.simulate(programs, MOST_REPETITIONS, "loops", "--parameters", parameters,
                                    *self.flags("--measure-at", UP_TO_TARGET))
        # Each run's lines and its cost. A configuration's first run also holds the counts.
        self.lines: dict[tuple[Configuration, int], list[str]] = defaultdict(list)
        self.core_seconds: dict[tuple[Configuration, int], float] = defaultdict(float)
        seen: dict[tuple[Configuration, str, str], int] = defaultdict(int)
        for line in measurements(self.truth).read_text().splitlines(keepends=True):
            row = json.loads(line)
            series = self.key_of(row["params"]), row["callpath"], row["metric"]
            one_run = series[0], seen[series]
            seen[series] += 1
            self.lines[one_run].append(line)
            if row["metric"] == "time":
                self.core_seconds[one_run] += row["params"]["p"] * row["value"]
        self.timed_paths = {path for _, path, metric in seen if metric == "time"}
        self.full_grid: Runs = dict.fromkeys(product(*(GRID[name] for name in self.names)), 1)

    def key_of(self, at: Point) -> Configuration:
        return tuple(at[name] for name in self.names)

    def flags(self, flag: str, values: Values) -> list[str]:
        return [f"{flag}={name}=" + ",".join(map(str, values[name])) for name in self.names]

    def sparse_design(self) -> Runs:
        truth = NOISE.simulate(self.programs, 1, "none", "--parameters", len(self.names),
                               "--design", "sparse")
        return dict.fromkeys(map(self.key_of, truth.points), 1)

    def measured(self, runs: Runs) -> Path:
        path = self.programs.work / "advice.jsonl"
        path.write_text("".join(line for key, count in runs.items() for repetition in range(count)
                                for line in self.lines[key, repetition]))
        return path

    def core_hours(self, runs: Runs) -> float:
        return sum(self.core_seconds[key, repetition] for key, count in runs.items()
                   for repetition in range(count)) / 3600

    def advised(self, start: Runs, allowed: Values) -> Runs:
        """Makes every run that is advised, whatever it turns out to cost."""
        runs = dict(start)
        for share in ROUND_SHARES:
            left = BUDGET_SHARE * self.core_hours(self.full_grid) - self.core_hours(runs)
            if left <= 0:
                break
            advice = self.programs.advise(self.measured(runs), self.truth.far_point, share * left,
                                          RUNS_PER_ROUND,
                                          {name: allowed[name] for name in self.names})
            runs.update((self.key_of(row), int(row["repetitions"])) for row in advice)
        return runs

    def outcome(self, runs: Runs) -> Outcome:
        at = self.truth.far_point
        models = self.programs.fit(self.measured(runs), at=[at])
        expected = {name: value_of(self.truth.callpaths[name]["time"], at)
                    for name in self.timed_paths}
        total = sum(value_of(model.expression, at) for model in models.values())
        return Outcome(sum(runs.values()), self.core_hours(runs) / self.core_hours(self.full_grid),
                       abs(total / sum(expected.values()) - 1),
                       list(relative_errors(models, expected, at).values()),
                       [low <= expected[name] <= high for name, model in models.items()
                        for low, high in model.intervals])


def outcomes_of(programs: Programs, parameters: int, index: int) -> dict[str, Outcome]:
    own = replace(programs, seed=1000 * programs.seed + index, functions=FUNCTIONS_PER_PROGRAM,
                  work=programs.work / f"advice-{index}")
    program = SimulatedProgram(own, parameters)
    sparse = program.sparse_design()
    start = {key: 1 for key in sparse if key[0] < GRID["p"][-1]}
    designs = {FULL: program.full_grid, SPARSE: sparse,
               ADVISED: program.advised(start, UP_TO_TARGET),
               CONFINED: program.advised(start, GRID)}
    outcomes = {design: program.outcome(runs) for design, runs in designs.items()}
    shutil.rmtree(own.work)
    return outcomes


def mean_path_error(outcomes: list[Outcome]) -> float:
    return statistics.fmean(error for one in outcomes for error in one.path_errors)


def mean_whole_error(outcomes: list[Outcome]) -> float:
    return statistics.fmean(one.whole_error for one in outcomes)


def cells(outcomes: list[Outcome]) -> list[str]:
    costs = [one.cost_share for one in outcomes]
    paths = [error for one in outcomes for error in one.path_errors]
    pairs = ((statistics.fmean(costs), max(costs)),
             (mean_path_error(outcomes), statistics.median(paths)),
             (mean_whole_error(outcomes), statistics.median(one.whole_error for one in outcomes)))
    return [f"{statistics.fmean(one.runs for one in outcomes):.0f}",
            *(" / ".join(map(percent, pair)) for pair in pairs),
            percent(statistics.fmean(each for one in outcomes for each in one.covered))]


def against_full_grid(programs: Programs, results: Results) -> None:
    count = max(programs.functions // FUNCTIONS_PER_PROGRAM, 1)
    results.section("Advice", f"{count} simulated programs of {FUNCTIONS_PER_PROGRAM} functions at "
                    f"{NOISE}. From a sparse design without its largest p, {len(ROUND_SHARES)} "
                    "rounds of `pm-model advise` may bring the cost (ranks × seconds) to a quarter "
                    "of the full grid's with one run a point. Errors are at four times the grid's "
                    "corner.")
    rows = []
    for parameters in (2, 3):
        # A fork would inherit the library's thread pool without its threads.
        with ProcessPoolExecutor(os.cpu_count(), multiprocessing.get_context("spawn")) as pool:
            each = list(pool.map(partial(outcomes_of, programs, parameters), range(count)))
        outcomes = {design: [one[design] for one in each] for design in each[0]}
        rows += [[str(parameters), design, *cells(found)] for design, found in outcomes.items()]
        for what, error in (("call paths", mean_path_error), ("the program", mean_whole_error)):
            results.at_most(f"Advice, {parameters} parameters: the full grid's RE of {what} for a "
                            "quarter of its cost", error(outcomes[ADVISED]), error(outcomes[FULL]))
    results.table(["Parameters", "Design", "Runs", "Cost, mean / largest",
                   "RE of call paths, mean / median", "RE of the program, mean / median",
                   "Covered"], rows)
