"""Names that look like Markdown, HTML or TeX appear as they were typed."""

import pytest
from playwright.sync_api import expect

from tests.support.data import HOSTILE_NAMES, as_csv, mixed_frame

LIVE_MARKUP = (
    "a[href='b'], a[href*='example.test'], b:text-is('a'), em:text-is('net'), .katex-error"
)


def seen(locator):
    alike = str.maketrans({"\u2060": "", "\xa0": " ", "ˋ": "`"})
    return " ".join(locator.all_text_contents()).translate(alike)


@pytest.mark.parametrize("start", range(0, len(HOSTILE_NAMES), 3))
def test_names_and_categories(app, start):
    feature, category, target = HOSTILE_NAMES[start : start + 3]
    levels = [HOSTILE_NAMES[(start + offset) % len(HOSTILE_NAMES)] for offset in (3, 4, 5)]
    frame = mixed_frame()[[*"agy"]].replace(dict(zip(["low", "mid", "top"], levels, strict=True)))
    app.open().upload("*odd* [1].csv", as_csv(frame.set_axis([feature, category, target], axis=1)))
    app.choose("Features", category)
    assert "*odd* [1].csv" in seen(app.main)
    assert all(name in seen(app.main.locator(".infolayer")) for name in (feature, category, target))

    app.go_to("Fit").model_options()
    assert f"Form of {feature}" in seen(app.sidebar)
    places = {
        ".katex-html": [feature, category, target],
        ".infolayer": [feature, target, *levels],
        ".slopewise-table": [feature, category],
        "li": [feature, category, target, *levels],
        "[data-testid=stAlert]": [category],
    }
    for place, names in places.items():
        assert [name for name in names if name not in seen(app.main.locator(place))] == [], place
    expect(app.page.locator(LIVE_MARKUP)).to_have_count(0)
