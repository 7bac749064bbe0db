import numpy as np
import pytest
from numpy.polynomial import Polynomial

from core import read_table
from core.tables.examples import examples
from core.wording import number
from tests.support.awkward_models import AWKWARD_MODELS, csv
from tests.support.curves import curve_frame
from tests.support.data import as_csv
from tests.support.pages import (
    charts,
    each_view,
    open_page,
    plain,
    rerun,
    traces,
    widget,
    words,
)


def named(app, chart, name):
    return next(
        trace for trace in traces(app, chart) if trace.get("name", "").split(":")[0] == name
    )


def test_leave_one_out_errors_are_those_of_refitting():
    frame = read_table(examples()["nile"].path).frame
    x, y = frame["Year"].to_numpy(float), frame["Flow"].to_numpy(float)
    app = open_page("basis", example="nile", split="loo", time="(none)")
    for degree in (1, 2, 5):
        others = [
            Polynomial.fit(np.delete(x, at), np.delete(y, at), degree)(x[at]) for at in range(100)
        ]
        error = np.mean((y - others) ** 2)
        assert named(app, 1, "Validation")["y"][degree - 1] == pytest.approx(error)
        assert f"{error:,.0f}" in words(app)


def adoptions(app):
    """The buttons that adopt a form, each with whether it is the one advised."""
    return {b.label: b.proto.type == "primary" for b in app.button if b.label.startswith("Use")}


def test_a_slight_gain_does_not_earn_a_high_degree():
    app = open_page("basis", as_csv(curve_frame("rippled bend", rows=400)))
    errors = named(app, 1, "Validation")["y"]
    assert errors.argmin() + 1 > 4
    assert named(app, 1, "Advised")["x"] == [2]
    assert f"Your model (straight line) has {errors[0]:.4g}" in words(app)
    app = rerun(widget(app, "button", "Use degree 2").click())
    assert "is your model (degree 2)" in words(app)
    assert adoptions(app) == {}
    assert "x²" in words(rerun(app.switch_page("pages/fit.py")))


def test_nothing_is_advised_over_a_model_that_does_better():
    frame = curve_frame("log")
    app = open_page("basis", as_csv(frame), split="loo", **{"form.x": "log"})
    x, y = np.log(frame.x.to_numpy()), frame.y.to_numpy()
    others = [Polynomial.fit(np.delete(x, at), np.delete(y, at), 1)(x[at]) for at in range(200)]
    error = np.mean((y - others) ** 2)
    assert f"least for your model (logarithm): {error:.4g} ±" in words(app)
    assert named(app, 1, "Your model")["y"][0] == pytest.approx(error)
    assert adoptions(app) == {"Use degree 3": False}


def test_side_by_side_the_true_form_is_advised_and_adopted_in_one_click():
    app = open_page("basis", as_csv(curve_frame("log")))
    app = rerun(widget(app, "segmented_control", "View").set_value("compare"))
    assert len(charts(app)) == words(app).count(" ± ") - 2 == 8
    app = rerun(widget(app, "button", "Use ★").click())
    assert "Yours: keep" in words(app)
    assert "log(x)" in words(rerun(app.switch_page("pages/fit.py")))


def test_on_the_sine_a_basis_is_shown_and_the_model_left_alone():
    app = open_page("basis", sine="true", basis_view="compare")
    app = rerun(app.button(key="adopt form 3").click())
    assert widget(app, "selectbox", "Basis").value == "spline"
    assert not any(name.startswith("form.") for name in app.session_state["choices"])


def test_degree_nine_passes_through_ten_points():
    app = open_page("basis", sine="true", sine_rows=10, flexibility=9)
    assert "passes through every point" in words(app)
    assert named(app, 1, "Training")["y"][-1] == 0


@pytest.mark.parametrize("basis", ["polynomial", "gaussian", "sigmoid", "spline", "fourier"])
def test_the_weighted_shapes_add_up_to_the_fit(basis):
    app = open_page("basis", example="penguins", basis=basis, flexibility=4)
    weighted = np.sum([trace["y"] for trace in traces(app, 3)], axis=0)
    assert np.ptp(traces(app, 0)[-1]["y"] - weighted) < 1e-8
    assert "holds Species at Adelie" in words(app)


def test_flexibility_trades_bias_for_variance():
    app = open_page("basis", basis_view="refits")
    bias, variance = named(app, 1, "Bias²")["y"], named(app, 1, "Variance")["y"]
    assert bias[0] > 20 * bias[2]
    assert np.all(np.diff(variance) > 0)
    assert "not the sidebar’s data" in words(app)


def ridge_variance(degree, strength):
    """σ² times the mean squared weight that a point of the curve gives to the 20 rows."""
    x, grid = (np.vander(np.linspace(0, 1, count), int(degree) + 1) for count in (20, 161))
    smoother = grid @ np.linalg.solve(x.T @ x + strength * np.eye(x.shape[1]), x.T)
    return 0.09 * np.mean(np.sum(smoother**2, axis=1))


def test_bias_and_variance_honours_the_sidebars_ridge_and_sweeps_it():
    link = {"course": "bishop", "penalty": "ridge", "lambda": 0.02, "basis_view": "refits"}
    app = open_page("basis", **link, basis="polynomial", flexibility=9)
    assert "With ridge at λ = 0.02," in words(app)
    curve = named(app, 1, "Variance")
    assert curve["y"] == pytest.approx([ridge_variance(9, each) for each in curve["x"]], rel=0.2)
    app = rerun(widget(app, "segmented_control", "Sweep").set_value("size"))
    curve = named(app, 1, "Variance")
    assert curve["y"] == pytest.approx([ridge_variance(each, 0.02) for each in curve["x"]], rel=0.2)


def test_a_sweep_of_the_penalty_opens_at_its_best():
    app = open_page("basis", basis_view="refits", sweep="penalty")
    total, (best,) = named(app, 1, "Total"), named(app, 1, "Best")["x"]
    assert total["x"][0] < best < total["x"][-1]
    assert f"With ridge at λ = {number(best, 3)}," in words(app)


def test_a_typed_period_is_compared_and_outlasts_every_view():
    x = np.arange(60.0)
    content = csv(x=x, y=np.sin(2 * np.pi * x / 7) + 0.1 * np.cos(x**2))
    app = open_page("basis", content, target="y", features="x", basis="fourier")
    rerun(widget(app, "number_input", "Period").set_value(7.0))
    for view, period in {"refits": 1, "parts": 7, "compare": 7}.items():
        app = rerun(widget(app, "segmented_control", "View").set_value(view))
        assert widget(app, "number_input", "Period").value == period
    app = rerun(app.button(key="adopt form 2").click())
    assert widget(app, "number_input", "Period").value == 7
    app = rerun(widget(app, "button", "Use ★").click())
    assert app.session_state["choices"]["form.x"] == ["fourier:1:7:1"]


def test_a_logistic_model_is_judged_by_log_loss():
    app = open_page("basis", example="breast_cancer")
    assert named(app, 1, "Training")["y"][0] == pytest.approx(291.1233 / 2 / 569)
    assert "Log-loss" in words(app)


@pytest.mark.parametrize("penalty", ["none", "ridge"])
def test_separated_classes_need_the_penalty(penalty):
    content = csv(x=np.arange(12.5), y=["no"] * 6 + ["yes"] * 7)
    app = open_page("basis", content, target="y", features="x", penalty=penalty)
    assert any("splits the two outcomes" in plain(each.value) for each in app.warning) == (
        penalty == "none"
    )
    assert len(charts(app)) == (1 if penalty == "none" else 4)


@pytest.mark.parametrize("name", AWKWARD_MODELS)
def test_awkward_models(name):
    views = [{"basis": basis} for basis in ("polynomial", "spline", "fourier")]
    for app in each_view("basis", [*views, {"basis_view": "compare"}], **AWKWARD_MODELS[name]):
        assert not app.error
        assert charts(app) or "this model has none" in words(app)
    assert "Yours" in words(app) or "this model has none" in words(app)


def test_the_root_that_is_advised_for_engel_goes_to_fit():
    app = open_page("basis", example="engel", basis_view="compare")
    rerun(widget(app, "button", "Use ★").click())
    assert "√(Income)" in words(rerun(app.switch_page("pages/fit.py")))


def test_the_split_goes_into_the_link():
    app = open_page("basis", example="nile")
    (split,) = (each for each in app.segmented_control if "Last rows" in each.options)
    link = rerun(split.set_value("ordered")).query_params
    assert "By holding out the last 25% of the rows" in words(open_page("basis", **link))
