"""The first example, the sidebar's chips and solver, and the next step from each page."""

import pytest

from app import PAGES
from pages._ui.shell.next_steps import NEXT_STEPS
from tests.support.pages import chips, data_set, open_page, rerun, shut_sidebar_doors, widget

LINK = '["Bill length (mm)","Species"]'
TWO_NUMBERS = ["Bill length (mm)", "Year"]
SWITCHED_ON = {
    "Curve of degree 3": {"degree": 3},
    "Bill length (mm): Logarithm": {"form.Bill length (mm)": "log"},
    "Bill length (mm) × Species": {"interactions": LINK},
    "Cross terms": {"features": TWO_NUMBERS, "cross": "true"},
    "No intercept": {"intercept": "false"},
    "Log of Bill depth (mm)": {"log_target": "true"},
    "Bill depth (mm) to the power 0.5": {"target_power": 0.5},
    "Ridge penalty, λ = 2": {"penalty": "ridge", "lambda": 2},
    "Errors for uneven spread (HC3)": {"errors": "hc3"},
    "Time order by Year": {"time": "Year"},
    "Weighted by Year to the power 2": {"weights": "Year", "weight_power": 2},
    "Rows counted by Year": {"counts": "Year"},
    "Course: Ng": {"course": "ng"},
    "Symbols as in ISLR": {"symbols": "islr"},
    "λ as in Bishop": {"lambda_as": "bishop"},
    "Penalty on raw terms": {"standardise_penalty": "false"},
    "Intercept penalised": {"penalise_intercept": "true"},
    "An SD divides by m − 1": {"sd_less": 1},
}


def links(app):
    return [each.proto.label for each in app.get("page_link")]


def test_the_app_opens_on_the_penguins_and_a_link_that_names_no_example_on_engel():
    app = open_page()
    assert (data_set(app), chips(app)) == ("Penguins of Biscoe Island", {})
    assert widget(app, "selectbox", "Solver").options[0] == "Exact"
    assert "Lessons" in links(app)[0]
    assert data_set(open_page("lessons", degree=2)) == "Engel’s households"


@pytest.mark.parametrize("words", SWITCHED_ON)
def test_an_option_shows_as_a_chip_that_switches_it_off(words):
    app = rerun(shut_sidebar_doors(open_page("lessons", example="penguins", **SWITCHED_ON[words])))
    assert list(chips(app)) == [words]
    assert not chips(rerun(chips(app)[words].click()))
    assert app.session_state["choices"].keys() <= {"features"}


@pytest.mark.parametrize(
    ("data", "words", "made"),
    [
        ({"example": "co2"}, "Date: Fourier cycle", {"form.Date": ["linear"]}),
        (
            {"upload": b"x,y,Frequency\n1,2,10\n2,5,4\n3,5,7\n4,9,2\n5,9.5,30\n"},
            "Rows counted by Frequency",
            {"counts": ["(none)"]},
        ),
    ],
)
def test_so_does_what_the_data_switches_on(data, words, made):
    app = open_page("lessons", **data)
    assert not chips(rerun(chips(app)[words].click()))
    assert app.session_state["choices"] == made


def test_descent_has_the_optimiser_in_the_solvers_place_and_leaves_the_solver_alone():
    app = open_page("descent", example="loans", solver="adam")
    (optimiser,) = (each for each in app.selectbox if each.label in ("Solver", "Optimiser"))
    assert optimiser.value == "adam"
    rerun(optimiser.set_value("momentum"))
    assert widget(rerun(app.switch_page("pages/fit.py")), "selectbox", "Solver").value == "adam"


def test_each_page_leads_to_another_but_not_during_a_lesson():
    titles = {title for section in PAGES.values() for title in section}
    assert {following for following, _ in NEXT_STEPS.values()} <= titles == NEXT_STEPS.keys()
    assert links(open_page("fit"))[-1].endswith("on **Descent**")
    app = open_page("fit", example="loans", lesson="3-r-squared")
    assert not any(label.startswith("Next") for label in links(app))
