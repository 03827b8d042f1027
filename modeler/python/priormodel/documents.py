"""Whole answers as pm-model prints them: a function for each of its commands.

    documents.report(models, at={"p": 4096, "n": 1e6}).write("report.html")
    assert documents.check("pm-dumps", expect="bounds.txt").passed

Each takes any input or models, and that command's options.
"""

import html
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar, Union

from . import _core
from ._arguments import Option, Path, Source, input_of, options_of, text_of
from ._models import Models, as_input, warn_of
from ._results import in_notebook

__all__ = ["Document", "advise", "amdahl", "check", "compare", "dear_loops", "explain", "filter",
           "join", "listing", "loggp", "measurements", "plan", "report", "roofline", "validate",
           "write_profiles"]

Subject = Union[Models, Source]
Result = TypeVar("Result")


@dataclass(frozen=True, repr=False)
class Document:
    """`text` is in the format that the options ask for."""

    _document: _core.Document

    @property
    def text(self) -> str:
        return self._document.text().decode(errors="replace")

    @property
    def remark(self) -> str:
        """What a person must know that the format has no place for."""
        return self._document.remark().decode(errors="replace")

    @property
    def passed(self) -> bool:
        """False if a check failed."""
        return self._document.passed

    def write(self, file: Path) -> None:
        """The file is replaced only once all of the text is written."""
        self._document.write(file)

    def __repr__(self) -> str:
        return self.remark + self.text

    def _repr_html_(self) -> str:
        if self.text.lower().startswith("<!doctype html"):
            return (f'<iframe srcdoc="{html.escape(self.text)}" title="Report" '
                    'style="width:100%;height:48em;border:0"></iframe>')
        return in_notebook(f"<pre>{html.escape(repr(self))}</pre>")


def _call(function: Callable[..., Result], subjects: list[Subject], options: dict[str, Option],
          *more: object) -> Result:
    at = options.get("at")
    if isinstance(at, Mapping):
        options["at"] = ",".join(f"{name}={text_of(value)}" for name, value in at.items())
    inputs = [as_input(each) if isinstance(each, Models) else input_of(each) for each in subjects]
    warnings = _core.Warnings()
    try:
        return function(*inputs, *more, options_of(options), warnings.listener())
    finally:
        warn_of(warnings.messages, stacklevel=4)


def listing(subject: Subject, /, **options: Option) -> Document:
    """`pm-model fit`: models, predictions and bottlenecks."""
    return Document(_call(_core.listing, [subject], options))


def report(subject: Subject, /, **options: Option) -> Document:
    """One HTML page."""
    return Document(_call(_core.report, [subject], options))


def explain(subject: Subject, name: str = "", /, **options: Option) -> Document:
    """Why the counts of a function or call path have their formulas."""
    return Document(_call(_core.explain, [subject], {"name": name, **options}))


def dear_loops(subject: Subject, /, **options: Option) -> Document:
    """The loops that a probe at a target should price."""
    return Document(_call(_core.dear_loops, [subject], options))


def validate(subject: Subject, /, **options: Option) -> Document:
    """The errors on the largest runs, or on those that `against` names."""
    return Document(_call(_core.validation, [subject], options))


def check(subject: Subject, /, **options: Option) -> Document:
    """Whether the counts keep the bounds in the file that `expect` names."""
    return Document(_call(_core.check, [subject], options))


def compare(before: Subject, after: Subject, /, **options: Option) -> Document:
    """What changed in growth and cost."""
    return Document(_call(_core.compare, [before, after], options))


def plan(subject: Subject, /, **options: Option) -> Document:
    """Time, core hours, efficiency and memory for each number of ranks."""
    return Document(_call(_core.plan, [subject], options))


def advise(subject: Subject, /, **options: Option) -> Document:
    """The next runs, as a plan for pm-run."""
    return Document(_call(_core.advise, [subject], options))


def amdahl(subject: Subject, /, **options: Option) -> Document:
    """Speedup and serial fraction."""
    return Document(_call(_core.amdahl, [subject], options))


def roofline(subject: Subject, /, **options: Option) -> Document:
    """How near each kernel comes to the limits of `machine`."""
    return Document(_call(_core.roofline, [subject], options))


def loggp(subject: Subject, /, **options: Option) -> Document:
    """The whole program's time on the network of `machine`."""
    return Document(_call(_core.loggp, [subject], options))


def join(source: Source, /, **options: Option) -> Document:
    """How the counts of dumps are matched with the times of another input."""
    return Document(_call(_core.join, [source], options))


def filter(source: Source, /, **options: Option) -> Document:
    """A PM_FILTER file, from the dumps of a pilot run."""
    return Document(_call(_core.filter, [source], options))


def measurements(subject: Subject, /, **options: Option) -> Document:
    """`pm-model export`: the measurements in one of Extra-P's formats."""
    return Document(_call(_core.measurements, [subject], options))


def write_profiles(subject: Subject, folder: Path, /, **options: Option) -> None:
    """A .cubex profile for each run, in a folder that is new or empty."""
    _call(_core.write_profiles, [subject], options, folder)
