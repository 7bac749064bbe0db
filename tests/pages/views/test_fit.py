import numpy as np
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from core.models.methods import all_solvers
from core.steps import Derive, step_code
from tests.support.data import CASES, as_csv, example, mixed_frame
from tests.support.pages import charts, components, metrics, open_page, rerun, traces, widget, words

MIXED = mixed_frame()


def test_loans():
    app = open_page("fit", example="loans")
    expected = {
        "R²": "0.9664",
        "Adjusted R²": "0.9328",
        "Residual std. error": "6,770",
        "F": "28.78",
    }
    assert expected.items() <= metrics(app).items()
    assert r"{62005.07} - {3759.67 \cdot \text{Age}} + {14.6982 \cdot" in words(app)


@pytest.mark.parametrize("solver", all_solvers())
def test_every_solver_can_be_chosen(solver):
    app = rerun(widget(open_page("fit", example="loans"), "selectbox", "Solver").set_value(solver))
    assert metrics(app)["R²"] == "0.9664"
    assert not app.warning


def test_a_solver_that_falls_short_is_not_shown_as_the_fit():
    app = open_page("fit", example="nile", degree=7, solver="normal")
    assert "exact fit, not that solver’s result" in words(app)
    assert metrics(app) == metrics(open_page("fit", example="nile", degree=7))


@pytest.mark.parametrize(
    ("features", "kinds"),
    [
        (["a"], ["scatter"] * 3),
        (["a", "g"], ["scatter"] * 9),
        (["a", "b"], ["surface", "scatter3d", "scatter3d"]),
        (["a", "b", "c"], ["scatter"] * 2),
    ],
)
def test_the_picture_suits_the_model(features, kinds):
    app = open_page(
        "fit", fit_view="whole", upload=as_csv(mixed_frame()), target="y", features=features
    )
    assert [trace["type"] for trace in traces(app)] == kinds


def test_a_large_table_draws_a_labelled_sample_and_counts_every_row():
    app = open_page("fit", example="synthetic", size=20_000)
    assert "sample of 5,000 of 20,000 rows" in words(app)
    assert metrics(app)["Rows used"] == "20,000"


def test_terms_are_built_in_the_sidebar():
    frame = mixed_frame()
    app = open_page("fit", upload=as_csv(frame[[*"abcy"]]))
    rerun(widget(app, "selectbox", "Form of a").set_value("log"))
    rerun(widget(app, "selectbox", "Form of c").set_value("power"))
    rerun(widget(app, "number_input", "Its exponent").set_value(3.0))
    rerun(widget(app, "multiselect", "Interactions").set_value([("a", "b")]))
    rerun(widget(app, "toggle", "Log of the target").set_value(True))
    oracle = smf.ols("np.log(y) ~ np.log(a) * b + I(c**3)", frame).fit()
    assert metrics(app)["R²"] == f"{oracle.rsquared:.4f}"


def test_making_a_feature_the_target_takes_it_out_of_the_features():
    app = open_page("fit", example="loans", features=["Age", "Monthly Income"])
    rerun(widget(app, "selectbox", "Target").set_value("Age"))
    loans = example("loans")
    assert metrics(app)["R²"] == f"{loans['Age'].corr(loans['Monthly Income']) ** 2:.4f}"


def test_a_log_target_is_not_said_to_miss_in_the_targets_units():
    app = open_page("fit", example="engel", log_target="true")
    (spread,) = (metric for metric in app.metric if "error" in metric.label)
    assert "log of the target" in spread.help
    assert f"a factor of {np.exp(float(metrics(app)['Residual std. error'])):.3g} " in words(app)


def test_a_tiny_coefficient_is_not_shown_as_zero():
    content = (CASES / "models/trillions-beside-fractions.csv").read_bytes()
    assert "e−14" in words(open_page("fit", upload=content))


def test_the_solver_comparison():
    app = open_page("fit", example="nile", degree=3)
    app.session_state["solver comparison"] = True
    said = words(rerun(app))
    assert all(solver.title in said for solver in all_solvers().values())
    assert "condition number" in said


def test_fit_opens_on_the_curve_that_a_made_square_gives():
    step = step_code(Derive("sq", "a^2"))
    app = open_page("fit", as_csv(MIXED), target="y", features=["a", "sq"], step=step)
    curve, theirs = traces(app)[-1], smf.ols("y ~ a + I(a**2)", MIXED).fit()
    np.testing.assert_allclose(curve["y"], np.polyval(theirs.params[::-1], curve["x"]))
    assert "of sq goes" not in words(app)


def test_the_search_is_offered_nothing_made_from_the_target():
    step = step_code(Derive("leak", "y^0.5"))
    app = open_page("compare", as_csv(MIXED), target="y", features="a", step=step, compare="select")
    assert "leak" not in widget(app, "multiselect", "Features to choose among").options


def test_counts_hide_no_unscored_test_row_and_may_be_zero_there():
    is_held = MIXED.index >= 70
    model = {"target": "y", "features": "a", "counts": "n", "test": "last", "test_last": 10}
    gappy = MIXED.assign(n=3, a=MIXED.a.where(MIXED.index < 78))
    assert "6 test rows could not be scored" in words(open_page("fit", as_csv(gappy), **model))
    empty = MIXED.assign(n=np.where(is_held, 0, 3))
    assert "The model explains" in words(open_page("fit", as_csv(empty), **model))


def test_fit_leads_with_r_squared_and_draws_it():
    oracle = smf.ols("Q('Food spending') ~ Income", example("engel")).fit()
    app = open_page("fit", example="engel")
    leading = [("R²", f"{oracle.rsquared:.4f}"), ("Typical miss", f"{oracle.scale**0.5:.0f}")]
    assert [*metrics(app).items()][:2] == leading
    (morph,) = components(app, "morph")
    sides = np.diff(np.array(morph["tracks"][0]["poses"])[..., 1])[..., 0]
    assert_allclose((sides**2).sum(axis=0), [oracle.centered_tss, oracle.ssr])
    assert morph["stops"][0]["rest"] == "100.0% unexplained"
    assert morph["stops"][-1]["filled"] == f"{oracle.rsquared:.1%} explained"


@pytest.mark.parametrize(
    "link",
    [
        {"example": "loans", "fit_view": "squares"},
        {"example": "penguins"},
        {"example": "engel", "weights": "Income", "weight_power": "-2"},
        {"example": "engel", "intercept": "0"},
    ],
    ids=str,
)
def test_the_gauge_ends_at_the_r_squared_on_the_page(link):
    app = open_page("fit", **link)
    (morph,) = components(app, "morph")
    assert f"{morph['stops'][-1]['share']:.4f}" == next(iter(metrics(app).values()))


def test_a_classifier_leads_with_its_own_share_and_has_no_squares():
    app = open_page("fit", example="breast_cancer", features="Mean radius")
    assert next(iter(metrics(app))) == "McFadden’s R²"
    assert components(app, "figure")
    assert not components(app, "morph")


def test_the_falling_misses_end_as_the_histogram_of_the_residuals_page():
    link = {"example": "engel", "bins": "12"}
    bars = charts(open_page("residuals", **link))[0]["data"][0]
    (morph,) = components(open_page("residuals", falling="true", **link), "morph")
    assert_allclose(morph["content"]["data"][0]["y"], bars["y"])
    grown = np.array(morph["tracks"][0]["poses"])[:, :, 1, 1]
    assert not grown[:, 0].any()
    assert_allclose(grown[:, -1], bars["y"])
