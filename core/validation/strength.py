"""Choosing the strength of a penalty by cross-validation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design import Design, refuse_constant_target
from ..errors import InputError
from ..models import missing_classes
from ..progress import Progress, quietly
from ..solvers import (
    StandardTerms,
    curvatures_of,
    is_separated,
    loss_over,
    refuse_unoffered_penalty,
)
from .folds import Fold, deal_for_refits, each_fold
from .splits import NEVER, Split, usual_split
from .units import PIECES, SamplingUnits


@dataclass(frozen=True, eq=False)
class Tuning:
    strengths: Floats  # falling
    errors: Floats  # mean squared error, or log-loss, of the held-out rows
    std_errors: Floats  # from the spread between folds
    unpredictable: pd.Index  # the held-out rows that are not in the errors

    @property
    def best(self) -> float:
        return float(self.strengths[np.argmin(self.errors)])

    @property
    def ceiling(self) -> float:
        """The lowest error plus its standard error."""
        lowest = np.argmin(self.errors)
        return float(self.errors[lowest] + self.std_errors[lowest])

    @property
    def cautious(self) -> float:
        """The one-standard-error choice: the strongest penalty that is about as good."""
        return float(self.strengths[self.errors <= self.ceiling].max())


@dataclass(frozen=True)
class Choice:
    strength: float
    ground: Literal["minimum", "strongest", "weakest", "separated", "too few", "no terms"]
    method: str  # of validation


def choose_strength(
    design: Design, kind: str, split: Split | None = None, *, progress: Progress = quietly
) -> Choice:
    """Choose λ by validation, for a user who names none."""
    refuse_constant_target(design)
    refuse_unoffered_penalty(design, kind)
    split = split or usual_split(design)
    try:
        tuning = tune(design, kind, split, progress=progress)
    except InputError:
        if not is_separated(design):
            raise
        return Choice(_moderate(design), "too few", split.name(design))
    return choice_from(tuning, design, split)


def choice_from(tuning: Tuning, design: Design, split: Split) -> Choice:
    """Return the λ of the lowest error, and say if it lies at an end of the search."""
    best, method = tuning.best, split.name(design)
    if design.n_terms == design.spec.intercept:
        return Choice(best, "no terms", method)
    if best > tuning.strengths[-1]:
        return Choice(best, "minimum" if best < tuning.strengths[0] else "strongest", method)
    if is_separated(design):
        return Choice(_moderate(design), "separated", method)
    return Choice(best, "weakest", method)


def _moderate(design: Design) -> float:
    """Return λ = 1/m, whose fit is the most probable under a prior of N(0, 1) on each θ."""
    return 1 / design.n_cases / StandardTerms(design).share("ridge")


def strength_grid(design: Design, kind: str) -> Floats:
    """Return λs in falling ratios, from where slopes vanish to where the penalty hardly tells."""
    terms = StandardTerms(design)
    x, y = terms.reduced
    sizes = np.hypot.reduce(x, axis=0, initial=0.0)
    used = sizes[sizes > 0] if sizes.any() else np.ones(1)
    is_raw = not design.spec.convention.standardise  # its curvatures are in the data's units
    # As a share of the curvature of one column, so that the columns' sizes do not come into it.
    flattest = _curvatures(x / np.where(sizes > 0, sizes, 1.0), 1e-12).min()
    count, weakest = 100, float(np.clip(flattest / 100, 1e-9, 1e-4))
    if kind == "lasso":
        spread = np.sqrt(design.tss / design.n_cases)
        strongest = 1.01 * max(np.abs(y @ x).max(initial=0.0), 1e-6 * spread * used.max())
        weakest = strongest * max(weakest, 1e-5) * used.min() / used.max()
    else:
        curvatures = _curvatures(x, 1e-12 * min(used.min(), 1.0) ** 2)
        strongest, weakest = 100 * curvatures.max(), curvatures.min() / 1e4 if is_raw else weakest
    if not design.family.is_least_squares:  # each strength costs passes over the rows
        count = 40 if len(design.observations) <= 50_000 else 15
        weakest = max(weakest / 10, min(1e-6, strongest / 1e6))
    # Rounded to read well; the lasso's λ is in the target's units, where rounding must not tell.
    digits, grid = (
        3 if kind == "ridge" else 7,
        np.geomspace(strongest, weakest, count) / terms.share(kind),
    )
    return np.array([float(f"{strength:.{digits}g}") for strength in grid])


def _curvatures(x: Floats, least: float) -> Floats:
    found = curvatures_of(x)
    return found[found > least] if np.any(found > least) else np.ones(1)


def tune(
    design: Design,
    kind: str,
    split: Split,
    strengths: Floats | None = None,
    *,
    progress: Progress = quietly,
) -> Tuning:
    """Return the validation error at each λ. Terms are standardised afresh in every fold."""
    refuse_unoffered_penalty(design, kind)
    strengths = strength_grid(design, kind) if strengths is None else strengths
    design, assigned = deal_for_refits(design, split)
    n_folds, missed = int(assigned.max()) + 1, assigned != NEVER
    errors, counts = [], []
    for done, fold in enumerate(each_fold(design, assigned, is_penalised=True)):
        if fold is None:
            continue
        working = _path(fold, kind, strengths, progress, done, n_folds)
        for piece in _pieces(fold, split.units(design.observations)) if n_folds == 1 else [fold]:
            errors.append(_mean_losses(piece, working))
            counts.append(piece.held_out.n_cases)
        missed[fold.rows] = False
        progress((done + 1) / n_folds)
    if not errors:
        raise InputError("Every held-out row has a category that training never saw. Use k-fold.")
    left_out = design.observations.index[missed].unique()
    return Tuning(strengths, *_mean_and_std_error(np.array(errors), np.array(counts)), left_out)


def _path(
    fold: Fold, kind: str, strengths: Floats, progress: Progress, done: int, n_folds: int
) -> Floats:
    if not fold.training.family.can_fit(fold.training.y):
        raise InputError(
            "A fold has only one class left to train on, so λ cannot be cross-validated. "
            "Choose λ by hand, or use another split."
        )
    if missing := missing_classes(fold.training):
        raise InputError(
            f"A fold has no {missing[0]} left to train on, so λ cannot be cross-validated. "
            "Choose λ by hand, or merge the rarest classes."
        )
    terms = StandardTerms(fold.training)
    path = terms.path(kind, strengths, lambda share: progress((done + share) / n_folds))
    return terms.working(path)


def _pieces(fold: Fold, units: SamplingUnits | None) -> Iterator[Fold]:
    """Yield a lone fold in parts of like size. Independent counted cases are shared out by lot."""
    rows = fold.held_out
    if units:
        pieces = units.pieces(fold.rows)
        for part in (pieces == at for at in range(pieces.max() + 1)):
            yield Fold(fold.training, fold.rows[part], rows.take(part))
        return
    if rows.counts is None:
        for part in np.array_split(np.arange(len(rows)), min(PIECES, len(rows))):
            yield Fold(fold.training, fold.rows[part], rows.take(part))
        return
    lots = np.random.default_rng(0).multinomial(rows.counts.astype(int), [1 / PIECES] * PIECES)
    for counts in lots.T[lots.any(axis=0)]:
        part = np.flatnonzero(counts)
        yield Fold(fold.training, fold.rows[part], replace(rows, counts=1.0 * counts).take(part))


def _mean_losses(fold: Fold, working: Floats) -> Floats:
    """Return the fold's held-out error for each row of coefficients.

    Squared error comes from the factor, at no cost for each row of data.
    """
    m, totals = fold.held_out.n_cases, np.zeros(len(working))
    if not fold.training.family.is_least_squares:
        for place, x in fold.training.blocks(fold.held_out):
            block = fold.held_out.take(place)
            totals += block.total(block.errors(loss_over(x, block).linear(working)))
        return totals / m
    factor = fold.factor
    with np.errstate(over="ignore"):
        return np.sum((working @ factor[:, :-1].T - factor[:, -1]) ** 2, axis=1) / m


def _mean_and_std_error(errors: Floats, counts: Floats) -> tuple[Floats, Floats]:
    shares = counts / counts.sum()
    mean = shares @ errors
    with np.errstate(invalid="ignore"):
        spread = np.hypot.reduce(np.sqrt(shares)[:, None] * (errors - mean), axis=0, initial=0.0)
    return mean, spread / np.sqrt(max(len(counts) - 1, 1))
