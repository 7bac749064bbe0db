"""The list of steps: adding, changing, moving and removing them."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import streamlit as st

from core import InputError
from core.design import row_numbers
from core.steps import KINDS, REPEATED_TIMES, HoldBack, Step, step_code
from core.wording import counted, listing

from ...kit import markdown, show, widgets
from ...state import Source, Workbench, choices, preparation, settings
from .ordering import order_controls
from .reshaping import reshape
from .step_forms import FORMS, choose_column

_EDITING, _REFUSAL, _DRAFT = "step being edited", "refusal of a step", "draft of a step"
_ROWS_SHOWN = 200


def step_list(bench: Workbench) -> None:
    source, steps = bench.source, preparation.chosen_steps()
    editing = st.session_state.get(_EDITING)
    at = editing[0] if editing and steps[editing[0] : editing[0] + 1] == (editing[1],) else None
    for number in range(len(steps)):
        _listed(source, steps, number, is_open=number == at)
    with st.container(border=True):
        _editor(source, steps, at)
    if refusal := st.session_state.pop(_REFUSAL, ""):
        show.warning(f"Nothing was changed. {refusal}")
    if source.prepared.plan.orders or REPEATED_TIMES in refusal + source.prepared.failure:
        order_controls(source)
    _preview(source)


def store(source: Source, steps: Sequence[Step]) -> str:
    """Make these the chosen steps, or return the reason why they cannot be taken.

    Steps that fail already may be changed, as long as more of them then work.
    """
    old = source.prepared
    new = preparation.prepared(
        source.before, steps, preparation.chosen_hold_back(source.original), source.original
    )
    was_left = len(old.plan.steps) - len(old.plan.actions) if old.failure else -1
    if new.failure and len(steps) - len(new.plan.actions) > was_left:
        return new.failure
    if not new.failure:
        before, after = (each.plan.names_now(source.before.frame) for each in (old, new))
        moved: dict[str, str | None] = {before[name]: after[name] for name in before}
        made = [name for name in old.table.frame if name not in moved]
        fresh = [name for name in new.table.frame if name not in (*made, *after.values())]
        gone = [name for name in made if name not in new.table.frame]
        moved |= {name: fresh[0] if len(gone) == len(fresh) == 1 else None for name in gone}
        in_use = {
            each for name in settings.COLUMN_CHOICES for each in choices.current().get(name, [])
        }
        if lost := [name for name in in_use if moved.get(name, name) is None]:
            return f"The model uses {listing(lost)}. Take it out in the sidebar first."
        preparation.follow_names({name: now for name, now in moved.items() if name != now})
    if added := [step for step in steps if step not in preparation.chosen_steps()]:
        choices.name_action(f"the step “{added[-1].words}”")
    choices.put(settings.STEP, [*map(step_code, steps)] or None)
    return ""


def _listed(source: Source, steps: tuple[Step, ...], at: int, is_open: bool) -> None:
    step, sizes = steps[at], source.prepared.sizes
    earlier = (*steps[: at - 1], step, steps[at - 1], *steps[at + 1 :])
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        words = markdown(source.prepared.plan.words_of(at))
        st.markdown(f"**{at + 1}.** {f'**{words}**' if is_open else words}", width="stretch")
        st.caption(counted(sizes[at], "row") if at < len(sizes) else "not taken", width="content")
        st.button(
            "Change", f"change {at}", on_click=_edit, args=((at, step),), disabled=not step.code
        )
        st.button("Up", f"up {at}", on_click=_try, args=(source, earlier), disabled=not at)
        rest = steps[:at] + steps[at + 1 :]
        st.button("Remove", f"remove {at}", on_click=_try, args=(source, rest))


def _editor(source: Source, steps: tuple[Step, ...], at: int | None) -> None:
    place = len(steps) if at is None else at
    second = preparation.chosen_hold_back(source.original)
    held = second if second.file else HoldBack()  # its gaps can be filled too
    so_far = preparation.prepared(source.before, steps[:place], held, source.original)
    frame = (
        so_far.table.frame if so_far.test is None else pd.concat([so_far.table.frame, so_far.test])
    )
    table = replace(so_far.table, frame=frame)
    if at is None:
        with st.container(key="step_kinds"):
            code = widgets.segments("Add a step", settings.STEP_KIND)
        if code not in KINDS:
            reshape(code, source, frame.sort_index())
            return
    step = KINDS[code]() if at is None else steps[at]
    key = widgets.key_for(_DRAFT, (source.before.digest, steps, at, step.code))
    if (step := choose_column(step, frame, key)) is None:  # type: ignore[assignment]
        return
    with st.form(f"{key} {getattr(step, 'column', '')}", border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        with row:
            read, advice = FORMS[step.code](step, table, f"{key} {getattr(step, 'column', '')}")

            def submit() -> None:
                try:
                    _try(source, (*steps[:place], read(), *steps[place + 1 :]))
                except InputError as error:
                    st.session_state[_REFUSAL] = str(error)

            st.form_submit_button("Add" if at is None else "Save", type="primary", on_click=submit)
            if at is not None:
                st.form_submit_button("Cancel", on_click=_edit, args=(None,))
        st.caption(advice)


def _edit(which: tuple[int, Step] | None) -> None:
    st.session_state[_EDITING] = which


def _try(source: Source, steps: Sequence[Step]) -> None:
    st.session_state[_REFUSAL] = refusal = store(source, steps)
    if not refusal:
        _edit(None)


def _preview(source: Source) -> None:
    frame, actions = source.table.frame, source.prepared.plan.actions
    made = [action.name for action in reversed(actions) if action.name in frame]
    shown: pd.DataFrame = frame.head(_ROWS_SHOWN)[[*dict.fromkeys([*made, *frame])][:100]]
    st.dataframe(shown.set_axis(row_numbers(shown.index).rename("Row")), height=250)
    rows = "training row" if source.prepared.test is not None else "row"
    show.caption(
        f"{counted(len(frame), rows)} after the steps, with the newest columns first. Your file "
        "stays as it is."
    )
