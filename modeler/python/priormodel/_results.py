"""What queries give, and how it shows in a terminal and in a notebook."""

import html
import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import TYPE_CHECKING, Any, Optional

from . import _core

if TYPE_CHECKING:
    import pandas

SHOWN_ROWS = 20
SHOWN_CHARACTERS = 60
DIGITS = 4
WHOLE_BELOW = 1e7


def cell_text(value: object) -> str:
    if isinstance(value, float):
        is_whole = value.is_integer() and abs(value) < WHOLE_BELOW
        return f"{value:.0f}" if is_whole else f"{value:.{DIGITS}g}"
    return "" if value is None else str(value)


def bound_text(value: float, rounding: str) -> str:
    """Rounded outwards, so that the interval shown holds the true one."""
    if math.isfinite(value) and not (value.is_integer() and abs(value) < WHOLE_BELOW):
        value = float(Context(prec=DIGITS, rounding=rounding).create_decimal(repr(value)))
    return cell_text(value)


def column_text(row: dict[str, Any], column: str) -> str:
    name, _, end = column.rpartition("_")
    rounding = {"low": ROUND_FLOOR, "high": ROUND_CEILING}.get(end)
    value = row[column]
    if rounding and isinstance(value, float) and value != row.get(name or "value", value):
        return bound_text(value, rounding)
    return cell_text(value)


def notes_text(notes: Iterable[str]) -> str:
    """A note may end with a command on a line of its own, which stays whole."""
    wrapper = textwrap.TextWrapper(100, break_long_words=False, break_on_hyphens=False)
    parts = (note.partition("\n") for note in notes)
    return "".join(f"\n{wrapper.fill(text)}{newline}{command}" for text, newline, command in parts)


def notes_html(notes: Iterable[str]) -> str:
    return "".join(f'<p style="white-space:pre-wrap">{html.escape(note)}</p>' for note in notes)


def in_notebook(markup: str) -> str:
    """The classes keep MathJax from taking a `$` in a name for the start of a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}</div>'


@dataclass(frozen=True, repr=False)
class Prediction:
    """`low` and `high` hold the noise-free value with 95 % confidence."""

    value: float
    low: float
    high: float
    cannot_tell: bool
    """The bounds are too far apart for the value to be an answer."""
    notes: tuple[str, ...]
    """What to know before trusting it, and what to run."""

    def _headline(self) -> str:
        bounds = f"{bound_text(self.low, ROUND_FLOOR)} to {bound_text(self.high, ROUND_CEILING)}"
        if self.cannot_tell:
            return f"Cannot tell: anything from {bounds}"
        return cell_text(self.value) + ("" if self.low == self.high else f" ({bounds})")

    def __repr__(self) -> str:
        return self._headline() + notes_text(self.notes)

    def _repr_html_(self) -> str:
        return in_notebook(f"<p><b>{self._headline()}</b></p>{notes_html(self.notes)}")


@dataclass(frozen=True, repr=False)
class Table:
    """Rows, each a dict by column. `table[0]` is a row, and `table["value"]` a column."""

    columns: tuple[str, ...]
    rows: tuple[dict[str, Any], ...]
    notes: tuple[str, ...]
    _shown: Optional[tuple[str, ...]] = None

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows)

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return self.rows[key]
        if key not in self.columns:
            raise KeyError(f"there is no column {key!r}; there are {', '.join(self.columns)}")
        return [row[key] for row in self.rows]

    def to_pandas(self) -> "pandas.DataFrame":
        """The notes are in the DataFrame's `attrs`."""
        import pandas

        frame = pandas.DataFrame(list(self.rows), columns=list(self.columns))
        frame.attrs["notes"] = list(self.notes)
        return frame

    def _grid(self) -> list[tuple[bool, list[str]]]:
        """For each column with anything to show: whether it holds text, and its cells."""
        rows = self.rows[:SHOWN_ROWS]
        return [(any(isinstance(row[column], str) for row in rows),
                 [column, *(column_text(row, column) for row in rows)])
                for column in self._shown or self.columns
                if not rows or any(row[column] is not None for row in rows)]

    def _footer(self) -> list[str]:
        more = len(self.rows) - SHOWN_ROWS
        return [f"And {more:,} more rows."] * (more > 0) + list(self.notes)

    def __repr__(self) -> str:
        padded = []
        for is_text, cells in self._grid():
            cells = [cell if len(cell) <= SHOWN_CHARACTERS else cell[:SHOWN_CHARACTERS - 3] + "..."
                     for cell in cells]
            width = max(map(len, cells))
            padded.append([cell.ljust(width) if is_text else cell.rjust(width) for cell in cells])
        lines = ("  ".join(row).rstrip() for row in zip(*padded))
        return "\n".join(lines) + notes_text(self._footer())

    def _repr_html_(self) -> str:
        columns = [[f'<{tag} style="text-align:{"left" if is_text else "right"}">'
                    f"{html.escape(cell)}</{tag}>"
                    for tag, cell in zip(["th"] + ["td"] * SHOWN_ROWS, cells)]
                   for is_text, cells in self._grid()]
        head, *body = (f"<tr>{''.join(row)}</tr>" for row in zip(*columns))
        return in_notebook(f"<table><thead>{head}</thead><tbody>{''.join(body)}</tbody></table>"
                           + notes_html(self._footer()))


@dataclass(frozen=True, repr=False)
class Validation:
    """Predictions beside the measurements of runs that the models have not seen."""

    totals: Table
    """The whole program: a row for each metric and run."""
    call_paths: Table
    """The same for each call path, the worst first."""

    def __repr__(self) -> str:
        return repr(self.totals)

    def _repr_html_(self) -> str:
        return self.totals._repr_html_()


def prediction_of(result: _core.Prediction) -> Prediction:
    return Prediction(result.value, result.low, result.high, result.cannot_tell,
                      tuple(result.notes))


def table_of(result: _core.Table, shown: Sequence[str] = ()) -> Table:
    """`shown` names the columns that a person sees, where all would be too many."""
    columns = tuple(result.columns)
    return Table(columns, tuple(dict(zip(columns, row)) for row in result.rows),
                 tuple(result.notes), tuple(shown) or None)


def validation_of(result: _core.Validation) -> Validation:
    return Validation(table_of(result.totals), table_of(result.call_paths))
