"""The equation and the plain reading say what the coefficients do."""

import numpy as np
import pytest

from core import fit_linear
from core.explain.effects import overall_sentence, term_sentences
from core.explain.equation import addends
from core.models.slices import category_groups, picture_for
from tests.support.data import example, mixed_frame


def test_the_loans_equation():
    fit = fit_linear(example("loans"), "Loan Limit", ["Age", "Monthly Income"])
    assert [each.sign + each.size for each in addends(fit)] == ["62005.07", "−3759.67", "+14.6982"]
    assert "96.6% of the variation in Loan Limit" in overall_sentence(fit)
    age, income, _ = term_sentences(fit)
    assert age.startswith("Each extra 1 of Age goes with 3,760 less Loan Limit")
    assert income.startswith("Each extra 1,000 of Monthly Income goes with 14,698 more")


@pytest.mark.parametrize("degree", [1, 3, 5])
def test_the_equation_as_printed_reproduces_the_fit_even_on_years(degree):
    nile = example("nile")
    fit = fit_linear(nile, "Flow", ["Year"], degree)
    typed = [float((each.sign + each.size).replace("−", "-")) for each in addends(fit)]
    np.testing.assert_allclose(np.polyval(typed[::-1], nile.Year), fit.fitted, atol=0.05)


def test_a_coefficient_inside_a_curve_or_an_interaction_is_not_read_as_a_slope():
    assert "curve" in term_sentences(fit_linear(mixed_frame(), "y", ["a"], degree=2))[0]
    crossed = fit_linear(mixed_frame(), "y", [*"ag"], interactions=[("a", "g")])
    assert term_sentences(crossed)[0].startswith("a and g are in interactions")


@pytest.mark.parametrize(
    ("features", "picture"),
    {
        "": "mean",
        "g": "levels",
        "a": "curve",
        "agh": "curve",
        "ab": "plane",
        "abg": "fitted",
    }.items(),
)
def test_the_picture_suits_the_model(features, picture):
    assert picture_for(fit_linear(mixed_frame(), "y", [*features]).design.observations) == picture


def test_groups_share_out_the_rows():
    frame = mixed_frame()
    observations = fit_linear(frame, "y", [*"agh"]).design.observations
    found = {
        group.label: list(group.among(observations)) for group in category_groups(observations)
    }
    assert found == {
        ", ".join(key): list(rows) for key, rows in frame.groupby([*"gh"]).groups.items()
    }
