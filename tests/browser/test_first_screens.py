"""What a newcomer meets on the first screen of the main pages: few controls, and no jargon."""

import re

import pytest

LAPTOP = {"width": 1366, "height": 768}
MOST_CONTROLS = {"fit": 20, "descent": 28, "residuals": 18}
MOST_IN_THE_SIDEBAR = 8
JARGON = re.compile(r"\b(QR|HC\d|RESET|Breusch|Shapiro|Durbin)\b|std\. θ")

IS_IN_VIEW = """const isInView = (element, box = element.getBoundingClientRect()) =>
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true })
    && box.width > 1 && box.height > 1 && box.top < innerHeight && box.bottom > 0;"""
# A hidden input counts by its label, and a menu's arrow is part of that menu.
CONTROLS = f"""root => {{ {IS_IN_VIEW}
    const found = root.querySelectorAll(`a[href], button, input, select, textarea, summary,
        [role=slider], [role=button], [data-testid=stTooltipIcon]:not(:has(button))`);
    const isArrow = each => each.matches(`
        :is([data-testid=stSelectbox], [data-testid=stMultiSelect])
        button[aria-haspopup]`);
    const shown = [...found].filter(each => !isArrow(each) && each.type !== 'file')
        .map(each => (each.matches('input') && each.closest('label')) || each);
    return [...new Set(shown)].filter(each => isInView(each))
        .filter(each => !each.closest('.st-key-presentation_switch, [data-testid=stSidebarHeader]'))
        .map(each => each.ariaLabel || each.textContent || each.tagName);
}}"""
WORDS = f"""root => {{ {IS_IN_VIEW}
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), said = [];
    while (walker.nextNode())
        if (isInView(walker.currentNode.parentElement)) said.push(walker.currentNode.data);
    const fields = [...root.querySelectorAll('input')].filter(each => isInView(each));
    return [...said, ...fields.map(each => each.value)].join(' ');
}}"""


@pytest.mark.parametrize("page", MOST_CONTROLS)
def test_a_first_screen_has_few_controls_and_no_jargon(new_app, page):
    app = new_app(viewport=LAPTOP).open(f"/{page}")
    beside, within = app.sidebar.evaluate(CONTROLS), app.main.evaluate(CONTROLS)
    assert "Data set" in beside and len(beside) <= MOST_IN_THE_SIDEBAR, beside
    assert within and len(beside + within) <= MOST_CONTROLS[page], within
    said = f"{app.sidebar.evaluate(WORDS)} {app.main.evaluate(WORDS)}"
    assert "Body mass (g)" in said and not JARGON.search(said), said
