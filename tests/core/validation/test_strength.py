import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core import InputError
from core.design import observe
from core.design.design import encode_design
from core.design.spec import Penalty, model_spec
from core.models import Model
from core.validation.held_out import held_out_predictions
from core.validation.splits import Split
from core.validation.strength import Tuning, strength_grid, tune

NAMES = list("abcde")
RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(RNG.normal(size=(60, 5)) * [1, 10, 100, 0.1, 1], columns=NAMES)
FRAME["y"] = FRAME.a + FRAME.b / 20 + RNG.normal(size=60)
FRAME["won"] = FRAME.y > 0


def wide(target="y", frame=FRAME, features=NAMES, **terms):
    return encode_design(observe(frame, model_spec(target, features, **terms)))


@pytest.mark.parametrize("kind", ["ridge", "lasso"])
def test_errors_agree_with_a_scikit_learn_pipeline(kind):
    design, split = wide(), Split("kfold", 5)
    tuning, folds = tune(design, kind, split), PredefinedSplit(split.assign(design.observations))
    for at in (5, 40, 90):
        strength = tuning.strengths[at]
        model = Ridge(48 * strength) if kind == "ridge" else Lasso(strength, tol=1e-12)
        pipeline = make_pipeline(StandardScaler(), model)
        scores = -cross_val_score(
            pipeline, FRAME[NAMES], FRAME.y, cv=folds, scoring="neg_mean_squared_error"
        )
        assert tuning.errors[at] == pytest.approx(scores.mean(), rel=1e-8)
        assert tuning.std_errors[at] == pytest.approx(scores.std(ddof=1) / 5**0.5, rel=1e-7)


@pytest.mark.parametrize("split", [Split("kfold", 7), Split("holdout"), Split("ordered")])
@pytest.mark.parametrize("terms", [{"degree": 3}, {"target": "won", "family": "logistic"}, {}])
def test_the_curve_is_the_error_of_held_out_predictions(split, terms):
    design = wide(**terms)
    tuning = tune(design, "ridge", split, np.array([1.0, 0.01]))
    held_out = [
        held_out_predictions(Model(design.spec, Penalty("ridge", each)), design, split)
        for each in (1, 0.01)
    ]
    assert_allclose(tuning.errors, [each.error() for each in held_out], rtol=1e-7)
    assert np.all(tuning.std_errors > 0)


def test_the_cautious_choice_is_the_strongest_within_one_standard_error():
    strengths, errors = np.array([8.0, 4, 2, 1]), np.array([3.0, 1.4, 1.0, 1.2])
    tuning = Tuning(strengths, errors, np.array([9, 0.1, 0.5, 0.1]), ())
    assert (tuning.best, tuning.cautious) == (2, 4)


def test_the_lasso_grid_starts_just_where_every_slope_is_zero():
    design = wide()
    first, second = strength_grid(design, "lasso")[:2]
    assert not Model(design.spec, Penalty("lasso", first)).fit(design).estimates[1:].any()
    assert Model(design.spec, Penalty("lasso", second)).fit(design).estimates[1:].any()


def test_a_class_of_one_row_is_explained():
    design = wide("won", FRAME.assign(won=FRAME.index == 3), family="logistic")
    with pytest.raises(InputError, match="only one class"):
        tune(design, "ridge", Split())
