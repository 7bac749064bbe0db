"""Give each column its type and values, with an account of what that took."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import cache

import numpy as np
import pyarrow as pa

from ...lazy import cached_property
from ...progress import Progress
from ...tables import CATEGORY_TYPES, Question, ReadOptions, SetAside, Weight
from ..grid import without_cells
from ..layout.asides import HIDDEN, RowDoubt, settle_rows
from ..layout.body import Body
from ..layout.layout import Layout
from ..layout.totals import find_totals
from ..workers import map_with_progress
from . import notations
from .categories import leave_as_text, read_categories
from .column import Column
from .date_columns import Dates, facts_of, read_dates, settle_orders
from .decimal_marks import gather_evidence, settle_marks
from .doubts import doubts_about
from .kinds import guess_kind
from .labels import apply_labels
from .number_columns import Numbers, as_written, read_numbers
from .ranges import as_ranges, look_for_ranges
from .sentences import ask, ask_date_order, ask_decimal, on_dates, on_lost, on_numbers


class Values:
    """This gives each column its values, and gathers what has to be said or asked about them.

    Numbers come first, since they show which rows are totals; then dates; then the rest.

    What is in doubt is judged again without the `excluded` rows, and asked only if it still is. So
    excluding a row can settle a column, but never changes one that was settled.
    """

    def __init__(
        self, layout: Layout, options: ReadOptions, excluded: Collection[int], progress: Progress
    ) -> None:
        grid, names = layout.body, layout.names
        self.grid, self.options, self.settled = grid, options, options
        self.excluded = excluded
        self.questions, self.set_aside = list[Question](), list[SetAside]()
        chosen, missing = dict(options.column_types), dict(options.missing)
        self.columns = {
            name: Column(name, cells, chosen.get(name), missing.get(name))
            for name, cells in zip(names, grid.columns, strict=True)
        }
        labelled = {name: each for name, each in (grid.labels or {}).items() if each}
        unsure = {name: apply_labels(self.columns[name], each) for name, each in labelled.items()}
        kinds = {name: each.chosen or guess_kind(each) for name, each in self.columns.items()}
        self._add_numbers([n for n in names if kinds[n] not in ("date", *CATEGORY_TYPES)], progress)
        self._add_dates([name for name in names if kinds[name] == "date"])
        doubts = defaultdict(list)
        for name, column in self.columns.items():
            if unsure.get(name):
                column.doubt = unsure[name]
                leave_as_text(column)
            if column.chosen == "ranges":
                column.cells = as_ranges(column.cells)
            if column.values is None:
                read_categories(column, self.included)
                column.say(*on_lost(column, None, "category"), weight=Weight.LOST)
            if doubt := column.doubt:
                # A code for missing is the same in every column, so one question serves them all.
                about = None if doubt.field == "missing" else name
                doubts[doubt, about].append(name)
            elif column.markers:
                missing.setdefault(name, column.markers)
        self.questions += [ask(doubt, asked, options) for (doubt, _), asked in doubts.items()]
        self.settled = replace(self.settled, missing=tuple(missing.items()))

    @cached_property
    def included(self) -> np.ndarray | None:
        """Return the positions of the rows in use once totals are set aside, or None for all."""
        rows = np.flatnonzero(~np.isin(np.arange(len(self.grid)), list(self.excluded)))
        return rows if 0 < len(rows) < len(self.grid) else None

    def _add_numbers(self, names: list[str], progress: Progress) -> None:
        columns, chosen, separator = self.columns, self.options.decimal, self.grid.separator
        evidence = {n: gather_evidence(columns[n].cells, columns[n].sample) for n in names}
        marks = settle_marks(evidence, separator, chosen)

        def read(name: str) -> Numbers:
            return read_numbers(columns[name], marks[name] or ".", strict=bool(chosen))

        numbers = dict(zip(names, map_with_progress(read, names, progress), strict=True))
        proofs = Counter(mark for each in evidence.values() for mark in each.proofs)
        spare = 0 if separator == ";" else 1  # semicolons already suggest decimal commas
        may_list = not chosen and proofs[","] <= proofs["."] + spare
        used: set[str | None] = set()
        numbers = self._without_totals(numbers)
        if not all(marks.values()) and self.included is not None:
            for name in [name for name in names if not marks[name]]:
                part = columns[name].only(self.included)
                evidence[name] = gather_evidence(part.cells, part.sample)
                marks[name] = settle_marks(evidence, separator, chosen)[name]
                numbers[name] = read(name)
        for name, found in numbers.items():
            column, mark, seen = columns[name], marks[name], evidence[name]
            column.doubt = next(doubts_about(column, found, may_list), None) if mark else None
            if column.doubt and mark and self.included is not None:
                part = column.only(self.included)
                found_there = read_numbers(part, mark, strict=bool(chosen))
                column.doubt = next(doubts_about(part, found_there, may_list), None)
                # The rows in use also decide the notation.
                column.sample, column.markers = part.sample, ()
                found = read(name)
            if column.doubt or not mark:
                leave_as_text(column)
                continue
            column.values = as_written(found.values, column.cells, mark)
            column.unit = found.unit
            has_mark = bool(seen.proofs or seen.doubt)  # plain whole numbers have none
            if has_mark:
                used |= {mark, *seen.proofs}
            kind = "marks" if found.notation == notations.mark and not column.chosen else ""
            column.say(*on_numbers(found, mark if has_mark else None), kind=kind)
            column.say(*on_lost(column, found.strays, "number"), weight=Weight.LOST)
        if unsettled := [name for name in names if not marks[name]]:
            self.questions.append(ask_decimal(unsettled, evidence[unsettled[0]].doubt or ""))
        elif not chosen and len(used) < 2:
            self.settled = replace(self.settled, decimal=next(iter(used), "."))

    def _without_totals(self, numbers: dict[str, Numbers]) -> dict[str, Numbers]:
        """Set aside the summary rows and hidden rows, and return the numbers of the others."""
        grid, places = self.grid, enumerate(self.columns)
        body = Body(grid, {at: numbers[name] for at, name in places if name in numbers})
        reasons, doubts = find_totals(body)
        if hidden := grid.rows_on(grid.hidden):
            reasons |= find_totals(body, set(hidden))[0]  # a total may be of the rows in view
            doubts = [doubt for doubt in doubts if doubt.rows[0] not in reasons]
            doubts.append(RowDoubt(hidden, HIDDEN, is_data=False))
        refused = [line for line, is_data in dict(self.options.is_data).items() if not is_data]
        reasons |= dict.fromkeys(grid.rows_on(refused), "you said that it is not data")
        aside, self.questions = settle_rows(grid, reasons, doubts, self.options)
        if not aside:
            return numbers
        rows = list(aside)
        self.grid, self.set_aside = grid.without(rows), list(aside.values())
        own = pa.table({name: column.cells for name, column in self.columns.items()})
        for name, cells in zip(
            self.columns, replace(grid, cells=own).without(rows).columns, strict=True
        ):
            self.columns[name].cells = cells
        at_foot = rows[0] == len(self.grid)
        kept = slice(rows[0]) if at_foot else np.delete(np.arange(len(grid)), rows)
        return {
            name: replace(each, values=each.values[kept], strays=each.strays[kept])
            for name, each in numbers.items()
        }

    def _add_dates(self, names: list[str]) -> None:
        dates, known = {}, cache(facts_of)

        def read(column: Column) -> Dates:
            cells = without_cells(column.cells, column.missing) if column.missing else column.cells
            return read_dates(cells, known)

        for name in names:
            column = self.columns[name]
            found = read(column)
            if found.are_dates and not column.chosen:
                look_for_ranges(column)
            if column.doubt and self.included is not None:
                part = column.only(self.included)
                look_for_ranges(part)
                column.doubt = part.doubt
            if column.doubt:
                leave_as_text(column)
            elif column.chosen == "date" or (found.are_dates and not column.chosen):
                dates[column.name] = found
        orders, evidence = settle_orders(dates, self.options.date_order), dict(dates)
        if self.included is not None:
            for name in [name for name, order in orders.items() if not order]:
                evidence[name] = read(self.columns[name].only(self.included))
                orders[name] = settle_orders(evidence, self.options.date_order).get(name, "day")
        for name, found in dates.items():
            column, order = self.columns[name], orders.get(name)
            if name in orders and not order:
                leave_as_text(column)
                continue
            column.values, strays = found.values(order or "day")
            column.say(*on_dates(found, order))
            column.say(*on_lost(column, strays, "date"), weight=Weight.LOST)
        used = set(orders.values())
        if unsettled := [name for name, order in orders.items() if not order]:
            self.questions.append(ask_date_order(unsettled, *evidence[unsettled[0]].choices()))
        elif len(used) == 1:
            self.settled = replace(self.settled, date_order=self.options.date_order or used.pop())
