"""The Sampling page's experiments on a known line."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.demos import INTERCEPT, SLOPE, VIOLATIONS, Experiment, Simulation, simulate
from core.diagnostics import usual_bins
from core.explain import coverage_sentence, sample_sentence, spread_sentence, violation_table
from core.wording import number

from ...kit import show, widgets
from ...kit.figures import Figure
from ...state import derived, settings
from . import figures


@dataclass(frozen=True)
class Preset:
    rows: int
    sigma: float
    bins: int | None = None


PRESETS = {
    "usual": Preset(25, 2.0),
    "few": Preset(8, 2.0),
    "errors": Preset(1_000, 0.1, bins=30),
}

# No user's data is in these, so a class can share them.
_simulate = lru_cache(maxsize=32)(simulate)


def choose_experiment() -> tuple[Simulation, int]:
    """Return the simulation that is asked for, and the number of bins for its errors."""
    violation = widgets.select("Assumption to break", settings.VIOLATION, width=168)
    with st.popover("More settings"):
        preset = PRESETS[widgets.select("Preset", settings.SAMPLE_PRESET)]
        experiment = _choose_sizes(preset)
        usual = preset.bins or usual_bins(experiment.rows)
        bins = widgets.number("Bins for the errors", settings.SAMPLE_BINS.usually(usual))
    with st.container(width=130):
        seed = widgets.seed(settings.SAMPLE_SEED)
    return _simulate(replace(experiment, violation=violation, seed=seed)), bins


def one_sample(simulation: Simulation, bins: int) -> None:
    with _between_rows(_one_sample_figures(simulation, bins)):
        show.sentence(sample_sentence(simulation))
    _explain(simulation)
    with st.expander("Why residuals are not errors"):
        show.sentence(
            "The fit is chosen to make its own squares least, so the residuals’ squares sum to "
            "less than those from the true line: (⟦m⟧ − 2)σ² on average, not ⟦m⟧σ². That is why "
            "σ² is estimated as RSS/(⟦m⟧ − 2). Residuals have covariance σ²(I − H): they are tied "
            "to each other, and smaller where leverage is high. The Q-Q plot therefore divides "
            "each by σ̂√(1 − leverage)."
        )


def many_samples(simulation: Simulation) -> None:
    with _between_rows(_many_samples_figures(simulation)):
        show.titled(coverage_sentence(simulation), spread_sentence(simulation))
    _explain(simulation)
    panel = st.expander("Break each assumption in turn", key="every violation", on_change="rerun")
    if panel.open:
        with panel:
            each = [replace(simulation.experiment, violation=name) for name in VIOLATIONS]
            show.table(violation_table(list(map(_simulate, each))))
            show.caption(
                "Each interval is the estimate ± t × its standard error. Theory gives the slope "
                "the distribution N(⟦θ⟧₁, σ²/Σ(x − x̄)²). Chance alone moves coverage by up to "
                f"{number(100 * simulation.chance, 2)} percentage points."
            )


def _choose_sizes(preset: Preset) -> Experiment:
    rows = widgets.number("Rows in a sample", settings.SAMPLE_ROWS.usually(preset.rows))
    sigma = widgets.number("Error spread σ", settings.SAMPLE_SIGMA.usually(preset.sigma), step=0.5)
    samples = widgets.number("Samples", settings.SAMPLES, step=100)
    level = widgets.segments("Confidence level", settings.SAMPLE_LEVEL)
    return Experiment(rows, sigma, samples=samples, level=level)


def _explain(simulation: Simulation) -> None:
    experiment = simulation.experiment
    violation = VIOLATIONS[experiment.violation]
    show.sentence(violation.effect)
    show.caption(
        f"The truth is y = {number(INTERCEPT)} + {number(SLOPE)}·x"
        f"{' plus a bend' if violation.bend else ''}, with σ = {number(experiment.sigma)}. Every "
        f"sample has the same {experiment.rows:,} values of x and new errors. Your own data plays "
        "no part in this view."
    )


def _between_rows(charts: Mapping[str, Figure]) -> DeltaGenerator:
    """Draw the first two charts large and the others below, and return the place between them."""
    large = {key: charts[key].copy().update_layout(height=figures.TALL) for key in [*charts][:2]}
    show.charts(large, [3, 2])
    between = st.container()
    show.charts({key: charts[key] for key in charts if key not in large})
    return between


@derived(entries=2)
def _one_sample_figures(simulation: Simulation, bins: int) -> dict[str, Figure]:
    return {
        "sample": figures.sample_figure(simulation),
        "misses": figures.misses_figure(simulation),
        "errors": figures.errors_figure(simulation, bins),
        "residual quantiles": figures.residual_quantiles_figure(simulation),
    }


@derived()
def _many_samples_figures(simulation: Simulation) -> dict[str, Figure]:
    return {
        "fan": figures.fan_figure(simulation),
        "intervals": figures.intervals_figure(simulation.slopes, "Slope", "True slope"),
        "slopes": figures.slopes_figure(simulation),
        "misses": figures.misses_figure(simulation),
    }
