import csv
import io

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st

from core import fit_linear
from core.export.spreadsheets import coefficients_csv, inert, rows_csv, to_csv
from tests.support.data import mixed_frame

TEXT = st.text("=+-@'\"\t\r\n ,;a1(", min_size=1, max_size=6)


@given(TEXT, st.lists(TEXT, min_size=1, max_size=4))
def test_no_text_starts_a_formula_and_none_is_lost(name, texts):
    content = to_csv(pd.DataFrame({name: texts})).decode("utf-8-sig")
    cells = [cell for (cell,) in csv.reader(io.StringIO(content, newline=""))]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
    assert [cell.removeprefix("'") for cell in cells] == [name, *texts]


def test_plain_text_and_negative_numbers_are_untouched():
    assert inert("Größe") == "Größe"
    assert to_csv(pd.DataFrame({"x": [-1.5]})).split()[1] == b"-1.5"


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
