"""The player's frame rate against an idle page, and descent's cost at ten and a million rows."""

from timeit import repeat

import numpy as np
from playwright.sync_api import sync_playwright

from core.descent.loop import Run, descend
from core.descent.rules import GradientDescent
from tests.support.browser import App, launch
from tests.support.data import mixed_frame
from tests.support.descent import Player, posed
from tests.support.server import serve

SCENES = {
    "a line": "example=engel",
    "two 3-D views, four runs": "example=loans&race=optimisers",
    "logistic, four runs": "example=breast_cancer&race=optimisers",
}
STEPS, POINTS = 2_000, 10_000


def measure():
    print("Playback with all four views, in frames a second")
    with serve() as server, sync_playwright() as playwright:
        browser = launch(playwright)
        for name, address in SCENES.items():
            idle, playing = _frame_rates(App(browser, server.url), address)
            print(f"  {name}: {playing:.0f} playing, {idle:.0f} idle ({playing / idle:.0%})")
    print("Microseconds at 10 rows and at 1,000,000; best of several runs")
    for name, few, many in zip(
        ("a batch step", "a surface point"), _costs(10), _costs(1_000_000), strict=True
    ):
        print(f"  {name}: {few:.3g} and {many:.3g} ({many / few:.2f}×)")


def _frame_rates(app, address):
    player = Player(app, f"{address}&lead=all")
    idle = player.frame_rate(3)
    player.button("Play").click()
    playing = player.frame_rate(4)
    assert player.button("Pause").is_visible()
    app.context.close()
    return idle, playing


def _costs(rows):
    problem = posed(mixed_frame(rows=rows), "y", list("abc"))
    run = Run(GradientDescent(1e-6), STEPS)
    thetas = np.random.default_rng(0).normal(size=(POINTS, 4))
    step = min(repeat(lambda: descend(problem, run), number=1, repeat=9)) / STEPS
    point = min(repeat(lambda: problem.loss.value(thetas), number=1, repeat=50)) / POINTS
    return 1e6 * step, 1e6 * point
