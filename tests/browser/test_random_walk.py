"""A seeded walk through the app, beside a plain record of what the user has chosen.

After every step the controls, the address, the results and the downloads must agree with it.
"""

import io
import os
import random
from dataclasses import dataclass, replace
from urllib.parse import parse_qs, urlencode, urlsplit

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from core.tables.examples import examples
from tests.support.data import as_csv, mixed_frame

SEEDS = range(1, 1 + int(os.environ.get("SLOPEWISE_WALKS", "1")))
STEPS = 30
MINE = pd.DataFrame({"a": mixed_frame()["a"], "y": np.exp(mixed_frame()["y"] / 50)})
DATA = {"mine.csv": MINE} | {
    name: pd.read_csv(example.path)[[*example.features, example.target]]
    for name, example in examples().items()
    if name in ("engel", "nile")
}
PAGES = {"Data": None, "Fit": None, "Residuals": None, "Bayes": "More models"}
LESSON = b"""
title = "Mine"
[[steps]]
link = "/fit?example=engel&degree=2"
ask = "?"
then = "/residuals?example=nile&log_target=true"
answer = "!"
"""


@dataclass(frozen=True)
class Model:
    data: str
    degree: int = 1
    log_target: bool = False
    intercept: bool = True

    def exact(self):
        """The coefficients and R², by numpy."""
        x, y = DATA[self.data].to_numpy(float).T
        y, powers = np.log(y) if self.log_target else y, np.arange(self.degree + 1)
        powers, scale = powers[not self.intercept :], np.abs(x).max()
        theta, (rss,), *_ = np.linalg.lstsq((x[:, None] / scale) ** powers, y)
        return theta / scale**powers, 1 - rss / np.sum((y - y.mean() * self.intercept) ** 2)


def title_of(data):
    return examples()[data].title if data in examples() else f"↑ {data}"


class Walk:
    def __init__(self, app, seed):
        self.app, self.random = app, random.Random(seed)
        self.menu = {title_of(data): Model(data) for data in DATA}
        self.title = self.before_lesson = title_of("mine.csv")
        self.scene, self.saved, self.visited = None, None, {}
        app.open("/lessons").upload("mine.csv", as_csv(MINE)).click(
            "Open a lesson file, or build your own"
        )
        lesson = {"name": "mine.toml", "mimeType": "text/plain", "buffer": LESSON}
        app.main.locator("input[type=file]").set_input_files(lesson)
        expect(app.main).to_contain_text("Mine")
        app.settle()

    @property
    def model(self):
        return self.menu[self.title]

    def change(self, **changes):
        self.menu[self.title] = replace(self.model, **changes)

    def look_at_terms(self):
        with self.app.popover("Terms"):
            expect(self.app.field("Log of the target")).to_be_checked(checked=self.model.log_target)

    def set_degree(self):
        self.change(degree=self.random.choice([d for d in (1, 2, 3) if d != self.model.degree]))
        self.app.type("Degree", self.model.degree)

    def switch_log(self):
        with self.app.popover("Terms"):
            self.app.click("Log of the target")
        self.change(log_target=not self.model.log_target)

    def switch_intercept(self):
        self.app.model_options().click("Intercept")
        self.change(intercept=not self.model.intercept)

    def turn_page(self):
        page = self.random.choice([page for page in PAGES if page not in self.app.page.title()])
        self.app.go_to(page, PAGES[page])

    def pick_data_set(self):
        self.enter(self.random.choice([title for title in self.menu if title != self.title]))
        self.app.choose("Data set", self.title)

    def follow_link(self):
        model = Model(self.random.choice(["engel", "nile"]), self.random.randint(1, 3))
        self.app.open("/fit?" + urlencode({"example": model.data, "degree": model.degree}))
        self.enter(title_of(model.data), model)
        self.set_scene(None)

    def reload(self):
        self.app.reload()

    def go_back(self):
        earlier = "navigation.entries()[navigation.currentEntry.index - 1]?.url"
        if (address := self.app.page.evaluate(earlier)) in self.visited:
            self.app.back()
            title, model, scene = self.visited[address]
            self.enter(title, model if model.data in examples() else None)
            self.set_scene(scene)

    def take_lesson(self):
        if self.scene is None:
            self.visit("Lessons").press("Start")
            self.enter(f"{title_of('engel')} (lesson)", Model("engel", degree=2))
            self.set_scene(1)
        elif self.scene == 1 and self.random.random() < 0.7:
            self.app.press("Reveal")
            self.enter(f"{title_of('nile')} (lesson)", Model("nile", log_target=True))
            self.set_scene(2)
        else:
            self.app.press("Close" if self.scene == 1 else "Finish")
            self.title = self.before_lesson if "(lesson)" in self.title else self.title
            self.set_scene(None)

    def use_workspace(self):
        if self.saved is None:
            self.saved = self.visit("Report").download("Save workspace"), self.model
            return
        (content, model), self.saved = self.saved, None
        title = self.app.upload("work.slopewise", content).field("Data set").input_value()
        assert self.menu.get(title, model) in (model, Model(model.data)), "it overwrote newer work"
        self.enter(title, model)

    def download(self):
        saved = pd.read_csv(io.BytesIO(self.visit("Report").download("Coefficients (CSV)")))
        assert saved["estimate"].to_numpy() == pytest.approx(self.model.exact()[0], rel=1e-5)

    def visit(self, page):
        group = "Teach" if page == "Lessons" else "Use"
        return self.app if page in self.app.page.title() else self.app.go_to(page, group)

    def enter(self, title, model=None):
        if "(lesson)" in title:
            self.before_lesson = self.before_lesson if "(lesson)" in self.title else self.title
            model = model or self.menu[title]
            self.forget_lesson()
        self.title, self.menu[title] = title, model or self.menu[title]

    def set_scene(self, scene):
        self.scene = scene
        if scene is None:
            self.forget_lesson()

    def forget_lesson(self):
        self.menu = {title: model for title, model in self.menu.items() if "(lesson)" not in title}

    def check(self):
        app, model = self.app, self.model
        expect(app.field("Data set")).to_have_count(1)
        expect(app.field("Data set")).to_have_value(self.title)
        app.settle()
        expect(app.field("Degree")).to_have_value(str(model.degree))
        if not model.intercept:
            expect(app.sidebar).to_contain_text("No intercept")
        expect(app.page.locator(".st-key-lesson_bar")).to_have_count(int(bool(self.scene)))
        address = {
            name: values[0] for name, values in parse_qs(urlsplit(app.page.url).query).items()
        }
        if model.data in examples():
            flags = address.get("log_target") == "true", address.get("intercept") != "false"
            assert Model(address["example"], int(address.get("degree", 1)), *flags) == model
            assert not any(name.startswith("form.") for name in address)
        if app.page.title().startswith("Fit"):
            label = "R²" if model.intercept else "R² (uncentred)"
            expect(app.metric(label)).to_have_text(f"{model.exact()[1]:.4f}")
        self.visited[app.page.url] = self.title, model, self.scene


MOVES = [
    *(Walk.look_at_terms, Walk.set_degree, Walk.switch_log, Walk.switch_intercept, Walk.turn_page),
    *(Walk.pick_data_set, Walk.follow_link, Walk.reload, Walk.go_back, Walk.go_back),
    *(Walk.take_lesson, Walk.take_lesson, Walk.use_workspace, Walk.use_workspace, Walk.download),
]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_choice_changes_only_when_the_user_changes_it(app, seed):
    walk = Walk(app, seed)
    walk.check()
    for move in walk.random.sample(MOVES * (STEPS // len(MOVES)), STEPS):
        print(move.__name__, "from", walk.title, walk.model, app.page.url)
        move(walk)
        walk.check()
    for title in list(walk.menu):
        if title != walk.title:
            app.choose("Data set", title)
            walk.enter(title)
        walk.check()
