"""Which row comes before which, for `lag`, `diff`, `cumsum` and the last rows."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..spelling import level_name
from ..structure import NO_TIME, ROW_ORDER, periods, time_and_series, time_columns
from ..tables import Table
from ..wording import listing
from .frames import respelt, stacked

REPEATED_TIMES = "it is unclear which comes first"


@dataclass(frozen=True)
class OrderChoice:
    """This names the columns of the time and of the groups. None asks for one to be found."""

    time: str | None = None
    cluster: str | None = None
    unedited: Table | None = None  # has the excluded rows, each of which leaves a gap

    def columns_in(self, frame: pd.DataFrame) -> tuple[str | None, str | None]:
        """Return the time, or None for the file's order, and any column that names the series."""
        named = self.time if self.time in (NO_TIME, ROW_ORDER, *frame) else None
        group = self.cluster if self.cluster in frame else None
        time, series = time_and_series(frame, named, group)
        return (None, group) if time in (None, ROW_ORDER) else (time, series)


@dataclass(frozen=True, eq=False)
class Order:
    """An order gives each row a series and a period, so that neighbours in time are 1 apart."""

    time: str | None  # None is the file's order
    series: str | None
    keys: pd.DataFrame  # those columns, in every row, even one that is left out
    places: pd.DataFrame  # the series and the period of each row that is left in

    @property
    def words(self) -> str:
        within = f", within each {self.series}" if self.series else ""
        return f"in order of {self.time}{within}" if self.time else f"in the file’s order{within}"

    def unambiguous(self) -> "Order":
        """Return this order, unless two rows of one series have the same time."""
        if self.time is None or not self.places.dropna().duplicated().any():
            return self
        is_repeat = self.places.duplicated() & self.places.notna().all(axis=1)
        repeated = self.keys.reindex(self.places.index)[is_repeat].iloc[0]
        shared = listing(f"{name} = {_written(value)}" for name, value in repeated.items())
        raise InputError(
            f"More than one row has {shared}, so {REPEATED_TIMES}. Remove the "
            "repeats, name the column that tells the series apart, or follow the file’s order.",
        )

    def continued(self, rows: pd.DataFrame) -> "Order":
        """Return the order with new rows, each of which replaces any row of its series and time."""
        if self.series and self.series not in rows:
            raise InputError(
                f"The new rows have no column {self.series}, which says whose past to look at."
            )
        new = respelt(rows[[name for name in self.keys if name in rows]], self.keys)
        keys = stacked(self.keys, new)
        places = _places(keys, self.time, self.series, rows.index)
        past, added = places.loc[self.places.index], places.loc[rows.index]
        is_replaced = pd.MultiIndex.from_frame(past).isin(pd.MultiIndex.from_frame(added))
        past.loc[is_replaced, "period"] = np.nan
        return replace(self, keys=keys, places=pd.concat([past, added])).unambiguous()


def find_order(
    frame: pd.DataFrame,
    choice: OrderChoice,
    every_row: pd.DataFrame | None = None,
    later: pd.Index | None = None,
) -> Order:
    """Return the order of the frame's rows among `every_row`, which has those left out as well.

    The `later` rows are from a second file, and have no say in which columns are followed.
    """
    every_row = frame if every_row is None else every_row
    later = frame.index[:0] if later is None else later
    for rows in (every_row, frame):  # the rows that are left out may hide the time
        time, series = choice.columns_in(rows[~rows.index.isin(later)] if len(later) else rows)
        if time or every_row is frame:
            break
    names = [*filter(None, [series]), *(time_columns(rows, time) if time else ())]
    keys = every_row[[*dict.fromkeys(names)]]
    return Order(time, series, keys, _places(keys, time, series, later).reindex(frame.index))


def _places(
    keys: pd.DataFrame, time: str | None, series: str | None, later: pd.Index
) -> pd.DataFrame:
    """Return each row's series and period. If no `later` row has a time, they follow the rest."""
    codes = pd.factorize(keys[series])[0] if series else np.zeros(len(keys))
    numbers = {
        "series": np.where(codes < 0, np.nan, codes),
        "period": periods(keys, time or ROW_ORDER, series),
    }
    places = pd.DataFrame(numbers, keys.index)
    is_later = places.index.isin(later)
    if is_later.any() and places["period"][is_later].isna().all():
        last = places.groupby("series")["period"].transform("max").fillna(0)
        places.loc[is_later, "period"] = last + places[is_later].groupby("series").cumcount() + 1
    return places


def _written(value: object) -> str:
    return (
        str(value).removesuffix(" 00:00:00")
        if isinstance(value, pd.Timestamp)
        else level_name(value)
    )
