"""Choosing a typed curve in place of a sum of terms."""

import streamlit as st

from core.curves import READY_CURVES

from ...kit import widgets
from ...state import Offer, choices, settings

_TERMS, _OWN = "terms", "own"
_FIRST_FORMULA = "a + b*x"


def choose_shape(offer: Offer) -> None:
    if not offer.family.is_least_squares:
        return
    formulas = {name: each.formula_for(offer.kinds) for name, each in READY_CURVES.items()}
    formulas = {_TERMS: "", **formulas, _OWN: _FIRST_FORMULA}
    titles = {_TERMS: "A line, or a sum of terms"}
    titles |= {name: each.title for name, each in READY_CURVES.items()} | {_OWN: "Type a curve"}
    typed = offer.curve.formula
    shape = next((name for name, formula in formulas.items() if formula == typed), _OWN)

    def keep(name: str) -> None:
        choices.put(
            offer.curve.setting,
            formulas[name] if formulas[name] != offer.curve.setting.default else None,
        )

    tie = widgets.bound("shape", shape, keep)
    widgets.drawn(st.selectbox)(
        "Shape", list(titles), list(titles).index(shape), titles.__getitem__, **tie
    )


def type_curve(offer: Offer) -> None:
    advice = (
        "A name that is no column is a parameter, and needs no starting value. It can use exp, "
        "log, sqrt, sin, cos and more. A column whose name has spaces takes `backticks`."
    )
    widgets.text_input("Curve", offer.curve.setting, help=advice, max_chars=1_000)


def choose_x(offer: Offer) -> None:
    """Offer the one column that x stands for. A formula names any others itself."""
    choices.get(offer.columns)
    names = [n for n, kind in offer.kinds.items() if kind != "category" and n not in offer.barred]
    x = "x" if "x" in offer.kinds else offer.curve.x
    tie = widgets.bound(
        "the curve’s x", x, lambda name: choices.put(settings.FEATURES, [name]), names
    )
    at = names.index(x) if x in names else None
    st.selectbox("Feature: from what (x)", names, at, disabled="x" in offer.kinds, **tie)
