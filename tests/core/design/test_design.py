"""Which rows and columns a design keeps, and what it says about the rest."""

import pickle
from decimal import Decimal
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st

from core import InputError, Log, Power, fit_bayesian, fit_linear, fit_penalised
from core.design.spec import model_spec
from tests.support.data import build_design, mixed_frame


def test_rows_go_only_for_gaps_in_the_chosen_columns():
    frame = mixed_frame(rows=20)
    frame.loc[[1, 2], "a"], frame.loc[3, "y"], frame.loc[4:, "b"] = np.nan, np.inf, np.nan
    frame.loc[5, "g"] = None
    fit = fit_linear(frame, "y", [*"ag"])
    assert sorted(set(frame.index) - set(fit.fitted.index)) == [1, 2, 3, 5]
    assert fit.notes[0] == "4 of 20 rows were left out because a or g is missing or y is infinite."


def test_the_baseline_is_first_ignoring_case_unless_a_categorical_says_otherwise():
    frame = mixed_frame().replace({"low": "beta", "mid": "Gamma", "top": "alpha"})
    assert fit_linear(frame, "y", ["g"]).design.labels[1:] == ["g = beta", "g = Gamma"]
    frame["g"] = pd.Categorical(frame.g, ["Gamma", "unused", "alpha", "beta"])
    means = frame.groupby("g").y.mean()
    expected = [means["Gamma"], *(means[["alpha", "beta"]] - means["Gamma"])]
    np.testing.assert_allclose(fit_linear(frame, "y", ["g"]).estimates, expected)


@pytest.mark.parametrize(
    ("gap", "unit", "per_row"), [("1D", "days", 1), ("30min", "hours", 0.5), ("1461D", "years", 4)]
)
def test_dates_are_elapsed_time_in_a_fitting_unit(gap, unit, per_row):
    when = pd.date_range("2020-01-01", periods=12, freq=gap)
    fit = fit_linear(pd.DataFrame({"when": when, "y": 5.0 + np.arange(12)}), "y", ["when"])
    np.testing.assert_allclose(fit.estimates, [5, 1 / per_row])
    assert f"{unit} since 2020-01-01." in fit.notes[0]
    assert fit.predict(pd.DataFrame({"when": when[3:4]})).iloc[0] == pytest.approx(8)


@cache
def table_and_fit(rows):
    frame = mixed_frame(rows=rows)
    return frame, fit_linear(frame, "y", ["a", "b", "g", "c"])


@pytest.mark.parametrize("rows", [30, 200_000])
@pytest.mark.parametrize(
    ("extra", "reason"),
    [
        (lambda f: 0.1, "it never changes"),
        (lambda f: "same", "it never changes"),
        (lambda f: np.where(f.a > 5, 0.1 + 0.2, 0.3), "it never changes"),
        (lambda f: f.a * 1.8 + 32, "it can be worked out exactly from a"),
        (lambda f: f.a + 1.7e6, "it can be worked out exactly from a"),
        (lambda f: (f.a / 3 - f.b).map("{:.15g}".format).astype(float), "exactly from a and b"),
        (lambda f: 1000 - f.a - f.b, "a, b and extra always add up to 1,000"),
        (lambda f: 1 * (f.g == "low"), "g = mid, g = top and extra always add up to 1"),
    ],
)
def test_a_redundant_column_is_left_out_by_name(extra, reason, rows):
    frame, without = table_and_fit(rows)
    fit = fit_linear(frame.assign(extra=extra), "y", ["a", "b", "g", "extra", "c"])
    pd.testing.assert_frame_equal(fit.coefficients, without.coefficients, rtol=1e-7)
    assert fit.notes[-1].startswith("extra")
    assert fit.notes[-1].endswith(f"{reason}.")


def test_a_power_that_few_values_cannot_support_is_left_out():
    frame = mixed_frame().assign(a=lambda f: f.a.round() % 3)
    fit = fit_linear(frame, "y", ["a"], degree=4)
    np.testing.assert_allclose(fit.estimates, smf.ols("y ~ a + I(a**2)", frame).fit().params)
    assert [note.split()[0] for note in fit.notes] == ["a³", "a⁴"]


def test_a_kept_term_that_contains_a_dropped_one_still_converts_right():
    frame = mixed_frame().assign(twin=lambda f: 2 * f.a + 1)
    fit = fit_linear(frame, "y", ["a", "twin", "b"], interactions=[("twin", "b")])
    np.testing.assert_allclose(fit.estimates, smf.ols("y ~ a + b + twin:b", frame).fit().params)


@given(st.integers(0, 500), st.integers(1, 3), st.booleans(), st.booleans())
def test_the_printed_coefficients_reproduce_the_fit(seed, degree, intercept, cross_terms):
    frame = mixed_frame(seed, 50).assign(few=lambda f: f.a.round() % 2)
    options = {"interactions": [("a", "g"), ("g", "h"), ("few", "h")], "cross_terms": cross_terms}
    fit = fit_linear(frame, "y", ["a", "few", "c", "g", "h"], degree, intercept, **options)
    design = fit.design
    x = design.encoding.original_matrix(design.observations.inputs, design.n_cases)
    np.testing.assert_allclose(x @ fit.estimates, fit.fitted, rtol=1e-7)
    np.testing.assert_allclose(design.working(fit.estimates), fit.working, rtol=1e-6, atol=1e-8)


def test_no_two_terms_share_a_label():
    frame = mixed_frame().rename(columns={"b": "a²", "c": "(Intercept)"})
    labels = fit_linear(frame, "y", ["a", "a²", "(Intercept)"], degree=2).coefficients.index
    assert labels.is_unique
    assert list(labels[:5]) == ["(Intercept)", "a", "a²", "a²′", "(a²)²"]


@pytest.mark.parametrize(
    ("target", "features", "options", "said"),
    [
        ("y", ["nope"], {}, "no column nope"),
        ("y", ["y"], {}, "y is the target"),
        ("y", ["a", "a"], {}, "twice"),
        ("y", [], {"intercept": False}, "nothing to fit"),
        ("y", ["zero"], {"intercept": False}, "nothing to fit"),
        ("g", ["a"], {}, "g holds categories"),
        ("y", ["empty"], {}, "in every row empty is missing"),
        ("y", ["a"], {"degree": 0}, "Degree must be a whole number"),
        ("y", ["a"], {"degree": 2.5}, "Degree must be a whole number"),
        ("y", ["a"], {"interactions": [("a", "b")]}, "a × b does not"),
        ("y", ["step"], {"forms": {"step": Log()}}, r"log\(step\) cannot be taken in rows 1 and 2"),
        ("y", ["step"], {"forms": {"step": Power(-1)}}, "cannot be taken in row 2:"),
        ("step", ["a"], {"log_target": True}, r"log\(step\) cannot be taken in rows 1 and 2"),
        ("y", ["vast"], {}, "too large or too small"),
        ("won", ["a"], {"family": "logistic"}, "use fit_logistic"),
        ("won", ["a"], {"positive": 0}, "positive class for logistic"),
        ("y", ["a"], {"forms": {"a": Log}}, "The form of a"),
        ("y", ["a"], {"solver": "sgd", "seed": -1}, "seed not below"),
        ("y", ["big"], {"degree": 5}, "too large or too small"),
    ],
)
def test_refusals_name_the_cause(target, features, options, said):
    frame = mixed_frame().assign(zero=0, empty=np.nan, step=np.arange(80) - 1)
    frame = frame.assign(vast=frame.a * 1e200, big=frame.a * 1e100)
    with pytest.raises(InputError, match=said):
        fit_linear(frame, target, features, **options)


@pytest.mark.parametrize("rows", [0, 1])
def test_too_few_rows(rows):
    with pytest.raises(InputError, match="too few rows"):
        fit_linear(mixed_frame().head(rows), "y", ["a"])


def test_limits_are_refused_before_any_matrix_is_built(monkeypatch):
    monkeypatch.setattr("core.design.design.reduce_rows", None)
    frame = mixed_frame(rows=250_000).assign(code=lambda f: "c" + (f.index % 600).astype(str))
    with pytest.raises(InputError, match="500 terms. code alone has 600 categories"):
        build_design(frame, model_spec("y", ["code"]))
    with pytest.raises(InputError, match="limit of 500 terms"):
        build_design(frame, model_spec("y", [*"abc"], degree=30, cross_terms=True))
    with pytest.raises(InputError, match="100,000,000 design cells. Use at most 400 terms"):
        build_design(frame, model_spec("y", [*"abc"], degree=12, cross_terms=True))


@pytest.mark.parametrize("order", ["shuffled", "by a", "by g"])
@pytest.mark.parametrize("noise", [1, 1e-6])
def test_the_reduced_factor_is_that_of_one_householder_qr(order, noise):
    frame = mixed_frame(rows=120_000).assign(y=lambda f: f.a + noise * f.y)
    frame = frame if order == "shuffled" else frame.sort_values(order[-1])
    design = build_design(frame, model_spec("y", [*"abg"], degree=4))
    whole = np.linalg.qr(np.column_stack([design.matrix, design.y - design.target_shift]), "r")
    sizes = np.linalg.norm(whole, axis=0)
    np.testing.assert_allclose(np.abs(design.factor) / sizes, np.abs(whole) / sizes, atol=2e-13)
    assert design.least_rss == pytest.approx(whole[-1, -1] ** 2, rel=1e-9)


@pytest.mark.parametrize(
    "held",
    [
        lambda v: v.astype(object).where(v.notna(), pd.NA),
        lambda v: v.astype("Int64"),
        lambda v: v.astype("int64[pyarrow]"),
        lambda v: v.map(Decimal, na_action="ignore"),
    ],
)
def test_numbers_are_numbers_however_pandas_holds_them(held):
    frame = mixed_frame().assign(v=lambda f: f.a.round().where(f.index != 3))
    expected = smf.ols("y ~ v", frame).fit().params
    np.testing.assert_allclose(
        fit_linear(frame.assign(v=held(frame.v)), "y", ["v"]).estimates, expected
    )


@pytest.mark.parametrize(
    "held",
    [
        lambda d: d.dt.date,
        lambda d: d.dt.to_period("D"),
        lambda d: d.dt.tz_localize("UTC"),
        lambda d: d.astype("date32[pyarrow]"),
    ],
)
def test_dates_are_dates_however_pandas_holds_them(held):
    days = pd.Series(pd.date_range("2020-01-01", periods=9))
    fit = fit_linear(pd.DataFrame({"d": held(days), "y": 2.0 * days.index}), "y", ["d"])
    np.testing.assert_allclose(fit.predict(pd.DataFrame({"d": ["2020-01-04", None]})), [6, np.nan])


def test_numbers_that_one_stray_mark_turned_into_text_are_refused():
    frame = mixed_frame().assign(v=lambda f: (f.a * 3).round().astype(str).where(f.index != 3, "?"))
    with pytest.raises(InputError, match=r"v holds numbers stored as text, with \? among them"):
        fit_linear(frame, "y", ["v"])


@pytest.mark.parametrize("fit_model", [fit_linear, fit_penalised, fit_bayesian])
def test_rounding_noise_on_a_constant_is_never_fitted(fit_model):
    frame = mixed_frame().assign(flat=lambda f: (f.a + 0.3) - f.a)
    assert frame.flat.nunique() > 1
    with_it, without = fit_model(frame, "y", ["a", "flat"]), fit_model(frame, "y", ["a"])
    np.testing.assert_allclose(with_it.fitted, without.fitted)


def test_redundant_terms_do_not_count_against_few_rows():
    frame = pd.DataFrame(list(np.ndindex(2, 2, 2)), columns=[*"uvw"]).assign(
        y=[3, 1, 4, 1, 5, 9, 2, 6]
    )
    expected = smf.ols("y ~ u + v + w", frame).fit().params
    np.testing.assert_allclose(fit_linear(frame, "y", [*"uvw"], degree=3).estimates, expected)


def test_a_fit_with_a_column_left_out_can_be_pickled():
    frame = pd.DataFrame({"a": [1.0, 2, 4, 7], "b": [2.0, 4, 8, 14], "y": [3.0, 5, 9, 15]})
    fit = pickle.loads(pickle.dumps(fit_linear(frame, "y", ["a", "b"])))
    assert fit.coefficients["estimate"].tolist() == pytest.approx([1, 2])
