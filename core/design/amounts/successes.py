"""Successes out of trials, whether they are written as counts, proportions or percentages."""

import re
from typing import Literal

import numpy as np
import pandas as pd

from ...arrays import Floats, Mask
from ...errors import InputError
from ...wording import number
from ..rows import named_rows

Writing = Literal["count", "proportion", "percentage"]

ALL_SUCCEED = {"proportion": 1.0, "percentage": 100.0}
_NAMES_A_PERCENTAGE = re.compile(r"%|per.?cent|(?<![a-z])pct(?![a-z])", re.IGNORECASE)
_MOST_DECIMALS = 6
_COINCIDENCE = 1e-3


def successes_of(values: Floats, trials: Floats, writing: Writing) -> Floats:
    """Return the successes that these values stand for, or NaN where no whole number would do.

    A share may have been rounded, so 0.33 of 3 is 1.
    """
    if writing == "count":
        successes, is_whole = np.round(values), np.abs(values - np.round(values)) < 1e-9
    else:
        whole = ALL_SUCCEED[writing]
        successes = np.round(values / whole * trials)
        misses = np.abs(whole * successes / trials - values)
        is_whole = (misses <= _rounding(values, whole)) & (values <= whole)
    return np.where(is_whole & (values >= 0) & (successes <= trials), successes, np.nan)


def read_successes(
    column: pd.Series, trials: Floats, trials_name: str, writing: Writing | None = None
) -> tuple[Floats, Writing]:
    """Return each row's successes and how the column writes them, or refuse it."""
    values = column.to_numpy(float)
    writing = writing or _writing_of(column, trials)
    successes = successes_of(values, trials, writing)
    if np.isnan(successes).any():
        raise InputError(_fault(column, trials, trials_name, writing, np.isnan(successes)))
    return successes, writing


def _writing_of(column: pd.Series, trials: Floats) -> Writing:
    """Return the likeliest way that the column is written, even if a few rows are wrong."""
    values = column.to_numpy(float)
    are_whole = np.abs(values - np.round(values)) < 1e-9
    if _claims_percentages(column) and not are_whole.all() and values.max() <= 1:
        return _percentage_or_proportion(column, trials)
    if _claims_percentages(column) and values.max() > 1:
        return "percentage"
    if _all_suit(values, trials, "count"):
        return "count"
    if values.max() <= 1:
        return "proportion"
    if _all_suit(values, trials, "percentage") and _is_no_coincidence(values, trials):
        return "percentage"
    if np.mean((values > 0) & (values < 1)) > np.mean(values > 1):
        return "proportion"
    return "percentage" if are_whole.mean() < 0.5 and np.median(values) <= 100 else "count"


def _claims_percentages(column: pd.Series) -> bool:
    """Whether its name says so, or its cells had a % sign when they were read."""
    had_signs = column.name in column.attrs.get("percentages", ())
    return had_signs or bool(_NAMES_A_PERCENTAGE.search(str(column.name)))


def _percentage_or_proportion(column: pd.Series, trials: Floats) -> Writing:
    """Return what a so-called percentage is when none is above 1, or refuse to guess."""
    values = column.to_numpy(float)
    if not _all_suit(values, trials, "percentage"):
        return "proportion"
    if not _all_suit(values, trials, "proportion"):
        return "percentage"
    most = number(values.max())
    raise InputError(
        f"{column.name} is never above 1, so its {most} could be {most}% or a proportion. With a "
        "formula on Data, make a column called share that holds the proportion, and model that."
    )


def could_be_percentages(successes: Floats, trials: Floats) -> bool:
    """Whether counts could as well be whole percentages, with nothing in them to tell."""
    return bool(trials.max() > 100 and _all_suit(successes, trials, "percentage"))


def _all_suit(values: Floats, trials: Floats, writing: Writing) -> bool:
    return not np.isnan(successes_of(values, trials, writing)).any()


def _is_no_coincidence(values: Floats, trials: Floats) -> bool:
    """Whether counts would hardly all pass for percentages, as any does out of many trials."""
    chances = np.minimum(2 * _rounding(values, 100) * trials / 100, 1)[values > 0]
    return bool(np.log(chances).sum() < np.log(_COINCIDENCE))


def _rounding(values: Floats, whole: float) -> Floats:
    """Return how far each share may be from the truth: half a unit in the column's last place."""
    fewest = 1 if whole == 1 else 0
    places = np.full(len(values), _MOST_DECIMALS)
    for decimals in reversed(range(fewest, _MOST_DECIMALS)):
        places[np.abs(values - np.round(values, decimals)) < 1e-12] = decimals
    # 0.5 among the likes of 0.33 is 0.50. One long value does not make the rest exact.
    usual = np.median(places) if len(places) else 0
    return 0.5001 * 10.0 ** -np.maximum(places, np.floor(usual))


def _fault(
    column: pd.Series, trials: Floats, trials_name: str, writing: Writing, unfit: Mask
) -> str:
    """Return sentences on the first kind of fault that the column has, with its rows."""
    name, values = column.name, column.to_numpy(float)

    def place(rows: Mask) -> str:
        first = int(np.argmax(rows))
        example = f"{number(values[first], 8)} of {number(trials[first], 15)}"
        return f"{named_rows(column.index[rows])} ({'' if rows.sum() == 1 else 'first '}{example})"

    advice = "Correct or exclude those rows."
    if (values < 0).any():
        return f"{name} is negative in {place(values < 0)}, and successes cannot be. {advice}"
    if writing != "count":
        if (over := values > ALL_SUCCEED[writing]).any():
            return (
                f"{name} reads as a {writing}, but is above {ALL_SUCCEED[writing]:g} in "
                f"{place(over)}. {advice}"
            )
        return (
            f"{name} reads as a {writing} of {trials_name}, but in {place(unfit)} no whole number "
            f"of successes rounds to it. Check that {trials_name} is the total that it is out of."
        )
    if _all_suit(values, trials, "percentage"):
        advice += f" If {name} is a percentage, divide it by 100 with a formula on Data."
    if (over := values > trials).any():
        return (
            f"{name} is more than {trials_name} in {place(over)}: there cannot be more successes "
            f"than trials. {advice}"
        )
    return f"{name} counts successes, but is a fraction in {place(unfit)}. {advice}"
