"""A refusal, with a way on from it."""

from dataclasses import replace
from typing import Literal

import streamlit as st

from core import InputError
from core.curves import NoCurve
from core.solvers import Separation, Unsettled
from core.wording import counted

from ..kit import markdown
from ..state import Workbench, choices, settings, sources


class AlreadySaid(Exception):
    """The page has dealt with a refusal itself, and has no more to show."""


def explain_refusal(error: InputError, bench: Workbench) -> None:
    st.error(markdown(error), icon=":material/error:")
    with st.container(horizontal=True, vertical_alignment="center"):
        if bench.source.prepared.failure:
            if st.button("Mend it on the Data page", type="primary"):
                is_step = bench.source.prepared.failure.startswith("Step")
                choices.put(settings.DATA_VIEW, "steps" if is_step else "test")
                st.switch_page("pages/data.py")
            return
        if isinstance(error, NoCurve):
            st.page_link("pages/fit.py", label="Move or fix the parameters, on Fit")
        elif isinstance(error, Separation):
            ridge_button()
            st.page_link("pages/logistic.py", label="See why, on the Logistic page")
        elif isinstance(error, Unsettled) and not bench.penalty_kind:
            ridge_button()
        offer_excluded_rows()
        st.button("Go back to the starting model", on_click=_reset_model)


def ridge_button(kind: Literal["primary", "secondary"] = "primary") -> None:
    st.button(
        "Fit with a ridge penalty",
        type=kind,
        on_click=choices.put,
        args=(settings.PENALTY, "ridge"),
    )


def offer_excluded_rows() -> None:
    edits = sources.chosen_edits()
    if edits.excluded_rows:
        label = f"Bring back {counted(len(edits.excluded_rows), 'excluded row')}"
        st.button(label, on_click=sources.store, args=(replace(edits, excluded_rows=()),))


def _reset_model() -> None:
    choices.discard(
        name for name in choices.current() if name.split(".")[0] in settings.MODEL_CHOICES
    )
