"""Getting new rows in, and their predictions out."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from core import InputError, Table, read_table
from core.analysis.prediction import predict_rows
from core.analysis.slices import typical
from core.design import Design, Variable, named_rows, row_numbers
from core.export.spreadsheets import to_csv
from core.model import Fit
from core.tables import Question, ReadOptions
from core.wording import counted, number

from .. import choices, show, widgets
from ..figures.model import response_title
from ..formatting import intervals
from ..memo import derived
from ..progress import progress_bar
from ..sources import File
from ..text import markdown
from ..workbench import Workbench

_FILE, _ANSWERS = "new rows", "answers about the new rows"
_MOST_LISTED = 100
_FIELDS_IN_VIEW = 7
_EARLIEST, _LATEST = datetime(1000, 1, 1), datetime(9999, 1, 1)


def typed_row(fit: Fit) -> pd.DataFrame:
    """One row, which starts at typical values."""
    variables = fit.design.observations.variables
    with st.container(height=440 if len(variables) > _FIELDS_IN_VIEW else "content"):
        row = {
            name: [_field(variables[name], usual)] for name, usual in _typical(fit.design).items()
        }
    return pd.DataFrame(row, index=[0])


def uploaded_rows(bench: Workbench) -> pd.DataFrame | None:
    def keep() -> None:
        uploaded = st.session_state["new rows uploader"]
        st.session_state[_FILE] = uploaded and File(uploaded.name, uploaded.getvalue())
        st.session_state[_ANSWERS] = {}

    st.file_uploader(
        "A file with a column for each feature", key="new rows uploader", on_change=keep
    )
    if not (file := st.session_state.get(_FILE)):
        return None
    if not st.session_state["new rows uploader"]:  # a page switch empties it
        st.button(markdown(f"Forget {file.name}"), on_click=st.session_state.pop, args=(_FILE,))
    try:
        table = _read_like(file, bench.fit.design)
        names = _matching_names(table, bench.fit.design)
        needed = [each for each in table.questions if names.keys() & set(each.columns)]
        if needed:
            _ask(needed[0])
            return None
        rows = table.frame.rename(columns=names)
        predict_rows(bench.fit, rows.head(1))
    except InputError as error:
        show.warning(str(error))
        return None
    show.notes(table.notes)
    return rows


def for_file(fit: Fit, rows: pd.DataFrame, level: float) -> pd.DataFrame:
    """The frame is known by the file that it came from, which holds the result."""
    answers = tuple(st.session_state[_ANSWERS].items())
    return _predicted(st.session_state[_FILE], fit, level, answers, rows=rows)


def answer(fit: Fit, row: pd.Series, level: float) -> None:
    if not np.isnan(row["prediction"]):
        shown = _in_words(row.to_frame().T, fit, level).iloc[0].drop("Note")
        show.metrics(shown[shown != "undefined"].to_dict())
    if row["note"]:
        show.warning(row["note"])


def results(
    fit: Fit, rows: pd.DataFrame, predictions: pd.DataFrame, level: float, is_typed: bool
) -> None:
    show.sentence(_meaning(fit))
    if not is_typed:
        _tally(predictions)
        first = predictions.head(_MOST_LISTED)
        listed = pd.concat(
            [rows.loc[first.index, fit.design.spec.features], _in_words(first, fit, level)], axis=1
        )
        show.table(listed.set_axis(row_numbers(first.index).rename("Row")))
    st.download_button(
        "Download predictions",
        lambda: to_csv(pd.concat([rows, predictions], axis=1)),
        "predictions.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
    )


def _field(variable: Variable, usual: float) -> object:
    label, name = markdown(variable.name), f"at.{variable.name}"
    if variable.levels is not None:
        return widgets.select(label, name, variable.levels, variable.levels[int(usual)])
    if variable.origin is None:
        value = choices.get(name, float(f"{usual:.6g}"), widgets.within(-1e150, 1e150))
        keep = widgets.bound(name, value, lambda typed: choices.put(name, typed))
        st.number_input(label, value=value, step=1.0, format="%.10g", required=True, **keep)
        return value
    moment = pd.Timestamp(variable.words(usual))
    by_day = variable.unit in ("years", "days")
    moment = choices.get(name, moment.normalize() if by_day else moment.floor("min"), _moment)
    field: Any = st.date_input if by_day else st.datetime_input
    shown = moment.date() if by_day else moment.to_pydatetime()
    field(
        label, shown, _EARLIEST, _LATEST, **widgets.bound(name, shown, partial(choices.put, name))
    )
    return moment


def _moment(text: str) -> pd.Timestamp:
    moment = datetime.fromisoformat(text).replace(tzinfo=None)
    if not _EARLIEST <= moment <= _LATEST:
        raise ValueError(text)
    return pd.Timestamp(moment)


def _read_like(file: File, design: Design) -> Table:
    """The model's categories are categories here too, even where they look like numbers."""
    options = ReadOptions(**st.session_state[_ANSWERS])
    with progress_bar("Reading the file") as progress:
        table = _read(file, options, progress=progress)
        variables = design.observations.variables
        kinds = tuple(
            (theirs, "category" if each.is_category else "date" if each.unit else "number")
            for theirs, ours in _matching_names(table, design).items()
            for each in [variables[ours]]
        )
        return _read(file, replace(options, column_types=kinds), progress=progress)


def _matching_names(table: Table, design: Design) -> dict[str, str]:
    """The file's heading for each feature: the same text, or else the same but for case."""
    by_case = {name.casefold(): name for name in table.frame}
    found = {
        name if name in table.frame else by_case.get(name.casefold()): name
        for name in design.spec.features
    }
    return {theirs: ours for theirs, ours in found.items() if theirs is not None}


def _ask(question: Question) -> None:
    show.warning(question.text)
    for value, label in question.choices:
        st.button(
            markdown(label),
            on_click=st.session_state[_ANSWERS].update,
            args=({question.field: value},),
        )


def _in_words(predictions: pd.DataFrame, fit: Fit, level: float) -> pd.DataFrame:
    observations = fit.design.observations
    title = (
        response_title(observations)
        if observations.classes
        else f"Predicted {fit.design.spec.target}"
    )
    shown = {title: [number(value, 5) for value in predictions["prediction"]]}
    for prefix, kind in (("", "confidence"), ("prediction_", "prediction")):
        if f"{prefix}lower" in predictions:
            ends = predictions[f"{prefix}lower"], predictions[f"{prefix}upper"]
            shown[f"{level:.0%} {kind} interval"] = intervals(*ends, digits=5)
    return pd.DataFrame(shown, predictions.index).assign(Note=predictions["note"])


def _meaning(fit: Fit) -> str:
    if not np.isfinite(fit.covariance_factor).all():
        return "This fit has no standard errors, so its predictions have no intervals."
    if fit.design.observations.classes:
        return "The interval says how sure the probability is, not what a single row will do."
    centre = "median" if fit.design.spec.log_target else "mean"
    return (
        f"The confidence interval holds the {centre} of all rows like this. The prediction "
        "interval holds one new row, so it is wider by the noise."
    )


def _tally(predictions: pd.DataFrame) -> None:
    """Each kind of note once, with its rows."""
    noted = predictions[predictions["note"] != ""]
    for note, rows in list(noted.groupby("note", sort=False).groups.items())[:5]:
        show.warning(f"{named_rows(rows).capitalize()}: {note}")
    made = int(predictions["prediction"].count())
    listed = " The first are listed; the download has all." * (len(predictions) > _MOST_LISTED)
    show.caption(f"{counted(made, 'prediction')} for {counted(len(predictions), 'row')}.{listed}")


@derived()
def _typical(design: Design) -> dict[str, float]:
    return typical(design.observations)


@derived(entries=3)
def _read(file: File, options: ReadOptions, *, progress: Callable[[float], None]) -> Table:
    return read_table(file.content, options, progress=progress, to_fit=False)


@derived(entries=2)
def _predicted(
    file: File, fit: Fit, level: float, answers: object, *, rows: pd.DataFrame
) -> pd.DataFrame:
    return predict_rows(fit, rows, level)
