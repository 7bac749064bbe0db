import numpy as np
import pytest
import statsmodels.api as sm

from core import InputError, fit_linear
from core.demos import own_coverage
from tests.support.data import example, mixed_frame


@pytest.mark.parametrize(("rows", "weights"), [(80, None), (80, "a"), (6_000, None)])
def test_with_nothing_broken_the_estimates_spread_as_theory_says(rows, weights):
    frame = mixed_frame(rows=rows)
    fit = fit_linear(frame, "y", ["a", "b"], weights=weights)
    found = own_coverage(fit, 2, 600, 0)
    theirs = sm.WLS(frame.y, sm.add_constant(frame[["a", "b"]]), frame.get(weights, 1)).fit()
    sound = found.textbook["none"]
    assert sound.spread == pytest.approx(theirs.bse["b"] * np.sqrt(rows / found.n_rows), rel=0.08)
    assert sound.truth == pytest.approx(theirs.params["b"])
    assert (sound.coverage, found.automatic["none"].coverage) == pytest.approx(
        [0.95] * 2, abs=0.025
    )


@pytest.mark.parametrize(
    ("name", "target", "feature", "scenario"),
    [("engel", "Food spending", "Income", "own"), ("nile", "Flow", "Year", "correlated")],
)
def test_the_automatic_interval_holds_where_the_textbook_one_lies(name, target, feature, scenario):
    found = own_coverage(fit_linear(example(name), target, [feature], errors="auto"), 1, 500, 0)
    assert found.textbook[scenario].coverage < 0.55 < 0.9 < found.automatic[scenario].coverage


def test_too_few_rows_are_refused():
    with pytest.raises(InputError, match="more rows than"):
        own_coverage(fit_linear(example("loans"), "Loan Limit", ["Age"]), 1, 100, 0)
