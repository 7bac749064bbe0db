"""The controls that Basis, Regularisation and Bayes share."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.courses import Convention
from core.demos import Sine, profile
from core.design import Design, form_from_code
from core.validation import METHODS, Split, unit_kind, usual_split

from ..state import Setting, Workbench, course, derived, settings
from . import show, widgets

_IN_GROUPS = METHODS | {"loo": "One group out"}
_FORWARDS = {"kfold": "Forwards", "loo": "One step ahead", "ordered": METHODS["ordered"]}
_SPLITS = {
    "rows": (METHODS, "Last rows trains on the earlier rows, and tests on the latest."),
    "groups": (_IN_GROUPS, "The rows of a group are held out together."),
    "times": (_FORWARDS, "A time series is always predicted from its own past."),
}
profile_of = derived()(profile)
sine_design = lru_cache(maxsize=32)(Sine.design)


def control_row(alignment: Literal["bottom", "center"] = "bottom") -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment=alignment)


def choose_source() -> bool:
    """Return whether the noisy sine is on show, in place of the sidebar's data."""
    advice = "Swaps the sidebar’s data for y = sin(2πx) plus noise, where the truth is known."
    return widgets.toggle("Noisy sine", settings.SINE, help=advice)


def choose_sine() -> Sine:
    with control_row():
        rows = widgets.number("Sine rows", settings.SINE_ROWS, width=130)
        noise = widgets.number("Sine noise (σ)", settings.SINE_NOISE, step=0.05, width=130)
        seed = widgets.number("Sine seed", settings.SINE_SEED, width=130)
    return Sine(rows, noise, seed)


def choose_design(bench: Workbench, is_sine: bool) -> Design:
    """Return the design of the sidebar's model, or of the sine with its own settings."""
    if not is_sine:
        return bench.wide_design
    sine = choose_sine()
    code = widgets.segments("Model of the sine", settings.SINE_FORM)
    return in_course(sine_design(sine, form_from_code(code)), course.current().convention)


def choose_split(design: Design) -> Split:
    usual = usual_split(design)
    titles, advice = _SPLITS[unit_kind(design)]
    method = widgets.segments("Validation", settings.SPLIT.among(titles, usual.method), help=advice)
    folds, percent, seed = usual.folds, round(100 * usual.share), usual.seed
    with control_row():
        if method == "kfold":
            folds = widgets.number("Folds", settings.FOLDS, width=130)
        elif method != "loo":
            percent = widgets.number("Held out (%)", settings.HELD_OUT, step=5, width=130)
        if method in ("kfold", "holdout") and titles is not _FORWARDS:
            seed = widgets.number("Split seed", settings.SPLIT_SEED, width=130)
    return Split(method, folds, percent / 100, seed)


def feature_names(design: Design) -> list[str]:
    """Return the numeric features, which are the ones that a curve can be drawn along."""
    return [variable.name for variable in design.points.numeric]


def choose_feature(names: list[str]) -> str:
    if len(names) == 1:
        return names[0]
    return widgets.select("Feature", settings.ALONG.among(names), width=240)


def choose_pair(labels: list[str], axes: tuple[Setting[Any], ...], usual: list[int]) -> list[int]:
    """Return the positions of the one or two terms whose coefficients are a picture's axes."""
    if len(labels) <= 2:
        return list(range(len(labels)))
    with control_row():
        across = widgets.select(
            "Coefficient across", axes[0].among(labels, labels[usual[0]]), width=200
        )
        others = [label for label in labels if label != across]
        usual_up = labels[usual[across != labels[usual[1]]]]
        up = widgets.select("Coefficient up", axes[1].among(others, usual_up), width=200)
    return [labels.index(across), labels.index(up)]


def data_notes(bench: Workbench, is_sine: bool, notes: Iterable[str]) -> None:
    about_sine = "This is a noisy sine, y = sin(2πx) + ε, and not the data in the sidebar."
    show.notes([about_sine, *notes] if is_sine else bench.with_reading(notes))


@derived()
def in_course(design: Design, convention: Convention) -> Design:
    return design.in_convention(convention)
