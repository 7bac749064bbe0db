"""Fits side by side: on the same rows, and on the same scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd
from scipy.linalg import null_space

from ..arrays import Floats, Mask
from ..design import Design, Observations, with_test_rows
from ..errors import InputError
from ..lazy import cached_property
from ..models import Fit, Projection, Test, deviance_test, is_known, linear_for, score_of, wald_test
from ..progress import Progress, quietly
from ..validation import held_out_predictions, unit_kind, usual_split, with_shared_units
from .nesting import is_nested


@dataclass(frozen=True, eq=False)
class Comparison:
    """Fits of one target to the same rows, with the figures that can rank them."""

    fits: list[Fit]  # on their common rows
    lost_rows: int  # by the model that had the most
    tests: list[Test | None]  # of each against the one before, if they are nested

    @property
    def mixes_scales(self) -> bool:
        """Whether the families, or the powers of the target, differ."""
        return len({(fit.family, fit.target.power) for fit in self.fits}) > 1

    @property
    def mixes_outcomes(self) -> bool:
        """Whether some likelihoods are probabilities and others densities."""
        return len({fit.family.outcome for fit in self.fits}) > 1

    @property
    def _has_no_common_loss(self) -> bool:
        """Whether the scales differ, or each fit's loss has a shape of its own."""
        family = self.fits[0].family  # if it has classes then all do, and all have the log-loss
        return not family.has_classes and (self.mixes_scales or family.has_shape)

    @property
    def error_title(self) -> str:
        """What the validation and test errors are. Any family's prediction has a squared miss."""
        return "Mean squared error" if self._has_no_common_loss else self.fits[0].family.error_title

    @property
    def is_weighted_alike(self) -> bool:
        return _weighted_alike(self.fits)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each fit, with its size, its AIC and BIC, and any test."""
        rows = []
        for fit, test in zip(self.fits, self.tests, strict=True):
            summary, jacobian = fit.summary, self._to_common_scale(fit)
            rows.append(
                {"n_used": summary.n_used, "n_terms": fit.design.n_coefficients}
                | {"aic": summary.aic + jacobian, "bic": summary.bic + jacobian}
                | {name: getattr(test, name, np.nan) for name in ("statistic", "df", "p_value")}
            )
        return pd.DataFrame(rows)

    def _to_common_scale(self, fit: Fit) -> float:
        """Return what to add to a fit's −2 log L for that of the target itself, or else NaN.

        This is the Jacobian of Box and Cox (1964). It is needed only where the scales differ.
        """
        if fit.design.is_exact or self.mixes_outcomes:  # an exact fit's likelihood has no bound
            return np.nan
        if not self.mixes_scales:
            return 0.0
        rows = fit.design.observations
        jacobian = -2 * float(rows.total(fit.target.log_stretch(rows.y)))
        return jacobian if np.isfinite(jacobian) else np.nan

    @cached_property
    def _validated(self) -> list[Design]:
        return with_shared_units([fit.design for fit in self.fits])

    @property
    def method(self) -> str:
        """The method of validation, as it reads after "by"."""
        return usual_split(self._validated[0]).name(self._validated[0])

    @property
    def keeps_rows_together(self) -> bool:
        """Whether validation allows for groups or runs, which AIC and BIC cannot."""
        return unit_kind(self._validated[0]) != "rows"

    def validation_errors(self, *, progress: Progress = quietly) -> Floats:
        """Return each model's error on one split, over the rows that every model can predict."""
        split, rows, predicted = usual_split(self._validated[0]), [], []
        for done, fit in enumerate(self.fits):
            progress(done / len(self.fits))
            held = held_out_predictions(fit.model, self._validated[done], split)
            rows.append(held.observations)
            predicted.append(held.linear * np.nan if held.separated_folds else held.linear)
        return self._errors(rows, predicted)

    @cached_property
    def test_errors(self) -> Floats | None:
        """Each model's error on the test rows that all can predict, or None if there are none."""
        return self._errors(*self._on_test) if self._on_test else None

    @property
    def test_accuracies(self) -> list[float] | None:
        """The share of those rows whose likeliest class is the right one, for models of classes."""
        if not (self._on_test and self.fits[0].family.has_classes):
            return None
        held, predicted = self._on_test
        known = np.flatnonzero(np.logical_and.reduce([*map(is_known, predicted)]))
        pairs = zip(held, predicted, strict=True)
        return [score_of(rows.part(known), linear[known]).accuracy for rows, linear in pairs]

    @cached_property
    def _on_test(self) -> tuple[list[Observations], list[Floats]] | None:
        held = [rows for rows in (fit.design.observations.test for fit in self.fits) if rows]
        if len(held) < len(self.fits):
            return None
        held = [rows.take(kept) for rows, kept in zip(held, _common(held), strict=True)]
        pairs = zip(self.fits, held, strict=True)
        return held, [linear_for(fit.design, fit.working, rows) for fit, rows in pairs]

    def _errors(self, rows: list[Observations], predicted: list[Floats]) -> Floats:
        """Return the mean error of each model's θᵀx. Weights count only if all have the same."""
        known = [each for each in map(is_known, predicted) if each.any()]
        scored = np.logical_and.reduce(known) if known else np.zeros(1, bool)
        if not scored.any():
            return np.full(len(rows), np.nan)
        first = rows[0].take(scored)
        weights = first.shares if self.is_weighted_alike else first.counts
        pairs = zip(rows, predicted, strict=True)
        return np.array([np.average(self._misses(*p)[scored], weights=weights) for p in pairs])

    def _misses(self, rows: Observations, linear: Floats) -> Floats:
        """Return each row's error: its family's own or, among mixed scales, in the user's units."""
        family, target = rows.spec.family, rows.target
        if not self._has_no_common_loss:
            return family.error_per_loss * family.loss(rows.y, linear)
        with np.errstate(over="ignore"):
            return (target.in_units(rows.y) - target.in_units(family.mean(linear))) ** 2


def compare_fits(*fits: Fit) -> pd.DataFrame:
    """Return a row for each fit, on their common rows. A nested one is tested against the last."""
    return compare(fits).table


def compare(fits: Sequence[Fit]) -> Comparison:
    """Return the comparison. A fit that has rows which another lacks is refitted without them."""
    if why := why_incomparable(fits):
        raise InputError(why)
    masks = _common([fit.design.observations for fit in fits])
    refits = [
        fit if kept.all() else _refit(fit, kept) for fit, kept in zip(fits, masks, strict=True)
    ]
    first, *others = (fit.design.observations.in_units() for fit in refits)
    for each in others:
        is_alike = len(each) == len(first) and each.n_cases == first.n_cases
        if not (is_alike and np.allclose(each.y, first.y, 1e-9, 0)):
            raise InputError(
                "These fits are not of the same data: their targets differ row by row."
            )
    lost = max(fit.design.n_cases for fit in fits) - first.n_cases
    return Comparison(refits, lost, [None, *map(_nested_test, refits, refits[1:])])


def why_incomparable(fits: Sequence[Fit]) -> str:
    """Return why no figure can rank these fits, or "" if one can."""
    rows = [fit.design.observations for fit in fits]
    if not rows:
        return "There is no fit to compare."
    if len({(each.target.name, each.target.classes) for each in rows}) > 1:
        return "These models explain different things, so no figure can rank them."
    if len({each.spec.counts for each in rows}) > 1:
        return "These models count the rows differently, so no figure can rank them."
    if len({each.spec.trials for each in rows}) > 1:
        return "These models are not all out of the same trials, so no figure can rank them."
    if min(kept.sum() for kept in _common(rows)) < 2:
        return "These models are of different rows, so no figure can rank them."
    return ""


def _common(rows: Sequence[Observations]) -> list[Mask]:
    """Return which of each one's rows all have. Rows go by label or, if those repeat, by place."""
    is_labelled = all(each.index.is_unique for each in rows)
    labels = [each.index if is_labelled else each.positions for each in rows]
    if all(each.equals(labels[0]) for each in labels):
        return [np.ones(len(each), bool) for each in labels]
    shared = reduce(pd.Index.intersection, labels)
    return [each.isin(shared) for each in labels]


def _refit(fit: Fit, kept: Mask) -> Fit:
    rows = fit.design.observations.with_levels_of(kept).part(np.flatnonzero(kept))
    test_frame = None if rows.test is None else rows.test.frame  # read again, by the new levels
    return fit.model.exact.fit(with_test_rows(rows, test_frame))


def _weighted_alike(fits: Sequence[Fit]) -> bool:
    specs = [fit.design.spec for fit in fits]
    return len({(spec.weights, spec.weight_power, spec.has_error_bars) for spec in specs}) == 1


def _nested_test(first: Fit, second: Fit) -> Test | None:
    """Return the test of two fits, if the smaller one is a special case of the larger."""
    small, large = sorted((first, second), key=lambda fit: fit.design.n_terms)
    n_added = large.design.n_terms - small.design.n_terms
    df = n_added * large.target.n_predictors
    specs = small.design.spec, large.design.spec
    kinds = {(spec.family, spec.target_power, spec.offset, spec.exposure) for spec in specs}
    is_alike = len(kinds) == 1 and _weighted_alike([small, large])
    if not (df and is_alike) or small.model.penalty or large.model.penalty:
        return None
    if not is_nested(small, large):
        return None
    drop = small.summary.deviance - large.summary.deviance
    if large.family.has_shape:  # each has its own, so their deviances are on different scales
        drop = 2 * (large.summary.log_likelihood - small.summary.log_likelihood)
    plain = deviance_test(large, drop, df)
    if not (large.inference.covariances or large.errors.wandering):
        return plain
    inverse, span = large.design.r_inverse, Projection.of(large.design)
    within = inverse.T @ (span.matrix.T @ span.counted(small.design.weighted_matrix))
    beyond = null_space(within.T).T[-n_added:] @ large.design.r  # what only the larger one can fit
    working = large.working
    if any(spec.curve for spec in specs):  # the step along the tangent from one fit to the other
        gaps = large.design.observations.weighted(large.linear_predictor - small.linear_predictor)
        working = inverse @ inverse.T @ (span.matrix.T @ span.counted(gaps))
    elif not small.design.spec.intercept:
        working = working + large.design.target_shift * np.eye(len(working))[0]
    robust = wald_test(large, large.design.for_each_class(beyond), working)
    return robust._replace(textbook=plain.statistic)
