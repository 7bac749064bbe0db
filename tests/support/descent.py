"""Descent problems to test on, and the player as a user sees it."""

import base64
import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from core.design.spec import model_spec
from core.solvers import pose, raw, standardised
from tests.support.data import build_design


def posed(frame, target, features, *, scaled=True, convention="RSS/2m", **terms):
    design = build_design(frame, model_spec(target, features, **terms))
    return pose(design, (standardised if scaled else raw)(design), convention)


def textbook_matrix(frame, features, *, scaled=True):
    x = frame[list(features)].to_numpy(dtype=float)
    return np.column_stack([np.ones(len(x)), (x - x.mean(0)) / x.std(0) if scaled else x])


class Player:
    def __init__(self, app, address=""):
        self.app, self.page = app, app.page
        self.slider = self.page.get_by_role("slider", name="Step", exact=True)
        self.status = self.page.locator(".slopewise-status")
        self.theta = self.page.locator(".slopewise-coefficients")
        self.verdict = self.page.locator(".slopewise-verdict")
        if address is not None:
            app.open(f"/descent?{address}")
        self.wait()

    def wait(self):
        self.app.settle()
        expect(self.page.locator(".slopewise-player")).to_have_attribute("aria-busy", "false")
        self.come_to_rest()

    def come_to_rest(self):
        """Wait until no mark has moved for a run of frames. Playback would move one."""
        self.page.evaluate(
            """async () => {
                const paths = () => [...document.querySelectorAll('[data-mark]')]
                    .map(mark => mark.getAttribute('d')).join();
                const start = performance.now();
                for (let still = 0, last; still < 15; ) {
                    await new Promise(requestAnimationFrame);
                    if (performance.now() - start > 60000) throw new Error('still moving');
                    const now = paths();
                    [still, last] = [now === last ? still + 1 : 0, now];
                }
            }"""
        )

    @property
    def step(self):
        return int(self.slider.input_value())

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def open_tools(self):
        self.button("Views and tools").click()
        self.wait()

    def show(self, view):
        """By its name in the list of views, which is among the tools."""
        self.page.get_by_label("View", exact=True).select_option(label=view)
        self.wait()

    def go_to_end(self):
        self.slider.press("End")

    def chart(self, view):
        return self.page.locator(f"[data-view={view}] .slopewise-chart")

    def marks(self, view, name):
        return self.chart(view).locator(f"[data-mark={name}]")

    def head(self, view):
        """Where the first run's marker is on the screen."""
        return middle(self.marks(view, "head").last)

    def drag(self, view, start, end, while_playing=False):
        """Between two places, given as shares of the chart."""
        self.page.mouse.move(*self.place(view, start))
        self.page.mouse.down()
        self.page.mouse.move(*self.place(view, end), steps=6)
        self.page.mouse.up()
        if not while_playing:
            self.come_to_rest()

    def reset(self, view):
        self.chart(view).hover()
        self.chart(view).get_by_label("Reset axes").click()
        self.come_to_rest()

    def zoom(self, view, factor):
        """As the wheel does, but by a fixed amount: plotly scales a notch by the frame lag."""
        self.chart(view).locator(".js-plotly-plot").evaluate(
            "(plot, by) => { plot._fullLayout.scene._scene.camera.distance *= by; }", factor
        )
        self.come_to_rest()

    def place(self, view, shares):
        box = self.chart(view).bounding_box()
        return box["x"] + shares[0] * box["width"], box["y"] + shares[1] * box["height"]

    def painted(self, view):
        """Red, green and blue by [across, down], as plotly has drawn the view under its overlay."""
        box = self.chart(view).bounding_box()
        shot = self.page.screenshot(clip=box, style=".slopewise-overlay { visibility: hidden }")
        return np.array(Image.open(io.BytesIO(shot)).convert("RGB"), dtype=int).T

    def green_spot(self, view):
        """Where the exact minimum really is on the screen."""
        box, (red, green, blue) = self.chart(view).bounding_box(), self.painted(view)
        across, down = np.nonzero((green > red + 20) & (green > blue + 4))
        assert len(across) > 20
        return np.array([box["x"] + across.mean() + 0.5, box["y"] + down.mean() + 0.5])

    def frame_rate(self, seconds=2):
        return self.page.evaluate(
            """seconds => new Promise(done => {
                let frames = 0;
                const start = performance.now();
                const count = now => {
                    if (now - start >= 1000 * seconds) return done(1000 * frames / (now - start));
                    frames += 1;
                    requestAnimationFrame(count);
                };
                requestAnimationFrame(count);
            })""",
            seconds,
        )


def middle(locator):
    box = locator.evaluate("node => node.getBoundingClientRect().toJSON()")
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def frames_of(axis):
    """The values in each frame of an axis that changes, as the player unpacks them."""
    values = axis.get("values")
    if values is None:
        counts = np.frombuffer(base64.b64decode(axis["packed"]), "<i2")
        values = axis["middle"] + axis["unit"] * counts
    return np.split(np.array(values), np.cumsum(axis["lengths"])[:-1])
