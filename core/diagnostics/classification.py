"""From probabilities to decisions, and how good both are."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import Floats, Indices, Mask
from ..design import Design
from ..families import LINEAR
from ..lazy import cached_property
from ..models import Fit, Model
from .chance import count_band
from .ranking import Ranking

_MOST_CORNERS = 1_000


@dataclass(frozen=True)
class Confusion:
    """How many cases of each class were called which. A rate with nothing to divide by is NaN."""

    true_negatives: int
    false_positives: int
    false_negatives: int
    true_positives: int

    @property
    def total(self) -> int:
        return self.true_negatives + self.false_positives + self.positives

    @property
    def positives(self) -> int:
        return self.true_positives + self.false_negatives

    @property
    def accuracy(self) -> float:
        return _share(self.true_positives + self.true_negatives, self.total)

    @property
    def precision(self) -> float:
        return _share(self.true_positives, self.true_positives + self.false_positives)

    @property
    def recall(self) -> float:
        return _share(self.true_positives, self.positives)

    @property
    def false_positive_rate(self) -> float:
        return _share(self.false_positives, self.total - self.positives)

    @property
    def common_class_accuracy(self) -> float:
        """The accuracy of always guessing whichever class has more rows."""
        return _share(max(self.positives, self.total - self.positives), self.total)


@dataclass(frozen=True, eq=False)
class Scores:
    """Each class's probabilities in order, so that moving the threshold costs nothing per row."""

    negatives: Ranking
    positives: Ranking

    @classmethod
    def of(cls, y: Floats, probabilities: Floats, counts: Floats | None = None) -> Self:
        """Return the scores of these rows, passing over any that has no probability."""

        def of_class(outcome: int) -> Ranking:
            rows = ~np.isnan(probabilities) & (y == outcome)
            return Ranking.of(probabilities[rows], None if counts is None else counts[rows])

        return cls(of_class(0), of_class(1))

    def confusion(self, threshold: float) -> Confusion:
        """Return what comes of calling a row positive when its probability is above this."""
        rightly, wrongly = (int(each.below(threshold, "right")) for each in self._classes)
        return Confusion(
            rightly, self.negatives.n_cases - rightly, wrongly, self.positives.n_cases - wrongly
        )

    @cached_property
    def auc(self) -> float:
        """The chance that a random positive outscores a random negative; a tie counts half."""
        negatives, positives = self._classes
        beaten = (
            negatives.below(positives.values) + negatives.below(positives.values, "right")
        ) / 2
        return _share(float(beaten @ positives.counts), negatives.n_cases * positives.n_cases)

    @cached_property
    def roc(self) -> tuple[Floats, Floats]:
        """False and true positive rates as the threshold falls; thinned if there are very many."""
        thresholds = np.unique(np.concatenate([[-1.0, 1.0], *map(_corners, self._classes)]))[::-1]
        false, true = (1 - each.below(thresholds, "right") / each.n_cases for each in self._classes)
        return false, true

    @property
    def _classes(self) -> tuple[Ranking, Ranking]:
        return self.negatives, self.positives


def _corners(scores: Ranking) -> Floats:
    """Return a class's probabilities, or if it has very many, those of evenly spaced cases."""
    if len(scores.values) < _MOST_CORNERS:
        return scores.values
    ranks = np.arange(0, scores.n_cases, scores.n_cases // _MOST_CORNERS + 1)
    return scores.values[scores.places(ranks)]


def calibration(
    y: Floats, probabilities: Floats, most_groups: int = 10, counts: Floats | None = None
) -> pd.DataFrame:
    """Return groups of like probability: their size, the mean predicted and the share observed.

    `lower` and `upper` hold 95% of the shares that right probabilities would give, on rows that
    had no part in the fit.
    """
    return _grouped(y, probabilities, counts, like_groups(probabilities, most_groups, counts), 0.0)


def fitted_calibration(fit: Fit, most_groups: int = 10) -> pd.DataFrame:
    """Return `calibration` of a fit's own rows, whose shares it has already moved to match."""
    probabilities, counts = fit.fitted.to_numpy(), fit.design.observations.counts
    groups = like_groups(probabilities, most_groups, counts)
    taken: Floats | float = 0.0
    if fit.inference.covariance_factor is not None:
        variances = probabilities * (1 - probabilities)
        sums = [_totals(groups, variances * column, counts) for column in fit.design.matrix.T]
        taken = np.sum((np.transpose(sums) @ fit.inference.covariance_factor) ** 2, axis=1)
    return _grouped(fit.design.y, probabilities, counts, groups, taken)


def is_saturated(fit: Fit) -> bool:
    """Whether each kind of row has a coefficient of its own, so that calibration is certain."""
    return fit.inference.has_errors and fit.fitted.round(12).nunique() <= fit.design.n_terms


def like_groups(probabilities: Floats, most: int, counts: Floats | None = None) -> Indices:
    """Return each row's group, from the lowest probabilities up. Groups have about equal sizes."""
    ranking = Ranking.of(probabilities, counts)
    n_groups = int(np.clip(ranking.n_cases // 10, 2, most))
    cuts = np.unique(ranking.quantiles(np.linspace(0, 1, n_groups + 1)[1:-1]))
    return pd.factorize(np.searchsorted(cuts, probabilities), sort=True)[0]


def _grouped(
    y: Floats, probabilities: Floats, counts: Floats | None, groups: Indices, taken: Floats | float
) -> pd.DataFrame:
    """Return the table of calibration. Fitting has `taken` this much of each count's variance."""
    cases = np.bincount(groups, counts).astype(int)
    predicted = _totals(groups, probabilities, counts) / cases
    variances = _totals(groups, probabilities * (1 - probabilities), counts) - taken
    kept = variances / np.maximum(cases * predicted * (1 - predicted), 1e-300)
    lower, upper = count_band(cases, predicted, kept) / cases
    shares = {"predicted": predicted, "observed": _totals(groups, y, counts) / cases}
    return pd.DataFrame(shares | {"rows": cases, "lower": lower, "upper": upper})


def _totals(groups: Indices, values: Floats, counts: Floats | None) -> Floats:
    """Return the sum of the values over the cases of each group."""
    return np.bincount(groups, values if counts is None else values * counts).astype(float)


def straight_line_fit(design: Design) -> Fit:
    """Return least squares on the 0/1 target with the same terms, which logistic replaces.

    An offset is in log-odds, so it means nothing to a straight line and is left out.
    """
    spec = replace(design.spec, family=LINEAR, positive=None, offset=None)
    rows = replace(design.observations, spec=spec, target=spec.response, offset=None, test=None)
    return Model(spec).fit(rows)


def impossible_counts(line: Fit) -> tuple[int, int]:
    """Return how many of a straight line's "probabilities" are below 0, and how many above 1."""
    rows, values = line.design.observations, line.linear_predictor
    is_wrong = is_impossible(values)
    return int(rows.total(is_wrong & (values < 0))), int(rows.total(is_wrong & (values > 1)))


def is_impossible(values: Floats) -> Mask:
    return np.abs(values - 0.5) > 0.5 + 1e-12


def _share(part: float, whole: int) -> float:
    return part / whole if whole else np.nan
