"""One Model refits anywhere; weights, counts and an offset are in its loss; a target comes back."""

import tracemalloc
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from core import InputError, Spline, compare_fits, fit_linear, fit_model
from core.design import Penalty, model_spec, observe, with_test_rows
from core.models import ErrorChoice, Model, intervals_in_units
from core.validation import Split, choose_strength, cross_validated_r_squared, held_out_predictions
from tests.support.data import example

_random = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "t": np.arange(60),
        "x": _random.uniform(1, 9, 60),
        "g": _random.choice([*"abc"], 60),
        "w": _random.uniform(1, 4, 60),
        "n": _random.integers(0, 6, 60),
        "o": _random.normal(size=60),
    }
)
TABLE["y"] = 30 + TABLE.x**1.5 + TABLE.x * _random.normal(size=60) + 3 * np.sin(TABLE.t / 5)
TABLE["won"] = TABLE.x + _random.logistic(0, 2, 60) > 5
WRITTEN_OUT = TABLE.loc[TABLE.index.repeat(TABLE.n)].reset_index(drop=True)
MODELS = {
    "linear": ("y", {}, None, ErrorChoice()),
    "weighted spline": ("y", {"weights": "w", "forms": {"x": Spline()}}, None, ErrorChoice("hc3")),
    "automatic": ("y", {"intercept": False}, None, ErrorChoice("auto")),
    "in time": ("y", {"offset": "o"}, None, ErrorChoice("auto", time="t")),
    "newey_west": ("y", {}, None, ErrorChoice("newey_west", time="t")),
    "hc1": ("y", {"target_power": -1}, None, ErrorChoice("hc1")),
    "clustered": ("y", {}, None, ErrorChoice("cluster", "t")),
    "lasso": ("y", {"degree": 2}, Penalty("lasso", 0.2), ErrorChoice()),
    "logistic": ("won", {"family": "logistic", "offset": "o"}, None, ErrorChoice()),
    "logistic ridge": ("won", {"family": "logistic"}, Penalty("ridge", 0.1), ErrorChoice()),
}


@pytest.mark.parametrize(("target", "terms", "penalty", "errors"), MODELS.values(), ids=MODELS)
def test_counts_give_what_the_rows_written_out_give(target, terms, penalty, errors):
    model = Model(model_spec(target, ["x", "g"], **terms), penalty, errors=errors)
    fit, oracle = model.with_spec(counts="n").fit(TABLE), model.fit(WRITTEN_OUT)
    assert len(fit.rows) == np.count_nonzero(TABLE.n)
    assert fit.errors.correlation == pytest.approx(oracle.errors.correlation)
    assert replace(fit.errors, correlation=0) == replace(oracle.errors, correlation=0)
    assert_allclose(fit.coefficients, oracle.coefficients, rtol=1e-7)
    assert asdict(fit.summary) == pytest.approx(asdict(oracle.summary), nan_ok=True)
    assert_allclose(fit.rows.loc[TABLE.index.repeat(TABLE.n)], oracle.rows, rtol=1e-6)
    assert_allclose(fit.effects(), oracle.effects(), rtol=1e-5)
    assert asdict(fit.score(TABLE)) == pytest.approx(asdict(oracle.score(WRITTEN_OUT)), nan_ok=True)
    inputs = {"x": np.array([2.0, 8.0]), "g": np.array([0.0, 2.0])}
    assert_allclose(
        *(intervals_in_units(each, inputs, 2, 0.9) for each in (fit, oracle)), rtol=1e-6
    )
    assert cross_validated_r_squared(fit) == pytest.approx(cross_validated_r_squared(oracle))
    if penalty:
        assert choose_strength(fit.design, penalty.kind) == choose_strength(
            oracle.design, penalty.kind
        )
    else:
        assert_allclose(fit.anova(), oracle.anova(), rtol=1e-6)


@pytest.mark.parametrize("options", [{"errors": "auto"}, {"family": "logistic"}])
def test_a_table_of_frequencies_costs_what_its_rows_cost(options):
    table = pd.DataFrame({"x": [0, 0, 1, 1], "y": [0, 1, 0, 1], "n": [12e6, 4e6, 6e6, 12e6]})
    tracemalloc.start()
    fit = fit_model(table, "y", ["x"], counts="n", **options)
    validated = cross_validated_r_squared(fit).value
    strength = choose_strength(fit.design, "ridge").strength
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6 and strength < 1e-2
    assert fit.summary.n_used == 34_000_000
    assert_allclose(fit.predict(table), [1 / 4, 1 / 4, 2 / 3, 2 / 3])
    share = fit.summary.deviance / fit.summary.null_deviance
    assert validated == pytest.approx(1 - share, abs=1e-3)


@pytest.mark.parametrize("method", ["kfold", "holdout", "ordered"])
def test_very_many_cases_are_all_dealt_once(method):
    design = fit_linear(TABLE.assign(n=TABLE.n * 10**6), "y", ["x"], counts="n").design
    dealt, folds = Split(method).deal(design)
    pieces = pd.Series(dealt.observations.counts, dealt.observations.index)
    assert pieces.groupby(level=0).sum().tolist() == design.observations.counts.tolist()
    share = pieces[folds == 0].sum() / design.n_cases
    assert share == pytest.approx(0.1 if method == "kfold" else 0.25, abs=1e-3)


def test_counts_keep_the_time_order():
    nile = example("nile").assign(n=1)
    target, plain = nile.columns[1], fit_linear(nile, nile.columns[1], ["Year"], errors="auto")
    counted = fit_linear(nile, target, ["Year"], errors="auto", counts="n")
    assert counted.errors.kind == "ar1"
    assert_allclose(counted.coefficients, plain.coefficients)


def test_test_rows_that_count_nothing_or_cannot_be_scored():
    spec = model_spec("y", ["x", "g"], counts="n")
    rows = observe(TABLE, spec)
    assert Model(spec).fit(with_test_rows(rows, TABLE.assign(n=0))).test_score.n_used == 0
    test = TABLE[:3].assign(n=[5, 7, 0], g=["a", "unseen", "a"])
    score = Model(spec).fit(with_test_rows(rows, test)).test_score
    assert (score.n_used, score.n_unscored) == (5, 7)


def test_an_offset_is_a_term_whose_coefficient_is_one():
    fit, oracle = fit_linear(TABLE, "y", ["x"], offset="o"), smf.ols("I(y - o) ~ x", TABLE).fit()
    assert_allclose(fit.coefficients["std_error"], oracle.bse)
    assert_allclose(fit.predict(TABLE), oracle.fittedvalues + TABLE.o)
    left_out = TABLE.y - oracle.get_influence().resid_press
    assert_allclose(held_out_predictions(fit.model, TABLE, Split("loo")).predictions, left_out)


def test_a_model_refits_rows_that_another_has_read():
    some = observe(TABLE, model_spec("y", ["x"], counts="n")).part(np.arange(30))
    other = Model(model_spec("y", ["x", "g"], log_target=True, weights="w", counts="n"))
    rows = WRITTEN_OUT[WRITTEN_OUT.t.isin(some.column("t"))]
    oracle = smf.wls("np.log(y) ~ x + g", rows, weights=rows.w).fit()
    assert other.fit(some).coefficients.loc["x", "std_error"] == pytest.approx(oracle.bse["x"])


@pytest.mark.parametrize("power", [-1, -0.5, 0, 0.5, 2])
def test_a_transformed_target_comes_back_in_its_units(power):
    fit = fit_linear(TABLE, "y", ["x"], target_power=power)
    z = TABLE.y**power if power else np.log(TABLE.y)
    oracle = smf.ols("z ~ x", TABLE.assign(z=z)).fit()
    theirs = oracle.get_prediction({"x": [4.0]}).summary_frame().iloc[0]
    theirs = theirs[["mean", "obs_ci_lower", "obs_ci_upper"]]
    theirs = theirs ** (1 / power) if power else np.exp(theirs)
    found = intervals_in_units(fit, {"x": np.array([4.0])}, 1, 0.95).iloc[0]
    assert_allclose(found[["prediction_lower", "prediction", "prediction_upper"]], sorted(theirs))
    assert fit.target.prediction_label == "Predicted median of y"
    stretch = np.log(abs(power or 1) * TABLE.y ** (power - 1)).sum()
    aic = compare_fits(fit_linear(TABLE, "y", ["x"]), fit)["aic"][1]
    assert aic == pytest.approx(oracle.aic + 2 - 2 * stretch)


def test_a_power_that_cannot_be_taken_names_its_rows():
    with pytest.raises(InputError, match="√o cannot be taken in rows"):
        fit_linear(TABLE, "o", ["x"], target_power=0.5)
