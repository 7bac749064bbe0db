"""Groups in the answer checker, and in the notes of fits that cannot fully allow for them."""

import numpy as np
import pandas as pd
import pytest

from core import fit_bayesian, fit_linear, fit_penalised
from core.checking import Calculation
from core.design import model_spec
from core.models import ErrorChoice, Model


@pytest.fixture(scope="module")
def pupils():
    random, school = np.random.default_rng(1), np.repeat(np.arange(15), 12)
    x = random.normal(size=15)[school] + random.normal(size=180) / 2
    y = x + random.normal(size=15)[school] + random.normal(size=180)
    return pd.DataFrame({"school": [f"s{each}" for each in school], "x": x, "y": y})


@pytest.mark.parametrize("cluster", [None, "school", "(none)"])
def test_an_answer_is_checked_against_the_errors_that_the_fit_has(pupils, cluster):
    model = Model(model_spec("y", ["x"]), errors=ErrorChoice("auto", cluster))
    fit = model.fit(pupils)
    assert bool(fit.errors.clusters) == (cluster != "(none)")
    found = Calculation("std_error", pupils, model, term="x").value
    assert found == pytest.approx(fit.coefficients.loc["x", "std_error"])


def test_a_posterior_names_the_groups_that_it_ignores(pupils):
    assert (
        "15 groups by school. These intervals ignore" in fit_bayesian(pupils, "y", ["x"]).notes[-1]
    )
    assert not fit_bayesian(pupils[["x", "y"]], "y", ["x"]).notes


def test_a_chosen_strength_names_the_groups_that_its_folds_ignore(pupils):
    assert 'Pass cluster="school"' in fit_penalised(pupils, "y", ["x"]).notes[-1]
    for given in ({"cluster": "school"}, {"cluster": "(none)"}, {"strength": 1.0}):
        assert "ignores" not in " ".join(fit_penalised(pupils, "y", ["x"], **given).notes)


def test_groups_that_are_a_feature_are_not_said_to_be_left_out(pupils):
    def note(*features):
        return fit_linear(pupils, "y", features, errors="auto", cluster="school").notes[-1]

    assert note("x").endswith("Intervals and validation allow for that.")
    assert note("x", "school").endswith("only the groups that the model has seen.")
