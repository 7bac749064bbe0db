"""The last rows of a table: its summaries, and whatever was jotted down with them."""

import re

import numpy as np
import pyarrow.compute as pc

from ...spelling import narrow
from .body import BEYOND_CHANCE, SOME, Body, Label, rows_in
from .summary_words import SUBTOTAL, is_emphatic, is_firm, is_the, names_a_part, summary_kind
from .unlabelled import why_unlabelled

_MOST_AT_FOOT = 20


def foot_rows(body: Body, subtotals: list[int]) -> dict[int, str]:
    """Go down the last rows. Once a labelled summary is borne out, the data has ended."""
    reasons: dict[int, str] = {}
    first = max(2, len(body) - _MOST_AT_FOOT, *_last_run(subtotals)[:1])
    labels = {row: label for row in range(first, len(body)) if (label := body.label(row))}
    for row in range(first, len(body)):
        aside = [*subtotals, *reasons]
        if row not in labels:
            if row not in subtotals and (why := why_unlabelled(body, row, aside)):
                reasons[row] = why
        elif (end := _end_of_data(body, row, labels, aside)) is not None:
            if names_a_part(labels[row].text) and row + 1 < len(body):
                reasons[row] = SUBTOTAL
                continue
            return reasons | _from_summary_on(body, row, end, labels, aside)
        elif row not in subtotals and (why := _why_by_label(body, row, labels, aside)):
            reasons[row] = why
    return reasons


def _last_run(rows: list[int]) -> list[int]:
    return [row for at, row in enumerate(rows) if rows[-1] - row == len(rows) - 1 - at]


def _run_above(row: int, labels: dict[int, Label]) -> range:
    """This row and the labelled ones straight above it, going up."""
    top = row
    while top - 1 in labels:
        top -= 1
    return range(row, top - 1, -1)


def _is_last_run(body: Body, row: int, labels: dict[int, Label]) -> bool:
    return all(below in labels for below in range(row, len(body)))


def _end_of_data(body: Body, row: int, labels: dict[int, Label], aside: list[int]) -> int | None:
    """Where the rows that this one summarises end, since other statistics may come between."""
    label, run = labels[row], _run_above(row, labels)
    gaps = [above for above in range(row, max(row - 6, 1), -1) if body.grid.follows_gap(above)]
    if _is_category(body, label, body.rows_above(run[-1], aside)):
        found = body.agreement(row, rows_in(body.rows_above(row, aside)))
        return row if found.sums and found.surprise >= BEYOND_CHANCE else None
    closes = _is_last_run(body, row, labels)
    for end in dict.fromkeys([*run, *gaps[:1]]):
        others = rows_in(body.rows_above(end, aside))
        if body.bears_out(label, row, others, amid_data=not closes):
            return end
        if body.count(others) > 2 and body.agreement(row, others, label.kind).is_full:
            below = labels.get(row + 1)  # Min and Max vouch for each other
            paired = below and body.agreement(row + 1, others, below.kind).is_full
            if paired or (closes and end in gaps):
                return end
    return None


def _is_category(body: Body, label: Label, others: np.ndarray) -> bool:
    """Such as Average, between Poor and Good."""
    if label.column in body.numbers:
        return False
    same = pc.equal(body.grid.columns[label.column], label.text).fill_null(False)
    return bool(np.asarray(same)[others].any())


def _from_summary_on(
    body: Body, summary: int, end: int, labels: dict[int, Label], aside: list[int]
) -> dict[int, str]:
    """Whatever stands with a summary goes with it, except for rows like those of the data."""
    data = body.rows_above(end, aside)
    rest = [row for row in range(end, len(body)) if row != summary]
    unknown = [row for row in rest if row not in labels]
    known = {_shape(text) for row in np.flatnonzero(data)[-50:] for _, text in body.words(int(row))}
    is_data = set(unknown) if len(unknown) >= max(data.sum(), 4) else set()
    is_data |= {row for row in unknown if _is_like_data(body, row, known)}
    if body.agreement(summary, rows_in(data), labels[summary].kind).surprise < SOME:
        is_data = set(unknown)  # too little to go on for any row but its own
    reasons = dict.fromkeys(rest, "it stands with the summary below the data")
    for row in (summary, *(row for row in rest if row in labels)):
        found = body.agreement(row, rows_in(data), kind := labels[row].kind)
        if row == summary or found.is_full:
            reasons[row] = is_the("average" if kind == "total" and not found.sums else kind)
    return {row: why for row, why in reasons.items() if row not in is_data}


def _shape(text: str) -> str:
    """The same for Plot 7 and Plot 12, and for A and G."""
    return re.sub(r"\d+|^.$", "0", narrow(text).casefold())


def _is_like_data(body: Body, row: int, known: set[str]) -> bool:
    if words := body.words(row):
        return any(_shape(text) in known for _, text in words)
    return not known and bool(body.cells(row)[0].strip())


def _why_by_label(body: Body, row: int, labels: dict[int, Label], aside: list[int]) -> str | None:
    """With no arithmetic to go by, the label must be unmistakable or out of place."""
    label, run = labels[row], _run_above(row, labels)
    others, closes = body.rows_above(run[-1], aside), _is_last_run(body, row, labels)
    if _is_category(body, label, body.rows_above(len(body), [*aside, row])):
        return None
    in_values = label.column in body.numbers or label.column in body.dates
    misplaced = in_values and not "".join(body.cells(row)[: label.column]).strip()
    firm = any(is_firm(labels[above].text) for above in run)
    apart = closes and firm and any(map(body.grid.follows_gap, run))
    if apart or is_emphatic(label.text) or (closes and misplaced):
        return "it is labelled as a summary, not an observation"
    if closes and summary_kind(label.text) == "total" and _is_near_sum(body, row, others):
        return "it is labelled as a total and is close to the sum of the other rows"
    return None


def _is_near_sum(body: Body, row: int, others: np.ndarray) -> bool:
    """A total that was not updated: in every column far nearer the sum than any one row."""
    with np.errstate(all="ignore"):
        ratios = [
            (column.values[row] / np.nansum(rest), column.values[row] / np.fmax.reduce(rest))
            for column in body.numbers.values()
            if np.isfinite(column.values[row]) and len(rest := column.values[others])
        ]
    return bool(ratios) and all(0.8 < of_sum < 1.25 and of_max > 2 for of_sum, of_max in ratios)
