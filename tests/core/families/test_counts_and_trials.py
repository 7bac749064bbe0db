"""Poisson with an exposure and binomial with trials, held to statsmodels and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, PoissonRegressor

from core import InputError, fit_model, fit_penalised, read_table, select_features
from core.diagnostics import bootstrap
from core.explain import predict_rows, rate_sentence, slope_sentences, term_sentences
from core.solvers import in_scikit_learn
from core.validation import Split, held_out_predictions


def world(n=60, seed=0, clumping=0.0):
    random = np.random.default_rng(seed)
    x, years, total = random.uniform(-1, 1, n), random.uniform(1, 9, n), random.integers(1, 60, n)
    rates, chances = np.exp(1 + 0.8 * x), expit(x - 0.5)
    if clumping:
        rates = rates * random.gamma(1 / clumping, clumping, n)
        chances = random.beta(chances / clumping, (1 - chances) / clumping)
    return pd.DataFrame(
        {
            "x": x,
            "site": np.resize(["a", "b", "c"], n),
            "w": random.integers(1, 4, n),
            "years": years,
            "total": total,
            "events": random.poisson(years * rates),
            "dead": random.binomial(total, chances),
            "won": random.binomial(1, chances),
            "height": x + random.laplace(size=n),
        }
    )


FRAME = world()
RATES = {"target": "events", "family": "poisson", "exposure": "years"}
TRIALS = {"target": "dead", "family": "binomial", "trials": "total"}
BOTH = pytest.mark.parametrize("options", [RATES, TRIALS], ids=["poisson", "binomial"])


def ours(options, frame=FRAME, features=("x",), **more):
    return fit_model(frame, features=features, **options | more)


def theirs(options, frame=FRAME, **more):
    x, y = sm.add_constant(frame[["x"]]), frame[options["target"]]
    if "exposure" in options:
        return sm.GLM(y, x, sm.families.Poisson(), exposure=frame["years"], **more).fit(tol=1e-12)
    if "trials" in options:
        y = np.c_[y, frame["total"] - y]
    return sm.GLM(y, x, sm.families.Binomial(), **more).fit(tol=1e-12)


def changed(column, row, value):
    return FRAME.assign(**{column: FRAME[column].where(FRAME.index != row - 1, value)})


@pytest.mark.parametrize("options", [RATES, TRIALS, {"target": "won", "family": "logistic"}])
@pytest.mark.parametrize("weights", [None, "w"])
def test_fits_agree_with_statsmodels(options, weights):
    fit = ours(options, weights=weights)
    oracle = theirs(options, freq_weights=weights and FRAME[weights])
    assert_allclose(fit.estimates, oracle.params, rtol=1e-7)
    assert_allclose(fit.coefficients["std_error"], oracle.bse, rtol=1e-6)
    assert_allclose([fit.summary.deviance, fit.summary.aic], [oracle.deviance, oracle.aic])


@pytest.mark.parametrize(("name", "whole", "places"), [("share", 1, 2), ("dead %", 100, 0)])
def test_a_rounded_share_gives_the_same_successes(name, whole, places):
    frame = FRAME.assign(**{name: (whole * FRAME["dead"] / FRAME["total"]).round(places)})
    fit, counted = ours(TRIALS, frame, target=name), ours(TRIALS)
    assert_allclose(fit.estimates, counted.estimates)
    assert fit.score(frame[:9]).error == pytest.approx(counted.score(frame[:9]).error)
    found, counts = (predict_rows(each, frame).drop(columns="note") for each in (fit, counted))
    assert_allclose(found, counts.div(frame["total"] / whole, axis=0))


def test_whole_percentages_are_told_from_counts():
    frame = pd.DataFrame({"y": [33, 67, 25, 75, 100], "total": [3, 3, 4, 8, 5], "x": range(5)})
    assert_allclose(ours(TRIALS, frame, target="y").design.y, [1 / 3, 2 / 3, 1 / 4, 3 / 4, 1])
    with pytest.raises(InputError, match="row 5 .* If y is a percentage"):
        ours(TRIALS, frame.assign(total=[99, 99, 100, 100, 90]), target="y")


def test_small_percentages_that_could_be_proportions_are_not_guessed_at():
    frame = pd.DataFrame({"pct": [0.2, 0.5, 0.4, 0.9], "total": 1000, "x": range(4)})
    with pytest.raises(InputError, match="could be 0.9% or a proportion"):
        ours(TRIALS, frame, target="pct")
    assert_allclose(ours(TRIALS, frame.assign(total=10), target="pct").design.y, frame["pct"])


@pytest.mark.parametrize(
    ("options", "column", "value", "said"),
    [
        (RATES, "events", -1, "events is negative in row 4"),
        (RATES, "events", 2.5, "events is a fraction in row 4"),
        (RATES, "years", 0, "years, is zero in row 4"),
        (TRIALS, "total", 0, "total, is zero in row 4"),
        (TRIALS, "total", 70.5, "total, is a fraction in row 4"),
        (TRIALS, "dead", 61, "row 4 .* more successes than trials"),
        (TRIALS, "dead", 0.5, "is a fraction in row 4"),
        (TRIALS, "dead", -2, "dead is negative in row 4"),
    ],
)
def test_bad_input_is_refused_with_its_row(options, column, value, said):
    with pytest.raises(InputError, match=said):
        ours(options, changed(column, 4, value))


def test_a_proportion_of_some_other_total_is_refused():
    frame = pd.DataFrame({"y": [0.33, 0.5, 0.42, 0.75], "total": [3, 2, 3, 4], "x": range(4)})
    with pytest.raises(InputError, match=r"row 3 \(0.42 of 3\) no whole number"):
        ours(TRIALS, frame, target="y")


@pytest.mark.parametrize(
    ("options", "edge", "said"),
    [
        (RATES, 0, "nothing but zeros"),
        (TRIALS, 0, "no successes"),
        (TRIALS, FRAME["total"], "nothing but successes"),
    ],
)
def test_a_level_at_the_edge_is_named_and_ridge_fits_it(options, edge, said):
    name = options["target"]
    frame = FRAME.assign(**{name: FRAME[name].where(FRAME["site"] != "b", edge)})
    with pytest.raises(InputError, match=rf"{said} where site is b \(rows 2, 5, .*ridge"):
        ours(options, frame, ["x", "site"])
    with pytest.raises(InputError, match=rf"{said}.* some values of is_b \(rows 2, 5, "):
        ours(options, frame.assign(is_b=1.0 * (frame["site"] == "b")), ["x", "is_b"])
    ridge = fit_penalised(frame, features=["x", "site"], strength=0.01, **options)
    assert "λ sets their size" in term_sentences(ridge)[-1]


def test_a_table_with_one_row_for_each_group_has_intervals():
    table = pd.DataFrame({"site": ["a", "b", "c"], "events": [10, 20, 30], "years": [5, 5, 5]})
    row = ours(RATES, table, ["site"]).coefficients.iloc[1]
    assert_allclose(row[["estimate", "std_error"]], [np.log(2), np.sqrt(1 / 10 + 1 / 20)])


def test_ratios_and_effects_are_read_out():
    rates, odds = ours(RATES), ours(TRIALS)
    assert "multiplies the rate of events by" in term_sentences(rates)[0]
    assert "multiplies the odds of dead by" in term_sentences(odds)[0]
    assert "percentage points" in slope_sentences(odds)[0]
    slope = theirs(RATES).params["x"] * theirs(RATES).fittedvalues.mean()
    assert rates.effects().at["x", "estimate"] == pytest.approx(slope)


def test_ridge_on_rates_agrees_with_scikit_learn():
    fit = fit_penalised(FRAME, features=["x", "w"], strength=0.5, standardise=False, **RATES)
    oracle = PoissonRegressor(alpha=0.5 / FRAME["years"].mean(), tol=1e-10)
    oracle.fit(FRAME[["x", "w"]], FRAME["events"] / FRAME["years"], FRAME["years"])
    assert_allclose(fit.estimates, [oracle.intercept_, *oracle.coef_], rtol=1e-5)
    assert f"alpha={oracle.alpha:.7g}," in in_scikit_learn(fit.design, fit.penalty)


def test_ridge_on_trials_agrees_with_scikit_learn():
    fit = fit_penalised(FRAME, features=["x", "w"], strength=0.5, standardise=False, **TRIALS)
    weights = np.r_[FRAME["dead"], FRAME["total"] - FRAME["dead"]] / FRAME["total"].mean()
    oracle = LogisticRegression(C=1 / 30, tol=1e-10)
    oracle.fit(pd.concat([FRAME[["x", "w"]]] * 2), np.repeat([1, 0], len(FRAME)), weights)
    assert_allclose(fit.estimates, [*oracle.intercept_, *oracle.coef_[0]], rtol=1e-5)
    assert f"C={oracle.C:.7g}" in in_scikit_learn(fit.design, fit.penalty)


@BOTH
def test_other_rows_are_scored_with_their_own_sizes(options):
    fit, oracle = ours(options), theirs(options)
    per = FRAME["total"].sum() if "trials" in options else len(FRAME)
    assert fit.score(FRAME[::-1]).error == pytest.approx(oracle.deviance / per)
    assert fit.score(changed(fit.design.spec.size, 2, 0)).n_unscored == 1


@BOTH
def test_a_held_out_row_is_predicted_with_its_own_size(options):
    fit, first = ours(options, FRAME[:12]), FRAME[:1]
    held = held_out_predictions(fit.model, fit.design, Split("loo"))
    assert held.predictions[0] == pytest.approx(ours(options, FRAME[1:12]).predict(first)[0])


@BOTH
def test_searches_and_the_bootstrap_keep_the_sizes(options):
    table = select_features(FRAME, features=["w", "x"], **options)
    assert theirs(options).aic == pytest.approx(table["aic"].iloc[-2])
    spreads = bootstrap(ours(options), 60, 0).table["std_error"]
    assert_allclose(spreads, theirs(options).bse, rtol=0.4)


@BOTH
def test_predictions_are_counts_for_each_rows_size(options):
    fit, oracle = ours(options), theirs(options).get_prediction().summary_frame()
    found, size = predict_rows(fit, FRAME), fit.design.spec.size
    wanted = oracle[["mean", "mean_ci_lower", "mean_ci_upper"]].mul(FRAME[size], axis=0)
    assert_allclose(found[["prediction", "lower", "upper"]], wanted, rtol=1e-6)
    one = found.at[0, "prediction"] / FRAME.at[0, size]
    assert f" {one:.3g} " in rate_sentence(fit, found.iloc[0], FRAME.at[0, size])
    assert predict_rows(fit, changed(size, 1, 0)).at[0, "note"].startswith(f"{size} must be")
    with pytest.raises(InputError, match=f"no column {size}"):
        predict_rows(fit, FRAME[["x"]])


@pytest.mark.parametrize(
    ("options", "clumping"),
    [
        (RATES, 0),
        (TRIALS, 0),
        (RATES | {"errors": "auto"}, 0.4),
        (TRIALS | {"errors": "auto"}, 0.2),
        (RATES | {"family": "negative_binomial"}, 0.4),
        ({"target": "height", "family": "laplace"}, 0),
    ],
)
def test_a_prediction_interval_holds_95_in_100_new_rows(options, clumping):
    new, held = world(400, 99, clumping), []
    for seed in range(8):
        found = predict_rows(ours(options, world(60, seed, clumping)), new)
        limits = found["prediction_lower"], found["prediction_upper"]
        held.append(new[options["target"]].between(*limits))
    assert 0.92 < np.mean(held) < 0.99


def test_a_percent_sign_in_the_file_tells_percentages_from_counts():
    frame = read_table(b"y,total,x\n45%,200,1\n50%,400,2\n75%,300,3\n").frame
    assert_allclose(ours(TRIALS, frame, target="y").design.y, [0.45, 0.5, 0.75])
