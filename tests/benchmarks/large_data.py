"""Every page with a million rows loaded, beside the same page with ten thousand."""

import asyncio
import json

from playwright.sync_api import sync_playwright

from tests.benchmarks.client import Client
from tests.support.browser import App, launch
from tests.support.server import serve

SIZES = (10_000, 1_000_000)
DATA = "example=synthetic&truth=4,3,-2,1,0.5,2,-1,0.2,0,1&size={}"


def typed(*values):
    return [{"double_value": value} for value in values]


# A control that leaves the model alone, with values that it has not had. Some pages have no other.
SWITCH = "Presentation", [{"bool_value": value} for value in (True, False, True, False, True)]
CONTROLS = {
    "": ("First row shown", [{"int_value": row} for row in (1001, 2001, 3001, 4001, 5001)]),
    "fit": SWITCH,
    "descent": ("Learning rate α", typed(0.05, 0.07, 0.2, 0.3, 0.4)),
    "residuals": SWITCH,
    "playground": ("Reveal the best line", SWITCH[1]),
    "likelihood": ("Move", [{"string_value": f"x{n}"} for n in range(2, 7)]),
    "sampling": ("Seed", [{"int_value": seed} for seed in range(1, 6)]),
    "compare": SWITCH,
    "basis": SWITCH,
    "regularisation": SWITCH,
    "bayes": ("Zoom to the posterior", SWITCH[1]),
    "logistic": SWITCH,
    "predict": ("x1", typed(1, 2, 3, 4, 6)),
    "check": SWITCH,
    "report": SWITCH,
    "lessons": SWITCH,
}


async def answer_time(url, page, rows):
    client = await Client.open(url, page, DATA.format(rows))
    label, values = CONTROLS[page]
    times = [await client.run(label, **value) for value in values]
    await client.socket.close()
    return min(times)


def longest_freeze(browser, url, page, rows):
    """The browser's longest unbroken task while the page opens, in seconds by clock and of CPU."""
    app = App(browser, url)
    categories = ["disabled-by-default-devtools.timeline"]
    browser.start_tracing(page=app.page, categories=categories)
    app.open(f"/{page}?{DATA.format(rows)}")
    events = json.loads(browser.stop_tracing())["traceEvents"]
    app.context.close()
    names = (each for each in events if each["name"] == "thread_name")
    threads = {each["tid"] for each in names if each["args"]["name"] == "CrRendererMain"}
    tasks = [each for each in events if each["name"] == "RunTask" and each["tid"] in threads]
    return [max(task.get(clock, 0) for task in tasks) / 1e6 for clock in ("dur", "tdur")]


def measure():
    print("A control at 1,000,000 x 10 beside 10,000 x 10 (aim 2 times at most)")
    with serve() as server:
        times = {
            page: [asyncio.run(answer_time(server.url, page, n)) for n in SIZES]
            for page in CONTROLS
        }
        with sync_playwright() as playwright:
            browser = launch(playwright)
            for page, (small, large) in times.items():
                (few, _), (many, cpu) = (
                    longest_freeze(browser, server.url, page, n) for n in SIZES
                )
                print(
                    f"  /{page:<15} {large * 1000:4.0f} ms, {large / small:.2f} times; "
                    f"longest browser task {many:.2f} s ({cpu:.2f} s of CPU) beside {few:.2f} s"
                )
