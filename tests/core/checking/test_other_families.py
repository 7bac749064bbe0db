"""An answer is checked in the terms of the model's own family."""

import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from core.checking import Calculation, judge
from core.design import model_spec
from core.models import Model
from tests.support.gamma import Gamma, claims


def test_an_r_squared_of_squares_is_told_from_the_share_of_deviance():
    frame, family = claims(), sm.families.Gamma(sm.families.links.Log())
    theirs = smf.glm("cost ~ age", frame, family=family).fit(tol=1e-13)
    of_squares = 1 - (theirs.resid_response**2).mean() / frame["cost"].var(ddof=0)
    model = Model(model_spec("cost", ["age"], family=Gamma()))
    asked = Calculation("r_squared", frame, model, "RSS/2m")
    assert judge(asked, f"{1 - theirs.deviance / theirs.null_deviance:.5f}").outcome == "right"
    (match,) = judge(asked, f"{of_squares:.5f}").matches
    assert "1 − RSS/TSS" in match.words and match.value == pytest.approx(of_squares)
