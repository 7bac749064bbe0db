"""What is special about a curve with a sine in it: its many frequencies, and its phase."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Mask
from ..lazy import cached_property
from ..steps import Tree
from .calculus import names_in, parts_of, worked_out
from .formula import CurveSpec
from .rows import CurveRows


@dataclass(frozen=True, eq=False)
class Waves:
    """The sines and cosines of a curve over these rows. `values` have a row for each start."""

    curve: CurveSpec
    rows: CurveRows

    @cached_property
    def angles(self) -> list[Tree]:
        """What the sines and cosines are taken of, where that has a parameter and a column."""
        waves = (each for each in parts_of(self.curve.tree) if each.kind == "call")
        angles = (each.parts[0] for each in waves if each.text in ("sin", "cos"))
        wanted = ({*self.curve.names}, {name for name, _ in self.curve.columns})
        return [each for each in angles if all(names & {*names_in(each)} for names in wanted)]

    def are_too_quick(self, values: Floats) -> Mask:
        """Return which starts turn by over π from row to row, and so mimic a slower wave.

        That is Nyquist's limit. Rows that are unevenly spaced are judged by their closer pairs.
        """
        turned = [self._turned(angle, values) for angle in self.angles]
        return np.asarray(np.greater(turned, np.pi * self._n_gaps * 1.001).any(axis=0))

    def set_frequencies(self, values: Floats, random: np.random.Generator) -> None:
        """Give each wave a number of turns that the rows suggest, or any that they could show."""
        for angle in self.angles:
            turned = self._turned(angle, values)
            for at, name in enumerate(self.curve.names):
                doubled = values * np.where(np.arange(values.shape[1]) == at, 2, 1)
                powers = np.log2(self._turned(angle, doubled) / turned)
                power = np.median(np.nan_to_num(powers, nan=0, posinf=0, neginf=0))
                if name in names_in(angle) and abs(power) > 0.4:  # 1 for ω, and −1 for a period
                    wanted = 2 * np.pi * self._draw_turns(len(values), random)
                    values[:, at] *= (wanted / turned) ** (1 / power)
                    break

    def phases(self, values: Floats) -> Iterator[tuple[int, float]]:
        """Yield the place of each parameter that only shifts a wave, and its shift for one turn."""
        known = self.curve.known(self._few.inputs, values)
        uses = [each.text for each in parts_of(self.curve.tree) if not each.parts]
        for angle in self.angles:
            for name, slope in worked_out(angle, known, self.curve.names).slopes.items():
                if uses.count(name) == 1 and np.ptp(slope) == 0 and np.max(np.abs(slope)) > 0:
                    yield self.curve.names.index(name), 2 * np.pi / float(np.max(np.abs(slope)))

    def _turned(self, angle: Tree, values: Floats) -> Floats:
        angles = worked_out(angle, self.curve.known(self._few.inputs, values)).value
        return np.asarray(np.ptp(angles, axis=-1))

    def _draw_turns(self, count: int, random: np.random.Generator) -> Floats:
        suggested = random.choice(len(self._spectrum), count, p=self._spectrum)
        anywhere = self._n_gaps / 2 * random.random(count) ** random.choice([1, 3], count)
        suggested = np.abs(suggested + random.uniform(-0.7, 0.7, count))
        return np.where(random.random(count) < 0.5, suggested, anywhere)

    @cached_property
    def _few(self) -> CurveRows:
        return self.rows.sample(20)

    @cached_property
    def _x(self) -> Floats:
        names = names_in(self.angles[0])
        return next(self.rows.inputs[each] for name, each in self.curve.columns if name in names)

    @cached_property
    def _n_gaps(self) -> float:
        gaps = np.diff(np.unique(self._x)) if self.angles else np.empty(0)
        return float(np.sum(gaps) / np.quantile(gaps, 0.1)) if len(gaps) else 1.0

    @cached_property
    def _spectrum(self) -> Floats:
        """The share of y's variance at 0, 1, 2… turns over the rows: its periodogram."""
        x, order = self._x, np.argsort(self._x)
        even = np.interp(np.linspace(x.min(), x.max(), len(x)), x[order], self.rows.y[order])
        power = np.abs(np.fft.rfft((even - even.mean()) / (np.ptp(even) or 1))) ** 2 + 1e-300
        return np.asarray(power / power.sum())
