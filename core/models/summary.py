"""Figures for a model as a whole, and for each coefficient. Conventions follow R."""

from dataclasses import dataclass, replace
from math import nan
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats
from ..design import Design
from ..errors import InputError
from ..solvers import null_linear


@dataclass(frozen=True)
class Summary:
    """The figures that describe a whole fit. Whatever is undefined for it is NaN."""

    NOTICEABLE_DISPERSION = 1.2  # with less, a textbook 95% interval holds over 92% of the time
    SMALL_MEAN = 5  # an expected count, below which χ² describes the tests of fit poorly

    n_used: int
    deviance: float  # RSS, for a linear model
    null_deviance: float  # of the intercept alone, or of θᵀx = 0 when there is none
    df_residual: float = nan
    effective_df: float = nan  # how many free coefficients a shrunken fit is worth
    log_likelihood: float = nan
    aic: float = nan
    bic: float = nan
    scale: float = nan  # σ², or Pearson's χ² / (m − p); 1 if the family has none to estimate
    deviance_share: float = nan  # of the null deviance, that the features explain
    mcfadden_r_squared: float = nan  # the same, for classes
    model_p_value: float = nan  # likelihood-ratio test against the null model
    r_squared: float = nan  # uncentred when there is no intercept
    adj_r_squared: float = nan
    rss: float = nan
    tss: float = nan
    sigma: float = nan  # √(RSS / (m − p)), the residual standard error
    sigma_ml: float = nan  # √(RSS / m), by maximum likelihood
    f_statistic: float = nan
    f_p_value: float = nan
    # The rest are for counts, for successes out of several trials, and for error bars.
    pearson_chi_squared: float = nan
    dispersion: float = nan  # that, over m − p: about 1 if the family is right
    deviance_p_value: float = nan  # tests of fit, against χ² on m − p
    pearson_p_value: float = nan
    small_means_share: float = nan  # of rows that expect under 5 events, or under 5 failures
    shape: float = nan  # the negative binomial's θ
    chi_squared: float = nan  # with error bars: the sum of (miss / σ)²
    chi_squared_p_value: float = nan  # the chance of one as large, if model and bars are right

    @property
    def explained(self) -> float:
        """TSS − RSS, worked out with no subtraction that would lose digits."""
        return self.r_squared * self.tss

    @property
    def tested_scale(self) -> float:
        """What a drop in deviance is measured against: the scale, or 1 if error bars state it."""
        return self.scale if np.isnan(self.chi_squared) else 1.0

    @property
    def is_overdispersed(self) -> bool:
        """Whether rows clearly vary more than their family or bars say, by enough to matter."""
        is_clear = special.chdtrc(self.df_residual, self.pearson_chi_squared) < 0.05
        return bool(is_clear and self.dispersion > self.NOTICEABLE_DISPERSION)


def least_squares_summary(design: Design, rss: float) -> Summary:
    m, p, intercept = design.n_cases, design.n_terms, int(design.spec.intercept)
    df_model, df_residual = p - intercept, m - p
    unit = design.observations.weight_unit  # R's sums of squares are in the weights as given
    criteria, rss = _criteria(design, _gaussian_log_likelihood(design, rss)), unit * rss
    # Summed directly: TSS − RSS would cancel when R² is small.
    if design.spec.curve:  # the mean is no special case of a curve, so there is no F either
        explained, df_model = np.float64(unit * design.tss - rss), 0
    else:
        explained = unit * np.sum(design.qty[intercept:] ** 2)
    tss = float(explained + rss)
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = rss / np.float64(df_residual) if df_residual else np.float64(nan)
        f = explained / df_model / variance if df_model else nan
    summary = Summary(
        m,
        float(rss),
        tss,
        df_residual,
        scale=float(variance),
        r_squared=float(explained / tss),
        adj_r_squared=float(1 - variance / (tss / (m - intercept))),
        rss=float(rss),
        tss=tss,
        sigma=float(np.sqrt(variance)),
        sigma_ml=float(np.sqrt(rss / m)),
        f_statistic=float(f),
        f_p_value=nan if design.is_exact else float(special.fdtrc(df_model, df_residual, f)),
        **criteria,
    )
    return _with_known_noise(summary, df_model) if design.spec.has_error_bars else summary


def _with_known_noise(summary: Summary, df_model: int) -> Summary:
    """Return the summary of a fit whose weights are 1/σ², so that its RSS is χ²."""
    chi_squared, df = summary.rss, summary.df_residual or nan
    drop = summary.explained if df_model else nan
    return replace(
        summary,
        chi_squared=chi_squared,
        chi_squared_p_value=float(special.chdtrc(df, chi_squared)),
        pearson_chi_squared=chi_squared,
        dispersion=chi_squared / df,
        f_statistic=drop / (df_model or nan),
        f_p_value=float(special.chdtrc(df_model, drop)),
    )


def shrunken_summary(design: Design, working: Floats, df: float) -> Summary:
    """Return the summary of a linear fit that a penalty or prior has shrunk to `df` terms."""
    unit = design.observations.weight_unit
    m, rss, tss = design.n_cases, unit * design.rss(working), unit * design.tss
    sigma = float(np.sqrt(rss / (m - df))) if m - df > 1e-9 else nan
    spreads = {"scale": sigma**2, "sigma": sigma, "sigma_ml": float(np.sqrt(rss / m)) if m else nan}
    r_squared = 1 - rss / tss if tss else nan
    return Summary(m, rss, tss, effective_df=df, r_squared=r_squared, rss=rss, tss=tss, **spreads)


def deviance_summary(design: Design, linear: Floats, is_best: bool = True) -> Summary:
    """Return the summary at this θᵀx. Only the best fit with no penalty has tests and an AIC."""
    rows, family, m = design.observations, design.family, design.n_cases
    deviance, null = (
        2 * rows.weight_unit * float(rows.total(rows.losses(each)))
        for each in (linear, null_linear(rows))
    )
    sets = design.target.n_predictors
    df_model = sets * (design.n_terms - design.spec.intercept)
    df_residual = sets * (m - design.n_terms)
    share = 1 - deviance / null if df_model else 0.0
    scale = _pearson_scale(design, linear) if family.estimates_scale else 1.0
    if not family.has_curvature:  # the scale is then the mean size of a miss
        scale = deviance / 2 / m
    mcfadden = share if family.has_classes else nan
    summary = Summary(
        m, deviance, null, scale=scale, deviance_share=share, mcfadden_r_squared=mcfadden
    )
    summary = replace(summary, shape=getattr(family, "shape", nan))
    if not is_best:
        return summary
    drop = max(null - deviance, 0) / scale
    if family.estimates_scale:
        p_value = special.fdtrc(df_model, df_residual, drop / max(df_model, 1))
    else:
        p_value = special.chdtrc(df_model, drop)
    criteria = _criteria(design, rows.log_likelihood(linear, scale))
    p_value = float(p_value) if df_model else nan
    summary = replace(summary, df_residual=df_residual, model_p_value=p_value, **criteria)
    return _with_tests_of_fit(summary, design, linear) if family.outcome == "count" else summary


def _with_tests_of_fit(summary: Summary, design: Design, linear: Floats) -> Summary:
    """Return the summary with the dispersion and the tests of fit, where they mean anything.

    A single trial cannot vary more than its chance says. A shape is fitted to the spread, which
    then cannot test it.
    """
    rows, family, df = design.observations, design.family, summary.df_residual
    if df < 1 or (family.takes_trials and (rows.trials is None or rows.trials.max() == 1)):
        return summary
    dispersion, means = _pearson_scale(design, linear), family.mean(linear)
    summary = replace(summary, pearson_chi_squared=dispersion * df, dispersion=dispersion)
    if family.has_shape:
        return summary
    expected = means if rows.trials is None else rows.trials * np.minimum(means, 1 - means)
    return replace(
        summary,
        deviance_p_value=float(special.chdtrc(df, max(summary.deviance, 0))),
        pearson_p_value=float(special.chdtrc(df, dispersion * df)),
        small_means_share=float(rows.average(1.0 * (expected < Summary.SMALL_MEAN))),
    )


def _pearson_scale(design: Design, linear: Floats) -> float:
    """Return Σ w(y − h)² / variance(h), divided by m − p."""
    rows, family, df = design.observations, design.family, design.n_cases - design.n_terms
    variances = np.maximum(family.variance(linear), np.finfo(float).tiny)
    squares = rows.weighted((rows.y - family.mean(linear)) ** 2 / variances, 1)
    return rows.weight_unit * float(rows.total(squares)) / df if df > 0 else nan


def _gaussian_log_likelihood(design: Design, rss: float) -> float:
    """Return it at the best σ², which is RSS/m. That takes no pass over the rows."""
    rows, m = design.observations, design.n_cases
    of_weights = 0.0 if rows.weights is None else float(rows.total(np.log(rows.weights))) / 2
    with np.errstate(divide="ignore"):
        return float(-m / 2 * (np.log(2 * np.pi * rss / m) + 1)) + of_weights


def _criteria(design: Design, log_likelihood: float) -> dict[str, Any]:
    """Return AIC and BIC. A scale or a shape that is estimated counts as a parameter, as in R."""
    n_parameters = design.n_coefficients + design.family.estimates_scale + design.family.has_shape
    return {
        "log_likelihood": log_likelihood,
        "aic": 2 * n_parameters - 2 * log_likelihood,
        "bic": float(np.log(design.n_cases)) * n_parameters - 2 * log_likelihood,
    }


def critical_value(level: float, df: float) -> float:
    """Return an interval's half-width in standard errors: Student's t, or z when df is ∞."""
    return float(critical_values(level, np.array([df]))[0])


def critical_values(level: float, df: Floats) -> Floats:
    """Return the same for each of many df. It is slow, and so is found once for those alike."""
    if not 0 < level < 1:
        raise InputError(f"The confidence level must lie between 0 and 1, not {level}.")
    places, distinct = pd.factorize(df, use_na_sentinel=False)
    return special.stdtrit(distinct, (1 + level) / 2)[places]


def coefficient_table(
    labels: list[str],
    estimates: Floats,
    std_errors: Floats,
    df: Floats | float,
    level: float = 0.95,
) -> pd.DataFrame:
    statistics = estimates / np.where(std_errors > 0, std_errors, np.nan)
    margins = critical_values(level, np.atleast_1d(df)) * std_errors
    return pd.DataFrame(
        {
            "estimate": estimates,
            "std_error": std_errors,
            "statistic": statistics,
            "p_value": 2 * special.stdtr(df, -np.abs(statistics)),
            "lower": estimates - margins,
            "upper": estimates + margins,
        },
        index=pd.Index(labels, name="term"),
    )
