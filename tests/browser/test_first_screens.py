"""What a newcomer meets on the first screen of the main pages: few controls, and no jargon."""

import re

from playwright.sync_api import expect

LAPTOP = {"width": 1366, "height": 768}
MOST_CONTROLS = {"Fit": 20, "Descent": 28, "Residuals": 18}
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


def test_a_first_visit_meets_few_controls_and_no_jargon_and_fetches_at_most_six_megabytes(new_app):
    app = new_app(cold=True, viewport=LAPTOP)
    app.page.add_init_script("performance.setResourceTimingBufferSize(10000)")
    app.open()
    for title, most in MOST_CONTROLS.items():
        beside, within = app.go_to(title).sidebar.evaluate(CONTROLS), app.main.evaluate(CONTROLS)
        assert "Data set" in beside and len(beside) <= MOST_IN_THE_SIDEBAR, (title, beside)
        assert within and len(beside + within) <= most, (title, within)
        said = f"{app.sidebar.evaluate(WORDS)} {app.main.evaluate(WORDS)}"
        assert "Body mass (g)" in said and not JARGON.search(said), (title, said)
    fetched = app.page.evaluate("performance.getEntriesByType('resource').map(e => e.toJSON())")
    assert sum("plotly" in each["name"].lower() for each in fetched) == 1
    assert sum(each["transferSize"] for each in fetched) <= 3.3e6


def test_the_sidebar_fits_a_projector_at_its_fullest(app):
    names = [f"a_long_name_{number}" for number in range(8)]
    made = "".join(f"&sim_x={name}=normal(0,1)&features={name}" for name in names)
    for kind in ("true", "false"):
        app.open(f"/fit?example=synthetic&size=500&sim_binary={kind}&sim_mean={names[0]}{made}")
        expect(app.sidebar.get_by_text("Model options")).to_be_in_viewport(ratio=1)
