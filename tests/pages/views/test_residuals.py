import numpy as np
import pandas as pd
import pytest

from tests.support.awkward_models import AWKWARD_MODELS
from tests.support.data import CASES, as_csv
from tests.support.gamma import claims, registered
from tests.support.pages import charts, open_page, rerun, slide, traces, words


def test_fanning_residuals_get_no_all_clear():
    app = open_page("residuals", example="engel")
    assert "uneven spread" in words(app)
    assert "The intervals in use allow for the uneven spread" in words(app)
    assert "The intervals use HC3 errors" in words(app)
    assert not app.success


def test_well_behaved_residuals_pass():
    assert len(open_page("residuals", example="synthetic", size=300).success) == 3


def test_five_rows_are_too_few_to_tell():
    assert words(open_page("residuals", example="loans")).count("too few rows to tell") == 4


def test_the_bins_can_be_changed():
    app = slide(open_page("residuals", example="engel"), "Bins", 34)
    assert len(traces(app)[0]["y"]) == 34


def test_the_verdicts_are_plain_and_the_tests_are_named_in_the_detail():
    app = open_page("residuals", example="engel")
    cards = " ".join(card.value for card in [*app.warning, *app.info])
    assert "Shape: **not bell-shaped**" in cards and "Trend: **a curve is missed**" in cards
    for name in ("Shapiro–Wilk", "Breusch–Pagan", "RESET", "Durbin–Watson", "RSS"):
        assert name in words(app) and name not in cards


def test_the_whiskers_are_drawn_only_on_request():
    def names(**choices):
        app = open_page("residuals", example="engel", **choices)
        return [trace.get("name") for trace in traces(app)]

    assert names() == [None, "Gaussian (normal), spread 114"]
    assert names(whiskers="true")[2:] == ["95% of Gaussian samples"]


def test_influential_rows_and_inflated_terms_are_named():
    outlier = open_page("residuals", example="anscombe", target="y3", features="x3")
    assert "Row 3 is influential" in words(outlier)
    assert "GNP, Year, Population" in words(open_page("residuals", example="longley"))


def test_a_row_of_leverage_one_leaves_the_others_plotted():
    content = (CASES / "models/single-row-category-leverage-one.csv").read_bytes()
    app = open_page("residuals", upload=content, features=["km", "mode"])
    assert "Row 4 has leverage 1" in words(app)
    assert 4 in traces(app, -1)[1]["customdata"]


def test_the_largest_residual_is_drawn_however_many_rows_there_are():
    x = np.random.default_rng(0).normal(size=(20_000, 2))
    x[7, 1] = 90
    app = open_page(
        "residuals", upload=pd.DataFrame(x, columns=[*"xy"]).to_csv(index=False).encode()
    )
    for chart in (1, -1):
        (points,) = (trace for trace in traces(app, chart) if "customdata" in trace)
        assert 8 in points["customdata"] and len(points["customdata"]) < 6_000


@pytest.mark.parametrize("name", [*AWKWARD_MODELS, "logistic", "ridge"])
def test_every_closer_look_and_every_cure_works(name):
    more = {"logistic": {"example": "breast_cancer"}, "ridge": {"penalty": "ridge"}}
    app = open_page("residuals", **(AWKWARD_MODELS | more)[name])
    for view in ("fitted", "quantiles", "features", "spread", "time", "rows"):
        app.session_state["choices"]["residual_view"] = [view]
        assert "nan" not in words(rerun(app)).split()
    before = dict(app.session_state["choices"])
    for key in [button.key for button in app.button if button.label == "Use this"]:
        assert "Done:" in words(rerun(app.button(key).click())) and not app.error
        rerun(app.button("undo").click())
        assert app.session_state["choices"] == before


def test_a_family_of_numbers_is_checked_in_its_own_terms():
    with registered():
        model = {"target": "cost", "features": ["age", "group"], "family": "gamma"}
        app = open_page("residuals", as_csv(claims()), **model)
    assert "Spread: **as expected**" in words(app) and "yes-or-no" not in words(app)
    assert charts(app)[1]["layout"]["yaxis"]["title"]["text"] == "Quantile residual"
    assert "Spread (Variance function)" in words(app)


def test_counted_rows_keep_a_chosen_time_order_and_are_drawn_once():
    frame, model = claims(), {"target": "cost", "features": ["age"], "counts": "n", "time": "size"}
    app = open_page("residuals", as_csv(frame), **model, residual_view="time")
    assert "Order: **misses come in runs**" in words(app)
    np.testing.assert_allclose(traces(app, -1)[1]["x"], np.sort(frame["size"]), atol=1e-6)


def test_box_cox_takes_the_place_of_a_log():
    x = np.linspace(2, 20, 300)
    frame = pd.DataFrame({"x": x, "y": (x + np.random.default_rng(0).normal(0, 0.3, 300)) ** 2})
    app = open_page("residuals", as_csv(frame), target="y", features=["x"], log_target="true")
    chosen = rerun(app.button("apply power").click()).session_state["choices"]
    assert chosen["target_power"] == ["0.5"] and "log_target" not in chosen
    assert charts(app)[1]["layout"]["xaxis"]["title"]["text"] == "Fitted √y"


def test_clicking_is_not_offered_while_the_misses_fall():
    assert "Click or drag" in words(open_page("residuals", example="engel"))
    assert "Click or drag" not in words(open_page("residuals", example="engel", falling="true"))
