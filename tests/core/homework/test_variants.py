"""Keys against statsmodels, on the numbers as a student gets them; and fair, steady variants."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError, fit_curve
from core.checking import QUANTITIES
from core.homework import (
    Brief,
    Population,
    Student,
    Task,
    Tolerance,
    data_file,
    numbered_students,
    set_homework,
    sheet_of,
    usual_brief,
    usual_task,
    with_students,
)
from tests.support.teaching.homework import BRIEF, assignment, population, rows_of, table


def received(made, variant):
    return pd.read_csv(io.BytesIO(data_file(made, variant)))


def keys(variant):
    return [each.value for each in variant.keys]


@pytest.mark.parametrize("brief", [{}, {"source": "sample"}, {"is_tidy": False, "rows": 30}])
def test_the_keys_are_those_of_statsmodels_on_the_file_that_the_student_gets(brief):
    made = assignment(4, **brief)
    for variant in made.variants:
        rows = received(made, variant)
        fit = smf.ols("y ~ x", rows).fit()
        new = fit.get_prediction(pd.DataFrame({"x": [12]})).summary_frame().iloc[0]
        terms, theta = sm.add_constant((rows.x - rows.x.mean()) / rows.x.std(ddof=0)), np.zeros(2)
        for _ in range(2):
            theta = theta - 0.1 * terms.T @ (terms @ theta - rows.y) / len(rows)
        expected = [fit.params.x, fit.params.Intercept, fit.rsquared, fit.scale**0.5, fit.bse.x]
        expected += [fit.conf_int().loc["x", 1], new["mean"], new.obs_ci_lower]
        assert keys(variant) == pytest.approx([*expected, fit.ssr / 2 / len(rows), theta["x"]])


def test_the_sheet_prints_the_very_numbers_of_the_keys():
    made = assignment(4, is_tidy=False, rows=30)
    (printed,) = sheet_of(made, made.variants[0]).sections["Your data"]
    assert printed.astype(float).equals(rows_of(made, made.variants[0]))


GLMS = {
    "poisson": ("visits", "visits ~ dose + x", sm.families.Poisson(), {}),
    "logistic": ("passed", "I(1 * (passed == 'yes')) ~ dose + x", sm.families.Binomial(), {}),
    "binomial": (
        "hits",
        "hits + I(trials - hits) ~ dose + x",
        sm.families.Binomial(),
        {"trials": "trials"},
    ),
}


@pytest.mark.parametrize("family", GLMS)
def test_the_keys_of_other_families_are_those_of_statsmodels(family):
    target, formula, noise, more = GLMS[family]
    tasks = (Task(term="dose"), Task("std_error", "dose"), Task("ratio", "dose"), Task("deviance"))
    pool = population(target, ["dose", "x"], family=family, **more)
    made = set_homework(pool, Brief(questions=tasks, rows=50), numbered_students(2))
    for variant in made.variants:
        fit = smf.glm(formula, received(made, variant), family=noise).fit(tol=1e-12)
        expected = [fit.params.dose, fit.bse.dose, np.exp(fit.params.dose), fit.deviance]
        assert keys(variant) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("model", "formula"),
    [
        ({"features": ["x", "site"]}, "y ~ x + site"),
        ({"intercept": False}, "y ~ x - 1"),
        ({"target_power": 0}, "np.log(y) ~ x"),
        ({"degree": 2}, "y ~ x + I(x**2)"),
        ({"weights": "trials"}, "y ~ x"),
    ],
)
def test_the_keys_honour_the_model(model, formula):
    brief = Brief(questions=(Task(term="x"), Task("std_error", "x")), rows=12)
    made = set_homework(population(**model), brief, numbered_students(2))
    for variant in made.variants:
        rows = received(made, variant)
        fit = smf.wls(formula, rows, weights=rows.get("trials", 1)).fit()
        assert keys(variant) == pytest.approx([fit.params.x, fit.bse.x])


@pytest.mark.parametrize(
    ("target", "model"),
    [
        ("y", {}),
        ("y", {"family": "laplace"}),
        ("visits", {"family": "poisson"}),
        ("hits", {"family": "binomial", "trials": "trials"}),
        ("passed", {"family": "logistic"}),
    ],
)
def test_all_that_check_knows_can_be_asked_and_is_worked(target, model):
    pool = population(target, ["dose"], **model)
    design = pool.as_model().estimate(table()).design
    tasks = [usual_task(design, n) for n, each in QUANTITIES.items() if each.suits(design.family)]
    at = (("dose", 0.5), *([("trials", 10.0)] if "trials" in model else []))
    brief = replace(usual_brief(design), questions=(*tasks,), at=at)
    made = set_homework(pool, brief, numbered_students(1))
    for key in made.variants[0].keys:
        digits = f"{abs(key.value):.6g}".partition("e")[0]
        assert digits in key.working.replace(",", "")


def test_no_known_slip_can_pass_for_an_answer():
    made = assignment()
    waived = {*made.too_close}
    assert len(waived) <= 1
    for variant in made.variants:
        rows = rows_of(made, variant)
        slope, _, r_squared, sigma, *_ = keys(variant)
        others = [smf.ols("y ~ x", rows[1:]), smf.ols("y ~ x - 1", rows)]
        assert all(abs(each.fit().params.x / slope - 1) > 0.004 for each in others)
        assert abs(smf.ols("y ~ x", rows).fit().rsquared_adj / r_squared - 1) > 0.004
        assert abs(others[0].fit().scale ** 0.5 / sigma - 1) > 0.004


def test_a_tolerance_that_cannot_tell_a_slip_is_owned_up_to():
    loose = (Task("sigma", tolerance=Tolerance("percent", 10)),)
    made = set_homework(population(), Brief(questions=loose, rows=100), numbered_students(1))
    assert made.too_close and {at for at, _ in made.too_close} == {0}


@settings(max_examples=5)
@given(st.permutations(numbered_students(5)), st.integers(1, 4))
def test_a_variant_depends_on_nobody_else(students, early):
    brief = replace(BRIEF, questions=BRIEF.questions[:2])
    whole = assignment(5, questions=brief.questions)
    late = with_students(set_homework(population(), brief, students[:early]), students)
    assert {*late.variants} == {*whole.variants}
    assert len({each.rows for each in whole.variants}) == 5


def test_a_student_who_is_added_again_in_another_case_is_not_new():
    assert with_students(assignment(), [Student("s001")]).variants == assignment().variants


def test_a_sample_has_the_teachers_rows_and_a_simulation_has_their_line():
    sampled = assignment(4, source="sample", is_tidy=False)
    assert {*sampled.variants[0].rows} <= {*zip(table().y, table().x, strict=True)}
    made = assignment(40, questions=(Task(term="x"),))
    slopes = np.array([each.keys[0].value for each in made.variants])
    truth = smf.ols("y ~ x", table()).fit().params.x
    assert abs(slopes.mean() - truth) < 3 * slopes.std() / 40**0.5


def test_tidy_numbers_have_few_digits():
    rows = rows_of(assignment(), assignment().variants[0])
    assert rows.equals(rows.round())


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"rows": 3}, "No draw of 3 rows"),
        ({"rows": 200, "source": "sample"}, "fewer than the table’s 150 rows"),
        ({"questions": ()}, "Add a question"),
        ({"questions": (Task(term="gone"),)}, "gone"),
    ],
)
def test_what_cannot_be_set_is_refused_with_the_cause(changes, said):
    with pytest.raises(InputError, match=said):
        set_homework(population(), replace(BRIEF, **changes), numbered_students(1))


def test_a_typed_curve_is_refused():
    with pytest.raises(InputError, match="typed curve"):
        Population.of(fit_curve(table(), "y", "a*x^b"), ["y", "x"])


@pytest.mark.parametrize(
    ("kind", "size", "inside", "outside", "words"),
    [
        ("percent", 1, 124.6, 124.7, "within 1%"),
        ("digits", 3, 123, 124, "to 3 significant digits"),
        ("decimals", 1, 123.5, 123.4, "to 1 decimal place"),
        ("absolute", 2, 125.4, 125.5, "within ±2"),
    ],
)
def test_a_tolerance_is_what_its_words_say(kind, size, inside, outside, words):
    tolerance = Tolerance(kind, size)
    assert tolerance.allows(inside, 123.456) and not tolerance.allows(outside, 123.456)
    assert tolerance.words == words
