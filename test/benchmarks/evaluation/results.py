"""Collects tables, plots and targets, prints them, and writes them as Markdown."""

import os
import platform
import re
from pathlib import Path
from typing import Sequence

from .measures import Models, Truth, growth_text, modelled_growth, relative_errors, wrong_growth

Curves = dict[str, list[float]]


def percent(share: float) -> str:
    return f"{100 * share:.1f} %" if share < 1 else f"{100 * share:,.0f} %"


def processor() -> str:
    info = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return name.group(1) if name else platform.machine()


class Results:
    def __init__(self, folder: Path, worst: int) -> None:
        self.folder = folder
        self.worst = worst
        self.paragraphs: list[str] = []
        self.targets: list[list[str]] = []

    def start(self, seed: int, functions: int) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self.text(f"Seed {seed}, {functions} functions; {processor()}, {os.cpu_count()} cores.")

    def text(self, paragraph: str) -> None:
        self.paragraphs.append(paragraph)
        print(paragraph + "\n", flush=True)
        (self.folder / "results.md").write_text("\n\n".join(self.paragraphs) + "\n")

    def section(self, title: str, method: str) -> None:
        self.text(f"## {title}\n\n{method}")

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        widths = [max(len(row[column]) for row in [header, *rows]) for column in range(len(header))]
        self.text("\n".join(
            "| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths)) + " |"
            for row in [header, ["-" * width for width in widths], *rows]))

    def target(self, name: str, met: bool, figures: str) -> None:
        self.targets.append([name, figures, "met" if met else "**missed**"])

    def at_most(self, name: str, share: float, limit: float) -> None:
        self.target(name, share <= limit, f"{percent(share)}, limit {percent(limit)}")

    def skip(self, name: str, reason: str) -> None:
        self.targets.append([name, reason, "not measured"])

    def show_worst(self, models: Models, truth: Truth, kind: str) -> None:
        """For those who work on the modeler; not part of the Markdown."""
        if not self.worst:
            return
        print(f"{kind} in {truth.folder}:")
        names = truth.of_kind(kind)
        for name in wrong_growth(models, truth, names)[:self.worst]:
            print(f"  {name}: growth {growth_text(modelled_growth(models, name))}, "
                  f"truth {growth_text(truth.growth(name))}")
        if "time" in truth.callpaths[names[0]]:
            at = truth.next_point
            errors = relative_errors(models, truth.values("time", at, kind), at)
            for name in sorted(errors, key=lambda name: -errors[name])[:self.worst]:
                print(f"  {name}: RE one step out {percent(errors[name])}")

    def plot(self, name: str, x_label: str, xs: Sequence[float], panels: dict[str, Curves]) -> None:
        """One panel a kind of call path, one curve of relative errors a modeler."""
        from matplotlib.figure import Figure  # Slow to import, and most parts do not plot.

        figure = Figure(figsize=(9, 3.4), layout="constrained")
        shared = None
        for index, (title, curves) in enumerate(panels.items()):
            axes = figure.add_subplot(1, len(panels), index + 1, sharey=shared)
            for (label, errors), marker in zip(curves.items(), "os^Dv"):
                axes.plot(xs, [100 * error for error in errors], marker=marker, label=label)
            axes.set(title=f"{title.capitalize()} (simulated)", xlabel=x_label, xticks=xs)
            axes.grid(alpha=0.3)
            shared = shared or axes
        figure.axes[0].set_ylabel("Mean RE one step out (%)")
        figure.axes[0].set_ylim(bottom=0)
        figure.axes[0].legend()
        figure.savefig(self.folder / f"{name}.png", dpi=110)
        self.text(f"![Relative error against {x_label.lower()}]({name}.png)")
        self.table([x_label, *(f"{x:g}" for x in xs)],
                   [[f"{title.capitalize()}: {label}", *map(percent, errors)]
                    for title, curves in panels.items() for label, errors in curves.items()])

    def finish(self) -> bool:
        """Lists the targets, and tells whether all that were measured are met."""
        verdicts = [verdict for _, _, verdict in self.targets]
        missed = verdicts.count("**missed**")
        if self.targets:
            self.section("Targets", f"{verdicts.count('met')} met, {missed} missed, "
                                    f"{verdicts.count('not measured')} not measured.")
            self.table(["Target", "Measured", "Verdict"], self.targets)
        return missed == 0
