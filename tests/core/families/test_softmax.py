"""Softmax regression, held to statsmodels and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, log_loss

from core import InputError, compare_fits, fit_logistic, fit_model, fit_penalised, select_features
from core.design import read_inputs
from core.diagnostics import bootstrap
from core.models import intervals, solvers_for
from core.solvers import Separation
from core.validation import Split, cross_validated_r_squared, held_out_predictions

FEATURES = ["x", "z"]
CLASSES = ["bike", "bus", "car"]


def journeys(n_rows=240, between_towns=0.0, seed=0):
    random = np.random.default_rng(seed)
    x, z, noise = random.normal(size=(3, n_rows))
    town = np.arange(n_rows) % 24
    scores = np.column_stack([0 * x, 0.3 + x, -0.2 + 0.5 * x - z])
    scores += between_towns * random.normal(size=(24, 3))[town]
    codes = np.argmax(scores + random.gumbel(size=scores.shape), axis=1)
    columns = {"mode": np.array(CLASSES)[codes], "x": 50 + 10 * x, "z": z, "noise": noise}
    return pd.DataFrame(columns | {"town": [f"T{each}" for each in town]})


FRAME = journeys()
CODES = FRAME["mode"].map(CLASSES.index).to_numpy()


def fitted(frame=FRAME, features=FEATURES, **options):
    return fit_model(frame, "mode", features, family="softmax", **options)


def reference(features=FEATURES, **options):
    x = sm.add_constant(FRAME[features]).to_numpy()
    return sm.MNLogit(CODES, x).fit(disp=0, tol=1e-12, **options)


def test_the_fit_is_that_of_statsmodels():
    fit, other = fitted(), reference()
    assert [*fit.coefficients.index[1:3], fit.coefficients.index[-1]] == [
        "bus: x",
        "bus: z",
        "car: z",
    ]
    assert_allclose(fit.coefficients["estimate"], other.params.T.ravel(), 1e-9)
    assert_allclose(fit.coefficients["std_error"], other.bse.T.ravel(), 1e-9)
    summary = fit.summary
    assert_allclose(
        [summary.aic, summary.bic, summary.mcfadden_r_squared, summary.model_p_value],
        [other.aic, other.bic, other.prsquared, other.llr_pvalue],
        1e-5,
    )
    assert [*fit.fitted] == CLASSES
    assert_allclose(fit.fitted, other.predict(), 1e-9)
    assert "car: z" in repr(fit)


def test_predictions_and_scores_pass_over_what_cannot_be_told():
    fit, new = fitted(), journeys(30, seed=1)
    predictions = fit.predict(new)
    score = fit.score(new)
    assert score.log_loss == pytest.approx(log_loss(new["mode"], predictions))
    assert score.accuracy == pytest.approx(accuracy_score(new["mode"], predictions.idxmax(axis=1)))
    new.loc[0, "x"], new.loc[1, "mode"] = np.nan, "tram"
    assert fit.predict(new).isna().sum().tolist() == [1, 1, 1]
    assert fit.score(new).n_unscored == 2


@pytest.mark.parametrize("errors", ["classical", "hc1", "hc3", "newey_west", "cr2"])
def test_two_classes_give_logistic_regression(errors):
    frame = FRAME[FRAME["mode"] != "car"]
    options = {"errors": errors, "cluster": "town" if errors == "cr2" else None}
    fit, plain = fitted(frame, **options), fit_logistic(frame, "mode", FEATURES, **options)
    assert_allclose(fit.coefficients, plain.coefficients, 1e-7)
    inputs, _ = read_inputs(fit.design.observations, frame[:5])
    table = intervals(fit, inputs, 5).xs("bus", axis=1, level=1)
    assert_allclose(table, intervals(plain, inputs, 5)[table.columns], 1e-7)
    columns = ["leverage", "standardised", "studentised", "cooks_distance"]
    assert_allclose(fit.rows[columns], plain.rows[columns].abs(), 1e-7)


@pytest.mark.parametrize("errors", ["classical", "hc3", "cr2"])
def test_no_interval_depends_on_the_baseline(errors):
    options = {"errors": errors, "cluster": "town" if errors == "cr2" else None}
    turned = FRAME.assign(mode=pd.Categorical(FRAME["mode"], CLASSES[::-1]))
    one, other = fitted(**options), fitted(turned, **options)
    inputs, _ = read_inputs(one.design.observations, FRAME[:5])
    table = intervals(one, inputs, 5)
    assert_allclose(table, intervals(other, inputs, 5)[table.columns], 1e-7)
    assert_allclose(table["prediction"], one.fitted[:5], 1e-12)
    assert_allclose(one.rows, other.rows, 1e-7)


def test_clustered_errors_are_the_sandwich_of_the_towns_scores():
    other, (n, p) = reference(), (len(FRAME), 3)
    scores = other.model.score_obs(other.params.T.ravel())
    moves = pd.DataFrame(scores).groupby(FRAME["town"]).sum().to_numpy() @ other.cov_params()
    variances = np.sum(moves**2, axis=0) * 24 / 23 * (2 * n - 1) / (2 * n - 2 * p)
    found = fitted(errors="cluster", cluster="town").coefficients["std_error"]
    assert_allclose(found, np.sqrt(variances), 1e-7)


def test_automatic_errors_find_groups_only_where_they_miss_alike():
    grouped = fitted(journeys(between_towns=1.5), errors="auto")
    assert grouped.errors.cluster == "town"
    assert fitted(errors="auto").errors.is_textbook


def test_counts_and_weights_are_rows_written_out():
    frame = FRAME.assign(n=1 + np.arange(len(FRAME)) % 3)
    long = frame.loc[frame.index.repeat(frame["n"])]
    for options in ({}, {"errors": "hc3"}, {"errors": "cr2", "cluster": "town"}):
        counted = fitted(frame, counts="n", **options)
        assert_allclose(counted.coefficients, fitted(long, **options).coefficients, 1e-6)
    assert_allclose(fitted(frame, weights="n").estimates, counted.estimates, 1e-9)


def test_anova_and_compare_test_the_drop_in_deviance():
    drop = 2 * (reference().llf - reference(["x"]).llf)
    assert_allclose(fitted().anova().loc["z", ["df", "statistic"]], [2, drop])
    table = compare_fits(fitted(features=["x"]), fitted())
    assert_allclose(table.loc[1, ["n_terms", "df", "statistic"]], [6, 2, drop])
    options = {"errors": "cluster", "cluster": "town"}
    robust = compare_fits(fitted(features=["x"], **options), fitted(**options))
    assert robust["p_value"][1] == pytest.approx(fitted(**options).anova()["p_value"]["z"])


def test_average_effects_are_those_of_statsmodels():
    table, other = fitted().effects(), reference().get_margeff()
    assert [*table.index[:3]] == ["bike: x", "bike: z", "bus: x"]
    assert_allclose(table["estimate"], other.margeff.T.ravel(), 1e-6)
    assert_allclose(table["std_error"], other.margeff_se.T.ravel(), 1e-5)


def test_a_ridge_is_that_of_scikit_learn():
    fit = fit_penalised(FRAME, "mode", FEATURES, strength=0.05, family="softmax")
    x = (FRAME[FEATURES] - FRAME[FEATURES].mean()) / FRAME[FEATURES].std(ddof=0)
    other = LogisticRegression(C=1 / 0.05 / len(x), solver="newton-cg", tol=1e-12).fit(x, CODES)
    assert_allclose(fit.fitted, other.predict_proba(x), 1e-7)
    assert_allclose(fit.standardised.reshape(2, 3)[:, 1:], other.coef_[1:] - other.coef_[0], 1e-7)


def test_validation_refits_without_each_fold():
    fit, split = fitted(), Split(folds=3)
    held = held_out_predictions(fit.model, fit.design, split)
    is_out = split.assign(fit.design.observations) == 0
    assert_allclose(held.predictions[is_out], fitted(FRAME[~is_out]).predict(FRAME[is_out]), 1e-8)
    assert held.error() == pytest.approx(log_loss(CODES, held.predictions))
    assert 0 < cross_validated_r_squared(fit).value < fit.summary.mcfadden_r_squared


def test_a_search_leaves_out_the_noise():
    table = select_features(FRAME, "mode", ["noise", *FEATURES], family="softmax")
    best = table.loc[table["bic"].idxmin()]
    assert (best["features"], best["n_terms"]) == (("x", "z"), 6)
    assert table["validation"].notna().all()


def test_the_bootstrap_agrees_with_the_formula():
    fit = fitted()
    assert_allclose(bootstrap(fit, 60, 0).table["std_error"], fit.coefficients["std_error"], 0.35)


def test_descent_reaches_the_same_fit():
    fit = fitted()
    reached = solvers_for(fit.family)["gd"].solve(fit.design)
    assert_allclose(reached.original, fit.estimates, 1e-7)


@pytest.mark.parametrize("far", CLASSES)
def test_a_separated_class_is_named_and_a_ridge_fits_it(far):
    frame = FRAME.assign(z=FRAME["z"] + 20 * (FRAME["mode"] == far))
    one, other = (each for each in CLASSES if each != far)
    with pytest.raises(Separation, match=f"^z splits {far} from {one} and {other} perfectly"):
        fitted(frame)
    fit = fit_penalised(frame, "mode", FEATURES, family="softmax", split=Split("holdout"))
    assert ((fit.fitted.idxmax(axis=1) == far) == (frame["mode"] == far)).all()
    assert any("separated" in note for note in fit.notes)


def test_other_kinds_of_separation_are_named():
    with pytest.raises(Separation, match=r"^z splits all of bike, bus and car from one another"):
        fitted(FRAME.assign(z=FRAME["z"] + 20 * CODES))
    frame = FRAME.assign(day=np.where((CODES != 1) & (FRAME["noise"] > 0), "Sunday", "Monday"))
    with pytest.raises(Separation, match=r"^mode is never bus where day is Sunday"):
        fitted(frame, ["x", "day"])


def test_a_wide_separated_model_is_refused_without_a_search():
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 20))).add_prefix("x")
    frame = wide.assign(mode=np.arange(400) % 8)
    frame["x0"] += 20 * (frame["mode"] == 7)
    with pytest.raises(Separation, match="split 7 from 0, 1, 2"):
        fitted(frame, [*wide])


def test_what_cannot_be_fitted_is_refused():
    with pytest.raises(InputError, match="24 different values, and softmax takes at most 20"):
        fit_model(FRAME, "town", FEATURES, family="softmax")
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(240, 40))).add_prefix("x")
    with pytest.raises(InputError, match="779 coefficients, and softmax takes at most 600"):
        fitted(wide.assign(mode=np.arange(240) % 20), [*wide])
    with pytest.raises(InputError, match="no offset"):
        fitted(offset="noise")
    with pytest.raises(InputError, match="every class at once"):
        fitted(positive="car")
