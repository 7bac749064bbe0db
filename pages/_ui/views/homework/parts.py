"""What the views of Homework share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core import InputError
from core.export import Part
from core.homework import Assignment, Brief, Population, Setter
from core.models import Fit

from ...internals import release_upload
from ...kit import markdown, show, widgets
from ...state import File, Workbench, choices, course, derived, homework, kept, settings
from ...state.budget import admit
from ..predict.new_rows import typed_row

_NOT_ON_A_SHEET = ("cluster", "time", "lags", "selected")


def in_the_course(brief: Brief) -> Brief:
    """Return it with the loss and the letters of the course in force."""
    now = course.current()
    return replace(brief, loss=choices.get(now.loss), symbols=choices.get(now.symbols))


def with_new_row(brief: Brief, bench: Workbench) -> Brief:
    """Ask for the row that predictions are for, if there are any."""
    if not any("at" in each.needs for each in brief.questions):
        return brief
    if (row := typed_row(bench)) is None:
        raise InputError("Give a value for each feature, to predict at.")
    names = [*bench.spec.needed_to_predict, bench.spec.noise_column]
    given = row.frame.iloc[:1].to_dict("records")[0].items()
    return replace(brief, at=tuple((str(name), value) for name, value in given if name in names))


def setter_for(bench: Workbench, brief: Brief) -> Setter:
    return _setter(_population(bench.fit, bench=bench), brief)


@derived()
def _population(fit: Fit, *, bench: Workbench) -> Population:
    truth = bench.truth
    found = Population.of(fit, bench.columns, truth.means if truth else None)
    made = {n: to for n, to in kept.snapshot(bench).model.items() if n not in _NOT_ON_A_SHEET}
    made |= {n: to for n, to in choices.current().items() if n in settings.OF_THE_COURSE}
    if fit.penalty:
        made[settings.LAMBDA.name] = [repr(fit.penalty.strength)]
    return replace(found, choices=made | {settings.ERRORS.name: [found.errors]})


_setter = derived(entries=24)(lambda population, brief: Setter(population, brief))


def show_sections(sections: Mapping[str, Sequence[Part]]) -> None:
    for heading, parts in sections.items():
        if heading:
            st.markdown(f"**{markdown(heading)}**")
        for part in parts:
            if isinstance(part, str):
                show.sentence(part)
            else:
                show.table(part)


def choose(
    label: str, name: str, value: Any, options: Mapping[Any, str], keep: Callable, **look: Any
) -> None:
    """Draw a menu that belongs to no setting."""
    tie = widgets.bound(f"homework {name}", value, keep, options)
    st.selectbox(label, [*options], [*options].index(value), options.__getitem__, **tie, **look)


def on_show(label: str, options: Mapping[str, str], **look: Any) -> str:
    """Draw a menu of what to look at, and return the choice. It outlasts a change of view."""
    memory = f"homework on show {label}"
    value = held if (held := st.session_state.get(memory)) in options else next(iter(options))
    choose(label, label, value, options, partial(st.session_state.__setitem__, memory), **look)
    return str(value)


def uploader(label: str, take: Callable[[File], None]) -> None:
    """Hand over an upload, and start a fresh uploader."""
    count = f"homework uploads {label}"
    key = widgets.key_for(label, st.session_state.get(count))

    def on_change() -> None:
        if uploaded := st.session_state[key]:
            file = File(uploaded.name, uploaded.getvalue())
            release_upload(uploaded.file_id)
            st.session_state[count] = st.session_state.get(count, 0) + 1
            try:
                take(admit(file))
            except InputError as error:
                choices.warn(f"{file.name} was not loaded. {error}")

    st.file_uploader(label, key=key, on_change=on_change)


def assignment_or_ask() -> Assignment | None:
    if (found := homework.assignment()) is None:
        show.sentence("Set some homework first, or open an assignment that you saved.")
        uploader("An assignment file", homework.open_file)
    return found
