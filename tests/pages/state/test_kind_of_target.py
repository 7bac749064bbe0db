import pandas as pd
import pytest

from core.tables import table_from_frame
from pages._ui.state.model import Offer
from tests.support.data import as_csv
from tests.support.pages import chips, open_page, rerun, widget, words

FRAME = pd.DataFrame(
    {
        "dose": [0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5],
        "n": [10, 12, 9, 14, 10, 11, 13, 9, 12],
        "risk": ["a", "b", "c", "b", "a", "c", "c", "a", "b"],
        "y": [1, 3, 2, 6, 5, 7, 10, 7, 11],
    }
)


def spec_of(**made):
    return Offer(table_from_frame(FRAME), {name: [text] for name, text in made.items()}).spec


@pytest.mark.parametrize(
    ("made", "family", "positive"),
    [
        ({}, "linear", None),
        ({"exposure": "n"}, "poisson", None),
        ({"trials": "n"}, "binomial", None),
        ({"target": "risk"}, "softmax", None),
        ({"target": "risk", "positive": "b"}, "logistic", "b"),
        ({"target": "risk", "family": "logistic"}, "logistic", "c"),
    ],
)
def test_the_family_that_a_link_starts_with(made, family, positive):
    spec = spec_of(**made)
    assert (spec.family.name, spec.positive) == (family, positive)


@pytest.mark.parametrize("made", [{"family": "binomial"}, {"exposure": "n"}])
def test_the_trials_or_the_exposure_play_no_other_part(made):
    spec = spec_of(**made)
    assert (spec.size, spec.features, spec.counts) == ("n", ["dose"], None)


def test_the_kind_is_chosen_in_words_and_a_wrong_one_names_the_row():
    app = open_page("fit", upload=as_csv(FRAME))
    assert widget(app, "selectbox", "It is").value == "number"
    rerun(widget(app, "selectbox", "It is").set_value("trials"))
    assert widget(app, "selectbox", "Out of").value == "n" and not app.error
    rerun(widget(app, "selectbox", "It is").set_value("count"))
    rerun(widget(app, "selectbox", "Noise").set_value("negative_binomial"))
    assert "Negative binomial noise" in chips(app)
    rerun(widget(app, "selectbox", "Target").set_value("dose"))
    rerun(widget(app, "selectbox", "It is").set_value("count"))
    assert "rows 1, 3" in app.error[0].value and widget(app, "selectbox", "It is").value == "count"


def test_one_class_can_be_set_against_the_rest_and_back():
    app = open_page("data", upload=as_csv(FRAME), target="risk")
    rerun(widget(app, "selectbox", "Class").set_value("b"))
    assert "Being sure and wrong" in words(rerun(app.switch_page("pages/likelihood.py")))
    rerun(widget(app, "selectbox", "Class").set_value(""))
    assert "a curve for each class" in words(app)
