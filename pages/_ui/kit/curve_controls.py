"""The controls that Basis, Regularisation and Bayes share."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.demos import Sine, profile
from core.design import Design, form_from_code
from core.models import numeric_variables
from core.validation import METHODS, Split, usual_split
from core.wording import number

from ..state import choices
from ..state.memo import derived
from ..state.workbench import Workbench
from . import show, widgets

N = TypeVar("N", int, float)

profile_of = derived()(profile)
sine_design = lru_cache(maxsize=32)(Sine.design)

_SINE_FORMS = {
    "polynomial:9": "Degree 9",
    "polynomial:15": "Degree 15",
    "polynomial:3": "Cubic",
    "linear": "Line",
    "gaussian:9": "9 bumps",
}
# Choices that were made for one set of data mean nothing for another.
_ABOUT_THE_DATA = (
    *("along", "flexibility", "period", "strength", "pair_x", "pair_y", "revealed", "grow"),
    *("belief_x", "belief_y", "prior_precision", "noise_precision"),
)


def control_row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


def choose_source() -> bool:
    """Is the noisy sine on show, in place of the sidebar's data?"""
    advice = "Swaps the sidebar’s data for y = sin(2πx) plus noise, where the truth is known."
    return widgets.toggle("Noisy sine", "sine", False, help=advice, resets=_ABOUT_THE_DATA)


def choose_sine() -> Sine:
    usual = Sine()
    with control_row():
        rows = widgets.number("Sine rows", "sine_rows", usual.rows, 3, 1000, width=130)
        noise = widgets.number(
            "Sine noise (σ)", "sine_noise", usual.noise, 0.0, 5.0, step=0.05, width=130
        )
        seed = widgets.number("Sine seed", "sine_seed", usual.seed, 0, 999_999, width=130)
    return Sine(rows, noise, seed)


def choose_design(bench: Workbench, is_sine: bool) -> Design:
    """The sidebar's model, or the sine with its own settings."""
    if not is_sine:
        return bench.wide_design
    sine = choose_sine()
    code = widgets.segments("Model of the sine", "sine_form", _SINE_FORMS)
    return sine_design(sine, form_from_code(code))


def choose_split(design: Design) -> Split:
    usual = usual_split(design)
    advice = "Row order trains on the first rows and tests on the last: use it for a time series."
    method = widgets.segments("Validation", "split", METHODS, usual.method, help=advice)
    folds, percent, seed = usual.folds, round(100 * usual.share), usual.seed
    with control_row():
        if method == "kfold":
            folds = widgets.number("Folds", "folds", folds, 2, 50, width=130)
        elif method != "loo":
            percent = widgets.number("Held out (%)", "held_out", percent, 5, 90, step=5, width=130)
        if method in ("kfold", "holdout"):
            seed = widgets.number("Split seed", "split_seed", seed, 0, 999_999, width=130)
    return Split(method, folds, percent / 100, seed)


def feature_names(design: Design) -> list[str]:
    """The numeric features, which are the ones that a curve can be drawn along."""
    return [variable.name for variable in numeric_variables(design.observations)]


def choose_feature(names: list[str], resets: Iterable[str] = ()) -> str:
    if len(names) == 1:
        return names[0]
    return widgets.select("Feature", "along", names, width=160, resets=tuple(resets))


def choose_pair(labels: list[str], names: tuple[str, str], usual: list[int]) -> list[int]:
    """Positions of the one or two terms whose coefficients are the axes of a picture."""
    if len(labels) <= 2:
        return list(range(len(labels)))
    with control_row():
        across = widgets.select("Coefficient across", names[0], labels, labels[usual[0]], width=200)
        others = [label for label in labels if label != across]
        usual_up = labels[usual[across != labels[usual[1]]]]
        up = widgets.select("Coefficient up", names[1], others, usual_up, width=200)
    return [labels.index(across), labels.index(up)]


def stepped_slider(
    label: str, name: str, stops: Iterable[N], default: N, parse: Callable[[str], N]
) -> N:
    """Over uneven stops. A link may ask for any value that `parse` accepts."""
    value = choices.get(name, default, parse)
    by_text: dict[str, N] = {number(stop, 3): stop for stop in stops} | {number(value, 3): value}
    texts = dict(sorted(by_text.items(), key=lambda item: item[1]))
    keep = partial(_keep_stop, name, texts)
    tie = widgets.bound(name, number(value, 3), keep, texts)
    if len(texts) > 1:
        st.select_slider(label, list(texts), number(value, 3), **tie)
    return value


def data_notes(bench: Workbench, is_sine: bool, notes: Iterable[str]) -> None:
    about_sine = "This is a noisy sine, y = sin(2πx) + ε, and not the data in the sidebar."
    show.notes([*([about_sine] if is_sine else bench.table.notes), *notes])


def _keep_stop(name: str, texts: dict[str, N], text: str) -> None:
    choices.put(name, texts[text])
