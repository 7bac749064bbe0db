"""The kind of errors, a cure and an answer about the rows each reach the numbers on Fit."""

import pandas as pd
import statsmodels.api as sm

from tests.support.data import as_csv, example
from tests.support.pages import metrics, open_page, rerun, widget, words

ENGEL = example("engel")
X = sm.add_constant(ENGEL["Income"])


def interval(found):
    return "{:.4f} to {:.4f}".format(*found.conf_int().iloc[1])


def test_the_kind_of_errors_follows_the_sidebar_and_goes_into_the_link():
    model, app = sm.OLS(ENGEL["Food spending"], X), open_page("fit", example="engel")
    assert interval(model.fit(cov_type="HC3", use_t=True)) in words(app)
    assert interval(model.fit()) in words(app)
    rerun(widget(app, "selectbox", "Standard errors").select("hc1"))
    link = rerun(app.switch_page("pages/residuals.py")).query_params
    assert interval(model.fit(cov_type="HC1", use_t=True)) in words(open_page("fit", **link))


def test_a_cure_gives_the_weighted_interval_and_undo_takes_it_out_of_the_link():
    app = rerun(open_page("residuals", example="engel").button("apply weights").click())
    weighted = sm.WLS(ENGEL["Food spending"], X, ENGEL["Income"] ** -2).fit()
    assert interval(weighted) in words(rerun(app.switch_page("pages/fit.py")))
    assert [*rerun(app.button("undo").click()).query_params] == ["example"]


def test_a_table_of_frequencies_is_counted_after_one_click():
    died = [1, 4, 9, 13, 18, 20]
    rows = [(dose, y, n if y else 20 - n) for dose, n in enumerate(died) for y in (1, 0)]
    frame = pd.DataFrame(rows, columns=["dose", "died", "count"])
    app = rerun(widget(open_page("fit", as_csv(frame)), "button", "Yes, count them").click())
    family = sm.families.Binomial()
    theirs = sm.GLM(frame.died, sm.add_constant(frame.dose), family, freq_weights=frame["count"])
    assert f"{theirs.fit().params['dose']:.6g}" in words(app)
    assert metrics(app)["Rows used"] == "120"


def test_rows_that_miss_alike_are_asked_about():
    app = open_page("fit", as_csv(example("nile").set_axis([*"xy"], axis=1)))
    assert "use AR(1) errors" in words(rerun(widget(app, "button", "Yes, in time order").click()))
    assert "misses come in runs" in words(rerun(app.switch_page("pages/residuals.py")))
