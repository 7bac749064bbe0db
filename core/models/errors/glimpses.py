"""Quick looks at the spread of the residuals, on a few thousand cases at most."""

import numpy as np

from ...arrays import Floats, Indices
from ..fit import Fit
from .projection import Projection
from .spread import Unevenness, spread_along, unevenness

FEWEST_SPARE_ROWS = 8
LEVEL = 0.05
GLIMPSE = 5_000


def can_be_checked(fit: Fit) -> bool:
    """Whether the fit is by least squares, with enough residuals for their tests to mean much."""
    has_residuals = fit.inference.is_plain and not fit.design.is_exact
    has_enough = fit.summary.df_residual >= FEWEST_SPARE_ROWS
    return fit.family.is_least_squares and has_residuals and has_enough


def looks_uneven(fit: Fit) -> bool:
    """Whether the check of constant variance finds a fault."""
    if not can_be_checked(fit):
        return False
    if spread_bends(fit):
        return True
    design = fit.design
    if len(design.observations) <= GLIMPSE:
        e = fit.weighted_residuals.to_numpy() / fit.summary.sigma
        return unevenness(Projection.of(design), e).p_value < LEVEL
    x, e = glimpse(fit, design.observations.case_rows(GLIMPSE))
    # Scaled up, the whole model's Q is nearly orthonormal in a sample too.
    q = x @ design.r_inverse * np.sqrt(design.n_cases / len(e))
    sizes, directions = np.linalg.eigh(q.T @ q)
    basis = q @ (directions[:, sizes > 1e-9] / np.sqrt(sizes[sizes > 1e-9]))
    return unevenness(Projection(basis, np.eye(basis.shape[1])), e).p_value < LEVEL


def spread_bends(fit: Fit) -> tuple[Unevenness, Floats] | None:
    """Return any U, hump or fan in the spread along a feature, with the residuals that show it."""
    rows = fit.design.observations.case_rows(GLIMPSE)
    some, (x, e) = fit.design.observations.take(rows), glimpse(fit, rows)
    features = [some.inputs[name] for name, each in some.variables.items() if not each.is_category]
    return spread_along(features, Projection(x, fit.design.r_inverse), e)


def glimpse(fit: Fit, rows: Indices | slice) -> tuple[Floats, Floats]:
    """Return the weighted columns of these rows, and their residuals in units of σ."""
    design, some = fit.design, fit.design.observations.take(rows)
    x = design.encode(some.inputs, len(some))
    residuals = (
        some.y_less_offset - design.target_shift - design.heights(fit.working, some.inputs, x)
    )
    return some.weighted(x), some.weighted(residuals) / fit.inference.noise
