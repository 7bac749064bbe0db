import numpy as np
import pandas as pd
import pytest

from tests.support.pages import charts, open_page, rerun, widget, words

STORKS, BIRTHS = np.random.default_rng(1).normal(0.5, size=(2, 100)).cumsum(axis=1)
WALKS = pd.DataFrame({"year": range(1920, 2020), "storks": STORKS, "births": BIRTHS})
NEWEST_FIRST = WALKS[::-1].to_csv(index=False).encode()
WARNING = "births and storks wander like random walks"


def test_one_button_turns_a_withheld_fit_into_that_of_the_changes():
    app = open_page("fit", NEWEST_FIRST)
    assert words(app).count("wander") == 1
    assert WARNING in words(app) and "are withheld" in words(app)
    said = words(rerun(widget(app, "button", "Model the changes").click()))
    slope = np.polyfit(np.diff(STORKS), np.diff(BIRTHS), 1)[0]
    assert WARNING not in said and f"{abs(slope):.4f}" in said and "could be chance" in said


@pytest.mark.parametrize(("page", "view"), [("bayes", {}), ("sampling", {"sampling": "bootstrap"})])
def test_other_intervals_are_withheld_too(page, view):
    app = open_page(page, NEWEST_FIRST, **view)
    assert WARNING in words(app) and not charts(app)
