"""The plots that a fit's residuals have, and where each row lies in each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core import diagnostics
from core.diagnostics import ScaledMisses
from core.models import Fit
from core.wording import number

from ...kit.figures import Figure, binned_residual_figure, calibration_figure
from ...state import Setting, choices, derived, settings
from . import figures
from .marked import Marked

TITLES = {
    "histogram": "The misses, under the fitted bell",
    "frequencies": "Counts seen, and counts expected",
    "binned": "The average miss, in groups of like rows",
    "calibration": "Predicted against what happened",
    "fitted": "Each row’s miss",
    "scale": "Size of the misses",
    "quantiles": "Q-Q plot",
    "leverage": "Leverage and influence",
}
_ROOT_SIZE = "√|standardised residual|"
_RESIDUAL_GROUPS, _CALIBRATION_GROUPS = 30, 10

misses_of = derived(entries=3)(diagnostics.misses_of)
_telling_bins = derived()(diagnostics.telling_bins)


@dataclass(frozen=True, eq=False)
class Plot:
    figure: Figure
    places: pd.DataFrame  # x and y, by row; a counted row may have several

    def marking(self, marked: Marked | None) -> Figure:
        if not marked:
            return self.figure
        return figures.with_marks(self.figure, self.places.loc[marked.among(self.places.index)])


def chosen_seed(fit: Fit) -> int:
    """Return the seed of the fit's misses. Only a target that goes in steps has a use for one."""
    return choices.get(settings.RESIDUAL_SEED) if diagnostics.is_discrete(fit) else 0


def has_histogram(fit: Fit) -> bool:
    return not is_exact(fit)


def is_exact(fit: Fit) -> bool:
    """Whether no noise is left. Counts that are all matched still have their family’s."""
    return fit.design.is_exact and fit.family.estimates_scale


def residual_title(fit: Fit) -> str:
    if not fit.family.is_least_squares:
        return "Quantile residual"
    if fit.design.spec.has_error_bars:
        return "Residual ÷ error bar"
    return "Residual" if fit.design.spec.weights is None else "Residual × √weight"


def fitted_title(fit: Fit) -> str:
    if fit.family.is_multiclass:
        return "Probability of the likeliest class"
    if fit.target.is_logged:
        return "Fitted log of the target"
    return f"Fitted {fit.target.label}" if fit.target.is_transformed else "Fitted value"


def bins_setting(fit: Fit) -> Setting[int]:
    return settings.BINS.usually(_telling_bins(misses_of(fit, 0)))


@derived(entries=48)
def bars_of(misses: ScaledMisses, bins: int) -> diagnostics.Histogram:
    return diagnostics.histogram(misses.values.to_numpy(), misses.spread, bins, misses.origin)


def histogram_of(
    fit: Fit, marked: Marked | None, bins: int, has_whiskers: bool = True, seed: int = 0
) -> Figure:
    misses = misses_of(fit, seed)
    bars, sigma = bars_of(misses, bins), misses.spread
    name = f"Gaussian (normal), spread {number(sigma, 3)}"
    if not fit.family.is_least_squares:
        name = f"Gaussian, if {fit.family.title or fit.family.name} noise is right"
    figure = figures.histogram_figure(
        bars, sigma, residual_title(fit), figures.LEADING, has_whiskers=has_whiskers, bell_name=name
    )
    if marked:
        is_marked = misses.values.index.isin(marked.rows)
        counts = None if misses.counts is None else misses.counts[is_marked]
        heights = bars.part(misses.values.to_numpy()[is_marked], counts, fit.design.n_cases)
        figures.add_marked_bars(figure, bars.edges, heights)
    return figure


@derived(entries=3)
def plots_of(fit: Fit, seed: int = 0) -> dict[str, Plot]:
    """Return every plot but the histogram. The first is the one that goes beside it."""
    misses = misses_of(fit, seed)
    fitted = misses.beside(diagnostics.fitted_values(fit))
    residuals = pd.Series(0.0, fitted.index) if is_exact(fit) else misses.values
    titles = fitted_title(fit), residual_title(fit)
    against_fitted = figures.scatter_figure(fitted, residuals, *titles, counts=misses.counts)
    plots = {"fitted": Plot(against_fitted, places_of(fitted, residuals))}
    if is_exact(fit):
        return plots
    plots = _seen_against_expected(fit) | plots | {"quantiles": _quantile_plot(fit, misses)}
    if fit.inference.is_plain:
        places = places_of(fit.rows["leverage"], fit.rows["standardised"].fillna(0))
        figure = figures.leverage_figure(fit.rows, len(fit.working), fit.design.points.counts)
        plots["leverage"] = Plot(figure, places)
    return plots


@derived(entries=3)
def scale_location(fit: Fit, seed: int) -> Plot:
    misses = misses_of(fit, seed)
    fitted = misses.beside(diagnostics.fitted_values(fit))
    sizes, titles = diagnostics.root_sizes(fit, misses), (fitted_title(fit), _ROOT_SIZE)
    figure = figures.scatter_figure(fitted, sizes, *titles, counts=misses.counts)
    return Plot(figure, places_of(fitted, sizes))


def _quantile_plot(fit: Fit, misses: ScaledMisses) -> Plot:
    scaled, origin = diagnostics.standardised_residuals(fit, misses), misses.origin
    ranked = diagnostics.gaussian_quantiles(scaled, origin)
    if origin.counts is not None:  # a click on any case that is drawn finds its row
        ranked = pd.concat([ranked, diagnostics.quantile_table(scaled, origin)])
    figure = figures.quantile_figure(scaled, origin)
    return Plot(figure, places_of(ranked["theoretical"], ranked["observed"]))


@derived()
def _seen_against_expected(fit: Fit) -> dict[str, Plot]:
    """Return the plots of how often things happen, in which a row lies where its group does."""
    if fit.family.has_classes:
        return _group_plots(fit)
    if (found := diagnostics.frequencies(fit)) is None:
        return {}
    figure = figures.frequency_figure(found, str(fit.target.name))
    places = pd.DataFrame({"x": found.starts[found.bars]}, fit.design.points.index)
    return {"frequencies": Plot(figure, places.assign(y=found.observed[found.bars]))}


def _group_plots(fit: Fit) -> dict[str, Plot]:
    """Return the plots of groups of like probability. Of several classes, a row's own places it."""
    points = fit.design.points

    def grouped(most: int) -> tuple[pd.DataFrame, pd.DataFrame]:
        if fit.family.is_multiclass:
            table, of_classes = diagnostics.class_calibration(fit, most)
            groups = of_classes[np.arange(len(points)), points.y.astype(int)]
        else:
            table = diagnostics.fitted_calibration(fit, most)
            groups = diagnostics.like_groups(fit.fitted.to_numpy(), most, points.counts)
        return table, table.iloc[groups].set_axis(points.index)

    (fine, of_fine), (coarse, of_coarse) = grouped(_RESIDUAL_GROUPS), grouped(_CALIBRATION_GROUPS)
    misses = places_of(of_fine["predicted"], of_fine["observed"] - of_fine["predicted"])
    shares = places_of(of_coarse["predicted"], of_coarse["observed"])
    return {
        "binned": Plot(binned_residual_figure(fine), misses),
        "calibration": Plot(calibration_figure(coarse), shares),
    }


def places_of(x: pd.Series, y: pd.Series) -> pd.DataFrame:
    return pd.DataFrame({"x": x, "y": y}, copy=False)
