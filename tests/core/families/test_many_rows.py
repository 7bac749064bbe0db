"""On many rows Newton's method starts from a sample, which must not change what it finds."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from core import fit_model
from core.solvers import Separation

ROWS = 30_000
RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.normal(size=(ROWS, 10)) + RANDOM.normal(size=(ROWS, 1))).add_prefix("x")
SIGNALS = X.to_numpy() @ RANDOM.normal(size=(10, 3)) / 5
TARGETS = {
    "logistic": (sm.Logit, 1 * (SIGNALS[:, 0] > RANDOM.logistic(size=ROWS))),
    "poisson": (sm.Poisson, RANDOM.poisson(np.exp(SIGNALS[:, 0]))),
    "softmax": (sm.MNLogit, np.argmax(SIGNALS + RANDOM.gumbel(size=(ROWS, 3)), axis=1)),
}


@pytest.mark.parametrize("family", TARGETS)
def test_the_fit_is_that_of_statsmodels(family):
    kind, y = TARGETS[family]
    found = fit_model(X.assign(y=y), "y", X.columns, family=family).coefficients
    other = kind(y, sm.add_constant(X).to_numpy()).fit(disp=0, tol=1e-10)
    assert_allclose(found["estimate"], other.params.T.ravel(), 1e-9, 1e-11)
    assert_allclose(found["std_error"], other.bse.T.ravel(), 1e-6)


@pytest.mark.parametrize("family", TARGETS)
@pytest.mark.parametrize("n_marked", [1, 2, 3, 4, 5, 3_000])
def test_separation_is_found_whether_or_not_the_sample_shows_it(family, n_marked):
    is_marked = np.arange(ROWS) >= ROWS - n_marked
    y = np.where(is_marked, 0, TARGETS[family][1])
    frame = X.assign(y=y, kind=np.where(is_marked, "rare", "common"))
    with pytest.raises(Separation, match="where kind is rare"):
        fit_model(frame, "y", [*X.columns, "kind"], family=family)
