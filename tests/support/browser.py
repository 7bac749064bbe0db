"""Chromium, and the things that a user does in the app."""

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
]
PROJECTOR = {"width": 1280, "height": 720}
PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


def launch(playwright):
    """The machine's own Chromium if it has one, else Playwright's."""
    return playwright.chromium.launch(executable_path=system_chromium(), args=FLAGS)


class App:
    """One user's browser window."""

    def __init__(self, browser, url, **context):
        self.url = url
        self.context = browser.new_context(**{"viewport": PROJECTOR, **context})
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.script_errors, self.hosts = [], set()
        self.page.on("pageerror", lambda error: self.script_errors.append(str(error)))
        self.page.on("request", lambda request: self.hosts.add(urlparse(request.url).hostname))
        self.main = self.page.get_by_test_id("stMain")
        self.sidebar = self.page.get_by_test_id("stSidebar")

    def open(self, address="/"):
        self.page.goto(self.url + address)
        self.page.locator(".st-key-page_title").wait_for()
        return self.settle()

    def settle(self):
        """Wait until the script has run and nothing on the page is stale or loading."""
        self.page.wait_for_function(
            """() => {
                const busy = document.querySelector(
                    '[data-test-script-state=running], [data-test-script-state=rerunRequested],'
                    + '[data-stale=true], [data-testid=stSkeleton]');
                if (busy || !window.quietSince) window.quietSince = performance.now();
                if (performance.now() - window.quietSince < 400) return false;
                window.quietSince = 0;
                return true;
            }""",
            polling=20,
        )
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
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=option, exact=True).click()
        self.page.keyboard.press("Escape")
        return self.settle()

    def type(self, label, value):
        field = self.page.get_by_label(label, exact=True).and_(self.page.locator("input"))
        field.fill(str(value))
        field.press("Enter")
        return self.settle()

    def click(self, text):
        self.page.get_by_text(text, exact=True).first.click()
        return self.settle()

    def metric(self, label):
        metric = self.page.get_by_test_id("stMetric").filter(
            has=self.page.get_by_text(label, exact=True)
        )
        return metric.first.get_by_test_id("stMetricValue")
