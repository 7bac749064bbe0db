"""A first look at a table: the target against the columns that go most with it."""

import pandas as pd
import streamlit as st

from core import InputError
from core.design import MOST_POINTS, sample_rows
from core.tables import Table, associations, can_group, column_kind, named_as_label, open_questions

from ...kit import markdown, show
from ...kit.figures import DATA, MUTED, Figure, marks, new_figure
from ...state import Workbench, choices, derived, pin_columns, settings
from .figures import positions

_MOST_PANELS = 8
_MOST_CELLS = 500_000


def overview(bench: Workbench, height: int = 300) -> None:
    if isinstance(bench.chosen, InputError):
        return
    features = tuple(bench.chosen.features)
    panels, left_out = _panels(bench.table, bench.chosen.target, features, height)
    with st.grid(min(len(panels), 4), min_column_width=210, gap="xsmall"):
        for number, (name, panel) in enumerate(panels.items()):
            with st.container(key=f"captioned_overview_{number}", horizontal_alignment="center"):
                show.chart(panel, f"overview {number}")
                if name in bench.table.frame and name not in features:
                    look = {"type": "tertiary", "icon": ":material/add:", "wrap": False}
                    label, arguments = markdown(f"Add {name}"), (bench, name)
                    st.button(label, f"add {number}", on_click=_add, args=arguments, **look)  # type: ignore[arg-type]
    if left_out:
        show.caption(left_out)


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
    table: Table, target: str, features: tuple[str, ...], height: int
) -> tuple[dict[str, Figure], str]:
    frame, panels = table.frame, {}
    names = [n for n in ranked(table, target).index if n in features or not named_as_label(n)]
    names = names[:_MOST_PANELS]
    shown = frame.iloc[sample_rows(len(frame), MOST_POINTS // max(len(names), 1))]
    y, y_axis = positions(shown[target], seed=1)
    for name in names or ["Row"]:
        x, x_axis = positions(shown[name]) if names else (shown.index + 1, {})
        panel = new_figure(name, target, height if len(names) <= 4 else 175)
        colour = DATA if name in features else MUTED
        size = marks.marker(len(shown) * max(len(names), 1))["size"]
        panel.add_trace(marks.points(x, y, shown.index, color=colour, size=size))
        panels[name] = panel.update_layout(xaxis=x_axis, yaxis=y_axis, margin_t=8)
    left_out = [marks.sample_note(len(shown), len(frame))]
    if set(names) - set(features):
        left_out.append("Grey columns are not in the model.")
    if len(names) < (others := frame.shape[1] - 1):
        left_out.append(f"Of the {others:,} other columns, these go most with {target}.")
        if len(ranked(table, target)) + len(open_questions(frame)) < others:
            left_out.append("Those of over 30 levels are passed over.")
    return panels, " ".join(left_out).strip()


def _add(bench: Workbench, name: str) -> None:
    pin_columns(bench)
    choices.put(settings.FEATURES, [*choices.current()["features"], name])


def _is_drawable(column: pd.Series) -> bool:
    return column_kind(column) != "category" or can_group(column)
