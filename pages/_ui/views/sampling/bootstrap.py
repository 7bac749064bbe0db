"""The Sampling page's view of the user's own data."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import InputError
from core.diagnostics import Bootstrap, bootstrap, is_quick
from core.explain import bootstrap_sentence
from core.models import Fit
from core.wording import counted, number

from ...kit import exact_fit_notes, intervals, leads_elsewhere, show, widgets
from ...kit.figures import Figure
from ...state import Workbench, derived, settings
from .figures import bootstrap_figure, refits_figure

_bootstrap = derived(entries=4, doing="Resampling")(bootstrap)


def own_data(bench: Workbench, controls: DeltaGenerator) -> None:
    reason = "This bootstrap refits by least squares, and the model chosen is logistic."
    if leads_elsewhere(bench.spec, reason):
        return
    fit = bench.exact_fit
    with controls:
        term, resamples, seed = _choose(fit)
    if fit.design.is_exact or _is_wanted(fit, resamples, seed):
        try:
            result = _bootstrap(fit, resamples, seed)
        except InputError as error:
            show.warning(str(error))
        else:
            _last_run(fit)[:] = resamples, seed
            _compare(result, term)
    exact_fit_notes(bench)


def _choose(fit: Fit) -> tuple[int, int, int]:
    design, labels = fit.design, fit.design.labels
    first_slope = labels[min(int(design.spec.intercept), len(labels) - 1)]
    label = widgets.select(
        "Coefficient of", settings.RESAMPLED.among(labels, first_slope), width=190
    )
    usual = 1_000 if design.n_rows * design.n_terms < 1e6 else 200
    resamples = widgets.number("Resamples", settings.RESAMPLES.usually(usual), step=100, width=130)
    with st.container(width=130):
        return labels.index(label), resamples, widgets.seed(settings.SAMPLE_SEED)


def _is_wanted(fit: Fit, resamples: int, seed: int) -> bool:
    """Long work waits to be asked for."""
    if is_quick(fit.design, resamples) or _last_run(fit) == [resamples, seed]:
        return True
    place = st.empty()
    with place.container():
        show.sentence(
            f"The bootstrap refits the model on {resamples:,} resamples of "
            f"{counted(fit.design.n_rows, 'row')}, which takes a while."
        )
        asked = st.button("Run the bootstrap", type="primary")
    if asked:
        place.empty()
    return asked


def _compare(result: Bootstrap, term: int) -> None:
    show.charts(_figures(result, term))
    show.sentence(bootstrap_sentence(result, term))
    if result.left_out:
        show.warning(
            f"{result.left_out:,} of {result.resamples:,} resamples are left out: their rows could "
            "not determine every coefficient. The rest may understate the spread."
        )
    formula, resampled = result.fit.coefficients, result.table
    columns = {
        "Estimate": formula["estimate"].map(lambda value: number(value, 6)),
        "Std. error, formula": formula["std_error"],
        "Std. error, bootstrap": resampled["std_error"],
        "95% interval, formula": intervals(formula["lower"], formula["upper"]),
        "95% interval, bootstrap": intervals(resampled["lower"], resampled["upper"]),
    }
    show.table(pd.DataFrame(columns).rename_axis("Term"))
    show.caption(
        f"Real data has no known truth to sample from, so its {result.fit.design.n_rows:,} rows "
        "stand in for it: each resample draws as many again, with replacement, and is refitted. "
        "The interval is the middle 95% of those fits."
    )


@derived()
def _last_run(fit: Fit) -> list[int]:
    """The settings of the last bootstrap of this fit to finish, whose result is still at hand."""
    return []


@derived()
def _figures(result: Bootstrap, term: int) -> dict[str, Figure]:
    charts = {"refits": refits_figure(result), "bootstrap": bootstrap_figure(result, term)}
    return {key: figure for key, figure in charts.items() if figure is not None}
