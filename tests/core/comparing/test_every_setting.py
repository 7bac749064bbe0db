"""Comparisons, searches and effects under counts, a power of the target and another family."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

from core import fit_model, select_features
from core.comparing import compare
from core.demos import added_variable
from core.explain import comparison_notes, overall_sentence, predict_rows, slope_sentences
from core.explain.effects import term_sentences
from core.models import average_effect
from core.validation import Split
from tests.support.gamma import Gamma, claims

FRAME = claims(rows=60).assign(large=lambda f: 1 * (f.cost > 2_000))
WRITTEN_OUT = FRAME.loc[FRAME.index.repeat(FRAME.n)].reset_index(drop=True)
MODELS = [
    {"target": "cost", "weights": "w"},
    {"target": "cost", "target_power": 0.5},
    {"target": "cost", "family": Gamma(), "weights": "w", "offset": "size"},
    {"target": "large", "family": "logistic"},
]


def counted_and_written_out(work, **model):
    return work(FRAME, counts="n", **model), work(WRITTEN_OUT, **model)


def gamma(formula, frame=FRAME):
    return smf.glm(formula, frame, family=sm.families.Gamma(sm.families.links.Log())).fit(tol=1e-13)


@pytest.mark.parametrize("model", [*MODELS, {"target": "cost", "errors": "hc3"}])
def test_counted_rows_compare_and_read_as_if_written_out(model):
    def compared(frame, **terms):
        return compare([fit_model(frame, features=x, **terms) for x in (["age"], ["age", "group"])])

    ours, theirs = counted_and_written_out(compared, **model)
    assert_allclose(ours.table, theirs.table, rtol=1e-7)
    assert_allclose(ours.validation_errors(), theirs.validation_errors(), rtol=1e-7)
    for tell in (overall_sentence, term_sentences, slope_sentences):
        assert tell(ours.fits[1]) == tell(theirs.fits[1])


@pytest.mark.parametrize("model", MODELS)
def test_counted_rows_are_searched_as_if_written_out(model):
    found = counted_and_written_out(select_features, features=["age", "group"], **model)
    pd.testing.assert_frame_equal(*found)


def test_a_search_in_another_family_has_its_own_likelihood():
    table = select_features(FRAME, "cost", ["age", "group", "w"], family=Gamma())
    for row in table.itertuples():
        theirs = gamma(f"cost ~ {' + '.join(row.features) or 1}")
        assert [row.deviance, row.aic] == pytest.approx([theirs.deviance, theirs.aic + 2])


def test_powers_and_families_are_ranked_in_the_targets_units():
    root = fit_model(FRAME, "cost", ["age"], target_power=0.5)
    found = compare([root, fit_model(FRAME, "cost", ["age", "group"], family=Gamma())])
    density = stats.norm.logpdf(FRAME.cost**0.5, root.fitted, root.summary.sigma_ml)
    aic = 6 - 2 * (density + np.log(0.5 / FRAME.cost**0.5)).sum()
    assert_allclose(found.table["aic"], [aic, gamma("cost ~ age + group").aic + 2])
    assert found.tests == [None, None]
    folds, misses = Split().assign(root.design.observations), []
    for fold in range(10):
        seen, held = FRAME[folds != fold], FRAME[folds == fold]
        medians = smf.ols("np.sqrt(cost) ~ age", seen).fit().predict(held) ** 2
        means = gamma("cost ~ age + group", seen).predict(held)
        misses.append(np.column_stack([held.cost - medians, held.cost - means]))
    assert_allclose(found.validation_errors(), np.mean(np.vstack(misses) ** 2, axis=0), rtol=1e-6)


def test_a_zero_under_a_power_does_not_win_by_an_infinite_likelihood():
    frame = FRAME.assign(cost=FRAME.cost.where(FRAME.index > 0, 0))
    found = compare([fit_model(frame, "cost", ["age"], target_power=each) for each in (1, 0.5)])
    assert [*found.table["aic"].isna()] == [False, True]
    assert any("no AIC" in note for note in comparison_notes(found))


@pytest.mark.parametrize("power", [0.5, -0.5])
def test_an_effect_under_a_power_is_that_on_the_median(power):
    fit = fit_model(FRAME, "cost", ["age"], target_power=power)
    theirs = smf.ols(f"I(cost ** {power}) ~ age", FRAME).fit()

    def slope(theta):
        return np.mean(theta[1] / power * (theirs.model.exog @ theta) ** (1 / power - 1))

    gradient = sm.tools.numdiff.approx_fprime_cs(theirs.params.to_numpy(), slope)
    expected = slope(theirs.params.to_numpy()), np.sqrt(gradient @ theirs.cov_params() @ gradient)
    ours = average_effect(fit, fit.design.observations, "age", in_units=True)
    assert_allclose(ours[:2], expected, rtol=1e-5)
    assert f"{expected[0]:+.3g} in the median of cost" in slope_sentences(fit)[0]


def test_a_negative_power_keeps_limits_in_order_and_predicts_nothing_infinite():
    fit = fit_model(FRAME, "cost", ["age"], target_power=-1)
    usual, beyond = (
        row for _, row in predict_rows(fit, pd.DataFrame({"age": [40, 500]})).iterrows()
    )
    order = ["prediction_lower", "lower", "prediction", "upper", "prediction_upper"]
    assert usual[order].is_monotonic_increasing
    assert beyond[order].isna().all() and "does not hold" in beyond["note"]


def test_an_added_variable_plot_has_the_coefficients_slope_in_any_family():
    fit = fit_model(FRAME, "cost", ["age", "group"], family=Gamma(), weights="w", counts="n")
    x, y, n = added_variable(fit, 1)[["x", "y", "count"]].to_numpy().T
    assert (n * x) @ y / (n @ x**2) == pytest.approx(fit.estimates[1])
