"""Links and workspace files."""

import numpy as np
import pytest

from core.export.workspace import Workspace, save_workspace
from tests.support.pages import data_set, metrics, open_page, pick_data_set, rerun, widget, words
from tests.support.server import ROOT


def reopen(app, content):
    return rerun(
        app.sidebar.file_uploader[0].set_value(("work.slopewise", content, "application/zip"))
    )


def test_the_address_restores_the_model_and_settings():
    app = open_page("fit", example="synthetic")
    rerun(widget(app, "text_input", "True coefficients, intercept first").set_value("1, 2, -3"))
    rerun(widget(app, "number_input", "Seed").set_value(7))
    rerun(widget(app, "selectbox", "Form of x1").set_value("spline"))
    rerun(widget(app, "multiselect", "Interactions").set_value([("x1", "x2")]))
    rerun(widget(app, "toggle", "Intercept").set_value(False))
    again = open_page("fit", **app.query_params)
    assert (metrics(again), words(again)) == (metrics(app), words(app))
    assert "spline 5(x1) × x2" in words(again)


def test_no_features_survives_the_address():
    app = rerun(widget(open_page("fit", example="loans"), "multiselect", "Features").set_value([]))
    assert metrics(open_page("fit", **app.query_params))["R²"] == "0.0000"


@pytest.mark.parametrize(
    "damage",
    [
        {"degree": "many"},
        {"degree": "99"},
        {"target": "Nope"},
        {"features": ["Age", "Nope"]},
        {"solver": "magic"},
        {"intercept": "perhaps"},
        {"form.Age": "polynomial:x"},
        {"interactions": '["Age"'},
        {"edits": '{"excluded_rows":"abc"}'},
        {"edits": '{"cells":[1]}'},
        {"reading": '{"header_row":"x"}'},
        {"reading": '{"separator":";"}'},
        {"reading": "[1]"},
    ],
)
def test_a_damaged_link_says_so_and_uses_the_default(damage):
    app = open_page("fit", example="loans", **damage)
    assert next(iter(damage)) in words(app)
    assert len(app.warning) == 1
    assert metrics(app)["R²"] == "0.9664"


def test_an_edit_that_does_not_fit_is_named_and_the_others_hold():
    app = open_page("fit", example="loans", edits='{"cells":[[0,"Nope","1"]],"excluded_rows":[1]}')
    assert "Your edit of Nope in row 1 is not in use" in words(app)
    assert metrics(app)["Rows used"] == "4"


@pytest.mark.parametrize(
    ("name", "content", "titles"),
    [
        ("a.csv", b"x,y\n1,2\n2,5\n3,6\n4,4\n6,9\n", ["↑ a.csv", "↑ a.csv (2)"]),
        ("loans", None, ["Loans", "Loans (2)"]),
    ],
)
def test_a_workspace_opens_beside_newer_work_on_the_same_data(name, content, titles):
    saved = save_workspace(Workspace(name, content, {"intercept": ["false"]}))
    app = reopen(reopen(open_page("fit"), saved), saved)
    assert data_set(app) == titles[0]
    rerun(widget(app, "toggle", "Intercept").set_value(True))
    assert "Your other work on it is still there" in words(reopen(app, saved))
    assert (data_set(app), widget(app, "toggle", "Intercept").value) == (titles[1], False)
    pick_data_set(app, titles[0])
    assert widget(app, "toggle", "Intercept").value


def test_an_unknown_example_is_named():
    assert "no example called nope" in words(open_page(example="nope"))


@pytest.mark.parametrize("version", [1, 2])
def test_a_workspace_of_each_version_opens_whole(version):
    """The files are frozen: a semicolon table with a title, an edit, an exclusion and a model."""
    app = reopen(open_page("fit"), (ROOT / f"tests/pages/version-{version}.slopewise").read_bytes())
    dose, is_a = np.array([1.5, 2, 3.5, 4, 5.5, 7, 8]), np.array([1, 0, 1, 0, 1, 1, 0])
    x = np.column_stack([np.ones(7), dose, dose**2, is_a])
    theta, (rss,), *_ = np.linalg.lstsq(x, [2.1, 3.9, 4.4, 7.5, 9.9, 15.2, 21.3])
    assert metrics(app)["RSS"] == f"{rss:.4g}"
    assert f"ward = 1 −{-theta[3]:.6g}" in words(app)
    assert widget(app, "selectbox", "Solver").value == "svd"
    assert not app.warning


@pytest.mark.parametrize(
    "content",
    [
        b"not a zip",
        save_workspace(Workspace("a.csv", b"x,y\n1,2\n2,5\n3,6\n", {}))[:-30],
        save_workspace(Workspace("a.csv", b"x,y\n1,2\n2,5\n3,6\n", {"edits": ["{"]})),
        save_workspace(Workspace("nope", None, {})),
    ],
    ids=["text", "cut short", "broken edits", "unknown example"],
)
def test_a_damaged_workspace_leaves_the_work_alone(content):
    app = open_page("fit", example="nile", degree=2)
    before = metrics(app)
    assert "work.slopewise was not opened" in words(reopen(app, content))
    assert metrics(app) == before


def test_a_links_descent_settings_carry_into_an_upload_and_its_model_does_not():
    app = open_page("descent", example="nile", degree=3, rate=0.01)
    rerun(app.sidebar.file_uploader[0].set_value(("a.csv", b"x,y\n1,2\n2,5\n4,6\n", "text/csv")))
    assert widget(app, "number_input", "Learning rate α").value == 0.01
    assert widget(app, "number_input", "Degree").value == 1
    assert set(app.query_params) == {"upload", "rate"}
