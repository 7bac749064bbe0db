"""Coursework on counts, trials and classes, with slips made by statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, stats

from core import InputError
from core.checking import ALL_FEATURES, Calculation, judge
from core.design import model_spec
from core.models import Model
from tests.support.count_worlds import World

F = World(60, square=0.3, exposure_sd=0.4).sample(np.random.default_rng(0))
F = F.assign(
    z=F.x + np.sin(F.index), kind=np.resize([*"pqqrprr"], 60), trials=F.y + 5 + F.index % 7
)
AT = {"x": 0.5, "z": 1.0, "exposure": 3.0, "trials": 40.0}
SIZES = {"binomial": {"trials": "trials"}, "poisson": {"exposure": "exposure"}}


def asked(quantity, family="poisson", term="x", **more):
    target = "kind" if family == "softmax" else "y"
    spec = model_spec(target, ["x", "z"], family=family, **SIZES.get(family, {}))
    return Calculation(quantity, F, Model(spec), term=term, at=AT, **more)


def poisson(formula="y ~ x + z", offset=0):
    noise = sm.families.Poisson()
    return smf.glm(formula, F, family=noise, offset=np.log(F.exposure) + offset).fit()


def profile_limit():
    def rise(slope):
        return poisson("y ~ z", slope * F.x).deviance - FULL.deviance - stats.chi2.ppf(0.95, 1)

    return optimize.brentq(rise, -1, FULL.params["x"], xtol=1e-9)


FULL, NEW = poisson(), pd.DataFrame([AT])
RATE = FULL.predict(NEW)[0]
SHARES = smf.glm("y + I(trials - y) ~ x + z", F, family=sm.families.Binomial()).fit()
CLASSES = sm.MNLogit(pd.Categorical(F.kind).codes, sm.add_constant(F[["x", "z"]])).fit(disp=0)
RIGHT = [
    (asked("ratio"), np.exp(FULL.params["x"])),
    (asked("ratio_interval"), np.exp(FULL.conf_int().at["x", 0])),
    (asked("prediction"), 3 * RATE),
    (asked("successes", "binomial"), 40 * SHARES.predict(NEW)[0]),
    (asked("deviance"), FULL.deviance),
    (asked("deviance_drop"), poisson("y ~ z").deviance - FULL.deviance),
    (asked("deviance_drop", term=ALL_FEATURES), poisson("y ~ 1").deviance - FULL.deviance),
    (asked("dispersion"), FULL.pearson_chi2 / 57),
    (asked("std_error", "softmax", "r: x"), CLASSES.bse.at["x", 1]),
    (asked("prediction", "softmax", "q"), CLASSES.predict([[1, 0.5, 1]])[0, 1]),
]
UNEXPOSED = smf.poisson("y ~ x + z", F).fit(disp=0).params["x"]
PLANTED = [
    ("other_noise", asked("ratio", "negative_binomial"), np.exp(UNEXPOSED)),
    ("other_noise", asked("std_error", "laplace"), smf.ols("y ~ x + z", F).fit().bse["x"]),
    ("size_left_out", asked("ratio"), np.exp(UNEXPOSED)),
    ("other_size", asked("prediction"), RATE),
    ("not_turned_back", asked("prediction"), np.log(3 * RATE)),
    ("ratio_for_coefficient", asked("coefficient_interval"), np.exp(FULL.conf_int().at["x", 0])),
    ("other_ratio", asked("ratio"), FULL.params["x"]),
    ("profile_interval", asked("ratio_interval"), np.exp(profile_limit())),
    (
        "other_baseline_class",
        asked("ratio", "softmax", "q: x"),
        np.exp(-CLASSES.params.diff(axis=1).at["x", 1]),
    ),
    ("other_deviance", asked("deviance"), -2 * FULL.llf),
    ("other_drop", asked("deviance_drop"), poisson("y ~ 1").deviance - poisson("y ~ x").deviance),
    ("other_dispersion", asked("dispersion"), FULL.deviance / 57),
    ("other_errors", asked("std_error"), FULL.bse["x"] * np.sqrt(FULL.pearson_chi2 / 57)),
]


@pytest.mark.parametrize(("calculation", "value"), RIGHT)
def test_a_right_answer(calculation, value):
    assert calculation.value == pytest.approx(value)


@pytest.mark.parametrize(("name", "calculation", "value"), PLANTED, ids=[p[0] for p in PLANTED])
def test_a_slip_is_named(name, calculation, value):
    found = judge(calculation, f"{value:.6g}")
    assert found.outcome == "explained"
    assert name in {each.slip for each in found.matches}


def test_a_quantity_that_cannot_apply_is_refused():
    with pytest.raises(InputError, match="dispersion does not apply to Laplace noise"):
        judge(asked("dispersion", "laplace"), "1.2")
