"""Every chart has a name, and a sentence made from its own numbers."""

import re

import numpy as np
import pytest

from pages._ui.kit.figures import marks, new_figure
from tests.pages.test_every_page import every_page
from tests.support.pages import charts, components


@pytest.mark.parametrize("example", ["penguins", "co2"])
def test_every_chart_on_every_page_is_put_into_words(example):
    seen = 0
    for page, app in every_page({"example": example}):
        views = [view["figure"] for each in components(app, "player") for view in each["views"]]
        for figure in (*charts(app), *views):
            words = figure["layout"]["meta"]
            assert words["name"] and re.search(r"\d", words["summary"]), (page, words)
            assert not re.search(r"undefined|\bnan\b|⟦", str(words)), (page, words)
            seen += 1
    assert seen > 25


def test_names_are_read_as_the_user_typed_them():
    figure = new_figure("<b>a</b> & $", "y").add_trace(marks.line([0, 1], [2, 3], "<i>"))
    words = figure.plain()["layout"]["meta"]
    assert words["name"] == "Chart of y against <b>a</b> & $"
    assert words["summary"].startswith("<i>: a line on which y goes from 2 to 3")


def test_a_page_may_give_better_words():
    figure = new_figure().add_trace(marks.bars(np.arange(3), [1, 2], "red"))
    figure.name, figure.summary = "Two bars", "The second is twice the first."
    assert [*figure.plain()["layout"]["meta"].values()] == [figure.name, figure.summary]
