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


def wald(fit: "Fit", restrictions: Floats, working: Floats | None = None) -> float:
    """Return Wald's χ² for Lβ = 0, by the fit's own errors.

    It is NaN if those cannot tell, as with few clusters.
    """
    if not len(restrictions):
        return 0.0
    inference = fit.inference
    if not inference.has_errors or fit.design.is_exact or inference.covariance_factor is None:
        return np.nan
    values = restrictions @ (fit.working if working is None else working)
    # In units of the textbook's errors, so that a lost dimension can be told from a small one.
    whitening = np.linalg.inv(triangle((restrictions @ np.asarray(inference.hat_root)).T).T)
    directions, sizes, _ = np.linalg.svd(
        whitening @ restrictions @ inference.covariance_factor, False
    )
    if sizes[-1] < 1e-6 * max(sizes[0], inference.noise):
        return np.nan
    return float(np.sum((directions.T @ whitening @ values / sizes) ** 2))


def deviance_test(fit: "Fit", drop: float, df: int) -> Test:
    """Return the likelihood-ratio test of a drop in deviance: F if the fit estimates its scale."""
    return Test.of(drop / fit.summary.scale, df, (fit.textbook or fit).inference.df)


def model_test(fit: "Fit") -> Test | None:
    """Return the test of all the features against none, or None if there is no such test."""
    first, summary = int(fit.design.spec.intercept), fit.summary
    df = fit.design.n_terms - first
    if fit.model.penalty or not df:
        return None
    if not fit.family.is_least_squares:
        return deviance_test(fit, summary.null_deviance - summary.deviance, df)
    if fit.errors.is_textbook:
        return Test(summary.f_statistic, df, fit.inference.df, summary.f_p_value)
    test = Test.of(wald(fit, np.eye(fit.design.n_terms)[first:]), df, fit.inference.df)
    return test._replace(textbook=(fit.textbook or fit).summary.f_statistic)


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
        test, squares = _test_of_term(fit, rest, own, absent)
        rows[" × ".join(names)] = (
            test.df,
            squares,
            squares / test.df,
            test.statistic,
            test.p_value,
        )
    columns = ["df", "sum_of_squares", "mean_square", "statistic", "p_value"]
    return pd.DataFrame([*rows.values()], pd.Index([*rows], name="term"), columns)


def lack_of_fit(fit: "Fit") -> Test | None:
    """Return the F test of the model against a mean for each set of rows with like features."""
    rows, design = fit.design.observations, fit.design
    if fit.model.penalty or not fit.family.is_least_squares or design.is_exact or not rows.inputs:
        return None
    sets = pd.DataFrame(rows.inputs).groupby([*rows.inputs], sort=False).ngroup().to_numpy()
    df, df_pure = sets.max() + 1 - design.n_terms, rows.n_cases - sets.max() - 1
    if df < 1 or df_pure < 1:
        return None
    weights = np.ones(len(rows)) if rows.shares is None else rows.shares
    e = fit.residuals.to_numpy()
    means = (np.bincount(sets, weights * e) / np.bincount(sets, weights))[sets]
    pure = weights @ (e - means) ** 2
    if pure <= 1e-20 * design.tss:
        return None
    return Test.of(weights @ means**2 / (pure / df_pure), int(df), int(df_pure))


def _test_of_term(
    fit: "Fit", rest: Sequence[int], own: Sequence[int], absent: Sequence[int]
) -> tuple[Test, float]:
    """Return the test of the `own` columns beside the `rest`, and any sum of squares."""
    design, df = fit.design, len(own)
    if not fit.family.is_least_squares:
        return deviance_test(fit, _deviance(fit, rest) - _deviance(fit, [*rest, *own]), df), np.nan
    ordered = triangle(design.factor[:, [*rest, *own, -1]])
    squares = design.observations.weight_unit * float(np.sum(ordered[len(rest) : -1, -1] ** 2))
    if fit.errors.is_textbook:
        statistic = np.nan if design.is_exact else squares / fit.summary.sigma**2
    else:
        picks = np.eye(design.n_terms)
        statistic = wald(fit, picks[[*own, *absent]]) - wald(fit, picks[[*absent]])
    return Test.of(statistic, df, fit.inference.df), squares


def _deviance(fit: "Fit", columns: Sequence[int]) -> float:
    """Return the deviance of the best fit that uses these columns alone."""
    design = fit.design
    if len(columns) == design.n_terms:
        return fit.summary.deviance
    if (working := best_within(design, columns)) is None:
        return np.nan
    rows = design.observations
    return 2 * rows.weight_unit * float(rows.total(rows.losses(design.linear(working))))
