"""Tests of several coefficients at once: a term, the whole model, or the form of the fit."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats
from ..design import triangle
from ..errors import InputError
from ..progress import Progress, quietly
from ..solvers import best_within
from .errors.sandwich import Covariance

if TYPE_CHECKING:
    from .fit import Fit


class Test(NamedTuple):
    """An F test or a χ² test, with its outcome."""

    statistic: float  # F or, with no `df_residual`, χ²
    df: float
    df_residual: float
    p_value: float
    textbook: float | None = None  # the textbook's statistic, if this one is Wald's by other errors

    @classmethod
    def of(cls, chi_square: float, df: int, df_residual: float = np.inf) -> "Test":
        """Return the test of a χ², which becomes an F if the scale had to be estimated."""
        if df_residual == np.inf:
            return cls(chi_square, df, np.inf, float(special.chdtrc(df, max(chi_square, 0))))
        f = chi_square / df
        return cls(f, df, df_residual, float(special.fdtrc(df, df_residual, max(f, 0))))


def wald_test(
    fit: "Fit", restrictions: Floats, working: Floats | None = None, ignored: int = 0
) -> Test:
    """Return Wald's test of Lβ = 0, by whichever of the fit's covariances is least convinced.

    The first `ignored` rows of L are not tested, but taken to hold. The test is NaN if a
    covariance cannot tell, as with fewer groups than restrictions.
    """
    inference = fit.inference
    if not inference.has_errors:
        return Test(np.nan, len(restrictions) - ignored, inference.df, np.nan)
    # In units of the textbook's errors, so that a lost dimension can be told from a small one.
    mixes, upper = np.linalg.qr((restrictions @ inference.root).T)
    values = restrictions @ (fit.working if working is None else working)
    values = np.linalg.solve(upper.T, values) / inference.noise
    is_single = len(restrictions) - ignored == 1
    covariances = [each for each in inference.covariances if is_single or each.tests_several]
    tests = [_wald_test_by(each, mixes.T, values, ignored) for each in covariances]
    return tests[int(np.argmax([test.p_value for test in tests]))]


def _wald_test_by(covariance: Covariance, mixes: Floats, values: Floats, ignored: int) -> Test:
    """Return the test that these orthonormal mixes of Q's coefficients are all zero.

    With Satterthwaite's df it is Hotelling's T², on the harmonic mean of those of the principal
    directions. A plain F would reject too often, since the whole matrix is only estimated.
    """
    count, spreads = len(mixes) - ignored, mixes @ covariance.root
    sizes = np.linalg.svd(spreads, compute_uv=False)
    if sizes[-1] < 1e-5 * max(sizes[0], 1) or np.isnan(covariance.errors_of(mixes[ignored:])).any():
        return Test.of(np.nan, count, covariance.df)
    chi_square = float(np.sum(np.linalg.solve(triangle(spreads.T).T, values)[ignored:] ** 2))
    if not covariance.stacks:
        return Test.of(chi_square, count, covariance.df)
    principal = np.linalg.svd(spreads[ignored:], full_matrices=False).U.T @ mixes[ignored:]
    df = 1 / float(np.mean(1 / covariance.df_of(principal)))
    left = df - count + 1
    return Test.of(chi_square * left / df if left > 0 else np.nan, count, left)


def one_sided_p_values(statistic: float, p_value: float) -> tuple[float, float]:
    """Return the p-values for the alternatives "above 0" and "below 0", from a two-sided test."""
    own_side, other_side = p_value / 2, 1 - p_value / 2
    return (own_side, other_side) if statistic > 0 else (other_side, own_side)


def deviance_test(fit: "Fit", drop: float, df: int) -> Test:
    """Return the likelihood-ratio test of a drop in deviance: F if the fit estimates its scale."""
    return Test.of(
        drop / (fit.summary.tested_scale or np.nan), df, (fit.textbook or fit).inference.df
    )


def model_test(fit: "Fit") -> Test | None:
    """Return the test of all the features against none, or None if there is no such test."""
    first, summary = int(fit.design.spec.intercept), (fit.textbook or fit).summary
    slopes = fit.design.coefficients_of(range(first, fit.design.n_terms))
    df = len(slopes)
    if fit.model.penalty or fit.errors.wandering or fit.design.spec.curve or not df:
        return None
    if fit.family.is_least_squares and fit.design.spec.estimates_scale:
        plain = Test(summary.f_statistic, df, fit.inference.df, summary.f_p_value)
    else:
        plain = deviance_test(fit, summary.null_deviance - summary.deviance, df)
    if not fit.inference.covariances:
        return plain
    test = wald_test(fit, np.eye(fit.design.n_coefficients)[slopes])
    return test._replace(textbook=plain.statistic)


def anova(fit: "Fit", sequential: bool = False, *, progress: Progress = quietly) -> pd.DataFrame:
    """Return a test of each term beside all that do not contain it (Type II).

    If `sequential`, each is tested beside those before it (Type I).
    """
    if fit.model.penalty:
        raise InputError("A penalised fit has no tests. Switch the penalty off.")
    terms, rows = fit.design.encoding.terms, {}
    for done, (names, own) in enumerate(terms.items()):
        progress(done / len(terms))
        later = [*terms][done + 1 :] if sequential else [n for n in terms if {*n} > {*names}]
        absent = [at for each in later for at in terms[each]]
        rest = [at for at in range(fit.design.n_terms) if at not in (*own, *absent)]
        squares, left = _sums_of_squares(fit, rest, own)
        test = _test_of_term(fit, rest, own, absent, squares)
        rows[" × ".join(names)] = (
            test.df,
            squares,
            squares / test.df,
            test.statistic,
            test.p_value,
            squares / (squares + left or np.nan),
        )
    columns = ["df", "sum_of_squares", "mean_square", "statistic", "p_value", "partial_r_squared"]
    return pd.DataFrame([*rows.values()], pd.Index([*rows], name="term"), columns)


def lack_of_fit(fit: "Fit") -> Test | None:
    """Return the F test of the model against a mean for each set of rows with like features."""
    rows, design = fit.design.observations, fit.design
    if fit.model.penalty or not fit.family.is_least_squares or design.is_exact or not rows.inputs:
        return None
    sets = pd.DataFrame(rows.inputs).groupby([*rows.inputs], sort=False).ngroup().to_numpy()
    df, df_pure = sets.max() + 1 - design.n_terms, rows.n_cases - sets.max() - 1
    if df < 1 or df_pure < 1 or fit.errors.wandering:
        return None
    weights = np.ones(len(rows)) if rows.shares is None else rows.shares
    e = fit.residuals.to_numpy()
    means = (np.bincount(sets, weights * e) / np.bincount(sets, weights))[sets]
    pure = weights @ (e - means) ** 2
    if pure <= 1e-20 * design.tss:
        return None
    return Test.of(weights @ means**2 / (pure / df_pure), int(df), int(df_pure))


def _sums_of_squares(fit: "Fit", rest: Sequence[int], own: Sequence[int]) -> tuple[float, float]:
    """Return what the `own` columns take off the RSS of the `rest`, and what is then left."""
    if not fit.family.is_least_squares:
        return np.nan, np.nan
    ordered = triangle(fit.design.factor[:, [*rest, *own, -1]])
    squares = fit.design.observations.weight_unit * ordered[len(rest) :, -1] ** 2
    return float(squares[:-1].sum()), float(squares[-1])


def _test_of_term(
    fit: "Fit", rest: Sequence[int], own: Sequence[int], absent: Sequence[int], squares: float
) -> Test:
    """Return the test of the `own` columns beside the `rest`, given any sum of squares."""
    design = fit.design
    tested, ignored = design.coefficients_of(own), design.coefficients_of(absent)
    df = len(tested)
    if fit.inference.covariances or fit.errors.wandering:
        picks = np.eye(design.n_coefficients)[[*ignored, *tested]]
        test = wald_test(fit, picks, ignored=len(ignored))
        if test.df_residual == np.inf:  # a χ², among the other terms' F
            test = test._replace(statistic=test.statistic / df)
        return test
    if not fit.family.is_least_squares:
        return deviance_test(fit, _deviance(fit, rest) - _deviance(fit, [*rest, *own]), df)
    return deviance_test(fit, squares, df)


def _deviance(fit: "Fit", columns: Sequence[int]) -> float:
    """Return the deviance of the best fit that uses these columns alone."""
    design = fit.design
    if len(columns) == design.n_terms:
        return fit.summary.deviance
    if (working := best_within(design, columns)) is None:
        return np.nan
    rows = design.observations
    return 2 * rows.weight_unit * float(rows.total(rows.losses(design.linear(working))))
