"""Summaries and pictures of the columns, before any model."""

import pandas as pd
import streamlit as st

from core import InputError, evaluate, tables
from core.steps import name_in_formula
from core.tables import Table, column_kind
from core.wording import decimals, number, percentage, telling_digits

from ...kit import show, widgets
from ...state import Setting, Workbench, derived, settings
from . import figures
from .overview import ranked

_NONE = "(none)"
_MOST_CORRELATED, _MOST_IN_MATRIX, _MOST_LEVELS = 25, 12, 30
_HEADINGS = ["Count", "Missing", "Mean", "SD", "Min", "25%", "Median", "75%", "Max"]


def explore(bench: Workbench) -> None:
    table = bench.table
    target = (
        next(iter(table.frame)) if isinstance(bench.chosen, InputError) else bench.chosen.target
    )
    telling = [target, *ranked(table, target).index]
    names = [*dict.fromkeys([*telling, *table.frame])]
    names = [name for name in names if name not in tables.open_questions(table.frame)]
    numeric = [name for name in names if column_kind(table.frame[name]) == "number"]
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        view = widgets.segments("Look at", settings.EXPLORE)
    if not names or (view in ("correlations", "matrix") and len(numeric) < 2):
        show.notes(["This needs two columns of numbers."])
    elif view == "columns":
        with controls:
            name = _pick("Column", settings.EXPLORE_Y, names)
            by = _pick("By group", settings.EXPLORE_BY, [_NONE, *_groupers(table, name)])
        _columns(table, name, None if by == _NONE else by)
    elif view == "pair":
        with controls:
            y = _pick("Up", settings.EXPLORE_Y, names)
            x = _pick("Across", settings.EXPLORE_X, [n for n in names if n != y] or names)
            colours = [
                n for n in names if n not in (x, y) and (n in numeric or n in _groupers(table, y))
            ]
            by = _pick("Colour", settings.EXPLORE_BY, [_NONE, *colours])
        counted_by = None if isinstance(bench.chosen, InputError) else bench.chosen.counts
        _pair(table, x, y, None if by == _NONE else by, counted_by)
    else:
        most = _MOST_IN_MATRIX if view == "matrix" else _MOST_CORRELATED
        setting = settings.EXPLORED.among(numeric, numeric[: 4 if view == "matrix" else 12])
        with controls, st.popover("Columns"):
            chosen = tuple(widgets.multiselect(f"Up to {most}", setting)[:most])
        if len(chosen) > 1:
            show.chart(_together(table, chosen, view), view)
        show.caption(f"{len(chosen)} of the {len(numeric):,} columns of numbers are shown.")
    if bench.source.prepared.test is not None:
        show.caption("These are the training rows alone.")
    if not isinstance(bench.chosen, InputError) and (bench.chosen.weights or bench.chosen.counts):
        show.caption("In these summaries every row counts once, whatever its weight or count.")


def _pick(label: str, setting: Setting[str], names: list[str]) -> str:
    return widgets.select(label, setting.among(names), width=165)


def _columns(table: Table, name: str, by: str | None) -> None:
    figure, detail = _distribution(table, name, by)
    show.chart(figure, "distribution")
    if detail is not None:
        show.table(detail)
    if len(every := _summaries(table)):
        show.table(every.loc[sorted(every.index, key=lambda each: each != name)])


def _pair(table: Table, x: str, y: str, by: str | None, counted_by: str | None) -> None:
    try:
        figure, r = _pair_figure(table, x, y, by, counted_by)
    except InputError as error:
        show.warning(str(error))
        return
    show.chart(figure, "pair")
    if r is not None:
        show.sentence(f"The correlation is r = {decimals(r)}, so r² = {decimals(r**2)}.")


@derived()
def _groupers(table: Table, other: str) -> list[str]:
    return [name for name, each in table.frame.items() if name != other and tables.can_group(each)]


@derived()
def _summaries(table: Table) -> pd.DataFrame:
    found = tables.summaries(table.frame)
    return _written(found).rename_axis("Column") if len(found) else found


@derived()
def _distribution(
    table: Table, name: str, by: str | None
) -> tuple[figures.Figure, pd.DataFrame | None]:
    column, groups = table.frame[name], None if by is None else table.frame[by]
    if column_kind(column) == "date":
        column = evaluate(table.frame, f"year({name_in_formula(name)})").rename(f"Year of {name}")
    if column_kind(column) == "number":
        figure = figures.histogram_figure(
            str(column.name), *tables.shared_histogram(column, groups)
        )
        if groups is None:
            return figure, None
        return figure, _written(tables.summaries_by(column, groups)).rename_axis(by)
    counts = tables.level_counts(column, groups)
    if is_cut := len(counts) > _MOST_LEVELS:
        counts = counts.loc[counts.sum(axis=1).nlargest(_MOST_LEVELS).index]
    figure = figures.counts_figure(name, counts)
    figure.note = f"{column.isna().sum():,} missing."
    if is_cut:
        figure.note += f" These are the {_MOST_LEVELS} commonest."
    detail = counts.map("{:,}".format).rename(columns={"": "Count"})
    if groups is None:
        detail["Share"] = [percentage(count / column.count()) for count in counts[""]]
    return figure, detail.rename_axis(name)


@derived()
def _pair_figure(
    table: Table, x: str, y: str, by: str | None, counted_by: str | None
) -> tuple[figures.Figure, float | None]:
    frame = table.frame
    are_numbers = x != y and {column_kind(frame[x]), column_kind(frame[y])} == {"number"}
    r = float(tables.correlations(frame[[x, y]]).iloc[0, 1]) if are_numbers else None
    return figures.pair_figure(frame, x, y, by, counted_by), r


@derived()
def _together(table: Table, names: tuple[str, ...], view: str) -> figures.Figure:
    frame = table.frame[[*names]]
    return (
        figures.matrix_figure(frame)
        if view == "matrix"
        else figures.heat_map(tables.correlations(frame))
    )


def _written(summaries: pd.DataFrame) -> pd.DataFrame:
    def in_words(row: pd.Series) -> list[str]:
        counts = [f"{row[name]:,.0f}" for name in ("count", "missing")]
        rest = row.drop(["count", "missing"])
        return [*counts, *(number(value, telling_digits(value, row["sd"])) for value in rest)]

    return pd.DataFrame(
        [in_words(row) for _, row in summaries.iterrows()], summaries.index, _HEADINGS
    )
