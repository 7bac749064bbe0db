"""Which of several classes are separated, by name."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Mask
from ..design import Design
from ..families import indicators, with_baseline
from ..wording import listing
from .newton import runaway_within

_TIED = 1e-6  # of the greatest gain


def absent_classes(design: Design) -> str | None:
    """Return a clause that names the classes which some level never has, or None if all do."""
    rows, classes, findings = design.observations, design.target.classes or (), []
    for name, codes, occurs in rows.levels_in(np.ones(len(rows), bool)):
        levels = np.array(rows.variables[name].levels, dtype=object)
        for code, label in enumerate(classes):
            lacks = occurs & (np.bincount(codes, rows.y == code, len(levels)) == 0)
            if lacks.any():
                findings.append(f"never {label} where {name} is {listing(levels[lacks], 'or')}")
    return f"{design.spec.target} is {listing(findings)}" if findings else None


def parted_classes(design: Design, columns: Sequence[int]) -> str:
    """Return the likes of “setosa from versicolor and virginica”, for what these columns split."""
    classes, is_parted = np.array(design.target.classes, dtype=object), _parted(design, columns)
    if not is_parted.any() or is_parted.sum() == len(classes) * (len(classes) - 1) > 2:
        return f"{'all' if is_parted.any() else 'some'} of {listing(classes)} from one another"
    findings = []
    while is_parted.any():
        one = is_parted.sum(axis=1).argmax()
        findings.append(f"{classes[one]} from {listing(classes[is_parted[one]])}")
        is_parted[one], is_parted[:, one] = False, False
    return ", and ".join(findings)


def _parted(design: Design, columns: Sequence[int]) -> Mask:
    """Return which pairs of classes draw apart as the coefficients run away."""
    count = design.target.n_predictors + 1
    if (runaway := runaway_within(design, columns)) is None:
        return np.zeros((count, count), bool)
    is_own = indicators(design.y, count)
    margins, gains = (each[is_own][:, None] - each for each in map(with_baseline, runaway))
    if np.all((margins > 0) | is_own):  # every row is in its right class already
        gains = 1.0 * ~is_own
    is_parted = is_own.T @ (gains > _TIED * gains.max())
    return np.asarray(is_parted | is_parted.T)
