import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from core import InputError, Log, fit_linear
from core.explain.predictions import predict_rows
from tests.support.data import example, mixed_frame


def test_a_log_target_comes_back_in_its_own_units():
    frame, new = mixed_frame(), mixed_frame(1, 4)
    oracle = smf.ols("np.log(y) ~ a", frame).fit().get_prediction(new).summary_frame()
    ours = predict_rows(fit_linear(frame, "y", ["a"], log_target=True), new)
    np.testing.assert_allclose(ours.drop(columns="note"), np.exp(oracle.drop(columns="mean_se")))


def test_each_row_that_cannot_be_predicted_says_why_and_the_others_still_are():
    frame = mixed_frame()
    fit = fit_linear(frame, "y", [*"ag"], forms={"a": Log()})
    new = pd.DataFrame({"g": [" TOP", "vast", "mid", "low", "low"], "a": [5, 5, np.nan, -1, 50]})
    table = predict_rows(fit, new)
    expected = (
        smf.ols("y ~ np.log(a) + g", frame)
        .fit()
        .predict(pd.DataFrame({"a": [5, 50], "g": ["top", "low"]}))
    )
    np.testing.assert_allclose(table["prediction"], [expected[0], *[np.nan] * 3, expected[1]])
    said = ["", "never seen vast in g", "a is missing", "above zero", "Extrapolation"]
    assert all(words in note for words, note in zip(said, table["note"], strict=True))
    assert table["note"][0] == ""


def test_an_unusual_combination_is_extrapolation_and_no_training_row_is():
    loans = example("loans")
    fit = fit_linear(loans, "Loan Limit", ["Age", "Monthly Income"])
    assert set(predict_rows(fit, loans)["note"]) == {""}
    young_and_rich = pd.DataFrame({"Age": [25], "Monthly Income": [12000]})
    assert "combination" in predict_rows(fit, young_and_rich)["note"][0]


def test_a_missing_column_is_named():
    with pytest.raises(InputError, match="no column b or g"):
        predict_rows(fit_linear(mixed_frame(), "y", [*"abg"]), pd.DataFrame({"a": [1]}))


def test_a_combination_that_the_data_never_shows_gets_no_number():
    frame = mixed_frame().query("g != 'mid' or h == 'no'")
    fit = fit_linear(frame, "y", [*"gh"], interactions=[("g", "h")])
    new = pd.DataFrame({"g": ["mid", "mid"], "h": ["yes", "no"]})
    expected = [np.nan, frame.y[frame.g == "mid"].mean()]
    np.testing.assert_allclose(fit.predict(new), expected)
    np.testing.assert_allclose(predict_rows(fit, new)["prediction"], expected)


def test_breaking_the_relation_of_a_column_that_was_left_out_is_flagged():
    fit = fit_linear(mixed_frame().eval("twin = 2 * a"), "y", ["a", "twin"])
    kept, broken = predict_rows(fit, pd.DataFrame({"a": [4, 4], "twin": [8, 12]}))["note"]
    assert (kept, broken.split(",")[0]) == ("", "Extrapolation: twin is ignored")
