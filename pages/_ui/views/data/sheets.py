"""Moving between a workbook's sheets. Each keeps its own edits and model."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core import InputError
from core.design import ModelSpec
from core.tables import Edits, ReadOptions, Table, to_json
from core.wording import listing

from ...kit import widgets
from ...state import Choices, Workbench, choices, menu, pin_columns, settings, sources


def choose_sheet(bench: Workbench) -> None:
    table = bench.source.original
    is_asked = any(question.field == "sheet" for question in table.questions)
    if len(table.sheets) > 1 and not is_asked:
        tie = widgets.bound("sheet", table.settled.sheet, partial(_turn_to, bench), table.sheets)
        st.selectbox(
            table.sheet_noun.capitalize(),
            table.sheets,
            table.sheets.index(table.settled.sheet),
            width=300,
            **tie,
        )


def _turn_to(bench: Workbench, sheet: str) -> None:
    assert bench.source.file is not None
    left, noun = bench.source.original.settled.sheet, bench.source.original.sheet_noun
    own = menu.in_use().own_choices
    made = {
        name: own[name] for name in own if not name.startswith(settings.SHELF.of("sheet ").name)
    }
    options = replace(
        sources.chosen_options(), sheet=sheet, keep_rows=(), is_data=(), header_row=None
    )
    baselines = sources.chosen_edits().baselines
    is_new = settings.SHELF.of(f"sheet {sheet}").name not in own
    try:
        table = sources.read(bench.source.file, options) if is_new else None
    except InputError as error:
        choices.warn(f"That {noun} cannot be read, so nothing was changed. {error}")
        return
    choices.name_action(f"the move to {noun} {sheet}")
    choices.pin(settings.READING, to_json(ReadOptions(sheet=left)))  # so a shelf is never empty
    choices.shelve(f"sheet {left}", [*made, "reading"])
    if table is None:
        choices.unshelve(f"sheet {sheet}")
        return
    if _carry_model(bench, made, table):
        sources.store(Edits(baselines=baselines))
    sources.store(options)


def _carry_model(bench: Workbench, made: Choices, table: Table) -> bool:
    """A sheet that is opened for the first time takes the model over, if it has its columns."""
    model = bench.chosen
    needed = (
        bench.source.prepared.plan.behind(bench.columns)[0] if isinstance(model, ModelSpec) else []
    )
    absent = [name for name in needed if name not in table.frame]
    if absent and made.keys() - {"reading"}:
        choices.warn(
            f"{table.sheet_noun.capitalize()} {table.settled.sheet} has no column "
            f"{listing(absent, 'or')}, so it starts a model of its own. Your work on "
            f"{bench.source.original.settled.sheet} is kept there."
        )
    if absent or not needed:
        return False
    choices.update(made)
    pin_columns(bench)
    return True
