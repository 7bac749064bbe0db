"""A typed curve and error bars, through the sidebar, the pages, the report and the script."""

import io
import json
import runpy
import zipfile

import numpy as np
import pytest
from scipy import optimize

from core.export import Workspace, open_workspace, save_workspace
from pages._ui.browser import download
from tests.core.laboratory.test_error_bars import CALIBRATION
from tests.pages.test_every_view import BROKEN, CHOOSERS, QUICK, all_said, views_of
from tests.support.data import as_csv, example
from tests.support.pages import (
    charts,
    chips,
    each_view,
    metrics,
    open_page,
    rerun,
    slide,
    traces,
    widget,
    words,
)

ENZYME = example("enzyme").set_axis(["x", "y"], axis=1)
VALUES, COVARIANCE = optimize.curve_fit(
    lambda x, v, k: v * x / (k + x), *ENZYME.T.to_numpy(), (30, 40)
)


def press(app, label):
    return rerun(widget(app, "button", label).click())


def test_a_ready_curve_is_picked_edited_and_removed():
    app = open_page("fit", as_csv(ENZYME.rename(columns={"x": "S"})))
    app = rerun(widget(app, "selectbox", "Shape").set_value("saturation"))
    assert f"Km {VALUES[1]:.4f}"[:9] in words(app)
    app = rerun(widget(app, "text_input", "Curve").set_value("a*log(S - 3)"))
    assert "no value in row 1" in words(app)
    assert "Each extra" in words(rerun(chips(app)["Typed curve"].click()))


def test_parameters_that_cannot_be_told_apart_are_named_and_one_can_be_fixed():
    app = open_page("fit", example="enzyme", curve="a*b*x/(k + x)")
    assert "cannot tell a and b apart" in words(app) and charts(app) and not metrics(app)
    app = rerun(next(each for each in app.button if each.label.startswith("Fix a at")).click())
    assert f"k {VALUES[1]:.4f}"[:8] in words(app)
    assert any(chip.startswith("a = ") for chip in chips(app))


def test_a_slider_moves_the_curve_and_a_bound_holds():
    app = slide(open_page("fit", example="enzyme", fit_view="parameters"), "Km", 60)
    line = traces(app)[-1]
    assert line["y"] == pytest.approx(VALUES[0] * line["x"] / (60 + line["x"]))
    assert press(app, "Search from here").session_state["choices"]["guess.Km"] == ["60"]
    assert "Km ended on its upper bound, 30" in words(
        open_page("fit", example="enzyme", **{"highest.Km": 30})
    )


def test_bars_are_found_drawn_and_allowed_for():
    app = open_page("fit", as_csv(CALIBRATION))
    assert metrics(app)["χ²"] == "86.1 on 4" and "122.64" in words(app)
    assert "multiplied by 4.6" in words(app)
    assert traces(app)[0]["error_y"]["array"] == pytest.approx(CALIBRATION["sd"])
    assert "χ²" not in metrics(rerun(chips(app)["Error bars: sd"].click()))


def test_a_bar_that_is_a_percentage_is_taken_so():
    app = open_page(
        "fit", b"t,V\n1,20 \xc2\xb1 5%\n2,41 \xc2\xb1 5%\n3,59 \xc2\xb1 10%\n4,80 \xc2\xb1 5%"
    )
    assert traces(app)[0]["error_y"]["array"] == pytest.approx([1, 2.05, 5.9, 4])


def test_work_saved_before_bars_were_found_keeps_its_model():
    saved = save_workspace(Workspace("lab.csv", as_csv(CALIBRATION), {}))
    assert "error_bars" not in open_workspace(saved).choices
    earlier = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(saved)) as new, zipfile.ZipFile(earlier, "w") as old:
        old.writestr(
            "workspace.json", json.dumps(json.loads(new.read("workspace.json")) | {"version": 4})
        )
        old.writestr("data", new.read("data"))
    assert open_workspace(earlier.getvalue()).choices["error_bars"] == ["(none)"]


def test_a_kept_curve_comes_back_and_so_does_a_kept_line():
    app = press(open_page("fit", example="decay", **{"fix.c": 100}), "Keep this model")
    for chip in ("Typed curve", "Error bars: Uncertainty"):
        app = rerun(chips(app)[chip].click())
    app = rerun(press(app, "Keep this model").switch_page("pages/compare.py"))
    app = press(app, "Use on every page")
    assert {"Typed curve", "c = 100", "Error bars: Uncertainty"} == chips(app).keys()
    assert not chips(press(app, "Use on every page"))


def test_log_axes_say_what_they_hide():
    app = open_page("fit", example="decay", axes="log_log")
    layout = charts(app)[0]["layout"]
    assert layout["xaxis"]["type"] == layout["yaxis"]["type"] == "log"
    assert "cannot show the 1 row where Time (s) is 0 or less" in words(app)


def test_the_report_and_the_script_have_the_curve_its_quantity_and_the_unknown(
    monkeypatch, tmp_path
):
    sent = []
    monkeypatch.setattr(download, "send_file", lambda make, name: sent.append(make()))
    app = open_page("report", example="enzyme", combination="e = 2*Km; 1/", readings="20")
    press(press(app, "Download report"), "Cleaned data and script (ZIP)")
    report, errors = sent[0].decode(), np.diag(COVARIANCE) ** 0.5
    assert f"Km = {VALUES[1]:.1f} ± {errors[1]:.1f}" in report
    assert f"e = {2 * VALUES[1]:.0f} ± {2 * errors[1]:.0f}" in report
    assert f">{20 * VALUES[1] / (VALUES[0] - 20):.0f} ± " in report
    zipfile.ZipFile(io.BytesIO(sent[1])).extractall(tmp_path)
    found = runpy.run_path(str(tmp_path / "fit.py"))["coefficients"]
    assert found["std_error"].tolist() == pytest.approx(errors, rel=1e-4)


MODELS = [
    {"example": "decay", "error_bars": "sqrt(Counts)/9", "test": "share", "axes": "log_y"},
    {"example": "decay", "curve": "", "log_target": "true", "combination": "-log(2)/b1"},
    {"example": "loans", "curve": "a*Age^b + c*`Monthly Income`", "error_bars": 99},
]


@pytest.mark.parametrize("page", CHOOSERS)
def test_every_view_takes_curves_and_bars(page):
    views = views_of(page) + [{"new_rows": "unknown"}] * (page == "predict")
    for model in MODELS:
        for view, app in zip(views, each_view(page, views, **model, **QUICK), strict=True):
            said = all_said(app)
            assert not BROKEN.search(said) and not app.error, (model, view, said)
