"""Guess the line: each student drags a line through the same points."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..demos import fit_lines
from ..descent import GradientDescent, Run, descend
from ..design import Design, model_spec
from ..errors import InputError
from ..lazy import cached_property
from ..models import Model, padded
from ..solvers import as_in_course, pose
from ..wording import number, percentage
from .activity import Activity, Answer, Answers, Screen, expect, number_from
from .sketch import Sketch

MOST_POINTS = 60
HANDLES = np.array([0.1, 0.9])  # where the line is held, as shares of the x axis
_STEPS, _RATE = 40, 0.1


@dataclass(frozen=True, eq=False)
class Chase:
    """A descent from a bad start. Its `path` has a height and a slope for each step."""

    path: Floats
    losses: Floats  # as RSS
    passed_at: Floats  # for each guess, the first step with a lower loss, or ∞


@dataclass(frozen=True)
class GuessTheLine(Activity):
    """An answer is the line's height at each handle, as a share of the y axis."""

    x_name: str
    y_name: str
    x: tuple[float, ...]
    y: tuple[float, ...]

    name = "guess"
    title = "Guess the line"

    def __post_init__(self) -> None:
        is_usable = (
            3 <= len(self.x) == len(self.y) <= MOST_POINTS and np.isfinite([self.x, self.y]).all()
        )
        if not (is_usable and np.ptp(self.x) and np.ptp(self.y)):
            raise InputError("To guess a line takes three points or more, which differ in x and y.")

    @classmethod
    def on(cls, design: Design) -> "GuessTheLine":
        """Return the game on some rows of a model's target and its first feature of numbers."""
        rows = design.points.sample(MOST_POINTS)
        if not rows.numeric or rows.spec.family.has_classes:
            raise InputError("To guess a line, choose a target and a feature that hold numbers.")
        x = rows.numeric[0]
        return cls(
            x.label, rows.target.mean_label, (*rows.inputs[x.name].tolist(),), (*rows.y.tolist(),)
        )

    @cached_property
    def sketch(self) -> Sketch:
        return Sketch(self.x_name, self.y_name, padded(self.x, 0.08), padded(self.y, 0.25))

    @property
    def pivot(self) -> float:
        """The mean of x. A line is known by its height there and its slope."""
        return float(np.mean(self.x))

    @cached_property
    def best(self) -> Floats:
        line = fit_lines(np.array(self.x), np.array(self.y))
        return np.array([line.y_mean, line.slope])

    def lines(self, answers: Answers) -> Floats:
        """Return a row for each answer: its height at the pivot, and its slope."""
        x = np.interp(HANDLES, [0, 1], self.sketch.x)
        left, right = np.interp(np.reshape([*answers.values()], (-1, 2)), [0, 1], self.sketch.y).T
        slopes = (right - left) / (x[1] - x[0])
        return np.column_stack([left + slopes * (self.pivot - x[0]), slopes])

    def heights(self, lines: Floats, x: Floats) -> Floats:
        return lines[..., :1] + lines[..., 1:] * (x - self.pivot)

    def rss(self, lines: Floats) -> Floats:
        return np.sum((np.array(self.y) - self.heights(lines, np.array(self.x))) ** 2, axis=-1)

    def window(self, answers: Answers) -> Floats:
        """Return how far a picture of the loss goes either side of the best height and slope."""
        usual = 0.4 * np.std(self.y) * np.array([1, 1 / np.std(self.x)])
        return 1.25 * np.vstack([usual, np.abs(self.lines(answers) - self.best)]).max(axis=0)

    def chase(self, answers: Answers) -> Chase:
        """Return gradient descent from a corner of the window, which is worse than every guess."""
        design = Model(model_spec("y", ["x"])).design(pd.DataFrame({"x": self.x, "y": self.y}))
        problem = pose(design, as_in_course(design, True), "RSS/2m")
        per_unit = np.array([1, np.std(self.x)])  # a standardised slope is for one SD of x
        start = (self.best + 0.9 * self.window(answers) * [1, -1]) * per_unit
        path = (
            descend(problem, Run(GradientDescent(_RATE), _STEPS, in_full=True), start).path
            / per_unit
        )
        is_below = self.rss(path) < self.rss(self.lines(answers))[:, None]
        return Chase(
            path, self.rss(path), np.where(is_below.any(axis=1), is_below.argmax(axis=1), np.inf)
        )

    def read(self, sent: list[object]) -> Answer:
        return tuple(number_from(each, "An end of the line", 0, 1) for each in expect(sent, 2))

    def made_up(self, random: np.random.Generator) -> Answer:
        ends = self.heights(self.best, np.interp(HANDLES, [0, 1], self.sketch.x))
        shares = np.interp(ends, self.sketch.y, [0, 1]) + random.normal(0, 0.07, 2)
        return tuple(np.clip(shares, 0, 1).round(3).tolist())

    def table(self, answers: Answers) -> pd.DataFrame:
        lines = self.lines(answers)
        intercepts = self.heights(lines, np.zeros(1))[:, 0]
        return pd.DataFrame(
            {"intercept": intercepts, "slope": lines[:, 1], "RSS": self.rss(lines)}, [*answers]
        )

    def screen(self, answers: Answers, is_revealed: bool) -> Screen:
        sketch, ends = self.sketch, np.array(self.sketch.x)
        marks = [sketch.mark("dots", "data", self.x, self.y)]
        summary = f"{len(self.x)} points of {self.y_name} against {self.x_name}."
        if is_revealed:
            marks.append(sketch.mark("line", "truth", ends, self.heights(self.best, ends)))
            return {
                "words": "The dashed line has the least squared misses.",
                "sketch": sketch.plain(summary, *marks),
            }
        # For someone who cannot see the points, each end has the heights of the nearest ones.
        thirds = np.array_split(np.array(self.y)[np.argsort(self.x)], 3)
        summary += " From left to right, they lie around {}, {} and {}.".format(
            *(number(each.mean(), 3) for each in thirds)
        )
        stops = [number(each, 4) for each in np.linspace(*sketch.y, 201)]
        return {
            "words": "Drag each end, until the line fits the points as well as you can make it.",
            "form": {
                "kind": "line",
                "handles": HANDLES.tolist(),
                "stops": stops,
                "button": "Send my line",
            },
            "sketch": sketch.plain(summary, *marks),
        }

    def own_screen(self, student: str, answers: Answers, is_revealed: bool) -> Screen:
        if not is_revealed:
            return {"said": "Your line is in. You can move it and send it again."}
        (mine,), ends = self.lines({student: answers[student]}), np.array(self.sketch.x)
        rss, least = float(self.rss(mine)), float(self.rss(self.best))
        place = 1 + int(np.sum(self.rss(self.lines(answers)) < rss * (1 - 1e-12)))
        above = f", {percentage(rss / least - 1, 2)} above the least" if least > 1e-9 * rss else ""
        said = (
            f"Your squared misses add up to {number(rss)}{above}. That is place {place} of "
            f"{len(answers)}."
        )
        return {
            "said": said,
            "marks": [self.sketch.mark("line", "mine", ends, self.heights(mine, ends))],
        }
