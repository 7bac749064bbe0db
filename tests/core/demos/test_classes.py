"""What is shown of a softmax fit agrees with scikit-learn's fit and its measures."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression

from core import fit_model
from core.demos import class_regions, impossible_shares, score_classes, telling_features
from core.explain import equations, predict_rows, term_sentences
from core.export.spreadsheets import predictions_csv, rows_csv

FEATURES = ["idle", "x", "z"]


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(150, 3)), columns=FEATURES)
    scores = np.c_[np.zeros(150), 2 * frame["x"], 2 * frame["z"]] + random.gumbel(size=(150, 3))
    return frame.assign(y=np.array([*"abc"])[scores.argmax(axis=1)], n=random.integers(1, 4, 150))


@pytest.fixture(scope="module")
def fit(frame):
    return fit_model(frame, "y", FEATURES, family="softmax", counts="n")


@pytest.fixture(scope="module")
def theirs(frame):
    model = LogisticRegression(C=1e12, solver="newton-cg", tol=1e-10)
    return model.fit(frame[FEATURES].to_numpy(), frame["y"], frame["n"])


def test_the_confusion_matrix_counts_cases(frame, fit, theirs):
    calls = score_classes(fit).training
    both = frame["y"], theirs.predict(frame[FEATURES].to_numpy())
    weights = {"sample_weight": frame["n"]}
    assert calls.confusion == pytest.approx(metrics.confusion_matrix(*both, **weights))
    assert calls.accuracy == pytest.approx(metrics.accuracy_score(*both, **weights))
    assert calls.recalls == pytest.approx(metrics.recall_score(*both, average=None, **weights))
    assert calls.precisions == pytest.approx(
        metrics.precision_score(*both, average=None, **weights)
    )


def test_regions_are_a_slice_over_the_features_that_matter(fit, theirs):
    assert telling_features(fit) == ["x", "z"]
    regions = class_regions(fit, "x", "z", {"idle": 5.0})
    x, z = (each.ravel() for each in np.meshgrid(regions.xs, regions.ys))
    called = theirs.predict(np.c_[np.full(len(x), 5.0), x, z])
    for code, name in enumerate("abc"):
        assert np.array_equal(regions.leads[code].ravel() > 0, called == name)
        assert theirs.predict([[5.0, *regions.place_for_name(code, fit.design.points)]]) == name


def test_straight_lines_give_impossible_probabilities(frame, fit):
    line = LinearRegression().fit(frame[FEATURES], pd.get_dummies(frame["y"]), frame["n"])
    shares = line.predict(frame[FEATURES])
    expected = [frame["n"] @ side.sum(axis=1) for side in (shares < 0, shares > 1)]
    assert [*impossible_shares(fit)] == expected


def test_each_class_has_its_equation_and_its_odds_ratio(fit, theirs):
    slope = theirs.coef_[2, 2] - theirs.coef_[0, 2]
    assert [*equations(fit)] == ["log-odds(b against a)", "log-odds(c against a)"]
    assert float(equations(fit)["log-odds(c against a)"][3].size) == pytest.approx(slope, 1e-5)
    assert f"odds of c against a by {np.exp(slope):.3g}" in term_sentences(fit)[5]


def test_the_files_have_every_probability(frame, fit, theirs):
    chances, names = theirs.predict_proba(frame[FEATURES].to_numpy()), theirs.classes_
    headings = [f"P(y = {name})" for name in names]
    rows = pd.read_csv(io.BytesIO(rows_csv(fit)))
    assert rows[headings].to_numpy() == pytest.approx(chances, abs=1e-6)
    assert [*rows["y"]] == [*frame["y"]]
    new = frame[FEATURES].head(2).assign(x=[frame["x"][0], np.nan])
    written = pd.read_csv(io.BytesIO(predictions_csv(fit, new, predict_rows(fit, new), 0.95)))
    assert written.loc[0, headings].tolist() == pytest.approx(chances[0], abs=1e-6)
    assert written.loc[0, "Likeliest y"] == names[chances[0].argmax()]
    assert written.loc[1, "Note"] == "x is missing." and pd.isna(written.loc[1, "Likeliest y"])
