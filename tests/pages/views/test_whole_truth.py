"""Labels say what a figure is, and a list that is cut short says so."""

import numpy as np
import pandas as pd
import statsmodels.api as sm

from core import fit_linear
from core.explain import slope_sentences
from tests.support.data import as_csv, example
from tests.support.pages import charts, metrics, open_page, plain, rerun, words


def test_walds_f_is_named_and_has_the_textbooks_beside_it():
    engel = example("engel")
    model = sm.OLS(engel["Food spending"], sm.add_constant(engel["Income"]))
    shown = metrics(open_page("fit", example="engel"))
    assert "F" not in shown
    assert shown["Wald’s F"] == f"{model.fit(cov_type='HC3').fvalue:.2f}"
    assert shown["Textbook F"] == f"{model.fit().fvalue:,.1f}"
    printed = repr(fit_linear(engel, "Food spending", ["Income"], errors="hc3"))
    assert "Wald’s F = 53.41" in printed and "the textbook’s F is 1,141" in printed


def levels_frame(count=11):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.uniform(1, 9, (30 * count, 2)), columns=["x", "y"])
    return frame.assign(g=[f"level {n}" for n in range(count)] * 30, won=1 * (frame.y > 5))


def test_the_added_variable_axis_names_what_is_modelled():
    link = {"features": ["x", "g"], "fit_view": "added"}
    for model, title in (
        ({"target": "y", "log_target": 1}, "log(y) | others"),
        ({"target": "won", "family": "logistic"}, "log-odds(won = 1) | others"),
    ):
        layout = charts(open_page("fit", as_csv(levels_frame(3)), **link, **model))[0]["layout"]
        assert layout["yaxis"]["title"]["text"] == title


def test_every_effect_of_an_interaction_is_told_or_counted():
    def sentences(count):
        fit = fit_linear(levels_frame(count), "y", ["x", "g"], interactions=[("x", "g")])
        return slope_sentences(fit)

    assert [each.split(",")[0] for each in sentences(8)] == [
        f"Where g is level {n}" for n in range(8)
    ]
    assert sentences(11)[8:] == ["This list leaves out 3 more such effects."]


def test_an_effect_plot_says_which_levels_it_leaves_out():
    link = {"features": ["x", "g"], "interactions": '["x","g"]', "fit_view": "effects"}
    app = open_page("fit", as_csv(levels_frame()), target="y", **link)
    assert "g has 11 levels; the 6 commonest are drawn." in words(app)


def test_a_power_that_is_no_cure_is_not_suggested_but_can_be_taken():
    random = np.random.default_rng(2)
    x = random.uniform(0, 300, 200)
    y = 7 + 0.05 * x - 5 * np.exp(-x / 8) + (0.5 + 0.015 * x) * random.standard_normal(200)
    app = open_page("residuals", as_csv(pd.DataFrame({"x": x, "y": y})), target="y", features="x")
    assert "It was tried" in words(app) and "suggests" not in words(app)
    rerun(next(each for each in app.button if plain(each.label).endswith("anyway")).click())
    chosen = app.session_state["choices"]
    assert chosen["target"] == ["y"] and float(chosen["target_power"][0]) not in (0, 1)
