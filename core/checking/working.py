"""One way to work a quantity out: the data, the model, and every choice along the way."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..descent import Problem, pose, pose_with_ridge
from ..design import Design, ModelSpec, Penalty, observe, read_inputs
from ..errors import InputError
from ..lazy import cached_property
from ..models import (
    ErrorChoice,
    Fit,
    Model,
    critical_value,
    fit_at,
    intervals_in_units,
    with_errors,
)
from ..solvers import as_in_course

ENDS = {"lower": "Lower limit", "upper": "Upper limit"}
MOST_CELLS, MOST_VISITS = 200_000, 50_000_000


class Descent(NamedTuple):
    """Plain gradient descent. With no `start` it begins at zero."""

    rate: float
    steps: int
    standardise: bool = True
    is_simultaneous: bool = True
    start: tuple[float, ...] | None = None
    is_row_by_row: bool = False  # each step uses the next row alone, not all of them


@dataclass(frozen=True, eq=False)
class Working:
    quantity: str
    frame: pd.DataFrame
    spec: ModelSpec
    penalty: Penalty | None = None
    errors: ErrorChoice = field(default_factory=ErrorChoice)
    loss: str = "RSS/2m"
    term: str = ""
    at: Mapping[str, Any] = field(default_factory=dict)  # the features of a new row
    end: str = "lower"
    level: float = 0.95
    descent: Descent | None = None  # in place of the exact fit
    units: Literal["own", "data", "standardised", "both standardised"] = "own"
    divisor: int | None = None  # of RSS, less than m by this, in place of m − p
    uses_z: bool = False
    rate: float | None = None  # of the user's own descent, for a quantity that needs none

    @cached_property
    def value(self) -> float:
        with np.errstate(all="ignore"):
            return float(QUANTITIES[self.quantity].work(self))

    @cached_property
    def exact(self) -> Fit:
        rows = observe(self.frame, self.spec)
        if len(rows) * (len(rows.inputs) + 1) > MOST_CELLS:
            raise InputError(f"Answers are checked on up to {MOST_CELLS:,} cells of data.")
        return Model(self.spec, self.penalty, errors=self.errors).estimate(rows)

    @cached_property
    def fit(self) -> Fit:
        if self.descent:
            return fit_at(
                self.exact.model, self.design, self.problem.coordinates.to_working(self.theta)
            )
        return with_errors(self.exact)

    @property
    def design(self) -> Design:
        return self.exact.design

    @property
    def position(self) -> int:
        if self.term not in self.design.labels:
            raise InputError(f"The model has no term {self.term}.")
        return self.design.labels.index(self.term)

    @cached_property
    def problem(self) -> Problem:
        if self.penalty and self.penalty.kind == "ridge":
            return pose_with_ridge(self.design, self.penalty.strength, self.loss)
        if self.penalty:
            raise InputError("The lasso has no gradient to descend. Use ridge, or no penalty.")
        standardise = self.descent.standardise if self.descent else True
        return pose(self.design, as_in_course(self.design, standardise), self.loss)

    @cached_property
    def theta(self) -> Floats:
        """In the coordinates of the descent."""
        objective, theta = self.problem.objective, np.zeros(self.design.n_terms)
        if not (run := self.descent):
            return self.problem.coordinates.from_working(self.exact.working)
        together = (
            np.eye(len(theta)).sum(axis=0, keepdims=True)
            if run.is_simultaneous
            else np.eye(len(theta))
        )
        if run.steps * len(together) * (objective.rows_per_step * len(theta) + 1_000) > MOST_VISITS:
            raise InputError("That is too many steps to check on this data.")
        if run.start and len(run.start) != len(theta):
            raise InputError("The start needs one number for each coefficient.")
        theta = np.array(run.start) if run.start else theta
        for step in range(run.steps):
            rows = np.array([step % self.design.n_cases]) if run.is_row_by_row else None
            for moving in together:
                theta = theta - run.rate * moving * objective.gradient(theta, rows)
        if not np.isfinite([*theta, *self.problem.coordinates.to_working(theta)]).all():
            raise InputError("At this rate the descent runs off to infinity.")
        return theta

    @property
    def is_share(self) -> bool:
        """Whether the quantity is a share of a whole, which may be given as a percentage."""
        is_probability = (
            "at" in QUANTITIES[self.quantity].needs and not self.spec.family.is_least_squares
        )
        return self.quantity == "r_squared" or is_probability

    @property
    def spread(self) -> float:
        """What a wrong divisor multiplies σ, and so every standard error, by."""
        if self.divisor is None:
            return 1.0
        return (self.fit.summary.df_residual / (self.design.n_cases - self.divisor)) ** 0.5

    @property
    def in_units(self) -> Floats:
        """The row that turns the working coefficients into the one asked for."""
        if self.units in ("own", "data"):
            return self.design.conversion.matrix[self.position]
        row = as_in_course(self.design, True).inverse[self.position]
        return row / (
            self.design.y.std(ddof=self.spec.convention.ddof) if self.units[0] == "b" else 1
        )


def _coefficient(w: Working) -> float:
    shift = w.design.target_shift * np.eye(w.design.n_terms)[0]
    return w.in_units @ (w.fit.working + shift)


def _theta(w: Working) -> float:
    return w.theta[w.position] if w.units == "own" else _coefficient(w)


def _std_error(w: Working) -> float:
    return w.fit.inference.error_of(w.in_units) * w.spread


def _r_squared(w: Working) -> float:
    return (
        w.fit.summary.r_squared
        if w.spec.family.is_least_squares
        else w.fit.summary.mcfadden_r_squared
    )


def _predicted(w: Working) -> pd.Series:
    inputs, complete = read_inputs(w.design.observations, pd.DataFrame(dict(w.at), index=[0]))
    if not complete.all():
        raise InputError("Give a value for each feature.")
    return intervals_in_units(w.fit, inputs, 1, w.level).iloc[0]


def _stretch(w: Working) -> float:
    return (
        w.spread
        * (critical_value(w.level, np.inf) / critical_value(w.level, w.fit.inference.df))
        ** w.uses_z
    )


def _coefficient_limit(w: Working) -> float:
    margin = (
        critical_value(w.level, w.fit.inference.df)
        * w.fit.inference.error_of(w.in_units)
        * _stretch(w)
    )
    return _coefficient(w) + (margin if w.end == "upper" else -margin)


def _limit(prefix: str) -> Callable[[Working], Any]:
    def work(w: Working) -> Any:
        found = _predicted(w).reindex(["prediction", prefix + w.end]).to_numpy()
        middle, end = w.spec.family.link(w.spec.response.modelled(found))
        end = middle + (end - middle) * _stretch(w)
        return w.spec.response.in_units(w.spec.family.mean(end))

    return work


class Quantity(NamedTuple):
    title: str
    work: Callable[[Working], Any]
    needs: str = ""  # of: term, at, end, descent
    page: str = "fit"  # that shows it


QUANTITIES = {
    "coefficient": Quantity("A coefficient", _coefficient, "term"),
    "std_error": Quantity("A standard error", _std_error, "term"),
    "r_squared": Quantity("R²", _r_squared),
    "sigma": Quantity("The residual standard error", lambda w: w.fit.summary.sigma * w.spread),
    "loss": Quantity(
        "The least loss", lambda w: w.problem.objective.value(w.theta), page="descent"
    ),
    "prediction": Quantity("A prediction", lambda w: _predicted(w)["prediction"], "at", "predict"),
    "coefficient_interval": Quantity("A coefficient’s interval", _coefficient_limit, "term end"),
    "confidence_interval": Quantity("A confidence interval", _limit(""), "at end", "predict"),
    "prediction_interval": Quantity(
        "A prediction interval", _limit("prediction_"), "at end", "predict"
    ),
    "theta": Quantity("⟦θ⟧ after some steps", _theta, "term descent", "descent"),
    "loss_after": Quantity(
        "The loss after some steps",
        lambda w: w.problem.objective.value(w.theta),
        "descent",
        "descent",
    ),
}
