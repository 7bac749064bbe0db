"""A curve's errors, checks and refits, which all rest on its tangent.

A straight line in other parameters must give whatever the line gives. Real curves are held to
scipy's `curve_fit`.
"""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

from core import InputError, fit_curve, fit_linear
from core.comparing import compare
from core.diagnostics import bootstrap, checks_for, find_cures, learning_curve
from core.diagnostics.bootstrap import draw_counts
from core.explain import predict_rows
from core.validation import Split, cross_validated_r_squared, held_out_predictions

DISGUISED = "a^3 + exp(b)*x"
NEW = pd.DataFrame({"x": [0.5, 4.0, 12.0]})
SETTINGS = {
    "plain": {},
    "weights and counts": {"weights": "w", "counts": "n", "errors": "hc3"},
    "log target": {"log_target": True, "errors": "auto"},
    "groups": {"errors": "auto", "cluster": "school"},
    "time": {"errors": "newey_west", "time": "t"},
    "runs": {"errors": "auto", "time": "t"},
}


def straight(n=40):
    random = np.random.default_rng(0)
    x, school = random.uniform(1, 9, n), random.permutation(n) % 8
    noise = 0.2 * x * random.normal(size=n) + random.normal(size=8)[school]
    columns = {"x": x, "y": 20 + 2 * x + noise + 2 * np.sin(np.arange(n) / 3), "t": np.arange(n)}
    columns |= {"w": random.uniform(1, 3, n), "n": random.integers(1, 4, n)}
    return pd.DataFrame(columns | {"school": [f"school {each}" for each in school]})


def saturation(x, top, half):
    return top * x / (half + x)


def enzyme(n=14, seed=0):
    x = np.geomspace(0.2, 20, n)
    noise = np.random.default_rng(seed).normal(0, 0.3, n)
    return pd.DataFrame({"x": x, "y": saturation(x, 10, 2) + noise})


def by_scipy(rows):
    return optimize.curve_fit(saturation, rows.x, rows.y, (10, 2), xtol=1e-13, ftol=1e-13)


@pytest.fixture(scope="module", params=SETTINGS)
def twins(request):
    options = SETTINGS[request.param]
    return fit_curve(straight(), "y", DISGUISED, **options), fit_linear(
        straight(), "y", ["x"], **options
    )


def test_a_disguised_line_has_the_lines_rows_and_predictions(twins):
    curve, line = twins
    assert curve.errors.kind == line.errors.kind
    assert_allclose(curve.rows, line.rows, atol=1e-7)
    pd.testing.assert_frame_equal(predict_rows(curve, NEW), predict_rows(line, NEW), rtol=1e-6)
    a, b = curve.estimates
    stretch = [3 * a**2, np.exp(b)]
    assert_allclose(curve.coefficients.std_error * stretch, line.coefficients.std_error, 1e-6)
    for name in ("r_squared", "adj_r_squared", "sigma", "aic", "bic"):
        assert getattr(curve.summary, name) == pytest.approx(getattr(line.summary, name))


def test_a_disguised_line_has_the_lines_checks(twins):
    for ours, theirs in zip(*map(checks_for, twins), strict=True):
        assert (ours.status, ours.found) == (theirs.status, theirs.found)
        assert ours.p_value == pytest.approx(theirs.p_value, rel=1e-5, nan_ok=True)


def test_a_disguised_line_has_the_lines_validation_and_bootstrap(twins):
    ours, theirs = (held_out_predictions(f.model, f.design, Split("kfold", 4)) for f in twins)
    assert_allclose(ours.linear, theirs.linear, 1e-7)
    ours, theirs = (bootstrap(fit, 20, 1) for fit in twins)
    a, b = ours.estimates.T
    assert_allclose(np.c_[a**3, np.exp(b)], theirs.estimates, 1e-6)
    inputs = {"x": NEW.x.to_numpy()}
    assert_allclose(ours.curves(inputs, 3, 5), theirs.curves(inputs, 3, 5), 1e-6)


def test_a_disguised_line_has_the_lines_learning_curve():
    rows = straight(12).assign(y=lambda rows: rows.y + 20 * rows.x)  # every part then rises
    curve, line = fit_curve(rows, "y", "a^3 + b^3*x"), fit_linear(rows, "y", ["x"])
    assert_allclose(learning_curve(curve), learning_curve(line), 1e-6)


def test_a_curves_errors_are_scipys():
    values, covariance = by_scipy(enzyme())
    table = fit_curve(enzyme(), "y", "top*x/(half+x)").coefficients
    assert_allclose(table.estimate, values, 1e-7)
    assert_allclose(table.std_error, np.sqrt(np.diag(covariance)), 1e-5)


def test_a_curve_is_refitted_for_each_row_left_out_and_each_resample():
    rows = enzyme()
    fit = fit_curve(rows, "y", "top*x/(half+x)")
    left_out = [saturation(rows.x[at], *by_scipy(rows.drop(at))[0]) for at in rows.index]
    r_squared = 1 - np.mean((rows.y - left_out) ** 2) / rows.y.var(ddof=0)
    assert cross_validated_r_squared(fit).value == pytest.approx(r_squared, 1e-7)
    random = np.random.default_rng(3)
    counts = [draw_counts(random, 1, fit.design.observations)[0] for _ in range(20)]
    refits = [by_scipy(rows.loc[rows.index.repeat(each)])[0] for each in counts]
    assert_allclose(bootstrap(fit, 20, 3).estimates, refits, 1e-6)


def test_a_row_that_the_others_cannot_predict_is_left_without_a_prediction():
    rows = pd.DataFrame({"x": [1, 1, 1, 4, 4, 4, 9.0], "y": [9, 9.2, 9.1, 5, 5.1, 4.8, 3]})
    fit = fit_curve(rows, "y", "a*exp(-k*x) + c")
    held = held_out_predictions(fit.model, fit.design, Split("loo"))
    assert held.is_predicted.tolist() == [True] * 6 + [False]


def test_a_parameter_on_its_bound_is_said_to_be_and_has_no_interval():
    fit = fit_curve(enzyme(), "y", "top*x/(half+x)", bounds={"top": (None, 9)})
    assert fit.coefficients.loc["top", "estimate"] == 9
    assert fit.coefficients["lower"].isna().tolist() == [True, False]
    assert any("top ended on its upper bound, 9," in note for note in fit.notes)


def test_an_exact_curve_has_no_errors_to_check():
    rows = enzyme().assign(y=lambda rows: saturation(rows.x, 10, 2))
    fit = fit_curve(rows, "y", "top*x/(half+x)", errors="auto")
    assert fit.summary.rss == 0 and {each.found for each in checks_for(fit)} == {"exact"}


def test_a_new_row_where_the_curve_is_undefined_says_so():
    found = predict_rows(fit_curve(enzyme(), "y", "a*x^b"), pd.DataFrame({"x": [-1.0, 1.0]}))
    assert found["note"].tolist() == ["The curve has no value here.", ""]
    assert found["prediction"].isna().tolist() == [True, False]


def test_a_column_of_categories_is_refused():
    with pytest.raises(InputError, match="school"):
        fit_curve(straight(), "y", "a*x + b*school")


def test_a_cure_keeps_the_curve_and_its_target():
    x = np.linspace(0.5, 20, 120)
    y = saturation(x, 10, 2) + 0.05 * x * np.random.default_rng(0).normal(size=len(x))
    fit = fit_curve(pd.DataFrame({"x": x, "y": y}), "y", "top*x/(half+x)")
    best, *others = find_cures(fit).found
    assert (best.kind, best.fit.design.spec.weight_power) == ("weights", -2)
    assert {each.kind for each in others} <= {"without rows"}


def fitted(rows, model, **options):
    if isinstance(model, str):
        return fit_curve(rows, "y", model, **options)
    return fit_linear(rows, "y", ["x"][:model], max(model, 1), **options)


def decay():
    x = np.linspace(0.2, 6, 30)
    y = 5 * np.exp(-3 * x) + 3 * np.exp(-0.4 * x) + 1
    return pd.DataFrame({"x": x, "y": y + np.random.default_rng(0).normal(0, 0.02, 30)})


@pytest.mark.parametrize(
    ("small", "large", "is_nested"),
    [
        ("a*exp(-k*x)", "a*exp(-k*x) + c", True),
        (1, "a + b*x^c", True),
        (0, "a*x^b", True),
        ("a^2 - b*x", 2, True),
        ("a*exp(-k*x)", 2, False),
        (1, "a*exp(-k*x) + c", False),  # which only tends to a line
        ("a*x^b", "a*exp(-k*x) + c", False),
        ("a*exp(-k*x)", "a*exp(-k*x) + b*exp(-j*x)", False),  # with b = 0, j means nothing
        (0, "a*exp(-k*x) + c", False),
    ],
)
def test_f_is_given_only_for_a_true_special_case(small, large, is_nested):
    """A number stands for the polynomial of that degree."""
    fits = [fitted(decay(), each) for each in (small, large)]
    test = compare(fits).tests[1]
    assert (test is not None) == is_nested
    if is_nested:
        (more, _), (less, df) = ((f.summary.rss, f.summary.df_residual) for f in fits)
        assert test.p_value == pytest.approx(stats.f.sf((more - less) / (less / df), 1, df), 1e-6)


def test_a_robust_test_of_disguised_polynomials_is_theirs():
    def statistic(*models):
        return compare([fitted(straight(), m, errors="hc3") for m in models]).tests[1].statistic

    assert statistic(DISGUISED, f"{DISGUISED} + c*x^2") == pytest.approx(statistic(1, 2), 1e-6)
    assert statistic(0, "a^3 + b*x") == pytest.approx(statistic(0, 1), 1e-6)
