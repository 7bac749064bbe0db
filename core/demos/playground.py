"""A sheet of points to fit a line to by hand, and what least squares and the median make of it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design import Design, model_spec, row_numbers
from ..families import LAPLACE
from ..lazy import cached_property
from ..models import Model, padded
from ..tables import digest_of, examples, unique_names
from .lines import fit_lines

MOST_STARTING_POINTS, MOST_POINTS = 350, 450
_RINGS = 9

Point = tuple[float, float]
Changes = Mapping[int, Point | None]  # by point number: where it now is, or None if deleted


@dataclass(frozen=True)
class Line:
    """A line, given by its height at a pivot: far from x = 0, an intercept is hard to steer by."""

    pivot: float
    height: float
    slope: float

    @property
    def intercept(self) -> float:
        return self.height - self.slope * self.pivot

    def at(self, x: Floats) -> Floats:
        return self.height + self.slope * (x - self.pivot)


@dataclass(frozen=True)
class Viewport:
    """The part of the plane on show. It stays put while points move."""

    x: tuple[float, float]
    y: tuple[float, float]
    pivot: float
    level: float  # the mean of y at the start

    @property
    def slopes(self) -> tuple[float, float]:
        steepest = 2 * (self.y[1] - self.y[0]) / (self.x[1] - self.x[0])
        return -steepest, steepest

    @property
    def flat_line(self) -> Line:
        """The level line at the mean, whose RSS is TSS. The user's line starts there."""
        return Line(self.pivot, self.level, 0.0)

    def line(self, intercept: float, slope: float) -> Line:
        return Line(self.pivot, intercept + slope * self.pivot, slope)

    def nearest(self, point: Point) -> Point:
        """Return the nearest point in the window, rounded to far less than a pixel."""
        return _tidy(point[0], *self.x), _tidy(point[1], *self.y)


@dataclass(frozen=True, eq=False)
class Sheet:
    """Numbered points on a pair of axes."""

    x_name: str
    y_name: str
    points: dict[int, Point]  # by number, which is the row number for those from a table
    window: Viewport

    @property
    def xy(self) -> Floats:
        return np.array(list(self.points.values()), dtype=float).reshape(-1, 2).T

    @cached_property
    def fingerprint(self) -> str:
        return digest_of(self.xy.tobytes(), (self.x_name, self.y_name))[:8]

    def changed(self, changes: Changes) -> Self:
        """Return a copy of the sheet with these points moved, added or deleted."""
        moved = {key: point and self.window.nearest(point) for key, point in changes.items()}
        kept = [(key, point) for key, point in (self.points | moved).items() if point]
        return replace(self, points=dict(kept[:MOST_POINTS]))

    def rss(self, line: Line) -> float:
        x, y = self.xy
        return float(np.sum((y - line.at(x)) ** 2))

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.xy.T, columns=unique_names([self.x_name, self.y_name]))


def blank_sheet() -> Sheet:
    return Sheet("x", "y", {}, Viewport((0.0, 10.0), (0.0, 10.0), 5.0, 5.0))


def anscombe_sheet(which: int) -> Sheet:
    """Return one of Anscombe's four sets. All share a window, as they share a line."""
    pairs = pd.read_csv(examples()["anscombe"].path)[[f"x{which}", f"y{which}"]]
    points = {row: (x, y) for row, (x, y) in enumerate(pairs.to_numpy(float).tolist(), start=1)}
    return Sheet("x", "y", points, Viewport((0.0, 21.0), (0.0, 15.0), 9.0, 7.5))


def data_sheet(design: Design, feature: str | None) -> Sheet:
    """Return the target against one numeric feature, or against the row number.

    A counted row gives a point for each case. The first has the row's number, and the others
    come well after the last row's.
    """
    everything = design.observations
    shown = everything.cases(MOST_STARTING_POINTS)
    rows = row_numbers(shown.index)
    numbers = np.where(rows.duplicated(), rows.max() + MOST_POINTS + np.arange(len(rows)), rows)
    x = rows.to_numpy(float) if feature is None else shown.inputs[feature]
    x_name = "Row" if feature is None else everything.variables[feature].label
    x_range = padded(x, 0.08)
    pivot = _tidy(x.mean(), *x_range, digits=2)
    window = Viewport(x_range, padded(shown.y, 0.18), pivot, float(shown.y.mean()))
    places = zip(x.tolist(), shown.y.tolist(), strict=True)
    points = dict(zip(numbers.tolist(), places, strict=True))
    return Sheet(x_name, everything.target.label, points, window)


@dataclass(frozen=True, eq=False)
class Best:
    """The least-squares line through a sheet's points, and the bowl of RSS around it."""

    line: Line
    rss: float
    r_squared: float  # NaN when y does not vary
    leverage: dict[int, float]
    contours: Floats  # rings of equal RSS, innermost first, as (slope, height) pairs
    median: Line | None = None  # the line with the least sum of absolute misses, if asked for

    @property
    def strongest(self) -> int:
        """The point with the most leverage."""
        return max(self.leverage, key=self.leverage.__getitem__)


def best_line(sheet: Sheet, with_median: bool = False) -> Best | None:
    """Return the least-squares line, or None until the points have two different values of x."""
    x, y = sheet.xy
    if len(x) < 2 or np.ptp(x) <= 4 * np.spacing(np.abs(x).max()):
        return None
    fit, window = fit_lines(x, y), sheet.window
    line = Line(window.pivot, float(fit.at(window.pivot)), float(fit.slope))
    tss = float(np.sum((y - fit.y_mean) ** 2)) if np.ptp(y) else 0.0
    rss = float(fit.rss) if fit.rss > 1e-24 * tss > 0 else 0.0
    # RSS = its least + m·(lift at x̄)² + Sxx·(change of slope)², so each contour is an ellipse.
    angles = np.linspace(0, 2 * math.pi, 61)
    radii = (window.y[1] - window.y[0]) * 0.8 * (np.arange(1, _RINGS + 1)[:, None] / _RINGS) ** 1.5
    tilt = radii * np.cos(angles) * math.sqrt(len(x) / fit.sxx)
    lift = radii * np.sin(angles) + tilt * (window.pivot - fit.x_mean)
    return Best(
        line,
        rss,
        1 - rss / tss if tss else math.nan,
        dict(zip(sheet.points, fit.leverage.tolist(), strict=True)),
        np.stack([line.slope + tilt, line.height + lift], axis=-1),
        _median_line(x, y, window.pivot) if with_median else None,
    )


def _median_line(x: Floats, y: Floats, pivot: float) -> Line | None:
    model = Model(model_spec("y", ["x"], family=LAPLACE))
    solved = model.solve(pd.DataFrame({"x": x - pivot, "y": y}))
    if solved is None or solved[0].n_terms < 2:
        return None
    design, working = solved
    return Line(pivot, *design.original(working).tolist())


def _tidy(value: float, low: float, high: float, digits: int = 4) -> float:
    places = digits - 1 - math.floor(math.log10(high - low))
    return round(min(max(float(value), low), high), places)
