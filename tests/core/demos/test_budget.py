import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from core import fit_penalised
from core.demos.budget import budget

RNG = np.random.default_rng(0)
X = RNG.normal(size=(50, 3)) + RNG.normal(size=(50, 1))
FRAME = pd.DataFrame(X, columns=[*"abc"]).assign(y=X @ [2, -1, 0.5] + RNG.normal(size=50))
Z = (X - X.mean(axis=0)) / X.std(axis=0)


@pytest.mark.parametrize(("kind", "order"), [("ridge", 2), ("lasso", 1)])
@pytest.mark.parametrize("strength", [0.05, 0.8])
def test_the_contour_through_the_fit_touches_the_budget_and_stays_outside(kind, order, strength):
    fit = fit_penalised(FRAME, "y", [*"abc"], kind, strength)
    found, rest = budget(fit, (1, 2)), FRAME.y - FRAME.y.mean() - Z[:, 2] * fit.standardised[3]

    def rss(points):
        return ((rest.to_numpy()[:, None] - Z[:, :2] @ points) ** 2).sum(axis=0)

    size = np.linalg.norm(found.fit, order)
    assert_allclose(rss(found.touching), rss(found.fit[:, None])[0])
    assert_allclose(np.linalg.norm(found.boundary, order, axis=0), size)
    assert size * (1 - 1e-12) <= np.linalg.norm(found.touching, order, axis=0).min() < size * 1.02
    assert_allclose(found.lowest, np.linalg.lstsq(Z[:, :2], rest)[0])
