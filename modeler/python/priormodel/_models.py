"""Fitting, and the questions that models answer."""

import html
import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal, Optional, Union

from . import _core, _plots
from ._arguments import (Option, Path, Source, Target, input_of, number_of, options_of, point_of,
                         text_of)
from ._results import (Prediction, Table, Validation, in_notebook, notes_html, notes_text,
                       prediction_of, table_of, validation_of)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

By = Literal["callpath", "function", "loop"]
PlanValue = Union[float, str, Iterable[float]]


class InputWarning(UserWarning):
    """Something was left out of the input, or is doubtful about it."""


def warn_of(messages: Iterable[str], stacklevel: int = 3) -> None:
    for message in messages:
        warnings.warn(message, InputWarning, stacklevel=stacklevel)


class Model:
    """One metric of the whole program, or of a function, call path or loop."""

    def __init__(self, model: _core.Model, models: "Models") -> None:
        self._model = model
        self._models = models

    @property
    def name(self) -> str:
        """Empty for the whole program."""
        return self._model.name()

    @property
    def metric(self) -> str:
        return self._model.metric()

    @property
    def formula(self) -> str:
        """For people: its main terms, with three digits and the costs of the largest run."""
        return self._model.formula()

    def predict(self, at: Target = None, /, **values: float) -> Prediction:
        return prediction_of(self._model.predict(point_of(at, values)))

    def measurements(self) -> Table:
        """What was measured of it, a row a configuration. A loop's time is not measured."""
        return table_of(self._model.measurements())

    def plot(self, at: Target = None, /, *, against: Optional[str] = None,
             ax: Optional["Axes"] = None, **values: float) -> "Axes":
        """Draws the model, its interval and the measurements from the smallest run to a target.

        It goes along the parameter that the target moves furthest, unless `against` names one.
        """
        return _plots.plot_model(self, self._models, point_of(at, values), against, ax)

    def __repr__(self) -> str:
        return f"{self.metric} of {self.name or 'the whole program'} = {self.formula}"

    def _repr_html_(self) -> str:
        return in_notebook(f"<code>{html.escape(repr(self))}</code>")


class Models:
    """All models of one experiment, as `fit` and `load` give them.

    A target is given as keywords, or as a dict where a name is no free keyword. A parameter that
    it leaves out keeps its largest measured value.
    """

    def __init__(self, models: _core.Models) -> None:
        self._models = models

    @property
    def parameters(self) -> list[str]:
        """Those that vary."""
        return self._models.parameters()

    @property
    def points(self) -> list[dict[str, float]]:
        """The configurations that were measured."""
        return self._models.points()

    @property
    def cost_metric(self) -> str:
        """What is ranked and predicted: the time, or what stands in for it."""
        return self._models.cost_metric()

    @property
    def warnings(self) -> list[str]:
        return self._models.warnings()

    def predict(self, at: Target = None, /, **values: float) -> Prediction:
        """The whole program's cost."""
        return prediction_of(self._models.predict(point_of(at, values)))

    def model(self, name: str = "", *, metric: Optional[str] = None, by: Optional[By] = None,
              inclusive: bool = False) -> Model:
        """The model of a function or a call path, or without a name of the whole program."""
        options = options_of({"metric": metric, "by": by, "inclusive": inclusive})
        return Model(self._models.model(name, options), self)

    def formulas(self, *, metric: Optional[str] = None, by: By = "callpath",
                 inclusive: bool = False) -> Table:
        """A row for each model, the dearest first; of every metric, unless one is named."""
        options = options_of({"metric": metric, "by": by, "inclusive": inclusive})
        return table_of(self._models.formulas(options), ("label", "metric", "exactness", "formula"))

    def bottlenecks(self, at: Target = None, /, *, by: By = "callpath", inclusive: bool = False,
                    **values: float) -> Table:
        """Where the cost goes at a target, the dearest first."""
        options = options_of({"by": by, "inclusive": inclusive})
        return table_of(self._models.bottlenecks(point_of(at, values), options),
                        ("label", "value", "low", "high", "share", "share_now"))

    def plan(self, at: Optional[Mapping[str, PlanValue]] = None, /, *,
             scaling: Optional[Literal["strong", "weak"]] = None,
             deadline: Optional[float] = None, budget: Optional[float] = None,
             efficiency: Optional[float] = None, node_cores: Optional[int] = None,
             node_memory: Optional[float] = None, node_ranks: Optional[int] = None,
             times_from: Optional[Path] = None, **values: PlanValue) -> Table:
        """Time, core hours, efficiency and memory at each value of one parameter.

        `plan(p=[64, 128, 256], n=1e6)` keeps n fixed, and `n="1000*p"` lets it follow p. Without
        a list, the ranks double. `deadline` is in seconds, `budget` in core hours, `efficiency`
        is the least that is wanted, as a share, and `node_memory` is in bytes.
        """
        given = {**(at or {}), **values}
        formulas = {name: value for name, value in given.items() if isinstance(value, str)}
        lists = {name: [number_of(name, each) for each in value] for name, value in given.items()
                 if isinstance(value, Iterable) and name not in formulas}
        if len(lists) > 1 or [] in lists.values():
            raise _core.Error("a plan takes one parameter with a list of values, and that list "
                              "must not be empty")
        fixed = {name: number_of(name, value) for name, value in given.items()
                 if name not in lists and name not in formulas}
        parameter = next(iter(lists), "")
        plan = self._models.plan(parameter, lists.get(parameter, []), fixed, options_of(
            {"at": formulas, "scaling": scaling, "deadline": deadline, "budget": budget,
             "efficiency": efficiency, "node_cores": node_cores,
             "node_memory": None if node_memory is None else f"{text_of(node_memory)}B",
             "node_ranks": node_ranks, "times_from": times_from}))
        cost = "time" if any(table_of(plan)["time"]) else "work"
        return table_of(plan, (*plan.columns[:len(self.parameters)], "nodes", cost, f"{cost}_low",
                               f"{cost}_high", "core_hours", "efficiency", "node_memory",
                               "obstacle", "best"))

    def advise(self, at: Target = None, /, *, budget: float, runs: Optional[int] = None,
               allow: Optional[Mapping[str, Iterable[float]]] = None,
               node_cores: Optional[int] = None, **values: float) -> Table:
        """The runs that remove most doubt at a target for `budget` core hours.

        They keep to the values that were measured and those in `allow`.
        """
        allowed = {name: [number_of(name, each) for each in levels]
                   for name, levels in (allow or {}).items()}
        options = options_of({"runs": runs, "node_cores": node_cores})
        return table_of(self._models.advise(point_of(at, values), number_of("budget", budget),
                                            allowed, options))

    def validate(self, runs: Source, /, **options: Option) -> Validation:
        """Predicts other runs, which are read as the modelled ones were."""
        return validation_of(self._models.validate(input_of(runs), options_of(options)))

    def save(self, file: Path) -> None:
        """Writes a file that `load` and pm-model read."""
        self._models.save(file)

    def plot(self, at: Target = None, /, *, against: Optional[str] = None,
             ax: Optional["Axes"] = None, **values: float) -> "Axes":
        """Draws the whole program's cost, as `Model.plot` does."""
        return self.model().plot(point_of(at, values), against=against, ax=ax)

    def plot_bottlenecks(self, at: Target = None, /, *, by: By = "function", top: int = 10,
                         ax: Optional["Axes"] = None, **values: float) -> "Axes":
        """Draws a bar, with its interval, for each of the dearest at a target."""
        return _plots.plot_bottlenecks(self, point_of(at, values), by, top, ax)

    def _headline(self) -> str:
        points = self.points
        ranges = ", ".join(f"{name} = {min(at[name] for at in points):g} to "
                           f"{max(at[name] for at in points):g}" for name in self.parameters)
        return f"Models of {len(points)} configurations: {ranges}"

    def __repr__(self) -> str:
        return (f"{self._headline()}\n{self.formulas(metric=self.cost_metric, by='function')!r}"
                + notes_text(self.warnings))

    def _repr_html_(self) -> str:
        return in_notebook(f"<p><b>{html.escape(self._headline())}</b></p>"
                           + self.formulas(metric=self.cost_metric, by="function")._repr_html_()
                           + notes_html(self.warnings))


def as_input(models: Models) -> _core.Input:
    return _core.Input.models(models._models)


def fit(source: Source, /, **options: Option) -> Models:
    """Reads and models anything that pm-model reads, a DataFrame, columns or rows.

    The options are pm-model's: method, measure, metric, where, parameters, ranks, assume, derive
    and so on. Saved models are loaded as they are.
    """
    models = Models(_core.fit(input_of(source), options_of(options)))
    warn_of(models.warnings)
    return models


def load(file: Path) -> Models:
    """Loads models that `Models.save` or `pm-model --save` wrote, without fitting again."""
    models = Models(_core.load(file))
    warn_of(models.warnings)
    return models


def read(source: Source, /, **options: Option) -> Table:
    """The measurements, a row for each repetition."""
    table = table_of(_core.read(input_of(source), options_of(options)))
    warn_of(table.notes)
    return table


def validate(source: Source, /, **options: Option) -> Validation:
    """Leaves out the largest runs, models the rest, and predicts them."""
    return validation_of(_core.validate(input_of(source), options_of(options)))
