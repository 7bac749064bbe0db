"""The fitting of a design, posed as a Problem for descent."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Floats
from ..descent import Problem, Units
from ..design import Design, Penalty
from .coordinates import Coordinates, standardised
from .creased import CreasedLoss
from .newton import maximum_likelihood, null_linear
from .objectives import Objective
from .penalties import StandardTerms
from .row_losses import objective_of, row_loss
from .separation import describe_separation
from .shape import with_best_shape


@dataclass(frozen=True, eq=False)
class ModelProblem(Problem):
    """A Problem with its design beside it, for drawing θ over the data. Descent uses neither."""

    loss: Objective
    design: Design
    coordinates: Coordinates

    @classmethod
    def of(
        cls, design: Design, coordinates: Coordinates, loss: Objective, optimum: Floats | None
    ) -> Self:
        """Return the problem of descending this loss, whose θ are in these coordinates."""
        start, units = _start(design, coordinates), _units(design, coordinates, optimum)
        return cls(
            loss, tuple(design.coefficient_labels), start, optimum, units, design, coordinates
        )

    @property
    def is_penalised(self) -> bool:
        return bool(np.any(self.loss.penalty))

    @property
    def why_no_optimum(self) -> str:
        return describe_separation(self.design)


def pose(design: Design, coordinates: Coordinates, convention: str = "RSS/2m") -> ModelProblem:
    """Return the problem of fitting this design, in these coordinates."""
    design = with_best_shape(design)
    exact = maximum_likelihood(design)
    optimum = None if exact is None else coordinates.from_working(exact)
    loss = _loss(design, coordinates, convention)
    return ModelProblem.of(design, coordinates, loss, optimum)


def pose_with_ridge(design: Design, strength: float, convention: str = "RSS/2m") -> ModelProblem:
    """Return the problem with a ridge penalty, which has a minimum whatever the design's rank."""
    terms = StandardTerms(design)
    optimum = terms.minimiser(Penalty("ridge", strength))
    design = with_best_shape(design, terms.working(optimum))
    loss = replace(_loss(design, terms.coordinates, convention), penalty=terms.ridge(strength))
    return ModelProblem.of(design, terms.coordinates, loss, optimum)


def _loss(design: Design, coordinates: Coordinates, convention: str) -> Objective:
    if design.family.has_curvature:
        return objective_of(design, coordinates, convention)
    return CreasedLoss(row_loss(design, coordinates).x, design.observations)


def _start(design: Design, coordinates: Coordinates) -> Floats:
    """Return zero, as every course does, or else the θ that predicts the same for every row.

    Through a link such as the log, the curvature at zero depends on the target's units. It can be
    thousands of times that at the minimum, and then no one rate would suit both. Absolute error
    is no steeper far off than near, so from zero the whole run could be one straight walk.
    """
    family, rows, theta = design.family, design.observations, np.zeros(design.n_coefficients)
    if family.is_least_squares or family.has_classes or not design.spec.intercept:
        return theta
    theta[0] = np.mean(null_linear(rows) - rows.with_offset(np.array(0.0)))
    return coordinates.from_working(theta)


def _units(design: Design, coordinates: Coordinates, optimum: Floats | None) -> Units:
    standard, conversion = standardised(design), design.conversion.matrix
    in_full = design.for_each_class
    to_standard = in_full(standard.inverse @ coordinates.matrix)
    # On any other link θᵀx has no units, and a change of 1 is a large one.
    reach = float(np.sqrt(design.tss / design.n_cases)) if design.family.link.is_identity else 1.0
    if optimum is not None:
        slopes = design.shaped(to_standard @ optimum)[int(design.spec.intercept) :].ravel()
        reach = max(float(np.hypot.reduce(slopes, initial=0.0)), reach)
    sizes = reach * np.hypot.reduce(in_full(conversion @ standard.matrix), axis=1, initial=0.0)
    if not coordinates.is_standardised:
        return Units(np.array, np.eye(design.n_coefficients), to_standard, reach, sizes)

    def original(theta: Floats) -> Floats:
        return design.original(coordinates.to_working(theta))

    return Units(
        original, in_full(conversion @ coordinates.matrix), to_standard, reach, sizes, True
    )
