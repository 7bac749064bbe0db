"""A model as plain data, with the one way to fit it."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self, TypeAlias

import pandas as pd

from .. import solvers
from ..arrays import Floats
from ..design import (
    Design,
    ModelSpec,
    Observations,
    Penalty,
    design_of,
    for_spec,
    independent_part,
    observe,
    of_full_rank,
)
from .classes.limits import missing_classes, refuse_missing_classes, refuse_unfit_classes
from .errors.choosing import with_errors
from .errors.finding import with_structure
from .fit import Fit
from .fitting import fit_least_squares, fit_likelihood, fit_penalty
from .median import fit_median
from .uncertainty import ErrorChoice

Data: TypeAlias = pd.DataFrame | Observations | Design


class Steering(NamedTuple):
    """How a solver that descends is to run. None leaves that to the data."""

    rate: float | None = None
    steps: int | None = None
    seed: int = 0


@dataclass(frozen=True)
class Model:
    """What is fitted, how it is estimated, and which standard errors it gets.

    Whatever refits a model does so through here, and so honours all of its settings.
    """

    spec: ModelSpec
    penalty: Penalty | None = None
    solver: str | None = None  # to be checked against the exact one; it plays no part in a penalty
    steering: Steering = field(default_factory=Steering)
    errors: ErrorChoice = field(default_factory=ErrorChoice)

    def fit(self, rows: Data) -> Fit:
        """Return the fit to a frame, or to rows that this or any other model has read."""
        return with_errors(self.estimate(rows))

    def estimate(self, rows: Data) -> Fit:
        """Return the fit with the textbook's errors, whichever kind the model asks for."""
        design = self.design(rows)
        refuse_missing_classes(design)
        if self.penalty:
            return fit_penalty(self, design, self.penalty)
        if not self.spec.family.has_curvature:
            return fit_median(self, of_full_rank(design))
        estimator = fit_least_squares if self.spec.family.is_least_squares else fit_likelihood
        return estimator(self, of_full_rank(design))

    def solve(self, rows: Data) -> tuple[Design, Floats] | None:
        """Return just the working coefficients and their design, or None if there is no best fit.

        It is much quicker than `fit`, for a fold or a resample that only has to predict.
        """
        design = self.design(rows)
        if not design.family.can_fit(design.y) or missing_classes(design):
            return None
        if self.penalty:
            terms = solvers.StandardTerms(design)
            return design, terms.working(terms.minimiser(self.penalty))
        design = independent_part(design)
        try:
            design = solvers.with_best_shape(design)
            working = solvers.maximum_likelihood(design)
        except solvers.Unsettled:
            return None
        return None if working is None else (design, working)

    def design(self, rows: Data) -> Design:
        """Return the model's columns over these rows. A design of the same spec serves as it is.

        The structure of a frame's rows is found here, once. Rows that were read before keep theirs.
        """
        if isinstance(rows, pd.DataFrame):
            return with_structure(self.design(observe(rows, self.spec)), self.errors)
        if isinstance(rows, Observations):
            observed = for_spec(rows, self.spec)
            refuse_unfit_classes(observed)
            return design_of(observed)
        return rows if rows.spec == self.spec else self.design(rows.observations)

    def with_spec(self, spec: ModelSpec | None = None, **changes: Any) -> Self:
        """Return the model with another spec, or with these changes to its own."""
        return replace(self, spec=replace(spec or self.spec, **changes))

    @property
    def exact(self) -> Self:
        """The same model by its exact solver alone, which gives the same numbers sooner."""
        return replace(self, solver=None, steering=Steering())
