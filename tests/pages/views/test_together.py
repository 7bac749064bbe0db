"""Parts that meet: what one of them leaves out or counts differently, the page says."""

import numpy as np
import pandas as pd

from core import fit_linear
from core.diagnostics import find_cures
from tests.support.data import as_csv
from tests.support.pages import open_page, rerun, widget, words


def table(seed=0, rows=120):
    random = np.random.default_rng(seed)
    x, u = random.uniform(0, 10, rows), random.uniform(1, 4, rows)
    y = 2 * x + u * random.normal(size=rows)
    return pd.DataFrame({"x": x, "u": u, "n": random.integers(1, 9, rows), "y": y}).round(3)


def test_a_logistic_model_says_that_it_is_weighted():
    link = {"example": "penguins", "target": "Sex", "features": "Body mass (g)"}
    said = "weighted by Flipper length (mm)"
    assert said not in words(open_page("fit", **link))
    assert said in words(open_page("logistic", **link, weights="Flipper length (mm)"))


def test_models_that_differ_in_their_weights_are_named_and_scored_alike():
    link = {"target": "y", "features": "x", "weights": "u", "weight_power": -2}
    app = open_page("fit", upload=as_csv(table()), **link)
    rerun(widget(app, "button", "Keep this model").click())
    app.session_state["choices"]["weight_power"] = ["-1"]
    said = words(rerun(app.switch_page("pages/compare.py")))
    assert "x, weighted by 1 / u² x, weighted by 1 / u " in said
    assert "count every row alike" in said


def test_compare_says_when_the_test_set_prefers_another_model():
    link = {"target": "y", "features": "x", "counts": "n", "test": "last", "test_last": 30}
    frame = table()
    said = words(
        open_page("compare", upload=as_csv(frame), **link, compare="degrees", highest_degree=8)
    )
    cases = frame.loc[frame.index.repeat(frame["n"])]
    fitted, held = cases.loc[:89], cases.loc[90:]
    errors = [
        np.mean((np.polynomial.Polynomial.fit(fitted.x, fitted.y, degree)(held.x) - held.y) ** 2)
        for degree in range(1, 9)
    ]
    assert f"On the test set, “Degree {np.argmin(errors) + 1}” does best." in said


def test_bins_are_not_taken_for_numbers_gone_wrong():
    link = {"target": "y", "features": "band", "step": '["cut","x","band",3,[]]'}
    said = words(open_page("fit", upload=as_csv(table()), **link))
    assert "band = " in said
    assert "neither numbers nor dates" not in said


def test_a_row_that_is_alone_in_its_level_is_not_offered_for_leaving_out():
    frame = table().assign(town=["lone", *["a", "b"] * 59, "a"])
    frame.loc[7, "y"] += 60
    cures = find_cures(fit_linear(frame, "y", ["x", "town"])).found
    assert [[*cure.rows] for cure in cures if cure.kind == "without rows"] == [[7]]
