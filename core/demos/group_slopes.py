"""One feature's slope three ways: through all the rows, within groups, and between their means."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, Indices
from ..design import Design, Observations, sample_rows
from ..spelling import level_name
from ..structure import possible_groupings

_FEW_LEVELS, _SEARCHED_ROWS, _SEARCHED_FEATURES = 8, 2_000, 6
# A category changes a slope if it moves it by this share, and by this many standard errors.
_LEAST_CHANGE, _LEAST_EVIDENCE = 1 / 3, 4.0
_ROUNDING = 1e-16  # a smaller share of the feature's variation is no variation at all


@dataclass(frozen=True, eq=False)
class GroupSlopes:
    """Three least-squares slopes. One is NaN if the feature does not vary in that way.

    Rows count by their weights and counts, and a group by those of all its rows. So the pooled
    slope is `x_between` of the slope between groups, plus the rest of the slope within them.
    """

    labels: pd.Index  # of the groups
    codes: Indices  # each row's group
    x_means: Floats  # of each group
    y_means: Floats
    x_ends: tuple[Floats, Floats]  # each group's lowest and highest value of the feature
    centre: tuple[float, float]  # the means of all the rows
    pooled: float
    within: float  # one slope for all the groups, each at its own height
    between: float
    x_between: float  # the share of the feature's variation that lies between groups
    y_between: float  # and that of the target's
    by_chance: float  # the share that labels dealt at random would have, on average
    gap_error: float  # the standard error of between − within, were the rows independent

    def name_of(self, group: int) -> str:
        label = self.labels[group]
        return "(blank)" if pd.isna(label) else level_name(label)

    def on_line(self, slope: float, x: Floats) -> Floats:
        """Return heights on the line through the centre, as the pooled and between lines go."""
        return self.centre[1] + slope * (x - self.centre[0])

    def on_own_lines(self, x: Floats) -> Floats:
        """Return the height of each group's own line, at a value of the feature for each."""
        return self.y_means + np.nan_to_num(self.within) * (x - self.x_means)

    @property
    def differ(self) -> bool:
        """Whether allowing for the groups changes the slope by much, and by more than luck."""
        larger = max(abs(self.pooled), abs(self.within))
        is_much = abs(self.within - self.pooled) > _LEAST_CHANGE * larger
        return is_much and abs(self.between - self.within) > _LEAST_EVIDENCE * self.gap_error

    @property
    def is_reversed(self) -> bool:
        """Whether this is Simpson's paradox: the slope within groups opposes the pooled one."""
        return self.differ and self.within * self.pooled < 0


def group_slopes(rows: Observations, column: str, feature: str) -> GroupSlopes:
    """Return the target's slopes on this feature alone. Rows with no label make one group."""
    codes, labels = pd.factorize(rows.column(column), use_na_sentinel=False)
    shares = np.ones(len(rows)) if rows.shares is None else rows.shares
    sizes, x = np.bincount(codes, shares), rows.inputs[feature]
    both = np.array([x, rows.y])
    centre = np.average(both, axis=1, weights=shares)
    both -= centre[:, None]
    means = np.array([np.bincount(codes, shares * each) / sizes for each in both])
    rest = both - means[:, codes]
    # Each is a 2 × 2 table of the sums of squares and products of x and y.
    between, within = means * sizes @ means.T, rest * shares @ rest.T
    total = between + within

    def slope(sums: Floats) -> float:
        return float(sums[0, 1] / sums[0, 0]) if sums[0, 0] > _ROUNDING * total[0, 0] else math.nan

    def share_between(axis: int) -> float:
        return float(between[axis, axis] / total[axis, axis]) if total[axis, axis] else 0.0

    gap_error, df = math.nan, rows.n_cases - len(labels) - 1
    if df > 0 and math.isfinite(slope(between) + slope(within)):
        variance = max(within[1, 1] - slope(within) * within[0, 1], _ROUNDING * total[1, 1]) / df
        gap_error = math.sqrt(variance / between[0, 0] + variance / within[0, 0])
    by_group = pd.Series(x).groupby(codes)
    return GroupSlopes(
        pd.Index(labels),
        codes,
        x_means=centre[0] + means[0],
        y_means=centre[1] + means[1],
        x_ends=(by_group.min().to_numpy(), by_group.max().to_numpy()),
        centre=(float(centre[0]), float(centre[1])),
        pooled=slope(total),
        within=slope(within),
        between=slope(between),
        x_between=share_between(0),
        y_between=share_between(1),
        by_chance=(len(labels) - 1) / max(rows.n_cases - 1, 1),
        gap_error=gap_error,
    )


def groups_to_draw(design: Design, but: Collection[str] = ()) -> dict[str, str]:
    """Return the columns whose groups are worth a picture, each with a feature to draw along.

    They are the rows' own groups, and then any category of a few levels that changes a slope.
    """
    rows = design.observations
    features = [name for name, (low, high) in rows.ranges.items() if low < high]
    if not features:
        return {}
    some = rows.take(sample_rows(len(rows), _SEARCHED_ROWS))
    own, found = rows.structure.groups, {}
    others = possible_groupings(rows.frame.iloc[some.positions], [*but, *own, rows.spec.target])
    for column in (*own, *(name for name in others if some.column(name).nunique() <= _FEW_LEVELS)):
        along = [name for name in features if name != column][:_SEARCHED_FEATURES]
        changed = (name for name in along if group_slopes(some, column, name).differ)
        if feature := next(changed, along[0] if along and column in own else None):
            found[column] = feature
    return found


def group_slopes_of(design: Design, column: str, feature: str) -> GroupSlopes:
    """Return `group_slopes` for the rows of a design."""
    return group_slopes(design.observations, column, feature)
