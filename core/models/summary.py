"""Figures for a model as a whole, and for each coefficient. Conventions follow R."""

from dataclasses import dataclass
from math import nan

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats
from ..design import Design
from ..errors import InputError


@dataclass(frozen=True)
class Summary:
    """Whatever is undefined for this fit is NaN."""

    n_used: int
    deviance: float  # RSS, for a linear model
    null_deviance: float  # of the intercept alone, or of θᵀx = 0 when there is none
    df_residual: float = nan
    effective_df: float = nan  # how many free coefficients a shrunken fit is worth
    log_likelihood: float = nan
    aic: float = nan
    bic: float = nan
    mcfadden_r_squared: float = nan
    model_p_value: float = nan  # likelihood-ratio test against the null model
    r_squared: float = nan  # uncentred when there is no intercept
    adj_r_squared: float = nan
    rss: float = nan
    tss: float = nan
    sigma: float = nan  # √(RSS / (m − p)), the residual standard error
    sigma_ml: float = nan  # √(RSS / m), by maximum likelihood
    f_statistic: float = nan
    f_p_value: float = nan

    @property
    def explained(self) -> float:
        """TSS − RSS, without the cancellation."""
        return self.r_squared * self.tss


def least_squares_summary(design: Design, rss: float) -> Summary:
    m, p, intercept = design.n_rows, design.n_terms, int(design.spec.intercept)
    df_model, df_residual = p - intercept, m - p
    unit = design.observations.weight_unit  # R's sums of squares are in the weights as given
    criteria, rss = _criteria(design, rss, p + 1), unit * rss  # σ counts as a parameter
    # Summed directly: TSS − RSS would cancel when R² is small.
    explained = unit * np.sum(design.qty[intercept:] ** 2)
    tss = float(explained + rss)
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = rss / np.float64(df_residual) if df_residual else np.float64(nan)
        f = explained / df_model / variance if df_model else nan
    return Summary(
        m,
        float(rss),
        tss,
        df_residual,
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


def shrunken_summary(design: Design, working: Floats, df: float) -> Summary:
    """Of a linear fit that a penalty or a prior has left worth `df` coefficients."""
    unit = design.observations.weight_unit
    m, rss, tss = design.n_rows, unit * design.rss(working), unit * design.tss
    sigma = float(np.sqrt(rss / (m - df))) if m - df > 1e-9 else nan
    spreads = {"sigma": sigma, "sigma_ml": float(np.sqrt(rss / m)) if m else nan}
    r_squared = 1 - rss / tss if tss else nan
    return Summary(m, rss, tss, effective_df=df, r_squared=r_squared, rss=rss, tss=tss, **spreads)


def deviance_summary(design: Design, linear: Floats, is_penalised: bool = False) -> Summary:
    m, p, y, family = design.n_rows, design.n_terms, design.y, design.family
    deviance = 2 * float(family.loss(y, linear).sum())
    null = 2 * float(
        family.loss(y, family.null(design.observations.mean, design.spec.intercept)).sum()
    )
    df_model = p - design.spec.intercept
    share = 1 - deviance / null if df_model else 0.0
    if is_penalised:
        return Summary(m, deviance, null, mcfadden_r_squared=share)
    p_value = float(special.chdtrc(df_model, max(null - deviance, 0))) if df_model else nan
    criteria = _criteria(design, deviance, p)
    return Summary(
        m, deviance, null, m - p, mcfadden_r_squared=share, model_p_value=p_value, **criteria
    )


def _criteria(design: Design, deviance: float, n_parameters: int) -> dict[str, float]:
    log_likelihood = design.family.log_likelihood(design.y, deviance)
    if (weights := design.observations.weights) is not None:
        log_likelihood += float(np.log(weights).sum()) / 2
    return {
        "log_likelihood": log_likelihood,
        "aic": 2 * n_parameters - 2 * log_likelihood,
        "bic": float(np.log(design.n_rows)) * n_parameters - 2 * log_likelihood,
    }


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
