import numpy as np
import pytest

from tests.support.descent import frames_of
from tests.support.pages import components, open_page, rerun, widget, words

WAVE = {"example": "synthetic", "sim_mean": "2*sin(3*x)", "sim_noise": 0.5, "curve": "a*sin(w*x)"}


def player(app):
    (shown,) = components(app, "player")
    return shown


def press(app, label):
    return rerun(widget(app, "button", label).click())


def test_the_wrong_valley_is_named_and_the_race_keeps_its_start():
    app = open_page("descent", **WAVE, standardise="false", lead="all")
    assert player(app)["coefficients"][0]["parts"][0] == "a = "
    app = press(app, "Wrong valley")
    assert player(app)["verdict"]["title"] == "Wrong valley."
    start = [column[0] for column in player(app)["coefficients"][0]["columns"]]
    app = press(app, "Race")
    assert [column[0] for column in player(app)["coefficients"][0]["columns"]] == start
    assert [line["parts"][0].split(":")[0] for line in player(app)["status"]] == [
        "Gradient descent",
        "Gauss–Newton",
        "Levenberg–Marquardt",
    ]


def test_the_moving_curve_is_the_formula_and_not_its_tangent():
    app = open_page("descent", **WAVE, standardise="false", start="1.5, 2", steps=1)
    (model,) = (view for view in player(app)["views"] if view["name"] == "model")
    x, y = model["layers"][-1]["axes"]
    heights = frames_of(y)[0]
    assert heights == pytest.approx(1.5 * np.sin(2 * np.array(x["fixed"])), abs=0.01)


@pytest.mark.parametrize(
    ("choices", "said"),
    [
        ({"example": "engel", "curve": "a*log(x+b)", "start": "1, -9999"}, "It starts at values"),
        ({"example": "loans", "curve": "a*Age^b + c*`Monthly Income`"}, "After"),
        (WAVE | {"curve": "2*sin(w*x)", "batch": 10, "detail": "distance"}, "After"),
        (WAVE | {"optimiser": "gauss_newton", "detail": "coefficients"}, "Multiplied by"),
    ],
)
def test_other_curves_and_settings_get_a_verdict(choices, said):
    app = open_page("descent", **choices)
    assert not app.error
    assert said in words(app)


def test_a_line_is_not_offered_a_curves_optimisers():
    app = open_page("descent", optimiser="gauss_newton")
    assert "Gauss–Newton" not in widget(app, "selectbox", "Optimiser").options
    assert player(app)["verdict"]["title"] == "Converged."
