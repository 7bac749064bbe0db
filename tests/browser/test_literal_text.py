"""Names that look like Markdown, HTML or TeX appear as they were typed."""

from playwright.sync_api import expect

from core.export.workspace import Workspace, save_workspace
from tests.support.data import HOSTILE_NAMES, as_csv, mixed_frame

LIVE_MARKUP = (
    "a[href='b'], a[href*='example.test'], b:text-is('a'), em:text-is('net'), .katex-error"
)


def seen(locator):
    alike = str.maketrans({"\u2060": "", "\xa0": " ", "ˋ": "`"})
    return " ".join(locator.all_text_contents()).translate(alike)


def upload_names(app, start):
    """Three of the names head the columns, and the next three are the category's levels."""
    names = feature, category, target = HOSTILE_NAMES[start : start + 3]
    levels = [HOSTILE_NAMES[(start + offset) % len(HOSTILE_NAMES)] for offset in (3, 4, 5)]
    frame = mixed_frame()[[*"agy"]].replace(dict(zip(["low", "mid", "top"], levels, strict=True)))
    choices = {"target": [target], "features": [feature, category]}
    workspace = Workspace("*odd* [1].csv", as_csv(frame.set_axis(names, axis=1)), choices)
    app.upload("odd.slopewise", save_workspace(workspace))
    return *names, levels


def check_data(app, feature, category, target, levels):
    assert "*odd* [1].csv" in seen(app.main)
    assert all(name in seen(app.main.locator(".infolayer")) for name in (feature, category, target))


def check_fit(app, feature, category, target, levels):
    assert f"Form of {feature}" in seen(app.model_options().sidebar)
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


def test_names_and_categories_on_data_and_fit(app):
    checks, here, there = {"Data": check_data, "Fit": check_fit}, "Data", "Fit"
    app.open()
    for start in range(0, len(HOSTILE_NAMES), 3):
        names = upload_names(app, start)
        checks[here](app, *names)
        checks[there](app.go_to(there), *names)
        here, there = there, here


def test_names_on_the_pages_of_more_models(app):
    target, bold, link = HOSTILE_NAMES[:3]
    frame = mixed_frame()[[*"aby"]].set_axis([bold, link, target], axis=1)
    app.open("/lessons").upload("odd.csv", as_csv(frame))
    for title in ("Basis", "Regularisation", "Bayes"):
        app.go_to(title, "More models")
        assert bold in seen(app.main.locator(".infolayer")), title
        assert link in seen(app.main), title
        expect(app.page.locator(f"{LIVE_MARKUP}, .infolayer a")).to_have_count(0)
