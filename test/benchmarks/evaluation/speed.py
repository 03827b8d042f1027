"""Wall time and memory of whole processes."""

import os
import subprocess
import time
from dataclasses import dataclass
from typing import Sequence

from .measures import Truth
from .programs import Argument, ProgramError, Programs, measurements
from .results import Results


@dataclass
class Usage:
    seconds: float
    megabytes: float


def usage_of(command: Sequence[Argument]) -> Usage:
    words = [str(word) for word in command]
    start = time.perf_counter()
    try:
        process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    except OSError as error:
        raise ProgramError(f"{words[0]}: {error.strerror}") from error
    _, status, resources = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise ProgramError(f"{' '.join(words)} ended with {process.returncode}")
    return Usage(seconds, resources.ru_maxrss * 1024 / 1e6)


def fastest_fit(programs: Programs, truth: Truth, runs: int) -> Usage:
    command: list[Argument] = [programs.path("pm-model"), measurements(truth), "--format", "json"]
    return min((usage_of(command) for _ in range(runs)), key=lambda usage: usage.seconds)


def against_extrap(programs: Programs, results: Results) -> None:
    times = programs.generate("simulate", "--counts", "none")
    results.section("Speed", f"Whole processes on {len(times.callpaths)} series of times on a 5×5 "
                             "grid. Extra-P always gets the times alone and runs twice, pm-model "
                             "five times; the fastest run counts.")
    extrap = None
    if programs.extrap_command:
        extrap = min(usage_of(programs.extrap_words(measurements(times))).seconds for _ in range(2))
    rows = [["Extra-P", f"{extrap:.2f} s", "1×"]] if extrap else []
    for label, truth, wanted in (("time alone", times, 100),
                                 ("per-loop counts", programs.generate("simulate"), 50)):
        seconds = fastest_fit(programs, truth, 5).seconds
        ratio = f"{extrap / seconds:.0f}×" if extrap else ""
        rows.append([f"pm-model, {label}", f"{seconds:.3f} s", ratio])
        name = f"Speed with {label}: {wanted}× Extra-P's"
        if extrap:
            results.target(name, extrap / seconds >= wanted, ratio)
        else:
            results.skip(name, "needs --extrap")
    results.table(["Modeler", "Time", "Speed"], rows)


def at_scale(programs: Programs, results: Results) -> None:
    results.section("Large experiments", "Simulated call paths with per-loop counts, at 125 "
                                         "configurations of 3 parameters.")
    usages, rows = [], []
    for paths in (200, 2000):
        truth = programs.generate("simulate", "--kind", "computation", "--parameters", 3,
                                  functions=paths)
        usages.append(fastest_fit(programs, truth, 2))
        rows.append([f"{paths:,}", f"{measurements(truth).stat().st_size / 1e6:.0f} MB",
                     f"{usages[-1].seconds:.2f} s", f"{usages[-1].megabytes:.0f} MB"])
    results.table(["Call paths", "File", "Time", "Peak memory"], rows)
    small, large = usages
    results.target("2,000 call paths in under a minute and 1 GB",
                   large.seconds < 60 and large.megabytes < 1000, ", ".join(rows[-1][2:]))
    ratio = large.seconds / small.seconds
    results.target("Ten times the call paths cost about ten times as much (at most 12×)",
                   ratio <= 12, f"{ratio:.1f}×")
