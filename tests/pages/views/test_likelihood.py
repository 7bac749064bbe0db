import html
import re

import pytest

from pages._ui.views.likelihood.derivation import STEPS
from tests.support.awkward_models import AWKWARD_MODELS, HOSTILE_X, HOSTILE_Y
from tests.support.pages import (
    charts,
    chips,
    components,
    each_view,
    open_page,
    rerun,
    slide,
    widget,
    words,
)


def formulas(app):
    parts = "".join(part["content"] for part in components(app, "words"))
    return html.unescape(" ".join(re.findall('data-tex="(.*?)"', parts))).replace("{,}", "")


def totals(app):
    return " ".join(charts(app)[1]["layout"]["title"]["text"].split())


def loans(step, **more):
    return open_page("likelihood", example="loans", derivation=step, **more)


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("model", r"1 & 25 & 4000 \\ 1 & 30 & 8000 \\ 1 & 28 & 5000 \\ 1 & 33 & 7500 \\ 1 & 40"),
        ("errors", r"\sigma &= 4281.99"),
        ("likelihood", r"5.76{\times}10^{-22}"),
        ("log", "= -46.41 - 2.50 = -48.91"),
        ("cost", r"\frac{91677220}{2 \cdot 5} = 9167722"),
        ("gradient", r"\begin{bmatrix} 0 \\ 0 \\ 0 \end{bmatrix}"),
        ("normal", r"5 & 156 & 36500 \\ 156 & 4998 & 1207500 \\ 36500 & 1207500 & 305250000"),
        ("normal", r"260000 \\ 8630000 \\ 2210000000"),
        ("r_squared", r"\frac{91677220}{2730000000} = 0.9664"),
    ],
)
def test_each_step_is_filled_in_with_the_loan_table(step, expected):
    assert expected in formulas(loans(step))


def test_the_formulas_are_in_the_courses_symbols():
    assert "X{β}" in formulas(loans("model", course="islr"))


def test_the_sliders_move_log_l_against_rss():
    app = loans("log")
    assert "σ̂ = √(RSS/m) = 4,281.99, where log L = −48.91" in words(app)
    slide(app, "Coefficient θ₁", 1.0)
    assert totals(app) == "log L = −51.41 RSS = 183,354,439"
    slide(app, "Spread σ", 2.0)
    assert totals(app) == "log L = −51.12 RSS = 183,354,439"
    assert (app.query_params["nudge"], app.query_params["stretch"]) in [("1", "2"), (["1"], ["2"])]


def test_a_link_can_stop_between_the_marks_and_a_bad_one_is_reported():
    assert "RSS = 97,407,046" in totals(loans("log", nudge=0.25, moved="Monthly Income"))
    assert "stretch=0 does not fit" in words(loans("log", stretch=0))


def test_large_matrices_are_elided():
    app = open_page("likelihood", example="longley", derivation="model")
    (x, *_) = re.findall(r"begin\{bmatrix\}(.*?)\\end", formulas(app))
    rows = [row.split("&") for row in x.split(r"\\")]
    assert [len(row) for row in rows] == [5] * 5
    assert rows[3][3].strip() == r"\ddots" and rows[-1][-1].strip() == "1962"
    assert "m = 16 rows and 7 columns" in words(app)


@pytest.mark.parametrize("name", AWKWARD_MODELS)
def test_every_step_withstands_an_awkward_model(name):
    views = [
        {"derivation": step, "nudge": 0 if step in ("errors", "log") else -0.7} for step in STEPS
    ]
    for app in each_view("likelihood", views, **AWKWARD_MODELS[name]):
        assert not app.error and len(charts(app)) == 2
        assert formulas(app) and not re.search("undefined|infty|nan", formulas(app))


def test_what_is_special_about_a_model_is_said():
    def said(name, **more):
        return words(open_page("likelihood", **AWKWARD_MODELS[name], **more))

    assert "ridge penalty is left out" in said("several features", penalty="ridge")
    assert "rises without limit" in said("exact")
    assert "the horizontal axis is its prediction" in said("categories")
    assert "uncentred R²" in said("no intercept", derivation="r_squared")
    assert HOSTILE_X in said("hostile names")
    assert HOSTILE_Y in said("hostile names", derivation="errors")


def test_several_classes_lead_to_a_linear_example():
    app = open_page("likelihood", example="penguins", target="Species")
    assert "a curve for each class" in words(app) and app.get("page_link")
    rerun(widget(app, "button", "Use a linear example").click())
    assert "m = 235 rows" in words(app)


def test_the_noise_changes_all_three_pictures_and_can_be_adopted():
    app = open_page("likelihood", example="engel", likelihood_view="noise")
    before = charts(app)
    rerun(widget(app, "button_group", "Noise to try").set_value("laplace"))
    assert [str(one) != str(other) for one, other in zip(before, charts(app), strict=True)] == [
        True
    ] * 3
    assert "log L is −1,411.6, against −1,445.7 for Gaussian noise" in words(app)
    rerun(widget(app, "button", "Give the model this noise").click())
    assert list(chips(app)) == ["Laplace noise"]
