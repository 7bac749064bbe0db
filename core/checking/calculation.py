"""One way to work a quantity out: the data, the model, and every choice along the way."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
import scipy

from ..arrays import Floats
from ..design import Design, Inputs, ModelSpec, Penalty, observe, read_inputs
from ..errors import InputError
from ..families import Family
from ..lazy import cached_property
from ..models import (
    ErrorChoice,
    Fit,
    Model,
    critical_value,
    fit_at,
    intervals_in_units,
    weights_in,
    with_errors,
    with_structure,
)
from ..solvers import ModelProblem, as_in_course, pose, pose_with_ridge

ENDS = {"lower": "Lower limit", "upper": "Upper limit"}
ALL_FEATURES = "(all the features)"
MOST_CELLS, MOST_VISITS = 200_000, 50_000_000


class Descent(NamedTuple):
    """These are the settings of a plain gradient descent. With no `start` it begins at zero."""

    rate: float
    steps: int
    standardise: bool = True
    is_simultaneous: bool = True
    start: tuple[float, ...] | None = None
    is_row_by_row: bool = False  # each step uses the next row alone, not all of them


@dataclass(frozen=True, eq=False)
class Fits:
    """A model's best fit to some data, made when it is first needed."""

    frame: pd.DataFrame
    model: Model

    @cached_property
    def exact(self) -> Fit:
        """The fit with the textbook's errors."""
        model, rows = self.model, observe(self.frame, self.model.spec)
        if len(rows) * (len(rows.inputs) + 1) > MOST_CELLS:
            raise InputError(f"Answers are checked on up to {MOST_CELLS:,} cells of data.")
        return model.exact.estimate(with_structure(model.design(rows), model.errors))

    @cached_property
    def with_its_errors(self) -> Fit:
        return with_errors(self.exact)


@dataclass(frozen=True, eq=False)
class Calculation:
    """A quantity of a model on some data. A slip is the same with one thing changed."""

    quantity: str
    frame: pd.DataFrame
    model: Model
    loss: str = "RSS/2m"
    term: str = ""  # a coefficient, a feature or a class, as the quantity needs
    at: Mapping[str, Any] = field(default_factory=dict)  # the features of a new row
    end: str = "lower"
    level: float = 0.95
    descent: Descent | None = None  # in place of the exact fit
    units: Literal["own", "data", "standardised", "both standardised"] = "own"
    divisor: int | None = None  # of RSS, less than m by this, in place of m − p
    uses_z: bool = False
    is_profiled: bool = False  # a coefficient's interval is by likelihood, and not Wald's
    rate: float | None = None  # of the user's own descent, for a quantity that needs none
    # Copies share this, since most slips change only how a quantity is read from the same fit.
    fits: dict[Model, Fits] = field(default_factory=dict, repr=False)

    @property
    def spec(self) -> ModelSpec:
        return self.model.spec

    @property
    def penalty(self) -> Penalty | None:
        return self.model.penalty

    @property
    def errors(self) -> ErrorChoice:
        return self.model.errors

    def with_model(self, **changes: Any) -> Self:
        """Return the same with another spec, penalty or kind of errors."""
        return replace(self, model=replace(self.model, **changes))

    def with_spec(self, **changes: Any) -> Self:
        return replace(self, model=self.model.with_spec(**changes))

    @cached_property
    def value(self) -> float:
        quantity, family = QUANTITIES[self.quantity], self.spec.family
        if not quantity.suits(family):
            raise InputError(f"{quantity.title} does not apply to {family.title} noise.")
        with np.errstate(all="ignore"):
            return float(quantity.work(self))

    @cached_property
    def _fitted(self) -> Fits:
        own = Fits(self.frame, self.model)
        shared = self.fits.setdefault(self.model, own)
        return shared if shared.frame is self.frame else own

    @property
    def exact(self) -> Fit:
        return self._fitted.exact

    @cached_property
    def fit(self) -> Fit:
        """The fit that the quantity is read from: the exact one, or where a descent ends."""
        if self.descent:
            return fit_at(
                self.exact.model, self.design, self.problem.coordinates.to_working(self.theta)
            )
        return self._fitted.with_its_errors

    @property
    def design(self) -> Design:
        return self.exact.design

    @property
    def position(self) -> int:
        if self.term not in self.design.coefficient_labels:
            raise InputError(f"The model has no term {self.term}.")
        return self.design.coefficient_labels.index(self.term)

    @cached_property
    def problem(self) -> ModelProblem:
        if self.penalty and self.penalty.kind == "ridge":
            return pose_with_ridge(self.design, self.penalty.strength, self.loss)
        if self.penalty:
            raise InputError("The lasso has no gradient to descend. Use ridge, or no penalty.")
        standardise = self.descent.standardise if self.descent else True
        return pose(self.design, as_in_course(self.design, standardise), self.loss)

    @cached_property
    def theta(self) -> Floats:
        """The coefficients of `fit`, in the coordinates of the descent."""
        objective, theta = self.problem.loss, self.problem.start
        run = self.descent
        if run is None:
            return self.problem.coordinates.from_working(self.exact.working)
        # Each row of this says which coefficients move at once.
        together = np.ones((1, len(theta))) if run.is_simultaneous else np.eye(len(theta))
        if run.steps * len(together) * (objective.rows_per_step * len(theta) + 1_000) > MOST_VISITS:
            raise InputError("That is too many steps to check on this data.")
        if run.start and len(run.start) != len(theta):
            raise InputError("The start needs one number for each coefficient.")
        theta = np.array(run.start) if run.start else theta
        for step in range(run.steps):
            case = np.array([step % self.design.n_cases]) if run.is_row_by_row else None
            for moving in together:
                theta = theta - run.rate * moving * objective.gradient(theta, case)
        if not np.isfinite([*theta, *self.problem.coordinates.to_working(theta)]).all():
            raise InputError("At this rate the descent runs off to infinity.")
        return theta

    @cached_property
    def new_inputs(self) -> Inputs:
        """The row of `at`, as the model takes it."""
        row = pd.DataFrame(dict(self.at), index=[0])
        inputs, complete = read_inputs(self.design.points, row)
        if not complete.all():
            raise InputError("Give a value for each feature.")
        return inputs | weights_in(row, self.spec)

    @property
    def is_share(self) -> bool:
        """Whether the quantity is a share of a whole, which may be given as a percentage."""
        is_predicted = self.quantity != "successes" and "at" in QUANTITIES[self.quantity].needs
        is_probability = is_predicted and self.spec.response.quantity == "probability"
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
            return self.design.for_each_class(self.design.conversion.matrix)[self.position]
        row = self.design.for_each_class(as_in_course(self.design, True).inverse)[self.position]
        if self.units == "standardised":
            return row
        rows = self.design.observations
        squares = rows.total((rows.y - rows.average(rows.y)) ** 2)
        return row / np.sqrt(squares / (rows.n_cases - self.spec.convention.ddof))


def quantities_for(family: Family) -> list[str]:
    return [name for name, each in QUANTITIES.items() if each.suits(family)]


def subjects_of(design: Design, quantity: str) -> list[str]:
    """Return what a quantity can be of: the coefficients, the features or the classes."""
    needs = QUANTITIES[quantity].needs.split()
    if "term" in needs:
        return design.coefficient_labels
    if "feature" in needs:
        return [ALL_FEATURES, *map(" × ".join, design.encoding.terms)]
    return [*(design.target.classes or ())] if "at" in needs and design.family.is_multiclass else []


def _coefficient(c: Calculation) -> float:
    shift = c.design.target_shift * np.eye(c.design.n_coefficients)[0]
    return c.in_units @ (c.fit.working + shift)


def _theta(c: Calculation) -> float:
    return c.theta[c.position] if c.units == "own" else _coefficient(c)


def _std_error(c: Calculation) -> float:
    return c.fit.inference.error_of(c.in_units) * c.spread


def _r_squared(c: Calculation) -> float:
    summary = c.fit.summary
    return summary.r_squared if c.spec.family.is_least_squares else summary.deviance_share


def _predicted(c: Calculation) -> pd.Series:
    found = intervals_in_units(c.fit, c.new_inputs, 1, c.level).iloc[0]
    if not c.spec.family.is_multiclass:
        return found
    if c.term not in (c.fit.target.classes or ()):
        raise InputError(f"{c.spec.target} has no class {c.term}.")
    return found.xs(c.term, level=1)


def _successes(c: Calculation) -> float:
    if c.spec.trials is None or c.spec.trials not in c.at:
        raise InputError(f"Give a value for {c.spec.trials}.")
    return _predicted(c)["prediction"] * c.at[c.spec.trials]


def _deviance_drop(c: Calculation) -> float:
    """Return what a feature takes off the deviance beside the others, or what they all do."""
    fit = c.exact
    if c.term == ALL_FEATURES:
        return np.nan if c.penalty else fit.summary.null_deviance - fit.summary.deviance
    if c.term not in (drops := fit.anova()["statistic"]):
        raise InputError(f"The model has no feature {c.term}.")
    return drops[c.term]


def _stretch(c: Calculation) -> float:
    """Return what a wrong divisor, or z in place of t, multiplies an interval's width by."""
    if not c.uses_z:
        return c.spread
    return c.spread * critical_value(c.level, np.inf) / critical_value(c.level, c.fit.inference.df)


def _coefficient_limit(c: Calculation) -> float:
    (error,), (df,) = c.fit.inference.errors_and_df(c.in_units[None])
    margin = critical_value(c.level, df) * error * _stretch(c)
    side = 1 if c.end == "upper" else -1
    return _profile_limit(c, side) if c.is_profiled else _coefficient(c) + side * margin


def _profile_limit(c: Calculation, side: int) -> float:
    """Return where the deviance has risen by z², when every other coefficient is at its best.

    There the deviance's gradient lies along the coefficient, which gives the equations to solve.
    """
    fit, rows, z = c.exact, c.design.observations, critical_value(c.level, np.inf)
    factor = np.asarray(fit.inference.covariance_factor)  # it makes every standard error 1
    along = c.in_units @ factor / np.linalg.norm(c.in_units @ factor)
    across = scipy.linalg.null_space(along[None]).T

    def faults(move: Floats) -> Floats:
        linear = c.design.linear(fit.working + factor @ move)
        rise = 2 * rows.weight_unit * rows.total(rows.losses(linear)) - fit.summary.deviance
        slopes = fit.family.slope(rows.y, linear).T * (1 if rows.shares is None else rows.shares)
        gradient = rows.weight_unit * (slopes @ c.design.matrix).ravel() @ factor
        return np.append(across @ gradient, rise - z**2)

    found = scipy.optimize.root(faults, side * z * along)
    return c.in_units @ (fit.working + factor @ found.x) if found.success else np.nan


def _limit(prefix: str) -> Callable[[Calculation], Any]:
    """Return the way to work out a limit. It is stretched on the scale of θᵀx, where it is even."""

    def work(c: Calculation) -> Any:
        found = _predicted(c).reindex(["prediction", prefix + c.end]).to_numpy()
        if c.spec.family.is_multiclass:  # it has no slip that stretches it
            return found[1]
        middle, end = c.spec.family.link(c.spec.response.modelled(found))
        end = middle + (end - middle) * _stretch(c)
        return c.spec.response.in_units(c.spec.family.mean(end))

    return work


class Quantity(NamedTuple):
    """Something that a student may be asked for, with the way to work it out."""

    title: str
    work: Callable[[Calculation], Any]
    needs: str = ""  # of: term, feature, at, end, descent
    page: str = "fit"  # that shows it
    suits: Callable[[Family], bool] = lambda family: True


def _has_ratios(family: Family) -> bool:
    return bool(family.link.ratio_title)


def _has_new_row_limits(family: Family) -> bool:
    return not family.has_classes


def _has_deviance(family: Family) -> bool:
    """Whether its deviance is twice a log-likelihood ratio, with no scale to divide it by."""
    return not family.estimates_scale


QUANTITIES = {
    "coefficient": Quantity("A coefficient", _coefficient, "term"),
    "std_error": Quantity("A standard error", _std_error, "term"),
    "r_squared": Quantity("R²", _r_squared),
    "sigma": Quantity(
        "The residual standard error",
        lambda c: c.fit.summary.sigma * c.spread,
        suits=lambda family: family.is_least_squares,
    ),
    "loss": Quantity("The least loss", lambda c: c.problem.loss.value(c.theta), page="descent"),
    "prediction": Quantity("A prediction", lambda c: _predicted(c)["prediction"], "at", "predict"),
    "coefficient_interval": Quantity("A coefficient’s interval", _coefficient_limit, "term end"),
    "confidence_interval": Quantity("A confidence interval", _limit(""), "at end", "predict"),
    "prediction_interval": Quantity(
        "A prediction interval", _limit("prediction_"), "at end", "predict", _has_new_row_limits
    ),
    "ratio": Quantity(
        "A rate ratio or odds ratio", lambda c: np.exp(_coefficient(c)), "term", suits=_has_ratios
    ),
    "ratio_interval": Quantity(
        "A ratio’s interval", lambda c: np.exp(_coefficient_limit(c)), "term end", suits=_has_ratios
    ),
    "successes": Quantity(
        "The expected successes", _successes, "at", "predict", lambda family: family.takes_trials
    ),
    "deviance": Quantity("The deviance", lambda c: c.fit.summary.deviance, suits=_has_deviance),
    "deviance_drop": Quantity("A drop in deviance", _deviance_drop, "feature", suits=_has_deviance),
    "dispersion": Quantity(
        "The dispersion",
        lambda c: c.fit.summary.dispersion,
        suits=lambda family: family.outcome == "count",
    ),
    "theta": Quantity("⟦θ⟧ after some steps", _theta, "term descent", "descent"),
    "loss_after": Quantity(
        "The loss after some steps",
        lambda c: c.problem.loss.value(c.theta),
        "descent",
        "descent",
    ),
}
