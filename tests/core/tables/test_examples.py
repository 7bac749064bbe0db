import numpy as np
import pytest

from core import InputError, fit_linear, read_table
from core.diagnostics import check_assumptions
from core.tables.examples import DATA_FOLDER, examples
from core.tables.synthetic import Synthetic, synthetic_table

ROWS = {"loans": 5, "penguins": 344, "engel": 235, "longley": 16, "co2": 2284, "nile": 100}
ROWS |= {"breast_cancer": 569, "anscombe": 11, "biscoe": 167, "grunfeld": 220}
ROWS |= {"visits": 402, "votes": 28}


def test_every_file_is_listed():
    assert {path.stem for path in DATA_FOLDER.glob("*.csv")} == examples().keys() - {"synthetic"}


@pytest.mark.parametrize("name", ROWS)
def test_an_example_reads_whole_and_has_its_model_and_credit(name):
    example = examples()[name]
    table = read_table(example.path)
    assert (len(table.frame), table.questions) == (ROWS[name], ())
    assert {example.target, *example.features} <= set(table.frame)
    assert all([example.teaches, example.credit, example.licence])


def test_a_straight_line_suits_the_first_example():
    first = next(iter(examples().values()))
    fit = fit_linear(read_table(first.path).frame, first.target, first.features)
    *checks, independence = check_assumptions(fit)
    assert [check.status for check in checks] == ["passes"] * 3
    assert (len(first.features), independence.found) == (1, "no time")


def test_synthetic_data_has_the_chosen_truth():
    frame = synthetic_table(Synthetic((1.0, -2.0, 0.5), size=50_000, noise=0.3, seed=4)).frame
    fit = fit_linear(frame, "y", ["x1", "x2"])
    np.testing.assert_allclose([*fit.estimates, fit.summary.sigma], [1, -2, 0.5, 0.3], atol=0.01)


def test_only_the_seed_changes_the_draws():
    first, longer, other = map(
        synthetic_table, [Synthetic(), Synthetic(size=200), Synthetic(seed=1)]
    )
    assert first.frame.equals(longer.frame.head(100))
    assert first.digest != other.digest


@pytest.mark.parametrize("wrong", [{"coefficients": (1.0,)}, {"noise": np.nan}, {"size": 10**7}])
def test_an_impossible_recipe_is_refused(wrong):
    with pytest.raises(InputError):
        Synthetic(**wrong)
