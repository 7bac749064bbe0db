"""A family's shape, estimated in turn with the coefficients, as R's MASS::glm.nb does."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..design import Design, Observations, independent_part
from .newton import Unsettled, minimise
from .row_losses import RowLoss

_MOST_TURNS = 200
_SETTLED = 1e-7  # in θᵀx


def minimise_with_shape(loss: RowLoss, start: Floats | None = None) -> Floats | None:
    """Return `minimise`'s answer when any shape that the family has is estimated too."""
    theta = minimise(loss, start)
    if not loss.family.has_shape:
        return theta
    for _ in range(_MOST_TURNS):
        if theta is None:
            return None
        linear = loss.linear(theta)
        loss = replace(loss, rows=_shaped(loss.rows, linear))
        theta = minimise(loss, theta)
        if theta is not None and np.abs(loss.linear(theta) - linear).max() < _SETTLED:
            return theta
    raise Unsettled(
        f"The shape of the {loss.family.title} noise does not settle on these rows. "
        "Use fewer terms, or Poisson noise."
    )


def with_best_shape(design: Design, working: Floats | None = None) -> Design:
    """Return the design with its family's shape, if it has one, by maximum likelihood.

    That is the shape that suits these `working` coefficients, or else that of the unpenalised fit.
    """
    if not design.family.has_shape:
        return design
    fitted = design
    if working is None:
        fitted = design if design.has_full_rank else independent_part(design)
        whitening = fitted.r_inverse * np.sqrt(design.n_cases)
        theta = minimise_with_shape(RowLoss(fitted.matrix @ whitening, design.observations))
        if theta is None:
            return design
        working = whitening @ theta
    return replace(design, observations=_shaped(design.observations, fitted.linear(working)))


def _shaped(rows: Observations, linear: Floats) -> Observations:
    """Return the rows, and their test rows, with the shape that suits this θᵀx."""
    family = rows.spec.family.with_best_shape(rows.y, linear, rows.shares)

    def with_family(some: Observations) -> Observations:
        spec, target = replace(some.spec, family=family), replace(some.target, family=family)
        return replace(some, spec=spec, target=target)

    return replace(with_family(rows), test=None if rows.test is None else with_family(rows.test))
