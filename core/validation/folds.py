"""Each fold as a design of its own, that learns nothing from the rows it holds out, and its fit."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..curves import NoCurve
from ..design import Design, Observations, design_of, reduce_rows, triangle
from ..errors import InputError
from ..models import Model
from .splits import MOST_REFITS, Split
from .units import unit_kind

_MOST_SHARED_FOLDS = 50


@dataclass(frozen=True, eq=False)
class Fold:
    training: Design
    rows: Indices  # positions of the held-out rows whose categories occur in training
    held_out: Observations
    shared_factor: Floats | None = None

    @property
    def factor(self) -> Floats:
        """The triangular factor of the held-out rows, in the columns of the training design."""
        if self.shared_factor is not None:
            return self.shared_factor
        return reduce_rows(self.training.encoding, self.held_out, self.training.target_shift)


def deal_for_refits(design: Design, split: Split) -> tuple[Design, Indices]:
    """Return `split.deal(design)`, unless its folds would be too many to refit."""
    if not split.units(design.observations) and split.is_leave_one_out(design.n_cases):
        refuse_many_refits(design.n_cases)
    design, assigned = split.deal(design)
    refuse_many_refits(int(assigned.max()) + 1)
    return design, assigned


def which_folds_teach(design: Design) -> np.ufunc:
    """Return a test of (other folds, fold). A series learns from its past, and others from all."""
    return np.less if unit_kind(design) == "times" else np.not_equal


def each_fold(design: Design, assigned: Indices, is_penalised: bool) -> Iterator[Fold | None]:
    """Yield the folds in order, with None for one that has no row that could be predicted."""
    learns_from = which_folds_teach(design)
    n_folds = int(assigned.max()) + 1
    observations, parts = design.observations, {}
    if n_folds <= _MOST_SHARED_FOLDS and _can_share_columns(design, is_penalised):
        numbers = range(assigned.min(), n_folds)
        parts = {at: observations.take(np.flatnonzero(assigned == at)) for at in numbers}
    factors = {at: reduce_rows(design.encoding, parts[at], design.target_shift) for at in parts}
    for at in range(n_folds):
        held, known = assigned == at, learns_from(assigned, at)
        if not factors or _unseen(observations, known).any():
            yield fresh_fold(observations, held, known)
            continue
        # The other folds' factors stand in for their rows, so the inputs need not be copied.
        others = triangle(np.vstack([factors[each] for each in factors if learns_from(each, at)]))
        targets = replace(observations, inputs={}).take(known)
        training = replace(design, observations=targets, factor=others, is_exact=False)
        yield Fold(training, np.flatnonzero(held), parts[at], factors[at])


def fresh_fold(observations: Observations, held: Mask, known: Mask) -> Fold | None:
    """Return a fold whose levels, knots and scales come from the `known` rows alone."""
    rows = np.flatnonzero(held & ~_unseen(observations, known))
    if not len(rows):
        return None
    relearnt = observations.with_levels_of(known)
    training = relearnt.part(np.flatnonzero(known))
    try:
        return Fold(design_of(training), rows, relearnt.take(rows))
    except NoCurve:  # the known rows do not settle it, so they predict nothing
        return None


def has_knots(design: Design) -> bool:
    return not design.spec.curve and any(len(each.knots) for each in design.encoding.features)


def refuse_many_refits(count: int) -> None:
    if count > MOST_REFITS:
        raise InputError(
            f"Leave-one-out has no shortcut for this model, and {count:,} refits are more than "
            f"the limit of {MOST_REFITS:,}. Use k-fold validation."
        )


def _can_share_columns(design: Design, is_penalised: bool) -> bool:
    """Would every fold arrive at the same fit from the whole design's columns as from its own?

    Shifts and scales cancel, except that a penalty feels where a power or a product is centred,
    and what the weights add up to. With no intercept, a factor does not hold the terms' SDs.
    """
    if design.spec.curve:  # whose columns are its slopes at one fit's parameters
        return False
    needs_sds = design.spec.convention.always_takes_sd and not design.spec.intercept
    is_weighted = design.observations.weights is not None
    is_felt = is_penalised and (design.encoding.has_products or is_weighted or needs_sds)
    return design.family.is_least_squares and not has_knots(design) and not is_felt


def _unseen(observations: Observations, known: Mask) -> Mask:
    unseen = np.zeros(len(known), dtype=bool)
    for _, codes, occurs in observations.levels_in(known):
        unseen |= ~occurs[codes]
    return unseen


def predict_fold(model: Model, fold: Fold) -> Floats | None:
    """Return θᵀx of the held-out rows, NaN where undetermined; None if there is no best fit."""
    if (solved := model.solve(fold.training)) is None:
        return None
    design, working = solved
    linear = design.linear(working, fold.held_out)
    linear[np.isinf(linear) & bool(design.spec.curve)] = np.nan  # at a pole
    if design.left_out:
        for broken in design.left_out.broken_by(fold.held_out.inputs, len(linear)).values():
            linear[broken] = np.nan
    return linear
