"""Chromium, and the things that a user does in the app."""

import re
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlparse

from playwright.sync_api import expect

from tests.check import system_chromium

# WebGL without a GPU, at a fair frame rate.
FLAGS = [
    "--use-gl=angle",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-rasterization",
    "--disable-gpu-compositing",
    # Each new window would otherwise start a process to draw a toolbar that nobody sees.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
    "InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI",
]
PROJECTOR = {"width": 1280, "height": 720}
PATIENCE_MS = 60_000
# Behind the sidebar's door: its groups, and the inputs that tests ask for without naming a group.
GROUPS = ("Terms", "Penalty", "Errors & weights", "Course")
BEHIND_THE_DOOR = ("Degree", "Penalty λ")
SETTLED = Path(__file__).with_name("settled.js")

expect.set_options(timeout=PATIENCE_MS)


def launch(playwright, *flags):
    """The machine's own Chromium if it has one, else Playwright's."""
    return playwright.chromium.launch(executable_path=system_chromium(), args=[*FLAGS, *flags])


class App:
    """One user's browser window."""

    def __init__(self, browser, url, **context):
        self.url = url
        self.context = browser.new_context(**{"viewport": PROJECTOR, **context})
        self.context.add_init_script(path=SETTLED)
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.script_errors, self.hosts = [], set()
        self.page.on("pageerror", lambda error: self.script_errors.append(str(error)))
        self.page.on("request", lambda request: self.hosts.add(urlparse(request.url).hostname))
        self.main = self.page.get_by_test_id("stMain")
        self.sidebar = self.page.get_by_test_id("stSidebar")

    def open(self, address="/"):
        self.page.goto(self.url + address)
        return self._drawn()

    def reload(self):
        self.page.reload()
        return self._drawn()

    def back(self):
        self.page.go_back()
        return self._drawn()

    def _drawn(self):
        self.page.locator(".st-key-page_title").wait_for()
        return self.settle()

    def settle(self):
        """Wait until the script has run and nothing on the page is stale, loading or put off."""
        self.page.wait_for_function("hasSettled()", polling=25)
        expect(self.page.get_by_test_id("stException")).to_have_count(0, timeout=1)
        return self

    def go_to(self, title, group=None):
        """Through the top navigation."""
        if group:
            self.page.get_by_test_id("stTopNavSection").filter(has_text=group).first.click()
        links = self.page.locator("a[data-testid^=stTopNav]")
        links.filter(has_text=title, visible=True).first.click()
        expect(self.page).to_have_title(f"{title} · Slopewise")
        return self.settle()

    def upload(self, name, content):
        field = self.sidebar.locator("input[type=file]")
        used = field.element_handle()
        field.set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
        self.page.wait_for_function("field => !field.isConnected", arg=used)
        return self.settle()

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        box.scroll_into_view_if_needed()  # a scroll after the click would close the list
        self.page.evaluate("() => new Promise(done => requestAnimationFrame(done))")
        box.click()
        self.page.get_by_role("option", name=option, exact=True).click()
        self.page.keyboard.press("Escape")
        return self.settle()

    def type(self, label, value):
        field = self.field(label)
        field.fill(str(value))
        field.press("Enter")
        return self.settle()

    def click(self, text):
        self.page.get_by_text(text, exact=True).first.click()
        return self.settle()

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).last.click()
        return self.settle()

    def field(self, label):
        """The input with this label, or with this before the colon in its label."""
        if label in BEHIND_THE_DOOR:
            self.model_options()
        named = self.page.get_by_label(re.compile(f"^{re.escape(label)}(: .*)?$"))
        return named.and_(self.page.locator("input"))

    def model_options(self, is_open=True):
        """Open the sidebar's door, or shut it."""
        door = self.sidebar.locator(".st-key-model_options details")
        if door.get_by_test_id("stExpanderDetails").is_visible() != is_open:
            door.locator("summary").click()
            self.settle()
        return self

    @contextmanager
    def popover(self, label):
        """Open a popover, or the sidebar's door for one of its groups, and shut it afterwards."""
        if label in GROUPS:
            yield self.model_options()
            self.model_options(is_open=False)
            return
        button = self.page.get_by_test_id("stPopoverButton").filter(has_text=label)
        body = self.page.get_by_test_id("stPopoverBody")
        button.click()
        expect(body).to_be_visible()
        yield self.settle()
        if body.is_visible():
            button.click()
        expect(body).to_have_count(0)
        self.settle()

    @contextmanager
    def new_session(self):
        """Wait, after the block, until another session has taken over the tab's work."""
        read = "sessionStorage.getItem('slopewise session')"
        before = self.page.evaluate(read)
        yield
        self.page.wait_for_function(f"before => {read} !== before", arg=before)
        self._drawn()

    def untick_row(self, place):
        """`place` counts the grid's rows in view, from 1."""
        self._grid().click(position={"x": 31, "y": 35 * (place + 0.5)})
        return self.settle()

    def edit_last_cell(self, place, text):
        across = self._grid().bounding_box()["width"] - 60
        self._grid().dblclick(position={"x": across, "y": 35 * (place + 0.5)})
        self.page.locator(".gdg-input").fill(text)
        self.page.keyboard.press("Enter")
        return self.settle()

    def _grid(self):
        return self.main.get_by_test_id("stDataFrame")

    def download(self, label):
        """The file's bytes."""
        with self.page.expect_download() as received:
            self.page.get_by_role("button", name=label).click()
        return received.value.path().read_bytes()

    def metric(self, label):
        metric = self.page.get_by_test_id("stMetric").filter(
            has=self.page.get_by_text(label, exact=True)
        )
        return metric.first.get_by_test_id("stMetricValue")
