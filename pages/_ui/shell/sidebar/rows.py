"""Choosing the kind of standard errors, weights and counts."""

from functools import partial

import streamlit as st

from ...kit import widgets
from ...state import Offer, choices, course, settings
from ...state.model.rows import NONE


def choose_errors_and_weights(offer: Offer) -> None:
    rows = offer.rows
    widgets.heading("Errors & weights")
    _choose_error_bars(offer)
    _choose_errors(offer)
    _choose_structure(offer)
    _choose_weights(offer)
    advice = "For a table of frequencies: the column that says how many."
    widgets.select("Each row stands for", rows.counts, help=advice)


def _choose_error_bars(offer: Offer) -> None:
    setting = offer.error_bars
    value = choices.get(setting)
    if not offer.family.is_least_squares:
        return
    numbers = [n for n, kind in offer.kinds.items() if kind == "number" and n != offer.target]
    options = [*dict.fromkeys([NONE, *numbers, value])]

    def keep(chosen: str) -> None:
        choices.put(settings.WEIGHTS, None)
        choices.put(setting, NONE if chosen == "None" else chosen)

    advice = "A column, a number, or a formula such as sqrt(N): one standard deviation of each ⟦y⟧."
    widgets.drawn(st.selectbox)(
        "Error bars",
        options,
        options.index(value),
        lambda name: "None" if name == NONE else name,
        help=course.spelt(advice),
        accept_new_options=True,
        **widgets.bound(setting.name, value, keep, options),
    )


def _choose_weights(offer: Offer) -> None:
    rows = offer.rows
    advice = (
        "A row with twice the weight is taken to have half the variance. So an SD "
        "takes the power −2, and a variance −1. Weights take the place of any error bars."
    )
    widgets.select("Weight by", rows.weights, help=advice)
    if rows.column(rows.weights) is not None:
        widgets.number("To the power", rows.weight_power, step=1.0)


def _choose_errors(offer: Offer) -> None:
    advice = (
        "Automatic ones are the textbook’s, unless the spread is uneven or too wide for a count, "
        "or misses come in groups or in runs. A course starts with the textbook’s."
    )
    kind = widgets.select("Standard errors", offer.rows.error_kinds, help=advice)
    if offer.rows.awaits_groups:
        widgets.drawn(st.caption)("Choose the groups below. Until then the errors are automatic.")
    if kind == "newey_west":
        lags, keep = choices.get(settings.LAGS), partial(choices.put, settings.LAGS)
        limits = {"min_value": 0, "max_value": 10_000, "placeholder": "Automatic"}
        widgets.optional_number("Lags", "lags", lags, keep, **limits)


def _choose_structure(offer: Offer) -> None:
    advice = "Rows that belong together, such as the pupils of a school or a person’s visits."
    widgets.select("Groups", offer.rows.clusters, help=advice)
    advice = "For the errors, for validation, and for lag and diff."
    widgets.select("Time order", offer.rows.times, help=advice)
