"""Stacking, summarising and a mean across columns."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core import InputError, fit_linear
from core.steps import (
    SUMMARIES,
    HoldBack,
    MeanAcross,
    prepare,
    stack_columns,
    step_code,
    step_from_code,
    summarise,
)
from core.tables import table_from_frame
from tests.support.data import mixed_frame

WIDE = pd.DataFrame(
    {"b": [1.0, 2, 4, 3], "a": [5, 7, np.nan, 6.5], "Value": [9, np.nan, np.nan, 8]}
)


def test_stacked_groups_give_the_one_way_anova():
    frame, target, features = stack_columns(WIDE, ["b", "a"])
    assert (target, len(frame), [*frame.Group.cat.categories]) == ("Value (2)", 7, ["b", "a"])
    expected = stats.f_oneway(WIDE.b, WIDE.a.dropna()).statistic
    assert fit_linear(frame, target, features).summary.f_statistic == pytest.approx(expected)


@given(st.integers(0, 999))
def test_stacking_can_be_undone(seed):
    random = np.random.default_rng(seed)
    wide = pd.DataFrame(random.normal(size=(6, 3)), columns=[*"xyz"])
    wide = wide.mask(random.random((6, 3)) < 0.2).assign(x=wide.x)
    long = stack_columns(wide, [*"xyz"]).frame
    back = long.pivot(index="From row", columns="Group", values="Value")
    np.testing.assert_array_equal(back.reindex(columns=[*"xyz"]), wide)


def test_the_intervals_of_stacked_occasions_allow_for_the_person():
    random = np.random.default_rng(0)
    dose = random.normal(size=30)
    wide = pd.DataFrame(3 * random.normal(size=(30, 1)) + random.normal(size=(30, 4)))
    wide = wide.set_axis([*"abcd"], axis=1).assign(dose=dose)
    long = stack_columns(wide, [*"abcd"]).frame
    found = fit_linear(long, "Value", ["dose"], errors="auto").coefficients.std_error["dose"]
    assert found > 0.8 * stats.linregress(dose, wide[[*"abcd"]].mean(axis=1)).stderr


@pytest.mark.parametrize("summary", SUMMARIES)
def test_a_summary_is_that_of_each_groups_values(summary):
    frame = mixed_frame()
    frame.loc[:9, "a"], frame.loc[20:22, "g"] = np.nan, None
    found, target, _ = summarise(frame, ["g"], ["a", "b"], summary)
    assert found["Group size"].sum() == len(frame)
    for group, value in zip(found.g, found[target], strict=True):
        own = frame.a[frame.g.isna() if pd.isna(group) else frame.g == group].dropna().to_numpy()
        assert value == pytest.approx(
            np.std(own, ddof=1) if summary == "std" else getattr(np, summary)(own)
        )


def test_a_total_of_nothing_is_missing():
    assert np.isnan(summarise(WIDE, ["b"], ["a"], "sum").frame["Total a"][3])


@pytest.mark.parametrize(
    ("fewest", "expected"), [(0, [5, np.nan, np.nan, 17.5 / 3]), (2, [5, 4.5, np.nan, 17.5 / 3])]
)
def test_a_row_mean_needs_all_its_values_unless_told(fewest, expected):
    step = step_from_code(step_code(MeanAcross("m", ("b", "a", "Value"), fewest)))
    made = prepare(table_from_frame(WIDE), [step], HoldBack(), 4)
    assert made.table.frame.m.tolist() == pytest.approx(expected, nan_ok=True)
    assert made.plan.made_from("a") == {"m"}


def test_what_cannot_be_reshaped_says_why():
    with pytest.raises(InputError, match="g does not hold numbers"):
        stack_columns(mixed_frame(), ["a", "g"])
    with pytest.raises(InputError, match="which group"):
        summarise(mixed_frame(), [], ["a"])
