"""The rows that a model uses, as numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..curves import CurveSpec
from ..lazy import cached_property
from .points import Points
from .rows import sample_rows


@dataclass(frozen=True, eq=False)
class Observations(Points):
    """Every array has one entry for each row. With counts, a row stands for several *cases*.

    Formulas count cases, and arrays hold rows: use `total` and `average`, not `sum` and `mean`.
    """

    # How the rows count. None means that all are alike.
    weights: Floats | None = None  # scaled to average 1, so that means are still sums over m
    weight_unit: float = 1.0  # the average of the user's own weights
    offset: Floats | None = None  # added to θᵀx, with no coefficient, as log(exposure) is
    trials: Floats | None = None  # that y is a share of; they are a factor of `weights` too

    notes: tuple[str, ...] = ()
    lost: str = ""  # the note on rows that were left out
    n_lost: int = 0  # of test rows: the cases that cannot be scored
    test: "Observations | None" = None  # rows that nothing is learnt from
    near: tuple[CurveSpec, Floats] | None = None  # a curve's best values, where refits start

    _PER_ROW = (*Points._PER_ROW, "weights", "offset", "trials")

    # Sums over the cases

    @cached_property
    def n_cases(self) -> int:
        """The m of every formula."""
        return len(self) if self.counts is None else int(self.counts.sum())

    @cached_property
    def shares(self) -> Floats | None:
        """What each row's loss is multiplied by: its weight times its count."""
        if self.counts is None or self.weights is None:
            return self.weights if self.counts is None else self.counts
        return self.weights * self.counts

    def total(self, values: np.ndarray) -> Floats:
        """Return the sum over the cases of a value for each row, or of each in a stack of such."""
        return np.sum(values, axis=-1) if self.counts is None else values @ self.counts

    def average(self, values: np.ndarray) -> Floats:
        return self.total(values) / self.n_cases

    @property
    def mean(self) -> float:
        """The target's weighted mean."""
        return float(np.average(self.y, weights=self.shares))

    def losses(self, linear: Floats) -> Floats:
        """Return the loss of one case in each row, with its weight. `linear` may be a stack."""
        each = self.spec.family.loss(self.y, linear)
        return each if self.weights is None else each * self.weights

    def errors(self, linear: Floats) -> Floats:
        """Return `losses` as validation reports them, such as the squared miss or the log-loss."""
        return self.spec.family.error_per_loss * self.losses(linear)

    def mean_error(self, linear: Floats) -> float:
        return float(self.average(self.errors(linear)))

    def weighted(self, values: Floats, power: float = 0.5) -> Floats:
        """Return each row of `values` times the root of its weight, or another `power` of it."""
        return values if self.weights is None else (values.T * self.weights**power).T

    def pooled(self, values: Floats) -> Floats:
        """Return each row times the root of its share, so that its square counts all its cases."""
        return values if self.shares is None else (values.T * np.sqrt(self.shares)).T

    def scales(self, scale: float = 1.0) -> Floats:
        """Return each row's scale as `Family.distribution` takes it, given `Summary.scale`.

        Where a family has none to estimate, a weight says how much a row counts and no more.
        """
        if self.spec.family.estimates_scale:
            return self.weighted(np.full(len(self), scale / self.weight_unit), -1)
        return np.ones(len(self)) if self.trials is None else 1 / self.trials

    def log_likelihood(self, linear: Floats, scale: float = 1.0) -> float:
        """Return the log-likelihood of all the cases, with weights as R's glm counts them."""
        family, scales = self.spec.family, self.scales(scale)
        each = family.log_density(self.y, linear, scales)
        if not family.estimates_scale:
            each = self.weighted(each * scales * self.weight_unit, 1)
        return float(self.total(each))

    def with_offset(self, linear: Floats) -> Floats:
        return linear if self.offset is None else linear + self.offset

    @property
    def y_less_offset(self) -> Floats:
        """What the terms of a least-squares model are left to explain."""
        return self.y if self.offset is None else self.y - self.offset

    # Parts

    def part(self, rows: Indices | Mask) -> Self:
        """Return some of the rows, with their weights scaled afresh for a fit of their own."""
        some = self.take(rows)
        return some if some.weights is None else some.with_weights(some.weights * self.weight_unit)

    def case_rows(self, most: int | None = None) -> Indices:
        """Return the row of every case in order, or of a fixed random sample of `most` cases."""
        return self.rows_of(sample_rows(self.n_cases, self.n_cases if most is None else most))

    def rows_of(self, cases: Indices) -> Indices:
        """Return the row that each case is in, were each row written out as often as it counts."""
        return cases if self.counts is None else np.searchsorted(self._ends, cases, side="right")

    @cached_property
    def _ends(self) -> Floats:
        return np.cumsum(np.asarray(self.counts))

    def cases(self, most: int | None = None) -> Self:
        """Return those cases as rows of their own, with no counts."""
        return replace(self.take(self.case_rows(most)), counts=None)

    def with_weights(self, weights: Floats) -> Self:
        """Return the rows with these weights, which are in the user's own units."""
        unit = float(self.average(weights)) if len(weights) else 1.0
        return replace(self, weights=weights / unit, weight_unit=unit)

    def with_counts(self, counts: Floats) -> Self:
        """Return the rows counted so, as a resample has them. Those that count 0 are gone."""
        return replace(self, counts=counts).part(counts > 0)

    def levels_in(self, rows: Mask) -> Iterator[tuple[str, Indices, Mask]]:
        """Yield each category's name, every row's code, and which levels occur in these rows."""
        for name, variable in self.variables.items():
            if variable.levels is not None:
                codes = self.inputs[name].astype(int)
                yield name, codes, np.bincount(codes[rows], minlength=len(variable.levels)) > 0

    def with_levels_of(self, rows: Mask) -> Self:
        """Return all the rows, coded by the levels of some. Rows of other levels are then wrong."""
        variables, inputs = dict(self.variables), dict(self.inputs)
        for name, codes, occurs in self.levels_in(rows):
            levels = np.array(variables[name].levels, dtype=object)[occurs]
            variables[name] = replace(variables[name], levels=tuple(levels))
            inputs[name] = (np.cumsum(occurs) - 1).astype(float)[codes]
        return replace(self, variables=variables, inputs=inputs)
