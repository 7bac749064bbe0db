import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge

from core import read_table
from core.tables.examples import examples
from core.wording import number
from tests.support.awkward_models import AWKWARD_MODELS, csv
from tests.support.pages import charts, each_view, open_page, rerun, traces, widget, words

VIEWS = ["paths", "fit", "budget"]


def button(app, start):
    return next(each for each in app.button if each.label.startswith(start))


@pytest.mark.parametrize(
    ("kind", "peer", "call"),
    [
        ("ridge", Ridge(16 * 0.5), "Ridge(alpha=8)"),
        ("lasso", Lasso(0.5, tol=1e-14, max_iter=10**7), "Lasso(alpha=0.5)"),
    ],
)
def test_coefficients_agree_with_the_scikit_learn_call_that_the_page_names(kind, peer, call):
    longley = examples()["longley"]
    frame = read_table(longley.path).frame
    x = frame[longley.features]
    peer.fit((x - x.mean()) / x.std(ddof=0), frame[longley.target])
    said = words(open_page("regularisation", example="longley", shrink=kind, strength=0.5))
    assert call in said
    assert [theta for theta in peer.coef_ if number(theta, 7) not in said] == []
    assert "p-values do not apply" in said


def test_it_opens_at_the_lowest_error_and_offers_the_cautious_choice():
    app = open_page("regularisation", example="longley")
    _, curve, lowest, cautious, _ = traces(app, 1)
    assert lowest["x"] == [curve["x"][np.argmin(curve["y"])]]
    assert f"At λ = {number(lowest['x'][0], 3)}," in words(app)
    app = rerun(button(app, "Within 1 SE").click())
    assert f"At λ = {number(cautious['x'][0], 3)}," in words(app)


def test_adopting_a_penalty_changes_nothing_else():
    app = open_page("regularisation", strength=0.25)
    assert len(traces(app)) == 1
    app = rerun(widget(app, "button", "Use this λ on every page").click())
    assert app.session_state["choices"] == {"penalty": ["ridge"], "lambda": ["0.25"]}
    assert "In use on every page" in [each.label for each in app.button]


def test_a_lone_slope_can_be_given_rivals_whose_penalty_stays_on_the_page():
    app = open_page("regularisation", more_terms="true")
    assert len(traces(app)) == 6
    assert widget(app, "button", "Use this λ on every page").disabled


@pytest.mark.parametrize("more_terms", [{}, {"more_terms": "true"}])
@pytest.mark.parametrize("example", ["engel", "loans"])
def test_every_view_names_the_same_minimum(example, more_terms):
    apps = [
        open_page("regularisation", example=example, shrink_view=view, **more_terms)
        for view in VIEWS
    ]
    assert len({button(app, "Lowest error").label for app in apps}) == 1
    assert "Budget" in [trace.get("name") for trace in traces(apps[-1])]


def test_a_charged_intercept_counts_among_the_effective_terms():
    engel = examples()["engel"]
    x = np.insert(read_table(engel.path).frame[engel.features].to_numpy(), 0, 1, axis=1)
    worth = np.trace(np.linalg.solve(x.T @ x + 1e9 * np.eye(2), x.T @ x))
    said = words(open_page("regularisation", example="engel", course="bishop", strength=1e9))
    assert f"2 terms (counting the intercept) to the worth of {number(worth, 2)};" in said


def test_it_follows_the_sidebar_again_after_one_of_its_buttons():
    app = open_page("regularisation", example="longley", penalty="ridge")
    rerun(button(app, "Within 1 SE").click())
    rerun(widget(app, "number_input", "Penalty λ").set_value(7.0))
    assert "At λ = 7," in words(app)


def test_on_separated_classes_it_starts_at_the_moderate_default():
    content = csv(x=np.r_[:10, 15:25], y=["no"] * 10 + ["yes"] * 10)
    app = open_page("regularisation", content, target="y", features="x")
    assert "At λ = 0.05," in words(app)
    assert "finds no best λ" in words(app)


def test_it_starts_from_the_penalty_in_the_sidebar():
    app = open_page("regularisation", penalty="lasso", **{"lambda": 1000})
    assert "At λ = 1,000, the lasso keeps 0 of 1 term" in words(app)


@pytest.mark.parametrize("view", VIEWS)
def test_more_terms_than_rows(view):
    app = open_page("regularisation", example="loans", degree=6, shrink="lasso", shrink_view=view)
    assert len(charts(app)) == 2
    assert "of 12 terms" in words(app)


@pytest.mark.parametrize("view", VIEWS)
def test_separated_classes_get_a_ridge_fit(view):
    content = csv(x=np.arange(12.5), y=["no"] * 6 + ["yes"] * 7)
    app = open_page("regularisation", content, target="y", features="x", shrink_view=view)
    assert "LogisticRegression(C=" in words(app)
    assert len(charts(app)) == 2


def test_the_paths_stay_when_validation_is_refused():
    app = open_page("regularisation", example="synthetic", size=5000, split="loo")
    assert "Use k-fold" in words(app)
    assert len(charts(app)) == 1


@pytest.mark.parametrize("name", AWKWARD_MODELS)
def test_awkward_models(name):
    kinds = zip(VIEWS, ["lasso", "ridge", "lasso"], strict=True)
    views = [{"shrink_view": view, "shrink": kind} for view, kind in kinds]
    for app in each_view("regularisation", views, **AWKWARD_MODELS[name]):
        assert not app.error
        assert "At λ =" in words(app) or "has nothing else" in words(app)


def test_the_cautious_lasso_is_adopted_for_every_page():
    app = open_page("regularisation", example="longley", shrink="lasso")
    rerun(button(rerun(button(app, "Within 1 SE").click()), "Use this λ on every page").click())
    assert "A lasso penalty with λ = 22.7" in words(rerun(app.switch_page("pages/fit.py")))
