"""A line through logs or reciprocals, as lab manuals draw it, beside the direct fit."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Floats, Mask
from ..curves import read_curve
from ..design import Basis, Log, Observations, Power, Target, Term
from ..errors import InputError
from ..models import Fit, linear_at
from .unknowns import can_find_x


@dataclass(frozen=True)
class Plotting:
    """Powers of y and of x, where 0 is the log, and the curve that a line between those is."""

    title: str
    y_power: float
    x_power: float
    formula: str

    @property
    def form(self) -> Basis:
        return {1.0: Basis(), 0.0: Log()}.get(self.x_power) or Power(self.x_power)

    def axes(self, x_name: str, y_name: str) -> tuple[Target, Target]:
        return Target(x_name, self.x_power), Target(y_name, self.y_power)


WAYS = {
    "log_y": Plotting("log y against x", 0, 1, "a*exp(b*x)"),
    "log_log": Plotting("log y against log x", 0, 0, "a*x^b"),
    "reciprocals": Plotting("1/y against 1/x", -1, -1, "a*x/(b + x)"),
    "arrhenius": Plotting("log y against 1/x", 0, -1, "a*exp(b/x)"),
    "reciprocal_y": Plotting("1/y against x", -1, 1, "1/(a + b*x)"),
    "square_y": Plotting("y² against x", 2, 1, "sqrt(a + b*x)"),
}


@dataclass(frozen=True, eq=False)
class Straightening:
    way: Plotting
    direct: Fit
    line: Fit  # to the rows that can be transformed

    def heights(self, x: Floats) -> tuple[Floats, Floats]:
        """Return those of the direct fit and of the line, both in the target's own units."""
        inputs = {self.direct.design.spec.features[0]: x}
        with np.errstate(all="ignore"):
            direct, line = (linear_at(each, inputs, len(x))[0] for each in (self.direct, self.line))
        return direct, self.line.target.in_units(line)

    @property
    def sums_of_squares(self) -> tuple[float, float]:
        """Those of the direct fit and of the line, in the target's units, over the line's rows."""
        rows = self.direct.design.observations
        rows = rows.take(rows.positions.isin(self.line.design.observations.positions))
        (x,) = rows.inputs.values()
        direct, line = (np.sum(rows.pooled(rows.y - each) ** 2) for each in self.heights(x))
        return float(rows.weight_unit * direct), float(rows.weight_unit * line)

    @property
    def parameters(self) -> pd.DataFrame | None:
        """The curve's parameters as the line gives them, or None if the line is no such curve."""
        rows, line = self.direct.design.observations, self.line
        some = rows.take(rows.positions.isin(line.design.observations.positions)).sample(200)
        heights = self.heights(*some.inputs.values())[1]
        some = replace(some, y=heights, test=None).take(np.isfinite(heights) & (heights > 0))
        with suppress(InputError), np.errstate(all="ignore"):
            design = self.direct.model.design(some)
            if np.abs(design.to_explain).max() < 1e-7 * np.ptp(some.y) and design.n_terms == 2:
                # How the line's heights move with its coefficients, and so how the parameters do.
                stretch = np.sign(line.target.power or 1) * np.exp(
                    line.target.log_stretch(line.target.modelled(some.y))
                )
                moves = line.design.encode(some.inputs, len(some)) / stretch[:, None]
                slopes = design.conversion.matrix @ np.linalg.lstsq(design.matrix, moves)[0]
                columns = {
                    "estimate": design.original(design.least_squares),
                    "std_error": line.inference.errors_and_df(slopes)[0],
                }
                return pd.DataFrame(columns, design.labels)
        return None


def can_be_straightened(fit: Fit) -> bool:
    """Whether it is a curve of one column, or else a line that is straightened already."""
    if not can_find_x(fit) or fit.model.penalty:
        return False
    if fit.design.spec.curve:
        return not fit.target.is_transformed and any(_is_usable(fit, way) for way in WAYS.values())
    return _own_way(fit) is not None


def straightest_way(fit: Fit) -> str:
    """Return the name of the way in which the fitted curve is most nearly a line."""
    if own := _own_way(fit):
        return own
    rows = fit.design.points.sample(500)
    ((name, x),) = rows.inputs.items()
    y = linear_at(fit, rows.inputs, len(rows))[0]

    def straightness(key: str) -> float:
        across, up = WAYS[key].axes(name, "y")
        kept = ~(across.unsuitable(x) | up.unsuitable(y))
        if not _is_usable(fit, WAYS[key]) or kept.sum() < 3:
            return -1.0
        with np.errstate(all="ignore"):
            alike = np.corrcoef(across.modelled(x[kept]), up.modelled(y[kept]))[0, 1]
        return float(np.nan_to_num(abs(alike)))

    return max(WAYS, key=straightness)


def straighten(fit: Fit, way: Plotting) -> Straightening:
    """Return the fit with its counterpart: the line for a curve, or the curve for a line."""
    rows, model = fit.design.observations, fit.model.exact
    (name,) = rows.spec.features
    if not rows.spec.curve:
        curve = read_curve(way.formula, [], name)
        direct = model.with_spec(terms=(Term(name),), curve=curve, target_power=1.0)
        return Straightening(way, direct.fit(rows), fit)
    if not _is_usable(fit, way):
        raise InputError(f"Too few rows are above zero to plot {way.title}.")
    line = model.with_spec(terms=(Term(name, way.form),), curve=None, target_power=way.y_power)
    return Straightening(way, fit, line.fit(rows.part(_transformable(rows, way))))


def _own_way(fit: Fit) -> str | None:
    spec = fit.design.spec
    own = (spec.target_power, spec.terms[0].form)
    fitting = (key for key, way in WAYS.items() if (way.y_power, way.form) == own)
    return next(fitting, None) if spec.intercept and not spec.curve else None


def _transformable(rows: Observations, way: Plotting) -> Mask:
    ((name, x),) = rows.inputs.items()
    return ~way.axes(name, "y")[0].unsuitable(x) & (rows.y > 0)


def _is_usable(fit: Fit, way: Plotting) -> bool:
    kept = _transformable(fit.design.observations, way)
    return bool(kept.sum() >= max(3, 0.75 * len(kept)))
