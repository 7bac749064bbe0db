"""The falling misses pile up to the histogram itself."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core import demos, diagnostics, fit_linear
from tests.support.gamma import claims


@pytest.mark.parametrize("most", [7, 500])
@pytest.mark.parametrize("options", [{}, {"counts": "n"}, {"weights": "n"}], ids=str)
def test_the_bars_grow_from_nothing_to_the_histogram(options, most):
    fit = fit_linear(claims(rows=40), "cost", ["age"], **options)
    misses = fit.weighted_residuals.to_numpy()
    bars = diagnostics.histogram(misses, fit.summary.sigma_ml, 9, diagnostics.projection_of(fit))
    pile = demos.piles(diagnostics.misses_of(fit), bars, most)
    assert len({*pile.rows}) == min(most, 40)
    assert not pile.heights[0].any()
    assert_allclose(pile.heights[-1], bars.density)
    assert (bars.edges[pile.bins] <= misses[pile.rows]).all()
    assert (misses[pile.rows] <= bars.edges[pile.bins + 1]).all()
    assert (pile.landings > pile.heights[np.arange(len(pile.rows)), pile.bins]).all()
