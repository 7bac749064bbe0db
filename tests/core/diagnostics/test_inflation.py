"""Generalised variance inflation, against Fox and Monette's determinants."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.outliers_influence import variance_inflation_factor

from core import Polynomial, fit_linear
from core.diagnostics.influence import variance_inflation
from core.explain.influence import inflation_sentence
from tests.support.data import example, mixed_frame


def factors(frame, features, **options):
    return variance_inflation(fit_linear(frame, "y", [*features], **options).design)


def related(seed):
    frame = mixed_frame(seed)
    return frame.assign(a=frame.a + 3 * (frame.g == "mid") + frame.b / 50)


def test_terms_of_one_column_have_the_ordinary_factor():
    frame = example("longley")
    x = sm.add_constant(stats.zscore(frame.iloc[:, :-1].to_numpy(float)))
    found = variance_inflation(fit_linear(frame, "Employed", frame.columns[:-1]).design)
    np.testing.assert_allclose(found, [variance_inflation_factor(x, j) for j in range(1, 7)])


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.integers(0, 999))
def test_categories_and_curves_against_the_correlations_of_the_coefficients(seed):
    frame = related(seed)
    covariance = smf.ols("y ~ a + I(a**2) + b + g + h", frame).fit().cov_params().iloc[1:, 1:]
    spreads = np.sqrt(np.diag(covariance))
    r, det = covariance.to_numpy() / np.outer(spreads, spreads), np.linalg.det
    own = [covariance.index.str.match(start) for start in ("a|I", "b", "g", "h")]
    expected = [det(r[at][:, at]) * det(r[~at][:, ~at]) / det(r) for at in own]
    found = factors(frame, "abgh", forms={"a": Polynomial(2)})
    assert found.to_dict() == pytest.approx(dict(zip("abgh", expected, strict=True)))


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("interactions", [[], [("a", "g"), ("g", "h")]])
def test_no_factor_depends_on_a_baseline_or_an_origin(intercept, interactions):
    frame, options = related(0), {"intercept": intercept, "interactions": interactions}
    recoded = frame.replace({"top": "first", "yes": "aye"}).assign(a=frame.a + 2_000)
    expected = factors(frame, "agh", **options)
    assert len(expected) == 3 + len(interactions)
    pd.testing.assert_series_equal(factors(recoded, "agh", **options), expected)


def test_a_rare_baseline_is_not_collinearity():
    frame = mixed_frame(rows=200).assign(g=np.repeat([*"pqr"], [4, 98, 98]))
    design = fit_linear(frame, "y", [*"ag"]).design
    found = variance_inflation(design)
    np.testing.assert_allclose(found, 1 / (1 - smf.ols("a ~ g", frame).fit().rsquared))
    assert inflation_sentence(design, found).startswith("No term nearly repeats")
