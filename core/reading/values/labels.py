"""Codes with labels, as statistics packages keep them: 1 for North and 2 for South."""

from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from ...spelling import tidy
from ...tables import COLUMNS, is_no_answer, quoted, read_numeral, unique_names
from ...wording import listing
from .column import Column, Doubt


def with_labels(cells: pa.ChunkedArray, labels: Mapping[str, str]) -> pa.ChunkedArray:
    """Return each code's label, or the code if it has none. No two codes share one."""
    places = pc.index_in(cells, pa.array([*labels], pa.string()))
    return pc.coalesce(pa.array(unique_names(labels.values()), pa.string()).take(places), cells)


def apply_labels(column: Column, labels: Mapping[str, str]) -> Doubt | None:
    """Make categories of labelled codes, in their order. Return any doubt about what they are.

    Numbers with a few labels, as on the ends of a scale, stay numbers.
    """
    codes = [each for each in column.cells.unique().drop_null().to_pylist() if tidy(each)]
    bare, used = [each for each in codes if each not in labels], [*filter(labels.get, codes)]
    numbers = {each: numeral.point for each in codes if (numeral := read_numeral(tidy(each)))}
    if not used or column.chosen == "number":
        return None
    if column.chosen or not bare or len(numbers) < len(codes):
        order = (
            sorted(codes, key=numbers.__getitem__)
            if bare and len(numbers) == len(codes)
            else [*labels, *bare]
        )
        column.order = with_labels(pa.array(order, pa.string()), labels).to_pylist()
        column.cells, column.chosen = (
            with_labels(column.cells, labels),
            column.chosen or "as_written",
        )
        column.missing = column.missing or ()  # a level may well be called None or NA
        return None
    used.sort(key=numbers.__getitem__)
    meanings = {each: f"{tidy(each)} is labelled {quoted(labels[each])}" for each in used}
    said = listing(meanings.values(), most=3)
    if len(used) > len(bare) and not any(is_no_answer(labels[each]) for each in used):
        choices = ("as_written", "Categories"), ("number", "Numbers")
        return Doubt(
            f"{said}, but {listing(map(tidy, bare))} has no label. What are they?", choices
        )
    column.say(f"In {COLUMNS}, {said}. The numbers are used, not the labels.")
    low, high = (end(numbers[each] for each in bare) for end in (min, max))
    apart = [
        each
        for each in used
        if is_no_answer(labels[each]) or not low - 1 <= numbers[each] <= high + 1
    ]
    if apart and column.missing is None:
        said = listing(map(meanings.__getitem__, apart), most=3)
        answers = (tuple(map(tidy, apart)), "It means missing"), ((), "It is a value")
        return Doubt(f"{said}. Does that mean missing?", answers, "missing")
    return None
