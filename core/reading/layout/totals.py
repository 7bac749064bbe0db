"""Rows that summarise other rows.

A label alone is not enough, since Total is also a company and Max a name; nor is a little
arithmetic, since 3 follows 1 and 2. A row goes when the two agree, or when its place vouches for
its label, or when chance cannot explain its sums. With less than that the user is asked.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import takewhile

from ...spelling import narrow
from .asides import RowDoubt
from .body import MOST_AT_FOOT, MOST_AT_HEAD, SOME, STRONG, Body, Label
from .near_totals import near_totals
from .summary_words import SUBTOTAL, is_emphatic, is_firm, is_the, names_a_part, summary_kind
from .unlabelled import group_rows, towers, unlabelled_ends

Labels = dict[int, Label]
Reasons = dict[int, str]
_MOST_MISSES = 20
_BESIDE = "it stands with the summary below the data"


def find_totals(body: Body, ignored: Collection[int] = ()) -> tuple[Reasons, list[RowDoubt]]:
    """Return the reason for leaving out each summary row, and the look-alikes to ask about."""
    if not body.numbers or len(body) < 3:
        return {}, []
    labels = body.labels()
    reasons, missed = _borne_out(body, labels, {*ignored})
    subtotals = list(reasons.values()).count(SUBTOTAL)
    groups = group_rows(body, labels) if subtotals < 2 else []
    if groups:
        reasons, missed = _borne_out(body, labels, {*ignored, *groups})
        reasons |= dict.fromkeys(groups, SUBTOTAL)
    reasons |= unlabelled_ends(body, {*ignored, *reasons, *labels})
    foot = range(_end_of_data(body, labels, reasons), len(body))
    data = _like_data(body, [row for row in foot if row not in reasons and row not in labels])
    reasons = dict.fromkeys({*foot} - {*data}, _BESIDE) | reasons
    missed = [row for row in missed if row not in reasons and SUBTOTAL in reasons.values()]
    doubts = [
        RowDoubt(data, "it comes after a summary of the rows above"),
        RowDoubt(missed, "it is labelled like a subtotal, but does not add up"),
    ]
    doubts = [doubt for doubt in doubts if doubt.rows]
    aside = {*ignored, *reasons}
    return reasons, doubts or near_totals(body, labels, aside) or _last_row(body, labels, aside)


def _borne_out(body: Body, labels: Labels, ignored: set[int]) -> tuple[Reasons, list[int]]:
    """Return the reasons for the labelled rows that the arithmetic proves to be summaries.

    Also return the rows that are labelled like those, but do not add up.
    """
    reasons, aside = Reasons(), set(ignored)
    likely: list[int] = []  # rows that agree with too few others to prove anything
    missed: list[int] = []  # rows that do not agree
    proved: set[str] = set()  # the kinds of label that some row has borne out
    starts = [0]  # the first row of each group
    texts = Counter(label.text for label in labels.values())
    for row, label in labels.items():
        if row in aside:
            continue
        if len(missed) + len(likely) / 10 > _MOST_MISSES + len(reasons) and row not in body.foot:
            missed.append(row)  # just a common word in this table
            continue
        is_amid_data = any(below not in labels for below in range(row, len(body)))
        for start, end in _spans(body, row, labels, starts, aside):
            others, is_repeated = body.between(start, end, aside), texts[label.text] > 1
            if body.bears_out(label, row, others, is_amid_data):
                found, is_part = body.agreement(row, others, label.kind), names_a_part(label.text)
                if is_repeated and not is_part and found.surprise < SOME:
                    continue  # it may be a category, and small numbers often add up
                kind = "average" if label.kind == "total" and not found.sums else label.kind
                is_part = (is_part or is_repeated) and is_amid_data
                reasons |= dict.fromkeys({*range(end, row)} - aside, _BESIDE)
                reasons[row] = SUBTOTAL if is_part or 0 < start < row else is_the(kind)
                proved.add(label.kind)
                break
        else:  # a small group proves little, but counts beside others that do
            own = body.between(starts[-1], row, aside)
            if body.agreement(row, own, label.kind).is_full:
                likely.append(row)
            else:
                missed.append(row)
        if row in reasons or (row in likely[-1:] and label.kind in proved):
            aside.add(row)
            starts.append(row + 1)
    reasons |= {row: SUBTOTAL for row in likely if labels[row].kind in proved}
    # A label that mostly fails to add up is a category, and its successes are luck.
    fails = Counter(labels[row].text for row in missed)
    lucky = {text for text in fails if 2 * fails[text] >= texts[text] > 2}
    if any(labels[row].text in lucky for row in reasons):
        sound = {row: label for row, label in labels.items() if label.text not in lucky}
        return _borne_out(body, sound, ignored)
    return reasons, [row for row in missed if labels[row].kind in proved]


def _spans(
    body: Body, row: int, labels: Labels, starts: list[int], aside: set[int]
) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each run of rows that this row may summarise.

    They are all the rows above it, some groups, its own group, or all the rows below it.
    """
    end = row
    while row - end < MOST_AT_FOOT:
        near = [start for start in starts[-MOST_AT_FOOT:] if start < end]
        is_wide = row in body.foot or (row - 1 in aside and starts[-1] == end)
        yield from ((start, end) for start in ([0, *near] if is_wide else near[-1:]))
        end -= 1
        if end not in labels:  # other statistics may come between
            break
    if end < 0:
        head = takewhile(lambda each: each in labels, range(row, MOST_AT_HEAD))
        yield from ((last + 1, len(body)) for last in head)


def _end_of_data(body: Body, labels: Labels, reasons: Reasons) -> int:
    """Return the row at which the data ends and its closing summary starts.

    That is a proved summary, or a label that is unmistakable, out of place or set apart.
    """
    texts = Counter(label.text for label in labels.values())
    gap = max(filter(body.grid.follows_gap, body.foot), default=len(body))
    for row in body.foot:
        end = gap if gap <= row < gap + 3 and gap - 1 not in reasons else row
        if reasons.get(row, SUBTOTAL) != SUBTOTAL:
            return row
        label = labels.get(row)
        if row in reasons or not label or texts[label.text] > 1:
            continue
        above = body.between(0, end, reasons)
        pair = [at for at in (row, row + 1) if at in labels and body.count(above) > 2]
        agrees = [body.agreement(at, above, labels[at].kind).is_full for at in pair]
        is_misplaced = label.column in body.numbers and not any(body.cells(row)[: label.column])
        is_apart = end == gap and (is_firm(label.text) or any(agrees))
        closes = all(below in labels for below in range(row, len(body)))
        # Min and Max vouch for each other.
        if is_emphatic(label.text) or (closes and (is_misplaced or is_apart or sum(agrees) > 1)):
            return end if is_apart else row
    return len(body)


def _like_data(body: Body, rows: list[int]) -> list[int]:
    """Return those of the rows by a summary that may be data: all of many, or any labelled so."""

    def shapes(row: int) -> set[str]:
        """Return the patterns of a row's labels, which are the same for Plot 7 and Plot 12."""
        texts = [text for _, text in body.words(row)] or body.cells(row)[:1]
        return {re.sub(r"[-\d.,/]+|^.$", "0", narrow(text).casefold()) for text in texts} - {""}

    if not rows or len(rows) >= max(rows[0] - 1, 4):
        return rows
    known = set[str]().union(*map(shapes, range(max(rows[0] - 50, 0), rows[0] - 1)))
    return [row for row in rows if shapes(row) & known]


def _last_row(body: Body, labels: Labels, aside: set[int]) -> list[RowDoubt]:
    """Return a doubt about the last row, if it looks like a summary that could not be proved."""
    row = len(body) - 1
    label = labels.get(row)
    if row in aside or not body.words(row):
        return []
    if label and summary_kind(label.text) == "total" and towers(body, row, 1.5):
        return [RowDoubt([row], "it is labelled as a total, but is not the sum of the other rows")]
    if not 3 < row <= 10_000:  # among more, an average does no harm
        return []
    found = body.agreement(row, body.between(0, row, aside))
    needed = STRONG
    if label and label.kind == "average":
        needed = 0 if is_firm(label.text) else SOME
    reason = f"it matches the {'sum' if found.sums else 'average'} of the other rows"
    return [RowDoubt([row], reason)] if found.surprise > needed else []
