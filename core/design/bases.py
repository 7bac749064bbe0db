"""The forms that a numeric feature can take. A new one is a class and a line in BASES."""

from dataclasses import dataclass, fields
from typing import ClassVar

import numpy as np
import scipy
from scipy.special import expit

from ..arrays import Floats, Mask
from ..controls import setting
from ..errors import InputError
from ..wording import number, raised


@dataclass(frozen=True)
class Curve:
    """One function of a feature. The model takes its powers from 1 to `degree`."""

    label: str
    degree: int = 1


@dataclass(frozen=True)
class Basis:
    """The feature as it is. Subclasses turn it into one or more curves."""

    name: ClassVar[str] = "linear"
    title: ClassVar[str] = "As it is"
    flexibility: ClassVar[str | None] = None  # the setting that makes it bend more
    needs: ClassVar[str] = ""  # what `unsuitable` asks of the values

    def __post_init__(self) -> None:
        for option in fields(self):
            value, (lowest, highest) = getattr(self, option.name), option.metadata["range"]
            whole = isinstance(option.default, int)
            kind = (int, np.integer) if whole else (int, float, np.number)
            if not (isinstance(value, kind) and lowest <= value <= highest):
                noun = "whole number" if whole else "number"
                raise InputError(
                    f"{option.metadata['title']} must be a {noun} from "
                    f"{number(lowest)} to {number(highest)}, not {value!r}."
                )

    def curves(self, column: str) -> list[Curve]:
        return [Curve(column)]

    def learn(self, x: Floats) -> Floats:
        """Return the knots that `evaluate` needs, placed from the training values."""
        return np.empty(0)

    def evaluate(self, x: Floats, knots: Floats) -> list[Floats]:
        return [x]

    def python(self, x: str, knots: Floats) -> list[str]:
        """Return `evaluate` as source code, for the exported script. `x` is a variable's name."""
        return [x]

    def unsuitable(self, x: Floats) -> Mask | None:
        """Return which values this form cannot take, or None if it takes any."""
        return None


@dataclass(frozen=True)
class Log(Basis):
    name = "log"
    title = "Logarithm"
    needs = "a logarithm needs values above zero"

    def curves(self, column: str) -> list[Curve]:
        return [Curve(f"log({column})")]

    def evaluate(self, x: Floats, knots: Floats) -> list[Floats]:
        return [np.log(x)]

    def python(self, x: str, knots: Floats) -> list[str]:
        return [f"np.log({x})"]

    def unsuitable(self, x: Floats) -> Mask:
        return x <= 0


@dataclass(frozen=True)
class SquareRoot(Basis):
    name = "sqrt"
    title = "Square root"
    needs = "a square root needs values of zero or more"

    def curves(self, column: str) -> list[Curve]:
        return [Curve(f"√({column})")]

    def evaluate(self, x: Floats, knots: Floats) -> list[Floats]:
        return [np.sqrt(x)]

    def python(self, x: str, knots: Floats) -> list[str]:
        return [f"np.sqrt({x})"]

    def unsuitable(self, x: Floats) -> Mask:
        return x < 0


@dataclass(frozen=True)
class Power(Basis):
    """xᵏ alone, without the lower powers."""

    name = "power"
    title = "One power"
    needs = "this power has no real, finite value there"
    exponent: float = setting(2.0, "Exponent", -20, 20)

    def curves(self, column: str) -> list[Curve]:
        return [Curve(raised(column, self.exponent))]

    def evaluate(self, x: Floats, knots: Floats) -> list[Floats]:
        return [x**self.exponent]

    def python(self, x: str, knots: Floats) -> list[str]:
        return [f"{x} ** {float(self.exponent)}"]

    def unsuitable(self, x: Floats) -> Mask:
        with np.errstate(all="ignore"):
            return ~np.isfinite(x**self.exponent)


@dataclass(frozen=True)
class Polynomial(Basis):
    """x, x², … up to the degree."""

    name = "polynomial"
    title = "Polynomial"
    flexibility = "degree"
    degree: int = setting(2, "Degree", 1, 30)

    def curves(self, column: str) -> list[Curve]:
        return [Curve(column, self.degree)]


@dataclass(frozen=True)
class Gaussian(Basis):
    """exp(−(x − μ)² / 2s²), with the centres μ evenly spread and s their spacing."""

    name = "gaussian"
    title = "Gaussian bumps"
    flexibility = "count"
    count: int = setting(5, "Functions", 1, 100)

    def curves(self, column: str) -> list[Curve]:
        return _numbered("bump", self.count, column)

    def learn(self, x: Floats) -> Floats:
        low, high = _span(x)
        return np.linspace(low, high, self.count + 1)

    def evaluate(self, x: Floats, knots: Floats) -> list[Floats]:
        return [np.exp(-(z**2) / 2) for z in _distances_from_centres(x, knots)]

    def python(self, x: str, knots: Floats) -> list[str]:
        centres, spacing = _centres(knots)
        return [f"np.exp(-((({x} - {centre}) / {spacing}) ** 2) / 2)" for centre in centres]


@dataclass(frozen=True)
class Sigmoid(Gaussian):
    """σ((x − μ) / s), with the centres μ evenly spread and s a third of their spacing."""

    name = "sigmoid"
    title = "Sigmoid steps"

    def curves(self, column: str) -> list[Curve]:
        return _numbered("step", self.count, column)

    def evaluate(self, x: Floats, knots: Floats) -> list[Floats]:
        return [expit(3 * z) for z in _distances_from_centres(x, knots)]

    def python(self, x: str, knots: Floats) -> list[str]:
        centres, spacing = _centres(knots)
        return [f"expit(3 * ({x} - {centre}) / {spacing})" for centre in centres]


@dataclass(frozen=True)
class Spline(Basis):
    """Cubic B-splines with knots at quantiles, less the first: together they add up to 1."""

    name = "spline"
    title = "Cubic spline"
    flexibility = "count"
    count: int = setting(5, "Functions", 3, 100)

    def curves(self, column: str) -> list[Curve]:
        return _numbered("spline", self.count, column)

    def learn(self, x: Floats) -> Floats:
        shares = np.linspace(0, 1, self.count - 1)
        # Tied values would stack knots and break the curve there, so spread them out instead.
        for values in (x, np.unique(x), _span(x)):
            knots = np.quantile(values, shares) if len(values) else shares
            if np.all(np.diff(knots) > 0):
                break
        return np.pad(knots, 3, mode="edge")

    def evaluate(self, x: Floats, knots: Floats) -> list[Floats]:
        return list(scipy.interpolate.BSpline(knots, np.eye(self.count + 1)[:, 1:], 3)(x).T)

    def python(self, x: str, knots: Floats) -> list[str]:
        splines = f"BSpline({knots.tolist()}, np.eye({self.count + 1}), 3)({x})"
        return [f"{splines}[:, {index + 1}]" for index in range(self.count)]


@dataclass(frozen=True)
class Fourier(Basis):
    """sin and cos of 2πkx / period for k = 1, 2, …, on top of a polynomial trend."""

    name = "fourier"
    title = "Fourier cycle"
    flexibility = "harmonics"
    harmonics: int = setting(2, "Harmonics", 1, 50)
    period: float = setting(1.0, "Period", 1e-100, 1e100)
    trend: int = setting(0, "Trend degree", 0, 10)

    def curves(self, column: str) -> list[Curve]:
        turns = column if self.period == 1 else f"{column}/{number(self.period, 6)}"
        waves = [
            Curve(f"{wave}({2 * k}π·{turns})")
            for k in range(1, self.harmonics + 1)
            for wave in ("sin", "cos")
        ]
        return [Curve(column, self.trend), *waves] if self.trend else waves

    def evaluate(self, x: Floats, knots: Floats) -> list[Floats]:
        turns = np.mod(x, self.period) / self.period
        waves = [
            wave(2 * np.pi * k * turns)
            for k in range(1, self.harmonics + 1)
            for wave in (np.sin, np.cos)
        ]
        # sin(π) comes out as 1e-16, and scaling would blow a column of those up into a term.
        waves = [np.where(np.abs(wave) < 1e-12, 0.0, wave) for wave in waves]
        return [x, *waves] if self.trend else waves

    def python(self, x: str, knots: Floats) -> list[str]:
        waves = [
            f"np.{wave}({2 * k} * np.pi * ({x} / {float(self.period)} % 1)).round(14)"
            for k in range(1, self.harmonics + 1)
            for wave in ("sin", "cos")
        ]
        return [x, *waves] if self.trend else waves


BASES: dict[str, type[Basis]] = {
    basis.name: basis
    for basis in (Basis, Log, SquareRoot, Power, Polynomial, Gaussian, Sigmoid, Spline, Fourier)
}


def _numbered(noun: str, count: int, column: str) -> list[Curve]:
    return [Curve(f"{noun} {index + 1}({column})") for index in range(count)]


def _span(x: Floats) -> Floats:
    """Return the lowest and highest value, kept apart even when there is no spread."""
    low, high = (x.min(), x.max()) if len(x) else (0.0, 1.0)
    return np.array([low, high if high > low else low + max(abs(low), 1.0)])


def _centres(edges: Floats) -> tuple[Floats, float]:
    spacing = float(edges[1] - edges[0])
    return edges[:-1] + spacing / 2, spacing


def _distances_from_centres(x: Floats, edges: Floats) -> list[Floats]:
    centres, spacing = _centres(edges)
    return [(x - centre) / spacing for centre in centres]
