"""A chart in words, for a reader who cannot see it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..wording import counted, decimals, listing, number, told_apart

Kind = Literal["points", "line", "bars", "grid", "boxes"]

_MOST_SERIES = 5
_FEWEST_TO_CORRELATE = 5
_WEAKEST_TREND = 0.2


@dataclass(frozen=True)
class Scale:
    """An axis of a chart. If it carries categories, `labels` names the place of each."""

    title: str
    labels: Mapping[int, str] = field(default_factory=dict)

    def at(self, value: float | np.datetime64) -> str:
        """Return a place on the axis as its ticks would name it."""
        if isinstance(value, np.datetime64):
            return str(np.datetime_as_string(value, unit="D"))
        if self.labels:
            return self.labels[min(self.labels, key=lambda place: abs(place - value))]
        return number(float(value), 3)

    def span(self, values: np.ndarray) -> str:
        """Return the part of the axis that these values cover."""
        ends = values.min(), values.max()
        is_numeric = not self.labels and values.dtype.kind != "M"
        low, high = told_apart(ends) if is_numeric else map(self.at, ends)
        return f"{self.title} {low}" if low == high else f"{self.title} from {low} to {high}"


@dataclass(frozen=True)
class MarkSet:
    """One set of marks, with an array of its places for each of the `scales`.

    Bars and boxes have their positions first. A grid has only its values.
    """

    name: str
    kind: Kind
    scales: Sequence[Scale]
    places: Sequence[np.ndarray]


def chart_name(titles: Sequence[str]) -> str:
    """Return a name made of the axes' titles, of which the upright one comes last."""
    *across, up = [title for title in titles if title] or [""]
    if across:
        return f"Chart of {up} against {listing(across)}"
    return f"Chart of {up}" if up else "Chart"


def chart_sentence(series: Sequence[MarkSet]) -> str:
    """Return what the first few series show, in their own numbers."""
    told = [text for text in map(_series_sentence, series[:_MOST_SERIES]) if text]
    if len(series) > _MOST_SERIES:
        told.append(f"The table has {len(series) - _MOST_SERIES} more series.")
    return " ".join(told)


def axes_sentence(scales: Sequence[Scale], ranges: Sequence[np.ndarray]) -> str:
    """Return how far the axes run, for a chart whose marks come and go."""
    return f"The axes show {_spans(scales, ranges)}."


def _series_sentence(series: MarkSet) -> str:
    is_drawn = np.logical_and.reduce([np.isfinite(each) for each in series.places])
    if not is_drawn.any():
        return ""
    places = [_without_noise(each[is_drawn]) for each in series.places]
    is_broken = series.kind == "line" and not is_drawn.all()
    text = (_pieces if is_broken else _DESCRIPTIONS[series.kind])(series.scales, places)
    return f"{series.name}: {text}." if series.name else f"{text[0].upper()}{text[1:]}."


def _without_noise(values: np.ndarray) -> np.ndarray:
    """Return the values, with 0 for any that is no more than the rounding of the largest."""
    if values.dtype.kind != "f":
        return values
    sizes = np.abs(values)
    return np.where(sizes < 1e-15 * sizes.max(), 0, values)


def _spans(scales: Sequence[Scale], places: Sequence[np.ndarray]) -> str:
    return listing(scale.span(each) for scale, each in zip(scales, places, strict=True))


def _points(scales: Sequence[Scale], places: Sequence[np.ndarray]) -> str:
    text = f"{counted(len(places[0]), 'point')} with {_spans(scales, places)}"
    if len(places) > 2 or any(scale.labels for scale in scales):
        return text
    r = _correlation(*places)
    if np.isnan(r):
        return text
    if abs(r) < _WEAKEST_TREND:
        return f"{text}, and little straight-line trend (correlation {decimals(r, 2)})"
    return f"{text}, tending to {'rise' if r > 0 else 'fall'} (correlation {decimals(r, 2)})"


def _correlation(x: np.ndarray, y: np.ndarray) -> float:
    """Return Pearson's r, or NaN if there are too few points or one of the two never varies."""
    if len(x) < _FEWEST_TO_CORRELATE or x.min() == x.max() or y.min() == y.max():
        return np.nan
    with np.errstate(all="ignore"):
        return float(np.corrcoef(x.astype(float), y.astype(float))[0, 1])


def _line(scales: Sequence[Scale], places: Sequence[np.ndarray]) -> str:
    if len(places) > 2:
        return _pieces(scales, places)
    (across, up), (x, y) = scales, places
    if x.min() == x.max() or y.min() == y.max():
        return f"a line with {_spans(scales, places)}"
    steps = np.diff(x.astype(float))
    if steps.min() < 0 < steps.max():  # it turns back, as an ellipse does
        return f"a curve with {_spans(scales, places)}"
    text = (
        f"a line on which {up.title} goes from {up.at(y[0])} to {up.at(y[-1])} "
        f"as {across.title} goes from {across.at(x[0])} to {across.at(x[-1])}"
    )
    for word, turn in (("highest", y.argmax()), ("lowest", y.argmin())):
        if y[turn] not in (y[0], y[-1]):
            text += f", and is {word}, {up.at(y[turn])}, at {across.at(x[turn])}"
    return text


def _pieces(scales: Sequence[Scale], places: Sequence[np.ndarray]) -> str:
    return f"lines with {_spans(scales, places)}"


def _bars(scales: Sequence[Scale], places: Sequence[np.ndarray]) -> str:
    (across, up), (x, y) = scales, places
    longest = np.abs(y).argmax()
    return (
        f"{counted(len(x), 'bar')} with {across.span(x)}; "
        f"the longest, at {across.at(x[longest])}, has {up.title} {up.at(y[longest])}"
    )


def _grid(scales: Sequence[Scale], places: Sequence[np.ndarray]) -> str:
    return f"a grid with {_spans(scales, places)}"


def _boxes(scales: Sequence[Scale], places: Sequence[np.ndarray]) -> str:
    return f"{counted(len(places[0]), 'box', 'boxes')} with median {scales[1].span(places[1])}"


_DESCRIPTIONS: dict[Kind, Callable[[Sequence[Scale], Sequence[np.ndarray]], str]] = {
    "points": _points,
    "line": _line,
    "bars": _bars,
    "grid": _grid,
    "boxes": _boxes,
}
