"""A frequency table gives the fit of the rows that it stands for."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from core import InputError, fit_linear, fit_logistic
from core.tables import find_tally

TABLE = pd.DataFrame(
    {"x": [1, 2, 3, 4] * 2, "y": [1] * 4 + [0] * 4, "n": [0, 7, 14, 24, 9, 30, 8, 2]}
)


@pytest.mark.parametrize(
    ("fit_model", "family"),
    [(fit_linear, sm.families.Gaussian()), (fit_logistic, sm.families.Binomial())],
)
def test_counts_are_frequency_weights(fit_model, family):
    fit = fit_model(TABLE, "y", ["x"], counts="n")
    x = sm.add_constant(TABLE["x"])
    oracle = sm.GLM(TABLE["y"], x, family, freq_weights=TABLE["n"]).fit(tol=1e-13)
    assert (fit.summary.n_used, len(fit.rows)) == (94, 7)
    assert fit.coefficients["estimate"].tolist() == pytest.approx(oracle.params.tolist())
    assert fit.coefficients["std_error"].tolist() == pytest.approx(oracle.bse.tolist())


@pytest.mark.parametrize(
    ("count", "cause"),
    [(-1, "row 1"), (0.5, "row 1"), (None, "row 1"), (1e16, "adds up to"), ("many", "numbers")],
)
def test_what_cannot_count_rows_is_refused(count, cause):
    with pytest.raises(InputError, match=cause):
        fit_linear(TABLE.assign(n=[count, *TABLE["n"][1:]]), "y", ["x"], counts="n")


def test_a_panel_with_a_column_named_like_a_count_is_no_table_of_frequencies():
    random = np.random.default_rng(0)
    panel = pd.DataFrame({"store": np.repeat([*"abcdef"], 8), "year": [*range(2010, 2018)] * 6})
    panel["num_employees"] = random.integers(20, 200, 48)
    assert find_tally(panel).column == "num_employees"
    assert find_tally(panel.assign(revenue=random.permutation(10_000)[:48])) is None
    assert find_tally(panel.rename(columns={"num_employees": "passengers"})) is None
