"""The fitting of a typed curve, posed as a Problem for descent. Its loss is no bowl."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Floats, Indices
from ..curves import CurveSpec
from ..descent import Units, bottom_below
from ..design import CurveDesign, Observations
from ..lazy import cached_property
from .coordinates import Coordinates
from .objectives import CONVENTIONS, Objective, longest_row_squared
from .posing import ModelProblem

_CELLS_AT_ONCE = 200_000
_NUDGE = 1e-5  # of a reach: about the cube root of rounding, which suits a central difference
_WIDEST = 12  # reaches either side of the best fit, which hold six or so of a wave's valleys


@dataclass(frozen=True, eq=False)
class CurveLoss(Objective):
    """The loss RSS / 2m of a curve whose parameters are θ times `units`."""

    curve: CurveSpec
    rows: Observations
    units: Floats
    reaches: Floats  # for each θ, a change that moves the curve by about the target's spread
    is_sample_of: int = 0  # so many cases, if the rows are a sample

    @property
    def observations(self) -> Observations:
        return self.rows

    @property
    def is_convex(self) -> bool:
        return False

    @property
    def rows_per_step(self) -> int:
        return 3 * len(self.rows) + 1_500  # working through a formula costs, even with few rows

    def bowl(self, theta: Floats) -> Floats:
        """Return Gauss and Newton's G: the Hessian without the terms for the curve's bending."""
        slopes = self._slopes(theta)
        return self.scale * (slopes.T * self._shares) @ slopes

    def steepest_case(self, theta: Floats) -> float:
        return self.scale * longest_row_squared(self._slopes(theta) * self._weights[:, None] ** 0.5)

    def on_sample(self, most_rows: int) -> Self:
        if len(self.rows) <= most_rows:
            return self
        return replace(self, rows=self.rows.sample(most_rows), is_sample_of=self.n_cases)

    @cached_property
    def scale(self) -> float:
        return CONVENTIONS[self.convention](self.is_sample_of or self.n_cases)

    @cached_property
    def _weights(self) -> Floats:
        return self.rows.weighted(np.ones(len(self.rows))) ** 2

    @cached_property
    def _shares(self) -> Floats:
        """What each row's square is multiplied by, to make the mean over the cases."""
        return self.rows.pooled(np.ones(len(self.rows))) ** 2 / self.n_cases

    def _misses(self, theta: Floats) -> Floats:
        return self.curve.at(self.rows.inputs, theta * self.units) - self.rows.y_less_offset

    def _slopes(self, theta: Floats) -> Floats:
        return self.curve.slopes(self.rows.inputs, theta * self.units) * self.units

    def _loss(self, theta: Floats) -> Floats:
        if theta.ndim == 1:
            return np.asarray(self._misses(theta) ** 2 @ self._shares / 2)
        stack = theta.reshape(-1, theta.shape[-1])
        parts = np.array_split(
            stack, min(len(stack) * len(self.rows) // _CELLS_AT_ONCE + 1, len(stack))
        )
        losses = [self._misses(part) ** 2 @ self._shares / 2 for part in parts]
        return np.concatenate(losses).reshape(theta.shape[:-1])

    def _slope(self, theta: Floats) -> Floats:
        return (self._shares * self._misses(theta)) @ self._slopes(theta)

    def _curvature(self, theta: Floats) -> Floats:
        """Return the Hessian, by central differences of the exact gradient."""
        nudges = _NUDGE * self.reaches
        changes = [
            self._slope(theta + each) - self._slope(theta - each) for each in np.diag(nudges)
        ]
        hessian = np.array(changes) / (2 * nudges[:, None])
        return (hessian + hessian.T) / 2

    def _row_slopes(self, theta: Floats, at: Indices) -> tuple[Floats, Floats]:
        inputs = {name: values[at] for name, values in self.rows.inputs.items()}
        misses = self.curve.at(inputs, theta * self.units) - self.rows.y_less_offset[at]
        return self._weights[at] * misses, self.curve.slopes(
            inputs, theta * self.units
        ) * self.units


@dataclass(frozen=True, eq=False)
class CurveProblem(ModelProblem):
    """Its optimum is the search's answer. It knows nothing of the parameters' bounds."""

    loss: CurveLoss

    @property
    def has_own_start(self) -> bool:
        """Whether it begins at starts that the user gave."""
        given = _given(self.loss)
        return bool(np.any(given == self.start))

    @cached_property
    def extent(self) -> Floats:
        """Room for a linear parameter to pass zero, and for any other to come near it."""
        assert self.optimum is not None
        loss, best = self.loss, self.optimum
        with np.errstate(all="ignore"):
            # Along a linear parameter J is a parabola, which rises alike on either side.
            ahead, behind = (loss.value(best + np.diag(way * loss.reaches)) for way in (1.5, -1.5))
        is_linear = np.isclose(ahead, behind, rtol=1e-6, atol=0)
        others = np.minimum(0.95 * _sizes(loss, best), _WIDEST * loss.reaches)
        return np.where(is_linear, 1.5 * loss.reaches, others)


def pose_curve(design: CurveDesign, standardise: bool, convention: str = "RSS/2m") -> CurveProblem:
    """Return the problem. Standardised, a change of 1 in any θ moves the best curve by about 1."""
    tangent, rows = design.shape, design.observations
    pulls = np.linalg.norm(design.r, axis=0) / np.sqrt(design.n_cases) / tangent.units
    units = 1 / pulls if standardise else np.ones(len(pulls))
    reach = float(np.sqrt(design.tss / design.n_cases)) or 1.0
    loss = CurveLoss(tangent.curve, rows, units, reach / pulls / units, convention=convention)
    to_working = units / tangent.units
    best = tangent.values / units
    problem = CurveProblem(
        loss,
        tangent.curve.names,
        best,
        best,
        Units(
            lambda theta: theta * units,
            np.diag(units),
            np.diag(pulls * units),
            reach,
            reach / pulls,
            standardise,
        ),
        design,
        Coordinates(np.diag(to_working), np.diag(1 / to_working), 0 * units, standardise),
    )
    with np.errstate(all="ignore"):
        guess, given = _rough_guess(problem, best), _given(loss)
        start = np.where(np.isnan(given), guess, given)
        is_usable = np.isfinite(loss.value(start)) and np.all(np.diag(loss.bowl(start)) > 0)
    return replace(problem, start=start if is_usable else guess)


def _given(loss: CurveLoss) -> Floats:
    """Return the user's starts as θ, with NaN where there is none."""
    return np.array([each.start for each in loss.curve.free], float) / loss.units


def _sizes(loss: CurveLoss, best: Floats) -> Floats:
    """Return each parameter's size, or its reach if it is as good as zero."""
    return np.where(np.abs(best) > loss.reaches / 20, np.abs(best), loss.reaches)


def _rough_guess(problem: CurveProblem, best: Floats) -> Floats:
    """Return a start well up the side of the best fit's own valley, whatever the units."""
    loss = problem.loss
    way = -np.copysign(np.minimum(_sizes(loss, best) / 2, loss.reaches), best)
    for _ in range(8):
        losses = loss.value(best + np.linspace(0, 1.2, 13)[:, None] * way)
        if np.all(np.diff(losses) > 0):
            walk = bottom_below(replace(problem, start=best + way), best + way)
            if walk.share_off <= 0.01:
                break
        way = way / 2
    return best + way
