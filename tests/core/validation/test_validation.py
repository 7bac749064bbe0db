from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from core import (
    Gaussian,
    InputError,
    Polynomial,
    Spline,
    fit_linear,
    fit_logistic,
    fit_penalised,
    read_table,
)
from core.design import observe
from core.design.bases import Basis
from core.design.design import encode_design
from core.design.spec import Penalty, model_spec
from core.explain.validation import held_out_notes
from core.models import Model
from core.tables.examples import examples
from core.validation.held_out import cross_validated_r_squared, held_out_predictions
from core.validation.splits import NEVER, Split

SPLITS = [Split("kfold", 4), Split("loo"), Split("holdout", seed=3), Split("ordered", share=0.3)]


def wide(frame, target, features, **terms):
    return encode_design(observe(frame, model_spec(target, features, **terms)))


def predictions_of(design, split, penalty=None):
    return held_out_predictions(Model(design.spec, penalty), design, split)


def validated(design, penalty=None):
    return cross_validated_r_squared(
        SimpleNamespace(model=Model(design.spec, penalty), design=design)
    )


def made_up(m=36):
    rng = np.random.default_rng(1)
    x, z = rng.gamma(3, size=m), rng.normal(size=m)
    group = np.array(["a"] + ["b", "c"] * m)[:m]  # the baseline occurs once
    y = np.sin(x) + z + (group == "b") + rng.normal(size=m)
    return pd.DataFrame({"x": x, "z": z, "group": group, "y": y, "won": rng.random(m) < 0.4})


def by_refitting(frame, assigned, fit):
    """Each fold through the public functions, which never see the held-out rows."""
    expected = pd.Series(np.nan, index=frame.index)
    for fold in range(assigned.max() + 1):
        training, held = frame[assigned != fold], frame[assigned == fold]
        held = held[held.group.isin(training.group)]
        expected[held.index] = fit(training).predict(held)
    return expected


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize("form", [Basis(), Polynomial(3), Gaussian(4), Spline(5)])
@pytest.mark.parametrize("penalty", [None, Penalty("ridge", 0.1), Penalty("lasso", 0.05)])
def test_knots_levels_and_scales_are_learnt_inside_each_fold(split, form, penalty):
    frame, features, terms = made_up(), ["x", "z", "group"], {"forms": {"x": form}}

    def fit(rows):
        if penalty:
            return fit_penalised(rows, "y", features, penalty.kind, penalty.strength, **terms)
        return fit_linear(rows, "y", features, **terms)

    design = wide(frame, "y", features, **terms)
    expected = by_refitting(frame, split.assign(design.observations), fit)
    assert_allclose(predictions_of(design, split, penalty).predictions, expected, rtol=1e-7)


@pytest.mark.parametrize("split", SPLITS)
def test_logistic_predictions_are_probabilities_from_refits(split):
    frame = made_up().assign(group="b")
    design = wide(frame, "won", ["x", "z"], family="logistic")
    assigned = split.assign(design.observations)
    expected = by_refitting(frame, assigned, lambda rows: fit_logistic(rows, "won", ["x", "z"]))
    held_out = predictions_of(design, split)
    assert_allclose(held_out.predictions, expected, rtol=1e-7)
    log_loss = -np.log(expected.where(frame.won, 1 - expected)).mean()
    assert held_out.error() == pytest.approx(log_loss)


def test_splits_have_the_sizes_asked_for_and_share_out_a_rare_class():
    frame = pd.DataFrame({"y": np.arange(200) % 10 == 0})
    rows = wide(frame, "y", [], family="logistic").observations
    folds = Split("kfold", 5).assign(rows)
    assert list(np.bincount(folds)) == [40] * 5
    assert list(np.bincount(folds[frame.y])) == [4] * 5
    held = Split("holdout").assign(rows) != NEVER
    assert (held.sum(), frame.y[held].sum()) == (50, 5)
    assert list(np.flatnonzero(Split("ordered", share=0.1).assign(rows) == 0)) == [*range(180, 200)]
    assert (Split("kfold", 5, seed=1).assign(rows) != folds).any()


def test_loans_score_far_less_on_rows_left_out():
    frame = read_table(examples()["loans"].path).frame
    value, method = validated(wide(frame, "Loan Limit", ["Age", "Monthly Income"]))
    assert (round(value, 3), method) == (0.629, "leave-one-out")


@pytest.mark.parametrize("intercept", [True, False])
def test_r_squared_is_one_less_press_over_the_total(intercept):
    frame = made_up(300)
    x = sm.add_constant(frame[["x", "z"]]) if intercept else frame[["x", "z"]]
    peer = sm.OLS(frame.y, x).fit()
    total = peer.centered_tss if intercept else peer.uncentered_tss
    value, _ = validated(wide(frame, "y", ["x", "z"], intercept=intercept))
    assert value == pytest.approx(1 - peer.get_influence().ess_press / total)


def test_a_leverage_of_one_is_left_out_by_name():
    design = wide(read_table(examples()["anscombe"].path).frame, "y4", ["x4"])
    for split in (Split("loo"), Split("kfold", 3)):
        held_out = predictions_of(design, split)
        assert list(np.flatnonzero(held_out.predictions.isna())) == [7]
        assert "row 8" in held_out_notes(held_out)[0]
    assert "without 1 row" in validated(design).method


def test_a_leverage_just_short_of_one_still_counts():
    frame = made_up(20)
    frame.loc[0, "x"] = 300.0
    held_out = predictions_of(wide(frame, "y", ["x"], degree=4), Split("loo"))
    expected = fit_linear(frame[1:], "y", ["x"], degree=4).predict(frame[:1])
    assert held_out.predictions[0] == pytest.approx(expected[0])


def test_as_many_coefficients_as_rows_predict_nothing():
    assert np.isnan(validated(wide(made_up(4), "y", ["x"], degree=3)).value)


def test_a_separated_fold_leaves_the_error_undefined_until_there_is_a_penalty():
    frame = pd.DataFrame({"x": np.arange(10.0), "y": [0, 0, 0, 0, 1, 0, 1, 1, 1, 1]})
    design = wide(frame, "y", ["x"], family="logistic")
    held_out = predictions_of(design, Split("loo"))
    assert list(np.flatnonzero(held_out.predictions.isna())) == [4, 5]
    assert np.isnan(held_out.error())
    assert "In 2 folds" in held_out_notes(held_out)[0]
    assert np.isnan(validated(design).value)
    assert 0 < validated(design, Penalty("ridge", 0.1)).value < 1


def test_endless_refitting_is_refused():
    with pytest.raises(InputError, match="Use k-fold"):
        predictions_of(wide(made_up(4000), "y", ["x"]), Split("loo"), Penalty("ridge", 1))
