"""Everyone draws a sample: one world, and a slope and an interval for each student."""

import zlib
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from ..arrays import Floats
from ..demos import SLOPE, Experiment, fit_lines
from ..errors import InputError
from ..lazy import cached_property
from ..models import critical_value, padded
from ..wording import decimals
from .activity import Activity, Answer, Answers, Screen, expect
from .sketch import Sketch

MOST_ROWS = 100


@dataclass(frozen=True)
class DrawASample(Activity):
    """A student's sample depends only on the seed and on who they are, so there is no redraw."""

    rows: int = 12
    sigma: float = 2.0
    seed: int = 0

    name = "sample"
    title = "Draw a sample"
    closes_on_reveal = False
    slope = SLOPE

    def __post_init__(self) -> None:
        if self.world.rows > MOST_ROWS or self.seed < 0:
            raise InputError(f"A sample has at most {MOST_ROWS} rows, and a seed is 0 or more.")

    @cached_property
    def world(self) -> Experiment:
        return Experiment(self.rows, self.sigma)

    @property
    def slope_sd(self) -> float:
        """σ / √Σ(x − x̄)², which is how much theory says that the slopes vary."""
        return self.sigma / float(np.linalg.norm(self.world.x - self.world.x.mean()))

    def density(self, slopes: Floats) -> Floats:
        return scipy.stats.norm.pdf(slopes, SLOPE, self.slope_sd)

    def sample_of(self, student: str) -> Floats:
        random = np.random.default_rng([self.seed, zlib.crc32(student.encode())])
        return random.normal(self.world.truth(self.world.x), self.sigma)

    def read(self, sent: list[object]) -> Answer:
        expect(sent, 0)
        return ()

    def made_up(self, random: np.random.Generator) -> Answer:
        return ()

    def table(self, answers: Answers) -> pd.DataFrame:
        lines = fit_lines(
            self.world.x, np.reshape([*map(self.sample_of, answers)], (-1, self.rows))
        )
        margins = critical_value(0.95, lines.df) * lines.sigma / np.sqrt(lines.sxx)
        ends = {"lower": lines.slope - margins, "upper": lines.slope + margins}
        holds = 1 * (np.abs(lines.slope - SLOPE) <= margins)
        return pd.DataFrame({"slope": lines.slope, **ends, "holds the truth": holds}, [*answers])

    @cached_property
    def _sketch(self) -> Sketch:
        # About the mean alone, so that the axes give nothing of the slope away.
        middle, reach = float(np.mean(self.world.truth(self.world.x))), 3.5 * self.sigma + 3
        return Sketch("x", "y", padded(self.world.x), (middle - reach, middle + reach))

    def screen(self, answers: Answers, is_revealed: bool) -> Screen:
        ends, sketch = np.array(self._sketch.x), self._sketch
        truth = [sketch.mark("line", "truth", ends, self.world.truth(ends))] if is_revealed else []
        words = "Everyone samples the same world, whose true line is hidden."
        return {
            "words": f"The true slope is {SLOPE}: the dashed line." if is_revealed else words,
            "form": {"kind": "button", "button": "Draw my sample"},
            "sketch": sketch.plain(f"A sample of {self.rows} rows, with its line.", *truth),
        }

    def own_screen(self, student: str, answers: Answers, is_revealed: bool) -> Screen:
        slope, lower, upper, holds = self.table({student: ()}).iloc[0]
        said = (
            f"Your slope is {decimals(slope, 3)}, and your 95% interval is {decimals(lower, 3)} "
            f"to {decimals(upper, 3)}."
        )
        if is_revealed:
            said += (
                " It holds the truth."
                if holds
                else " It missed! You did nothing wrong: one in twenty does."
            )
        x, y = self.world.x, self.sample_of(student)
        line = self._sketch.mark(
            "line", "mine", x[[0, -1]], [fit_lines(x, y).at(end) for end in x[[0, -1]]]
        )
        return {"said": said, "marks": [self._sketch.mark("dots", "data", x, y), line]}
