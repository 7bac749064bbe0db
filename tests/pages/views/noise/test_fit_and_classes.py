"""Fit and the report under each noise, and the pages that show three classes."""

import numpy as np
import pandas as pd
import pytest

from core.export import EDITABLE_FORMATS
from pages._ui.browser import download
from tests.support.data import as_csv
from tests.support.pages import charts, each_view, metrics, open_page, rerun, traces, widget, words

BILL, DEPTH, FLIPPER = "Bill length (mm)", "Bill depth (mm)", "Flipper length (mm)"
SPECIES = {"example": "penguins", "target": "Species"}
SHIPS = pd.DataFrame({"x": [1, 2, 3, 4, 5], "size": [10, 40, 20, 80, 50], "y": [1, 6, 5, 30, 22]})


@pytest.mark.parametrize(("family", "role"), [("poisson", "exposure"), ("binomial", "trials")])
def test_counts_are_drawn_over_their_size_and_sized_by_it(family, role):
    model = {"target": "y", "features": "x", "family": family, role: "size"}
    app = open_page("fit", upload=as_csv(SHIPS), **model)
    data = traces(app)[0]
    assert data["y"] == pytest.approx(SHIPS["y"] / SHIPS["size"])
    assert [*np.argsort(data["marker"]["size"])] == [*np.argsort(SHIPS["size"])]
    assert "Dispersion" in metrics(app) and "Test of fit, on 3 degrees" in words(app)


def test_regions_are_told_apart_by_name_and_symbol_too():
    app = open_page("fit", **SPECIES, features=[BILL, FLIPPER])
    species = ["Adelie", "Chinstrap", "Gentoo"]
    names = [each["text"] for each in charts(app)[0]["layout"]["annotations"]]
    assert names == [f"<b>{name}</b>" for name in species]
    assert len({each["marker"]["symbol"] for each in traces(app) if each["name"] in species}) == 3
    assert metrics(app)["Accuracy"] == "95.9%" and "Chinstrap 6 60 2 0.882" in words(app)


def test_separated_classes_are_shown_over_the_features_at_fault_and_take_a_ridge():
    app = open_page("logistic", **SPECIES, features=[BILL, DEPTH, FLIPPER], regions_x=FLIPPER)
    layout = charts(app)[0]["layout"]
    assert [layout[axis]["title"]["text"] for axis in ("xaxis", "yaxis")] == [DEPTH, FLIPPER]
    rerun(widget(app, "button", "Fit with a ridge penalty").click())
    assert charts(app)[0]["layout"]["xaxis"]["title"]["text"] == FLIPPER
    assert "This slice holds" in words(app) and "on held-out rows" in words(app)


def test_the_other_views_of_logistic_speak_of_every_class():
    said = {
        "line": "138 negative probabilities",
        "odds": "over that of Adelie",
        "calibration": "each class in turn",
        "derivation": "score of Adelie is held at 0",
    }
    views = each_view("logistic", [{"logistic_view": v} for v in said], **SPECIES, features=BILL)
    for expected, app in zip(said.values(), views, strict=True):
        assert expected in words(app)


def test_predict_gives_each_class_a_probability_and_an_interval():
    app = open_page("predict", **SPECIES, features=[BILL, "Sex"], **{f"at.{BILL}": 36})
    (bars,) = traces(app)
    assert sum(bars["x"]) == pytest.approx(1) and (bars["error_x"]["array"] > 0).all()
    assert metrics(app)["Likeliest Species"].startswith("Adelie")


def test_a_document_has_each_equation_and_the_test_set_s_confusion(monkeypatch):
    sent = []
    monkeypatch.setattr(download, "send_file", lambda make, name: sent.append(make()))
    app = open_page("report", **SPECIES, features=BILL, test="share")
    for label in ("Download report", *(each.label for each in EDITABLE_FORMATS)):
        rerun(widget(app, "button", label).click())
    for expected in (b"Chinstrap against Adelie", b"Gentoo against Adelie", b"Test set"):
        assert expected in sent[0] and expected in sent[-1]
    assert b'"color":"currentColor"' not in sent[0].rpartition(b"<body>")[2]


def test_uploaded_rows_get_their_likeliest_class():
    app = open_page("predict", **SPECIES, features=[BILL, FLIPPER], new_rows="upload")
    rows = f"{BILL},{FLIPPER}\n40,190\n50,\n".encode()
    rerun(app.main.file_uploader[0].set_value(("new.csv", rows, "text/csv")))
    assert "Adelie 0.993 (0.964 to 0.999)" in words(app) and "1 prediction for 2 rows" in words(app)


def test_the_report_draws_its_residuals_with_the_chosen_seed(monkeypatch):
    sent = []
    monkeypatch.setattr(download, "send_file", lambda make, name: sent.append(make()))
    app = open_page("report", example="votes", residual_seed=7)
    rerun(widget(app, "button", "Download report").click())
    assert b"drawn with seed 7" in sent[0]


def test_adding_an_offered_category_keeps_the_noise_and_the_exposure():
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"x": random.normal(size=90), "Risk": ["low", "medium", "high"] * 30})
    rows["size"] = random.uniform(1, 5, 90)
    rows["y"] = random.poisson(rows["size"] * np.where(rows["Risk"] == "high", 6, 2))
    app = open_page("fit", upload=as_csv(rows), family="poisson", exposure="size")
    (add,) = (button for button in app.button if button.label == "Add Risk")
    add.click()
    rerun(app)
    assert "The baseline of Risk" in words(app) and "per unit of size" in words(app)


@pytest.mark.parametrize("model", [SPECIES, {"example": "penguins", "family": "laplace"}])
def test_a_missing_picture_is_explained(model):
    app = open_page("fit", **model, features=[BILL, FLIPPER])
    assert "There is no Added variable" in words(app)
