"""Slips are made here with numpy, statsmodels and scikit-learn, and must be named."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.linear_model import LogisticRegression, Ridge

from core import InputError, Log
from core.checking import Calculation, Descent, judge
from core.checking.slips import SLIPS
from core.design import Penalty, model_spec
from core.explain import answer_sentences
from core.models import ErrorChoice, Model
from tests.core.checking.test_noise_slips import PLANTED as NOISE_SLIPS
from tests.support.data import mixed_frame

F = mixed_frame(rows=40)
AT, NEW = {"a": 4.0, "b": 480.0}, pd.DataFrame({"a": [4.0], "b": [480.0]})
RUN = Descent(0.1, 20)


def ols(formula, frame=F, **more):
    return smf.ols(formula, frame).fit(**more)


def asked(quantity, features="ab", target="y", spec=None, penalty=None, errors=None, **more):
    spec = model_spec(target, [*features], **spec or {})
    model = Model(spec, penalty, errors=errors or ErrorChoice())
    return Calculation(quantity, F, model, **{"term": "a"} | more)


def descended(rate=0.1, steps=20, ddof=0, in_turn=False, scaled=True, features="ab"):
    x = F[[*features]].to_numpy()
    x = np.column_stack([np.ones(40), (x - x.mean(0)) / x.std(0, ddof=ddof) if scaled else x])
    theta = np.zeros(x.shape[1])
    for _ in range(steps):
        for which in range(len(theta)) if in_turn else [slice(None)]:
            theta[which] -= rate * (x.T @ (x @ theta - F.y))[which] / 40
    return theta


FULL, LOGISTIC = ols("y ~ a + b"), {"target": "won", "spec": {"family": "logistic"}}
LIMITS = FULL.get_prediction(NEW).summary_frame().iloc[0]
Z = (F[[*"ab"]] - F[[*"ab"]].mean()) / F[[*"ab"]].std(ddof=0)
PLANTED = [
    ("swapped", asked("coefficient", "a"), ols("a ~ y").params["y"]),
    ("first_row_lost", asked("coefficient"), ols("y ~ a + b", F[1:]).params["a"]),
    ("intercept", asked("prediction", at=AT), ols("y ~ a + b - 1").predict(NEW)[0]),
    ("feature_left_out", asked("std_error"), ols("y ~ a").bse["a"]),
    ("standardised_units", asked("coefficient"), FULL.params["a"] * F.a.std()),
    ("standardised_units", asked("coefficient"), FULL.params["a"] * F.a.std() / F.y.std()),
    (
        "other_scaling",
        asked("theta", "a", descent=Descent(0.01, 20)),
        descended(0.01, scaled=False, features="a")[1],
    ),
    ("other_divisor", asked("theta", descent=RUN), descended(ddof=1)[1]),
    ("other_divisor", asked("sigma"), np.sqrt(FULL.ssr / 39)),
    ("other_loss", asked("loss"), FULL.ssr / 40),
    ("other_loss", asked("theta", descent=RUN), descended(0.2)[1]),
    (
        "updated_in_turn",
        asked("theta", "a", descent=Descent(0.01, 5, False)),
        descended(0.01, 5, 0, True, False, "a")[1],
    ),
    ("miscounted_steps", asked("theta", descent=RUN), descended(steps=19)[1]),
    (
        "stopped_early",
        asked("coefficient", "a"),
        descended(0.01, 1500, scaled=False, features="a")[1],
    ),
    ("other_rate", asked("theta", descent=Descent(0.3, 1)), descended(0.01, 1, scaled=False)[1]),
    ("uphill", asked("theta", descent=RUN), descended(-0.1)[1]),
    ("gradient_for_theta", asked("theta", descent=Descent(0.1, 1)), -(Z.a * F.y).mean()),
    ("row_by_row", asked("theta", descent=Descent(0.1, 1, False)), 0.1 * F.a[0] * F.y[0]),
    ("one_step", asked("coefficient"), 0.01 * (F.a * F.y).mean()),
    ("one_step", asked("coefficient", rate=0.07), 0.07 * (Z.a * F.y).mean()),
    ("other_r_squared", asked("r_squared"), FULL.rsquared_adj),
    ("other_r_squared", asked("r_squared", "b", term="b"), F.b.corr(F.y)),
    ("other_interval", asked("prediction_interval", at=AT), LIMITS["mean_ci_lower"]),
    (
        "z_for_t",
        asked("coefficient_interval", end="upper"),
        ols("y ~ a + b", use_t=False).conf_int()[1]["a"],
    ),
    (
        "common_logarithm",
        asked("coefficient", spec={"forms": {"a": Log()}}, term="log(a)"),
        ols("y ~ np.log10(a) + b").params.iloc[1],
    ),
    (
        "other_baseline",
        asked("coefficient", "ag", term="g = mid"),
        ols("y ~ a + C(g, Treatment('top'))").params.iloc[2],
    ),
    (
        "other_class",
        asked("prediction", at=AT, **LOGISTIC),
        1 - smf.logit("won ~ a + b", F).fit(disp=0).predict(NEW)[0],
    ),
    (
        "default_penalty",
        asked("coefficient", **LOGISTIC),
        LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(F[[*"ab"]], F.won).coef_[0, 0],
    ),
    (
        "other_course",
        asked("coefficient", penalty=Penalty("ridge", 3)),
        Ridge(3).fit(F[[*"ab"]], F.y).coef_[0],
    ),
    ("other_errors", asked("std_error"), ols("y ~ a + b", cov_type="HC1").bse["a"]),
]


@pytest.mark.parametrize(("slip", "working", "theirs"), PLANTED, ids=[each[0] for each in PLANTED])
def test_a_planted_slip_is_named(slip, working, theirs):
    found = judge(working, f"{theirs:.6g}")
    assert (found.outcome, [match.slip for match in found.matches]) == ("explained", [slip])


def test_every_slip_is_planted():
    assert {each[0] for each in (*PLANTED, *NOISE_SLIPS)} == {*SLIPS}


def test_under_two_percent_of_random_answers_are_explained():
    random, explained = np.random.default_rng(0), []
    for _, working, _ in PLANTED:
        guesses = working.value * random.uniform(0.5, 1.5, 300)
        explained.append(
            np.mean([judge(working, f"{each:#.4g}").outcome == "explained" for each in guesses])
        )
    assert np.mean(explained) < 0.02


@pytest.mark.parametrize("written", ["{:.4f}", "{:.2e}", "{:.1%}", " {:+.3f} "])
def test_a_right_answer_is_right_to_its_own_digits(written):
    assert judge(asked("r_squared"), written.format(FULL.rsquared)).outcome == "right"
    assert judge(asked("r_squared"), f"{FULL.rsquared:.4f}".replace(".", ",")).outcome == "right"
    assert judge(asked("r_squared"), f"{FULL.rsquared + 1e-4:.4f}").outcome == "unexplained"


def test_one_digit_names_no_cause():
    found = judge(asked("loss"), f"{FULL.ssr:.0e}")
    assert found.outcome == "unexplained" and found.matches
    assert answer_sentences(found)[0].startswith("That is wrong")


@pytest.mark.parametrize("typed", ["", "-", "a", "1.2.3", "1 to 2", "nan", "1e999", "9" * 99])
def test_what_is_no_number_is_refused(typed):
    with pytest.raises(InputError):
        judge(asked("r_squared"), typed)


def test_digits_that_are_cut_off_or_far_too_few_are_told_apart():
    cut = next(
        typed
        for places in range(4, 9)
        if (typed := f"{FULL.rsquared:.12f}"[: places + 2]) != f"{FULL.rsquared:.{places}f}"
    )
    assert judge(asked("r_squared"), cut).outcome == "cut off"
    assert judge(asked("r_squared"), f"{FULL.rsquared:.0f}").outcome == "too few digits"


def test_a_share_may_be_a_percentage_with_no_sign():
    assert judge(asked("r_squared"), f"{100 * FULL.rsquared:.1f}").outcome == "right"
    assert judge(asked("r_squared"), f"{100 * FULL.rsquared_adj:.3f}").outcome == "explained"
    chance = smf.logit("won ~ a + b", F).fit(disp=0).predict(NEW)[0]
    assert judge(asked("prediction", at=AT, **LOGISTIC), f"{100 * chance:.2f}").outcome == "right"
    assert judge(asked("std_error"), f"{100 * FULL.bse['a']:.3f}").outcome == "unexplained"


def test_one_step_from_a_given_start():
    x, start = np.column_stack([np.ones(40), F.a]), np.array([1.0, 2.0])
    theirs = (start - 0.01 * x.T @ (x @ start - F.y) / 40)[1]
    working = asked("theta", "a", descent=Descent(0.01, 1, False, start=(1.0, 2.0)))
    assert judge(working, f"{theirs:.6f}").outcome == "right"


FAN = F.assign(y=F.a + np.exp(F.a) * np.random.default_rng(0).normal(size=40))
BOOK = ols("y ~ a", FAN).get_prediction(NEW).summary_frame().iloc[0]


@pytest.mark.parametrize("errors", ["auto", "classical"])
def test_either_textbook_limit_is_right_and_slips_from_it_are_named(errors):
    spec, choice = model_spec("y", ["a"]), ErrorChoice(errors)
    working = Calculation("prediction_interval", FAN, Model(spec, errors=choice), at={"a": 4.0})
    assert working.fit.errors.is_textbook == (errors == "classical")
    for end in ("lower", "upper"):
        found = judge(working, f"{BOOK[f'obs_ci_{end}']:.6g}")
        assert (found.outcome, found.is_other_limit) == ("right", end == "upper")
        found = judge(working, f"{BOOK[f'mean_ci_{end}']:.6g}")
        assert [match.slip for match in found.matches] == ["other_interval"]
        assert (found.outcome, found.value) == ("explained", pytest.approx(BOOK[f"obs_ci_{end}"]))


@pytest.mark.parametrize(
    ("errors", "textbook", "robust"),
    [
        ("auto", "right", "right"),
        ("classical", "right", "explained"),
        ("hc3", "explained", "right"),
    ],
)
def test_errors_that_were_asked_for_are_the_only_right_ones(errors, textbook, robust):
    working = Calculation(
        "std_error", FAN, Model(model_spec("y", ["a"]), errors=ErrorChoice(errors)), term="a"
    )
    for kind, outcome in (("nonrobust", textbook), ("HC3", robust)):
        assert judge(working, f"{ols('y ~ a', FAN, cov_type=kind).bse['a']:.6g}").outcome == outcome


def test_a_new_rows_weight_sets_its_prediction_interval():
    theirs = smf.wls("y ~ a", F, weights=F.c).fit().get_prediction(NEW, weights=0.1)
    ours = asked("prediction_interval", "a", spec={"weights": "c"}, at={"a": 4.0, "c": 0.1})
    assert ours.value == pytest.approx(theirs.conf_int(obs=True)[0, 0])
