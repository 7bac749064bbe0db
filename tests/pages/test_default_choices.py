"""What the app chooses unasked: counts, the power of weights, and the errors of a course."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from core.tables import examples
from core.wording import number
from tests.support.data import as_csv
from tests.support.pages import metrics, open_page, rerun, widget, words

ENGEL = pd.read_csv(examples()["engel"].path).set_axis(["x", "y"], axis=1)
TEXTBOOK, ROBUST = (smf.ols("y ~ x", ENGEL).fit(cov_type=kind) for kind in ("nonrobust", "HC3"))
CELLS = b"""smoker,ill,Frequency,Percent
no,no,131,45.8
no,yes,22,7.69
yes,no,63,22.03
yes,yes,70,24.48"""
PAIRS = pd.DataFrame({"x": range(1, 7), "y": [-1, 1, 9, 9, 10, 13], "freq": [11, 10, 11, 3, 9, 8]})


def press(app, label):
    return rerun(widget(app, "button", label).click())


def test_a_table_of_frequencies_beside_percentages_is_counted():
    app = open_page("fit", upload=CELLS)
    assert number(np.log(70 * 131 / (63 * 22)), 6) in words(app) and "286" in words(app)


@pytest.mark.parametrize("name", ["freq", "f"])
def test_pairs_with_frequencies_are_counted_at_once_or_after_one_question(name):
    app = open_page("fit", upload=as_csv(PAIRS.rename(columns={"freq": name})))
    app = press(app, "Yes, count them") if name == "f" else app
    slope = smf.ols("y ~ x", PAIRS.loc[PAIRS.index.repeat(PAIRS.freq)]).fit().params["x"]
    assert number(slope, 6) in words(app)


def test_an_error_bar_weights_by_one_over_its_square():
    frame = PAIRS[["x", "y"]].assign(sd=[0.5, 1.5, 4.0, 0.7, 2.0, 1.1])
    app = open_page("fit", upload=as_csv(frame), weights="sd")
    assert widget(app, "number_input", "To the power").value == -2
    assert number(smf.wls("y ~ x", frame, weights=frame.sd**-2).fit().params["x"], 6) in words(app)


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_a_typed_lambda_of_zero_is_the_plain_fit(penalty):
    app = open_page("fit", example="engel", penalty=penalty)
    app = rerun(widget(app, "number_input", "Penalty λ").set_value(0.0))
    assert widget(app, "number_input", "Penalty λ").value == 0
    assert number(TEXTBOOK.params["x"], 6) in words(app) and "With λ = 0" in words(app)


def test_a_course_brings_the_textbooks_interval_and_one_click_the_robust_one():
    link = {"example": "engel", "at.Income": 1000}
    limits = TEXTBOOK.get_prediction(pd.DataFrame({"x": [1000]})).summary_frame().iloc[0]
    app = open_page("predict", **link, course="islr")
    assert number(limits["obs_ci_lower"], 5) in str(metrics(app))
    assert "HC3" not in "".join(
        each.value for each in open_page("report", **link, course="islr").code
    )
    assert "HC3" in "".join(each.value for each in open_page("report", **link).code)
    app = press(app, "Use robust errors")
    assert metrics(app) == metrics(open_page("predict", **link))


def test_kept_models_follow_the_course():
    app = press(open_page("fit", example="engel"), "Keep this model")
    app.session_state["choices"]["degree"] = ["2"]
    assert number(ROBUST.bse["x"], 3) in words(rerun(app.switch_page("pages/compare.py")))
    app.session_state["choices"]["course"] = ["ng"]
    said = words(rerun(app))
    assert number(TEXTBOOK.bse["x"], 3) in said and "HC3" not in said


def test_a_far_answer_with_few_digits_is_wrong():
    app = open_page("check", example="loans", check_term="Age", answer="-500")
    assert "That is wrong" in words(app)


def test_a_wide_upload_offers_the_search():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 8))).add_prefix("v")
    app = open_page("fit", upload=as_csv(frame.assign(y=frame.v7 + frame.v0 / 100)))
    assert "v7" not in widget(app, "multiselect", "Features").value
    assert "exact at size 2: v0 and v7" in words(press(app, "Search for features"))


def test_the_note_under_the_fit_says_what_robust_errors_do_without_their_name():
    notes = " ".join(each.value for each in open_page("fit", example="engel").info)
    assert "let each row have its own spread" in notes and "HC3" not in notes
