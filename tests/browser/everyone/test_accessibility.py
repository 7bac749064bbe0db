"""Every page against WCAG 2.2 AA, as far as a program can judge it."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from app import PAGES
from tests.support.browser import PROJECTOR

TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
RULES = {"light": TAGS, "dark": ["color-contrast", "link-in-text-block"]}  # only colours differ
ZOOMED = {"width": 640, "height": 360}  # a projector's window at 200%
# Thousands of marks that hold no text would take most of axe's time.
MARKS = [".slopewise-plot .points", ".slopewise-plot .gridlayer"]
RUN_AXE = """async ([exclude, runOnly]) => {
    const { violations } = await axe.run({ exclude }, { runOnly, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`));
}"""
OVERFLOW = "main => main.scrollWidth - main.clientWidth"
HAS_RING = """() => {
    const drawn = [document.activeElement, document.activeElement.closest("label")];
    return drawn.some((each) => each && getComputedStyle(each).outlineStyle === "solid");
}"""


def findings(app, scheme):
    app.page.emulate_media(color_scheme=scheme)
    expect(app.page.get_by_test_id("stApp")).to_have_css("color-scheme", scheme)
    found = app.settle().page.evaluate(RUN_AXE, [MARKS, RULES[scheme]])
    return [f"{app.page.title()}, {scheme}, {each}" for each in found]


@pytest.mark.parametrize("group", PAGES)
def test_axe_finds_nothing_serious_and_nothing_scrolls_sideways_at_double_size(app, request, group):
    request.addfinalizer(lambda: app.page.emulate_media(color_scheme="light"))
    first, schemes, found = PAGES[group][0], [*RULES], []
    app.open(f"/{first.lower()}" if group else "/").page.evaluate(Axe().axe_script)
    for title in PAGES[group]:
        if title != first:
            app.page.set_viewport_size(PROJECTOR)
            app.settle().go_to(title, group).page.mouse.move(0, 0)
        for scheme in schemes:
            found += findings(app, scheme)
        schemes.reverse()  # the next page starts in the scheme that this one ends in
        app.page.set_viewport_size(ZOOMED)
        assert app.settle().main.evaluate(OVERFLOW) <= 0, title
    assert not found, "\n".join(found)


def test_the_focus_is_ringed_wherever_tab_takes_it(app):
    app.open("/regularisation")
    ringed = {}
    for _ in range(40):
        app.page.keyboard.press("Tab")
        # A field that is typed in shows its caret instead.
        focused = app.page.locator(
            ":focus:not(input[type=text], input[type=number], [role=combobox])"
        )
        if focused.count():
            ringed[focused.evaluate("each => each.outerHTML")[:200]] = app.page.evaluate(HAS_RING)
    assert len(ringed) > 15
    assert [control for control, has_ring in ringed.items() if not has_ring] == []
