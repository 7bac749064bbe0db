"""A first look at a table: the target against the columns that go most with it."""

import pandas as pd
import streamlit as st

from core import InputError
from core.design import MOST_POINTS, ModelSpec, sample_rows
from core.tables import Table, associations, can_group, column_kind, named_as_label, open_questions

from ...kit import markdown, show
from ...kit.figures import DATA, MUTED, Figure, marks, new_figure
from ...state import Workbench, choices, derived, pin_columns, settings
from .figures import counts_in, positions

_MOST_LEADING, _MOST_OTHERS = 3, 8
_LEADING_HEIGHT, _OTHER_HEIGHT = 360, 190
_MOST_CELLS = 500_000


def overview(bench: Workbench, height: int = _LEADING_HEIGHT) -> None:
    """Draw the target against the features that go most with it."""
    if not isinstance(bench.chosen, InputError):
        leading, _ = _drawn_columns(bench.table, bench.chosen)
        _show(bench, bench.chosen, leading, height, "overview")


def other_columns(bench: Workbench) -> None:
    """Offer the columns that the overview leaves out, behind a door."""
    if isinstance(bench.chosen, InputError):
        return
    table, target = bench.table, bench.chosen.target
    leading, others = _drawn_columns(table, bench.chosen)
    if not others:
        return
    with st.expander(markdown(f"What else goes with {target}?")):
        _show(bench, bench.chosen, others, _OTHER_HEIGHT, "other")
        n_columns = table.frame.shape[1] - 1
        if len(leading) + len(others) < n_columns:
            said = f"Of the {n_columns:,} other columns, these go most with {target}."
            if len(ranked(table, target)) + len(open_questions(table.frame)) < n_columns:
                said += " Those of over 30 levels are passed over."
            show.caption(said)


def _show(bench: Workbench, spec: ModelSpec, names: tuple[str, ...], height: int, key: str) -> None:
    features = tuple(spec.features)
    panels, note = _panels(bench.table, spec.target, features, spec.counts, names, height)
    with st.grid(min(len(panels), 4), min_column_width=210, gap="xsmall"):
        for number, (name, panel) in enumerate(panels.items()):
            with st.container(key=f"captioned_{key}_{number}", horizontal_alignment="center"):
                show.chart(panel, f"{key} {number}")
                if name in names and name not in features:
                    look = {"type": "tertiary", "icon": ":material/add:", "wrap": False}
                    label, arguments = markdown(f"Add {name}"), (bench, name)
                    st.button(label, f"add {key} {number}", on_click=_add, args=arguments, **look)  # type: ignore[arg-type]
    if note:
        show.caption(note)


def _drawn_columns(table: Table, spec: ModelSpec) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the columns that lead, and the others. With no feature to draw, the best one leads."""
    telling = ranked(table, spec.target).index
    names = [
        n for n in telling if n in spec.features or not (named_as_label(n) or n == spec.counts)
    ]
    leading = [name for name in names if name in spec.features][:_MOST_LEADING] or names[:1]
    return tuple(leading), tuple(name for name in names if name not in leading)[:_MOST_OTHERS]


@derived()
def ranked(table: Table, target: str) -> pd.Series:
    """Return the columns that can be drawn, by how much of the target each explains."""
    frame = table.frame
    some = frame.iloc[sample_rows(len(frame), min(_MOST_CELLS // frame.shape[1], MOST_POINTS))]
    passed_over = (target, *open_questions(frame))
    return associations(
        some, target, [n for n in some if n not in passed_over and _is_drawable(some[n])]
    )


@derived()
def _panels(
    table: Table,
    target: str,
    features: tuple[str, ...],
    counted_by: str | None,
    names: tuple[str, ...],
    height: int,
) -> tuple[dict[str, Figure], str]:
    """Return a picture of the target against each named column, and how to read them."""
    frame, panels = table.frame, {}
    shown = frame.iloc[sample_rows(len(frame), MOST_POINTS // max(len(names), 1))]
    (y, y_axis), counts = positions(shown[target], seed=1), counts_in(shown, counted_by)
    for name in names or ["Row"]:
        x, x_axis = positions(shown[name]) if names else (shown.index + 1, {})
        panel = new_figure(name, target, height)
        colour = DATA if name in features else MUTED
        size = marks.marker(len(shown) * max(len(names), 1))["size"]
        panel.add_trace(marks.points(x, y, shown.index, counts=counts, color=colour, size=size))
        panels[name] = panel.update_layout(xaxis=x_axis, yaxis=y_axis, margin_t=8)
        if height > _OTHER_HEIGHT:  # there is room for more ticks
            panel.update_xaxes(nticks=None).update_yaxes(nticks=None)
    notes = [marks.sample_note(len(shown), len(frame))]
    if any(marks.has_sizes(panel.traces[0]) for panel in panels.values()):
        notes.append(marks.SIZE_NOTE)
    if any(column_kind(frame[name]) == "category" for name in (target, *names)):
        notes.append(marks.SPREAD_NOTE)
    if set(names) - set(features):
        notes.append("Grey columns are not in the model.")
    return panels, " ".join(notes).strip()


def _add(bench: Workbench, name: str) -> None:
    pin_columns(bench)
    choices.put(settings.FEATURES, [*choices.current()["features"], name])


def _is_drawable(column: pd.Series) -> bool:
    return column_kind(column) != "category" or can_group(column)
