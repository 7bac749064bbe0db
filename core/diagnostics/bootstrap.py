"""The bootstrap: refit on rows drawn with replacement, and see how far the coefficients move."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from ..arrays import Floats
from ..design import Inputs
from ..errors import InputError
from ..lazy import cached_property
from ..models import Fit
from ..progress import Progress, quietly

_FEWEST_USABLE = 20
_CELLS_AT_ONCE = 2**21
_SMALL_PRODUCT = 2**18  # BLAS keeps to one thread; on a busy machine more would wait on each other
_MOST_NEWTON_STEPS = 25
_SINGULAR = 1e-11  # beside 1, which is every eigenvalue of QᵀQ for the rows as they are


@dataclass(frozen=True, eq=False)
class Bootstrap:
    fit: Fit
    moves: Floats  # of the working coefficients, a row for each usable resample
    resamples: int

    @property
    def left_out(self) -> int:
        """Resamples whose rows could not determine every coefficient."""
        return self.resamples - len(self.moves)

    @cached_property
    def shifts(self) -> Floats:
        """`moves` in the user's units."""
        return self.moves @ self.fit.design.conversion.matrix.T

    @property
    def estimates(self) -> Floats:
        return self.fit.estimates + self.shifts

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row per term: std_error, and the middle 95% of the estimates as lower and upper."""
        lower, upper = np.quantile(self.estimates, [0.025, 0.975], axis=0)
        spreads = np.hypot.reduce(self.shifts - self.shifts.mean(axis=0), axis=0)
        columns = {"std_error": spreads / np.sqrt(len(self.moves) - 1)}
        return pd.DataFrame(columns | {"lower": lower, "upper": upper}, self.fit.coefficients.index)

    def curves(self, inputs: Inputs, n_rows: int, most: int) -> Floats:
        """The predictions of the first few refits, a row each."""
        design = self.fit.design
        working = self.fit.working + self.moves[:most]
        return design.family.mean(working @ design.encode(inputs, n_rows).T + design.target_shift)


def bootstrap(fit: Fit, resamples: int, seed: int, *, progress: Progress = quietly) -> Bootstrap:
    """A resample is a count for each row, so a batch of them is solved together."""
    design, random = fit.design, np.random.default_rng(seed)
    if design.is_exact:
        raise InputError(
            "The fit is exact, so every resample that can be fitted gives the same coefficients "
            "and there is no spread to show. Use fewer terms, or data with some noise."
        )
    assert fit.inference.hat_root is not None
    basis = design.matrix @ fit.inference.hat_root
    batch = max(_CELLS_AT_ONCE // basis.size, 1)
    moves = []
    for done in range(0, resamples, batch):
        counts = draw_counts(random, min(batch, resamples - done), design.n_cases)
        moves.append(_refits(fit, basis, counts) @ fit.inference.hat_root.T)
        progress((done + len(counts)) / resamples)
    result = Bootstrap(fit, np.concatenate(moves), resamples)
    if len(result.moves) < _FEWEST_USABLE:
        raise InputError(
            f"{result.left_out:,} of {resamples:,} resamples hold too few different rows to "
            "determine every coefficient. Use fewer terms, or more rows."
        )
    return result


def draw_counts(random: np.random.Generator, resamples: int, n_rows: int) -> Floats:
    """How often each resample draws each row."""
    drawn = random.integers(n_rows, size=(resamples, n_rows))
    drawn += n_rows * np.arange(resamples)[:, None]
    return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(float)


def _refits(fit: Fit, basis: Floats, counts: Floats) -> Floats:
    """Newton's steps from the fit itself, for each row of counts. Least squares needs one.

    Resamples that do not settle, as when their classes are separated, are left out.
    """
    family, start, y = fit.family, fit.linear_predictor, fit.design.y
    counts = fit.design.observations.weighted(counts.T, 1).T
    moves, settled = np.zeros((len(counts), basis.shape[1])), []
    for _ in range(_MOST_NEWTON_STEPS):
        linear = start + moves @ basis.T
        # Least squares takes the fit's own residuals, which a large mean has not rounded.
        misses = fit.residuals.to_numpy() if family.is_least_squares else -family.slope(y, linear)
        hessians = _grams(basis, counts * family.curvature(y, linear))
        usable = np.linalg.eigvalsh(hessians)[:, 0] > _SINGULAR
        slopes = ((counts * misses) @ basis)[usable, :, None]
        steps = np.linalg.solve(hessians[usable], slopes)[..., 0]
        moves, counts = moves[usable] + steps, counts[usable]
        is_done = family.is_least_squares | (np.abs(steps).max(axis=1) < 1e-7)
        settled.append(moves[is_done])
        moves, counts = moves[~is_done], counts[~is_done]
        if not len(moves):
            break
    return np.concatenate(settled)


def _grams(basis: Floats, weights: Floats) -> Floats:
    """QᵀWQ, with each row of `weights` as the diagonal of W.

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
    """Student's t about the estimate: the spread that the usual interval assumes."""
    row = fit.coefficients.iloc[term]
    return scipy.stats.t.pdf(values, fit.inference.df, row["estimate"], row["std_error"])
