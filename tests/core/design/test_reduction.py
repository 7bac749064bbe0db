"""Many rows are folded by quicker ways than Householder's, which must lose nothing."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from core import fit_logistic
from core.design import triangle


def gram_schmidt(rows):
    """R, twice orthogonalised in extended precision."""
    q = rows.astype(np.longdouble)
    r = np.zeros((q.shape[1],) * 2, np.longdouble)
    for at in range(len(r)):
        for _ in range(2):
            r[:at, at] += (shares := q[:, at] @ q[:, :at])
            q[:, at] -= q[:, :at] @ shares
        r[at, at] = np.sqrt(q[:, at] @ q[:, at])
        q[:, at] /= r[at, at]
    return r.astype(float)


@pytest.mark.parametrize("unlike", [1, 0.2, 1e-2, 1e-5])
@pytest.mark.parametrize("noise", [1, 1e-5])
def test_each_way_keeps_the_digits_that_the_rows_hold(unlike, noise):
    random = np.random.default_rng(0)
    x = random.normal(size=(30_000, 1)) * (1 - unlike) + unlike * random.normal(size=(30_000, 5))
    rows = np.column_stack([x, x.sum(axis=1) + noise * random.normal(size=len(x))])
    ours, exact = triangle(rows), gram_schmidt(rows)
    errors = np.abs(ours * np.sign(np.diag(ours))[:, None] - exact)
    assert np.all(errors < 2e-14 * np.linalg.norm(rows, axis=0) / unlike**0.5)
    assert np.abs(np.diag(ours)) == pytest.approx(np.diag(exact), rel=1e-14 / min(unlike, noise))


@pytest.mark.parametrize("unlike", [1, 1e-3])
def test_newton_on_many_rows_ends_at_rounding(unlike):
    random = np.random.default_rng(1)
    x = random.normal(size=(40_000, 1)) + unlike * random.normal(size=(40_000, 3))
    x = pd.DataFrame(x).add_prefix("x")
    y = 1 * (x.sum(axis=1) > random.logistic(size=len(x)))
    ours = fit_logistic(x.assign(y=y), "y", x.columns).coefficients
    theirs = sm.Logit(y, sm.add_constant(x)).fit(disp=0, tol=1e-12)
    assert ours["estimate"].to_numpy() == pytest.approx(theirs.params, rel=1e-12 / unlike)
    assert ours["std_error"].to_numpy() == pytest.approx(theirs.bse, rel=1e-12 / unlike**2)
