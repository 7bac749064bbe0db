"""The drawing of R² on Fit, and the falling misses on Residuals."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from tests.support.data import example
from tests.support.pages import components, metrics, open_page

ENGEL = example("engel")
ORACLE = sm.OLS(ENGEL["Food spending"], sm.add_constant(ENGEL["Income"])).fit()


def test_fit_leads_with_r_squared_and_draws_it():
    app = open_page("fit", example="engel")
    leading = [("R²", f"{ORACLE.rsquared:.4f}"), ("Typical miss", f"{ORACLE.scale**0.5:.0f}")]
    assert [*metrics(app).items()][:2] == leading
    (morph,) = components(app, "morph")
    sides = np.diff(np.array(morph["tracks"][0]["poses"])[..., 1])[..., 0]
    assert_allclose((sides**2).sum(axis=0), [ORACLE.centered_tss, ORACLE.ssr])
    assert morph["stops"][0]["rest"] == "100.0% unexplained"
    assert morph["stops"][-1]["filled"] == f"{ORACLE.rsquared:.1%} explained"


@pytest.mark.parametrize(
    "link",
    [
        {"example": "loans", "fit_view": "squares"},
        {"example": "penguins"},
        {"example": "engel", "weights": "Income", "weight_power": "-2"},
        {"example": "engel", "intercept": "0"},
    ],
    ids=str,
)
def test_the_gauge_ends_at_the_r_squared_on_the_page(link):
    app = open_page("fit", **link)
    (morph,) = components(app, "morph")
    assert f"{morph['stops'][-1]['share']:.4f}" == next(iter(metrics(app).values()))


def test_a_classifier_leads_with_its_own_share_and_has_no_squares():
    app = open_page("fit", example="breast_cancer", features="Mean radius")
    assert next(iter(metrics(app))) == "McFadden’s R²"
    assert components(app, "figure")
    assert not components(app, "morph")
