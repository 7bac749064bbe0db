"""The rows under the header, and the evidence that one of them summarises others."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...lazy import cached_property
from ..grid import Grid, pick
from ..values.number_columns import Numbers
from .agreement import Agreement, compare
from .header import cell_kind
from .summary_words import AVERAGE, TOTAL, ends_like_a_name, is_firm, summary_kind

Rows = slice | np.ndarray

# Amounts of `Agreement.surprise`. The weaker the label, the more the arithmetic must supply.
SOME, STRONG, BEYOND_CHANCE = 1.5, 3.0, 4.0
MOST_AT_HEAD, MOST_AT_FOOT, _MOST_LABELS, _LABELS_WITHIN = 5, 20, 50_000, 30
_SUMMARY = rf"(?i)(^| )({TOTAL}|{AVERAGE})($|[ :.])"


class Label(NamedTuple):
    column: int
    text: str
    kind: str


@dataclass(frozen=True)
class Body:
    """The body is the rows under the header, with its columns of numbers read, by position."""

    grid: Grid
    numbers: dict[int, Numbers]
    _cells: dict[int, list[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.grid)

    @cached_property
    def label_columns(self) -> list[int]:
        return [at for at in range(len(self.grid.columns)) if at not in self.numbers]

    @property
    def foot(self) -> range:
        return range(max(2, len(self) - MOST_AT_FOOT), len(self))

    def cells(self, row: int) -> list[str]:
        if row not in self._cells:
            self._cells[row] = self.grid.row(row)
        return self._cells[row]

    def values(self, rows: Rows) -> np.ndarray:
        return np.array([column.values[rows] for column in self.numbers.values()], float).T

    def labels(self) -> dict[int, Label]:
        """Return, by row, the labels of statistics near either end, and of totals anywhere.

        Averages are also looked for anywhere.
        """
        found = np.zeros(len(self), bool)
        for at, cells in enumerate(self.grid.columns[:3]):
            if at in self.numbers:
                rows = np.flatnonzero(self.numbers[at].strays)
                found[rows] |= _names_a_summary(pick(cells, rows))
            else:
                found |= _names_a_summary(cells)
        # Were most rows labelled so, it would be just a common word in this table.
        found &= found.mean() < 0.6 and found.sum() <= _MOST_LABELS
        found[:MOST_AT_HEAD] = found[-MOST_AT_FOOT:] = True
        labels = {row: self.label(row) for row in np.flatnonzero(found).tolist()}
        return {row: label for row, label in labels.items() if label}

    def count(self, rows: Rows) -> int:
        return len(self.grid.lines[rows])

    def between(self, start: int, end: int, aside: Collection[int]) -> Rows:
        """Return the rows from `start` up to `end`, but for those set aside.

        They come as a slice where possible, since indexing by an array copies each column.
        """
        if end - start < len(aside):
            return np.array([row for row in range(start, end) if row not in aside], int)
        inside = [row - start for row in aside if start <= row < end]
        return np.delete(np.arange(start, end), inside) if inside else slice(start, end)

    def words(self, row: int) -> list[tuple[int, str]]:
        """Return a row's cells that are neither values nor missing, each after its column."""
        return [
            (at, text)
            for at, text in enumerate(self.cells(row)[:_LABELS_WITHIN])
            if (at not in self.numbers or self.numbers[at].strays[row])
            and cell_kind(text) == "text"
        ]

    def label(self, row: int) -> Label | None:
        """Return the first cell of a row that names a statistic, if any does."""
        for at, text in self.words(row):
            kind = summary_kind(text, in_phrase=True)
            if kind and not self._is_summer(at, text):
                return Label(at, text, kind)
        return None

    def _is_summer(self, column: int, text: str) -> bool:
        """Return whether the text is Sum in a column of seasons such as Win and Spr."""
        if text.strip().lower() != "sum":
            return False
        seasons = pc.match_substring_regex(self.grid.columns[column][:1000], "(?i)^(win|spr|aut)$")
        return bool(pc.any(seasons).as_py())

    def agreement(self, row: int, others: Rows, kind: str = "total") -> Agreement:
        cells = self.cells(row)
        columns = (
            (float(column.values[row]), cells[at], column.values[others].astype(float, copy=False))
            for at, column in self.numbers.items()
            if np.isfinite(column.values[row])
        )
        return compare(columns, kind)

    def bears_out(self, label: Label, row: int, others: Rows, amid_data: bool = False) -> bool:
        """Return whether a row's arithmetic is good enough for a label of this strength."""
        count = self.count(others)
        if count < 2:
            return False
        found = self.agreement(row, others, label.kind)
        if label.kind == "total" and found.sums:
            if not summary_kind(label.text):  # a phrase, such as Total Energies, must do better
                return found.hits > found.misses and found.surprise >= SOME
            # Rates and years are not summed, so one column is enough where chance is ruled out.
            in_most = count > 2 and found.hits >= found.misses
            in_all = found.is_full and (found.sums == found.hits or found.surprise >= STRONG)
            return count > 4 or in_most or in_all
        if label.kind in ("minimum", "maximum", "count"):
            return found.is_full and found.hits > 2 and not amid_data  # real rows often tie
        if is_firm(label.text) and label.kind != "total":
            plain = not amid_data and (found.surprise >= 1 or (found.is_full and count > 4))
            return plain or found.surprise >= SOME
        is_easy = found.is_full and not amid_data and not ends_like_a_name(label.text)
        return found.surprise >= (SOME if is_easy else STRONG)


def _names_a_summary(cells: pa.ChunkedArray) -> np.ndarray:
    texts = cells.unique() if len(cells[:1000].unique()) < 500 else cells
    labels = texts.filter(pc.match_substring_regex(texts, _SUMMARY))
    return np.asarray(pc.is_in(cells, labels)) if len(labels) else np.zeros(len(cells), bool)
