"""Scores on other rows, against scikit-learn's."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core import Log, fit_linear, fit_logistic
from core.design import encode_design, known_rows, model_spec, observe
from core.diagnostics import errors_on_test, learning_curve
from core.models import Model
from tests.support.data import mixed_frame

TRAIN, TEST, AB = mixed_frame(), mixed_frame(1), ["a", "b"]


@pytest.mark.parametrize("weights", [None, "c"])
def test_linear(weights):
    score = fit_linear(TRAIN, "y", AB, weights=weights).score(TEST)
    predicted = LinearRegression().fit(TRAIN[AB], TRAIN.y, TRAIN.get(weights)).predict(TEST[AB])
    judges = metrics.mean_squared_error, metrics.r2_score
    expected = [judge(TEST.y, predicted, sample_weight=TEST.get(weights)) for judge in judges]
    assert [score.mse, score.r_squared] == pytest.approx(expected)


@pytest.mark.parametrize(("target", "positive"), [("h", "no"), ("g", "mid")])
def test_logistic(target, positive):
    fit = fit_logistic(TRAIN, target, AB, positive=positive)
    score, y, p = fit.score(TEST), TEST[target] == positive, fit.predict(TEST)
    assert score.log_loss == pytest.approx(metrics.log_loss(y, p))
    assert score.accuracy == metrics.accuracy_score(y, p > 0.5)


def test_rows_that_cannot_be_scored_are_not_counted():
    fit, test = fit_linear(TRAIN, "y", ["a", "g"], forms={"a": Log()}, log_target=True), TEST.copy()
    test.loc[0, "g"], test.loc[1, "a"], test.loc[2, "y"], test.loc[3, "a"] = "new", -1, 0, np.nan
    assert fit.score(test) == replace(fit.score(TEST[4:]), n_unscored=4)
    assert fit.score(test).n_used == 76
    assert fit.score(test[:4]).n_used == 0


def with_test(train, test):
    seen = observe(train, model_spec("y", AB))
    return encode_design(replace(seen, test=known_rows(seen, test)))


def test_the_test_error_along_a_path():
    def theirs(strength):
        model = make_pipeline(StandardScaler(), Ridge(80 * strength)).fit(TRAIN[AB], TRAIN.y)
        return metrics.mean_squared_error(TEST.y, model.predict(TEST[AB]))

    strengths = np.array([3, 0.3, 0.001])
    found = errors_on_test(with_test(TRAIN, TEST), "ridge", strengths)
    np.testing.assert_allclose(found, [*map(theirs, strengths)])


def test_the_learning_curve_closes_in_on_the_whole_fit():
    design = with_test(mixed_frame(rows=600), mixed_frame(1, 600))
    fit = Model(design.spec).fit(design)
    curve = learning_curve(fit)
    assert [*curve.iloc[-1]] == pytest.approx([fit.summary.rss / 600, fit.test_score.mse])
    assert curve["training"].iloc[0] < curve["training"].iloc[-1] < curve["unseen"].iloc[0]
