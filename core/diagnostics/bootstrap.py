"""The bootstrap: refit on rows drawn with replacement, and see how far the coefficients move."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
import scipy

from ..arrays import Floats
from ..curves import NoCurve
from ..design import Inputs, Observations, reduce_rows
from ..errors import InputError
from ..lazy import cached_property
from ..models import Fit
from ..progress import Progress, quietly
from ..validation import Blocks, blocks_of, resting_on_one, tallies

_FEWEST_USABLE = 20
_CELLS_AT_ONCE = 2**21
_SMALL_PRODUCT = 2**18  # BLAS keeps to one thread; on a busy machine more would wait on each other
_SLIGHT_LEVERAGE, _FEW_TERMS = 0.01, 20  # with fewer terms, forming QᵀWQ is as quick
_MOST_ROUNDS, _SETTLED = 30, 1e-7
_SINGULAR = 1e-11  # beside 1, which is every eigenvalue of QᵀQ for the rows as they are


@dataclass(frozen=True, eq=False)
class Bootstrap:
    fit: Fit
    moves: Floats  # of the working coefficients, a row for each usable resample
    resamples: int
    blocks: Sequence[Blocks] = ()  # if rows are drawn together

    @property
    def left_out(self) -> int:
        """The number of resamples whose rows could not determine every coefficient."""
        return self.resamples - len(self.moves)

    @property
    def widening(self) -> float:
        """What the interval is stretched by, to make up for having few groups or blocks."""
        return max((each.widening for each in self.blocks), default=1.0)

    @cached_property
    def shifts(self) -> Floats:
        """The same `moves`, in the user's units."""
        design = self.fit.design
        return self.moves @ design.for_each_class(design.conversion.matrix).T

    @property
    def estimates(self) -> Floats:
        return self.fit.estimates + self.shifts

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row per term: std_error, and the estimates' middle 95%, widened, as lower and upper.

        They are NaN for a coefficient that rests on one group.
        """
        widened = self.fit.estimates + self.widening * self.shifts
        lower, upper = np.quantile(widened, [0.025, 0.975], axis=0)
        spreads = np.hypot.reduce(self.shifts - self.shifts.mean(axis=0), axis=0)
        columns = {"std_error": spreads / np.sqrt(len(self.moves) - 1)}
        columns |= {"lower": lower, "upper": upper}
        table = pd.DataFrame(columns, self.fit.coefficients.index)
        for units in (each.units for each in self.blocks if each.units.kind == "groups"):
            table.loc[resting_on_one(self.fit.design, units)] = np.nan
        return table

    def curves(self, inputs: Inputs, n_rows: int, most: int) -> Floats:
        """Return the predictions of the first few refits, a row each, with no offset."""
        design = self.fit.design
        x, refits = design.encode(inputs, n_rows), self.fit.working + self.moves[:most]
        linear = np.array([design.heights(working, inputs, x) for working in refits])
        return design.family.mean(linear + design.target_shift)


def bootstrap(fit: Fit, resamples: int, seed: int, *, progress: Progress = quietly) -> Bootstrap:
    """Return the refits of the model to resamples, each of which is a new count for every row."""
    design, random = fit.design, np.random.default_rng(seed)
    if design.is_exact:
        raise InputError(
            "The fit is exact, so every resample that can be fitted gives the same coefficients "
            "and there is no spread to show. Use fewer terms, or data with some noise."
        )
    rows, blocks, moves = design.observations, blocks_of(fit), []
    refit, batch = _way_to_refit(fit, bool(blocks))
    for done in range(0, resamples, batch):
        counts = draw_counts(random, min(batch, resamples - done), rows, blocks)
        moves.append(refit(counts))
        progress((done + len(counts)) / resamples)
    result = Bootstrap(fit, np.concatenate(moves), resamples, blocks)
    if len(result.moves) < _FEWEST_USABLE:
        raise InputError(
            f"{result.left_out:,} of {resamples:,} resamples hold too few different rows to "
            "determine every coefficient. Use fewer terms, or more rows."
        )
    return result


def _way_to_refit(fit: Fit, has_blocks: bool) -> tuple[Callable[[Floats], Floats], int]:
    """Return the quickest function from counts to moves, and how many resamples to give it."""
    design, rows = fit.design, fit.design.observations
    if design.spec.curve:
        return partial(_curve_moves, fit), 1
    if not (fit.family.is_least_squares and fit.inference.is_plain):
        return partial(_moves, fit), 1
    basis = design.matrix @ design.r_inverse
    is_wide = design.n_terms > _FEW_TERMS and not has_blocks and rows.counts is None
    if is_wide and design.leverages.max() < _SLIGHT_LEVERAGE:
        return partial(_iterated_moves, fit, basis), max(2 * _CELLS_AT_ONCE // len(rows), 1)
    return partial(_least_squares_moves, fit, basis), max(_CELLS_AT_ONCE // basis.size, 1)


def draw_counts(
    random: np.random.Generator, resamples: int, rows: Observations, blocks: Sequence[Blocks] = ()
) -> Floats:
    """Return how often each resample draws each row, when it draws as many as there are.

    With two groupings, a row comes as often as its firm is drawn times as often as its year is.
    """
    if blocks:
        drawn = np.prod([each.draw(random, resamples) for each in blocks], axis=0)
        return drawn if rows.counts is None else drawn * rows.counts
    if rows.counts is not None:
        return random.multinomial(rows.n_cases, rows.counts / rows.n_cases, resamples).astype(float)
    return tallies(random.integers(len(rows), size=(resamples, len(rows))))


def _moves(fit: Fit, counts: Floats) -> Floats:
    """Return how far the working coefficients move under each row of counts that settles them.

    A resample keeps the fit's own columns, since with other knots a coefficient would mean
    something else.
    """
    design, moves = fit.design, []
    for each in counts[counts.any(axis=1)]:
        rows = design.observations.with_counts(each)
        factor = reduce_rows(design.encoding, rows, design.target_shift)
        solved = fit.model.solve(replace(design, observations=rows, factor=factor))
        if solved and len(solved[1]) == design.n_coefficients:
            moves.append(solved[1] - fit.working)
    return np.reshape(moves, (-1, design.n_coefficients))


def _curve_moves(fit: Fit, counts: Floats) -> Floats:
    """Return the same as `_moves` for a curve, whose refits each have their own columns."""
    design, moves = fit.design, []
    for each in counts[counts.any(axis=1)]:
        with suppress(NoCurve):
            refit = fit.model.design(design.observations.with_counts(each))
            moves.append(design.working(refit.original(refit.least_squares)) - fit.working)
    return np.reshape(moves, (-1, design.n_coefficients))


def _least_squares_moves(fit: Fit, basis: Floats, counts: Floats) -> Floats:
    """Return the same as `_moves`, many times sooner, by fitting the residuals of all at once."""
    design = fit.design
    shares = design.observations.weighted(counts.T, 1).T
    grams = _grams(basis, shares)
    usable = np.linalg.eigvalsh(grams)[:, 0] > _SINGULAR
    pulls = ((shares * fit.residuals.to_numpy()) @ basis)[usable, :, None]
    return np.linalg.solve(grams[usable], pulls)[..., 0] @ design.r_inverse.T


def _iterated_moves(fit: Fit, basis: Floats, counts: Floats) -> Floats:
    """Return the same with no QᵀWQ formed, by fitting what is left of the residuals a few times.

    If no row has much leverage, QᵀWQ is close to I, and each round gains a digit or more.
    """
    shares = fit.design.observations.weighted(counts.T, 1).T
    pulls = step = (shares * fit.residuals.to_numpy()) @ basis
    moves = pulls.copy()
    for _ in range(_MOST_ROUNDS):
        heights = step @ basis.T
        step = step - np.multiply(heights, shares, out=heights) @ basis
        moves += step
        if np.abs(step).max() <= _SETTLED * np.abs(pulls).max():
            return moves @ fit.design.r_inverse.T
    return _least_squares_moves(fit, basis, counts)


def _grams(basis: Floats, weights: Floats) -> Floats:
    """Return QᵀWQ, with each row of `weights` as the diagonal of W.

    Q's columns are orthonormal, so these normal equations lose no digits to the data's scales.
    """
    width = basis.shape[1]
    products = np.zeros((len(weights), width, width))
    height = max(_SMALL_PRODUCT // width**2, 512)
    for start in range(0, len(basis), height):
        block = slice(start, start + height)
        products += (basis[block].T * weights[:, None, block]) @ basis[block]
    return products


def formula_density(fit: Fit, term: int, values: Floats) -> Floats:
    """Return the density that the usual interval assumes: Student's t about the estimate."""
    row = fit.coefficients.iloc[term]
    df = fit.degrees_of_freedom.iloc[term]
    return scipy.stats.t.pdf(values, df, row["estimate"], row["std_error"])
