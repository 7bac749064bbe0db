"""The server's memory while one browser uploads and fits file after file."""

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import sync_playwright

from tests.support.browser import App, launch
from tests.support.data import as_csv
from tests.support.server import serve

UPLOADS, ROWS, COLUMNS = 200, 20_000, 10


def measure():
    random, sizes = np.random.default_rng(0), []
    with serve() as server, sync_playwright() as playwright:
        app = App(launch(playwright), server.url).open("/fit")
        for number in range(UPLOADS):
            frame = pd.DataFrame(random.normal(size=(ROWS, COLUMNS))).round(5).add_prefix("x")
            app.upload(f"{number}.csv", as_csv(frame))
            sizes.append(psutil.Process(server.pid).memory_info().rss / 1e6)
    quarters = np.reshape(sizes, (4, -1)).max(axis=1)
    print(f"{UPLOADS} uploads and fits of {ROWS:,} x {COLUMNS}: peak memory in each quarter")
    print(f"  {', '.join(f'{size:.0f}' for size in quarters)} MB")
    print(f"  the last is {quarters[3] / quarters[1]:.2f} times the second (aim: level)")
