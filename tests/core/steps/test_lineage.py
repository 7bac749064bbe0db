"""A column made by a step knows its sources, and follows them when they change."""

import numpy as np
import pandas as pd
import pytest

from core import InputError
from core.steps import Cut, Derive, Fill, HoldBack, Keep, Plan, Rename, prepare
from core.tables import table_from_frame

FRAME = pd.DataFrame(
    {
        "x": [3.0, 1, 4, 1.5, 5, 9, 2, 6],
        "y": [2.0, 7, 1, 8, 2.5, 8.5, 1.5, 9],
        "gaps": [1.0, np.nan, 2, 3, np.nan, 5, 8, 13],
        "g": list("abababab"),
    }
)


def prepared(*steps, **hold_back):
    found = prepare(table_from_frame(FRAME), steps, HoldBack(**hold_back), len(FRAME))
    assert not found.failure
    return found.plan, found.table.frame


@pytest.mark.parametrize(
    ("formula", "counts"),
    [
        ("y^2", True),
        ("y - mean(y)", True),
        ("diff(y)", True),
        ("cumsum(y)", True),
        ("lag(y, 0)", True),
        ("lag(y, -1)", True),
        ("lag(diff(y, -1))", True),
        ("lag(y) + y", True),
        ("lag(y)", False),
        ("diff(lag(y))", False),
        ("lag(cumsum(y), 2)", False),
        ("x - mean(y)", False),
    ],
)
def test_only_earlier_rows_and_summaries_do_not_count(formula, counts):
    plan, _ = prepared(Derive("made", formula), Derive("next", "made + 1"))
    assert plan.made_from("y") == ({"made", "next"} if counts else set())
    assert ("y" in plan.sources("next")) == counts


def test_sources_have_their_names_after_the_steps():
    steps = Derive("a", "x * y"), Rename("x", "age"), Cut("a", "bins", 2), Rename("a", "x")
    plan, _ = prepared(*steps)
    assert plan.sources("bins") == {"age", "y", "x"}
    assert plan.made_from("age") == {"x", "bins"}
    assert plan.sources("age") == plan.made_from("g") == Plan().sources("y") == set()


def test_a_reworked_column_is_still_a_source_and_a_replaced_one_is_not():
    twice = Derive("twice", "2 * y")
    assert prepared(twice, Derive("y", "log(y)"))[0].made_from("y") == {"twice"}
    assert prepared(twice, Derive("y", "x + 1"))[0].made_from("y") == set()


def test_made_columns_follow_with_what_was_learnt():
    steps = Derive("z", "x - mean(x)"), Derive("q", "z^2 * (g == 'a')"), Cut("x", "bins", 2)
    plan, frame = prepared(*steps, Rename("x", "age"), method="last", last=2)
    before, rows = frame.copy(), frame.loc[[4, 0, 0]].assign(g=["a", "a", "b"])
    new = plan.remade(rows, "age", np.array([0.0, 10, 20]))
    centred = np.array([0, 10, 20]) - FRAME.x[:6].mean()
    np.testing.assert_allclose(new.q, centred**2 * [1, 1, 0])
    assert [*new.bins.cat.codes] == [0, 1, 1]
    assert plan.remade(frame, "g", "b").q.eq(0).all()
    pd.testing.assert_frame_equal(frame, before)


def test_each_row_changes_on_its_own_even_if_its_neighbours_are_gone():
    formulas = {"past": "lag(x)", "rise": "diff(x)", "sum": "cumsum(x)"}
    formulas["mix"] = "x * lag(x) + row() + (lag(g) == 'a')"
    plan, frame = prepared(*(Derive(*each) for each in formulas.items()), Keep("y > 2"))
    new = plan.remade(frame, "x", frame.x + 1)
    for name, rise in {"past": 0, "rise": 1, "sum": 1, "mix": frame.past}.items():
        np.testing.assert_allclose(new[name], frame[name] + rise)


def test_an_overwritten_column_is_read_as_the_step_found_it():
    steps = Derive("a", "x * y"), Derive("b", "a + 1"), Derive("y", "log(y)"), Derive("a", "0")
    plan, frame = prepared(*steps)
    new = plan.remade(frame, "x", 2.0)
    np.testing.assert_allclose(new.b, 2 * FRAME.y + 1)
    assert new.a.eq(0).all()
    with pytest.raises(InputError, match="A step changes y after"):
        plan.remade(frame, "y", 2.0)


def test_a_source_may_have_its_gaps_filled_before_or_after():
    plan, frame = prepared(Derive("early", "gaps^2"), Fill("gaps", "0"), Derive("late", "gaps^2"))
    new = plan.remade(frame, "gaps", frame.gaps + 1)
    np.testing.assert_allclose(new.early, (FRAME.gaps + 1) ** 2)
    np.testing.assert_allclose(new.late, (FRAME.gaps.fillna(0) + 1) ** 2)


@pytest.mark.parametrize(
    ("formula", "barred"),
    [("log(y)", {"y", "square"}), ("y / x", set()), ("lag(y, -1)", set()), ("diff(y)", set())],
)
def test_a_target_that_is_one_column_in_another_guise_is_given_away_by_it(formula, barred):
    steps = Derive("square", "y^2"), Derive("before", "lag(y)"), Derive("t", formula)
    plan, _ = prepared(*steps, Derive("half", "t / 2"))
    assert plan.giving_away("t") == {"half", *barred}
