"""Charts in words."""

import numpy as np
import pytest

from core.explain import MarkSet, Scale, chart_name, chart_sentence

AXES = [Scale("age"), Scale("pay")]
DAYS = np.array(["2020-01-01", "2021-06-30"], "datetime64[ns]")


def sentence(kind, x, y, scales=AXES):
    return chart_sentence([MarkSet("", kind, scales, [np.asarray(x), np.asarray(y)])])


def test_points_give_their_count_their_ranges_and_their_trend():
    assert sentence("points", [1, 2, 3, 4, 5, 6], [5, 3, 4, 1, 2, np.nan]) == (
        "5 points with age from 1 to 5 and pay from 1 to 5, tending to fall (correlation −0.80)."
    )


def test_a_column_that_never_varies_has_no_correlation():
    assert sentence("points", range(5), [0.1] * 5) == "5 points with age from 0 to 4 and pay 0.1."


def test_a_line_gives_its_ends_and_its_turn():
    assert sentence("line", [0, 1, 2], [4, 1, 3]) == (
        "A line on which pay goes from 4 to 3 as age goes from 0 to 2, and is lowest, 1, at 1."
    )


def test_rounding_is_not_read_out_as_a_number():
    assert "the longest, at 0, has" in sentence("bars", [-700, -5.7e-14, 700], [1, 2, 1])


def test_categories_and_dates_are_named_as_their_axis_names_them():
    towns = [Scale("town", {0: "Ayr", 1: "Ely"}), Scale("pay")]
    assert "the longest, at Ely, has pay −7" in sentence("bars", [0.1, 0.9], [2, -7], towns)
    assert "from 2020-01-01 to 2021-06-30" in sentence("points", DAYS, [1, 2])


def test_many_series_are_cut_short_and_empty_ones_are_passed_over():
    one = MarkSet("Fit", "line", AXES, [np.arange(2), np.arange(2)])
    assert chart_sentence([one] * 8).endswith("The table has 3 more series.")
    assert sentence("line", [], []) == ""


@pytest.mark.parametrize(
    ("titles", "name"),
    [(["a", "b", "c"], "Chart of c against a and b"), (["a", ""], "Chart of a"), ([""], "Chart")],
)
def test_a_name_is_made_of_the_titles_that_there_are(titles, name):
    assert chart_name(titles) == name
