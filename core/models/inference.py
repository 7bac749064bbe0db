"""What a fit says about its coefficients and about itself. Conventions follow R."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats
from ..design import Design
from ..errors import InputError


@dataclass(frozen=True)
class LinearSummary:
    """Whatever is undefined for this fit is NaN."""

    n_used: int
    df_residual: int
    r_squared: float  # uncentred when there is no intercept
    adj_r_squared: float
    rss: float
    tss: float
    sigma: float  # √(RSS / (m − p)), the residual standard error
    sigma_ml: float  # √(RSS / m), by maximum likelihood
    f_statistic: float
    f_p_value: float
    log_likelihood: float
    aic: float
    bic: float


def linear_summary(design: Design, rss: float, excess_rss: float = 0.0) -> LinearSummary:
    """`excess_rss` is the part of `rss` that the exact coefficients would not have."""
    m, p, intercept = design.n_rows, design.n_terms, int(design.spec.intercept)
    df_model, df_residual = p - intercept, m - p
    # Summed directly: TSS − RSS would cancel when R² is small.
    explained = np.sum(design.qty[intercept:] ** 2) - excess_rss
    tss = explained + rss
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = rss / np.float64(df_residual) if df_residual else np.float64(np.nan)
        f_statistic = explained / df_model / variance if df_model else np.nan
        log_likelihood = -m / 2 * (np.log(2 * np.pi * rss / m) + 1)
    return LinearSummary(
        n_used=m,
        df_residual=df_residual,
        r_squared=float(explained / tss),
        adj_r_squared=float(1 - variance / (tss / (m - intercept))),
        rss=float(rss),
        tss=float(tss),
        sigma=float(np.sqrt(variance)),
        sigma_ml=float(np.sqrt(rss / m)),
        f_statistic=float(f_statistic),
        f_p_value=np.nan
        if design.is_exact
        else float(special.fdtrc(df_model, df_residual, f_statistic)),
        log_likelihood=float(log_likelihood),
        aic=float(2 * (p + 1) - 2 * log_likelihood),  # σ counts as a parameter
        bic=float(np.log(m) * (p + 1) - 2 * log_likelihood),
    )


def critical_value(level: float, df: float) -> float:
    """Half-width of a two-sided interval in standard errors: Student's t, or z when df is ∞."""
    if not 0 < level < 1:
        raise InputError(f"The confidence level must lie between 0 and 1, not {level}.")
    return float(special.stdtrit(df, (1 + level) / 2))


def coefficient_table(
    labels: list[str], estimates: Floats, std_errors: Floats, df: float, level: float = 0.95
) -> pd.DataFrame:
    statistics = estimates / np.where(std_errors > 0, std_errors, np.nan)
    margins = critical_value(level, df) * std_errors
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
