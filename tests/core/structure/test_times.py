import numpy as np
import pandas as pd
import pytest

from core.structure import ROW_ORDER
from core.structure.times import periods, time_and_series


def dates(step, count=40):
    return pd.date_range("2021-01-04", periods=count, freq=step)


CALENDARS = {
    "years": np.arange(1980, 2020),
    "censuses": np.arange(1620, 2020, 10),
    "decimal years": (1990 + np.arange(40) / 12).round(2),
    "months as numbers": dates("MS").strftime("%Y%m").astype(int),
    **{step: dates(step) for step in ("YS", "QE", "ME", "BME", "W", "B", "D", "h")},
    "days over a change of clocks": pd.date_range("2021-03-10", periods=40, tz="Europe/Paris"),
}


@pytest.mark.parametrize("name", CALENDARS)
def test_a_gap_is_a_jump_on_any_calendar_in_any_order(name):
    kept = np.random.default_rng(0).permutation(np.delete(np.arange(40), [10, 11, 12, 13]))
    frame = pd.DataFrame({"when": CALENDARS[name]}).iloc[kept]
    assert periods(frame, "when").tolist() == kept.tolist()


def test_a_holiday_is_no_gap_among_working_days_but_a_missing_day_is_among_all():
    def longest(step):
        return np.diff(periods(pd.DataFrame({"when": dates(step).delete(9)}), "when")).max()

    assert (longest("B"), longest("D")) == (1, 2)


def test_irregular_stamps_follow_one_another():
    waits = pd.to_timedelta(np.random.default_rng(0).exponential(3, 50).cumsum(), "h")
    frame = pd.DataFrame({"when": pd.Timestamp("2020-01-01") + waits})
    assert periods(frame, "when").tolist() == list(range(50))


def test_series_with_dates_of_their_own_have_places_of_their_own():
    days = pd.to_timedelta([0, 30, 60, 120, 7, 37, 67, 97, 11, 41, 71, 101], "D")
    frame = pd.DataFrame({"who": np.repeat([*"abc"], 4), "when": pd.Timestamp("2020") + days})
    assert time_and_series(frame, cluster="who") == ("when", "who")
    steps = np.diff(periods(frame, "when", "who").reshape(3, 4))
    assert steps.tolist() == [[1, 1, 2], [1, 1, 1], [1, 1, 1]]
    assert periods(frame, ROW_ORDER, "who").tolist() == [0, 1, 2, 3] * 3


@pytest.mark.parametrize(
    ("step", "parts"),
    [
        ("MS", lambda when: {"Month": when.month}),
        ("MS", lambda when: {"month": when.month_name()}),
        ("QS", lambda when: {"quarter": "Q" + when.quarter.astype(str)}),
        ("D", lambda when: {"month": when.month, "day": when.day}),
    ],
)
def test_a_year_beside_its_parts_is_one_time(step, parts):
    when = dates(step)[::-1]
    frame = pd.DataFrame({"Year": when.year, **parts(when)})
    assert time_and_series(frame) == ("Year", None)
    assert periods(frame, "Year").tolist() == list(range(40))[::-1]


def test_a_blank_and_a_repeated_date_do_not_hide_the_time():
    when = pd.Series(dates("MS"))
    when[3], when[8] = pd.NaT, when[7]
    frame = pd.DataFrame({"when": when})
    assert time_and_series(frame) == ("when", None)
    np.testing.assert_array_equal(periods(frame, "when")[2:10], [2, np.nan, 4, 5, 6, 7, 7, 9])


@pytest.mark.parametrize("name", ["wave", "Period", "t", "quarter", "year"])
def test_a_panel_is_found_by_a_counter(name):
    frame = pd.DataFrame(
        {"sex": [0, 1] * 20, "id": np.repeat(range(10), 4), name: [1, 2, 3, 4] * 10}
    )
    assert time_and_series(frame) == time_and_series(frame, cluster="sex") == (name, "id")


def test_measurements_that_are_named_like_times_are_not():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "period": random.uniform(1, 3, 300),
            "month": random.integers(1, 13, 300),
            "year built": random.integers(1900, 2000, 300),
            "area": random.integers(50, 140, 300),
        }
    )
    assert time_and_series(frame.drop(columns="month")) == (None, None)
    assert time_and_series(frame) == (None, None)
