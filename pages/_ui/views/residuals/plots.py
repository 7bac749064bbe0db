"""The plots that a fit's residuals have, and where each row lies in each."""

from dataclasses import dataclass

import pandas as pd

from core import diagnostics
from core.models import Fit, standardised_residuals

from ...kit.figures import Figure, binned_residual_figure, calibration_figure
from ...state import Setting, derived, settings
from . import figures
from .marked import Marked

TITLES = {
    "histogram": "Under the fitted Gaussian",
    "binned": "Binned residuals",
    "calibration": "Calibration",
    "fitted": "Residuals against fitted",
    "quantiles": "Q-Q plot",
    "leverage": "Leverage and influence",
}
_RESIDUAL_GROUPS, _CALIBRATION_GROUPS = 30, 10

_projection = derived()(diagnostics.projection_of)
_telling_bins = derived()(diagnostics.telling_bins)


@dataclass(frozen=True, eq=False)
class Plot:
    figure: Figure
    places: pd.DataFrame  # x and y, by row

    def marking(self, marked: Marked | None) -> Figure:
        if not marked:
            return self.figure
        return figures.with_marks(self.figure, self.places.loc[marked.among(self.places.index)])


def has_histogram(fit: Fit) -> bool:
    return fit.family.is_least_squares and not fit.design.is_exact


def residual_title(fit: Fit) -> str:
    return "Residual" if fit.design.spec.weights is None else "Residual × √weight"


def bins_setting(fit: Fit) -> Setting[int]:
    return settings.BINS.usually(_telling_bins(fit))


@derived(entries=48)
def bars_of(fit: Fit, bins: int) -> diagnostics.Histogram:
    residuals = fit.weighted_residuals.to_numpy()
    return diagnostics.histogram(residuals, fit.summary.sigma_ml, bins, _projection(fit))


def histogram_of(fit: Fit, marked: Marked | None, bins: int) -> Figure:
    bars = bars_of(fit, bins)
    figure = figures.histogram_figure(
        bars, fit.summary.sigma_ml, residual_title(fit), figures.LEADING
    )
    if marked:
        some = fit.weighted_residuals.loc[marked.among(fit.weighted_residuals.index)].to_numpy()
        figures.add_marked_bars(figure, bars.edges, bars.part(some, fit.design.n_cases))
    return figure


@derived()
def plots_of(fit: Fit) -> dict[str, Plot]:
    """The histogram aside. An exact fit's residuals are all zero."""
    what = "log of the target" if fit.design.spec.response.is_logged else "value"
    residuals = fit.weighted_residuals.abs() * 0 if fit.design.is_exact else fit.weighted_residuals
    against_fitted = figures.scatter_figure(
        fit.fitted, residuals, f"Fitted {what}", residual_title(fit)
    )
    plots = {"fitted": Plot(against_fitted, places_of(fit.fitted, residuals))}
    if fit.design.is_exact:
        return plots
    if has_histogram(fit):
        scaled = standardised_residuals(fit)
        ranked = diagnostics.gaussian_quantiles(scaled)
        figure = figures.quantile_figure(scaled, _projection(fit))
        plots["quantiles"] = Plot(figure, places_of(ranked["theoretical"], ranked["observed"]))
    else:
        plots = _group_plots(fit) | plots
    if fit.inference.is_plain:
        places = places_of(fit.rows["leverage"], fit.rows["standardised"].fillna(0))
        plots["leverage"] = Plot(figures.leverage_figure(fit.rows, fit.design.n_terms), places)
    return plots


def _group_plots(fit: Fit) -> dict[str, Plot]:
    """A row lies where its group does."""

    def grouped(most: int) -> tuple[pd.DataFrame, pd.DataFrame]:
        table = diagnostics.fitted_calibration(fit, most)
        groups = diagnostics.like_groups(fit.fitted.to_numpy(), most)
        return table, table.iloc[groups].set_axis(fit.fitted.index)

    (fine, of_fine), (coarse, of_coarse) = grouped(_RESIDUAL_GROUPS), grouped(_CALIBRATION_GROUPS)
    misses = places_of(of_fine["predicted"], of_fine["observed"] - of_fine["predicted"])
    shares = places_of(of_coarse["predicted"], of_coarse["observed"])
    return {
        "binned": Plot(binned_residual_figure(fine), misses),
        "calibration": Plot(calibration_figure(coarse), shares),
    }


def places_of(x: pd.Series, y: pd.Series) -> pd.DataFrame:
    return pd.DataFrame({"x": x, "y": y}, copy=False)
