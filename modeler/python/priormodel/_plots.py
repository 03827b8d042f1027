"""Plots. matplotlib is imported only when one is drawn."""

import math
from typing import TYPE_CHECKING, Optional

from ._core import Error

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._models import By, Model, Models

STEPS = 60
DEFAULT_REACH = 4


def _axes(ax: Optional["Axes"]) -> "Axes":
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(constrained_layout=True)[1]


def _plain(text: str) -> str:
    """Keeps matplotlib from reading a name as mathematics."""
    return text.replace("$", r"\$")


def _point_text(at: dict[str, float]) -> str:
    return ", ".join(f"{name} = {value:g}" for name, value in at.items())


def _largest(models: "Models") -> dict[str, float]:
    points = models.points
    return {name: max(at[name] for at in points) for name in models.parameters}


def _distance(a: float, b: float) -> float:
    return abs(math.log(a / b)) if a * b > 0 else abs(a - b)


def _with_small_factors(value: float) -> float:
    """A whole number nearby that makes an even process grid, as a prime does not."""
    if value < 8:
        return round(value)
    scale = 2.0**(math.floor(math.log2(value)) - 3)
    return min((scale * each for each in (8, 9, 10, 12, 15, 16)), key=lambda x: abs(x - value))


def _steps(measured: list[float], end: float) -> list[float]:
    """Equal ratios where a logarithmic axis is possible, and whole numbers if the runs' are."""
    low, high = min(*measured, end), max(*measured, end)
    shares = [step / STEPS for step in range(1, STEPS)]
    steps = [low * (high / low)**share if low > 0 else low + (high - low) * share
             for share in shares]
    if all(value.is_integer() for value in measured):
        steps = [min(max(_with_small_factors(value), low), high) for value in steps]
    return sorted({*steps, *measured, end})


def plot_model(model: "Model", models: "Models", target: dict[str, float],
               against: Optional[str], ax: Optional["Axes"]) -> "Axes":
    model.predict(target)  # Refuses a target that the models do not have.
    largest = _largest(models)
    if against is not None and against not in largest:
        raise Error(f"there is no parameter '{against}'; the models have {', '.join(largest)}")
    held = {name: target.get(name, value) for name, value in largest.items()}
    name = against or max(largest, key=lambda each: _distance(held[each], largest[each]))
    end = held.pop(name) * (1 if name in target else DEFAULT_REACH)
    xs = _steps([at[name] for at in models.points], end)
    predictions = [model.predict({**held, name: x}) for x in xs]

    ax = _axes(ax)
    line, = ax.plot(xs, [each.value for each in predictions], label="Model")
    color = line.get_color()
    ax.fill_between(xs, [each.low for each in predictions], [each.high for each in predictions],
                    color=color, alpha=0.2, linewidth=0, label="95 % interval")
    open_points = [(x, each.value) for x, each in zip(xs, predictions) if each.cannot_tell]
    if open_points:
        ax.plot(*zip(*open_points), "x", color="tab:red", label="The runs cannot tell")
    # The parameters' columns come first, under other names where theirs are taken.
    runs = [(dict(zip(largest, row.values())), row) for row in model.measurements()]
    for is_oversubscribed, label in ((False, "Measured"), (True, "Oversubscribed")):
        shown = [(at[name], row["value"]) for at, row in runs
                 if row["oversubscribed"] == is_oversubscribed
                 and all(at[other] == value for other, value in held.items())]
        if shown:
            ax.plot(*zip(*shown), "o", color=color, label=label,
                    fillstyle="none" if is_oversubscribed else "full")
    title = model.name or "Whole program"
    ax.set(xscale="log" if xs[0] > 0 else "linear",
           yscale="log" if all(each.value > 0 for each in predictions) else "linear",
           xlabel=_plain(name), ylabel=_plain(model.metric),
           title=_plain(f"{title} at {_point_text(held)}" if held else title))
    ax.legend()
    return ax


def plot_bottlenecks(models: "Models", target: dict[str, float], by: "By", top: int,
                     ax: Optional["Axes"]) -> "Axes":
    rows = models.bottlenecks(target, by=by).rows[:top]
    ax = _axes(ax)
    reach = [[row["value"] - row["low"] for row in rows],
             [row["high"] - row["value"] if math.isfinite(row["high"]) else math.nan
              for row in rows]]
    ax.barh(range(len(rows)), [row["value"] for row in rows], xerr=reach,
            tick_label=[_plain(row["label"]) for row in rows])
    ax.invert_yaxis()
    title = "The runs cannot tell at " if models.predict(target).cannot_tell else "At "
    ax.set(xlabel=_plain(f"{models.cost_metric}, with 95 % intervals"),
           title=_plain(title + _point_text({**_largest(models), **target})))
    return ax
