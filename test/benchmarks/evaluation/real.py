"""Accuracy on programs that really ran."""

import json
import statistics
from collections import Counter, defaultdict
from pathlib import Path
from typing import Iterable, Optional

from .measures import Models, Point, Truth, exponent_deviation, relative_errors, wrong_growth
from .programs import TIME_ALONE, Programs, Row, point_text, run, write_rows
from .results import Results, percent

RELEARN_EXTRAP_ERROR = 0.123
ONE_MACHINE = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
               "OMPI_MCA_btl": "self,vader", "OMPI_MCA_oob_tcp_if_include": "lo"}


def compile_program(programs: Programs, truth: Truth) -> None:
    plugin = programs.build / "lib" / "PMPass.so"
    run(["mpicc" if "p" in truth.parameters else "clang", "-O2", "-g", f"-fpass-plugin={plugin}",
         truth.folder / "app.c", "-o", truth.folder / "app", "-lm"],
        {"OMPI_CC": "clang", "MPICH_CC": "clang"})


def measure(programs: Programs, truth: Truth, name: str, points: Iterable[Point],
            repetitions: int) -> Path:
    run([programs.path("pm-run"), "--output", truth.folder / name, "--no-model",
         "--repetitions", repetitions, *(f"--point={point_text(point)}" for point in points),
         "--", truth.folder / "app",
         *(f"{{{parameter}}}" for parameter in truth.parameters if parameter != "p")],
        ONE_MACHINE)
    return truth.folder / name


def medians(rows: Iterable[Row], names: list[str]) -> dict[str, float]:
    values = defaultdict(list)
    for row in rows:
        values[row["callpath"]].append(row["value"])
    return {name: statistics.median(values[name]) for name in names if any(values[name])}


def run_and_model(programs: Programs, truth: Truth,
                  held_out_runs: int) -> tuple[dict[str, Models], Path]:
    """The models of one run of the grid, and the dumps of the point beyond it."""
    compile_program(programs, truth)
    dumps = measure(programs, truth, "grid", truth.points, 1)
    modelers = {label: programs.fit(dumps, method=method, oversubscribed_times="use")
                for label, method in {"Priors": "auto", **TIME_ALONE}.items()}
    extrap = programs.extrap(write_rows(truth.folder / "times.jsonl",
                                        programs.export(dumps, "time")))
    if extrap is not None:
        modelers["Extra-P"] = extrap
    return modelers, measure(programs, truth, "beyond", [truth.next_point], held_out_runs)


def error_cell(models: Models, truth: Truth, kind: str, times: list[Row]) -> str:
    errors = relative_errors(models, medians(times, truth.of_kind(kind)), truth.next_point).values()
    if not errors:
        return "no times"
    return f"{percent(statistics.fmean(errors))} / {percent(statistics.median(errors))}"


def right_cell(models: Models, truth: Truth) -> str:
    total = len(truth.callpaths)
    return f"{total - len(wrong_growth(models, truth, truth.callpaths))} of {total}"


def mpi_program(programs: Programs, results: Results) -> None:
    results.section("Really run: an MPI program",
                    "Generated functions, compiled with the plugin and run once at each of 5×5 "
                    "points with 2 to 32 ranks. RE is the mean / median at 64 ranks. Where ranks "
                    "outnumber cores, times are the scheduler's and say nothing about a network.")
    truth = programs.generate("program")
    modelers, beyond = run_and_model(programs, truth, 1)
    times = programs.export(beyond, "time")
    measures = (("computation", ["p", "n"]), ("communication", ["p"]), ("communication", ["n"]))
    results.table(
        ["Modeler", "ED computation", "ED ranks", "ED message size", "Growth exactly right",
         "RE computation", "RE communication"],
        [[label, *(f"{exponent_deviation(models, truth, *which):.3f}" for which in measures),
          right_cell(models, truth), error_cell(models, truth, "computation", times),
          error_cell(models, truth, "communication", times)] for label, models in modelers.items()])
    for kind in ("computation", "communication"):
        names = truth.of_kind(kind)
        wrong = wrong_growth(modelers["Priors"], truth, names)
        results.show_worst(modelers["Priors"], truth, kind)
        results.target(f"Really run, {kind}: ED 0, logarithms included", not wrong,
                       f"{len(wrong)} of {len(names)} wrong")

    expected = truth.values("bytes", truth.next_point, "communication")
    counted = medians(programs.export(beyond, "bytes"), list(expected))
    errors = relative_errors(programs.fit(truth.folder / "grid", metric="bytes"), expected,
                             truth.next_point).values()
    results.text(f"At 64 ranks the counted bytes equal the truth in "
                 f"{sum(counted.get(name) == value for name, value in expected.items())} of "
                 f"{len(expected)} call paths, and the byte models are within 1 % of it in "
                 f"{sum(error <= 0.01 for error in errors)}.")


def serial_program(programs: Programs, results: Results) -> None:
    results.section("Really run: a serial program",
                    "The same kind of functions without MPI, so that times are real on any "
                    "machine. One run at each of 5×5 points; RE is the mean / median against the "
                    "median of five runs one step out.")
    truth = programs.generate("program", "--kind", "computation", "--param", "m=2,4,8,16,32",
                              "--param", "n=100,200,300,400,500")
    modelers, beyond = run_and_model(programs, truth, 5)
    times = programs.export(beyond, "time")
    results.show_worst(modelers["Priors"], truth, "computation")
    results.table(["Modeler", "ED", "Growth exactly right", "RE"],
                  [[label, f"{exponent_deviation(models, truth, 'computation', ['m', 'n']):.3f}",
                    right_cell(models, truth), error_cell(models, truth, "computation", times)]
                   for label, models in modelers.items()])


def generated_programs(programs: Programs, results: Results) -> None:
    serial_program(programs, results)
    mpi_program(programs, results)


def whole_runs(rows: Iterable[Row]) -> list[Row]:
    """The exclusive times of each repetition, summed as the time of main()."""
    seen: Counter[tuple[str, str]] = Counter()
    totals: dict[tuple[str, int], Row] = {}
    for row in rows:
        at = json.dumps(row["params"])
        seen[at, row["callpath"]] += 1
        run_of = at, seen[at, row["callpath"]]
        totals.setdefault(run_of, {**row, "callpath": "main()", "value": 0.0})
        totals[run_of]["value"] += row["value"]
    return list(totals.values())


def relearn_error(models: Optional[Models], rows: list[Row]) -> Optional[float]:
    if models is None:
        return None
    values = defaultdict(list)
    for row in rows:
        if row["callpath"] == "main()" and row["params"]["p"] >= 256 and row["params"]["n"] >= 8000:
            values[json.dumps(row["params"])].append(row["value"])
    return statistics.fmean(
        relative_errors(models, {"main()": statistics.fmean(runs)}, json.loads(at))["main()"]
        for at, runs in values.items())


def relearn(programs: Programs, results: Results) -> None:
    name = f"RELeARN's main(): error below Extra-P's {percent(RELEARN_EXTRAP_ERROR)}"
    if programs.relearn_data is None:
        results.skip(name, "needs --relearn")
        return
    results.section("Measured RELeARN times",
                    "`relearn_data.txt` of Extra-P's test data, trained on p=32, on n=5000 and on "
                    "(64, 6000), (64, 7000), (128, 6000). Mean RE of `main()` at p in {256, 512} "
                    "× n in {8000, 9000}.")
    rows = whole_runs(programs.export(programs.relearn_data, "time"))
    training = write_rows(
        programs.work / "relearn-training.jsonl",
        (row for row in rows for p, n in [(row["params"]["p"], row["params"]["n"])]
         if p == 32 or n == 5000 or (p, n) in ((64, 6000), (64, 7000), (128, 6000))))
    ours = relearn_error(programs.fit(training), rows)
    errors = {"PriorModel": ours, "DNN": relearn_error(programs.fit(training, method="dnn"), rows),
              "Extra-P": relearn_error(programs.extrap(training), rows)}
    results.table(["Modeler", "RE"], [[label, percent(error)] for label, error in errors.items()
                                      if error is not None])
    assert ours is not None
    results.target(name, ours < RELEARN_EXTRAP_ERROR, percent(ours))
