"""What the Data page's steps, test file, sorting and simulation do to the other pages."""

import numpy as np
import pandas as pd
import pytest

from core.steps import Cut, Fill, Keep, Merge, Rename, step_code
from tests.support.data import as_csv
from tests.support.pages import metrics, open_page, rerun, widget, words

X = np.arange(20.0)
LINE = pd.DataFrame({"x": X, "y": 1 + 2 * X + np.sin(X), "kind": [*"abcd"] * 5})
GAPS = LINE.assign(y=LINE["y"].where(X % 4 != 3))
MODEL = {"target": "y", "features": "x"}


def press(app, label):
    return rerun(widget(app, "button", label).click())


def test_a_filled_target_is_fitted_as_if_it_were_missing():
    app = open_page("fit", as_csv(GAPS), step=step_code(Fill("y", "mean(y)")), **MODEL)
    assert metrics(app)["Rows used"] == "15" and "neither fitted nor scored" in words(app)
    assert float(metrics(app)["R²"]) == pytest.approx(GAPS["x"].corr(GAPS["y"]) ** 2, abs=1e-3)


def test_a_yes_or_no_target_filled_with_its_mean_is_still_yes_or_no():
    frame = GAPS.assign(y=(np.sin(X) > 0) + 0 * GAPS["y"])
    app = open_page("fit", as_csv(frame), step=step_code(Fill("y", "mean(y)")), **MODEL)
    assert "probability that y is 1" in words(app)


@pytest.mark.parametrize(
    ("step", "column", "level"),
    [
        (Cut("x", "band", edges=(5, 12)), "band", "12 or more"),
        (Merge("kind", "Other", ("c", "d")), "kind", "Other"),
        (Rename("kind", "sort"), "sort", "c"),
        (Keep('kind != "a"'), "kind", "d"),
    ],
)
def test_a_baseline_is_chosen_among_the_levels_after_the_steps(step, column, level):
    app = open_page("data", as_csv(LINE), step=step_code(step), target="y", features=column)
    app.session_state["choices"]["column"] = [column]
    app.session_state["data tabs"] = "Columns"
    menu = widget(rerun(app), "selectbox", "Baseline level")
    assert ("a" in menu.options) == isinstance(step, Merge | Rename)
    app.session_state["data tabs"] = "Columns"
    rerun(menu.set_value(level))
    said = words(rerun(app.switch_page("pages/fit.py")))
    assert f"{column} = {level}" not in said and f"{column} = {menu.options[0]}" in said


def test_a_question_about_the_test_file_is_answered_on_the_page():
    app = open_page("data", as_csv(LINE), data_view="test", test="file", **MODEL)
    more = b"x,y,kind\n2,5,a\n4,9,b\n-999,8,a\n7,16,c\n9,18,d\n"
    rerun(app.main.file_uploader[0].set_value(("more.csv", more, "text/csv")))
    assert "Test file more.csv: In x, −999" in words(rerun(app.switch_page("pages/fit.py")))
    press(app, "It means missing")
    assert "Is it a code?" not in words(app) and "1 test row could not be scored" in words(app)


def test_rows_sort_by_value():
    content = b"x;y\n20;1,5\n100;2\n-3;4\n;1\n9,5;3\n-12;7\n"
    app = open_page("data", content, sort_by="x", sort_down="true")
    assert [*app.dataframe[0].value["row"]] == [2, 1, 5, 3, 6, 4]


@pytest.mark.parametrize(
    ("kind", "label", "value"),
    [
        ("text_input", "The truth: the mean of y, or its log-odds", "y = 1 + x²"),
        ("number_input", "Seed", 7),
    ],
)
def test_a_new_simulation_starts_without_the_old_edits(kind, label, value):
    app = press(open_page("data", example="engel", data_view="simulate"), "Simulate")
    app.session_state["choices"]["edits"] = ['{"cells":[[0,"y","500"]],"excluded_rows":[1]}']
    assert "1 row excluded" in words(press(rerun(app), "Simulate"))
    widget(app.main, kind, label).set_value(value)
    assert "edits" not in press(app, "Simulate").session_state["choices"]
