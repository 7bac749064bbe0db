"""Which tables are taken for tables of frequencies, and which are left alone."""

import numpy as np
import pandas as pd
import pytest

from core.tables import find_tally, starting_model

CELLS = pd.DataFrame({"smoker": [*"nnyy"], "ill": [*"nyny"], "Count": [131, 22, 63, 70]})
COUNT = CELLS["Count"]
PAIRS = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6], "y": [-1, 1, 9, 9, 10, 13]})
FREQUENCIES = [11, 10, 11, 3, 10, 8]


@pytest.mark.parametrize(
    "beside",
    [
        {"Percent": (100 * COUNT / 286).round(2)},
        {"%": (100 * COUNT / 286).round().astype(int)},
        {"p": COUNT / 286},
        {"Row %": (100 * COUNT / [153, 153, 133, 133]).round(1)},
        {"So far": COUNT.cumsum(), "Cumulative": (100 * COUNT.cumsum() / 286).round(1), "N": 286},
    ],
)
def test_percentages_and_running_totals_only_restate_the_count(beside):
    frame = CELLS.assign(**beside)
    assert find_tally(frame)[:2] == ("Count", "certain")
    assert starting_model(frame)[:2] == ("ill", ("smoker",))


@pytest.mark.parametrize(
    ("frame", "belief"),
    [
        (PAIRS.assign(freq=FREQUENCIES), "certain"),
        (PAIRS.assign(Frequency=[2, 1, 1, 2, 1, 1]), "certain"),
        (PAIRS.assign(f=FREQUENCIES), "possible"),
        (PAIRS.set_axis(["hours", "mark"], axis=1).assign(Frequency=FREQUENCIES), "possible"),
        (pd.DataFrame({"goals": range(6), "Frequency": FREQUENCIES}), "possible"),
    ],
)
def test_a_list_of_values_with_their_frequencies(frame, belief):
    assert find_tally(frame)[:2] == (frame.columns[-1], belief)


@pytest.mark.parametrize(
    "columns",
    [
        {"length": PAIRS.x, "tension": PAIRS.y, "frequency": [440, 392, 523, 349, 294, 330]},
        {"length": PAIRS.x, "frequency": [60, 30, 20, 15, 12, 10]},
        {"recency": PAIRS.x, "frequency": FREQUENCIES, "spent": PAIRS.y},
        {"word": [*"abcdef"], "letters": PAIRS.y, "frequency": FREQUENCIES},
        {"warmth": PAIRS.x, "rain": PAIRS.y, "count": FREQUENCIES},
        {"town": [*"abcdef"], "cases": FREQUENCIES, "share": np.divide(FREQUENCIES, 53)},
        {"x": PAIRS.x, "y": PAIRS.y, "z": FREQUENCIES},
    ],
)
def test_an_ordinary_table_raises_no_alarm(columns):
    assert find_tally(pd.DataFrame(columns)) is None
