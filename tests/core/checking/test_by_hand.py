from fractions import Fraction

import numpy as np
import statsmodels.api as sm

from core import fit_linear
from core.checking import worked_by_hand
from core.solvers import pose, raw
from tests.support.data import example


def test_the_key_to_the_loans():
    loans = example("loans")
    x, y = sm.add_constant(loans[["Age", "Monthly Income"]]), loans["Loan Limit"]
    design = fit_linear(loans, "Loan Limit", ["Age", "Monthly Income"]).design
    key, theirs = worked_by_hand(pose(design, raw(design)), 1e-8), sm.OLS(y, x).fit()

    def numbers(table):
        return table.map(lambda text: float(Fraction(text.replace("−", "-").replace(",", ""))))

    assert key["Its solution"][1]["Exactly"].iloc[1] == "−26720000/7107"
    np.testing.assert_allclose(
        numbers(key["Its solution"][1][["Exactly"]])["Exactly"], theirs.params
    )
    np.testing.assert_array_equal(numbers(key["The normal equation"][1]), x.T @ x.assign(y=y))
    np.testing.assert_allclose(
        numbers(key["The residuals"][0])["Residual"], [*theirs.resid, 0], 1e-5
    )
    assert f"{theirs.rsquared:.7f}" in key["The residuals"][2]
    np.testing.assert_allclose(
        numbers(key["The first steps of descent"][1]).iloc[1, :3], 1e-8 * x.T @ y / 5
    )


def test_a_counted_row_enters_every_sum_as_often_as_it_counts():
    loans = example("loans").assign(n=[3, 1, 12, 2, 5])
    keys = []
    for frame, counts in ((loans, "n"), (loans.loc[loans.index.repeat(loans.n)], None)):
        design = fit_linear(frame, "Loan Limit", ["Age"], counts=counts).design
        keys.append(worked_by_hand(pose(design, raw(design)), 1e-4))
    counted, written_out = keys
    assert len(counted["The data"][0]) == 6
    assert counted["The residuals"][1:] == written_out["The residuals"][1:]
    for heading in ("The normal equation", "Its solution", "The first steps of descent"):
        assert counted[heading][1].equals(written_out[heading][1])
