"""The quick ways for large tables give what plain refits give."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from core import fit_linear
from core.comparing import select
from core.design import Fourier, Gaussian, Log, Polynomial, Sigmoid, Spline
from core.diagnostics import bootstrap
from core.diagnostics.bootstrap import draw_counts
from core.validation import OtherTerms, Split, held_out_predictions
from tests.support.data import mixed_frame


def correlated(rows, columns, correlation):
    random = np.random.default_rng(0)
    own, shared = random.normal(size=(rows, columns)), random.normal(size=(rows, 1))
    x = pd.DataFrame((1 - correlation) ** 0.5 * own + correlation**0.5 * shared).add_prefix("x")
    return x, x.to_numpy() @ random.normal(size=columns) + random.normal(size=rows)


@pytest.mark.parametrize(
    "form", [Log(), Polynomial(6), Gaussian(7), Sigmoid(5), Spline(8), Fourier(2, 5.0, 1)]
)
@pytest.mark.parametrize(
    ("more", "split"),
    [
        ({}, Split()),
        ({"weights": "b", "offset": "c"}, Split("holdout")),
        ({"errors": "cr2", "cluster": "school"}, Split(folds=4)),
        ({"errors": "newey_west", "time": "day"}, Split(folds=3)),
    ],
)
def test_one_features_forms_are_validated_as_by_refitting(form, more, split):
    frame = mixed_frame(rows=200).assign(school=np.arange(200) % 20, day=np.arange(200))
    line = fit_linear(frame, "y", ["a", "b", "g"], **more)
    curved = fit_linear(frame, "y", ["a", "b", "g"], forms={"a": form}, **more)
    training, quick = OtherTerms.of(line.model, line.design, "a", split).validate(form)
    plain = held_out_predictions(curved.model, curved.design, split)
    np.testing.assert_allclose(quick.linear, plain.linear, rtol=1e-8)
    assert training == pytest.approx(curved.training_score.error)


def test_a_form_that_some_fold_cannot_settle_is_left_to_the_refits():
    fit = fit_linear(mixed_frame(rows=10), "y", ["a"])
    assert OtherTerms.of(fit.model, fit.design, "a", Split(folds=5)).validate(Polynomial(8)) is None


@pytest.mark.parametrize("method", ["forward", "backward", "best"])
def test_every_winner_of_a_search_has_the_rss_of_its_own_fit(method):
    x, y = correlated(60, 10, 0.9)
    table = select(fit_linear(x.assign(y=y), "y", x.columns).design, method).table[1:]
    expected = [sm.OLS(y, sm.add_constant(x[[*each]])).fit().ssr for each in table.features]
    np.testing.assert_allclose(table.rss, expected)


def test_a_wide_bootstrap_is_weighted_least_squares_on_each_resample():
    x, y = correlated(12_000, 25, 0.9)
    fit = fit_linear(x.assign(y=y), "y", x.columns)
    counts = draw_counts(np.random.default_rng(5), 20, fit.design.observations)
    expected = [sm.WLS(y, sm.add_constant(x), each).fit().params for each in counts[:3]]
    misses = (bootstrap(fit, 20, 5).estimates[:3] - expected) / fit.coefficients.std_error.values
    assert np.abs(misses).max() < 1e-5


@pytest.mark.parametrize("correlation", [0.9, 0.99])
def test_correlated_features_keep_twelve_digits_of_the_largest_with_no_refinement(correlation):
    x, y = correlated(60_000, 20, correlation)
    estimates = fit_linear(x.assign(y=y), "y", x.columns).estimates
    long = sm.add_constant(x).to_numpy(np.longdouble)
    pull = (long.T @ (y - long @ estimates)).astype(float)
    error = np.linalg.solve((long.T @ long).astype(float), pull)
    assert np.abs(error).max() < 1e-12 * np.abs(estimates).max()
