"""The median fit, and how sure it is.

A row pulls on the fit only by the side that it falls on. How far that pull moves the fit depends on
how crowded the rows are just there, and not on the far ones. So the covariance is H⁻¹XᵀXH⁻¹, where
H weighs each row by twice the density of its misses at 0 (Powell, 1991). Each row has a density of
its own, so the noise need be neither Laplace nor even.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from .. import solvers
from ..arrays import Floats, inverted
from ..design import Design, triangle
from ..errors import InputError
from .anova import model_test
from .errors import sandwich
from .errors.projection import Projection
from .errors.spread import SMALL_TABLE
from .fit import Fit
from .inference import Inference
from .methods import solver_named
from .summary import deviance_summary

if TYPE_CHECKING:
    from .model import Model

_ROUNDS, _WINDOW = 4, 0.8  # chosen by simulation: narrower bells give intervals that fall short
_ROUNDING = 1e-12


def fit_median(model: "Model", design: Design) -> Fit:
    """Return the fit with the least sum of absolute misses, for a design of full rank."""
    if model.solver not in (None, design.family.exact_solver):
        raise InputError(
            f"{solver_named(model.solver).title} cannot find the median fit, which lies at a "
            "corner of its loss. Leave the solver out, and a linear programme finds it exactly."
        )
    working = np.asarray(solvers.maximum_likelihood(design))
    summary = deviance_summary(design, design.linear(working))
    fit = Fit(
        model, design, working, design.original(working), summary, _inference(design, working)
    )
    if not (test := model_test(fit)):
        return fit
    return replace(fit, summary=replace(summary, model_p_value=test.p_value))


def has_many_minima(fit: Fit) -> bool:
    """Whether other coefficients have exactly the same loss, as an even count has two middles."""
    design, rows = fit.design, fit.design.observations
    if fit.family.has_curvature or not fit.inference.is_plain:
        return False
    x = design.matrix @ design.r_inverse
    x = x if rows.shares is None else x * rows.shares[:, None]
    return not solvers.is_only_minimum(x, np.sign(_misses(design, fit.working)))


def _inference(design: Design, working: Floats) -> Inference:
    """Return the inference of the best fit. Its `noise` is 1 / 2f, for the average density f."""
    span, misses = sign_projection(design), _misses(design, working)
    if not misses.any():
        return Inference(hat_root=design.r_inverse, df=span.df, noise=0.0)
    curvature = smoothed_curvature(span, misses)
    noise = design.n_terms / float(np.trace(curvature))
    factor = span.r_inverse @ np.linalg.inv(curvature)
    own = sandwich.Covariance(np.eye(design.n_terms), span.df, 1.0)
    if (
        span.n_cases <= SMALL_TABLE
    ):  # a few far rows may carry a slope, and t on m − p is too narrow
        own = own._replace(stacks=sandwich.hc2(span, signs(design, working)).stacks)
    return Inference(
        factor, span.df, design.r_inverse, noise, covariances=(own,), own_root=factor / noise
    )


def sign_projection(design: Design) -> Projection:
    """Return the projection onto the columns, in which a row counts as its weight, not the root."""
    rows = design.observations
    if rows.weights is None:
        return Projection.of(design)
    factor = triangle(rows.pooled(design.weighted_matrix))
    return Projection(rows.weighted(design.matrix, 1), inverted(factor), rows.counts)


def signs(design: Design, working: Floats) -> Floats:
    """Return the side that each row falls on. Their squares add up to m − p, as residuals' do."""
    sides = np.sign(_misses(design, working))
    off_the_fit = max(float(design.observations.total(sides**2)), 1)
    return sides * np.sqrt((design.n_cases - design.n_terms) / off_the_fit)


def _misses(design: Design, working: Floats) -> Floats:
    """Return each miss times its weight, with exactly 0 for a row that the fit passes through."""
    rows = design.observations
    misses = rows.y - design.linear(working)
    rounding = _ROUNDING * (np.abs(rows.y) + np.abs(design.matrix) @ np.abs(working))
    return rows.weighted(np.where(np.abs(misses) > rounding, misses, 0.0), 1)


def smoothed_curvature(span: Projection, misses: Floats) -> Floats:
    """Return H on Q's columns: the loss's curvature once each crease is blurred by a bell.

    A bell is as wide as the fit is unsure at its row, which in turn depends on H, so the two are
    found in turns (after Brown and Wang, 2005). A row on the fit says nothing of the density.
    """
    basis, is_off = span.basis, misses != 0
    cases = span.counted(1.0 * is_off)
    typical = np.quantile(np.abs(misses), 0.5, weights=cases, method="inverted_cdf")
    curvature = np.eye(basis.shape[1]) / (2 * typical)
    lengths = np.sqrt(span.leverages)
    for _ in range(_ROUNDS):
        errors = np.linalg.norm(basis @ np.linalg.inv(curvature), axis=1) + np.finfo(float).tiny
        widths = _WINDOW * (span.n_cases / basis.shape[1]) ** (1 / 6) * errors
        with np.errstate(over="ignore"):
            bells = np.sqrt(2 / np.pi) * np.exp(-((misses / widths) ** 2) / 2) / widths
        curvature = span.gram(np.sqrt(np.where(is_off, bells, lengths / errors)))
    return curvature
