"""Columns of text to dates, with the order of day and month settled by the whole file."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import MISSING_LABELS, is_missing_value
from .dates import WrittenDate, read_date


@dataclass(frozen=True)
class Dates:
    """A column's distinct spellings, each read both ways; or its values, if all are ISO dates."""

    texts: list[str]
    readings: list[WrittenDate | None]
    codes: np.ndarray
    iso: np.ndarray | None = None

    @property
    def proofs(self) -> set[str]:
        return {date.only_order for date in self.readings if date and date.only_order}

    @property
    def doubt(self) -> tuple[str, WrittenDate] | None:
        pairs = zip(self.texts, self.readings, strict=True)
        return next(((text, date) for text, date in pairs if date and date.is_ambiguous), None)

    def values(self, order: str) -> tuple[np.ndarray, np.ndarray]:
        """The dates, and a mask of the cells that are neither dates nor missing markers."""
        if self.iso is not None:
            return self.iso, np.zeros(len(self.iso), bool)
        # A column that proves both orders was typed in both: only its doubtful dates need one.
        mixed = len(self.proofs) > 1
        moments = [d and d.value((mixed and d.only_order) or order) for d in self.readings]
        strays = [
            not m and not is_missing_value(t) for m, t in zip(moments, self.texts, strict=True)
        ]
        return _as_array(pa.array(moments, pa.timestamp("us")))[self.codes], np.array(strays)[
            self.codes
        ]


def read_dates(cells: pa.ChunkedArray) -> Dates:
    present = pc.if_else(pc.is_in(cells, pa.array(sorted(MISSING_LABELS))), None, cells)
    with suppress(pa.ArrowInvalid):
        present[:20].cast(pa.timestamp("us"))  # failing on every cell is slow
        return Dates([], [], np.array([], int), _as_array(present.cast(pa.timestamp("us"))))
    coded = cells.fill_null("").combine_chunks().dictionary_encode()
    texts = coded.dictionary.to_pylist()
    return Dates(
        texts, [read_date(text, bare_digits=True) for text in texts], coded.indices.to_numpy()
    )


def _as_array(moments: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return np.array(moments.to_numpy(zero_copy_only=False), "datetime64[us]")


def settle_orders(columns: dict[str, Dates], chosen: str | None) -> dict[str, str | None]:
    """Each column's order: the user's, its own, the file's, or the customary one. None if open.

    Columns whose dates read the same either way are left out.
    """
    proved = {order for dates in columns.values() for order in dates.proofs}
    orders: dict[str, str | None] = {}
    for name, dates in columns.items():
        proofs, doubt = dates.proofs, dates.doubt
        if chosen and doubt:
            orders[name] = chosen
        elif not doubt and proofs:
            orders[name] = min(proofs)
        elif doubt:
            evidence = proofs or ({"day"} if doubt[1].dotted else proved)
            orders[name] = min(evidence) if len(evidence) == 1 else None
    return orders
