import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from core import fit_linear
from core.diagnostics import check_assumptions
from tests.support.data import example


def broken_panel():
    """Return three shuffled series of 40 years, which lack some years and some values of x."""
    random = np.random.default_rng(1)
    x, noise = lfilter([1], [1, -0.6], random.standard_normal((2, 3, 40))).reshape(2, -1)
    frame = pd.DataFrame({"shop": np.repeat([*"abc"], 40), "year": [*range(1980, 2020)] * 3})
    frame = frame.assign(x=x, y=x + noise).query("year not in (1990, 1991)")
    frame.loc[[5, 70], "x"] = np.nan
    return frame.sample(frac=1, random_state=0)


def test_ar1_and_its_check_keep_within_each_series_and_count_the_gaps():
    frame = broken_panel()
    fit = fit_linear(frame, "y", ["x"], errors="auto", cluster="(none)")
    used, e = frame.dropna(), fit.residuals.to_numpy()
    shop, year = used["shop"].to_numpy(), used["year"].to_numpy()
    apart = np.where(shop[:, None] == shop, abs(year[:, None] - year), np.inf)
    first, second = np.nonzero(np.triu(apart == 1))
    scale = (len(e) - 1) / len(first) / (e @ e)
    r = e[first] @ e[second] * scale
    assert fit.errors.correlation == pytest.approx(r + (2 + 4 * r) / len(e))
    x = np.column_stack([np.ones(len(e)), used["x"]])
    solve, alike = np.linalg.pinv(x), fit.errors.correlation**apart
    covariance = e @ e / (len(e) - np.trace(x @ solve @ alike)) * solve @ alike @ solve.T
    np.testing.assert_allclose(fit.coefficients["std_error"], np.sqrt(np.diag(covariance)))
    check = check_assumptions(fit)[3]
    assert check.statistic == pytest.approx(np.sum((e[first] - e[second]) ** 2) * scale)


def test_the_seams_of_short_series_make_no_runs():
    # Each series ends where the next begins, yet its own two rows are unrelated.
    noise = np.random.default_rng(0).standard_normal(201).repeat(2)[1:-1]
    frame = pd.DataFrame({"id": np.arange(200).repeat(2), "wave": [1, 2] * 200, "y": noise})
    fit = fit_linear(frame, "y", ["wave"], errors="auto")
    assert fit.inference.timeline.name == "wave within id"
    assert check_assumptions(fit)[3].status == "passes"


@pytest.mark.parametrize("time", [None, "when"])
@pytest.mark.parametrize("slip", [pd.NaT, pd.Timestamp("1900-01-01")])
def test_one_blank_or_repeated_date_leaves_ar1_on(slip, time):
    frame = example("nile").rename(columns={"Year": "x"})
    frame["when"] = pd.to_datetime(frame["x"].astype(int).astype(str))
    whole = fit_linear(frame, "Flow", ["x"], errors="auto")
    frame.loc[frame.index[30], "when"] = slip
    fit = fit_linear(frame, "Flow", ["x"], errors="auto", time=time)
    assert fit.errors.kind == "ar1"
    np.testing.assert_allclose(*(each.coefficients["std_error"] for each in (fit, whole)), 0.05)
