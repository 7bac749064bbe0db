"""A choice lasts until the user changes it, or changes what it was made for and is told."""

import io

import numpy as np
import pandas as pd
import pytest
from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from tests.support.data import as_csv, mixed_frame
from tests.support.pages import chips, metrics, open_page, plain, rerun, widget, words


def choose(app, label, value, kind="selectbox"):
    app.session_state["data tabs"] = "Columns"
    return rerun(widget(app, kind, label).set_value(value))


def fitted(app):
    found = metrics(rerun(app.switch_page("pages/fit.py")))
    app.session_state["data tabs"] = "Columns"
    rerun(app.switch_page("pages/data.py"))
    return found


@pytest.mark.parametrize(
    ("kind", "label", "value"),
    [("selectbox", "Target", "GNP"), ("toggle", "Log of the target", True)],
)
@pytest.mark.parametrize(("penalty", "strength"), [("lasso", None), ("ridge", 0.5)])
def test_only_what_is_in_the_targets_units_goes_with_them(kind, label, value, penalty, strength):
    app = open_page("fit", example="longley", penalty=penalty, noise_precision=2, **{"lambda": 0.5})
    choose(app, label, value, kind)
    assert widget(app, "number_input", "Penalty λ").value == strength
    dropped = "λ and " * (penalty == "lasso") + "the noise precision"
    assert set(dropped.split()) <= set(plain(app.toast[0].value).split())
    assert "noise_precision" not in app.query_params


def test_a_penalty_that_the_new_family_lacks_goes_with_a_word():
    app = open_page("fit", example="penguins", penalty="lasso")
    assert "the penalty no longer applies" in choose(app, "Target", "Sex").toast[0].value


@pytest.mark.parametrize(
    ("form", "shown"), [("polynomial:5", 5), ("spline:6", None), ("log", None)]
)
def test_degree_shows_an_adopted_form_and_can_overrule_it(form, shown):
    app = open_page("fit", example="engel", **{"form.Income": form})
    assert widget(app, "number_input", "Degree").value == shown
    assert [each.partition(":")[0] for each in chips(app)] == ["Income"]
    assert metrics(choose(app, "Degree", 3, "number_input"))["R²"] == "0.8688"


def test_a_word_typed_in_a_category_costs_only_its_own_cell_as_a_number():
    frame = mixed_frame()[[*"ay"]].round()
    edits = '{"cells":[[0,"a","odd"],[1,"y","70"]],"excluded_rows":[2]}'
    reading = '{"column_types":[["a","category"]]}'
    app = open_page(upload=as_csv(frame), reading=reading, edits=edits, features="a")
    app.session_state["data tabs"] = "Columns"
    choose(rerun(app), "Read it as", "number")
    assert "a in row 1 is missing, since “odd” is not a number" in words(app)
    frame.loc[1, "y"] = 70
    assert fitted(app)["R²"] == f"{frame.drop([0, 2]).corr().iloc[0, 1] ** 2:.4f}"
    assert "You edited 2 cells" in words(choose(app, "Read it as", "category"))
    assert "is missing" not in words(app)


def test_each_sheet_keeps_its_edits_and_a_new_one_takes_over_the_model():
    first, second = mixed_frame()[[*"aby"]][:40], mixed_frame()[[*"yba"]][40:]
    with pd.ExcelWriter(content := io.BytesIO()) as workbook:
        for name, frame in {"One": first, "Two": second, "Else": first.add_prefix("z")}.items():
            frame.to_excel(workbook, sheet_name=name, index=False)

    def r_squared(frame):
        curve = np.polynomial.Polynomial.fit(frame["a"], frame["y"], 2)
        return f"{1 - np.var(frame['y'] - curve(frame['a'])) / np.var(frame['y']):.4f}"

    app = open_page(
        upload=content.getvalue(), features="a", degree=2, edits='{"excluded_rows":[0]}'
    )
    assert fitted(choose(app, "Sheet", "Two"))["R²"] == r_squared(second)
    assert "Sheet Else has no column y or a" in words(choose(app, "Sheet", "Else"))
    assert widget(app, "number_input", "Degree").value == 1
    assert fitted(choose(app, "Sheet", "One"))["R²"] == r_squared(first[1:])


def test_a_feature_that_was_the_target_for_a_while_comes_back():
    app = open_page("fit", example="longley", features=["GNP", "Year"])
    before = metrics(app)
    assert widget(choose(app, "Target", "GNP"), "multiselect", "Features").value == ["Year"]
    assert metrics(choose(app, "Target", "Employed")) == before


def test_another_baseline_does_not_change_the_class_that_is_modelled():
    app = open_page(example="breast_cancer", column="Diagnosis")
    app.session_state["data tabs"] = "Columns"
    choose(rerun(app), "Baseline level", "malignant")
    assert widget(app, "selectbox", "Class").value == "malignant"


def test_a_column_keeps_its_type_when_another_reading_option_changes():
    reading = '{"column_types":[["a","category"]]}'
    app = open_page(upload=as_csv(mixed_frame()[[*"ay"]].round()), reading=reading, features="a")
    app.session_state["data tabs"] = "How it was read"
    rerun(widget(rerun(app), "number_input", "Header line (0: none)").set_value(1))
    assert "The baseline of a is" in words(app)


def test_a_loss_chosen_by_hand_stays_with_its_data_set():
    app = choose(open_page("descent", example="nile"), "Loss J", "RSS/2", "segmented_control")
    rerun(app.sidebar.file_uploader[0].set_value(("a.csv", b"x,y\n1,2\n2,5\n4,6\n", "text/csv")))
    assert set(app.query_params) == {"upload"}


def test_streamlit_asks_no_outside_service_about_another_site(monkeypatch):
    asked = []
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda url, timeout: asked.append(url))
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)
    open_page()
    assert not is_url_from_allowed_origins("http://elsewhere.invalid")
    assert asked == []
