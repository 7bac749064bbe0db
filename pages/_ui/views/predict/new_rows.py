"""The rows to predict for: typed, or uploaded."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from core import InputError
from core.arrays import Mask
from core.design import Design, Variable, learn_variable
from core.explain import predict_rows
from core.models import quantiles_of, typical_inputs, typical_of, typical_weight
from core.progress import Progress, quietly
from core.reading import NewRows, Wanted, read_new_rows
from core.steps import Prepared
from core.tables import Question, ReadOptions, quoted, typed_number, written_number
from core.wording import listing, number

from ...kit import markdown, show, widgets
from ...state import File, Setting, Source, Workbench, choices, derived, menu, settings
from ...state.budget import admit
from ...state.parsers import EARLIEST, LATEST

_FILE, _ANSWERS = "new rows", "answers about the new rows"
_FIELDS_IN_VIEW = 7


def typed_row(bench: Workbench) -> NewRows | None:
    """Draw a field for each input and return their row, or None while one holds no value."""
    fields = _fields(bench.fit.design, bench.source.prepared, source=bench.source)
    with st.container(height=400 if len(fields) > _FIELDS_IN_VIEW else "content"):
        row = {each.name: _field(each, usual, bench) for each, usual in fields}
    if any(value is None for value in row.values()):
        return None
    frame = pd.DataFrame(row, index=[0])
    return _after_steps(NewRows(frame, frame), bench, has_history=False)


def uploaded_rows(bench: Workbench) -> NewRows | None:
    def keep() -> None:
        uploaded = st.session_state["new rows uploader"]
        try:
            menu.attach(_FILE, uploaded and admit(File(uploaded.name, uploaded.getvalue())))
        except InputError as error:
            choices.warn(f"{uploaded.name} was not loaded. {error}")
        else:
            st.session_state[_ANSWERS] = {}

    size = bench.spec.size
    columns = "each feature" if size is None else f"each feature and for {markdown(size)}"
    st.file_uploader(f"A file with a column for {columns}", key="new rows uploader", on_change=keep)
    name, file = menu.attached(_FILE)
    if file is None:
        if name:
            show.notes([f"This tab had no room to keep {name}. Upload it again."])
        return None
    if not st.session_state["new rows uploader"]:  # a page switch empties it
        st.button(markdown(f"Forget {name}"), on_click=menu.attach, args=(_FILE, None))
    variables = _readable(bench.fit.design, bench.source.prepared, source=bench.source)
    answers = ReadOptions(**st.session_state.setdefault(_ANSWERS, {}))
    try:
        rows = _read(file, variables, bench.table.settled, answers)
        if rows.question:
            _ask(rows.question)
            return None
        rows = _replayed(rows, bench.fit.design, bench=bench)
        predict_rows(bench.fit, rows.frame.head(1))
    except InputError as error:
        show.warning(str(error))
        return None
    return rows


def about_steps(bench: Workbench, rows: NewRows, is_typed: bool) -> str:
    plan, features = bench.source.prepared.plan, bench.spec.needed_to_predict
    given = [] if is_typed else [n for n in rows.written if n not in bench.source.before.frame]
    actions = plan.behind(features, given, not is_typed)[1]
    made, said = [name for name in features if any(each.name == name for each in actions)], []
    if made and is_typed:
        values = ((name, rows.frame.at[0, name]) for name in made)
        shown = (f"{n} = {number(v, 6) if isinstance(v, float) else v}" for n, v in values)
        said.append(f"You give the values as the file has them. By your steps, {listing(shown)}.")
    elif made:
        said.append(f"Your steps make {listing(made)} for the new rows.")
    if own := [name for name in features if name in given]:
        said.append(f"The file’s own {listing(own)} is taken as it is.")
    order = next(filter(None, (action.expression.order for action in actions)), None)
    if order and order.time:
        said.append(
            f"The new rows take their places {order.words}. With no {order.time}, they follow the "
            "table’s latest row."
        )
    elif any(action.expression.needs_history for action in actions):
        said.append("The new rows are taken to follow the table’s last row.")
    if any(action.does == "keep" for action in plan.actions):
        said.append("Steps that keep rows are not applied: the model knows only rows of that kind.")
    return " ".join(said)


def columns_in_use(bench: Workbench, rows: NewRows, is_typed: bool) -> Mask:
    """Return which of the columns, as written, the predictions are made from."""
    names = rows.frame.columns[: rows.written.shape[1]]  # the steps add theirs at the end
    given = names.difference(bench.source.before.frame.columns)
    needed = _needed(bench.fit.design)
    plan = bench.source.prepared.plan
    behind, actions = plan.behind(needed, given)
    return names.isin([*behind, *plan.behind_orders(actions)[0]]) | is_typed


def _needed(design: Design) -> list[str]:
    """Return the columns that a new row has: those it needs, and any that sets its noise."""
    spec = design.spec
    return [*dict.fromkeys([*spec.needed_to_predict, *filter(None, [spec.noise_column])])]


def _after_steps(rows: NewRows, bench: Workbench, has_history: bool) -> NewRows:
    plan, before = bench.source.prepared.plan, bench.source.before.frame
    names = bench.spec.needed_to_predict
    weights = bench.spec.noise_column  # which new rows may lack
    if (
        weights
        and weights not in names
        and {*plan.behind([weights], (), has_history)[0]} <= {*rows.frame}
    ):
        names.append(weights)
    return replace(rows, frame=plan.replay(rows.frame, names, before, has_history))


@derived()
def _replayed(rows: NewRows, design: Design, *, bench: Workbench) -> NewRows:
    return _after_steps(rows, bench, has_history=True)


@derived()
def _fields(design: Design, prepared: Prepared, *, source: Source) -> list[tuple[Variable, float]]:
    """Return what to ask for, with typical values. A step's result is asked for by its sources."""
    rows = design.points
    names, actions = prepared.plan.behind(_needed(design), has_history=False)
    made, typical = {action.name for action in actions}, typical_inputs(rows)
    fields = []
    for name in names:
        if name == design.spec.size and name not in made:
            (usual,) = quantiles_of(rows.column(name).to_numpy(float), rows.counts, [0.5])
            fields.append((Variable(name), float(usual)))
        elif name in rows.variables and name not in made:
            fields.append((rows.variables[name], typical[name]))
        elif name == design.spec.weights and name not in made:
            fields.append((Variable(name), typical_weight(design)))
        else:
            looks_back = (
                a.name == name and a.expression.needs_history for a in prepared.plan.actions
            )
            is_raw = name in source.before.frame and not any(looks_back)
            frame = source.before.frame if is_raw else prepared.table.frame
            column = frame[name] if name in frame else pd.Series(name=name)
            fields.append(typical_of(column.reindex(rows.index), rows.counts))
    return fields


@derived()
def _readable(design: Design, prepared: Prepared, *, source: Source) -> tuple[Variable, ...]:
    """Return the columns that a file of new rows may have: the model's, and those behind them."""
    own = design.points.variables
    found = {name: own.get(name, Variable(name)) for name in _needed(design)}
    behind, actions = prepared.plan.behind(found)
    behind += prepared.plan.behind_orders(actions)[0]
    raw = {name: learn_variable(name, source.before.frame[name]) for name in behind if actions}
    return tuple((found | raw).values())


def _field(variable: Variable, usual: float, bench: Workbench) -> object:
    label, at = markdown(variable.name), settings.AT.of(variable.name)
    if variable.levels is not None:
        return widgets.select(label, at.among(variable.levels, variable.levels[int(usual)]))
    if variable.origin is None:
        value = choices.get(settings.AT_NUMBER.of(variable.name).usually(float(f"{usual:.6g}")))
        if typed_number("1.250", bench.table.settled) != 1.25:  # as a number field would take it
            return _number_as_text(label, at, value, bench)
        keep = widgets.tie(at, value)
        st.number_input(label, value=value, step=1.0, format="%.10g", required=True, **keep)
        return value
    moment = pd.Timestamp(variable.words(usual))
    by_day = variable.unit in ("years", "days")
    rounded = moment.normalize() if by_day else moment.floor("min")
    moment = choices.get(settings.AT_MOMENT.of(variable.name).usually(rounded))
    field: Any = st.date_input if by_day else st.datetime_input
    shown = moment.date() if by_day else moment.to_pydatetime()
    field(label, shown, EARLIEST, LATEST, **widgets.tie(at, shown))
    return moment


def _number_as_text(label: str, at: Setting[Any], value: float, bench: Workbench) -> float | None:
    """Draw a field for a number in the file's style. Other text stays there, to be put right."""
    style, name = bench.table.settled, at.name
    refused = st.session_state.setdefault(f"refused values for {bench.table.digest}", {})

    def keep(text: str) -> None:
        typed = typed_number(text, style)
        if typed is None or abs(typed) > settings.LARGEST_INPUT:
            refused[name] = text
        else:
            refused.pop(name, None)
            choices.put(at, typed)

    text = refused.get(name, written_number(value, style))
    st.text_input(label, text, **widgets.bound(f"{name} as text", text, keep))
    if name not in refused:
        return value
    unclear = f"{quoted(text)} is not a clear number. " if text.strip() else ""
    show.warning(f"{unclear}Type one such as {written_number(1234.5, style)}.")
    return None


def _ask(question: Question) -> None:
    show.warning(question.text)
    for value, label in question.choices:
        st.button(
            markdown(label),
            on_click=st.session_state[_ANSWERS].update,
            args=({question.field: value},),
        )


@derived(entries=2, doing="Reading the file")
def _read(
    file: File,
    variables: tuple[Variable, ...],
    style: ReadOptions,
    answers: ReadOptions,
    progress: Progress = quietly,
) -> NewRows:
    wanted = {
        each.name: Wanted(
            "category" if each.is_category else "date" if each.unit else "number", each.levels or ()
        )
        for each in variables
    }
    return read_new_rows(file.content, wanted, style, answers, progress)
