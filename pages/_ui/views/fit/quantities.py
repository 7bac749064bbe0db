"""Any formula of the coefficients, with its uncertainty."""

import math

import pandas as pd
import streamlit as st

from core import InputError
from core.explain import interval_in_words, quantity_sentence
from core.laboratory import DerivedQuantity, coefficient_symbols, quantity
from core.models import Fit
from core.wording import listing, number, p_value

from ...kit import show, widgets
from ...kit.formatting import kind_of_errors, statistic_symbol
from ...state import choices, derived, settings
from .tests import one_sided

_MOST = 6
_quantity = derived()(quantity)


def work_out(fit: Fit) -> None:
    is_typed = bool(choices.get(settings.COMBINATION))
    panel = st.expander(
        "Work out a quantity from the coefficients", is_typed, key="quantities", on_change="rerun"
    )
    if not panel.open:
        return
    symbols = coefficient_symbols(fit)
    last = [*symbols.values()][-1]
    with panel:
        advice = f"Name it if you like, as in g = 4*pi^2/{last}. Put semicolons between several."
        widgets.text_input("Formula", settings.COMBINATION, placeholder=f"log(2)/{last}")
        meanings = [f"{b} is {label}" for label, b in symbols.items() if b != label]
        known = listing(meanings, most=25) or f"It can use {listing(symbols, most=20)}"
        show.caption(f"{known}. {advice}")
        for found in typed_quantities(fit):
            if isinstance(found, str):
                show.warning(found)
            else:
                show.titled(f"{headline(found)}.", quantity_sentence(found))
        if (table := quantity_rows(fit)) is not None:
            show.table(table)


def typed_quantities(fit: Fit) -> list[DerivedQuantity | str]:
    """Return each quantity that the user has typed, or why there is none."""
    formulas = [each for each in choices.get(settings.COMBINATION).split(";") if each.strip()]
    found = list[DerivedQuantity | str]()
    for formula in formulas[:_MOST]:
        try:
            found.append(_quantity(fit, formula))
        except InputError as error:
            found.append(str(error))
    return [*found, f"Only the first {_MOST} are worked out."] if formulas[_MOST:] else found


def headline(found: DerivedQuantity) -> str:
    """Return it as a report writes it, but with no ± where that would mislead."""
    return f"{found.name} = {number(found.estimate, 3)}" if found.is_lopsided else str(found)


def quantity_rows(fit: Fit) -> pd.DataFrame | None:
    """Return the quantities with more digits. A sum of multiples of coefficients has a test too."""
    rows = {}
    for each in (each for each in typed_quantities(fit) if not isinstance(each, str)):
        rows[each.name] = {
            "Estimate": number(each.estimate, 6),
            f"Std. error{kind_of_errors(fit)}": number(each.std_error),
            "95% interval": "unbounded" if each.gap else interval_in_words(each.lower, each.upper),
        }
        if not math.isnan(each.p_value):
            rows[each.name][statistic_symbol(fit)] = number(each.statistic)
            rows[each.name]["p-value, against 0"] = p_value(each.p_value)
            rows[each.name] |= one_sided(each.statistic, each.p_value)
    return (
        pd.DataFrame.from_dict(rows, orient="index").fillna("").rename_axis("Quantity")
        if rows
        else None
    )
