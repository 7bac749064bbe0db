import numpy as np
import pytest

from core import fit_bayesian, fit_linear, read_table
from core.tables.examples import examples
from core.wording import decimals, number
from tests.support.awkward_models import AWKWARD_MODELS, csv
from tests.support.pages import charts, each_view, open_page, rerun, traces, widget, words

BISHOP = {"prior_on": "raw", "prior_precision": 2, "noise_precision": 25}
POINTS = {"upload": csv(x=[0.9, -0.6, 0.2], y=[0.1, -0.7, -0.25]), "target": "y", "features": "x"}


def names(app, chart):
    return [trace["name"] for trace in traces(app, chart) if trace["showlegend"]]


def test_from_the_prior_to_the_first_point():
    app = open_page("bayes", **POINTS, **BISHOP, in_order="true", revealed=0)
    assert "(Intercept) 0.5 0 x 0 0.5" in words(app)
    assert names(app, 1) == ["Prior"]
    app = rerun(widget(app, "button", "Next row").click())
    assert "(Intercept) 0.05291 0.4852 x 0.04762 0.5345" in words(app)
    assert "(Intercept) 0.2354 −0.2381 x −0.2381 0.2857" in words(app)
    assert names(app, 1) == ["Prior", "Likelihood", "Posterior"]


def test_all_rows_narrow_the_coefficients_band_but_not_the_noise():
    def widths(app):
        inner, outer = (np.abs(band["y"] - band["y"][::-1]) / 2 for band in traces(app)[:2])
        return inner.mean(), np.sqrt((inner + 2 * outer) ** 2 - inner**2).mean()

    app = open_page("bayes")
    few, everything = widths(app), widths(rerun(widget(app, "button", "All rows").click()))
    assert everything[0] < few[0] / 5
    assert everything[1] == pytest.approx(few[1])


def test_intervals_stand_beside_least_squares_and_ridge_repeats_the_mean():
    frame = read_table(examples()["loans"].path).frame
    model = frame, "Loan Limit", ["Age", "Monthly Income"]
    mean, exact = fit_bayesian(*model).mean["Age"], fit_linear(*model).coefficients.loc["Age"]
    said = words(open_page("bayes", example="loans", bayes_view="intervals"))
    assert f"Age {number(mean, 6)} {number(mean, 6)} " in said
    assert f"{number(exact['lower'])} to {number(exact['upper'])}" in said


def test_with_more_terms_than_rows_only_least_squares_gives_up():
    app = open_page("bayes", example="loans", degree=4, bayes_view="intervals")
    assert "Least squares has no answer here" in words(app)
    assert names(app, 0) == ["95% credible"]


def test_a_flat_prior_gives_least_squares():
    frame = read_table(examples()["engel"].path).frame
    slope = number(fit_linear(frame, "Food spending", ["Income"]).estimates[1], 6)
    said = words(open_page("bayes", prior_precision=0, errors="classical"))
    assert "the prior is flat" in said
    assert said.count(slope) == 2


def test_evidence_by_degree():
    frame = read_table(examples()["nile"].path).frame
    said = words(open_page("bayes", example="nile", bayes_view="evidence"))
    for degree in (1, 4):
        evidence = fit_bayesian(frame, "Flow", ["Year"], degree).log_evidence
        assert f"{degree} {degree + 1} {decimals(evidence, 3)}" in said


def test_a_logistic_model_is_led_elsewhere():
    app = open_page("bayes", example="breast_cancer")
    assert "no logistic counterpart" in words(app)
    assert len(charts(rerun(widget(app, "toggle", "Noisy sine").set_value(True)))) == 2


@pytest.mark.parametrize("name", AWKWARD_MODELS)
def test_awkward_models(name):
    views = [{"revealed": 0}, {"revealed": 1, "zoom_posterior": "true"}, {"prior_on": "raw"}]
    views += [{"bayes_view": view} for view in ("intervals", "evidence")]
    for app in each_view("bayes", views, **AWKWARD_MODELS[name]):
        assert not app.error
        assert charts(app)


def test_rows_are_revealed_from_the_start_and_a_link_says_how_many():
    app = open_page("bayes", example="loans")
    rerun(widget(app, "button", "Start again").click())
    assert "With no rows the posterior is the prior" in words(app)
    assert "After 1 row," in words(rerun(widget(app, "button", "Next row").click()))
    assert "After 2 rows," in words(open_page("bayes", example="loans", revealed=2))


def test_on_the_sine_a_precision_is_set_by_hand_and_handed_back_to_the_evidence():
    app = open_page("bayes", example="engel", sine="true")
    rerun(widget(app, "number_input", "Prior precision α").set_value(0.005))
    assert "α = 0.005, set by hand" in words(app)
    rerun(widget(app, "number_input", "Prior precision α").set_value(None))
    assert "set by hand" not in words(app)
