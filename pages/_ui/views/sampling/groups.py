"""A world of groups, in which the textbook's intervals miss and the automatic ones hold."""

from functools import lru_cache

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.demos import INTERCEPT, SLOPE, GroupedSamples, GroupedWorld, sample_groups
from core.wording import number, percentage

from ...kit import show, widgets
from ...kit.figures import EXACT, INK, Figure, Json, group_style, marks, new_figure
from ...state import settings
from .figures import both_intervals

_HEIGHT = 320
_STYLES = 3  # neighbouring groups differ in colour and in symbol

# No user's data is in these, so a class can share them.
_sample = lru_cache(maxsize=32)(sample_groups)


def grouped_world(controls: DeltaGenerator) -> None:
    with controls, st.container(width=130):
        seed = widgets.seed(settings.SAMPLE_SEED)
    with st.container(horizontal=True, gap="medium"):
        groups = widgets.slider("Groups", settings.SAMPLE_GROUPS)
        rows = widgets.slider("Rows in each", settings.GROUP_ROWS)
        likeness = widgets.slider("Error shared by a group (%)", settings.LIKENESS)
    found = _sample(GroupedWorld(groups, rows, likeness / 100, seed=seed))
    intervals = both_intervals(found.textbook, found.automatic, _HEIGHT)
    show.charts({"grouped sample": _sample_figure(found), **intervals}, [6, 5, 5])
    world = found.world
    show.titled(
        "The textbook 95% interval holds the true slope in "
        f"{percentage(found.textbook.coverage, 2)} of {world.samples:,} samples, and the automatic "
        f"one in {percentage(found.automatic.coverage, 2)}.",
        f"These {groups * rows:,} rows tell as much as {world.worth:,.0f} independent ones. "
        "The automatic interval is "
        f"{number(found.widening, 2)} times as wide.",
    )
    show.caption(
        f"The truth is y = {number(INTERCEPT)} + {number(SLOPE)}·x. Each group, such as a school, "
        f"has its own stretch of x, and {likeness}% of the errors’ variance is common to its rows. "
        "Every sample draws new errors, for the groups and for the rows. As on Fit, the automatic "
        "errors allow for the groups when a test finds that their rows miss alike. Your own data "
        "plays no part in this view."
    )


def _sample_figure(found: GroupedSamples) -> Figure:
    x, codes, y = found.world.x, found.world.codes, found.first
    figure = new_figure("x, in one sample", "y", _HEIGHT)
    for style in range(_STYLES):
        rows = np.flatnonzero(codes % _STYLES == style)
        look: Json = group_style(style) | {"size": 5, "opacity": 0.6}
        figure.add_trace(marks.points(x[rows], y[rows], pd.Index(rows), crowd=len(x), **look))
    starts, stops = x.reshape(found.world.groups, -1)[:, [0, -1]].T
    figure.add_trace(marks.level_sticks(found.first_means, starts, stops, "Means", INK, 4))
    ends = x[[0, -1]]
    figure.add_trace(marks.line(ends, found.first_line[[0, -1]], "Fit"))
    return figure.add_trace(marks.line(ends, INTERCEPT + SLOPE * ends, "Truth", EXACT, dash="dash"))
