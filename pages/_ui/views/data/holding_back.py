"""Choosing the test set."""

import streamlit as st

from core import InputError
from core.steps import HoldBack, OrderChoice, check_numbers
from core.tables import ReadOptions, Table
from core.wording import counted, listing

from ...internals import release_upload
from ...kit import markdown, show, widgets
from ...state import File, Source, Workbench, choices, derived, preparation, settings
from ...state.budget import admit
from .figures import split_figure
from .ordering import order_controls

_REFUSAL = "refusal of a test set"


def test_set(bench: Workbench) -> None:
    source = bench.source
    with st.container(horizontal=True, vertical_alignment="bottom"):
        method = widgets.segments("Keep back as the test set", settings.TEST)
        if method == "share":
            widgets.number("Share (%)", settings.TEST_SHARE, step=5, width=130)
            widgets.number("Seed", settings.TEST_SEED, width=130)
            if source.prepared.held and (grouping := source.prepared.held.grouping):
                widgets.toggle(markdown(f"Keep each {grouping} whole"), settings.TEST_GROUPS)
        elif method == "last":
            held = source.prepared.test
            widgets.number(
                "Rows", settings.TEST_LAST.usually(1 if held is None else len(held)), width=150
            )
    if method == "share":
        _offer_the_latest(source)
    elif method == "last":
        order_controls(source)
    elif method == "rule":
        _rule(source)
    elif method == "file":
        _file(source)
    if refusal := st.session_state.pop(_REFUSAL, ""):
        show.warning(refusal)
    if (test := source.prepared.test) is None:
        show.sentence(
            "A test set is rows that the model never sees, so they show how it would do on new "
            "ones. Nothing is learnt from them: no fit, scale, knot, λ, filled value or mean."
        )
        return
    how = f": {source.prepared.held.words}" if source.prepared.held else ""
    show.sentence(
        f"Every page now learns from {counted(len(source.table.frame), 'row')}. Fit, Logistic, "
        f"Basis and Regularisation also score the model on the other {len(test):,}{how}. "
        "Choosing a model by those scores would make them flatter it: choose by validation."
    )
    if not isinstance(bench.chosen, InputError):
        show.chart(split_figure(source.table.frame, test, bench.chosen.target), "split")


def _offer_the_latest(source: Source) -> None:
    if time := _time_of_one_series(source.before, preparation.chosen_order(source.original)):
        with st.container(horizontal=True, vertical_alignment="center"):
            show.sentence(
                f"The rows follow {time}, so random ones are predicted from their own future."
            )
            st.button("Test on the latest rows", on_click=choices.put, args=(settings.TEST, "last"))


@derived(entries=2)
def _time_of_one_series(table: Table, order: OrderChoice) -> str | None:
    time, series = order.columns_in(table.frame)
    return None if series else time


def _rule(source: Source) -> None:
    rule = choices.get(settings.TEST_RULE)
    key = widgets.key_for("test rule", (source.before.digest, rule))

    def take() -> None:
        typed, steps = st.session_state[key].strip(), preparation.chosen_steps()
        wanted = HoldBack("rule", rule=typed)
        try:
            check_numbers(typed, list(source.table.frame), source.table.settled)
            refusal = preparation.prepared(source.before, steps, wanted, source.original).failure
        except InputError as error:
            refusal = str(error)
        st.session_state[_REFUSAL] = refusal
        if not refusal:
            choices.put(settings.TEST_RULE, typed)

    with (
        st.form("test rule", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input("Test on the rows where", rule, key=key, placeholder="Year >= 2005")
        st.form_submit_button("Apply", type="primary", on_click=take)


def _file(source: Source) -> None:
    key = widgets.key_for("test uploader", None)

    def take() -> None:
        if uploaded := st.session_state[key]:
            file = File(uploaded.name, uploaded.getvalue())
            release_upload(uploaded.file_id)
            widgets.now_holds(key, uploaded.file_id)
            try:
                read = preparation.read_test_file(admit(file), source.original, ReadOptions())
                absent = [name for name in source.original.frame if name not in read.frame]
                if absent and not read.questions:
                    choices.warn(f"Models that use {listing(absent, 'or')} cannot be scored on it.")
                preparation.keep_test_file(file)
            except InputError as error:
                st.session_state[_REFUSAL] = f"{file.name} was not loaded. {error}"

    st.file_uploader("A file with the same columns", key=key, on_change=take)
    if preparation.test_file():
        label = markdown(f"Forget {preparation.test_file_name()}")
        st.button(label, on_click=preparation.keep_test_file, args=(None,))
        if choices.is_made(settings.TEST_READING):
            st.button("Ask again about it", on_click=choices.forget, args=(settings.TEST_READING,))
        st.caption("A workspace carries this file. A link does not.")
