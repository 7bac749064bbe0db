"""Slips are planted by working the answers out wrongly, apart from the code that names them."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from core.homework import (
    Marking,
    Overrule,
    Task,
    commonest_slips,
    gradebook,
    mark_class,
    mark_paper,
    mean_total,
    read_submissions,
)
from tests.support.teaching.homework import assignment, right_answers, rows_of


def ols(rows, formula="y ~ x"):
    return smf.ols(formula, rows).fit()


PLANTED = {
    "swapped": (0, lambda rows: ols(rows, "x ~ y").params.y),
    "no intercept": (0, lambda rows: ols(rows, "y ~ x - 1").params.x),
    "first row lost": (1, lambda rows: ols(rows[1:]).params.Intercept),
    "adjusted": (2, lambda rows: ols(rows).rsquared_adj),
    "by m": (3, lambda rows: (ols(rows).ssr / len(rows)) ** 0.5),
    "z": (5, lambda rows: ols(rows).params.x + stats.norm.ppf(0.975) * ols(rows).bse.x),
}


def marked(answers, made=None, student=0):
    made = made or assignment()
    variant = made.variants[student]
    given = [answers.get(at, each) for at, each in enumerate(right_answers(variant))]
    return mark_paper(made, variant, [*map(str, given)])


def key(at):
    return assignment().variants[0].keys[at].value


def test_every_planted_slip_in_a_class_is_named_and_nothing_else_loses_a_point():
    made, lines, planted = assignment(), ["Student," + ",".join(f"Q{n + 1}" for n in range(10))], []
    for variant, words in zip(made.variants, [*PLANTED] * 2, strict=True):
        (at, slip), answers = PLANTED[words], right_answers(variant)
        answers[at] = f"{slip(rows_of(made, variant)):.5g}"
        lines.append(",".join([variant.student.id, *answers]))
        planted.append((at, words))
    papers = mark_class(made, read_submissions("\n".join(lines).encode(), made))
    for paper, (at, words) in zip(papers, planted, strict=True):
        assert [each.outcome for each in paper.marks] == [
            "slip" if n == at else "right" for n in range(10)
        ]
        assert any(words in each for each in paper.marks[at].slips)
    assert mean_total(papers) == 9
    assert [len(made_it) for _, made_it in commonest_slips(papers)] == [2] * 6


@pytest.mark.parametrize("student", range(4))
def test_all_that_follows_from_a_wrong_slope_is_carried_forward(student):
    made = assignment()
    rows = rows_of(made, made.variants[student])
    slope = float(f"{ols(rows).params.x * 1.37:.4g}")
    intercept = rows.y.mean() - slope * rows.x.mean()
    rss, sxx = np.sum((rows.y - intercept - slope * rows.x) ** 2), rows.x.var() * 7
    sigma, t = (rss / 6) ** 0.5, stats.t.ppf(0.975, 6)
    error, predicted = sigma / sxx**0.5, intercept + 12 * slope
    reach = t * sigma * (1 + 1 / 8 + (12 - rows.x.mean()) ** 2 / sxx) ** 0.5
    own = [slope, intercept, 1 - rss / rows.y.var() / 7, sigma, error, slope + t * error]
    own += [predicted, predicted - reach, rss / 16]
    marks = marked({at: f"{each:.7g}" for at, each in enumerate(own)}, student=student).marks
    assert marks[0].outcome == "wrong" and marks[1].follows == (0,)
    assert {each.outcome for each in marks[1:9]} <= {"carried", "right"}
    assert sum(each.points for each in marks) == 9


def test_a_second_step_of_descent_is_carried_from_the_first():
    tasks = (Task("theta", "x", steps=1), Task("theta", "x", steps=2))
    made = assignment(2, questions=tasks)
    first = made.variants[0].keys[0].value
    # A standardised slope goes a tenth of the way at each step.
    paper = marked({0: 7 * first, 1: 0.9 * 7 * first + first}, made)
    assert paper.marks[1].outcome == "carried"


def test_a_guess_is_almost_never_taken_for_a_slip_or_an_error_carried():
    random, outcomes = np.random.default_rng(0), []
    for student, variant in enumerate(assignment().variants):
        for _ in range(3):
            guesses = [each.value * random.uniform(1.1, 3) for each in variant.keys]
            outcomes += [m.outcome for m in marked(dict(enumerate(guesses)), None, student).marks]
    assert outcomes.count("wrong") >= 0.96 * len(outcomes)


@pytest.mark.parametrize(
    "write",
    [
        lambda value: f"{value:.4f}".replace(".", ","),
        lambda value: f"{100 * value:.2f}%",
        lambda value: f"{100 * value:.2f} %".replace(".", ","),
        lambda value: f" R² = {value:.4f} ",
        lambda value: f"{value:.4f}".lstrip("0"),
        lambda value: f"{value:.3e}",
        lambda value: f"{10 * value:.3f} x 10^-1",
        lambda value: f"{round(value * 5000)}/5000",
    ],
)
def test_a_number_is_read_as_students_type_it(write):
    assert marked({2: write(key(2))}).marks[2].outcome == "right"


@pytest.mark.parametrize("text", ["dunno", "2.5 or 2.6", "12%", "1e999", "=SUM(A1)"])
def test_what_cannot_be_read_is_left_open_and_is_not_zero(text):
    paper = marked({0: text})
    assert (paper.marks[0].outcome, paper.marks[0].points) == ("unreadable", None)
    row = gradebook(assignment(), [paper]).iloc[0]
    assert row.Total is None and row.Status == "Needs a look"


def test_a_blank_is_zero():
    assert marked({0: "", 1: " - "}).total == 8


def test_the_teacher_sets_credit_and_overrules_only_the_answer_that_they_saw():
    slip = PLANTED["adjusted"][1](rows_of(assignment(), assignment().variants[0]))
    marking = Marking(slip_credit=0.5, overrules=(Overrule("S001", 0, "dunno", 0.25),))
    made = replace(assignment(), marking=marking)
    assert marked({0: "dunno", 2: slip}, made).total == 8.75
    assert marked({}, made).total == 10
    assert marked({0: "dunno"}, made, student=1).total is None
