import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import assume, given
from hypothesis import strategies as st

from core.demos.playground import (
    MOST_POINTS,
    MOST_STARTING_POINTS,
    Line,
    anscombe_sheet,
    best_line,
    blank_sheet,
    data_sheet,
)
from core.design.spec import model_spec
from core.explain.playground import line_sentence, points_sentence
from tests.support.data import build_design

COORDINATE = st.integers(0, 1000).map(lambda hundredths: hundredths / 100)


def drawn(*points):
    return blank_sheet().changed(dict(enumerate(points, start=1)))


@given(st.lists(st.tuples(COORDINATE, COORDINATE), min_size=3, max_size=15))
def test_the_best_line_is_that_of_statsmodels_and_each_contour_is_level(points):
    x, y = np.array(points).T
    assume(np.ptp(x) and np.ptp(y))
    sheet, peer = drawn(*points), sm.OLS(y, np.column_stack([x**0, x])).fit()
    best = best_line(sheet)
    assert [best.line.intercept, best.line.slope] == pytest.approx(peer.params, abs=1e-8)
    assert [best.rss, best.r_squared] == pytest.approx([peer.ssr, peer.rsquared], abs=1e-9)
    assert list(best.leverage.values()) == pytest.approx(peer.get_influence().hat_matrix_diag)
    levels = np.array(
        [
            [sheet.rss(Line(5, height, slope)) for slope, height in ring[::6]]
            for ring in best.contours
        ]
    )
    assert levels / levels[:, :1] == pytest.approx(1)
    assert np.all(np.diff([best.rss, *levels[:, 0]]) > 0)


@pytest.mark.parametrize("which", [1, 2, 3, 4])
def test_the_anscombe_sets_share_a_line(which):
    best = best_line(anscombe_sheet(which))
    found = [best.line.intercept, best.line.slope, best.r_squared]
    assert found == pytest.approx([3, 0.5, 0.667], abs=0.003)


def test_a_leverage_of_one_is_named():
    assert "Point 8 has the most leverage, 1: the line passes through it" in points_sentence(
        best_line(anscombe_sheet(4))
    )


def test_changes_move_add_and_delete_on_a_copy():
    start = anscombe_sheet(1)
    before = dict(start.points)
    sheet = start.changed({1: (2.00001, 3.0), 2: None, 12: (1e9, -1e9), 99: None})
    assert sheet.points[1] == (2, 3) and 2 not in sheet.points
    assert sheet.points[12] == (21, 0)  # the window's corner
    assert len(sheet.points) == 11 and start.points == before
    assert len(drawn(*[(1.0, 1.0)] * 1000).points) == MOST_POINTS


@pytest.mark.parametrize("points", [[], [(1.0, 2.0)], [(0.1, 2.0), (0.1, 3.0), (0.1, 5.0)]])
def test_there_is_no_best_line_without_two_values_of_x(points):
    assert best_line(drawn(*points)) is None


def test_level_and_collinear_points():
    level = best_line(drawn((1.0, 0.1), (2.0, 0.1), (4.0, 0.1)))
    assert math.isnan(level.r_squared) and level.rss == 0 and "undefined" in points_sentence(level)
    sheet = drawn((0.1, 0.3), (0.2, 0.6), (0.7, 2.1))
    best = best_line(sheet)
    assert (best.rss, best.r_squared) == (0, 1)
    assert "no squares at all" in line_sentence(sheet, sheet.window.flat_line, best)


def test_the_reading_sets_a_line_against_the_best():
    sheet = anscombe_sheet(1)
    best = best_line(sheet)
    assert "for your line. That is 3 times" in line_sentence(sheet, Line(9, 7.5, 0), best)
    # Tilting by 0.2 adds Sxx × 0.2² = 4.4 to an RSS of 13.8.
    assert "32% more" in line_sentence(sheet, Line(9, 7.5, 0.7), best)
    assert "you have found" in line_sentence(sheet, Line(9, 7.5, 0.5), best)


def test_a_long_table_is_sampled_and_keeps_its_row_numbers_and_digits():
    x = 1.7e9 + np.arange(5000.0)
    frame = pd.DataFrame({"t": x, "y": 1e-9 * (x - x[0])})
    sheet = data_sheet(build_design(frame, model_spec("y", ["t"])), "t")
    assert len(sheet.points) == MOST_STARTING_POINTS
    assert all(tuple(frame.loc[row - 1]) == point for row, point in sheet.points.items())
    assert best_line(sheet).line.slope == pytest.approx(1e-9, rel=1e-12)
    assert sheet.rss(sheet.window.flat_line) == pytest.approx(350 * np.var(sheet.xy[1]))
