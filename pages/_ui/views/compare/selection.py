"""Choosing features by a search."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from core import InputError
from core.comparing import Selection, TooManyForBest, select
from core.design import Term
from core.explain import selection_sentence
from core.tables import Table, column_kind, role_of
from core.wording import decimals, number

from ...kit import show, widgets
from ...state import Workbench, choices, derived, kept, settings
from ..data.overview import ranked
from .figures import criterion_figure

_USUAL_CANDIDATES = 10
_CRITERIA = {
    "cp": "Cp",
    "aic": "AIC",
    "bic": "BIC",
    "adj_r_squared": "Adjusted R²",
    "validation": "Validation error",
    "test": "Test error",
}
_select = derived(doing="Searching, and validating the search")(select)


def choose_features(bench: Workbench) -> None:
    spec = bench.spec
    others = [name for name in bench.table.frame if name not in (*bench.barred, spec.counts)]
    own_choice = [] if bench.start_note else spec.features  # the starting ones only came first
    usual = [*dict.fromkeys([*own_choice, *_full_columns(bench.table, spec.target)])]
    usual = [name for name in usual if name in others and name not in _groups_outside(bench)]
    usual = usual[: max(_USUAL_CANDIDATES, len(spec.terms))]
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        method = widgets.segments("Search", settings.SEARCH)
        with st.popover("Candidates"):
            names = widgets.multiselect(
                "Features to choose among", settings.CANDIDATES.among(others, usual)
            )
    own = {term.column: term for term in spec.terms}
    try:
        pairs = tuple(pair for pair in spec.interactions if {*pair} <= {*names})
        terms = tuple(own.get(name, Term(name)) for name in sorted(names, key=others.index))
        everything = replace(bench, chosen=replace(spec, terms=terms, interactions=pairs))
        found = _select(everything.wide_design, method)
    except TooManyForBest as error:
        show.warning(f"{error} A stepwise search has no such limit.")
        st.button(
            "Search forward",
            type="primary",
            on_click=choices.put,
            args=(settings.SEARCH, "forward"),
        )
        return
    except InputError as error:
        show.warning(str(error))
        return
    sizes = found.table.index
    with row:
        size = widgets.number(
            "Size",
            settings.SUBSET_SIZE.between(int(sizes[0]), int(sizes[-1]), found.advised),
            width=130,
        )
        st.button(
            "Use these features",
            type="primary",
            on_click=_adopt,
            args=(bench, everything, found.table.loc[size]),
        )
    drawn = {
        name: title
        for name, title in _CRITERIA.items()
        if name in found.table and found.table[name].notna().any()
    }
    if drawn:
        show.charts(
            {
                name: criterion_figure(found.table[name], title, size, name == "adj_r_squared")
                for name, title in drawn.items()
            }
        )
    show.sentence(selection_sentence(found))
    show.table(_written(found, drawn))
    show.notes([*_notes(everything), *filter(None, [everything.wide_design.lost])])


def _groups_outside(bench: Workbench) -> set[str]:
    """Return the groupings that are not in the model. As candidates they could not be left out."""
    try:
        return {*bench.wide_design.points.structure.groups} - {*bench.spec.features}
    except InputError:
        return set()


def _notes(bench: Workbench) -> list[str]:
    notes = [
        "Each size shows its set of least BIC, so a category pays for each of its levels.",
        "Validation repeats the search inside each fold. The winner’s own p-values flatter it.",
    ]
    if bench.source.prepared.test is not None:
        notes.append("The advice ignores the test rows. Choose by them, and their error flatters.")
    if not bench.spec.family.is_least_squares:
        notes.append(
            "The search goes by a quadratic that matches the full fit, so it may miss the very "
            "best. The figures are exact."
        )
    if bench.spec.response.is_transformed:
        notes.append(f"The figures are of {bench.spec.response.label}.")
    if bench.penalty_kind:
        notes.append("The search leaves the sidebar’s penalty out.")
    if bench.errors.kind not in ("auto", "classical"):
        notes.append("The kind of errors plays no part in the search.")
    return notes


def _written(found: Selection, criteria: dict[str, str]) -> pd.DataFrame:
    table = found.table
    terms = zip(table["features"], table["interactions"], strict=True)
    shown = {
        "Features": [
            ", ".join([*alone, *map(" × ".join, pairs)]) or "none" for alone, pairs in terms
        ]
    }
    for name, title in (
        ({"rss": "RSS"} if "rss" in table else {"deviance": "Deviance"}) | criteria
    ).items():
        shown[title] = [
            decimals(v) if name == "adj_r_squared" else number(v, 5) for v in table[name]
        ]
    return pd.DataFrame(shown, table.index.rename("Size"))


def _adopt(bench: Workbench, everything: Workbench, winner: pd.Series) -> None:
    spec = everything.spec
    terms = tuple(term for term in spec.terms if term.column in winner["features"])
    choices.pin(settings.CANDIDATES, spec.features)
    chosen = replace(spec, terms=terms, interactions=winner["interactions"])
    kept.bring_back(kept.snapshot(bench, chosen), bench.source)
    choices.put(settings.SELECTED, True)
    st.toast("Every page now uses these features.", icon=":material/check:")


@derived()
def _full_columns(table: Table, target: str) -> list[str]:
    """Return the columns that would cost few rows, the most telling first."""
    frame, names = table.frame, ranked(table, target).index[: 3 * _USUAL_CANDIDATES]
    known = frame[target].notna()
    return [
        n
        for n in names
        if frame[n][known].isna().mean() < 0.05
        and not (column_kind(frame[n]) == "number" and role_of(frame, n) in ("identifier", "code"))
    ]
