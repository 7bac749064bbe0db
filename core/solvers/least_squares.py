"""Three ways to the least-squares coefficients in one go."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve

from ..arrays import Floats, inverted
from ..design import Design, row_blocks, triangle
from ..errors import InputError
from .compensated import Twofold

_EPSILON = np.finfo(float).eps
_CHEAP_CELLS = 250_000
_MOST_PRODUCTS = 20_000_000
_MOST_ROUNDS = 6
_ORDINARY_CONDITION = 100  # twenty features that are all correlated at 0.99 have 45


@dataclass(frozen=True, eq=False)
class Solution:
    working: Floats
    original: Floats
    rss: float
    steps: int = 0  # taken by an iterative solver

    @classmethod
    def at(cls, design: Design, working: Floats, steps: int = 0) -> "Solution":
        rss = design.rss(working) if design.family.is_least_squares else np.nan
        return cls(working, design.original(working), rss, steps)


def solve_qr(design: Design) -> Solution:
    """Solve Rβ = Qᵀy, and refine β where that is cheap or rounding could have cost digits."""
    working = design.least_squares
    plain = Solution(working, design.original(working), design.least_rss)
    is_dear = len(design.observations) * design.n_terms > _CHEAP_CELLS
    if design.spec.curve or (is_dear and not _has_doubtful_digits(design, plain)):
        return plain
    return _refined(design, plain)


def solve_svd(design: Design) -> Solution:
    """Solve by β = VΣ⁻¹Uᵀy."""
    left, singular_values, right = np.linalg.svd(design.r)
    return Solution.at(design, right.T @ (left.T @ design.qty / singular_values))


def solve_normal(design: Design) -> Solution:
    """Solve XᵀXθ = Xᵀy in the user's units, as on the board. It squares the condition number."""
    x = original_factor(design)
    y = design.qty + design.target_shift * design.r[:, 0]
    try:
        with np.errstate(over="raise", invalid="raise"):
            original = np.linalg.solve(x.T @ x, x.T @ y).astype(float)
            working = design.working(original)
            return Solution(working, original, design.rss(working))
    except (np.linalg.LinAlgError, FloatingPointError):
        raise InputError(
            "The normal equation fails here: XᵀX is singular once it is rounded. Use QR (Exact)."
        ) from None


def original_factor(design: Design) -> Floats:
    """Return a square matrix with the same XᵀX as the design matrix in the user's units."""
    return design.r @ design.conversion.inverse


def condition_number(factor: Floats) -> float:
    """Return κ of a factor with its columns at equal length, as units alone cost no digits."""
    scaled = factor / np.hypot.reduce(factor, axis=0, initial=0.0)
    return float(np.linalg.norm(scaled, 2) * np.linalg.norm(inverted(scaled), 2))


def covariance_factor(design: Design) -> Floats:
    """Return F with FFᵀ = (WᵀW)⁻¹: R⁻¹, corrected if nearly repeated columns have blurred R."""
    if (
        design.spec.curve
        or condition_number(design.r) < 1e3
        or len(design.observations) * design.n_terms**2 > _MOST_PRODUCTS
    ):
        return design.r_inverse
    columns = design.encoding.columns(design.observations.inputs, Twofold)
    nearly_q = Twofold(np.zeros((design.n_terms, len(design.observations))))
    for column, weights in zip(columns, design.r_inverse, strict=True):
        nearly_q += column * Twofold(weights[:, None])
    return design.r_inverse @ inverted(triangle(design.observations.pooled(nearly_q.high.T)))


def _has_doubtful_digits(design: Design, solution: Solution) -> bool:
    """Whether rounding, magnified by the change to the user's units, can reach the 12th digit."""
    condition, conversion = condition_number(design.r), design.conversion.matrix
    wobble = np.linalg.norm(design.r, axis=0) @ np.abs(solution.working)
    wobble += np.sqrt(solution.rss) * condition
    errors = _EPSILON * wobble * (np.abs(conversion) @ np.linalg.norm(design.r_inverse, axis=1))
    sizes = np.abs(solution.original)
    # Multiplying powers and products out costs digits, so they are allowed less.
    if condition < (10 if design.encoding.has_products else _ORDINARY_CONDITION):
        # Here a coefficient is doubtful only by being near zero, where more digits say nothing.
        noise = np.hypot.reduce(conversion @ design.r_inverse, axis=1, initial=0.0)
        sizes = np.maximum(sizes, np.sqrt(solution.rss) * noise)
    return bool(np.any(errors > 1e-12 * sizes))


def _refined(design: Design, solution: Solution) -> Solution:
    """Correct β by (RᵀR)⁻¹Wᵀ(y − Wβ), with that residual and product kept to 32 digits."""
    working, original = Twofold(solution.working, np.zeros(design.n_terms)), solution.original
    for _ in range(_MOST_ROUNDS):
        gradient, rss = _residual_products(design, working)
        correction = cho_solve((design.r, False), gradient)
        working += Twofold(correction)
        before, original = original, design.original(working.high, working.low)
        if np.allclose(original, before, rtol=1e-14, atol=0):
            break
    if design.is_exact:
        # What is left of a coefficient that is truly zero is 30 digits below its ingredients.
        gross = np.abs(design.conversion.matrix).sum(axis=1) * np.abs(working.high).max()
        return Solution(working.high, np.where(np.abs(original) < 1e-29 * gross, 0.0, original), 0)
    return Solution(working.high, original, rss - float(correction @ gradient))


def _residual_products(design: Design, working: Twofold) -> tuple[Floats, float]:
    """Return Wᵀr and rᵀr, for the residuals r at these working coefficients."""
    products = [Twofold(0.0)] * design.n_terms
    rss = 0.0
    for rows in row_blocks(len(design.observations), 8 * design.n_terms):
        block = design.observations.take(rows)
        columns = design.encoding.columns(block.inputs, Twofold)
        residual = Twofold(block.y) - design.target_shift
        if block.offset is not None:
            residual += Twofold(-block.offset)
        for column, high, low in zip(columns, working.high, working.low, strict=True):
            residual += column * Twofold(-high, -low)
        pull = residual if block.shares is None else residual * Twofold(block.shares)
        products = [
            so_far + (pull * column).total()
            for so_far, column in zip(products, columns, strict=True)
        ]
        rss += float(pull.high @ residual.high)
    return np.array([product.high for product in products]), rss
