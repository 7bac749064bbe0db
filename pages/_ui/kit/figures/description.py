"""Reads a plotly figure as axes and series, so that `core` can put it into words."""

import html
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from core.explain import MarkSet, Scale, axes_sentence, chart_name, chart_sentence

Json = dict[str, Any]

_TAG = re.compile("<[^>]*>")


def name_of(layout: Json) -> str:
    return chart_name([_title(axis) for axis in _axes(layout, {}).values()])


def summary_of(layout: Json, traces: Sequence[Json]) -> str:
    series = [_series(trace, _scales(layout, trace)) for trace in traces if not _is_band(trace)]
    if sentence := chart_sentence(series):
        return sentence
    axes, scales = _axes(layout, {}), _scales(layout, {})
    fixed = [letter for letter, axis in axes.items() if "range" in axis]
    if not fixed:
        return "Nothing is drawn."
    ranges = [_range(axes[letter]) for letter in fixed]
    return axes_sentence([scales[letter] for letter in fixed], ranges)


def _axes(layout: Json, trace: Json) -> dict[str, Json]:
    """Return the axes of a trace, in which `xaxis="x2"` means the layout's `xaxis2`."""
    letters = "xyz" if "scene" in layout else "xy"
    names = {each: f"{each}axis{trace.get(f'{each}axis', each)[1:]}" for each in letters}
    return {letter: layout.get("scene", layout).get(name, {}) for letter, name in names.items()}


def _scales(layout: Json, trace: Json) -> dict[str, Scale]:
    return {letter: _scale(axis, letter) for letter, axis in _axes(layout, trace).items()}


def _scale(axis: Json, letter: str) -> Scale:
    """Categories stand at 0, 1, 2 and so on. Other ticks with words only sample their axis."""
    words = axis.get("ticktext", ())
    has_levels = [*axis.get("tickvals", ())] == [*range(len(words))]
    labels = dict(enumerate(map(_as_typed, words))) if has_levels else {}
    return Scale(_title(axis) or ("category" if labels else letter), labels)


def _range(axis: Json) -> np.ndarray:
    ends = _places(axis["range"])
    return 10**ends if axis.get("type") == "log" else ends


def _is_band(trace: Json) -> bool:
    return trace.get("mode") == "none"


def _series(trace: Json, scales: dict[str, Scale]) -> MarkSet:
    name, kind = _as_typed(trace.get("name", "")), trace["type"]
    if kind in ("heatmap", "contour", "surface"):
        values = Scale(_title(trace.get("colorbar", {})) or "values")
        return MarkSet(name, "grid", [scales.get("z", values)], [_places(trace["z"])])
    if kind == "box":
        places = [_places(trace["x"]), _places(trace["median"])]
        return MarkSet(name, "boxes", [*scales.values()], places)
    letters = "yx" if trace.get("orientation") == "h" else [*scales]
    own = [_with_words(scales[letter], trace.get(letter, ())) for letter in letters]
    along, places = zip(*own, strict=True)
    if kind == "bar":
        return MarkSet(name, "bars", along, places)
    return MarkSet(name, "line" if "lines" in trace.get("mode", "") else "points", along, places)


def _with_words(scale: Scale, values: Any) -> tuple[Scale, np.ndarray]:
    """Return an axis and the places on it. Words stand at 0, 1, 2 and so on."""
    array = np.asarray(values)
    if not (array.size and isinstance(array.flat[0], str)):
        return scale, _places(array)
    labels = dict(enumerate(map(_as_typed, array)))
    return Scale(scale.title, labels), np.arange(len(labels))


def _places(values: Any) -> np.ndarray:
    array = np.ravel(values)
    return array if array.dtype.kind in "Mf" else array.astype(float)


def _title(owner: Json) -> str:
    return _as_typed(owner.get("title", {}).get("text", ""))


def _as_typed(text: object) -> str:
    """Undo `plot_text`. Any tag is our own, since users' are escaped."""
    return html.unescape(_TAG.sub("", str(text).replace("<br>", " ")))
