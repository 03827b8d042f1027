"""Turns Python's values into the inputs, options and points of the C++ API."""

import csv
import datetime
import io
import numbers
import os
from collections.abc import Iterable, Mapping
from typing import Any, Optional, Protocol, Union, runtime_checkable

from . import _core


@runtime_checkable
class DataFrame(Protocol):
    """A DataFrame of pandas, which need not be installed."""

    @property
    def index(self) -> Any: ...
    def reset_index(self) -> Any: ...


Path = Union[str, "os.PathLike[str]"]
Source = Union[Path, Iterable[Path], DataFrame, Mapping[str, Iterable[object]],
               Iterable[Mapping[str, object]]]
Option = Union[None, bool, float, Path, Iterable[Path], Mapping[str, Union[str, float]]]
Target = Optional[Mapping[str, float]]


def text_of(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime.timedelta):
        return repr(value / datetime.timedelta(seconds=1))
    if isinstance(value, numbers.Integral):
        return str(value)
    if isinstance(value, numbers.Real):
        return repr(float(value))
    return "" if value is None else str(value)


def options_of(options: Mapping[str, Option]) -> list[tuple[str, str]]:
    pairs = []
    for name, value in options.items():
        if isinstance(value, Mapping):
            texts = [f"{key}={text_of(each)}" for key, each in value.items()]
        elif isinstance(value, Iterable) and not isinstance(value, str):
            texts = [text_of(each) for each in value]
        else:
            texts = [] if value is None else [text_of(value)]
        pairs += [(name.replace("_", "-"), text) for text in texts]
    return pairs


def number_of(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)


def point_of(at: Target, values: Mapping[str, float]) -> dict[str, float]:
    return {name: number_of(name, value) for name, value in {**(at or {}), **values}.items()}


def _table(titles: Iterable[object], rows: Iterable[Iterable[object]], name: str) -> _core.Input:
    """A table goes through the reader of CSV files, so that one rule gives columns their roles."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(titles)
    writer.writerows([_cell(value) for value in row] for row in rows)
    return _core.Input.text(text.getvalue(), name)


def _cell(value: object) -> str:
    text = text_of(value)
    return "" if text == "nan" and not isinstance(value, str) else text


def _data_frame(frame: Any) -> _core.Input:
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index()
    elif frame.ndim == 1:
        raise _core.Error("a Series needs an index with the name of its parameter")
    if frame.columns.nlevels > 1:
        raise _core.Error("the DataFrame's columns have several levels; keep one, or stack() them")
    cells = frame.astype(object).where(frame.notna(), None)
    return _table(frame.columns, cells.itertuples(index=False, name=None), "DataFrame")


def input_of(source: Source) -> _core.Input:
    if isinstance(source, (str, os.PathLike)):
        return _core.Input.paths([source])
    if isinstance(source, DataFrame):
        return _data_frame(source)
    if isinstance(source, Mapping):
        columns = [list(column) for column in source.values()]
        if len({len(column) for column in columns}) > 1:
            raise _core.Error("the columns differ in length: " + ", ".join(
                f"{name} has {len(column)}" for name, column in zip(source, columns)))
        return _table(source, zip(*columns), "table")
    is_listing = isinstance(source, Iterable) and not isinstance(source, io.IOBase)
    items: list[Any] = list(source) if is_listing else [source]
    if all(isinstance(item, (str, os.PathLike)) for item in items):
        return _core.Input.paths(items)
    if all(isinstance(item, Mapping) for item in items):
        titles = list(dict.fromkeys(title for row in items for title in row))
        return _table(titles, ([row.get(title) for title in titles] for row in items), "table")
    raise TypeError("the input must be a path, a list of paths, a DataFrame, a dict of columns or "
                    f"a list of rows, not {type(source).__name__}")
