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

_MOST_CORNERS = 1_000


@dataclass(frozen=True)
class Confusion:
    """A rate with nothing to divide by is NaN."""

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
        """Of always guessing whichever class has more rows."""
        return _share(max(self.positives, self.total - self.positives), self.total)


@dataclass(frozen=True, eq=False)
class Scores:
    """Each class's probabilities in order, so that moving the threshold costs nothing per row."""

    negatives: Floats
    positives: Floats

    @classmethod
    def of(cls, y: Floats, probabilities: Floats) -> Self:
        """Rows with no probability are passed over."""
        known = ~np.isnan(probabilities)
        return cls(*(np.sort(probabilities[known & (y == outcome)]) for outcome in (0, 1)))

    def confusion(self, threshold: float) -> Confusion:
        """A row is called positive when its probability is above the threshold."""
        below = [int(np.searchsorted(each, threshold, "right")) for each in self._classes]
        return Confusion(
            below[0], len(self.negatives) - below[0], below[1], len(self.positives) - below[1]
        )

    @cached_property
    def auc(self) -> float:
        """The chance that a random positive outscores a random negative; a tie counts half."""
        beaten = np.searchsorted(self.negatives, self.positives, "left").sum()
        beaten_or_tied = np.searchsorted(self.negatives, self.positives, "right").sum()
        return _share(int(beaten + beaten_or_tied), 2 * len(self.negatives) * len(self.positives))

    @cached_property
    def roc(self) -> tuple[Floats, Floats]:
        """False and true positive rates as the threshold falls; thinned if there are very many."""
        steps = [each[:: len(each) // _MOST_CORNERS + 1] for each in self._classes]
        thresholds = np.unique(np.concatenate([[-1.0, 1.0], *steps]))[::-1]
        false, true = (
            1 - np.searchsorted(each, thresholds, "right") / len(each) for each in self._classes
        )
        return false, true

    @property
    def _classes(self) -> tuple[Floats, Floats]:
        return self.negatives, self.positives


def calibration(y: Floats, probabilities: Floats, most_groups: int = 10) -> pd.DataFrame:
    """Rows grouped by probability: how many, the mean predicted, and the share observed.

    `lower` and `upper` hold 95% of the shares that right probabilities would give, on rows that
    had no part in the fit.
    """
    return _grouped(y, probabilities, like_groups(probabilities, most_groups), 0.0)


def fitted_calibration(fit: Fit, most_groups: int = 10) -> pd.DataFrame:
    """As `calibration`, on a fit's own rows, whose shares it has already moved to match."""
    probabilities = fit.fitted.to_numpy()
    groups, weights = like_groups(probabilities, most_groups), probabilities * (1 - probabilities)
    taken: Floats | float = 0.0
    if fit.inference.covariance_factor is not None:
        sums = [np.bincount(groups, weights * column) for column in fit.design.matrix.T]
        taken = np.sum((np.transpose(sums) @ fit.inference.covariance_factor) ** 2, axis=1)
    return _grouped(fit.design.y, probabilities, groups, taken)


def is_saturated(fit: Fit) -> bool:
    """With a free coefficient for each kind of row, as for one category, calibration is certain."""
    return fit.inference.has_errors and fit.fitted.round(12).nunique() <= fit.design.n_terms


def like_groups(probabilities: Floats, most: int) -> Indices:
    n_groups = int(np.clip(len(probabilities) // 10, 2, most))
    cuts = np.unique(np.quantile(probabilities, np.linspace(0, 1, n_groups + 1)[1:-1]))
    return pd.factorize(np.searchsorted(cuts, probabilities), sort=True)[0]


def _grouped(
    y: Floats, probabilities: Floats, groups: Indices, taken: Floats | float
) -> pd.DataFrame:
    """`taken` is the variance of each group's count that fitting has used up."""
    rows = np.bincount(groups)
    predicted = np.bincount(groups, probabilities) / rows
    variances = np.bincount(groups, probabilities * (1 - probabilities)) - taken
    kept = variances / np.maximum(rows * predicted * (1 - predicted), 1e-300)
    lower, upper = count_band(rows, predicted, kept) / rows
    shares = {"predicted": predicted, "observed": np.bincount(groups, y) / rows}
    return pd.DataFrame(shares | {"rows": rows, "lower": lower, "upper": upper})


def straight_line_fit(design: Design) -> Fit:
    """Least squares on the 0/1 target with the same terms: what logistic regression replaces."""
    spec = replace(design.spec, family=LINEAR, positive=None)
    return Model(spec).fit(replace(design.observations, spec=spec, target=spec.response))


def impossible_counts(line: Fit) -> tuple[int, int]:
    """How many of its "probabilities" are below 0, and how many above 1."""
    impossible = line.linear_predictor[is_impossible(line.linear_predictor)]
    return int(np.sum(impossible < 0)), int(np.sum(impossible > 1))


def is_impossible(values: Floats) -> Mask:
    return np.abs(values - 0.5) > 0.5 + 1e-12


def _share(part: int, whole: int) -> float:
    return part / whole if whole else np.nan
