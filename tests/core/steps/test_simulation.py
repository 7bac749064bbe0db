import numpy as np
import pytest
import statsmodels.api as sm

from core import InputError
from core.steps import Simulated, simulated_table

FEATURES = ("a = normal(5, 2)", "b = correlated(a, 0.8)", "u = uniform(1, 3)", "k = coin(0.2)")


def test_the_data_has_the_distributions_asked_for():
    table = simulated_table(Simulated(FEATURES, "a^2 - b", "0.5 * u", size=50_000))
    f = table.frame
    found = [f.a.mean(), f.a.std(), f.b.std(), f.a.corr(f.b), f.u.min(), f.u.max(), f.k.mean()]
    assert found == pytest.approx([5, 2, 1, 0.8, 1, 3, 0.2], abs=0.02)
    np.testing.assert_allclose(table.truth.means, f.a**2 - f.b)
    assert ((f.y - table.truth.means) / f.u).std() == pytest.approx(0.5, abs=0.01)


def test_a_binary_outcome_has_those_log_odds():
    f = simulated_table(Simulated(FEATURES, "-0.5 + 2*b", is_binary=True, size=50_000)).frame
    assert [*sm.Logit(f.y, sm.add_constant(f.b)).fit(disp=0).params] == pytest.approx(
        [-0.5, 2], abs=0.05
    )


def test_more_rows_extend_the_same_sample_and_another_seed_gives_another():
    few, many, other = (
        simulated_table(Simulated(**more)).frame for more in ({}, {"size": 200}, {"seed": 1})
    )
    assert few.equals(many[:100]) and not np.isin(few.y, other.y).any()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"features": ("normal()",)}, "Write a feature like"),
        ({"features": ("y = normal()",)}, "y is the target"),
        ({"mean": "log(x - 5)"}, "undefined or too large"),
        ({"noise": "x - 5"}, "below zero"),
        ({"mean": "x + normal()"}, "simulated data only|features"),
    ],
)
def test_what_gives_no_data_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        simulated_table(Simulated(**changes))
