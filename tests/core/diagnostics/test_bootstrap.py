import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from core import InputError, fit_linear, fit_logistic
from core.diagnostics.bootstrap import bootstrap
from core.explain.influence import bootstrap_sentence
from core.tables.examples import examples
from tests.support.data import mixed_frame


def noisy_line(rows, spread=lambda x: 1.0):
    random = np.random.default_rng(3)
    x = random.uniform(0, 10, rows)
    return pd.DataFrame({"x": x, "y": 1 + 2 * x + spread(x) * random.normal(size=rows)})


@pytest.mark.parametrize("intercept", [True, False])
def test_each_resample_is_a_refit_on_the_rows_drawn(intercept):
    frame = noisy_line(30)
    result = bootstrap(fit_linear(frame, "y", ["x"], degree=2, intercept=intercept), 50, seed=7)
    x = np.vander(frame.x, 3, increasing=True)[:, 1 - intercept :]
    drawn = np.random.default_rng(7).integers(30, size=(50, 30))
    refits = np.array([np.linalg.lstsq(x[rows], frame.y.to_numpy()[rows])[0] for rows in drawn])
    assert result.estimates == pytest.approx(refits)
    assert result.table["std_error"].to_numpy() == pytest.approx(refits.std(axis=0, ddof=1))
    assert result.table["lower"].to_numpy() == pytest.approx(np.quantile(refits, 0.025, axis=0))
    assert result.curves({"x": frame.x.to_numpy()}, 30, 5) == pytest.approx(refits[:5] @ x.T)


def test_it_agrees_with_the_formula_when_the_assumptions_hold():
    fit = fit_linear(noisy_line(2000), "y", ["x"])
    shares = []
    result = bootstrap(fit, 1000, 0, progress=shares.append)
    assert result.table["std_error"].tolist() == pytest.approx(fit.coefficients.std_error, rel=0.1)
    assert "They agree" in bootstrap_sentence(result, 1)
    assert len(shares) > 1 and shares == sorted(shares) and shares[-1] == 1


def test_under_unequal_variance_it_follows_the_sandwich_and_not_the_formula():
    frame = noisy_line(2000, lambda x: (x - 5) ** 2)
    result = bootstrap(fit_linear(frame, "y", ["x"]), 1000, 0)
    sandwich = sm.OLS(frame.y, sm.add_constant(frame.x)).fit(cov_type="HC0").bse
    assert result.table["std_error"].tolist() == pytest.approx(sandwich.tolist(), rel=0.08)
    assert "too sure" in bootstrap_sentence(result, 1)


def test_scale_does_not_matter():
    frame = noisy_line(50)
    plain = bootstrap(fit_linear(frame, "y", ["x"]), 100, 0).table["std_error"].iloc[1]
    far = pd.DataFrame({"x": (frame.x + 1e6) * 1e-90, "y": frame.y * 1e90})
    scaled = bootstrap(fit_linear(far, "y", ["x"]), 100, 0).table["std_error"].iloc[1]
    assert scaled == pytest.approx(plain * 1e180)


def test_resamples_that_cannot_be_fitted_are_counted():
    fit = fit_linear(pd.read_csv(examples()["loans"].path), "Loan Limit", ["Age", "Monthly Income"])
    drawn = np.random.default_rng(0).integers(5, size=(1000, 5))
    assert bootstrap(fit, 1000, 0).left_out == sum(len(set(rows)) < 3 for rows in drawn) > 0


def test_an_exact_or_nearly_saturated_fit_is_explained():
    with pytest.raises(InputError, match="exact"):
        bootstrap(fit_linear(noisy_line(9, lambda x: 0), "y", ["x"]), 100, 0)
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 19))).add_prefix("c")
    with pytest.raises(InputError, match="too few different rows"):
        bootstrap(fit_linear(wide, "c0", wide.columns[1:]), 100, 0)


def test_weighted_and_logistic_resamples_are_refits_too():
    frame, drawn = mixed_frame(rows=120), np.random.default_rng(7).integers(120, size=(30, 120))
    x, y, won, w = sm.add_constant(frame[["a", "b"]].to_numpy()), *frame[["y", "won", "c"]].T.values
    weighted = bootstrap(fit_linear(frame, "y", ["a", "b"], weights="c"), 30, seed=7)
    logistic = bootstrap(fit_logistic(frame, "won", ["a", "b"]), 30, seed=7)
    for result, refit in (
        (weighted, lambda rows: sm.WLS(y[rows], x[rows], w[rows]).fit()),
        (logistic, lambda rows: sm.Logit(won[rows], x[rows]).fit(disp=0)),
    ):
        refits = [refit(rows).params for rows in drawn]
        np.testing.assert_allclose(np.sort(result.estimates, 0), np.sort(refits, 0), rtol=1e-6)


def test_resamples_whose_classes_are_separated_are_left_out():
    frame = pd.DataFrame({"x": np.arange(20.0), "y": [0] * 8 + [1, 0, 1, 0] + [1] * 8})
    drawn = np.random.default_rng(0).integers(20, size=(200, 20))
    overlap = [
        any(no > yes for no in {*rows} & {9, 11} for yes in {*rows} & {8, 10}) for rows in drawn
    ]
    assert bootstrap(fit_logistic(frame, "y", ["x"]), 200, 0).left_out == 200 - sum(overlap)
