"""The search for a curve's parameters, against scipy begun at the truth."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import curve_fit

from core import InputError, fit_curve, read_table
from core.curves import READY_CURVES, CurveRows, NoCurve, read_curve, rough_values
from core.progress import watching
from tests.support.lab_curves import WORLDS, by_numpy, lab_table

LABS = Path(__file__).with_name("labs")
X = np.linspace(0.0, 10, 41)


def table(heights, x=X, noise=0.02):
    return pd.DataFrame({"x": x, "y": heights + np.random.default_rng(0).normal(0, noise, len(x))})


def estimates(frame, formula, **options):
    return fit_curve(frame, "y", formula, **options).coefficients["estimate"].to_dict()


@pytest.mark.parametrize("formula", WORLDS)
def test_with_no_start_it_finds_the_least_rss_in_any_units(formula):
    frame, least = lab_table(formula, seed=0)
    fit = fit_curve(frame, "y", formula)
    heights = by_numpy(formula, frame["x"], fit.coefficients["estimate"])
    assert fit.summary.rss == pytest.approx(np.sum((frame["y"] - heights) ** 2), rel=1e-7, abs=0)
    assert fit.summary.rss <= least * (1 + 1e-7)


@pytest.mark.parametrize("name", ["enzyme", "census", "spring"])
def test_a_laboratory_table_gets_scipys_estimates_and_errors(name):
    case = json.loads((LABS / "curves.json").read_bytes())[name]
    found = fit_curve(read_table(LABS / case["file"]).frame, "y", case["formula"]).coefficients
    for column in ("estimate", "std_error"):
        assert found[column].to_dict() == pytest.approx(case[column], rel=1e-6, abs=0)


def test_an_exact_curve_comes_back_to_rounding():
    frame = table(3 * np.exp(-X / 2) + 7 * np.exp(-X / 5), noise=0)
    found = estimates(frame, "a*exp(-x/s) + b*exp(-x/t)", start={"s": 1, "t": 9})
    assert found == pytest.approx({"a": 3, "s": 2, "b": 7, "t": 5}, rel=1e-11)


def test_a_start_chooses_among_equal_answers_but_cannot_trap_the_search():
    peak, formula = table(2 * np.exp(-((X - 4) ** 2) / 2)), READY_CURVES["peak"].formula
    assert estimates(peak, formula)["width"] == pytest.approx(1, abs=0.02)
    assert estimates(peak, formula, start={"width": -3})["width"] == pytest.approx(-1, abs=0.02)
    wave = estimates(table(np.sin(3 * X - 2)), "A*sin(w*x + p)", start={"w": 0.5})
    assert wave == pytest.approx({"A": 1, "w": 3, "p": -2}, abs=0.02)


def test_a_quick_wave_is_found_in_many_rows_and_in_a_few_uneven_ones():
    for n_rows, turns in ((20_000, 1_234.5), (40, 30.3)):
        x = np.random.default_rng(1).uniform(0, 1, n_rows)
        found = estimates(table(np.sin(2 * np.pi * turns * x), x, 0.1), "A*sin(2*pi*f*x + p)")
        assert found["f"] == pytest.approx(turns, abs=0.05)


def test_a_fixed_or_bounded_parameter_is_held_there():
    frame, formula = table(5 * np.exp(-X / 2) - 1), READY_CURVES["decay"].formula
    (size, tau), _ = curve_fit(lambda x, a, t: a * np.exp(-x / t), X, frame["y"], xtol=1e-14)
    held = {"A": size, "tau": tau}
    assert estimates(frame, formula, fixed={"c": 0}) == pytest.approx(held, rel=1e-4)
    bounded = estimates(frame, formula, bounds={"c": (0, None), "tau": (0, 50)})
    assert bounded == pytest.approx(held | {"c": 0}, rel=1e-4, abs=0)
    assert estimates(frame, formula, bounds={"tau": (None, 1.5)})["tau"] == 1.5


@pytest.mark.parametrize(
    ("heights", "formula", "options", "names"),
    [
        (2 * X + 1, "a*b*x + c", {}, "a b"),
        (np.exp(-X), "A*exp(-k*(x - x0))", {}, "A x0"),
        (np.sin(X), "A*sin(w*x + p + q)", {}, "p q"),
        (X + X**2 / 20, "V*x/(K + x)", {"bounds": {"K": (0, None)}}, "V K"),
        (1.0 * (X > 4.1), "1/(1 + exp(-r*(x - 4.125)))", {}, "r"),
        (2 * X, "a*x + b*max(x - 20, 0)", {}, "b"),
    ],
)
def test_parameters_that_the_data_leaves_open_are_named(heights, formula, options, names):
    with pytest.raises(NoCurve) as refusal:
        fit_curve(table(heights, noise=0), "y", formula, **options)
    assert refusal.value.names == tuple(names.split())
    assert all(name in str(refusal.value) for name in refusal.value.names)


@pytest.mark.parametrize("formula", ["a + b*log(x)", "a*x^b", "a*exp(-b*sqrt(x))"])
def test_an_undefined_value_names_its_row(formula):
    with pytest.raises(InputError, match="no value in row 3,"):
        fit_curve(table(X[:6], np.array([1.0, 2, -3, 4, 5, 6])), "y", formula)


def test_sliders_get_somewhere_to_begin_when_there_is_no_answer():
    curve = read_curve("a*b*x", ["x"])
    assert np.prod(rough_values(curve, CurveRows({"x": X}, 7e5 * X))) == pytest.approx(7e5)


def test_the_search_can_be_stopped():
    def stop(share):
        raise TimeoutError

    with pytest.raises(TimeoutError), watching(lambda: stop):
        fit_curve(table(np.sin(X)), "y", READY_CURVES["wave"].formula)
