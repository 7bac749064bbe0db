"""The Sampling page's view of the user's own data."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import InputError
from core.diagnostics import Bootstrap, bootstrap
from core.explain import bootstrap_sentence
from core.models import Fit
from core.wording import number

from ...kit import exact_fit_notes, intervals, show, widgets
from ...kit.figures import Figure
from ...shell.wandering import offer_differences
from ...state import Workbench, derived, settings
from .figures import bootstrap_figure, refits_figure

_bootstrap = derived(entries=4, doing="Resampling")(bootstrap)


def own_data(bench: Workbench, controls: DeltaGenerator) -> None:
    if offer_differences(bench) and bench.errors.kind == "auto":
        return
    fit = bench.exact_fit
    with controls:
        term, resamples, seed = _choose(fit)
    try:
        result = _bootstrap(fit, resamples, seed)
    except InputError as error:
        show.warning(str(error))
    else:
        _compare(result, term, bench.with_errors(fit))
    exact_fit_notes(bench)


def choose_term(fit: Fit) -> int:
    labels = fit.design.coefficient_labels
    first_slope = labels[min(int(fit.design.spec.intercept), fit.design.n_terms - 1)]
    setting = settings.RESAMPLED.among(labels, first_slope)
    return labels.index(
        widgets.select("Coefficient of", setting, width=190 if fit.family.is_multiclass else 150)
    )


def _choose(fit: Fit) -> tuple[int, int, int]:
    design, term = fit.design, choose_term(fit)
    usual = 1_000 if len(design.points) * design.n_coefficients < 1e6 else 200
    resamples = widgets.number("Resamples", settings.RESAMPLES.usually(usual), step=100, width=130)
    with st.container(width=130):
        return term, resamples, widgets.seed(settings.SAMPLE_SEED)


def _compare(result: Bootstrap, term: int, chosen: Fit) -> None:
    show.charts(_figures(result, term))
    show.sentence(bootstrap_sentence(result, term))
    if result.left_out:
        separated = ", or had separated classes" if chosen.family.has_classes else ""
        show.warning(
            f"{result.left_out:,} of {result.resamples:,} resamples are left out: their rows could "
            f"not determine every coefficient{separated}. The rest may understate the spread."
        )
    formula, resampled = result.fit.coefficients, result.table
    columns = {
        "Estimate": formula["estimate"].map(lambda value: number(value, 6)),
        "Std. error, textbook": formula["std_error"],
        "Std. error, bootstrap": resampled["std_error"],
        "95% interval, textbook": intervals(formula["lower"], formula["upper"]),
        "95% interval, bootstrap": intervals(resampled["lower"], resampled["upper"]),
    }
    if chosen.textbook:
        ends = chosen.coefficients["lower"], chosen.coefficients["upper"]
        columns[f"95% interval, {chosen.errors.title}"] = intervals(*ends)
    show.table(pd.DataFrame(columns).rename_axis("Term"))
    widened = ""
    if result.blocks:
        widened = f", made {number(result.widening, 3)} times as wide to allow for few pieces"
    show.caption(
        f"Real data has no known truth to sample from, so its {result.fit.design.n_cases:,} rows "
        "stand in for it: each resample draws as many again, with replacement, and is refitted. "
        f"The interval is the middle 95% of those fits{widened}."
    )


@derived()
def _figures(result: Bootstrap, term: int) -> dict[str, Figure]:
    charts = {"refits": refits_figure(result), "bootstrap": bootstrap_figure(result, term)}
    return {key: figure for key, figure in charts.items() if figure is not None}
