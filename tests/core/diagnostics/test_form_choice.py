"""The advice on a feature's form, against refits with numpy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.polynomial import Polynomial as Poly
from scipy.stats import sem

from core import Log, Polynomial
from core.design.bases import Basis
from core.design.spec import model_spec
from core.diagnostics.form_choice import Judge, each_basis, plain_forms, sweep
from core.explain.forms import advice_sentence, judge_notes
from core.models import Model
from core.validation.splits import Split
from tests.support.curves import SHAPES, curve_frame

DEGREES = tuple(Polynomial(degree) for degree in range(1, 9))
SPLITS = [Split(folds=5), Split("holdout"), Split("ordered")]


def judge_of(frame, split=SPLITS[0], features="x"):
    model = Model(model_spec("y", features))
    return Judge(model, model.design(frame), "x", split)


def held_out_squares(frame, folds, form):
    x, y = (np.log(frame.x) if form == Log() else frame.x).to_numpy(), frame.y.to_numpy()
    squares = []
    for fold in range(folds.max() + 1):
        fitted = Poly.fit(x[folds != fold], y[folds != fold], terms_of(form))
        squares += [*(y - fitted(x))[folds == fold] ** 2]
    return np.array(squares)


def terms_of(form):
    return getattr(form, "degree", 1)


@given(
    st.sampled_from([*SHAPES]),
    st.integers(0, 999),
    st.sampled_from([0.5, 3]),
    st.sampled_from([Basis(), Log(), Polynomial(2), Polynomial(7)]),
    st.sampled_from(SPLITS),
)
def test_the_advice_is_the_simplest_within_a_standard_error_and_never_a_step_back(
    shape, seed, noise, own, split
):
    frame = curve_frame(shape, seed, 80, noise)
    judge = judge_of(frame, split)
    advice = judge.advise(sweep(judge, DEGREES).scores, judge.score(own))
    folds = split.assign(judge.design.observations)
    squares = {form: held_out_squares(frame, folds, form) for form in (own, *DEGREES)}
    errors = {form: each.mean() for form, each in squares.items()}
    lowest = min(errors, key=errors.get)
    near = [form for form in errors if errors[form] <= errors[lowest] + sem(squares[lowest])]
    allowed = [form for form in near if form == own or errors[form] < errors[own] * (1 - 1e-9)]
    assert advice.choice.form == min(allowed, key=terms_of)  # of equals, the first: their own
    assert advice.current.validation == pytest.approx(errors[own])
    said = advice_sentence(advice, "some method", is_one_basis=True)
    assert ("Keep it" in said) == (advice.choice.form == own)
    assert "our model (" in said


def test_of_exact_fits_the_smallest_is_advised():
    judge = judge_of(curve_frame("bend", noise=0))
    assert judge.advise(sweep(judge, DEGREES).scores).choice.form == Polynomial(2)


def test_a_line_is_not_given_up_for_the_same_line():
    judge = judge_of(curve_frame("line", noise=0))
    assert judge.advise(sweep(judge, DEGREES).scores, judge.score(Basis())).keeps_current


def test_a_row_that_no_form_can_predict_is_left_out_of_every_error():
    frame = curve_frame("log").assign(group=["lone", *"ab" * 99, "a"])
    judge = judge_of(frame, features=["x", "group"])
    assert all(score.is_judged for score in [*plain_forms(judge), *each_basis(judge)])
    assert "leaves out row 1:" in judge_notes(judge)[0]


@pytest.mark.parametrize(
    ("least", "names"), [(1, ["linear", "log", "sqrt"]), (0, ["linear", "sqrt"]), (-1, ["linear"])]
)
def test_plain_forms_are_those_that_the_values_allow(least, names):
    frame = curve_frame("line").eval(f"x = x - x.min() + {least}")
    assert [score.form.name for score in plain_forms(judge_of(frame))] == names
