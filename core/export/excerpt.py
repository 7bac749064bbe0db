"""The part of a table that some work uses, as a plain file that can be given to others."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import pandas as pd
import pyarrow as pa
from pyarrow.csv import write_csv

from ..errors import InputError
from ..lazy import cached_property
from ..reading import read_table
from ..steps import Action, Fill, HoldBack, Keep, OrderChoice, Step, name_in_formula, prepare
from ..tables import Edits, ReadOptions, Table, column_kind, open_questions, unique_names

_GAP = "(missing)"  # fills a row that would otherwise be an empty line, and be skipped
_MOST_LEVELS_IN_ORDER = 40  # of more, only the baseline is kept
_SOUGHT = OrderChoice()


@dataclass(frozen=True, eq=False)
class Excerpt:
    """An excerpt holds rows, steps and a test set that give the table that some work had."""

    table: Table
    steps: tuple[Step, ...]
    hold_back: HoldBack
    order: OrderChoice

    def columns_for(self, wanted: Collection[str]) -> list[str]:
        """Return the wanted columns, and those on which a step or the test set depends."""
        frame = self.table.frame
        needed = [name for name in frame if name in wanted]
        if not self._works_with(needed):
            needed = list(frame)
            for name in frame:
                fewer = [each for each in needed if each != name]
                if name not in wanted and self._works_with(fewer):
                    needed = fewer
        return needed

    def _works_with(self, columns: list[str]) -> bool:
        return self._outcome(columns) == self._outcome_with_all

    @cached_property
    def _outcome_with_all(self) -> tuple[object, ...]:
        return self._outcome(list(self.table.frame))

    def _outcome(self, columns: list[str]) -> tuple[object, ...]:
        """Return any failure, and the times, series and groups that are followed, in words."""
        table = replace(self.table, frame=self.table.frame[columns])
        found = prepare(table, self.steps, self.hold_back, len(table.frame), self.order)
        orders = [order.words for order in found.plan.orders]
        return found.failure, orders, found.held and found.held.words


def rows_in_use(
    edited: Table,
    steps: Sequence[Step],
    hold_back: HoldBack,
    n_rows: int,
    targets: Collection[str],
    order: OrderChoice = _SOUGHT,
) -> Excerpt:
    """Return the rows that the edits and steps keep, numbered afresh. The file had `n_rows`.

    The steps up to the last that drops rows are taken here, since those rows are not handed on.
    If rows are dropped and a step looks back, all are taken, or a lag would jump the gaps.
    """
    taken = max((at + 1 for at, step in enumerate(steps) if isinstance(step, Keep)), default=0)
    if any(isinstance(step, Fill) for step in steps[:taken]):
        taken = len(steps)  # rows with a filled target go too, once every step has seen them
    if not taken and len(edited.frame) == n_rows:
        return Excerpt(edited, tuple(steps), hold_back, order)
    whole = prepare(edited, steps, hold_back, n_rows, order)
    if whole.failure:
        raise InputError(whole.failure)
    if any(action.expression.order for action in whole.plan.actions):
        taken = len(steps)
    frame = edited.frame
    if taken:
        # The same rows are held back at this point as in the end, so the same is learnt.
        early = hold_back if _learns(whole.plan.actions[:taken]) else HoldBack()
        part = prepare(edited, steps[:taken], early, n_rows, order)
        frame = part.table.frame
        if part.test is not None:
            frame = pd.concat([frame, part.test]).sort_index()
            frame.attrs = part.table.frame.attrs
    if taken == len(steps):
        for target in targets:  # a value that was filled in must not pass for a measured one
            frame = frame.drop(whole.filled.get(target, []), errors="ignore")
    if whole.test is not None:  # a row's lot goes by its number, which is about to change
        name = unique_names([*frame, *whole.table.frame.columns.difference(frame), "Test set"])[-1]
        frame = frame.assign(**{name: frame.index.isin(whole.test.index).astype(int)})
        hold_back = HoldBack("rule", rule=f"{name_in_formula(name)} == 1")
    table = replace(edited, frame=frame.reset_index(drop=True))
    return Excerpt(table, tuple(steps[taken:]), hold_back, replace(order, unedited=None))


def _learns(actions: Sequence[Action]) -> bool:
    return any(action.expression.is_learnt for action in actions)


def plain_file(frame: pd.DataFrame, style: ReadOptions) -> tuple[bytes, ReadOptions, Edits]:
    """Return CSV text of these cells alone, and the options and baselines that give them back.

    Numbers keep the decimal mark of `style`, so that what was typed beside them means the same.
    """
    decimal, asked = style.decimal or ".", open_questions(frame)
    cells = pd.DataFrame({name: _as_text(column, decimal) for name, column in frame.items()})
    is_empty, first = cells.isna().all(axis=1), frame.columns[0]
    cells.loc[is_empty, first] = _GAP
    written = pa.BufferOutputStream()
    write_csv(pa.Table.from_pandas(cells, preserve_index=False), written)  # text is quoted
    content = written.getvalue().to_pybytes()
    kinds = {name: column_kind(frame[name]) for name in frame if name not in asked}
    missing: dict[str, tuple[str, ...]] = dict.fromkeys(kinds, ())
    if is_empty.any():
        missing[first] = (_GAP,)
    options = ReadOptions(
        separator=",",
        decimal=decimal,
        encoding="utf-8",
        header_row=1,
        date_order=style.date_order,
        column_types=tuple((n, "as_written" if k == "category" else k) for n, k in kinds.items()),
        missing=tuple(missing.items()),
    )
    table = read_table(content, options, to_fit=False)
    in_doubt = [each.lines[0] for each in table.questions if each.field == "is_data"]
    if in_doubt or table.set_aside:
        options = replace(
            options,
            keep_rows=tuple(row.line for row in table.set_aside),
            is_data=tuple((line, True) for line in in_doubt),
        )
        table = read_table(content, options, to_fit=False)
    read = table.frame
    if list(read) != list(frame) or not all(_are_same(read[name], frame[name]) for name in kinds):
        raise InputError("This table cannot be written as a plain file that reads back the same.")
    ordered = frame[list(kinds)].select_dtypes("category")
    moves = [(name, level) for name in ordered for level in _moves(read[name], frame[name])]
    return content, options, Edits(baselines=tuple(moves))


def _as_text(column: pd.Series, decimal: str) -> pd.Series:
    if column.dtype == "float64" and (column % 1).any():  # Arrow writes the same digits far sooner
        digits = pa.array(column, from_pandas=True).cast(pa.string())
        column = pd.Series(pd.array(digits, dtype="str"), column.index)
        return column.str.replace(".", decimal)
    text = column.astype("str").where(column.notna())
    return text.str.replace(".", decimal) if column_kind(column) == "number" else text


def _are_same(ours: pd.Series, theirs: pd.Series) -> bool:
    kind = {"number": "float64", "date": "datetime64[us]"}.get(column_kind(theirs), "str")
    return ours.astype(kind).equals(theirs.astype(kind).reset_index(drop=True))


def _moves(read: pd.Series, original: pd.Series) -> list[str]:
    """Return the levels to put first, one after another, for an order that text cannot record."""
    wanted = original.cat.remove_unused_categories().cat.categories.astype("str").tolist()
    now = read.astype("category").cat.categories.tolist()
    if len(wanted) > _MOST_LEVELS_IN_ORDER:
        return [] if now[0] == wanted[0] else wanted[:1]
    n_moved = 0
    while [each for each in now if each in wanted[n_moved:]] != wanted[n_moved:]:
        n_moved += 1
    return wanted[:n_moved][::-1]
