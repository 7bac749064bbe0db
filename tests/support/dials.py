"""A live slider, used faster than the server can answer."""

_SLIDE_THEN_CLICK = """async ([stop, label, wait]) => {
    const range = document.querySelector('.slopewise-dial input');
    const button = [...document.querySelectorAll('button')].find(b => b.innerText.includes(label));
    range.value = stop;
    for (const name of ['input', 'change']) range.dispatchEvent(new Event(name));
    if (wait !== null) await new Promise(done => setTimeout(done, wait));
    button.click();
    return range.getAttribute('aria-valuetext');
}"""


def slide_then_click(app, stop, label, wait_ms=None):
    """Returns the text of the value that the slider was let go at."""
    shown = app.page.evaluate(_SLIDE_THEN_CLICK, [stop, label, wait_ms])
    app.settle()
    return shown
