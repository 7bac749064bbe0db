import numpy as np
import pytest

from tests.support.awkward_models import AWKWARD_MODELS, HOSTILE_X, HOSTILE_Y, csv
from tests.support.pages import components, data_set, open_page, rerun, widget, words


def sent(app):
    """What the component is given, which must hold no NaN or infinity."""
    (component,) = components(app, "playground")
    return component


def use_as_data(app):
    return rerun(widget(app, "button", "Use as data").click())


def test_a_link_sets_the_sheet_the_line_and_the_reveal():
    app = open_page("playground", play_from="anscombe1", play_line="3,0.6", play_reveal="true")
    x, y = np.array([point for _, point in sent(app)["points"]]).T
    assert f"{np.sum((y - 3 - 0.6 * x) ** 2):.4g} for your line" in words(app)
    least = np.polyfit(x, y, 1, full=True)[1][0]
    assert sent(app)["reveal"] and sent(app)["best"]["rss"] == pytest.approx(least)
    rerun(widget(app, "button", "Reset").click())
    assert sent(app)["line"]["slope"] == 0 and not sent(app)["reveal"]


def test_deleting_the_outlier_leaves_a_perfect_line():
    app = open_page("playground", play_from="anscombe3", play_points="3:", play_drag="points")
    assert sent(app)["best"]["r_squared"] == "1.0000"


@pytest.mark.parametrize(
    "address",
    [{"play_line": text} for text in ("1", "a,b", "nan,1", "1e300,1e300")]
    + [{"play_points": text} for text in ("1", "x:1,2", "1:inf,2", "1:2:3")],
)
def test_a_damaged_link_is_reported_and_left_out(address):
    app = open_page("playground", play_from="anscombe1", **address)
    assert "does not fit here" in words(app) and "That is 3 times the least" in words(app)


@pytest.mark.parametrize("name", AWKWARD_MODELS)
def test_it_withstands_an_awkward_model_and_can_hand_its_points_back(name):
    app = open_page("playground", **AWKWARD_MODELS[name])
    data = sent(app)
    assert not app.error and data["points"]
    is_whole = "upload" in AWKWARD_MODELS[name] or name in ("log target", "leverage 1")
    assert ("not the sidebar’s whole model" in words(app)) != is_whole
    if name == "constant feature":
        assert data["best"] is None and widget(app, "button", "Use as data").disabled
        return
    after = sent(use_as_data(app))
    assert data_set(app) == "↑ Playground points"
    before, after = ([point for _, point in each["points"]] for each in (data, after))
    assert np.array(after) == pytest.approx(np.array(before), rel=1e-14, abs=0)


def test_the_course_goes_along_with_the_points():
    app = use_as_data(open_page("playground", example="loans", course="islr", symbols="bishop"))
    assert data_set(app) == "↑ Playground points"
    made = app.session_state["choices"]
    assert (made["course"], made["symbols"]) == (["islr"], ["bishop"])


def test_hostile_names_survive_the_round_trip():
    app = use_as_data(open_page("playground", **AWKWARD_MODELS["hostile names"]))
    assert widget(app, "selectbox", "Target").value == HOSTILE_Y
    assert widget(app, "multiselect", "Features").value == [HOSTILE_X]


def test_a_long_table_is_sampled_and_says_so():
    app = open_page("playground", example="co2")
    assert "a random sample of 350 of the 2,225 rows" in words(app)


def test_moves_belong_to_their_points_and_come_back_with_them():
    app = open_page("playground", example="loans", play_points="1:")
    assert len(sent(app)["points"]) == 4
    rerun(widget(app, "selectbox", "Feature x").set_value("Monthly Income"))
    assert sent(app)["points"][0] == [1, [4000, 20000]]
    app = open_page("playground", **app.query_params)
    rerun(widget(app, "selectbox", "Feature x").set_value("Age"))
    assert [number for number, _ in sent(app)["points"]] == [2, 3, 4, 5]


@pytest.mark.parametrize(
    "saved",
    [
        {"play_from": "anscombe1", "play_sheet": "a72cdccb"},
        {"example": "anscombe", "target": "y1", "features": "x1", "play_sheet": "7e9db63b"},
    ],
)
def test_moves_saved_on_the_uncorrected_anscombe_set_still_apply(saved):
    assert len(sent(open_page("playground", play_points="1:", **saved))["points"]) == 10


def test_moves_outlast_an_edit_of_the_data():
    app = open_page("playground", example="loans", play_points="1:")
    app.session_state["choices"]["edits"] = ['{"excluded_rows":[4]}']
    assert [number for number, _ in sent(rerun(app))["points"]] == [2, 3, 4]


def test_saving_points_again_and_again_never_displaces_the_upload():
    original = csv(x=[1, 2, 3, 4, 5, 6], y=[2.5, 4.5, 5.5, 9.5, 9.0, 12.5])
    app = open_page("playground", upload=original)
    for height in range(3, 9):
        app.session_state["choices"]["play_points"] = [f"1:1,{height}"]
        use_as_data(rerun(app))
        assert sent(app)["points"][0] == [1, [1, height]]
    assert original in [file.content for file in app.session_state["work"].files.values()]


def test_a_logistic_or_impossible_model_still_leaves_points_to_play_with():
    app = open_page("playground", example="breast_cancer")
    assert "target is a class" in words(app) and len(sent(app)["points"]) == 11
    app = open_page("playground", features="", intercept="false")
    assert "The current data cannot be used here" in words(app) and sent(app)["best"]
