"""What only the user can know of the rows: whether they are counted, in time order or in groups."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.design import ModelSpec
from core.explain import order_question
from core.models import NO_TIME, ROW_ORDER
from core.tables import Tally

from ..kit import show
from ..state import Workbench, choices, derived, settings
from .row_groups import choose_groups
from .wandering import offer_differences

_order_question = derived()(order_question)


def offer_counts(bench: Workbench) -> None:
    model, tally = bench.chosen, bench.tally
    if not (bench.counts_question and tally and isinstance(model, ModelSpec)):
        return
    with _question(bench.counts_question):
        st.button("Yes, count them", type="primary", on_click=_count, args=(bench, model, tally))
        st.button("No", on_click=choices.put, args=(settings.COUNTS, NO_TIME))


def ask_about_order(bench: Workbench) -> None:
    offer_differences(bench)
    if bench.asks_about_order and (question := _order_question(bench.fit)):
        with _question(f"{question} Are they?"):
            st.button("Yes, in time order", on_click=_allow_for_order, args=(bench,))
            choose_groups(bench, "They are groups")
            st.button("No, only sorted", on_click=choices.put, args=(settings.TIME, NO_TIME))


def _allow_for_order(bench: Workbench) -> None:
    choices.put(settings.TIME, ROW_ORDER)
    if bench.has_course_errors:
        choices.put(settings.ERRORS, "auto")


def _question(text: str) -> DeltaGenerator:
    """Show a question, and return the place beside it for its answers, which wrap together."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        show.warning(text)
        return st.container(horizontal=True, gap="xsmall", width="content")


def _count(bench: Workbench, model: ModelSpec, tally: Tally) -> None:
    """Count the rows by this column. If it was the target, another column becomes that."""
    others = [name for name in bench.table.frame if name not in (tally.column, *tally.shares)]
    target = model.target if model.target in others else (tally.outcomes or others)[-1]
    others.remove(target)
    choices.pin(settings.TARGET, model.target)  # so that the same target keeps its noise
    choices.put(settings.TARGET, target)
    choices.put(settings.FEATURES, [name for name in model.features if name in others] or others)
    choices.put(settings.COUNTS, tally.column)
