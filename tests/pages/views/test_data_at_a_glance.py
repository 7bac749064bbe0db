import numpy as np
import pandas as pd
import pytest

from core.design import cases_at_each_place
from tests.support.data import as_csv
from tests.support.pages import open_page, traces, words

TIED = pd.DataFrame({"x": [1, 1, 1, 1, 2, 3, 4], "y": [2, 2, 2, 2, 5, 2, 9], "n": [1] * 6 + [4]})
MODEL = {"target": "y", "features": ["x"]}


def points_of(app):
    return next(trace for trace in traces(app) if "customdata" in trace)


def test_cases_are_added_up_only_where_every_coordinate_agrees():
    x, y = [1, 1, 2, 1, np.nan], [5, 5, 5, 6, 5]
    assert [*cases_at_each_place(x, y)] == [2, 2, 1, 1, 1]
    assert [*cases_at_each_place(x, y, counts=[3, 4, 1, 0, 2])] == [7, 7, 1, 0, 2]


@pytest.mark.parametrize("page", ["data", "fit"])
def test_rows_that_coincide_are_larger_and_stay_where_they_are(page):
    points = points_of(open_page(page, as_csv(TIED), **MODEL))
    sizes = np.array(points["marker"]["size"])
    np.testing.assert_allclose(sizes / sizes[-1], [2, 2, 2, 2, 1, 1, 1])
    np.testing.assert_array_equal([points["x"], points["y"]], [TIED.x, TIED.y])
    assert "4 at this point" in points["hovertext"][0]


@pytest.mark.parametrize(
    "view", [{}, {"data_view": "explore", "explore": "pair", "explore_x": "x"}]
)
def test_a_counted_row_is_as_large_as_that_many_rows(view):
    app = open_page("data", as_csv(TIED), **MODEL, counts="n", **view)
    sizes = points_of(app)["marker"]["size"]
    assert sizes[-1] == sizes[0] > sizes[4]
    assert "A larger point stands for more rows" in words(app)


def test_the_table_is_rounded_until_every_digit_is_asked_for():
    def first_income(**choices):
        return open_page("data", example="engel", **choices).dataframe[0].value.at[0, "c0"]

    assert first_income() == "420.16"
    assert first_income(every_digit="true").startswith("420.1576508")


def test_summaries_keep_the_digits_in_which_values_differ():
    frame = pd.DataFrame({"x": [1000.0011, 1000.0022, 1000.0036], "y": [1 / 3, 2 / 3, 7]})
    said = words(open_page("data", as_csv(frame), **MODEL, data_view="explore", explore="columns"))
    assert "x 3 0 1,000.0023 0.001253 1,000.0011" in said and "y 3 0 2.667 3.756 0.3333" in said
