"""Steps, the test set and simulation, on every page that they reach."""

import numpy as np
import pytest
import statsmodels.api as sm

from core.steps import Cut, Derive, Fill, Keep, Merge, Rename, step_code
from tests.support.awkward_models import AWKWARD_MODELS
from tests.support.data import as_csv, example, mixed_frame
from tests.support.pages import charts, each_view, metrics, open_page, rerun, traces, widget, words

ENGEL = example("engel")
THOUSANDS = step_code(Derive("k", "Income / 1000"))


def add(app, kind, **typed):
    app.session_state["choices"]["step_kind"] = [kind]
    rerun(app)
    for label, text in typed.items():
        widget(app, "text_input", label.replace("_", " ")).set_value(text)
    return rerun(widget(app, "button", "Add").click())


def test_a_bad_formula_changes_nothing_and_stays_to_be_mended():
    app = add(
        open_page(example="engel", data_view="steps"), "column", Name="k", Formula="Incme / 2"
    )
    assert "Did you mean Income?" in words(app) and "step" not in app.session_state["choices"]
    assert widget(app, "text_input", "Formula").value == "Incme / 2"


def test_the_model_follows_a_rename_there_and_back():
    model = {"target": "Food spending", "features": "Income", "form.Income": "log"}
    app = open_page(example="engel", data_view="steps", **model)
    made = add(app, "rename", New_name="pay").session_state["choices"]
    assert (made["features"], made["form.pay"]) == (["pay"], ["log"])
    made = rerun(widget(app, "button", "Remove").click()).session_state["choices"]
    assert (made["features"], made["form.Income"]) == (["Income"], ["log"])


def test_a_step_that_others_need_cannot_be_removed():
    app = open_page(example="engel", data_view="steps", step=[THOUSANDS, step_code(Keep("k < 2"))])
    assert "Nothing was changed" in words(rerun(app.button("remove 0").click()))
    assert len(app.session_state["choices"]["step"]) == 2


def test_a_link_whose_step_fails_fits_nothing_and_loses_nothing():
    app = open_page("fit", example="engel", step=step_code(Derive("k", "nope")), features="k")
    assert "Step 1 cannot be taken" in words(app) and not charts(app)
    assert app.session_state["choices"]["features"] == ["k"]


def test_predict_asks_for_the_files_columns_and_takes_the_steps():
    app = open_page("predict", example="engel", step=THOUSANDS, features="k", **{"at.Income": 2000})
    line = sm.OLS(ENGEL["Food spending"], sm.add_constant(ENGEL["Income"])).fit().params
    assert metrics(app)["Predicted Food spending"] == f"{line @ [1, 2000]:,.1f}"
    assert "k = 2" in words(app)


def test_the_test_set_is_scored_and_not_fitted():
    x, y = sm.add_constant(ENGEL["Income"]), ENGEL["Food spending"]
    theirs = sm.OLS(y[:200], x[:200]).fit()
    error = np.mean((y - theirs.predict(x))[200:] ** 2)
    address = {"example": "engel", "test": "last", "test_last": 35}
    found = metrics(open_page("fit", **address))
    assert (found["R²"], found["Rows used"]) == (f"{theirs.rsquared:.4f}", "200")
    assert found["Test R²"] == f"{1 - error / y[200:].var(ddof=0):.4f}"
    assert f"{error:,.0f} on the test set" in words(open_page("basis", flexibility=1, **address))
    assert "Test" in [
        each.get("name") for each in traces(open_page("regularisation", **address), 1)
    ]


def test_the_starting_model_is_chosen_without_the_test_rows():
    frame = (
        mixed_frame(rows=200)
        .iloc[:, :0]
        .assign(**dict(zip("pqrstuv", np.random.default_rng(0).normal(size=(7, 200)), strict=True)))
    )
    frame["y"] = np.where(frame.index < 150, frame.p, 50 * frame.v)
    app = open_page("fit", upload=as_csv(frame), test="last", test_last=50)
    assert "v" not in widget(app, "multiselect", "Features").value


def test_the_truth_is_drawn_beside_the_fit():
    app = open_page("fit", example="synthetic", sim_x="x = uniform(0, 1)", sim_mean="sin(2*pi*x)")
    (truth,) = (each for each in traces(app) if each.get("name") == "Truth")
    np.testing.assert_allclose(truth["y"], np.sin(2 * np.pi * truth["x"]))


def test_the_overview_offers_the_most_telling_column_first_and_a_click_adds_it():
    app = open_page(example="penguins", target="Body mass (g)", features="Sex")
    across = [chart["layout"]["xaxis"]["title"]["text"] for chart in charts(app)]
    assert across[:2] == ["Sex", "Flipper length (mm)"]
    rerun(app.button("add other 0").click())
    assert widget(app, "multiselect", "Features").value == ["Sex", "Flipper length (mm)"]


@pytest.mark.parametrize("name", AWKWARD_MODELS)
def test_every_view_of_the_data_withstands_it(name):
    plots = ("pair", "correlations", "matrix", "columns")
    views = [{}, *({"data_view": "explore", "explore": plot} for plot in plots)]
    views += [{"data_view": "steps", "step_kind": kind} for kind in ("cut", "merge", "fill", "add")]
    views += [{"data_view": "test"}, {"data_view": "simulate"}]
    for app in each_view("data", views, **AWKWARD_MODELS[name], test="share"):
        assert "nan" not in words(app).split()


@pytest.mark.parametrize("names", [("Sex", "Species", "Island"), ("Year", "Island", "Sex")])
def test_columns_of_any_kind_pair_and_group(names):
    steps = [
        Fill("Sex", "mode(Sex)"),
        Cut("Year", "era", 2),
        Merge("Island", "O", (), 60),
        Rename("era", "Era"),
    ]
    chosen = dict(zip(("explore_x", "explore_y", "explore_by"), names, strict=True))
    for view in ("pair", "columns"):
        app = open_page(
            example="penguins",
            data_view="explore",
            explore=view,
            step=[*map(step_code, steps)],
            **chosen,
        )
        assert len(traces(app)) > 1 and not app.warning
