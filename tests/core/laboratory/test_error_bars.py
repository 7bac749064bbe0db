"""Error bars as known σ, against statsmodels, scipy and simulation."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

from core import InputError, ReadOptions, compare_fits, fit_curve, fit_linear, fit_model, read_table
from core.explain import predict_rows
from core.tables import error_bars_of, starting_model

CALIBRATION = pd.DataFrame(
    {
        "conc": np.arange(6) / 10,
        "signal": [0, 12.36, 24.83, 35.91, 48.79, 60.42],
        "sd": [0.02, 0.02, 0.07, 0.13, 0.22, 0.33],
    }
)


def calibration(**options):
    return fit_linear(CALIBRATION, "signal", ["conc"], error_bars="sd", **options)


def weighted(frame=CALIBRATION):
    return sm.WLS(frame["signal"], sm.add_constant(frame["conc"]), frame["sd"] ** -2)


def test_the_bars_are_known_and_chi_squared_tests_them():
    fit, theirs = calibration(), weighted().fit(cov_type="fixed scale")
    assert (round(fit.estimates[1], 2), round(fit.summary.chi_squared)) == (122.64, 86)
    assert fit.coefficients["std_error"].to_numpy() == pytest.approx(theirs.bse)
    assert fit.coefficients[["lower", "upper"]].to_numpy() == pytest.approx(theirs.conf_int())
    assert fit.summary.chi_squared_p_value == pytest.approx(stats.chi2.sf(theirs.ssr, 4))
    assert fit.anova()["statistic"].item() == pytest.approx(theirs.tvalues["conc"] ** 2)
    said = " ".join(fit.notes)
    assert "on 4 degrees of freedom" in said and "are too narrow" in said


def test_automatic_errors_follow_a_scatter_that_the_bars_do_not_allow():
    fit = calibration(errors="auto")
    ends = fit.coefficients[["lower", "upper"]].to_numpy()
    assert ends == pytest.approx(weighted().fit().conf_int())
    assert "multiplied by 4.6" in " ".join(fit.notes)
    wide = CALIBRATION.assign(sd=5 * CALIBRATION["sd"])
    trusted = fit_linear(wide, "signal", ["conc"], error_bars="sd", errors="auto")
    assert trusted.coefficients["std_error"].to_numpy() == pytest.approx(
        weighted(wide).fit(cov_type="fixed scale").bse
    )


@pytest.mark.parametrize(
    ("n_rows", "too_short", "least"), [(6, 1, 0.93), (6, 4, 0.9), (20, 2, 0.91)]
)
def test_intervals_hold_whether_or_not_the_bars_are_long_enough(n_rows, too_short, least):
    random, x = np.random.default_rng(0), np.arange(float(n_rows))
    sd, held = 0.2 + x / n_rows, []
    for _ in range(300):
        frame = pd.DataFrame({"x": x, "y": 2 * x + too_short * random.normal(0, sd), "sd": sd})
        row = fit_linear(frame, "y", ["x"], error_bars="sd", errors="auto").coefficients.loc["x"]
        held.append(row.lower <= 2 <= row.upper)
    assert least <= np.mean(held) <= 0.985


def test_a_formula_serves_and_a_log_carries_the_bars_over():
    t = np.arange(10.0)
    frame = pd.DataFrame({"t": t, "N": np.random.default_rng(0).poisson(900 * np.exp(-t / 4))})
    fit = fit_curve(frame, "N", "a*exp(-t/tau)", error_bars="sqrt(N)")
    values, covariance = optimize.curve_fit(
        lambda t, a, tau: a * np.exp(-t / tau), t, frame["N"], (900, 4), frame["N"] ** 0.5, True
    )
    assert fit.estimates == pytest.approx(values, rel=1e-6)
    assert fit.coefficients["std_error"].to_numpy() == pytest.approx(
        np.diag(covariance) ** 0.5, 1e-4
    )
    assert fit.score(frame).error == pytest.approx(fit.training_score.error)
    logged = fit_linear(frame, "N", ["t"], log_target=True, error_bars="sqrt(N)")
    theirs = sm.WLS(np.log(frame["N"]), sm.add_constant(t), frame["N"]).fit(cov_type="fixed scale")
    assert logged.coefficients["std_error"].to_numpy() == pytest.approx(theirs.bse)
    assert logged.score(frame).error == pytest.approx(logged.training_score.error)


def test_two_rows_have_errors_and_a_new_row_has_its_neighbours_bar():
    frame = pd.DataFrame({"x": [0.0, 2], "y": [1.0, 5]})
    fit = fit_linear(frame, "y", ["x"], error_bars=0.1, errors="auto")
    assert fit.coefficients["std_error"].tolist() == pytest.approx([0.1, 0.02**0.5 / 2])
    row = predict_rows(calibration(), pd.DataFrame({"conc": [0.4]})).iloc[0]
    margins = row.prediction_upper - row.prediction, row.upper - row.prediction
    assert margins[0] ** 2 - margins[1] ** 2 == pytest.approx((stats.norm.ppf(0.975) * 0.22) ** 2)


def test_nested_models_are_tested_by_the_drop_in_chi_squared():
    line, bend = calibration(), calibration(degree=2)
    drop = line.summary.chi_squared - bend.summary.chi_squared
    assert compare_fits(line, bend)["p_value"][1] == pytest.approx(stats.chi2.sf(drop, 1))


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"error_bars": "sqrt(signal)"}, "in row 1"),
        ({"error_bars": "sd", "weights": "sd"}, "not both"),
        ({"error_bars": "sd", "family": "laplace"}, "Gaussian noise"),
        ({"error_bars": "spread"}, "no column"),
    ],
)
def test_bars_that_will_not_do_are_refused(options, said):
    with pytest.raises(InputError, match=said):
        fit_model(CALIBRATION, "signal", ["conc"], **options)


@pytest.mark.parametrize(
    ("names", "found"),
    [
        ("conc|signal|sd", "sd"),
        ("t (s)|V (V)|dV (V)", "dV (V)"),
        ("t|V|u(V)", "u(V)"),
        ("x|y|y_err", "y_err"),
        ("t|T (K)|Uncertainty in T (K)", "Uncertainty in T (K)"),
        ("t|signal|Error (%)", "Error (%)"),
        ("t|V (V)|error (mV)", None),
        ("t|signal|95% CI", None),
        ("x|y|x_err", None),
        ("t|signal|t error", None),
    ],
)
def test_a_column_is_recognised_by_its_name(names, found):
    frame = CALIBRATION.set_axis(names.split("|"), axis=1)
    assert starting_model(frame)[:2] == (frame.columns[1], (frame.columns[0],))
    assert error_bars_of(frame, frame.columns[1]) == found


@pytest.mark.parametrize(
    ("cell", "scale"),
    [("{} ± {}", 1), ("{}+/-{}", 1), ("({} ± {}) cm", 1), ("{} +- {} cm", 1), ("({}±{})e-3", 1e-3)],
)
@pytest.mark.parametrize("mark", ".,")
def test_cells_with_a_bar_become_two_columns(cell, scale, mark):
    lines = (f"{x:.1f};{cell.format(y, sd)}" for x, y, sd in CALIBRATION.to_numpy())
    content = "\n".join(["conc;signal", *lines]).replace(".", mark).encode()
    frame = read_table(content).frame
    assert [*frame] == ["conc", "signal", "signal ±"]
    assert frame.to_numpy() == pytest.approx(CALIBRATION.to_numpy() * [1, scale, scale])
    assert error_bars_of(frame, starting_model(frame).target) == "signal ±"
    as_text = read_table(content, ReadOptions(column_types=(("signal", "category"),))).frame
    assert [*as_text] == ["conc", "signal"]
