"""How a column of the table is read as numbers: as it is, as elapsed time or as level codes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import InputError
from ..spelling import level_key, level_name, sorted_levels
from ..wording import listing, number

SECONDS = {"years": 365.25 * 86_400, "days": 86_400, "hours": 3_600, "seconds": 1}


@dataclass(frozen=True)
class Variable:
    name: str
    levels: tuple[str, ...] | None = None  # for a category, baseline first
    origin: pd.Timestamp | None = None  # for a date
    unit: str = ""

    @property
    def is_category(self) -> bool:
        return self.levels is not None

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else str(self.name)

    def numbers(self, column: pd.Series) -> Floats:
        """Return the column as floats, with NaN where a value is missing."""
        if self.levels is not None:
            return self._known_codes(column)
        try:
            if self.origin is None:
                if column.dtype.kind in "Mm":
                    raise TypeError
                return column.to_numpy(dtype=float, na_value=np.nan)
            if column.dtype.kind in "fiu" and column.notna().any():
                raise TypeError
            dates = pd.to_datetime(column, format="ISO8601")
            zoned = dates if dates.dt.tz else dates.dt.tz_localize(self.origin.tz)
            elapsed = zoned - self.origin
            return (elapsed / pd.Timedelta(seconds=SECONDS[self.unit])).to_numpy(dtype=float)
        except (TypeError, ValueError):
            kind = "numbers" if self.origin is None else "dates such as 2024-03-31"
            raise InputError(f"{self.name} must hold {kind}, as it does in the model.") from None

    def shown(self, values: Floats) -> np.ndarray:
        """Return the values as an axis or a table shows them. This undoes `numbers`."""
        if self.levels is not None:
            return np.array(self.levels, dtype=object)[values.astype(int)]
        if self.origin is None:
            return values
        milliseconds = np.round(values * SECONDS[self.unit] * 1000).astype("timedelta64[ms]")
        return self.origin.tz_localize(None).as_unit("ms").to_datetime64() + milliseconds

    def words(self, value: float) -> str:
        """Return one value as it reads in a sentence."""
        (shown,) = self.shown(np.array([value]))
        if self.origin is not None:
            return str(pd.Timestamp(shown).round("s")).removesuffix(" 00:00:00")
        if self.is_category:
            return shown
        return number(value, 6) if abs(value) >= 1e4 else number(value, 6).replace(",", "")  # years

    def codes(self, column: pd.Series) -> Floats:
        """Return each row's place among the levels: NaN if it is missing, and −1 if unknown.

        Another spelling counts as the reader counts it, unless it would suit two levels.
        """
        codes, found = pd.factorize(column)
        exact = {level: at for at, level in enumerate(self.levels or ())}
        loose: dict[str, int] = {}
        for key, at in zip(map(level_key, exact), exact.values(), strict=True):
            loose[key] = -1 if key in loose else at
        positions = [
            exact.get(name, loose.get(level_key(name), -1)) for name in map(level_name, found)
        ]
        return np.array([*positions, np.nan])[codes]

    def _known_codes(self, column: pd.Series) -> Floats:
        codes = self.codes(column)
        if (codes < 0).any():
            unseen = map(level_name, column[codes < 0].unique())
            raise InputError(
                f"The model has never seen {listing(unseen, 'or')} in {self.name}. "
                f"It knows {listing(self.levels or ())}."
            )
        return codes


def learn_variable(name: str, column: pd.Series) -> Variable:
    """Settle a column's levels or its time scale from the rows in use."""
    if column.dtype.kind in "fiu":
        return Variable(name)
    if column.dtype.kind == "M":
        origin = column.min()
        span = (column.max() - origin).total_seconds()
        unit = next((unit for unit, size in SECONDS.items() if span >= 3 * size), "seconds")
        return Variable(name, origin=origin, unit=unit)
    return Variable(name, levels=sorted_levels(column))
