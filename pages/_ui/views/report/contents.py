"""What each download holds, said before it is saved, and the way to ask for more."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from core.export import Preparation, Reproduction, has_script, reproduction_of, steps_taken
from core.models import Fit
from core.reading import cells_as_written
from core.wording import counted, listing

from ...kit import show
from ...state import Source, Workbench, derived, sources

_MOST_NAMED = 12


def offer_everything(bench: Workbench) -> None:
    """Draw the box that asks for unused data.

    It is no setting, so that no link, lesson or other data set can ask on the user's behalf.
    """
    st.checkbox(
        "Include unused data",
        key=_key(bench),
        help="The ZIP gains every row and column of the table, excluded ones too, and every step. "
        "The documents gain every step, and quote the cells that could not be read.",
    )


def is_everything_asked_for(bench: Workbench) -> bool:
    return bool(st.session_state.get(_key(bench)))


def reproduction(bench: Workbench, everything: bool) -> Reproduction:
    """Return the files of the ZIP."""
    return _reproduction(bench.fit, everything, source=bench.source)


def about_the_zip(fit: Fit, held: Reproduction) -> str:
    rows, columns = counted(held.n_rows, "row"), listing(held.columns, most=_MOST_NAMED)
    if not has_script(fit.family):
        return (
            f"No script can repeat a {fit.family.called} model yet. It holds {rows} of {columns}."
        )
    code = "Python, R and a notebook" if held.idioms else "Python and a notebook"
    return f"{code} that repeat the fit, with {rows} of {columns}."


def show_code(held: Reproduction) -> None:
    scripts = {name: str(held.files[name]) for name in ("steps.py", "fit.py") if name in held.files}
    if not (shown := {**held.idioms, **scripts}):
        return
    with st.expander("The code, in R or Python"):
        show.caption(
            "Run any of these beside the ZIP’s data.csv. fit.py works it all out step by step."
            if held.idioms
            else "The usual libraries have no short way to fit this model, so there is no R script."
        )
        for tab, (name, code) in zip(st.tabs([*shown]), shown.items(), strict=True):
            tab.code(code, "r" if name == "R" else "python", wrap_lines=True)


def about_the_report(fit: Fit) -> str:
    times = fit.inference.timeline.columns if fit.inference.timeline else ()
    names = dict.fromkeys([*fit.design.spec.columns, *times])
    return f"One offline page, which plots the rows used: {listing(names, most=_MOST_NAMED)}."


def about_the_documents(bench: Workbench, everything: bool) -> str:
    quotes = []
    if bench.source.prepared.plan.steps:
        quotes.append("all your steps" if everything else "the steps in use")
    if everything:
        quotes.append("any cell or line that could not be read")
    said = "Its words and tables, to hand in."
    return f"{said} The documents quote {listing(quotes)}." if quotes else said


def about_fitted_values(fit: Fit) -> str:
    if fit.family.is_multiclass:
        return f"With {fit.target.label} and each class’s probability, in each row used."
    return f"With {fit.target.label} in each row used."


def _key(bench: Workbench) -> str:
    return f"everything of {bench.source.original.digest}"


@derived(entries=2)
def _reproduction(fit: Fit, everything: bool, *, source: Source) -> Reproduction:
    taken = steps_taken(source.prepared.plan, len(source.original.frame))
    # A lag may read the rows of a second file.
    start = source.prepared.start if source.prepared.plan.orders else None
    table = source.before.frame if start is None else start
    return reproduction_of(
        fit,
        source.prepared.test,
        Preparation(table, taken) if taken else None,
        _whole_table(source) if everything else None,
    )


def _whole_table(source: Source) -> pd.DataFrame:
    """Return every row and column with the user's edits, written as any file has them."""
    edits = sources.chosen_edits()
    if source.file is None:
        return sources.edited(source.original, replace(edits, excluded_rows=())).frame
    options = sources.chosen_options()
    return cells_as_written(source.file.content, options, source.original, edits.cells)
