"""One of several classes: softmax, or multinomial logistic, regression.

Each class has a θᵀx of its own. Adding one number to them all would change no probability, so the
first class's is held at 0. `linear` has the others' along its last axis.
"""

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import InputError
from ..spelling import level_name, sorted_levels
from ..wording import listing
from .family import Classes, Family
from .links import Link

MOST_CLASSES = 20
_TIED = 1e-10


def with_baseline(linear: Floats) -> Floats:
    """Return every class's θᵀx, with the baseline's 0 first."""
    # Each class's values lie together in memory, which makes sums over the classes quick.
    scores = np.zeros((*linear.shape[:-1], linear.shape[-1] + 1), order="F")
    scores[..., 1:] = linear
    return scores


def indicators(y: Floats, n_classes: int) -> np.ndarray:
    """Return a column for each class, which is true in that class's rows."""
    return (np.arange(n_classes)[:, None] == y).T


class SoftmaxLink(Link):
    """A class's probability is its share of the e^θᵀx, so each term multiplies its odds."""

    label, units = "log-odds of each {target} against {baseline}", "log-odds"
    about = "The weighted shapes add up to each class’s log-odds, which become probabilities."
    ratio_title, multiplied = "Odds ratio", "the odds of that {target} against {baseline}"

    def __call__(self, mean: Floats) -> Floats:
        return np.log(mean[..., 1:] / mean[..., :1])

    def inverse(self, linear: Floats) -> Floats:
        shares = with_baseline(linear)
        shares -= shares.max(axis=-1, keepdims=True)  # so that nothing overflows
        np.exp(shares, out=shares)
        shares /= shares.sum(axis=-1, keepdims=True)
        return shares

    def slope(self, linear: Floats) -> Floats:
        """Return the derivative of each class's probability, in rows, by each θᵀx."""
        h = self.inverse(linear)
        is_own = np.eye(h.shape[-1], dtype=bool)
        rest = h @ ~is_own  # 1 − h, with its digits kept when h is close to 1
        return (h[..., None] * np.where(is_own, rest[..., None], -h[..., None, :]))[..., 1:]


class SoftmaxFamily(Family):
    """The noise of a target that is one of several classes, coded 0, 1, 2 and so on."""

    name, link, outcome, estimates_scale = "softmax", SoftmaxLink(), "classes", False
    is_multiclass = True
    error_per_loss = 1.0
    headlines = ("mcfadden_r_squared", "deviance", "null_deviance", "aic")

    title = "categorical"
    loss_title, error_title = "log-loss", "Log-loss"
    mean_label = prediction_label = "Probability of each {target}"
    about_intervals = (
        "Each interval says how sure that class’s probability is, not what a single row will do."
    )

    def code(self, target: pd.Series, positive: str | None) -> tuple[Floats, Classes]:
        if positive is not None:
            raise InputError(
                "Softmax models every class at once. To set one against the rest, use logistic."
            )
        codes, found = pd.factorize(target)
        if len(found) > MOST_CLASSES:
            raise InputError(
                f"{target.name} has {len(found):,} different values, and softmax takes at most "
                f"{MOST_CLASSES} classes. Merge some of them, or choose another target."
            )
        levels = sorted_levels(pd.Series(found))
        if len(levels) < 2:
            raise InputError(
                f"{target.name} is {listing(levels) or 'empty'} in every row, so there are no "
                "classes to tell apart. Choose another target."
            )
        return np.array([levels.index(level_name(each)) for each in found], float)[codes], levels

    def variance(self, linear: Floats) -> Floats:
        """Return diag(h) − hhᵀ, the covariance of the indicators of all but the baseline."""
        return self.link.slope(linear)[..., 1:, :]

    information = variance  # as with any canonical link

    def loss(self, y: Floats, linear: Floats) -> Floats:
        """Return −log of the probability that the row's own class is given."""
        leads = self._leads(y, linear)
        most = leads.max(axis=-1)
        return most + np.log(np.exp(leads - most[..., None]).sum(axis=-1))

    def slope(self, y: Floats, linear: Floats) -> Floats:
        """Return h less the indicators, written so that it keeps its digits when h is near 1."""
        misses, is_own = self.mean(linear), indicators(y, linear.shape[-1] + 1)
        misses *= ~is_own
        misses -= is_own * misses.sum(axis=-1, keepdims=True)
        return misses[..., 1:]

    def log_density(self, y: Floats, linear: Floats, scale: Floats | float) -> Floats:
        return -self.loss(y, linear)

    def falls_for_ever(self, y: Floats, linear: Floats, change: Floats) -> bool:
        """Whether classes are separated: a step helps some row's own class, and harms none."""
        gains = -self._leads(y, change)
        if gains.min() > -_TIED * min(gains.max(), 1):
            return True
        return np.count_nonzero(self._leads(y, linear) >= 0) == len(y)

    def can_fit(self, y: Floats) -> bool:
        return bool(np.ptp(y) > 0)

    def strata(self, y: Floats) -> Floats:
        return y

    def _leads(self, y: Floats, linear: Floats) -> Floats:
        """Return how far each class's θᵀx is above that of the row's own class."""
        scores = with_baseline(linear)
        return scores - (scores * indicators(y, scores.shape[-1])).sum(axis=-1, keepdims=True)


SOFTMAX = SoftmaxFamily()
