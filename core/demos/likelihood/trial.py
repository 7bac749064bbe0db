"""The argument from Gaussian errors to least squares, at any θ and σ."""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Indices
from ...design import Design, Inputs, row_blocks
from ...lazy import cached_property
from ...models import Fit
from ...solvers import CONVENTIONS

_LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2


def log_density(misses: Floats, sigma: float) -> Floats:
    """Return the log of the density of N(0, σ²) at each miss."""
    return -math.log(sigma) - _LOG_ROOT_TWO_PI - (misses / sigma) ** 2 / 2


def density(misses: Floats, sigma: float) -> Floats:
    return np.exp(log_density(misses, sigma))


def usual_sigma(fit: Fit) -> float:
    """Return σ̂ = √(RSS/m), or a quarter of y's SD if the fit is exact and so has no bell."""
    summary = fit.summary
    return math.sqrt(summary.tss / summary.n_used) / 4 if fit.design.is_exact else summary.sigma_ml


@dataclass(frozen=True, eq=False)
class Trial:
    """A θ and a σ to try, measured from the best ones so that any data has the same range.

    Coefficient `term` is moved, and the others follow as well as they can. The move is scaled
    so that RSS = the least RSS × (1 + nudge²), and σ = `stretch` × σ̂. No row is visited.
    """

    fit: Fit
    term: int
    nudge: float = 0.0
    stretch: float = 1.0
    loss: str = "RSS/2m"

    @property
    def sigma(self) -> float:
        return self.stretch * usual_sigma(self.fit)

    @property
    def theta(self) -> Floats:
        return self.fit.estimates + self.fit.design.conversion.matrix @ self._move

    @property
    def excess_rss(self) -> float:
        return self._distance**2

    @property
    def rss(self) -> float:
        return self.fit.summary.rss + self.excess_rss

    @property
    def cost(self) -> float:
        return self.scale * self.rss / (2 * self.fit.design.n_cases)

    @property
    def scale(self) -> float:
        """J as a multiple of RSS / 2m."""
        return CONVENTIONS[self.loss](self.fit.design.n_cases)

    @property
    def constant(self) -> float:
        """−m log(σ√2π): the part of log L with no θ in it."""
        return -self.fit.design.n_cases * (math.log(self.sigma) + _LOG_ROOT_TWO_PI)

    @property
    def misfit(self) -> float:
        """The part of −log L that depends on θ: RSS / 2σ²."""
        return self.rss / self.sigma / self.sigma / 2

    @property
    def log_likelihood(self) -> float:
        return self.constant - self.misfit

    @property
    def shortfall(self) -> float:
        """How far log L is below its peak for this σ: the excess RSS over 2σ²."""
        return (self._distance / self.sigma) ** 2 / 2

    @property
    def gradient(self) -> Floats:
        """The gradient ∇J = Xᵀ(Xθ − y)/m, which is zero along the coefficients at their best."""
        design = self.fit.design
        gradient = np.zeros(design.n_terms)
        gradient[self.term] = self._distance / design.n_cases / math.hypot(*self._sensitivity)
        return gradient

    def hypothesis(self, inputs: Inputs, n_rows: int) -> Floats:
        """Return h = θᵀx at these inputs."""
        design = self.fit.design
        return design.encode(inputs, n_rows) @ (self.fit.working + self._move) + design.target_shift

    def misses(self, rows: Indices) -> Floats:
        """Return y − θᵀx in these rows."""
        some = self.fit.design.observations.take(rows)
        if self.fit.design.is_exact and not self.nudge:
            return np.zeros(len(some))
        return some.y_less_offset - self.hypothesis(some.inputs, len(some))

    @property
    def _distance(self) -> float:
        """‖X(θ − θ̂)‖, with the sign of the move."""
        return self.nudge * usual_sigma(self.fit) * math.sqrt(self.fit.design.n_cases)

    @cached_property
    def _sensitivity(self) -> Floats:
        """How the moved coefficient depends on Rβ, in which RSS is a round bowl."""
        design = self.fit.design
        return design.conversion.matrix[self.term] @ design.r_inverse

    @cached_property
    def _move(self) -> Floats:
        """The change of working coefficients that moves this term furthest for its cost in RSS."""
        direction = self._sensitivity / math.hypot(*self._sensitivity)
        return self.fit.design.r_inverse @ direction * self._distance


def as_power_of_ten(log_value: float) -> tuple[float, int]:
    """Return e^log_value as a mantissa and an exponent, as it is often too small for a float."""
    exponent, fraction = divmod(log_value / math.log(10), 1)
    return 10**fraction, int(exponent)


def rows_of_cases(design: Design, cases: Indices) -> Indices:
    """Return the row that each of these cases is in. X has a line for every case."""
    return design.observations.rows_of(cases)


def design_rows(design: Design, rows: Indices | slice) -> Floats:
    """Return these rows of X, as a textbook writes it."""
    some = design.observations.take(rows)
    with np.errstate(over="ignore"):
        return design.encoding.original_matrix(some.inputs, len(some))


def normal_equation(design: Design, terms: Indices) -> tuple[Floats, Floats]:
    """Return XᵀX and Xᵀy for these terms, summed as by hand so that whole numbers stay whole."""
    xtx, xty = np.zeros((len(terms), len(terms))), np.zeros(len(terms))
    for rows in row_blocks(len(design.observations), design.n_terms):
        x, block = design_rows(design, rows)[:, terms], design.observations.take(rows)
        with np.errstate(over="ignore", invalid="ignore"):
            counted = x.T if block.shares is None else x.T * block.shares
            xtx += counted @ x
            xty += counted @ block.y_less_offset
    return xtx, xty


def baseline(design: Design) -> float:
    """Return what TSS is measured from: ȳ, or zero when there is no intercept."""
    rows = design.observations
    return float(np.average(rows.y_less_offset, weights=rows.shares)) if rows.spec.intercept else 0
