"""The median fit: exact against a linear programme, and with intervals that hold."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from sklearn.svm import SVR

from core import InputError, compare_fits, fit_model, fit_penalised
from core.design import model_spec
from core.models import ErrorChoice, Model, has_many_minima
from core.solvers import least_absolute

FEATURES = ["a", "b"]


def table(size: int = 60, seed: int = 0) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(size, 2)), columns=FEATURES)
    frame["y"] = 20 + 2 * frame["a"] + random.standard_t(3, size)
    return frame.assign(w=random.uniform(0.2, 5, size), n=random.integers(1, 4, size))


def median_fit(frame, features=FEATURES, **options):
    return fit_model(frame, "y", features, family="laplace", **options)


def by_linear_programme(frame, y, weights):
    x = np.column_stack([np.ones(len(frame)), frame[FEATURES]])
    bounds = np.column_stack([-weights, weights])
    return -linprog(-y, A_eq=x.T, b_eq=np.zeros(3), bounds=bounds).eqlin.marginals


@pytest.mark.parametrize("options", [{}, {"weights": "w"}, {"counts": "n"}, {"target_power": 0}])
def test_coefficients_are_those_of_a_linear_programme(options):
    frame = table()
    y = np.log(frame["y"]) if "target_power" in options else frame["y"]
    weights = frame.assign(one=1.0)[options.get("weights") or options.get("counts") or "one"]
    fit = median_fit(frame, **options)
    assert fit.estimates == pytest.approx(by_linear_programme(frame, y, weights), rel=1e-9)
    assert fit.target.centre == "median"
    assert not has_many_minima(fit)


def test_the_shortcut_for_many_rows_changes_nothing(monkeypatch):
    frame = table(4_000)
    quick = median_fit(frame, weights="w").estimates
    monkeypatch.setattr(least_absolute, "_FEW_ROWS", np.inf)
    assert quick == pytest.approx(median_fit(frame, weights="w").estimates, rel=1e-10)


def test_a_far_row_can_go_further_and_change_nothing():
    frame = table()
    near, far = (median_fit(frame.assign(y=[value, *frame["y"][1:]])) for value in (1e3, 1e9))
    pd.testing.assert_frame_equal(near.coefficients, far.coefficients, rtol=1e-5)


def test_a_counted_row_is_that_many_rows():
    frame = table()
    counted, written = (
        median_fit(frame, counts="n"),
        median_fit(frame.loc[frame.index.repeat(frame["n"])].reset_index()),
    )
    pd.testing.assert_frame_equal(counted.coefficients, written.coefficients)
    assert counted.summary.aic == pytest.approx(written.summary.aic)


@pytest.mark.parametrize(
    ("values", "is_tied"), [([1, 2, 4, 9], True), ([1, 2, 2, 9], False), ([1, 2, 4, 9, 11], False)]
)
def test_a_minimum_that_is_not_unique_is_noted(values, is_tied):
    fit = median_fit(pd.DataFrame({"y": values}), [])
    assert any("exactly as well" in note for note in fit.notes) == is_tied


def test_one_level_with_two_middles_is_enough():
    frame = pd.DataFrame({"y": [1, 2, 7, 3, 5, 6, 9.0], "g": [*"aaabbbb"]})
    assert has_many_minima(median_fit(frame, ["g"]))
    assert not has_many_minima(median_fit(frame[:-1], ["g"]))


def test_ridge_is_support_vector_regression_with_no_margin():
    frame = table()
    fit = fit_penalised(frame, "y", FEATURES, strength=0.2, standardise=False, family="laplace")
    outside = SVR(kernel="linear", epsilon=0, C=1 / (0.2 * len(frame)), tol=1e-9)
    assert fit.estimates[1:] == pytest.approx(
        outside.fit(frame[FEATURES], frame["y"]).coef_[0], 1e-4
    )


def test_every_test_of_a_term_agrees_with_its_interval():
    frame = table()
    small, large = median_fit(frame, ["a"]), median_fit(frame)
    wanted = large.coefficients["p_value"]["b"]
    assert large.anova()["p_value"]["b"] == pytest.approx(wanted)
    assert compare_fits(small, large)["p_value"].iloc[1] == pytest.approx(wanted)


def test_a_perfect_fit_has_no_errors():
    fit = median_fit(table().eval("y = 1 + a / 3 - b"))
    assert fit.coefficients["std_error"].isna().all()
    assert "passes through every row" in fit.notes[0]


def test_descent_is_refused_as_a_solver():
    with pytest.raises(InputError, match="corner"):
        median_fit(table(), solver="gd")


@pytest.mark.parametrize("noise", ["heavy", "uneven", "grouped"])
def test_intervals_hold(noise):
    random, groups, held = np.random.default_rng(1), np.arange(120) // 8, []
    errors = ErrorChoice("auto", "g") if noise == "grouped" else ErrorChoice()
    model = Model(model_spec("y", ["x"], family="laplace"), errors=errors)
    for _ in range(50):
        x, y = random.normal(size=(2, 120))
        if noise == "grouped":
            x, y = np.array([x, y]) / 2 + random.normal(size=(2, 15))[:, groups]
        else:
            y *= np.exp(x) if noise == "uneven" else 1 / random.normal(size=120)
        held.append(
            model.fit(pd.DataFrame({"x": x, "y": y, "g": groups})).coefficients["p_value"]["x"]
            > 0.05
        )
    assert np.mean(held) >= 0.9


@pytest.mark.parametrize("family", ["laplace", "poisson"])
def test_automatic_errors_say_that_they_leave_out_runs_in_time(family):
    frame = table().assign(y=lambda rows: rows["y"].abs().round())
    dated = frame.assign(Year=range(1950, 2010))

    def warns(rows, errors, family=family):
        notes = fit_model(rows, "y", FEATURES, family=family, errors=errors).notes
        return "do not allow for runs in time" in " ".join(notes)

    assert warns(dated, "auto")
    assert not (warns(frame, "auto") or warns(dated, "newey_west"))
    assert not warns(dated, "auto", "linear")
