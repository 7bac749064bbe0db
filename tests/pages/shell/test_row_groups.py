"""One line says which groups were found, and one click changes them."""

import numpy as np

from tests.core.structure.test_finding import schools
from tests.support.data import as_csv
from tests.support.pages import chips, open_page, rerun, widget, words

FOUND = "20 groups by school"


def opened(page="fit", frame=None, **link):
    frame = schools(effect=2) if frame is None else frame
    return open_page(page, upload=as_csv(frame), target="y", features="x", **link)


def press(app, label):
    return rerun(widget(app, "button", label).click())


def test_the_groups_are_named_once_and_can_be_dismissed_and_named_again():
    app = opened()
    assert words(app).count(FOUND) == 1
    assert "Intervals and validation allow for that" in words(app)
    assert "Are they?" not in words(app)
    assert FOUND not in words(press(app, "Not groups"))
    assert [*chips(app)] == ["No groups"]
    assert FOUND in words(press(app, "Group by school"))  # under "They are groups"
    assert [*chips(app)] == ["Groups by school"]


def test_textbook_errors_say_what_they_ignore_and_offer_to_allow_for_it():
    app = opened(errors="classical")
    assert f"{FOUND}. These textbook intervals ignore that" in words(app)
    assert "validation allow for that" in words(press(app, "Allow for them"))


def test_a_file_with_no_column_of_groups_is_told_what_to_add():
    assert "Add one to your file" in words(opened(frame=schools(effect=2)[["x", "y"]]))


def test_a_few_levels_are_added_as_a_feature_with_one_click():
    frame = schools(effect=0)[["x", "y"]].assign(region=np.tile([1, 2, 3, 4], 50))
    app = press(opened(frame=frame.assign(y=frame.y + 3 * (frame.region == 2))), "Add region")
    assert "The baseline of region is 1." in words(app)
    assert "The misses differ" not in words(app)


def test_likelihood_says_that_it_goes_without_the_groups():
    assert "though they come in groups by school" in words(opened("likelihood"))


def test_a_test_set_of_whole_groups_says_how_to_score_a_model_that_has_them_as_a_feature():
    upload = as_csv(schools(effect=2))
    link = {"target": "y", "features": ["x", "school"], "test": "share"}
    assert "switch off “Keep each school whole”" in words(open_page("fit", upload=upload, **link))
    app = open_page("fit", upload=upload, test_groups="false", **link)
    assert "could not be scored" not in words(app)
