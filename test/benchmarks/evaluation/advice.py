"""What pm-model advise reaches for a quarter of the full grid's cost."""

import json
import statistics
from collections import defaultdict
from dataclasses import dataclass, field

from .measures import Point, Truth, relative_errors, value_of
from .programs import Programs, Row, measurements, point_text, run, write_rows
from .results import Results, percent
from .simulated import NOISES

FUNCTIONS_PER_PROGRAM = 10
MOST_REPETITIONS = 10
ROUNDS = 3
BUDGET_SHARE = 0.25

# How often each configuration has run; a configuration is its values of p and n.
Runs = dict[tuple[float, float], int]


def key_of(at: Point) -> tuple[float, float]:
    return at["p"], at["n"]


@dataclass
class SimulatedProgram:
    """A few generated functions, with the measurements of every run that could be asked for."""

    programs: Programs
    truth: Truth
    rows: list[Row] = field(default_factory=list)
    true_seconds: dict[tuple[float, float], dict[str, float]] = field(default_factory=dict)

    def seconds(self, at: Point) -> dict[str, float]:
        if key_of(at) not in self.true_seconds:
            self.true_seconds[key_of(at)] = {name: value_of(self.truth.callpaths[name]["time"], at)
                                             for name in {row["callpath"] for row in self.rows}}
        return self.true_seconds[key_of(at)]

    def core_hours(self, runs: Runs) -> float:
        return sum(count * p * sum(self.seconds({"p": p, "n": n}).values()) / 3600
                   for (p, n), count in runs.items())

    def measured(self, runs: Runs) -> list[Row]:
        seen: dict[tuple[object, ...], int] = defaultdict(int)
        rows = []
        for row in self.rows:
            point = key_of(row["params"])
            seen[point, row["callpath"], row["metric"]] += 1
            if seen[point, row["callpath"], row["metric"]] <= runs.get(point, 0):
                rows.append(row)
        return rows

    def allowed_values(self) -> list[str]:
        return [f"--allow={name}=" + ",".join(map(str, {at[name] for at in self.truth.points}))
                for name in ("p", "n")]

    def advised(self, start: Runs, budget: float) -> Runs:
        """Follows the advice, but makes no run whose true cost would pass the budget."""
        runs = dict(start)
        for rounds_left in range(ROUNDS, 0, -1):
            left = budget - self.core_hours(runs)
            if left <= 0:
                break
            data = write_rows(self.programs.work / "advice.jsonl", self.measured(runs))
            advice = run([self.programs.path("pm-model"), "advise", data, "--format", "json",
                          "--at", point_text(self.truth.far_point), "--budget", left / rounds_left,
                          "--runs", 60, *self.allowed_values()])
            for point in json.loads(advice)["points"]:
                key = key_of(point["at"])
                for count in range(runs.get(key, 0), min(point["repetitions"], MOST_REPETITIONS)):
                    if self.core_hours({**runs, key: count + 1}) <= budget:
                        runs[key] = count + 1
        return runs

    def errors(self, runs: Runs) -> tuple[float, list[float]]:
        """Of the whole program and of each call path, at the target."""
        models = self.programs.fit(write_rows(self.programs.work / "advice.jsonl",
                                              self.measured(runs)))
        at = self.truth.far_point
        expected = self.seconds(at)
        total = sum(value_of(model.expression, at) for model in models.values())
        return (abs(total / sum(expected.values()) - 1),
                list(relative_errors(models, expected, at).values()))


def simulated_programs(programs: Programs, truth: Truth) -> list[SimulatedProgram]:
    groups: dict[int, SimulatedProgram] = defaultdict(lambda: SimulatedProgram(programs, truth))
    for row in map(json.loads, measurements(truth).read_text().splitlines()):
        function = int(row["callpath"].split("->")[1].removeprefix("F"))
        groups[function // FUNCTIONS_PER_PROGRAM].rows.append(row)
    return list(groups.values())


def against_full_grid(programs: Programs, results: Results) -> None:
    noise = NOISES[0]
    results.section("Advice", f"Simulated programs of {FUNCTIONS_PER_PROGRAM} functions at "
                    f"{noise}. From a sparse design without its largest p, "
                    f"{ROUNDS} rounds of `pm-model advise` may "
                    "bring the cost (ranks × seconds) to a quarter of the full 5×5 grid's with one "
                    "run a point. Errors are at four times the grid's corner.")
    truth = noise.simulate(programs, MOST_REPETITIONS, "loops")
    full = {key_of(at): 1 for at in truth.points}
    sparse = {key_of(at): 1
              for at in noise.simulate(programs, 1, "none", "--design", "sparse").points}
    most_ranks = max(p for p, _ in sparse)
    start = {key: 1 for key in sparse if key[0] < most_ranks}
    figures = defaultdict(list)
    for program in simulated_programs(programs, truth):
        cost = program.core_hours(full)
        for design, runs in (("Full grid", full), ("Sparse", sparse),
                             ("Sparse and advice", program.advised(start, BUDGET_SHARE * cost))):
            figures[design].append((sum(runs.values()), program.core_hours(runs) / cost,
                                    *program.errors(runs)))
    rows, errors = [], {}
    for design, entries in figures.items():
        counts, costs, wholes, paths = zip(*entries)
        errors[design] = (statistics.fmean(wholes), statistics.fmean(sum(paths, [])))
        rows.append([design, f"{statistics.fmean(counts):.0f}", percent(statistics.fmean(costs)),
                     percent(max(costs)), *map(percent, errors[design])])
    results.table(["Design", "Runs", "Mean cost", "Largest cost", "Mean RE, whole program",
                   "Mean RE, call paths"], rows)
    for index, what in enumerate(("the whole program", "call paths")):
        results.at_most(f"Advice: the full grid's RE of {what} for a quarter of its cost",
                        errors["Sparse and advice"][index], errors["Full grid"][index])
