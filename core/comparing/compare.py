"""Fits side by side: on the same rows, and on the same scale."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
import pandas as pd
from scipy.linalg import null_space

from ..arrays import Floats, Mask
from ..design import Observations
from ..errors import InputError
from ..lazy import cached_property
from ..models import Fit, Projection, Test, deviance_test, linear_for, wald
from ..progress import Progress, quietly
from ..validation import held_out_predictions, usual_split


@dataclass(frozen=True, eq=False)
class Comparison:
    fits: list[Fit]  # on their common rows
    lost_rows: int  # by the model that had the most
    tests: list[Test | None]  # of each against the one before, if they are nested

    @property
    def mixes_scales(self) -> bool:
        return len({fit.target.power for fit in self.fits}) > 1

    @property
    def is_weighted_alike(self) -> bool:
        return _weighted_alike(self.fits)

    @property
    def table(self) -> pd.DataFrame:
        """Beside a plain target, a log target's likelihood is that of the target itself."""
        rows = []
        for fit, test in zip(self.fits, self.tests, strict=True):
            summary, seen, jacobian = fit.summary, fit.design.observations, 0.0
            if self.mixes_scales:
                jacobian = -2 * float(seen.total(fit.target.log_stretch(seen.y)))
            if fit.design.is_exact:  # its likelihood has no bound
                jacobian = np.nan
            rows.append(
                {"n_used": summary.n_used, "n_terms": fit.design.n_terms}
                | {"aic": summary.aic + jacobian, "bic": summary.bic + jacobian}
                | {name: getattr(test, name, np.nan) for name in ("statistic", "df", "p_value")}
            )
        return pd.DataFrame(rows)

    def validation_errors(self, *, progress: Progress = quietly) -> Floats:
        """On one split, and on the rows that every model can predict."""
        split, rows, predicted = usual_split(self.fits[0].design), [], []
        for done, fit in enumerate(self.fits):
            progress(done / len(self.fits))
            held = held_out_predictions(fit.model, fit.design, split)
            rows.append(held.observations)
            predicted.append(held.linear + (np.nan if held.separated_folds else 0))
        return self._errors(rows, predicted)

    @cached_property
    def test_errors(self) -> Floats | None:
        held = [rows for fit in self.fits if (rows := fit.design.observations.test)]
        if len(held) < len(self.fits):
            return None
        held = [rows.take(kept) for rows, kept in zip(held, _common(held), strict=True)]
        pairs = zip(self.fits, held, strict=True)
        return self._errors(
            held, [linear_for(fit.design, fit.working, rows) for fit, rows in pairs]
        )

    def _errors(self, rows: list[Observations], predicted: list[Floats]) -> Floats:
        """With weights only if all have the same, and in the target's units if scales differ."""
        is_known = [~np.isnan(each) for each in predicted if not np.isnan(each).all()]
        if not is_known or not (scored := np.logical_and.reduce(is_known)).any():
            return np.full(len(rows), np.nan)
        family = self.fits[0].family
        first = rows[0].take(scored)
        weights = first.shares if self.is_weighted_alike else first.counts
        errors = []
        for each, linear in zip(rows, predicted, strict=True):
            if self.mixes_scales:
                each, linear = each.in_units(), each.target.in_units(linear)
            errors.append(np.average(family.loss(each.y, linear)[scored], weights=weights))
        return family.error_per_loss * np.array(errors)


def compare_fits(*fits: Fit) -> pd.DataFrame:
    """A row for each fit, refitted on their common rows; if nested, tested against the last."""
    return compare(fits).table


def compare(fits: Sequence[Fit]) -> Comparison:
    if why := why_incomparable(fits):
        raise InputError(why)
    masks = _common([fit.design.observations for fit in fits])
    refits = [
        fit if kept.all() else _refit(fit, kept) for fit, kept in zip(fits, masks, strict=True)
    ]
    first = refits[0].design.observations.in_units().y
    for each in (fit.design.observations.in_units().y for fit in refits):
        if len(each) != len(first) or not np.allclose(each, first, 1e-9, 0):
            raise InputError(
                "These fits are not of the same data: their targets differ row by row."
            )
    lost = max(len(kept) for kept in masks) - len(first)
    return Comparison(refits, lost, [None, *map(_nested_test, refits, refits[1:])])


def why_incomparable(fits: Sequence[Fit]) -> str:
    rows = [fit.design.observations for fit in fits]
    if not rows:
        return "There is no fit to compare."
    if len({(each.spec.target, each.spec.family, each.target.classes) for each in rows}) > 1:
        return "These models explain different things, so no figure can rank them."
    if len({each.spec.counts for each in rows}) > 1:
        return "These models count the rows differently, so no figure can rank them."
    if min(kept.sum() for kept in _common(rows)) < 2:
        return "These models are of different rows, so no figure can rank them."
    return ""


def _common(rows: Sequence[Observations]) -> list[Mask]:
    """By label, unless labels repeat without counts to explain it."""
    is_labelled = all(each.index.is_unique or each.spec.counts for each in rows)
    labels = [each.index if is_labelled else each.positions for each in rows]
    if all(each.equals(labels[0]) for each in labels):
        return [np.ones(len(each), bool) for each in labels]
    shared = reduce(pd.Index.intersection, labels)
    return [each.isin(shared) for each in labels]


def _refit(fit: Fit, kept: Mask) -> Fit:
    rows = fit.design.observations.with_levels_of(kept).part(np.flatnonzero(kept))
    if (test := rows.test) and rows.variables != test.variables:
        rows = replace(rows, test=None)  # its levels are coded as they were
    return fit.model.exact.fit(rows)


def _weighted_alike(fits: Sequence[Fit]) -> bool:
    return len({(fit.design.spec.weights, fit.design.spec.weight_power) for fit in fits}) == 1


def _nested_test(first: Fit, second: Fit) -> Test | None:
    """Nested means that the larger one's columns can make all of the smaller one's."""
    small, large = sorted((first, second), key=lambda fit: fit.design.n_terms)
    df = large.design.n_terms - small.design.n_terms
    is_alike = small.target.power == large.target.power
    if (
        not (df and is_alike and _weighted_alike([small, large]))
        or small.model.penalty
        or large.model.penalty
    ):
        return None
    columns, span = small.design.weighted_matrix, Projection.of(large.design)
    left = np.linalg.norm(columns - span.part_of(columns), axis=0)
    if np.any(left > 1e-7 * np.linalg.norm(columns, axis=0)):
        return None
    drop = small.summary.deviance - large.summary.deviance
    if not large.family.is_least_squares:
        return deviance_test(large, drop, df)
    statistic = np.nan if large.design.is_exact else drop / large.summary.sigma**2
    plain = Test.of(statistic, df, large.summary.df_residual)
    if large.errors.is_textbook:
        return plain
    inverse = large.design.r_inverse
    beyond = null_space((inverse.T @ (span.matrix.T @ columns)).T).T[-df:] @ large.design.r
    working = large.working + large.design.target_shift * np.eye(len(inverse))[0]
    is_shared = small.design.spec.intercept
    robust = Test.of(wald(large, beyond, None if is_shared else working), df, large.inference.df)
    return robust._replace(textbook=plain.statistic)
