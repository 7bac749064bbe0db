"""A plotly figure as plain data, built with plotly's own words.

`plotly.graph_objects` checks and copies every value, which takes tens of milliseconds a figure,
and a slider needs a hundred figures. The tests put ours through those checks instead.
"""

import base64
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from .description import Json, name_of, summary_of

_WHOLE_NAMES = ("error_x", "error_y")


class Trace:
    def __init__(self, kind: str, **settings: Any) -> None:
        self.settings = _merged({"type": kind}, settings)

    def update(self, **changes: Any) -> Self:
        self.settings = _merged(self.settings, changes)
        return self


@dataclass(eq=False)
class Figure:
    layout: Json
    traces: list[Trace] = field(default_factory=list)
    note: str = ""  # goes beneath it, if only some of the rows are drawn
    name: str = ""  # for a screen reader, in place of one made from the axes' titles
    summary: str = ""  # likewise, in place of a sentence made from the traces

    def copy(self) -> Self:
        """Return a copy to add to, since a figure that is kept is shared between sessions."""
        return replace(self, traces=[*self.traces])

    def add(self, kind: str, **settings: Any) -> Self:
        return self.add_trace(Trace(kind, **settings))

    def add_trace(self, trace: Trace) -> Self:
        return self.add_traces([trace])

    def add_traces(self, traces: Iterable[Trace]) -> Self:
        self.traces += traces
        return self

    def add_shape(self, **shape: Any) -> Self:
        return self.update_layout(shapes=[*self.layout.get("shapes", []), shape])

    def update_layout(self, **changes: Any) -> Self:
        self.layout = _merged(self.layout, changes)
        return self

    def update_xaxes(self, settings: Json | None = None, **more: Any) -> Self:
        return self.update_layout(xaxis=(settings or {}) | more)

    def update_yaxes(self, settings: Json | None = None, **more: Any) -> Self:
        return self.update_layout(yaxis=(settings or {}) | more)

    def plain(self) -> Json:
        """Return it ready for JSON, with the traces' arrays packed as plotly.js takes them."""
        data = [_plain(trace.settings, packs=True) for trace in self.traces]
        return {"data": data, "layout": _plain(self.layout, packs=False) | {"meta": self._words()}}

    def _words(self) -> dict[str, str]:
        traces = [trace.settings for trace in self.traces]
        return {
            "name": self.name or name_of(self.layout),
            "summary": self.summary or summary_of(self.layout, traces),
        }


def _merged(settings: Json, changes: Mapping[str, Any]) -> Json:
    """Return a changed copy. `line_width=2` means `line={"width": 2}`, and None removes."""
    settings = dict(settings)
    for name, value in changes.items():
        if "_" in name and name not in _WHOLE_NAMES:
            name, inner = name.split("_", 1)
            value = {inner: value}
        if value is None:
            settings.pop(name, None)
        else:
            settings[name] = (
                _merged(settings.get(name, {}), value) if type(value) is dict else value
            )
    return settings


def _plain(value: Any, packs: bool) -> Any:
    if isinstance(value, dict):
        return {name: _plain(each, packs) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each, packs) for each in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if not isinstance(value, np.ndarray | np.generic | pd.Series | pd.Index):
        return value
    array = np.asarray(value)
    if array.dtype.kind == "M":
        return np.where(np.isnat(array), np.array(None), np.datetime_as_string(array)).tolist()
    if not (packs and array.ndim and array.size and array.dtype.kind in "fiu"):
        return _plain(array.tolist(), packs)
    dtype = "f4" if array.dtype == np.float32 else "f8"
    packed = {
        "dtype": dtype,
        "bdata": base64.b64encode(array.astype(f"<{dtype}").tobytes()).decode(),
    }
    return packed | ({"shape": ", ".join(map(str, array.shape))} if array.ndim > 1 else {})
