"""What the server goes on doing and holding after its users have left."""

import time

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import sync_playwright

from tests.support.browser import App, launch
from tests.support.data import as_csv
from tests.support.server import FROM_CHECKOUT, serve

SESSIONS, ROWS, COLUMNS = 5, 240_000, 10
RUNAWAY = "/descent?example=synthetic&size=1000000&batch=500000&rate=0.00001&steps=100000"


def seconds_until_idle(process):
    started = time.perf_counter()
    while process.cpu_percent(0.2) > 20:
        pass
    return time.perf_counter() - started


def measure():
    values = np.random.default_rng(0).normal(size=(ROWS, COLUMNS)).round(5)
    content = as_csv(pd.DataFrame(values).add_prefix("x"))
    command = [*FROM_CHECKOUT, "--server.disconnectedSessionTTL", "2"]
    with serve(command) as server, sync_playwright() as playwright:
        browser, process = launch(playwright), psutil.Process(server.pid)
        apps = [App(browser, server.url).open("/fit") for _ in range(SESSIONS)]
        sizes = [process.memory_info().rss / 1e6]
        for app in apps:
            app.upload("large.csv", content).go_to("Fit")
        sizes.append(process.memory_info().rss / 1e6)
        for app in apps:
            app.page.close()
        time.sleep(20)
        sizes.append(process.memory_info().rss / 1e6)
        print(f"{SESSIONS} sessions upload {len(content) / 1e6:.0f} MB each")
        print("  {:.0f} MB before, {:.0f} with them, {:.0f} once expired".format(*sizes))
        page = App(browser, server.url).open(RUNAWAY).page
        print(" ", page.get_by_text("At its first pace").inner_text())
        page.get_by_role("button", name="Run it").click()
        page.get_by_text("Descending…").wait_for()
        page.close()
        print(f"  the server is idle {seconds_until_idle(process):.1f} s after that tab closes")
