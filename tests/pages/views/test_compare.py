"""Kept models, and the models that Compare makes."""

import pytest
import statsmodels.formula.api as smf

from core.steps import Rename, step_code
from tests.support.awkward_models import AWKWARD_MODELS
from tests.support.data import as_csv, mixed_frame
from tests.support.pages import charts, metrics, open_page, rerun, shut_sidebar_doors, widget, words

FRAME = mixed_frame().assign(gappy=lambda f: f.c.where(f.index % 5 > 0))


def opened(page, **address):
    return open_page(page, upload=as_csv(FRAME), target="y", errors="classical", **address)


def go(app, page):
    return rerun(app.switch_page(f"pages/{page}.py"))


def test_a_kept_model_is_compared_on_common_rows_and_brought_back():
    app = opened("fit", features="a", degree=2)
    before = metrics(rerun(widget(app, "button", "Keep this model").click()))
    app.session_state["choices"] |= {"features": ["a", "gappy"]}
    small, large = (
        smf.ols(f"y ~ a + I(a**2){x}", FRAME.dropna()).fit() for x in ("", "+ gappy + I(gappy**2)")
    )
    said = words(go(app, "compare"))
    assert (
        "the 64 that they share" in said
        and f"F = {large.compare_f_test(small)[0]:.4g} on 2" in said
    )
    assert metrics(go(rerun(app.button("use 0").click()), "fit")) == before


def test_a_kept_model_follows_a_rename_and_never_stands_in_for_another():
    app = opened("fit", features="a")
    rerun(widget(app, "button", "Keep this model").click())
    app.session_state["choices"] |= {"step": [step_code(Rename("a", "z"))], "features": ["b"]}
    assert "The data has no column a" in words(go(app, "compare"))
    app.session_state["choices"] |= {"step": [], "data_view": ["steps"], "step_kind": ["rename"]}
    widget(go(app, "data"), "text_input", "New name").set_value("z")
    said = words(go(rerun(widget(app, "button", "Add").click()), "compare"))
    assert "no column" not in said and " z " in said


def test_each_group_has_its_own_slope_and_no_rank():
    said = words(opened("compare", features=["a", "g"], compare="groups"))
    for _, rows in FRAME.groupby("g"):
        assert f"{smf.ols('y ~ a', rows).fit().params['a']:.4g}" in said
    assert "different rows" in said and "AIC" not in said


def test_a_selection_is_adopted_and_marked_as_flattering():
    app = opened("compare", features="b", compare="select", subset_size=2)
    go(rerun(widget(app, "button", "Use these features").click()), "fit")
    assert len(widget(app, "multiselect", "Features").value) == 2 and "flatters p-values" in words(
        app
    )


@pytest.mark.parametrize("name", [*AWKWARD_MODELS, "logistic", "ridge", "large"])
def test_every_view_withstands_it(name):
    large = {
        "example": "penguins",
        "features": ["Year", "Sex", "Island", "Body mass (g)"],
        "test": "share",
    }
    large["interactions"] = ['["Sex","Island"]', '["Year","Body mass (g)"]']
    more = {
        "logistic": large | {"target": "Sex", "interactions": []},
        "large": large,
        "ridge": large | {"penalty": "ridge"},
    }
    app = open_page("compare", **(AWKWARD_MODELS | more)[name])
    assert charts(app)
    shut_sidebar_doors(app)
    for page, setting, views in (
        ("compare", "compare", ("features", "degrees", "groups", "select")),
        ("fit", "fit_view", ("whole", "effects", "added")),
    ):
        for view in views:
            app.session_state["choices"][setting], app.session_state["more tests"] = [view], True
            assert "nan" not in words(go(app, page)).split()
    go(app, "report")
    for label in ("Word", "LaTeX", "Download report"):
        assert rerun(widget(app, "button", label).click()).get("download_button")
