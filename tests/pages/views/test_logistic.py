import numpy as np
import pytest
import statsmodels.formula.api as smf

from tests.support.data import CASES, as_csv, example, mixed_frame
from tests.support.pages import (
    metrics,
    open_page,
    rerun,
    slide,
    traces,
    widget,
    words,
)

CANCER = example("breast_cancer").set_axis([*"rt", *map(str, range(28)), "diagnosis"], axis=1)
CANCER["y"] = 1 * (CANCER.diagnosis == "malignant")
ORACLE = smf.logit("y ~ r + t", CANCER).fit(disp=0)


@pytest.mark.parametrize("threshold", [0.5, 0.2])
def test_the_threshold_moves_the_matrix_and_the_roc_point(threshold):
    app = open_page("logistic", example="breast_cancer")
    slide(app, "Threshold", threshold)
    (tn, fp), (fn, tp) = ORACLE.pred_table(threshold).astype(int)
    assert f"benign {tn} {fp} malignant {fn} {tp}" in words(app)
    assert f"{tp / (tp + fp):.4f} {tp / (tp + fn):.4f}" in words(app)
    point = traces(app, 1)[-1]
    assert (*point["x"], *point["y"]) == (fp / (fp + tn), tp / (tp + fn))
    assert traces(app)[-1]["contours"]["start"] == pytest.approx(
        np.log(threshold / (1 - threshold))
    )


def test_the_other_views():
    def view(name):
        return open_page("logistic", example="breast_cancer", logistic_view=name)

    negative = (smf.ols("y ~ r + t", CANCER).fit().fittedvalues < 0).sum()
    assert f"{negative} negative probabilities" in words(view("line"))
    odds = view("odds")
    assert metrics(odds)["McFadden’s R²"] == f"{ORACLE.prsquared:.4f}"
    assert f"is malignant by {np.exp(ORACLE.params['r']):.3g}" in words(odds)
    assert f"log L = −{-ORACLE.llf:.2f}" in words(view("derivation"))
    assert "of 10 groups" in words(view("calibration"))


def test_a_two_valued_target_leads_to_logistic_and_the_class_can_be_swapped():
    frame = mixed_frame()
    slope = smf.logit("won ~ a", frame).fit(disp=0).params["a"]
    app = open_page("fit", upload=as_csv(frame[["a", "won"]] + 1))
    assert "probability that won is 2" in words(app)
    assert f"a {slope:.6g}" in words(app)
    rerun(widget(app, "selectbox", "Class").set_value("1"))
    assert f"a −{slope:.6g}" in words(app)


def test_a_linear_model_gets_an_example_and_a_way_to_its_own_classes():
    app = open_page("logistic", example="penguins")
    assert "shows the Breast cancer example" in words(app)
    assert "probability that Sex is male" in words(
        rerun(widget(app, "button", "Model Sex").click())
    )


@pytest.mark.parametrize("page", ["logistic", "fit", "residuals", "predict"])
def test_separation_is_explained_and_ridge_is_one_click_away(page):
    app = open_page(page, upload=(CASES / "models/logistic-complete-separation.csv").read_bytes())
    assert "hours splits the two outcomes" in words(app)
    rerun(widget(app, "button", "Fit with a ridge penalty").click())
    assert "A ridge penalty with λ" in words(app)
    assert "Leave-one-out finds no best λ" in words(app)
    assert "chosen by" not in words(app)
    assert "multiplies" not in words(app)
    assert not app.error


def test_the_odds_ratio_of_a_tiny_unit_is_not_shown_as_one():
    frame = mixed_frame(rows=400).eval("a = 1e5 * a")[["a", "won"]]
    slope = smf.logit("won ~ a", frame).fit(disp=0).params["a"]
    assert f" {np.exp(slope):.8f} " in words(open_page("fit", upload=as_csv(frame)))


def test_residuals_has_a_logistic_counterpart():
    said = words(open_page("residuals", example="breast_cancer"))
    assert all(topic in said for topic in ("The average miss", "Hosmer–Lemeshow", "Link test"))
    assert "Shapiro" not in said


def test_a_file_whose_only_other_column_is_yes_or_no_is_one_click_from_logistic():
    app = open_page("fit", upload=(CASES / "models/logistic-yes-no-target.csv").read_bytes())
    assert metrics(rerun(widget(app, "button", "Model renewed").click()))["Deviance"] == "41.197"


def test_the_odds_of_one_feature_are_drawn_as_their_logarithm():
    app = open_page(
        "logistic", example="breast_cancer", features="Mean radius", logistic_view="odds"
    )
    (drawn,) = traces(app)
    intercept, slope = smf.logit("y ~ r", CANCER).fit(disp=0).params
    assert drawn["y"] == pytest.approx(intercept + slope * np.asarray(drawn["x"]), abs=1e-5)
