"""The plots that a fit's residuals have, and where each row lies in each."""

from dataclasses import dataclass

import pandas as pd

from core import diagnostics
from core.models import Fit
from core.wording import number

from ...kit.figures import Figure, binned_residual_figure, calibration_figure
from ...state import Setting, derived, settings
from . import figures
from .marked import Marked

TITLES = {
    "histogram": "The misses, under the fitted bell",
    "binned": "The average miss, in groups of like rows",
    "calibration": "Predicted against what happened",
    "fitted": "Each row’s miss",
    "scale": "Size of the misses",
    "quantiles": "Q-Q plot",
    "leverage": "Leverage and influence",
}
_RESIDUAL_GROUPS, _CALIBRATION_GROUPS = 30, 10

_projection = derived()(diagnostics.projection_of)
_telling_bins = derived()(diagnostics.telling_bins)


@dataclass(frozen=True, eq=False)
class Plot:
    figure: Figure
    places: pd.DataFrame  # x and y, by row; a counted row may have several

    def marking(self, marked: Marked | None) -> Figure:
        if not marked:
            return self.figure
        return figures.with_marks(self.figure, self.places.loc[marked.among(self.places.index)])


def has_histogram(fit: Fit) -> bool:
    return fit.family.is_least_squares and not fit.design.is_exact


def residual_title(fit: Fit) -> str:
    if diagnostics.has_deviance_residuals(fit):
        return "Deviance residual"
    return "Residual" if fit.design.spec.weights is None else "Residual × √weight"


def fitted_title(fit: Fit) -> str:
    if fit.target.is_logged:
        return "Fitted log of the target"
    return f"Fitted {fit.target.label}" if fit.target.is_transformed else "Fitted value"


def bins_setting(fit: Fit) -> Setting[int]:
    return settings.BINS.usually(_telling_bins(fit))


@derived(entries=48)
def bars_of(fit: Fit, bins: int) -> diagnostics.Histogram:
    residuals = fit.weighted_residuals.to_numpy()
    return diagnostics.histogram(residuals, fit.summary.sigma_ml, bins, _projection(fit))


def histogram_of(fit: Fit, marked: Marked | None, bins: int, has_whiskers: bool = True) -> Figure:
    bars, sigma = bars_of(fit, bins), fit.summary.sigma_ml
    name = f"Gaussian (normal), spread {number(sigma, 3)}"
    figure = figures.histogram_figure(
        bars, sigma, residual_title(fit), figures.LEADING, has_whiskers=has_whiskers, bell_name=name
    )
    if marked:
        is_marked = fit.residuals.index.isin(marked.rows)
        some, counts = fit.weighted_residuals[is_marked], fit.design.points.take(is_marked).counts
        heights = bars.part(some.to_numpy(), counts, fit.design.n_cases)
        figures.add_marked_bars(figure, bars.edges, heights)
    return figure


@derived()
def plots_of(fit: Fit) -> dict[str, Plot]:
    """Return every plot but the histogram, those that lead first."""
    residuals, counts = diagnostics.judged_residuals(fit), fit.design.points.counts
    if fit.design.is_exact:
        residuals = pd.Series(0.0, residuals.index)
    titles = fitted_title(fit), residual_title(fit)
    against_fitted = figures.scatter_figure(fit.fitted, residuals, *titles, counts=counts)
    plots = {"fitted": Plot(against_fitted, places_of(fit.fitted, residuals))}
    if fit.design.is_exact:
        return plots
    if has_histogram(fit):
        plots["quantiles"] = _quantile_plot(fit)
    elif fit.family.has_classes:
        plots = _group_plots(fit) | plots
    else:
        plots["scale"] = scale_location(fit)
    if fit.inference.is_plain:
        places = places_of(fit.rows["leverage"], fit.rows["standardised"].fillna(0))
        figure = figures.leverage_figure(fit.rows, fit.design.n_terms, counts)
        plots["leverage"] = Plot(figure, places)
    return plots


@derived()
def scale_location(fit: Fit) -> Plot:
    sizes, counts = diagnostics.root_sizes(fit), fit.design.points.counts
    titles = fitted_title(fit), "√|standardised residual|"
    figure = figures.scatter_figure(fit.fitted, sizes, *titles, counts=counts)
    return Plot(figure, places_of(fit.fitted, sizes))


def _quantile_plot(fit: Fit) -> Plot:
    scaled, projection = diagnostics.standardised_residuals(fit), _projection(fit)
    ranked = diagnostics.gaussian_quantiles(scaled, projection)
    if projection.counts is not None:  # a click on any case that is drawn finds its row
        ranked = pd.concat([ranked, diagnostics.quantile_table(scaled, projection)])
    figure = figures.quantile_figure(scaled, projection)
    return Plot(figure, places_of(ranked["theoretical"], ranked["observed"]))


def _group_plots(fit: Fit) -> dict[str, Plot]:
    """Return the plots of groups of like probability, in which a row lies where its group does."""

    def grouped(most: int) -> tuple[pd.DataFrame, pd.DataFrame]:
        table = diagnostics.fitted_calibration(fit, most)
        groups = diagnostics.like_groups(fit.fitted.to_numpy(), most, fit.design.points.counts)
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
