import csv
import io
import re
from itertools import product

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core import fit_linear, fit_logistic
from core.explain.predictions import predict_rows
from core.export.spreadsheets import coefficients_csv, inert, predictions_csv, rows_csv, to_csv
from tests.support.data import mixed_frame

TEXT = st.text("=+-@'\"\t\r\n ,;a1(", min_size=1, max_size=6)


def cells_of(frame, separator=","):
    content = to_csv(frame).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(content, newline=""), delimiter=separator))


def is_formula(cell):
    """A sign with nothing but a number after it works nothing out."""
    signed = re.fullmatch(r'\s*(-+|[-+][\d, ]+)["\s]*', cell)
    return cell.lstrip().startswith(tuple("=+-@")) and not signed


@given(TEXT, st.lists(TEXT, min_size=1, max_size=4), st.sampled_from(",;\t"))
@example("note", ["a;=1+1;b"], ";")
@example("note", ['a;"=1+1";b', "a\n=1+1", "a\r@b"], ";")
@example("note", ["a\t=1+1\tb"], "\t")
@settings(max_examples=300)
def test_no_text_starts_a_formula_whatever_the_separator(name, texts, separator):
    frame = pd.DataFrame({"id": "x", name: texts, "end": "x"})
    assert not [cell for row in cells_of(frame, separator) for cell in row if is_formula(cell)]


def test_guarding_adds_only_apostrophes_and_keeps_texts_apart():
    texts = ["".join(each) for n in range(6) for each in product("='; \t-1", repeat=n)]
    guarded = [inert(text) for text in texts]
    assert len(set(guarded)) == len(texts)
    assert [text.replace("'", "") for text in guarded] == [text.replace("'", "") for text in texts]


def test_plain_text_and_signed_numbers_are_untouched():
    texts = ["Größe", "'t Hooft", " padded ", "a; b", "-1.10", "-1.250,5", "+3e-5", "-$12", "-"]
    assert cells_of(pd.DataFrame({"x": texts})) == [["x"], *([text] for text in texts)]
    assert to_csv(pd.DataFrame({"x": [-1.5]})).split()[1] == b"-1.5"


def test_headings_name_the_target_the_class_and_the_level():
    frame = mixed_frame()
    rows = frame[["a"]].head(2).assign(Note="mine")

    def saved(fit):
        return pd.read_csv(
            io.BytesIO(predictions_csv(fit, rows, predict_rows(fit, rows, 0.8), 0.8))
        )

    linear = saved(fit_linear(frame, "y", ["a"]))
    oracle = smf.ols("y ~ a", frame).fit().get_prediction(rows).summary_frame(0.2)
    assert list(linear)[:3] + list(linear)[-1:] == ["a", "Note", "Predicted y", "Note (2)"]
    for heading, theirs in {
        "Predicted y": "mean",
        "Lower 80% confidence limit of y": "mean_ci_lower",
        "Upper 80% confidence limit of y": "mean_ci_upper",
        "Lower 80% prediction limit of y": "obs_ci_lower",
        "Upper 80% prediction limit of y": "obs_ci_upper",
    }.items():
        np.testing.assert_allclose(linear[heading], oracle[theirs])
    rooted = saved(fit_linear(frame.assign(y=frame.y.abs()), "y", ["a"], target_power=0.5))
    assert list(rooted)[2:6:3] == ["Predicted median of y", "Lower 80% prediction limit of y"]
    assert "Lower 80% confidence limit of the median of y" in rooted
    logistic = saved(fit_logistic(frame, "h", ["a"], positive="no"))
    assert list(logistic)[2:4] == ["P(h = no)", "Lower 80% confidence limit of P(h = no)"]


def test_the_two_tables_hold_every_digit():
    frame = mixed_frame()
    frame.loc[2, "a"] = np.nan
    oracle = smf.ols("y ~ a", frame).fit()
    fit = fit_linear(frame.rename(columns={"a": "=a", "y": "fitted"}), "fitted", ["=a"])
    terms, rows = (pd.read_csv(io.BytesIO(make(fit))) for make in (coefficients_csv, rows_csv))
    assert list(terms["term"]) == ["(Intercept)", "'=a"]
    np.testing.assert_allclose(
        terms[["estimate", "std_error"]].T, [oracle.params, oracle.bse], rtol=1e-12
    )
    expected = [oracle.resid.index + 1, oracle.model.endog, oracle.fittedvalues, oracle.resid]
    np.testing.assert_allclose(rows.T, expected, atol=1e-12)


def test_a_long_table_has_one_header_and_one_way_of_writing_dates():
    days = pd.Series(pd.date_range("1800-01-01", periods=120_000))
    days.iloc[-1] += pd.Timedelta(hours=6)
    frame = pd.DataFrame({"when": days, "x": range(len(days))})
    lines = to_csv(frame).decode("utf-8-sig").splitlines()
    assert lines[1] == '"1800-01-01 00:00:00",0'
    assert [int(line.split(",")[1]) for line in lines[1:]] == frame["x"].tolist()


def test_a_counted_row_is_one_line_with_its_count():
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "y": [2, 1, 5, 4], "n": [12_000_000, 0, 3, 1]})
    rows = pd.read_csv(io.BytesIO(rows_csv(fit_linear(frame, "y", ["x"], counts="n"))))
    assert rows[["row", "count"]].to_numpy().tolist() == [[1, 12_000_000], [3, 3], [4, 1]]
