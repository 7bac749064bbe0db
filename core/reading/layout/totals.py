"""Rows that summarise other rows.

A label alone is not enough, since Total is also a company and Max a name; nor is a little
arithmetic, since 3 follows 1 and 2. A row goes when the two agree, or when its place vouches for
its label, or when chance cannot explain its sums.
"""

import numpy as np

from ...tables import quoted
from .body import BEYOND_CHANCE, SOME, STRONG, Body, Label, rows_in
from .foot import foot_rows
from .subtotals import find_subtotals
from .summary_words import SUBTOTAL, is_firm, is_the, summary_kind
from .unlabelled import NEARBY, sums_beyond_chance, towers

_MOST_AT_HEAD = 5


def find_totals(body: Body) -> tuple[dict[int, str], list[str]]:
    """The reason for leaving out each summary row, and notes on look-alikes that stay."""
    if not body.numbers or len(body) < 3:
        return {}, []
    subtotals, unproved = find_subtotals(body)
    reasons = dict.fromkeys(subtotals, SUBTOTAL)
    reasons |= foot_rows(body, subtotals)
    reasons |= _head(body, body.rows_above(len(body), list(reasons)))
    doubts = dict.fromkeys(unproved, "is labelled like a subtotal but does not add up")
    doubts |= _doubts(body, reasons)
    return reasons, [
        f"{body.grid.line_word.capitalize()} {body.grid.lines[row]:,}, "
        f"{quoted(body.grid.text(row))}, {doubts[row]}. It was kept; exclude it if it is a total."
        for row in sorted(doubts.keys() - reasons.keys())[:5]
    ]


def _head(body: Body, data: np.ndarray) -> dict[int, str]:
    """Some reports put their totals first."""
    labels: list[Label] = []
    while len(labels) < min(_MOST_AT_HEAD, len(body)) and (label := body.label(len(labels))):
        labels.append(label)
    data[: len(labels) or 1] = False
    if not labels and towers(body, 0, slice(1, NEARBY)):
        return {0: is_the("total")} if sums_beyond_chance(body, 0, data, BEYOND_CHANCE) else {}
    for count in range(len(labels), 0, -1):  # the last of them may be a real row, such as Max
        data[count : len(labels)] = True
        others, head = rows_in(data), list(enumerate(labels[:count]))
        sure = [body.bears_out(label, row, others, amid_data=True) for row, label in head]
        if any(sure):
            return {
                row: is_the(label.kind)
                for row, label in head
                if sure[row] or body.agreement(row, others, label.kind).is_full
            }
    return {}


def _doubts(body: Body, reasons: dict[int, str]) -> dict[int, str]:
    """A last row with mixed evidence stays, but not in silence."""
    row = len(body) - 1
    if row in reasons:
        return {}
    if totals := [at for at, why in reasons.items() if at > 1 and why != SUBTOTAL]:
        after = next(at for at in range(max(totals), len(body)) if at not in reasons)
        return {after: "comes after a summary of the rows above"}
    label = body.label(row)
    if label and summary_kind(label.text) == "total" and _dwarfs(body, row):
        return {row: "is far larger than the others but is not their sum"}
    if not 3 < row <= 10 * NEARBY or not body.words(row):  # among more, an average does no harm
        return {}
    found = body.agreement(row, rows_in(body.rows_above(row, list(reasons))))
    needed = (0 if is_firm(label.text) else SOME) if label and label.kind == "average" else STRONG
    if found.surprise > needed:
        return {row: f"matches the {'sum' if found.sums else 'average'} of the other rows"}
    return {}


def _dwarfs(body: Body, row: int) -> bool:
    columns = [column.values for column in body.numbers.values()]
    return any(values[row] / 2 > np.fmax.reduce(values[:row]) > 0 for values in columns)
