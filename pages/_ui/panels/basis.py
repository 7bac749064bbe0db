"""The sections of the Basis page."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import InputError
from core.analysis import flexibility, slices
from core.analysis.bias_variance import REFITS, Sine, refit, trade_off
from core.analysis.flexibility import FLEXIBLE, Sweep, resized, size_of, size_title
from core.analysis.ingredients import Ingredients, ingredients
from core.analysis.splits import Split
from core.design import Basis, Design, Penalty
from core.design.bases import Fourier, Polynomial
from core.model import Fit
from core.wording import counted, number

from .. import choices, show, widgets
from ..figures import basis as figures
from ..memo import derived
from ..progress import progress_bar
from ..sidebar.terms import adopt_form
from ..workbench import Workbench
from . import curve_controls

_sizes = derived()(flexibility.sizes_for)
_usual_form = derived()(flexibility.usual_form)
_sweep = derived(entries=12)(flexibility.sweep)
_trade_off = lru_cache(maxsize=16)(trade_off)


@dataclass(frozen=True)
class Ladder:
    """One feature's basis at each size on offer, and the size on show."""

    column: str
    forms: tuple[Basis, ...]
    form: Basis

    def named(self, size: int) -> str:
        """`degree 3`, `5 functions`."""
        title = size_title(self.form).lower()
        return f"degree {size}" if title == "degree" else counted(size, title.removesuffix("s"))


def choose_ladder(
    design: Design, places: tuple[DeltaGenerator, ...], settings: DeltaGenerator
) -> Ladder:
    """It starts from the form that the feature has in the model, or else from a cubic.

    The `places` are for the feature, the basis and the size.
    """
    names, resets = curve_controls.feature_names(design), ("flexibility", "period")
    with places[0]:
        column = curve_controls.choose_feature(names, ("basis", *resets))
    current = flexibility.form_in(design, column)
    current = current if current.flexibility else Polynomial(3)
    titles = {name: basis.title for name, basis in FLEXIBLE.items()}
    with places[1]:
        name = widgets.select("Basis", "basis", titles, current.name, width=165, resets=resets)
    form = current if name == current.name else _usual_form(design, column, name)
    if isinstance(form, Fourier):
        with settings:
            period = widgets.number(
                "Period", "period", float(form.period), 1e-100, 1e100, width=130
            )
        form = replace(form, period=period)
    sizes = _sizes(design, column, form)
    usual = min(size_of(form), sizes[-1])
    with places[2]:
        size = widgets.slider(size_title(form), "flexibility", usual, sizes[0], sizes[-1])
    return Ladder(column, tuple(resized(form, each) for each in sizes), resized(form, size))


def build_a_curve(
    bench: Workbench, design: Design, ladder: Ladder, split: Split, is_sine: bool
) -> None:
    penalty = None if is_sine else bench.penalty
    try:
        fit, parts, pictures = _taken_apart(design, ladder.column, ladder.form, penalty, is_sine)
    except InputError as error:
        fit = None
        show.warning(str(error))
    else:
        for place, (key, figure) in zip(st.columns([3, 3, 4]), pictures.items(), strict=True):
            with place:
                show.chart(figure, key)
    with progress_bar("Validating each size") as progress:
        sweep = _sweep(design, ladder.column, ladder.forms, split, penalty, progress=progress)
    left, right = st.columns([6, 4], vertical_alignment="center")
    with left:
        titles = size_title(ladder.form), curve_controls.error_title(design)
        show.chart(figures.errors_figure(sweep, size_of(ladder.form), *titles), "errors")
    with right:
        show.sentence(_verdict(sweep, ladder, split.name(design.n_rows), fit))
        _adopt_buttons(sweep, ladder, is_sine)
    _picture_caption(design, ladder.column)
    curve_controls.data_notes(bench, is_sine, [*(fit or design).notes, *sweep.notes])
    _errors_table(sweep, *titles)
    if fit:
        _weights_table(parts)


def bias_and_variance(sine: Sine, ladder: Ladder) -> None:
    table, size = _trade_off(sine, ladder.forms), size_of(ladder.form)
    left, right = st.columns(2)
    with left:
        show.chart(figures.refits_figure(refit(sine, ladder.form)), "refits")
    with right:
        show.chart(figures.trade_off_figure(table, size, size_title(ladder.form)), "trade-off")
    here = table.loc[size]
    show.sentence(
        f"At {ladder.named(size)}, the average fit misses the truth by bias² = "
        f"{number(here['bias_squared'], 3)}, and the fits scatter around it with variance "
        f"{number(here['variance'], 3)}. Flexibility trades the first for the second; their sum is "
        f"least at {ladder.named(table['expected'].idxmin())}."
    )
    show.caption(
        f"{REFITS} samples of a noisy sine, not the sidebar’s data, each with fresh noise at the "
        f"same {sine.rows} values of x. The total is the squared error to expect on a new point."
    )
    with st.expander("The numbers"):
        titled = table.set_axis(["Bias²", "Variance", "Noise", "Total"], axis=1)
        show.table(titled.rename_axis(size_title(ladder.form)))


@derived(entries=16)
def _taken_apart(
    design: Design, column: str, form: Basis, penalty: Penalty | None, is_sine: bool
) -> tuple[Fit, Ingredients, dict[str, go.Figure]]:
    with st.spinner("Fitting…"):
        fit = flexibility.fit_design(flexibility.reshaped(design, column, form), penalty)
    along = curve_controls.profile_of(fit.design.observations, column)
    parts = ingredients(fit, along)
    pictures = {
        "alone": figures.alone_figure(parts, along),
        "weighted": figures.weighted_figure(parts, along),
        "summed": figures.summed_figure(fit, parts, along, is_sine),
    }
    return fit, parts, pictures


def _verdict(sweep: Sweep, ladder: Ladder, method: str, fit: Fit | None) -> str:
    size, best, errors = size_of(ladder.form), sweep.best, sweep.errors["validation"]
    exact = " The curve passes through every point." if fit and fit.design.is_exact else ""
    if best is None:
        return f"No size of this basis can be validated on these rows.{exact}"
    least = number(errors[best], 5)
    opening = f"By {method}, the error on unseen rows is least at {ladder.named(best)}: {least}."
    if size == best:
        return opening + exact
    if np.isnan(errors[size]):
        return f"{opening} At {ladder.named(size)} there is no error to compare.{exact}"
    fault = "the extra freedom only fits noise" if size > best else "the curve is too stiff"
    if errors[size] < 1.02 * errors[best]:
        fault = "hardly any worse"
    return f"{opening} At {ladder.named(size)} it is {number(errors[size], 5)}: {fault}.{exact}"


def _adopt_buttons(sweep: Sweep, ladder: Ladder, is_sine: bool) -> None:
    def adopt(size: int) -> None:
        if is_sine:
            choices.put("flexibility", size)
            return
        adopt_form(ladder.column, resized(ladder.form, size))
        choices.forget("basis", "flexibility", "period")  # from here on, follow the sidebar
        st.toast(f"Every page now uses {ladder.named(size)}.", icon=":material/check:")

    size, best = size_of(ladder.form), sweep.best
    advice = None if is_sine else "Gives the feature this form on every page."
    with st.container(horizontal=True):
        if best is not None:
            label = f"{'Show' if is_sine else 'Adopt'} the best: {ladder.named(best)}"
            st.button(label, type="primary", on_click=adopt, args=[best], help=advice)
        if size != best and not is_sine:
            st.button(f"Adopt {ladder.named(size)}", on_click=adopt, args=[size], help=advice)


def _picture_caption(design: Design, column: str) -> None:
    lines = [curve_controls.profile_of(design.observations, column).note]
    if design.spec.family == "logistic":
        lines.append(
            "The weighted shapes add up to log-odds, which the fit turns into probability."
        )
    if design.n_rows > slices.MOST_POINTS:
        lines.append(
            f"A random sample of {slices.MOST_POINTS:,} rows is drawn; the numbers use all."
        )
    if any(lines):
        show.caption(" ".join(lines))


def _errors_table(sweep: Sweep, size_title: str, error_title: str) -> None:
    with st.expander("Errors by flexibility"):
        texts = sweep.errors.map(lambda error: number(error, 5))
        titles = [f"{error_title}: {part}" for part in texts.columns]
        show.table(texts.set_axis(titles, axis=1).rename_axis(size_title))
        show.caption(
            "Training error is measured on the rows that were fitted, so it flatters a flexible "
            "curve. For validation, knots, levels and scales are learnt again inside each fold."
        )


def _weights_table(parts: Ingredients) -> None:
    with st.expander("The weights"):
        show.formula(r"h(x) = w_0 + \textstyle\sum_j w_j\,\varphi_j(x)")
        shapes = pd.Index(["Constant", *parts.labels], name="Shape φ")
        show.table(pd.DataFrame({"Weight w": [parts.constant, *parts.weights]}, shapes))
        show.caption(
            "The curve bends, yet it is linear in its weights, so the usual solvers find them. "
            "Powers are of u, the feature rescaled to run from −1 to 1; Fit gives the same curve "
            "in the feature’s own units."
        )
