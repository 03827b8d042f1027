"""Accuracy on simulated times, against the noise-free truth."""

import statistics
from dataclasses import dataclass
from typing import Optional

from .measures import KINDS, Models, Score, Truth, score, value_of
from .programs import TIME_ALONE, Argument, Programs, measurements
from .results import Curves, Results, percent

NO_EXTRAP = "needs --extrap"
SCORE_HEADER = ["Mean RE, one step out", "Median RE, 4× corner", "ED", "Growth exactly right"]


@dataclass(frozen=True)
class Noise:
    kind: str
    level: float

    def __str__(self) -> str:
        share = f"{100 * self.level:.0f} %"
        return f"±{share}" if self.kind == "uniform" else f"{share} of runs up to 3× slower"

    def simulate(self, programs: Programs, repetitions: int, counts: str,
                 *flags: Argument) -> Truth:
        return programs.generate("simulate", "--noise", self.kind, "--level", self.level,
                                 "--repetitions", repetitions, "--counts", counts, *flags)

    @property
    def measure(self) -> str:
        """What a user of Extra-P who knew the noise would choose."""
        return "median" if self.kind == "spikes" else "mean"

    def extrap(self, programs: Programs, repetitions: int, *flags: Argument) -> Optional[Models]:
        times = self.simulate(programs, repetitions, "none", *flags)
        return programs.extrap(measurements(times), self.measure)

    def time_alone(self, programs: Programs, repetitions: int) -> dict[str, Models]:
        times = measurements(self.simulate(programs, repetitions, "none"))
        return {label: programs.fit(times, method=method) for label, method in TIME_ALONE.items()}


NOISES = (Noise("uniform", 0.1), Noise("uniform", 0.5), Noise("spikes", 0.15))


def cells(result: Score) -> list[str]:
    return [percent(result.next_error), percent(result.far_error), f"{result.deviation:.3f}",
            percent(result.right_growth)]


def three_noises(programs: Programs, results: Results) -> None:
    results.section("One run against Extra-P's five",
                    "Simulated times of p and n on a 5×5 grid. Extra-P uses the mean of its "
                    "repetitions, or their median where runs are disturbed.")
    rows = []
    for noise in NOISES:
        truth = noise.simulate(programs, 1, "loops")
        models = programs.fit(measurements(truth))
        extrap = noise.extrap(programs, 5)
        for kind in KINDS:
            ours = score(models, truth, kind)
            results.show_worst(models, truth, kind)
            rows.append([str(noise), kind, "Priors, 1 run", *cells(ours)])
            case = f"Simulated {kind}, {noise}"
            worst = max(ours.deviations.values())
            results.target(f"{case}: ED at most 0.02 in each parameter", worst <= 0.02,
                           f"{worst:.3f}")
            if extrap is None:
                results.skip(f"{case}: RE against Extra-P's", NO_EXTRAP)
                continue
            theirs = score(extrap, truth, kind)
            rows.append(["", "", "Extra-P, 5 runs", *cells(theirs)])
            results.at_most(f"{case}: RE one step out no worse than Extra-P's", ours.next_error,
                            theirs.next_error)
            results.at_most(f"{case}: RE at 4× at most half of Extra-P's", ours.far_error,
                            theirs.far_error / 2)
    results.table(["Noise", "Kind", "Modeler", *SCORE_HEADER], rows)


def time_alone(programs: Programs, results: Results) -> None:
    results.section("Time alone", "The classic method, the network (DNN) and Extra-P on the same "
                                  "simulated times, without counts.")
    rows = []
    for noise in NOISES:
        for repetitions in (1, 5):
            truth = noise.simulate(programs, repetitions, "none")
            modelers = noise.time_alone(programs, repetitions)
            extrap = noise.extrap(programs, repetitions)
            for kind in KINDS:
                ours = score(modelers["Classic"], truth, kind)
                results.show_worst(modelers["Classic"], truth, kind)
                rows.append([str(noise), str(repetitions), kind, "Classic", *cells(ours)])
                rows.append(["", "", "", "DNN", *cells(score(modelers["DNN"], truth, kind))])
                name = f"Classic as accurate as Extra-P: {kind}, {noise}, {repetitions} run(s)"
                if extrap is None:
                    results.skip(name, NO_EXTRAP)
                    continue
                theirs = score(extrap, truth, kind)
                rows.append(["", "", "", "Extra-P", *cells(theirs)])
                results.target(name, ours.next_error <= theirs.next_error
                               and ours.far_error <= theirs.far_error
                               and ours.deviation <= theirs.deviation,
                               " against ".join(" / ".join(cells(one)[:3])
                                                for one in (ours, theirs)))
    results.table(["Noise", "Runs", "Kind", "Modeler", *SCORE_HEADER], rows)


def sweep(programs: Programs, cases: list[tuple[Noise, int]]) -> dict[str, Curves]:
    panels: dict[str, Curves] = {kind: {} for kind in KINDS}
    for noise, repetitions in cases:
        truth = noise.simulate(programs, repetitions, "loops")
        modelers = {"Priors": programs.fit(measurements(truth)),
                    **noise.time_alone(programs, repetitions),
                    "Extra-P": noise.extrap(programs, repetitions)}
        for label, models in modelers.items():
            for kind in KINDS:
                if models is not None:
                    panels[kind].setdefault(label, []).append(score(models, truth, kind).next_error)
    return panels


def against_noise(programs: Programs, results: Results) -> None:
    results.section("Error against noise", "Mean RE one step out; simulated times, one run.")
    levels = [0, 10, 25, 50, 75, 100]
    results.plot("error-against-noise", "Noise (± %)", levels,
                 sweep(programs, [(Noise("uniform", level / 100), 1) for level in levels]))


def against_repetitions(programs: Programs, results: Results) -> None:
    noise = NOISES[1]
    results.section("Error against repetitions",
                    f"Mean RE one step out; simulated times, noise of {noise}.")
    counts = [1, 2, 3, 4, 5]
    results.plot("error-against-repetitions", "Repetitions", counts,
                 sweep(programs, [(noise, count) for count in counts]))


def coverage_and_width(models: Models, truth: Truth, at_index: int) -> tuple[float, float]:
    at = (truth.next_point, truth.far_point)[at_index]
    covered, widths = [], []
    for name, path in truth.callpaths.items():
        value = value_of(path["time"], at)
        bounds = models[name].intervals if name in models else []
        low, high = bounds[at_index] if bounds else (0.0, 0.0)
        covered.append(low <= value <= high)
        widths.append((high - low) / value if bounds else float("inf"))
    return statistics.fmean(covered), statistics.median(widths)


def intervals(programs: Programs, results: Results) -> None:
    results.section("Intervals", "95 % intervals from one simulated run: how often they cover the "
                                 "noise-free time, and their median width relative to it.")
    rows = []
    for counts, label in (("loops", "with priors"), ("none", "without priors")):
        for noise in NOISES:
            truth = noise.simulate(programs, 1, counts)
            models = programs.fit(measurements(truth), at=(truth.next_point, truth.far_point))
            near, far = (coverage_and_width(models, truth, index) for index in (0, 1))
            rows.append([label.capitalize(), str(noise), *map(percent, (*near, *far))])
            coverage = min(near[0], far[0])
            results.target(f"Intervals {label}, {noise}: cover at least 90 %", coverage >= 0.9,
                           percent(coverage))
            if counts == "loops" and noise == NOISES[0]:
                results.at_most(f"Intervals {label}, {noise}: median width at 4×", far[1], 0.3)
    results.table(["Model", "Noise", "Covered, one step out", "Width", "Covered, 4× corner",
                   "Width"], rows)


def visits_only(programs: Programs, results: Results) -> None:
    noise = NOISES[0]
    results.section("Visits but no blocks",
                    "Simulated series as Score-P gives them: visits times a cost per visit, each "
                    f"in several parameters. Both modelers get the same five runs, at {noise}.")
    rows = []
    for parameters in (2, 3):
        for design in ("full", "sparse"):
            flags: list[Argument] = ["--many-visits", "--kind", "computation", "--design", design,
                                     "--parameters", parameters]
            truth = noise.simulate(programs, 5, "visits", *flags)
            models = programs.fit(measurements(truth))
            results.show_worst(models, truth, "computation")
            ours = score(models, truth, "computation")
            case = f"{parameters} parameters, {design} ({len(truth.points)} points)"
            rows.append([case, "PriorModel", *cells(ours)])
            extrap = noise.extrap(programs, 5, *flags)
            if extrap is None:
                results.skip(f"Visits only, {case}: half of Extra-P's RE", NO_EXTRAP)
                continue
            theirs = score(extrap, truth, "computation")
            rows.append(["", "Extra-P", *cells(theirs)])
            results.at_most(f"Visits only, {case}: half of Extra-P's RE one step out",
                            ours.next_error, theirs.next_error / 2)
            results.at_most(f"Visits only, {case}: half of Extra-P's RE at 4×", ours.far_error,
                            theirs.far_error / 2)
    results.table(["Design", "Modeler", *SCORE_HEADER], rows)


def other_designs(programs: Programs, results: Results) -> None:
    noise = NOISES[0]
    results.section("Other designs", f"Priors from one simulated run at {noise}.")
    cases = {"1 parameter": "loops --parameters 1",
             "2 parameters, sparse": "loops --design sparse",
             "2 parameters, strong scaling": "loops --strong-scaling",
             "2 parameters, summed blocks only": "blocks",
             "3 parameters": "loops --parameters 3",
             "3 parameters, sparse": "loops --parameters 3 --design sparse",
             "4 parameters, sparse": "loops --parameters 4 --design sparse"}
    rows = []
    for case, flags in cases.items():
        truth = noise.simulate(programs, 1, *flags.split())
        models = programs.fit(measurements(truth))
        for kind in KINDS:
            results.show_worst(models, truth, kind)
            rows.append([case, str(len(truth.points)), kind, *cells(score(models, truth, kind))])
    results.table(["Design", "Points", "Kind", *SCORE_HEADER], rows)
