"""Comparisons, against statsmodels."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from core import InputError, Log, compare_fits, fit_linear, fit_logistic
from core.comparing import compare
from tests.support.data import mixed_frame

FRAME = mixed_frame().assign(gappy=lambda f: f.c.where(f.index % 5 > 0))
FULL = FRAME.dropna()


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("errors", "kind"), [("classical", "nonrobust"), ("hc3", "HC3")])
def test_nested_fits_are_tested_on_their_common_rows(errors, kind, order):
    fits = [fit_linear(FRAME, "y", names, errors=errors) for names in (["a"], ["gappy", "g", "a"])]
    table = compare_fits(*fits[::order])
    small, large = (
        smf.ols(f"y ~ {x}", FULL).fit(cov_type=kind, use_t=True) for x in ("a", "gappy + g + a")
    )
    test = large.f_test(np.eye(5)[1:4])
    assert [*table["n_used"]] == [64, 64]
    assert [*table["aic"][::order]] == pytest.approx([small.aic + 2, large.aic + 2])
    assert [*table.loc[1, ["statistic", "p_value"]]] == pytest.approx([test.fvalue, test.pvalue])


def test_a_missing_intercept_is_tested_too():
    fits = (fit_linear(FRAME, "y", ["a"], intercept=has, errors="hc1") for has in (False, True))
    theirs = smf.ols("y ~ a", FRAME).fit(cov_type="HC1").tvalues["Intercept"] ** 2
    assert compare_fits(*fits).at[1, "statistic"] == pytest.approx(theirs)


def test_the_likelihood_ratio():
    table = compare_fits(*(fit_logistic(FRAME, "won", names) for names in (["a"], ["a", "g"])))
    small, large = (smf.logit(f"won ~ {x}", FRAME).fit(disp=0).llf for x in ("a", "a + g"))
    assert table.at[1, "p_value"] == pytest.approx(stats.chi2.sf(2 * (large - small), 2))


@pytest.mark.parametrize(
    "other", [{"forms": {"a": Log()}}, {"log_target": True}, {"weights": "c"}], ids=str
)
def test_what_is_not_nested_gets_no_test(other):
    table = compare_fits(fit_linear(FRAME, "y", ["a"]), fit_linear(FRAME, "y", ["a", "b"], **other))
    assert table["p_value"].isna().all() and table["aic"].notna().all()


def test_a_log_target_is_ranked_by_its_lognormal_likelihood():
    plain, logged = (fit_linear(FRAME, "y", ["a"], log_target=each) for each in (False, True))
    density = stats.lognorm.logpdf(FRAME.y, logged.summary.sigma_ml, scale=np.exp(logged.fitted))
    assert compare_fits(plain, logged).at[1, "aic"] == pytest.approx(6 - 2 * density.sum())
    first, second = compare([plain, logged]).validation_errors()
    assert second == pytest.approx(first, rel=0.1)


def test_other_targets_and_other_data_are_refused():
    fit = fit_linear(FRAME, "y", ["a"])
    for other in (fit_linear(FRAME, "b", ["a"]), fit_linear(mixed_frame(1), "y", ["a"])):
        with pytest.raises(InputError):
            compare_fits(fit, other)
