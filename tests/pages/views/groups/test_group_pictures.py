"""Groups on Fit and on Sampling."""

import numpy as np
import pandas as pd

from tests.support.data import as_csv
from tests.support.pages import components, open_page, words

BILLS = {"example": "penguins", "features": "Bill length (mm)", "fit_view": "groups"}


def test_the_lines_turn_round_within_the_species():
    app = open_page("fit", **BILLS)
    assert "−0.085 through all the rows (dashed), +0.2 within groups and −0.203" in words(app)
    assert "Simpson’s paradox" in words(app) and "68.0% of the variation" in words(app)
    (morph,) = components(app, "morph")
    first = next(each for each in morph["tracks"] if each["shape"] == "pieces")
    runs, rises = np.diff(first["poses"][0][:2], axis=1)[:, 0].T
    np.testing.assert_allclose(rises / runs, [-0.085, 0.2], atol=1e-3)
    assert len({trace["marker"]["symbol"] for trace in morph["content"]["data"]}) == 3


def test_ungrouped_rows_get_no_such_view():
    assert not open_page("fit", example="engel").main.get("button_group")


def test_many_groups_are_grey_but_for_a_few_and_classes_get_straight_lines():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"g": np.repeat([f"<b>{each}" for each in range(300)], 3)})
    frame = frame.assign(x=random.normal(size=900), y=random.choice(["no", "yes"], 900))
    model = {"target": "y", "features": "x", "cluster": "g", "fit_view": "groups"}
    app = open_page("fit", upload=as_csv(frame), **model)
    assert "300 groups, with lines for 200 of them; 7 are picked out" in words(app)
    assert "are not the logistic model’s coefficients" in words(app)
    traces = components(app, "morph")[0]["content"]["data"]
    assert len(traces) == 8 and "<b>" not in str(traces)


def test_your_data_says_that_it_simulates_the_groups():
    app = open_page("sampling", example="grunfeld", sampling="own", samples=20)
    assert "Groups as in your data: the textbook" in words(app)
    assert "all the residuals of each Firm" in words(app)
