"""x from y, and straightened fits, against closed forms and simulation."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from core import InputError, Log, ReadOptions, fit_curve, fit_linear, x_from_y
from core.explain import unknown_sentences
from core.laboratory import WAYS, readings_from, straighten, straightest_way
from tests.support.data import example

X = np.linspace(0, 12, 7)


def standards(slope=2.0, seed=0):
    return pd.DataFrame({"x": X, "y": 1 + slope * X + np.random.default_rng(seed).normal(size=7)})


@pytest.mark.parametrize("readings", [[13.5], [3.1, 2.4, 2.9], [40.0]])
def test_a_line_has_the_textbooks_error_and_fiellers_interval(readings):
    frame = standards()
    (found,) = x_from_y(fit_linear(frame, "y", ["x"]), readings).itertuples()
    theirs = sm.OLS(frame["y"], sm.add_constant(X)).fit()
    (a, b), s, mean = theirs.params, theirs.scale**0.5, np.mean(readings)

    def spread(x):
        return s * np.sqrt(1 / len(readings) + 1 / 7 + (x - 6) ** 2 / np.sum((X - 6) ** 2))

    assert found.estimate == pytest.approx((mean - a) / b)
    assert found.std_error == pytest.approx(spread(found.estimate) / b)
    for end in (found.lower, found.upper):
        assert abs(mean - a - b * end) == pytest.approx(stats.t.ppf(0.975, 5) * spread(end))
    assert found.is_extrapolated == (mean > 30)


def test_a_curves_interval_holds():
    random, x, held = np.random.default_rng(0), np.geomspace(0.3, 20, 8), []
    for _ in range(120):
        *y, one, two = 10 / (1 + 2 / np.append(x, [3, 3])) + random.normal(0, 0.3, 10)
        fit = fit_curve(pd.DataFrame({"x": x, "y": y}), "y", "v*x/(k+x)")
        held.append(x_from_y(fit, [one, two]).eval("lower <= 3 <= upper").item())
    assert 0.9 <= np.mean(held) <= 0.99


def test_what_cannot_be_read_off_is_said():
    flat = fit_linear(standards(0.01), "y", ["x"])
    assert np.isinf(x_from_y(flat, 1.0)[["lower", "upper"]]).all(axis=None)
    hill = fit_linear(standards().assign(y=lambda rows: rows.y - X**2 / 6), "y", ["x"], degree=2)
    both = x_from_y(hill, 4.0)
    assert hill.predict(both.rename(columns={"estimate": "x"})).tolist() == pytest.approx([4, 4])
    assert "2 times" in unknown_sentences(hill, [4.0], both)[0]
    with pytest.raises(InputError, match="never reaches 50"):
        x_from_y(hill, 50)
    line = fit_linear(standards(), "y", ["x"])
    assert "scatter" in unknown_sentences(line, [2, 20], x_from_y(line, [2, 20]))[0]


def test_logs_are_undone_and_an_exact_line_has_no_doubt():
    frame = standards().query("x > 0")
    fit = fit_linear(frame, "y", ["x"], forms={"x": Log()}, log_target=True)
    a, b = fit.estimates
    assert x_from_y(fit, [8, 18]).estimate.item() == pytest.approx(np.exp((np.log(12) - a) / b))
    exact = x_from_y(fit_linear(frame.assign(y=2 * frame.x), "y", ["x"]), 9).iloc[0]
    assert [exact.lower, exact.estimate, exact.upper] == pytest.approx([4.5] * 3)


def test_readings_are_typed_as_the_file_writes_numbers():
    assert readings_from("1.5, 2.5;3 4", ReadOptions(decimal=".")) == [1.5, 2.5, 3, 4]
    assert readings_from("1,5 2,5", ReadOptions(decimal=",")) == [1.5, 2.5]
    with pytest.raises(InputError, match="clear number"):
        readings_from("1,2", ReadOptions(decimal="."))


def test_reciprocals_give_lineweaver_and_burks_parameters():
    frame = example("enzyme").set_axis(["x", "y"], axis=1)
    fit = fit_curve(frame, "y", "v*x/(k+x)")
    assert straightest_way(fit) == "reciprocals"
    found = straighten(fit, WAYS["reciprocals"])
    theirs = sm.OLS(1 / frame.y, sm.add_constant(1 / frame.x)).fit()
    a, b = theirs.params
    assert found.parameters["estimate"].tolist() == pytest.approx([1 / a, b / a])
    assert found.parameters["std_error"]["v"] == pytest.approx(theirs.bse["const"] / a**2)
    by_line = np.sum((frame.y - 1 / theirs.fittedvalues) ** 2)
    assert found.sums_of_squares == pytest.approx((fit.summary.rss, by_line))
    assert straighten(fit, WAYS["log_y"]).parameters is None


def test_a_line_through_logs_is_set_beside_its_curve():
    frame = standards()
    fit = fit_linear(frame, "y", ["x"], log_target=True)
    found = straighten(fit, WAYS[straightest_way(fit)])
    assert found.direct.estimates == pytest.approx(fit_curve(frame, "y", "a*exp(b*x)").estimates)
    assert found.parameters["estimate"].tolist() == pytest.approx(
        [np.exp(fit.estimates[0]), fit.estimates[1]]
    )
