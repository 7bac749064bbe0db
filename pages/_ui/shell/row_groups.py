"""The line that says which groups the rows come in, with the buttons that change it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.explain import missing_category_note
from core.structure import NO_TIME, possible_groupings
from core.tables import Table, column_kind

from ..kit import markdown, show
from ..state import Workbench, choices, derived, settings, sources

_MOST_OFFERED = 12


def say_groups(bench: Workbench) -> None:
    """Show the groups in force or ignored, and offer a column of a few levels as a feature."""
    if said := bench.groups_note:
        with _line(said, "found_groups"):
            if bench.unheeded_groups:
                st.button("Allow for them", on_click=choices.put, args=(settings.ERRORS, "auto"))
            choose_groups(bench, "Change groups")
            st.button("Not groups", on_click=choices.put, args=(settings.CLUSTER, NO_TIME))
    if name := bench.missing_category:
        with _line(missing_category_note(name), "found_category"):
            if not bench.spec.curve:
                st.button(markdown(f"Add {name}"), on_click=_add_category, args=(bench, name))
            elif st.button(markdown(f"Fit the curve to each {name}")):
                choices.put(settings.COMPARE, "groups")
                choices.put(settings.GROUPS_OF, name)
                st.switch_page("pages/compare.py")


def choose_groups(bench: Workbench, label: str) -> None:
    """Draw a button that opens on the columns which could name the groups."""
    names = [name for name in _groupings(bench.table, bench.barred) if (name,) != bench.groups]
    with st.popover(label):
        if not names and not bench.groups:
            show.sentence(
                "No column seems to say which rows belong together. Add one to your file that "
                "names each row’s group, such as its school or its person."
            )
        for name in names[:_MOST_OFFERED]:
            st.button(
                markdown(f"Group by {name}"),
                f"{label} {name}",
                on_click=_group_by,
                args=(bench, name),
                type="tertiary",
            )
        show.caption("To use any other column, set Groups under Model options, in the sidebar.")


@derived()
def _groupings(table: Table, barred: frozenset[str]) -> list[str]:
    """Return the possible groupings, those with most levels first."""
    names = possible_groupings(table.frame, barred)
    return sorted(names, key=lambda name: -table.frame[name].nunique())


def _line(text: str, key: str) -> DeltaGenerator:
    """Show a note, and return the place beside it for its buttons, which wrap together."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=key):
        show.notes([text])
        return st.container(horizontal=True, gap="xsmall", width="content")


def _group_by(bench: Workbench, name: str) -> None:
    choices.put(settings.CLUSTER, name)
    if bench.has_course_errors:
        choices.put(settings.ERRORS, "auto")


def _add_category(bench: Workbench, name: str) -> None:
    choices.pin(settings.TARGET, bench.spec.target)
    choices.put(settings.FEATURES, [*bench.spec.features, name])
    if column_kind(bench.table.frame[name]) == "number":  # codes, whose order means nothing
        types = dict(sources.chosen_options().column_types) | {name: "category"}
        sources.set_option(bench.source, "column_types", tuple(types.items()))
