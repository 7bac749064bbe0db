"""Which rows are the test set."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Mask
from ..spelling import level_name
from ..structure import NO_TIME, likely_grouping
from ..tables import Table
from ..wording import percentage
from .formula import Scope
from .ordering import Order


@dataclass(frozen=True)
class HoldBack:
    method: Literal["none", "share", "last", "rule", "file"] = "none"
    share: float = 0.25
    seed: int = 0
    last: int | None = None  # rows; by default the share of them
    rule: str = ""
    file: Table | None = None  # read as the table's own file was
    takes_groups: bool = True  # a share is of whole groups, if the user names them
    seeks_groups: bool = True  # or if the table seems to have some

    def rows_in(self, scope: Scope, is_free: Mask, cluster: str | None = None) -> "Held":
        """Return which rows are held back, of those that `is_free` allows."""
        frame = scope.frame
        count = max(round(self.share * is_free.sum()), 1)
        if self.method == "share":
            return self._at_random(frame, is_free, count, cluster)
        if self.method == "last":
            return _latest(scope.order, is_free, self.last or count)
        holds = scope.condition(self.rule).series(frame).to_numpy() == 1
        return Held(is_free & holds, f"those where {self.rule}")

    def _at_random(
        self, frame: pd.DataFrame, is_free: Mask, count: int, cluster: str | None
    ) -> "Held":
        """Draw rows or whole groups. Lots go by label, so that leaving a row out moves no other."""
        grouping = self._grouping(frame[is_free], cluster)
        lots = pd.Series(
            np.random.default_rng(self.seed).random(frame.index.max() + 1)[frame.index]
        )
        words = f"a random {percentage(self.share, 2)}, with seed {self.seed}"
        if grouping is None or not self.takes_groups:
            drawn = lots[is_free].nsmallest(count).index
            return Held(lots.index.isin(drawn), words, grouping)
        codes, labels = pd.factorize(frame[grouping])
        names = np.array([f"{self.seed} {level_name(label)}" for label in labels], object)
        of_groups = np.append(pd.util.hash_array(names) / 2.0**64, np.nan)
        lots = pd.Series(of_groups[codes]).fillna(lots)  # a row with no label draws alone
        return Held(
            _lowest(lots.where(is_free), count), f"{words}, each {grouping} whole", grouping
        )

    def _grouping(self, frame: pd.DataFrame, cluster: str | None) -> str | None:
        if cluster in frame:
            return cluster if frame[cluster].nunique(dropna=False) > 1 else None
        return likely_grouping(frame) if self.seeks_groups and cluster != NO_TIME else None


class Held(NamedTuple):
    """These are the rows of a test set, and how they were chosen."""

    rows: Mask
    words: str
    grouping: str | None = None  # the column whose groups a share could take whole


def _latest(order: Order, is_free: Mask, count: int) -> Held:
    """Hold back the end of every series. Rows of one time stay together."""
    places = order.places.reset_index(drop=True).dropna()
    free = places[is_free[places.index]]
    from_the_end = free.groupby("series")["period"].rank("dense", ascending=False)
    words = f"the latest by {order.time}" if order.time else "the last ones"
    within = f" of each {order.series}" if order.series else ""
    return Held(_lowest(from_the_end.reindex(range(len(is_free))), count), words + within)


def _lowest(values: pd.Series, count: int) -> Mask:
    """Return the rows with the lowest values: as near to `count` as keeps equal values together."""
    totals = values.value_counts().sort_index().cumsum()
    if totals.empty:
        return np.zeros(len(values), bool)
    if count < totals.iloc[-1] and len(totals) > 1:
        totals = totals.iloc[:-1]  # rounding up must leave something to learn from
    return (values <= (totals - count).abs().idxmin()).to_numpy()
