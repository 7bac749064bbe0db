"""Honest intervals, cures and counts, as a user meets them."""

import re

import pandas as pd
import statsmodels.api as sm
from playwright.sync_api import expect

from tests.support.data import as_csv, example

ENGEL = example("engel")
X = sm.add_constant(ENGEL["Income"])


def interval(found):
    return "{:.4f} to {:.4f}".format(*found.conf_int().iloc[1])


def test_the_kind_of_errors_follows_the_sidebar_and_outlasts_a_reload(app):
    model = sm.OLS(ENGEL["Food spending"], X)
    expect(app.open("/fit?example=engel").main).to_contain_text(
        interval(model.fit(cov_type="HC3", use_t=True))
    )
    expect(app.main).to_contain_text(interval(model.fit()))
    with app.popover("Errors & weights"):
        app.choose("Standard errors", "For uneven spread (HC1)")
    app.go_to("Residuals").reload().go_to("Fit")
    expect(app.main).to_contain_text(interval(model.fit(cov_type="HC1", use_t=True)))


def test_a_cure_is_applied_and_undone_in_one_click(app):
    app.open("/residuals?example=engel").main.locator(".st-key-captioned_cure_weights").get_by_role(
        "button", name="Use this"
    ).click()
    expect(app.main).to_contain_text("Done: Weight by 1 / Income².")
    weighted = sm.WLS(ENGEL["Food spending"], X, ENGEL["Income"] ** -2).fit()
    expect(app.settle().go_to("Fit").main).to_contain_text(interval(weighted))
    app.page.get_by_role("button", name="Undo “Weight by").click()
    expect(app.page).to_have_url(re.compile(r"\?example=engel$"))


def test_a_table_of_frequencies_is_counted_after_one_click(app):
    died = [1, 4, 9, 13, 18, 20]
    rows = [(dose, y, n if y else 20 - n) for dose, n in enumerate(died) for y in (1, 0)]
    frame = pd.DataFrame(rows, columns=["dose", "died", "count"])
    app.open("/fit").upload("a.csv", as_csv(frame)).press("Yes, count them")
    family = sm.families.Binomial()
    theirs = sm.GLM(frame.died, sm.add_constant(frame.dose), family, freq_weights=frame["count"])
    expect(app.main).to_contain_text(f"{theirs.fit().params['dose']:.6g}")
    expect(app.metric("Rows used")).to_have_text("120")


def test_rows_that_miss_alike_are_asked_about(app):
    app.open("/fit").upload("a.csv", as_csv(example("nile").set_axis([*"xy"], axis=1)))
    yes, no = (app.main.get_by_role("button", name=name) for name in ("Yes, in", "No, only"))
    assert yes.bounding_box()["y"] == no.bounding_box()["y"]
    expect(app.press("Yes, in time order").main).to_contain_text("use AR(1) errors")
    expect(app.go_to("Residuals").main).to_contain_text("misses come in runs")


def test_breaking_an_assumption_shows_on_one_screen_and_in_the_link(app):
    app.open("/sampling").click("Many samples")
    verdict = app.main.get_by_text("intervals cover the true slope")
    expect(verdict).to_contain_text("within chance of the 95% promised")
    app.choose("Assumption to break", "Correlated errors")
    expect(verdict).to_contain_text("short of the 95% promised")
    expect(verdict).to_be_in_viewport(ratio=1)
    said = verdict.inner_text()
    app.page.reload()
    expect(verdict).to_have_text(said)
    app.settle().click("Break each assumption in turn")
    expect(app.main.locator("table tbody tr")).to_have_count(6)
