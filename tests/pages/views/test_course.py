"""A course on every page, a carried θ, and Check."""

import json

import numpy as np
import pytest
import statsmodels.api as sm

from core import fit_linear
from core.checking import QUANTITIES
from core.families import LINEAR, LOGISTIC
from pages._ui.shell.detours import theta_code
from tests.pages.test_every_page import every_page
from tests.support.awkward_models import AWKWARD_MODELS
from tests.support.data import as_csv, example, mixed_frame
from tests.support.pages import (
    components,
    each_view,
    metrics,
    open_page,
    pick_data_set,
    rerun,
    widget,
    words,
)

ENGEL = example("engel")


def everything_on(app):
    labels = [each.label for kind in (app.text_input, app.selectbox, app.slider) for each in kind]
    drawn = [
        json.dumps(json.loads(each.proto.bytes), ensure_ascii=False)
        for each in app.get("bidi_component")
        if "script" not in each.proto.id
    ]
    formulas, helps = [each.value for each in app.latex], [each.proto.help for each in app.metric]
    return " ".join([words(app), *labels, *drawn, *formulas, *helps])


@pytest.mark.parametrize(
    "model",
    [
        {"example": "loans", "penalty": "ridge"},
        {"example": "breast_cancer", "logistic_view": "derivation"},
    ],
    ids=str,
)
def test_no_page_keeps_our_own_symbols_under_another_course(model):
    for page, app in every_page(model | {"course": "bishop", "optimiser": "momentum"}):
        said = everything_on(app)
        assert not any(each in said for each in ("⟦", "u27e6", "θ", "\\theta")), page


def test_a_users_own_symbols_are_left_alone():
    frame = mixed_frame()[[*"ay"]].set_axis(["θ m 𝜃𝑚ℎ𝛽", "𝑦"], axis=1)
    app = open_page("descent", upload=as_csv(frame), course="islr")
    assert "β₁ θ m 𝜃𝑚ℎ𝛽" in everything_on(app) and "J = RSS." in everything_on(app)
    app.session_state["choices"]["course"] = ["bishop"]
    assert "the variation in 𝑦" in words(rerun(app.switch_page("pages/fit.py")))


def test_the_course_goes_on_to_new_data_and_the_loss_is_stated():
    app = pick_data_set(open_page("fit", example="engel", course="ng"), "Loans")
    app.session_state["choices"] |= {"penalty": ["ridge"], "lambda": ["1"]}
    assert "minimises RSS/2m + (λ/2m)Σθ², on raw terms" in words(rerun(app))


def test_typed_steps_are_run_in_full_and_the_scaling_is_shown():
    app = open_page("descent", example="engel", course="ng", rate=0.1, steps=400)
    assert components(app, "player")[0]["steps"][-1] == 400
    slope = np.polyfit(ENGEL["Income"], ENGEL["Food spending"], 1)[0] * ENGEL["Income"].std()
    assert f"{slope:.8g} {ENGEL['Income'].mean():.6g} {ENGEL['Income'].std():.6g}" in words(app)


def test_a_carried_theta_is_marked_and_goes_with_its_model():
    design = fit_linear(ENGEL, "Food spending", ["Income"]).design
    code = theta_code(design, 7, design.working([10, 0.5]))
    app = open_page("predict", example="engel", theta=code, **{"at.Income": 1000})
    assert metrics(app) == {"Predicted Food spending": "510"} and "not the exact fit" in words(app)
    misses = ENGEL["Food spending"] - 10 - 0.5 * ENGEL["Income"]
    assert f"{np.sqrt(np.mean(misses**2)):.4g}" in words(
        rerun(app.switch_page("pages/residuals.py"))
    )
    app.session_state["choices"]["degree"] = ["2"]
    assert "the exact fit again" in words(rerun(app))


def test_a_slip_is_named_shown_and_left_again():
    theirs = sm.OLS(ENGEL["Food spending"], ENGEL["Income"]).fit().params.iloc[0]
    app = open_page("check", example="engel", answer=f"{theirs:.4f}")
    assert "comes out with no intercept" in words(app)
    assert f"{theirs:.6g}" in words(rerun(widget(app, "button", "See it").click()))
    assert (
        "intercept"
        not in rerun(widget(app, "button", "Back to my model").click()).session_state["choices"]
    )


@pytest.mark.parametrize("name", [*AWKWARD_MODELS, "logistic", "lasso"])
def test_check_withstands_it(name):
    more = {
        "logistic": {"example": "breast_cancer"},
        "lasso": {"example": "loans", "penalty": "lasso"},
    }
    family = LOGISTIC if name == "logistic" else LINEAR
    suited = [quantity for quantity, each in QUANTITIES.items() if each.suits(family)]
    views = [*({"quantity": each} for each in suited), {"check_view": "by_hand"}]
    for app in each_view("check", views, **(AWKWARD_MODELS | more)[name], answer="1.234"):
        assert "nan" not in words(app).split()


def test_poissons_ratio_is_named_and_shown_for_a_negative_binomial():
    visits = example("visits")
    x = sm.add_constant(visits["Chronic diseases"])
    theirs = np.exp(sm.Poisson(visits["Doctor visits"], x).fit(disp=0).params.iloc[1])
    app = open_page("check", example="visits", quantity="ratio", answer=f"{theirs:.6f}")
    assert "comes out with Poisson noise" in words(app)
    made = rerun(widget(app, "button", "See it").click()).session_state["choices"]
    assert made["family"] == ["poisson"]


def test_check_asks_which_class_a_probability_is_of():
    model = {"example": "penguins", "target": "Species", "features": "Bill length (mm)"}
    app = open_page("check", **model, quantity="confidence_interval", answer="0.987")
    assert widget(app, "selectbox", "Of").options == ["Adelie", "Chinstrap", "Gentoo"]
    assert "the answer here is 0." in words(app)


def test_going_back_undoes_the_slip_alone_even_from_a_reloaded_link():
    theirs = sm.OLS(ENGEL["Food spending"], ENGEL["Income"]).fit().params.iloc[0]
    app = open_page("check", example="engel", answer=f"{theirs:.4f}")
    link = rerun(widget(app, "button", "See it").click()).session_state["choices"]
    app = open_page("check", example="engel", **link, report_text="Mine")
    assert "Right, to" not in words(app)
    made = rerun(widget(app, "button", "Back to my model").click()).session_state["choices"]
    assert made == {"answer": [f"{theirs:.4f}"], "report_text": ["Mine"]}


def test_a_carried_theta_keeps_its_digits_at_a_high_degree():
    nile = example("nile")
    year, flow = nile.columns[:2]
    design = fit_linear(nile, flow, [year], degree=10).design
    exact = np.polynomial.Polynomial.fit(nile[year], nile[flow], 10)
    code = theta_code(design, 7, fit_linear(nile, flow, [year], degree=10).working)
    app = open_page("predict", example="nile", degree=10, theta=code, **{f"at.{year}": 1920})
    assert "not the exact fit" in words(app)
    assert f"{exact(1920):.4g}"[:3] in " ".join(map(str, metrics(app).values()))
